"""Read an express reply: cut it by topic, and read each part as it would be read by post."""

from engine.decisions import stages
from engine.decisions.base import Sheet
from engine.interpret import free_text
from engine.interpret.express.plans import read_plans
from engine.interpret.express.turn import read_turn
from engine.interpret.free_text import FreeText
from engine.view import View


def read_free_text(view: View, text: str, standing: Sheet) -> FreeText:
    """As `free_text.read_free_text`, at any pace."""
    if view.slots and stages.is_whole_turn(view):
        return read_turn(view, text, standing)
    if view.slots and stages.is_all_plans(view):
        return read_plans(view, text, standing)
    return free_text.read_free_text(view, text, standing)
