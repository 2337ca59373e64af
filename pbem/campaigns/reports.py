"""Describe a campaign's state and its rounds' results, and mail the standings."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, NamedTuple

from engine.messages import Message, Text, listed, sentences
from pbem.campaigns import knockout, notify, scoring
from pbem.campaigns.league import League
from pbem.campaigns.options import TIE_BREAKS
from pbem.campaigns.standings import Standing, by_division, standings
from pbem.clock import span_text, time_text
from pbem.games import ratings, results
from pbem.games.match import Match
from pbem.store.models import Entry, Game, Member, Membership, Person, Round, Stage, Status
from pbem.store.shapes import Bye, Pause

# A mail has the top of a long table and the reader's own row; the site has all of it.
MOST_ROWS, MOST_TABLES = 24, 6
_PLACES = (Message("1st"), Message("2nd"), Message("3rd"), Message("4th"))


ASK_FOR_NAME = Message(
    'The others know you only by a number. To give your name, reply with a line like "my name is '
    'Ann".'
)


class Section(NamedTuple):
    """Lines under a title: who sits at one table of a round, say, or how they finished."""

    title: Text
    lines: Sequence[Text]
    game_id: int | None = None
    is_urgent: bool = False


def format_text(league: League) -> Text:
    options = league.options
    rounds = Message(
        "A season has {count} round of up to {span}, with one game each.",
        "A season has {count} rounds of up to {span}, with one game each.",
        count=options.rounds,
        span=span_text(options.round_length),
    )
    if options.is_knockout:
        rounds = Message(
            "It is a knockout, with rounds of up to {span}. The best of each table goes through.",
            "It is a knockout, with rounds of up to {span}. "
            "The best {count} of each table go through.",
            count=options.through,
            span=span_text(options.round_length),
        )
    deadline = span_text(options.terms.deadline)
    return sentences(rounds, Message("You have {span} for each decision.", span=deadline))


def length_warning(league: League) -> Message | None:
    """For a moderator whose rounds would cut most slow games short."""
    options = league.options
    if options.usual_game_length <= options.round_length:
        return None
    return Message(
        "Warning: a game at this pace has about {waits} waits, and takes {needed} if each runs to "
        "its deadline. A round lasts {length}, so games may be cut short. Lengthen the round, "
        "shorten the deadline, or choose a quicker pace.",
        waits=options.usual_waits,
        needed=span_text(options.usual_game_length),
        length=span_text(options.round_length),
    )


def round_title(number: int, final: bool) -> Message:
    return Message("the final") if final else Message("round {number}", number=number)


def title(played: Round) -> Message:
    return round_title(played.number, played.final)


def division_title(number: int) -> Message:
    return Message("Division {number}", number=number)


def table_title(number: int, final: bool, division: int | None) -> Message:
    """`division` is None in a season that has only one."""
    table = Message("The final table") if final else Message("Table {number}", number=number)
    if division is None:
        return table
    return Message("{table}, division {number}", table=table, number=division)


def has_begun(started: Round) -> Message:
    return Message(
        "Season {season}, {round}, has begun at {count} table.",
        "Season {season}, {round}, has begun at {count} tables.",
        season=started.season,
        round=title(started),
        count=len({entry.game for entry in started.entries}),
    )


def bye_text(league: League, played: Round, bye: Bye) -> Message:
    values = {"round": title(played), "name": league.campaign.name}
    if played.through:
        return Message("You have a bye in {round} of {name}, and go through.", **values)
    points = _points(bye.twelfths)
    return Message(
        "You have a bye in {round} of {name}, which earns {points}.", points=points, **values
    )


def state_text(league: League, zone: str = "UTC") -> Text:
    """Where the season stands, and the pauses that are on or to come."""
    now = league.work.now
    pauses = (each for each in league.campaign.pauses if not each.is_over(now))
    told = [Message("It is paused {when}.", when=pause_text(each, now, zone)) for each in pauses]
    return sentences(_stage_text(league, zone), *told)


def pause_text(pause: Pause, now: datetime, zone: str) -> Message:
    if pause.end is None:
        return Message("until a moderator resumes it")
    end = time_text(pause.end, zone, now)
    if pause.start <= now:
        return Message("until {end}", end=end)
    return Message("from {start} until {end}", start=time_text(pause.start, zone, now), end=end)


def _stage_text(league: League, zone: str) -> Message:
    campaign, now = league.campaign, league.work.now
    if campaign.fault:
        return Message("It is set aside after a fault, and the operator has been told.")
    if current := league.open_round:
        values = {"season": current.season, "round": title(current)}
        if (ends_at := league.round_ends_at) is None:
            return Message("Season {season}: {round} is being played.", **values)
        time = time_text(ends_at, zone, now)
        return Message("Season {season}: {round} ends by {time}.", time=time, **values)
    if starts_at := league.next_round_starts_at:
        time = time_text(starts_at, zone, now)
        if league.awaits_moderator:
            return Message(
                "The next round starts on the moderator's word, and by {time} at the latest.",
                time=time,
            )
        return Message("The next round starts on {time}.", time=time)
    if campaign.starts_at:
        return Message("The next round starts after the pause.")
    states: dict[str, Message] = {
        Stage.GATHERING: Message("The first round starts on the moderator's word."),
        Stage.BETWEEN_ROUNDS: Message("The next round starts on the moderator's word."),
        Stage.BETWEEN_SEASONS: Message("Season {season} is over.", season=campaign.season),
        Stage.ENDED: Message("The campaign has ended."),
    }
    return states[campaign.stage]


class PlayedTable(NamedTuple):
    title: Message
    match: Match
    entries: list[Entry]


def tables_of(league: League, played: Round) -> list[PlayedTable]:
    tables: dict[Game, list[Entry]] = {}
    for entry in played.entries:
        tables.setdefault(entry.game, []).append(entry)
    has_divisions = any(entry.division > 1 for entry in played.entries)
    return [
        PlayedTable(
            table_title(number, played.final, entries[0].division if has_divisions else None),
            Match(league.work, game),
            entries,
        )
        for number, (game, entries) in enumerate(tables.items(), 1)
    ]


def table_reports(league: League, played: Round) -> list[Section]:
    names = league.names()
    found = [
        Section(table.title, _table_lines(table, played, names), table.match.game.id)
        for table in tables_of(league, played)
    ]
    return found + byes_section([names[bye.member_id] for bye in played.byes])


def byes_section(names: list[Text]) -> list[Section]:
    return [Section(Message("Byes"), names)] if names else []


def seat_text(table: PlayedTable, faction: str, names: dict[int, Text]) -> Text:
    """A faction, with who plays it unless the league is anonymous."""
    match = table.match
    name, held = match.setting.name(faction), match.seat(faction).tenure
    if match.terms.anonymous:
        return name
    own = next((e for e in table.entries if held and e.member.person_id == held.person_id), None)
    if own and own.substitute:
        return Message("{faction} ({name}, a substitute)", faction=name, name=names[own.member_id])
    stranger = Message("a substitute") if held and held.person_id else Message("a bot")
    return Message(
        "{faction} ({name})", faction=name, name=names[own.member_id] if own else stranger
    )


def _table_lines(table: PlayedTable, played: Round, names: dict[int, Text]) -> list[Text]:
    _, match, entries = table

    def who(faction: str) -> Text:
        return seat_text(table, faction, names)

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
    if (played.final or played.through) and any(each.substitute for each in match.players):
        lines.append(scoring.SUBSTITUTES_RULE)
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
            _facts(row),
        )
        for index, row in enumerate(rows)
        if index < MOST_ROWS or row.member is reader
    ]


def _facts(row: Standing) -> Text:
    facts = [_points(row.twelfths), Message("{count} win", "{count} wins", count=row.wins)]
    if row.adjustments:
        facts.append(Message("adjusted by {points}", points=scoring.signed_text(row.adjusted)))
    if row.is_out:
        facts.append(Message("out in round {number}", number=row.reached))
    return listed(facts, "comma")


def adjustment_lines(rows: Sequence[Standing]) -> list[Text]:
    return [
        Message(
            "{name}: {points}, because {reason}.",
            name=row.name,
            points=scoring.signed_text(each.twelfths),
            reason=each.reason,
        )
        for row in rows
        for each in row.adjustments
    ]


def _division_of(member: Member | None, rows: Sequence[Standing]) -> int:
    """The top one, for a reader who is in none."""
    return next(
        (row.division for row in rows if row.member is member), rows[0].division if rows else 1
    )


def lacks_name(league: League, member: Member) -> bool:
    return not league.options.terms.anonymous and not league.name_of(member)


def standings_context(league: League, person: Person, rows: Sequence[Standing]) -> dict[str, Any]:
    """The values of one reader's `campaign_standings` mail."""
    member, campaign = league.member_of(person), league.campaign
    paragraphs: list[Text] = [state_text(league, person.time_zone)]
    if campaign.stage in (Stage.BETWEEN_ROUNDS, Stage.BETWEEN_SEASONS):
        if person in league.moderators and league.awaits_moderator:
            paragraphs.append(Message('To start what comes next, reply "campaign next".'))
        if member and league.options.first_choice and campaign.stage == Stage.BETWEEN_ROUNDS:
            paragraphs.append(
                Message(
                    'The last player has first choice of faction. To name yours, reply "campaign '
                    'faction" and its name, on one line.'
                )
            )
    if member and member.state == Membership.PLAYING and lacks_name(league, member):
        paragraphs.append(ASK_FOR_NAME)
    parts, own = by_division(rows), _division_of(member, rows)
    own_first = sorted(parts, key=lambda number: number != own) if len(parts) > 1 else []
    return {
        "lead": Message("{name}, season {season}", name=campaign.name, season=campaign.season),
        "paragraphs": paragraphs,
        "standings": [] if own_first else standing_lines(rows, member),
        "divisions": [(division_title(n), standing_lines(parts[n], member)) for n in own_first],
        "adjustments": adjustment_lines(rows)[:MOST_ROWS],
        "left_out": max(0, len(rows) - MOST_ROWS),
        "tables": [],
        "scoring": scoring.explained(league.options),
        "reputation": ratings.of(league.work, person).text,
    }


def send(league: League, played: Round, news: Sequence[Text]) -> None:
    """Mail a round's results to the roster, to whoever played in it, and to the moderators."""
    rows, tables = standings(league), table_reports(league, played)
    game_of = {entry.member.person: entry.game_id for entry in played.entries}
    for person in dict.fromkeys([*notify.everyone(league), *game_of]):
        own_first = sorted(tables, key=lambda table: table.game_id != game_of.get(person, 0))
        division = _division_of(league.member_of(person), rows)
        context = standings_context(league, person, rows)
        own = [
            _knockout_news(played, league.member_of(person)),
            _tie_news(league, played, by_division(rows)[division]),
        ]
        context |= {
            "lead": headline(league, played, rows, division),
            "paragraphs": [*filter(None, own), *news, *context["paragraphs"]],
            "tables": [(table.title, table.lines) for table in own_first[:MOST_TABLES]],
        }
        topic = Message("Results of {round}", round=title(played))
        notify.send(league, person, "campaign_standings", None, topic, **context)


def _knockout_news(played: Round, member: Member | None) -> Text:
    """Whether the reader goes through from this round."""
    own = next((e for e in played.entries if e.member is member and not e.substitute), None)
    if own is None or not played.through or played.final:
        return ""
    if own.goes_through:
        return Message("You go through.")
    through = (e for e in played.entries if e.game is own.game and e.goes_through)
    is_level = own.place and any(each.place == own.place for each in through)
    level = Message(
        "You shared your place with a player who goes through. The standings separate equal "
        "places, and where they are level too, a lot does."
    )
    out = Message("You are out of this knockout, and have no more games this season.")
    return sentences(out, level if is_level else None)


def _tie_news(league: League, played: Round, rows: Sequence[Standing]) -> Text:
    """Why one of those who shared first place in the final wins the season."""
    level = [row for row in rows if row.final_place and row.final_place == rows[0].final_place]
    if not played.final or not (behind := [row for row in level if row.rank > 1]):
        return ""
    first, second = level[0], behind[0]
    who = listed(row.name for row in level)
    if first.twelfths != second.twelfths:
        return Message("{who} tied in the final, so the season's points decide.", who=who)
    rules = league.rounds(played.season)[0].tie_breaks
    rule = next(each for each in rules if getattr(first, each) != getattr(second, each))
    return Message(
        "{who} tied in the final and on the season's points, so it goes to the {rule} before "
        "the final.",
        who=who,
        rule=TIE_BREAKS[rule],
    )


def headline(league: League, played: Round, rows: Sequence[Standing], division: int) -> Message:
    parts = by_division(rows)
    is_between = league.campaign.stage == Stage.BETWEEN_ROUNDS
    through = knockout.still_in(played) if played.through and is_between else None
    first = [
        row.name
        for row in parts[division]
        if (row.member.id in through if through else row.rank == 1)
    ]
    count = len(first)
    who = listed(first) if count <= 4 else Message("{count} player", "{count} players", count=count)
    name: Text = league.campaign.name
    if len(parts) > 1:
        name = Message("{name}, division {number}", name=name, number=division)
    values = {"who": who, "count": count, "name": name}
    if through:
        return Message(
            "After {round}, {who} are still in {name}.", round=title(played), who=who, name=name
        )
    if is_between:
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
