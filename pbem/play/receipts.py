"""What a receipt says, whichever door the order came through."""

from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import Any

from engine import OrderError
from engine.decisions import order_sets
from engine.interpret import Question
from engine.messages import Text
from engine.orders.errors import Fault
from engine.report.briefing import cost_text
from engine.view import View
from pbem.addresses import plain
from pbem.clock import span_text
from pbem.errors import Refusal
from pbem.games.match import Match
from pbem.play import briefings, orders, orders_ahead
from pbem.store.models import Tenure
from pbem.timing import deadlines

_MOST_LEFT = 8


class Result(StrEnum):
    TAKEN = auto()
    KEPT = auto()  # orders for later only
    CANCELLED = auto()
    NOTED = auto()  # "wait" or "go" alone
    NONE = auto()
    ASKED = auto()  # a question, or an error, with options to take
    DECLINED = auto()  # "no" to a question
    ERROR = auto()
    REFUSED = auto()


@dataclass
class Receipt:
    """What came of a player's text. `notes` are about its orders, `remarks` its commands."""

    result: Result = Result.NONE
    notes: list[Text] = field(default_factory=list)
    remarks: list[Text] = field(default_factory=list)
    talk: list[str] = field(default_factory=list)
    interpreted: list[str] = field(default_factory=list)
    question: Question | None = None
    error: OrderError | None = None
    refusal: Refusal | None = None
    is_first_answer: bool = False

    @property
    def has_orders(self) -> bool:
        return self.result in (Result.TAKEN, Result.KEPT)


def _quoted(line: str, longest: int) -> str:
    """A player's line. One that is too long is cut between words, and marked as cut."""
    whole = plain(line, longest + 1)
    if whole == plain(line, longest):
        return whole
    start = plain(line, longest - 3)
    # Chinese has no spaces, and can be cut anywhere.
    words = whole[: longest - 2].rpartition(" ")[0]
    return (words if len(words) > longest // 2 else start) + "..."


def about_error(view: View, error: OrderError, options: list[str]) -> dict[str, Any]:
    example = order_sets.text_of(order_sets.example(view)) if view.slots else ""
    return {
        "result": "error",
        "understood": error.fault is Fault.ILLEGAL,
        "lines": [_quoted(line, 200) for line in error.line.splitlines()],
        "why": error.detail,
        "options": options,
        # Where nothing near the line is legal, the prompt's example is shown, but not offered.
        "example": []
        if options
        else list(error.suggestions) or example.split("; ")[: 9 * bool(example)],
        "rule": error.rule,
    }


def _is_all(interpreted: list[str], standing: list[tuple[Text, Text]]) -> bool:
    """Whether the reading is all that stands, so that the receipt need not say it twice."""
    return "; ".join(str(text) for _, text in standing) == "; ".join(interpreted)


def context(match: Match, tenure: Tenure, receipt: Receipt) -> dict[str, Any]:
    """The values for the template `receipt.j2`."""
    assert tenure.person
    request, left, settle = match.request(tenure.seat), receipt.talk, match.terms.settle
    outcome: dict[str, Any] = {"why": receipt.refusal.detail} if receipt.refusal else {}
    options = receipt.question.options if receipt.question else []
    if receipt.error:
        outcome = about_error(match.view(tenure.seat), receipt.error, options)
    elif receipt.question:
        outcome = {"why": receipt.question.why, "options": options}
    elif request and request.correct_by:
        outcome |= {"options": ["go"] * (request.hold != "wait"), "on_no": "undo"}
    if request and request.correct_by:
        outcome["unsure"] = True
    all_in = request is not None and not deadlines.unanswered(request.wait)
    closes = deadlines.closes_at(match, request.wait) if request and all_in else None
    hold = request.hold if request else None
    asked = briefings.asked(match, request, tenure.person.time_zone) if request else None
    cost: Text = ""
    if request and receipt.result is Result.TAKEN:
        cost = cost_text(match.view(tenure.seat), orders.sealed_sheet(match, request))
    return {
        "result": receipt.result.value,
        "notes": [cost, *receipt.notes] if cost else receipt.notes,
        "interpreted": receipt.interpreted,
        "is_all": asked is not None and _is_all(receipt.interpreted, asked["standing"] or []),
        **outcome,
        "left": [_quoted(line, 70) for line in left[:_MOST_LEFT]],
        "more_left": max(0, len(left) - _MOST_LEFT),
        "asked": asked,
        "intents": orders_ahead.listing(match, tenure),
        "hold": hold,
        "closing": closes is not None and closes <= match.work.now,
        "settle": span_text(settle) if settle and hold != "go" else None,
    }
