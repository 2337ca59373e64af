"""A season's standings, worked out from its closed rounds."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from engine.messages import Text
from pbem.campaigns import divisions
from pbem.campaigns.league import League
from pbem.campaigns.scoring import points_text
from pbem.store.models import Adjustment, Entry, Member, Membership, Round

# Also after a semicolon, at which many spreadsheets begin a new cell.
_FORMULA = re.compile(r"(^|;)(?=[\s\"]*[-=+@＝＋－＠])")
_LAST = 99
# The place in the final of one who qualified, and gave the seat up.
_GAVE_UP = _LAST - 1


@dataclass
class Standing:
    """`by_round` is in twelfths, with None for a round that was sat out.

    `rank` is within the division. `reached` is how far they have come in a knockout.
    """

    member: Member
    name: Text
    rank: int = 0
    by_round: list[int | None] = field(default_factory=list)
    games: int = 0
    wins: int = 0
    strongholds: int = 0
    score: int = 0
    opposition: int = 0
    final_place: int | None = None
    division: int = 1
    reached: int = 0
    is_out: bool = False
    adjustments: list[Adjustment] = field(default_factory=list)

    @property
    def earned(self) -> int:
        return sum(each or 0 for each in self.by_round)

    @property
    def adjusted(self) -> int:
        return sum(each.twelfths for each in self.adjustments)

    @property
    def twelfths(self) -> int:
        return self.earned + self.adjusted

    @property
    def points(self) -> str:
        return points_text(self.twelfths)


def league_rounds(league: League, season: int | None = None) -> list[Round]:
    return [each for each in league.rounds(season) if each.closed_at and not each.final]


def standings(league: League, season: int | None = None) -> list[Standing]:
    """By division, best first. Those whom no tie-break separates share a rank, listed by lot."""
    season = season or league.campaign.season
    rounds, rows = league_rounds(league, season), _empty_rows(league, season)
    tables: dict[int, list[Standing]] = defaultdict(list)
    for index, each in enumerate(rounds):
        for entry in each.entries:
            _add(rows[entry.member_id], index, entry)
            tables[entry.game_id].append(rows[entry.member_id])
        for bye in each.byes:
            rows[bye.member_id].by_round[index] = bye.twelfths
    for table in tables.values():
        for row in table:
            row.opposition += sum(other.earned for other in table if other is not row)
    for each in league.rounds(season):
        if each.final:
            _place_finalists(rows, each)
        if each.through:
            _note_progress(rows, each)
    tie_breaks = rounds[0].tie_breaks if rounds else []
    parts = by_division(sorted(rows.values(), key=lambda row: row.division))
    return [row for part in parts.values() for row in _ranked(part, tie_breaks)]


def by_division(rows: Sequence[Standing]) -> dict[int, list[Standing]]:
    return {number: list(part) for number, part in groupby(rows, lambda row: row.division)}


def _empty_rows(league: League, season: int) -> dict[int, Standing]:
    """A row for whoever was drawn or adjusted that season, and in the latest, for the roster."""
    rounds = league.rounds(season)
    drawn = {each.member_id: each.division for played in rounds for each in played.entries}
    drawn |= {bye.member_id: bye.division for played in rounds for bye in played.byes}
    adjustments = [each for each in league.campaign.adjustments if each.season == season]
    listed = {*drawn, *(each.member_id for each in adjustments)}
    lowest = max(drawn.values(), default=league.options.divisions)
    placed, names = divisions.placed(league), league.names()
    is_latest, closed = season == league.campaign.season, len(league_rounds(league, season))
    return {
        member.id: Standing(
            member,
            names[member.id],
            by_round=[None] * closed,
            division=drawn.get(member.id) or min(lowest, placed.get(member.id, lowest)),
            adjustments=[each for each in adjustments if each.member_id == member.id],
        )
        for member in league.campaign.members
        if member.id in listed or (is_latest and member.state == Membership.PLAYING)
    }


def _place_finalists(rows: dict[int, Standing], final: Round) -> None:
    scored = {entry.game_id for entry in final.entries if entry.game.winners}
    for entry in final.entries if final.closed_at else ():
        if entry.game_id in scored and not entry.substitute:
            rows[entry.member_id].final_place = entry.place or _GAVE_UP


def _note_progress(rows: dict[int, Standing], played: Round) -> None:
    for entry in played.entries:
        if not entry.substitute:
            rows[entry.member_id].reached = played.number + entry.goes_through
            is_decided = bool(played.closed_at) and not played.final
            rows[entry.member_id].is_out = is_decided and not entry.goes_through
    for bye in played.byes:
        rows[bye.member_id].reached = played.number + bool(played.closed_at)


def _add(row: Standing, index: int, entry: Entry) -> None:
    row.by_round[index] = entry.twelfths
    row.games += 1
    row.wins += entry.won
    row.strongholds += entry.strongholds
    row.score += entry.score


def _ranked(rows: list[Standing], tie_breaks: list[str]) -> list[Standing]:
    def behind(row: Standing) -> tuple[int, ...]:
        ties = (-getattr(row, by) for by in tie_breaks)
        return -row.reached, row.final_place or _LAST, -row.twelfths, *ties

    rows.sort(key=lambda row: (behind(row), row.member.lot))
    for index, row in enumerate(rows):
        level = index and behind(row) == behind(rows[index - 1])
        row.rank = rows[index - 1].rank if level else index + 1
    return rows


def as_csv(league: League, season: int | None = None) -> str:
    """The standings as CSV, in English. Without the byte order mark, Excel misreads accents."""
    text = io.StringIO()
    sheet = csv.writer(text)
    rounds = [f"Round {each.number}" for each in league_rounds(league, season)]
    totals = ["Points", "Games", "Wins", "Strongholds", "Score", "Opposition"]
    rows = standings(league, season)
    more = _further_columns(rows)
    sheet.writerow(["Rank", "Player", *totals, *rounds, *more])
    for row in rows:
        figures = [row.points, row.games, row.wins, row.strongholds, row.score]
        earned = ["" if each is None else points_text(each) for each in row.by_round]
        cells = [row.rank, _as_text(str(row.name)), *figures, points_text(row.opposition), *earned]
        sheet.writerow([*cells, *(cell(row) for cell in more.values())])
    return "\ufeff" + text.getvalue()


def _further_columns(rows: Sequence[Standing]) -> dict[str, Callable[[Standing], object]]:
    """Those that this season has a use for, by heading."""
    columns: dict[str, Callable[[Standing], object]] = {}
    if any(row.final_place for row in rows):
        columns["Final"] = lambda row: "gave up" if row.final_place == _GAVE_UP else row.final_place
    if any(row.adjustments for row in rows):
        columns["Adjustment"] = lambda row: points_text(row.adjusted) if row.adjustments else ""
        columns["Reason"] = lambda row: _as_text(
            "; ".join(f"because {e.reason}" for e in row.adjustments)
        )
    if any(row.division > 1 for row in rows):
        columns["Division"] = lambda row: row.division
    if any(row.reached for row in rows):
        columns["Round reached"] = lambda row: row.reached
    return columns


def _as_text(name: str) -> str:
    """Keep a spreadsheet from running the name as a formula."""
    return _FORMULA.sub(r"\1'", name)
