"""Carry out the commands in a mail."""

import re
from collections.abc import Collection

from engine.messages import Message
from pbem.addresses import plain
from pbem.commands import table
from pbem.commands.table import Command, Needs
from pbem.errors import Refusal
from pbem.mail.incoming.exchange import Exchange

# Importing a module registers its handlers.
from pbem.mail.incoming.handlers import account, campaigns, lobby, press, seat, timing, voting  # noqa: F401
from pbem.mail.incoming.handlers.registry import HANDLERS
from pbem.play.submit import not_done


def allowed(proven: Needs) -> list[Command]:
    """The commands with a handler that a mail may use, given what it has proven."""
    return [command for command in HANDLERS if command.needs <= proven]


def obey(exchange: Exchange, commands: Collection[Command]) -> None:
    """Carry out those of `commands` that were typed. A refusal of one does not stop the others."""
    for command, argument, is_plain in exchange.typed.calls:
        try:
            if command in commands and is_plain and command.spends:
                line = f"{command.name} {re.sub('more |extra ', '', argument)}".strip()
                exchange.confirm(Message("Is this what you mean? {help}", help=command.help), line)
            elif command in commands:
                HANDLERS[command](exchange, argument)
        except Refusal as refusal:
            line = command.name
            if command in (table.MOD, table.CAMPAIGN):
                line = plain(f"{line} {argument}", 60)
            exchange.said.append(not_done(line, refusal.detail))
