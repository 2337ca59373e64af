"""Which kinds of decision a person has made before, so that mail can stop explaining them."""

from sqlalchemy import bindparam, select

from pbem.service import Work
from pbem.store.models import Person, Request, Tenure

_LOOKED_AT = 40
_ANSWERED = (
    select(Request.orders)
    .join(Tenure, Tenure.seat_id == Request.seat_id)
    .where(Tenure.person_id == bindparam("person"), Tenure.ended_at.is_(None))
    .where(Request.answered_at >= Tenure.started_at, Request.wait_id != bindparam("wait"))
    .order_by(Request.id.desc())
    .limit(_LOOKED_AT)
)


def known_slots(work: Work, person: Person, open_wait_id: int | None) -> set[str]:
    """The slots that the person has filled lately, in any game."""
    sheets = work.db.scalars(_ANSWERED, {"person": person.id, "wait": open_wait_id or 0})
    return {slot for sheet in sheets for slot in sheet}
