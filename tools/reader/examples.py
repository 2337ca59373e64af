"""The replies that the network learns from, as numbers.

`replies.json.gz` holds replies to prompts of games between bots. They are model-written, without
sight of the grammar or the code, and model-labelled. In a text, `{...}` marks a remark, `{?...}`
a question and `{!...}` a message to a rival. The interpreter's test replies are used too.
"""

import gzip
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from random import Random
from typing import NamedTuple

from engine import Game, Options, OrderError, Pace, default_pack
from engine.decisions import order_sets
from engine.decisions.base import Sheet
from engine.interpret.learned import network, sheets
from engine.interpret.learned.answers import UNSAID, Value
from engine.interpret.learned.fields import Field
from engine.interpret.learned.form import Incomplete
from engine.interpret.learned.sheets import Page
from engine.interpret.learned.tokens import tokens_of
from engine.orders.types import Order, Pass, Slot
from engine.phases import BEGIN
from engine.position import read_position
from engine.view import View
from tests.engine.interpret import replies as test_replies

REPLIES = Path(__file__).with_name("replies.json.gz")
UNKNOWN_ROLE = -100
ABOUT = "ABOUT "  # begins the label of a question alone, and its topics follow
_ROLES = {"{": network.REMARK, "{?": network.ASKING, "{!": network.PRESS, "}": network.ORDER}
_MAY_BE_GIVEN_UP = {Slot.BUY, Slot.SHIP, Slot.MOVE, Slot.CARDS}
_WHOLE_REMARK = re.compile(r"(?:^|(?<=[.!?}] ))\{[?!]?[A-Z][^{}]*[.!?]\}", re.MULTILINE)
_KINDS = {"ASK": sheets.QUESTION, "TALK": sheets.TALK}


class Reply(NamedTuple):
    """`situation` is a number in `replies.json.gz`, or a test reply's position and faction."""

    id: str
    situation: int | tuple[str, str]
    marked: str
    means: str
    ignores_standing: bool = False

    @property
    def text(self) -> str:
        return re.sub(r"\{[?!]?|\}", "", self.marked)


class Answered(NamedTuple):
    """The `right` values of a field have the label's effect, and the `exact` are as it says."""

    field: Field
    right: list[int]
    exact: list[int]


class Example(NamedTuple):
    inputs: list[list[str]]
    roles: list[int]
    answered: list[Answered]


@cache
def _stored() -> dict[str, list]:
    return json.loads(gzip.decompress(REPLIES.read_bytes()))


def all_replies() -> list[Reply]:
    # The shared typing check's texts are left out, so that it stays a test.
    tests = [each for each in test_replies.stored() if not each.id.startswith("en-")]
    own = [Reply(*each) for each in _stored()["replies"]]
    return own + [Reply(f"test {r.id}", (r.position, r.faction), r.typed, r.means) for r in tests]


def with_other_remarks(replies: list[Reply]) -> Iterator[Reply]:
    """Each marked reply again, with remarks left out, and others from the same situation put in.

    So the network learns that a name or a number in a remark changes nothing.
    """
    dice, remarks = Random(0), defaultdict(list)
    marked = [reply for reply in replies if isinstance(reply.situation, int)]
    marked = [reply for reply in marked if not reply.means.startswith(ABOUT)]
    for reply in marked:
        remarks[reply.situation] += _WHOLE_REMARK.findall(reply.marked)
    for reply in (each for each in marked if remarks[each.situation]):
        others = [dice.choice(remarks[reply.situation]) for _ in range(2)]
        if dice.random() < 0.06:
            yield reply._replace(marked=" ".join(dict.fromkeys(others)), means="TALK")
            continue
        text = _WHOLE_REMARK.sub(lambda found: found[0] * (dice.random() < 0.4), reply.marked)
        before, after = (each * (dice.random() < 0.5) for each in others)
        gap = dice.choice(" \n") if text.rstrip(" }")[-1:] in ".!?" else "\n"
        yield reply._replace(marked=f"{before} {text.strip()}{gap}{after}".strip())


def as_postscripts(replies: list[Reply]) -> Iterator[Reply]:
    """Each later reply again, below the orders that it changes, as if both were one mail."""
    dice = Random(0)
    for reply in (each for each in replies if not each.means.startswith((ABOUT, *_KINDS))):
        if (standing := situation(reply.situation)[1]) and dice.random() < 0.6:
            earlier = order_sets.text_of(order_sets.flat(standing))
            earlier = earlier.replace("; ", dice.choice((", ", ". ", "\n", " and ")))
            gap = dice.choice((". ", "\n", ".\n\nPS ", ". Wait. "))
            yield reply._replace(marked=f"{earlier}{gap}{reply.marked}", ignores_standing=True)


@cache
def situation(which: int | tuple[str, str]) -> tuple[View, Sheet]:
    """What the writer sees, and the orders that stand."""
    if isinstance(which, tuple):
        table = read_position(default_pack(), which[0]).table
        table.ask_needlessly = True
        BEGIN[table.public.phase](table)
        return table.view(which[1]), {}
    pace, snapshot, faction, standing = _stored()["situations"][which]
    options = Options(tuple(default_pack().factions), Pace(pace))
    view = Game.restore(default_pack(), options, bytes(32), snapshot).view(faction)
    return view, order_sets.sort(view, order_sets.read(view, standing).orders, {})


def _roles(reply: Reply) -> list[int]:
    """For each character."""
    roles, role = list[int](), network.ORDER
    for part in re.split(r"(\{[?!]?|\})", reply.marked):
        role = _ROLES.get(part, role)
        roles += [] if part in _ROLES else [role] * len(part)
    return [UNKNOWN_ROLE] * len(roles) if isinstance(reply.situation, tuple) else roles


def _answers(
    pages: list[Page], standing: Sheet, orders: list[Order]
) -> list[tuple[Page, Answered]] | None:
    """The fields as these orders answer them. None if the forms cannot hold the orders."""
    view, found = pages[0].fields.view, []
    wanted = {id(page): sheets.answers_of(view, orders, page.battle) for page in pages}

    def choose(page: Page, asked: Field) -> Value:
        value = sheets.given(wanted[id(page)], asked)
        if value not in asked.values:
            raise Incomplete
        right = asked.same_as(value)
        is_exact = not standing or UNSAID not in asked.values
        found.append(
            (page, Answered(asked, right, [asked.values.index(value)] if is_exact else right))
        )
        return value

    try:
        made = sheets.filled(pages, standing, choose)
    except Incomplete:
        return None
    return found if sheets.is_same(view, standing, made, orders) else None


def _topic_example(view: View, reply: Reply) -> Example:
    tokens = tokens_of(view, reply.text)
    page, topics = sheets.pages_of(view, tokens, {})[0], _stored()["topics"]
    right = [topics.index(each) for each in reply.means.split()[1:]]
    asked = sheets.topic_field(topics)
    return Example(
        page.inputs, [UNKNOWN_ROLE] * len(tokens), [Answered(asked, [n], [n]) for n in right]
    )


def examples_of(reply: Reply) -> Iterator[Example]:
    """Nothing comes of a label that is not in the order language."""
    view, stood = situation(reply.situation)
    standing = {} if reply.ignores_standing else stood
    if reply.means.startswith(ABOUT):
        yield _topic_example(view, reply)
    if not view.slots or reply.means.startswith(ABOUT):
        return
    tokens, roles = tokens_of(view, reply.text), _roles(reply)
    pages, found, kind = sheets.pages_of(view, tokens, standing), None, _KINDS.get(reply.means)
    if kind is None:
        try:
            reading = order_sets.read(view, reply.means)
            if reading.talk:
                return
            # A label lists all that is to stand, so a slot that it leaves out is given up.
            left_out = stood.keys() - order_sets.sort(view, reading.orders, {}).keys()
            passes = [Pass(slot) for slot in sorted(left_out & _MAY_BE_GIVEN_UP)]
            found = _answers(pages, standing, [*reading.orders, *passes])
        except OrderError:
            return
        kind = sheets.ORDERS if found else sheets.BEYOND
    at = [sheets.KINDS.index(kind)]
    found = [(pages[0], Answered(sheets.kind_field(pages[0]), at, at)), *(found or ())]
    of_tokens = [roles[t.start] if t.end > t.start else UNKNOWN_ROLE for t in tokens]
    for rows in {id(page.inputs): page.inputs for page, _ in found}.values():
        yield Example(rows, of_tokens, [each for page, each in found if page.inputs is rows])
