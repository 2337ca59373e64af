"""Messages, points, pauses, the roster and the overview."""

import csv
import io
import json
import re
from datetime import timedelta

import pytest
from sqlalchemy import select

from engine import Pace
from engine.messages import to_json
from pbem.accounts import privacy
from pbem.campaigns.acts.table import ACTS
from pbem.campaigns.acts.views import VIEWS
from pbem.campaigns.options import USUAL_WAITS, read_campaign_options
from pbem.cli.campaign import campaign
from pbem.commands import splitting
from pbem.commands.table import CAMPAIGN
from pbem.people import find_address
from pbem.store.models import CampaignLogRow, CoModerator, Outbound
from tests.campaigns.leagues import (
    MODERATOR,
    address,
    campaign_mail,
    done,
    finish_in_order,
    found,
    game_count,
    league_of,
    moderate,
    run,
    say,
    table,
)
from tests.club import ANN, BOB, CAT, DAN, START, flat
from tests.web.visitors import Visitor


def game_mail(club, who):
    """The first wait may not ask this player."""
    return [mail for mail in club.inbox(who) if " S1 R1 " in mail.header("Subject")][-1]


def test_mail_and_the_command_line_take_every_act():
    for line in [*(act.example for act in ACTS.values()), *VIEWS]:
        for typed in (f"campaign {line}", f"campaign 1 {line}"):
            assert splitting.take_apart(typed).commands == [CAMPAIGN], typed
    assert {*ACTS, *VIEWS} <= campaign.commands.keys()


def test_an_announcement_and_an_answer_show_no_address(club):
    found(club, 2)
    done(club, "announce", 1, "Pub night on the ninth")
    assert "| Pub night on the ninth" in club.last(BOB).text
    say(club, ANN, "campaign write Can I bring\na friend?\n\nAgreed.\nShe is new.")
    letter = club.last(MODERATOR)
    assert "Ann writes to the moderators" in letter.text
    assert "| Can I bring\n| a friend?\n|\n| Agreed.\n| She is new." in letter.text.replace(
        " \n", "\n"
    )
    say(club, MODERATOR, "campaign tell Ann: Of course!")
    assert "| Of course!" in club.last(ANN).text
    assert ANN not in letter.text and MODERATOR not in club.last(ANN).text
    log = flat(say(club, BOB, "campaign log"))
    assert "Pub night" in log and "friend" not in log and "@players" not in log


def test_orders_below_a_message_in_a_games_mail_stay_secret(club):
    found(club, 2)
    done(club, "next", 1)
    club.reply(ANN, "campaign 1 write Is it long?\n\nkeep Xyzzy", game_mail(club, ANN))
    assert "Is it long?" in club.last(MODERATOR).text and "Xyzzy" not in club.last(MODERATOR).text


def test_adjustments_are_shown_apart(club):
    found(club, 2)
    say(club, ANN, "my name is Member A")
    done(club, "next", 1)
    finish_in_order(club, "Bob", "Member A")
    done(club, "adjust", 1, "Member A", "+2.5", *"because of a late start".split())
    done(club, "adjust", 1, "Bob", "-2", "because", "=of talk")
    assert table(club) == [(1, "Member A", 3.5), (2, "Bob", 3)]
    rows = list(csv.DictReader(io.StringIO(done(club, "standings", 1, "--csv"))))
    assert [(r["Points"], r["Round 1"], r["Adjustment"], r["Reason"]) for r in rows] == [
        ("3.5", "1", "2.5", "because of a late start"),
        ("3", "5", "-2", "because =of talk"),
    ]
    assert "adjusted by -2, because =of talk" in flat(club.last(BOB))
    assert "3.5 +2.5" in Visitor(club).sign_in(BOB).get("/campaigns/1").text


def test_a_bad_act_says_why_and_changes_nothing(club):
    found(club, 4)
    logged = done(club, "log", 1)
    for typed, cause in {
        "adjust Ann 2 because x": "+2 for a bonus, or -2 for a penalty",
        "adjust Ann +0.1 because x": "whole, half or quarter",
        "adjust Ann +1,000 because x": "whole, half or quarter",
        "adjust Ann +2": "Write it like this",
        "adjust Zed +2 because x": '"zed" is not one person',
        "pause 1/2 to 3/2": "not a day that I can be sure of",
        "pause soon": "Give a length or two days",
        "pause 300d": "up to 183 days",
        "resume": "is not paused",
        "swap Ann": "Write it like this",
        "swap Ann and Ann": "named twice",
        "table Ann": "2 to 4 players",
        "bye Ann, Bob, Cat": "leaves no table",
        "division 2 Ann": "There is no division 2",
        "handover Zed": '"zed" is not one person',
        "dismiss Ann": "is not a co-moderator",
        "announce": "Write it like this",
        "next --json": "No such option",
    }.items():
        word, *rest = typed.split()
        assert cause in run(club, word, 1, *rest).output, typed
    assert done(club, "log", 1) == logged


def deadline_and_end(club):
    with club.match(1) as match, league_of(club) as league:
        return match.wait.deadline_at, league.round_ends_at


def test_a_pause_stops_every_clock_and_no_player_can_end_it(club):
    found(club, 2, "round_length=2d")
    done(club, "next", 1)
    before = deadline_and_end(club)
    done(club, "pause", 1)
    club.later(days=30)
    assert "The whole campaign is paused" in flat(club.reply(ANN, "resume", game_mail(club, ANN)))
    assert "is paused; resume it first" in run(club, "close", 1).output
    done(club, "resume", 1)
    paused = timedelta(days=30, seconds=1)
    assert deadline_and_end(club) == tuple(each + paused for each in before)
    with league_of(club) as league:
        assert league.campaign.pauses == [] and not league.running_games[0].paused_at


@pytest.mark.parametrize("hours", [(5, 48), (29, 24), (53,)])
def test_a_planned_pause_counts_from_its_start_however_late_the_job_is(club, hours):
    found(club, 2, "time_zone=Paris")
    done(club, "next", 1)
    before = deadline_and_end(club)
    said = done(club, "pause", 1, "5 to 6 January")
    assert "from Monday 4 January, 23:00 UTC until Wednesday 6 January, 23:00 UTC" in said
    assert "That overlaps" in run(club, "pause", 1, "3d").output
    club.now = START
    for step in hours:
        club.later(hours=step)
    assert deadline_and_end(club) == tuple(each + timedelta(days=2) for each in before)


def test_a_planned_pause_within_an_open_one_is_not_made_up_twice(club):
    found(club, 2)
    done(club, "next", 1)
    before = deadline_and_end(club)
    done(club, "pause", 1)
    done(club, "pause", 1, "6 to 7 January")
    for _ in range(3):
        club.later(days=2)
    done(club, "resume", 1)
    assert deadline_and_end(club) == tuple(each + timedelta(days=6) for each in before)


def test_a_moderators_pause_of_one_game_outlasts_the_leagues(club):
    found(club, 2)
    done(club, "next", 1)
    moderate(club, 1, "pause")
    done(club, "pause", 1, "1d")
    club.later(days=2)
    with club.match(1) as match:
        assert match.game.paused_at


def test_a_pause_between_rounds_moves_the_next_and_can_be_called_off(club):
    found(club, 2)
    done(club, "next", 1)
    done(club, "close", 1)
    done(club, "pause", 1, "1 to 9 February")
    done(club, "cancel", 1, "pause")
    assert "starts on Saturday 9 January" in done(club, "pause", 1, "3d")
    club.later(days=4, hours=23)
    assert game_count(club) == 1
    club.later(hours=2)
    assert game_count(club) == 2
    assert "paused" not in done(club, "list")


def test_players_pauses_can_be_forbidden(club):
    found(club, 2, "player_pauses=no")
    done(club, "next", 1)
    assert "players cannot pause" in flat(club.reply(ANN, "pause", game_mail(club, ANN)))


def test_a_round_too_short_for_a_game_is_warned_of(club):
    assert "Warning" not in done(club, "create", "Landsraad")
    assert "about 79 waits, and takes 79 days" in done(club, "set", 1, "pace=table")
    assert "Warning" not in done(club, "set", 1, "round_length=79d")
    assert "Warning" in done(club, "create", "Cup", "round_length=14d", "--moderator", MODERATOR)
    assert "A round lasts 14 days" in flat(club.last(MODERATOR))


@pytest.mark.parametrize("pace", Pace)
def test_a_pace_without_a_figure_counts_as_the_slowest(pace, monkeypatch):
    monkeypatch.delitem(USUAL_WAITS, pace.value, raising=False)
    assert read_campaign_options({"pace": pace.value}).usual_waits == max(USUAL_WAITS.values())


def test_the_overview_shows_who_is_awaited_and_how_late(club):
    found(club, 2, "time_bank=1d")
    done(club, "next", 1)
    club.now = deadline_and_end(club)[0]
    club.later(hours=3)
    page = Visitor(club).sign_in(MODERATOR).get("/campaigns/1/tables")
    for text in (page.text, done(club, "tables", 1)):
        assert "Round 1 of 5" in text and "It has waited 27 hours" in text
        assert "(Ann)" in text or "(Bob)" in text
        assert "They are 3 hours late" in text


def test_an_import_keeps_names_and_passes_over_those_who_have_gone(club, tmp_path):
    found(club, 3)
    say(club, ANN, "campaign leave")
    done(club, "remove", 1, "Bob")
    done(club, "create", "Other")
    done(club, "invite", 2, DAN)
    (sheet := tmp_path / "roster.csv").write_text(
        f"Member,Email\nAnn,{ANN}\nBob,{BOB}\nCatherine,{CAT}\nDan Dare,{DAN}\n,{address('Eve')}"
    )
    heard = len(club.inbox(ANN) + club.inbox(BOB))
    said = done(club, "invite", 1, "--file", sheet)
    assert 'Names were read like "Ann". 1 on the list had no name.' in said
    assert "Invited 2 people" in said and f"got no mail: {ANN}, {BOB}" in said
    assert len(club.inbox(ANN) + club.inbox(BOB)) == heard
    assert "as Dan Dare" in flat(club.reply(DAN, "accept"))
    assert "To give your name" in flat(club.reply(address("Eve"), "accept"))
    assert "3. Cat <" in done(club, "roster", 1)
    assert "Invited 1 person" in done(club, "invite", 1, BOB)


def test_a_page_that_is_out_of_date_changes_nothing(club):
    found(club, 2, "interval=0")
    done(club, "next", 1)
    page = Visitor(club).sign_in(MODERATOR).get("/campaigns/1/manage")
    labels = ("Close the round", "Extend the round", "End it for good", "Save the options")
    forms = [page.filled(label) for label in labels]
    done(club, "close", 1)
    done(club, "set", 1, "deadline=2d")
    logged = done(club, "log", 1)
    for form in forms:
        assert "has changed since that page was opened" in page.send(*form).text
    assert page.value("deadline") == "2d"
    assert "round 2 is. Nothing was closed" in flat(say(club, MODERATOR, "campaign close round 1"))
    assert (done(club, "log", 1), game_count(club)) == (logged, 2)


def test_every_form_of_the_moderators_pages(club):
    found(club, 8, "divisions=2", "rounds=1")
    page = Visitor(club).sign_in(MODERATOR).get("/campaigns/1/draw")
    ann, bob, cat, *_ = page.options("other")[1:]
    for label, typed, said in [
        ("Swap them", {"who": ann, "other": bob}, "The draw is changed"),
        ("Seat them together", {"who": [ann, bob, ""]}, "The draw is changed"),
        ("Take back the changes", {}, "The draw is changed"),
        ("Give the bye", {"who": cat}, "Byes Cat"),
        ("Keep them apart", {"who": ann, "other": bob}, "but share a table"),
        ("Let them meet", {}, "drawn together again"),
        ("Move them", {"who": bob, "number": "2"}, "Division 2 now has Bob"),
        ("Start the round", {}, "has begun at 2 tables"),
    ]:
        assert said in page.press(label, **typed).text, label
    page.get("/campaigns/1/manage")
    assert page.html.css(".roster details [value=remove]")
    assert "Write +2" in page.press("Adjust the points", who=ann, points="2", reason="<b>").text
    for label, typed, said in [
        ("Adjust the points", {"points": "+2"}, "The points of Ann are now 2"),
        ("Send it to everyone", {"text": "Hello"}, "mailed to 8 people"),
        ("Send it", {"who": bob, "text": "Hello"}, "has gone to Bob"),
        ("Pause it", {"when": "1 to 9 May"}, "It is paused from"),
        ("Call off the planned pauses", {}, "round 1 ends by"),
        ("Pause it", {}, "until a moderator resumes it"),
        ("Resume the campaign", {}, "round 1 ends by"),
        ("Yes, remove them", {}, "Ann is off the roster"),
        ("Appoint them", {"argument": "Bob"}, "a new co-moderator"),
        ("Yes, dismiss them", {}, "is dismissed"),
        ("Hand it over", {"argument": "Cat"}, "is handed over"),
    ]:
        assert said in page.press(label, **typed).text and page.status == 200, label
    reader = Visitor(club).sign_in(BOB).get("/campaigns/1").press("Send it", text="Thanks")
    assert "| Thanks" in campaign_mail(club, CAT)[-1].text
    assert "by +2, because <b>." in reader.get("/campaigns/1/log").text


def test_an_anonymous_league_does_not_tie_the_roster_to_the_standings(club):
    found(club, 3, "anonymous=yes")
    say(club, MODERATOR, "campaign join")
    assert "by their number" in flat(say(club, MODERATOR, f"campaign bye {ANN}"))
    assert "cannot see who is drawn where" in flat(say(club, MODERATOR, "campaign draw"))
    say(club, MODERATOR, f"campaign remove {BOB}")
    done(club, "next", 1)
    shown = done(club, "log", 1) + done(club, "tables", 1)
    assert "take a player off" in shown and not any(n in shown for n in ("Ann", "Bob", "Player"))


def test_erasure_reaches_the_log_letters_and_posts(club):
    found(club, 2)
    say(club, MODERATOR, f"my name is Molly\ncampaign appoint Sue <{address('Sue')}>")
    say(club, MODERATOR, "campaign appoint Bob\ncampaign adjust Bob -1 because Bob was rude")
    say(club, BOB, "campaign write Xyzzy")
    with club.service.work() as work:
        bob, molly = (find_address(work, who).person for who in (BOB, MODERATOR))
        assert (
            privacy.campaigns.data_of(work, bob)["campaigns"][0]["adjustments"][0]["points"] == -1
        )
        privacy.erase(work, bob)
        privacy.erase(work, molly)
    columns = (CampaignLogRow.message, Outbound.context, Outbound.sent_text)
    kept = json.dumps(to_json([club.column(select(each)) for each in columns]))
    assert not any(word in kept + done(club, "standings", 1) for word in ("Bob", "Molly", "Xyzzy"))
    assert club.column(select(CoModerator.id)) == []
    assert "You are the moderator" in flat(club.last(address("Sue")))


def test_the_warning_knows_express_pace(club):
    assert "Warning" not in done(club, "create", "Cup", "pace=express", "round_length=10d")
    assert "about 10 waits, and takes 10 days" in done(club, "set", 1, "round_length=9d")


def test_a_first_name_will_do_unless_it_is_shared(club):
    done(club, "create", "Landsraad")
    for name in ("Jo Berg", "Tom Bell", "Tom Ash", "Wen Li"):
        email = address(name.split()[1])
        done(club, "invite", 1, f"{name} <{email}>")
        club.reply(email, "accept")
    assert "points of Jo Berg are now -1" in done(club, "adjust", 1, "Jo -1 because of talk")
    assert "is not one person" in run(club, "adjust", 1, "Tom -1 because of talk").output
    assert "is not one person" in run(club, "adjust", 1, "Jo Bell -1 because of talk").output
    done(club, "apart", 1, "Wen and Tom Ash")
    assert re.search("Wen Li and Tom Ash|Tom Ash and Wen Li", done(club, "log", 1))


def test_a_vacation_leaves_the_rounds_end_alone_and_covers_the_next_game(club):
    found(club, 2, "round_length=5d", "interval=0")
    assert "Nothing was changed" not in flat(say(club, ANN, "vacation 10 days"))
    done(club, "next", 1)
    club.later(days=5, minutes=1)
    with club.match(1) as first:
        assert first.game.ended_at
        assert [each.misses_in_a_row for each in first.players] == [0, 0]
    with club.match(2) as second:
        assert (second.wait.deadline_at - second.work.now).days == 5


def test_every_moderator_hears_that_no_substitute_came(club):
    found(club, 3, "deadline=30d", "round_length=365d")
    done(club, "appoint", 1, address("Sue"))
    done(club, "next", 1)
    moderate(club, 1, f"replace Harkonnen with {address('Kim')}")
    club.sweep()
    club.later(days=7, minutes=1)
    for who in (MODERATOR, address("Sue")):
        assert "Nobody took the Harkonnen seat" in flat(club.last(who))
