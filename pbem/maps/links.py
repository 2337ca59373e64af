"""Make the map accessible: a link for each place, and text for screen readers."""

from collections.abc import Collection, Mapping

from engine.messages import Message, Text, sentences
from engine.report.news import troops
from engine.view import View
from pbem import i18n
from pbem.maps.chart import Chart
from pbem.maps.counters import Layout, tray_shape
from pbem.maps.storm import storm_reach
from pbem.maps.svg import tag, title


def summary(view: View, layout: Layout) -> Text:
    """The position in words."""
    reach = storm_reach(view)
    return sentences(
        Message("The storm is in sector {sector}.", sector=view.public.storm),
        Message("It may hit {sectors:comma} next.", sectors=reach) if reach else None,
        *(Message("{place}.", place=_describe(view, layout, place)) for place in layout.counters),
    )


def link_layer(
    view: View,
    chart: Chart,
    layout: Layout,
    links: Mapping[str, str],
    marked: Collection[str],
    selected: Collection[str],
) -> str:
    drawn = []
    for place in sorted(links):
        label = _describe(view, layout, place)
        if place in selected:
            label = Message("{place}, chosen", place=label)
        elif place in marked:
            label = Message("{place}, in reach", place=label)
        name = (
            i18n.current().value(label, "place") if isinstance(label, str) else i18n.render(label)
        )
        area = title(name) + tag("path", d=chart.outlines[place])
        drawn.append(tag("a", area, href=links[place], aria_label=name))
    # A tray lies over other places, and a tap on it means its own.
    for place, tray in layout.trays.items():
        if place in links:
            area = tray_shape(tray)
            drawn.append(tag("a", area, href=links[place], tabindex=-1, aria_hidden="true"))
    return tag("g", "".join(drawn), fill="none", pointer_events="fill")


def _describe(view: View, layout: Layout, place: str) -> Text:
    facts = [
        troops(view.setting, count, faction) if faction else Message("{amount} spice", amount=count)
        for faction, count, _ in layout.counters.get(place, ())
    ]
    if any(place in battle.ground for battle in view.public.battles):
        facts.append(Message("battle"))
    if view.board.sector_of[place] == view.public.storm:
        facts.append(Message("in the storm"))
    return Message("{place}: {facts:comma}", place=place, facts=facts) if facts else place
