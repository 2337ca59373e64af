"""What becomes of sealed orders and orders ahead after a correction or a rollback."""

from sqlalchemy import func, select

from pbem.store.models import StoredIntent, Tenure
from tests.club import ANN, BOB, flat
from tests.moderation.test_acts import agree, by_mail, check_record
from tests.operations.battles import example
from tests.play.test_press import MODERATED, write

MOVE = "move 1 from Arrakeen to Imperial Basin 9"


def test_orders_that_fit_a_correction_stand_and_their_author_has_time_to_think(club):
    club.begin_at("ship", proposal=MODERATED)
    write(club, ANN, f"ship 2 to Arrakeen\n{MOVE}\nnext round: buy 1")
    before, number = club.sealed(), club.wait_number
    by_mail(club, "correct Harkonnen spice 9 because x")
    assert club.sealed() == before
    assert club.column(select(StoredIntent.text)) == ["buy 1"]
    assert "still fit, and stand" in flat(club.prompt(ANN))
    assert "ship 2 to Arrakeen" not in flat(club.prompt(BOB))
    write(club, BOB, "pass")
    club.later(hours=23)
    assert club.wait_number == number
    club.later(hours=2)
    assert club.wait_number > number
    assert club.column(select(func.sum(Tenure.deadlines_missed))) == [0]
    check_record(club)


def test_go_ends_the_time_to_think(club):
    club.begin_at("ship", proposal=MODERATED)
    write(club, ANN, "ship 2 to Arrakeen")
    number = club.wait_number
    by_mail(club, "correct Harkonnen spice 9 because x")
    write(club, BOB, "pass")
    write(club, ANN, "go")
    assert club.wait_number > number


def test_an_order_that_no_longer_fits_is_shown_and_asked_again(club):
    club.begin_at("ship", proposal=MODERATED)
    by_mail(club, "correct Atreides 3 in Arrakeen because x")
    write(club, ANN, f"ship 2 to Arrakeen\n{MOVE}")
    number = club.wait_number
    by_mail(club, "correct Atreides spice 0 because x")
    assert list(club.sealed()) == ["move"]
    assert 'Your order "ship 2 to Arrakeen" no longer fits' in flat(club.prompt(ANN))
    write(club, BOB, "pass")
    assert club.wait_number == number


def test_a_rollback_keeps_sealed_orders_for_later_and_shows_what_is_undone(club):
    club.begin(proposal=MODERATED)
    for who in (ANN, BOB):
        write(club, who, "buy 1")
    write(club, ANN, "ship 2 to Arrakeen")
    by_mail(club, "rollback 1 because x")
    agree(club, ANN, BOB)
    told = flat(club.prompt(ANN))
    assert 'are undone: "buy 1"' in told
    assert 'used if they fit then: "ship 2 to Arrakeen"' in told
    for who in (ANN, BOB):
        write(club, who, "buy 0")
    assert club.sealed() == {"ship": "ship 2 to Arrakeen"}


def test_a_rollback_never_carries_a_plan_into_another_battle(club):
    club.begin_at("ship", proposal=MODERATED)
    for who in (ANN, BOB):
        write(club, who, "ship 2 to Arrakeen")
    club.play_until("plan the battle")
    club.reply(ANN, f"{example(club.prompt(ANN))}\nwait", club.prompt(ANN))
    assert "plan" in club.sealed()
    by_mail(club, "rollback 1 because x")
    agree(club, ANN, BOB)
    assert 'no longer open: "plan' in flat(club.prompt(ANN))
    assert club.column(select(StoredIntent.id)) == []
