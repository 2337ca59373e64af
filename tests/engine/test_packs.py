"""Pack and position files: each mistake is named by its key and its cause."""

from random import Random

import pytest

from engine import DocumentError, Options, default_pack, read_orders, read_pack
from engine.decisions import order_sets
from engine.position import read_position
from tests.engine.support import bot_orders, new_game

SOURCE = default_pack().source


def test_the_default_pack_has_the_published_counts():
    pack = default_pack()
    assert [len(cards) for cards in pack.decks.values()] == [24, 24, 24]
    assert sum(len(faction.leaders) for faction in pack.factions.values()) == 22
    assert (pack.board.sectors, len(pack.board.strongholds)) == (18, 5)


@pytest.mark.parametrize(
    ("old", "new", "key", "cause"),
    [
        ("rounds = 5", "rouns = 5", "rules.rouns", 'did you mean "rounds"'),
        ("rounds = 5", 'rounds = "5"', "rules.rounds", "integer"),
        ("rounds = 5", "rounds = 2", "rules.first_victory_round", "only 2 rounds"),
        ("shipping = 1", "shipping = 0", "prices.shipping", "not 0"),
        ('6, "storm"]', '6, "worm"]', "die.faces[7]", "number of sectors"),
        ('"ships", "prescience"', '"prescience"', "factions.atreides.traits", "ships"),
        ('{ "Polar Sink" = 5', '{ "Polar Snk" = 5', "factions.fremen.start", '"Polar Sink"'),
        ('"Chani" =', '"Jamis." =', "factions.fremen.leaders.Jamis", "reads the same"),
        ('"Chani" =', '"Free" =', "factions.fremen.leaders.Free", "order language"),
        ('"Kulon" =', '"No Ship" =', 'battle_deck."No Ship"', "order language"),
        ('atreides = "fremen"', 'atreides = "guild"', "doubles.atreides", "not a faction"),
        ('["Old Gap", "Wind', '["Basin", "Wind', "spice_deck.cards[6]", "spice site"),
        ('"extra_move"', '"long_move"', "market_deck.Hajr.amount", "needs one"),
        ("storm_start = 1", "storm_start = 19", "board.storm_start", "1 to 18"),
        ('["Meridian 2"]', '["Meridian"]', 'board.borders."Meridian 1"', "not a place"),
        ('"Arrakis"', "“Arrakis”", "not valid TOML", "straight quotes"),
    ],
)
def test_a_mistake_in_a_pack(old, new, key, cause):
    with pytest.raises(DocumentError) as caught:
        read_pack(SOURCE.replace(old, new, 1))
    assert any(f.startswith(f"{key}:") and cause in f for f in caught.value.faults), caught.value


def test_a_pack_with_other_names_plays_and_its_orders_read_back():
    source = SOURCE
    for old, new in {
        "atreides": "house_ix",
        'name = "Atreides"': 'name = "Ixians"',
        # As a key, a name with a dot, an accent or a space needs quotes.
        "\nStilgar = [": '\n"Stilgar" = [',
        "Stilgar": "St. Alia",
        "\nCarthag = [": '\n"Carthag" = [',
        "Carthag": "Château-Neuf",
        "Polar Sink": "Ice Cap",
        "\nHajr = [": '\n"Hajr" = [',
        "Hajr": "Forced March",
        "poison": "venom",
    }.items():
        source = source.replace(old, new)
    pack, said = read_pack(source), ""
    for number in range(6):
        game, dice = new_game(number, Options(tuple(pack.factions)), pack), Random(number)
        while game.requests:
            orders = bot_orders(game, dice)
            for each in orders.values():
                said += order_sets.text_of(each)
                assert read_orders(game.setting, order_sets.text_of(each)).orders == each
            game.resolve(orders)
        assert game.winners
    assert "St. Alia" in said and "Château-Neuf" in said


HEAD = 'round = 2\nphase = "movement"\nstorm = 1\nturn_order = ["atreides", "fremen"]\n'


@pytest.mark.parametrize(
    ("text", "key", "cause"),
    [
        (HEAD.replace("round = 2", ""), "round", "missing"),
        (HEAD.replace("round = 2", "round = 6"), "round", "1 to 5"),
        (HEAD.replace("storm = 1", "storm = 19"), "storm", "1 to 18"),
        (HEAD.replace("movement", "moving"), "phase", "movement"),
        (HEAD.replace("fremen", "guild"), "turn_order", "not a faction"),
        (HEAD + "die = 7", "die", "faces"),
        (HEAD + 'spice_deck = ["Old Gap"]', "spice_deck", "not a card"),
        (HEAD + "[atriedes]", "atriedes", 'did you mean "atreides"'),
        (HEAD + "[imperium]", "imperium", "not in turn_order"),
        (HEAD + "[fremen]\nspice = -1", "fremen.spice", "not -1"),
        (HEAD + "[fremen]\ntanks = 21", "fremen.forces", "it has 20"),
        (HEAD + "[fremen]\nreserves = 3", "fremen.reserves", "leave 20"),
        (HEAD + "[fremen]\nforces = { Tsimpo = 1 }", "fremen.forces.Tsimpo", '"Tsimpo 11"'),
        (HEAD + '[fremen]\ndead_leaders = ["Paul"]', "fremen.dead_leaders", "not a leader of"),
        (HEAD + '[fremen]\nbattle_cards = ["Lasgun", "Lasgun"]', "fremen.battle_cards", "only 1"),
    ],
    ids=lambda value: value[-24:],
)
def test_a_mistake_in_a_position(text, key, cause):
    with pytest.raises(DocumentError) as caught:
        read_position(default_pack(), text)
    assert any(f.startswith(f"{key}:") and cause in f for f in caught.value.faults), caught.value
