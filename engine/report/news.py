"""Describe each event in one sentence, calling the reader's own faction "you"."""

from collections.abc import Iterable
from typing import Any, assert_never

from engine.card_names import with_kind, with_kinds
from engine.events import Event, Kind
from engine.messages import Message, Text, forces, from_json, listed, placeholders
from engine.pack import Pack
from engine.setting import Setting
from engine.state import Phase
from engine.traits import kind_text

PHASE_NAMES = {
    Phase.SETUP: Message("setup"),
    Phase.STORM: Message("storm"),
    Phase.SPICE_BLOW: Message("spice blow"),
    Phase.GAIN_CARDS: Message("gain cards"),
    Phase.REVIVAL: Message("revival"),
    Phase.MOVEMENT: Message("movement"),
    Phase.BATTLE: Message("battle"),
    Phase.COLLECTION: Message("collection"),
    Phase.OVER: Message("over"),
}
_CAUSES = {"storm": Message("the storm"), "worm": Message("the worm")}
_PLAN_PARTS = {
    "weapon": Message("weapon"),
    "defense": Message("defense"),
    "leader": Message("leader"),
    "dial": Message("dial"),
}


def news(setting: Setting, events: Iterable[Event], reader: str | None) -> list[Text]:
    """The events that the faction `reader` may see; with None, the public ones."""
    return [sentence(setting, event, reader) for event in events if event.seen_by(reader)]


def sentence(setting: Setting, event: Event, reader: str | None) -> Message:
    describer = _Describer(setting, event.facts, reader)
    return describer.fill(describer.describe(event.kind))


def the_faction(setting: Setting, faction: str) -> Message:
    return Message("the {faction}", faction=setting.name(faction))


def troops(setting: Setting, count: int, faction: str) -> Message:
    """A faction's forces, as in "3 Fremen"."""
    return Message("{count} {faction}", count=count, faction=setting.name(faction))


def hand_of(setting: Setting, faction: str, reader: str | None) -> Message:
    if faction == reader:
        return Message("your battle cards")
    return Message("the {faction} battle cards", faction=setting.name(faction))


def pile(place: str, spice: int) -> Message:
    """The amount has its unit, so that a sector's number cannot pass for it."""
    return Message("{place} ({spice} spice)", place=place, spice=spice)


def against(first: Text, second: Text) -> Message:
    return Message("{first} against {second}", first=first, second=second)


def plan_parts(pack: Pack, shown: dict[str, Any]) -> list[Text]:
    """The parts of a plan, from the facts of the event that showed it."""
    name = shown["leader"]
    leader = name and Message("{leader} ({strength})", leader=name, strength=pack.strength[name])
    cards = [with_kind(pack, shown[part]) for part in ("weapon", "defense") if shown[part]]
    dial = Message("dial {dial}", dial=shown["dial"])
    return [dial, leader or Message("no leader"), *cards, *shown["cards"]]


class _Describer:
    def __init__(self, setting: Setting, facts: dict[str, Any], reader: str | None) -> None:
        self.setting, self.facts, self.reader = setting, facts, reader

    def the(self, faction: str) -> Message:
        return Message("you") if faction == self.reader else the_faction(self.setting, faction)

    def owned(self, faction: str, thing: Text) -> Message:
        if faction == self.reader:
            return Message("your {thing}", thing=thing)
        return Message("the {faction} {thing}", faction=self.setting.name(faction), thing=thing)

    def fill(self, message: Message) -> Message:
        """Take the values that `message` lacks from the facts. `who` is the faction that acted."""
        for _, name, _ in placeholders(message.plural or message.template):
            if name and name not in message.values:
                fact = self.the(self.facts["faction"]) if name == "who" else self.facts[name]
                message.values[name] = fact
        return message

    def describe(self, kind: Kind) -> Message:
        """The sentence for an event, with only those values that `fill` cannot supply."""
        f, the, name, pack = self.facts, self.the, self.setting.name, self.setting.pack
        match kind:
            case Kind.SEATED:
                order = [*map(name, f["turn_order"])]
                return Message("The seats were drawn: {factions:then}.", factions=order)
            case Kind.ROUND_BEGAN:
                return Message("Round {round} began, with {who} first.", who=the(f["first"]))
            case Kind.TRAITORS_KEPT:
                return Message(
                    "Your traitor: {leaders}.",
                    "Your traitors: {leaders}.",
                    count=len(f["leaders"]) or 1,
                    leaders=listed(f["leaders"]),
                )
            case Kind.STORM_MOVED if f.get("faction"):
                if f["sectors"]:
                    return Message("The storm moved {sectors} to sector {to}, as {who} chose.")
                return Message("The storm stayed in sector {to}, as {who} chose.")
            case Kind.STORM_MOVED:
                if f["sectors"]:
                    return Message("The storm moved {sectors} to sector {to}.")
                return Message("The storm stayed in sector {to}.")
            case Kind.FORCES_LOST if f["cause"] == "battle":
                return Message("{who:cap} lost {forces}.", forces=forces(f["count"]))
            case Kind.FORCES_LOST:
                lost = troops(self.setting, f["count"], f["faction"])
                if f["faction"] == self.reader:
                    lost = Message("{count} of your forces", count=f["count"])
                if f["cause"] == "spice blow":
                    return Message("The blow killed {forces} in {place}.", forces=lost)
                cause = _CAUSES[f["cause"]]
                return Message("{cause:cap} took {forces} in {place}.", cause=cause, forces=lost)
            case Kind.SPICE_LOST if f["cause"] == "spice blow":
                return Message("The blow first swept away the old {amount} spice in {place}.")
            case Kind.SPICE_LOST if f["cause"] == "worm":
                return Message("The worm took {amount} spice from {place}.")
            case Kind.SPICE_LOST:
                return Message("The storm took {amount} spice from {place}.")
            case Kind.WORM_RETURNED:
                return Message("A worm came too early, and was shuffled back.")
            case Kind.WORM_ROSE if not f["territories"]:
                return Message("A worm rose in empty sand.")
            case Kind.WORM_ROSE:
                return Message("A worm rose in {territories:and}.")
            case Kind.SPICE_BLEW:
                return Message("{amount} spice blew in {place}.")
            case Kind.CARDS_DRAWN:
                return Message("You drew {cards}.", cards=with_kinds(pack, f["cards"]))
            case Kind.BOUGHT if f["payee"]:
                return Message(
                    "{who:cap} bought {count} market card for {cost} spice, paid to {payee}.",
                    "{who:cap} bought {count} market cards for {cost} spice, paid to {payee}.",
                    payee=the(f["payee"]),
                )
            case Kind.BOUGHT:
                return Message(
                    "{who:cap} bought {count} market card for {cost} spice.",
                    "{who:cap} bought {count} market cards for {cost} spice.",
                )
            case Kind.REVIVED:
                back = listed([forces(f["count"])] * bool(f["count"]) + f["leaders"])
                if f["cost"]:
                    return Message("{who:cap} revived {revived} for {cost} spice.", revived=back)
                return Message("{who:cap} revived {revived}, free.", revived=back)
            case Kind.PLAYED if f["on"] in self.setting.factions:
                hand = hand_of(self.setting, f["on"], self.reader)
                return Message("{who:cap} played {card} to see {hand}.", hand=hand)
            case Kind.PLAYED:
                return Message("{who:cap} played {card}.")
            case Kind.HAND_SEEN:
                who, cards = the(f["of"]), with_kinds(pack, f["cards"])
                return Message("You saw the battle cards of {who}: {cards}.", who=who, cards=cards)
            case Kind.SHIPPED if f["cost"]:
                return Message("{who:cap} shipped {count} to {to} for {cost} spice.")
            case Kind.SHIPPED:
                return Message("{who:cap} shipped {count} to {to}, free.")
            case Kind.DEPLOYED:
                return Message("{who:cap} deployed {count} to the {to}.")
            case Kind.MOVED:
                return Message(
                    "{who:cap} moved {count} from {places} to {to}.",
                    count=sum(f["taken"].values()),
                    places=listed(sorted(f["taken"])),
                )
            case Kind.ORDER_FAILED:
                return Message(
                    'Your order "{order}" could not be carried out. {reason}.',
                    reason=self.wording("reason"),
                )
            case Kind.BATTLE_BEGAN:
                sides = against(*(troops(self.setting, count, side) for side, count in f["sides"]))
                return Message("A battle began in {territory}: {sides}.", sides=sides)
            case Kind.VOICED if f["use"]:
                return Message(
                    "{who:cap} used the Voice on {target} in {territory}: use a {weapon} weapon.",
                    target=the(f["opponent"]),
                    weapon=kind_text(f["weapon"]),
                )
            case Kind.VOICED:
                return Message(
                    "{who:cap} used the Voice on {target} in {territory}: use no {weapon} weapon.",
                    target=the(f["opponent"]),
                    weapon=kind_text(f["weapon"]),
                )
            case Kind.ASKED:
                part = self.owned(f["opponent"], _PLAN_PARTS[f["part"]])
                return Message("{who:cap} asked to foresee {part} in {territory}.", part=part)
            case Kind.FORESAW:
                part = self.owned(f["of"], _PLAN_PARTS[f["part"]])
                seen = with_kind(pack, f["seen"])
                return Message("Prescience showed you {part}: {seen}.", part=part, seen=seen)
            case Kind.PLAN_SHOWN:
                plan, parts = self.owned(f["faction"], Message("plan")), plan_parts(pack, f)
                return Message("{plan:cap} in {territory}: {parts:comma}.", plan=plan, parts=parts)
            case Kind.CARD_CANCELLED:
                card = self.owned(f["faction"], f["card"])
                return Message("{card:cap} was cancelled.", card=card)
            case Kind.TRAITOR_REVEALED:
                return Message("{who:cap} revealed {leader} as a traitor.")
            case Kind.LEADER_KILLED:
                leader = self.owned(f["faction"], Message("leader {leader}", leader=f["leader"]))
                return Message("{leader:cap} was killed.", leader=leader)
            case Kind.BATTLE_ENDED if not f["winner"]:
                return Message("Both sides were betrayed in {territory}, and nobody won.")
            case Kind.BATTLE_ENDED:
                won = {"who": the(f["winner"]), "how": self.margin()}
                if f["spice"]:
                    return Message(
                        "{who:cap} won in {territory}, {how}, and gained {spice} spice.", **won
                    )
                return Message("{who:cap} won in {territory}, {how}.", **won)
            case Kind.FORCES_SAVED:
                return Message("{count} of them went to reserves, not to the tanks.")
            case Kind.COLLECTED:
                return Message("{who:cap} collected {amount} spice in {place}.")
            case Kind.TOPPED_UP:
                return Message("The bank brought {who} up to {spice} spice.")
            case Kind.DEFAULTED:
                used: list[Text] = [f'"{f["order"]}"'] if f["order"] else []
                used += [Message('a sealed "{slot}" order', slot=slot) for slot in f["secret"]]
                return Message(
                    "{who:cap} missed the deadline, and got the default: {orders}.",
                    orders=listed(used, empty='"pass"'),
                )
            case Kind.DEFAULT_SEALED:
                return Message('Your sealed default was "{order}".')
            case Kind.CORRECTED:
                change = self.wording("change")
                return Message("The position was corrected: {change}.", change=change)
            case Kind.ROLLED_BACK:
                return Message(
                    "The game went back to round {round}, {phase}; all since is undone.",
                    phase=PHASE_NAMES[f["phase"]],
                )
            case Kind.END_AGREED if f["winner"]:
                return Message("The game was conceded to {who}.", who=the(f["winner"]))
            case Kind.END_AGREED:
                return Message("The game ended in a draw, by agreement.")
            case Kind.GAME_ENDED if f["scores"] is None:
                winners = listed(map(the, f["winners"]))
                return Message("{who:cap} won the game by holding the strongholds.", who=winners)
            case Kind.GAME_ENDED:
                ranking = sorted(f["scores"], key=lambda row: -row[1])
                return Message(
                    "{who:cap} won the game on points: {scores:comma}.",
                    who=listed(map(the, f["winners"])),
                    scores=[f"{name(faction)} {points}" for faction, points in ranking],
                )
        assert_never(kind)

    def wording(self, english: str) -> Any:
        """The `message` fact. Events stored before it existed have only the English one."""
        return from_json(self.facts.get("message") or self.facts[english])

    def margin(self) -> Message:
        if not self.facts["totals"]:
            return Message("by treachery")
        won, lost = self.facts["totals"]
        if won == lost:
            return Message("{won} to {lost} on the tie", won=won, lost=lost)
        return Message("{won} to {lost}", won=won, lost=lost)
