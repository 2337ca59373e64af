"""The moderator's desk and page of acts. Each form becomes the line that a mail would hold."""

from collections import defaultdict

from flask import Blueprint, abort, render_template, request, session
from flask.typing import ResponseReturnValue

from engine.bots import BOTS
from engine.messages import Message, Text, sentences
from pbem import i18n
from pbem.clock import time_text
from pbem.errors import Refusal
from pbem.games import history, leagues
from pbem.games.match import Match
from pbem.games.moderators import Moderator
from pbem.lobby import substitutes
from pbem.moderation import acts, desk
from pbem.play import overview, press, revisions
from pbem.web import game_summary, handover, panels
from pbem.web.context import find_game, go, me, service, status_of, tell, zone

pages = Blueprint("moderating", __name__)


@pages.get("/desk")
def show_desk() -> str:
    with service().reading() as work:
        person = me(work)
        games = [(each.game, overview.state_text(each)) for each in desk.games(work, person)]
        return render_template("desk.html", items=desk.items(work, person), games=games)


@pages.post("/desk/dismiss")
def dismiss() -> ResponseReturnValue:
    with service().work() as work:
        desk.dismiss(work, me(work), request.form.get("item", 0, type=int))
    tell(Message("That item is off your desk."))
    return go("moderating.show_desk")


def _moderator(match: Match) -> Moderator:
    try:
        return Moderator.of(match, me(match.work))
    except Refusal as refusal:
        abort(403, i18n.render(refusal.detail))


@pages.get("/games/<int:game_id>/moderate")
def show(game_id: int, **told: object) -> str:
    with service().reading() as work:
        person, match = me(work), find_game(work, game_id)
        moderator = _moderator(match)
        waits = revisions.earlier_waits(match) if match.wait else []
        players = (
            {"": Message("The first on the waiting list")} if substitutes.next_for(match) else {}
        )
        players |= {"person": Message("A person, by invitation")}
        players |= {"link": Message("Whoever I give a link to")}
        players |= {f"bot:{bot}": Message("A {bot} bot", bot=bot) for bot in BOTS}
        return render_template(
            "moderate.html",
            game=game_summary.card(match, person),
            moderator=moderator,
            offered={each.word: each for each in acts.offered(match, moderator)},
            reads_press=match.terms.moderator_reads_press,
            motion=panels.motion(match, None),
            waits={str(each.number): revisions.describe(match, each) for each in reversed(waits)},
            players=players,
            in_league=leagues.campaign_of(match) is not None,
            audit=panels.audit(match, history.rows(match), zone()),
            offers=_offers(match, moderator),
            seen=handover.read(work, session.pop(f"seen {game_id}", None)),
            **told,
        )


def _offers(match: Match, moderator: Moderator) -> list[tuple[Text, str | None]]:
    """Each seat that waits for a substitute, with its link while that works.

    A moderator with a stake is shown no link, or they could choose their own rival.
    """
    shown = []
    for offer in substitutes.offers(match):
        stand_in = None if offer.invitation or offer.until < match.work.now else offer.seat.tenure
        link = substitutes.link(match, stand_in) if stand_in and not moderator.has_stake else None
        shown.append((substitutes.describe(match, offer, zone()), link))
    return shown


@pages.post("/games/<int:game_id>/moderate")
def act(game_id: int) -> ResponseReturnValue:
    name = request.form.get("act", "")
    chosen = acts.ACTS.get(name)
    try:
        with service().work() as work:
            me(work)
            match = find_game(work, game_id, lock=True)
            moderator = _moderator(match)
            if name == "press":
                lines = _private_press(match, moderator)
            else:
                lines = acts.act(match, moderator, _as_typed(chosen) if chosen else name)
            # Secrets are shown once, on the next page. The cookie holds only a ticket for them.
            if secret := name == "press" or bool(chosen and chosen.shows_secrets):
                shown = [i18n.render(line) for line in lines]
                session[f"seen {game_id}"] = handover.leave(work, shown)
    except Refusal as refusal:
        told = sentences(Message("Nothing was changed."), refusal.detail)
        return show(game_id, refusal=told), status_of(refusal)
    if not secret:
        tell(sentences(*lines))
    return go("moderating.show", game_id=game_id)


def _as_typed(chosen: acts.Act) -> str:
    """The submitted form, as the line that a moderator would write in a mail."""
    typed = defaultdict(str, request.form.to_dict())
    if chosen.unconfirmed and "sure" not in typed:
        raise Refusal(chosen.unconfirmed)
    if typed["player"] == "person":
        if not typed["email"].strip():
            raise Refusal("Give the address to invite.")
        typed["player"] = typed["email"]
    return f"{chosen.word} {chosen.fields.format_map(typed)}"


def _private_press(match: Match, moderator: Moderator) -> list[Text]:
    return [
        Message(
            "{time}, {faction} to {readers}: {text}",
            time=time_text(piece.at, zone(), match.work.now),
            faction=match.name(piece.tenure.seat),
            readers=press.title(
                match, [f for f in piece.parties if f != piece.tenure.seat.faction]
            ),
            text=piece.text,
        )
        for piece in press.for_moderator(match, moderator)
        if piece.parties
    ] or [Message("Nobody has sent private press.")]
