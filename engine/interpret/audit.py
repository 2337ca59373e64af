"""Check a reading against all the pieces of its text, whatever was taken for talk.

This is a second opinion that shares no logic with the readers of each decision. Where it finds
a number, a name or a verb that the orders do not account for, the player is asked.
"""

from collections.abc import Sequence
from itertools import pairwise

from engine.decisions.spending import revival_items
from engine.effects import timing_of
from engine.interpret.clauses import PARTS, VERBS, Clause, Mood
from engine.interpret.english import is_lament
from engine.interpret.tags import NAMES, TRAVEL, Piece, Tag
from engine.orders.types import (
    Ask,
    Buy,
    Fight,
    Move,
    Order,
    Part,
    Pass,
    Plan,
    Play,
    Revive,
    Ship,
    Storm,
    Voice,
)
from engine.state import Phase
from engine.traits import Use
from engine.view import View

_DECLINES = {Tag.NOT, Tag.NONE, Tag.KEEP, Tag.STAY, Tag.CANCEL, Tag.PASS, Tag.LEAVE, Tag.LAST}
_ELSEWHEN = (Tag.PAST, Tag.LATER, Tag.OTHERS, Tag.YOU, Tag.WHAT, Tag.CAN_I)
_CHAT = (Tag.WORD, Tag.STATE, Tag.OTHERS, Tag.YOU, Tag.WHAT, Tag.PAST, Tag.UNREAL, Tag.VIA)
_OF_THEIR_WEAPON = (Tag.STATE, Tag.AGAINST, Tag.IF, Tag.BECAUSE)
_BEARING = (Tag.AMOUNT, Tag.FREE, Tag.CARD, Tag.FORCES, *NAMES)
_ORDERING = (Tag.SHIP, Tag.MOVE, Tag.SEND, Tag.REVIVE, Tag.BUY, Tag.DIAL)


def unaccounted(view: View, clauses: Sequence[Clause], orders: Sequence[Order]) -> Clause | None:
    """The first clause that the orders leave unexplained. The clauses must be freshly cut."""
    if chat := _rests_on_chat(clauses):
        return chat
    # What stands before a change of mind may have been taken back.
    changes = [at for at, c in enumerate(clauses) if c.corrects or c.has(Tag.CANCEL)]
    spare = _spare_card(view, clauses, orders) or _spare_arrow(clauses, orders)
    if spare and not changes:
        return spare
    live, reading = clauses[changes[-1] if changes else 0 :], _Reading(view, orders, bool(changes))
    if not changes and (spare := next(filter(reading.leaves_out, clauses), None)):
        return spare
    for at, clause in enumerate(live):
        is_swap = clause.corrects and any(
            len(clause.all(tag)) > 1 for tag in (Tag.BATTLE_CARD, Tag.LEADER)
        )
        if clause.mood is Mood.QUESTION or _is_elsewhen(clause) or is_swap:
            continue
        if reading.has_room() and _may_be_a_name(clause, live[at + 1 : at + 2], reading):
            return clause
        # "Hajr: no", "Leto can wait"
        beside = [
            c for c in live[at + 1 : at + 2] if len(c.pieces) < 3 and not c.has(*NAMES, *TRAVEL)
        ]
        pieces = [*clause.pieces, *(piece for each in beside for piece in each.pieces)]
        for place, piece in enumerate(clause.pieces):
            if not _is_declined(pieces, place) and reading.lacks(clause, piece):
                return clause
    return None


def _spare_card(view: View, clauses: Sequence[Clause], orders: Sequence[Order]) -> Clause | None:
    """A card in hand that is named, in whatever mood, and would fill a gap in the only plan."""
    plans = [order for order in orders if isinstance(order, Plan)]
    if len(plans) != 1 or (plans[0].weapon and plans[0].defense):
        return None
    played = {Use.WEAPON: plans[0].weapon, Use.DEFENSE: plans[0].defense}
    spare = {
        name
        for name in view.secrets.battle_cards
        if name not in played.values() and not played.get(view.pack.battle_cards[name].use)
    }
    named = [(c, p) for c in clauses for p in c.all(Tag.BATTLE_CARD) if not p.weak]
    spare -= {piece.names[0] for clause, piece in named if clause.has(*_DECLINES)}
    return next((c for c, p in named if p.names[0] in spare and _is_of_now(c)), None)


def _spare_arrow(clauses: Sequence[Clause], orders: Sequence[Order]) -> Clause | None:
    """An arrow is never talk, so the place that the last one points at must be in an order."""
    text = " ".join(map(str, orders))
    for clause in filter(_is_of_now, clauses):
        arrows = [at for at, piece in enumerate(clause.pieces) if piece.text.endswith(">")]
        goals = [goal for at in arrows[-1:] for goal in clause.pieces[at + 1 : at + 2]]
        is_lost = any(g.tag is Tag.PLACE and not any(n in text for n in g.names) for g in goals)
        if is_lost and "deploy" not in text:
            return clause
    return None


def _may_be_a_name(clause: Clause, after: Sequence[Clause], reading: "_Reading") -> bool:
    """Unknown words where a leader or a card would stand: "5 and harold", "my mentat back"."""
    is_alone = Tag.WORD in clause.tags <= {Tag.WORD, Tag.WITH} and len(clause.pieces) < 3
    is_listed = clause.opener.tag is Tag.COMMA and clause.has(Tag.WITH)
    goes_on = any(c.sentence == clause.sentence and c.has(Tag.AMOUNT, *NAMES) for c in after)
    if is_alone:
        return clause.opener.tag is Tag.AND or (is_listed and goes_on)
    is_mine = (Tag.MY, Tag.WORD) in pairwise(piece.tag for piece in clause.pieces)
    is_wanted = clause.is_meant and is_mine and not clause.has(Tag.AMOUNT, *NAMES, *_DECLINES)
    return is_wanted and Revive in reading.kinds and (goes_on or clause.has(Tag.REVIVE, Tag.TANKS))


def _is_of_now(clause: Clause) -> bool:
    return clause.mood is not Mood.QUESTION and not clause.has(Tag.PAST, Tag.LATER, Tag.IF)


def _is_declined(pieces: list[Piece], at: int) -> bool:
    """A refusal reaches from the verb before a piece to the verb after it."""
    verbs = [
        i for i, piece in enumerate(pieces) if piece.tag in _ORDERING and piece.tag is not Tag.DIAL
    ]
    mine = max((i for i in verbs if i <= at), default=0)
    start = mine - 2 if mine and not any(i in verbs for i in (mine - 1, mine - 2)) else mine
    start = 0 if Tag.OR in [piece.tag for piece in pieces[:mine]] else start
    end = min((i for i in verbs if i > at), default=len(pieces))
    end -= end < len(pieces) and pieces[end - 1].tag in _DECLINES and end - 1 > at
    near = (
        range(max(0, start, at - 4), min(end, at + 4))
        if pieces[at].tag in (*NAMES, Tag.WEAPON, Tag.DEFENSE) and pieces[at].tag is not Tag.PLACE
        else range(max(0, start), end)
    )
    return any(pieces[i].tag in _DECLINES for i in near)


def _is_elsewhen(clause: Clause) -> bool:
    is_told = any(piece.past and piece.tag in VERBS for piece in clause.pieces)
    is_of_rival = clause.mood is Mood.ABOUT_OTHERS and clause.has(Tag.FACTION)
    if clause.has(Tag.KIND) and clause.pieces[0].tag is Tag.KIND:
        return False
    is_far = clause.mood is Mood.NOT_NOW and not (clause.has(*TRAVEL) and clause.has(Tag.AMOUNT))
    is_addressed = (
        clause.has(Tag.AMOUNT)
        and len(clause.all(Tag.PLACE)) > 1
        and not clause.has(Tag.PAST, Tag.LATER, Tag.UNREAL, Tag.FACTION)
    )
    return (
        not clause.is_meant
        and not (is_addressed and clause.mood is Mood.ABOUT_OTHERS and not is_told)
        and (clause.has(*_ELSEWHEN) or is_told or is_of_rival or is_far)
    )


def _rests_on_chat(clauses: Sequence[Clause]) -> Clause | None:
    """With no verb, label or arrow, a sentence is an order only if it has little else in it."""
    meant = [c for c in clauses if c.is_meant and c.has(Tag.AMOUNT, Tag.FREE, *NAMES)]
    is_refusal = any(
        c.is_meant and c.has(Tag.NOT) and c.has(Tag.CARD, Tag.KIND, Tag.FORCES) for c in clauses
    ) or any(c.has(Tag.KIND) and c.has(Tag.NOT, Tag.FORBID, Tag.COMPEL) for c in clauses)
    if (
        not meant
        or is_refusal
        or any(map(_is_pointed, meant))
        or sum(len(c.all(Tag.LEADER, Tag.BATTLE_CARD)) for c in meant) > 1
    ):
        return None
    sentences = {clause.sentence for clause in meant}
    around = [piece for c in clauses if c.sentence in sentences for piece in c.pieces]
    bearing = sum(len(clause.all(*_BEARING)) for clause in meant)
    chat = sum(piece.tag in _CHAT for piece in around)
    is_terse = len(around) < 4 and not any(c.has(Tag.SPICE, Tag.PLACE, Tag.LEADER) for c in meant)
    is_of_past = any(c.has(Tag.PAST) and c.sentence in sentences for c in clauses)
    is_apart = any(
        len(c.pieces) < 4 and c.opener.tag is not Tag.STOP and not c.unknown_words
        for c in meant[-1:]
    )
    is_apart |= any(
        c.has(Tag.AMOUNT)
        and c.has(Tag.CARD, Tag.FORCES)
        and not c.unknown_words
        and not c.has(Tag.PLACE)
        for c in meant
    )
    is_chat = (chat >= max(1, bearing - 1) and bearing < 3) or chat > bearing or is_of_past
    return meant[0] if is_chat and not (is_terse or is_apart) else None


def _is_pointed(clause: Clause) -> bool:
    verbs = [verb for verb in VERBS if verb not in (Tag.PLAY, Tag.STAY, Tag.KEEP, Tag.PASS)]
    plays = (
        clause.has(Tag.PLAY, Tag.KEEP) and clause.has(*NAMES, Tag.CARD) and clause.unknown_words < 3
    )
    goes = clause.has(Tag.TO) and not clause.has(Tag.FACTION, Tag.VIA)
    return (
        plays
        or goes
        or clause.has(
            *verbs, *PARTS, Tag.FIRST, Tag.LAST, Tag.STORM, Tag.SECTOR, Tag.PAY, Tag.CORRECTION
        )
    )


class _Reading:
    def __init__(self, view: View, orders: Sequence[Order], is_corrected: bool) -> None:
        self.view, self.orders, self.is_corrected = view, orders, is_corrected
        self.kinds = {type(order) for order in orders}
        self.plans = [order for order in orders if isinstance(order, Plan)]
        plays_now = Play in self.kinds and view.public.phase in (Phase.GAIN_CARDS, Phase.REVIVAL)
        self.revives = Revive in self.kinds or plays_now
        self.text = " ".join(map(str, orders))
        self.numbers: set[object] = {*revival_items(orders)}
        for order in orders:
            match order:
                case Ship(count=n) | Move(count=n) | Buy(count=n) | Storm(sectors=n) | Plan(dial=n):
                    self.numbers.add(n)
                case Play(on=on):
                    self.numbers.add(on)

    def has_room(self) -> bool:
        """Whether an unknown word could be a leader to revive, or a card for a plan."""
        dead = [name for name in self.view.mine.dead_leaders if name not in self.text]
        return bool(Revive in self.kinds and dead) or any(
            not (p.weapon and p.defense) for p in self.plans
        )

    def leaves_out(self, clause: Clause) -> bool:
        """Whether a clause of any mood holds something that the orders could use, and do not."""
        tags = [piece.tag for piece in clause.pieces]
        if (
            clause.has(Tag.REQUEST)
            and clause.has(Tag.OR)
            and Tag.STATE in tags[tags.index(Tag.OR) :]
        ):
            return True  # "can you revive two, or is it one?"
        # In "no weapon, just the Snooper", the "no" is spent on the weapon.
        declines = [
            at
            for at, tag in enumerate(tags)
            if tag in _DECLINES | {Tag.FORBID}
            and not {Tag.WEAPON, Tag.DEFENSE, Tag.LEAD} & {*tags[at + 1 : at + 2]}
        ]
        for at, piece in enumerate(clause.pieces):
            is_name = piece.tag in (Tag.BATTLE_CARD, Tag.MARKET_CARD, Tag.LEADER) and not piece.weak
            is_spare = is_name and not any(name in self.text for name in piece.names)
            is_spare &= not (at and is_lament(clause.pieces[at - 1]))
            if is_spare and any(map(self._could_use, piece.names)) and len(tags) > 1:
                return not any(abs(at - each) < 4 for each in declines)
            is_heard = clause.is_meant or clause.has(Tag.CARD)
            if not declines and is_heard and self._is_spare(clause, piece):
                return True
            if piece.amount.number and piece.tag is Tag.AMOUNT and not declines:
                is_count = tags[at + 1 : at + 2] in (
                    [Tag.FORCES],
                    [Tag.CARD],
                    [Tag.SECTOR],
                    [Tag.TO],
                )
                is_aside = clause.has(
                    Tag.FACTION, Tag.THEIR, Tag.FREE, Tag.MORE, Tag.PAY, Tag.STATE, Tag.BECAUSE
                )
                if (
                    is_count
                    and not is_aside
                    and Storm not in self.kinds
                    and piece.amount.number
                    not in self.numbers | {self.view.pack.rules.free_revivals}
                ):
                    return True
        return False

    def _is_spare(self, clause: Clause, piece: Piece) -> bool:
        """A place that forces are counted for, or a "him" who could be revived."""
        if piece.tag is Tag.PLACE and self.view.public.phase is Phase.MOVEMENT:
            is_named = any(name in self.text for name in piece.names)
            is_way = piece.weak or clause.has(Tag.VIA) or self.view.board.sink in piece.names
            return clause.has(Tag.AMOUNT) and not (is_named or is_way or Move in self.kinds)
        if piece.text.lower().startswith(("same", "the same", "as before", "as last")):
            return bool(self.plans) and self.has_room()
        if piece.tag is Tag.FORCES and Revive in self.kinds and clause.has(Tag.REVIVE, Tag.TAKE):
            return (
                all(item in self.view.mine.dead_leaders for item in revival_items(self.orders))
                and Play not in self.kinds
            )
        dead = self.view.mine.dead_leaders
        is_person = piece.text.lower() in ("him", "her") and clause.has(Tag.REVIVE, Tag.FORCES)
        return is_person and self.revives and bool(dead) and not any(n in self.text for n in dead)

    def lacks(self, clause: Clause, piece: Piece) -> bool:
        """Whether a piece calls for something that the orders do not have."""
        view, kinds = self.view, self.kinds
        if piece.weak and piece.tag is not Tag.MARKET_CARD:
            return False
        match piece.tag:
            case Tag.AMOUNT:
                return self._lacks_number(clause, piece)
            case Tag.MARKET_CARD | Tag.BATTLE_CARD | Tag.LEADER:
                is_subject = (
                    piece is clause.pieces[0]
                    and clause.mood is Mood.STATEMENT
                    and clause.unknown_words > 0
                )
                is_subject |= is_lament(clause.pieces[0])
                usable = [name for name in piece.names if self._could_use(name)]
                return bool(usable) and not is_subject and not any(n in self.text for n in usable)
            case Tag.LEAD if self.revives and view.mine.dead_leaders and clause.is_meant:
                return not any(name in self.text for name in view.mine.dead_leaders)
            case Tag.KIND if Voice not in kinds and not clause.has(*_OF_THEIR_WEAPON):
                cards = view.pack.battle_cards
                played = [cards[n].kind for p in self.plans for n in (p.weapon, p.defense) if n]
                return (
                    bool(self.plans)
                    and piece.names[0] not in played
                    and not clause.has(Tag.THEIR, Tag.FORBID)
                )
            case Tag.WEAPON | Tag.DEFENSE if (
                clause.is_meant and Ask not in kinds and Voice not in kinds
            ):
                is_heading = (
                    not any(c.has(Tag.BATTLE_CARD, Tag.KIND) for c in (clause,))
                    and clause.opener.tag is Tag.STOP
                )
                is_heading |= clause.opener.text == "|" or clause.has(Tag.THEIR, Tag.STATE)
                part = Part.WEAPON if piece.tag is Tag.WEAPON else Part.DEFENSE
                return not is_heading and any(plan.part(part) is None for plan in self.plans)
            case Tag.CARD if clause.is_meant and clause.has(Tag.PLAY) and Play not in kinds:
                is_usable = any(map(self._could_use, view.secrets.market_cards))
                return is_usable and not clause.has(Tag.BATTLE_CARD, Tag.KIND, *PARTS)
            case Tag.CARD if clause.is_meant and self.plans and Play not in kinds:
                is_named = clause.has(Tag.BATTLE_CARD, Tag.KIND, Tag.THEIR, *PARTS)
                return self.has_room() and not is_named and clause.has(Tag.OF, Tag.WITH)
            case Tag.OR if clause.is_meant and Revive in kinds:
                return clause.has(Tag.LEADER, Tag.FORCES)
            case Tag.AGAINST if Fight in kinds and clause.is_meant:
                ahead = clause.pieces[clause.pieces.index(piece) + 1 :]
                return [each.tag for each in ahead] == [Tag.WORD]
            case Tag.VOICE if view.public.phase is Phase.BATTLE and clause.is_meant:
                return not kinds & {Voice, Pass} and clause.has(Tag.KIND)
            case Tag.OR if clause.is_meant and clause.has(Tag.KIND, Tag.BATTLE_CARD):
                return not clause.has(Tag.WEAPON, Tag.DEFENSE)
        return view.public.phase is Phase.MOVEMENT and self._lacks_step(clause, piece)

    def _lacks_number(self, clause: Clause, piece: Piece) -> bool:
        number, view = piece.amount.number, self.view
        at = clause.pieces.index(piece)
        if number == 0 and self.plans and at and clause.pieces[at - 1].tag is Tag.DIAL:
            return 0 not in self.numbers
        if piece.amount.share is Tag.VAGUE:
            return clause.is_meant and clause.has(*VERBS) and not clause.has(Tag.SPICE)
        ahead = [each.text.lower() for each in clause.pieces[clause.pieces.index(piece) + 1 :][:2]]
        if {"fewer", "less"} & {*ahead} and number and not self.plans:
            return True
        is_sum = (
            clause.has(Tag.MORE, Tag.EXCEPT, Tag.FREE, Tag.SECTOR)
            or view.public.phase is Phase.STORM
        )
        is_sum |= Revive in self.kinds and number == view.pack.rules.free_revivals
        is_placed = (
            view.public.phase is Phase.MOVEMENT and clause.is_meant and clause.has(Tag.PLACE)
        )
        is_ordered = clause.has(*_ORDERING) or (is_placed and not clause.has(Tag.SPICE))
        return bool(number) and is_ordered and not is_sum and number not in self.numbers

    def _lacks_step(self, clause: Clause, piece: Piece) -> bool:
        has_object = clause.has(Tag.AMOUNT, Tag.PLACE, Tag.THEM)
        match piece.tag:
            case Tag.VIA if clause.is_meant and clause.has(*TRAVEL) and not clause.has(Tag.TO):
                last = clause.pieces[-1]
                return last.tag is Tag.PLACE and not any(n in self.text for n in last.names)
            case Tag.PLACE:
                at, places = clause.pieces.index(piece), clause.all(Tag.PLACE)
                is_end = piece in (places[0], places[-1]) and not clause.has(Tag.VIA)
                is_goal = (
                    at > 0
                    and clause.pieces[at - 1].tag in (Tag.TO, Tag.FROM)
                    and (clause.has(*TRAVEL) or (clause.is_meant and clause.has(Tag.AMOUNT)))
                )
                is_ordered = is_goal or (bool(places[1:]) and clause.has(Tag.AMOUNT))
                is_sink = self.view.board.sink in piece.names and Ship in self.kinds
                return (
                    is_end
                    and is_ordered
                    and not is_sink
                    and not any(n in self.text for n in piece.names)
                )
            case Tag.TO if clause.is_meant and clause.has(Tag.FORCES, Tag.AMOUNT, Tag.STACK):
                # A goal that was not recognised: "erg guys to great flst".
                ahead = clause.pieces[clause.pieces.index(piece) + 1 :]
                is_lost = 0 < len(ahead) < 4 and not any(
                    p.tag in (Tag.PLACE, Tag.SPICE, Tag.THERE, *VERBS) for p in ahead
                )
                return (
                    is_lost
                    and Move not in self.kinds
                    and not any(
                        p.tag is Tag.PLACE and any(n in self.text for n in p.names)
                        for p in clause.pieces
                    )
                    and not clause.has(Tag.SHIP)
                )
            case Tag.STRONGHOLD if clause.is_meant and clause.has(Tag.TAKE, *TRAVEL):
                return not any(name in self.text for name in self.view.board.strongholds)
            case Tag.RESERVE if clause.is_meant and clause.has(Tag.AMOUNT):
                return Ship not in self.kinds and not clause.has(Tag.AT, Tag.STATE, Tag.TO)
            case Tag.OR if clause.is_meant and piece is clause.pieces[0]:
                return clause.has(Tag.AMOUNT) and clause.has(*TRAVEL)
            case Tag.SHIP:
                return Ship not in self.kinds and has_object and not clause.has(Tag.FROM)
            case Tag.MOVE | Tag.ATTACK:
                lands = piece.tag is Tag.ATTACK and any(
                    isinstance(o, Ship) and o.to for o in self.orders
                )
                lands &= not clause.has(Tag.THEIR) or any(
                    set(self.view.occupants(o.to.territory)) - {self.view.me}
                    for o in self.orders
                    if isinstance(o, Ship) and o.to
                )
                is_other = lands or clause.has(Tag.RESERVE, Tag.STORM)
                return (
                    Move not in self.kinds
                    and (has_object or clause.has(Tag.FACTION))
                    and not is_other
                )
        return False

    def _could_use(self, name: str) -> bool:
        """Whether this seat could bring a card or a leader into orders of these kinds."""
        view = self.view
        if name in view.secrets.market_cards:
            phase = timing_of(view.pack.market_cards[name]).phase
            if phase in (Phase.BATTLE, Phase.REVIVAL):
                return (Plan if phase is Phase.BATTLE else Revive) in self.kinds
            return bool(self.kinds & {Ship, Move})
        if Plan in self.kinds:
            is_alive = (
                name in view.setting.factions[view.me].leaders
                and name not in view.mine.dead_leaders
            )
            return name in view.secrets.battle_cards or (is_alive and self.is_corrected)
        return Revive in self.kinds and name in view.mine.dead_leaders
