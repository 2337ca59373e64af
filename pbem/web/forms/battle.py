"""Form fields for the order of battles, the Voice, prescience and the battle plan."""

from collections.abc import Iterable

from engine.card_names import battle_card_text
from engine.decisions import DECISIONS
from engine.decisions.before_battle import PickBattles, aimed_at, battles_for, describe, target_of
from engine.decisions.planning import battle_of
from engine.effects import Effect
from engine.messages import Message, Text, forces, sentences
from engine.orders.grammar import PART_NAMES
from engine.orders.types import ANY_BATTLE, Ask, Fight, Order, Part, Plan, Play, Slot, Target, Voice
from engine.pack import MarketCard
from engine.state import Battle
from engine.traits import kind_text
from engine.view import View
from pbem.web.forms.draft import Draft, numbers

_ORDINALS = (Message("First"), Message("Second"), Message("Third"))


def fight(draft: Draft) -> list[Order]:
    view = draft.view
    stood = PickBattles().ordered(view, draft.stood(Slot.FIGHT, Fight))
    left = {Fight(target_of(view, battle)): describe(view, battle) for battle in stood}
    before, orders = list(left), []
    for number in range(max(1, len(left) - 1) if view.setting.pace.parallel_battles else 1):
        label = _ORDINALS[number] if number < len(_ORDINALS) else Message("Then")
        orders.append(draft.choose(f"fight{number}", label, left, before[number]))
        del left[orders[-1]]
    return [*orders]


def _aims(view: View, slot: Slot) -> list[tuple[Battle, Target]]:
    battles = battles_for(view, slot)
    return [(each, target_of(view, each) if battles[1:] else ANY_BATTLE) for each in battles]


def voices(view: View, target: Target) -> dict[Voice | None, Text]:
    offer: dict[Voice | None, Text] = {None: Message("Do not use the Voice")}
    kinds = {kind: kind_text(kind) for kind in view.pack.weapon_kinds}
    offer |= {Voice(False, k, target): Message("Forbid {kind}", kind=n) for k, n in kinds.items()}
    offer |= {Voice(True, k, target): Message("Demand {kind}", kind=n) for k, n in kinds.items()}
    return offer


def asks(target: Target) -> dict[Ask | None, Text]:
    offer: dict[Ask | None, Text] = {None: Message("Ask nothing")}
    return offer | {Ask(p, target): Message("See their {part}", part=PART_NAMES[p]) for p in Part}


def voice(draft: Draft) -> list[Order]:
    view, orders = draft.view, []
    for number, (battle, target) in enumerate(_aims(view, Slot.VOICE)):
        said = aimed_at(view, draft.stood(Slot.VOICE, Voice), battle)
        stood, offer = said and Voice(said.use, said.kind, target), voices(view, target)
        orders.append(draft.choose(f"voice{number}", describe(view, battle), offer, stood))
    return [order for order in orders if order]


def ask(draft: Draft) -> list[Order]:
    view, orders = draft.view, []
    for number, (battle, target) in enumerate(_aims(view, Slot.ASK)):
        said = aimed_at(view, draft.stood(Slot.ASK, Ask), battle)
        stood = said and Ask(said.part, target)
        orders.append(draft.choose(f"ask{number}", describe(view, battle), asks(target), stood))
    return [order for order in orders if order]


def plan(draft: Draft) -> list[Order]:
    view, stood = draft.view, draft.stood(Slot.PLAN, Plan)[0]
    choices, pack = DECISIONS[Slot.PLAN].choices(view), view.pack
    draft.sections[-1].warnings = _warnings(view)
    dial = draft.choose("dial", Message("Dial"), numbers(0, choices["most"]), stood.dial, "chips")
    leaders = {
        n: Message("{leader} ({strength})", leader=n, strength=pack.strength[n])
        if n
        else Message("No leader")
        for n in choices["leaders"]
    }
    leader = draft.choose("leader", Message("Leader"), leaders, stood.leader)
    weapon = defense = None
    if leader:
        weapon = draft.choose(
            "weapon", Message("Weapon"), _cards(view, choices["weapons"]), stood.weapon
        )
        spent = weapon if view.secrets.battle_cards.count(weapon or "") == 1 else ""
        defenses = _cards(view, (name for name in choices["defenses"] if name != spent))
        defense = draft.choose("defense", Message("Defense"), defenses, stood.defense)
    plays = draft.play("plan", choices["cards"], draft.stood(Slot.PLAN, Play))
    theirs = view.setting.factions[choices["opponent"]].leaders
    held_back = any(name in theirs for name in view.secrets.traitors) and draft.tick(
        "no_traitor",
        Message("Hold back my traitor, even if they play that leader"),
        not stood.reveal_traitor,
    )
    bare = dial + sum(_bonus(pack.market_cards[play.card]) for play in plays)
    total = Message("Total: {total}.", total=bare)
    if leader and (strength := pack.strength[leader]):
        total = Message(
            "Total: {total}, or {less} if {leader} is killed.",
            total=bare + strength,
            less=bare,
            leader=leader,
        )
    left = Message("A win leaves you {forces} there.", forces=forces(choices["most"] - dial))
    draft.tally(sentences(total, left))
    return [Plan(dial, leader, weapon, defense, not held_back), *plays]


def _bonus(card: MarketCard) -> int:
    """What a market card adds to the battle total."""
    return card.amount if card.effect is Effect.REINFORCE else 0


def _warnings(view: View) -> list[Text]:
    """What the Voice and prescience mean for this plan. The form shows these as notices."""
    battle, seen = battle_of(view), view.secrets.foreseen
    lines: list[Text] = []
    for side, (use, kind) in battle.voiced.items():
        lines.append(
            {
                (True, True): Message(
                    "You must use a {kind} weapon if able.", kind=kind_text(kind)
                ),
                (True, False): Message("You must use no {kind} weapon.", kind=kind_text(kind)),
                (False, True): Message(
                    "They must use a {kind} weapon if able.", kind=kind_text(kind)
                ),
                (False, False): Message("They must use no {kind} weapon.", kind=kind_text(kind)),
            }[side == view.me, use]
        )
    if battle.asked and battle.seer == view.me:
        is_card = isinstance(seen, str) and seen in view.pack.battle_cards
        shown = _card(view, str(seen)) if is_card else Message("none") if seen is None else seen
        lines.append(Message("Their {part}: {seen}.", part=PART_NAMES[battle.asked], seen=shown))
    elif battle.asked:
        lines.append(Message("They will see your {part}.", part=PART_NAMES[battle.asked]))
    return lines


def _card(view: View, name: str) -> Text:
    card = view.pack.battle_cards[name]
    does = battle_card_text(card)
    return Message("{card} ({does})", card=name, does=does)


def _cards(view: View, names: Iterable[str | None]) -> dict[str | None, Text]:
    return {name: _card(view, name) if name else Message("None") for name in names}
