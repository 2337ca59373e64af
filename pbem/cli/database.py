"""`pbem db`."""

import click

from pbem.cli.context import open_service
from pbem.operations import pruning
from pbem.store.database import REVISION


@click.group()
def db() -> None:
    """Look after the database."""


@db.command()
def upgrade() -> None:
    """Bring the database to this release's format. Stop the service first."""
    database = open_service(prepare=False).database
    if (database.revision() or "") < REVISION:
        database.upgrade()
    database.prepare()
    click.echo(f"The database is at revision {REVISION}.")


@db.command()
def prune() -> None:
    """Forget the words of mail older than PBEM_KEEP_MAIL_DAYS now. The service does so daily."""
    received, sent = pruning.prune(open_service())
    click.echo(f"Pruned {received} incoming and {sent} outgoing mails.")
