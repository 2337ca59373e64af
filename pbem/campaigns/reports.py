"""Describe a campaign's state and its rounds' results, and mail the standings."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from engine.messages import Message, Text, listed, sentences
from pbem.campaigns import notify, scoring
from pbem.campaigns.league import League
from pbem.campaigns.standings import Standing, standings
from pbem.clock import span_text, time_text
from pbem.games import ratings, results
from pbem.games.match import Match
from pbem.store.models import Entry, Game, Member, Person, Round, Stage, Status

# A mail has the top of a long table and the reader's own row; the site has all of it.
MOST_ROWS, MOST_TABLES = 24, 6
_PLACES = (Message("1st"), Message("2nd"), Message("3rd"), Message("4th"))


class TableReport(NamedTuple):
    """Who sits at one table of a round, or how they finished."""

    game_id: int
    title: Message
    lines: list[Text]


def format_text(league: League) -> Text:
    options = league.options
    rounds = Message(
        "A season has {count} round of up to {span}, with one game each.",
        "A season has {count} rounds of up to {span}, with one game each.",
        count=options.rounds,
        span=span_text(options.round_length),
    )
    deadline = span_text(options.terms.deadline)
    return sentences(rounds, Message("You have {span} for each decision.", span=deadline))


def title(played: Round) -> Message:
    return Message("the final") if played.final else Message("round {number}", number=played.number)


def state_text(league: League, zone: str = "UTC") -> Message:
    campaign = league.campaign
    if campaign.fault:
        return Message("It is set aside after a fault, and the operator has been told.")
    if current := league.open_round:
        return Message(
            "Season {season}: {round} ends by {time}.",
            season=current.season,
            round=title(current),
            time=time_text(current.ends_at, zone),
        )
    if campaign.stage == Stage.BETWEEN_ROUNDS and campaign.due_at:
        return Message("The next round starts on {time}.", time=time_text(campaign.due_at, zone))
    states: dict[str, Message] = {
        Stage.GATHERING: Message("The first round starts on the moderator's word."),
        Stage.BETWEEN_ROUNDS: Message("The next round starts on the moderator's word."),
        Stage.BETWEEN_SEASONS: Message("Season {season} is over.", season=campaign.season),
        Stage.ENDED: Message("The campaign has ended."),
    }
    return states[campaign.stage]


def table_reports(league: League, played: Round) -> list[TableReport]:
    tables: dict[Game, list[Entry]] = {}
    for entry in played.entries:
        tables.setdefault(entry.game, []).append(entry)
    names = league.names()
    return [
        TableReport(
            game.id,
            Message("The final table")
            if played.final
            else Message("Table {number}", number=number),
            _table_lines(Match(league.work, game), played, entries, names),
        )
        for number, (game, entries) in enumerate(tables.items(), 1)
    ]


def _table_lines(
    match: Match, played: Round, entries: Sequence[Entry], names: dict[int, Text]
) -> list[Text]:
    def who(faction: str) -> Text:
        name, held = match.setting.name(faction), match.seat(faction).tenure
        if match.terms.anonymous:
            return name
        own = next((e for e in entries if held and e.member.person_id == held.person_id), None)
        stranger = Message("a substitute") if held and held.person_id else Message("a bot")
        holder = names[own.member_id] if own else stranger
        return Message("{faction} ({name})", faction=name, name=holder)

    if match.game.status == Status.CANCELLED:
        return [Message("The game was abandoned, and earns no points.")]
    if not match.game.ended_at:
        return [who(seat.faction) for seat in match.game.seats]
    lines: list[Text] = []
    earned = {each.faction: each.twelfths for each in entries if each.place and not played.final}
    for faction, finish in results.finishes(match).items():
        facts = [
            Message("score {score}", score=finish.score),
            Message("{count} stronghold", "{count} strongholds", count=finish.strongholds),
        ]
        facts += [_points(earned[faction])] if faction in earned else []
        rank = _PLACES[finish.place - 1]
        lines.append(
            Message("{rank}, {who}: {facts:comma}", rank=rank, who=who(faction), facts=facts)
        )
    return lines


def _points(twelfths: int) -> Message:
    # A fraction takes the form that 2 does.
    count = 2 if twelfths % 12 else twelfths // 12
    points = scoring.points_text(twelfths)
    return Message("{points} point", "{points} points", points=points, count=count)


def standing_lines(rows: Sequence[Standing], reader: Member | None) -> list[tuple[Text, Text]]:
    return [
        (
            Message("{rank}. {name} (you)", rank=row.rank, name=row.name)
            if row.member is reader
            else Message("{rank}. {name}", rank=row.rank, name=row.name),
            Message(
                "{points}, {count} win",
                "{points}, {count} wins",
                points=_points(row.twelfths),
                count=row.wins,
            ),
        )
        for index, row in enumerate(rows)
        if index < MOST_ROWS or row.member is reader
    ]


def standings_context(league: League, person: Person, rows: Sequence[Standing]) -> dict[str, Any]:
    """The values of one reader's `campaign_standings` mail."""
    member, campaign = league.member_of(person), league.campaign
    paragraphs = [state_text(league, person.time_zone)]
    if campaign.stage in (Stage.BETWEEN_ROUNDS, Stage.BETWEEN_SEASONS):
        if person.id == campaign.moderator_id and not campaign.due_at:
            paragraphs.append(Message('To start what comes next, reply "campaign next".'))
        if member and league.options.first_choice and campaign.stage == Stage.BETWEEN_ROUNDS:
            paragraphs.append(
                Message(
                    'The last player has first choice of faction. To name yours, reply "campaign '
                    'faction" and its name, on one line.'
                )
            )
    return {
        "lead": Message("{name}, season {season}", name=campaign.name, season=campaign.season),
        "paragraphs": paragraphs,
        "standings": standing_lines(rows, member),
        "left_out": max(0, len(rows) - MOST_ROWS),
        "tables": [],
        "scoring": scoring.explained(league.options),
        "reputation": ratings.of(league.work, person).text,
    }


def send(league: League, played: Round) -> None:
    """Mail a round's results to the roster, to whoever played in it, and to the moderator."""
    rows, tables = standings(league), table_reports(league, played)
    game_of = {entry.member.person: entry.game_id for entry in played.entries}
    moderator = league.campaign.moderator
    readers = [*(each.person for each in league.players), *game_of, *filter(None, [moderator])]
    for person in dict.fromkeys(readers):
        own_first = sorted(tables, key=lambda table: table.game_id != game_of.get(person))
        context = standings_context(league, person, rows) | {
            "lead": _headline(league, played, rows),
            "tables": [(table.title, table.lines) for table in own_first[:MOST_TABLES]],
        }
        notify.send(league, person, "campaign_standings", None, **context)


def _headline(league: League, played: Round, rows: Sequence[Standing]) -> Message:
    first = [row.name for row in rows if row.rank == 1]
    count = len(first)
    who = listed(first) if count <= 4 else Message("{count} player", "{count} players", count=count)
    values = {"who": who, "count": count, "name": league.campaign.name}
    if league.campaign.stage == Stage.BETWEEN_ROUNDS:
        return Message(
            "After {round}, {who} leads {name}.",
            "After {round}, {who} lead {name}.",
            round=title(played),
            **values,
        )
    return Message(
        "{who} wins season {season} of {name}.",
        "{who} win season {season} of {name}.",
        season=played.season,
        **values,
    )
