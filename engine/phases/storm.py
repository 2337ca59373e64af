"""The storm moves."""

from engine import chance
from engine.events import Kind
from engine.orders.types import Slot, Storm
from engine.table import Sealed, Table
from engine.traits import Trait


def begin(table: Table) -> None:
    """Roll the die (rule 2.1), unless a card has settled the storm's way."""
    public = table.public
    table.announce(Kind.ROUND_BEGAN, round=public.round, first=public.turn_order[0])
    if steered_by := public.storm_steered_by:
        secrets = table.secrets[steered_by]
        sectors, secrets.next_storm, public.storm_steered_by = secrets.next_storm, None, None
        move_storm(table, sectors or 0, steered_by)
        return
    face, table.fixed_roll = table.fixed_roll, None
    if face is None:
        face = chance.roll(table.seed, f"die:{public.round}:0", table.pack.die)
    if isinstance(face, int):
        move_storm(table, face, None)
    else:
        table.ask(public.turn_order[0], [Slot.STORM])  # rule 2.2


def resolve(table: Table, sealed: Sealed) -> None:
    for faction, sheet in sealed.items():
        (storm,) = sheet[Slot.STORM]
        assert isinstance(storm, Storm)
        move_storm(table, storm.sectors, faction)


def move_storm(table: Table, sectors: int, steered_by: str | None) -> None:
    swept = table.board.swept(table.public.storm, sectors)
    table.public.storm = swept[-1]
    table.announce(Kind.STORM_MOVED, sectors=sectors, to=swept[-1], faction=steered_by)
    sweep(table, swept)


def sweep(table: Table, sectors: list[int]) -> None:
    """Take what lies on open sand in these sectors (rules 2.3, 2.4)."""
    in_use = set(table.public.spice).union(*[each.forces for each in table.holdings.values()])
    for sector in sectors:
        for place in table.board.sand_in(sector):
            if place in in_use:
                table.lay_waste(place, "storm", spared=Trait.SURVIVES_STORM)
