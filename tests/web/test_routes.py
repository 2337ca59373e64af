"""Every route, as every role. A new route needs a row in `ROUTES`."""

import html
import json
import re
import sqlite3
from dataclasses import dataclass, field

import pytest
from sqlalchemy import select

from engine import default_pack
from pbem import people
from pbem.addresses import Mailbox
from pbem.campaigns import acts, organising
from pbem.lobby import joining
from pbem.lobby.creation import Entrant, Proposal
from pbem.store.models import Row
from tests.club import ANN, BOB, CAT
from tests.web.visitors import Visitor, api_token

# The owner plays the Atreides in game 1, and hosts game 2, which has not begun.
ROLES = {"stranger": None, "spectator": CAT, "rival": BOB, "owner": ANN}
ALL, PLAYERS, NOBODY = (200,) * 4, (303, 200, 200, 200), (303,) * 4
BY_TOKEN = (401, 200, 200, 200)
SEATED, REFUSED, FORBIDDEN = (303, 403, 303, 303), (303, 403, 422, 422), (303, 403, 403, 403)


@dataclass
class Route:
    """`get` and `post` are the status for each role. A `keyed` path has its own secret.

    `moderated` holds the statuses instead when spectator and rival both moderate game 1.
    """

    path: str
    get: tuple | None = None
    post: tuple | None = None
    data: dict = field(default_factory=dict)
    keyed: bool = False
    moderated: tuple | None = None


ROUTES = {
    "static": [Route("/static/site.css", ALL)],
    "assets.font": [Route("/fonts/map.ttf", ALL)],
    "health.alive": [Route("/healthz", ALL)],
    "health.ready": [Route("/readyz", ALL)],
    "health.figures": [Route("/metrics", (404,) * 4)],
    "webhooks.mailgun": [Route("/hooks/mailgun/mime", post=(404,) * 4, keyed=True)],
    "webhooks.postmark": [Route("/hooks/postmark", post=(404,) * 4, keyed=True)],
    "webhooks.raw": [Route("/hooks/raw", post=(404,) * 4, keyed=True)],
    "webhooks.ping": [Route("/hooks/ping", post=(404,) * 4, keyed=True)],
    "home.front": [Route("/", ALL)],
    "manual.read": [Route(f"/manual/{name}", ALL) for name in ("playing", "rules", "orders")],
    "signing_in.ask": [
        Route("/sign-in", ALL, (303, 303, 303, 429), {"email": "nobody@players.test"})
    ],
    "signing_in.enter": [Route("{sign_in}", ALL, (303, 410, 410, 410))],
    "signing_in.leave": [Route("/sign-out", post=NOBODY)],
    "lobby.open_games": [Route("/lobby", ALL)],
    "lobby.new_game": [Route("/games/new", PLAYERS, (303, 422, 422, 422))],
    "lobby.join_by_link": [Route("{join}", (200, 200, 200, 303), (303, 303, 303, 422))],
    "seats.by_link": [Route("/seat/1-" + "0" * 24, (404,) * 4, (404,) * 4)],
    "lobby.join": [Route("/games/2/join", post=(303, 422, 422, 422))],
    "lobby.leave": [Route("/games/2/leave", post=(303, 422, 422, 303))],
    "lobby.call_off": [Route("/games/2/call-off", post=(303, 422, 422, 303))],
    "lobby.offer_seat": [
        Route(
            "/games/2/seats",
            None,
            (303, 422, 422, 303),
            {"faction": "imperium", "player": "steady"},
        )
    ],
    "games.game": [
        Route("/games/1", PLAYERS, (303, 403, 200, 200), {"wait": "{wait}", "action": "preview"}),
        Route("/games/1", None, (303, 403, 200, 200), {"wait": "{wait}", "action": "hint"}),
        Route("/games/2", PLAYERS),
        Route("/games/99999999999999999999", (404,) * 4),
    ],
    "games.version": [Route("/games/1/pulse", PLAYERS)],
    "games.replay_step": [
        *(Route(f"/games/1/replay?step={step}", PLAYERS) for step in (0, 1)),
        Route("/games/1/replay?step=1&as=mine", (303, 403, 200, 200)),
        Route("/games/1/replay?step=1&as=all", (303, 403, 403, 403)),
    ],
    "games.record": [Route("/games/1/record.json", PLAYERS)],
    "games.resign": [Route("/games/1/resign", post=(303, 403, 422, 422))],
    "campaigns.index": [Route("/campaigns", PLAYERS)],
    "campaigns.new": [Route("/campaigns/new", PLAYERS, (303, 422, 422, 422))],
    "campaigns.show": [
        Route("/campaigns/1", (303, 403, 200, 200), (303, 403, 303, 303), {"act": "join"}),
        Route("/campaigns/99999999999999999999", (303, 404, 404, 404)),
    ],
    "campaigns.manage": [
        Route("/campaigns/1/manage", (303, 403, 403, 200), (303, 403, 403, 303), {"act": "end"})
    ],
    **{
        f"campaigns.{page}": [
            Route(f"/campaigns/1/{page}", seen, (303, 403, refused, 422), {"act": "resume"})
        ]
        for page, seen, refused in (
            ("tables", (303, 403, 200, 200), 422),
            ("log", (303, 403, 200, 200), 422),
            ("draw", (303, 403, 403, 200), 403),
        )
    },
    "campaigns.spreadsheet": [Route("/campaigns/1/standings.csv", (303, 403, 200, 200))],
    "playing.ahead": [
        Route("/games/1/ahead", None, SEATED, {"wait": "{wait}", "text": "always buy 0"}),
        Route("/games/1/ahead", None, (303, 403, 422, 303), {"cancel": "1"}),
        Route("/games/2/ahead", None, (303, 403, 403, 409)),
    ],
    "playing.time": [Route("/games/1/time", None, SEATED, {"action": "pause"})],
    "playing.ending": [Route("/games/1/ending", post=REFUSED)],
    "playing.vote": [Route("/games/1/vote", post=REFUSED)],
    "playing.write": [Route("/games/1/press", None, SEATED, {"to_all": "all", "text": "Hello"})],
    "playing.mute": [Route("/games/1/press/mute", None, SEATED, {"faction": "atreides"})],
    "playing.report": [Route("/games/1/press/report", post=REFUSED)],
    "moderating.show_desk": [Route("/desk", PLAYERS)],
    "moderating.dismiss": [Route("/desk/dismiss", post=(303, 422, 422, 422))],
    "moderating.show": [
        Route("/games/1/moderate", FORBIDDEN, moderated=(303, 200, 200, 403)),
        Route("/games/2/moderate", (303, 403, 403, 200)),
    ],
    "moderating.act": [
        Route("/games/1/moderate", None, FORBIDDEN, data, moderated=(303, 303, playing, 403))
        for data, playing in (
            ({"act": "extend", "span": "1h"}, 303),
            ({"act": "order", "faction": "atreides", "text": "pass move"}, 422),
        )
    ],
    "chat.show": [Route("/games/1/chat", (303, 403, 200, 200), moderated=(303, 200, 200, 200))],
    "chat.change": [
        Route("/games/1/chat", None, REFUSED, {"url": "Xyzzy"}),
        Route("/games/1/chat", None, SEATED, {"remove": "on"}),
    ],
    "calendar.change": [Route("/settings/calendar", post=NOBODY)],
    "calendar_feed.read": [Route("/calendar/1-" + "0" * 24 + ".ics", (404,) * 4)],
    "settings.vacation": [Route("/settings/vacation", None, NOBODY, {"span": "1d"})],
    "settings.waiting_list": [Route("/settings/waiting-list", post=NOBODY)],
    "settings.show": [Route("/settings", PLAYERS)],
    "settings.save_profile": [Route("/settings/profile", None, NOBODY, {"zone": "UTC"})],
    "settings.addresses": [
        Route("/settings/addresses", None, (303, 422, 422, 422), {"remove": ANN})
    ],
    "settings.make_token": [Route("/settings/tokens", None, NOBODY, {"label": "bot"})],
    "settings.revoke_token": [Route("/settings/tokens/revoke", post=NOBODY)],
    "settings.my_data": [Route("/settings/my-data.json", PLAYERS)],
    "settings.delete": [Route("/settings/delete", post=(303, 422, 422, 422))],
    "links.order_form": [
        Route("{orders}", ALL, ALL, {"action": "preview"}, keyed=True),
        Route("/orders/1-" + "0" * 24, (404,) * 4, (404,) * 4, keyed=True),
    ],
    "links.unsubscribe": [Route("{unsubscribe}", ALL, ALL, keyed=True)],
    "openapi.spec": [Route("/api/v1/openapi.json", ALL)],
    "api.games": [Route("/api/v1/games", BY_TOKEN)],
    "api.game": [Route("/api/v1/games/1", BY_TOKEN)],
    **{
        f"api.{name}": [Route(f"/api/v1/games/1/{name}", BY_TOKEN)]
        for name in ("view", "requests", "choices", "log")
    },
    "api.submit": [
        Route("/api/v1/games/1/orders", None, (401, 403, 409, 409), {"wait": 0, "text": ""})
    ],
}
# The only pages that may name any card.
NO_GAME = ("/manual/", "/fonts/", "/static/")


class Walk:
    def __init__(self, club):
        self.club = club
        club.begin_at("ship and move")
        with club.service.work() as work:
            people.register(work, Mailbox("Cat", CAT))
            entrants = [Entrant(Mailbox("", ANN), None, "atreides"), Entrant(faction="imperium")]
            proposal = Proposal("Next", [*entrants, Entrant(), Entrant()])
            join = joining.join_link(
                joining.host_game(work, people.find_address(work, ANN).person, proposal)
            )
            ann, bob = (people.find_address(work, who).person for who in (ANN, BOB))
            league = organising.found(work, "League", ann, {"sign_up": "open"}, default_pack())
            acts.act(league, bob, "join")
            acts.act(league, ann, "set", "sign_up=invited")
        prompt = club.prompt(ANN)
        club.reply(ANN, "ship 3 to Tsimpo 12\nalways storm 2", to=prompt)
        self.visitors = {
            role: Visitor(club).sign_in(who) if who else Visitor(club)
            for role, who in ROLES.items()
        }
        self.tokens = {role: api_token(club, who) for role, who in ROLES.items() if who}
        with club.match() as match:
            self.secrets = self._secrets(match)
            self.blanks = {
                "wait": match.game.open_wait_id,
                "join": join.removeprefix(club.settings.base_url),
                "orders": club.link(prompt, "/orders/"),
                "unsubscribe": club.link(prompt, "/unsubscribe/"),
            }
        self.blanks["sign_in"] = Visitor(club).ask_for_link(CAT)

    def appoint(self):
        """The spectator becomes a moderator who does not play, and the rival one who does."""
        with self.club.locked() as match:
            cat, bob = (people.find_address(match.work, who).person for who in (CAT, BOB))
            match.game.moderator, match.game.campaign_moderator = cat, bob

    def _secrets(self, match):
        """Words that only one role may read. The seed is nobody's."""
        known = {}
        for role, faction in (("owner", "atreides"), ("rival", "harkonnen")):
            held = match.view(match.seat(faction)).secrets
            own = match.setting.factions[faction].leaders
            known[role] = {*held.battle_cards, *held.market_cards, ROLES[role]}
            known[role] |= {f"traitor: {name}" for name in held.traitors[:1] if name not in own}
        known["owner"] |= {"ship 3 to Tsimpo 12", "always storm 2"}
        # "Shield" is in the name of a territory too.
        shared = known["owner"] & known["rival"] | {"Shield"}
        return {role: words - shared for role, words in known.items()} | {"": {match.game.seed}}

    def send(self, role, method, route, csrf=True):
        visitor, path = self.visitors[role], route.path.format(**self.blanks)
        if path.startswith("/api/"):
            headers = {"Authorization": f"Bearer {self.tokens[role]}"} if ROLES[role] else {}
            return visitor.client.open(path, method=method, headers=headers, json=route.data)
        data = {name: value.format(**self.blanks) for name, value in route.data.items()}
        if method == "POST" and csrf:
            data["csrf_token"] = visitor.get("/sign-in").value("csrf_token")
        return visitor.client.open(path, method=method, data=data if method == "POST" else None)

    def leaks(self, role, route, response):
        if route.path.startswith(NO_GAME):
            return []
        text = response.get_data(as_text=True)
        if route.path.endswith("record.json") and response.status_code == 200:
            text = json.dumps(response.json | {"pack": ""})
        reader, text = "owner" if route.keyed else role, html.unescape(text)
        others = (
            word for whose, words in self.secrets.items() if whose != reader for word in words
        )
        return [word for word in others if word in text and word not in route.data.values()]

    def database(self):
        with self.club.service.reading() as work:
            return [work.db.execute(select(table)).all() for table in Row.metadata.sorted_tables]


@pytest.fixture
def walk(club):
    return Walk(club)


def routes(method):
    return [route for each in ROUTES.values() for route in each if getattr(route, method)]


def test_every_route_is_in_the_table(club):
    rules = Visitor(club).client.application.url_map.iter_rules()
    served = {(r.endpoint, m.lower()) for r in rules for m in r.methods - {"HEAD", "OPTIONS"}}
    listed = {
        (name, m)
        for name, each in ROUTES.items()
        for r in each
        for m in ("get", "post")
        if getattr(r, m)
    }
    assert served == listed


def test_no_get_changes_anything_or_shows_a_secret(walk):
    before = walk.database()
    for route in routes("get"):
        for role, status in zip(ROLES, route.get, strict=True):
            with walk.send(role, "GET", route) as response:
                assert (response.status_code, walk.leaks(role, route, response)) == (status, []), (
                    role,
                    route,
                )
                assert "default-src 'none'" in response.headers["Content-Security-Policy"]
                assert response.headers["Referrer-Policy"] == "no-referrer"
                assert walk.send(role, "HEAD", route).status_code == status
    assert walk.database() == before


def test_a_moderator_gets_the_acts_and_no_secret_with_them(walk):
    walk.appoint()
    about_the_game = [route for route in routes("get") if re.search("/games/1|/desk", route.path)]
    steps = [("GET", route, route.moderated or route.get) for route in about_the_game]
    steps += [("POST", route, route.moderated) for route in routes("post") if route.moderated]
    for method, route, statuses in steps:
        for role, status in list(zip(ROLES, statuses, strict=True))[1:3]:
            response = walk.send(role, method, route)
            found = (response.status_code, walk.leaks(role, route, response))
            assert found == (status, []), (role, route)
        if route.moderated:
            assert walk.send("owner", method, route).status_code == statuses[3]


def test_the_walk_would_see_a_leak(walk):
    route = ROUTES["games.game"][0]
    leaked = walk.leaks("rival", route, walk.send("owner", "GET", route))
    assert {"ship 3 to Tsimpo 12", "always storm 2"} < set(leaked)


def test_no_form_is_taken_without_its_csrf_token(walk):
    before = walk.database()
    for route in routes("post"):
        if not route.keyed and not route.path.startswith("/api/"):
            assert walk.send("owner", "POST", route, csrf=False).status_code == 400, route
    assert walk.database() == before


def test_a_cookie_is_no_key_to_the_api(walk):
    assert walk.visitors["owner"].client.get("/api/v1/games/1/view").status_code == 401


def test_each_role_may_post_only_what_is_theirs(walk):
    """Database and cookies are put back after each route."""
    with walk.club.service.database.engine.connect() as connection:
        live = connection.connection.driver_connection
        saved = sqlite3.connect(":memory:")
        live.backup(saved)
        cookies = {
            role: each.client.get_cookie("__Host-pbem") for role, each in walk.visitors.items()
        }
        for route in routes("post"):
            for role, status in zip(ROLES, route.post, strict=True):
                response = walk.send(role, "POST", route)
                assert (response.status_code, walk.leaks(role, route, response)) == (status, []), (
                    role,
                    route,
                )
                client = walk.visitors[role].client
                client.set_cookie("__Host-pbem", cookies[role].value if cookies[role] else "")
            saved.backup(live)
        saved.close()
