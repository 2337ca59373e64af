"""The lobby, My games, the news, the replay and the demo's inbox, in Chromium at phone width."""

import pytest
from playwright.sync_api import expect

from pbem.demo.inbox import inbox_pages
from pbem.demo.post_office import LOOPBACK, free_port
from pbem.games import history
from pbem.web import create_app
from tests.campaigns import leagues
from tests.club import ANN, BOB, CAT, flat
from tests.moderation.test_acts import say
from tests.web.test_browser import browser, phone, tap  # noqa: F401
from tests.web.tour import press, settled, sign_in
from tests.web.visitors import Visitor, served

pytestmark = pytest.mark.browser
WITH_BOTS = {"atreides": ANN, "harkonnen": "steady", "fremen": "steady", "imperium": "steady"}
# The lists whose chosen entry is wider than the room for it, and does not wrap.
CUT_OFF = """() => [...document.querySelectorAll("select")].filter(list => {
    if (!list.checkVisibility()) return false;
    const pen = document.createElement("canvas").getContext("2d");
    pen.font = getComputedStyle(list).font;
    const width = pen.measureText(list.selectedOptions[0].text).width;
    return width > list.clientWidth - 40 && list.clientHeight < 50;
}).map(list => list.selectedOptions[0].text)"""


@pytest.fixture
def page(phone):  # noqa: F811
    return phone()


def host(page, club, more=""):
    """Ann hosts. Bob has accepted, and Cat has not answered."""
    say(club, ANN, f"new game Club with {BOB}, {CAT}{more}")
    club.reply(BOB, "accept")
    sign_in(page, club, ANN)
    page.goto("/games/1")


def test_only_the_host_sees_which_address_is_invited(page, live_club):
    host(page, live_club)
    expect(page.locator(".rows")).to_contain_text(f"Invited: {CAT}")
    assert CAT not in Visitor(live_club).sign_in(BOB).get("/games/1").text


def test_an_anonymous_game_does_not_tie_an_address_to_a_faction(page, live_club):
    host(page, live_club, ", anonymous")
    expect(page.get_by_text(f"Invited: {BOB}, {CAT}")).to_be_visible()
    expect(page.locator(".rows")).not_to_contain_text("@")


def test_guests_are_told_when_the_host_leaves_and_can_still_answer(page, live_club):
    host(page, live_club)
    press(page, "Leave")
    page.goto("about:blank")
    for guest in (BOB, CAT):
        assert "The host has given up their seat in Club" in flat(live_club.last(guest))
    live_club.reply(CAT, "accept")
    with live_club.match(1) as match:
        assert len(match.players) == 2


def test_a_host_who_deletes_their_account_calls_the_game_off(page, live_club):
    host(page, live_club)
    page.goto("/settings")
    page.locator("summary", has_text="Delete my data").click()
    page.fill("#sure", "delete")
    press(page, "Delete my data")
    for guest in (BOB, CAT):
        assert "The host has called off Club" in flat(live_club.last(guest))
    with live_club.match(1) as match:
        assert match.game.status == "cancelled"


def test_my_games_has_open_votes_and_invitations_to_campaigns(page, live_club):
    live_club.begin_at("ship and move")
    live_club.reply(ANN, "pass")
    live_club.reply(BOB, "extend 12h")
    leagues.done(live_club, "create", "Landsraad")
    leagues.done(live_club, "invite", 1, ANN)
    sign_in(page, live_club, ANN)
    page.goto("/")
    expect(page.get_by_role("heading", name="Waiting for you")).to_be_visible()
    expect(page.get_by_text("Your vote: there is a proposal to extend")).to_be_visible()
    expect(page.get_by_role("link", name="Landsraad")).to_be_visible()
    press(page, "Accept")
    expect(page.get_by_text("You are in Landsraad")).to_be_visible()
    live_club.reply(ANN, "agree", live_club.prompt(ANN))
    page.goto("/")
    expect(page.locator(".urgent")).to_have_count(0)


def test_what_just_happened_is_everything_since_my_last_decision(page, live_club):
    live_club.begin_at("plan the battle", WITH_BOTS, seed=3)
    sign_in(page, live_club, ANN)
    with live_club.match() as match:
        before = history.last_row(match)
    page.goto("/games/1")
    press(page, "Send orders")
    with live_club.match() as match:
        rows = history.rows(match, before)
        steps = [history.told(match, row, match.seat("atreides")) for row in rows]
        story = history.passages(match, rows, match.seat("atreides"))
    assert any("won in" in str(line) for step in steps[1:] for line in step), "no bots fought"
    page.goto("/games/1")
    page.locator(".head .story summary").click()
    shown = "\n".join(page.locator(".head .story :is(p, li)").all_inner_texts()).split("\n")
    assert shown == [str(line) for each in story for line in (each.title, *each.lines) if line]
    assert any(line.startswith("You") and "dial" in line for line in shown), shown


def test_the_replays_map_and_buttons_fit_a_phone_together(page, live_club):
    live_club.begin_at("plan the battle", WITH_BOTS)
    sign_in(page, live_club, ANN)
    # What a phone's browser leaves of an 844 px screen.
    page.set_viewport_size({"width": 390, "height": 664})
    page.goto("/games/1/replay")
    page.get_by_role("link", name="Next").click()
    expect(page.locator("h1")).to_contain_text("step 1 of")
    for part in (".steps", "#map > svg"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)


def test_no_list_is_cut_off(page, live_club):
    live_club.begin(WITH_BOTS)
    sign_in(page, live_club, ANN)
    for task in ("ship and move", "plan the battle", "ship and move"):
        page.goto("about:blank")
        live_club.play_until(task, [ANN])
        page.goto("/games/1")
        for each in page.locator("#draft select:visible").all():
            each.select_option(label=max(each.locator("option").all_text_contents(), key=len))
            settled(page)
        assert page.evaluate(CUT_OFF) == []


@pytest.mark.parametrize("script", [False, True], ids=["JavaScript off", "JavaScript on"])
def test_a_tap_on_my_own_stronghold_asks_whether_to_ship_or_move(phone, live_club, script):  # noqa: F811
    live_club.begin_at("ship and move")
    live_club.reply(ANN, "ship 3 to Arrakeen")
    live_club.reply(BOB, "pass")
    live_club.play_until("ship and move")
    page = phone(java_script_enabled=script)
    for meaning, chosen, left in (
        ("Ship more there", "#ship_to", "#move1_from"),
        ("Move from there", "#move1_from", "#ship_to"),
    ):
        page.goto(live_club.link(live_club.prompt(ANN), "/orders/"))
        tap(page, "Arrakeen")
        expect(page.get_by_text("You have forces in Arrakeen.")).to_be_visible()
        expect(page.get_by_text("no longer fitted")).to_have_count(0)
        page.get_by_role("link", name=meaning).click()
        expect(page.locator(chosen)).to_have_value("Arrakeen")
        expect(page.locator(left)).to_have_value("")
        page.evaluate("sessionStorage.clear()")  # or the next case starts from this draft
    expect(page.locator("#map figcaption")).to_contain_text("grey on strongholds and rock")


def test_the_demos_inbox_shows_new_mail_and_keeps_a_half_written_reply(browser, make_club):  # noqa: F811
    club = make_club(base_url=f"http://{LOOPBACK}:{free_port()}")
    club.begin()
    app = create_app(club.service)
    app.register_blueprint(inbox_pages(club.office, ANN, door_port=0))
    with (
        served(club, app) as site,
        browser.new_context(viewport={"width": 390, "height": 844}) as context,
    ):
        page = context.new_page()
        page.goto(f"{site}/inbox/?text=1")
        club.reply(BOB, "press to Atreides: First word", club.prompt(BOB))
        expect(page.locator("pre")).to_contain_text("First word", timeout=30_000)
        page.fill("#typed", "Half a repl")
        club.reply(BOB, "press to Atreides: Second word", club.prompt(BOB))
        expect(page.get_by_text("New mail has come.")).to_be_visible(timeout=30_000)
        expect(page.locator("nav li")).to_have_count(len(club.inbox(ANN)))
        expect(page.locator("#typed")).to_have_value("Half a repl")
