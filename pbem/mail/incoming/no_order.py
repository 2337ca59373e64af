"""Say why a reply came to nothing, where its kind shows why: a file, or a question."""

import re
from functools import partial

from engine.messages import Message, Text
from pbem import manual
from pbem.chinese import words as chinese
from pbem.commands import questions, splitting
from pbem.mail.incoming.exchange import Exchange
from pbem.mailparse import mime

_POINTS_AT_FILE = re.compile(
    r"attach|enclos|\b(?:file|photo|picture|screenshot|pdf)\b|附件|附檔|截[圖图]|照片", re.I
)
_CANNOT_ANSWER = Message(
    'I am a program, and cannot answer that question. Reply "help" for what you can '
    'write, "status" for where the game stands, "rules" and a topic (such as "rules storm") '
    'for the rules, or "hint" for what a bot would do.'
)
_OPEN = re.compile(r"(?i)\b(?:what (?:is|are|does|do|happens)|how|why|do I)\b|什麼|怎麼|多少")
_MOST_RULES = 4


def explain(exchange: Exchange) -> list[Text]:
    if _has_file(exchange):
        return [Message("Attachments are not read. Please type your orders into the mail itself.")]
    typed = exchange.typed
    if typed.calls or typed.offers_spice or not questions.questions_in(typed.rest):
        return []
    return rules_asked_for(exchange, typed.rest) or [_CANNOT_ANSWER]


def beside_orders(exchange: Exchange, talk: list[str]) -> list[Text]:
    """The answer to a question in the talk, or to an open one on the same line as an order."""
    asked = [each for each in questions.questions_in(exchange.typed.rest) if _OPEN.search(each)]
    return rules_asked_for(exchange, "\n".join([*talk, *asked]))


def rules_asked_for(exchange: Exchange, text: str) -> list[Text]:
    """The rules that bear on the questions in a text: on the cards named, or on its topic."""
    pack, rules = exchange.seated[0].pack, list[str]()
    about = partial(manual.rules_about, code=exchange.person.language)
    for question in questions.questions_in(text):
        words = set(
            re.findall(
                r"\w{4,}", " ".join([question, *chinese.names_within(pack, question)]).lower()
            )
        )
        cards = (
            n for n in (*pack.battle_cards, *pack.market_cards) if words & set(n.lower().split())
        )
        rows = [row for name in cards for row in about(name) if not row[0].isdigit()]
        rules += rows or (row for n in questions.rules_for(question) for row in about(n))
    shown = list(dict.fromkeys(rules))[:_MOST_RULES]
    return [Message("On your question, the rules say:"), *shown] if shown else []


def is_answered(exchange: Exchange, text: str) -> bool:
    """Whether a text is nothing but questions to which the rules have an answer."""
    asked = questions.questions_in(text)
    for question in asked:
        text = text.replace(question, "")
    if not asked or re.search(r"\w", text):
        return False
    return all(rules_asked_for(exchange, question) for question in asked)


def _has_file(exchange: Exchange) -> bool:
    """A logo or a signature is a file too, so the text must be empty or point at one."""
    text, raw = exchange.text[:2000], exchange.inbound.raw
    if raw is None or (splitting.has_words(text) and not _POINTS_AT_FILE.search(text)):
        return False
    return any(part.is_attachment or part.file_name for part in mime.parse(raw)[0].walk())
