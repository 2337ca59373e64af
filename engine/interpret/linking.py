"""Let neighbouring pieces settle what each other mean.

After this, every AMOUNT that is left could be a number in an order: those that count spice,
rounds or a rival's forces have been taken out, and sectors have joined their places.
"""

import re
from itertools import takewhile

from engine.interpret.tags import BREAKS, TRAVEL, Amount, Piece, Tag
from engine.interpret.word_senses import Row, sound_alike, weak_name, word_in_context
from engine.orders.types import Slot
from engine.state import Phase
from engine.view import View

_EVERYONE = ("all", "everyone", "everybody", "both", "you all", "yall", "y'all")
_GREETING = re.compile(
    r"\b(?:hi|hiya|hello|hey|dear|greetings|morning|afternoon|evening|night|thanks|thank|cheers"
    r"|bye|luck|love|sorry|regards|wishes|played|game|christmas|year)\b",
    re.IGNORECASE,
)
_ORDERS = (*TRAVEL, Tag.BUY, Tag.REVIVE, Tag.TAKE, Tag.DIAL, Tag.STORM, Tag.CORRECTION, Tag.ME)
_SHARES = (Tag.ALL, Tag.HALF, Tag.REST, Tag.VAGUE)


def link(view: View, pieces: list[Piece]) -> list[Piece]:
    """The pieces without filler, and with their tags settled."""
    _drop_signature(pieces)
    _drop_greetings(pieces)
    _drop_those_that_stay(pieces)
    _keep_telling_filler(view, pieces)
    for step in (sound_alike, weak_name, word_in_context, _share, _other_number, _rejected):
        row = Row(pieces)
        for at in range(len(pieces)):
            step(view, row, at)
        pieces = [piece for piece in pieces if piece.tag is not Tag.FILLER]
    return pieces


def _drop_signature(pieces: list[Piece]) -> None:
    """Below "Regards", a name is the writer's, even if a leader has it too."""
    signing = False
    for line in _lines(pieces):
        words = [piece for piece in line if piece.tag not in (*BREAKS, Tag.FILLER)]
        opens = bool(words) and words[0].tag is Tag.SIGN_OFF
        is_dashed = line[0].line > 0 and [piece.text for piece in line[:2]] == ["-", "-"]
        is_name = all(p.tag in (Tag.WORD, Tag.LEADER, Tag.FACTION, Tag.SIGN_OFF) for p in words)
        if (signing or opens or is_dashed) and is_name:
            for piece in words:
                piece.tag = Tag.WORD
        signing = (opens and not words[1:]) or (signing and not words)


def _drop_greetings(pieces: list[Piece]) -> None:
    """In "Hi all" and "good luck to you both", nothing is counted."""
    row = Row(pieces)
    for at, piece in enumerate(pieces):
        if piece.text.lower() in _EVERYONE and row[at + 1].tag not in (Tag.OF, Tag.TO, Tag.FORCES):
            start = at - 1 - (row[at - 1].tag is Tag.COMMA and row[at + 1].tag is Tag.STOP)
            before = (row[back] for back in range(start, start - 5, -1))
            run = " ".join(each.text for each in takewhile(lambda p: p.tag not in BREAKS, before))
            greeted = _GREETING.search(run) and not any(row[at - n].tag in _ORDERS for n in (1, 2))
            piece.tag = Tag.FILLER if greeted else piece.tag


def _drop_those_that_stay(pieces: list[Piece]) -> None:
    """In "Arrakeen and Tabr stay put", only the last place is kept, as the subject."""
    row = Row(pieces)
    for at in range(len(pieces)):
        if (
            row.tags(at, 4) == (Tag.PLACE, Tag.AND, Tag.PLACE, Tag.STAY)
            and row[at - 1].tag in BREAKS
        ):
            row.drop(at, at + 1)


def _keep_telling_filler(view: View, pieces: list[Piece]) -> None:
    """ "All 3 back" revives, and the 5 of "Old Gap x5" is no sector."""
    row = Row(pieces)
    for at, piece in enumerate(pieces):
        word, before = piece.text.lower(), row[at - 1]
        if word == "back" and before.tag is Tag.AMOUNT and Slot.REVIVE in view.slots:
            piece.tag = Tag.REVIVE if row[at + 1].tag in BREAKS else piece.tag
        elif word == "x" and before.tag is Tag.PLACE and row[at + 1].tag is Tag.AMOUNT:
            piece.tag = Tag.WITH


def _lines(pieces: list[Piece]) -> list[list[Piece]]:
    lines: dict[int, list[Piece]] = {}
    for piece in pieces:
        lines.setdefault(piece.line, []).append(piece)
    return list(lines.values())


def _share(view: View, row: Row, at: int) -> None:
    """Make one AMOUNT of "all but one", "all 5" or "3 of my 6"."""
    piece, after = row[at], at + 1
    while (
        row[after].tag in (Tag.OF, Tag.MY, Tag.THEM, Tag.FORCES, Tag.ALL, Tag.REST)
        and after < at + 4
    ):
        after += 1
    number = row[after].amount.number if row[after].tag is Tag.AMOUNT else None
    is_idiom = row[at + 1].tag is Tag.WORD and row[at - 1].tag in (Tag.WORD, Tag.MEASURE, Tag.STATE)
    is_idiom |= row[at + 1].tag is Tag.MEASURE and row[at + 1].text.lower() != "left"
    is_idiom |= piece.text.lower() in _EVERYONE and row[at - 1].tag is Tag.WHAT
    if piece.tag in _SHARES and is_idiom:
        piece.tag = Tag.WORD
    elif piece.tag in _SHARES:
        share, piece.tag = piece.tag, Tag.AMOUNT
        piece.amount = Amount(None, share)
        while row[after].tag in _AFTER_A_SHARE and after < at + 7 and number is None:
            after += 1
        excepts = row[after].tag in (Tag.EXCEPT, Tag.BUT, Tag.FORBID, Tag.KEEP)
        if number is not None and share is not Tag.HALF and row[at + 1].tag is not Tag.FORCES:
            piece.amount = Amount(number)
            # "All five" says, as "my five" does, that there are just so many.
            next(row[i] for i in range(at + 1, after + 1) if row[i].tag is Tag.AMOUNT).tag = Tag.MY
        elif number is not None and share is Tag.HALF and not number % 2:
            piece.amount = Amount(number // 2)
            row.drop(after)
        elif excepts and (but := row[after + 1].amount.number) is not None:
            piece.amount = Amount(None, share, but)
            row.drop(after, after + 1)
            whole = after + 3 + (row[after + 3].tag is Tag.MY)
            if row[after + 2].tag is Tag.OF and row[whole].tag is Tag.AMOUNT:
                row.drop(whole)
        if row[at + 1].tag in (Tag.ALL, Tag.REST):
            row.drop(at + 1)
    elif piece.amount.number and row[at + 1].tag is Tag.EXCEPT and Tag.ALL in row.tags(at + 2, 2):
        # "one less than the most"
        row.drop(at + 1, at + 2 + (row[at + 2].tag is not Tag.ALL))
        piece.amount = Amount(None, Tag.ALL, piece.amount.number)
    elif piece.tag is Tag.AMOUNT and number is not None and _is_part_of(row, at):
        row.drop(after)
    elif piece.tag is Tag.AMOUNT and row[at + 1].text.lower() == "out of":
        whole = at + 2 + (row[at + 2].tag is Tag.MY)
        if row[whole].tag is Tag.AMOUNT:
            row.drop(at + 1, whole)


def _is_part_of(row: Row, at: int) -> bool:
    return row[at + 1].tag is Tag.OF or row.tags(at + 1, 2) == (Tag.FORCES, Tag.OF)


def _other_number(view: View, row: Row, at: int) -> None:
    """Take out the numbers that count something else, and give sectors to their places."""
    piece, before, after = row[at], row[at - 1], row[at + 1]
    number = piece.amount.number
    if piece.tag is not Tag.AMOUNT:
        return
    is_heading = after.tag is Tag.COLON and row[at - 2].tag is Tag.STOP and len(before.text) < 4
    if (
        is_heading
        and number == view.public.round
        and before.tag in (Tag.FACTION, Tag.WORD, Tag.ONE)
    ):
        row.drop(at - 1, at)  # "IMP3:" names the faction and the round
        return
    is_round = before.text.lower() in ("round", "turn") and after.tag not in (Tag.TO, Tag.FORCES)
    if is_round and number and number != view.public.round and row[at - 2].tag is not Tag.NOW:
        before.tag = Tag.LATER if number > view.public.round else Tag.PAST
        row.drop(at)
        return
    if after.text.lower() in ("step", "inch", "foot") and view.public.phase is Phase.MOVEMENT:
        piece.tag = Tag.UNREAL  # "one step toward Arrakeen, and ..." is a threat
        return
    is_priced = after.tag in (Tag.PAY, Tag.FREE) and row[at + 2].text in (",", ")")
    if is_priced and before.text in (",", "(") and view.public.phase is Phase.MOVEMENT:
        row.drop(at)  # "ship six (five free, one paid)"
        return
    noun = at + 1 + (after.tag is Tag.WORD or after.tag is Tag.MORE)
    is_plural = row[noun].text.lower() in ("moves", "battles", "fights", "shipments")
    if is_plural and number and number > 1 and row[noun + 1].tag not in (Tag.TO, Tag.FROM):
        row.drop(*range(at, noun + 1))  # "so I get two moves"
        return
    label = row[at - 2] if before.tag in (Tag.COLON, Tag.STATE, Tag.OF) else before
    counts_forces = after.tag in (Tag.FORCES, Tag.CARD, Tag.FREE, Tag.MORE)
    if (
        number is not None
        and not counts_forces
        and piece.text[0].isdecimal() | piece.text.isalpha()
        and piece.text.lower() not in ("pair", "trio", "both", "couple")
        and (place := _place_before(view, row, at))
    ):
        place.sector, place.figure = number, None if before.tag is Tag.SECTOR else number
        row.drop(at, *[at - 1] * (before.tag is Tag.SECTOR))
    elif (
        after.tag is Tag.SPICE
        or row.tags(at + 1, 2) in _OF_SPICE
        or row.tags(at + 1, 3) == (Tag.OF, Tag.MY, Tag.SPICE)
    ):
        # It stays, as the price of the order, if nothing else gives its number.
        piece.tag = Tag.SPICE
    elif (
        view.public.phase is Phase.MOVEMENT
        and before.tag is Tag.TAKE
        and row[at - 2].tag is Tag.TO
        and after.tag in BREAKS
    ):
        row.drop(at)  # "to pick up the 8"
    elif label.tag in (Tag.PAY, Tag.SPICE) and not counts_forces and not _spends_forces(view):
        piece.tag = Tag.SPICE if label.tag is Tag.PAY or number is not None else piece.tag
    elif (
        (
            row.tags(at + 1, 2) == (Tag.AT, Tag.TANKS)
            and before.tag
            in (
                *BREAKS,
                Tag.STATE,
                Tag.WITH,
            )
        )
        or (
            after.tag in (Tag.KIND, Tag.TRAITOR)
            and (piece.text.isalpha() or after.text.endswith("s"))
            and before.tag is not Tag.DIAL
        )
        or (
            after.tag is Tag.MARKET_CARD
            and after.text.endswith("s")
            and view.public.phase is not Phase.BATTLE
        )
        or (row.tags(at - 2, 2) == (Tag.PAY, Tag.FOR) and view.public.phase is Phase.MOVEMENT)
    ):
        row.drop(at)
    elif after.tag is Tag.SECTOR and before.tag is Tag.FROM and view.public.phase is Phase.MOVEMENT:
        row.drop(at - 1, at, at + 1)
    elif (
        (
            row.tags(at + 1, 2) == (Tag.OF, Tag.MY)
            and row[at + 3].tag
            in (
                Tag.BATTLE_CARD,
                Tag.MARKET_CARD,
                Tag.CARD,
                Tag.KIND,
            )
        )
        or (after.tag is Tag.CARD and view.public.phase is Phase.MOVEMENT)
        or (number == 1 and row.tags(at + 1, 2) == (Tag.OF, Tag.BATTLE_CARD))
        or after.tag is Tag.STRONGHOLD
        or after.tag is Tag.FACTION
        or (piece.text == "lone" and before.tag in (Tag.FACTION, Tag.THEIR))
        or (label.tag is Tag.TOTAL and not counts_forces)
    ):
        row.drop(at)
    elif number is not None and (after.tag is Tag.MEASURE or before.tag is Tag.MEASURE):
        is_order = after.tag is not Tag.MEASURE and (counts_forces or after.tag is Tag.TO)
        if not is_order or before.text.lower() in ("round", "r", "rd", "turn"):
            row.drop(at)


_AFTER_A_SHARE = (Tag.AT, Tag.FROM, Tag.PLACE, Tag.THERE, Tag.STACK, Tag.WORD, Tag.FORCES)
_OF_SPICE = ((Tag.MY, Tag.SPICE), (Tag.OF, Tag.SPICE), (Tag.MORE, Tag.SPICE))


def _spends_forces(view: View) -> bool:
    return view.public.phase is Phase.BATTLE


def _place_before(view: View, row: Row, at: int) -> Piece | None:
    """The place whose sector a number is: "Old Gap 10", "Old Gap (10)", "Old Gap, sector 10"."""
    back, named = at - 1, row[at - 1].tag is Tag.SECTOR
    back -= named
    if row[back].text in ("(", "/", "[") or (named and row[back].tag in (Tag.COMMA, Tag.AT)):
        back -= 1
    if (place := row[back]).tag is not Tag.PLACE or place.sector is not None:
        return None
    territories = (view.board.territories[name] for name in place.names)
    is_counted = (
        not named and row[at].text.isalpha() and row[at + 1].tag in (Tag.TO, Tag.FROM, *TRAVEL)
    )
    if is_counted and row[back - 1].tag not in (Tag.FROM, Tag.AT, Tag.OF):
        return None
    return place if named or any(row[at].amount.number in t.sectors for t in territories) else None


def _rejected(view: View, row: Row, at: int) -> None:
    """In "6, not 8" and "Gurney instead of Leto", the one that is turned down is no choice."""
    piece, after = row[at], at + 1
    is_plain_not = piece.tag is Tag.NOT and piece.text.lower() == "not"
    if not is_plain_not and piece.tag is not Tag.RATHER_THAN:
        return
    after += row[after].tag in (Tag.TO, Tag.FROM, Tag.AT, Tag.MY)
    if row[after].tag is Tag.PLACE and view.me in view.public.choosing:
        piece.tag = Tag.NOT
    elif row[after].tag in (Tag.AMOUNT, Tag.PLACE, Tag.LEADER, Tag.BATTLE_CARD):
        row.drop(*range(at + 1, after + 1))
        piece.tag, piece.past = Tag.CORRECTION, True
    elif piece.tag is Tag.RATHER_THAN:
        piece.tag = Tag.NOT
