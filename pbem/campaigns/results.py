"""Score and close a round whose games have all ended."""

from engine.messages import Message
from pbem.campaigns import notify, reports, scoring
from pbem.campaigns.league import League
from pbem.games import results
from pbem.games.match import Match
from pbem.store.models import Entry, Membership, Round, Stage, Status


def close_round(league: League, played: Round) -> None:
    campaign, options, now = league.campaign, league.options, league.work.now
    for game in dict.fromkeys(entry.game for entry in list(played.entries)):
        if game.status == Status.FINISHED:
            _score(league, played, Match(league.work, game))
    played.closed_at, campaign.due_at = now, None
    if campaign.stage != Stage.ENDED:
        goes_on = not played.final and played.number < options.rounds + options.final
        campaign.stage = Stage.BETWEEN_ROUNDS if goes_on else Stage.BETWEEN_SEASONS
        if goes_on and options.next_round == "automatic":
            campaign.due_at = now + options.interval
    league.work.db.flush()
    reports.send(league, played)
    _remove_dropouts(league, played)


def _score(league: League, played: Round, match: Match) -> None:
    """A seat's result is its last holder's, if they are on the roster and had no other seat."""
    for faction, finish in results.finishes(match).items():
        tenure = match.seat(faction).tenure
        member = league.member_of(tenure.person) if tenure else None
        entry = next((each for each in played.entries if each.member is member), None)
        if entry is None and member and member.state == Membership.PLAYING:
            entry = Entry(member=member, game=match.game, faction=faction, substitute=True)
            played.entries.append(entry)
        if entry and entry.game is match.game and entry.faction == faction:
            entry.place, entry.won = finish.place, finish.won
            entry.score, entry.strongholds = finish.score, finish.strongholds
            entry.twelfths = scoring.twelfths(league.options, finish, len(match.game.seats))


def _remove_dropouts(league: League, played: Round) -> None:
    """Take those who gave up their seat off the roster, or the next draw would seat them again."""
    for entry in played.entries:
        member = entry.member
        seated = Match(league.work, entry.game).tenure_of(member.person)
        if (
            not seated
            and member.state == Membership.PLAYING
            and league.campaign.stage != Stage.ENDED
        ):
            member.state = Membership.LEFT
            text = Message(
                "You did not finish your game in {name}, so you will not be drawn again. "
                'You keep your points. To play on, reply "campaign join".',
                name=league.campaign.name,
            )
            notify.tell(league, member.person, text)
