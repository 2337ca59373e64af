"""Store, cancel and use a player's orders ahead and standing orders. Both are secret."""

import re
from collections.abc import Sequence

from sqlalchemy import select

from engine import read_orders
from engine.decisions import ahead, order_sets
from engine.decisions.ahead import Intent
from engine.messages import Message, Text, sentences
from engine.orders.types import Slot
from pbem.errors import Refusal
from pbem.games import history
from pbem.games.match import Match
from pbem.store.models import StoredIntent, Tenure
from pbem.store.shapes import Rank

MOST_KEPT = 30
_BETWEEN = re.compile(r",? (?:and|&) |, ?|(?<=\d) (?=#?\d)")
_FILLER = ("my", "the", "order", "orders", "please")
_OPEN_ORDERS_STAY = Message(
    'Orders for the open decision are not among them: "cancel" alone withdraws those.'
)


def kept(match: Match, tenure: Tenure) -> Sequence[StoredIntent]:
    if not tenure.intents_given:
        return []
    query = select(StoredIntent).where(StoredIntent.tenure_id == tenure.id)
    return match.work.db.scalars(query.order_by(StoredIntent.number)).all()


def _read(match: Match, row: StoredIntent) -> Intent:
    return Intent(Slot(row.slot), row.round, tuple(read_orders(match.setting, row.text).orders))


def listing(match: Match, tenure: Tenure) -> list[tuple[int, str]]:
    """The player's stored orders, each with the number that cancels it."""
    return [(row.number, str(_read(match, row))) for row in kept(match, tenure)]


def replaced_by(match: Match, tenure: Tenure, given: Sequence[Intent]) -> list[StoredIntent]:
    """The stored orders for the same slot and round as `given`. Raises `Refusal` for too many."""
    rows = kept(match, tenure) if given else []
    old = [row for row in rows if any((i.slot, i.round) == (row.slot, row.round) for i in given)]
    if len(rows) - len(old) + len(given) > MOST_KEPT:
        raise Refusal(
            "You can have {most} orders ahead at once; cancel some first.", most=MOST_KEPT
        )
    return old


def keep(match: Match, tenure: Tenure, given: Sequence[Intent], written: Rank) -> None:
    db = match.work.db
    for row in replaced_by(match, tenure, given):
        db.delete(row)
    for intent in given:
        tenure.intents_given += 1
        db.add(
            StoredIntent(
                tenure_id=tenure.id,
                number=tenure.intents_given,
                slot=intent.slot,
                round=intent.round,
                text=intent.text,
                written=written,
            )
        )


def withdraw(match: Match, tenure: Tenure, typed: str) -> Text:
    """Cancel orders by number, by slot such as `buy`, or `all`. If one is unknown, none goes."""
    rows, typed = kept(match, tenure), typed.lower()
    request = match.request(tenure.seat)
    stands = _OPEN_ORDERS_STAY if request and request.answered_at else None
    chosen: dict[StoredIntent, None] = {}
    for which in [typed] if typed.startswith("always") else _BETWEEN.split(typed):
        named = [row for row in rows if _is_named(row, which)]
        if not named:
            unknown = Message(
                'You have no order ahead that "{text}" names. "status" lists them, with the '
                "numbers that cancel them.",
                text=which,
            )
            undo = Message(
                'To take back what you ordered for now, write "pass {slot}".', slot=which
            )
            raise Refusal(sentences(unknown, undo if which in set(Slot) else stands))
        chosen |= dict.fromkeys(named)
    for row in chosen:
        match.work.db.delete(row)
    lines = [Message('"{line}"', line=str(_read(match, row))) for row in chosen]
    cancelled = Message("Cancelled: {lines:semicolon}.", lines=lines)
    return sentences(cancelled, stands if "all" in typed.split() else None)


def _is_named(row: StoredIntent, which: str) -> bool:
    words = [word for word in re.findall(r"\w+", which) if word not in _FILLER]
    words = words[1:] if words[:1] == ["all"] and words[1:] else words
    match words:
        case ["always" | "standing"]:
            return row.round is None
        case ["always" | "standing", "pass", slot, *_] | ["always" | "standing", slot, *_]:
            return row.round is None and row.slot == slot
        case ["ahead"]:
            return row.round is not None
        case [word]:
            return word in ("all", row.slot, str(row.number))
    return False


def use(match: Match, tenure: Tenure) -> ahead.Answer:
    """Answer the seat's open request from its stored orders, and tell the player the result."""
    rows = kept(match, tenure)
    if not rows:
        return ahead.Answer()
    view, given = match.view(tenure.seat), [_read(match, row) for row in rows]
    answer = ahead.answer(view, given)
    notes: list[Text] = list(answer.failures)
    for row, intent in zip(rows, given, strict=True):
        if any(intent is spent for spent in answer.spent):
            match.work.db.delete(row)
        elif ahead.is_past(view, intent):
            match.work.db.delete(row)
            notes.append(
                Message(
                    'Your order "{line}" has lapsed, as no decision came that it fitted.',
                    line=str(intent),
                )
            )
    if answer.whole:
        used = " ".join(
            order_sets.text_of(order_sets.flat(answer.sheet)).replace("\n", "; ").split()
        )
        notes.append(
            Message('You had ordered "{line}" ahead, so the game did not wait for you.', line=used)
        )
    for note in notes:
        history.confide(match, tenure, note)
    return answer
