"""Group pieces into clauses, and tell orders from talk and from doubt."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import pairwise

from engine.interpret.tags import BREAKS, NAMES, TRAVEL, Piece, Tag
from engine.orders.types import Slot
from engine.state import Phase
from engine.view import View

PARTS = (Tag.DIAL, Tag.LEAD, Tag.WEAPON, Tag.DEFENSE)
VERBS: tuple[Tag, ...] = (
    *TRAVEL,
    Tag.BUY,
    Tag.REVIVE,
    Tag.TAKE,
    Tag.PLAY,
    Tag.VOICE,
    Tag.ASK,
    Tag.DIAL,
)
VERBS += (Tag.FORBID, Tag.COMPEL, Tag.CANCEL, Tag.PASS, Tag.STAY, Tag.KEEP)
_ASKED_FOR = (*VERBS, Tag.AMOUNT, Tag.CORRECTION)
_SUBJECTS = (Tag.ME, Tag.OTHERS, Tag.YOU, Tag.FACTION, Tag.STATE, Tag.PAST, Tag.LEADER)
_OPENS_QUESTION = frozenset("is are am do does did can could should would shall will".split())


class Mood(Enum):
    ORDER = auto()
    DOUBT = auto()  # "maybe 3 to Tabr", "should I ship 3?"
    WONDER = auto()  # "can I ship 3 to Tabr?": doubt if it is a whole order, or else talk
    # The rest are talk.
    STATEMENT = auto()  # "Tabr is empty"
    ABOUT_OTHERS = auto()  # "he may not use poison"
    QUESTION = auto()
    NOT_NOW = auto()  # memories, promises, threats and jokes


@dataclass(eq=False)
class Clause:
    """`opener` is the break before it. It `corrects` if a change of mind has been signalled."""

    pieces: list[Piece]
    sentence: int
    opener: Piece
    mood: Mood = Mood.ORDER
    corrects: bool = False
    # Set by whatever makes an order of it. The lines of the others are shown as talk.
    used: bool = False
    # It is a whole sentence that ends in "!".
    is_exclaimed: bool = False
    tags: set[Tag] = field(init=False)

    def __post_init__(self) -> None:
        self.tags = {piece.tag for piece in self.pieces}

    def has(self, *tags: Tag) -> bool:
        return not self.tags.isdisjoint(tags)

    def all(self, *tags: Tag) -> list[Piece]:
        return [piece for piece in self.pieces if piece.tag in tags]

    @property
    def is_meant(self) -> bool:
        return self.mood in (Mood.ORDER, Mood.DOUBT, Mood.WONDER)

    @property
    def words(self) -> str:
        return " ".join(piece.text for piece in self.pieces)

    @property
    def unknown_words(self) -> int:
        return len(self.all(Tag.WORD))


def clauses_of(view: View, pieces: list[Piece]) -> list[Clause]:
    found: list[Clause] = []
    corrects = False
    for number, (sentence, end) in enumerate(_sentences(pieces)):
        clauses = list(_split(view, sentence, number))
        if not clauses:
            continue
        _set_moods(view, clauses, end.tag is Tag.QUESTION_MARK)
        clauses[0].is_exclaimed = end.text == "!" and not clauses[1:]
        # "6, not 8" corrects from its beginning.
        corrects |= (
            any(p.tag is Tag.CORRECTION and p.past for p in sentence)
            and len(clauses) < 4
            and sum(c.has(Tag.AMOUNT, *NAMES) for c in clauses) < 2
        )
        has_said = False
        for clause in clauses:
            says_no = clause.tags == {Tag.NOT} and clause.opener.tag is not Tag.COLON
            goes_on = clause.opener.tag in (Tag.AND, Tag.THEN) or clause.has(Tag.THEM)
            is_next_order = goes_on and clause.has(*TRAVEL)
            corrects &= not (is_next_order and view.public.phase is Phase.MOVEMENT and has_said)
            corrects |= clause.has(Tag.CORRECTION) or says_no
            has_said = corrects and (has_said or _says_what(clause))
            clause.corrects = corrects
        # A change of mind reaches to the end of the first sentence that says what to.
        if any(c.is_meant and c.corrects and _says_what(c) for c in clauses):
            corrects = False
        found += clauses
    return found


def _says_what(clause: Clause) -> bool:
    return (
        clause.has(Tag.AMOUNT)
        or (clause.has(Tag.CANCEL) and clause.has(Tag.SHIP, Tag.MOVE))
        or (clause.has(*NAMES) and not clause.unknown_words and not clause.has(Tag.SPICE))
    )


def _sentences(pieces: list[Piece]) -> Iterator[tuple[list[Piece], Piece]]:
    sentence: list[Piece] = []
    for piece in pieces:
        if piece.tag not in (Tag.STOP, Tag.QUESTION_MARK):
            sentence.append(piece)
        elif sentence:
            yield sentence, piece
            sentence = []


def _split(view: View, sentence: list[Piece], number: int) -> Iterator[Clause]:
    """At each break, and where a remark begins or ends without one."""
    run: list[Piece] = []
    opener = Piece(Tag.STOP, "", sentence[0].line)
    for at, piece in enumerate(sentence):
        is_chain = piece.text in "-–" and run and run[-1].tag is Tag.PLACE
        is_chain = is_chain and any(p.tag is Tag.PLACE for p in sentence[at + 1 : at + 2])
        is_break = piece.tag in BREAKS and not is_chain
        if is_break or (run and _starts_anew(view, run, sentence[at : at + 4])):
            if run:
                yield Clause(run, number, opener)
            run, opener = [], piece
        if not is_break:
            run.append(piece)
    if run:
        yield Clause(run, number, opener)


def _starts_anew(view: View, run: list[Piece], ahead: list[Piece]) -> bool:
    piece, tags = ahead[0], [each.tag for each in ahead]
    if piece.tag is Tag.CORRECTION:
        return piece.text.lower() != "instead" and run[-1].tag not in (Tag.NOT, Tag.CORRECTION)
    begun = any(each.tag in (Tag.AMOUNT, *NAMES) for each in run[-8:])
    if piece.tag is Tag.UNREAL and [each.tag for each in run] == [Tag.LEADER]:
        return False  # "Stilgar how could you"
    if piece.tag in (Tag.BECAUSE, Tag.IF, Tag.WHAT, Tag.CAN_I, Tag.UNREAL, Tag.OTHERS):
        return begun and (piece.tag is not Tag.OTHERS or Tag.STATE in tags or Tag.PAST in tags)
    if piece.tag in (Tag.BUY, Tag.REVIVE) and run[-1].tag not in (Tag.TO, Tag.NOT, Tag.OR):
        return (
            begun
            and any(p.tag in (Tag.BUY, Tag.REVIVE, *TRAVEL) for p in run)
            and (Tag.AMOUNT in tags or Tag.NOT not in [p.tag for p in run])
        )
    if (
        piece.tag is Tag.NOT
        and tags[1:2] in ([Tag.BUY], [Tag.REVIVE], [Tag.CARD], [Tag.LEAD], [Tag.FORCES])
        and view.public.phase is not Phase.BATTLE
    ):
        return begun
    if piece.tag is Tag.ME and ((run[0].tag is Tag.BECAUSE and run[2:]) or run[0].tag is Tag.PASS):
        return True
    if piece.tag is Tag.ME:
        return (
            begun
            and not (Tag.FORBID in tags and Tag.KIND in [each.tag for each in run])
            and tags[1:2] not in ([Tag.WORD], [Tag.KEEP], [Tag.TO])
            and not (
                len(run) < 3
                and run[0].tag is not Tag.AMOUNT
                and (tags[1:2] == [Tag.NOT] or run[0].tag is Tag.WITH)
            )
            and not (run[-1].tag is Tag.MARKET_CARD and tags[1:2] == [Tag.NOT] and Tag.PLAY in tags)
        )
    if piece.tag is Tag.TO and tags[1:2] != [Tag.PLACE]:
        # "... to Old Gap to grab the 6 spice"
        purpose = tags[1:2] in ([Tag.WORD], [Tag.TAKE], [Tag.KEEP], [Tag.STAY], [Tag.FORBID])
        return purpose and any(a.tag is Tag.PLACE for a in run[-3:]) and _has_goal(run)
    # After a remark, an order may follow with no punctuation.
    is_order = (
        piece.tag in (Tag.SHIP, Tag.MOVE, Tag.REVIVE, Tag.BUY)
        and tags[1:2] == [Tag.AMOUNT]
        and not piece.past
    )
    return (
        is_order
        and _mood(view, run) in (Mood.STATEMENT, Mood.NOT_NOW)
        and run[-1].tag in (Tag.WORD, Tag.PLACE, Tag.WITH)
        and not any(p.tag in (Tag.LATER, Tag.UNREAL, Tag.PAST) for p in run)
    )


def _has_goal(run: list[Piece]) -> bool:
    tags = [piece.tag for piece in run]
    lands = Tag.AT in tags[-3:] and Tag.AMOUNT in tags and bool({Tag.SHIP, Tag.SEND} & {*tags[:2]})
    return Tag.TO in tags[-6:] or tags[0] is Tag.SHIP or lands


def _mood(view: View, pieces: list[Piece]) -> Mood:
    """What a clause is, by its own words."""
    tags = [piece.tag for piece in pieces]
    verb = next((at for at, tag in enumerate(tags) if tag in VERBS), None)
    head = pieces[: next((i for i, t in enumerate(tags) if t in (*VERBS, Tag.AMOUNT)), len(tags))]
    before = [piece.tag for piece in head]
    times = [piece.text.lower().startswith("last") for piece in head if piece.tag is Tag.PAST]
    if (
        times
        and all(times)
        and verb is not None
        and not pieces[verb].past
        and Tag.ME in before
        and pieces[verb].text.lower() not in ("put", "hit", "set")
    ):
        return Mood.DOUBT
    if Tag.UNREAL in before or (Tag.PAST in before and Tag.CORRECTION not in tags):
        return Mood.NOT_NOW
    is_soon = all(p.text.lower() in ("tonight", "soon") for p in pieces if p.tag is Tag.LATER)
    if Tag.LATER in tags and is_soon and Tag.AMOUNT in tags and Tag.PLACE in tags:
        return Mood.DOUBT
    if Tag.LATER in tags and not {Tag.KEEP, Tag.FOR, Tag.NOW} & set(tags[: tags.index(Tag.LATER)]):
        return Mood.NOT_NOW
    if any(piece.past and piece.tag in VERBS for piece in pieces) and tags.count(Tag.WORD) > 3:
        return Mood.NOT_NOW
    if verb is not None and pieces[verb].past:
        is_told = Tag.PAST in tags or tags.count(Tag.WORD) > 1 or _has_subject(head, tags)
        if is_told or not {Tag.AMOUNT, Tag.PASS, Tag.NOT, *NAMES} & set(tags):
            return Mood.NOT_NOW
    elif Tag.PAST in tags and (verb is None or pieces[verb].text.endswith("ing")):
        return Mood.NOT_NOW
    rivals = [p for p in head if p.tag is Tag.FACTION and view.me not in p.names]
    is_subject = rivals and not {Tag.AGAINST, Tag.AT, Tag.TO, Tag.WITH, Tag.ME, Tag.FIRST} & set(
        before
    )
    is_subject = is_subject and not (
        verb is not None
        and tags[verb] in (Tag.ATTACK, Tag.ASK, Tag.VOICE)
        and Tag.AMOUNT not in tags
        and view.battles
    )
    if (is_subject and (verb is not None or Tag.STATE in tags)) or (
        {Tag.OTHERS, Tag.YOU} & set(before) and not {Tag.ME, Tag.MY} & {*before[:1]}
    ):
        return Mood.ABOUT_OTHERS
    remarks = tags[0] in (Tag.BECAUSE, Tag.WHAT) or (
        tags[0] is Tag.TO
        and Tag.PLACE not in tags[:2]
        and tags[1:4] != [Tag.SPICE, Tag.TO, Tag.PLACE]
        and not (verb == 1 and Tag.AMOUNT in tags[2:3])
    )
    if (
        remarks
        and not (
            tags[0] is Tag.BECAUSE
            and tags[1:2] in ([Tag.ME], [Tag.THEM])
            and {Tag.SHIP, Tag.PLAY} & {*tags[2:3]}
        )
        and not (tags[0] is Tag.WHAT and tags[1:3] == [Tag.STATE, Tag.FREE])
        and not (tags[0] is Tag.TO and {Tag.AMOUNT, Tag.THERE, Tag.SECTOR} & set(tags[:2]))
    ):
        is_order = (
            {*TRAVEL} & {*tags}
            and Tag.STATE not in tags
            and Tag.AMOUNT in tags
            and tags[0] is Tag.BECAUSE
        )
        return Mood.DOUBT if is_order and Tag.PLACE in tags else Mood.STATEMENT
    goes = any(a is Tag.TO and b in (Tag.PLACE, Tag.SECTOR, Tag.AMOUNT) for a, b in pairwise(tags))
    if (
        Tag.STATE in tags
        and verb is None
        and not goes
        and not {*PARTS, Tag.CORRECTION, Tag.FREE, Tag.FORBID} & set(tags)
        and not (Slot.KEEP in view.slots and {Tag.TRAITOR, Tag.LEADER} <= set(tags))
        and not (view.public.phase is Phase.BATTLE and _assigns_leader(view, pieces))
    ):
        return Mood.STATEMENT
    return Mood.ORDER


def _assigns_leader(view: View, pieces: list[Piece]) -> bool:
    """ "Carthag is Paul with 2"."""
    own = view.setting.factions[view.me].leaders
    is_named = [piece.tag for piece in pieces[:3]] == [Tag.PLACE, Tag.STATE, Tag.LEADER]
    return is_named and any(name in own for name in pieces[2].names)


def _has_subject(head: list[Piece], tags: list[Tag]) -> bool:
    """ "I shipped 3" is a memory, but "3 shipped to Tabr" and "I'd like 3 shipped" are orders."""
    return (
        bool(head) and tags[len(head)] is not Tag.AMOUNT and head[-1].tag in (*_SUBJECTS, Tag.WORD)
    )


def _set_moods(view: View, clauses: list[Clause], is_question: bool) -> None:
    """A clause may also take its mood from those before it, or from its sentence."""
    carried: Mood | None = None
    previous = Mood.ORDER
    for at, clause in enumerate(clauses):
        mood = _mood(view, clause.pieces)
        if clause.opener.tag in (Tag.BUT, Tag.COLON) or clause.has(Tag.NOW, Tag.CORRECTION):
            is_headed = at == 1 and clause.opener.tag is Tag.COLON and len(clauses[0].pieces) < 4
            carried = carried if is_headed else None
        goes_on = clause.opener.tag is Tag.AND and not clause.has(Tag.ME, Tag.MY, Tag.TO)
        if mood is Mood.ORDER and goes_on and not clause.has(*VERBS):
            mood = previous
        subject = next((p for p in clause.pieces if p.tag is not Tag.CORRECTION), clause.opener)
        is_about_us = subject.tag is not Tag.STORM or view.public.phase is Phase.STORM
        is_forecast = clause.has(Tag.HEDGE, Tag.ATTACK) and not clause.has(Tag.MARKET_CARD)
        if mood is Mood.ORDER and not is_about_us and is_forecast:
            mood = Mood.STATEMENT
        if mood is Mood.ORDER and clause.has(Tag.HEDGE, Tag.IF):
            is_overruled = any(
                c.opener.tag is Tag.BUT and not c.has(Tag.HEDGE) and c.has(Tag.AMOUNT, *NAMES)
                for c in clauses[at + 1 :]
            )
            mood = Mood.NOT_NOW if is_overruled and clause.has(Tag.HEDGE) else Mood.DOUBT
        clause.mood = previous = carried or mood
        lasts = clause.has(Tag.LATER, Tag.UNREAL) and not clause.has(Tag.KEEP, Tag.FOR)
        threatens = clause.has(Tag.IF) and (
            (clause.has(Tag.YOU) and at < 2)
            or (at == 1 and clauses[0].tags <= {Tag.FACTION, Tag.LEADER})
        )
        addresses = (
            at == 0 and clause.tags == {Tag.FACTION} and view.me not in clause.pieces[0].names
        )
        is_press = addresses and any(c.has(Tag.YOU, Tag.UNREAL) for c in clauses)
        leads = clause.has(*VERBS) or len(clause.pieces) < 3
        if (lasts and mood is Mood.NOT_NOW and leads) or threatens or is_press:
            carried = clause.mood = Mood.NOT_NOW
    _set_question(clauses, is_question)
    if any(
        c.pieces[0].tag is Tag.IF and c.has(*NAMES, Tag.AMOUNT, Tag.OTHERS) for c in clauses
    ) and not any(c.has(Tag.COMPEL, Tag.VOICE) for c in clauses):
        for clause in clauses:
            clause.mood = Mood.DOUBT if clause.mood is Mood.ORDER else clause.mood
    if clauses[0].pieces[0].tag is Tag.IF and clauses[0].has(Tag.ME) and clauses[0].has(*VERBS):
        for clause in clauses:
            clause.mood = Mood.NOT_NOW  # "If I take Tabr, that's three"


def _set_question(clauses: list[Clause], has_mark: bool) -> None:
    """ "Could you ship 3?" is an order, "ship 3?" is wondering, and "how far is it?" is talk."""
    if any(clause.has(Tag.REQUEST) and clause.has(*_ASKED_FOR) for clause in clauses):
        return
    opening = next((at for at, c in enumerate(clauses) if _opens_question(c, has_mark, at)), None)
    if opening is None and not has_mark:
        return
    asks = clauses[opening or 0]
    is_plain = opening is None and not clauses[0].has(Tag.IF)
    mood = Mood.WONDER if is_plain or asks.has(Tag.CAN_I) else Mood.QUESTION
    # A question that is tagged on leaves the order before it standing.
    start = (
        opening
        if opening
        and not any(c.pieces[0].tag is Tag.IF for c in clauses[:opening])
        and not clauses[0].has(Tag.IF)
        and any(c.has(*VERBS) and not c.has(Tag.NOT) for c in clauses[:opening])
        else 0
    )
    for clause in clauses[start:]:
        is_choice = clause.pieces[0].tag is Tag.OR and clause.is_meant
        if mood is Mood.QUESTION or clause.is_meant:
            clause.mood = (
                Mood.DOUBT if is_choice or (clause.has(Tag.HEDGE) and mood is Mood.WONDER) else mood
            )


def _opens_question(clause: Clause, has_mark: bool, at: int) -> bool:
    first = next(
        (p for p in clause.pieces if p.tag not in (Tag.CORRECTION, Tag.OR)), clause.pieces[0]
    )
    word = first.text.lower().split()[0]
    if has_mark:
        return first.tag in (Tag.WHAT, Tag.CAN_I, Tag.STATE) or word in _OPENS_QUESTION
    is_inverted = first.tag in (Tag.WHAT, Tag.CAN_I) and word in _OPENS_QUESTION
    is_inverted |= at == 0 and first.tag is Tag.STATE and word in ("is", "are")
    return is_inverted or (at == 0 and first.tag in (Tag.WHAT, Tag.CAN_I))
