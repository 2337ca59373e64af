"""Who may moderate a game, and when they may see its secrets."""

from dataclasses import dataclass
from typing import Self

from engine.messages import Message, Text
from engine.report import briefing
from pbem import people
from pbem.errors import Refusal
from pbem.games import history, leagues, notify
from pbem.games.match import Match
from pbem.store.models import Person, Status


@dataclass(frozen=True)
class Moderator:
    title: Text
    person: Person | None
    plays: bool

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
        return cls(title, person, match.tenure_of(person) is not None)

    @classmethod
    def operator(cls, match: Match) -> Self:
        """The operator, for acts from the command line."""
        address = people.find_address(match.work, match.work.settings.operator or "")
        person = address.person if address else None
        return cls(Message("The operator"), person, match.tenure_of(person) is not None)


def _moderates_league(match: Match, person: Person) -> bool:
    if campaign := leagues.campaign_of(match):
        return person in leagues.moderators_of(campaign)
    return person.id == match.game.campaign_moderator_id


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
    """Log and mail a look at a live game's secrets. A moderator who plays is refused."""
    if match.game.status in (Status.INVITING, Status.RUNNING):
        check_outsider(match, moderator)
        notice = Message("{actor} looked at {what}.", actor=moderator.title, what=what)
        notify.tell_all(match, history.log_act(match, moderator.title, notice))


def check_outsider(match: Match, moderator: Moderator) -> None:
    if moderator.plays and match.game.status in (Status.INVITING, Status.RUNNING):
        raise Refusal("You play in this game, so you cannot see its secrets or its mail.")
