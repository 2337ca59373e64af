"""Plain-text cases: a position, its orders, and what the rules say must come of them."""

import re
import tomllib
from pathlib import Path

import pytest

from engine import default_pack
from engine.adjudicate import Refused, adjudicate
from engine.position import read_position
from tests.engine.support import FACTIONS

HERE = Path(__file__).parent
CASES = sorted((HERE / "cases").glob("*.toml"))


def flattened(position):
    plain = {key: value for key, value in position.items() if key not in FACTIONS}
    for faction in position.keys() & FACTIONS:
        plain |= {f"{faction}.{key}": value for key, value in position[faction].items()}
    return {
        key: sorted(value) if isinstance(value, list) else value for key, value in plain.items()
    }


@pytest.mark.parametrize("path", CASES, ids=lambda path: path.stem)
def test_case(path):
    text = path.read_text("utf-8")
    wanted = flattened(tomllib.loads(text)["expect"])
    try:
        found = flattened(adjudicate(read_position(default_pack(), text)).position)
    except Refused as refused:
        found = {"error": refused.faction}
    assert wanted
    assert {key: found.get(key) for key in wanted} == wanted


def documented_rules():
    page = (HERE.parents[1] / "docs" / "rules.md").read_text("utf-8")
    return set(re.findall(r"^- \*\*(\d\.\d+)\*\*", page, re.MULTILINE))


def test_every_numbered_rule_has_a_test():
    tested = {rule for path in CASES for rule in tomllib.loads(path.read_text("utf-8"))["rules"]}
    names = re.findall(r"def test_rule_(\d)_(\d+)_", (HERE / "test_rules.py").read_text("utf-8"))
    assert tested | {".".join(name) for name in names} == documented_rules()


def test_every_rule_that_the_engine_cites_is_documented():
    sources = (path.read_text("utf-8") for path in (HERE.parents[1] / "engine").rglob("*.py"))
    cited = {rule for text in sources for rule in re.findall(r'(?:rule |")(\d\.\d+)\b', text)}
    assert cited and cited <= documented_rules()
