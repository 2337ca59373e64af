"""A walk through every page of the site, for whatever wants to look at each."""

from tests.campaigns import leagues
from tests.club import ANN, BOB, CAT, OPERATOR

FOUR = {"atreides": ANN, "harkonnen": BOB, "fremen": "steady", "imperium": "steady"}


def press(page, label):
    with page.expect_navigation():
        page.get_by_role("button", name=label, exact=True).click()


def sign_in(page, club, email):
    page.goto("/sign-in")
    page.get_by_label("Your mail address").fill(email)
    press(page, "Mail me a link")
    page.goto(club.link(club.last(email), "/sign-in/"))
    press(page, "Sign in")


def settled(page):
    page.wait_for_selector("#orders-form:not([aria-busy])")


def unfold(page):
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")


def tour(page, club):
    """Yields each page's name while it is shown."""

    def at(name, path):
        page.goto(path)
        return name

    def look_away():
        page.goto("about:blank")  # A game's page would follow the game.

    def play_until(task):
        look_away()
        club.play_until(task)

    club.begin(FOUR)
    yield at("welcome", "/")
    yield at("rules", "/manual/rules#rule-6.6")
    yield at("orders", "/manual/orders")
    yield at("playing", "/manual/playing")
    yield at("missing", "/nowhere")
    yield at("unsubscribe", club.link(club.last(ANN), "/unsubscribe/"))
    yield at("sign-in", "/games/1")
    page.get_by_label("Your mail address").fill(ANN)
    press(page, "Mail me a link")
    yield "sign-in-sent"
    yield at("sign-in-link", club.link(club.last(ANN), "/sign-in/"))
    press(page, "Sign in")
    yield "keep-and-buy"
    play_until("ship and move")
    yield at("link-form", club.link(club.prompt(ANN), "/orders/"))
    page.goto("/games/1")
    for name, value in (("ship_to", "Arrakeen"), ("ship_count", "4"), ("move1_from", "Arrakeen")):
        page.select_option(f"#{name}", value)
        settled(page)
    yield "move"
    page.get_by_text("Or type your orders").click()
    page.fill("#orders", "ship 19 to Arrakeen")
    press(page, "Send this text")
    yield "error"
    page.fill("#orders", "ship 4 to Carthag")
    press(page, "Send this text")
    yield "answered"
    look_away()
    club.reply(BOB, "press to Atreides: Leave me Carthag, and Arrakeen is yours.", club.prompt(BOB))
    club.reply(BOB, "extend 12h", club.prompt(BOB))
    page.goto("/games/1")
    page.get_by_role("heading", name="Orders ahead").click()
    press(page, "Always ask weapon")
    page.goto("/games/1")
    press(page, "Hint: what would a bot do?")
    unfold(page)
    yield "panels"
    press(page, "Cancel")
    play_until("plan the battle")
    yield at("plan", "/games/1")
    play_until(None)
    yield at("over", "/games/1")
    yield at("replay", "/games/1/replay?step=4")
    yield at("new-game", "/games/new")
    page.fill("#name", "Friday Sietch")
    page.check("#listed")
    page.select_option("#player3", "person")
    page.fill("#email3", CAT)
    press(page, "Create the game")
    yield "gathering"
    join = page.input_value("#link")
    club.begin(name="Spice Must Flow")
    club.invite(name="Second Sietch")
    yield at("my-games", "/")
    yield at("lobby", "/lobby")
    page.goto("/settings")
    page.fill("#label", "My bot")
    press(page, "Make a token")
    yield "settings"
    press(page, "Sign out")
    yield at("join", join)
    sign_in(page, club, OPERATOR)
    club.later(hours=20)
    yield at("desk", "/desk")
    page.get_by_role("link", name="Spice Must Flow").click()
    press(page, "Show all secrets")
    unfold(page)
    yield "moderate"
    leagues.found(club, 2)
    yield at("league-draw", "/campaigns/1/draw")
    press(page, "Start the round")
    yield at("league-tables", "/campaigns/1/tables")
    page.goto("/campaigns/1/manage")
    unfold(page)
    yield "league-manage"
