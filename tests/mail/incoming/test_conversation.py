"""Replies in a player's own words, and the questions and corrections that follow them."""

from datetime import timedelta

import pytest
from sqlalchemy import select

from pbem.store.models import Person
from tests.club import ANN, BOB, flat

SHIP = "ship 3 to Sietch Tabr"


@pytest.fixture
def game(club):
    club.begin_at("ship")
    return club


def ann(club):
    return club.column(select(Person).order_by(Person.id))[0]


def test_a_receipt_starts_with_the_reading(game):
    assert flat(game.reply(ANN, "send three guys to Tabr pls")).startswith(
        f"I read that as: {SHIP}"
    )
    assert game.sealed() == {"ship": SHIP}


def test_the_last_to_answer_has_thirty_minutes_to_correct(game):
    number = game.wait_number
    game.reply(BOB, "pass")
    game.reply(ANN, "ship 3 Tabr")
    game.later(minutes=29)
    game.reply(ANN, "oops, make that four")
    assert game.sealed() == {"ship": "ship 4 to Sietch Tabr"}
    game.later(minutes=29)
    assert game.wait_number == number
    game.later(minutes=2)
    assert game.wait_number > number


def test_the_time_to_correct_runs_from_when_the_receipt_leaves(game, monkeypatch):
    number, dispatch = game.wait_number, game.service.dispatcher
    game.reply(BOB, "pass")
    with monkeypatch.context() as patch:
        patch.setattr(
            game.service, "dispatcher", lambda job, a: None if "send" in job else dispatch(job, a)
        )
        assert game.reply(ANN, "ship 3 Tabr") is None
        game.later(minutes=40)
    game.later(minutes=1)
    game.later(minutes=28)
    assert game.wait_number == number
    game.later(minutes=3)
    assert game.wait_number > number


@pytest.mark.parametrize("answer", ["yes", "Yes please!", "go", "👍", SHIP])
def test_a_confirmation_ends_the_time_to_correct(game, answer):
    number = game.wait_number
    game.reply(BOB, "pass")
    game.reply(ANN, "ship 3 Tabr")
    game.reply(ANN, answer)
    assert game.wait_number > number
    with game.match() as match:
        assert match.view(match.seat("atreides")).mine.forces["Sietch Tabr"] == 3


def test_a_strict_order_waits_only_beside_talk_that_could_matter(make_club):
    for talk, waits in (("Lovely weather.", False), ("Last game Carthag was mine.", True)):
        club = make_club()
        club.begin_at("ship")
        number = club.wait_number
        club.reply(BOB, "pass")
        club.reply(ANN, f"{SHIP}\n{talk}")
        assert (club.wait_number == number) is waits


def test_the_time_to_correct_ends_at_the_deadline(game):
    number = game.wait_number
    game.reply(BOB, "pass")
    with game.match() as match:
        game.now = match.wait.deadline_at - timedelta(minutes=5)
    game.reply(ANN, "ship 3 Tabr", game.prompt(ANN))
    game.later(minutes=20)
    assert game.wait_number > number


@pytest.mark.parametrize("answer", ["2", "the second one", "option 2 please", "2."])
def test_a_number_takes_an_option(game, answer):
    question = game.reply(ANN, "ship some to Tabr")
    assert "how many forces" in flat(question) and not game.sealed()
    game.reply(ANN, answer)
    assert game.sealed() == {"ship": "ship 2 to Sietch Tabr"}


def test_an_answer_is_to_the_mail_that_it_replies_to(game):
    first = game.reply(ANN, "ship some to Tabr")
    game.reply(ANN, "ship some to Carthag")
    game.reply(ANN, "1", first)
    assert game.sealed() == {"ship": "ship 1 to Sietch Tabr"}


def test_yes_to_several_options_asks_which(game):
    game.reply(ANN, "ship some to Tabr")
    assert "More than one" in flat(game.reply(ANN, "yes")) and not game.sealed()


def test_no_declines_a_suggestion_and_withdraws_a_reading(game):
    game.reply(ANN, "maybe ship 3 to Tabr?")
    assert flat(game.reply(ANN, "no")).startswith("All right") and not game.sealed()
    game.reply(ANN, "ship 3 Tabr")
    assert "withdrawn" in flat(game.reply(ANN, "no")) and not game.sealed()


def test_a_suggestion_keeps_the_rest_of_the_reply(game):
    game.reply(ANN, "ship 99 to Carthag\nmove 1 from Carthag to Old Gap 10\nnext round: buy 1")
    assert "next round: buy 1" in flat(game.last(ANN))
    receipt = flat(game.reply(ANN, "yes"))
    assert set(game.sealed()) == {"ship", "move"} and "buy 1" in receipt


def test_lines_copied_from_a_question_or_a_receipt_work(game):
    question = game.reply(ANN, "ship some to Tabr")
    game.reply(ANN, next(line for line in question.text.splitlines() if SHIP in line))
    assert game.sealed() == {"ship": SHIP}
    copied = [line for line in game.last(ANN).text.splitlines() if line.startswith("  ")]
    game.reply(ANN, "cancel")
    game.reply(ANN, "\n".join(copied))
    assert game.sealed()["ship"] == SHIP


@pytest.mark.parametrize(
    ("change", "orders"),
    [
        ("oops, make that two", {"ship": "ship 2 to Sietch Tabr"}),
        ("No, I meant Carthag", {"ship": "ship 3 to Carthag"}),
        ("scratch that", {}),
    ],
)
def test_a_later_reply_amends(game, change, orders):
    game.reply(ANN, SHIP)
    game.reply(ANN, change)
    assert game.sealed() == orders


def test_undo_keeps_earlier_replies(game):
    game.reply(ANN, SHIP)
    game.reply(ANN, "move 1 from Sietch Tabr to Rock Outcroppings 14")
    game.reply(ANN, "undo")
    assert game.sealed() == {"ship": SHIP}


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("whose turn is it?", "WHAT TO DECIDE"),
        ("what happened last round?", "storm"),
        ("time zone Istanbul", "Europe/Istanbul"),
        ("time zone Buenos Aires", "Buenos_Aires"),
    ],
)
def test_commands_in_plain_words(game, typed, said):
    assert said in flat(game.reply(ANN, typed))


def test_a_vacation_in_plain_words_is_confirmed_first(game):
    assert "Shall I put you on vacation" in flat(game.reply(ANN, "I'm away until Thursday"))
    with game.match() as match:
        assert match.seat("atreides").tenure.away_until is None
    game.reply(ANN, "yes")
    with game.match() as match:
        assert match.seat("atreides").tenure.away_until.strftime("%A") in ("Thursday", "Friday")
    game.reply(ANN, "I'm back")
    with game.match() as match:
        until = match.seat("atreides").tenure.away_until
        assert until is None or until <= game.now


def test_a_vacation_to_come_stops_no_clock_before_it_begins(game):
    number = game.wait_number
    game.reply(ANN, "vacation 8 to 10 January")
    assert "8 January" in flat(game.reply(ANN, "yes"))
    game.reply(BOB, "pass")
    for _ in range(4):
        game.later(hours=18)
    assert game.wait_number > number


def test_resigning_in_plain_words_is_confirmed_first(game):
    assert "To go ahead" in flat(game.reply(ANN, "Sorry, I have to resign."))
    with game.match() as match:
        assert match.seat("atreides").tenure.person


def test_yes_answers_a_proposal(game):
    with game.match() as match:
        deadline = match.wait.deadline_at
    game.reply(ANN, "extend 12h")
    game.reply(BOB, "yes")
    with game.match() as match:
        assert match.wait.deadline_at == deadline + timedelta(hours=12)


def test_press_goes_to_a_first_name(game):
    game.reply(ANN, "press to Bob: stay out of Tabr")
    assert "stay out of Tabr" in game.last(BOB).text and not game.sealed()


def test_an_acceptance_may_say_where_one_lives(club):
    club.invite()
    club.reply(ANN, "accept, I'm in Berlin")
    club.reply(BOB, "accept")
    assert ann(club).time_zone == "Europe/Berlin" and "WHAT TO DECIDE" in club.last(ANN).text


@pytest.mark.parametrize(
    "typed",
    [
        "msg to bob - leave south mesa to me and I'll stay out of Tabr",
        "Dear Game Master,\nWould you pass this note privately to Bob: leave south mesa to me",
        "I should like to write to Bob. Please tell him that he must leave south mesa to me.",
        "Bob, you should leave south mesa to me. Thanks!",
        'Could you pass a private note to Bob? "leave south mesa to me" Thanks!',
    ],
)
def test_a_message_in_plain_words_is_sent_and_changes_no_order(game, typed):
    game.reply(ANN, SHIP)
    assert "Your press has gone to the Harkonnen" in flat(game.reply(ANN, typed))
    assert "leave south mesa to me" in flat(game.last(BOB)) and "Thanks" not in game.last(BOB).text
    assert game.sealed() == {"ship": SHIP}


@pytest.mark.parametrize("end", [", 4 go to Carthag", ". Drop 4 somewhere", ". I kept {traitor}"])
def test_a_message_that_could_give_something_away_is_confirmed_first(game, end):
    with game.match() as match:
        end = end.format(traitor=match.view(match.seat("atreides")).secrets.traitors[0])
    question = game.reply(ANN, f"msg to bob - leave south mesa to me{end}")
    assert "Shall I send this" in flat(question) and "south mesa" not in game.last(BOB).text
    assert "has gone" in flat(game.reply(ANN, "yes\nmy secret is safe"))
    assert "leave south mesa to me" in flat(game.last(BOB))
    assert "my secret" not in flat(game.last(BOB)) and not game.sealed()


def test_a_rival_is_known_by_first_name_and_a_signature_is_no_talk(club):
    club.begin_at("ship")
    receipt = flat(club.reply(ANN, "three to Tabr\nBob has 4 in Carthag, sadly\nAnn"))
    assert club.sealed() == {"ship": SHIP}
    assert "Bob has 4 in Carthag, sadly -" in receipt


def test_a_faction_is_told_in_plain_words(game):
    with game.match() as match:
        rival = next(t.seat.faction for t in match.players if t.person and t.person.name == "Bob")
    game.reply(ANN, f"Can you let the {rival} know that Carthag is mine")
    assert "Carthag is mine" in flat(game.last(BOB)) and not game.sealed()


@pytest.mark.parametrize(
    "typed",
    [
        "Sure why not! call me Annie. im in Chicago btw so use that for times",
        "Yes count me in! I'm Annie, on Chicago time.",
    ],
)
def test_an_eager_acceptance_may_give_a_name_and_a_zone(club, typed):
    club.invite()
    answer = club.reply(ANN, typed)
    assert "You are in" in flat(answer)
    assert (ann(club).name, ann(club).time_zone) == ("Annie", "America/Chicago")


@pytest.mark.parametrize("answer", ["looks good thx", "ok go"])
def test_approving_of_orders_that_stand_means_go(game, answer):
    game.reply(ANN, SHIP)
    assert flat(game.reply(ANN, answer)).startswith("The game need not wait for you")


def test_ok_does_not_end_a_wait_that_was_asked_for(game):
    game.reply(ANN, f"{SHIP}\nwait")
    assert flat(game.reply(ANN, "ok thanks")).startswith("The game will wait")


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("I'm on a work trip til Friday, won't be checking mail", "Shall I put you on vacation"),
        ("going on holiday for 3 days, please pause my clock", "It takes 3 days"),
        ("times still show UTC, can you switch me to Chicago time", "America/Chicago"),
        ("whats the score", "Score: "),
        ("what happened last round? lost track", "THIS ROUND AND THE LAST"),
        ("why is the sky orange?", "cannot answer that question"),
    ],
)
def test_a_new_players_words_are_answered(game, typed, said):
    assert said in flat(game.reply(ANN, typed)) and not game.sealed()


@pytest.mark.parametrize(
    ("answer", "slots"),
    [
        ("2, and then move 1 from Sietch Tabr to Rock Outcroppings 14", {"ship", "move"}),
        ("none of those. ship 2 to Sietch Tabr", {"ship"}),
    ],
)
def test_more_may_follow_the_answer_to_options(game, answer, slots):
    game.reply(ANN, "ship some to Tabr")
    game.reply(ANN, answer)
    assert game.sealed()["ship"] == "ship 2 to Sietch Tabr" and set(game.sealed()) == slots


@pytest.mark.parametrize("typed", ["Orders attached.", ""])
def test_attachments_are_said_not_to_be_read(game, typed):
    mail = game.write(game.last(ANN), typed)
    mail.add_attachment(b"%PDF", maintype="application", subtype="pdf", filename="orders.pdf")
    assert "ttachments are not read" in flat(game.deliver(mail)[0])


def test_a_question_keeps_the_wait_open_although_earlier_orders_stand(game):
    number = game.wait_number
    game.reply(ANN, SHIP)
    assert "Which do you mean" in game.reply(ANN, "ship 4 to the sietch instead").text
    game.reply(BOB, "pass")
    game.later(minutes=29)
    assert game.wait_number == number
    game.later(minutes=2)
    assert game.wait_number > number


@pytest.mark.parametrize(
    ("typed", "rule"),
    [
        ("what does it take to win?", "9.1 A faction that holds 3 strongholds"),
        ("how much to get the Baron back?", "5.2 Reviving a leader costs"),
        (f"{SHIP}\n\nbtw who wins a tie", "7.3 The side that is earlier"),
        (f"{SHIP}\n\nIs it safe from the storm?", "2.3 The storm clears the sand"),
    ],
)
def test_a_question_on_the_rules_gets_those_rules(game, typed, rule):
    assert rule in flat(game.reply(ANN, typed))


@pytest.mark.parametrize(
    ("typed", "sealed"),
    [
        (
            "Yes, and then march two of them to Carthag",
            {"ship": SHIP, "move": "move 2 from Sietch Tabr to Carthag"},
        ),
        ("yes but make it four", {"ship": "ship 4 to Sietch Tabr"}),
        ("make that two", {"ship": "ship 2 to Sietch Tabr"}),
        (
            "keep the rest, and march two of them to Carthag",
            {"ship": SHIP, "move": "move 2 from Sietch Tabr to Carthag"},
        ),
        ("no, drop 2 on Carthag", {"ship": "ship 2 to Carthag"}),
    ],
)
def test_an_offer_can_be_added_to_or_changed(game, typed, sealed):
    assert 'Reply "yes" to order this' in game.reply(ANN, "maybe ship 3 to Tabr").text
    game.reply(ANN, typed)
    assert game.sealed() == sealed


def test_a_question_on_a_card_says_what_it_is(game):
    assert "poison weapon" in flat(game.reply(ANN, "is ellaca drug a poison?"))


@pytest.mark.parametrize(
    ("typed", "ordered"),
    [
        ("Same as last round.", "ship 1 to Sietch Tabr"),
        ("same again but 2", "ship 2 to Sietch Tabr"),
        ("跟上一輪一樣", "ship 1 to Sietch Tabr"),
    ],
)
def test_the_orders_of_the_last_round_can_be_repeated(game, typed, ordered):
    game.reply(ANN, "ship 1 to Sietch Tabr")
    game.reply(BOB, "pass")
    game.play_until("ship")
    game.reply(ANN, typed)
    assert game.sealed() == {"ship": ordered}


def test_a_wordy_yes_confirms_and_the_rest_of_the_reply_still_counts(game):
    game.reply(ANN, "maybe 3 to Tabr")
    game.reply(ANN, "Yes please, that was the idea. Tell Bob I wish him luck.")
    assert game.sealed() == {"ship": SHIP} and "wish him luck" in flat(game.last(BOB))
