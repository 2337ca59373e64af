"""Hooks for every request: session, language, CSRF check, security headers and error pages."""

import logging

from flask import Flask, Response, abort, g, jsonify, render_template, request, session
from flask_wtf.csrf import generate_csrf, validate_csrf
from werkzeug.exceptions import HTTPException
from werkzeug.middleware.proxy_fix import ProxyFix
from wtforms import ValidationError

from engine.messages import Message, Text
from pbem import i18n
from pbem.accounts import credentials
from pbem.errors import Refusal
from pbem.i18n.values import PACK
from pbem.moderation import desk
from pbem.settings import Settings
from pbem.store.models import Grant
from pbem.web.context import Reader, service, status_of

log = logging.getLogger(__name__)
LARGEST_BODY = 256 * 1024
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; "
        "font-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; "
        "frame-ancestors 'none'"
    ),
    # A link from a mail holds a token, which must not travel on.
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
# No cookie counts here, so there is no request to forge: each has a signed link, a
# token or a form key of its own.
_COOKIELESS = ("links", "api", "openapi", "inbox", "assets", "health", "webhooks", "calendar_feed")
_STALE = Message(
    "This form is from an earlier visit, or cookies are off. Load its page again, and retry."
)
# The statuses that pages answer with, in Werkzeug's own words, so that they can be translated.
_TITLES = {
    400: Message("Bad Request"),
    403: Message("Forbidden"),
    404: Message("Not Found"),
    405: Message("Method Not Allowed"),
    409: Message("Conflict"),
    410: Message("Gone"),
    413: Message("Request Entity Too Large"),
}
_DESCRIPTIONS = {
    404: Message(
        "The requested URL was not found on the server. If you entered the URL manually "
        "please check your spelling and try again."
    ),
    405: Message("The method is not allowed for the requested URL."),
    413: Message("The data value transmitted exceeds the capacity limit."),
}


def install(app: Flask, settings: Settings) -> None:
    secure = settings.base_url.startswith("https:")
    app.config.update(
        MAX_CONTENT_LENGTH=LARGEST_BODY,
        SECRET_KEY=settings.signing_key,
        SESSION_COOKIE_NAME="__Host-pbem" if secure else "pbem",
        SESSION_COOKIE_SECURE=secure,
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_REFRESH_EACH_REQUEST=False,
        PERMANENT_SESSION_LIFETIME=credentials.GOOD_FOR[Grant.SESSION],
        # A form may lie open for as long as a deadline runs.
        WTF_CSRF_TIME_LIMIT=None,
    )
    # That redirect would be built from the Host header.
    app.url_map.merge_slashes = False
    if settings.proxies:
        app.wsgi_app = ProxyFix(app.wsgi_app, x_for=settings.proxies)  # type: ignore[method-assign]
    app.jinja_env.globals["csrf_token"] = generate_csrf
    app.before_request(_begin_request)
    app.teardown_request(_end_request)
    app.register_error_handler(Exception, _error_page)
    headers = _HEADERS | ({"Strict-Transport-Security": "max-age=31536000"} if secure else {})

    @app.after_request
    def add_headers(response: Response) -> Response:
        for name, value in headers.items():
            response.headers.setdefault(name, value)
        return response


def _begin_request() -> None:
    """Find who is signed in, set the language, and check the CSRF token."""
    wanted = (i18n.code_named(tag) for tag, quality in request.accept_languages[:20] if quality)
    i18n.use(next(filter(None, wanted), None))
    g.cookies = request.blueprint not in _COOKIELESS and request.endpoint != "static"
    if not g.cookies:
        return
    if secret := session.get("secret"):
        with service().reading() as work:
            if found := credentials.find(work, Grant.SESSION, secret):
                person = found.person
                has_desk = desk.has_one(work, person)
                g.reader = Reader(person.id, person.name, person.time_zone, has_desk)
                if person.language:
                    i18n.use(person.language)
    if request.endpoint and request.method not in ("GET", "HEAD", "OPTIONS"):
        try:
            validate_csrf(request.form.get("csrf_token"))
        except ValidationError:
            abort(400, _STALE)


def _end_request(_: BaseException | None) -> None:
    i18n.use(None)
    PACK.set(None)


def _error_page(error: Exception) -> tuple[Response | str, int, dict[str, str]]:
    title: Text
    text: Text
    headers = {}
    if isinstance(error, HTTPException):
        status = error.code or 500
        title, text = _TITLES.get(status, error.name), error.description or ""
        if text == type(error).description:
            text = _DESCRIPTIONS.get(status, text)
        headers = {name: value for name, value in error.get_headers() if name == "Allow"}
    elif isinstance(error, Refusal):
        title, text, status = Message("That cannot be done"), error.detail, status_of(error)
    else:
        # Flask's own line would hold the path, and with it a token.
        log.error("%s failed", request.endpoint, exc_info=error)
        text = Message(
            "Something went wrong on our side, and nothing was changed. Please try again."
        )
        title, status = Message("Sorry"), 500
    if request.path.startswith("/api/"):
        return jsonify(message=str(text), detail={}), status, headers
    return render_template("message.html", title=title, text=text), status, headers
