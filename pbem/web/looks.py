"""What every page draws on: the map's font, and the factions' emblems."""

from flask import Blueprint, Response, current_app, send_file
from markupsafe import Markup

from engine.setting import Setting
from engine.state import Public, Secrets
from engine.view import View
from pbem import atlas
from pbem.atlas.symbols import counter

pages = Blueprint("looks", __name__)


@pages.get("/fonts/map.ttf")
def font() -> Response:
    return send_file(str(atlas.FONT_FILE), "font/ttf", max_age=7 * 86400)


@pages.app_template_global()
def emblem(setting: Setting, faction: str) -> Markup:
    """A faction's counter as the map draws it, also before the game has a position."""
    badge = atlas.badge(View(setting, Public([], {}, 0), {}, {}, "", Secrets()), faction)
    drawn = counter(badge, badge.letter)
    return Markup(f'<svg class="emblem" viewBox="-21 -21 42 42" aria-hidden="true">{drawn}</svg>')


@pages.app_context_processor
def demo() -> dict[str, bool]:
    return {"is_demo": "inbox" in current_app.blueprints}
