"""Answer the questions in a reply, and say why it came to nothing where its kind shows why."""

import re
from functools import cached_property

from engine.chinese import has_chinese
from engine.interpret import asides
from engine.interpret.interpreter import LONGEST_WEIGHED
from engine.messages import Message, Text
from pbem import manual
from pbem.chinese import words as chinese
from pbem.commands import questions, splitting
from pbem.mail.incoming.exchange import Exchange
from pbem.mailparse import mime
from pbem.play import answers, references

_POINTS_AT_FILE = re.compile(
    r"attach|enclos|\b(?:file|photo|picture|screenshot|pdf)\b|附件|附檔|截[圖图]|照片", re.I
)
_CANNOT_ANSWER = Message(
    'I am a program, and cannot answer that question. Reply "help" for what you can '
    'write, "status" for where the game stands, "rules" and a topic (such as "rules storm") '
    'for the rules, or "hint" for what a bot would do.'
)
_OPEN = re.compile(r"什麼|怎麼|多少")
_MOST_QUESTIONS, _MOST_PARAGRAPHS = 3, 7
_LIKELY, _SURE_OF_TOPIC = 0.5, 0.6


class Questions:
    """Those in one reply. `talk` holds the lines that gave no order."""

    def __init__(self, exchange: Exchange, talk: list[str]) -> None:
        self.exchange, self.talk, self.text = exchange, "\n".join(talk), exchange.typed.rest

    @cached_property
    def _answers(self) -> dict[str, list[Text]]:
        """By the question as it was typed. One that we cannot answer has none."""
        if not has_chinese(self.text):
            return self._in_english(self.text[:LONGEST_WEIGHED])
        asked = (q for q in questions.questions_in(self.text) if q in self.talk or _OPEN.search(q))
        return {question: self._by_keyword(question) for question in asked}

    def _in_english(self, text: str) -> dict[str, list[Text]]:
        match, tenure = self.exchange.seated
        view = match.view(tenure.seat)
        named, found = references.with_factions(match, tenure.seat, text), dict[str, list[Text]]()
        weighed = asides.weighed_sentences(view, named)
        for typed, each in zip(asides.sentences_in(text), weighed, strict=True):
            is_left = typed[0].strip() in self.talk and questions.questions_in(typed[0])
            if (each.asking > _LIKELY or is_left) and len(found) < _MOST_QUESTIONS:
                question = named[each.start : each.end].strip()
                topics = asides.topics_of(view, question)
                if "rhetorical" not in topics or text.strip() == typed[0].strip():
                    found[typed[0].strip()] = self._by_topic(topics, question, named)
        return found

    def _by_topic(self, topics: dict[str, float], question: str, reply: str) -> list[Text]:
        """An answer about this position comes before a rule. Keywords help where it is unsure."""
        (match, tenure), language = self.exchange.seated, self.exchange.person.language
        view, ranked = match.view(tenure.seat), sorted(topics, key=lambda t: t[0].isdigit())
        given = [p for t in ranked for p in answers.answer(view, t, question, reply, language)]
        if given and sum(topics.values()) > _SURE_OF_TOPIC:
            return given
        return self._by_keyword(question) or given

    def _by_keyword(self, question: str) -> list[Text]:
        (match, tenure), language = self.exchange.seated, self.exchange.person.language
        names = chinese.names_within(match.pack, question)
        rules = (r for n in questions.rules_for(question) for r in manual.rules_about(n, language))
        return answers.about_cards(match.view(tenure.seat), names, language) or [*rules]

    def answered(self) -> list[Text]:
        given = {repr(each): each for answer in self._answers.values() for each in answer}
        shown = list(given.values())[:_MOST_PARAGRAPHS]
        if shown:
            return [Message("On your question:"), *shown]
        typed = self.exchange.typed
        return [_CANNOT_ANSWER] * bool(self._answers and not (typed.calls or typed.offers_spice))

    def explained(self) -> list[Text]:
        """For a reply that gave no order."""
        if _has_file(self.exchange):
            return [
                Message("Attachments are not read. Please type your orders into the mail itself.")
            ]
        return self.answered()

    def left_of(self, text: str) -> str:
        """A text without the questions that we have answered. Empty if no word is left."""
        left = text
        for question in (each for each, answer in self._answers.items() if answer):
            left = left.replace(question, "")
        return text if left == text else left.strip() if re.search(r"\w", left) else ""

    def are_all_of(self, text: str) -> bool:
        return bool(text.strip()) and not self.left_of(text)


def _has_file(exchange: Exchange) -> bool:
    """A logo or a signature is a file too, so the text must be empty or point at one."""
    text, raw = exchange.text[:2000], exchange.inbound.raw
    if raw is None or (splitting.has_words(text) and not _POINTS_AT_FILE.search(text)):
        return False
    return any(part.is_attachment or part.file_name for part in mime.parse(raw)[0].walk())
