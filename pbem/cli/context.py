"""How a command gets its service: from the entry point, which alone knows the broker."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from pbem.service import Service


@dataclass(frozen=True)
class Wiring:
    make_service: Callable[[], "Service"]
    ping_broker: Callable[["Service"], str]


def wiring() -> Wiring:
    found = click.get_current_context().find_object(Wiring)
    assert found
    return found


def open_service(prepare: bool = True) -> "Service":
    service = wiring().make_service()
    click.get_current_context().call_on_close(service.close)
    if prepare:
        service.database.prepare()
    return service
