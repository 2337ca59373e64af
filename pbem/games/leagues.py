"""What a game needs to know of the campaign that it is played in. It takes no campaign lock."""

from datetime import datetime

from sqlalchemy import ColumnElement, select

from pbem.games.match import Match
from pbem.store.models import Campaign, CoModerator, Entry, Game, Membership, Person, Round


def campaign_of(match: Match) -> Campaign | None:
    query = select(Campaign).join(Round).join(Entry).where(Entry.game_id == match.game.id)
    return match.work.db.scalar(query.limit(1))


def moderators_of(campaign: Campaign) -> list[Person]:
    """The moderator, and then the co-moderators."""
    return [*filter(None, [campaign.moderator]), *(each.person for each in campaign.co_moderators)]


def co_moderated_by(person: Person) -> ColumnElement[bool]:
    """A filter for the games of the campaigns that this person helps to moderate."""
    theirs = select(CoModerator.campaign_id).where(CoModerator.person_id == person.id)
    return Game.id.in_(select(Entry.game_id).join(Round).where(Round.campaign_id.in_(theirs)))


def drawn_this_season(campaign: Campaign) -> set[int]:
    """The ids of the members who have had a seat or a bye."""
    rounds = [each for each in campaign.rounds if each.season == campaign.season]
    seated = {entry.member_id for each in rounds for entry in each.entries}
    return seated | {bye.member_id for each in rounds for bye in each.byes}


def has_stake(campaign: Campaign, person: Person | None) -> bool:
    """Whether a person is on the roster, or has had a seat or a bye this season.

    So leaving the roster does not make anyone neutral before the next season.
    """
    if person is None:
        return False
    member = next((each for each in campaign.members if each.person_id == person.id), None)
    if member and member.state == Membership.PLAYING:
        return True
    if member and member.id in drawn_this_season(campaign):
        return True
    # A substitute has no entry until the round closes.
    games = {entry.game for each in campaign.rounds if not each.closed_at for entry in each.entries}
    return any(
        tenure.person_id == person.id
        for game in games
        for seat in game.seats
        for tenure in seat.tenures
    )


def is_drawn_to(campaign: Campaign, person: Person | None, game: Game) -> bool:
    """Whether a person is on the roster, and the draw gave them a seat in this game."""
    drawn = (e.member for each in campaign.rounds for e in each.entries if e.game_id == game.id)
    return any(each.person is person and each.state == Membership.PLAYING for each in drawn)


def is_paused(campaign: Campaign, now: datetime) -> bool:
    return any(each.is_on(now) for each in campaign.pauses)


def is_paused_with_league(match: Match) -> bool:
    campaign = campaign_of(match)
    return campaign is not None and is_paused(campaign, match.work.now)


def has_pause_pending(match: Match) -> bool:
    """Whether a pause of the campaign has begun, and its job has yet to stop the games."""
    campaign, now = campaign_of(match), match.work.now
    pauses = campaign.pauses if campaign else []
    return any(each.start <= now and not each.stopped for each in pauses)
