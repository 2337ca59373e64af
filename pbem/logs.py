"""The log. Nothing that is written to it holds a token, an order or a card."""

import logging

# At INFO, these print a line for every task or command.
_CHATTY = ("celery", "kombu", "alembic", "imapclient", "asyncio")


def set_up_logging(level: int = logging.INFO) -> None:
    logging.basicConfig(level=level, format="%(asctime)s %(levelname)s %(message)s")
    for name in _CHATTY:
        logging.getLogger(name).setLevel(logging.WARNING)
    # Even as a warning, aiosmtpd's "mail.log" repeats a line that it could not read.
    for name in ("mail.log", "waitress.queue"):
        logging.getLogger(name).setLevel(logging.ERROR)
