"""The public position as lines for a terminal."""

from engine.report import briefing
from engine.view import View


def position_lines(view: View) -> list[str]:
    lines = briefing.conditions(view)
    for standing in briefing.standings(view):
        lines += ["", *standing.lines()]
    return lines
