"""Whoever has a stake cannot, alone, shorten another's time, stop for long, or change a result."""

from pathlib import Path

import pytest
from sqlalchemy import select

from pbem.campaigns import acts
from pbem.campaigns.acts.table import ACTS
from pbem.campaigns.league import League
from pbem.games.moderators import has_league_stake, moderates
from pbem.people import find_address
from pbem.store.models import Row
from tests.campaigns.leagues import (
    MODERATOR,
    address,
    campaign_mail,
    done,
    found,
    game_count,
    league_of,
    moderate,
    run,
    say,
    seats,
    table,
)
from tests.club import ANN, BOB, CAT, DAN, OPERATOR, flat
from tests.web.visitors import Visitor

SUE = address("Sue")
ALONE, PROPOSAL = "alone", "proposal"
# Ann moderates and plays. Each row: what the operator does first, her act, and what comes of it.
DURING_A_ROUND = [
    ("", "invite kim@players.test", ALONE),
    ("", "announce Hello", ALONE),
    ("", "tell Bob: Hello", ALONE),
    ("", "remove Bob", PROPOSAL),
    ("", "remove Ann", ALONE),
    ("", "set deadline=1m", PROPOSAL),
    ("", "set sign_up=open", ALONE),
    ("", "adjust Bob -1 because of the test", PROPOSAL),
    ("", "adjust Bob +1 because of the test", PROPOSAL),
    ("", "adjust Ann +1 because of the test", PROPOSAL),
    ("", "adjust Ann -1 because of the test", ALONE),
    ("", "extend 7d", ALONE),
    ("", "extend 8d", PROPOSAL),
    ("", "close", PROPOSAL),
    ("", "end", PROPOSAL),
    ("", "pause 7d", ALONE),
    ("", "pause 8d", PROPOSAL),
    ("", "pause", PROPOSAL),
    ("pause", "resume", ALONE),
    ("pause 9d", "resume", PROPOSAL),
    ("pause 1 to 9 February", "cancel pause", PROPOSAL),
    ("", "bye Ann", PROPOSAL),
    ("", "apart Ann and Bob", PROPOSAL),
    ("apart Bob and Cat", "together Bob and Cat", PROPOSAL),
    ("", "appoint Bob", ALONE),
    ("", f"appoint {SUE}", PROPOSAL),
    ("appoint Bob", "dismiss Bob", ALONE),
    (f"appoint {SUE}", f"dismiss {SUE}", PROPOSAL),
    ("", "handover Bob", ALONE),
    (f"appoint {SUE}", f"handover {SUE}", ALONE),
]
BETWEEN_ROUNDS = [
    ("", "next", PROPOSAL),
    ("set next_round=moderator", "next", ALONE),
    ("", "swap Ann and Bob", PROPOSAL),
    ("", "table Ann, Bob", PROPOSAL),
    ("bye Bob", "redraw", PROPOSAL),
    ("invite kim@players.test", "division 1 kim@players.test", PROPOSAL),
]


def playing_league(club, players=4):
    found(club, players)
    done(club, "handover", 1, "Ann")
    done(club, "next", 1)


def plays(club, name):
    with league_of(club) as league:
        return address(name) in [each.person.addresses[0].email for each in league.players]


def everything(work):
    """Every row but those of the proposal itself, and of the mail and log that tell of it."""
    work.db.flush()
    aside = ("campaign_motion", "campaign_log", "outbox", "token", "allowance")
    return [
        work.db.execute(select(*(c for c in each.columns if c.name != "due_at"))).all()
        for each in Row.metadata.sorted_tables
        if each.name not in aside
    ]


def outcome(club, first, typed):
    """Tried in a transaction that is taken back. A proposal does nothing until it is approved."""
    with club.service.work() as work:
        league, ann = League.lock(work, 1), find_address(work, ANN).person
        savepoint = work.db.begin_nested()
        if first:
            acts.act(league, None, *first.split(" ", 1))
        before = everything(work)
        acts.act(league, ann, *typed.split(" ", 1))
        result = PROPOSAL if league.motions else ALONE
        if league.motions:
            assert everything(work) == before, typed
            assert "approved proposal 1" in str(acts.act(league, None, "approve", "1")), typed
            assert everything(work) != before, typed
        savepoint.rollback()
        work.jobs.clear()
    return result


def test_each_act_against_the_rule(club):
    playing_league(club)
    assert [(*row[:2], outcome(club, *row[:2])) for row in DURING_A_ROUND] == DURING_A_ROUND
    done(club, "close", 1)
    assert [(*row[:2], outcome(club, *row[:2])) for row in BETWEEN_ROUNDS] == BETWEEN_ROUNDS


def test_the_tests_and_the_manual_cover_every_act():
    moderators = {word for word, act in ACTS.items() if act.for_moderators}
    assert {typed.split()[0] for _, typed, _ in DURING_A_ROUND + BETWEEN_ROUNDS} == moderators
    manual = (Path(__file__).parents[2] / "docs/campaigns.md").read_text()
    rule = manual.partition("## Fair play")[2].partition("\n## ")[0]
    assert {word for word in moderators if f"`{word}" not in rule} == set()


def test_most_of_the_other_players_approve_by_mail_or_on_the_site(club):
    playing_league(club)
    assert "2 of the 3 players" in flat(say(club, ANN, "campaign adjust Dan -2 because of talk"))
    assert "Ann proposes to adjust the points of Dan" in flat(club.last(BOB))
    assert "You have no say" in flat(say(club, ANN, "campaign approve 1"))
    for _ in range(2):
        assert "1 so far" in flat(say(club, BOB, "campaign approve 1"))
    say(club, DAN, "campaign reject 1")
    say(club, DAN, "my name is Bob")
    assert {points for *_, points in table(club)} == {0}
    assert (
        "The players approved"
        in Visitor(club).sign_in(CAT).get("/campaigns/1").press("Approve").text
    )
    with league_of(club) as league:
        assert [each.member_id for each in league.campaign.adjustments] == [4]
    assert "The players approved proposal 1" in flat(campaign_mail(club, ANN)[-1])


def test_a_co_moderator_without_a_stake_decides_and_then_cannot_join_alone(club):
    playing_league(club)
    done(club, "appoint", 1, f"Sue <{SUE}>")
    heard = len(club.inbox(BOB))
    say(club, ANN, "campaign close\ncampaign adjust Dan -2 because of talk")
    assert len(club.inbox(BOB)) == heard
    say(club, SUE, "campaign reject 1\ncampaign approve 2")
    assert table(club)[-1] == (4, "Dan", -2)
    assert "rejected proposal 1, to close round 1 early" in done(club, "log", 1)
    answer = flat(say(club, SUE, "campaign join"))
    assert "to adjust the points of Dan. So joining needs approval" in answer
    assert not plays(club, "Sue")


def test_a_proposal_lapses_with_its_round_or_after_a_week(club):
    found(club, 2, "deadline=30d", "interval=0")
    done(club, "handover", 1, "Ann")
    done(club, "next", 1)
    say(club, ANN, "campaign close\ncampaign remove Bob")
    done(club, "close", 1)
    assert "No proposal" not in (answer := flat(say(club, BOB, "campaign approve 1")))
    assert "Give the number of an open proposal: 2" in answer
    assert "close round 1 early, has lapsed" in done(club, "log", 1)
    club.later(days=7, minutes=1)
    assert "It was not approved in time" in flat(campaign_mail(club, ANN)[-1])


def test_short_delays_add_up_and_leaving_keeps_the_stake(club):
    playing_league(club, 2)
    assert "now ends by" in flat(say(club, ANN, "campaign extend 4d"))
    say(club, ANN, "campaign leave")
    assert "It is now proposal 1" in flat(say(club, ANN, "campaign pause 4d"))


def test_only_those_still_playing_decide_on_closing(club):
    playing_league(club, 6)
    own = seats(club)["Ann"][0]
    moderate(club, own, "end because of the test")
    assert "2 of the 3 players" in flat(say(club, ANN, "campaign close"))
    idle = next(name for name, (game, _) in seats(club).items() if game == own and name != "Ann")
    assert "You have no say" in flat(say(club, address(idle), "campaign approve 1"))


def test_an_operator_who_plays_is_bound_at_the_command_line_too(club):
    found(club, 2)
    done(club, "invite", 1, OPERATOR)
    club.reply(OPERATOR, "accept")
    done(club, "next", 1)
    assert "It is now proposal 1" in done(club, "close", 1)
    assert "You have no say" in run(club, "approve", 1, 1).output


def test_a_game_knows_its_leagues_moderators_and_stakes(club):
    found(club, 6)
    done(club, "next", 1)
    say(club, MODERATOR, f"campaign appoint {SUE}")
    say(club, SUE, "campaign appoint Bob")
    say(club, MODERATOR, "campaign handover Ann")
    for game in (1, 2):
        with club.match(game) as match:
            people = [find_address(match.work, who).person for who in (MODERATOR, SUE, ANN, BOB)]
            assert [moderates(match, each) for each in people] == [False, True, True, False]
            assert [has_league_stake(match, each) for each in people] == [False, False, True, True]
            assert match.game.campaign_moderator is people[2]
    assert "Landsraad S1 R1 T2" in Visitor(club).sign_in(SUE).get("/desk").text


def held_league(club):
    found(club, 2, "next_round=moderator")
    done(club, "handover", 1, "Ann")
    done(club, "next", 1)


def test_a_round_that_a_playing_moderator_holds_back_starts_after_a_week_and_its_pauses(club):
    held_league(club)
    done(club, "close", 1)
    assert "on the moderator's word, and by Monday 11 January" in flat(campaign_mail(club, BOB)[-1])
    assert 'reply "campaign next"' in flat(campaign_mail(club, ANN)[-1])
    say(club, ANN, "campaign pause 2d")
    club.later(days=8, hours=23)
    assert game_count(club) == 1
    club.later(hours=2)
    assert game_count(club) == 2


def test_a_round_waits_for_as_long_as_a_moderator_has_no_stake(club):
    held_league(club)
    done(club, "appoint", 1, f"Sue <{SUE}>")
    done(club, "close", 1)
    club.later(days=30)
    say(club, SUE, "campaign dismiss me")
    club.later(days=6)
    assert game_count(club) == 1
    club.later(days=1, minutes=1)
    assert game_count(club) == 2


def joins_alone(club, first, *typed):
    """Ann moderates from outside, and then joins. It is taken back."""
    with club.service.work() as work:
        league, ann = League.lock(work, 1), find_address(work, ANN).person
        savepoint = work.db.begin_nested()
        if first:
            acts.act(league, find_address(work, MODERATOR).person, *first.split(" ", 1))
        for each in (*typed, "join"):
            acts.act(league, ann, *each.split(" ", 1))
        result = league.has_stake(ann)
        assert result != bool(league.motions)
        savepoint.rollback()
        work.jobs.clear()
    return result


def league_that_ann_left(club):
    found(club, 5, "next_round=moderator")
    done(club, "appoint", 1, "Ann")
    say(club, ANN, "campaign leave")


def test_what_an_outsider_set_up_needs_approval_when_they_join_unless_it_is_undone(club):
    league_that_ann_left(club)
    rows = [
        ("", ["table Bob, Cat"], False),
        ("", ["bye Bob"], False),
        ("", ["swap Bob and Cat"], False),
        ("", ["apart Bob and Cat"], False),
        ("", ["pause 1 to 20 March"], False),
        ("", ["pause"], False),
        ("", ["pause 1 to 4 March", "pause 11 to 14 March"], False),
        ("", ["adjust Bob -1 because of the test"], False),
        ("", ["bye Bob", "apart Bob and Cat", "redraw"], False),
        ("bye Bob", ["redraw"], False),
        ("bye Bob", ["bye Cat", "redraw"], False),
        ("apart Bob and Cat", ["together Bob and Cat"], False),
        ("pause 1 to 20 March", ["pause 1 to 2 April", "cancel pause"], False),
        ("", ["bye Bob", "next"], False),
        ("", ["apart Bob and Cat", "next", "together Bob and Cat"], False),
        ("next", ["extend 8d"], False),
        ("next", ["remove Bob"], False),
        ("next", ["set deadline=1h"], False),
        ("next", ["pause 9d", "resume"], False),
        ("", ["bye Bob", "swap Cat and Dan", "redraw"], True),
        ("", ["apart Bob and Cat", "together Bob and Cat"], True),
        ("", ["pause 1 to 20 March", "cancel pause"], True),
        ("", ["pause", "resume"], True),
        ("", ["pause 1 to 4 March", "set rounds=2", "remove Eve", "announce Hello", "next"], True),
        ("bye Bob", [], True),
    ]
    assert [(*row[:2], joins_alone(club, row[0], *row[1])) for row in rows] == rows


def test_an_organiser_who_set_things_up_is_told_both_ways_in(club):
    league_that_ann_left(club)
    say(club, MODERATOR, "campaign handover Ann <ann@players.test>")
    answer = flat(say(club, ANN, "campaign bye Bob\ncampaign join"))
    assert 'take it back first: "campaign redraw", "campaign join"' in answer
    assert "to give Bob a bye" in flat(club.last(BOB))
    assert "You have no say" in flat(say(club, ANN, "campaign approve 1"))
    assert "You are in Landsraad" in flat(say(club, ANN, "campaign redraw\ncampaign join"))
    say(club, ANN, f"campaign leave\ncampaign bye Bob\ncampaign invite {ANN}")
    assert "now proposal 2" in flat(say(club, ANN, "accept"))
    for who in (BOB, CAT, DAN):
        assert not plays(club, "Ann")
        say(club, who, "campaign approve 2")
    assert plays(club, "Ann")


def test_a_joining_is_approved_only_as_it_was_shown(club):
    league_that_ann_left(club)
    say(club, ANN, "campaign bye Bob\ncampaign join\ncampaign apart Cat and Dan")
    assert "has changed since" in flat(say(club, MODERATOR, "campaign approve 1"))
    assert not plays(club, "Ann")


def test_leaving_to_approve_a_friends_proposal_counts_too(club):
    league_that_ann_left(club)
    done(club, "appoint", 1, "Bob")
    say(club, BOB, "campaign bye Cat")
    assert "now proposal 2" in flat(say(club, ANN, "campaign approve 1\ncampaign join"))


def test_a_judge_whom_an_outsider_appointed_cannot_let_them_in(club):
    found(club, 2)
    say(club, MODERATOR, f"campaign next\ncampaign appoint {SUE}\ncampaign handover {SUE}")
    say(club, SUE, f"campaign invite {MODERATOR}")
    assert "now proposal 1" in flat(say(club, MODERATOR, "accept"))
    assert "You have no say" in flat(say(club, SUE, "campaign approve 1"))
    assert "A former moderator proposes to join" in flat(campaign_mail(club, BOB)[-1])


@pytest.mark.parametrize("in_game", [False, True])
def test_the_command_line_counts_against_an_operator_who_joins_later(club, in_game):
    found(club, 2)
    done(club, "next", 1)
    moderate(club, 1, "force") if in_game else done(club, "apart", 1, "Ann, Bob")
    done(club, "invite", 1, OPERATOR)
    assert "now proposal 1" in flat(club.reply(OPERATOR, "accept"))
