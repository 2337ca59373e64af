"""Every mail and page, for readers of a pseudo-language, has no English left in it."""

import re
from datetime import timedelta
from pathlib import Path

import flask
import pytest
from jinja2 import Environment
from selectolax.lexbor import LexborHTMLParser
from sqlalchemy import event, select

import templates
from engine import Pace
from pbem import manual, people
from pbem.addresses import Mailbox
from pbem.campaigns.acts.table import ACTS
from pbem.campaigns.acts.views import VIEWS
from pbem.demo.post_office import Delivered
from pbem.mail.outgoing import rendering
from pbem.mailqueue import outbox
from pbem.moderation import desk
from pbem.store.models import Outbound, Person, Round
from tests.campaigns import leagues
from tests.club import ANN, BOB, CAT, DAN, OPERATOR
from tests.i18n import pseudo
from tests.operations.battles import example
from tests.web import visitors
from tests.web.test_routes import ROLES, Walk, routes
from tests.web.visitors import Visitor

SEATS = {"atreides": ANN, "harkonnen": BOB, "fremen": CAT, "imperium": DAN}
# The demo's inbox is for the operator who tries the program out.
NOT_FOR_READERS = {"demo_inbox.html"}
TOPICS = [heading.lower().lstrip("0123456789. ") for heading in manual.rule_sections()]
OWN_WORDS = [
    # The service's proper name.
    outbox.SERVICE_NAME,
    # Mail apps know a reply by this prefix, in any language.
    "Re:",
    *leagues.NAMES,
    *("Host", "Mod", "mod", "Sietch Club", "Landsraad", "League", "Next", "Hello", "Xyzzy"),
    *("xyzzy", "Arakeen", "arakeen", "shp 3 to", "test", "Paris", "pbem", "ARRAKIS"),
    # Words to type, where they are listed or quoted outside a whole order or command.
    # § stands for an address.
    *("all", "bot", "random", "steady", "search", "lasgun", "projectile, poison", "opposition"),
    *("weapon, defense, leader", "wins, strongholds, score", "Atreides spice 7", "Open House"),
    *("We start again on Monday", "with bot", "with link", "with §"),
    *("offer draw", "concede to", "concede", "rematch", "one thread on", "one thread off"),
    *("I'm back", "news", "undo", "vacation 3 to 10 January", "no", "poison", "projectile"),
    *(f"campaign {word}" for word in (*ACTS, *VIEWS, "standings")),
    *(f"campaign {each.example}" for each in ACTS.values() if "@" not in each.example),
    *("average", "rounds", "sign_up=invited"),
    *("language English", "language", "English", pseudo.CODE),
    # A language with no manual of its own gets the English one.
    *("Playing", "The rules", "Orders"),
    *(" ".join(text.split()) for text in manual.rules_about("6.6")),
    ", ".join(TOPICS[:-1]),
    TOPICS[-1],
]


class Readers:
    """Keeps what every reader is shown. Scripted players get it back in English."""

    def __init__(self):
        self.leftovers, self.templates = pseudo.Leftovers(OWN_WORDS), set()

    def read_page(self, app, response):
        if response.mimetype == "text/html" and not 300 <= response.status_code < 400:
            where = f"{flask.request.method} {flask.request.url_rule} ({response.status_code})"
            self.leftovers.look(pseudo.texts_in(response.get_data(as_text=True)), where)

    def read_mail(self, office):
        for mail in office.delivered:
            message, where = mail.message, f"mail {mail.text[:30]!r}"
            self.leftovers.look([str(message["Subject"]), str(message["From"])], where)
            text = message.get_body(("plain",)).get_content()
            self.leftovers.look(re.split(r"\n\s*\n|\n(?=- )", text), where)
            if html := message.get_body(("html",)):
                self.leftovers.look(pseudo.texts_in(html.get_content()), f"HTML {where}")

    def never_rendered(self):
        folders = [Path(templates.__file__).with_name(name) for name in ("mail", "pages")]
        names = {p.relative_to(f).as_posix() for f in folders for p in f.rglob("*") if p.is_file()}
        return names - self.templates - NOT_FOR_READERS


@pytest.fixture
def readers(locales, monkeypatch):
    pseudo.write_catalogue(locales)
    readers, get_template, part = Readers(), Environment.get_template, Delivered.part

    def noting(environment, name, *more, **options):
        readers.templates.add(name)
        return get_template(environment, name, *more, **options)

    def set_language(mapper, connection, person):
        person.language = pseudo.CODE

    def ask_for_language(app):
        flask.request.environ["HTTP_ACCEPT_LANGUAGE"] = pseudo.CODE

    def in_english(page):
        return LexborHTMLParser(pseudo.plain(page.decode()))

    rendering._environment.cache_clear()
    monkeypatch.setattr(Environment, "get_template", noting)
    monkeypatch.setattr(Delivered, "part", lambda mail, kind: pseudo.plain(part(mail, kind)))
    monkeypatch.setattr(visitors, "LexborHTMLParser", in_english)
    event.listen(Person, "before_insert", set_language)
    with (
        flask.request_started.connected_to(ask_for_language),
        flask.request_finished.connected_to(readers.read_page),
    ):
        yield readers
    event.remove(Person, "before_insert", set_language)


def tell(club, who, *texts):
    """Spaced out, to stay under the cap on answers."""
    for typed in texts:
        club.now += timedelta(minutes=7)
        club.reply(who, typed, club.prompt(who))


def play_a_game(club):
    club.begin(SEATS, seed=3)
    with club.service.work() as work:
        people.register(work, Mailbox("Host", OPERATOR))
    ann, host = (Visitor(club).sign_in(who) for who in (ANN, OPERATOR))
    ann.get("/games/1")
    tell(club, ANN, "status", "help", "rules 6.6", "rules xyzzy", "hint", "keep Xyzzy", "Xyzzy")
    tell(club, BOB, "always storm 2", "cancel 1", "games", "rating", "substitute on", "join 99")
    club.play_until("ship and move", list(SEATS.values()))
    tell(club, ANN, "ship 99 to Carthag", "move 3 from Arakeen to Xyzzy", "shp 3 to Carthag")
    tell(club, ANN, "ship 2 to Carthag\nwait", "cancel", "go", "time zone Paris", "always storm 1")
    tell(club, BOB, "press to all: Hello", "press to Xyzzy: Hello", "mute Fremen")
    tell(club, BOB, "press to Fremen: ship 3 to Carthag", "add address bob@work.test")
    tell(club, CAT, "extend 12h", "3 to Xyzzy", "I resign", "vacation until Thursday")
    tell(club, ANN, "2 to Carthag", "no", "ship 2 to Cielago", "1")
    club.deliver(club.write(club.prompt(CAT), "deploy 1", From="cat@work.test"))
    ann.post("/games/1", wait=ann.get("/games/1").value("wait"), action="hint")
    for typed in ("ship 99 to Carthag", "ship 2 to Carthag"):
        ann.get("/games/1").press("Send this text", orders=typed)
    for who in (ANN, BOB, DAN):
        tell(club, who, "agree")
    tell(club, DAN, "resign", "vacation 2 days", "vacation 99 days", "vacation off", "pause")
    tell(club, ANN, "disagree")
    for act in ("correct Fremen spice 17 because Xyzzy", "broadcast Hello", "pause", "resume"):
        leagues.moderate(club, 1, act)
    for typed in ("desk", "mod 1 secrets", "mod 1 xyzzy"):
        club.deliver(club.compose(OPERATOR, typed))
        club.reply(OPERATOR, "approve")
    tell(club, DAN, "ship 2 to Carthag")
    for hours in (30, 8, 14):
        club.later(hours=hours)
    with club.service.work() as work:
        desk.send_digests(work)
    host.get("/desk").get("/games/1/moderate").press("Show all secrets")
    for _ in range(60):
        with club.match() as match:
            waiting = [r for r in match.wait.requests if not r.answered_at] if match.wait else []
            asked = [request.seat.tenure.person.addresses[0].email for request in waiting]
        if not asked:
            break
        for prompt in map(club.prompt, asked):
            ann.get(club.link(prompt, "/orders/"))
            club.reply(prompt.recipient, example(prompt), prompt)
            assert club.outcome == "accepted"
    ann.get("/games/1").get("/games/1/replay?step=4").get("/")


def hand_over_seats_and_draw(club):
    club.begin(SEATS, seed=3)
    tell(club, ANN, "press to Harkonnen: Hello", "pay Bob 2", "vacation 1d")
    club.reply(BOB, "Xyzzy")
    for act in ("replace Fremen with link", "replace Imperium with eve@players.test"):
        leagues.moderate(club, 1, act)
    host = Visitor(club).sign_in(OPERATOR).get("/desk").get("/games/1/moderate")
    Visitor(club).get(host.value("link"))
    tell(club, ANN, "I concede", "let's concede to the Fremen", "offer draw")
    ann = Visitor(club).sign_in(ANN).get("/games/1").get("/settings")
    tell(club, BOB, "agree")
    assert "rawn by agreement" in ann.get("/games/1").text


def play_express_and_again(club):
    club.begin(name="Next")
    club.begin(pace=Pace.EXPRESS, seed=3)
    club.deliver(club.compose(ANN, "status"))
    tell(club, BOB, "one thread on", "rematch")
    ann = Visitor(club).sign_in(ANN)
    ann.get("/games/2")
    for prompt in map(club.prompt, (ANN, BOB)):
        keep = example(prompt).partition("\n")[0]
        club.reply(prompt.recipient, f"{keep}\nship 2 to Carthag", prompt)
    assert "plan the battle" in club.prompt(BOB).text
    ann.get("/games/2")
    tell(club, BOB, example(club.prompt(BOB)), "offer draw")
    tell(club, ANN, "agree")
    assert "The rematch is game 3" in club.reply(ANN, "rematch").text


def organise(club, pages):
    leagues.done(club, "adjust", 1, "Ann +1 because Xyzzy")
    for typed in (
        *("help", "announce Hello", "apart Ann and Bob", "pause 1d"),
        *("resume", "appoint Bob", "tables", "join", "adjust Ann -1 because Xyzzy", "log", "leave"),
    ):
        club.now += timedelta(minutes=7)
        leagues.say(club, leagues.MODERATOR, f"campaign {typed}")
    for page in ("tables", "draw", "manage"):
        pages.get(f"/campaigns/1/{page}")


def play_a_league(club):
    moderator = leagues.MODERATOR
    leagues.found(club, 2)
    for typed in ("campaign set rounds 1", "campaign roster", "campaign xyzzy", "campaign next"):
        club.reply(moderator, typed)
    pages = Visitor(club).sign_in(moderator).get("/campaigns/1").get("/campaigns/1/manage")
    organise(club, pages)
    club.game_id = 1
    club.play_until(None)
    assert club.column(select(Round.closed_at)) != [None]
    # The first release queued the standings under this kind.
    with club.service.work() as work:
        reports = select(Outbound).where(Outbound.kind == "campaign_standings")
        report = work.db.scalars(reports).first()
        outbox.queue(work, "campaign_chronicle", report.person, report.context)
        earlier = report.context | {"moderator": True, "lines": ["Ann"]}
        for kind in ("campaign_help", "campaign_roster"):
            outbox.queue(work, kind, report.person, earlier)
    leagues.say(club, moderator, "campaign draw")
    pages.get("/campaigns/1/draw").get("/campaigns/1/log")
    pages.get("/campaigns").get("/campaigns/1").get("/campaigns/1/manage")


def walk_the_routes(club):
    walk = Walk(club)
    Visitor(club).get("/nowhere")
    for method in ("get", "post"):
        # Signing out comes last, so that the other forms are sent by someone.
        for route in sorted(routes(method), key=lambda route: route.path == "/sign-out"):
            for role in ROLES:
                walk.send(role, method.upper(), route).close()
                if method == "post":
                    walk.visitors[role].get("/")  # shows the receipt


SCENES = (
    play_a_game,
    hand_over_seats_and_draw,
    play_express_and_again,
    play_a_league,
    walk_the_routes,
)


def test_every_mail_and_page_is_translated(readers, make_club, caplog):
    for scene in SCENES:
        club = make_club(html=True)
        scene(club)
        readers.read_mail(club.office)
    crashes = [caplog.handler.format(each) for each in caplog.records if each.exc_info]
    unseen = [f"{name} was never rendered" for name in sorted(readers.never_rendered())]
    if faults := "\n".join([*crashes[:1], *unseen, str(readers.leftovers)]).strip():
        pytest.fail(faults, pytrace=False)


@pytest.mark.parametrize(
    ("html", "left"),
    [
        ("<p>Ýóú ĺóśţ 3 forces.</p>", ["forces"]),
        ("<p>Ṽíçţóŕý: the Atreides and Fremen</p>", ["the § and"]),
        ('<img alt="The map"><p>move them now</p>', ["The map", "move them now"]),
        ("<p>Śĥíṕ: ship 3 to Carthag, Ann, https://dune.test/games/1</p>", []),
    ],
)
def test_the_search_sees_english_and_nothing_else(html, left):
    leftovers = pseudo.Leftovers(["Ann"])
    leftovers.look(pseudo.texts_in(html), "here")
    assert sorted(leftovers.found) == left
