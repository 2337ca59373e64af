import json
import logging
from datetime import timedelta

import pytest
from sqlalchemy import select

from engine.record import verify
from pbem.games import export, seats
from pbem.store.models import Credential, Row
from pbem.web import create_app
from tests.club import ANN, BOB, CAT, OPERATOR, flat
from tests.web.visitors import Visitor, api_token
from workers.demo import _site_with_inbox


@pytest.fixture
def game(club):
    return club.begin()


def test_only_a_pressed_button_spends_a_link_and_only_once(club, game, visit):
    link = visit().ask_for_link(ANN)
    scanner, ann = visit().get(link), visit().get(link)
    assert not any(link[-48:] in each for each in club.column(select(Credential.digest)))
    assert "My games" in ann.press("Sign in").text
    assert scanner.press("Sign in").status == 410
    assert scanner.get("/settings").path == "/sign-in"


def test_links_and_sessions_expire(club, game, visit):
    ann, link = visit(ANN), visit().ask_for_link(BOB)
    club.now += timedelta(minutes=20)
    assert visit().get(link).status == 410
    club.now += timedelta(days=30)
    assert ann.get("/settings").path == "/sign-in"


def test_the_answer_does_not_tell_who_plays_here(club, game, visit):
    def answers(email):
        asked = (visit().get("/sign-in").press("Mail me a link", email=email) for _ in range(4))
        return [(page.status, page.text) for page in asked]

    known = answers(ANN)
    assert known == answers(CAT)
    assert [status for status, _ in known] == [200, 200, 200, 429]
    assert club.inbox(CAT) == []


def test_the_limit_outlives_the_process_and_then_ends(club, game, visit):
    for _ in range(3):
        visit().ask_for_link(ANN)
    club.restart()
    again = Visitor(club, create_app(club.service)).get("/sign-in")
    assert "Try again in 15 minutes" in again.press("Mail me a link", email=ANN).text
    club.now += timedelta(minutes=15)
    assert again.press("Mail me a link").status == 200


@pytest.mark.parametrize(("proxies", "status"), [(0, 429), (1, 200)])
def test_a_forwarded_address_counts_only_behind_a_proxy(make_club, proxies, status):
    visitor = Visitor(make_club(proxies=proxies))
    for number in range(31):
        visitor.client.environ_base["HTTP_X_FORWARDED_FOR"] = f"192.0.2.{number}"
        visitor.get("/sign-in").press("Mail me a link", email=f"p{number}@players.test")
    assert visitor.status == status


def test_open_sign_up_lets_a_newcomer_in(make_club):
    assert "Set your name" in Visitor(make_club(signup="open")).sign_in(CAT).text


def test_a_bad_address_is_explained_and_kept(visit):
    page = visit().get("/sign-in").press("Mail me a link", email="ann at home")
    assert page.status == 422 and "write it like" in page.text
    assert page.value("email") == "ann at home"


@pytest.mark.parametrize(("wanted", "reached"), [("/games/1", "/games/1"), ("//x.test/", "/")])
def test_signing_in_leads_back_but_never_away(club, game, visit, wanted, reached):
    ann = visit().post("/sign-in", email=ANN, next=wanted)
    assert ann.get(club.link(club.last(ANN), "/sign-in/")).press("Sign in").path == reached
    assert ann.response.request.host == "localhost"


def test_links_come_from_the_base_url_and_cookies_are_secure(club, game, visit):
    ann = visit()
    ann.sign_in(ANN)
    assert "https://dune.test/sign-in/" in club.last(ANN).text
    cookie = ann.client.get_cookie("__Host-pbem")
    assert (cookie.secure, cookie.http_only, cookie.same_site) == (True, True, "Lax")


def test_signing_out_ends_the_session_itself(game, visit):
    phone, laptop, copy = visit(ANN), visit(ANN), visit()
    copy.client.set_cookie("__Host-pbem", phone.client.get_cookie("__Host-pbem").value)
    assert copy.get("/settings").path == "/settings"
    phone.get("/settings").press("Sign out")
    assert (copy.get("/settings").path, laptop.get("/settings").path) == ("/sign-in", "/settings")
    visit(ANN).get("/settings").press("Sign out everywhere")
    assert laptop.get("/settings").path == "/sign-in"


def test_a_failing_page_logs_no_token(club, game, visit, caplog, monkeypatch):
    link = club.link(club.prompt(ANN), "/orders/")
    monkeypatch.setattr("pbem.web.links.table", lambda *_: 1 / 0)
    with caplog.at_level(logging.DEBUG, "pbem"):
        assert visit().get(link).status == 500
    assert "ZeroDivisionError" in caplog.text and link[-24:] not in caplog.text


def test_a_name_is_text_and_a_zone_changes_the_times(game, visit):
    ann = visit(ANN).get("/settings").press("Save", name="<b>Ann</b>", zone="Asia/Tokyo")
    assert "JST" in ann.get("/games/1").text
    assert "<b>Ann</b>" in visit(BOB).get("/games/1").text
    ann.get("/settings").press("Save", name="x" * 61)
    assert "too long" in ann.text and ann.value("name") == "x" * 61


def test_a_new_address_must_confirm(club, game, visit):
    ann = visit(ANN).get("/settings").press("Add it", email=CAT)
    assert CAT not in ann.get("/settings").text
    club.reply(CAT, "confirm")
    link = visit().ask_for_link(CAT)
    assert f"goes to {CAT}" in ann.get("/settings").press("Send my mail here").text
    ann.post("/settings/addresses", remove=CAT)
    assert visit().get(link).status == 410
    assert "only address" in ann.post("/settings/addresses", remove=ANN).text


def test_asking_for_new_addresses_is_limited(club, game, visit):
    ann = visit(ANN).get("/settings")
    assert [ann.press("Add it", email=CAT).status for _ in range(6)] == [200] * 5 + [429]
    assert len(club.inbox(CAT)) == 5


def test_my_data_has_my_orders_and_not_those_of_my_successor(club, game, visit):
    club.play_until("ship and move")
    with club.locked() as match:
        club.now += timedelta(seconds=1)
        match.work.now = club.now
        seats.resign(match, match.seat("atreides").tenure)
    club.play_until(None, [BOB])
    data = json.loads(visit(ANN).get("/settings/my-data.json").response.data)
    assert [order["wait"] for order in data["games"][0]["orders"]] == [1]
    assert data["mail_from_you"] and data["mail_to_you"]
    assert BOB not in json.dumps(data) and "/sign-in/" not in json.dumps(data)


def test_deleting_my_data_leaves_no_trace_and_the_game_verifies(club, visit):
    zed = "zedekiah@players.test"
    club.html = True
    club.begin({"atreides": zed, "harkonnen": BOB})
    club.html = False
    club.invite({"atreides": zed, "harkonnen": BOB})
    token, leaving, elsewhere = api_token(club, zed), visit(zed), visit(zed)
    visit().client.post(club.link(club.last(zed), "/unsubscribe/"))
    assert zed not in flat(club.last(OPERATOR))
    assert leaving.get("/settings").press("Delete my data", sure="no").status == 422
    assert "Your data is deleted" in leaving.press("Delete my data", sure="delete").text
    assert elsewhere.get("/settings").path == "/sign-in"
    assert visit().client.get("/api/v1/games", headers=_bearer(token)).status_code == 401
    with club.service.reading() as work:
        for table in Row.metadata.sorted_tables:
            rows = [tuple(row) for row in work.db.execute(select(table))]
            # What another player's own reply quotes is theirs.
            rows = [row for row in rows if table.name != "inbound" or BOB not in row]
            assert "zedekiah" not in repr(rows).lower(), table.name
    visit(BOB).get("/settings").press("Save", text_only="on")
    club.game_id = 1
    club.play_until(None, [BOB])
    with club.match() as match:
        assert match.seat("atreides").tenure.bot
        assert verify(export.record_of(match, whole=True)).winners


def _bearer(token):
    return {"Authorization": f"Bearer {token}"}


def test_unsubscribing_needs_no_cookie_and_does_not_redirect(club, game, visit):
    link = club.link(club.last(ANN), "/unsubscribe/")
    done = visit().client.post(link, data={"List-Unsubscribe": "One-Click"})
    assert done.status_code == 200 and "Set-Cookie" not in done.headers
    ann = visit(ANN).get("/settings")
    assert "Paused: unsubscribed" in ann.text
    assert "Your mail goes here" in ann.press("Send my mail here").text


def test_the_demo_inbox_keeps_its_own_key_and_its_player_can_sign_in(club, monkeypatch):
    you = "you@players.test"
    club.invite({"atreides": you, "fremen": "steady"})
    monkeypatch.setattr("pbem.demo.inbox.post", lambda port, mail: club.deliver(mail))
    visitor = Visitor(club, _site_with_inbox(club.office, 0, club.service))
    assert "Round 1" in visitor.get("/inbox/").press("Send reply", typed="accept").text
    assert "Open the demo inbox" in visitor.get("/").press("Mail me a link").text
    assert "Your turn" in visitor.get(club.link(club.last(you), "/sign-in/")).press("Sign in").text
