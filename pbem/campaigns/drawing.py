"""The draw for the next round. Looking at it changes nothing, and it is the one that goes out.

Its dice are seeded by the round and its players, so that nobody can draw again until it suits.
"""

from collections.abc import Sequence
from itertools import zip_longest
from random import Random
from typing import NamedTuple

from engine.messages import Message
from pbem.campaigns import divisions, knockout, pairing, reports
from pbem.campaigns.league import League
from pbem.campaigns.standings import Standing, by_division, standings
from pbem.errors import Refusal
from pbem.store.models import Member, Stage
from pbem.store.shapes import Draw, DrawnTable, Pairings


class NextRound(NamedTuple):
    """`field` has the division of each member who is in it, by id, and `rows` their standings."""

    season: int
    number: int
    final: bool
    field: dict[int, int]
    rows: list[Standing]

    @property
    def title(self) -> Message:
        title = reports.round_title(self.number, self.final)
        return Message("{round} of season {season}", round=title, season=self.season)


def available(league: League) -> list[Member]:
    """The players to draw. One whose every address bounces would only hold up a table."""
    return [
        member
        for member in league.players
        if any(each.pause_reason in (None, "unsubscribed") for each in member.person.addresses)
    ]


def next_round(league: League) -> NextRound:
    """Raises `Refusal` if no round can be drawn now."""
    campaign, options = league.campaign, league.options
    league.check_not_ended()
    if current := league.open_round:
        raise Refusal(
            "{name} is playing {round}; close that first.",
            name=campaign.name,
            round=reports.title(current),
        )
    season = campaign.season + (campaign.stage == Stage.BETWEEN_SEASONS)
    past, placed = league.rounds(season), divisions.placed(league)
    field = {member.id: placed[member.id] for member in available(league)}
    if options.is_knockout and past:
        field = dict.fromkeys(sorted(knockout.still_in(past[-1]) & field.keys()), 1)
    rows = [row for row in standings(league) if row.member.id in field] if past else []
    size = pairing.table_size(list(league.pack.factions))
    final = len(field) <= size if options.is_knockout else len(past) >= options.rounds
    if final and not options.is_knockout:
        parts = [part[:size] for part in by_division(rows).values() if part[1:]]
        field = {row.member.id: row.division for part in parts for row in part}
    least = 2 if past else 2 * options.divisions
    if len(field) < least:
        raise Refusal(
            "A round needs {least} players who can be reached, and {name} has {number}. "
            "Invite more, or wait for the invited to accept.",
            least=least,
            name=campaign.name,
            number=len(field),
        )
    return NextRound(season, len(past) + 1, final, field, rows)


def draw(league: League, coming: NextRound, changed: Draw | None = None) -> tuple[Draw, Pairings]:
    """The round's draw, and the plan for the rounds after it.

    What a moderator has `changed`, by default the stored draw, is kept as far as the roster allows.
    """
    changed = changed or league.campaign.draw or Draw([], [])
    byes = [] if coming.final else [each for each in changed.byes if each in coming.field]
    tables: list[DrawnTable] = []
    plans = []
    for division in sorted(set(coming.field.values())):
        players = [who for who, at in coming.field.items() if at == division and who not in byes]
        kept, pool = _keep(league, [t for t in changed.tables if t.division == division], players)
        if len(pool) == 1:
            byes += pool
        elif pool:
            first, *later = _plan(league, coming, pool, is_whole=not kept)
            kept += [DrawnTable(division, seats) for seats in first]
            plans.append(later)
        _even_out(kept, list(league.pack.factions))
        pairing.separate([each.seats for each in kept if not each.by_hand], league.campaign.apart)
        if league.options.first_choice:
            _give_first_choice(kept, by_division(coming.rows).get(division, []))
        tables += kept
    if not tables:
        raise Refusal("That leaves no table of 2 players. Take back a bye, or invite more.")
    rounds = zip_longest(*plans, fillvalue=[])
    return Draw(tables, byes), [[table for part in parts for table in part] for parts in rounds]


def bots_at(league: League, drawn: Draw, table: DrawnTable) -> int:
    players = sum(len(each.seats) for each in drawn.tables if each.division == table.division)
    return pairing.bots_for(table.seats, players, list(league.pack.factions))


def _keep(
    league: League, tables: Sequence[DrawnTable], players: list[int]
) -> tuple[list[DrawnTable], list[int]]:
    """The tables of a changed draw that can stay, and the players who must be drawn afresh."""
    factions = list(league.pack.factions)
    size = pairing.table_size(factions)
    present = (
        each._replace(seats={key: who for key, who in each.seats.items() if who in players})
        for each in tables
    )
    kept = [each for each in present if len(each.seats) >= (2 if each.by_hand else min(3, size))]
    while True:
        seated = {who for each in kept for who in each.seats.values()}
        pool = [who for who in players if who not in seated]
        drawn = [each for each in kept if not each.by_hand]
        # Only so many players make no tables of three or four.
        if len(pool) not in (1, 2, 5) or not kept:
            return kept, pool
        free = [
            (each.seats, key)
            for each in drawn or (kept if len(pool) == 1 else [])
            for key in [key for key in factions if key not in each.seats][: size - len(each.seats)]
        ]
        if len(free) >= len(pool):
            for who, (seats, key) in zip(pool, free, strict=False):
                seats[key] = who
        elif drawn:
            kept.remove(drawn[-1])
        else:
            return kept, pool


def _even_out(tables: list[DrawnTable], factions: list[str]) -> None:
    """Spare a table of two its bot: borrow a player for it, or seat its own at the others."""
    size = pairing.table_size(factions)
    for short in [each for each in tables if not each.is_fixed]:
        if len(short.seats) >= min(3, size):
            continue
        others = [each for each in tables if each is not short and not each.is_fixed]
        others.sort(key=lambda each: each.by_hand)
        roomy = [each for each in others if len(each.seats) < size]
        if full := [each for each in others if len(each.seats) > 3]:
            _move_one(full[0], short, factions)
        elif sum(size - len(each.seats) for each in roomy) >= len(short.seats):
            while short.seats:
                _move_one(short, min(roomy, key=lambda each: len(each.seats)), factions)
            tables.remove(short)


def _move_one(source: DrawnTable, target: DrawnTable, factions: list[str]) -> None:
    """If it can be, one who was not swapped there, and who keeps their faction."""
    key = min(source.seats, key=lambda k: (source.seats[k] in source.swapped, k in target.seats))
    free = next(each for each in (key, *factions) if each not in target.seats)
    target.seats[free] = source.seats.pop(key)


def _plan(league: League, coming: NextRound, players: list[int], is_whole: bool) -> Pairings:
    """From this round on if these are a `whole` division in a league; or else for this one."""
    campaign, options = league.campaign, league.options
    past: dict[int, pairing.Table] = {}
    for played in league.rounds(coming.season):
        for entry in played.entries:
            past.setdefault(entry.game_id, {}).setdefault(entry.faction, entry.member_id)
    plans_ahead = is_whole and not (coming.final or options.is_knockout)
    own = {each.id for each in campaign.members if (each.division or 1) == coming.field[players[0]]}
    earlier = [
        [table for table in tables if own.issuperset(table.values())]
        for tables in (campaign.plan if plans_ahead and past else [])
    ]
    lots = [member.lot for member in campaign.members if member.id in players]
    return pairing.plan(
        players,
        list(league.pack.factions),
        options.rounds - coming.number + 1 if plans_ahead else 1,
        list(past.values()),
        earlier,
        Random(f"{campaign.id} {coming.season} {coming.number} {lots}"),
        campaign.apart,
        effort=1 / options.divisions,
    )


def _give_first_choice(tables: Sequence[DrawnTable], rows: Sequence[Standing]) -> None:
    """Whoever drew the faction takes the chooser's, so that no table changes."""
    seats = {who: (each.seats, key) for each in tables for key, who in each.seats.items()}
    seated = [row.member for row in rows if row.member.id in seats]
    if not seated or rows[0].rank == rows[-1].rank:
        return
    last = seated[-1]
    table, drawn = seats[last.id]
    if last.first_choice and last.first_choice != drawn:
        del table[drawn]
        if last.first_choice in table:
            table[drawn] = table[last.first_choice]
        table[last.first_choice] = last.id
