"""One row for each pace: its name for players, and which decisions share a wait."""

from dataclasses import dataclass

from engine.messages import Message
from engine.state import Pace


@dataclass(frozen=True, slots=True)
class PaceRules:
    """`name` is one word, `label` is for a list of choices, and `explanation` is a sentence.

    `terms` tells a player who is about to join what they must decide without seeing.
    """

    name: Message
    label: Message
    explanation: Message
    terms: Message
    # Everyone orders a phase at once, and the sealed orders are carried out in turn order.
    simultaneous: bool
    # Revival, and the choice of a traitor, are asked in the wait for buying cards.
    merged_waits: bool
    # Battles that do not depend on each other are asked in the same wait.
    parallel_battles: bool
    # A round has two waits: one for all up to the battles, and one for all of their plans.
    express: bool = False


PACES = {
    Pace.POSTAL: PaceRules(
        Message("postal"),
        Message("Postal: everyone orders at once"),
        Message("Postal needs far fewer mails."),
        Message(
            "Everyone orders at once. Orders stay sealed and are carried out in turn order, so an "
            "earlier player can get in your way."
        ),
        simultaneous=True,
        merged_waits=True,
        parallel_battles=True,
    ),
    Pace.EXPRESS: PaceRules(
        Message("express"),
        Message("Express: two mails a round"),
        Message("Express halves that again, as you decide more without seeing."),
        Message(
            "One mail a round asks you to buy, revive, ship and move, and for the Voice, "
            "prescience and your order of battles. You give those without seeing the cards that "
            "you buy, what rivals do that round, or which battles follow. A second mail asks for "
            "all your battle plans, before you see how any of those battles ends."
        ),
        simultaneous=True,
        merged_waits=True,
        parallel_battles=True,
        express=True,
    ),
    Pace.TABLE: PaceRules(
        Message("table"),
        Message("Table: one after another"),
        Message("Table shows you what those before you did."),
        Message("Each decision is asked in turn, and you see what those before you did."),
        simultaneous=False,
        merged_waits=False,
        parallel_battles=False,
    ),
}
