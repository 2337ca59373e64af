"""Settle the tag of a word that has several senses, by the words around it."""

from engine.interpret.tags import BREAKS, NAMES, TRAVEL, Amount, Piece, Tag
from engine.orders.types import Slot
from engine.state import Phase
from engine.traits import Trait, Use
from engine.view import View

_BEFORE_PLACE = (Tag.TO, Tag.FROM, Tag.AT, Tag.VIA, Tag.AMOUNT, Tag.ATTACK, Tag.CORRECTION)
_BEFORE_NAME = (
    Tag.PLAY,
    Tag.WITH,
    Tag.LEAD,
    Tag.WEAPON,
    Tag.DEFENSE,
    Tag.REVIVE,
    Tag.KEEP,
    Tag.MY,
    Tag.AT,
    Tag.FOR,
    Tag.TAKE,
    Tag.CORRECTION,
    Tag.NOT,
)
COUNTED = (Tag.FORCES, Tag.CARD, Tag.SECTOR)
_SUBJECTS = (
    Tag.ME,
    Tag.OTHERS,
    Tag.THEY,
    Tag.YOU,
    Tag.IT,
    Tag.STATE,
    Tag.FACTION,
    Tag.THERE,
    Tag.PLACE,
    Tag.WHAT,
)
_BEFORE_SUBJECT = (Tag.STOP, Tag.AND, Tag.COMMA, Tag.CORRECTION, Tag.PLACE)
_ALONE = (Tag.ME, Tag.STOP)
_MY_CARDS = (Tag.MY, Tag.WORD, Tag.CARD)
_JUNK = ("junk", "worthless", "useless", "rubbish", "trash", "dud")
_SHEDS = ("get rid of", "ditch")
_WOUNDS = {"shoot": "projectile", "stab": "projectile", "stun": "projectile"}
_NO = ("no", "nah", "nope")
_ACTIONS = (
    *TRAVEL,
    Tag.BUY,
    Tag.REVIVE,
    Tag.TAKE,
    Tag.PLAY,
    Tag.PASS,
    Tag.STAY,
    Tag.KEEP,
    Tag.LEAVE,
    Tag.DIAL,
    Tag.ASK,
    Tag.VOICE,
    Tag.FORBID,
    Tag.PAY,
    Tag.ATTACK,
)
_EDGE = Piece(Tag.STOP, "", -1)


class Row:
    """A list of pieces that can be read past its ends."""

    def __init__(self, pieces: list[Piece]) -> None:
        self.pieces = pieces

    def __getitem__(self, at: int) -> Piece:
        return self.pieces[at] if 0 <= at < len(self.pieces) else _EDGE

    def tags(self, start: int, count: int) -> tuple[Tag, ...]:
        return tuple(self[at].tag for at in range(start, start + count))

    def drop(self, *places: int) -> None:
        for at in places:
            self.pieces[at].tag = Tag.FILLER


def sound_alike(view: View, row: Row, at: int) -> None:
    """Dictation writes "ship for to Tabr" and "buy to cards"."""
    piece, before, after = row[at], row[at - 1].tag, row[at + 1].tag
    if piece.figure is None or before is Tag.AMOUNT:
        return
    if piece.tag is Tag.FREE and view.public.phase is not Phase.BATTLE and before not in TRAVEL:
        return
    counts = after in COUNTED and row[at + 2].tag is not Tag.AMOUNT
    counts &= before not in (Tag.PAY, Tag.SPICE)
    travels = before in TRAVEL and after in (Tag.TO, Tag.FROM, Tag.OF)
    ends = before in (Tag.DIAL, Tag.BUY, Tag.STORM, Tag.SHIP) and after in (*BREAKS, Tag.FILLER)
    ends &= not (before is Tag.SHIP and piece.tag is Tag.TO)
    dials = before is Tag.DIAL and after in (Tag.WITH, Tag.LEAD, Tag.LEADER)
    if (counts and (after is not Tag.SECTOR or row[at + 1].text.endswith("s"))) or travels:
        piece.tag, piece.amount = Tag.AMOUNT, Amount(piece.figure)
    elif (ends and row[at + 2].tag is not Tag.AMOUNT and piece.tag is not Tag.FREE) or dials:
        is_sure = after is not Tag.FILLER or row[at + 2].tag in BREAKS
        piece.tag = Tag.AMOUNT if is_sure else piece.tag
        piece.amount = Amount(piece.figure)


def weak_name(view: View, row: Row, at: int) -> None:
    """An everyday word, or a scrap of a name, is a name only where a name would stand."""
    piece = row[at]
    if not piece.weak or piece.tag not in NAMES:
        return
    before, after = row[at - 1], row[at + 1]
    ends = after.tag is not Tag.WORD or piece.text.isupper()
    rivals = [name for name in view.rivals if name.lower().startswith(piece.text.lower())]
    if rivals and before.text.lower() in ("v", "vs"):
        piece.tag, piece.names, fits = Tag.FACTION, tuple(rivals), True
    elif piece.tag is Tag.PLACE:
        chained = before.text == "-" or after.text == "-" or before.tag is Tag.PLACE
        fits = before.tag in _BEFORE_PLACE or after.tag in (
            Tag.TO,
            Tag.FIRST,
            Tag.AMOUNT,
            Tag.STACK,
            Tag.FORCES,
        )
        fits |= bool(view.battles[1:]) and any(b.territory in piece.names for b in view.battles)
        fits &= not (before.tag in TRAVEL and after.tag is Tag.TO and piece.names[3:])
        fits |= before.tag in (Tag.OF, Tag.MY) and (
            after.tag is Tag.FORCES or piece.text[0].isupper()
        )
        fits |= (
            before.tag in BREAKS
            and (after.tag in BREAKS or after.text.lower() in ("v", "vs"))
            and piece.text[0].isupper()
        )
        fits = (ends and (fits or chained or before.tag is Tag.FORCES)) or (
            before.tag in (Tag.TO, Tag.FROM) and len(piece.names) == 1 and piece.text[0].isupper()
        )
    else:
        own = {*view.setting.factions[view.me].leaders, *view.secrets.traitor_offer}
        own |= {*view.secrets.battle_cards, *view.secrets.market_cards, *view.rivals}
        own |= {
            *view.pack.weapon_kinds,
            *(n for n in piece.names if before.tag is Tag.NOT and piece.text.isupper()),
        }
        near = before.tag in (*_BEFORE_NAME, *BREAKS, *NAMES, Tag.AMOUNT) and ends
        fits = piece.names[0] in own and (
            near
            or after.tag in (*NAMES, Tag.AMOUNT, Tag.LEAD)
            or row.tags(at + 1, 3) == (Tag.STATE, Tag.MY, Tag.LEAD)
        )
    if not fits and piece.text.lower().split()[0] == "to":
        piece.tag = Tag.TO
    elif not fits:
        piece.tag = Tag.WORD
    if piece.text.upper() == "PS" and before.tag is Tag.STOP and after.tag is not Tag.TO:
        travels = after.tag is Tag.AMOUNT and row.tags(at + 2, 1) == (Tag.TO,)
        piece.tag = piece.tag if travels or after.text == "-" else Tag.CORRECTION


def word_in_context(view: View, row: Row, at: int) -> None:
    piece, before, after = row[at], row[at - 1], row[at + 1]
    match piece.tag:
        case Tag.CORRECTION if piece.text.lower() == "ps" and (
            before.tag in (*_BEFORE_PLACE, *TRAVEL)
            or after.tag is Tag.TO
            or (after.text == "-" and row[at + 2].tag is Tag.PLACE)
            or (before.tag is Tag.COMMA and row.tags(at + 1, 2) == (Tag.AMOUNT, Tag.TO))
        ):
            piece.tag, piece.names = Tag.PLACE, (view.board.sink,)
        case Tag.ONE if after.tag in (Tag.FORCES, Tag.CARD) and not after.text.endswith("s"):
            piece.tag, piece.amount = Tag.AMOUNT, Amount(1)
        case Tag.AMOUNT if piece.text.lower().endswith(" one") and after.tag not in COUNTED:
            counts = view.public.phase is Phase.MOVEMENT and after.tag in (Tag.AT, Tag.FROM)
            counts |= view.public.phase is Phase.GAIN_CARDS and piece.text.lower() == "the one"
            piece.tag = piece.tag if counts else Tag.FILLER
        case Tag.WHAT if (
            piece.text.lower().split()[0] in ("is", "are") and before.tag not in BREAKS
        ):
            piece.tag = Tag.STATE
        case Tag.BECAUSE if piece.text.lower() == "as" and after.tag not in _SUBJECTS:
            piece.tag = Tag.FOR
        case Tag.THEN if after.tag in (*TRAVEL, Tag.PLAY) and (
            before.tag in (Tag.ME, Tag.THEM, Tag.FORCES)
            or (
                before.tag is Tag.AMOUNT
                and row[at - 2].tag is Tag.STOP
                and row[at + 2].tag is not Tag.AMOUNT
            )
        ):
            row.drop(at)
        case Tag.NOT if (
            piece.text.lower() in _NO
            and after.tag
            not in (
                Tag.KIND,
                Tag.BATTLE_CARD,
                Tag.MARKET_CARD,
                Tag.WEAPON,
                Tag.DEFENSE,
                Tag.CARD,
                Tag.LEAD,
            )
            and not (after.tag in TRAVEL and row[at + 2].tag is not Tag.AMOUNT)
            and (
                Tag.CORRECTION in (before.tag, after.tag)
                or (before.tag is after.tag in (Tag.PLACE, Tag.AMOUNT, Tag.FACTION))
                or after.tag is Tag.NOT
                or (before.tag is after.tag is Tag.LEADER and view.public.phase is Phase.BATTLE)
                or (
                    after.tag in (Tag.TO, Tag.ME, Tag.TOTAL)
                    and before.tag not in (*TRAVEL, Tag.COLON)
                )
            )
        ):
            piece.tag = Tag.CORRECTION
        case Tag.CAN_I if after.tag is Tag.ASK and view.public.phase is Phase.BATTLE:
            piece.tag = Tag.REQUEST
        case Tag.THERE if (
            after.tag in (Tag.SEND, Tag.MOVE)
            and after.text.endswith("ing")
            and before.tag in BREAKS
        ):
            piece.tag = Tag.THEM  # for "they're"
        case Tag.AT if piece.text == "@" and before.tag is Tag.AMOUNT is after.tag:
            row.drop(at, at + 1, *[at + 2] * (row[at + 2].tag is Tag.SPICE))
        case Tag.AT if (
            piece.text.lower() == "on"
            and after.tag is Tag.AMOUNT
            and view.public.phase is Phase.STORM
            and before.tag is Tag.STORM
        ):
            row.drop(at)
        case Tag.CANCEL if piece.text.lower().endswith(" that") and after.tag not in BREAKS:
            piece.tag = Tag.CORRECTION if Tag.AMOUNT in row.tags(at + 1, 3) else piece.tag
            before.tag = (
                piece.tag
                if before.text.lower() in _NO and piece.tag is Tag.CORRECTION
                else before.tag
            )
        case Tag.AMOUNT if (
            piece.text.lower() == "both" and after.tag in NAMES and row[at + 2].tag is Tag.AND
        ):
            row.drop(at)
        case Tag.AMOUNT if (
            piece.text.lower() == "both"
            and before.tag in (Tag.LEAD, *NAMES)
            and after.tag in BREAKS
        ):
            row.drop(at)
        case Tag.AMOUNT if before.tag is Tag.OF and row[at - 2].tag in (Tag.STOP, Tag.COMMA):
            row.drop(at)  # "Of the 7 in Carthag, 4 go ..."
        case Tag.ME if after.tag is Tag.STATE and before.tag in (Tag.AMOUNT, Tag.FORCES, Tag.ALL):
            row.drop(at, at + 1, *[at + 2] * (row[at + 2].tag is Tag.STATE))
        case Tag.PLACE if (after.tag is Tag.WORD and len(after.text) < 6) or (
            after.text == "n" and row[at + 2].tag in (Tag.WITH, Tag.STOP, Tag.TO, Tag.COMMA)
        ):
            longer = [n for n in view.board.territories if n.startswith(f"{piece.names[0]} ")]
            if any(n.split()[-1][0].lower() == after.text[0].lower() for n in longer):
                piece.is_whole, piece.names = (
                    False,
                    tuple(longer) if len(after.text) == 1 else piece.names,
                )
        case Tag.SEND if (
            piece.text.lower() == "going" and after.tag is Tag.TO and row[at + 2].tag in _ACTIONS
        ):
            row.drop(at, at + 1, *[at - 1] * (before.tag is Tag.STATE))
        case Tag.MEASURE | Tag.REVIVE if (
            piece.text.lower() in ("r", "res")
            and after.tag is not Tag.AMOUNT
            and view.public.phase is Phase.MOVEMENT
        ):
            piece.tag = Tag.RESERVE
        case Tag.BECAUSE if (
            piece.text.lower() == "since" and after.tag is Tag.PLACE and row[at + 2].tag is Tag.TO
        ):
            piece.tag = Tag.FROM
        case Tag.YOU if (
            piece.text.lower() == "your"
            and before.tag in (*TRAVEL, Tag.TAKE, Tag.LEAD)
            and after.tag in (Tag.AMOUNT, Tag.FORCES)
        ):
            piece.tag = Tag.MY  # to one's own captain: "take your five"
            before.tag = Tag.MOVE if before.tag is Tag.LEAD else before.tag
        case Tag.WORD if piece.text.lower() == "v" and view.public.phase is Phase.BATTLE:
            piece.tag = Tag.AGAINST
        case Tag.TO if (
            at
            and before.tag is Tag.FILLER
            and after.tag in _ACTIONS
            and row[at - 2].tag is Tag.STOP
        ):
            row.drop(at)  # "Please to revive three"
        case Tag.LEAD if (
            piece.text.lower() == "command"
            and view.has(Trait.VOICE)
            and (
                {Tag.FACTION, Tag.OTHERS} & {*row.tags(at + 1, 2)} and Tag.TO in row.tags(at + 2, 3)
            )
        ):
            piece.tag = Tag.VOICE
        case Tag.PASS if piece.text.lower() == "nothing" and before.tag in (Tag.DIAL, Tag.BUY):
            piece.tag, piece.amount = Tag.AMOUNT, Amount(0)
        case Tag.OTHERS if piece.text.lower() in ("him", "her") and before.tag is Tag.REVIVE:
            named = (row[back] for back in range(at, at - 30, -1) if row[back].tag is Tag.LEADER)
            if leader := next(named, None):
                piece.tag, piece.names = Tag.LEADER, leader.names
        case Tag.CANCEL if (
            row.tags(at + 1, 2) == (Tag.BATTLE_CARD, Tag.BECAUSE) and row[at + 2].text == "as"
        ):
            piece.tag = Tag.PLAY  # "get rid of the Baliset as my defense"
        case Tag.CANCEL if piece.text.lower() in _SHEDS and _is_worthless(view, row, at + 1):
            piece.tag = Tag.PLAY  # a worthless card leaves the hand only by being played
        case Tag.FORCES if before.text.lower() == "join" or row[at - 2].text.lower() == "join":
            row.drop(*[at] * (after.tag is Tag.SPICE))  # "join the guy harvesting"
        case Tag.OTHERS if (
            piece.text == "him"
            and before.tag in (Tag.SEND, Tag.PLAY)
            and (leader := _last_own_leader(view, row, at))
        ):
            piece.tag, piece.names = Tag.LEADER, leader.names
        case Tag.OTHERS if piece.text.lower() in ("he", "she") and _is_own_leader(view, row, at):
            row.drop(at)
        case Tag.AFTER if after.tag in BREAKS and before.tag in NAMES:
            piece.tag = Tag.LAST  # "Old Gap after"
        case Tag.AMOUNT if piece.text.lower() == "both" and row.tags(at - 1, 3)[::2] == _ALONE:
            row.drop(at)  # "I want both!"
        case Tag.REVIVE if leader := _wanted_back(view, row, at):
            piece.tag, piece.names = Tag.LEADER, leader.names
        case Tag.WORD | Tag.WEAPON if piece.text.lower() in _WOUNDS and _is_victim(after):
            kind = _WOUNDS[piece.text.lower()]
            if view.public.phase is Phase.BATTLE and kind in view.pack.weapon_kinds:
                piece.tag, piece.names = Tag.KIND, (kind,)
                row.drop(at + 1)
        case Tag.AT if before.tag is Tag.SPICE and _has_spice(view, row, at + 1):
            is_fetched = {Tag.TAKE, Tag.FOR, Tag.TO} & {*row.tags(at - 5, 4)}
            piece.tag = Tag.TO if is_fetched and Tag.PLACE not in row.tags(at - 6, 5) else Tag.AT
        case Tag.REST if row.tags(at + 1, 2) == (Tag.OF, Tag.SPICE) and _is_saved(row, at):
            row.drop(at, at + 1)
        case Tag.FOR if row.tags(at - 1, 3)[::2] == (Tag.SPICE, Tag.FORCES) and _is_put_by(row, at):
            row.drop(at, at + 1)  # "keeping the rest of my spice for troops"
        case Tag.REST if before.tag is Tag.LEADER:
            piece.tag = Tag.STAY
        case Tag.AMOUNT if (
            row.tags(at + 1, 2) == (Tag.OF, Tag.MY)
            and row[at + 4].tag is Tag.BATTLE_CARD
            and row[at + 3].tag in (Tag.WORD, Tag.VAGUE)
        ):
            row.drop(at, at + 3)
        case Tag.DEFENSE if row.tags(at + 1, 2) == (Tag.THEIR, Tag.LEAD):
            row.drop(at + 2)  # "how is he protecting his leader?"
        case Tag.WORD if piece.text.lower() in _JUNK and view.public.phase is Phase.BATTLE:
            _name_worthless_cards(view, row, at)
        case Tag.SHIP if piece.text.lower() == "add" and view.public.phase is Phase.BATTLE:
            piece.tag = Tag.PLAY
        case Tag.WITH if before.tag is Tag.ME and after.tag in BREAKS and Slot.ASK in view.slots:
            piece.tag = Tag.WEAPON  # "what he is going to stab me with"
        case Tag.FROM if before.tag is Tag.SPICE and _has_spice(view, row, at + 1):
            piece.tag = Tag.TO  # "fetch the spice from Old Gap"
        case Tag.OTHERS if piece.text.lower() == "whoever" and Slot.REVIVE in view.slots:
            row.drop(at)
        case Tag.LEADER if cards := _cards_named_alike(view, row, at):
            piece.tag, piece.names = Tag.MARKET_CARD, cards
        case Tag.COMPEL if after.tag is Tag.FORBID:
            row.drop(at)  # "I must forbid poison"
        case Tag.IF if (
            piece.text.lower() == "otherwise" and after.tag in BREAKS and before.tag not in BREAKS
        ):
            row.drop(at)  # "staying put otherwise"
        case Tag.KEEP if _is_kept_to_defend(row, at):
            piece.tag = Tag.PLAY
        case Tag.AMOUNT if piece.text.lower() == "both" and row.tags(at + 1, 3) == _MY_CARDS:
            piece.tag = Tag.WORD
        case Tag.OTHERS | Tag.THEM if before.tag is Tag.KIND and row[at - 2].tag in BREAKS:
            row.drop(at)  # "poison him"
        case Tag.NONE if after.tag is Tag.DIAL and after.past:
            piece.tag, piece.amount, after.past = Tag.AMOUNT, Amount(0), False  # "nobody spent"
        case Tag.MY if before.tag is Tag.KEEP and after.text.lower() in ("guy", "man", "dude"):
            piece.tag, piece.amount = Tag.AMOUNT, Amount(1)
        case Tag.HEDGE | Tag.CAN_I if piece.text.lower()[:3] in ("cou", "can") and any(
            row[at + ahead].text.lower() == "instead" for ahead in range(9)
        ):
            piece.tag = Tag.REQUEST  # "could the Bashar lead instead?"
        case Tag.STAY if after.text == "behind" and Tag.LEADER in row.tags(at + 2, 2):
            piece.tag = Tag.WITH
        case Tag.STAY if piece.text == "holds" and before.tag is Tag.LEADER:
            piece.tag = Tag.PLAY if Tag.BATTLE_CARD in row.tags(at + 1, 2) else piece.tag
        case Tag.NONE if piece.text == "nobody" and before.tag in (Tag.SEND, Tag.WITH):
            if view.public.phase is Phase.BATTLE:
                piece.tag, piece.amount = Tag.AMOUNT, Amount(0)
        case Tag.VIA if piece.text == "next door to" and before.tag in (Tag.THEM, Tag.AMOUNT):
            piece.tag = Tag.TO
        case Tag.FORCES if piece.text.lower() == "force" and after.tag is Tag.KIND:
            piece.tag = piece.tag if before.tag is Tag.AMOUNT else Tag.COMPEL
        case Tag.STAY if before.tag is Tag.REVIVE and after.tag in BREAKS:
            row.drop(at)  # "the three revivals stand"
        case Tag.CANCEL if piece.text == "ignore" and before.tag is Tag.TO:
            piece.tag = Tag.WORD
        case Tag.IT if before.tag is Tag.AT and row.tags(at + 1, 2) == (Tag.AT, Tag.PLACE):
            row.drop(at, at + 1)  # "right on it in Old Gap"
        case Tag.IT if before.tag is Tag.PLAY and (card := _last_card(view, row, at)):
            piece.tag, piece.names = card.tag, card.names
        case Tag.TO if (
            view.public.phase is Phase.MOVEMENT
            and after.tag is Tag.AMOUNT
            and before.tag is Tag.COMMA
        ):
            row.drop(at)  # ", up to 5"
        case Tag.IT:
            piece.tag = Tag.THERE if before.tag in (Tag.TO, Tag.AT, Tag.ATTACK) else Tag.FILLER
        case Tag.PLEASE | Tag.BEST | Tag.WORST if (
            piece.tag is Tag.PLEASE or before.tag is Tag.AMOUNT
        ):
            row.drop(at)
        case Tag.CAN_I if any(row[at + ahead].tag is Tag.PLEASE for ahead in range(12)):
            piece.tag = Tag.REQUEST
        case Tag.NOT if piece.text.lower() == "without" and after.tag is Tag.WORD:
            piece.tag = Tag.WORD
        case Tag.CANCEL if piece.text.lower() == "drop the" and after.tag in (Tag.AMOUNT, Tag.ALL):
            piece.tag = Tag.SHIP
        case Tag.ONE:
            row.drop(at)
        case Tag.THEY if {after.tag, row[at + 2].tag} & {*TRAVEL, Tag.STAY, Tag.PLAY}:
            mine = not (after.past or view.public.phase is not Phase.MOVEMENT)
            piece.tag = (
                Tag.THEM
                if mine and before.tag not in (Tag.IF, Tag.BECAUSE, Tag.UNREAL)
                else Tag.OTHERS
            )
        case Tag.THEY:
            piece.tag = Tag.OTHERS
        case Tag.FACTION if view.me in piece.names and before.tag in (Tag.AMOUNT, Tag.MY):
            piece.tag = Tag.FORCES
        case Tag.LEAVE if after.tag is Tag.PLACE and row[at + 2].tag in (Tag.FOR, Tag.TO, Tag.AND):
            piece.tag = Tag.FROM
        case Tag.FOR if after.tag is Tag.PLACE and before.tag is not Tag.STOP:
            piece.tag = Tag.TO
        case Tag.WORD if piece.text.lower() == "s" and after.tag is Tag.AMOUNT:
            piece.tag = Tag.SECTOR
        case Tag.WORD if piece.text.lower() == "w" and after.tag in (*NAMES, Tag.AMOUNT):
            piece.tag = Tag.WITH
        case Tag.AMOUNT if piece.text == "2" and after.tag is Tag.PLACE and _has_count(row, at):
            piece.tag = Tag.TO
        case Tag.COMMA if piece.text in "-–" and before.tag is Tag.AMOUNT is after.tag:
            is_range = (after.amount.number or 0) - (before.amount.number or 0) in (1, 2)
            piece.tag = Tag.OR if is_range and row[at - 2].tag is not Tag.PLACE else piece.tag
        case Tag.MARKET_CARD if before.tag is Tag.AMOUNT and after.tag in (Tag.TO, Tag.AT):
            piece.tag = Tag.SHIP if piece.text.lower().startswith("reinf") else piece.tag


def _is_saved(row: Row, at: int) -> bool:
    verbs = (row[back].tag for back in range(at, at - 7, -1) if row[back].tag in _ACTIONS)
    return next(verbs, None) is Tag.KEEP


def _is_put_by(row: Row, at: int) -> bool:
    return _is_saved(row, at) or any(row[at - back].text == "need" for back in range(2, 5))


def _last_own_leader(view: View, row: Row, at: int) -> Piece | None:
    named = (row[n] for n in range(at, at - 20, -1) if row[n].tag in (Tag.LEADER, Tag.FACTION))
    own, last = view.setting.factions[view.me].leaders, next(named, None)
    return last if last and last.names[0] in own and view.public.phase is Phase.BATTLE else None


def _last_card(view: View, row: Row, at: int) -> Piece | None:
    hand = {*view.secrets.battle_cards, *view.secrets.market_cards}
    named = next((row[n] for n in range(at, at - 8, -1) if row[n].tag in NAMES), None)
    return named if named and named.names[0] in hand else None


def _is_victim(piece: Piece) -> bool:
    return piece.tag in (Tag.THEM, Tag.OTHERS)


def _wanted_back(view: View, row: Row, at: int) -> Piece | None:
    """The dead leader that "bring her back" or "I want him alive" is about."""
    if not {"him", "her"} & {*row[at].text.lower().split()}:
        return None
    named = (row[back] for back in range(at, at - 30, -1) if row[back].tag is Tag.LEADER)
    return next((each for each in named if {*each.names} & {*view.mine.dead_leaders}), None)


def _is_own_leader(view: View, row: Row, at: int) -> bool:
    """Whether "he" wields a card from one's own hand, and follows one's own leader or nobody."""
    people = (row[n] for n in range(at, at - 25, -1) if row[n].tag in (Tag.LEADER, Tag.FACTION))
    person = next(people, row[-1])
    cards = [row[n] for n in range(at, at + 6) if row[n].tag is Tag.BATTLE_CARD]
    is_own = any(name in view.setting.factions[view.me].leaders for name in person.names)
    wields = {Tag.PLAY, Tag.TAKE} & {*row.tags(at + 1, 2)} and not row[at + 1].past
    is_own |= bool(wields) and not person.names and view.public.phase is Phase.BATTLE
    is_held = any(card.names[0] in view.secrets.battle_cards for card in cards[:1])
    is_simple = not any(
        row[n].tag in (Tag.AGAINST, Tag.NOT) or row[n].text == "without" for n in range(at, at + 9)
    )
    return is_own and is_held and is_simple and row[at - 1].tag in _BEFORE_SUBJECT


def _name_worthless_cards(view: View, row: Row, at: int) -> None:
    """ "My junk card" and "both junk cards", where the hand leaves no choice."""
    cards = view.pack.battle_cards
    held = [name for name in view.secrets.battle_cards if cards[name].use is Use.WORTHLESS]
    count = at - 1 - (row[at - 1].tag in (Tag.MY, Tag.FILLER))
    places = [count, at] if row[count].amount.number == 2 else [at]
    is_card = row[at + 1].tag in (Tag.CARD, *BREAKS)
    if is_card and len(held) == len(places):
        for place, name in zip(places, held, strict=True):
            row[place].tag, row[place].names = Tag.BATTLE_CARD, (name,)
        row.drop(*[at + 1] * (row[at + 1].tag is Tag.CARD))


def _is_worthless(view: View, row: Row, at: int) -> bool:
    card = row[at + (row[at].tag in (Tag.MY, Tag.FILLER))]
    is_card = card.tag is Tag.BATTLE_CARD
    return is_card and view.pack.battle_cards[card.names[0]].use is Use.WORTHLESS


def _is_kept_to_defend(row: Row, at: int) -> bool:
    """ "Keep a Snooper for protection" plays it."""
    ahead = [tag for tag in row.tags(at + 1, 5) if tag not in (Tag.ONE, Tag.MY, Tag.FILLER)]
    is_for = ahead[1:2] in ([Tag.FOR], [Tag.BECAUSE], [Tag.TO])
    is_on_him = ahead[1:2] in ([Tag.VIA], [Tag.WITH], [Tag.AT]) and ahead[2:3] in (
        [Tag.OTHERS],
        [Tag.THEIR],
    )
    is_handy = any(row[at + n].text.lower() in ("handy", "ready", "up") for n in range(2, 5))
    is_handy |= ahead[1:2] == [Tag.AT] and ahead[2:3] in ([Tag.STOP], [Tag.COMMA], [Tag.AND])
    defends = is_for and ahead[2:3] == [Tag.DEFENSE]
    return ahead[:1] == [Tag.BATTLE_CARD] and (defends or is_on_him or is_handy)


def _has_spice(view: View, row: Row, at: int) -> bool:
    place = row[at + (row[at].tag is Tag.FILLER)]
    rich = {view.board.territory_of[each] for each in view.public.spice}
    return place.tag is Tag.PLACE and not rich.isdisjoint(place.names)


def _cards_named_alike(view: View, row: Row, at: int) -> tuple[str, ...]:
    """Beside another leader, "the doctor" is a card in hand that has that word in its name."""
    word = row[at].text.lower()
    cards = tuple(name for name in view.secrets.market_cards if word in name.lower().split())
    others = (each for each in row.pieces if each.tag is Tag.LEADER and each.names != row[at].names)
    return cards[:1] if cards and any(others) else ()


def _has_count(row: Row, at: int) -> bool:
    """Whether a count stands just before, so that this "2" is short for "to"."""
    return row[at - 1].tag is Tag.AMOUNT or row.tags(at - 3, 3) == (Tag.AMOUNT, Tag.FROM, Tag.PLACE)
