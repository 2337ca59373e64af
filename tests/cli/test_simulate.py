"""`pbem simulate`."""

import json

import pytest
from click.testing import CliRunner

from pbem.cli.simulate import simulate


def run(line):
    return CliRunner().invoke(simulate, line.split())


def figures(line):
    return json.loads(run(f"{line} --json").stdout)


def test_the_figures_are_the_same_for_any_number_of_jobs():
    line = "--games 6 --bots steady,random,random,random --pace postal --seed 3"
    one, two = figures(f"{line} --jobs 1"), figures(f"{line} --jobs 2")
    assert list(one) == [
        *("games", "seconds", "decisions", "battles_median", "waits_median", "waits_p90"),
        *("wins_by_faction", "wins_by_bot"),
    ]
    assert one | {"seconds": 0} == two | {"seconds": 0}
    assert one["games"] == 6 <= sum(one["wins_by_faction"].values())
    assert one["wins_by_bot"]["steady"] > one["wins_by_bot"]["random"]
    assert one["waits_median"] <= one["waits_p90"]


def test_pace_and_seed_count():
    postal, table, other = (
        figures(f"--games 3 --jobs 1 {more}") for more in ("", "--pace table", "--seed 2")
    )
    assert postal["waits_median"] < table["waits_median"]
    assert postal["decisions"] != other["decisions"]


def test_without_json_it_is_for_reading():
    assert "wins by bot: steady " in run("--games 1 --jobs 1 --bots steady,random").stdout


@pytest.mark.parametrize(
    "line",
    [
        *("--games 0", "--jobs 0", "--pace fast", "--seed x", "--bots steady"),
        *("--bots steady,clever", "--bots random,random,random,random,random"),
    ],
)
def test_bad_input_names_its_option(line):
    result = run(line)
    assert result.exit_code == 2 and line.split()[0] in result.stderr
