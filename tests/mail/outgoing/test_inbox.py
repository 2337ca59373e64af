"""What a player sees in their inbox: subjects, threads, the score, and no more than they need."""

import re
from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import select

from engine import Pace
from pbem.clock import span_text, time_text
from pbem.games.options import OPTIONS, read_game_options
from pbem.games.terms import terms_of
from pbem.store.models import Game, Invitation
from tests.campaigns import leagues
from tests.club import ANN, BOB, CAT, START, flat
from tests.web.visitors import Visitor

TURN = "[Sietch Club, Atreides] Your turn: ship and move, round 1, by Tue 18:01"


def subject(mail):
    return str(mail.message["Subject"])


def root(mail):
    return mail.header("References").split()[0]


def body(mail):
    return [
        " ".join(part.split()) for part in mail.text.partition("-" * 40)[0].strip().split("\n\n")
    ]


def test_a_wait_has_one_subject_and_thread_even_if_its_deadline_moves(club):
    club.begin()
    first = club.last(ANN)
    club.play_until("ship")
    prompt = club.last(ANN)
    assert subject(prompt) == TURN and root(prompt) != root(first)
    club.reply(BOB, "vacation 1 day")
    assert "Your turn" not in subject(club.last(ANN))
    club.later(hours=43)
    reminder, receipt = club.last(ANN), club.reply(ANN, "pass", prompt)
    for mail in (reminder, receipt):
        assert (subject(mail), root(mail)) == (f"Re: {TURN}", root(prompt))
    assert len(body(reminder)) == 3


@pytest.mark.parametrize(
    ("typed", "sealed"),
    [
        (f"Re: {TURN}", {}),
        (f"AW: {TURN[:48]}", {}),
        (f"Re: {TURN} ship 2 to Carthag", {"ship": "ship 2 to Carthag"}),
    ],
)
def test_our_own_subject_is_never_an_order(club, typed, sealed):
    club.begin_at("ship")
    answer = club.reply(ANN, "", Subject=typed)
    assert club.sealed() == sealed and "I need to ask" not in answer.text


def test_a_prompt_has_the_score_and_stops_explaining(club):
    club.begin_at("ship")
    assert "Score: Harkonnen 8, you 8." in flat(club.last(ANN))
    assert "may take forces that have just arrived" in flat(club.last(ANN))
    club.reply(ANN, "ship 2 to Carthag; pass move")
    club.reply(BOB, "pass")
    club.play_until("Round 2: ship")
    later = flat(club.last(ANN))
    assert "(1 stronghold)" in later and "just arrived" not in later and '"help"' not in later


def test_an_onlooker_hears_of_the_battles_though_nothing_is_asked_of_them(club):
    club.begin_at("ship", {"harkonnen": ANN, "imperium": BOB, "fremen": CAT})
    club.reply(CAT, "pass\nalways buy 0")
    club.reply(ANN, "ship 2 to Carthag")
    club.reply(BOB, "ship 1 to Carthag")
    before = len(club.inbox(CAT))
    club.play_until("Round 2: buy")
    (news,) = club.inbox(CAT)[before:]
    assert news.text.startswith("Nothing is asked of you now.")
    assert subject(news) == "[Sietch Club, Fremen] The battles of round 1"
    assert flat(news).count(": dial ") == 2 and " won in Carthag" in flat(news)


def test_status_gives_one_overview_with_the_most_urgent_first(club):
    slow = club.begin(name="Slow", deadline=timedelta(days=3))
    answered = club.begin(name="Answered")
    club.reply(ANN, "buy 0")
    club.begin(name="Quick", deadline=timedelta(hours=2))
    (mail,) = club.deliver(club.compose(ANN, "status"))
    assert mail.text.startswith("It is your turn in 2 games.")
    assert mail.text.index("Quick") < mail.text.index("Slow") < mail.text.index("Answered")
    assert "[Slow, Atreides] Your turn" in subject(club.reply(ANN, f"status {slow}"))
    assert "[Answered, " in subject(club.reply(ANN, f"status {answered}"))


def test_a_missed_deadline_says_how_many_more_seat_a_bot(club):
    club.begin()
    club.later(hours=25)
    assert "After 2 more in a row, a bot minds your seat" in flat(club.last(ANN))
    club.later(hours=25)
    assert "If you miss the next too" in flat(club.last(ANN))


def test_the_last_mail_has_traitors_and_rating_and_one_word_starts_a_rematch(club):
    club.begin(deadline=timedelta(hours=60))
    assert "not over yet" in flat(club.reply(ANN, "rematch"))
    club.play_until(None)
    last, rivals = club.last(ANN), club.last(BOB)
    assert "Your rating goes from 1000 to " in flat(last)
    assert "- Harkonnen: " in last.text.partition("THE TRAITORS")[2]
    assert "The rematch is game 2" in flat(club.reply(ANN, "rematch", last))
    assert "You have 2 days 12 hours for each decision" in flat(club.last(BOB))
    assert club.column(select(Invitation.invited_as))[-1] is None
    club.reply(BOB, "Rematch!", rivals)
    assert club.column(select(Game.status).order_by(Game.id)) == ["finished", "running"]
    assert "(in 2 days 12 hours)" in flat(club.prompt(ANN))


CHANGED = {
    "pace": "table",
    "market_hand": "1",
    "doubled": "yes",
    "hour": "19",
    "time_zone": "Paris",
    "misses": "5",
    "press": "public",
    "least_reliability": "80",
    "longest_wait": "5d",
    **dict.fromkeys(("hints", "player_pauses"), "no"),
    **dict.fromkeys(("skip_weekends", "anonymous", "moderator_reads_press"), "yes"),
}


def test_every_option_shows_in_the_terms(club):
    def shown(typed):
        values = read_game_options({"time_bank": "2d", "hour": "18"} | typed)
        terms, pace = values.pop("terms"), Pace(values.pop("pace"))
        club.invite(pace=pace, proposal=values, **dict(terms))
        with club.match() as match:
            return list(map(str, terms_of(match)))

    plain = shown({})
    # The time to accept is the invitation's own date, and its language shows by itself.
    for option in (each for each in OPTIONS if each.name not in ("invitation", "language")):
        assert shown({option.name: CHANGED.get(option.name, "5h")}) != plain, option.name


def test_the_join_page_has_the_terms_of_the_invitation(club):
    club.invite(misses=5)
    assert "after 5 in a row" in flat(club.last(ANN))
    visitor = Visitor(club)
    visitor.sign_in(ANN)
    assert "after 5 in a row" in visitor.get(f"/games/{club.game_id}").text


@pytest.mark.parametrize(
    ("minutes", "text"),
    [
        (3600, "2 days 12 hours"),
        (1440, "24 hours"),
        (90, "90 minutes"),
        (150, "2 hours 30 minutes"),
        (2881, "2 days 1 minute"),
        (60, "1 hour"),
    ],
)
def test_lengths_are_exact(minutes, text):
    assert str(span_text(timedelta(minutes=minutes))) == text


def test_a_far_date_has_its_year():
    assert "2027" not in str(time_text(START + timedelta(days=20), "UTC", START))
    assert "2027" in str(time_text(START + timedelta(days=200), "UTC", START))
    assert "2026" in str(time_text(START - timedelta(days=200), "UTC", START))


def test_a_far_date_has_its_year_in_a_leagues_mail_and_page(club):
    leagues.found(club, 2)
    leagues.done(club, "next", 1)
    far = re.compile(r"ends by \w+day \d+ \w+ 2027, ")
    assert not far.search(leagues.done(club, "list"))
    answer = leagues.say(club, leagues.MODERATOR, "campaign extend 200d")
    assert far.search(flat(answer))
    assert far.search(Visitor(club).sign_in(leagues.MODERATOR).get("/campaigns/1").text)


def test_taipeis_zone_is_not_named_like_chicagos():
    noon = datetime(2027, 1, 5, 4, tzinfo=UTC)
    assert str(time_text(noon, "Asia/Taipei", noon)).endswith("12:00 UTC+08")
    assert str(time_text(noon, "America/Chicago", noon)).endswith("22:00 CST")


def test_a_receipt_gives_the_cost_and_cuts_talk_between_words(club):
    club.begin()
    club.play_until("ship and move")
    talk = "Lovely weather we are having here today, and my grandmother wholeheartedly agrees"
    receipt = flat(club.reply(ANN, f"ship 2 to Carthag\n\n{talk}"))
    assert "That costs 2 spice, and leaves you" in receipt
    assert "and my grandmother..." in receipt


def test_the_last_mail_says_at_once_how_the_game_was_won_and_lists_no_orders_ahead(club):
    club.begin()
    club.reply(ANN, "always storm 1")
    club.play_until(None)
    last = flat(club.last(ANN))
    assert re.search(r"goes to the \w+, (on points|for holding \d strongholds)\. Score", last)
    assert "always storm" not in last
