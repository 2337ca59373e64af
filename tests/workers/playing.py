"""Four scripted players at a host that runs as real processes."""

import json
from contextlib import closing
from random import Random

from sqlalchemy import update

from pbem.demo.players import ScriptedPlayer
from pbem.store.database import Database
from pbem.store.models import Game, Person
from tests.club import ANN, BOB, CAT, DAN
from workers.demo import IsolatedSettings

PLAYERS = (ANN, BOB, CAT, DAN)


def seat_players(host, addresses=PLAYERS, deadline="10m"):
    host.run("game", "create", "Club", *addresses, "--deadline", deadline)
    query(host, update(Game).values(seed=f"{1:064x}"))
    return [ScriptedPlayer(address, Random(address)) for address in addresses]


def verified_record(host):
    """Of a game that has ended."""
    host.run("game", "export", 1, "-o", "record.json")
    assert "no winner" not in host.run("game", "verify", "record.json")
    return json.loads((host.folder / "record.json").read_text())


def without_maps(host):
    """Drawing them is slow, and scripts read only the text."""
    query(host, update(Person).values(text_only=True))


def query(host, statement):
    database = Database.of(IsolatedSettings(**host.settings))
    with closing(database), database.writing() as db:
        result = db.execute(statement)
        return result.scalars().all() if statement.is_select else None
