"""What an act is meant for. A form or a proposal holds this, and is refused if it has changed."""

from hashlib import sha256

from pbem.campaigns.league import League


def digest(*facts: object) -> str:
    return sha256(repr(facts).encode()).hexdigest()[:12]


def always(league: League) -> str:
    return ""


def season(league: League) -> str:
    return f"season {league.campaign.season}"


def coming_round(league: League) -> str:
    return f"{len(league.campaign.rounds)} drawn"


def this_round(league: League) -> str:
    return f"{coming_round(league)}, {league.campaign.stage}"


def this_draw(league: League) -> str:
    """The draw follows from these, so it is the one that was looked at."""
    campaign, players = league.campaign, [(each.id, each.division) for each in league.players]
    drawn = digest(players, campaign.draw, campaign.apart, these_options(league))
    return f"{this_round(league)}, {drawn}"


def these_options(league: League) -> str:
    return digest(sorted(league.campaign.options.items()))


def these_pauses(league: League) -> str:
    now = league.work.now
    left = [each for each in league.campaign.pauses if not each.is_over(now)]
    return digest([each.start.timestamp() for each in left])
