"""Rules that one phase at a table cannot show: set-up, secrets, sealed orders and defaults."""

import pytest

from engine import Options, OrderError, Pace, default_pack, read_orders
from engine.decisions import order_sets
from engine.events import Kind
from engine.orders.types import Slot
from engine.report.news import news
from tests.engine.support import (
    FACTIONS,
    LINE_UPS,
    facts,
    game_at,
    new_game,
    orders_in,
    refusal,
    send,
    state_of,
    waits,
)

POSTAL, TABLE = Pace.POSTAL, Pace.TABLE
every_pace = pytest.mark.parametrize("pace", Pace)
# Express pace asks for "ask" and "fight" with the turn, before any battle: see test_express.py.
postal_and_table = pytest.mark.parametrize("pace", [POSTAL, TABLE])


def held(game, faction):
    return game.view(faction).mine


def carthag(count):
    return f"forces = {{ Carthag = {count} }}"


def test_rule_1_1_set_up():
    game = new_game(0, Options(FACTIONS, TABLE))
    for key, faction in default_pack().factions.items():
        forces = {"Polar Sink": 5} if key == "fremen" else {}
        mine = held(game, key)
        assert (mine.forces, mine.spice) == (forces, faction.spice)
        assert mine.reserves == 20 - sum(forces.values())


def test_rule_1_1_a_double_faction_has_both_halves_and_one_army():
    game, pack = new_game(0, Options(FACTIONS[:2], TABLE, doubled=True)), default_pack()
    mine = held(game, "atreides")
    assert (mine.reserves, mine.forces) == (15, {"Polar Sink": 5})
    assert mine.spice == pack.factions["atreides"].spice + pack.factions["fremen"].spice
    assert [len(each.leaders) for each in game.setting.factions.values()] == [12, 10]


@pytest.mark.parametrize("factions", [FACTIONS[:1], ("fremen", "fremen"), ("fremen", "guild")])
def test_rule_1_1_needs_two_to_four_different_factions(factions):
    with pytest.raises(ValueError, match="faction"):
        new_game(0, Options(factions))


@pytest.mark.parametrize("options", LINE_UPS)
def test_rule_1_2_traitors(options):
    game = new_game(1, options)
    secrets = state_of(game).secrets
    for key in options.factions:
        assert len(secrets[key].traitor_offer) == (0 if key == "harkonnen" else 4)
    wanted = {key: each.traitor_offer[-1] for key, each in secrets.items() if each.traitor_offer}
    while not any(Slot.KEEP in slots for slots in game.requests.values()):
        send(game)
    send(game, **{key: f"keep {leader}" for key, leader in wanted.items()})
    assert {key: secrets[key].traitors for key in wanted} == {k: [n] for k, n in wanted.items()}
    if "harkonnen" in secrets:
        assert len(secrets["harkonnen"].traitors) == len(options.factions)
    kept = [leader for each in secrets.values() for leader in each.traitors]
    assert len(set(kept)) == len(kept)
    assert set(kept) <= {n for each in game.setting.factions.values() for n in each.leaders}


def test_rule_1_3_an_empty_deck_is_remade_and_only_the_top_discard_shows():
    discards = list(default_pack().decks["market"])
    game = game_at(
        "gain_cards", TABLE, f"market_discard = {discards}", fremen="spice=2", atreides=""
    )
    assert game.view(None).top_discards == {"market": discards[0]}
    send(game, fremen="buy 1")
    deck = state_of(game).decks["market"]
    assert sorted(deck.cards + game.view("fremen").secrets.market_cards) == sorted(discards)
    assert not deck.discards


def test_rule_1_4_the_storm_starts_on_its_mark():
    assert new_game(0, Options(FACTIONS, TABLE)).view(None).public.storm == 1


def test_rule_1_5_hand_sizes_are_public_and_cards_are_not():
    game = game_at("movement", POSTAL, fremen='market_cards = ["Hajr"]', atreides="spice = 1")
    view = game.view("atreides")
    assert view.hands["fremen"].market == 1
    assert "Hajr" not in repr((view.public, view.secrets, view.top_discards))


def test_rule_1_6_seats_are_drawn_and_the_first_player_moves_on():
    games = [new_game(number, Options(FACTIONS, TABLE)) for number in range(24)]
    assert {game.view(None).public.turn_order[0] for game in games} == set(FACTIONS)
    seats = list(games[0].view(None).public.turn_order)
    for game in waits(games[0]):
        public = game.view(None).public
        shift = (public.round - 1) % 4
        assert public.turn_order == seats[shift:] + seats[:shift]


def test_rule_2_1_the_die_has_eight_faces():
    assert default_pack().die == (0, 1, 2, 3, 4, 5, 6, "storm")


def test_rule_3_2_a_worm_in_round_one_goes_back_into_the_deck():
    top = 'round = 1; spice_deck = ["worm", "worm"]'
    deck = state_of(game_at("spice_blow", POSTAL, top, fremen="spice=2", atreides="")).decks[
        "spice"
    ]
    assert (deck.cards.count("worm"), len(deck.discards)) == (4, 1)


def test_rule_6_1_a_table_asks_in_turn_and_the_post_asks_all():
    seats = {"harkonnen": "spice = 3", "atreides": "spice = 3"}
    assert list(game_at("movement", TABLE, **seats).requests) == ["harkonnen"]
    assert list(game_at("movement", POSTAL, **seats).requests) == ["harkonnen", "atreides"]


def test_a_decision_with_one_answer_is_not_asked():
    game = game_at("gain_cards", POSTAL, atreides="spice = 1", harkonnen="spice = 2")
    assert game.requests == {"harkonnen": (Slot.BUY,)}


def race_for_carthag(orders):
    mine = 'spice = 4; market_cards = ["Guild Bribe", "Ornithopter"]'
    game = game_at("movement", POSTAL, harkonnen="spice=1", imperium="spice=1", atreides=mine)
    rivals = dict.fromkeys(("harkonnen", "imperium"), "ship 1 to Carthag")
    return game, send(game, atreides=orders, **rivals)


def test_a_blocked_shipment_keeps_spice_and_cards_and_cancels_its_move():
    game, turn = race_for_carthag(
        "play Guild Bribe; ship 7 to Carthag; play Ornithopter; move 2 from Carthag to Tueks"
    )
    assert (held(game, "atreides").spice, held(game, "atreides").forces) == (4, {})
    assert game.view("atreides").secrets.market_cards == ["Guild Bribe", "Ornithopter"]
    assert len(facts(turn.events, Kind.ORDER_FAILED)) == 2
    assert "Atreides" not in " ".join(map(str, news(game.setting, turn.events, "harkonnen")))


def test_a_fallback_that_landed_is_not_told_as_failed():
    _, turn = race_for_carthag("ship 2 to Carthag else ship 3 to Arrakeen")
    assert [each["order"] for each in facts(turn.events, Kind.ORDER_FAILED)] == [
        "ship 2 to Carthag"
    ]


def test_else_takes_over_from_a_blocked_shipment_and_its_move():
    game, _ = race_for_carthag(
        "ship 4 to Carthag else ship 3 to Arrakeen\n"
        "move 2 from Carthag to Tsimpo 11 else move 1 from Arrakeen to Old Gap 10"
    )
    assert held(game, "atreides").forces == {"Arrakeen": 2, "Old Gap 10": 1}
    assert held(game, "atreides").spice == 1


def test_a_fallback_that_could_never_work_is_refused():
    game = game_at("movement", POSTAL, atreides="spice = 4", fremen="")
    assert refusal(game, "atreides", "ship 4 to Carthag else ship 9 to Arrakeen").rule == "6.2"


@pytest.mark.parametrize(("bought", "tanks", "spice"), [(2, 0, 0), (1, 1, 0), (0, 2, 0)])
def test_the_imperium_revives_with_that_phases_income(bought, tanks, spice):
    game = game_at("gain_cards", POSTAL, imperium="tanks = 4", atreides="spice = 4")
    send(game, imperium="revive 4", atreides=f"buy {bought}")
    assert (held(game, "imperium").tanks, held(game, "imperium").spice) == (tanks, spice)


@pytest.mark.parametrize(("bought", "cards"), [(0, 0), (1, 1), (2, 2)])
def test_the_imperium_buys_with_what_earlier_buyers_paid(bought, cards):
    game = game_at("gain_cards", POSTAL, atreides="spice = 4", imperium="")
    send(game, imperium="buy 2", atreides=f"buy {bought}")
    assert (game.view(None).hands["imperium"].market, held(game, "imperium").spice) == (cards, 0)


@pytest.mark.parametrize(
    ("order", "tanks", "dead"),
    [("revive 3 forces, Gurney", 0, ["Gurney Halleck"]), ("revive Gurney, 3 forces", 1, [])],
)
def test_what_cannot_be_paid_falls_away_from_the_end(order, tanks, dead):
    mine = 'spice = 5; tanks = 3; dead_leaders = ["Gurney"]'
    game = game_at("gain_cards", POSTAL, atreides=mine, fremen="")
    send(game, atreides=f"buy 1; {order}")
    assert (held(game, "atreides").tanks, held(game, "atreides").dead_leaders) == (tanks, dead)


@pytest.mark.parametrize(("top", "dead"), [("Ghola", []), ("Hajr", ["Stilgar"])])
def test_if_drawn_uses_a_card_bought_in_the_same_wait(top, dead):
    mine = 'spice = 2; dead_leaders = ["Stilgar"]'
    game = game_at("gain_cards", POSTAL, f'market_deck = ["{top}"]', fremen=mine, atreides="")
    send(game, fremen="buy 1; play Ghola Stilgar if drawn")
    assert held(game, "fremen").dead_leaders == dead


def test_if_drawn_does_not_take_the_card_that_another_play_counts_on():
    mine = 'spice = 2; dead_leaders = ["Stilgar", "Jamis"]; market_cards = ["Ghola"]'
    game = game_at("gain_cards", POSTAL, 'market_deck = ["Hajr"]', fremen=mine, atreides="")
    send(game, fremen="buy 1; play Ghola Jamis if drawn; play Ghola Stilgar")
    assert held(game, "fremen").dead_leaders == ["Jamis"]


def test_truthtrance_shows_a_hand_to_its_player_alone():
    game = game_at(
        "movement",
        POSTAL,
        atreides='market_cards = ["Truthtrance"]',
        fremen='battle_cards = ["Lasgun"]',
        imperium="",
    )
    events = send(game, atreides="play Truthtrance Fremen").events
    assert "Lasgun" in " ".join(map(str, news(game.setting, events, "atreides")))
    assert "Lasgun" not in " ".join(map(str, news(game.setting, events, "imperium")))


@every_pace
def test_weather_control_keeps_its_number_secret_until_the_storm(pace):
    game = game_at("movement", pace, atreides='market_cards = ["Weather Control"]', imperium="")
    events = send(game, atreides="play Weather Control 4").events
    assert [played["on"] for played in facts(events, Kind.PLAYED)] == [None]
    assert game.view(None).public.storm == 5


@postal_and_table
@pytest.mark.parametrize(
    ("part", "seen"), [("weapon", "Stunner"), ("defense", None), ("leader", "Jamis"), ("dial", 2)]
)
def test_the_atreides_see_one_part_and_plan_last(pace, part, seen):
    fremen = carthag(3) + '; battle_cards = ["Stunner"]'
    game = game_at("battle", pace, atreides=carthag(3), fremen=fremen)
    send(game, atreides=f"ask {part}")
    assert game.requests == {"fremen": (Slot.PLAN,)}
    assert game.view("fremen").battles[0].asked == part
    events = send(game, fremen="plan dial 2, leader Jamis, weapon Stunner").events
    assert game.requests == {"atreides": (Slot.PLAN,)}
    assert game.view("atreides").secrets.foreseen == seen
    assert not news(game.setting, events, None)


@postal_and_table
def test_without_prescience_both_plan_at_once(pace):
    game = game_at("battle", pace, atreides=carthag(3), fremen=carthag(3))
    send(game, atreides="pass")
    assert set(game.requests) == {"atreides", "fremen"}


@pytest.mark.parametrize("order", [("imperium", "atreides"), ("atreides", "imperium")])
def test_rule_7_4_abilities_come_before_plans_in_turn_order(order):
    slots = {"imperium": (Slot.VOICE,), "atreides": (Slot.ASK,)}
    game = game_at("battle", TABLE, **dict.fromkeys(order, carthag(2)))
    for faction in order:
        assert game.requests == {faction: slots[faction]}
        send(game)
    assert game.requests == {"imperium": (Slot.PLAN,)}
    assert game_at("battle", POSTAL, **dict.fromkeys(order, carthag(2))).requests == slots


def test_battles_with_no_side_in_common_run_side_by_side_by_post():
    arrakeen = "forces = { Arrakeen = 2 }"
    seats = dict(zip(FACTIONS, (carthag(2), carthag(2), arrakeen, arrakeen), strict=True))
    game = game_at("battle", POSTAL, **seats)
    send(game, atreides="pass", imperium="pass")
    assert game.requests == dict.fromkeys(FACTIONS, (Slot.PLAN,))
    assert len(facts(send(game).events, Kind.BATTLE_ENDED)) == 2
    game = game_at("battle", TABLE, **seats)
    send(game, atreides="pass")
    assert set(game.requests) == {"atreides", "harkonnen"}


@postal_and_table
def test_in_a_three_way_fight_the_earliest_picks_and_the_winner_fights_on(pace):
    game = game_at("battle", pace, fremen=carthag(1), harkonnen=carthag(3), imperium=carthag(3))
    send(game, fremen="fight Harkonnen")
    assert set(game.requests) == {"fremen", "harkonnen"}
    send(game, fremen="plan dial 0, leader Mapes", harkonnen="plan dial 1, leader Baron")
    if pace is TABLE:
        send(game, imperium="pass")
    send(game, harkonnen="plan dial 0, leader Baron", imperium="plan dial 0, leader Caid")
    assert game.view(None).occupants("Carthag") == {"harkonnen": 2}


def test_by_post_one_voice_covers_every_battle_unless_another_is_aimed():
    game = game_at(
        "battle",
        POSTAL,
        fremen=carthag(1),
        harkonnen="forces = { Arrakeen = 1 }",
        imperium="forces = { Arrakeen = 1, Carthag = 1 }",
    )
    send(game, imperium="voice no poison; voice use lasgun against Fremen")
    assert [battle.voiced for battle in game.view("imperium").battles] == [
        {"fremen": (True, "lasgun")},
        {"harkonnen": (False, "poison")},
    ]


STOPPED_BY = dict.fromkeys(["Crysknife", "Maula Pistol", "Slip Tip", "Stunner"], "Shield")
STOPPED_BY |= dict.fromkeys(["Chaumas", "Chaumurky", "Ellaca Drug", "Gom Jabbar"], "Snooper")
WORTHLESS = ["Baliset", "Jubba Cloak", "Kulon", "La La La", "Trip to Gamont"]


@pytest.mark.parametrize("defense", ["Shield", "Snooper"])
@pytest.mark.parametrize("weapon", [*STOPPED_BY, "Lasgun", *WORTHLESS])
def test_rule_7_9_each_weapon_against_each_defense(weapon, defense):
    game = game_at(
        "battle",
        POSTAL,
        "round = 5",
        harkonnen=f'{carthag(2)}; battle_cards = ["{weapon}"]',
        fremen=f'{carthag(2)}; battle_cards = ["{defense}"]',
    )
    send(
        game,
        harkonnen=f"plan dial 0, leader Baron, weapon {weapon}",
        fremen=f"plan dial 0, leader Jamis, defense {defense}",
    )
    dies = weapon not in WORTHLESS and STOPPED_BY.get(weapon) != defense
    assert held(game, "fremen").dead_leaders == ["Jamis"] * dies
    assert game.view("harkonnen").secrets.battle_cards == [weapon] * (weapon in STOPPED_BY)


def default_of(game, faction):
    return order_sets.text_of(order_sets.flat(order_sets.complete(game.view(faction), {})))


def test_the_default_traitor_is_the_strongest_rival():
    game = new_game(0, Options(FACTIONS, TABLE))
    state_of(game).secrets["fremen"].traitor_offer = ["Stilgar", "Caid", "Bashar", "Servant"]
    assert default_of(game, "fremen") == "keep Bashar"


def test_the_default_storm_spares_its_chooser():
    mine = 'forces = { "Meridian 1" = 3, "Meridian 2" = 1 }'
    game = game_at("storm", POSTAL, 'die = "storm"', atreides=mine, fremen="")
    assert default_of(game, "atreides") == "storm 1"


def test_the_defaults_spend_nothing_and_stay_put():
    game = game_at("gain_cards", POSTAL, atreides=f"spice = 9; tanks = 5; {carthag(2)}", fremen="")
    assert default_of(game, "atreides") == "pass buy; revive free; pass cards"
    send(game)
    assert default_of(game, "atreides") == "pass ship; pass move"
    assert (held(game, "atreides").spice, held(game, "atreides").tanks) == (9, 3)


def test_the_battle_defaults():
    both = 'forces = { Basin = 3, Carthag = 3 }; battle_cards = ["Shield"]'
    game = game_at("battle", POSTAL, imperium=both, atreides=both)
    assert default_of(game, "imperium") == "fight Atreides in Carthag; voice no projectile"
    assert default_of(game, "atreides") == "ask weapon"
    send(game)
    assert default_of(game, "imperium") == (
        "plan dial 2, leader Reverend Mother Mohiam, defense Shield"
    )


def test_a_missed_plan_is_announced_without_its_contents():
    game = game_at("battle", POSTAL, atreides=carthag(3), fremen=carthag(3))
    send(game, atreides="ask dial")
    events = game.resolve({}, missed=["fremen"]).events
    told = " ".join(map(str, news(game.setting, events, "atreides")))
    assert "missed the deadline" in told and "Stilgar" not in told
    assert "Stilgar" in " ".join(map(str, news(game.setting, events, "fremen")))


def test_a_refused_wait_changes_nothing():
    game = game_at("movement", POSTAL, harkonnen="spice = 3", atreides="spice = 3")
    before = game.snapshot()
    orders = {"harkonnen": orders_in(game, "harkonnen", "ship 1 to Carthag")}
    with pytest.raises(OrderError):
        game.resolve(orders | {"atreides": read_orders(game.setting, "ship 9 to Basin").orders})
    assert game.snapshot() == before
