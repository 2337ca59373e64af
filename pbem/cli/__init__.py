"""The command line. Each command's module is imported only when it runs, to start fast."""

from collections.abc import Mapping
from importlib import import_module
from typing import Any

import click

from pbem.errors import Refusal

# Each command's name, with "module:attribute" and the line that `--help` shows.
Commands = Mapping[str, tuple[str, str]]

COMMANDS: Commands = {
    "adjudicate": ("pbem.cli.adjudicate:adjudicate", "Play one phase of a position file."),
    "backup": ("pbem.cli.backup:backup", "Write the whole database to a file."),
    "campaign": ("pbem.cli.campaign:campaign", "Create and run leagues."),
    "db": ("pbem.cli.database:db", "Upgrade or prune the database."),
    "desk": ("pbem.cli.moderate:show_desk", "List what needs a moderator."),
    "doctor": ("pbem.cli.doctor:doctor", "Check the set-up, and say what to fix."),
    "game": ("pbem.cli.game:game", "Create, list, show, export and verify games."),
    "mail": ("pbem.cli.mail:mail", "Deliver, explain and trace mail."),
    "pack": ("pbem.cli.pack:pack", "Show and check packs of components."),
    "restore": ("pbem.cli.backup:restore", "Fill an empty database from a backup."),
    "simulate": ("pbem.cli.simulate:simulate", "Play many games between bots."),
}


class LazyGroup(click.Group):
    def __init__(self, lazy: Commands, **options: Any) -> None:
        super().__init__(**options)
        self.lazy = lazy

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(self.lazy)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.lazy:
            return None
        module, attribute = self.lazy[cmd_name][0].split(":")
        command: click.Command = getattr(import_module(module), attribute)
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except Refusal as refusal:
            raise click.ClickException(str(refusal)) from None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, self.lazy[name][1]) for name in sorted(self.lazy)])
