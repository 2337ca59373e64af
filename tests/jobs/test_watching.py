"""Alarms on the desk, in the metrics, in `doctor`, in the log and at the alert URL."""

import json
import shutil
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from pydantic import ValidationError
from sqlalchemy import event, select
from sqlalchemy.exc import DBAPIError, OperationalError

from pbem import people
from pbem.addresses import Mailbox
from pbem.demo.post_office import LOOPBACK
from pbem.jobs.watching import Watch
from pbem.mailqueue import inbox, outbox
from pbem.moderation import desk
from pbem.operations import doctor
from pbem.service import Service
from pbem.store import disk
from pbem.store.models import Person
from pbem.web import create_app
from tests.bounces import REFUSALS
from tests.club import ANN
from tests.operations.test_health import figures
from tests.servers import Host, relay_settings, until
from workers.demo import IsolatedSettings


class _Hook(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.posts.append(body)
        self.send_response(self.server.status)
        self.end_headers()

    def log_message(self, *arguments):
        pass


@pytest.fixture
def hook():
    with HTTPServer((LOOPBACK, 0), _Hook) as server:
        server.posts, server.status = [], 204
        server.url = f"http://{LOOPBACK}:{server.server_port}/hook/s3cret"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def club(make_moody_club, hook):
    return make_moody_club(alert_url=hook.url, metrics_token="scraper", smtp_listen="off")


def on_desk(club, name=None):
    with club.service.reading() as work:
        person = work.db.scalar(select(Person).filter_by(name=name)) if name else None
        return " ".join(str(i.text) for i in desk.items(work, person) if i.topic == "alarm")


def faults(club):
    found = doctor.examine(club.service, lambda: "", patience=0.01)
    return {each.topic: each.text for each in found if each.level == "FIX"}


def ready(club):
    response = create_app(club.service).test_client().get("/readyz")
    return response.status_code, response.text.strip()


def test_a_broken_relay_is_shown_everywhere_until_it_is_mended(club, moody, hook):
    watch, moody.broken = Watch(club.service), ("DATA", f"554 Not verified: {ANN}")
    club.invite()
    watch.look()
    watch.look()
    assert "554 Not verified: ..." in on_desk(club)
    assert "554 Not verified" in faults(club)["relay"]
    assert (figures(club)["alarm relay"], ready(club)) == (1, (200, "ready"))
    assert [(post["alarm"], post["standing"]) for post in hook.posts] == [("relay", True)]
    assert "@" not in json.dumps(hook.posts)
    moody.broken = None
    club.later(minutes=1)
    watch.look()
    assert (on_desk(club), figures(club)["alarm relay"]) == ("", 0)
    assert [post["standing"] for post in hook.posts] == [True, False]


def test_a_moderator_sees_the_alarm_without_the_relays_words(club, moody):
    club.begin()
    with club.locked() as match:
        match.game.moderator = match.players[0].person
    moody.broken = REFUSALS[0]
    club.reply(ANN, "status")
    assert "relay does not take" in on_desk(club, "Ann")
    assert "554" not in on_desk(club, "Ann")
    assert on_desk(club, "Bob") == ""


def test_a_passing_fault_is_an_alarm_only_after_five_minutes(club, moody):
    moody.broken = ("MAIL", "421 Shutting down")
    club.invite()
    club.later(minutes=4)
    assert on_desk(club) == ""
    club.later(minutes=1)
    assert "421" in on_desk(club)


def test_an_alert_url_that_fails_is_tried_again_and_never_logged(club, moody, hook, caplog):
    watch, moody.broken, hook.status = Watch(club.service), REFUSALS[0], 500
    club.invite()
    watch.look()
    watch.look()
    hook.status = 200
    for _ in range(2):
        club.later(minutes=1)
        watch.look()
    assert len(hook.posts) == 2
    assert "tried again: 500" in caplog.text
    assert "s3cret" not in caplog.text + repr(club.settings)


@pytest.mark.parametrize("url", ["file:///x", "alerts.test", "https://a:b@a.test", "http://a/ b"])
def test_an_alert_url_is_checked(url):
    with pytest.raises(ValidationError, match="write"):
        IsolatedSettings(alert_url=url)


def test_the_running_service_posts_an_alarm(tmp_path, moody, hook):
    moody.broken = REFUSALS[0]
    with Host(tmp_path / "host", alert_url=hook.url, **relay_settings(moody)) as host:
        service = Service(IsolatedSettings(**host.settings), lambda *job: None)
        service.database.prepare()
        with service.work() as work:
            outbox.queue(
                work, "notice", people.register(work, Mailbox("", ANN)), {"paragraphs": ["Hello"]}
            )
        service.close()
        host.start("serve")
        assert until(lambda: hook.posts)[0]["alarm"] == "relay"


def assert_the_disk_is_named(club, hook, caplog):
    Watch(club.service).look()
    assert ready(club) == (503, "the disk is full")
    assert "disk is full" in on_desk(club)
    assert "disk is full" in faults(club)["disk"]
    assert "disk is full" in caplog.text
    assert (figures(club)["alarm disk"], hook.posts[0]["alarm"]) == (1, "disk")


def test_a_write_that_finds_no_room_is_named_everywhere(club, hook, caplog, monkeypatch):
    # SQLite fails at this limit just as it does on a full disk.
    engine = club.service.database.engine
    event.listen(engine, "connect", lambda db, _: db.execute("PRAGMA max_page_count = 1"))
    engine.dispose()
    with pytest.raises(OperationalError), club.service.work() as work:
        inbox.store(work, "pipe", b"x" * 10**6)
    assert "the disk is full" in caplog.text
    assert_the_disk_is_named(club, hook, caplog)
    monkeypatch.setattr(disk, "REMEMBERED_SECONDS", 0)
    assert ready(club) == (200, "ready")


def test_a_disk_with_too_little_room_is_named_before_a_write_fails(club, hook, caplog, monkeypatch):
    monkeypatch.setattr(disk, "LEAST_FREE_BYTES", shutil.disk_usage(club.settings.data_dir).total)
    assert_the_disk_is_named(club, hook, caplog)


def test_postgresqls_full_disk_is_named(make_club, postgres):
    club = make_club(database_url=postgres.new_database(postgres.with_tables))
    with pytest.raises(DBAPIError), club.service.work() as work:
        work.db.connection().exec_driver_sql("DO $$ BEGIN RAISE disk_full; END $$")
    assert ready(club) == (503, "the disk is full")
