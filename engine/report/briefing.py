"""Describe a View to its player: the position, their secrets, and what they must decide."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from engine.card_names import with_kind, with_kinds
from engine.decisions import DECISIONS, conditionals, decisions_for, order_sets, plan_sets, stages
from engine.decisions.base import Sheet
from engine.decisions.cards import describe
from engine.decisions.planning import battle_of
from engine.decisions.shipping import closed_territories, most_deployed, split_shipment
from engine.decisions.spending import market_cards
from engine.effects import timing_of
from engine.messages import Message, Text, forces, listed, sentences
from engine.orders.types import Order, Pass, Slot
from engine.report.news import against, pile, the_faction, troops
from engine.state import Phase
from engine.traits import Terrain, Trait
from engine.view import View, scores, strongholds_held

ABILITIES = {
    Trait.DEPLOYS: Message("deploy free to the Polar Sink"),
    Trait.SURVIVES_STORM: Message("survive the storm"),
    Trait.SURVIVES_WORM: Message("survive the worm"),
    Trait.PRESCIENCE: Message("foresee a part of the opponent's battle plan"),
    Trait.VOICE: Message("use the Voice on the opponent's weapon"),
    Trait.SEVERAL_TRAITORS: Message("hold several traitors"),
    Trait.PAID_FOR_CARDS: Message("are paid for the others' market cards"),
}
_TASKS = {
    Slot.KEEP: Message("pick a traitor"),
    Slot.STORM: Message("move the storm"),
    Slot.BUY: Message("buy"),
    Slot.REVIVE: Message("revive"),
    Slot.SHIP: Message("ship"),
    Slot.MOVE: Message("move"),
    Slot.FIGHT: Message("rank your battles"),
    Slot.VOICE: Message("use the Voice"),
    Slot.ASK: Message("use prescience"),
}
_AMPLE = 1000  # more spice than any orders cost
_ORDINALS = (Message("second"), Message("third"), Message("fourth"))


@dataclass(frozen=True)
class Standing:
    """One faction's public figures."""

    key: str
    name: str
    spice: int
    reserves: int
    tanks: int
    battle_cards: int
    market_cards: int
    strongholds: list[str]
    score: int
    forces: list[Text]
    dead_leaders: list[str]

    def lines(self) -> list[Text]:
        """A summary line, then details, which the caller may indent."""
        summary = Message(
            "{faction}: {spice} spice, {reserves} in reserve; "
            "cards: {battle} battle, {market} market",
            faction=self.name,
            spice=self.spice,
            reserves=self.reserves,
            battle=self.battle_cards,
            market=self.market_cards,
        )
        stacks = listed(self.forces, "comma", Message("none on the board"))
        lines: list[Text] = [summary, Message("Forces: {forces}", forces=stacks)]
        if self.strongholds:
            lines.append(Message("Holds: {places:comma}", places=self.strongholds))
        if dead := [*[forces(self.tanks)] * bool(self.tanks), *self.dead_leaders]:
            lines.append(Message("In the tanks: {dead:comma}", dead=dead))
        return lines

    def stacks(self) -> Message:
        nowhere = Message("No forces on the board.")
        # After a comma, a sector's number and the next count would run together.
        stacks = Message("Forces: {stacks:semicolon}.", stacks=self.forces)
        return stacks if self.forces else nowhere

    def brief(self) -> list[Text]:
        """As `lines`, without what is nought or is in the score."""
        figures = {
            Message("{count} in reserve", count=self.reserves): self.reserves,
            Message("{count} in the tanks", count=self.tanks): self.tanks,
            market_cards(self.market_cards): self.market_cards,
        }
        shown = [
            Message("{amount} spice", amount=self.spice),
            *(t for t, n in figures.items() if n),
        ]
        summary = Message("{who:cap}: {parts:comma}.", who=self.name, parts=shown)
        dead = self.dead_leaders and Message("Dead: {leaders:comma}.", leaders=self.dead_leaders)
        details = sentences(self.stacks() if self.forces else None, dead or None)
        return [summary, details] if details else [summary]


def task(view: View) -> Text:
    """What the player must decide, in a few words for a heading."""
    names = _TASKS if view.has(Trait.SHIPS) else _TASKS | {Slot.SHIP: Message("deploy")}
    unsaid = stages.PREPARING if stages.is_whole_turn(view) else ()
    tasks = [names[slot] for slot in view.slots if slot in names and slot not in unsaid]
    if Slot.PLAN in view.slots:
        battles = stages.to_plan(view) if stages.is_all_plans(view) else [battle_of(view)]
        tasks.append(
            Message(
                "plan the battle in {place}",
                "plan {count} battles",
                place=battles[0].territory,
                count=len(battles),
            )
        )
    return listed(tasks, empty=Message("play cards or pass"))


def questions(view: View, known: Collection[str] = ()) -> list[Text]:
    """What is asked. The slots that are `known` come without their explanation."""
    decisions = decisions_for(view)
    asked = [text for s in view.slots for text in decisions[s].paragraphs(view, s not in known)]
    return [text for text in (*asked, place_in_turn(view)) if text]


def place_in_turn(view: View) -> Text:
    if Slot.MOVE not in view.slots or not view.setting.pace.simultaneous:
        return ""
    earlier = view.public.turn_order[: view.public.turn_order.index(view.me)]
    if not earlier:
        return Message("You act first.")
    return Message(
        "You act {ordinal}, after the {factions:and}.",
        ordinal=_ORDINALS[len(earlier) - 1],
        factions=[*map(view.setting.name, earlier)],
    )


def defaults(view: View, sheet: Sheet | None = None) -> Text:
    """What happens if the player sends nothing, as a verb phrase whose subject is "you"."""
    whole = order_sets.complete(view, sheet or {})
    unsaid = (Slot.CARDS, Slot.FIGHT) if stages.is_whole_turn(view) else (Slot.CARDS,)
    said = [
        DECISIONS[slot].nothing
        for slot, orders in whole.items()
        if isinstance(orders[0], Pass) and (slot not in unsaid or len(view.slots) == 1)
    ]
    given = [
        f'"{order_sets.text_of(each)}"' for each in whole.values() if not isinstance(each[0], Pass)
    ]
    if given:
        said.append(Message("order {orders}", orders=_actions(given)))
    return _actions(said)


def _actions(items: Sequence[object]) -> Text:
    """A list of things done. Some languages join these otherwise than a list of names."""
    if len(items) < 2:
        return listed(items)
    return Message("{actions} and {last}", actions=listed(items[:-1], "comma"), last=items[-1])


def sheet_lines(view: View, sheet: Sheet) -> list[tuple[Text, Text]]:
    """Each slot's title with its orders or its default, for a receipt."""
    lines: list[tuple[Text, Text]] = []
    for slot, orders in sorted(
        order_sets.complete(view, sheet).items(), key=lambda item: list(DECISIONS).index(item[0])
    ):
        decision, passes = decisions_for(view)[slot], isinstance(orders[0], Pass)
        if passes and (slot not in view.slots or not decision.question(view)):
            continue
        if slot is Slot.PLAN and stages.is_all_plans(view):
            lines += _plan_lines(view, sheet.get(slot, ()), orders)
            continue
        text = (passes and decision.nothing) or order_sets.text_of(orders).replace("\n", "; ")
        if slot not in sheet:
            text = Message("{orders} (the default)", orders=text)
        lines.append((decision.title, text))
    return lines


def _plan_lines(
    view: View, given: Sequence[Order], whole: Sequence[Order]
) -> list[tuple[Text, Text]]:
    planned = [each.battle for each in plan_sets.by_battle(view, given)]
    lines: list[tuple[Text, Text]] = []
    for battle, orders in plan_sets.by_battle(view, whole):
        text: Text = order_sets.text_of(orders).replace("\n", "; ")
        text = text if battle in planned else Message("{orders} (the default)", orders=text)
        lines.append((DECISIONS[Slot.PLAN].title, text))
    return lines


def cost_text(view: View, sheet: Sheet) -> Text:
    """What the orders cost. Empty if they are free, or if the cost is not certain."""
    if conditionals.choices_in(sheet):
        return ""
    spice = view.mine.spice
    cost = spice + _AMPLE - stages.marching_view(view, sheet, income=_AMPLE).mine.spice
    ship, _, free = split_shipment(view, sheet.get(Slot.SHIP, ()))
    if ship and ship.to:
        cost += max(0, ship.count - free) * view.pack.prices.shipping
    if not 0 < cost <= spice:
        return ""
    return Message("That costs {cost} spice, and leaves you {left}.", cost=cost, left=spice - cost)


def standings(view: View) -> list[Standing]:
    public = view.public
    held, score = strongholds_held(view.board, public), scores(view.pack, public)
    return [
        Standing(
            key,
            view.setting.name(key),
            each.spice,
            each.reserves,
            each.tanks,
            *view.hands[key],
            held[key],
            score[key],
            _stacks(each.forces),
            list(each.dead_leaders),
        )
        for key, each in ((key, public.holdings[key]) for key in public.turn_order)
    ]


def _stacks(by_place: dict[str, int]) -> list[Text]:
    return [Message("{count} in {place}", count=n, place=p) for p, n in sorted(by_place.items())]


def storm_path(view: View) -> list[int]:
    """The sectors that the next storm can hit."""
    steps = max(view.pack.longest_storm, *(f for f in (0, *view.pack.die) if isinstance(f, int)))
    return [view.public.storm, *view.board.swept(view.public.storm, steps)]


def conditions(view: View) -> list[Text]:
    """Sentences on the round, storm, spice, empty strongholds and coming battles."""
    public, board, setting = view.public, view.board, view.setting
    now = {"round": public.round, "last": view.pack.rules.rounds, "sector": public.storm}
    lines: list[Text] = [
        Message("Round {round} of {last}. The storm is in sector {sector}.", **now)
    ]
    if goes_on := public.round < now["last"] and public.phase is not Phase.OVER:
        lines[0] = Message(
            "Round {round} of {last}. The storm is in sector {sector}, "
            "and can reach sector {reach} next round.",
            reach=storm_path(view)[-1],
            **now,
        )
    if public.storm_steered_by:
        who = the_faction(setting, public.storm_steered_by)
        lines.append(Message("{who:cap} have secretly set the next storm.", who=who))
    piles = [pile(place, spice) for place, spice in sorted(public.spice.items())]
    lines.append(Message("Spice: {amounts}.", amounts=listed(piles)))
    if view.top_discards.get("spice") in view.pack.spice_sites and goes_on:
        sites = listed(view.pack.spice_sites[view.top_discards["spice"]])
        lines.append(Message("A worm next round would strike {places}.", places=sites))
    if empty := [_with_storm(view, s) for s in board.strongholds if not view.occupants(s)]:
        lines.append(Message("Empty strongholds: {places:and}.", places=empty))
    for battle in public.battles:
        sides = against(
            *(troops(setting, view.forces_on(s, battle.ground), s) for s in battle.sides)
        )
        lines.append(
            Message("Battle to come in {place}: {sides}.", place=battle.territory, sides=sides)
        )
    return lines


def _with_storm(view: View, place: str) -> Text:
    stormy = view.board.sector_of[place] == view.public.storm
    return Message("{place} (under the storm)", place=place) if stormy else place


def _destination(view: View, place: str) -> Message:
    board = view.board
    facts = [
        Message("{count} yours", count=n) if f == view.me else troops(view.setting, n, f)
        for f, n in view.occupants(board.territory_of[place]).items()
    ]
    if place in view.public.spice:
        facts.insert(0, Message("{amount} spice", amount=view.public.spice[place]))
    exposed = board.terrain(place) is Terrain.SAND and not view.has(Trait.SURVIVES_STORM)
    exposed &= view.public.round < view.pack.rules.rounds
    if exposed and board.sector_of[place] in storm_path(view):
        facts.append(Message("in the storm's path"))
    return Message("{place} ({facts:comma})", place=place, facts=facts or [Message("empty")])


def within_reach(view: View) -> list[Text]:
    """From each of this seat's stacks, the strongholds, spice and rivals that it can get to."""
    if Slot.MOVE not in view.slots:
        return []
    board, public = view.board, view.public
    lines: list[Text] = []
    targets = {*board.strongholds, *public.spice}
    targets.update(place for rival in view.rivals for place in public.holdings[rival].forces)
    stacks = dict(view.mine.forces)
    marching = stages.marching_view(view, {}) if stages.is_whole_turn(view) else view
    if most_deployed(marching):
        stacks.setdefault(board.sink, 0)
    for place, count in sorted(stacks.items()):
        reach = board.reach(place, public.storm, view.pack.rules.move_range)
        elsewhere = targets.intersection(reach).difference(board.ground(place, public.storm))
        found = [_destination(view, each) for each in sorted(elsewhere)]
        nothing = Message("only open ground") if reach else Message("nowhere, because of the storm")
        there = forces(count) if count else Message("once you deploy")
        values = {"place": place, "forces": there, "places": found or [nothing]}
        lines.append(Message("From {place} ({forces}): {places:semicolon}.", **values))
    if view.has(Trait.SHIPS) and Slot.SHIP in view.slots:
        storm = Message("sector {sector} (the storm)", sector=public.storm)
        closed = sorted(closed_territories(view))
        stormy = (s for s in board.strongholds if board.sector_of[s] == public.storm)
        barred = [storm, *(_with_storm(view, place) for place in stormy)]
        barred += [*(Message("{place} (two rivals)", place=place) for place in closed)]
        lines.append(Message("You can ship anywhere but {places:and}.", places=barred))
    return lines


def _bears_on(view: View, card: str) -> bool:
    """Whether what a market card does matters to the open decision."""
    phase = timing_of(view.pack.market_cards[card]).phase
    now = Phase.REVIVAL if view.public.phase is Phase.GAIN_CARDS else view.public.phase
    return Slot.MOVE in view.slots or phase in (now, view.public.phase)


def secrets(
    view: View, in_full: bool = True, drawn: Collection[str] = ()
) -> list[tuple[Text, list[Text]]]:
    """The player's cards and traitors, as headings with their lines.

    `in_full` adds the leaders, and describes even the market cards that are of no use now.
    Those just `drawn` are always described.
    """
    held, pack = view.secrets, view.pack
    leaders = view.setting.factions[view.me].leaders
    living = (
        Message("{leader:both} {strength}", leader=n, strength=s)
        for n, s in leaders.items()
        if n not in view.mine.dead_leaders
    )
    owners = {name: each.name for each in view.setting.factions.values() for name in each.leaders}
    traitors = [
        Message("{leader} (yours, so safe)", leader=n)
        if n in leaders
        else Message("{leader} ({faction})", leader=n, faction=owners[n])
        for n in held.traitors
    ]
    battle = [with_kind(pack, name) for name in held.battle_cards]
    market: list[Text] = [
        Message("{card:both} ({kind})", card=name, kind=describe(pack.market_cards[name]))
        if in_full or name in drawn or _bears_on(view, name)
        else name
        for name in held.market_cards
    ]
    sections: list[tuple[Text, list[Text]]] = [
        (Message("Battle cards"), battle),
        (Message("Market cards"), market),
        (Message("Traitors"), [listed(traitors, "comma")] if traitors else []),
        (Message("Leaders"), [listed(living)] * in_full),
    ]
    for key, cards in held.hands_seen.items():
        heading = Message("Seen this round in the {faction} hand", faction=view.setting.name(key))
        sections.append((heading, [with_kinds(pack, cards)]))
    if held.next_storm is not None:
        storm = Message(
            "You have set it to {count} sector.",
            "You have set it to {count} sectors.",
            count=held.next_storm,
        )
        sections.append((Message("Next storm"), [storm]))
    return [(heading, lines) for heading, lines in sections if lines]
