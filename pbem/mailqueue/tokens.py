"""Reply tokens, and the signed links that stand for them on the web."""

import base64
import hashlib
import hmac
import re
import secrets

from sqlalchemy import bindparam, select, update

from pbem.service import Work
from pbem.settings import TOKEN_LENGTH, Settings
from pbem.store.models import LARGEST_ID, Person, Purpose, Tenure, Token

IN_TEXT = re.compile(rf"(?:[+#]|%2B|%23)([a-z2-7]{{{TOKEN_LENGTH}}})(?![a-z2-7])", re.IGNORECASE)
# Afresh, since it may have been revoked while its reader waited for the game's lock.
_BY_VALUE = (
    select(Token).where(Token.value == bindparam("value")).execution_options(populate_existing=True)
)
_FOR_PLAY = select(Token).where(
    Token.tenure_id == bindparam("tenure"),
    Token.purpose == Purpose.PLAY,
    Token.revoked_at.is_(None),
)
_FOR_WAIT = _FOR_PLAY.where(Token.wait_id == bindparam("wait"))
_FOR_NO_WAIT = _FOR_PLAY.where(Token.wait_id.is_(None))
_SIGNED = re.compile(r"/[0-9]{1,12}-[0-9a-f]{24}\b")
# The number in a form's link has twelve digits. The first release's plain ids have at most nine.
_MASKED = re.compile(r"([0-9]{12})-([0-9a-f]{24})")
_MASK_RANGE = 10**12


def scrubbed(text: str) -> str:
    """The text with any reply tokens and signed links removed."""
    return _SIGNED.sub("/...", IN_TEXT.sub("...", text))


def random_value() -> str:
    """100 bits in letters and digits of one case, since mail servers may change the case."""
    return base64.b32encode(secrets.token_bytes(15)).decode().lower()[:TOKEN_LENGTH]


def issue(work: Work, purpose: Purpose, person: Person, **about: object) -> Token:
    token = Token(
        value=random_value(), purpose=purpose, person=person, created_at=work.now, **about
    )
    work.db.add(token)
    return token


def for_wait(work: Work, tenure: Tenure, wait_id: int | None, likely: Token | None = None) -> Token:
    """The token that every mail to this player about this wait carries.

    If the `likely` one is it, that saves a query.
    """
    assert tenure.person
    wanted = tenure.id, wait_id, Purpose.PLAY, None
    if likely and (likely.tenure_id, likely.wait_id, likely.purpose, likely.revoked_at) == wanted:
        return likely
    query = _FOR_WAIT if wait_id else _FOR_NO_WAIT
    token = work.db.scalar(query, {"tenure": tenure.id, "wait": wait_id})
    about = {"game_id": tenure.seat.game_id, "tenure": tenure, "wait_id": wait_id}
    return token or issue(work, Purpose.PLAY, tenure.person, **about)


def renew(work: Work, token: Token) -> Token:
    """A new token for an unsent mail whose token was revoked."""
    assert token.tenure
    if token.purpose not in (Purpose.PRESS, Purpose.APPROVE_SENDER):
        return for_wait(work, token.tenure, token.wait_id)
    about = {"game_id": token.game_id, "tenure": token.tenure, "press_id": token.press_id}
    return issue(work, Purpose(token.purpose), token.person, inbound_id=token.inbound_id, **about)


def find(work: Work, value: str) -> Token | None:
    return work.db.scalar(_BY_VALUE, {"value": value.lower()})


def revoke_all(work: Work, tenure: Tenure) -> None:
    live = (Token.tenure_id == tenure.id, Token.revoked_at.is_(None))
    work.db.execute(update(Token).where(*live).values(revoked_at=work.now))


def reply_address(settings: Settings, token: Token | None) -> str:
    if token is None or not settings.plus_addressing:
        return settings.address
    return settings.address.replace("@", f"+{token.value}@")


def sign(settings: Settings, use: str, number: int, secret: str) -> str:
    """A path segment that names a row, and that only we can make."""
    return f"{number}-{_signature(settings, f'{use}:{number}:{secret}')}"


def _signature(settings: Settings, text: str) -> str:
    return hmac.new(settings.signing_key.encode(), text.encode(), hashlib.sha256).hexdigest()[:24]


def signed_number(signed: str) -> int | None:
    """The row id that a signed segment claims. It is unchecked: compare the segment with `sign`."""
    found = re.fullmatch(r"([0-9]{1,9})-[0-9a-f]{24}", signed)
    return int(found[1]) if found else None


def form_link(settings: Settings, token: Token) -> str | None:
    return settings.link(f"/orders/{_form_segment(settings, token)}")


def _form_segment(settings: Settings, token: Token) -> str:
    """The token's id is masked: all press makes tokens, so gaps in ids would count the rivals'."""
    # Not the signature of a plain link, or a player could find the id by trying each.
    signature = _signature(settings, f"form:{token.id}:{token.value}")
    return f"{(token.id + _mask(settings, signature)) % _MASK_RANGE:012}-{signature}"


def _mask(settings: Settings, signature: str) -> int:
    return int(_signature(settings, f"mask:{signature}"), 16)


def from_form_link(work: Work, signed: str, or_revoked: bool = False) -> Token | None:
    """The live token behind a form's link, masked or as the first release mailed it."""
    settings, number = work.settings, signed_number(signed)
    if masked := _MASKED.fullmatch(signed):
        number = (int(masked[1]) - _mask(settings, masked[2])) % _MASK_RANGE
    token = work.db.get(Token, number) if number and number <= LARGEST_ID else None
    if token is None or token.purpose != Purpose.PLAY or (token.revoked_at and not or_revoked):
        return None
    plain = sign(settings, "orders", token.id, token.value)
    genuine = _form_segment(settings, token) if masked else plain
    return token if hmac.compare_digest(signed, genuine) else None
