"""`pbem campaign`: running a league as the operator."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import click
from sqlalchemy import select

from engine.messages import Message, Text
from engine.pack import Pack
from pbem import people
from pbem.addresses import read_mailbox
from pbem.campaigns import acts, advancing, notify, organising, reports, roster, scoring
from pbem.campaigns.acts.table import ACTS, Act
from pbem.campaigns.acts.views import VIEWS, View
from pbem.campaigns.league import League
from pbem.campaigns.options import OPTIONS, read_changes
from pbem.campaigns.reports import Section
from pbem.campaigns.standings import Standing, as_csv, by_division, standings
from pbem.cli.context import open_service
from pbem.cli.files import FILE, json_option, load, pack_option
from pbem.errors import Refusal
from pbem.store.models import Campaign

campaign_argument = click.argument("campaign_id", metavar="CAMPAIGN", type=int)


@click.group()
def campaign() -> None:
    """Create and run leagues."""


@contextmanager
def _reading(campaign_id: int) -> Iterator[League]:
    with open_service().reading() as work:
        yield League.read(work, campaign_id)


def _change(campaign_id: int, change: Callable[[League], Text]) -> None:
    with open_service().work() as work:
        said = change(League.lock(work, campaign_id))
    click.echo(str(said))


@campaign.command()
@click.argument("name")
@click.argument("options", metavar="[OPTION=VALUE]...", nargs=-1)
@click.option("--moderator", metavar="ADDRESS", help="Who runs it, if not the operator.")
@pack_option
def create(name: str, options: tuple[str, ...], moderator: str | None, pack: Pack) -> None:
    """Create the campaign NAME. `pbem campaign options` lists the options.

    \b
    pbem campaign create "Landsraad League" rounds=6 final=yes deadline=2d
    """
    if "=" in name:
        raise Refusal(f'Give a name before the options: pbem campaign create "League" {name}')
    with open_service().work() as work:
        person = people.register(work, read_mailbox(moderator)) if moderator else None
        league = organising.found(work, name, person, read_changes(options), pack)
        warnings = list(filter(None, [reports.length_warning(league)]))
        if person:
            notify.welcome_moderator(league, person, *warnings)
    number = league.campaign.id
    click.echo(
        f"Campaign {number} is created. Next: pbem campaign invite {number} --file roster.csv"
    )
    for warning in warnings:
        click.echo(str(warning))


@campaign.command("options")
@click.argument("campaign_id", metavar="[CAMPAIGN]", type=int, required=False)
def list_options(campaign_id: int | None) -> None:
    """List the options, with their defaults or one campaign's values."""
    chosen = {}
    if campaign_id is not None:
        with _reading(campaign_id) as league:
            chosen = league.campaign.options
    for name, option in OPTIONS.items():
        choices = f" ({', '.join(option.choices)})" if option.choices else ""
        setting = f"{name}={chosen.get(name, option.default)}"
        click.echo(f"{setting:<36} {option.label}{choices}. {option.hint}".rstrip())


@campaign.command("set")
@campaign_argument
@click.argument("options", metavar="OPTION=VALUE...", nargs=-1, required=True)
def set_options(campaign_id: int, options: tuple[str, ...]) -> None:
    """Change options."""
    _change(campaign_id, lambda league: acts.act(league, None, "set", "\n".join(options)))


@campaign.command()
@campaign_argument
@click.argument("addresses", nargs=-1)
@click.option("--file", type=FILE, help="A CSV file or a list of addresses.")
def invite(campaign_id: int, addresses: tuple[str, ...], file: Path | None) -> None:
    """Invite people: all of them, or if a line is at fault, nobody."""
    if bool(addresses) == bool(file):
        raise Refusal("Give either addresses or --file.")
    typed, files = "\n".join(addresses), [(file.name, load(file, bytes))] if file else []
    _change(campaign_id, lambda league: acts.act(league, None, "invite", typed, files=files))


def _add_act(act: Act) -> None:
    """Unknown options are words, so that a penalty can be written -2."""
    example = f"pbem campaign {act.word} 1{act.example.removeprefix(act.word)}"

    @campaign.command(
        act.word,
        help=f"{act.help}\n\n\b\n{example}",
        context_settings={"ignore_unknown_options": True},
    )
    @campaign_argument
    @click.argument("words", nargs=-1)
    def command(campaign_id: int, words: tuple[str, ...]) -> None:
        if flag := next((each for each in words if re.fullmatch(r"--[\w=-]+", each)), None):
            raise click.NoSuchOption(flag)
        _change(campaign_id, lambda league: acts.act(league, None, act.word, " ".join(words)))


def _add_view(view: View) -> None:
    @campaign.command(view.word, help=str(view.help))
    @campaign_argument
    def command(campaign_id: int) -> None:
        with _reading(campaign_id) as league:
            sections = acts.view(league, None, view.word)
        click.echo("\n\n".join(map(_section_text, sections)))


def _section_text(section: Section) -> str:
    if not section.title:
        return "\n".join(map(str, section.lines))
    game = f", game {section.game_id}" if section.game_id else ""
    return "\n".join([f"{section.title}{game}", *(f"  {line}" for line in section.lines)])


for _act in ACTS.values():
    if _act.word not in campaign.commands:
        _add_act(_act)
for _view in VIEWS.values():
    _add_view(_view)


@campaign.command()
@campaign_argument
def retry(campaign_id: int) -> None:
    """Try a campaign that was set aside again."""
    _change(campaign_id, advancing.retry)


@campaign.command("list")
def list_campaigns() -> None:
    """List the campaigns."""
    with open_service().reading() as work:
        rows = work.db.scalars(select(Campaign).order_by(Campaign.id)).all()
        for row in rows:
            click.echo(f"{row.id:>4}  {row.name}: {reports.state_text(League(work, row))}")
    if not rows:
        click.echo("No campaigns yet. `pbem campaign create --help` shows how to make one.")


@campaign.command()
@campaign_argument
def show(campaign_id: int) -> None:
    """Show a campaign's scoring, its roster and its latest tables."""
    with _reading(campaign_id) as league:
        size = Message("{count} player", "{count} players", count=len(league.players))
        lines: list[Text] = [f"Campaign {campaign_id}, {league.campaign.name}: {size}."]
        lines += [reports.state_text(league), reports.format_text(league)]
        lines += filter(None, [reports.length_warning(league)])
        lines += [*scoring.explained(league.options), "", *roster.lines(league)]
        for latest in league.rounds()[-1:]:
            for table in reports.table_reports(league, latest):
                lines += ["", _section_text(table)]
    click.echo("\n".join(map(str, lines)))


@campaign.command("standings")
@campaign_argument
@click.option("--season", type=int, help="An earlier season.")
@click.option("--csv", "spreadsheet", is_flag=True, help="Print CSV.")
@json_option
def show_standings(campaign_id: int, season: int | None, spreadsheet: bool, as_json: bool) -> None:
    """Show the standings."""
    if spreadsheet and as_json:
        raise click.UsageError("Give --csv or --json, not both.")
    with _reading(campaign_id) as league:
        season = league.season(season)
        if spreadsheet:
            click.echo(as_csv(league, season).encode(), nl=False)
            return
        rows = standings(league, season)
    parts = by_division(rows)
    for division, part in parts.items():
        if len(parts) > 1 and not as_json:
            click.echo(str(reports.division_title(division)))
        for row in part:
            click.echo(_as_json(row, len(parts) > 1) if as_json else _standing_text(row))
    if (adjustments := reports.adjustment_lines(rows)) and not as_json:
        click.echo("\n" + _section_text(Section("Bonuses and penalties", adjustments)))
    if not rows and not as_json:
        click.echo("Nobody has joined yet.")


def _as_json(row: Standing, has_divisions: bool) -> str:
    facts = {"rank": row.rank, "name": str(row.name), "points": row.twelfths / 12, "wins": row.wins}
    facts |= {"adjustment": row.adjusted / 12} if row.adjustments else {}
    return json.dumps(facts | ({"division": row.division} if has_divisions else {}))


def _standing_text(row: Standing) -> str:
    wins = Message("{count} win", "{count} wins", count=row.wins)
    adjusted = f", adjusted by {scoring.signed_text(row.adjusted)}" if row.adjustments else ""
    out = f", out in round {row.reached}" if row.is_out else ""
    return f"{row.rank:>3}. {row.name!s:<30} {row.points:>6}  {wins}{adjusted}{out}"
