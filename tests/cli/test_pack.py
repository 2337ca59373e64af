"""`pbem pack`."""

from click.testing import CliRunner

from pbem.cli.pack import pack


def check(tmp_path, text):
    path = tmp_path / "pack.toml"
    path.write_text(text, "utf-8")
    return CliRunner().invoke(pack, ["check", str(path)])


def shown():
    return CliRunner().invoke(pack, ["show"]).stdout


def test_the_pack_that_is_shown_is_sound(tmp_path):
    result = check(tmp_path, shown())
    assert result.exit_code == 0
    assert "4 factions, 42 territories" in result.stdout


def test_each_mistake_is_named(tmp_path):
    broken = shown().replace("rounds = 5", "rounds = 0").replace("worms = 4", "")
    result = check(tmp_path, broken)
    assert result.exit_code == 2
    assert "rules.rounds: should be" in result.stderr
    assert "spice_deck.worms: is missing" in result.stderr
