"""Each faction's place and score in a finished game."""

from typing import NamedTuple

from engine.view import scores, strongholds_held
from pbem.games.match import Match
from pbem.store.models import Status


class Finish(NamedTuple):
    """A faction's result. `sharing` is how many factions have this `place`, itself included."""

    place: int
    sharing: int
    won: bool
    score: int
    strongholds: int


def is_drawn(match: Match) -> bool:
    """Whether the players agreed a draw. An abandoned game is cancelled, not finished."""
    return match.game.status == Status.FINISHED and not match.game.winners


def finishes(match: Match) -> dict[str, Finish]:
    """Winners come first, together; the others follow by score. In a draw all share first place."""
    public, winners = match.view(None).public, match.game.winners
    score, held = scores(match.pack, public), strongholds_held(match.pack.board, public)
    merit = {key: (1, 0) if key in winners else (0, score[key]) for key in score}
    places = dict.fromkeys(merit, (0, 0)) if is_drawn(match) else merit
    ranked = sorted(places.values(), reverse=True)
    return {
        key: Finish(
            ranked.index(places[key]) + 1,
            ranked.count(places[key]),
            key in winners,
            score[key],
            len(held[key]),
        )
        for key in sorted(merit, key=merit.__getitem__, reverse=True)
    }
