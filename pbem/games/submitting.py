"""Orders that come by form or API. They follow the same rules as mail, and get a receipt."""

from engine.decisions import sheets
from pbem.errors import Refusal
from pbem.games import orders
from pbem.games.match import Match
from pbem.mail.outgoing import outbox, receipts
from pbem.store.models import Tenure


def submit_text(
    match: Match, tenure: Tenure, wait_id: int | None, text: str, afresh: bool = False
) -> list[str]:
    """Take orders for the wait that their author was looking at. Returns notes for them.

    The caller holds the game's lock. Raises `OrderError` or `Refusal`, with nothing changed.
    """
    if tenure.ended_at or wait_id is None or wait_id != match.game.open_wait_id:
        raise Refusal("The game has moved on since, so these orders were not used.")
    stamp = orders.Stamp(match.work.now)
    request = orders.open_request(match, tenure.seat, stamp)
    first_answer = orders.is_untouched(request)
    reading = sheets.read(match.view(tenure.seat), text)
    if not reading.written:
        raise Refusal('I found no order there. To do nothing, write "pass".')
    notes = orders.submit(match, tenure.seat, reading, stamp, afresh)
    outcome = {"result": "taken", "notes": notes, "left": reading.talk}
    context = receipts.context(match, tenure, request, {**outcome, "paragraphs": []})
    outbox.to_player(match, tenure, "receipt", context, outbox.Answering(None, earned=first_answer))
    return notes
