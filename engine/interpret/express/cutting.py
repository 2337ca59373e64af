"""Cut a text where its topic changes, and join the readings of the parts again."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Generic, NamedTuple, TypeVar

from engine.interpret.clauses import VERBS
from engine.interpret.english import ENGLISH
from engine.interpret.free_text import MENTION, FreeText
from engine.interpret.linking import link
from engine.interpret.meanings import Meanings
from engine.interpret.tagging import Placed, located, tag_text
from engine.interpret.tags import Tag
from engine.view import View

Topic = TypeVar("Topic")
_STRENGTH = {Tag.STOP: 3, Tag.QUESTION_MARK: 3, Tag.THEN: 2, Tag.BUT: 2, Tag.COMMA: 2, Tag.AND: 1}
# These colour a whole sentence, so its parts cannot be read apart.
_MOODS = {Tag.QUESTION_MARK, Tag.HEDGE, Tag.PAST, Tag.LATER, Tag.UNREAL, Tag.WHAT, Tag.CAN_I}


class Cut(NamedTuple, Generic[Topic]):
    """Each topic's text. It `is_torn` if a sentence that may not be meant was cut in two."""

    texts: dict[Topic, str]
    is_torn: bool


def placed(view: View, text: str) -> list[Placed]:
    pieces = tag_text(view, ENGLISH, text)
    link(view, pieces)
    return located(text, pieces)


def cut(
    text: str, row: Sequence[Placed], topic_of: Callable[[Sequence[Placed], int], Topic | None]
) -> Cut[Topic]:
    """With no topic anywhere, there are no texts. Words with none go with their neighbours."""
    marked = [(at, topic) for at in range(len(row)) if (topic := topic_of(row, at)) is not None]
    texts: dict[Topic, str] = {}
    start, is_torn, lead = 0, False, ""
    for (at, topic), following in zip(marked, [*marked[1:], None], strict=False):
        if following and following[1] == topic:
            continue
        joint = _joint(row, at, following[0]) if following else len(row)
        end = row[joint].start if joint < len(row) else len(text)
        part = re.sub(r"(?:[ ,]|\b(?:and|or|then)\b)+$", "", text[start:end])
        texts[topic] = f"{texts.get(topic, '')}\n{lead}{part}".strip()
        tags = [each.piece.tag for each in _sentence(row, joint)] if following else []
        is_inside = bool(tags) and row[joint - 1].piece.tag not in (Tag.STOP, Tag.QUESTION_MARK)
        moods = {*tags[:1], *(tag for tag in tags if tag is not Tag.WHAT)} & _MOODS
        is_torn |= is_inside and bool(moods) and Tag.REQUEST not in tags
        # In "I won't buy or ship", the refusal is of both.
        lead = "no " if is_inside and row[joint - 1].piece.tag is Tag.OR and Tag.NOT in tags else ""
        start = end
    return Cut(texts, is_torn)


def _joint(row: Sequence[Placed], last: int, first: int) -> int:
    """Where the new topic begins: after the strongest break, or else at its verb or its number."""
    between = range(last + 1, first)
    if breaks := [at for at in between if row[at].piece.tag in _STRENGTH]:
        return 1 + max(breaks, key=lambda at: (_STRENGTH[row[at].piece.tag], at))
    is_verb = row[first].piece.tag in VERBS
    for tags in ((Tag.NOT, Tag.NONE), () if is_verb else VERBS, () if is_verb else (Tag.AMOUNT,)):
        if found := [at for at in between if row[at].piece.tag in tags]:
            return found[-1]
    return first


def _sentence(row: Sequence[Placed], at: int) -> Iterator[Placed]:
    """The pieces of the sentence around a joint."""
    ends = (Tag.STOP, Tag.QUESTION_MARK)
    start = next((n + 1 for n in range(at - 1, -1, -1) if row[n].piece.tag in ends), 0)
    for each in row[start:]:
        yield each
        if each.piece.tag in ends:
            return


def joined(text: str, parts: Sequence[FreeText], is_torn: bool) -> FreeText:
    """One reading of the whole text. A line is talk only if no part has used any of it."""
    found = Meanings()
    for part in parts:
        found.add(part.meanings.candidates)
        found.doubt = found.doubt or part.meanings.doubt
    if found and is_torn:
        found.ask(MENTION)
    left = {line for part in parts for line in part.talk}
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    return FreeText(
        found,
        [line for line in lines if line in left or not found],
        any(part.talk_is_close for part in parts),
        any(part.has_order for part in parts),
    )
