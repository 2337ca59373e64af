"""Tell a run of events briefly, as paragraphs, with a block for each battle."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from engine.events import Event, Kind
from engine.messages import Message, Text, forces, listed, sentences
from engine.report.news import plan_parts, sentence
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


class Passage(NamedTuple):
    """Sentences that run on, or with a `title`, a battle's block of separate lines."""

    lines: list[Text]
    title: Text | None = None


def story(setting: Setting, events: Iterable[Event], reader: str | None) -> list[Passage]:
    """What the faction `reader` may know of the events; with None, what is public."""
    told = [e for e in events if e.seen_by(reader) and not _goes_without_saying(setting, e)]
    return [
        _battle(setting, run, reader)
        if run[0].kind is Kind.PLAN_SHOWN
        else Passage(list(_sentences(setting, run, reader)))
        for run in _runs(told)
    ]


def _goes_without_saying(setting: Setting, event: Event) -> bool:
    if event.kind is Kind.CARDS_DRAWN:  # the hand is listed anyway
        return event.facts["cards"][0] in setting.pack.battle_cards
    return event.kind in _SAID_ELSEWHERE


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


def _sentences(setting: Setting, events: Sequence[Event], reader: str | None) -> Iterator[Text]:
    for kind, run in groupby(events, lambda event: event.kind):
        if kind is not Kind.COLLECTED:
            yield from (sentence(setting, event, reader) for event in run)
            continue
        taken: dict[str, int] = {}
        for facts in (event.facts for event in run):
            taken[facts["faction"]] = taken.get(facts["faction"], 0) + facts["amount"]
        shares = [
            Message("{who} {amount}", who=_name(setting, faction, reader), amount=amount)
            for faction, amount in taken.items()
        ]
        yield Message("Spice collected: {shares:comma}.", shares=shares)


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
    total = totals and Message("Total {total}.", total=totals[ended["winner"] != faction])
    lost: list[Text] = [forces(own[Kind.FORCES_LOST]["count"])] if Kind.FORCES_LOST in own else []
    lost += [own[Kind.LEADER_KILLED]["leader"]] if Kind.LEADER_KILLED in own else []
    losses = Message("Lost {losses}.", losses=listed(lost)) if lost else Message("No losses.")
    saved = own.get(Kind.FORCES_SAVED)
    spared = saved and Message("{count} went to reserves, not to the tanks.", count=saved["count"])
    return sentences(plan, total or None, losses, spared or None)
