"""Every kind of mail that we send, in both parts, without drawing a map."""

from datetime import timedelta
from functools import partial
from types import SimpleNamespace
from unittest.mock import patch

from pbem import maps
from pbem.mail.outgoing import composing
from pbem.mail.outgoing.rendering import render_html, render_text
from pbem.play import briefings, receipts
from pbem.store.shapes import Terms
from tests.club import ANN, BOB, START, Club
from tests.engine.support import new_game, waits
from tests.mail.incoming.clients import Sent

CODE = "abcdefghijklmnopqrst"
SUBJECT = "[Sietch Club, Atreides] Dune by mail"
FRAME = {
    "subject": SUBJECT,
    "game": "Sietch Club",
    "code": CODE,
    "form_link": "https://dune.test/orders/5-3d1b8403d67ba8d292948cad",
    "game_link": "https://dune.test/games/1",
    "link": "https://dune.test{}".format,
    "mailto": partial(composing._mailto, f"dune+{CODE}@game.test", SUBJECT, CODE),
    "map_id": "map.1@pbem",
    "unsubscribe": "https://dune.test/unsubscribe/1-de5dc139257bdeb63facfde4",
    "paragraphs": [],
    "is_first": True,
    "intents": [(1, "always revive free"), (2, "round 3: if Fremen in Basin: ship 2 to Carthag")],
}


def played(games=8):
    """Each line-up at every wait, played by the quick bots."""
    for number in range(games):
        yield from waits(new_game(number), number, "random" if number % 3 == 2 else "steady")


def no_maps():
    return patch("pbem.mail.outgoing.pictures.map_painter", lambda match: None)


def _both(kind, context):
    return Sent(render_text(kind, FRAME | context), render_html(kind, FRAME | context))


def _asked(view):
    match = SimpleNamespace(
        view=lambda seat: view, setting=view.setting, terms=Terms(), work=SimpleNamespace(now=START)
    )
    match.game, seat = SimpleNamespace(paused_at=None), SimpleNamespace(tenure=None)
    wait = SimpleNamespace(deadline_at=START + timedelta(days=1), held_at=None)
    request = SimpleNamespace(seat=seat, orders={}, answered_at=None, prompted_at=START, wait=wait)
    return briefings.asked(match, request, "UTC")


def prompt_of(view):
    badges = {key: maps.badge(view, key) for key in view.public.turn_order}
    rest = {"kind": "prompt", "news": [], "welcome": None, "ending": None, "badges": badges}
    rest |= {"absence": None, "practised": False}
    return _both(
        "briefing", briefings.position(view, True, True, ()) | rest | {"asked": _asked(view)}
    )


def error_of(view, error):
    refused = receipts.about_error(view, error, list(error.suggestions))
    return _both("receipt", refused | {"asked": _asked(view), "left": []})


def club_mails(folder, office):
    office.empty()
    club, found = Club(folder, office, html=True), {}
    with no_maps():
        club.begin()
        found["invitation"], found["joined"], found["welcome"] = club.inbox(ANN)
        club.play_until("ship")
        prompt = club.last(ANN)
        for name, typed in {
            "no order": "Hello there\nGood luck",
            "error": "ship 40 to Carthag",
            "candidates": "ship 2 to Sietch",
            "receipt": "ship 2 to Carthag\nmove all from Carthag to Arrakeen",
            "error with orders standing": "move 3 from Arrakeen to Sietch Tabr",
            "status": "status",
            "waiting": "wait",
            "help": "help",
            "hint": "hint",
            "kept": "always buy 0\nnext round: ship 2 to Carthag",
            "rules": "rules storm",
            "resign": "resign",
        }.items():
            found[name] = club.reply(ANN, typed, prompt)
        club.reply(ANN, "extend 1 hour", prompt)
        found["motion"] = club.last(BOB)
        found["held"] = club.reply(ANN, "ship 1 to Carthag\nreset", prompt, From="x@else.test")
        found["notice"] = club.deliver(club.compose(ANN, "Hello"))[0]
        club.later(hours=19)
        found["reminder"] = club.last(BOB)
        club.later(hours=6)
        found["missed"] = club.last(BOB)
    club.close()
    return {name: Sent(mail.text, mail.part("html")) for name, mail in found.items()}
