"""Fuzz the parsers, with a cap on the processor time and the memory of each input. Linux only.

Usage: python -m benchmarks.fuzz [--inputs 200000] [--seed 1] [--only TARGET]
An input is a sample, changed at random. A parser may refuse it, and must raise nothing else.
The same seed gives the same inputs. To add a parser, add a line to `TARGETS`.
"""

import argparse
import resource
import signal
import sys
import time
import traceback
from collections.abc import Callable, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

from asn1crypto.cms import ContentInfo

from engine import OrderError, read_orders
from engine.interpret import interpret
from engine.orders.grammar import FORMS
from pbem.campaigns.importing import read_people
from pbem.clock import read_span, read_zone
from pbem.commands.splitting import take_apart
from pbem.commands.table import COMMANDS
from pbem.errors import Refusal
from tests.engine.interpret import replies
from tests.engine.support import mid_games, new_game
from tests.mailparse import test_apps as apps
from tests.mailparse import test_fuzz as mails
from tests.mailparse.mails import ATTRIBUTION, HTML_ORDERS, MARKED, ORDERS, mail, multipart, part

MOST_SECONDS = 2.0
MOST_MEMORY = 256 * 2**20  # beyond what the process holds at the start
LONGEST = 16 * 1024
SETTING = new_game(0).setting


class Target(NamedTuple):
    read: Callable[[bytes], object]
    samples: Sequence[bytes | str]
    share: int = 1


class TooSlow(BaseException):
    """Not an `Exception`, which a parser might catch."""


def as_text(read: Callable[[str], object]) -> Callable[[bytes], object]:
    return lambda data: read(data.decode(errors="replace"))


# With no signature, which would differ from run to run.
_CONTENT = {"content_type": "data", "content": part(ORDERS)}
_SIGNED_DATA = {
    "version": "v1",
    "digest_algorithms": [],
    "encap_content_info": _CONTENT,
    "signer_infos": [],
}
SIGNED = ContentInfo({"content_type": "signed_data", "content": _SIGNED_DATA})
MAILS = [
    *mails.SEEDS,
    *(mail(f"{ORDERS}\n\n{heading}\n{MARKED}") for heading in mails.HEADERS[:12]),
    mail(f"ship 4 to Carthagbuy 2Sent from my Galaxy\n{apps.SAMSUNG_QUOTE}"),
    mail(f"pass\n\nA <a@b.org>\nSent by: c@b.org\n04/01/2027 09:12\n\nTo\nx\nSubject\ny\n{ORDERS}"),
    mail(
        f"Hi\n{ATTRIBUTION}\n{MARKED}\n-- \nAnn\nKeep calm\nPS: go", Subject="[EXT] Out of office"
    ),
    mail(f"Mine:<blockquote>{HTML_ORDERS}</blockquote>{apps.BOX}a{apps.GMAIL_QUOTE}", "text/html"),
    mail(f"[like] Ann reacted to your message:\n____\n{apps.OUTLOOK_QUOTE}"),
    mail(apps.PGP_SIGNED, "application/pgp"),
    mail(*multipart("mixed", part("campaign invite"), part("a@b.org", "text/csv; name=a.csv"))),
    mail(SIGNED.dump(), "application/pkcs7-mime"),
    *(mail(data, "application/ms-tnef") for data in apps.WINMAILS),
]
COMMAND_LINES = [line for command in COMMANDS for line in command.examples]
ORDER_LINES = [
    ORDERS,
    *(str(form).replace('"', "") for form in FORMS.values()),
    "if Harkonnen in Carthag: ship 2 to Arrakeen; else if spice 3 or more: buy 1 else pass",
    "next round:\n  revive 2\n  revive Duncan Idaho\n\nalways buy 0",
    "plan dial 3, leader Gurney, weapon Chaumas, defense Shield\nno traitor",
    "1. keep Feyd\n2. storm 3\n3. voice no poison\n4. ask weapon\n5. play Hajr",
    "if you play nice play fair keep calm and\nactually, make it 3. Fight Fremen in Basin?",
]
ROSTERS = [
    'Name,Email\n"Lee, Ann",ann@example.org\nBob,bob@bücher.example',
    'Ann <ann@example.org>; "B, C" <b@example.org>, mailto:c@example.org',
    "sep=;\nFirst name;Surname;E-mail\nAnn;Lee;ann@example.org".encode("utf-16"),
]
VIEWS = [game.view(seat) for game in mid_games(2) for seat in game.requests]
FREE_TEXTS = [*ORDER_LINES, *(reply.typed for reply in replies.stored()[::10])]
TARGETS = {
    "mail": Target(mails.check, MAILS, share=3),
    "commands": Target(as_text(take_apart), COMMAND_LINES, share=2),
    "orders": Target(as_text(lambda text: read_orders(SETTING, text)), ORDER_LINES, share=2),
    "free text": Target(
        as_text(lambda text: interpret(Random(text).choice(VIEWS), text)), FREE_TEXTS, share=2
    ),
    "roster": Target(read_people, ROSTERS),
    "spans": Target(as_text(read_span), ["24h", "1d 12h", "an hour", "1.5 weeks, 3 mins", "0"]),
    "zones": Target(as_text(read_zone), ["Europe/Paris", "new york", "EDT", "UTC+1"]),
}
SCRAPS = [
    *(each.encode() for each in "\n \r\t\0,;:.@<>\"'=-*(?İßſ²٣½\u200d\u2028\ufeff👍"),
    *(b"\n\n", b"\n> ", b"0", b"-1", b"9" * 30, b"\xff\xff\xff\xff", b"\xed\xa0\x80"),
]


def changed(samples: Sequence[bytes], random: Random) -> bytes:
    data = random.choice(samples)
    for _ in range(random.choice((1, 1, 2, 3, 5, 8))):
        start = random.randint(0, len(data))
        end = start + random.choice((0, 0, 1, 1, 2, 4, 12, 50))
        other = random.choice(samples)
        piece = random.choice(
            (
                b"",
                random.choice(SCRAPS),
                random.choice(SCRAPS),
                random.randbytes(random.randint(1, 4)),
                other[random.randint(0, len(other)) :][:80],
                b"\n" + other[-200:],
                data[start:end].swapcase(),
            )
        )
        if random.random() < 0.02:  # repetition finds what is slower than linear
            piece = (piece or data[start:end]) * random.choice((10, 100, 5000))
        data = (data[:start] + piece + data[end:])[:LONGEST]
    return data


def fuzz(name: str, inputs: int, seed: int) -> int:
    """Print each fault once, with its first input, and return how many inputs failed."""
    target, random = TARGETS[name], Random(f"{seed} {name}")
    samples = [each.encode() if isinstance(each, str) else each for each in target.samples]
    seen: set[str] = set()
    failed, slowest, began = 0, 0.0, time.process_time()
    for number in range(inputs):
        data, start = changed(samples, random), time.thread_time()
        try:
            signal.setitimer(signal.ITIMER_PROF, MOST_SECONDS)
            target.read(data)
        except (Refusal, OrderError):
            pass
        except (Exception, TooSlow) as error:
            failed += 1
            frame = traceback.extract_tb(error.__traceback__)[-1 - isinstance(error, TooSlow)]
            if (fault := f"{type(error).__name__} at {frame.filename}:{frame.lineno}") not in seen:
                seen.add(fault)
                print(f"{name} {number}: {fault}: {len(data)} bytes, {data[:400]!r}")
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
        slowest = max(slowest, time.thread_time() - start)
    spent = time.process_time() - began
    print(
        f"{name}: {inputs} inputs, {failed} failed, slowest {slowest:.2f} s, {spent:.0f} s in all"
    )
    return failed


def _too_slow(*_: object) -> None:
    raise TooSlow


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--inputs", type=int, default=200_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", choices=TARGETS)
    options = parser.parse_args()
    held = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (held + MOST_MEMORY, held + MOST_MEMORY))
    signal.signal(signal.SIGPROF, _too_slow)
    shares = sum(target.share for target in TARGETS.values())
    failed = sum(
        fuzz(name, -(-options.inputs * target.share // shares), options.seed)
        for name, target in TARGETS.items()
        if options.only in (None, name)
    )
    print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024} MB")
    sys.exit(bool(failed))


if __name__ == "__main__":
    main()
