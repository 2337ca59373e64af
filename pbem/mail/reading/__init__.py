"""From raw bytes to what kind of mail this is, and what the person typed."""

from pbem.mail.reading import mime
from pbem.mail.reading.letter import Failure, Kind, Letter
from pbem.mail.reading.limits import MAX_BYTES

__all__ = ["MAX_BYTES", "Failure", "Kind", "Letter", "read_letter"]


def read_letter(raw: bytes) -> Letter:
    root, refusal = mime.parse(raw)
    headers = root.headers
    body = next((part.text() for part in root.walk() if part.media_type == "text/plain"), "")
    automatic = headers.keyword("auto-submitted") not in ("", "no")
    typed = [line for line in body.split("\n") if line[:1] != ">" and line[-6:] != "wrote:"]
    return Letter(
        kind=Kind.AUTO_REPLY if automatic else Kind.REPLY,
        sender=headers.sender,
        recipients=headers.addresses("to", "cc"),
        delivered_to=headers.addresses("delivered-to", "x-original-to", "envelope-to"),
        subject=headers.subject,
        message_id=headers.message_id,
        references=headers.references,
        written_at=headers.date,
        authentication_results=tuple(headers.all("authentication-results")),
        text="" if automatic or refusal else "\n".join(typed).strip(),
        body=body,
        refusal=refusal,
    )
