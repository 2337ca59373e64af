"""A campaign at the club, run from the command line."""

from contextlib import contextmanager

from click.testing import CliRunner
from sqlalchemy import select, update

from pbem.campaigns.league import League
from pbem.campaigns.standings import standings
from pbem.cli import COMMANDS, LazyGroup
from pbem.cli.context import Wiring
from pbem.games import moderators
from pbem.moderation import acts
from pbem.store.models import Game, Person

NAMES = "Ann Bob Cat Dan Eve Fay Gus Hal Ivy Jon Kim Lou Max Ned Oda Pia".split()
MODERATOR = "mod@players.test"


def address(name):
    return f"{name.lower()}@players.test"


def run(club, *arguments):
    wiring = Wiring(lambda: club.service, lambda service: "")
    arguments = ["campaign", *map(str, arguments)]
    return CliRunner().invoke(LazyGroup(COMMANDS), arguments, obj=wiring, catch_exceptions=False)


def done(club, *arguments):
    result = run(club, *arguments)
    assert result.exit_code == 0, result.output
    return result.stdout


def read_plain_text(club):
    with club.service.work() as work:
        work.db.execute(update(Person).values(text_only=not club.html))


def enrol(club, names):
    done(club, "invite", 1, *(f"{name} <{address(name)}>" for name in names))
    read_plain_text(club)
    for name in names:
        club.reply(address(name), "accept")


def found(club, players=4, *options):
    done(club, "create", "Landsraad", "--moderator", MODERATOR, *options)
    enrol(club, NAMES[:players])


def campaign_mail(club, who):
    return [mail for mail in club.inbox(who) if mail.message["Subject"].startswith("[Landsraad]")]


def say(club, who, typed):
    """Reply to the campaign's latest mail."""
    return club.reply(who, typed, to=campaign_mail(club, who)[-1])


@contextmanager
def league_of(club):
    with club.service.reading() as work:
        yield League.read(work, 1)


def table(club, season=None):
    with league_of(club) as league:
        return [(row.rank, str(row.name), row.twelfths / 12) for row in standings(league, season)]


def seats(club):
    """The latest round's, by name."""
    with league_of(club) as league:
        entries = league.rounds()[-1].entries
        return {each.member.person.name: (each.game_id, each.faction) for each in entries}


def tables(club):
    """The names at each table of the latest round."""
    seated = seats(club)
    games = sorted({game for game, _ in seated.values()})
    return [{name for name in seated if seated[name][0] == game} for game in games]


def game_count(club):
    return len(club.column(select(Game.id)))


def moderate(club, game_id, text):
    with club.locked(game_id) as match:
        acts.act(match, moderators.Moderator.operator(match), text)


def finish_in_order(club, *names):
    """Spice puts them in this order, and the round is closed."""
    seated = seats(club)
    for place, name in enumerate(names):
        game_id, faction = seated[name]
        moderate(club, game_id, f"correct {faction} spice {90 - 20 * place} because of the test")
    done(club, "close", 1)
