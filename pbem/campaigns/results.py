"""Score and close a round whose games have all ended."""

from engine.messages import Message
from pbem.campaigns import knockout, log, notify, promotion, reports, scoring
from pbem.campaigns.league import League
from pbem.campaigns.standings import by_division, standings
from pbem.games import results
from pbem.games.match import Match
from pbem.store.models import Entry, Member, Membership, Round, Stage, Status


def close_round(league: League, played: Round) -> None:
    campaign, now = league.campaign, league.work.now
    for game in dict.fromkeys(entry.game for entry in list(played.entries)):
        if game.status == Status.FINISHED:
            _score(league, played, Match(league.work, game))
    played.closed_at = now
    league.work.db.flush()
    if played.through and not played.final:
        knockout.send_through(league, played)
    if campaign.stage != Stage.ENDED:
        goes_on = _season_goes_on(league, played)
        campaign.stage = Stage.BETWEEN_ROUNDS if goes_on else Stage.BETWEEN_SEASONS
        league.plan_next_round()
    report(league, played)
    _remove_dropouts(league, played)


def _season_goes_on(league: League, played: Round) -> bool:
    if played.final:
        return False
    if played.through:
        return len(knockout.still_in(played)) > 1
    return played.number < league.options.rounds + league.options.final


def report(league: League, played: Round) -> None:
    """Log and mail the standings, and after a season, carry out and tell who changes division."""
    rows = standings(league)
    for division in by_division(rows):
        log.write(league, reports.headline(league, played, rows, division))
    is_over = league.campaign.stage == Stage.BETWEEN_SEASONS
    reports.send(league, played, promotion.carry_out(league) if is_over else [])


def end_by_walkover(league: League) -> bool:
    """End a knockout's season if those who went through have left, all but one or none."""
    rounds = league.rounds()
    if league.campaign.stage != Stage.BETWEEN_ROUNDS or not rounds[-1].through:
        return False
    playing = {member.id for member in league.players}
    if len(knockout.still_in(rounds[-1]) & playing) > 1:
        return False
    for entry in rounds[-1].entries:
        entry.goes_through &= entry.member_id in playing
    rounds[-1].byes = [bye for bye in rounds[-1].byes if bye.member_id in playing]
    league.campaign.stage, league.campaign.starts_at = Stage.BETWEEN_SEASONS, None
    report(league, rounds[-1])
    return True


def _score(league: League, played: Round, match: Match) -> None:
    """A seat's result is its last holder's, if they are on the roster and had no other seat."""
    division = next(each.division for each in played.entries if each.game is match.game)
    for faction, finish in results.finishes(match).items():
        tenure = match.seat(faction).tenure
        member = league.member_of(tenure.person) if tenure else None
        entry = next((each for each in played.entries if each.member is member), None)
        if entry is None and member and _may_earn(league, played, member, division):
            entry = Entry(member=member, game=match.game, faction=faction, substitute=True)
            entry.division = member.division = division
            played.entries.append(entry)
        if entry and entry.game is match.game and entry.faction == faction:
            entry.place, entry.won = finish.place, finish.won
            entry.score, entry.strongholds = finish.score, finish.strongholds
            entry.twelfths = scoring.twelfths(league.options, finish, len(match.game.seats))


def _may_earn(league: League, played: Round, substitute: Member, division: int) -> bool:
    """A bye counts as a seat. In a knockout or another division, a substitute only plays."""
    has_bye = any(bye.member_id == substitute.id for bye in played.byes)
    belongs = league.options.divisions == 1 or substitute.division in (None, division)
    is_playing = substitute.state == Membership.PLAYING
    return is_playing and belongs and not has_bye and not played.through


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
            notify.tell(league, member.person, notify.ROSTER_TOPIC, text)
