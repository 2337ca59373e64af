"""What can be looked at by mail, site and command line: tables, log, roster and the next draw."""

from collections.abc import Callable
from datetime import timedelta
from typing import NamedTuple

from engine.messages import Message, Text, listed, sentences
from engine.report.news import PHASE_NAMES
from pbem.campaigns import drawing, log, pairing, reports, roster
from pbem.campaigns.acts import approvals, staff
from pbem.campaigns.acts.deeds import Call
from pbem.campaigns.reports import PlayedTable, Section
from pbem.clock import due_text, span_text, time_text
from pbem.errors import Refusal
from pbem.play import overview
from pbem.store.models import Seat
from pbem.timing import deadlines

_MOST_LOGGED = 300


class View(NamedTuple):
    word: str
    title: Message
    help: Message
    show: Callable[[Call], list[Section]]
    for_moderators: bool = False


def _tables(call: Call) -> list[Section]:
    """Late ones first. It is what an onlooker sees, since the reader may play in one."""
    league, names = call.league, call.league.names()
    if (current := league.open_round) is None:
        return [Section("", [Message("No round is being played.")])]
    found = [_progress(call, table, names) for table in reports.tables_of(league, current)]
    return sorted(found, key=lambda section: not section.is_urgent)


def _progress(call: Call, table: PlayedTable, names: dict[int, Text]) -> Section:
    match, now = table.match, call.league.work.now
    wait = match.wait
    if wait is None or match.game.fault:
        state = Message("{state:cap}.", state=overview.state_text(match))
        return Section(table.title, [state], match.game.id, bool(match.game.fault))

    def who(seat: Seat) -> Text:
        return reports.seat_text(table, seat.faction, names)

    public, paused = match.view(None).public, match.game.paused_at
    lines: list[Text] = [
        Message(
            "Round {round} of {rounds}: {phase}.",
            round=public.round,
            rounds=match.pack.rules.rounds,
            phase=PHASE_NAMES[public.phase],
        )
    ]
    if awaited := overview.awaited(match):
        waited, whom = deadlines.waited(match, wait), listed(map(who, awaited))
        lines.append(
            Message("It has waited {span} for {who}.", who=whom, span=span_text(waited))
            if waited >= timedelta(minutes=1)
            else Message("It waits for {who}.", who=whom)
        )
    deadline = deadlines.running_deadline(wait) if awaited and not paused else None
    if paused:
        lines.append(Message("It is paused."))
    elif deadline and deadline < now:
        lines.append(Message("They are {span} late.", span=span_text(now - deadline)))
    elif deadline:
        lines.append(Message("Orders are due {due}.", due=due_text(deadline, call.zone, now)))
    absent = [each for each in match.players if each.misses_in_a_row or each.minded_at]
    lines += [
        Message("A bot is minding {who}.", who=who(each.seat))
        if each.minded_at
        else Message(
            "{who} missed the last deadline.",
            "{who} missed the last {count} deadlines.",
            who=who(each.seat),
            count=each.misses_in_a_row,
        )
        for each in absent
    ]
    return Section(table.title, lines, match.game.id, bool(absent or (deadline and deadline < now)))


def _log(call: Call) -> list[Section]:
    league = call.league
    waiting = [sentences(approvals.describe(league, m), approvals.tally(m)) for m in league.motions]
    lines: list[Text] = [
        Message(
            "{time}: {text}", time=time_text(row.at, call.zone, league.work.now), text=row.message
        )
        for row in log.rows(league, _MOST_LOGGED if call.person else None)
    ]
    past = Section(Message("The newest first"), lines or [Message("Nothing has happened yet.")])
    return [Section(Message("Open proposals"), waiting), past] if waiting else [past]


def _roster(call: Call) -> list[Section]:
    lines = roster.lines(call.league) or [Message("Nobody is on the roster yet.")]
    helpers: list[Text] = [staff.label(each) for each in staff.co_moderators(call.league)]
    return [Section("", lines), *[Section(Message("Co-moderators"), helpers)] * bool(helpers)]


def _draw(call: Call) -> list[Section]:
    league, names = call.league, call.league.names()
    if league.options.terms.anonymous and league.has_stake(call.actor):
        raise Refusal("You play in this anonymous campaign, so you cannot see who is drawn where.")
    if league.open_round:
        raise Refusal("The next draw can be seen once this round has closed.")
    coming = drawing.next_round(league)
    drawn, _ = drawing.draw(league, coming)
    notes: list[Text] = [
        Message(
            "This is the draw for {round}. It stands while the roster does.", round=coming.title
        )
    ]
    for pair in pairing.clashes([table.seats for table in drawn.tables], league.campaign.apart):
        both = listed(names[each] for each in pair)
        notes.append(Message("{names} are to be kept apart, but share a table.", names=both))
    tables = [
        Section(
            reports.table_title(
                number, coming.final, table.division if league.options.divisions > 1 else None
            ),
            [
                Message("{faction} ({name})", faction=faction.name, name=names[table.seats[key]])
                for key, faction in league.pack.factions.items()
                if key in table.seats
            ]
            + [Message("a bot")] * drawing.bots_at(league, drawn, table),
        )
        for number, table in enumerate(drawn.tables, 1)
    ]
    byes = reports.byes_section([names[each] for each in drawn.byes])
    return [Section("", notes), *tables, *byes]


# fmt: off
VIEWS = {
    each.word: each
    for each in (
        View("tables", Message("The tables"),
             Message("Show each table's round, whom it waits for and how late they are."), _tables),
        View("log", Message("The log"),
             Message("Show what the moderators have done and propose."), _log),
        View("roster", Message("The roster"),
             Message("Show who has answered, and the co-moderators."), _roster, True),
        View("draw", Message("The next draw"),
             Message("Show the next round's tables before they go out."), _draw, True),
    )
}
# fmt: on
