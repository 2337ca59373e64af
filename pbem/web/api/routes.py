"""A docstring here is the operation's text in the OpenAPI document."""

from apiflask import APIBlueprint, HTTPError, HTTPTokenAuth, abort

from engine import OrderError
from engine.decisions import decisions_for, order_sets
from engine.report import briefing
from pbem.accounts import credentials
from pbem.errors import Refusal
from pbem.games import history
from pbem.games.match import Match
from pbem.lobby import joining
from pbem.play import orders, orders_ahead, overview
from pbem.play.submit import submit_text
from pbem.service import Work
from pbem.store.models import Grant, Person, Request, Seat
from pbem.timing import deadlines
from pbem.web.api import schemas
from pbem.web.context import find_game, service

PREFIX = "/api/v1"
routes = APIBlueprint("api", __name__, tag="Games", url_prefix=PREFIX)
bearer = HTTPTokenAuth()
_NOT_BEGUN = {409: "The game has not begun"}


def _owner(secret: str) -> int | None:
    with service().reading() as work:
        token = credentials.find(work, Grant.API, secret or "")
        return token.person_id if token else None


def _turn_away(error: HTTPError) -> tuple[dict[str, object], int]:
    text = 'Make a token in Settings, and send it as "Authorization: Bearer TOKEN".'
    return {"message": text, "detail": {}}, error.status_code


bearer.verify_token(_owner)
bearer.error_processor(_turn_away)


def _me(work: Work) -> Person:
    return work.db.get_one(Person, bearer.current_user)


def _seat(match: Match) -> Seat | None:
    tenure = match.tenure_of(_me(match.work))
    return tenure.seat if tenure else None


def _request(match: Match) -> Request | None:
    return match.request(seat) if (seat := _seat(match)) else None


def _summary(match: Match) -> schemas.Game:
    seat = _seat(match)
    return schemas.Game(**overview.summary(match, seat), me=seat.faction if seat else None)


def _sealed(match: Match, request: Request) -> str:
    return order_sets.text_of(order_sets.flat(orders.sealed_sheet(match, request)))


def _ahead(match: Match) -> list[schemas.OrderAhead]:
    tenure = match.tenure_of(_me(match.work))
    kept = orders_ahead.listing(match, tenure) if tenure else []
    return [schemas.OrderAhead(number=number, text=text) for number, text in kept]


@routes.get("/games")
@routes.auth_required(bearer)
@routes.output(schemas.Games)
def games() -> schemas.Games:
    """The games that you sit in, host or are invited to"""
    with service().reading() as work:
        return schemas.Games(games=[_summary(match) for match in joining.games_of(work, _me(work))])


@routes.get("/games/<int:game_id>")
@routes.auth_required(bearer)
@routes.output(schemas.Game)
def game(game_id: int) -> schemas.Game:
    """One game at a glance"""
    with service().reading() as work:
        return _summary(find_game(work, game_id))


@routes.get("/games/<int:game_id>/view")
@routes.auth_required(bearer)
@routes.output(schemas.View)
@routes.doc(responses=_NOT_BEGUN)
def view(game_id: int) -> schemas.View:
    """The position, with your own secrets"""
    with service().reading() as work:
        match = find_game(work, game_id)
        if not match.game.snapshot:
            abort(409, f"{match.game.name} has not begun.")
        seen = match.view(_seat(match))
        return schemas.View(
            me=seen.me or None,
            public=seen.public,
            hands={key: schemas.Hand(**hand._asdict()) for key, hand in seen.hands.items()},
            top_discards=seen.top_discards,
            secrets=seen.secrets if seen.me else None,
        )


@routes.get("/games/<int:game_id>/requests")
@routes.auth_required(bearer)
@routes.output(schemas.Requests)
def requests(game_id: int) -> schemas.Requests:
    """Who must decide what, and what is asked of you"""
    with service().reading() as work:
        match = find_game(work, game_id)
        wait, request = match.wait, _request(match)
        deadline = deadlines.running_deadline(wait) if wait else None
        asked = match.view(None).public.requests if wait else {}
        return schemas.Requests(
            wait=wait.id if wait else None,
            deadline=deadline.isoformat() if deadline else None,
            asked={faction: list(slots) for faction, slots in asked.items()},
            mine=_mine(match, request) if request else None,
            ahead=_ahead(match),
        )


def _mine(match: Match, request: Request) -> schemas.Mine:
    seen = match.view(request.seat)
    return schemas.Mine(
        task=str(briefing.task(seen)),
        questions=[str(question) for question in briefing.questions(seen)],
        example=order_sets.text_of(order_sets.example(seen)),
        default=order_sets.text_of(order_sets.flat(order_sets.complete(seen, {}))),
        orders=_sealed(match, request) if request.answered_at else None,
    )


@routes.get("/games/<int:game_id>/choices")
@routes.auth_required(bearer)
@routes.output(schemas.Choices)
def choices(game_id: int) -> schemas.Choices:
    """Your legal answers"""
    with service().reading() as work:
        match = find_game(work, game_id)
        seen = match.view(request.seat) if (request := _request(match)) else None
        slots = (
            {slot.value: decisions_for(seen)[slot].choices(seen) for slot in seen.slots}
            if seen
            else {}
        )
        return schemas.Choices(wait=match.game.open_wait_id, slots=slots)


@routes.post("/games/<int:game_id>/orders")
@routes.auth_required(bearer)
@routes.input(schemas.Orders)
@routes.output(schemas.Receipt)
@routes.doc(
    responses={
        400: "The body is not JSON",
        403: "You have no seat in the game",
        409: "The wait is over, nothing is asked of you, or the text has no order",
    }
)
def submit(game_id: int, json_data: schemas.Orders) -> schemas.Receipt:
    """Submit orders

    As with a mail, they replace the slots that they name, and you get a receipt. Orders for
    later decisions are kept until those come. "cancel", "wait" and "go" are obeyed, and the notes
    name any other command as not done.
    """
    with service().work() as work:
        match = find_game(work, game_id, lock=True)
        if (tenure := match.tenure_of(_me(work))) is None:
            abort(403, "You have no seat in this game.")
        try:
            receipt = submit_text(match, tenure, json_data.wait, json_data.text)
        except OrderError as error:
            about = {"line": error.line, "suggestions": error.suggestions, "rule": error.rule}
            abort(422, error.message, {"fault": error.fault, **about})
        except Refusal as refusal:
            abort(409, str(refusal))
        request = match.request(tenure.seat)
        sealed = _sealed(match, request) if request else ""
        notes = [str(note) for note in (*receipt.notes, *receipt.remarks)]
        return schemas.Receipt(orders=sealed, ahead=_ahead(match), notes=notes)


@routes.get("/games/<int:game_id>/log")
@routes.auth_required(bearer)
@routes.input(schemas.After, location="query")
@routes.output(schemas.Log)
def log(game_id: int, query_data: schemas.After) -> schemas.Log:
    """What has happened, as you may know it"""
    with service().reading() as work:
        match = find_game(work, game_id)
        seat = _seat(match)
        told = [
            (r.at, lines) for r in history.rows(match) if (lines := history.told(match, r, seat))
        ]
        # Numbered for this reader: a gap would show that a rival was told something.
        entries = [
            schemas.LogEntry(id=number, at=at.isoformat(), lines=list(map(str, lines)))
            for number, (at, lines) in enumerate(told, 1)
        ]
        return schemas.Log(entries=entries[query_data.after :])
