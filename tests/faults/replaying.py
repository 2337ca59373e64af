"""What each seat was asked and could know, by a replay of the export."""

from copy import deepcopy
from dataclasses import dataclass

import engine
from engine.record import Entry, replay
from engine.view import View


@dataclass(frozen=True)
class Decision:
    view: View
    # None for one that was still open.
    entry: Entry | None


class Replay:
    def __init__(self, record):
        pack, seed = engine.read_pack(record.pack), bytes.fromhex(record.seed)
        game = engine.Game.start(pack, record.options, seed)
        self.record, self.setting, self.events = record, game.setting, list(game.opening)
        self._positions = [deepcopy(game.snapshot())]
        for turn in replay(game, record.entries):
            self.events += turn.events
            self._positions.append(deepcopy(game.snapshot()))
        self._games = [engine.Game.restore(pack, record.options, seed, p) for p in self._positions]

    def views(self, faction):
        """At each wait, and at the end."""
        return [game.view(faction) for game in self._games]

    def decisions(self, faction):
        entries = {entry.wait: entry for entry in self.record.entries if entry.faction == faction}
        asked = (view for view in self.views(faction) if view.slots)
        return [Decision(view, entries.get(view.public.wait)) for view in asked]

    def news_owed(self, faction):
        """One who is not asked is told of the start, of each missed deadline, and of the end."""
        told = {1, *(entry.wait + 1 for entry in self.record.entries if entry.kind == "default")}
        views = self.views(faction)
        return 1 + sum(view.public.wait in told and not view.slots for view in views[:-1])
