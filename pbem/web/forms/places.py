"""Choosing a place from a list."""

from collections.abc import Iterable, Mapping

from engine.view import View
from pbem.web.forms.draft import Draft

_GROUPS = ("", "Strongholds", "With spice or forces", "Elsewhere")


def choose_place(
    draft: Draft,
    name: str,
    label: str,
    places: Iterable[str],
    stood: str | None,
    first: Mapping[str | None, str],
) -> str | None:
    """The places that matter come first, each with what is there. `first` goes above them all."""
    view = draft.view
    facts = {place: _facts(view, place) for place in _in_order(view, places)}

    def group(place: str | None) -> str:
        if place not in facts:
            return _GROUPS[0]
        return _GROUPS[1 if place in view.board.strongholds else 2 if facts[place] else 3]

    options = dict(first)
    for place in sorted(facts, key=lambda place: _GROUPS.index(group(place))):
        options[place] = f"{place} ({facts[place]})" if facts[place] else place
    return draft.choose(name, label, options, stood, group=group)


def _facts(view: View, place: str) -> str:
    facts = [f"{view.public.spice[place]} spice"] if place in view.public.spice else []
    for faction, holdings in view.public.holdings.items():
        if count := holdings.forces.get(place):
            facts.append(f"{count} {'yours' if faction == view.me else view.setting.name(faction)}")
    return ", ".join(facts)


def _in_order(view: View, places: Iterable[str]) -> list[str]:
    return sorted(places, key=lambda p: (view.board.territory_of[p], view.board.sector_of[p]))
