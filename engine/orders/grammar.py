"""Parse one statement's words into a typed order, without checking that it is legal."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import TypeVar, assert_never

from engine.effects import EFFECTS, PlayedOn
from engine.messages import Message, Text
from engine.orders.names import Names, Vocabulary, Words
from engine.orders.types import (
    ANY_BATTLE,
    FREE,
    Ask,
    Buy,
    Fight,
    Keep,
    Move,
    Order,
    Part,
    Pass,
    Play,
    Revive,
    Ship,
    ShowFirst,
    Slot,
    Spot,
    Storm,
    Target,
    Voice,
)
from engine.orders.words import number

# How each order is written, for a player who wrote something else.
FORMS = {
    "keep": Message('"keep LEADER"'),
    "storm": Message('"storm NUMBER"'),
    "buy": Message('"buy NUMBER"'),
    "revive": Message('"revive NUMBER forces, LEADER"'),
    "ship": Message('"ship NUMBER to TERRITORY"'),
    "deploy": Message('"deploy NUMBER"'),
    "move": Message('"move NUMBER from TERRITORY to TERRITORY"'),
    "fight": Message('"fight FACTION in TERRITORY"'),
    "voice": Message('"voice no KIND" or "voice use KIND"'),
    "ask": Message('"ask weapon", "ask defense", "ask leader" or "ask dial"'),
    "plan": Message('"plan dial NUMBER, leader NAME, weapon CARD, defense CARD"'),
    "play": Message('"play CARD"'),
    "pass": Message('"pass"'),
}
PARTS = tuple(part.value for part in Part)
PART_NAMES: dict[str, Message] = {
    Part.WEAPON: Message("weapon"),
    Part.DEFENSE: Message("defense"),
    Part.LEADER: Message("leader"),
    Part.DIAL: Message("dial"),
    "traitor": Message("traitor"),
}
_SLOTS = {slot.value: slot for slot in Slot} | {"deploy": Slot.SHIP, "play": Slot.CARDS}
_NOTHING: tuple[Words, ...] = (("none",), ("nothing",), ("pass",), ("no",), ("nobody",))
_JOINS = (",", "and", "with")
Step = TypeVar("Step", Ship, Move)


class Unreadable(Exception):
    """With no reason, the words do not have the order's form."""

    def __init__(self, reason: Text = "", *suggestions: object) -> None:
        self.reason = reason
        self.suggestions = [str(each) for each in suggestions]


@dataclass(frozen=True)
class PlanParts:
    """Some of a plan; more may follow on later lines. `opens` if it began with `plan`."""

    opens: bool
    parts: dict[str, int | str | None]
    target: Target = ANY_BATTLE
    otherwise: "PlanParts | None" = None

    def __str__(self) -> str:
        parts = (f"no {k}" if v is None else f"{k} {v}" for k, v in self.parts.items())
        return "plan " * self.opens + ", ".join(parts)


Statement = Order | PlanParts


def verb_of(words: Words) -> str | None:
    """The verb of the order that these words begin, if any."""
    if not words:
        return None
    if words[0] in PARTS or (words[0] == "no" and words[1:2] and words[1] in (*PARTS, "traitor")):
        return "plan"
    return words[0] if words[0] in FORMS else None


def _split(words: Words, *marks: str) -> tuple[Words, Words | None]:
    for index, word in enumerate(words):
        if word in marks:
            return words[:index], words[index + 1 :]
    return words, None


def _trim(words: Words, *loose: str) -> Words:
    start, end = 0, len(words)
    while start < end and words[start] in loose:
        start += 1
    while start < end and words[end - 1] in loose:
        end -= 1
    return words[start:end]


def _count(words: Words) -> int:
    found = number(words[0]) if len(words) == 1 else None
    if found is None:
        raise Unreadable
    return found


class Grammar:
    """`meant` says what unclear names stand for, so that candidates can be written out."""

    def __init__(self, names: Vocabulary, meant: Mapping[Words, str] | None = None) -> None:
        self.names = names
        self.meant = meant or {}

    def parse(self, words: Words) -> Statement:
        """Raises `Unreadable` or `UnclearName`."""
        verb = verb_of(words)
        if verb is None:
            raise Unreadable
        rest = words[1:]
        if verb == "plan":
            return self.plan(words)
        if rest in _NOTHING and verb in _SLOTS:
            return Pass(_SLOTS[verb])
        if verb in ("ship", "deploy"):
            return self.with_fallbacks(words, self.shipment)
        if verb == "move":
            return self.with_fallbacks(words, self.move)
        read: Callable[[Words], Order] = getattr(self, f"read_{verb}")
        return read(rest)

    def name(self, names: Names, words: Words) -> str:
        words = _trim(words, ",")
        if not words:
            raise Unreadable
        return self.meant.get(words) or names.find(words)

    def spot(self, words: Words) -> Spot:
        words = _trim(words, ",")
        sector = number(words[-1]) if words[1:] else None
        if sector is None or self.names.territories.fitting(words):
            return Spot(self.name(self.names.territories, words))
        name = self.name(self.names.territories, _trim(words[:-1], ",", "in", "at"))
        return Spot(name, sector)

    def target(self, words: Words) -> Target:
        words = _trim(words, ",", "against", "with")
        if not words:
            return ANY_BATTLE
        if words[0] in ("in", "at"):
            where, who = _split(words[1:], "against")
            return Target(self.name(self.names.factions, who) if who else None, self.spot(where))
        who, place = _split(words, "in", "at")
        if not self.names.factions.fitting(who) and self.names.territories.hinted_at(who):
            return Target(None, self.spot(words))
        spot = None if place is None else self.spot(place)
        return Target(self.name(self.names.factions, who), spot)

    def read_pass(self, rest: Words) -> Pass:
        if not rest:
            return Pass()
        if len(rest) == 1 and rest[0] in _SLOTS:
            return Pass(_SLOTS[rest[0]])
        raise Unreadable(
            Message('Write "pass" alone, or with the one thing to leave out: "pass move".'), Pass()
        )

    def read_keep(self, rest: Words) -> Keep:
        return Keep(self.name(self.names.leaders, _trim(rest, "traitor", "as")))

    def read_storm(self, rest: Words) -> Storm:
        if "sector" in rest or "to" in rest:
            raise Unreadable(
                Message('Say how many sectors the storm moves, not where to: "storm NUMBER".')
            )
        return Storm(_count(rest))

    def read_buy(self, rest: Words) -> Buy:
        return Buy(1 if rest == ("a",) else _count(rest))

    def read_revive(self, rest: Words) -> Revive:
        items: list[int | str] = []
        more: Words | None = rest
        while more is not None:
            item, more = _split(_trim(more, *_JOINS), *_JOINS)
            item = _trim(item, "leader")
            if item == (FREE,):
                items.append(FREE)
            elif item == ("all",):
                raise Unreadable(
                    Message("Say how many forces, since all but the first few cost spice.")
                )
            elif item and number(item[0]) is not None:
                items.append(_count(_trim(item, FREE)))
            else:
                items.append(self.name(self.names.leaders, item))
        return Revive(tuple(items))

    def with_fallbacks(self, words: Words, read: Callable[[Words], Step]) -> Step:
        first, fallback = _split(words, "else")
        order = read(_trim(first, ",", "or"))
        if fallback is None or fallback == ("pass",):
            return order
        return replace(order, otherwise=self.with_fallbacks(_trim(fallback, ","), read))

    def shipment(self, words: Words) -> Ship:
        if words[:1] not in (("ship",), ("deploy",)):
            raise Unreadable(
                Message('After a shipment, "else" takes another shipment, written in full.')
            )
        amount, where = _split(words[1:], "to", "in", "at")
        count = _count(_trim(amount, "from", "reserve", "reserves"))
        if words[0] == "ship" and count:
            return Ship(count, self.spot(where or ()))
        if where is not None and self.spot(where).territory != self.names.pack.board.sink and count:
            sink = self.names.pack.board.sink
            raise Unreadable(
                Message("Forces deploy only to the {place} (rule 6.4).", place=sink),
                Ship(count, None),
            )
        return Ship(count, None)

    def move(self, words: Words) -> Move:
        if words[:1] != ("move",):
            raise Unreadable(Message('After a move, "else" takes another move, written in full.'))
        before, after = _split(words[1:], "from")
        amount, to = _split(before, "to")
        if after is not None and to is None:
            after, to = _split(after, "to")
        if not after or not to:
            raise Unreadable
        return Move(None if amount == ("all",) else _count(amount), self.spot(after), self.spot(to))

    def read_fight(self, rest: Words) -> Fight:
        if (target := self.target(rest)) == ANY_BATTLE:
            raise Unreadable
        return Fight(target)

    def read_voice(self, rest: Words) -> Voice:
        command, target = self._split_target(rest)
        command = _trim(command, "weapon", "must", "do")
        kind = self.name(self.names.kinds, _trim(command, "no", "not", "dont", "use", "a"))
        if command[-1] in ("no", "not", "dont") or command[0] not in ("no", "not", "dont", "use"):
            both = Voice(False, kind, target), Voice(True, kind, target)
            raise Unreadable(
                Message("Say whether the Voice forbids that weapon or demands it."), *both
            )
        return Voice(not {"no", "not", "dont"}.intersection(command), kind, target)

    def read_ask(self, rest: Words) -> Ask | ShowFirst:
        question, target = self._split_target(rest)
        if question == ("first",):
            return ShowFirst(target)
        question = _trim(question, "for", "about", "their", "ask")
        if len(question) != 1 or question[0] not in PARTS:
            raise Unreadable
        return Ask(Part(question[0]), target)

    def _split_target(self, words: Words) -> tuple[Words, Target]:
        head, _ = _split(words, "against", "in", "at")
        return _trim(head, ","), self.target(words[len(head) :])

    def read_play(self, rest: Words) -> Play:
        if if_drawn := rest[-2:] == ("if", "drawn"):
            rest = _trim(rest[:-2], ",")
        cards = self.names.market_cards
        size = next(
            (
                n
                for n in range(len(rest), 0, -1)
                if rest[:n] in self.meant or cards.fitting(rest[:n])
            ),
            1,
        )
        card = self.name(cards, rest[:size])
        on = _trim(rest[size:], ",", "on", "for", "against", "to", "revive", "leader")
        if not on:
            return Play(card, None, if_drawn)
        match target := EFFECTS[self.names.pack.market_cards[card].effect].target:
            case PlayedOn.LEADER_OR_FORCES if number(on[0]) is None:
                return Play(card, self.name(self.names.leaders, on), if_drawn)
            case PlayedOn.LEADER_OR_FORCES | PlayedOn.NUMBER:
                return Play(card, _count(on), if_drawn)
            case PlayedOn.RIVAL:
                return Play(card, self.name(self.names.factions, on), if_drawn)
            case PlayedOn.NOTHING:
                reason = Message("{card} takes nothing after its name.", card=card)
                raise Unreadable(reason, Play(card))
            case _:
                assert_never(target)

    def plan(self, words: Words) -> PlanParts:
        words, fallback = _split(words, "else")
        if fallback is not None and _trim(fallback, ",")[:1] != ("plan",):
            raise Unreadable(Message('After a plan, "else" takes another plan, written in full.'))
        opens = words[0] == "plan"
        rest, target = _trim(words[opens:], *_JOINS), ANY_BATTLE
        if opens and rest[:1] in (("in",), ("against",)):
            named, _ = _split(rest, *PARTS)
            rest, target = rest[len(named) :], self.target(named)
        parts: dict[str, int | str | None] = {}
        while rest:
            if rest[0] == "no" and rest[1:2] and rest[1] in (*PARTS[:3], "traitor"):
                part, value, rest = rest[1], _NOTHING[0], rest[2:]
            elif rest[0] in PARTS:
                value, _ = _split(rest[1:], *PARTS, *_JOINS, "no")
                part, rest = rest[0], rest[1 + len(value) :]
            else:
                raise Unreadable
            if part in parts:
                raise Unreadable(
                    Message("A plan has one {part}, and this one names two.", part=PART_NAMES[part])
                )
            names = self.names.leaders if part == Part.LEADER else self.names.battle_cards
            if part == Part.DIAL:
                parts[part] = _count(value)
            else:
                parts[part] = None if value in _NOTHING else self.name(names, value)
            rest = _trim(rest, *_JOINS)
        return PlanParts(
            opens, parts, target, self.plan(_trim(fallback, ",")) if fallback else None
        )
