import shutil
from random import Random

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from tests.club import ANN, BOB
from tests.servers import need
from tests.web.tour import press, settled, sign_in, tour

pytestmark = pytest.mark.browser
PHONE = {"width": 390, "height": 844}
# Handing all of axe's results to Python takes longer than the checks do.
SERIOUS = """options => axe.run(options).then(results => results.violations
    .filter(each => ["serious", "critical"].includes(each.impact))
    .map(each => `${each.id}: ${each.nodes[0].html}`))"""


@pytest.fixture(scope="module")
def browser():
    program = need("Chromium", shutil.which("chromium") or shutil.which("chromium-browser"))
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program)
        yield browser
        browser.close()


@pytest.fixture
def phone(browser, live_club):
    """Fails on a script's error, a breach of the content policy, or a request to another host."""
    site, contexts, faults = live_club.settings.base_url, [], []

    def make(**options):
        contexts.append(browser.new_context(base_url=site, viewport=PHONE, **options))
        page = contexts[-1].new_page()
        page.on("pageerror", faults.append)
        page.on(
            "console", lambda line: "Content Security" in line.text and faults.append(line.text)
        )
        page.on("request", lambda sent: sent.url.startswith(site) or faults.append(sent.url))
        return page

    yield make
    for context in contexts:
        context.close()
    assert faults == []


def tap(page, place):
    page.locator(f'#map a[aria-label^="{place}"]').first.click()


def pick(page, name, dice):
    """One of the first choices, which are the strongholds where it is a place."""
    if count := page.locator(f"#{name} option").count():
        page.select_option(f"#{name}", index=dice.randrange(1, min(count, 6)) if count > 1 else 0)
        settled(page)


@pytest.mark.parametrize(
    ("pace", "tasks"),
    [("postal", ("traitor", "ship", "prescience", "plan")), ("express", ("traitor", "plan"))],
    ids=["postal", "express"],
)
def test_a_whole_game_through_the_forms(phone, live_club, pace, tasks):
    page, dice, asked = phone(), Random(1), []
    live_club.invite({"atreides": ANN, "harkonnen": "steady", "imperium": "steady"}, pace)
    sign_in(page, live_club, ANN)
    press(page, "Accept")
    while page.locator("#send").count():
        asked.append(page.inner_text("h1"))
        assert len(asked) < 60 and not page.get_by_role("alert").count(), page.inner_text("main")
        for name in ("ship_to", "ship_count", "move1_from", "move1_to"):
            pick(page, name, dice)
        for chip in page.locator("#buy-2, #dial-2").all():
            chip.check()
            settled(page)
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
        page.locator("#send").click()
        expect(page.locator(f"input[name=wait][value='{len(asked)}']")).to_have_count(0)
        page.wait_for_load_state()
    with live_club.match() as match:
        assert match.game.winners
    expect(page.get_by_role("link", name="Replay it with all secrets")).to_be_visible()
    assert all(any(task in each for each in asked) for task in tasks)


@pytest.mark.parametrize("script", [False, True], ids=["JavaScript off", "JavaScript on"])
def test_an_order_by_taps_from_the_link_in_a_prompt(phone, live_club, script):
    live_club.begin_at("ship and move")
    page = phone(java_script_enabled=script)
    page.goto(live_club.link(live_club.prompt(ANN), "/orders/"))
    tap(page, "Arrakeen")
    expect(page.locator("#ship_to")).to_have_value("Arrakeen")
    page.select_option("#ship_count", "2")
    if not script:
        press(page, "Preview")
    expect(page.get_by_text("Cost: 2 of your")).to_be_visible()
    tap(page, "Arrakeen")
    expect(page.locator("#move1_to")).to_be_visible()
    tap(page, "Carthag")
    expect(page.locator("#order-text")).to_contain_text("move all from Arrakeen to Carthag")
    press(page, "Send orders")
    assert live_club.sealed() == {
        "ship": "ship 2 to Arrakeen",
        "move": "move all from Arrakeen to Carthag",
    }


def test_the_page_follows_the_game_but_keeps_a_draft(phone, live_club):
    live_club.begin_at("ship and move")
    page = phone()
    sign_in(page, live_club, ANN)
    page.goto("/games/1")
    press(page, "Send orders")
    live_club.reply(BOB, "pass")
    expect(page.locator("h1")).to_contain_text("Round 2", timeout=30_000)
    page.locator("#buy-2").check()
    live_club.play_until("ship and move")
    expect(page.get_by_text("The game has moved on.")).to_be_visible(timeout=30_000)
    expect(page.locator("#buy-2")).to_be_checked()


def test_a_draft_outlasts_a_hint_and_press_and_typed_text_has_one_button(phone, live_club):
    live_club.begin()
    page = phone()
    sign_in(page, live_club, ANN)
    page.goto("/games/1")
    page.locator("#buy-2").check()
    settled(page)
    page.get_by_role("heading", name="Orders ahead").click()
    for button in ("Always ask weapon", "Hint: what would a bot do?"):
        press(page, button)
        expect(page.locator("#buy-2")).to_be_checked()
        settled(page)
    page.get_by_text("Or type your orders").click()
    expect(page.locator("#send")).to_be_hidden()


def test_every_page_fits_a_phone_and_axe_finds_nothing_serious(phone, live_club):
    page, faults = phone(), []
    page.add_init_script(Axe().axe_script)
    for name in tour(page, live_club):
        for scheme, rules in (("dark", {"runOnly": ["color-contrast"]}), ("light", {})):
            page.emulate_media(color_scheme=scheme)
            found = page.evaluate(SERIOUS, {"resultTypes": ["violations"], **rules})
            faults += [(name, scheme, each) for each in found]
        if page.evaluate("document.documentElement.scrollWidth") > PHONE["width"]:
            faults.append((name, "wider than the screen"))
    assert faults == []
    page.evaluate("document.querySelector('label').remove()")
    assert page.evaluate(SERIOUS, {}), "axe would not have noticed a fault"
