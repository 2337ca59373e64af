"""Orders, addresses and deadlines, as a player meets them."""

from datetime import timedelta
from email.utils import format_datetime

import pytest
from sqlalchemy import select

from pbem.games import notify
from pbem.mailqueue import inbox, tokens
from pbem.play import advancing
from pbem.play.submit import submit_text
from pbem.store.models import Outbound
from pbem.timing import outages
from pbem.transport.relay import RelayDown
from tests.club import ANN, BOB, CAT, OPERATOR, SEATS, flat

SHIP, MOVE = "ship 2 to Carthag", "move all from Carthag to Arrakeen"
WORK = "ann@work.test"


@pytest.fixture
def game(club):
    club.begin_at("ship")
    return club


def ago(club, **span):
    return format_datetime(club.now - timedelta(**span))


def relay_down(club, patch):
    def refuse(*_):
        raise RelayDown("down")

    patch.setattr(club.service.relay, "send", refuse)


def test_a_mail_replaces_only_its_slots_and_pass_fills_the_empty_ones(game):
    receipt = game.reply(ANN, f"Hi all\n\n{SHIP}")
    assert receipt.text.startswith("Your orders for round 1 are in.")
    assert f"Ship: {SHIP} Move: stay where you are (the default)" in flat(receipt)
    assert "- Hi all" in receipt.text
    game.reply(ANN, MOVE)
    game.reply(ANN, "ship 3 to Carthag")
    game.reply(ANN, "pass")
    assert game.sealed().items() >= {"ship": "ship 3 to Carthag", "move": MOVE}.items()
    assert "cards" in game.sealed()


def test_the_last_order_closes_the_wait_and_an_empty_slot_is_not_late(game):
    number, before = game.wait_number, len(game.inbox(ANN))
    assert "You can change them until" in flat(game.reply(ANN, SHIP))
    assert game.wait_number == number
    assert "Everyone has answered" in flat(game.reply(BOB, "pass"))
    assert game.wait_number > number
    _, prompt = game.inbox(ANN)[before:]
    assert "missed" not in prompt.text


def test_a_reply_with_no_order_is_told_so_first_with_the_deadline_and_default(game):
    answer = flat(game.reply(ANN, "Please wait, I will go and resign myself to it"))
    assert answer.startswith("I found no order")
    assert "Tuesday 5 January, 18:01 UTC" in answer
    assert "If we hear nothing, you bring in no forces" in answer
    assert game.outcome == "no_order"


def test_an_error_takes_nothing_and_the_earlier_order_stands(game):
    game.reply(ANN, SHIP)
    answer = flat(game.reply(ANN, "ship 3 to Carthag\nmove 3 from Arrakeen to Sietch Tabr"))
    assert answer.startswith(
        "Nothing was changed: I read this order, but cannot carry it out. move 3 from Arrakeen"
    )
    assert "rule 6.6" in answer
    assert game.sealed() == {"ship": SHIP}


@pytest.mark.parametrize("subject", [SHIP, f"Re: [Sietch Club, Atreides] Dune by mail {SHIP}"])
def test_an_order_in_the_subject_counts_only_in_an_empty_mail(game, subject):
    game.reply(ANN, "What a day", Subject=subject)
    assert game.sealed() == {}
    game.reply(ANN, "", Subject=subject)
    assert game.sealed() == {"ship": SHIP}


@pytest.mark.parametrize("goes", [False, True])
def test_settling_leaves_time_for_a_correction_unless_all_say_go(club, goes):
    club.begin(settle=timedelta(minutes=10))
    number = club.wait_number
    club.reply(ANN, "buy 0\ngo")
    club.reply(BOB, "buy 0")
    club.later(minutes=9)
    club.reply(BOB, "buy 1")
    assert (club.wait_number, club.sealed("harkonnen")) == (number, {"buy": "buy 1"})
    club.reply(BOB, "go") if goes else club.later(minutes=10)
    assert club.wait_number > number


def test_settling_never_runs_past_the_deadline(club):
    club.begin(settle=timedelta(hours=2))
    number = club.wait_number
    club.later(hours=23)
    club.reply(ANN, "buy 0")
    club.reply(BOB, "buy 0")
    club.later(minutes=62)
    assert club.wait_number > number


@pytest.mark.parametrize("goes", [False, True])
def test_wait_holds_the_phase_until_go_or_the_deadline(game, goes):
    number = game.wait_number
    game.reply(ANN, f"{SHIP}\nWait.")
    game.reply(BOB, "pass")
    game.later(hours=23)
    assert game.wait_number == number
    game.reply(ANN, "go") if goes else game.later(hours=2)
    assert game.wait_number > number
    assert "missed" not in game.last(BOB).text


def test_cancel_withdraws_the_orders(game):
    number = game.wait_number
    game.reply(ANN, SHIP)
    assert game.reply(ANN, "cancel").text.startswith("Your orders are withdrawn")
    game.reply(BOB, "pass")
    assert (game.wait_number, game.sealed()) == (number, {})


def test_arrival_decides_and_date_never_does(game):
    game.reply(ANN, SHIP, Date=ago(game, days=-9))
    game.reply(ANN, "ship 1 to Carthag")
    assert game.sealed() == {"ship": "ship 1 to Carthag"}
    game.now += timedelta(hours=25)
    assert "after the deadline" in flat(game.reply(BOB, SHIP, Date=ago(game, hours=20)))
    assert game.sealed("harkonnen") == {}


@pytest.mark.parametrize("older", ["ship 1 to Carthag", "cancel"])
def test_a_delayed_mail_does_not_replace_a_newer_order(game, older):
    game.reply(ANN, SHIP)
    assert "the newer one stands" in flat(game.reply(ANN, older, Date=ago(game, minutes=5)))
    assert game.sealed() == {"ship": SHIP}


def test_an_overtaken_wait_does_not_hide_that_the_order_with_it_was_taken(game):
    game.reply(ANN, "go")
    answer = flat(game.reply(ANN, f"{SHIP}\nwait", Date=ago(game, minutes=5)))
    assert answer.startswith("Your orders for round 1 are in")
    assert '"wait" was not done' in answer


def test_every_mail_about_a_wait_has_its_token_and_the_subject_names_game_and_faction(game):
    mails = [game.last(ANN), game.reply(ANN, "ship 99 to Carthag"), game.reply(ANN, "hello")]
    game.later(hours=19)
    mails += [game.last(ANN), game.reply(ANN, SHIP)]
    assert mails[3].text.startswith("Reminder.")
    [address] = {mail.message["Reply-To"] for mail in mails}
    assert address != game.inbox(ANN)[2].message["Reply-To"]
    assert all("[Sietch Club, Atreides]" in mail.message["Subject"] for mail in game.inbox(ANN))


def test_a_reply_to_a_closed_wait_is_not_applied_but_its_commands_work(game):
    answer = game.reply(ANN, f"{SHIP}\ntime zone Tokyo", game.inbox(ANN)[2])
    assert game.sealed() == {}
    for words in ("No order was taken", "You: bought 1", "Round 1: ship and move", "03:01 JST"):
        assert words in flat(answer)
    game.reply(ANN, SHIP, answer)
    assert game.sealed() == {"ship": SHIP}


def test_status_without_a_token_sends_the_prompt_again_up_to_a_limit(game):
    answers = [game.deliver(game.compose(ANN, "status")) for _ in range(22)]
    assert answers[0][0].text.startswith("Round 1: ship and move")
    assert answers[-1] == []
    game.later(minutes=61)
    assert len(game.deliver(game.compose(ANN, "status"))) == 1


def test_without_a_token_orders_are_not_taken_and_changes_are_held(game):
    assert game.deliver(game.compose(ANN, SHIP))[0].text.startswith("Nothing was changed")
    assert game.sealed() == {}
    game.deliver(game.compose(ANN, "time zone Paris"))
    assert game.outcome == "held"
    assert "Europe/Paris" in flat(game.reply(ANN, "approve"))


def test_a_good_token_from_an_unknown_address_is_held_until_approved(game):
    [question] = game.deliver(game.write(game.last(ANN), SHIP, From=WORK))
    assert (question.recipient, game.sealed()) == (ANN, {})
    game.reply(ANN, "approve", question, From=WORK)
    game.reply(ANN, "Who is that?", question)
    assert game.sealed() == {}
    game.reply(ANN, "approve", question)
    assert game.sealed() == {"ship": SHIP}
    assert game.last(WORK).text.startswith("Your orders for round 1 are in")


def test_a_rival_with_the_token_orders_nothing_and_hears_nothing(game):
    caused = game.deliver(game.write(game.last(ANN), SHIP, From=BOB))
    assert [mail.recipient for mail in caused] == [ANN]
    assert game.sealed() == game.sealed("harkonnen") == {}


def test_a_second_address_must_confirm_and_can_be_removed(game):
    prompt = game.last(ANN)
    game.reply(ANN, f"add address {WORK}")
    assert "now one of your addresses" in flat(game.reply(WORK, "confirm"))
    game.reply(WORK, SHIP, prompt, From=WORK)
    assert game.sealed() == {"ship": SHIP}
    game.reply(ANN, f"remove address {WORK}", prompt)
    game.reply(WORK, "cancel", prompt, From=WORK)
    assert game.outcome == "held"


def test_other_people_in_cc_earn_a_warning(game):
    assert "other people" not in flat(game.reply(ANN, SHIP, Cc=ANN))
    assert "other people" in flat(game.reply(ANN, SHIP, Cc=BOB))


def test_reset_revokes_all_tokens_and_links(game):
    old = game.last(ANN)
    new = game.reply(ANN, "reset")
    for mail in (old, game.inbox(ANN)[0]):
        game.reply(ANN, SHIP, mail)
        assert game.outcome == "wrong_token"
    with game.service.reading() as work:
        assert not tokens.from_form_link(work, game.link(old, "/orders/").split("/")[2])
        assert tokens.from_form_link(work, game.link(new, "/orders/").split("/")[2])
    game.reply(ANN, SHIP, new)
    assert game.sealed() == {"ship": SHIP}


def test_resign_asks_first_and_then_seats_a_bot(game):
    prompt, question = game.last(ANN), game.reply(ANN, "resign")
    assert game.reply(ANN, "Let me think", question).text.startswith("Nothing was changed")
    assert "You have resigned" in game.reply(ANN, "confirm", question).text
    game.reply(ANN, SHIP, prompt)
    assert game.outcome == "wrong_token"
    game.reply(BOB, "pass")
    assert "bot now plays the Atreides" in flat(game.last(BOB))


def test_an_order_by_form_gets_a_receipt_by_mail(game):
    with game.locked() as match:
        submit_text(match, match.seat("atreides").tenure, match.wait.id, SHIP)
    assert f"Ship: {SHIP}" in game.last(ANN).text


def test_the_deadline_runs_from_when_the_relay_accepts_the_prompt(game, monkeypatch):
    game.reply(ANN, "pass")
    with monkeypatch.context() as patch:
        relay_down(game, patch)
        game.reply(BOB, "pass")
        number = game.wait_number
        game.later(hours=30)
    game.later(hours=1)
    assert "Thursday 7 January, 01:01 UTC" in flat(game.prompt(ANN))
    game.later(hours=23)
    assert game.wait_number == number
    game.later(hours=2)
    assert game.wait_number > number


def test_the_deadline_waits_for_a_door_that_is_down_and_the_moderator_is_told_once(game):
    number = game.wait_number
    game.later(doors_open=False, hours=25)
    game.later(doors_open=False, hours=1)
    [alert] = game.inbox(OPERATOR)
    assert "smtp door" in flat(alert)
    assert game.wait_number == number
    game.sweep()
    assert game.wait_number > number


def test_unread_mail_is_read_before_a_wait_closes(game):
    with game.workers_stopped():
        game.reply(ANN, SHIP)
        game.later(hours=25)
    with game.locked() as match:
        inbox.mark_read(match.work, "smtp", game.now)
        outages.pulse(match.work)
        match.wake()
    assert "The Harkonnen missed" in flat(game.last(ANN))
    assert "You missed" not in flat(game.last(ANN))


def test_a_reminder_that_is_no_longer_true_is_dropped(game, monkeypatch):
    with monkeypatch.context() as patch:
        relay_down(game, patch)
        game.later(hours=19)
        game.reply(ANN, SHIP)
    game.later(hours=1)
    assert not any(mail.text.startswith("Reminder") for mail in game.inbox(ANN))
    reminder, notice = game.inbox(BOB)[-2:]
    assert reminder.text.startswith("Reminder") and "The deadline is now" in flat(notice)


def test_a_prompt_whose_wait_has_closed_is_dropped(game):
    with game.workers_stopped(), game.locked() as match:
        from_now = len(game.inbox(ANN))
        notify.brief(match, match.seat("atreides").tenure, "prompt")
        advancing.close_wait(match, match.wait)
    game.sweep()
    [prompt] = game.inbox(ANN)[from_now:]
    assert prompt.text.startswith("Round 2")
    assert game.column(select(Outbound.kind).where(Outbound.outcome == "dropped")) == ["prompt"]


def test_a_missed_deadline_is_told_to_all_and_a_secret_default_only_to_its_owner(club):
    club.begin(SEATS | {"fremen": CAT})
    club.reply(BOB, "buy 0")
    club.reply(CAT, "buy 0")
    club.later(hours=25)
    assert "keep " in flat(club.last(ANN)).partition("You missed the deadline")[2][:80]
    for rival in (BOB, CAT):
        assert "The Atreides missed the deadline" in flat(club.last(rival))
        assert "keep " not in flat(club.last(rival)).partition("missed")[2][:200]


def test_wait_counts_beside_a_slip(club):
    club.begin_at("ship")
    number = club.wait_number
    club.reply(ANN, "ship 1 to Arrakeen")
    assert '"wait" was done' in flat(club.reply(ANN, "wait\nship 40 to Carthag"))
    club.reply(BOB, "pass")
    assert club.wait_number == number


@pytest.mark.parametrize(
    "typed", ["if it rains: ship 4 to Carthag", "if it rains: ship 2 to Arrakeen"]
)
def test_the_prompts_example_is_not_passed_off_as_what_was_meant(club, typed):
    club.begin_at("ship")
    answer = flat(club.reply(ANN, typed))
    assert "an example of an order" in answer and "instead" not in answer
    club.reply(ANN, "1")
    assert not club.sealed()


def test_an_order_with_idle_words_after_it_is_read_back(club):
    club.begin_at("ship")
    answer = flat(club.reply(ANN, "ship 2 to Carthag else whatever"))
    assert answer.startswith("I read that as: ship 2 to Carthag If that is wrong")
    assert club.sealed() == {"ship": "ship 2 to Carthag"}
