"""What an order form sent, whether from a game's page or from the link in a prompt."""

from dataclasses import dataclass, field, replace
from urllib.parse import urlencode

from flask import redirect, request
from werkzeug.wrappers import Response

from engine import OrderError
from engine.decisions import order_sets
from engine.interpret import Orders, Question
from engine.messages import Message, Text, sentences
from pbem.commands import deals, splitting, table
from pbem.errors import Refusal
from pbem.games.match import Match
from pbem.play import company, orders
from pbem.play.receipts import Receipt, Result
from pbem.play.submit import read, submit_text
from pbem.store.models import Tenure
from pbem.web import forms, once

_NOT_ANSWERS = ("csrf_token", once.FIELD, "wait", "action", "previewed", "done")
_BUTTONS = [command.name for command in table.COMMANDS if command.with_orders]
_MOVED_ON = Message("The game has moved on since that page was made.")
_ADJUSTED = Message(
    "Some of your choices do not go together, and were reset. Check them, and send again."
)
_NOT_PREVIEWED = Message(
    "Your orders are not sent yet, because the preview showed others. "
    "It is now up to date: check it, and send again."
)


@dataclass
class Outcome:
    """`given` and `typed` are what the form and the text box must show again.

    `part` names the panel that was sent instead, and `held` says that its press needs confirming.
    `reading` offers what typed text could mean, before it is sent.
    `postponed` offers, for the next round, orders ahead that would have counted now.
    """

    given: dict[str, str] | None = None
    typed: str | None = None
    done: list[Text] = field(default_factory=list)
    refusal: Text | None = None
    error: OrderError | None = None
    status: int = 200
    part: str | None = None
    held: bool = False
    wants_hint: bool = False
    reading: Question | None = None
    postponed: str | None = None


def writes() -> bool:
    return request.method == "POST" and request.form.get("action") not in ("preview", "hint")


def hear(match: Match, tenure: Tenure, wait_id: int | None) -> Outcome:
    """Where `writes()`, the caller holds the game's lock."""
    sent = request.form if request.method == "POST" else request.args
    given = {name: value for name, value in sent.items() if name not in _NOT_ANSWERS}
    outcome = Outcome(typed=sent["orders"]) if "orders" in sent else Outcome(given)
    asked = match.request(tenure.seat)
    if asked is None or asked.wait_id != wait_id:
        if request.method != "POST":
            return Outcome()
        return Outcome(typed=outcome.typed, refusal=_MOVED_ON, status=409)
    if not writes():
        outcome.wants_hint = sent.get("action") == "hint"
        return outcome if "wait" in sent else Outcome()
    try:
        word = sent.get("action")
        text = word if word in _BUTTONS else outcome.typed
        if text is None:
            draft = forms.fill(match.view(tenure.seat), orders.sealed_sheet(match, asked), given)
            if draft.adjusted or draft.missing:
                raise Refusal(_ADJUSTED if draft.adjusted else sentences(*draft.missing))
            text = draft.text
            if sent.get("previewed", text).split() != text.split():
                raise Refusal(_NOT_PREVIEWED)
        if outcome.typed is not None and (reading := preview(match, tenure, text, afresh=True)):
            outcome.reading = reading
            return outcome
        receipt = submit_text(
            match, tenure, wait_id, text, afresh=True, strict=outcome.typed is None
        )
        return Outcome(
            done=confirmation(match, tenure, receipt, Message("Sent. A receipt is on its way."))
        )
    except OrderError as error:
        outcome.error = error
    except Refusal as refusal:
        outcome.refusal = refusal.detail
    outcome.status = 422
    return outcome


def preview_by_get(outcome: Outcome) -> Response | None:
    """Redirect a Preview button's POST to its draft, so that Back and reload find it again."""
    if outcome.given is None or not once.is_marked() or request.form.get("action") != "preview":
        return None
    answers = {name: value for name, value in outcome.given.items() if value}
    query = urlencode({"wait": request.form.get("wait", ""), **answers})
    return redirect(f"{request.path}?{query}", 303)


def preview(match: Match, tenure: Tenure, text: str, afresh: bool) -> Question | None:
    """What to show before typed text is sent; None if it is strict. Raises `OrderError`."""
    typed = splitting.take_apart(text, company.of(match, tenure))
    found = read(match, tenure, typed.rest, afresh)
    commands = [each.name for each in typed.commands if each.with_orders]
    if isinstance(found, Orders) and found.interpreted:
        found = Question(Message("I read that as:"), [order_sets.text_of(found.reading.orders)])
    if not isinstance(found, Question):
        return None
    if found.error:
        found.error.suggestions = tuple(found.options) or found.error.suggestions
        raise found.error
    why = sentences(deals.NO_DEALS, found.why) if typed.offers_spice else found.why
    options = ["\n".join([each, *commands]) for each in found.options]
    return replace(found, why=why, options=options)


def confirmation(match: Match, tenure: Tenure, receipt: Receipt, sent: Message) -> list[Text]:
    """What the page says of text that was taken. `sent` is for one that held orders."""
    lead: list[Text] = [sent] if receipt.has_orders else []
    if receipt.result is Result.CANCELLED:
        lead = [Message("Your orders are withdrawn.")]
    elif receipt.result is Result.NOTED and (asked := match.request(tenure.seat)):
        waits = Message("The game will wait for the deadline.")
        lead = [waits if asked.hold == "wait" else Message("The game need not wait for you.")]
    return [*lead, *receipt.notes, *receipt.remarks]
