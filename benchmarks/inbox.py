"""Count the mails and words that one player gets in a game of four people.

    python -m benchmarks.inbox [GAMES] [FOLDER]

All play as the `steady` bot would. The counted player writes to a rival once a round, and lets
every fifth reminder come. With a folder, that player's first game is saved there, a file a mail.
"""

import sys
import tempfile
from pathlib import Path
from random import Random
from statistics import mean

from engine.bots import BOTS
from engine.decisions import order_sets
from engine.view import View
from pbem.demo.post_office import Delivered, PostOffice
from tests.club import ANN, BOB, CAT, DAN, Club

SEATS = {"atreides": ANN, "harkonnen": BOB, "fremen": CAT, "imperium": DAN}


def typed(view: View, dice: Random) -> str:
    sheet = order_sets.sort(view, BOTS["steady"](view, dice), {})
    return order_sets.text_of(order_sets.flat(order_sets.complete(view, sheet)))


def play(club: Club, seed: int) -> list[Delivered]:
    club.begin(SEATS, seed=seed)
    dice, turns, written_in = Random(seed), 0, 0
    while True:
        with club.match() as match:
            if not match.wait:
                return club.inbox(ANN)
            views = {SEATS[key]: match.engine.view(key) for key in match.engine.requests}
            texts = {who: typed(view, dice) for who, view in views.items()}
            number = match.view(None).public.round
        prompts = {who: club.prompt(who) for who in texts}
        for who in sorted(texts, key=lambda who: who == ANN):
            turns += who == ANN
            if who == ANN and number > written_in:
                written_in = number
                club.reply(ANN, "press to Fremen: Shall we keep the peace?", to=prompts[who])
            if who == ANN and turns % 5 == 0:
                club.later(hours=19)
            club.reply(who, texts[who], to=prompts[who])


def main(games: str = "6", folder: str = "") -> None:
    office, counts = PostOffice(), []
    office.start()
    for seed in range(1, int(games) + 1):
        with tempfile.TemporaryDirectory() as scratch:
            club = Club(Path(scratch) / "data", office, html=bool(folder) and seed == 1)
            mails = play(club, seed)
            club.close()
        for number, mail in enumerate(mails if folder and seed == 1 else ()):
            (Path(folder) / f"{number:03}.eml").write_bytes(mail.raw)
        counts.append((len(mails), sum(len(mail.text.split()) for mail in mails)))
        office.empty()
    office.stop()
    mails_a_game, words = map(mean, zip(*counts, strict=True))
    print(f"{mails_a_game:.1f} mails and {words:,.0f} words a game, in the text part")


if __name__ == "__main__":
    main(*sys.argv[1:])
