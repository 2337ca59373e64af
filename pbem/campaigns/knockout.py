"""Who goes through from a round of a knockout."""

from pbem.campaigns.league import League
from pbem.campaigns.standings import standings
from pbem.games.match import Match
from pbem.store.models import Round


def still_in(played: Round) -> set[int]:
    """The ids of the members who went through from a closed round."""
    through = {entry.member_id for entry in played.entries if entry.goes_through}
    return through | {bye.member_id for bye in played.byes}


def send_through(league: League, played: Round) -> None:
    """The best of each table go through, but never all who were drawn to it.

    The standings separate equal places, and decide a game that was abandoned.
    """
    order = [row.member for row in standings(league)]
    for game in dict.fromkeys(entry.game for entry in played.entries):
        drawn = [entry for entry in played.entries if entry.game is game]
        stayed = [each for each in drawn if Match(league.work, game).tenure_of(each.member.person)]
        stayed.sort(key=lambda entry: (entry.place or 0, order.index(entry.member)))
        for entry in stayed[: min(played.through or 0, len(drawn) - 1)]:
            entry.goes_through = True
