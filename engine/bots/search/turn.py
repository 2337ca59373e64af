"""The search bot's shipment and moves, tried against samples of what its rivals will do."""

from collections.abc import Iterator
from functools import cache
from operator import mul
from random import Random
from statistics import fmean

from engine.bots.search.cases import Rule, decision_list
from engine.bots.search.forecast import Forecast, Sides
from engine.bots.search.options import Option, best_options
from engine.bots.search.sampling import imagine
from engine.bots.search.valuation import Ground, Standing
from engine.bots.search.worlds import World, play_rivals
from engine.decisions import order_sets
from engine.effects import Effect
from engine.orders.types import Branch, If, Order, Pass, Play, Slot
from engine.view import View

_OPTIONS, _FINALISTS = 96, 12
# So many of the positions that this seat may find at its turn get options of their own.
_SPECIAL_WORLDS, _SPECIAL_OPTIONS = 10, 16


def search_turn(view: View, dice: Random, samples: int) -> list[Order]:
    deals = [imagine(view, dice) for _ in range(samples)]
    forecast = Forecast(view, deals)
    worlds = [play_rivals(forecast, deal, dice) for deal in deals]
    options = list(dict.fromkeys(_promising(forecast, worlds)))
    rules = _decide(forecast, options, worlds)
    return _orders(view, rules) + _harvest(forecast, rules[-1][1])


def _decide(forecast: Forecast, options: list[Option], worlds: list[World]) -> list[Rule]:
    """The option to take, or one for each of several cases."""
    view, chances = forecast.view, _halve(forecast, options, worlds)
    # An `if` is of use only where others act first, unseen.
    unlike = list({frozenset(world.seen.items()): world for world in worlds}.values())
    if len(unlike) < 2 or not order_sets.settles_later(view):
        return [(None, next(iter(chances)))]
    for world in unlike[:_SPECIAL_WORLDS]:
        alike = [each for each in worlds if each.seen == world.seen]
        special = list(dict.fromkeys(_promising(forecast, alike, _SPECIAL_OPTIONS)))
        for option in list(_halve(forecast, special, alike))[:2]:
            if option not in chances:
                chances[option] = _chances(forecast, option, worlds)
    return decision_list(chances, [world.seen for world in worlds])


def _orders(view: View, rules: list[Rule]) -> list[Order]:
    if len(rules) == 1:
        return rules[0][1].orders(view)
    branches = (
        Branch((clause,) if clause else (), tuple(option.orders(view)) or (Pass(),))
        for clause, option in rules
    )
    return [If(tuple(branches))]


def _harvest(forecast: Forecast, option: Option) -> list[Order]:
    """Play a harvester where there is more spice than the forces could carry without it."""
    view, rate = forecast.view, forecast.view.pack.rules.spice_per_force
    forces = forecast.value.by_ground(option.forces(view))
    more = sum(
        max(0, amount - rate * forces.get(forecast.value.ground(place), amount))
        for place, amount in view.public.spice.items()
    )
    wanted = Slot.CARDS in view.slots and (more > 0 or not forecast.value.left)
    return [Play(name) for name in view.cards_with(Effect.RICH_HARVEST)[:1] if wanted]


def _promising(forecast: Forecast, worlds: list[World], count: int = _OPTIONS) -> Iterator[Option]:
    """The best options if each ground counted on its own, which is quick to work out."""
    view, value = forecast.view, forecast.value
    forces = value.by_ground(view.mine.forces)
    staying = [each for w in worlds[:8] for each in w.outcomes(forces, value.nothing)]

    def slope(at: int) -> float:
        """How much one number of a standing matters, by changing it both ways."""
        step = (1, 1, 0.3)[at % 3]
        up, down = (
            value.win_chance((p, (*s[:at], s[at] + by, *s[at + 1 :])) for p, s in staying)
            for by in (step, -step)
        )
        return (up - down) / step

    slopes = [slope(at) for at in range(len(value.nothing))]
    yield from _best_by(forecast, worlds, slopes, count // 2)
    # Where the game looks won or lost, the slopes are flat. Then go by the weights alone,
    # and by a bid for the strongholds that would end it.
    weights, at = value.weights, value.at[view.me]
    plain = [weights.spice + weights.working_spice / 2, weights.stronghold, 1]
    slopes = [-each / len(view.rivals) for each in plain] * len(value.at)
    slopes[at : at + 3] = plain
    slopes[at + 1] *= 8 if value.can_win else 1
    yield from _best_by(forecast, worlds, slopes, count // 2)


def _best_by(
    forecast: Forecast, worlds: list[World], slopes: list[float], count: int
) -> list[Option]:
    """`slopes` give the price of each number in a standing."""
    me = forecast.view.me

    def price(standing: Standing) -> float:
        return float(sum(map(mul, slopes, standing)))

    @cache
    def worth_against(ground: Ground, rivals: Sides, count: int) -> float:
        outcomes = forecast.outcomes(ground, forecast.joined(rivals, me, count))
        return sum([chance * price(standing) for chance, standing in outcomes])

    @cache
    def worth(place: str, count: int) -> float:
        ground = forecast.value.ground(place)
        return fmean([worth_against(ground, w.rivals.get(ground, ()), count) for w in worlds[:16]])

    return best_options(forecast.value, worth, price, count)


def _chances(forecast: Forecast, option: Option, worlds: list[World]) -> list[float]:
    """The chance to win the game, in each world."""
    value, territory = forecast.value, option.territory(forecast.view)
    landed, blocked = option.result(value), option.blocked().result(value)
    return [
        value.win_chance(w.outcomes(*(blocked if territory in w.closed else landed)))
        for w in worlds
    ]


def _halve(
    forecast: Forecast, options: list[Option], worlds: list[World]
) -> dict[Option, list[float]]:
    """The finalists of successive halving, the best first. All meet the same worlds."""
    chances: dict[Option, list[float]] = {option: [] for option in options}
    seen, upto = 0, max(4, len(worlds) // 8)
    while seen < len(worlds):
        for option in chances:
            chances[option] += _chances(forecast, option, worlds[seen:upto])
        ranked = sorted(chances.items(), key=lambda each: -sum(each[1]))
        chances, seen, upto = dict(ranked[: max(_FINALISTS, len(ranked) // 2)]), upto, 2 * upto
    return chances
