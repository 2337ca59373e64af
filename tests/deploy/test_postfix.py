"""A real Postfix with `deploy/postfix/main.cf`, in front of the real door."""

import os
import shutil
import smtplib
import tempfile
import time
from pathlib import Path

import pytest
from sqlalchemy import select

from pbem.demo.post_office import LOOPBACK, free_port
from pbem.mail.doors.smtp import SmtpDoor
from pbem.store.models import Inbound, Outbound
from tests.club import ANN
from tests.deploy.files import filled_in, run, sample, tool
from tests.servers import IS_ROOT, certificate, listening, need, until


@pytest.fixture
def postfix():
    """Yields its port, and the door's. It can deliver nowhere else, and signs nothing."""
    need("root, to run Postfix", IS_ROOT)
    program, port, door = tool("postfix"), free_port(), free_port()
    with tempfile.TemporaryDirectory(prefix="pbem-postfix-") as name:
        folder, etc = Path(name), Path(name, "etc")
        folder.chmod(0o755)
        etc.mkdir()
        (folder / "queue").mkdir()
        certificate(folder)
        door_port = sample("debian.env")["PBEM_SMTP_LISTEN"].rpartition(":")[2]
        (etc / "main.cf").write_text(filled_in("postfix/main.cf").replace(door_port, str(door)))
        shutil.copy("/usr/share/postfix/master.cf.dist", etc / "master.cf")
        postconf = (tool("postconf"), "-c", etc)
        run(*postconf, "-MX", "smtp/inet")
        run(*postconf, "-M", f"{LOOPBACK}:{port}/inet={LOOPBACK}:{port} inet n - n - - smtpd")
        run(*postconf, "-F", "*/*/chroot=n")
        here = {
            "queue_directory": folder / "queue",
            "data_directory": folder / "data",
            "smtpd_tls_cert_file": folder / "server.pem",
            "smtpd_tls_key_file": folder / "server.pem",
            "inet_interfaces": LOOPBACK,
            "inet_protocols": "ipv4",
            # So that the test is a stranger.
            "mynetworks": "",
            "smtpd_milters": "",
            "smtpd_peername_lookup": "no",
            "smtp_dns_support_level": "disabled",
            "default_transport": "error:local only",
        }
        run(*postconf, "-e", *(f"{key}={value}" for key, value in here.items()))
        for path in etc.iterdir():
            os.utime(path, (time.time() - 60,) * 2)
        assert "warning" not in run(*postconf, "-n")
        run(program, "-c", etc, "start")  # runs `postfix check` first
        try:
            until(lambda: listening(port), what="Postfix")
            yield port, door
        finally:
            run(program, "-c", etc, "abort")


@pytest.mark.postfix
def test_postfix_hands_over_replies_and_relays_for_nobody(postfix, make_club):
    port, door_port = postfix
    club = make_club(address="play@game.test")
    club.invite()
    reply = club.write(club.last(ANN), "accept")
    door = SmtpDoor(club.service, "smtp", f"{LOOPBACK}:{door_port}")
    door.open()
    try:
        with smtplib.SMTP(LOOPBACK, port, "players.test", timeout=30) as client:
            client.starttls()
            client.send_message(reply)
            client.mail(ANN)
            others = ("postmaster@game.test", "nobody@game.test", "bob@players.test")
            assert [client.rcpt(address)[0] for address in others] == [250, 550, 554]
        until(lambda: club.column(select(Inbound.outcome)) == ["accepted"], what="the reply")
        # The door's thread sends the answer, on the connection that teardown closes.
        until(lambda: all(club.column(select(Outbound.outcome))), what="the answer")
    finally:
        door.stop()
    assert club.column(select(Inbound.recipient)) == [reply["To"]]
