"""What a text could mean for the Voice, prescience and the order of battles.

Each uses up the pieces that it reads, so that they are not taken for parts of a plan too.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from engine.decisions.before_battle import target_of
from engine.interpret.card_plays import faction_of
from engine.interpret.clauses import PARTS, Clause, Mood
from engine.interpret.meanings import Meanings
from engine.interpret.tags import Piece, Tag
from engine.messages import Message
from engine.orders.types import ANY_BATTLE, Ask, Fight, Order, Part, Pass, Slot, Spot, Target, Voice
from engine.state import Battle
from engine.traits import Use
from engine.view import View

PART_OF = dict(zip(PARTS, (Part.DIAL, Part.LEADER, Part.WEAPON, Part.DEFENSE), strict=True))
_VALUES = (Tag.AMOUNT, Tag.LEADER, Tag.BATTLE_CARD, Tag.KIND, Tag.NONE)
_DECLINES = (Tag.NOT, Tag.NONE, Tag.PASS, Tag.CANCEL, Tag.KEEP)
_NO_COMMAND = Message("You did not say what the Voice commands.")
_WEAPONS_ONLY = Message("The Voice demands or forbids one kind of weapon, and nothing else.")


def is_undecided(view: View, slot: Slot) -> bool:
    return any((view.me, slot) in battle.undecided for battle in view.battles)


def _sentences(clauses: list[Clause]) -> list[list[Clause]]:
    """A heading on a line of its own goes with the line below."""
    found: list[list[Clause]] = []
    for _, run in groupby(clauses, lambda clause: clause.sentence):
        above = [piece.tag for clause in found[-1] for piece in clause.pieces] if found else []
        if above in ([Tag.VOICE], [Tag.ASK]):
            found[-1] += run
        else:
            found.append(list(run))
    return found


def _use_up(clauses: list[Clause], pieces: list[Piece]) -> None:
    for clause in clauses:
        if spent := [piece for piece in clause.pieces if piece in pieces]:
            clause.pieces = [piece for piece in clause.pieces if piece not in spent]
            clause.tags, clause.used = {piece.tag for piece in clause.pieces}, True


def battles_named(view: View, pieces: list[Piece]) -> list[Battle]:
    """The battles that fit every place and rival among the pieces; none if they name none."""
    battles, named = view.battles, False
    for piece in pieces:
        rival = faction_of(view, piece) if piece.tag in (Tag.FACTION, Tag.LEADER) else None
        if piece.tag is Tag.PLACE or rival:
            fitting = [
                b for b in battles if b.territory in piece.names or rival == b.opponent(view.me)
            ]
            battles, named = fitting or battles, named or bool(fitting)
    return battles if named else []


def _aim(view: View, pieces: list[Piece]) -> Target:
    named = battles_named(view, pieces)
    if not named or len(named) == len(view.battles):
        return ANY_BATTLE
    rivals = {battle.opponent(view.me) for battle in named}
    if named[1:]:
        return Target(None, Spot(named[0].territory)) if len(rivals) > 1 else Target(rivals.pop())
    return target_of(view, named[0])


def _settled(
    orders: list[tuple[list[Voice] | list[Ask], bool]], found: Meanings, stood: Sequence[Order]
) -> None:
    """Add orders of one slot. A correction replaces the last.

    One alone is for every battle, unless it names some and so amends what `stood`.
    """
    kept: list[list[Voice] | list[Ask]] = []
    for choices, corrects in orders:
        same = [each for each in kept if each[0].target == choices[0].target]
        kept = [each for each in kept if each not in same]
        kept.append(choices if corrects or not same else list(dict.fromkeys([*same[0], *choices])))
    targets = {choices[0].target for choices in kept}
    others = [o for o in stood if isinstance(o, Voice | Ask) and o.target not in targets]
    amends = bool(kept and others) and ANY_BATTLE not in targets
    found.add([others] * amends)
    for choices in kept:
        found.add(
            [order if kept[1:] or amends else replace(order, target=ANY_BATTLE)]
            for order in choices
        )


def read_voice(view: View, clauses: list[Clause], found: Meanings, stood: Sequence[Order]) -> None:
    meant = [clause for clause in clauses if clause.is_meant]
    has_plan = any(c.has(Tag.DIAL, Tag.LEAD) for c in meant) or (
        any(_own_leaders(view, c) for c in meant)
        and any(c.has(Tag.AMOUNT, Tag.BATTLE_CARD) for c in meant)
    )
    orders: list[tuple[list[Voice] | list[Ask], bool]] = []
    for sentence in _sentences(clauses):
        heard = [c for c in sentence if c.mood not in (Mood.NOT_NOW, Mood.QUESTION)]
        is_voiced = any(clause.has(Tag.VOICE) for clause in heard)
        run: list[Piece] = []
        for clause in heard:
            for piece in clause.pieces:
                run.append(piece)
                kind = _kind(view, piece)
                tags = {each.tag for each in run[-12:]}
                commands = tags & {Tag.FORBID, Tag.COMPEL} or (
                    Tag.NOT in tags and (clause.mood is Mood.ABOUT_OTHERS or Tag.OTHERS in tags)
                )
                is_bare = not has_plan and clause.mood is not Mood.STATEMENT and Tag.ME not in tags
                is_aimed = Tag.VOICE in tags or (is_voiced and not orders) or commands
                is_told = (not has_plan and clause.has(Tag.FORBID, Tag.COMPEL)) or (
                    not has_plan
                    and clause.has(Tag.PLAY)
                    and clause.has(Tag.FACTION, Tag.OTHERS, Tag.YOU)
                    and clause.is_meant | (clause.mood is Mood.ABOUT_OTHERS)
                    and Tag.TO in tags
                )
                if kind and (is_aimed or is_told or (is_bare and clause.unknown_words < 4)):
                    uses = _polarity(run, clause)
                    target = _voice_target(view, clause, run)
                    orders.append(([Voice(use, kind, target) for use in uses], clause.corrects))
                    start = next((i for i, p in enumerate(run) if p.tag in _VOICE_WORDS), -1)
                    rest = clause.pieces[clause.pieces.index(piece) + 1 :][:1]
                    _use_up(heard, run[start:] + [p for p in rest if p.tag is Tag.WEAPON])
                    run = []
        kinds = [kind for piece in run if (kind := _kind(view, piece))]
        if kinds and not orders and heard[-1].tags == {Tag.FORBID}:  # "..., so block that"
            orders.append(([Voice(False, kinds[-1], ANY_BATTLE)], False))
            _use_up(heard, run)
        anchors = [piece for piece in run if piece.tag is Tag.VOICE]
        if anchors and not orders:
            at = run.index(anchors[0])
            declines = [p for p in run[max(0, at - 3) : at + 2] if p.tag in _DECLINES]
            _use_up(heard, [*anchors, *declines[:1]])
            names_defense = any(
                p.tag in (Tag.BATTLE_CARD, Tag.DEFENSE, Tag.WEAPON) for p in run[at : at + 4]
            )
            if declines and not (names_defense and run.index(declines[0]) > at):
                found.add([[Pass(Slot.VOICE)]])
            elif any(clause.is_meant for clause in heard):
                found.ask(_WEAPONS_ONLY if names_defense else _NO_COMMAND)
                found.add([Voice(u, k)] for u in (False, True) for k in view.pack.weapon_kinds)
    _settled(orders, found, stood)


def _voice_target(view: View, clause: Clause, run: list[Piece]) -> Target:
    """The battle that a clause names itself, or else the one named on the way to it."""
    own = _aim(view, [p for p in clause.pieces if p.tag is not Tag.LEADER])
    if own != ANY_BATTLE and len(clause.all(Tag.KIND, Tag.BATTLE_CARD)) == 1:
        return own
    return _aim(view, [p for p in (*run, *clause.pieces) if p.tag is not Tag.LEADER])


_VOICE_WORDS = (Tag.VOICE, Tag.FORBID, Tag.COMPEL, Tag.NOT, Tag.OTHERS)


def _own_leaders(view: View, clause: Clause) -> bool:
    own = view.setting.factions[view.me].leaders
    return any(name in own for piece in clause.all(Tag.LEADER) for name in piece.names)


def _kind(view: View, piece: Piece) -> str | None:
    if piece.tag is Tag.BATTLE_CARD:
        card = view.pack.battle_cards[piece.names[0]]
        return card.kind if card.use is Use.WEAPON else None
    return piece.names[0] if piece.tag is Tag.KIND else None


def _polarity(run: list[Piece], clause: Clause) -> list[bool]:
    """Whether the Voice demands the weapon; both answers if the words do not say.

    The words just before the weapon count first, then its clause, then the sentence so far.
    """
    start = max([0, *(at for at, piece in enumerate(run) if piece.tag is Tag.VOICE)])
    own = [piece for piece in run[start:] if piece in clause.pieces]
    rest = [piece for piece in clause.pieces if piece.tag is not Tag.PLAY][: len(own) + 3]
    for pieces in (own[-8:], rest, run[start:][-8:], run[-8:]):
        tags = {piece.tag for piece in pieces}
        denies = [
            piece for piece in pieces if piece.tag in (Tag.NOT, Tag.FORBID, Tag.NONE, Tag.LEAVE)
        ]
        if denies:
            return [False]
        if Tag.COMPEL in tags:
            return [True]
        if Tag.PLAY in tags:
            return [
                not any(piece.tag is Tag.FORBID for piece in run[-6:])
                or Tag.COMPEL in {p.tag for p in run[-6:]}
            ]
    return [False, True]


def read_prescience(
    view: View, clauses: list[Clause], found: Meanings, stood: Sequence[Order]
) -> None:
    """A part that is asked for outright beats one that is only named."""
    has_plan = any(_own_leaders(view, clause) for clause in clauses if clause.is_meant)
    sentences = [[c for c in each if _may_ask(c, each)] for each in _sentences(clauses)]
    asked: list[tuple[int, list[Voice] | list[Ask], bool]] = []
    for heard in sentences:
        pieces = [piece for clause in heard for piece in clause.pieces]
        is_bare = not has_plan and sum(clause.unknown_words for clause in heard) < 4
        for piece, part, anchor in _parts_asked(pieces):
            clause = next(clause for clause in heard if piece in clause.pieces)
            before = {each.tag for each in clause.pieces[: clause.pieces.index(piece)]}
            since = [each.tag for each in clause.pieces[: clause.pieces.index(piece)]][-3:]
            rank = 2 if anchor and anchor.tag is not Tag.THEIR else 1 if anchor else 0
            if rank or (is_bare and clause.mood in (Mood.ORDER, Mood.DOUBT)):
                is_asked_since = (
                    {*_DECLINES}.isdisjoint(since) and Tag.ASK in since[1:] and before & {*PARTS}
                )
                if is_asked_since or not before & {*_DECLINES}:
                    aim = _aim(view, clause.pieces if asked or pieces[8:] else pieces)
                    if aim == ANY_BATTLE and clause.opener.tag is Tag.COLON and clause != heard[0]:
                        heading = heard[heard.index(clause) - 1]
                        aim = _aim(view, heading.pieces)
                        heading.used |= aim != ANY_BATTLE
                    asked.append(
                        (2 if clause.corrects else rank, [Ask(part, aim)], clause.corrects)
                    )
                _use_up(heard, [piece, *([anchor] if anchor else [])])
                clause.mood = Mood.ORDER if clause.mood is Mood.WONDER and rank else clause.mood
    best = max((rank for rank, _, _ in asked), default=0)
    aims = {orders[0].target for rank, orders, _ in asked if rank == best}
    chosen = [
        (orders, corrects)
        for rank, orders, corrects in asked
        if rank == best or orders[0].target not in (ANY_BATTLE, *aims)
    ]
    # After one change of mind, a further part is no second one.
    _settled(
        [
            (orders, c and not any(was for _, was in chosen[:at]))
            for at, (orders, c) in enumerate(chosen)
        ],
        found,
        stood,
    )
    for heard in sentences if not asked else ():
        pieces = [piece for clause in heard if clause.is_meant for piece in clause.pieces]
        for at in [at for at, piece in enumerate(pieces) if piece.tag is Tag.ASK][:1]:
            if declines := [p for p in pieces[max(0, at - 3) : at + 2] if p.tag in _DECLINES]:
                found.add([[Pass(Slot.ASK)]])
            elif sum(p.tag is Tag.WORD for p in pieces) < 2 and not has_plan:
                found.ask(Message("You did not say which part of their plan you want to see."))
                found.add([Ask(part)] for part in Part)
            else:
                continue
            _use_up(heard, [pieces[at], *declines[:1]])
            return


def _may_ask(clause: Clause, sentence: list[Clause]) -> bool:
    """ "What weapon has he got?" is an order here, and "Does prescience show ...?" is not."""
    about_them = any(each.has(Tag.OTHERS, Tag.THEIR, Tag.FACTION) for each in sentence)
    first = clause.pieces[0] if clause.pieces else None
    is_open_question = first is not None and first.text.lower().split()[0] in _WH
    if clause.mood is Mood.QUESTION:
        is_of_rules = any(each.has(Tag.IF, Tag.ASK, Tag.CAN_I) for each in sentence)
        opens = any(c.pieces and c.pieces[0].text.lower().split()[0] in _WH for c in sentence)
        return about_them and opens and not is_of_rules
    asks = any(each.has(Tag.ASK) and each.is_meant for each in sentence)
    return clause.is_meant or (
        clause.mood is not Mood.NOT_NOW and (asks or (is_open_question and about_them))
    )


_WH = ("what", "whats", "which", "who", "whos", "how")


def _parts_asked(pieces: list[Piece]) -> Iterator[tuple[Piece, Part, Piece | None]]:
    """Parts that are named with no value, as a plan would give them, and what asks for each."""
    anchor: Piece | None = None
    has_values = any(piece.tag in (Tag.AMOUNT, Tag.LEADER) for piece in pieces)
    for at, piece in enumerate(pieces):
        before = pieces[at - 1].tag if at else None
        after = pieces[at + 1].tag if pieces[at + 1 :] else None
        part = None
        if piece.tag in PARTS and (
            before in (Tag.THEIR, Tag.ASK) or (after not in _VALUES and before is not Tag.MY)
        ):
            part = PART_OF[piece.tag]
        elif piece.tag is Tag.WHAT and piece.text.lower() in ("how many", "how much", "who"):
            part, anchor = Part.LEADER if piece.text.lower() == "who" else Part.DIAL, piece
        elif piece.tag is Tag.FORCES and before in (Tag.THEIR, Tag.OF):
            part = Part.DIAL
        elif piece.tag in (Tag.ASK, Tag.WHAT) or (piece.tag is Tag.THEIR and anchor is None):
            anchor = piece
        if part:
            yield piece, part, anchor
            anchor = anchor if after in (Tag.OR, *PARTS) and not has_values else None


def read_battle_order(view: View, clauses: list[Clause], found: Meanings) -> None:
    """Only as many battles are named as the pace lets one choose at once."""
    mine = [battle for battle in view.battles if battle.first == view.me]
    first: list[list[Battle]] = []
    last: list[Battle] = []
    for clause in clauses:
        is_pointed = clause.has(Tag.FIRST, Tag.ATTACK, Tag.LAST, Tag.AFTER)
        is_heard = clause.is_meant or (
            clause.mood is Mood.ABOUT_OTHERS and clause.has(Tag.FIRST, Tag.LAST)
        )
        is_heard |= clause.mood is Mood.STATEMENT and clause.has(Tag.FIRST)
        # A battle that is named for the Voice or for prescience is not thereby ranked.
        is_heard &= not clause.used or clause.has(Tag.FIRST, Tag.LAST, Tag.AFTER)
        if not is_heard or clause.unknown_words > (7 if is_pointed else 2):
            continue
        for run, is_put_off in _runs(clause):
            named = [battle for battle in battles_named(view, run) if battle in mine]
            named = named if len(named) == 1 else _by_size(view, named or mine, run) or named
            if named and is_put_off:
                last += named
            elif named:
                first = [] if clause.corrects and clause.opener.tag is not Tag.THEN else first
                is_same = first and first[-1][1:]
                if is_same and (both := [battle for battle in named if battle in first[-1]]):
                    first[-1] = both
                else:
                    first.insert(0 if Tag.FIRST in [p.tag for p in run] else len(first), named)
                if clause.has(Tag.OR):
                    found.ask(Message("Which battle comes first?"))
            clause.used |= bool(named)
    if not first and last:
        first = [[battle for battle in mine if battle not in last]]
    chosen: list[Battle] = []
    for choices in first[: None if view.setting.pace.simultaneous else 1]:
        if choices := [battle for battle in choices if battle not in chosen]:
            found.add([Fight(target_of(view, battle))] for battle in choices)
            chosen += choices


def _runs(clause: Clause) -> list[tuple[list[Piece], bool]]:
    """The clause cut into one run for each battle, and whether that battle is put off."""
    runs: list[list[Piece]] = [[]]
    for piece in clause.pieces:
        is_second = piece.tag in (Tag.PLACE, Tag.FACTION) and any(
            p.tag is piece.tag for p in runs[-1]
        )
        starts = piece.tag is Tag.FIRST and any(p.tag is Tag.LAST for p in runs[-1])
        if is_second or starts or piece.tag is Tag.AFTER:
            runs.append([])
        runs[-1].append(piece)
    if runs[1:] and runs[1][0].tag is Tag.AFTER and runs[1][1:]:
        runs.reverse()
    late = (Tag.LAST, Tag.NOT, Tag.LEAVE, Tag.KEEP)
    return [
        (
            run,
            any(p.tag in late for p in run)
            and (Tag.FIRST not in [p.tag for p in run] or run[0].tag is Tag.NOT),
        )
        for run in runs
    ]


def _by_size(view: View, battles: list[Battle], run: list[Piece]) -> list[Battle]:
    """ "The one against 7", "the smaller army"."""
    tags = {piece.tag for piece in run}
    if tags & {Tag.BEST, Tag.WORST}:
        sizes = [view.forces_on(battle.opponent(view.me), battle.ground) for battle in battles]
        size = (max if Tag.BEST in tags else min)(sizes)
        return [battle for battle, each in zip(battles, sizes, strict=True) if each == size]
    numbers = {p.amount.number for p in run if p.tag is Tag.AMOUNT and p.amount.number}
    is_sized = bool(tags & {Tag.AGAINST, Tag.FORCES}) or len(numbers) == 2
    return [
        battle
        for battle in battles
        if is_sized
        and numbers
        and numbers <= {view.forces_on(s, battle.ground) for s in battle.sides}
    ]
