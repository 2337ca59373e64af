"""The JSON API: what a game's page does, for a program with a personal token."""

from apiflask import APIFlask

from pbem.settings import Settings
from pbem.web.api.routes import PREFIX, routes

__all__ = ["PREFIX", "install"]


def install(app: APIFlask, settings: Settings) -> None:
    app.config.update(
        OPENAPI_VERSION="3.1.0",
        DESCRIPTION="Play your seats from a program. Make a token on the site's Settings page.",
        SERVERS=[{"url": settings.link("") or "/"}],
        # One shape for every error: `detail` holds the fields at fault, or the order's.
        VALIDATION_ERROR_SCHEMA=app.config["HTTP_ERROR_SCHEMA"],
        VALIDATION_ERROR_DESCRIPTION="The request cannot be used; `detail` says why",
    )
    app.register_blueprint(routes)
