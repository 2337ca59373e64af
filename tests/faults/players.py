"""Scripted players whose mail is sent twice, crosses, or comes at the instant of the deadline."""

import re
import time
from collections import Counter
from email.utils import formatdate
from random import Random

from pbem.demo.players import ScriptedPlayer, lines_below
from tests.faults.evidence import Mail, Order

WAYS = {
    "plainly": 55,
    "by form": 12,
    "twice": 12,
    "in order": 4,
    "out of order": 12,
    "at the deadline": 5,
}


class Player:
    """Sees only the mail that is sent to its address."""

    def __init__(self, seat, seed, post, deadline_of, first_way=None):
        self.seat, self.post, self.deadline_of = seat, post, deadline_of
        self.script = ScriptedPlayer(seat.address, Random(f"{seed} script {seat.address}"))
        self.dice = Random(f"{seed} ways {seat.address}")
        self.ways, self._next_way, self._slips = Counter(), first_way, set()

    def read(self, delivered):
        """Returns the errand of answering, if there is anything to say."""
        mail = Mail.of(delivered)
        self.seat.mails.append(mail)
        mends = mail.text.startswith("Nothing was changed: ") and mail.answers not in self._slips
        typed = self.script.answer(delivered) if mends or mail.briefs else None
        if typed is None:
            return None
        if mends:
            return self.post.by_mail(*self._write(delivered, typed))
        way = self._next_way or self.dice.choices(list(WAYS), list(WAYS.values()))[0]
        self.ways[way] += 1
        self._next_way = None
        return self._answer(delivered, typed, way)

    def _write(self, delivered, typed, ago=0):
        message = delivered.reply(typed)
        if ago:
            message.replace_header("Date", formatdate(time.time() - ago))
        order = Order(delivered.header("Reply-To"), typed, str(message["Message-ID"]))
        self.seat.orders.append(order)
        return order, message

    def _answer(self, delivered, typed, way):
        by_mail = self.post.by_mail
        if way == "by form":
            example = "\n".join(lines_below(delivered.text, "Reply with"))
            order = Order(delivered.header("Reply-To"), example)
            self.seat.orders.append(order)
            return self.post.by_form(order, re.search(r"\S+/orders/\S+", delivered.text)[0])
        if way in ("in order", "out of order"):
            slip = self._write(delivered, _with_a_slip(typed), ago=2)
            self._slips.add(slip[0].message_id)
            meant = self._write(delivered, typed)
            first, second = (slip, meant) if way == "in order" else (meant, slip)
            return by_mail(*first, then=by_mail(*second))
        order, message = self._write(delivered, typed)
        if way == "at the deadline":
            return self._held_back(order, by_mail(order, message))
        return by_mail(order, message, then=by_mail(order, message) if way == "twice" else None)

    def _held_back(self, order, send):
        """A deadline can move, so it is looked up again just before it falls."""
        miss_by = self.dice.uniform(-0.06, 0.03)

        def watch():
            order.deadline = self.deadline_of(order.wait)
            left = order.deadline - time.time() if order.deadline else None
            if left is None or left > 0.4:
                return 0.3 if left is None else left - 0.3
            return self.post.later(left + miss_by, send)

        return watch


def _with_a_slip(typed):
    """The same orders with another figure in them."""
    return re.sub(r"\d+", lambda figure: str(abs(int(figure[0]) - 1)), typed, count=1)
