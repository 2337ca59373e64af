"""`pbem adjudicate`."""

import json
from functools import partial
from pathlib import Path

import click

from engine.adjudicate import Refused
from engine.adjudicate import adjudicate as play
from engine.pack import Pack
from engine.position import read_position
from engine.report.news import news
from pbem.cli.files import FILE, json_option, load, pack_option
from pbem.cli.position import position_lines


@click.command()
@click.argument("file", type=FILE)
@pack_option
@json_option
def adjudicate(file: Path, pack: Pack, as_json: bool) -> None:
    """Play one phase of the position in FILE, and print what comes of it.

    Exits with 1 for an illegal or unreadable order, and with 2 for a bad file.
    """
    try:
        ruling = play(load(file, partial(read_position, pack)))
    except Refused as refused:
        error = refused.error
        lines = "".join(f"\n    {line}" for line in error.suggestions)
        message = error.message + (f" You could send:{lines}" if lines else "")
        if as_json:
            fault = {"faction": refused.faction, "line": error.line, "message": message}
            click.echo(json.dumps({"error": fault}))
        else:
            name = pack.factions[refused.faction].name
            click.echo(f"The {name} cannot order this:\n    {error.line}\n{message}", err=True)
        raise SystemExit(1) from None
    if as_json:
        click.echo(json.dumps(ruling.position))
        return
    setting = ruling.view.setting
    told = news(setting, ruling.events, None) or ["Nothing happened."]
    for faction in ruling.view.public.turn_order:
        private = news(setting, [event for event in ruling.events if event.audience], faction)
        told += [f"To the {setting.name(faction)} alone: {line}" for line in private]
        told += [f"Not used, from the {setting.name(faction)}: {x}" for x in ruling.left[faction]]
    click.echo("\n".join([*told, "", *position_lines(ruling.view)]))
