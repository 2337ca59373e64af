"""One sentence an event."""

from collections.abc import Iterable
from typing import Any, assert_never

from engine.events import Event, Kind
from engine.setting import Setting
from engine.wording import counted, forces, listed


def news(setting: Setting, events: Iterable[Event], reader: str | None) -> list[str]:
    """What a seat may know of some events, or with None, what an onlooker may."""
    return [sentence(setting, event, reader) for event in events if event.seen_by(reader)]


def sentence(setting: Setting, event: Event, reader: str | None) -> str:
    text = _Telling(setting, event.facts, reader).tell(event.kind)
    return text[0].upper() + text[1:]


class _Telling:
    def __init__(self, setting: Setting, facts: dict[str, Any], reader: str | None) -> None:
        self.setting, self.facts, self.reader = setting, facts, reader

    def the(self, faction: str) -> str:
        return "you" if faction == self.reader else f"the {self.setting.name(faction)}"

    def whose(self, faction: str) -> str:
        return "your" if faction == self.reader else f"the {self.setting.name(faction)}"

    def tell(self, kind: Kind) -> str:
        f, the, name = self.facts, self.the, self.setting.name
        who = the(f["faction"]) if f.get("faction") else ""
        match kind:
            case Kind.SEATED:
                return f"the seats were drawn: {listed(map(name, f['turn_order']), 'then')}."
            case Kind.ROUND_BEGAN:
                return f"round {f['round']} began, with {the(f['first'])} first."
            case Kind.TRAITORS_KEPT:
                return (
                    f"your {'traitors' if f['leaders'][1:] else 'traitor'}: {listed(f['leaders'])}."
                )
            case Kind.STORM_MOVED:
                way = f"moved {f['sectors']} to" if f["sectors"] else "stayed in"
                return f"the storm {way} sector {f['to']}{f', as {who} chose' if who else ''}."
            case Kind.FORCES_LOST if f["cause"] == "battle":
                return f"{who} lost {forces(f['count'])}."
            case Kind.FORCES_LOST:
                lost = f"{f['count']} {name(f['faction'])}"
                lost = f"{f['count']} of your forces" if who == "you" else lost
                return f"the {f['cause']} took {lost} in {f['place']}."
            case Kind.SPICE_LOST:
                return f"the {f['cause']} took {f['amount']} spice from {f['place']}."
            case Kind.WORM_RETURNED:
                return "a worm came too early, and was shuffled back."
            case Kind.WORM_ROSE:
                return f"a worm rose in {listed(f['territories'], empty='empty sand')}."
            case Kind.SPICE_BLEW:
                return f"{f['amount']} spice blew in {f['place']}."
            case Kind.CARDS_DRAWN:
                return f"you drew {listed(f['cards'])}."
            case Kind.BOUGHT:
                payee = f", paid to {the(f['payee'])}" if f["payee"] else ""
                cards = counted(f["count"], "market card")
                return f"{who} bought {cards} for {f['cost']} spice{payee}."
            case Kind.REVIVED:
                back = listed([forces(f["count"])] * bool(f["count"]) + f["leaders"])
                return f"{who} revived {back}{self.price()}."
            case Kind.PLAYED:
                on = f" on {the(f['on'])}" if f["on"] in self.setting.factions else ""
                return f"{who} played {f['card']}{on}."
            case Kind.HAND_SEEN:
                return f"you saw the battle cards of {the(f['of'])}: {listed(f['cards'])}."
            case Kind.SHIPPED:
                return f"{who} shipped {f['count']} to {f['to']}{self.price()}."
            case Kind.DEPLOYED:
                return f"{who} deployed {f['count']} to the {f['to']}."
            case Kind.MOVED:
                count = sum(f["taken"].values())
                return f"{who} moved {count} from {listed(sorted(f['taken']))} to {f['to']}."
            case Kind.ORDER_FAILED:
                return f'your order "{f["order"]}" could not be carried out. {f["reason"]}.'
            case Kind.BATTLE_BEGAN:
                sides = " against ".join(f"{count} {name(side)}" for side, count in f["sides"])
                return f"a battle began in {f['territory']}: {sides}."
            case Kind.VOICED:
                command = f"{'use a' if f['use'] else 'use no'} {f['weapon']} weapon"
                return (
                    f"{who} used the Voice on {the(f['opponent'])} in {f['territory']}: {command}."
                )
            case Kind.ASKED:
                part = f"{self.whose(f['opponent'])} {f['part']}"
                return f"{who} asked to foresee {part} in {f['territory']}."
            case Kind.FORESAW:
                seen = "none" if f["seen"] is None else f["seen"]
                return f"prescience showed you {self.whose(f['of'])} {f['part']}: {seen}."
            case Kind.PLAN_SHOWN:
                return f"{self.whose(f['faction'])} plan in {f['territory']}: {self.plan()}."
            case Kind.CARD_CANCELLED:
                return f"{self.whose(f['faction'])} {f['card']} was cancelled."
            case Kind.TRAITOR_REVEALED:
                return f"{who} revealed {f['leader']} as a traitor."
            case Kind.LEADER_KILLED:
                return f"{self.whose(f['faction'])} leader {f['leader']} was killed."
            case Kind.BATTLE_ENDED if not f["winner"]:
                return f"both sides were betrayed in {f['territory']}, and nobody won."
            case Kind.BATTLE_ENDED:
                how = "by treachery"
                if totals := f["totals"]:
                    how = f"{totals[0]} to {totals[1]}" + " on the tie" * (totals[0] == totals[1])
                spoils = f", and gained {f['spice']} spice" if f["spice"] else ""
                return f"{the(f['winner'])} won in {f['territory']}, {how}{spoils}."
            case Kind.FORCES_SAVED:
                return f"{f['count']} of them went to reserves, not to the tanks."
            case Kind.COLLECTED:
                return f"{who} collected {f['amount']} spice in {f['place']}."
            case Kind.TOPPED_UP:
                return f"the bank brought {who} up to {f['spice']} spice."
            case Kind.DEFAULTED:
                used = [f'"{f["order"]}"'] * bool(f["order"])
                used += [f'a sealed "{slot}" order' for slot in f["secret"]]
                default = listed(used, empty='"pass"')
                return f"{who} missed the deadline, and got the default: {default}."
            case Kind.DEFAULT_SEALED:
                return f'your sealed default was "{f["order"]}".'
            case Kind.CORRECTED:
                return f"the position was corrected: {f['change']}."
            case Kind.ROLLED_BACK:
                phase = f["phase"].replace("_", " ")
                return f"the game went back to round {f['round']}, {phase}; all since is undone."
            case Kind.GAME_ENDED if f["scores"] is None:
                return f"{listed(map(the, f['winners']))} won the game by holding the strongholds."
            case Kind.GAME_ENDED:
                ranking = sorted(f["scores"], key=lambda row: -row[1])
                score = ", ".join(f"{name(faction)} {points}" for faction, points in ranking)
                return f"{listed(map(the, f['winners']))} won the game on points: {score}."
        assert_never(kind)

    def price(self) -> str:
        return f" for {self.facts['cost']} spice" if self.facts["cost"] else ", free"

    def plan(self) -> str:
        f = self.facts
        leader = f["leader"] and f"{f['leader']} ({self.setting.pack.strength[f['leader']]})"
        parts = [f"dial {f['dial']}", leader or "no leader"]
        parts += [f"{part} {f[part]}" for part in ("weapon", "defense") if f[part]]
        return ", ".join(parts + f["cards"])
