"""Promotion and relegation after a season."""

from itertools import pairwise

from engine.messages import Message, Text
from pbem.campaigns import log
from pbem.campaigns.league import League
from pbem.campaigns.standings import by_division, standings
from pbem.games import leagues
from pbem.store.models import Member, Membership


def earned(league: League) -> dict[Member, int]:
    """The division that the season's standings give each member who was drawn in it.

    At most half of a division moves each way. One who has left can go down, but not up.
    """
    drawn = leagues.drawn_this_season(league.campaign)
    rows = [row for row in standings(league) if row.member.id in drawn]
    found, parts = {row.member: row.division for row in rows}, by_division(rows)
    for (high, upper), (low, lower) in pairwise(parts.items()):
        count = min(league.options.promoted, len(upper) // 2, len(lower) // 2)
        staying = [row for row in lower if row.member.state == Membership.PLAYING]
        found |= {row.member: high for row in staying[:count]}
        found |= {row.member: low for row in upper[len(upper) - count :]}
    return found


def carry_out(league: League, before: dict[Member, int] | None = None) -> list[Text]:
    """Move players to the division that they have earned, and log and return the news.

    After a late change to the standings, `before` is what they had earned until then.
    """
    names, news = league.names(), []
    for member, division in earned(league).items():
        was = before[member] if before else member.division or 1
        if division != was and division <= league.options.divisions:
            member.division = division
            values = {"name": names[member.id], "number": division}
            if division < was:
                news.append(Message("{name} goes up to division {number}.", **values))
            else:
                news.append(Message("{name} goes down to division {number}.", **values))
    return [log.write(league, each) for each in news]
