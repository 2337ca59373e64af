"""Say why a reply came to nothing, where its kind shows why: a file, or a question."""

import re

from engine.messages import Message
from pbem.commands import splitting
from pbem.mail.incoming.exchange import Exchange
from pbem.mailparse import mime

_POINTS_AT_FILE = re.compile(r"attach|enclos|\b(?:file|photo|picture|screenshot|pdf)\b", re.I)
_QUESTION = re.compile(
    r"\w ?\?|^\W*(?:(?:what|how|why|who|where|which)(?:['’]?s| is| are| do| does| can| many| much)"
    r"|(?:can|could|do|should) i|is there|is it)\b",
    re.I | re.MULTILINE,
)


def explain(exchange: Exchange) -> list[Message]:
    if _has_file(exchange):
        return [Message("Attachments are not read. Please type your orders into the mail itself.")]
    typed = exchange.typed
    if _QUESTION.search(typed.rest[:2000]) and not (typed.calls or typed.offers_spice):
        return [
            Message(
                'I am a program, and cannot answer that question. Reply "help" for what you can '
                'write, "rules" and a topic (such as "rules storm") for the rules, or "hint" for '
                "what a bot would do."
            )
        ]
    return []


def _has_file(exchange: Exchange) -> bool:
    """A logo or a signature is a file too, so the text must be empty or point at one."""
    text, raw = exchange.text[:2000], exchange.inbound.raw
    if raw is None or (splitting.has_words(text) and not _POINTS_AT_FILE.search(text)):
        return False
    return any(part.is_attachment or part.file_name for part in mime.parse(raw)[0].walk())
