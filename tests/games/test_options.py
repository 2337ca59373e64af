from dataclasses import fields

import pytest

from engine import Pace
from pbem.addresses import Mailbox
from pbem.campaigns.options import CampaignOptions, read_campaign_options
from pbem.cli.create import create
from pbem.errors import Refusal
from pbem.games.options import OPTIONS, read_game_options
from pbem.lobby.creation import Proposal, read_new_game
from pbem.store.shapes import Terms
from pbem.web.new_game import read_proposal

HOST = Mailbox("Ann", "ann@example.org")


def test_rows_and_fields_match_and_have_the_same_defaults():
    assert {option.name for option in OPTIONS} >= set(Terms.model_fields)
    assert Proposal("Club", [], **read_game_options({})) == Proposal("Club", [])
    own = {each.name for each in fields(CampaignOptions)} | set(Terms.model_fields)
    assert {option.name for option in OPTIONS if option.in_campaigns} <= own


@pytest.mark.parametrize(
    ("arguments", "name", "value"),
    [
        ("Club a b", "doubled", False),
        ("--doubled Club a b", "doubled", True),
        ("Club a b", "market_hand", None),
        ("Club a b --market-hand 6", "market_hand", 6),
        ("Club a b --pace table", "pace", Pace.TABLE),
        ("Club a b --anonymous", "terms", Terms(anonymous=True)),
        ("Club a b --hints no --hour 18:00", "terms", Terms(hints=False, hour=18)),
    ],
)
def test_the_released_flags(arguments, name, value):
    given = create.make_context("create", arguments.split()).params
    assert (given["name"], given["players"]) == ("Club", ("a", "b"))
    assert read_game_options(given)[name] == value


@pytest.mark.parametrize(
    ("name", "typed", "value"),
    [("doubled", "on", True), ("doubled", "", False), ("market_hand", "", None)],
)
def test_the_released_form_values(name, typed, value):
    assert getattr(read_proposal({name: typed}, HOST), name) is value


@pytest.mark.parametrize(("stored", "hand"), [("rules", None), ("0", 0), ("4", 4)])
def test_a_campaigns_stored_options(stored, hand):
    options = read_campaign_options({"market_hand": stored, "least_reliability": "80%"})
    assert (options.market_hand, options.terms.least_reliability) == (hand, 80)


def test_a_player_whose_name_begins_like_an_option_is_a_player():
    proposal = read_new_game("Club with Grace Hopper <grace@example.org>, Pace Table", HOST)
    assert proposal.entrants[1].mailbox == Mailbox("Grace Hopper", "grace@example.org")
    assert proposal.pace == Pace.TABLE


@pytest.mark.parametrize(
    ("typed", "why"),
    [
        ("doubled maybe", "Double factions: Choose one of no, yes."),
        ("pace fast", "Pace: Choose one of postal, express, table."),
        ("market hand few", 'Market cards in a hand: "few" will not do'),
    ],
)
def test_a_bad_value_names_its_option(typed, why):
    with pytest.raises(Refusal, match=why):
        read_new_game(f"Club with bot, {typed}", HOST)
