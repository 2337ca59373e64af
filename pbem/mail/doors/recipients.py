"""Store a mail that came with its envelope, once for each reply address that is in use."""

from collections.abc import Sequence
from datetime import datetime

from pbem.addresses import plain
from pbem.mailqueue import inbox, tokens
from pbem.service import Work

MOST_RECIPIENTS = 10


def with_return_path(raw: bytes, sender: str) -> bytes:
    """As a delivering server does: an empty return path is the surest sign of a machine."""
    return f"Return-Path: <{plain(sender, 254).strip('<>')}>\r\n".encode() + raw


def store_for(
    work: Work, door: str, raw: bytes, recipients: Sequence[str], arrived: datetime | None = None
) -> None:
    """One reply may answer two games. Made-up addresses get one copy between them."""
    given = list(dict.fromkeys(plain(each, 254).lower() for each in recipients[:MOST_RECIPIENTS]))
    in_use = [each for each in given if len(given) == 1 or _has_live_token(work, each)]
    for recipient in in_use or given[:1] or [""]:
        inbox.store(work, door, raw, recipient, arrived)


def _has_live_token(work: Work, address: str) -> bool:
    value = address.partition("@")[0].partition("+")[2]
    token = tokens.find(work, value) if value else None
    return token is not None and token.revoked_at is None
