"""`pbem game verify`."""

from pathlib import Path

import click

from engine import DocumentError
from engine import record as records
from engine.messages import Message, listed
from pbem.cli.files import FILE, load
from pbem.errors import Refusal


@click.command()
@click.argument("file", type=FILE)
@click.option("--hash", "promised", help="The seed's hash from your first prompt, to compare.")
def verify(file: Path, promised: str | None) -> None:
    """Replay the exported record in FILE, and check it against the seed's hash.

    Needs no database. Exits with 1 if the record does not hold, and with 2 for a bad file.
    """
    record = load(file, records.read_record)
    if promised and promised.strip().lower() != record.seed_hash:
        raise Refusal(f"This record's seed hash is {record.seed_hash}, not the one that you gave.")
    try:
        game = records.verify(record)
    except DocumentError as error:
        raise Refusal("\n  ".join([f"{file} does not verify:", *error.faults])) from None
    winners = (
        f"won by {listed(map(game.setting.name, game.winners))}"
        if game.winners
        else "no winner yet"
        if game.requests
        else "a draw"
    )
    steps = Message("{count} step", "{count} steps", count=len(record.events) - 1)
    click.echo(f"Verified: {steps} replayed; {winners}.")
    click.echo(f"The seed matches its hash, {record.seed_hash}.")
    for note in records.version_note(record):
        click.echo(note)
