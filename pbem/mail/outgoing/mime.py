"""Encode a draft as a MIME message.

The shapes are few and fixed, and writing them directly costs a tenth of what the `email`
package's header classes do.
"""

import base64
import binascii
import secrets
from email.utils import format_datetime
from functools import lru_cache

from pbem.addresses import plain
from pbem.mail.outgoing.composing import Draft

# A line with an encoded word may be 76 characters long, the header's name included.
_ENCODED_WORD_BYTES = 39


def to_bytes(draft: Draft, sender: str) -> bytes:
    body = _text("plain", draft.text)
    if draft.html:
        html = _text("html", draft.html)
        if draft.draw_map:
            picture = _picture(draft.draw_map(), draft.map_id)
            html = _multipart('related; type="text/html"', html, picture)
        body = _multipart("alternative", body, html)
    headers = {
        "From": f"{_header_text(draft.sender_name, quoted=True)} <{sender}>",
        "To": draft.recipient,
        "Subject": _header_text(draft.subject),
        "Date": format_datetime(draft.date),
        **{name: plain(value, 900) for name, value in draft.headers.items()},
        "MIME-Version": "1.0",
    }
    head = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
    return head.encode("ascii", "replace") + body


def _header_text(text: str, quoted: bool = False) -> str:
    """People's text in a header: one line, and encoded (RFC 2047) unless it is plain ASCII."""
    text = plain(text, 200)
    if text.isascii() and "=?" not in text and not (quoted and {'"', "\\"} & set(text)):
        return f'"{text}"' if quoted else text
    chunks = [b""]
    for character in (c.encode() for c in text):
        if len(chunks[-1] + character) > _ENCODED_WORD_BYTES:
            chunks.append(b"")
        chunks[-1] += character
    return "\r\n ".join(f"=?utf-8?b?{base64.b64encode(chunk).decode()}?=" for chunk in chunks)


def _text(subtype: str, text: str) -> bytes:
    content = text.encode()
    plain_ascii = text.isascii() and "\0" not in text and max(map(len, text.split("\n"))) < 900
    encoding = "7bit" if plain_ascii else "quoted-printable"
    head = f"Content-Type: text/{subtype}; charset=utf-8\nContent-Transfer-Encoding: {encoding}\n\n"
    encoded = content if plain_ascii else binascii.b2a_qp(content)
    return (head.encode() + encoded).replace(b"\r", b"").replace(b"\n", b"\r\n")


def _picture(png: bytes, content_id: str) -> bytes:
    head = (
        f"Content-Type: image/png\nContent-Transfer-Encoding: base64\nContent-ID: <{content_id}>\n"
        'Content-Disposition: inline; filename="map.png"\n\n'
    )
    return head.replace("\n", "\r\n").encode() + _base64_lines(png)


@lru_cache(maxsize=2)
def _base64_lines(png: bytes) -> bytes:
    """A game's mails leave together, with the same picture."""
    return base64.encodebytes(png).replace(b"\n", b"\r\n")


def _multipart(subtype: str, *parts: bytes) -> bytes:
    boundary = f"=_{secrets.token_hex(12)}"
    head = f'Content-Type: multipart/{subtype};\r\n boundary="{boundary}"\r\n'.encode()
    fence = f"\r\n--{boundary}".encode()
    return head + b"".join(fence + b"\r\n" + part for part in parts) + fence + b"--\r\n"
