"""The `pbem` command."""

from typing import TYPE_CHECKING

from pbem.cli import COMMANDS, LazyGroup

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


cli = LazyGroup(
    {**COMMANDS, **_PROCESSES},
    name="pbem",
    help="Play Dune: A Game of Conquest and Diplomacy by email.",
    context_settings={"help_option_names": ["-h", "--help"], "obj": _open_service},
)


def main() -> None:
    cli(prog_name="pbem")
