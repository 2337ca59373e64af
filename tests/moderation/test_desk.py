"""What needs a moderator, and the digest of it."""

from pbem import people
from pbem.accounts import paused_addresses
from pbem.addresses import Mailbox
from pbem.moderation import desk
from tests.club import ANN, BOB, CAT, DAN, OPERATOR, flat
from tests.moderation.test_acts import by_mail, say
from tests.play.test_press import MODERATED, THREE, answer, write


def listed(club, who=DAN):
    with club.service.reading() as work:
        return desk.items(work, people.find_address(work, who).person)


def digests(club, who=DAN):
    return [mail for mail in club.inbox(who) if "desk" in mail.message["Subject"]]


def test_the_desk_lists_each_trouble_in_order_and_no_secret(club):
    club.begin_at("ship", THREE, proposal=MODERATED)
    write(club, BOB, "ship 3 to Carthag")
    write(club, ANN, "ship 2 to Zzyzx")
    write(club, ANN, "ship lots and lots")
    write(club, ANN, "What a lovely day")
    answer(club, write(club, ANN, "press to Harkonnen: Worm food")[BOB], "report")
    with club.service.work() as work:
        paused_addresses.pause(work, people.find_address(work, CAT), "a bounce")
    club.later(hours=20)
    found = listed(club)
    assert [item.topic for item in found] == [
        "report",
        "paused",
        "minded",
        "late",
        *["unreadable"] * 3,
    ]
    assert "waits for Atreides," in str(found[3].text)
    shown = say(club, DAN, "desk")
    assert all(str(item.line) in shown for item in found)
    assert not any(secret in shown for secret in ("Carthag", "Zzyzx", "lovely", CAT))
    assert listed(club, ANN) == []
    by_mail(club, "replace Fremen with bot")
    with club.service.work() as work:
        desk.dismiss(work, None, found[0].alert_id)
    assert {item.topic for item in listed(club)} == {"late", "unreadable"}


def test_the_digest_comes_only_with_something_in_it_and_can_be_answered(club):
    club.begin(proposal=MODERATED, deadline="P5D")
    for _ in range(3):
        club.later(days=1)
    assert digests(club) == digests(club, OPERATOR) == []
    by_mail(club, "pause")
    club.later(days=5)
    assert "Sietch Club is paused" in flat(digests(club)[-1])
    assert [item.topic for item in listed(club)] == ["stuck"]
    sent = len(digests(club))
    club.later(hours=1)
    assert len(digests(club)) == sent
    assert "resumed the game" in flat(club.reply(DAN, "mod 1 resume", to=digests(club)[-1]))


def test_a_moderator_who_plays_is_not_shown_the_numbers_of_mail(club):
    club.begin(proposal={"moderator": Mailbox("Ann", ANN)})
    club.reply(BOB, "buy 2", From="bob@work.test")
    with club.service.reading() as work:
        ann = people.find_address(work, ANN).person
        (hers,), (operators,) = (desk.items(work, person) for person in (ann, None))
    assert "a mail was not used" in str(hers.text) and "mail 3 was not" in str(operators.text)


def test_the_desk_shows_missed_deadlines_until_the_player_answers(club):
    club.begin(proposal=MODERATED)
    for _ in range(2):
        write(club, BOB, "pass")
        club.later(hours=25)
    (item,) = listed(club)
    assert "the Atreides has missed 2 deadlines in a row" in str(item.text)
    for who in (ANN, BOB):
        write(club, who, "pass")
    assert listed(club) == []
