"""Tell a run of events briefly: a line for each faction's turn, and a block for each battle."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from engine.events import Event, Kind
from engine.messages import Message, Text, forces, listed, sentences
from engine.report.news import hand_of, pile, plan_parts, sentence
from engine.setting import Setting

_OF_A_BATTLE = {
    Kind.PLAN_SHOWN,
    Kind.CARD_CANCELLED,
    Kind.TRAITOR_REVEALED,
    Kind.LEADER_KILLED,
    Kind.BATTLE_ENDED,
    Kind.FORCES_SAVED,
}
# The prompt's question, or the battle's own block, says what these would.
_SAID_ELSEWHERE = {Kind.BATTLE_BEGAN, Kind.ASKED, Kind.FORESAW}
_DEEDS = {Kind.BOUGHT, Kind.REVIVED, Kind.PLAYED, Kind.SHIPPED, Kind.DEPLOYED, Kind.MOVED}
_OF_A_TURN = {*_DEEDS, Kind.CARDS_DRAWN, Kind.HAND_SEEN, Kind.ORDER_FAILED}


class Passage(NamedTuple):
    """Lines of news, or with a `title`, a battle's block."""

    lines: list[Text]
    title: Text | None = None


def story(setting: Setting, events: Iterable[Event], reader: str | None) -> list[Passage]:
    """What the faction `reader` may know of the events; with None, what is public."""
    told = [e for e in events if e.seen_by(reader) and not _is_left_out(setting, e, reader)]
    return [
        _battle(setting, run, reader)
        if run[0].kind is Kind.PLAN_SHOWN
        else Passage(list(_sentences(setting, run, reader)))
        for run in _runs(told)
    ]


def _is_left_out(setting: Setting, event: Event, reader: str | None) -> bool:
    if event.kind is Kind.VOICED:  # a player is told with the plan that it bears on
        return reader is not None
    if _draws_battle_cards(setting, event):  # a whole new hand is listed anyway
        return len(event.facts["cards"]) == setting.pack.rules.battle_hand
    return event.kind in _SAID_ELSEWHERE


def _draws_battle_cards(setting: Setting, event: Event) -> bool:
    return event.kind is Kind.CARDS_DRAWN and event.facts["cards"][0] in setting.pack.battle_cards


def _is_of_a_battle(event: Event) -> bool:
    return event.kind in _OF_A_BATTLE or event.facts.get("cause") == "battle"


def _runs(events: Sequence[Event]) -> list[list[Event]]:
    """A run ends where a battle or a round begins, and where a battle ends."""
    runs: list[list[Event]] = []
    for before, event in zip([None, *events], events, strict=False):
        opens_battle = event.kind is Kind.PLAN_SHOWN and (not before or before.kind != event.kind)
        if (
            before is None
            or opens_battle
            or event.kind is Kind.ROUND_BEGAN
            or _is_of_a_battle(before) != _is_of_a_battle(event)
        ):
            runs.append([])
        runs[-1].append(event)
    return runs


def _name(setting: Setting, faction: str, reader: str | None) -> Text:
    return Message("you") if faction == reader else setting.name(faction)


def _topic(event: Event) -> Kind | None:
    """Neighbours with the same topic are told together. None stands for the factions' turns."""
    if event.facts.get("cause") == "spice blow":
        return Kind.SPICE_BLEW
    return None if event.kind in _OF_A_TURN else event.kind


def _sentences(setting: Setting, events: Sequence[Event], reader: str | None) -> Iterator[Text]:
    for kind, group in groupby(events, _topic):
        run = list(group)
        if kind is None:
            yield from _turns(setting, run, reader)
        elif kind is Kind.COLLECTED:
            yield _collected(setting, run, reader)
        elif kind is Kind.SPICE_BLEW:
            piles = [pile(e.facts["place"], e.facts["amount"]) for e in run if e.kind is kind]
            yield Message("Spice blew in {piles:and}.", piles=piles)
            yield from (sentence(setting, e, reader) for e in run if e.kind is not kind)
        else:
            yield from (sentence(setting, event, reader) for event in run)


def _turns(setting: Setting, events: Sequence[Event], reader: str | None) -> Iterator[Text]:
    """A line for each faction, in the order in which they finished; then the reader's own."""
    done: dict[str, list[Text]] = {}
    for event in (each for each in events if each.kind in _DEEDS):
        faction = event.facts["faction"]
        done[faction] = [*done.pop(faction, ()), _deed(setting, event, reader)]
    for faction, deeds in done.items():
        yield Message("{who:cap}: {parts:comma}.", who=_name(setting, faction, reader), parts=deeds)
    for event in (each for each in events if each.kind not in _DEEDS):
        if _draws_battle_cards(setting, event):
            yield Message("New battle cards: {cards:and}.", cards=event.facts["cards"])
        else:
            yield sentence(setting, event, reader)


def _deed(setting: Setting, event: Event, reader: str | None) -> Message:
    """An event as a verb phrase, without its price."""
    facts = event.facts
    match event.kind:
        case Kind.BOUGHT:
            return Message("bought {count} card", "bought {count} cards", count=facts["count"])
        case Kind.REVIVED:
            back = [forces(facts["count"])] * bool(facts["count"]) + facts["leaders"]
            return Message("revived {revived}", revived=listed(back))
        case Kind.PLAYED if facts["on"] in setting.factions:
            hand = hand_of(setting, facts["on"], reader)
            return Message("played {card} to see {hand}", card=facts["card"], hand=hand)
        case Kind.PLAYED:
            return Message("played {card}", card=facts["card"])
        case Kind.SHIPPED:
            return Message("shipped {count} to {to}", count=facts["count"], to=facts["to"])
        case Kind.DEPLOYED:
            return Message("deployed {count}", count=facts["count"])
    return Message(
        "moved {count} from {places} to {to}",
        count=sum(facts["taken"].values()),
        places=listed(sorted(facts["taken"])),
        to=facts["to"],
    )


def _collected(setting: Setting, events: Sequence[Event], reader: str | None) -> Message:
    taken: dict[str, int] = {}
    for facts in (event.facts for event in events):
        taken[facts["faction"]] = taken.get(facts["faction"], 0) + facts["amount"]
    shares = [
        Message("{who} {spice}", who=_name(setting, faction, reader), spice=amount)
        for faction, amount in taken.items()
    ]
    return Message("Spice collected: {shares:comma}.", shares=shares)


def _battle(setting: Setting, events: Sequence[Event], reader: str | None) -> Passage:
    ended = next(event for event in events if event.kind is Kind.BATTLE_ENDED)
    lines = [
        _side(setting, events, shown, reader) for shown in events if shown.kind is Kind.PLAN_SHOWN
    ]
    lines += [
        sentence(setting, event, reader)
        for event in events
        if event.kind in (Kind.TRAITOR_REVEALED, Kind.CARD_CANCELLED)
    ]
    return Passage(lines, sentence(setting, ended, reader))


def _side(setting: Setting, events: Sequence[Event], shown: Event, reader: str | None) -> Text:
    """One side's plan, total and losses."""
    faction = shown.facts["faction"]
    own = {event.kind: event.facts for event in events if event.facts.get("faction") == faction}
    ended = next(event.facts for event in events if event.kind is Kind.BATTLE_ENDED)
    who, parts = _name(setting, faction, reader), plan_parts(setting.pack, shown.facts)
    plan = Message("{who:cap}: {parts:comma}.", who=who, parts=parts)
    totals = ended["totals"]
    score = totals and totals[ended["winner"] != faction]
    total = totals and Message("Total {total}.", total=score)
    if totals and Kind.LEADER_KILLED in own:
        total = Message("Total {total}, as the leader was killed.", total=score)
    lost: list[Text] = [forces(own[Kind.FORCES_LOST]["count"])] if Kind.FORCES_LOST in own else []
    lost += [own[Kind.LEADER_KILLED]["leader"]] if Kind.LEADER_KILLED in own else []
    losses = Message("Lost {losses}.", losses=listed(lost)) if lost else Message("No losses.")
    saved = own.get(Kind.FORCES_SAVED)
    spared = saved and Message("{count} went to reserves, not to the tanks.", count=saved["count"])
    return sentences(plan, total or None, losses, spared or None)
