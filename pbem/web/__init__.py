"""The web door: pages, forms and the JSON API. No GET changes anything."""

from pathlib import Path

from flask import Flask

import templates
from pbem.service import Service
from pbem.web import guards, links


def create_app(service: Service) -> Flask:
    folder = Path(templates.__file__).parent
    app = Flask(__name__, template_folder=folder / "pages", static_folder=folder / "static")
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.extensions["pbem"] = service
    guards.install(app)
    app.register_blueprint(links.pages)
    return app
