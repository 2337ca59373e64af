"""Typed orders. `str(order)` is its clean form, which reads back as the same order."""

from dataclasses import dataclass
from enum import StrEnum


class Slot(StrEnum):
    """One thing to decide. A later mail replaces only the slots that it names."""

    KEEP = "keep"
    STORM = "storm"
    BUY = "buy"
    REVIVE = "revive"
    SHIP = "ship"
    MOVE = "move"
    CARDS = "cards"
    FIGHT = "fight"
    VOICE = "voice"
    ASK = "ask"
    PLAN = "plan"


class Part(StrEnum):
    """A part of a battle plan that prescience can ask for."""

    WEAPON = "weapon"
    DEFENSE = "defense"
    LEADER = "leader"
    DIAL = "dial"


FREE = "free"
ANYONE = "anyone"
NONE = "none"


@dataclass(frozen=True, slots=True)
class Spot:
    """A territory, and one of its sectors if the player named one."""

    territory: str
    sector: int | None = None

    def __str__(self) -> str:
        return self.territory if self.sector is None else f"{self.territory} {self.sector}"


@dataclass(frozen=True, slots=True)
class Target:
    """Which battle is meant. A half that is left out matches any."""

    opponent: str | None = None
    spot: Spot | None = None

    def text(self, before_opponent: str) -> str:
        opponent = f"{before_opponent}{self.opponent.title()}" if self.opponent else ""
        return opponent + (f" in {self.spot}" if self.spot else "")


ANY_BATTLE = Target()


@dataclass(frozen=True, slots=True)
class Keep:
    leader: str

    def __str__(self) -> str:
        return f"keep {self.leader}"


@dataclass(frozen=True, slots=True)
class Storm:
    sectors: int

    def __str__(self) -> str:
        return f"storm {self.sectors}"


@dataclass(frozen=True, slots=True)
class Buy:
    count: int

    def __str__(self) -> str:
        return f"buy {self.count}"


@dataclass(frozen=True, slots=True)
class Revive:
    """Each item is a number of forces, `FREE`, or a leader. They are paid for in order."""

    items: tuple[int | str, ...]

    def __str__(self) -> str:
        several = len(self.items) > 1
        return "revive " + ", ".join(
            f"{item} forces" if several and isinstance(item, int) else str(item)
            for item in self.items
        )


@dataclass(frozen=True, slots=True)
class Ship:
    """A shipment, or with no `to`, a deployment to the Polar Sink."""

    count: int
    to: Spot | None
    otherwise: "Ship | None" = None

    def __str__(self) -> str:
        text = f"ship {self.count} to {self.to}" if self.to else f"deploy {self.count}"
        return f"{text} else {self.otherwise}" if self.otherwise else text


@dataclass(frozen=True, slots=True)
class Move:
    """A `count` of None is all that can move."""

    count: int | None
    origin: Spot
    to: Spot
    otherwise: "Move | None" = None

    def __str__(self) -> str:
        text = f"move {'all' if self.count is None else self.count} from {self.origin} to {self.to}"
        return f"{text} else {self.otherwise}" if self.otherwise else text


@dataclass(frozen=True, slots=True)
class Fight:
    target: Target

    def __str__(self) -> str:
        return "fight" + self.target.text(" ")


@dataclass(frozen=True, slots=True)
class Voice:
    use: bool
    kind: str
    target: Target = ANY_BATTLE

    def __str__(self) -> str:
        return f"voice {'use' if self.use else 'no'} {self.kind}{self.target.text(' against ')}"


@dataclass(frozen=True, slots=True)
class Ask:
    part: Part
    target: Target = ANY_BATTLE

    def __str__(self) -> str:
        return f"ask {self.part}{self.target.text(' against ')}"


@dataclass(frozen=True, slots=True)
class Plan:
    """At express pace, `otherwise` is for when an earlier battle has spoilt this plan."""

    dial: int
    leader: str | None = None
    weapon: str | None = None
    defense: str | None = None
    reveal_traitor: bool = True
    target: Target = ANY_BATTLE
    otherwise: "Plan | None" = None

    def part(self, part: Part) -> int | str | None:
        value: int | str | None = getattr(self, part)
        return value

    def __str__(self) -> str:
        named = (Part.DIAL, Part.LEADER, Part.WEAPON, Part.DEFENSE)
        parts = [f"{part} {self.part(part)}" for part in named if self.part(part) is not None]
        parts += [] if self.reveal_traitor else ["no traitor"]
        battle = self.target.text(" against ")
        text = f"plan{battle}{',' * bool(battle)} {', '.join(parts)}"
        return f"{text} else {self.otherwise}" if self.otherwise else text


@dataclass(frozen=True, slots=True)
class ShowFirst:
    """At express pace, a seer's wish to plan only after prescience has shown its part."""

    target: Target = ANY_BATTLE

    def __str__(self) -> str:
        return f"ask first{self.target.text(' against ')}"


@dataclass(frozen=True, slots=True)
class Play:
    """A market card, and the leader, faction or number that it needs."""

    card: str
    on: int | str | None = None
    if_drawn: bool = False

    def __str__(self) -> str:
        on = self.on.title() if isinstance(self.on, str) and self.on.islower() else self.on
        words = ("play", self.card, on, "if drawn" if self.if_drawn else None)
        return " ".join(str(word) for word in words if word is not None)


@dataclass(frozen=True, slots=True)
class Pass:
    """Nothing in one slot, or with none named, in every slot that is still empty."""

    slot: Slot | None = None

    def __str__(self) -> str:
        return f"pass {self.slot}" if self.slot else "pass"


PASSES = {slot: Pass(slot) for slot in Slot}


class Sight(StrEnum):
    """What a condition looks at."""

    FORCES = "forces"
    SPICE = "spice"
    STORM = "storm"
    PURSE = "purse"
    CARD = "card"
    BATTLE = "battle"
    WEAPON = "weapon"
    DEFENSE = "defense"
    LEADER = "leader"
    DIAL = "dial"


@dataclass(frozen=True, slots=True)
class Fact:
    """For the storm with no `spot`, `least` is its sector."""

    sight: Sight
    name: str | None = None
    spot: Spot | None = None
    least: int = 1

    def __str__(self) -> str:
        count = f"{self.least} or more "
        match self.sight:
            case Sight.FORCES | Sight.SPICE:
                what = self.name.title() if self.name and self.name != ANYONE else self.name
                return f"{count * (self.least != 1)}{what or 'spice'} in {self.spot}"
            case Sight.STORM:
                return f"storm in {self.spot or f'sector {self.least}'}"
            case Sight.PURSE:
                return f"I have {count}spice"
            case Sight.CARD:
                return f"I hold {self.name}"
            case Sight.BATTLE:
                return "battle" + Target(self.name, self.spot).text(" against ")
        return f"{self.sight} is {self.name or count.strip()}"


@dataclass(frozen=True, slots=True)
class Clause:
    fact: Fact
    negated: bool = False

    def __str__(self) -> str:
        fact, text = self.fact, str(self.fact)
        if not self.negated:
            return text
        if " or more" in text:
            return text.replace(f"{fact.least} or more", f"less than {fact.least}")
        match fact.sight:
            case Sight.FORCES if fact.name == ANYONE:
                return f"nobody in {fact.spot}"
            case Sight.FORCES | Sight.SPICE | Sight.BATTLE:
                return f"no {text}"
            case Sight.STORM:
                return text.replace("storm", "storm not", 1)
            case Sight.CARD:
                return f"I don't hold {fact.name}"
        return f"{fact.sight} is not {fact.name}"


@dataclass(frozen=True, slots=True)
class Branch:
    """With no condition, it is the `else`."""

    condition: tuple[Clause, ...]
    orders: "tuple[Order, ...]"

    def __str__(self) -> str:
        opening = f"if {' and '.join(map(str, self.condition))}: " if self.condition else ""
        return opening + "; ".join(map(str, self.orders))


@dataclass(frozen=True, slots=True)
class If:
    branches: tuple[Branch, ...]

    def __str__(self) -> str:
        return " else ".join(map(str, self.branches))


class When(StrEnum):
    ALWAYS = "always"
    NEXT_ROUND = "next round"


@dataclass(frozen=True, slots=True)
class Ahead:
    when: When
    orders: "tuple[Order, ...]"

    def __str__(self) -> str:
        return f"{self.when}: {'; '.join(map(str, self.orders))}"


Order = (
    Keep
    | Storm
    | Buy
    | Revive
    | Ship
    | Move
    | Fight
    | Voice
    | Ask
    | Plan
    | ShowFirst
    | Play
    | Pass
    | If
    | Ahead
)
