"""Start a round: create a game for each table of its draw, with the leaders' handicap."""

from engine.messages import Message
from pbem.addresses import Mailbox
from pbem.campaigns import drawing, log, notify, reports, scoring
from pbem.campaigns.league import League
from pbem.campaigns.standings import by_division
from pbem.clock import time_text
from pbem.games import history
from pbem.games.seats import STAND_IN
from pbem.lobby.creation import LONGEST_NAME, Entrant, Proposal, create_game
from pbem.store.models import Entry, Member, Round, Stage
from pbem.store.shapes import Bye


def start_round(league: League) -> Round:
    campaign, options = league.campaign, league.options
    league.check_not_paused()
    coming = drawing.next_round(league)
    draw, campaign.plan = drawing.draw(league, coming)
    if coming.season != campaign.season:
        campaign.season, campaign.delay_seconds = coming.season, 0
    members = {member.id: member for member in campaign.members}
    earned = 0 if options.is_knockout else scoring.for_a_bye(options)
    started = Round(
        season=coming.season,
        number=coming.number,
        final=coming.final,
        ends_at=league.work.now + options.round_length,
        tie_breaks=list(options.tie_breaks),
        byes=[Bye(each, coming.field[each], earned) for each in draw.byes],
        through=options.through if options.is_knockout else None,
    )
    campaign.rounds.append(started)
    for member_id, division in coming.field.items():
        members[member_id].division = division
    for index, table in enumerate(draw.tables, 1):
        seated = {faction: members[member_id] for faction, member_id in table.seats.items()}
        bots = drawing.bots_at(league, draw, table)
        _create_game(league, started, index, seated, bots, _leaders(coming, table.division))
    campaign.stage, campaign.draw, campaign.starts_at = Stage.PLAYING, None, None
    log.write(league, reports.has_begun(started))
    for bye in started.byes:
        notify.tell(
            league,
            members[bye.member_id].person,
            Message("You have a bye"),
            reports.bye_text(league, started, bye),
        )
    return started


def _leaders(coming: drawing.NextRound, division: int) -> set[int]:
    """Nobody leads while all are level."""
    rows = by_division(coming.rows).get(division, [])
    return {row.member.id for row in rows if rows[0].rank == row.rank != rows[-1].rank}


def _create_game(
    league: League,
    started: Round,
    index: int,
    seated: dict[str, Member],
    bots: int,
    leaders: set[int],
) -> None:
    campaign, options = league.campaign, league.options
    entrants = [
        Entrant(
            Mailbox("", seated[faction].person.addresses[0].email),
            faction=faction,
            handicap=options.handicap if seated[faction].id in leaders else 0,
        )
        for faction in league.pack.factions
        if faction in seated
    ]
    table = "final" if started.final else f"R{started.number} T{index}"
    division = next(iter(seated.values())).division or 1
    if started.final and options.divisions > 1:
        table = f"D{division} final"
    suffix = f" S{started.season} {table}"
    proposal = Proposal(
        campaign.name[: LONGEST_NAME - len(suffix)] + suffix,
        [*entrants, *[Entrant(bot=STAND_IN)] * bots],
        options.terms,
        options.pace,
        options.market_hand,
        pack=league.pack,
        campaign_moderator=campaign.moderator,
        agreed=True,
    )
    match = create_game(league.work, proposal)
    ends_at = league.after_pauses(started.ends_at, league.work.now) or started.ends_at
    notice = Message(
        "This game is in {round} of {name}. "
        "If it is not over by {time}, it is scored as it stands.",
        round=reports.title(started),
        name=campaign.name,
        time=time_text(ends_at, "UTC", league.work.now),
    )
    history.announce(match, notice)
    for entrant in entrants:
        if entrant.faction and entrant.handicap:
            notice = Message(
                "The {faction} lead, and start with {spice} spice less.",
                faction=match.setting.name(entrant.faction),
                spice=entrant.handicap,
            )
            history.announce(match, notice)
    started.entries += [
        Entry(member=member, game=match.game, faction=faction, division=division)
        for faction, member in seated.items()
    ]
