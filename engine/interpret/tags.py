"""The pieces that a text is cut into, and the word list that a language must give."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple


class Tag(Enum):
    """What a word or phrase can do in an order. `english.py` has examples of each."""

    WORD = auto()  # unknown
    FILLER = auto()
    # Numbers and names
    AMOUNT = auto()
    PLACE = auto()
    LEADER = auto()
    BATTLE_CARD = auto()
    MARKET_CARD = auto()
    KIND = auto()
    FACTION = auto()
    # Verbs
    SHIP = auto()
    MOVE = auto()
    SEND = auto()  # either of those
    ATTACK = auto()
    STAY = auto()
    LEAVE = auto()
    KEEP = auto()
    CANCEL = auto()
    BUY = auto()
    REVIVE = auto()
    TAKE = auto()
    PLAY = auto()
    PAY = auto()
    VOICE = auto()
    FORBID = auto()
    COMPEL = auto()
    ASK = auto()
    STORM = auto()
    PASS = auto()
    # The parts of a plan
    DIAL = auto()
    LEAD = auto()
    WEAPON = auto()
    DEFENSE = auto()
    TRAITOR = auto()
    # Links
    FROM = auto()
    TO = auto()
    AT = auto()
    OF = auto()
    FOR = auto()
    VIA = auto()
    WITH = auto()
    AGAINST = auto()
    THERE = auto()
    THEM = auto()
    # Words of amount
    ALL = auto()
    HALF = auto()
    REST = auto()
    VAGUE = auto()
    EXCEPT = auto()
    MORE = auto()
    FREE = auto()
    ONE = auto()
    NONE = auto()
    # Nouns
    FORCES = auto()
    STACK = auto()
    SPICE = auto()
    CARD = auto()
    SECTOR = auto()
    RESERVE = auto()
    TANKS = auto()
    STRONGHOLD = auto()
    MEASURE = auto()  # what a number beside it counts is no part of an order
    TOTAL = auto()
    DEFAULT = auto()
    UNCHANGED = auto()  # the rest of the order that stands
    EXAMPLE = auto()
    # Whether and when it is meant
    NOT = auto()
    RATHER_THAN = auto()
    CORRECTION = auto()
    HEDGE = auto()
    UNSURE = auto()  # unlike a hedge, it casts doubt on the whole text
    OR = auto()
    IF = auto()
    PAST = auto()
    LATER = auto()
    NOW = auto()
    UNREAL = auto()
    WHAT = auto()
    CAN_I = auto()
    PLEASE = auto()
    BEST = auto()
    WORST = auto()
    IT = auto()
    EMPTY = auto()
    REQUEST = auto()
    STATE = auto()
    BECAUSE = auto()
    ME = auto()
    MY = auto()
    YOU = auto()
    OTHERS = auto()
    THEY = auto()
    THEIR = auto()
    FIRST = auto()
    LAST = auto()
    AFTER = auto()
    YES = auto()
    SIGN_OFF = auto()
    # Breaks
    STOP = auto()
    COMMA = auto()
    COLON = auto()
    AND = auto()
    THEN = auto()
    BUT = auto()
    QUESTION_MARK = auto()


NAMES = (Tag.PLACE, Tag.LEADER, Tag.BATTLE_CARD, Tag.MARKET_CARD, Tag.KIND, Tag.FACTION)
TRAVEL = (Tag.SHIP, Tag.MOVE, Tag.SEND, Tag.ATTACK)
BREAKS = (Tag.STOP, Tag.QUESTION_MARK, Tag.COMMA, Tag.COLON, Tag.AND, Tag.THEN, Tag.BUT)


class Amount(NamedTuple):
    """A `number`, or else a share of what there is: ALL, HALF, REST or VAGUE, less `but`."""

    number: int | None = None
    share: Tag | None = None
    but: int = 0

    def out_of(self, most: int) -> list[int]:
        """Every number that it could mean, when there are `most` to choose from."""
        if self.number is not None:
            return [self.number]
        if self.share is Tag.HALF:
            return sorted({most // 2, (most + 1) // 2} - {0})
        if self.share is Tag.VAGUE:
            return list(range(1, most + 1))
        return [max(0, most - self.but)]


_NO_AMOUNT = Amount()


@dataclass(eq=False, slots=True)
class Piece:
    """A tagged word or phrase. `names` holds all that a name could stand for, the best first.

    A `weak` name is an everyday word or a scrap of a name, and counts only in the right company.
    If the first name was typed in full, it `is_whole`.
    A `past` verb is in the past tense. `figure` is the number that a word might also be.
    """

    tag: Tag
    text: str
    line: int
    names: tuple[str, ...] = ()
    amount: Amount = _NO_AMOUNT
    sector: int | None = None
    figure: int | None = None
    weak: bool = False
    is_whole: bool = False
    past: bool = False


@dataclass(frozen=True, eq=False)
class WordList:
    """All that the interpreter knows of one language. Phrases are separated by commas."""

    phrases: Mapping[Tag, str]
    past_verbs: Mapping[Tag, str]
    numbers: Mapping[str, int]
    ordinals: Mapping[str, int]
    # What dictation makes of numbers.
    sound_alikes: Mapping[str, int]
    # Words to replace before anything else, such as contractions.
    spellings: Mapping[str, str]
    # Words in names, or near them, that are everyday words too.
    everyday: frozenset[str]
    # Other words for a name, which count only if the pack has that name.
    nicknames: Mapping[str, str] = field(default_factory=dict)
