"""A vote by mail, when a voter leaves before it is over, and who hears how it ended."""

import pytest
from sqlalchemy import select

from pbem.games import moderators
from pbem.moderation import acts
from pbem.store.models import Motion
from tests.club import ANN, BOB, CAT, DAN, OPERATOR, flat
from tests.moderation.test_acts import agree, by_command
from tests.play.test_press import MODERATED, THREE, write


@pytest.fixture
def game(club):
    club.begin(THREE, proposal=MODERATED)
    return club


def resign(club, who):
    club.reply(who, "resign", club.prompt(who))
    club.reply(who, "confirm")


def test_a_proposal_is_carried_when_the_last_to_answer_resigns(game):
    game.reply(ANN, "extend 12h")
    game.reply(BOB, "agree")
    resign(game, CAT)
    assert game.column(select(Motion.outcome)) == ["carried"]
    assert all("extended by 12 hours" in flat(game.last(who)) for who in (ANN, BOB))
    assert "carried when every player has agreed" in flat(game.reply(BOB, "pause"))


def test_a_resignation_does_not_answer_for_another_player(game):
    game.reply(ANN, "extend 12h")
    resign(game, CAT)
    assert game.column(select(Motion.outcome)) == [None]


def test_a_proposal_that_can_no_longer_be_carried_out_lapses(game):
    game.reply(ANN, "pause")
    game.reply(BOB, "agree")
    with game.locked() as match:
        acts.act(match, moderators.Moderator.operator(match), "pause")
    resign(game, CAT)
    assert game.column(select(Motion.outcome)) == ["withdrawn"]
    assert "has lapsed. The game is paused already." in flat(game.last(ANN))


@pytest.mark.parametrize(
    ("end", "heard"),
    [
        (lambda club: agree(club, BOB, CAT), "Everyone agreed to end the game in a draw"),
        (lambda club: write(club, CAT, "disagree"), "draw was turned down"),
        (lambda club: club.later(hours=25), "draw has lapsed. Not everyone agreed"),
        (lambda club: by_command(club, "correct Fremen spice 1 because x"), "draw has lapsed"),
        (lambda club: by_command(club, "abandon because x"), "draw has lapsed. The game is over"),
    ],
)
def test_the_players_and_the_moderator_hear_how_a_vote_ended(game, end, heard):
    write(game, ANN, "offer draw")
    end(game)
    for who in (ANN, BOB, CAT, DAN):
        assert heard in " ".join(map(flat, game.inbox(who))), who


def test_the_moderator_who_proposed_it_hears_too(game):
    for who in (ANN, BOB, CAT):
        write(game, who, "buy 1")
    assert "every player has agreed" in by_command(game, "rollback 1 because a slip")
    write(game, BOB, "disagree")
    assert "was turned down" in flat(game.last(OPERATOR))
