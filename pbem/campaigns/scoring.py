"""From the end of one game to places and points."""

from collections.abc import Sequence
from typing import NamedTuple

from engine.view import scores, strongholds_held
from engine.wording import counted, listed
from pbem.campaigns.statutes import TIE_BREAKS, Statutes
from pbem.games.match import Match


class Finish(NamedTuple):
    """`sharing` factions, this one among them, have its `place`."""

    place: int
    sharing: int
    won: bool
    score: int
    strongholds: int


def finishes(match: Match) -> dict[str, Finish]:
    """Winners come first, together; the others follow by score (rule 9.2)."""
    public, winners = match.view(None).public, match.game.winners
    score, held = scores(match.pack, public), strongholds_held(match.pack.board, public)
    merit = {key: (1, 0) if key in winners else (0, score[key]) for key in score}
    ranked = sorted(merit.values(), reverse=True)
    return {
        key: Finish(
            ranked.index(merit[key]) + 1,
            ranked.count(merit[key]),
            key in winners,
            score[key],
            len(held[key]),
        )
        for key in sorted(merit, key=merit.__getitem__, reverse=True)
    }


def _scale(points: Sequence[int], seats: int) -> list[int]:
    """In twelfths. First and last are worth the same at a table of any size."""
    first, second, third, last = (12 * each for each in points)
    between = {2: [], 3: [(second + third) // 2], 4: [second, third]}[seats]
    return [first, *between, last]


def twelfths(statutes: Statutes, finish: Finish, seats: int) -> int:
    shared = _scale(statutes.points, seats)[finish.place - 1 :][: finish.sharing]
    bonus = statutes.win_bonus * finish.won + statutes.stronghold_bonus * finish.strongholds
    return sum(shared) // finish.sharing + 12 * bonus


def points_text(twelfths: int) -> str:
    return f"{twelfths / 12:.2f}".rstrip("0").rstrip(".")


def explained(statutes: Statutes) -> list[str]:
    """The scoring in words, as players are told it."""
    middle = points_text(_scale(statutes.points, 3)[1])
    breaks = ", then ".join(TIE_BREAKS[name] for name in statutes.tie_breaks)
    lines = [
        f"First to fourth place earn {listed(statutes.points)} points; the middle place of three "
        f"earns {middle}. Winners are placed first and the others by score. Equal places share.",
        statutes.win_bonus and f"A win adds {counted(statutes.win_bonus, 'point')}.",
        statutes.stronghold_bonus
        and f"Each stronghold held at the end adds {counted(statutes.stronghold_bonus, 'point')}.",
        f"Ties go to the {breaks}." if breaks else "Players with equal points share a rank.",
        statutes.final and "The best four play a final, which decides their ranks.",
        statutes.handicap and f"The leader starts each game with {statutes.handicap} spice less.",
        statutes.first_choice and "The last in the standings has first choice of faction.",
    ]
    return [line for line in lines if isinstance(line, str)]
