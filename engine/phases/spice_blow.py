"""Spice blows, and the worm may come."""

from engine.events import Kind
from engine.pack import WORM
from engine.table import Table
from engine.traits import Trait


def begin(table: Table) -> None:
    deck = table.state.decks["spice"]
    last_card = deck.discards[-1] if deck.discards else WORM
    worms = 0
    while (card := table.draw("spice")) == WORM:  # rule 3.4
        worms += 1
        if table.public.round == 1:
            table.announce(Kind.WORM_RETURNED)
        elif worms == 1:
            devour(table, last_card)
    # The worms join a pile only now, so that a deck remade in mid-draw cannot deal them again.
    if worms and table.public.round == 1:
        deck.cards = table.shuffled("spice", deck.cards + [WORM] * worms)  # rule 3.2
    else:
        deck.discards += [WORM] * worms
    table.put_on_pile("spice", card)
    for territory in table.pack.spice_sites[card]:
        blow(table, territory)


def devour(table: Table, last_card: str) -> None:
    """The worm strikes the territories on the top discard (rule 3.3)."""
    territories = table.pack.spice_sites.get(last_card, ())
    table.announce(Kind.WORM_ROSE, territories=list(territories))
    for territory in territories:
        for place in table.board.places[territory]:
            table.lay_waste(place, "worm", spared=Trait.SURVIVES_WORM)


def blow(table: Table, name: str) -> None:
    """Clear the whole territory, sparing nobody, and put down fresh spice (rule 3.1)."""
    territory = table.board.territories[name]
    site = territory.place(territory.spice_sector)
    table.announce(Kind.SPICE_BLEW, place=site, amount=territory.spice)
    for place in table.board.places[name]:
        table.lay_waste(place, "spice blow")
    table.public.spice[site] = territory.spice
