"""Questions to us and messages to rivals, beside the orders of a reply."""

import pytest

from tests.club import ANN, BOB, flat


@pytest.fixture
def game(club):
    club.begin_at("ship")
    return club


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("How much does it cost to bring forces onto the planet?", "You pay the bank 1 spice"),
        ("how much spice does bob have?", "Harkonnen: 8 spice"),
        ("Can I get from Carthag to Tuek's Sietch?", "territories from Carthag, and forces move 3"),
        ("Are they safe from the storm in Tabr?", "Sietch Tabr is not sand"),
        ("do I keep my cards if I win a battle?", "The winner keeps them"),
        ("I'd like to know what the Hajr card does.", "You move twice"),
    ],
)
def test_a_question_beside_an_order_is_answered(game, question, answer):
    receipt = flat(game.reply(ANN, f"Three guys to Tabr please. {question}"))
    assert answer in receipt and game.sealed() == {"ship": "ship 3 to Sietch Tabr"}


def test_no_answer_shows_a_rivals_cards(game):
    with game.match() as match:
        mine, theirs = (match.engine.view(f).secrets.battle_cards for f in match.options.factions)
    receipt = flat(game.reply(ANN, "What cards does Bob have in his hand?"))
    assert (secret := set(theirs) - set(mine)) and not any(name in receipt for name in secret)


def test_a_message_in_any_words_is_sent_without_the_orders_and_shown(game):
    message = "Do give Bob my sympathies, it was rotten luck."
    receipt = flat(game.reply(ANN, f"Three guys to Tabr please. {message}"))
    assert f'It says: "{message}"' in receipt and game.sealed()
    assert message in flat(game.last(BOB)) and "Tabr" not in game.last(BOB).text


def test_an_option_can_be_taken_with_a_change(game):
    assert "2. ship 2 to Sietch Tabr" in game.reply(ANN, "ship some to Tabr").text
    game.reply(ANN, "It is like the second, but to Carthag")
    assert game.sealed() == {"ship": "ship 2 to Carthag"}


def test_words_above_press_that_give_no_order_are_not_met_with_silence(game):
    receipt = game.reply(ANN, "Tabr was lovely last year.\n\npress to Bob: hello")
    assert flat(receipt).startswith("I found no order") and "hello" in game.last(BOB).text


def test_a_message_that_we_asked_about_can_be_written_again_whole(game):
    with game.match() as match:
        card = match.engine.view("atreides").secrets.battle_cards[0]
    asked = game.reply(ANN, f"Tell Bob I hold the {card}, so let us keep an eye on the weather")
    assert "Shall I send this" in asked.text
    game.reply(ANN, "Tell Bob that we should keep an eye on the weather")
    assert "we should keep an eye on the weather" in flat(game.last(BOB))
    game.reply(ANN, "Dear Moderator,\n\nYes, please do send it.\n\nAnn", to=asked)
    assert f"I hold the {card}" in flat(game.last(BOB))


@pytest.mark.parametrize(
    "typed", ["The second, if you please", "It is number 2 that I should like"]
)
def test_an_option_can_be_picked_politely(game, typed):
    game.reply(ANN, "ship some to Tabr")
    game.reply(ANN, typed)
    assert game.sealed() == {"ship": "ship 2 to Sietch Tabr"}


def test_an_offer_that_is_refused_is_not_kept(game):
    game.reply(ANN, "ship 3 to Carthag")
    assert "ship 8 to Arrakeen" in game.reply(ANN, "ship 19 to Arrakeen").text
    game.reply(ANN, "Negative. Just move 1 from Carthag to Tsimpo.")
    assert game.sealed()["ship"] == "ship 3 to Carthag"
