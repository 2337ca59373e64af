import gzip
import io
import logging
import re
from datetime import timedelta

import pytest
import trustme
from sqlalchemy import select

from pbem import logs
from pbem.chat import posts, sending
from pbem.chat.providers import provider_of
from pbem.errors import Refusal
from pbem.games import history
from pbem.operations import backup, transfer
from pbem.service import Job
from pbem.store.models import ChatHook
from tests.chat.providers import DISCORD, SECRETS, SLACK
from tests.club import ANN, BOB, flat
from tests.operations.battles import example
from tests.web.visitors import Visitor

both = pytest.mark.parametrize("url", [DISCORD, SLACK], ids=["discord", "slack"])


def connect(club, url=DISCORD, **options):
    club.begin(**options)
    return Visitor(club).sign_in(ANN).get("/games/1/chat").press("Save the webhook", url=url)


def announce(club, *notices):
    with club.locked() as match:
        for notice in notices:
            history.announce(match, notice)


def drain(club):
    for _ in range(100):
        club.later(seconds=2)
        with club.service.reading() as work:
            work.now += timedelta(seconds=2)
            if not sending.due(work):
                return
    raise AssertionError("the posts never end")


@both
def test_a_whole_game_posts_each_public_line_once_and_no_other(club, chat, url):
    connect(club, url)
    before = club.column(select(ChatHook.told))[0]
    club.reply(ANN, "press to Harkonnen: Meet me at dawn", club.prompt(ANN))
    drain(club)
    (first,) = chat.texts
    assert re.search(r"waiting for Atreides and Harkonnen\. Orders are due \w+ \d+ January", first)
    assert first.endswith("UTC.\nhttps://dune.test/games/1")
    club.play_until("ship and move")
    drain(club)
    announce(club, *(f"Line {number} of more than one post holds." for number in range(150)))
    club.play_until(None)
    drain(club)
    with club.match() as match:
        rows, escape = history.rows(match, before), provider_of(url).escape
        public, private = (
            [escape(str(line)) for row in rows for line in history.told(match, row, seat)]
            for seat in (None, match.seat("atreides"))
        )
    posted = re.sub(r"\n.*\nhttps://dune.test/games/1", "", "\n".join(chat.texts)).split("\n")
    assert [line for line in posted if line != "News of Sietch Club"] == public != private
    assert "\nWon by " in chat.texts[-1]
    assert len(chat.texts) > 3 and max(chat.statuses) < 300
    assert club.column(select(ChatHook)) == []


def test_an_order_or_a_private_notice_posts_nothing(club, chat):
    connect(club)
    drain(club)
    club.reply(ANN, example(club.prompt(ANN)), club.prompt(ANN))
    with club.locked() as match:
        history.confide(match, match.players[0], "For Ann alone")
    drain(club)
    assert len(chat.asked) == 1


def test_a_players_text_is_no_mention_and_no_markup(club, chat):
    ann = connect(club, name="@everyone <!here> <@1> [a](b)")
    drain(club)
    ann.press("Save the webhook", url=SLACK)
    drain(club)
    discord, slack = chat.posts
    assert discord["allowed_mentions"] == {"parse": []}
    assert discord["content"].startswith(
        "News of @\u200beveryone \\<!here\\> \\<@\u200b1\\> \\[a\\](b)\n"
    )
    assert slack["mrkdwn"] is False and "link_names" not in slack
    assert slack["text"].startswith("News of @\u200beveryone &lt;!here&gt; &lt;@\u200b1&gt; [a]")


@both
def test_long_lines_are_cut_to_fit(club, chat, url):
    connect(club, url)
    announce(club, "*<" * 3000, "🐛" * 3000, "&" * 3000, "The end")
    drain(club)
    assert max(chat.statuses) < 300 and "\nThe end\n" in chat.texts[-1]
    assert max(len(text.encode()) for text in chat.texts) <= provider_of(url).longest


@pytest.mark.parametrize(
    "url",
    [
        "",
        DISCORD.replace("https", "http"),
        *(
            DISCORD.replace("discord.com", host)
            for host in (
                "elsewhere.test",
                "discord.com.elsewhere.test",
                "discord.com@elsewhere.test",
                "elsewhere.test/discord.com",
                "elsewhere.test#@discord.com",
                "discord.com:8443",
                "hooks.slack.com",
            )
        ),
        DISCORD + "/../../../users",
        DISCORD + "\n",
        SLACK + "?next=https://elsewhere.test",
    ],
)
def test_only_a_whole_address_on_the_allow_list_is_a_webhook(url):
    with pytest.raises(Refusal, match="not a Discord or Slack webhook"):
        provider_of(url)


def test_a_refused_address_is_not_stored_asked_or_shown(club, chat):
    page = connect(club, f"https://127.0.0.1:{chat.server_port}/api/webhooks/1/{SECRETS[0]}")
    drain(club)
    assert page.status == 422 and SECRETS[0] not in page.html.html
    assert club.column(select(ChatHook)) == chat.asked == []


@pytest.mark.parametrize("status", [302, 307, 400, 401, 403, 404, 410])
def test_a_redirect_or_a_refusal_stops_the_posts_until_it_is_set_again(club, chat, status):
    chat.answers = [(status, {"Location": "https://elsewhere.test/"})]
    ann = connect(club)
    drain(club)
    announce(club, "More news")
    club.later(hours=2)
    assert chat.asked == [DISCORD]
    assert club.column(select(ChatHook.encrypted_url)) == [None]
    assert f"could not be used (HTTP {status})" in ann.get("/games/1/chat").text
    ann.press("Save the webhook", url=DISCORD)
    drain(club)
    assert len(chat.posts) == 1


def test_a_busy_provider_is_asked_again_when_it_says(club, chat):
    chat.answers = [(429, {"Retry-After": "90"}), (503, {"Retry-After": "nan"})]
    connect(club)
    asked = []
    for seconds in (1, 89, 1, 59, 1):
        club.later(seconds=seconds)
        asked.append(len(chat.asked))
    assert asked == [1, 1, 2, 2, 3]
    assert "now goes to a channel on Discord" in chat.texts[0]


def test_a_provider_that_stays_down_is_given_up(club, chat):
    chat.answers = [(500, {})] * 99
    connect(club, deadline=timedelta(days=3))
    for _ in range(sending.MOST_FAILURES + 2):
        club.later(hours=1)
    assert len(chat.asked) == sending.MOST_FAILURES


def test_a_wrong_certificate_gets_no_post(club, chat, tmp_path):
    trustme.CA().cert_pem.write_to_path(tmp_path / "ca.pem")
    ann = connect(club)
    drain(club)
    assert chat.asked == [] and "failed (SSLError)" in ann.get("/games/1/chat").text


def test_mail_and_play_go_on_while_a_post_hangs(club, chat):
    connect(club)
    wait, seen = club.wait_number, []

    def play():
        """In the mock's thread, as another worker's would be."""
        chat.meanwhile = lambda: None
        other = type(club.inline)()
        other.service, club.service.dispatcher = club.service, other
        for who in (ANN, BOB):
            club.reply(who, example(club.prompt(who)), club.prompt(who))
        sending.post_news(club.service, 1)  # as another process would
        seen.append((club.wait_number > wait, len(chat.asked)))
        club.service.dispatcher = club.inline

    chat.meanwhile = play
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sending, "TIMEOUT_SECONDS", 120)
        club.service.dispatch(Job.CHAT)
    assert seen == [(True, 1)]
    drain(club)
    assert len(chat.posts) == 2


def test_a_fault_in_a_post_leaves_the_game_alone(club, chat, monkeypatch):
    connect(club)
    monkeypatch.setattr(posts, "next_post", lambda *_: 1 / 0)
    drain(club)
    assert club.column(select(ChatHook.failure)) == ["ZeroDivisionError"]
    club.play_until("ship and move")


def test_a_new_secret_key_stops_the_posts(club, chat):
    connect(club)
    club.settings.__dict__["signing_key"] = "another key"
    drain(club)
    assert chat.asked == [] and club.column(select(ChatHook.due_at)) == [None]


def test_another_player_is_told_and_can_remove_it(club, chat):
    connect(club).press("Save the webhook", url=f" {DISCORD} ")
    club.play_until("ship and move")
    assert "".join(map(flat, club.inbox(BOB))).count("now goes to a channel on Discord") == 1
    Visitor(club).sign_in(BOB).get("/games/1/chat").press("Remove the webhook")
    drain(club)
    assert club.column(select(ChatHook)) == chat.asked == []


def test_erasure_takes_the_webhook_with_whoever_set_it(club, chat):
    connect(club).get("/settings").press("Delete my data", sure="delete")
    drain(club)
    assert club.column(select(ChatHook)) == chat.asked == []


@both
def test_the_address_is_in_no_log_page_export_or_mail(club, chat, url, caplog, tmp_path):
    caplog.set_level(logging.DEBUG)
    chat.answers = [(500, {})]
    ann, bob = connect(club, url), Visitor(club).sign_in(BOB)
    club.later(seconds=1)
    club.play_until("ship and move")
    club.later(minutes=1)
    assert chat.posts
    paths = ("/games/1", "/games/1/chat", "/games/1/record.json", "/settings/my-data.json")
    texts = [each.client.get(path).text for each in (ann, bob) for path in paths]
    assert ann.client.get(paths[-1]).json["chat_webhooks"] == [
        {"game": 1, "provider": provider_of(url).name}
    ]
    texts += [mail.text for mail in club.office.delivered]
    texts += map(logs.Formatter().format, caplog.records)
    backup.back_up(club.service, saved := io.BytesIO())
    transfer.move_out(club.service, 1, moved := tmp_path / "game.gz", keep_playing=True)
    texts += [gzip.decompress(each).decode() for each in (saved.getvalue(), moved.read_bytes())]
    assert [text for text in texts if any(secret in text for secret in SECRETS)] == []


def test_it_posts_from_postgresql(make_club, postgres, chat):
    club = make_club(database_url=postgres.new_database(postgres.with_tables))
    connect(club)
    drain(club)
    assert len(chat.posts) == 1
