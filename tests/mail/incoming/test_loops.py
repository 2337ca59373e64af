"""Responders that answer press, and carry no header that says they are automatic."""

from itertools import count

import pytest

from tests.club import ANN, BOB, flat
from tests.play.test_press import answer, texts, write


def respond(club, responders, text):
    """Ann sends one press, and the responders answer every mail. Returns what each player got."""
    club.begin()
    start = seen = len(club.office.delivered)
    write(club, ANN, "press to Harkonnen: Peace?")
    numbers = count(1)
    while seen < len(club.office.delivered):
        mail, seen = club.office.delivered[seen], seen + 1
        if mail.recipient in responders and "Press" in mail.header("Subject"):
            answer(club, mail, text.format(next(numbers)))
    got = [mail.recipient for mail in club.office.delivered[start:]]
    return got.count(ANN), got.count(BOB)


@pytest.mark.parametrize("text", ["Thanks, we will be in touch.", "Visitor {} noted."])
def test_one_responder_is_left_unanswered(club, text):
    assert respond(club, [BOB], text) == (1, 1)


@pytest.mark.parametrize(("text", "most"), [("Thanks, noted.", 2), ("Visitor {} noted.", 18)])
def test_two_responders_stop(club, text, most):
    respond(club, [ANN, BOB], text)
    assert len(texts(club)) <= 1 + 2 * most


def test_people_may_agree_twice_correct_a_number_and_mute_after_a_warning(club):
    club.begin()
    got = answer(club, write(club, ANN, "press to Harkonnen: Peace?")[BOB], "ok")
    mail = answer(club, got[ANN], "And trade?")[BOB]
    for typed in ("ok", "I can spare 3 men", "I can spare 4 men"):
        assert ANN in answer(club, mail, typed)
    warning = answer(club, mail, "I can spare 4 men")
    assert set(warning) == {BOB}
    assert "no more press" in flat(answer(club, warning[BOB], "mute")[BOB])
