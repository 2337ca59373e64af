"""What a request handler works with."""

from flask import current_app

from pbem.service import Service


def service() -> Service:
    found: Service = current_app.extensions["pbem"]
    return found
