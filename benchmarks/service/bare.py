"""The floor: an SMTP door that parses, makes one locked transaction, fills one template, sends."""

import asyncio
import smtplib
import threading
import time
from email import message_from_bytes, policy
from email.message import EmailMessage

from aiosmtpd.controller import Controller
from jinja2 import Template
from sqlalchemy import create_engine, text

from pbem.demo.post_office import LOOPBACK
from pbem.store.database import read_url


class Bare:
    def __init__(self, database_url, relay_port):
        self.engine, self.relay_port = create_engine(read_url(database_url)), relay_port
        self.template = Template("Your orders are in.\n\n{{ orders }}\n")
        self.local, self.count = threading.local(), 0
        with self.engine.begin() as db:
            db.execute(
                text("CREATE TABLE bare AS SELECT id, '' AS orders FROM generate_series(0, 99) id")
            )

    async def handle_DATA(self, server, session, envelope):
        self.count += 1
        await asyncio.to_thread(self.answer, envelope.original_content, self.count % 100)
        return "250 OK"

    def answer(self, raw, game):
        mail = message_from_bytes(raw, policy=policy.default)
        orders = mail.get_body(("plain",)).get_content().partition("\nOn ")[0]
        with self.engine.begin() as db:
            db.execute(text("SELECT 1 FROM bare WHERE id = :id FOR UPDATE"), {"id": game})
            db.execute(
                text("UPDATE bare SET orders = :o WHERE id = :id"), {"id": game, "o": orders}
            )
        receipt = EmailMessage()
        receipt["From"], receipt["To"], receipt["Subject"] = (
            "dune@game.test",
            mail["From"],
            "Receipt",
        )
        receipt.set_content(self.template.render(orders=orders))
        if not hasattr(self.local, "relay"):
            self.local.relay = smtplib.SMTP(LOOPBACK, self.relay_port)
        self.local.relay.send_message(receipt)


def serve(database_url, relay_port, port):
    Controller(Bare(database_url, relay_port), LOOPBACK, port, server_hostname="bare.test").start()
    time.sleep(3600)
