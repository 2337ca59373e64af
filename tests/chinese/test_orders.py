"""Orders in Chinese: the strict language, stored replies in players' own words, and pack names."""

import re
from pathlib import Path

import pytest

from engine import Pace, read_orders
from engine.chinese import has_chinese
from engine.chinese.syntax import from_chinese, in_chinese
from engine.decisions import order_sets
from engine.documents import DocumentError
from engine.interpret import Question, interpret
from engine.packs import read_pack
from tests.engine.interpret import replies
from tests.engine.support import game_at, new_game

ROOT = Path(__file__).parents[2]
EXAMPLES = re.findall(r"```orders\n(.*?)```", (ROOT / "docs/orders.md").read_text(), re.DOTALL)
PACK = (ROOT / "engine/packs/arrakis.toml").read_text()


def test_every_example_of_the_manual_means_the_same_in_chinese():
    setting = new_game(0).setting
    assert len(EXAMPLES) > 5
    for example in EXAMPLES:
        orders = read_orders(setting, example).orders
        chinese = in_chinese(setting.pack, order_sets.text_of(orders))
        assert has_chinese(chinese), example
        back = "\n".join(from_chinese(setting.pack, line) for line in chinese.splitlines())
        assert read_orders(setting, back).orders == orders


def test_stored_replies_are_read_as_well_as_they_were():
    """A sample, to be quick. `benchmarks.own_words` judges them all."""
    sample = replies.stored("replies_zh")[::4]
    verdicts = {reply: replies.verdict(reply) for reply in sample}
    assert [reply.id for reply, verdict in verdicts.items() if verdict == "misread"] == []
    orders = [verdict for reply, verdict in verdicts.items() if reply.is_order]
    assert orders.count("right") >= 0.8 * len(orders)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('Carthago = ["某地"]', '"Carthago" is not a name in this pack'),
        ('Carthag = ["某地"]\nArrakeen = ["某地"]', '"某地" already stands for Carthag'),
    ],
)
def test_a_packs_translated_names_are_checked(line, cause):
    with pytest.raises(DocumentError, match=cause):
        read_pack(f"{PACK}\n[names.xx]\n{line}\n")


def test_a_leader_who_is_named_before_the_refusal_stays_dead():
    fremen = 'spice = 9; tanks = 5; dead_leaders = ["Stilgar"]'
    view = game_at("gain_cards", Pace.POSTAL, "round = 2", fremen=fremen, harkonnen="").view(
        "fremen"
    )
    assert "revive 2" in interpret(view, "復活兩個兵就好，史帝加不救，牌也不要").interpreted


def test_a_card_by_an_everyday_word_is_played_and_an_unknown_one_asked_about():
    forces = "forces = { Carthag = 8 }"
    fremen = f'{forces}; battle_cards = ["Crysknife", "Shield"]'
    view = game_at("battle", Pace.TABLE, fremen=fremen, harkonnen=forces).view("fremen")
    assert interpret(view, "派史帝加，轉1就好，用刀子跟盾牌").interpreted == [
        "plan dial 1, leader Stilgar, weapon Crysknife, defense Shield"
    ]
    assert isinstance(interpret(view, "派史帝加，轉1就好，用獠牙跟盾牌"), Question)
