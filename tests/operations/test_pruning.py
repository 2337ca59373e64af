from datetime import timedelta

from sqlalchemy import select, update

from pbem.operations import pruning
from pbem.store.models import Inbound, Outbound
from tests.club import ANN, BOB
from tests.operations.battles import example, to_battle


def test_only_words_that_nothing_needs_are_forgotten(make_club, postgres, monkeypatch):
    monkeypatch.setattr(pruning, "_BATCH", 2)
    club = make_club(keep_mail_days=30, database_url=postgres.new_database(postgres.with_tables))
    answered, awaited = to_battle(club, deadline=timedelta(days=14))
    with club.service.work() as work:
        for number, outcome in ((1, None), (2, "held"), (3, "set_aside")):
            work.db.execute(update(Inbound).filter_by(id=number).values(outcome=outcome))
        work.db.execute(update(Outbound).filter_by(id=1).values(outcome="failed"))
    received = club.column(select(Inbound.id).order_by(Inbound.id))
    club.now += timedelta(days=29)
    assert pruning.prune(club.service) == (0, 0)

    club.now += timedelta(days=2)
    assert all(pruning.prune(club.service))
    kept = club.column(select(Inbound.id).where(Inbound.raw.is_not(None)).order_by(Inbound.id))
    assert kept[:3] == [1, 2, 3] and kept[-1] == received[-1] and len(kept) <= 5 < len(received)
    with_text = select(Outbound).where(Outbound.sent_text.is_not(None)).order_by(Outbound.id)
    failed, *rest = club.column(with_text)
    with club.match() as match:
        assert failed.id == 1 and {mail.wait_id for mail in rest} == {match.wait.id}
    assert {m.header("Message-ID") for m in (answered, awaited)} < {m.message_id for m in rest}
    assert pruning.prune(club.service) == (0, 0)


def test_the_service_prunes_daily_and_still_knows_a_repeat(make_club):
    club = make_club(keep_mail_days=1)
    club.begin()
    club.sweep()
    prompt = club.prompt(ANN)
    reply = club.write(prompt, example(prompt))
    club.deliver(reply)
    club.play_until("ship", [BOB])
    club.later(hours=25)
    assert club.column(select(Inbound.raw).filter_by(id=3)) == [None]
    club.deliver(reply)
    assert club.outcome == "duplicate"
