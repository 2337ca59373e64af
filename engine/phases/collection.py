"""Spice is collected, and the round may end the game."""

from engine.events import Kind
from engine.table import Table
from engine.view import scores, strongholds_held


def begin(table: Table) -> None:
    board, storm = table.board, table.public.storm
    sites = [(place, board.ground(place, storm)) for place in sorted(table.public.spice)]
    for faction in table.public.turn_order:
        collect(table, faction, sites)
        table.holdings[faction].harvest = 0
        table.secrets[faction].hands_seen.clear()
    least = table.pack.rules.minimum_spice
    for faction in table.public.turn_order:  # rule 8.2
        if table.holdings[faction].spice < least:
            table.holdings[faction].spice = least
            table.announce(Kind.TOPPED_UP, faction=faction, spice=least)
    declare_winners(table)


def collect(table: Table, faction: str, sites: list[tuple[str, tuple[str, ...]]]) -> None:
    """From the forces' own territory, but not within the storm or across it (rule 8.1)."""
    holdings, spice = table.holdings[faction], table.public.spice
    carried: dict[tuple[str, ...], int] = {}
    for place, ground in sites:
        if place not in spice or holdings.forces.keys().isdisjoint(ground):
            continue
        rate = max(holdings.harvest, table.pack.rules.spice_per_force)
        if room := rate * holdings.forces_on(ground) - carried.get(ground, 0):
            amount = min(spice[place], room)
            carried[ground] = carried.get(ground, 0) + amount
            holdings.spice += amount
            spice[place] -= amount
            if not spice[place]:
                del spice[place]
            table.announce(Kind.COLLECTED, faction=faction, amount=amount, place=place)


def declare_winners(table: Table) -> None:
    public, rules = table.public, table.pack.rules
    if public.round < rules.first_victory_round:
        return
    held = strongholds_held(table.board, public)
    public.winners = [key for key in held if len(held[key]) >= rules.strongholds_to_win]  # 9.1
    if public.winners:
        table.announce(Kind.GAME_ENDED, winners=list(public.winners), scores=None)
    elif public.round >= rules.rounds:
        end_on_points(table)


def end_on_points(table: Table) -> None:
    """The highest score wins, and a tie is shared (rule 9.2)."""
    score = scores(table.pack, table.public)
    best = max(score.values())
    winners = table.public.winners = [key for key in score if score[key] == best]
    table.announce(Kind.GAME_ENDED, winners=list(winners), scores=list(score.items()))
