from datetime import UTC, datetime, timedelta
from itertools import count

import pytest
from sqlalchemy import select

from pbem.errors import Refusal
from pbem.mail.doors.imap import ImapDoor
from pbem.store.models import Door, Inbound
from tests.club import ANN, BOB
from tests.servers import Dovecot

USERS = (f"dune{number}" for number in count())


class Mailbox:
    def __init__(self, dovecot, make_club, **settings):
        self.dovecot, self.user = dovecot, next(USERS)
        self.club = make_club(**dovecot.settings(self.user) | settings)
        # Dovecot takes no date of arrival that is in the future.
        self.club.now = datetime(2024, 1, 8, 18, tzinfo=UTC)
        self.door = ImapDoor(self.club.service)

    def put(self, mail, folder="INBOX", **ago):
        with self.dovecot.client(self.user) as client:
            if not client.folder_exists(folder):
                client.create_folder(folder)
            client.append(folder, bytes(mail), msg_time=self.club.now - timedelta(**ago))

    def reply(self, who, typed, **where):
        self.put(self.club.write(self.club.last(who), typed), **where)

    def poll(self):
        self.door.poll()
        return self.club.column(select(Inbound.outcome).where(Inbound.door == "imap"))


@pytest.fixture
def make_box(dovecot, make_club):
    boxes = []

    def make(server=dovecot, **settings):
        boxes.append(Mailbox(server, make_club, **settings))
        return boxes[-1]

    yield make
    for box in boxes:
        box.door.stop()


@pytest.fixture
def box(make_box):
    box = make_box()
    box.club.begin()
    assert box.poll() == []
    return box


@pytest.mark.parametrize("folder", ["INBOX", "Junk", "INBOX.Spam", "Unerwuenscht"])
def test_inbox_and_junk_are_read_once_and_left_as_they_were(box, folder):
    box.reply(ANN, "help", folder=folder)
    assert box.poll() == box.poll() == ["commands"]
    with box.dovecot.client(box.user) as client:
        client.select_folder(folder, readonly=True)
        assert len(client.search("UNSEEN")) == 1


def test_other_folders_are_not_read(box):
    box.reply(ANN, "help", folder="Archive")
    assert box.poll() == []


def test_an_order_counts_from_its_arrival_in_the_mailbox(make_box):
    box = make_box(smtp_listen="off")
    club = box.club
    club.begin_at("ship")
    wait, arrived = club.wait_number, club.now + timedelta(hours=1)
    club.now = arrived
    box.reply(ANN, "pass")
    club.later(doors_open=False, days=2)
    assert club.wait_number == wait
    assert box.poll() == ["accepted"]
    assert club.column(select(Inbound.received_at).where(Inbound.door == "imap")) == [arrived]
    club.sweep(doors_open=False)
    assert club.wait_number > wait


def test_mail_from_before_the_first_game_is_not_read(make_box):
    box = make_box()
    for hours in (2, 30, 5000):
        box.put(box.club.compose(ANN, "help"), hours=hours)
    box.club.begin()
    box.reply(BOB, "help")
    assert box.poll() == box.poll() == ["commands"]
    assert box.club.column(select(Inbound.sender).where(Inbound.door == "imap")) == [BOB]


def test_a_dropped_connection_and_a_stopped_server_lose_nothing(box):
    box.dovecot.stop()
    box.dovecot.start()
    box.reply(ANN, "help")
    assert box.poll() == ["commands"]
    box.reply(BOB, "help")
    box.dovecot.stop()
    read_at, box.club.now = box.club.now, box.club.now + timedelta(hours=1)
    try:
        with pytest.raises(Refusal, match="IMAP server failed"):
            box.poll()
    finally:
        box.dovecot.start()
    assert box.club.column(select(Door.read_at).where(Door.name == "imap")) == [read_at]
    assert box.poll() == ["commands", "commands"]


def test_after_a_new_uidvalidity_nothing_is_missed_or_obeyed_twice(box):
    mails = [box.club.write(box.club.last(ANN), typed) for typed in ("help", "status", "rules")]
    for mail in mails[:2]:
        box.put(mail, "Junk")
    box.poll()
    box.door.stop()
    with box.dovecot.client(box.user) as client:
        client.delete_folder("Junk")
    for mail in reversed(mails):
        box.put(mail, "Junk")
    assert box.poll() == box.poll() == ["commands"] * 3 + ["duplicate"] * 2


def test_starttls(make_box, dovecot):
    box = make_box(imap_security="starttls", imap_port=dovecot.port)
    box.put(box.club.compose(ANN, "help"))
    assert len(box.poll()) == 1


def test_a_password_need_not_be_ascii(make_box):
    with Dovecot("gewürz") as server:
        assert make_box(server).door.check() == ["INBOX"]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [({"ca_file": None}, "CERTIFICATE_VERIFY_FAILED"), ({"imap_password": "x"}, "the login")],
)
def test_a_door_that_cannot_open_says_why_and_is_not_marked_read(make_box, settings, cause):
    box = make_box(**settings)
    with pytest.raises(Refusal, match=cause):
        box.poll()
    assert box.club.column(select(Door.read_at)) == []
