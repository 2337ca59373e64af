"""Acts on the next draw: swap, table, bye, apart, division, and taking these back."""

import re
from collections.abc import Sequence

from engine.messages import Message, Text, listed, sentences
from pbem.campaigns import divisions, drawing, pairing
from pbem.campaigns.acts import naming
from pbem.campaigns.acts.deeds import Call, Deed, Misworded
from pbem.campaigns.league import League
from pbem.errors import Refusal
from pbem.store.models import Member
from pbem.store.shapes import Draw, DrawnTable

_SEE = Message('"campaign draw" shows the tables.')


def _named(league: League, members: Sequence[Member]) -> Text:
    names = league.names()
    return listed(names[each.id] for each in members)


def _references(members: Sequence[Member]) -> str:
    return ", ".join(map(naming.reference, members))


def _two(call: Call) -> list[Member]:
    if len(members := naming.find_several(call.league, call.text)) != 2:
        raise Misworded
    return members


def _division_of(league: League, coming: drawing.NextRound, members: Sequence[Member]) -> int:
    if absent := [each for each in members if each.id not in coming.field]:
        raise Refusal(
            "The draw for {round} does not have {names}.",
            round=coming.title,
            names=_named(league, absent),
        )
    if len(found := {coming.field[each.id] for each in members}) > 1:
        raise Refusal("{names} are not in one division.", names=_named(league, members))
    return found.pop()


def _bot_warning(league: League) -> Message | None:
    try:
        drawn, _ = drawing.draw(league, drawing.next_round(league))
    except Refusal:  # a bye for a round that cannot be drawn yet
        return None
    if not any(drawing.bots_at(league, drawn, table) for table in drawn.tables):
        return None
    return Message("Warning: it leaves a table of two, which a bot will join.")


def _changing(call: Call, what: Message, members: Sequence[Member], draw: Draw | None) -> Deed:
    def do() -> Text:
        call.league.campaign.draw = draw
        return sentences(Message("The draw is changed."), _bot_warning(call.league), _SEE)

    return Deed(what, do, _references(members), is_contested=True)


def _swapped(table: DrawnTable, other: dict[int, int]) -> DrawnTable:
    seats = {faction: other.get(who, who) for faction, who in table.seats.items()}
    if table.is_fixed or seats == table.seats:
        return table._replace(seats=seats)
    moved = tuple(who for who in seats.values() if who in other or who in table.swapped)
    return DrawnTable(table.division, seats, by_hand=True, swapped=moved)


def swap(call: Call) -> Deed:
    """Each takes the other's table and faction, or their bye."""
    league, members = call.league, _two(call)
    coming = drawing.next_round(league)
    _division_of(league, coming, members)
    drawn, _ = drawing.draw(league, coming)
    other = {members[0].id: members[1].id, members[1].id: members[0].id}
    tables = [_swapped(table, other) for table in drawn.tables]
    what = Message("to swap {names} in {round}", names=_named(league, members), round=coming.title)
    return _changing(call, what, members, Draw(tables, [other.get(e, e) for e in drawn.byes]))


def set_table(call: Call) -> Deed:
    """Each keeps the faction that they drew, unless one who is named before them has it."""
    league, members = call.league, naming.find_several(call.league, call.text)
    factions, coming = list(league.pack.factions), drawing.next_round(league)
    most = pairing.table_size(factions)
    if not 2 <= len(members) <= most:
        raise Refusal("A table has 2 to {most} players; name that many.", most=most)
    if coming.final:
        raise Refusal("The standings decide who plays the final. You can swap their factions.")
    division, ids = _division_of(league, coming, members), [each.id for each in members]
    drawn, _ = drawing.draw(league, coming)
    had = {who: faction for table in drawn.tables for faction, who in table.seats.items()}
    seats = {had[who]: who for who in reversed(ids) if who in had}
    free = [faction for faction in factions if faction not in seats]
    seats |= zip(free, [who for who in ids if who not in seats.values()], strict=False)
    others = [
        table._replace(seats={key: who for key, who in table.seats.items() if who not in ids})
        for table in drawn.tables
    ]
    byes = [who for who in (league.campaign.draw or Draw([], [])).byes if who not in ids]
    changed = Draw([DrawnTable(division, seats, by_hand=True), *others], byes)
    what = Message(
        "to seat {names} at one table in {round}", names=_named(league, members), round=coming.title
    )
    return _changing(call, what, members, changed)


def bye(call: Call) -> Deed:
    """In a league, it can be given while the round before is played."""
    league, members = call.league, naming.find_several(call.league, call.text.removeprefix("to "))
    options, playing = league.options, league.open_round
    if not members:
        raise Misworded
    stored = league.campaign.draw or Draw([], [])
    changed = stored._replace(byes=sorted({*stored.byes, *(each.id for each in members)}))
    if playing and options.is_knockout:
        raise Refusal("In a knockout, give a bye once it is known who has gone through.")
    if playing:
        is_final = options.final and playing.number == options.rounds
    else:
        coming = drawing.next_round(league)
        for member in members:
            _division_of(league, coming, [member])
        drawing.draw(league, coming, changed)
        is_final = coming.final
    if is_final:
        raise Refusal("The next round is the final, which has no byes.")
    what = Message("to give {names} a bye in the next round", names=_named(league, members))
    return _changing(call, what, members, changed)


def redraw(call: Call) -> Deed:
    call.expect_no_text()
    if call.league.campaign.draw is None:
        raise Refusal("The next draw has not been changed, and the same players draw the same.")
    return _changing(call, Message("to take back every change to the next draw"), [], None)


def _keeping_apart(call: Call, is_apart: bool) -> Deed:
    campaign, members = call.league.campaign, _two(call)
    pair = (min(each.id for each in members), max(each.id for each in members))
    names = _named(call.league, members)
    if is_apart and pair in campaign.apart:
        raise Refusal("{names} are kept apart already.", names=names)
    if not is_apart and pair not in campaign.apart:
        raise Refusal("{names} are not kept apart.", names=names)

    def do() -> Text:
        campaign.apart, campaign.plan = sorted({*campaign.apart} ^ {pair}), []
        if is_apart:
            return Message("{names} will not meet, where the tables allow it.", names=names)
        return Message("{names} can be drawn together again.", names=names)

    if is_apart:
        what = Message("to keep {names} apart", names=names)
    else:
        what = Message("to let {names} meet again", names=names)
    return Deed(what, do, _references(members), is_contested=True)


def apart(call: Call) -> Deed:
    return _keeping_apart(call, True)


def together(call: Call) -> Deed:
    return _keeping_apart(call, False)


def division(call: Call) -> Deed:
    league, lowest = call.league, call.league.options.divisions
    if not (parts := re.fullmatch(r"(\d{1,3})[:,]? (.+)", call.text)):
        raise Misworded
    number, members = int(parts[1]), naming.find_several(league, parts[2])
    if not 1 <= number <= lowest:
        raise Refusal(
            "There is no division {number}: the option divisions is {lowest}.",
            number=number,
            lowest=lowest,
        )
    if league.in_season and (fixed := [each for each in members if league.has_played(each)]):
        raise Refusal(
            "It is too late this season to move {names}; do it before the next.",
            names=_named(league, fixed),
        )
    values = {"names": _named(league, members), "number": number}

    def do() -> Text:
        league.campaign.plan = []
        for member in members:
            member.division = number
        placed = divisions.placed(league)
        there = [each for each in league.campaign.members if placed.get(each.id) == number]
        there += [each for each in members if each not in there]
        return Message(
            "Division {number} now has {names}.", number=number, names=_named(league, there)
        )

    what = Message("to put {names} in division {number}", **values)
    text = f"{number} {_references(members)}"
    return Deed(what, do, text, is_contested=bool(league.campaign.rounds))
