"""A relay that can be made to fail. What it takes is the players' mail."""

import asyncio
from collections import deque

from pbem.demo.post_office import PostOffice

RELAY_TIMEOUT = 1
TROUBLES = (
    "relay defers",
    "relay shuts down",
    "relay hangs up",
    "relay hangs",
    "relay takes a mail and hangs",
)


class FaultyRelay(PostOffice):
    """Each of `troubles` befalls the next mail that is offered, and is then put in `befallen`."""

    def __init__(self):
        super().__init__()
        self.troubles, self.befallen = deque(), []

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *error):
        self.stop()

    async def handle_DATA(self, server, session, envelope):
        if not self.troubles:
            return await super().handle_DATA(server, session, envelope)
        trouble = self.troubles.popleft()
        self.befallen.append(trouble)
        if trouble == "relay defers":
            return "451 4.3.0 Try again later"
        if trouble == "relay hangs up":
            server.transport.abort()
        if trouble == "relay takes a mail and hangs":
            await super().handle_DATA(server, session, envelope)
        if trouble.endswith("hangs"):
            await asyncio.sleep(2 * RELAY_TIMEOUT)
        return "421 4.3.2 Shutting down"
