from email.header import decode_header, make_header
from io import BytesIO

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from PIL import Image

from pbem.addresses import plain
from pbem.demo.post_office import Delivered
from pbem.mail.outgoing.composing import Draft
from pbem.mail.outgoing.mime import to_bytes
from tests.club import ANN, BOB, START

DUNE = "dune@game.test"


def assert_fit_for_the_wire(mail):
    assert mail.raw.isascii() and b"\0" not in mail.raw
    for line in mail.raw.split(b"\r\n"):
        assert len(line) <= (76 if b"=?utf-8?b?" in line and b"From:" not in line else 998)
        assert b"\r" not in line and b"\n" not in line
    for part in mail.message.walk():
        assert not part.defects
        assert not [name for name, value in part.items() if value.defects]


def test_a_prompt_is_text_beside_html_with_its_map(make_club):
    club = make_club(html=True)
    club.begin()
    mail = club.prompt(ANN)
    parts = list(mail.message.walk())
    assert [part.get_content_type() for part in parts] == [
        "multipart/alternative",
        "text/plain",
        "multipart/related",
        "text/html",
        "image/png",
    ]
    assert f'"cid:{parts[-1]["Content-ID"].strip("<>")}"' in mail.part("html")
    assert Image.open(BytesIO(parts[-1].get_content())).format == "PNG"
    assert_fit_for_the_wire(mail)


def test_a_game_is_one_thread_for_each_player_who_wants_that(club):
    club.invite()
    for who in (ANN, BOB):
        club.reply(who, "accept\none thread on", club.inbox(who)[0])
    club.play_until("ship")
    roots = {}
    for who in (ANN, BOB):
        mails = [mail.message for mail in club.inbox(who)]
        assert len({mail["Subject"] for mail in mails}) == 1
        assert len({mail["Message-ID"] for mail in mails}) == len(mails) > 2
        (roots[who],) = {mail["References"].split()[0] for mail in mails}
    assert roots[ANN] != roots[BOB]


def test_an_answer_names_what_it_answers_and_says_it_is_automatic(club):
    club.begin()
    prompt = club.last(ANN).message
    answer = club.reply(ANN, "help", Message_ID="<mine@players.test>").message
    assert answer["In-Reply-To"] == answer["References"].split()[-1] == "<mine@players.test>"
    assert (prompt["Auto-Submitted"], answer["Auto-Submitted"]) == (
        "auto-generated",
        "auto-replied",
    )
    assert prompt["List-Id"] == answer["List-Id"] == f"<game-{club.game_id}.game.test>"


@pytest.mark.parametrize(
    ("base_url", "ways", "one_click"),
    [
        ("https://dune.test", ["<https", "<mailto"], "List-Unsubscribe=One-Click"),
        ("http://dune.test", ["<http", "<mailto"], None),
        ("off", ["<mailto"], None),
    ],
)
def test_one_click_unsubscribe_needs_https(make_club, base_url, ways, one_click):
    club = make_club(base_url=base_url)
    club.invite()
    mail = club.last(ANN).message
    assert [way.partition(":")[0] for way in mail["List-Unsubscribe"].split(", ")] == ways
    assert mail["List-Unsubscribe-Post"] == one_click


@pytest.mark.parametrize(
    "name",
    ["Wüste 砂の惑星 🐛" * 3, "A\r\nBcc: eve@players.test", "=?utf-8?q?x?=", '<b a="\\">{{ 7*7 }}'],
)
def test_any_name_of_a_game_arrives_as_text(make_club, name):
    club = make_club(html=True)
    club.invite(name=name)
    mail = club.last(ANN)
    assert mail.message["Subject"].startswith(f"[{' '.join(name.split())}, ")
    assert "Bcc" not in mail.message and "<b a=" not in mail.part("html")
    assert_fit_for_the_wire(mail)


def test_lines_that_start_with_a_dot_survive_smtp(club):
    text = ".\n..\n.hidden\nFrom here\n.\n"
    club.service.relay.send(ANN, "", to_bytes(Draft(ANN, "Dune", "Dots", START, {}, text), DUNE))
    assert club.last(ANN).text == text


LINES = st.text(st.characters(codec="utf-8", exclude_characters="\r"), max_size=120)


@given(subject=st.text(max_size=250), text=LINES, repeat=st.sampled_from([1, 40]))
@example(subject="é" * 100, text="a\0b", repeat=1)
@example(subject="", text="é \n.\n= \t", repeat=40)
def test_any_subject_and_text_are_read_back(subject, text, repeat):
    text = text * repeat + "\n"
    mail = Delivered(ANN, to_bytes(Draft(ANN, "Dune", subject, START, {}, text, text), DUNE))
    assert_fit_for_the_wire(mail)
    assert mail.text == mail.part("html") == text
    written = dict(mail.message.raw_items())["Subject"]
    assert str(make_header(decode_header(written))).strip() == plain(subject, 200).strip()


def test_no_two_maps_share_a_content_id(make_club):
    club = make_club(html=True)
    club.begin()
    club.reply(ANN, "status")
    parts = [part for mail in club.office.delivered for part in mail.message.walk()]
    ids = [part["Content-ID"] for part in parts if part["Content-ID"]]
    assert len(set(ids)) == len(ids) >= 3
