import pytest

from pbem.campaigns import notify
from pbem.campaigns.league import League
from tests.campaigns.leagues import MODERATOR, done, found, game_count, league_of, say
from tests.club import ANN, BOB, CAT, flat


def states(club):
    with league_of(club) as league:
        return [member.state for member in league.campaign.members]


@pytest.mark.parametrize(
    ("typed", "state"),
    [
        ("accept", "playing"),
        ("Gladly!\ntime zone Paris", "playing"),
        ("campaign join", "playing"),
        ("decline", "declined"),
        ("unsubscribe", "declined"),
        ("Sorry, not this year", "invited"),
        ("campaign standings", "invited"),
    ],
)
def test_a_reply_to_the_invitation(club, typed, state):
    done(club, "create", "Landsraad")
    done(club, "invite", 1, ANN)
    club.reply(ANN, typed)
    assert states(club) == [state]


def test_talk_does_not_bring_back_one_who_left(club):
    found(club, 2)
    say(club, ANN, "campaign leave")
    assert "Nothing was changed" in flat(say(club, ANN, "Thanks for the games"))
    assert states(club) == ["left", "playing"]


def test_a_player_founds_and_runs_a_campaign_by_mail(club):
    club.begin()
    club.reply(ANN, "campaign new Landsraad")
    typed = f"campaign set sign_up open\ncampaign invite {CAT},\ndan@players.test\n\nme@work.test"
    assert "Invited 2 people" in flat(say(club, ANN, typed))
    assert "Campaign 1, Landsraad" in flat(club.reply(BOB, "campaigns"))
    club.reply(BOB, "campaign 1 join")
    assert "begun at 1 table" in flat(say(club, ANN, "campaign join\ncampaign next"))


@pytest.mark.parametrize(
    "typed", ["next", "end", "roster", "remove 2", "set rounds 1", f"invite {CAT}"]
)
def test_only_the_moderator_moderates(club, typed):
    found(club, 2)
    assert "Only the moderator" in flat(say(club, ANN, f"campaign {typed}"))
    assert (states(club), game_count(club)) == (["playing"] * 2, 0)


def test_a_command_without_a_token_is_held(club):
    found(club, 2)
    club.deliver(club.compose(MODERATOR, "campaign 1 next"))
    assert (club.outcome, game_count(club)) == ("held", 0)


def test_a_closed_campaign_is_closed_to_strangers_and_the_removed(club):
    found(club, 2)
    say(club, MODERATOR, "campaign remove Bob")
    for typed in ("campaign join", "campaign standings", "accept"):
        assert "You need an invitation" in flat(say(club, BOB, typed))
    assert states(club) == ["playing", "removed"]


def test_a_bad_line_in_a_mailed_list_invites_nobody(club):
    found(club, 2)
    answer = say(club, MODERATOR, f"campaign invite\n{CAT}\ndan at players.test")
    assert 'Line 2: "dan at players.test" has no mail address' in flat(answer)
    assert (len(states(club)), club.inbox(CAT)) == (2, [])


def test_addresses_below_an_empty_line_are_named_and_not_invited(club):
    found(club, 2)
    typed = f"campaign invite\nkim@players.test\n\nlee@players.test\n{MODERATOR}"
    assert "did not invite lee@players.test." in flat(say(club, MODERATOR, typed))
    assert club.inbox("kim@players.test") and not club.inbox("lee@players.test")


def test_unsent_mail_of_the_kind_campaign_chronicle_is_still_sent(club):
    found(club, 2)
    stored = {"lead": "Ann leads.", "paragraphs": [], "standings": [["1. Ann", "5 points"]]}
    stored |= {"left_out": 0, "tables": [], "scoring": [], "reputation": "Rated."}
    with club.service.work() as work:
        league = League.lock(work, 1)
        notify.send(league, league.players[0].person, "campaign_chronicle", **stored)
    club.sweep()
    assert "Ann leads." in flat(club.last(ANN))
    assert "5 points" in flat(club.last(ANN))


def invite_by_file(club, typed, content, name):
    found(club, 2)
    mail = club.write(say(club, MODERATOR, "campaign help"), typed)
    mail.add_attachment(content, "application", "octet-stream", filename=name)
    return next(each for each in club.deliver(mail) if each.recipient == MODERATOR)


@pytest.mark.parametrize(
    ("typed", "content", "name"),
    [
        ("campaign 1 invite", "Name;Email\nKim;kim@players.test".encode("utf-16"), "club.csv"),
        ("campaign 1 invite\n\nSee the file.", b"Kim <kim@players.test>", "club.txt"),
        ("campaign 1 invite kim@players.test", b"lee@players.test", "club.csv"),
    ],
)
def test_an_attached_roster_is_invited(club, typed, content, name):
    invite_by_file(club, typed, content, name)
    assert len(club.inbox("kim@players.test")) == 1
    assert len(states(club)) == 3 + (b"lee" in content)


@pytest.mark.parametrize(
    ("content", "name", "why"),
    [(b"PK\x03\x04", "club.xlsx", "save the sheet as CSV"), (b"k@x.test\nlee", "a.csv", "Line 2")],
)
def test_a_bad_attached_roster_is_named_and_invites_nobody(club, content, name, why):
    answer = flat(invite_by_file(club, f"campaign 1 invite {CAT}", content, name))
    assert f'"{name}"' in answer and why in answer
    assert len(states(club)) == 2
