"""The site under gunicorn: `gunicorn --config python:workers.wsgi`.

gunicorn reads its settings from this module's names. Its own options override them.
"""

import sys
from contextlib import closing

from flask import Flask
from gunicorn.glogging import Logger

from pbem.errors import Refusal
from pbem.logs import set_up_logging
from pbem.settings import Settings, load_settings
from pbem.store.database import Database
from pbem.web import create_app
from workers.wiring import service_for_command


def _checked_settings() -> Settings:
    """Refuse once and in plain words, before there are workers to fail one after another."""
    try:
        settings = load_settings()
        if not settings.broker_url or settings.web_listen == "off":
            raise Refusal(
                "gunicorn needs PBEM_BROKER_URL and PBEM_WEB_LISTEN; or run `pbem serve`."
            )
        with closing(Database.of(settings)) as database:
            database.prepare()
    except Refusal as refusal:
        sys.exit(f"Error: {refusal}")
    return settings


def make_site() -> Flask:
    """Called in each worker, after the fork, so that no connection is shared."""
    return create_app(service_for_command())


class _Log(Logger):  # type: ignore[misc]
    """Sends gunicorn's lines through our log. There is no access log: paths hold tokens."""

    def setup(self, cfg: object) -> None:
        super().setup(cfg)
        self.error_log.handlers, self.error_log.propagate = [], True


_settings = _checked_settings()
set_up_logging(style=_settings.log_format)

wsgi_app = "workers.wsgi:make_site()"
bind = _settings.web_listen
logger_class = _Log
workers = 2
threads = 4
control_socket_disable = True
