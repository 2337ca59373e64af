"""The battle plan."""

from collections.abc import Sequence
from dataclasses import replace

from engine.card_names import with_kind, with_kinds
from engine.decisions.base import Choices, Decision, Sheet, check_held
from engine.decisions.before_battle import describe, fits
from engine.effects import timing_of
from engine.messages import Message, Text, forces, listed, sentences
from engine.orders.errors import Illegal
from engine.orders.grammar import PART_NAMES
from engine.orders.types import ANY_BATTLE, Order, Part, Plan, ShowFirst, Slot
from engine.state import Battle
from engine.traits import Use, kind_text
from engine.view import View

CARD_WITHOUT_PLAN = Message(
    "A card for a battle goes on the line below its plan: send both in one reply"
)
_NOT_EXPRESS = Message("That is for express pace, and here each plan is asked in its turn")


def battle_of(view: View) -> Battle:
    """The battle that this seat must plan now. A seer's next one may have begun beside it."""
    me = view.me
    for battle in view.public.battles:
        if battle.begun and me in battle.sides and (battle.seer != me or battle.planned):
            return battle
    raise LookupError("this seat has no battle to plan")


def free_leaders(view: View, faction: str, territory: str) -> list[str]:
    """Those alive, and not bound to another territory in this phase (rule 7.8)."""
    holdings = view.public.holdings[faction]
    return [
        leader
        for leader in view.setting.factions[faction].leaders
        if leader not in holdings.dead_leaders
        and holdings.fought_in.get(leader, territory) == territory
    ]


def held_as(view: View, *uses: Use) -> list[str]:
    cards, held = view.pack.battle_cards, []
    for name in view.secrets.battle_cards:
        if cards[name].use in uses and name not in held:
            held.append(name)
    return held


def allowed_weapons(view: View, battle: Battle) -> list[str | None]:
    """What a leader may carry under the Voice; None stands for no weapon (rule 7.5)."""
    weapons = held_as(view, Use.WEAPON, Use.WORTHLESS)
    if view.me not in battle.voiced:
        return [*weapons, None]
    use, kind = battle.voiced[view.me]
    named = [name for name in weapons if view.pack.battle_cards[name].kind == kind]
    if use:
        return [*named] or [*weapons, None]
    return [*(name for name in weapons if name not in named), None]


def armed(view: View, battle: Battle, dial: int, leader: str | None) -> Plan:
    """A plan with the best cards in hand for what this seat knows."""
    if leader is None:
        return Plan(dial)
    cards = view.pack.battle_cards
    seen = view.secrets.foreseen if battle.seer == view.me and battle.planned else None
    seen_kind = cards[seen].kind if isinstance(seen, str) and seen in cards else None
    stoppable = {card.kind for card in cards.values() if card.use is Use.DEFENSE}
    voiced = battle.voiced.get(battle.opponent(view.me))

    def weapon_rank(name: str | None) -> tuple[bool, ...]:
        kind = cards[name].kind if name else None
        stopped = battle.asked is Part.DEFENSE and kind == seen_kind
        return bool(kind) and not stopped, bool(kind) and kind not in stoppable, bool(name)

    def defense_rank(name: str | None) -> tuple[bool, ...]:
        kind = cards[name].kind if name else None
        expected = (battle.asked is Part.WEAPON and kind == seen_kind) or voiced == (True, kind)
        return bool(kind) and expected, bool(kind) and voiced != (False, kind), bool(name)

    weapon = max(allowed_weapons(view, battle), key=weapon_rank)
    defenses = [name for name in held_as(view, Use.DEFENSE, Use.WORTHLESS) if name != weapon]
    return Plan(dial, leader, weapon, max([*defenses, None], key=defense_rank))


def leaders_text(view: View, faction: str, territory: str) -> Text:
    return listed(f"{n} {view.pack.strength[n]}" for n in free_leaders(view, faction, territory))


def busy_leaders(view: View, territory: str) -> Text:
    """Why living leaders of this seat are missing from its list."""
    free = free_leaders(view, view.me, territory)
    busy = [n for n in view.mine.fought_in if n not in (*free, *view.mine.dead_leaders)]
    if not (busy := [name for name in busy if name in view.setting.factions[view.me].leaders]):
        return ""
    return Message("{leaders:and} fought elsewhere this round, so cannot here.", leaders=busy)


def battle_facts(view: View) -> list[Text]:
    """What the Voice, prescience and other factions there mean for the plan that is asked."""
    battle, parts = battle_of(view), list[Text]()
    name = view.setting.name(battle.opponent(view.me))
    for side, (use, kind) in battle.voiced.items():
        if side == view.me:
            parts.append(
                Message("By the Voice, you must use a {kind} weapon if able.", kind=kind_text(kind))
                if use
                else Message("By the Voice, you must use no {kind} weapon.", kind=kind_text(kind))
            )
        else:
            parts.append(
                Message(
                    "By the Voice, the {faction} must use a {kind} weapon if able.",
                    faction=name,
                    kind=kind_text(kind),
                )
                if use
                else Message(
                    "By the Voice, the {faction} must use no {kind} weapon.",
                    faction=name,
                    kind=kind_text(kind),
                )
            )
    if battle.asked and battle.seer != view.me:
        parts.append(
            Message(
                "The {faction} will see your {part} before they plan.",
                faction=name,
                part=PART_NAMES[battle.asked],
            )
        )
    elif battle.asked:
        seen = with_kind(view.pack, view.secrets.foreseen)
        parts.append(
            Message(
                "Prescience shows their {part}: {seen}.",
                part=PART_NAMES[battle.asked],
                seen=seen,
            )
        )
    parts += (
        Message(
            "The {faction} also wait to fight there, with {forces}.",
            faction=view.setting.name(third),
            forces=forces(count),
        )
        for third in view.rivals
        if third not in battle.sides and (count := view.forces_on(third, battle.ground))
    )
    return parts


class MakePlan(Decision):
    slot, rule = Slot.PLAN, "7.6"
    title, nothing = Message("Plan"), None

    def question(self, view: View) -> Text:
        battle = battle_of(view)
        sides = (view.me, battle.opponent(view.me))
        mine, theirs = (leaders_text(view, side, battle.territory) for side in sides)
        tie = Message("you win a tie") if battle.first == view.me else Message("they win a tie")
        parts = [
            Message(
                "Plan your battle in {battle}; {tie}.",
                battle=describe(view, battle),
                tie=tie,
            ),
            Message("Your leaders: {mine}. Theirs: {theirs}.", mine=mine, theirs=theirs),
            busy_leaders(view, battle.territory),
        ]
        return sentences(*parts, *battle_facts(view))

    def explanation(self, view: View) -> Text:
        return Message(
            "The dial is how many of your forces you spend: they die even if you win. The higher "
            "of dial plus living leader wins. The loser loses every force there, and the cards "
            "played. A weapon kills a leader who lacks the defense of its kind, and the winner "
            "gains each killed leader's strength in spice."
        )

    def paragraphs(self, view: View, explained: bool = True) -> list[Text]:
        return [self.question(view), *[self.explanation(view)] * explained]

    def choices(self, view: View) -> Choices:
        battle, cards = battle_of(view), view.pack.market_cards
        leaders: list[str | None] = [*free_leaders(view, view.me, battle.territory)]
        return {
            "territory": battle.territory,
            "opponent": battle.opponent(view.me),
            "most": view.forces_on(view.me, battle.ground),
            "leaders": [*(leaders or [None]), *held_as(view, Use.HERO)],
            "weapons": allowed_weapons(view, battle),
            "defenses": [*held_as(view, Use.DEFENSE, Use.WORTHLESS), None],
            "cards": [
                n for n in view.secrets.market_cards if timing_of(cards[n]).slot is Slot.PLAN
            ],
        }

    def default(self, view: View) -> list[Order]:
        """The best leader and cards, and a dial that tries to win and leave one force."""
        battle, strength = battle_of(view), view.pack.strength
        opponent = battle.opponent(view.me)
        leaders = free_leaders(view, view.me, battle.territory) or held_as(view, Use.HERO)
        leader = max(leaders, key=strength.__getitem__, default=None)
        rivals = free_leaders(view, opponent, battle.territory)
        against = view.forces_on(opponent, battle.ground) + max(
            [0, *map(strength.__getitem__, rivals)]
        )
        needed = against + (battle.first != view.me) - (strength[leader] if leader else 0)
        dial = max(0, min(needed, view.forces_on(view.me, battle.ground) - 1))
        return [armed(view, battle, dial, leader)]

    def example(self, view: View) -> list[Order]:
        return self.default(view)

    def check(self, view: View, orders: Sequence[Order], sheet: Sheet) -> list[Text]:
        plan = orders[0]
        if not isinstance(plan, Plan):
            if isinstance(plan, ShowFirst):
                raise Illegal(plan, _NOT_EXPRESS, None)
            raise Illegal(plan, CARD_WITHOUT_PLAN, "4.4")
        if len(orders) > 1:
            self.only([order for order in orders if isinstance(order, Plan)])
            check_held(view, orders)
        battle = battle_of(view)
        if plan.otherwise:
            raise Illegal(plan, _NOT_EXPRESS, None, replace(plan, otherwise=None))
        if plan.target is not ANY_BATTLE and not fits(view, plan.target, battle):
            reason = Message("You are asked to plan {battle}", battle=describe(view, battle))
            raise Illegal(plan, reason, self.rule)
        most = view.forces_on(view.me, battle.ground)
        if not 0 <= plan.dial <= most:
            reason = Message(
                "You have {forces} in this battle, so the dial is from 0 to {most}",
                forces=forces(most),
                most=most,
            )
            raise Illegal(plan, reason, self.rule, replace(plan, dial=most))
        self._check_leader(view, battle, plan)
        if plan.leader:
            self._check_cards(view, battle, plan)
        if plan.dial == most:
            return [
                Message(
                    "Even if you win, this dial leaves you no forces in {place}.",
                    place=battle.territory,
                )
            ]
        return []

    def _check_leader(self, view: View, battle: Battle, plan: Plan) -> None:
        free, leader = free_leaders(view, view.me, battle.territory), plan.leader
        if leader in free or (leader and leader in held_as(view, Use.HERO)):
            return
        best = max(free, key=view.pack.strength.__getitem__, default=None)
        nearest = replace(plan, leader=best) if best else Plan(plan.dial)
        if leader is None:
            if free:
                raise Illegal(
                    plan,
                    Message("You must play a leader: {leaders}", leaders=listed(free, "or")),
                    "7.7",
                    nearest,
                )
            if plan.weapon or plan.defense:
                raise Illegal(
                    plan, Message("Without a leader you play no battle cards"), "7.7", nearest
                )
        elif leader in view.mine.dead_leaders:
            raise Illegal(plan, Message("{leader} is in the tanks", leader=leader), "7.7", nearest)
        elif leader in view.mine.fought_in:
            reason = Message(
                "{leader} has fought in {place} in this phase",
                leader=leader,
                place=view.mine.fought_in[leader],
            )
            raise Illegal(plan, reason, "7.8", nearest)
        elif leader in view.pack.battle_cards:
            raise Illegal(plan, Message("You hold no {leader}", leader=leader), "7.7", nearest)
        else:
            raise Illegal(
                plan, Message("{leader} is not one of your leaders", leader=leader), "7.7", nearest
            )

    def _check_cards(self, view: View, battle: Battle, plan: Plan) -> None:
        hand = list(view.secrets.battle_cards)
        for name, use in ((plan.weapon, Use.WEAPON), (plan.defense, Use.DEFENSE)):
            if name is None:
                continue
            if name not in hand:
                held = with_kinds(view.pack, view.secrets.battle_cards)
                reason = Message(
                    "You hold no {card}; your battle cards: {cards}", card=name, cards=held
                )
                if name in view.secrets.battle_cards:
                    reason = Message(
                        "You hold no second {card}; your battle cards: {cards}",
                        card=name,
                        cards=held,
                    )
            elif view.pack.battle_cards[name].use not in (use, Use.WORTHLESS):
                reason = Message(
                    "{card} cannot be played as a {part}",
                    card=with_kind(view.pack, name),
                    part=PART_NAMES[use],
                )
            else:
                hand.remove(name)
                continue
            raise Illegal(plan, reason, self.rule, armed(view, battle, plan.dial, plan.leader))
        if view.me in battle.voiced and plan.weapon not in allowed_weapons(view, battle):
            demands, kind = battle.voiced[view.me]
            reason = Message("The Voice forbids you a {kind} weapon", kind=kind_text(kind))
            if demands:
                reason = Message(
                    "The Voice demands a {kind} weapon, and you hold one", kind=kind_text(kind)
                )
            raise Illegal(plan, reason, "7.5", armed(view, battle, plan.dial, plan.leader))
