"""What a club writes to a campaign in its own words, and what it is told."""

import pytest

from pbem.campaigns.acts import wording
from pbem.campaigns.options import amended, read_changes
from pbem.commands import splitting, table
from pbem.errors import Refusal
from tests.campaigns.leagues import (
    MODERATOR,
    campaign_mail,
    done,
    finish_in_order,
    found,
    league_of,
    say,
    seats,
    tables,
)
from tests.campaigns.leagues import address as at
from tests.club import ANN, BOB, CAT, DAN, flat
from tests.web.visitors import Visitor


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("next round", "next"),
        ("next please", "next"),
        ("start the next round", "next"),
        ("standings, please", "standings"),
        ("give Eve a bye", "bye Eve"),
        ("keep Bob and Cat apart", "apart Bob and Cat"),
        ("penalty Bob 1 because late", "adjust Bob -1 because late"),
        ("bonus Player 392 2.5 points for hosting", "adjust Player 392 +2.5 for hosting"),
        ("make Cat a co-moderator", "appoint Cat"),
        ("show me the draw", "draw"),
        ("hand over to Cat", "handover to Cat"),
        ("announce Be on time please", "announce Be on time please"),
    ],
)
def test_plain_acts(typed, meant):
    assert splitting.take_apart(f"campaign {typed}").calls == [(table.CAMPAIGN, typed, False)]
    assert " ".join(wording.read(typed)).strip() == meant


@pytest.mark.parametrize(
    ("typed", "changes"),
    [
        ("rounds=3 pace=express", {"rounds": "3", "pace": "express"}),
        ("rounds = 3, pace = express", {"rounds": "3", "pace": "express"}),
        ("rounds to 3 and pace express", {"rounds": "3", "pace": "express"}),
        ("round length 3 weeks", {"round length": "3 weeks"}),
        ("points=4, 3, 2, 1; final=yes", {"points": "4, 3, 2, 1", "final": "yes"}),
        ("time_zone=New York bye=2", {"time_zone": "New York", "bye": "2"}),
        ("next round moderator", {"next round": "moderator"}),
    ],
)
def test_several_options_on_a_line(typed, changes):
    assert read_changes([typed]) == changes


@pytest.mark.parametrize("typed", ["round lenght 3 weeks", "round lenght=3w"])
def test_a_misspelt_option_of_two_words(typed):
    with pytest.raises(Refusal, match='did you mean "round_length"'):
        amended({}, read_changes([typed]))


def test_a_near_miss_gets_a_line_to_copy(club):
    found(club, 4)
    for typed, told in [
        ("invite kim@players.test", '"campaign invite kim@players.test"'),
        ("set rounds=3", '"campaign set rounds=3"'),
        ("pause", '"campaign pause"'),
        ("campaign swop Ann and Bob", '"campaign swap Ann and Bob"'),
        ("campaign let Bob sit out", '"campaign bye Ann"'),
        ("campaign penalty Bob", '"campaign adjust Ann +2.5 because REASON"'),
        ("campaign adjust Bob", '"campaign adjust Ann +2.5 because REASON"'),
        ("campaign resume", '"campaign cancel pause"'),
        ("campaign adjust Bob -1 for being rude", "The points of Bob are now -1"),
        ("campaign set rounds=3 pace=express", "The options are saved"),
        ("campaign give Dan a bye\ncampaign next round", "has begun"),
    ]:
        club.later(hours=1)
        assert told in flat(say(club, MODERATOR, typed)), typed
    assert tables(club) == [{"Ann", "Bob", "Cat"}]


def votes(club):
    with league_of(club) as league:
        return [(len(each.agreed), len(each.refused)) for each in league.motions]


def test_a_plain_vote_counts_for_the_proposal_that_it_answers(club):
    found(club, 6)
    done(club, "handover", 1, "Ann")
    other = campaign_mail(club, BOB)[-1]
    assert "no proposal of this campaign waits" in flat(club.reply(BOB, "agree", to=other))
    say(club, ANN, "campaign bye Bob\ncampaign bye Cat")
    first = campaign_mail(club, BOB)[-2]
    assert first.header("Subject") == "[Landsraad] Your vote is needed on proposal 1"
    for typed, mail in [("agree", other), ("yes, but why?", first), ("approve 20", first)]:
        assert '"campaign approve 2"' in flat(club.reply(BOB, typed, to=mail))
    assert votes(club) == [(0, 0), (0, 0)]
    for typed in ("agree", "disagree", "Yes!", "no", "I approve", "I don't agree", "同意"):
        before = votes(club)
        assert "is counted" in flat(club.reply(BOB, typed, to=first)), typed
        assert votes(club) != before
    club.reply(BOB, "reject 2", to=other)
    assert votes(club) == [(1, 0), (0, 1)]
    assert "wait for others: 2" in Visitor(club).sign_in(ANN).get("/campaigns/1/tables").text
    page = Visitor(club).sign_in(DAN).get("/")
    assert "Ann proposes to give Cat a bye" in page.text
    assert "need your vote" not in Visitor(club).sign_in(BOB).get("/").text


def test_a_subject_says_what_the_mail_is(club):
    found(club, 2)
    for act in ("announce Hello", "adjust Bob -1 because late", "next", "close"):
        word, *rest = act.split(" ", 1)
        done(club, word, 1, *rest)
    subjects = {each.header("Subject") for each in campaign_mail(club, BOB)}
    topics = ("You are invited", "An announcement", "You have a penalty", "Results of round 1")
    assert subjects >= {f"[Landsraad] {each}" for each in topics}


def test_a_replaced_player_and_the_moderator_hear_of_the_roster(club):
    found(club, 3)
    done(club, "next", 1)
    answer = say(club, MODERATOR, f"mod 1 replace {seats(club)['Bob'][1]} with bot")
    assert "leaves the roster of Landsraad when the round closes" in flat(answer)
    assert 'answer it with "campaign 1 join"' in flat(club.last(BOB))


def test_paused_time_is_not_waiting(club):
    found(club, 2, "deadline=9d")
    done(club, "next", 1)
    club.later(days=3)
    done(club, "pause", 1)
    club.later(days=20)
    assert "waited 3 days" in done(club, "tables", 1)
    done(club, "resume", 1)
    assert "waited 3 days" in done(club, "tables", 1)
    assert "23 days" not in flat(say(club, MODERATOR, "desk"))


def test_a_knockout_says_who_is_out_and_what_broke_a_tie(club):
    found(club, 6, "format=knockout", "next_round=moderator")
    done(club, "next", 1)
    (first, second, out), (third, fourth, last) = map(sorted, tables(club))
    finish_in_order(club, first, third, second, fourth, out)
    assert "You are out of this knockout" in flat(campaign_mail(club, at(last))[-1])
    assert "You go through" in flat(campaign_mail(club, at(first))[-1])
    assert done(club, "standings", 1).count("out in round 1") == 2
    done(club, "adjust", 1, first, "+1 because of the test")
    done(club, "next", 1)
    for name in (first, third):
        say(club, MODERATOR, f"mod 3 correct {seats(club)[name][1]} spice 50 because of the test")
    done(club, "close", 1)
    told = flat(campaign_mail(club, at(third))[-1])
    assert f"{first} and {third} tied in the final, so the season's points decide" in told


def test_staff_and_divisions_are_told_as_they_are(club):
    found(club, 4, "divisions=2")
    assert "now has Ann and Dan" in done(club, "division", 1, "1 Dan")
    say(club, MODERATOR, "my name is Olga Berg\ncampaign appoint Cat")
    assert "main moderator cannot be dismissed" in flat(say(club, CAT, "campaign dismiss Olga"))
    answer = flat(say(club, MODERATOR, "campaign hand over to Cat"))
    assert "no longer manage it" in answer and "no longer see it" in answer
