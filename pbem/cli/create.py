"""`pbem game create`."""

from datetime import timedelta
from typing import Any

import click

from engine import Pace
from engine.pack import Pack
from pbem.addresses import read_mailbox
from pbem.cli.context import open_service
from pbem.cli.files import json_option, pack_option
from pbem.cli.game import print_summary
from pbem.clock import read_span
from pbem.errors import Refusal
from pbem.games.creation import Proposal, create_game, read_entrant
from pbem.games.match import Match
from pbem.games.terms import Terms


class Span(click.ParamType[timedelta]):
    name = "time"

    def convert(self, value: Any, param: Any, ctx: Any) -> timedelta:
        try:
            return value if isinstance(value, timedelta) else read_span(value)
        except Refusal as refusal:
            self.fail(str(refusal), param, ctx)


@click.command(context_settings={"show_default": True})
@click.argument("name")
@click.argument("players", nargs=-1, required=True)
@click.option("--pace", type=click.Choice([pace.value for pace in Pace]), default="postal")
@click.option("--deadline", type=Span(), default="24h", help="How long each wait may last.")
@click.option("--settle", type=Span(), default="0", help="A pause after the last order is in.")
@click.option("--invitation", type=Span(), default="7d", help="How long an invitation lasts.")
@click.option("--market-hand", type=int, help="The most market cards held; 1 suits a first game.")
@click.option("--doubled", is_flag=True, help="Two players, each with a double faction.")
@click.option("--moderator", metavar="ADDRESS", help="Who hears of trouble, if not the operator.")
@pack_option
@json_option
def create(
    name: str,
    players: tuple[str, ...],
    pace: str,
    market_hand: int | None,
    doubled: bool,
    moderator: str | None,
    pack: Pack,
    as_json: bool,
    **terms: Any,
) -> None:
    """Create the game NAME and invite its 2 to 4 PLAYERS.

    A player is an address, "Name <address>", "bot" or "bot:LEVEL". Put FACTION= in front to
    pick a faction; the others are drawn.

    \b
    pbem game create "Sietch Club" fremen=ann@example.org bob@example.org bot
    """
    if "@" in name:
        raise Refusal(
            f'Give the game a name before its players: pbem game create "Club" {name} ...'
        )
    proposal = Proposal(
        name,
        [read_entrant(player, pack) for player in players],
        Terms(**terms),
        Pace(pace),
        market_hand,
        doubled,
        pack,
        read_mailbox(moderator) if moderator else None,
    )
    service = open_service()
    with service.work() as work:
        game_id = create_game(work, proposal).game.id
    with service.reading() as work:
        print_summary(Match.read(work, game_id), as_json)
    if not service.settings.relay_host and not as_json:
        click.echo(f"No relay is set, so mail goes to {service.settings.data_dir / 'maildir'}.")
