"""The log. Nothing that is written to it holds a token, an order or a card."""

import logging

# At INFO, these print recipients with their tokens, or a line for every task.
_CHATTY = ("mail.log", "celery", "kombu", "alembic", "imapclient", "asyncio")


def set_up_logging(level: int = logging.INFO) -> None:
    logging.basicConfig(level=level, format="%(asctime)s %(levelname)s %(message)s")
    for name in _CHATTY:
        logging.getLogger(name).setLevel(logging.WARNING)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
