"""A moderator's acts, by mail and on the command line."""

from datetime import timedelta

import pytest
from sqlalchemy import func, select

from engine.record import verify
from pbem import people
from pbem.addresses import Mailbox
from pbem.errors import Refusal
from pbem.games import export, history, moderators, replay
from pbem.mailqueue import tokens
from pbem.moderation import acts
from pbem.play import revisions
from pbem.store.models import Inbound, LogRow, Outbound, Person, Purpose, StoredIntent, Tenure
from pbem.timing import absences
from tests.cli.test_game import run
from tests.club import ANN, BOB, CAT, DAN, OPERATOR, flat
from tests.play.test_press import MODERATED, THREE, answer, write

HOSTED = {"moderator": Mailbox("Ann", ANN)}
EVE = "eve@players.test"


def say(club, who, typed):
    """With a personal token, as in reply to a digest. Returns what `who` is sent, as one text."""
    with club.service.work() as work:
        token = tokens.issue(work, Purpose.PERSONAL, people.register(work, Mailbox("", who)))
        address = tokens.reply_address(club.settings, token)
    caused = club.deliver(club.compose(who, typed, To=address))
    return " ".join(flat(mail) for mail in caused if mail.recipient == who)


def by_mail(club, act, who=DAN):
    return say(club, who, f"mod {club.game_id} {act}")


def by_command(club, act):
    result = run(club, "moderate", club.game_id, *act.split())
    assert result.exception is None or isinstance(result.exception, SystemExit)
    return result.output


def audit(club):
    return club.column(select(LogRow.notice).where(LogRow.actor.is_not(None)).order_by(LogRow.id))


def deadline(club):
    with club.match() as match:
        return match.wait.deadline_at


def position(club):
    with club.match() as match:
        return match.engine.snapshot()


def agree(club, *players):
    for who in players:
        answer(
            club, next(m for m in reversed(club.inbox(who)) if "Do you agree" in m.text), "agree"
        )


def check_record(club):
    """It verifies, and the site replays it to the last step. Returns its revisions."""
    with club.match() as match:
        record = export.record_of(match, whole=True)
        assert verify(record).snapshot() == match.engine.snapshot()
        assert replay.step(match, 10**6, None).view.public == match.view(None).public
    return [(entry.kind, entry.reason) for entry in record.entries if not entry.faction]


@pytest.mark.parametrize(
    ("do", "title"), [(by_mail, "The moderator"), (by_command, "The operator")]
)
def test_each_act_does_its_work_and_the_players_read_of_it(club, do, title):
    club.begin_at("ship", proposal=MODERATED)
    due, number = deadline(club), club.wait_number
    assert "rollback 7 because" in do(club, "help")
    do(club, "Extend 2 days")
    assert deadline(club) == due + timedelta(days=2)
    do(club, "pause")
    club.later(days=5)
    assert "resume it first" in do(club, "force")
    do(club, "resume")
    assert club.wait_number == number
    do(club, "broadcast We may roll back on Monday")
    assert "We may roll back on Monday" in flat(club.last(BOB))
    do(club, "order Atreides: ship 2 to Arrakeen")
    assert "Arrakeen" in club.sealed()["ship"]
    assert "entered orders for the Atreides" in flat(club.last(ANN))
    assert "Snooper" in do(club, "secrets")
    assert "looked at every faction's secrets" in flat(club.last(BOB))
    do(club, "force")
    assert club.wait_number > number
    assert club.column(select(func.sum(Tenure.deadlines_missed))) == [0]
    do(club, "correct Harkonnen spice 17 because a slip")
    assert "to 17: a slip" in flat(club.last(BOB))
    do(club, "end because the club closes")
    assert "the club closes" in flat(club.last(ANN))
    assert "is not running" in do(club, "pause")
    assert len(audit(club)) == 9
    read = " ".join(map(flat, club.inbox(BOB)))
    assert all(line.startswith(title) and line in read for line in audit(club))
    assert check_record(club) == [("correction", "a slip"), ("end", "the club closes")]


def test_an_abandoned_game_has_no_winner(club):
    club.begin(proposal=MODERATED)
    by_mail(club, "abandon because nobody has time")
    assert "nobody has time" in flat(club.last(ANN))
    with club.match() as match:
        assert (match.game.status, match.game.winners) == ("cancelled", [])
    assert check_record(club) == []


def test_the_three_roles_are_named_and_nobody_else_has_a_say(club):
    club.begin(proposal=MODERATED)
    with club.locked() as match:
        match.game.campaign_moderator = people.register(match.work, Mailbox("", EVE))
    for who in (DAN, EVE, OPERATOR):
        by_mail(club, "broadcast Hello", who)
    assert "You do not moderate" in by_mail(club, "broadcast Hello", BOB)
    titles = [line.partition(" wrote")[0] for line in audit(club)]
    assert titles == ["The moderator", "The campaign's moderator", "The operator"]


def test_a_refused_act_changes_nothing(club):
    club.begin_at("ship", proposal=MODERATED)
    tables = (LogRow, Outbound, Person, Tenure)

    def state():
        return position(club), deadline(club), [club.column(select(t.id)) for t in tables]

    before = state()
    for act in (
        *("", "dance", "pause now", "resume", "extend", "extend soon", "broadcast", "end"),
        *("order Atreides: ship 99 to Arrakeen", "order Atreides: hello", "order Guild: pass"),
        *("replace Atreides", f"replace Atreides with {BOB}", f"replace Atreides with {DAN}"),
        *("rollback 1", "rollback 99 because x", "rollback ² because x", "mail 999", "mail x"),
        *("correct Atreides 99 in Carthag because x", "correct Fremen spice 1 because x"),
    ):
        with club.locked() as match, pytest.raises(Refusal):
            acts.act(match, moderators.Moderator.operator(match), act)
    assert state() == before


def test_orders_for_a_player_may_stand_on_several_lines(club):
    club.begin_at("ship", proposal=MODERATED)
    by_mail(club, "order Atreides: ship 2 to Arrakeen\nmove 1 from Arrakeen to Imperial Basin 9")
    assert {"ship", "move"} <= set(club.sealed())


def test_a_moderators_own_order_below_a_broadcast_is_not_broadcast(club):
    club.begin_at("ship", proposal=HOSTED)
    got = write(club, ANN, "mod broadcast Please be\nquick\nship 2 to Arrakeen")
    assert '"Please be quick"' in flat(got[BOB])
    assert "Arrakeen" in club.sealed()["ship"]


@pytest.mark.parametrize("how", ["", " with bot", f" with {EVE}<mailto:{EVE}>"])
def test_replacement_kills_the_old_keys_and_briefs_the_newcomer(club, how):
    club.begin_at("ship", proposal=MODERATED)
    old = club.prompt(BOB)
    for who in (ANN, DAN, OPERATOR, CAT):
        say(club, who, "substitute on")
    by_mail(club, f"replace Harkonnen{how}")
    assert "no longer yours" in flat(club.last(BOB))
    assert "not in use" in flat(club.reply(BOB, "ship 1 to Carthag", to=old))
    with club.service.reading() as work:
        assert tokens.from_form_link(work, club.link(old, "/orders/").split("/")[-1]) is None
    if EVE in how:
        club.reply(EVE, "accept")
    with club.match() as match:
        person = match.seat("harkonnen").tenure.person
        newcomer = person and person.addresses[0].email
    assert newcomer == {"": CAT, " with bot": None}.get(how, EVE)
    if newcomer:
        assert "YOUR SECRETS" in club.prompt(newcomer).text
        club.reply(newcomer, "ship 1 to Carthag", to=club.prompt(newcomer))
        assert "Carthag" in club.sealed("harkonnen")["ship"]


def test_a_rollback_voids_what_came_after_and_the_dice_fall_the_same(club):
    club.begin_at("ship", proposal=MODERATED)
    number, before, old = club.wait_number, position(club), club.prompt(ANN)

    def both_pass():
        for mail in [club.prompt(ANN), club.prompt(BOB)]:
            answer(club, mail, "pass")
        return position(club)

    after = both_pass()
    later = club.prompt(ANN)
    write(club, ANN, "next round ship 1 to Arrakeen")
    assert club.column(select(StoredIntent.id))
    assert "every player has agreed" in by_mail(club, f"Roll back to {number} because a slip")
    agree(club, ANN)
    assert position(club) == after
    agree(club, BOB)
    assert position(club) == before
    assert "rolled the game back" in flat(club.prompt(ANN))
    for mail in (old, later):
        assert "not in use" in flat(club.reply(ANN, "ship 1 to Arrakeen", to=mail))
    assert club.sealed() == {}
    assert "Cancelled" in flat(write(club, ANN, "cancel all")[ANN])
    assert both_pass() == after
    by_mail(club, "correct Atreides 3 in Carthag because a test")
    by_mail(club, f"rollback {number} because again")
    agree(club, ANN, BOB)
    assert position(club) == before
    club.play_until(None)
    assert [kind for kind, _ in check_record(club)] == ["rollback", "correction", "rollback"]


def test_one_objection_stops_a_rollback(club):
    club.begin_at("ship", proposal=MODERATED)
    before = position(club)
    by_mail(club, "rollback 1 because a slip")
    assert "turned down" in flat(club.reply(BOB, "disagree"))
    agree(club, ANN, BOB)
    assert position(club) == before


def test_a_rollback_past_no_secret_needs_no_consent(club):
    club.begin(THREE, pace="table", proposal=MODERATED)
    with club.match() as match:
        first = THREE[match.view(None).public.turn_order[0]]
    club.play_until("ship", [first])
    with club.match() as match:
        number, (faction,) = match.wait.number, match.engine.requests
    answer(club, club.prompt(THREE[faction]), "pass")
    assert club.wait_number > number
    assert "The game is back at" in by_mail(club, f"rollback {number} because a slip")
    assert club.wait_number == number


def test_a_revision_drops_unsent_mail_but_not_a_farewell(club):
    club.begin(THREE, proposal=MODERATED)
    acts = ("broadcast Stale", "replace Fremen with bot", "correct Atreides spice 1 because x")
    by_mail(club, f"\nmod {club.game_id} ".join(acts))
    assert club.column(select(Outbound.id).where(Outbound.reason == "the position was revised"))
    assert "no longer yours" in flat(club.last(CAT))


def test_no_rollback_goes_to_a_position_that_a_correction_replaced(club):
    club.begin(THREE, pace="table", proposal=MODERATED)
    club.play_until("ship", list(THREE.values()))
    with club.locked() as match:
        number, (faction,) = match.wait.number, match.engine.requests
        for act in (f"replace {faction} with bot", "correct Fremen spice 30 because x"):
            acts.act(match, moderators.Moderator.operator(match), act)
    with club.match() as match:
        assert match.wait.number > number
        assert number not in [wait.number for wait in revisions.earlier_waits(match)]


@pytest.mark.parametrize("who", [ANN, OPERATOR])
def test_a_moderator_who_plays_gets_no_help_from_it(club, who):
    club.begin_at(
        "ship", {"atreides": who, "harkonnen": BOB}, proposal=HOSTED if who == ANN else {}
    )

    def do(act):
        return by_command(club, act) if who == OPERATOR else by_mail(club, act, who)

    write(club, BOB, "press to Atreides: Hello")
    press, before = club.column(select(func.max(Inbound.id)))[0], position(club)
    for act in ("secrets", "mail 1", f"mail {press}"):
        assert "You play in this game" in do(act)
    assert "does not play" in do("order Harkonnen: pass")
    with club.locked() as match:
        absences.mind(match, match.seat("harkonnen").tenure, "is away")
    for act in ("rollback 1 because I lose", "correct Atreides spice 99 because I am poor"):
        assert "every player has agreed" in do(act)
    assert (position(club), audit(club)) == (before, [])
    agree(club, BOB)
    assert "to 99" in audit(club)[0]


def test_a_moderator_who_plays_cannot_end_the_game_while_ahead(club):
    club.begin_at("ship", proposal=HOSTED)
    assert "only a player who is absent" in by_mail(club, "replace Harkonnen with bot", ANN)
    assert "every player has agreed" in by_mail(club, "abandon because I lose", ANN)
    assert "every player has agreed" in by_mail(club, "end because I lead", ANN)
    assert check_record(club) == []
    agree(club, BOB)
    assert check_record(club) == [("end", "I lead")]
    assert audit(club) == ["The moderator ended the game."]
    assert "Victory goes to" in " ".join(map(flat, club.inbox(BOB)))


def test_a_moderator_cannot_step_out_look_and_step_back_in(club):
    club.begin(THREE, proposal=HOSTED)
    by_mail(club, "replace Atreides with bot", ANN)
    assert "cannot see its secrets" in by_mail(club, "secrets", ANN)
    assert "cannot take over a seat" in by_mail(club, f"replace Atreides with {ANN}", ANN)


def test_a_look_at_mail_is_told_and_never_shows_private_press(club):
    club.begin_at("ship", proposal=MODERATED)
    write(club, ANN, "shp my lads to town")
    mail = write(club, ANN, "press to Harkonnen: Well?")[BOB]
    answer(club, mail, "Our secret")
    answer(club, mail, "Our other secret", From="bob@work.test", Subject="Hi")
    order, *press = club.column(select(Inbound.id).order_by(Inbound.id))[-4:]
    for number in press:
        assert "may hold private press" in by_mail(club, f"mail {number}")
    shown = by_mail(club, f"mail {order}")
    assert "shp my lads" in shown
    assert "/orders/" not in shown
    with club.match() as match:
        told = list(map(str, history.told(match, history.rows(match)[-1], None)))
    assert told == audit(club) == [f"The moderator looked at the text of incoming mail {order}."]
    assert told[0] in flat(club.last(BOB))
