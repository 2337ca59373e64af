"""Waits through the real service, for four people who play as the steady bot does.

    python -m benchmarks.waits [GAMES]

Each game is played by mail from one seed: at express and at postal pace, answering only what is
asked, and at postal pace with standing orders and orders ahead. A wait is a stop for which
somebody got a prompt.
"""

import statistics
import sys
import tempfile
from dataclasses import replace
from pathlib import Path
from random import Random

from sqlalchemy import func, select

from engine.bots import BOTS
from engine.bots.steady import plan_orders
from engine.decisions import order_sets
from engine.events import Kind
from engine.orders.types import Part, Slot
from engine.traits import Trait, Use
from pbem.demo.post_office import PostOffice
from pbem.games import history
from pbem.store.models import Wait
from pbem.timing import deadlines
from tests.club import ANN, BOB, CAT, DAN, Club

SEATS = {"atreides": ANN, "harkonnen": BOB, "fremen": CAT, "imperium": DAN}


def standing_orders(view):
    lines = ["always revive free", "always pass fight"]
    lines += ["always ask weapon"] * view.has(Trait.PRESCIENCE)
    return lines + ["always voice no poison"] * view.has(Trait.VOICE)


def plan_for_each_weapon(view, dice):
    """The seer's late plan, given ahead: one for each kind of weapon that prescience may show."""
    battle = next((b for b in view.battles if b.begun and b.seer == view.me), None)
    if (
        battle is None
        or battle.planned
        or battle.asked is not Part.WEAPON
        or Slot.PLAN in view.slots
    ):
        return None
    cards = view.pack.battle_cards
    public = replace(view.public, battles=[replace(battle, planned=[battle.opponent(view.me)])])

    def plan(weapon):
        seeing = replace(view, public=public, secrets=replace(view.secrets, foreseen=weapon))
        return order_sets.text_of(plan_orders(seeing, dice))

    weapons = {cards[name].kind: name for name in cards if cards[name].use is Use.WEAPON}
    cases = [f"if weapon is {kind}: {plan(name)}" for kind, name in weapons.items()]
    return " else ".join([*cases, plan(None)])


def typed(view, dice, ahead):
    lines = [
        order_sets.text_of(
            order_sets.flat(
                order_sets.complete(view, order_sets.sort(view, BOTS["steady"](view, dice), {}))
            )
        )
    ]
    if ahead and view.public.round == 1 and Slot.MOVE in view.slots:
        lines += standing_orders(view)
    if ahead and Slot.MOVE in view.slots and view.public.round < view.pack.rules.rounds:
        last_chance = view.public.round + 1 == view.pack.rules.rounds
        full = view.hands[view.me].market >= view.setting.market_hand
        lines.append(
            "buy 0" if last_chance or full else "if I have 8 or more spice: buy 1 else buy 0"
        )
    return "\n".join(lines)


def play(folder, office, seed, pace, ahead):
    office.empty()
    club, dice = Club(folder, office), Random(seed)
    club.begin(SEATS, seed=seed, pace=pace)
    while True:
        with club.match() as match:
            if match.wait is None:
                stops = select(func.count()).where(Wait.game_id == match.game.id)
                events = [e for row in history.rows(match) for e in history.events_of(row)]
                result = (
                    match.work.db.scalar(stops),
                    sum(e.kind is Kind.BATTLE_ENDED for e in events),
                )
                break
            number, silent = match.wait.id, [each.seat for each in deadlines.unanswered(match.wait)]
            replies = {s.faction: typed(match.view(s), dice, ahead) for s in silent}
            seer = match.seat("atreides")
            early = ahead and seer not in silent and plan_for_each_weapon(match.view(seer), dice)
        if early:
            club.reply(ANN, "status")
            club.reply(ANN, early)
        for faction, text in replies.items():
            club.reply(SEATS[faction], text, club.prompt(SEATS[faction]))
            assert club.outcome == "accepted", (number, text, club.last(SEATS[faction]).text)
        club.later(hours=6)
    club.close()
    return result


def main(games):
    office = PostOffice()
    office.start()
    for pace, ahead in (("express", False), ("postal", False), ("postal", True)):
        with tempfile.TemporaryDirectory() as scratch:
            seeds = range(1, games + 1)
            results = [play(Path(scratch) / str(n), office, n, pace, ahead) for n in seeds]
        waits, battles = (statistics.median(figures) for figures in zip(*results, strict=True))
        how = "with standing orders and orders ahead" if ahead else "answering only what is asked"
        print(f"{pace}, {how}: a median of {waits} waits and {battles} battles in {games} games")
    office.stop()


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 40)
