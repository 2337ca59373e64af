import re
import tomllib

import pytest

from tests.servers import ROOT
from tools import command_table

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_engine_example_runs():
    (code,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs/architecture.md").read_text(), re.S)
    names = {}
    exec(code, names)
    assert names["game"].winners


def test_the_layers_are_shown_as_they_are_checked():
    tools = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]
    (contract,) = (each for each in tools["importlinter"]["contracts"] if "containers" in each)
    table = (ROOT / "docs/architecture.md").read_text().split("| Layer |")[1].split("\n\n")[0]
    shown = [re.findall(r"\w+", cell) for cell in re.findall(r"^\| ([^|]+)", table, re.M)]
    assert shown == [layer.split(" | ") for layer in contract["layers"]]


@pytest.mark.parametrize(
    "page",
    [*PAGES, *sorted(ROOT.glob("docs/*/*.md"))],
    ids=lambda page: str(page.relative_to(ROOT)),
)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|/)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text()
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


@pytest.mark.parametrize(("code", "mute"), [("en", "mute Fremen"), ("zh_TW", "靜音 弗瑞曼")])
def test_the_guide_lists_every_command(code, mute):
    page = command_table.PAGES[code].read_text()
    assert page == command_table.with_table(page, code), "run python -m tools.command_table"
    assert f"| `{mute}` |" in page
