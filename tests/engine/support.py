"""Games to test with: from a written position, at random, and as twins that hide a difference."""

import hashlib
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from random import Random
from typing import Any

from engine import Game, Options, OrderError, Pace, bots, default_pack
from engine.bots.express import at_any_pace
from engine.bots.search import search_orders
from engine.decisions import order_sets
from engine.events import Event, Kind
from engine.game import Turn
from engine.orders.types import Ask, Order, Part, Slot
from engine.pack import Pack
from engine.phases import BEGIN, EXPRESS_BEGIN, express_battles
from engine.position import read_position
from engine.setting import Setting
from engine.state import State
from engine.table import Table

# The smallest budget: every option is still tried once.
BOTS = {**bots.BOTS, "search": at_any_pace(partial(search_orders, samples=1))}
FACTIONS = ("atreides", "harkonnen", "fremen", "imperium")
# Two, three and four players, and double factions, at every pace.
LINE_UPS = [
    Options(factions, pace, doubled=doubled)
    for factions, doubled in [
        (FACTIONS, False),
        (("atreides", "fremen", "imperium"), False),
        (("harkonnen", "fremen"), False),
        (("atreides", "harkonnen"), True),
    ]
    for pace in Pace
]


def seed_of(number: int) -> bytes:
    return hashlib.sha256(str(number).encode()).digest()


def new_game(number: int, options: Options | None = None, pack: Pack | None = None) -> Game:
    """The number fixes the seed, and without `options`, the line-up."""
    options = options or LINE_UPS[number % len(LINE_UPS)]
    return Game.start(pack or default_pack(), options, seed_of(number))


def state_of(game: Game) -> State:
    """The referee's state, secrets and all."""
    return game._table.state


def copy_of(game: Game, seed: bytes | None = None) -> Game:
    setting = game.setting
    return Game.restore(setting.pack, setting.options, seed or game._table.seed, game.snapshot())


def bot_orders(game: Game, dice: Random, bot: str | None = None) -> dict[str, list[Order]]:
    """Without a name, a mix: random play alone seldom comes to a battle."""
    return {
        faction: BOTS[bot or dice.choice(("random", "steady"))](game.view(faction), dice)
        for faction in game.requests
    }


def waits(game: Game, number: int = 0, bot: str | None = None) -> Iterator[Game]:
    """Play to the end, and yield the game itself at each open wait."""
    dice = Random(number)
    while game.requests:
        yield game
        game.resolve(bot_orders(game, dice, bot))


def mid_games(count: int, first: int = 0) -> Iterator[Game]:
    """A copy of each of `count` random games at every one of its waits."""
    for number in range(first, first + count):
        yield from map(copy_of, waits(new_game(number), number))


def twin(game: Game, seat: str | None, number: int = 0) -> Game:
    """A game that differs only in what `seat` (or with None, an onlooker) may not know."""
    dice = Random(number)
    other = copy_of(game, dice.randbytes(32))
    state, setting = state_of(other), other.setting
    rivals = {key: secrets for key, secrets in state.secrets.items() if key != seat}
    for name, deck in state.decks.items():
        covered = deck.discards[:-1]
        piles = [deck.cards, covered]
        if name != "spice":
            piles += [getattr(secrets, f"{name}_cards") for secrets in rivals.values()]
        unseen = [card for pile in piles for card in pile]
        dice.shuffle(unseen)
        for pile in piles:
            pile[:] = [unseen.pop() for _ in pile]
        deck.discards[:-1] = covered
    own = state.secrets[seat].traitors + state.secrets[seat].traitor_offer if seat else []
    leaders = [n for each in setting.factions.values() for n in each.leaders if n not in own]
    dice.shuffle(leaders)
    for secrets in rivals.values():
        secrets.traitors = [leaders.pop() for _ in secrets.traitors]
        secrets.traitor_offer = [leaders.pop() for _ in secrets.traitor_offer]
        secrets.hands_seen = {key: [] for key in secrets.hands_seen}
        if secrets.next_storm is not None:
            secrets.next_storm = (secrets.next_storm + 1) % (setting.pack.longest_storm + 1)
    for secrets in rivals.values():
        secrets.sealed_plans = [replace(each, plan=None) for each in secrets.sealed_plans]
    for battle in state.public.battles:
        for key in (key for key in battle.planned if key in rivals and rivals[key].plan):
            if setting.pace.express:
                rivals[key].plan = replace(rivals[key].plan, reveal_traitor=False, dial=99)
                continue
            sealed = rivals[key].plan
            _plan_anew(other, key, dice)
            if battle.asked and battle.seer == seat:
                seen = {battle.asked.value: sealed.part(battle.asked)}
                rivals[key].plan = replace(rivals[key].plan, **seen)
            elif battle.asked and battle.seer:
                rivals[battle.seer].foreseen = rivals[key].plan.part(battle.asked)
    return other


def _plan_anew(game: Game, faction: str, dice: Random) -> None:
    view = game.view(faction)
    asked = replace(view, public=replace(view.public, requests={faction: (Slot.PLAN,)}))
    plan, *cards = BOTS["random"](asked, dice)
    view.secrets.plan, view.secrets.plan_cards = plan, cards


def game_at(phase: str, pace: Pace, top: str = "", **factions: str) -> Game:
    """A game at the start of a phase, from TOML lines. The keywords give the turn order."""
    head = {"round": "2", "storm": "1", "phase": f'"{phase}"', "turn_order": str(list(factions))}
    given = {line.split("=")[0].strip() for line in top.split(";")}
    lines = [f"{key} = {value}" for key, value in head.items() if key not in given] + [top]
    lines += [f"[{key}]\n{text}" for key, text in factions.items()]
    written = read_position(default_pack(), "\n".join(lines).replace(";", "\n")).table
    setting = Setting.of(written.pack, replace(written.setting.options, pace=pace))
    table = Table(setting, written.state, written.seed)
    table.fixed_roll = written.fixed_roll
    game = Game(table)
    if pace is Pace.EXPRESS and phase == "battle":
        express_battles.find(table)
        express_battles.prepare(table, {key: {Slot.ASK: [Ask(Part.WEAPON)]} for key in factions})
    else:
        (EXPRESS_BEGIN if pace is Pace.EXPRESS else BEGIN)[table.public.phase](table)
    game.opening = game._play_on()
    return game


def orders_in(game: Game, faction: str, text: str) -> list[Order]:
    """Read and check a text as the service does."""
    view = game.view(faction)
    return order_sets.flat(order_sets.amend(view, {}, order_sets.read(view, text)).sheet)


def send(game: Game, **texts: str) -> Turn:
    """Resolve one wait. A faction that is asked and has no text gets its defaults."""
    return game.resolve({key: orders_in(game, key, text) for key, text in texts.items()})


def refusal(game: Game, faction: str, text: str) -> OrderError:
    try:
        orders = orders_in(game, faction, text)
    except OrderError as error:
        return error
    raise AssertionError(f"taken as {order_sets.text_of(orders)!r}")


def facts(events: list[Event], kind: Kind) -> list[dict[str, Any]]:
    return [event.facts for event in events if event.kind is kind]
