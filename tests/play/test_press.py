"""Press by mail: who gets it, what travels on, and that it is never an order."""

import json
import re

import pytest
from sqlalchemy import select

from engine.messages import Message
from pbem import people
from pbem.accounts import privacy
from pbem.addresses import Mailbox
from pbem.games import history
from pbem.lobby import substitutes
from pbem.moderation import desk
from pbem.store.models import Alert, LogRow, Outbound, Press, StoredIntent, Substitute
from tests.club import ANN, BOB, CAT, DAN, OPERATOR, flat
from tests.web.visitors import Visitor

THREE = {"atreides": ANN, "harkonnen": BOB, "fremen": CAT}
MODERATED = {"moderator": Mailbox("Dan", DAN)}
QUOTING = ("marked", "outlook", "bare")


def answer(club, mail, typed, quoting="marked", **headers):
    """Returns the mails that it caused, by recipient."""
    reply = club.write(mail, typed, **headers)
    head = (
        f"-----Original Message-----\nFrom: {mail.message['From']}\nSent: Monday 4 January 2027\n"
        f"To: {mail.recipient}\nSubject: {mail.message['Subject']}\n\n"
    )
    if quoting != "marked":
        reply.set_content(f"{typed}\n\n{head * (quoting == 'outlook')}{mail.text}")
    return {caused.recipient: caused for caused in club.deliver(reply)}


def write(club, who, typed, quoting="marked"):
    prompt = next(m for m in reversed(club.inbox(who)) if "YOUR SECRETS" in m.text)
    return answer(club, prompt, typed, quoting)


def texts(club):
    return club.column(select(Press.text).order_by(Press.id))


@pytest.mark.parametrize(
    ("to", "readers"),
    [("Harkonnen", {BOB}), ("the Harkonnen and Fremen", {BOB, CAT}), ("all", {BOB, CAT})],
)
def test_press_reaches_its_readers_in_its_own_thread_and_shows_no_address(club, to, readers):
    club.begin(THREE, anonymous=True)
    game_mail = club.last(BOB)
    got = write(club, ANN, f"press to {to}: Peace?\n\nFor a round.")
    assert set(got) == readers
    assert texts(club) == ["Peace?\n\nFor a round."]
    mail = got[BOB]
    assert "Peace?" in mail.text
    assert not re.search(rf"{ANN}|{CAT}|\bAnn\b", mail.raw.decode() + mail.text)
    assert "Atreides (press)" in mail.message["From"]
    for header in ("Subject", "References", "Reply-To", "From"):
        assert mail.header(header) != game_mail.header(header)
    assert set(answer(club, mail, "Agreed.")) == readers - {BOB} | {ANN}


@pytest.mark.parametrize("quoting", QUOTING)
def test_nothing_quoted_travels_on(club, quoting):
    club.begin_at("ship")
    got = write(club, ANN, "press to Harkonnen: Shall we keep the peace?", quoting)
    got = answer(club, got[BOB], "Only until the storm has passed.", quoting)
    answer(club, got[ANN], "And not a day longer.", quoting)
    assert texts(club) == [
        "Shall we keep the peace?",
        "Only until the storm has passed.",
        "And not a day longer.",
    ]


def test_a_pasted_link_or_reply_address_is_made_useless(club):
    club.begin()
    link, address = club.link(club.last(ANN), "/orders/"), club.last(ANN).header("Reply-To")
    mail = write(club, ANN, f"press to all: look {address} or https://dune.test{link}")[BOB]
    assert link[-24:] not in mail.text
    assert address.partition("+")[2][:20] not in mail.text


@pytest.mark.parametrize("quoting", QUOTING)
@pytest.mark.parametrize(
    "bait", ["You could try:\nresign\nreport\nmute\nor say press to all: I yield", "mute"]
)
def test_a_rivals_words_never_become_the_readers(club, quoting, bait):
    club.begin_at("ship")
    write(club, ANN, f"press to Harkonnen:\n{bait}\nship 1 to Carthag")
    held = next(m for m in reversed(club.inbox(ANN)) if "is held" in flat(m))
    mail = answer(club, held, "confirm")[BOB]
    assert "Nothing was sent" in flat(answer(club, mail, "", quoting)[BOB])
    answer(club, mail, "No thanks.", quoting)
    assert texts(club)[1:] == ["No thanks."]
    assert club.sealed("harkonnen") == club.sealed("atreides") == {}
    assert club.column(select(Alert.id)) == []


def test_an_order_in_reply_to_press_is_held_and_is_never_an_order(club):
    club.begin_at("ship")
    mail = write(club, ANN, "press to Harkonnen: Well?")[BOB]
    got = answer(club, mail, "ship 2 to Carthag")
    assert set(got) == {BOB}
    assert "not taken as an order" in flat(got[BOB])
    assert set(answer(club, got[BOB], "oops", "bare")) == {BOB}
    assert "ship 2 to Carthag" in answer(club, got[BOB], "confirm")[ANN].text
    assert ANN not in answer(club, got[BOB], "confirm")
    assert club.sealed("harkonnen") == {}


def test_orders_above_press_are_taken_and_stay_secret(club):
    club.begin_at("ship")
    write(club, ANN, "ship 2 to Arrakeen\npress to all: Good luck")
    assert texts(club) == ["Good luck"]
    assert "Arrakeen" in club.sealed()["ship"]


@pytest.mark.parametrize(
    ("terms", "told", "sent"),
    [
        ({}, "moderator cannot read private press", ["a", "b"]),
        ({"moderator_reads_press": True}, "can, with notice to all, read", ["a", "b"]),
        ({"press": "public"}, "but not in private", ["b"]),
        ({"press": "none"}, "This game has no press", []),
    ],
)
def test_players_are_told_the_terms_beforehand_and_they_hold(club, terms, told, sent):
    club.begin(**terms)
    assert told in flat(club.inbox(ANN)[0])
    write(club, ANN, "press to Harkonnen: a")
    write(club, ANN, "press to all: b")
    assert texts(club) == sent


@pytest.mark.parametrize("typed", ["Fremen: hi", "Atreides: hi", "Harkonnen:", "hi there"])
def test_press_without_a_reader_or_a_text_is_refused(club, typed):
    club.begin()
    got = write(club, ANN, f"press to {typed}")
    assert set(got) == {ANN}
    assert "was not done" in flat(got[ANN])


def test_mute_is_silent_and_is_undone_as_its_answer_says(club):
    club.begin()
    muted = answer(club, write(club, ANN, "press to Harkonnen: Boo")[BOB], "Mute")
    assert set(muted) == {BOB}
    assert not write(club, ANN, "press to all: Boo again")
    assert '"unmute Atreides"' in flat(muted[BOB])
    assert set(answer(club, muted[BOB], "unmute Atreides")) == {BOB}
    assert BOB in write(club, ANN, "press to Harkonnen: Sorry")


@pytest.mark.parametrize(
    ("moderator", "third", "judge"),
    [(DAN, CAT, DAN), (CAT, CAT, OPERATOR), (DAN, OPERATOR, DAN), (None, OPERATOR, None)],
)
def test_a_report_is_seen_only_by_a_moderator_who_does_not_play(
    club, caplog, moderator, third, judge
):
    club.begin(
        THREE | {"fremen": third}, proposal={"moderator": moderator and Mailbox("", moderator)}
    )
    got = answer(club, write(club, ANN, "press to Harkonnen: Worm food")[BOB], "report\nHow rude.")
    assert set(got) == {BOB, judge} - {None}
    assert judge is None or "Worm food" in flat(got[judge])
    assert "Worm food" not in caplog.text
    with club.service.reading() as work:
        assert desk.items(work, people.find_address(work, third).person) == []
        assert bool(desk.items(work, None)) == (third != OPERATOR)


def test_my_data_has_my_press_and_erasing_leaves_none_of_it(club):
    club.begin(THREE, proposal=MODERATED)
    write(club, ANN, "always revive free\nsubstitute on")
    mail = write(club, ANN, "press to Harkonnen: Worm food")[BOB]
    answer(club, mail, "report")
    write(club, BOB, "press to Fremen: Not for Ann")
    with club.locked() as match:
        work, ann = match.work, people.find_address(match.work, ANN).person
        history.confide(match, match.tenure_of(ann), Message("For your eyes."))
        desk.send_digests(work)
        data = privacy.data_of(work, ann)
        assert substitutes.is_listed(work, ann)
    seat = data["games"][0]
    assert [each["text"] for each in seat["press"]] == ["Worm food"]
    assert seat["orders_ahead"] == ["always revive free"]
    assert seat["private_notices"] == ["For your eyes."]
    assert data["waiting_list"]
    assert "Not for Ann" not in json.dumps(data)
    with club.service.work() as work:
        privacy.erase(work, people.find_address(work, ANN).person)
    kept = (Press.text, Alert.text, LogRow.notice, Outbound.context, Outbound.sent_text)
    kept += (Alert.message, LogRow.message)
    stored = str([club.column(select(column)) for column in kept])
    assert not re.search("Worm|For your eyes", stored)
    assert "Not for Ann" in stored
    assert club.column(select(StoredIntent.id)) == club.column(select(Substitute.id)) == []
    assert "not in use" in flat(answer(club, mail, "Hello?")[BOB])


@pytest.mark.parametrize("in_reply", [False, True])
def test_each_press_line_has_its_own_readers(club, in_reply):
    club.begin(THREE)
    opener = write(club, CAT, "press to all: Well?")[ANN]
    secret = "press to Bob: The Fremen are next"
    if in_reply:
        answer(club, opener, f"Peace\n\n{secret}")
    else:
        write(club, ANN, f"press to all: Peace\n\n{secret}")
    assert texts(club)[1:] == ["Peace", "The Fremen are next"]
    readers = [w for w in (BOB, CAT) if any("Fremen are next" in m.text for m in club.inbox(w))]
    assert readers == [BOB]


def test_a_command_below_press_is_pointed_out(club):
    club.begin()
    assert "not taken as a command" in flat(write(club, ANN, "press to all: Hi\nvacation 2d")[ANN])


def test_press_to_a_bot_is_not_said_to_have_gone(club):
    club.begin(THREE | {"fremen": "steady"})
    alone = flat(write(club, ANN, "press to Fremen: Peace?")[ANN])
    assert "bots do not read press" in alone and "has gone" not in alone
    assert club.column(select(Press.id)) == []
    got = write(club, ANN, "press to Fremen and Harkonnen: Peace?")
    assert "gone to the Harkonnen. No person plays the Fremen" in flat(got[ANN])
    assert "Peace?" in got[BOB].text


def test_public_press_among_bots_is_not_said_to_have_gone(club):
    club.begin({"atreides": ANN, "fremen": "steady"})
    assert "rivals are bots" in flat(write(club, ANN, "press to all: Peace?")[ANN])


@pytest.mark.parametrize("moderator", [None, Mailbox("", CAT)])
def test_a_report_that_nobody_can_judge_says_so(make_club, moderator):
    club = make_club(operator=None)
    club.begin(THREE, proposal={"moderator": moderator})
    got = answer(club, write(club, ANN, "press to Harkonnen: Worm food")[BOB], "report")
    assert set(got) == {BOB}
    assert "nobody has been told. You can mute the Atreides" in flat(got[BOB])


def test_press_shows_its_round_and_the_words_that_it_answers(club):
    club.begin(THREE)
    write(club, CAT, "mute Atreides")
    first = write(club, ANN, "press to all: Peace in <Tabr>?\n" + "Word " * 60)[BOB]
    assert ("Written in round 1." in flat(first), "In answer" in flat(first)) == (True, False)
    got = answer(club, first, "Never.")
    assert re.search(r'In answer to your words: "Peace in <Tabr>\? (Word )+…"', flat(got[ANN]))
    assert "Peace" not in flat(got[CAT])
    cat = Visitor(club).sign_in(CAT).get("/games/1").press("Reply", text="Why not?")
    assert ("Round 1, Monday" in cat.text, "Peace" in cat.text) == (True, False)
    assert 'In answer to the Harkonnen: "Never."' in flat(club.last(ANN))
    with club.service.work() as work:
        privacy.erase(work, people.find_address(work, ANN).person)
    kept = club.column(select(Outbound.context)), club.column(select(Outbound.sent_text))
    assert "Peace" not in repr(kept) + Visitor(club).sign_in(BOB).get("/games/1").text


def test_private_words_are_never_quoted_to_other_readers(club):
    club.begin(THREE)
    private = write(club, ANN, "press to Harkonnen: Between us")[BOB]
    assert "Between us" not in flat(answer(club, private, "press to all: Hello")[CAT])
    bob = Visitor(club).sign_in(BOB).get("/games/1")
    handles = [each.attributes["value"] for each in bob.html.css("[name=answers]")]
    bob.post("/games/1/press", to_all="all", text="Hello again", answers=handles[0])
    assert "Hello again" in flat(club.last(CAT))
    assert "Between us" not in flat(club.last(CAT))
