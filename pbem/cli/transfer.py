"""`pbem game move-out` and `pbem game move-in`."""

from pathlib import Path
from typing import IO

import click

from pbem.cli.context import open_service
from pbem.operations import transfer
from pbem.operations.archive import Archive


@click.command()
@click.argument("game_id", metavar="GAME", type=int)
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--copy", is_flag=True, help="Let the game go on here.")
def move_out(game_id: int, file: Path, copy: bool) -> None:
    """Write the running GAME to FILE, for another host. It then stands still here.

    The file holds every secret of the game, so its players are told.
    """
    transfer.move_out(open_service(), game_id, file, keep_playing=copy)
    click.echo(f"Wrote {file}; `pbem game move-in` opens it on the other host.")
    if not copy:
        click.echo(
            f"The game stands still here. `pbem game retry {game_id}` takes it back, paused."
        )


@click.command()
@click.argument("file", type=click.File("rb"))
def move_in(file: IO[bytes]) -> None:
    """Go on with the game in FILE, which `pbem game move-out` wrote, and mail its players."""
    source = Archive(file, "game")
    click.echo(f"It goes on here as game {transfer.move_in(open_service(), source)}.")
