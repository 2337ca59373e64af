"""Who may moderate a game, and when they may see its secrets."""

from dataclasses import dataclass
from typing import Self

from sqlalchemy import select

from engine.messages import Message, Text
from engine.report import briefing
from pbem import people
from pbem.errors import Refusal
from pbem.games import history, leagues, notify
from pbem.games.match import Match
from pbem.store.models import LogRow, Person, Status


@dataclass(frozen=True)
class Moderator:
    """With a stake, they cannot alone shorten another's time, stop play long or change a result."""

    title: Text
    person: Person | None
    has_stake: bool

    @classmethod
    def of(cls, match: Match, person: Person | None) -> Self:
        """The person as this game's moderator. Raises `Refusal` if they may not moderate it."""
        game = match.game
        if person and person.id == game.moderator_id:
            title = Message("The moderator")
        elif person and _moderates_league(match, person):
            title = Message("The campaign's moderator")
        elif person and people.is_operator(match.work, person):
            title = Message("The operator")
        else:
            raise Refusal("You do not moderate game {number}.", number=game.id)
        return cls(title, person, has_stake(match, person))

    @classmethod
    def operator(cls, match: Match) -> Self:
        """The operator, for acts from the command line."""
        address = people.find_address(match.work, match.work.settings.operator or "")
        person = address.person if address else None
        return cls(Message("The operator"), person, has_stake(match, person))


def _moderates_league(match: Match, person: Person) -> bool:
    if campaign := leagues.campaign_of(match):
        return person in leagues.moderators_of(campaign)
    return person.id == match.game.campaign_moderator_id


def has_stake(match: Match, person: Person | None) -> bool:
    """Whether the person holds or has held a seat in this game, or plays in its league."""
    tenures = (tenure for seat in match.game.seats for tenure in seat.tenures)
    seated = person is not None and any(each.person_id == person.id for each in tenures)
    return seated or has_league_stake(match, person)


def has_league_stake(match: Match, person: Person | None) -> bool:
    """Whether the person plays in this game's league this season, in any division or table."""
    campaign = leagues.campaign_of(match) if person else None
    return campaign is not None and leagues.has_stake(campaign, person)


def moderates(match: Match, person: Person | None) -> bool:
    try:
        Moderator.of(match, person)
    except Refusal:
        return False
    return True


def secret_lines(match: Match) -> list[Text]:
    """Every faction's secrets. Whoever shows them must `look` first."""
    return [
        Message(
            "{faction}, {title:lower}: {lines:semicolon}",
            faction=match.name(seat),
            title=title,
            lines=lines,
        )
        for seat in match.game.seats
        for title, lines in briefing.secrets(match.view(seat))
    ]


def look(match: Match, moderator: Moderator, what: Text) -> None:
    """Log and mail a look at a live game's secrets. A moderator with a stake is refused."""
    if match.game.status in (Status.INVITING, Status.RUNNING):
        check_outsider(match, moderator)
        notice = Message("{actor} looked at {what}.", actor=moderator.title, what=what)
        notify.tell_all(match, history.log_act(match, moderator.title, notice))


def check_outsider(match: Match, moderator: Moderator) -> None:
    if moderator.has_stake and match.game.status in (Status.INVITING, Status.RUNNING):
        raise Refusal(
            "You play in this game or its league, so you cannot see its secrets or its mail."
        )


def holds_pause(match: Match) -> bool:
    """Whether the game is paused by a moderator without a stake, so that no player can resume it.

    A database of the first release can hold a pause by a moderator who plays.
    """
    game = match.game
    if not game.paused_by_moderator:
        return False
    pausing = (LogRow.game_id == game.id, LogRow.notice == LogRow.actor + " paused the game.")
    actor = match.work.db.scalar(select(LogRow.actor).where(*pausing).order_by(LogRow.id.desc()))
    operator = Moderator.operator(match).person
    people_in_charge = filter(None, (game.moderator, game.campaign_moderator, operator))
    in_charge = (Moderator.of(match, each) for each in people_in_charge if moderates(match, each))
    return not any(each.has_stake and str(each.title) == actor for each in in_charge)
