"""Send mail through the operator's SMTP relay, or write it to a Maildir if none is set."""

import base64
import hashlib
import os
import re
import smtplib
import socket
import threading
from abc import ABC, abstractmethod
from contextlib import suppress
from pathlib import Path

from pbem.addresses import plain
from pbem.blame import Blame, Stage, blame
from pbem.errors import Refusal
from pbem.settings import Settings
from pbem.transport import oauth, signing
from pbem.transport.tls import tls_context

_PORTS = {"starttls": 587, "tls": 465, "none": 25}
# A short queue id could be guessed, and so must not stand for a mail or its token.
_RELAY_ID = re.compile(rb"(?<![\w.-])\w[\w-]{29,199}(?![\w.-])", re.ASCII)


class Deferred(Exception):
    """The relay did not accept this mail, but may later."""

    def __init__(self, reason: str, blame: Blame = Blame.US) -> None:
        super().__init__(reason)
        self.blame = blame


class OurFault(Deferred):
    """The relay refuses this mail because of our account. It may refuse all others, or none."""


class RelayDown(Deferred):
    """No mail can be sent for now. `cause` is the error that stopped a connection, if one did."""

    def __init__(self, reason: str, cause: Exception | None = None) -> None:
        super().__init__(reason)
        self.cause = cause


class LoginRefused(RelayDown):
    """The relay does not accept the user name and password."""


class CannotSend(RelayDown):
    """We lack a token or a key. The reason is whole sentences, and names the fix."""


class Rejected(Exception):
    """The relay will never accept this mail. The `blame` is the address's or the mail's."""

    def __init__(self, reason: str, blame: Blame) -> None:
        super().__init__(reason)
        self.blame = blame


class Relay(ABC):
    def __init__(self) -> None:
        # One sender a process: mail leaves in order, and a relay that hangs ties up one thread.
        self.turn = threading.Lock()
        self.more_queued = False

    def nudge(self) -> bool:
        """Tell this process's sender that more mail is queued. Returns whether it is running."""
        self.more_queued = True
        return self.turn.locked()

    @abstractmethod
    def send(self, recipient: str, message_id: str, content: bytes) -> str | None:
        """Returns the relay's own id for the mail, which some make its new Message-ID."""

    @abstractmethod
    def close(self) -> None: ...


class Maildir(Relay):
    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.folder = folder

    def send(self, recipient: str, message_id: str, content: bytes) -> None:
        # Named by its Message-ID, so that a retry does not make a second file.
        name = hashlib.sha256(message_id.encode()).hexdigest()[:24] + ".eml"
        try:
            for part in ("tmp", "new", "cur"):
                (self.folder / part).mkdir(mode=0o700, parents=True, exist_ok=True)
            with open(self.folder / "tmp" / name, "wb") as draft:
                draft.write(content.replace(b"\r\n", b"\n"))
                draft.flush()
                os.fsync(draft.fileno())
            (self.folder / "tmp" / name).replace(self.folder / "new" / name)
        except OSError as error:
            raise RelayDown(f"cannot write to the Maildir: {error.strerror}") from None

    def close(self) -> None:
        """Nothing is held open."""


def _reason(code: int, text: bytes | str) -> str:
    return plain(
        f"{code} {text.decode(errors='replace') if isinstance(text, bytes) else text}", 200
    )


class SmtpRelay(Relay):
    """Keeps its connection from one mail to the next."""

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.settings = settings
        self._connection: smtplib.SMTP | None = None

    def connect(self) -> smtplib.SMTP:
        settings, security = self.settings, self.settings.relay_security
        address = settings.relay_host or "", settings.relay_port or _PORTS[security]
        name, timeout = settings.domain, settings.relay_timeout
        try:
            if security == "tls":
                context = tls_context(settings)
                self._connection = smtplib.SMTP_SSL(
                    *address, name, timeout=timeout, context=context
                )
            else:
                self._connection = smtplib.SMTP(*address, name, timeout)
            assert self._connection.sock
            # Or the last bytes of each mail wait for the relay's delayed acknowledgement.
            self._connection.sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            if security == "starttls":
                self._connection.starttls(context=tls_context(settings))
            if settings.relay_user and settings.relay_password:
                password = settings.relay_password.get_secret_value()
                _log_in(self._connection, settings.relay_user, password)
            elif settings.relay_user:
                _log_in_by_token(self._connection, settings.relay_user, settings)
            self._connection.ehlo_or_helo_if_needed()
        except Refusal as no_token:
            self.close()
            raise CannotSend(str(no_token)) from None
        except (OSError, UnicodeError) as error:
            self._drop()
            if isinstance(error, smtplib.SMTPAuthenticationError):
                refusal = _reason(error.smtp_code, error.smtp_error)
                raise LoginRefused(f"the relay refused the login: {refusal}") from None
            reason = f"no connection to the relay: {plain(str(error), 200)}"
            raise RelayDown(reason, error) from None
        return self._connection

    def send(self, recipient: str, message_id: str, content: bytes) -> str | None:
        try:
            content = signing.signed(self.settings, content)
        except Refusal as no_key:
            raise CannotSend(str(no_key)) from None
        connection, stage = self._open_envelope(), Stage.RECIPIENT
        try:
            code, text = connection.rcpt(recipient)
            if code < 400:
                stage = Stage.DATA
                code, text = _data(connection, content)
        except smtplib.SMTPResponseException as error:
            code, text = error.smtp_code, _bytes(error.smtp_error)
        except OSError as error:
            self._drop()
            raise RelayDown(f"the relay broke off: {plain(str(error), 200)}") from None
        if code != 250:
            self._refused(code, text, stage)
        return found[0].decode() if (found := _RELAY_ID.search(text)) else None

    def _open_envelope(self) -> smtplib.SMTP:
        """Send MAIL FROM, and reconnect if that fails on a reused connection."""
        while True:
            fresh = self._connection is None
            connection = self._connection or self.connect()
            try:
                code, text = connection.mail(self.settings.address)
            except OSError as error:
                code, text = 421, str(error).encode()
            if code == 250:
                return connection
            if fresh:
                self._refused(code, text, Stage.SENDER)
            self._drop()

    def _refused(self, code: int, text: bytes, stage: Stage) -> None:
        self.close()
        reason = _reason(code, text)
        whose = blame(stage, reason)
        # 421 closes the connection, and 530 asks for a login or TLS.
        if code in (421, 530) or (whose is Blame.US and stage is Stage.SENDER):
            raise RelayDown(reason)
        if whose is Blame.US and code >= 500:
            raise OurFault(reason)
        raise Rejected(reason, whose) if code >= 500 else Deferred(reason, whose)

    def _drop(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection = None

    def close(self) -> None:
        if self._connection:
            with suppress(OSError):
                self._connection.quit()
        self._drop()


def _data(connection: smtplib.SMTP, content: bytes) -> tuple[int, bytes]:
    """As `connection.data`, whose search for leading dots is slow on a mail with a picture."""
    code, text = connection.docmd("DATA")
    if code != 354:
        raise smtplib.SMTPDataError(code, text)
    stuffed = (b"\n" + content).replace(b"\n.", b"\n..")[1:]
    connection.send(stuffed.removesuffix(b"\r\n") + b"\r\n.\r\n")
    return connection.getreply()


def _log_in(connection: smtplib.SMTP, user: str, password: str) -> None:
    if (user + password).isascii():
        connection.login(user, password)
        return
    # smtplib knows only ASCII, but PLAIN is UTF-8 (RFC 4616).
    connection.ehlo_or_helo_if_needed()
    secret = base64.b64encode(f"\0{user}\0{password}".encode()).decode()
    code, text = connection.docmd("AUTH", f"PLAIN {secret}")
    if code != 235:
        raise smtplib.SMTPAuthenticationError(code, text)


def _log_in_by_token(connection: smtplib.SMTP, user: str, settings: Settings) -> None:
    token = oauth.access_token(settings)
    connection.ehlo_or_helo_if_needed()
    try:
        # Microsoft's tokens are too long for the line of the command itself (RFC 4954).
        connection.auth("XOAUTH2", oauth.xoauth2(user, token), initial_response_ok=False)
    except smtplib.SMTPAuthenticationError:
        oauth.expire(settings, token)
        raise


def _bytes(text: bytes | str) -> bytes:
    return text if isinstance(text, bytes) else text.encode()


def relay_for(settings: Settings) -> Relay:
    return SmtpRelay(settings) if settings.relay_host else Maildir(settings.data_dir / "maildir")
