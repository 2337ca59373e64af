"""The Flask app: pages, forms and the JSON API. No GET changes anything."""

from pathlib import Path

from apiflask import APIFlask
from flask import Flask

import templates
from pbem.i18n import jinja
from pbem.service import Service
from pbem.web import (
    api,
    assets,
    campaigns,
    games,
    guards,
    health,
    home,
    links,
    lobby,
    manual,
    moderating,
    once,
    playing,
    seats,
    settings,
    signing_in,
    webhooks,
)
from pbem.web.feeds import calendar, chat

_PAGES = (
    home,
    signing_in,
    lobby,
    seats,
    games,
    playing,
    moderating,
    campaigns,
    settings,
    calendar,
    chat,
    manual,
    links,
    assets,
    health,
    webhooks,
)


def create_app(service: Service) -> Flask:
    folder = Path(templates.__file__).parent
    app = APIFlask(
        __name__,
        title="Dune by mail",
        version="1",
        spec_path=f"{api.PREFIX}/openapi.json",
        docs_path=None,  # Its viewer would load scripts from another host.
        json_errors=False,
        template_folder=str(folder / "pages"),
        static_folder=str(folder / "static"),
    )
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    jinja.install(app.jinja_env)
    app.jinja_env.concat = jinja.close_up  # type: ignore[method-assign]
    app.extensions["pbem"] = service
    guards.install(app, service.settings)
    once.install(app)
    api.install(app, service.settings)
    for module in _PAGES:
        app.register_blueprint(module.pages)
    app.register_blueprint(calendar.feed)
    return app
