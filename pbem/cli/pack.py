"""`pbem pack`."""

from pathlib import Path

import click

from engine import default_pack, read_pack
from pbem.cli.files import FILE, load


@click.group()
def pack() -> None:
    """Show and check packs: the board, factions, cards, die and prices."""


@pack.command()
def show() -> None:
    """Print the default pack, to copy and correct."""
    click.echo(default_pack().source, nl=False)


@pack.command()
@click.argument("file", type=FILE, required=False)
def check(file: Path | None) -> None:
    """Name the key and the cause of each mistake in FILE, or in the default pack."""
    found = load(file, read_pack) if file else default_pack()
    decks = ", ".join(f"{len(cards)} {name} cards" for name, cards in found.decks.items())
    click.echo(
        f"{found.name} is sound: {len(found.factions)} factions, "
        f"{len(found.board.territories)} territories, {decks}."
    )
