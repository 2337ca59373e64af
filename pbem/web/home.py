"""The front page: a player's games, or a welcome for someone who is not signed in."""

from functools import cache
from random import Random

from flask import Blueprint, render_template
from markupsafe import Markup

import engine
from engine.bots import BOTS
from engine.chance import SEED_BYTES
from engine.messages import Message
from pbem import i18n, maps
from pbem.campaigns import organising
from pbem.campaigns.acts import approvals
from pbem.lobby import joining
from pbem.store.models import Status
from pbem.web.context import anyone, service
from pbem.web.game_summary import GameSummary, card

pages = Blueprint("home", __name__)
_GROUPS = (
    Message("Waiting for you"),
    Message("Under way"),
    Message("Gathering players"),
    Message("Over"),
)


@pages.get("/")
def front() -> str:
    with service().reading() as work:
        if (person := anyone(work)) is None:
            return render_template("welcome.html", map=_sample_map(i18n.current().code))
        games = [card(match, person) for match in joining.games_of(work, person)]
        leagues = [(each.id, each.name) for each in organising.invited_to(work, person)]
        proposals = [
            (
                league.campaign.id,
                league.campaign.name,
                each.number,
                approvals.describe(league, each),
            )
            for league in organising.with_proposals(work, person)
            for each in approvals.awaiting(league, person)
        ]
    games.sort(key=lambda each: each.due.seconds if each.due else float("inf"))
    groups = {title: [each for each in games if _group(each) == title] for title in _GROUPS}
    return render_template("my_games.html", groups=groups, leagues=leagues, proposals=proposals)


def _group(game: GameSummary) -> Message:
    if game.task or game.offer or game.vote:
        return _GROUPS[0]
    return _GROUPS[
        1 if game.status == Status.RUNNING else 2 if game.status == Status.INVITING else 3
    ]


@cache
def _sample_map(language: str) -> Markup:
    """The map of a game of four bots after two rounds. `language` is only the cache's key."""
    pack, dice = engine.default_pack(), Random(0)
    game = engine.Game.start(pack, engine.Options(tuple(pack.factions)), bytes(SEED_BYTES))
    while game.requests and game.view(None).public.round < 3:
        game.resolve({key: BOTS["steady"](game.view(key), dice) for key in game.requests})
    return Markup(maps.draw_svg(game.view(None)))
