"""The `pbem` command."""

import gc
from typing import TYPE_CHECKING

from pbem.cli import COMMANDS, LazyGroup
from pbem.cli.context import Wiring

if TYPE_CHECKING:
    from pbem.service import Service

_PROCESSES = {
    "demo": ("workers.demo:demo", "Play against three bots, with an inbox in your browser."),
    "serve": ("workers.commands:serve", "Run the service: web, inbound mail, worker and sweep."),
    "worker": ("workers.commands:worker", "Run one more Celery worker."),
}


def _open_service() -> "Service":
    from workers.wiring import service_for_command

    return service_for_command()


def _ping_broker(service: "Service") -> str:
    from workers.wiring import ping_broker

    return ping_broker(service)


cli = LazyGroup(
    {**COMMANDS, **_PROCESSES},
    name="pbem",
    help="Play Dune: A Game of Conquest and Diplomacy by email.",
    context_settings={
        "help_option_names": ["-h", "--help"],
        "obj": Wiring(_open_service, _ping_broker),
    },
)


def main() -> None:
    # Imports and queries make many objects, and few cycles. The default looks after every 700.
    gc.set_threshold(20_000)
    cli(prog_name="pbem")
