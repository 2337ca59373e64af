"""Which division each player is in for the next draw."""

from collections import Counter
from collections.abc import Sequence

from pbem.campaigns.league import League
from pbem.games import ratings
from pbem.store.models import Member


def _sizes(players: int, divisions: int) -> dict[int, int]:
    """As even as can be; the lower divisions take the odd players."""
    return {number: (players + number - 1) // divisions for number in range(1, divisions + 1)}


def placed(league: League) -> dict[int, int]:
    """Each player's division, by member id.

    Before the first round, those who have none fill the divisions from the top, by rating and
    then in the roster's order. Later, they start at the bottom.
    """
    lowest, players = league.options.divisions, league.players
    found = {each.id: min(each.division, lowest) for each in players if each.division}
    new = [each for each in players if not each.division]
    if lowest == 1 or league.campaign.rounds:
        return found | {each.id: lowest for each in new}
    known = ratings.of_people(league.work, [each.person_id for each in new])
    sizes, taken = _sizes(len(players), lowest), Counter(found.values())
    for member in sorted(new, key=lambda each: -known[each.person_id].rating):
        found[member.id] = next((n for n, size in sizes.items() if taken[n] < size), lowest)
        taken[found[member.id]] += 1
    return found


def split(league: League, best_first: Sequence[Member]) -> None:
    """Deal these players into the divisions afresh. Anyone else starts at the bottom."""
    for member in league.campaign.members:
        member.division = None
    sizes = _sizes(len(best_first), league.options.divisions)
    places = (number for number, size in sizes.items() for _ in range(size))
    for member, number in zip(best_first, places, strict=True):
        member.division = number
