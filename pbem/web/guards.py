"""What holds for every response."""

import logging

from flask import Flask, Response, render_template, request
from werkzeug.exceptions import HTTPException

log = logging.getLogger(__name__)
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; "
        "font-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    # A link from a mail holds a token, which must not travel on.
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def install(app: Flask) -> None:
    app.config["MAX_CONTENT_LENGTH"] = 256 * 1024

    @app.after_request
    def add_headers(response: Response) -> Response:
        for name, value in _HEADERS.items():
            response.headers.setdefault(name, value)
        return response

    @app.errorhandler(Exception)
    def explain(error: Exception) -> tuple[str, int]:
        if isinstance(error, HTTPException):
            page = render_template("message.html", title=error.name, text=error.description)
            return page, error.code or 500
        # Flask's own line would hold the path, and with it a token.
        log.error("%s failed", request.endpoint, exc_info=error)
        text = "Something went wrong on our side, and nothing was changed. Please try again."
        return render_template("message.html", title="Sorry", text=text), 500
