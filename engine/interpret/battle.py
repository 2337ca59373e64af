"""What a text could mean in the battle phase, above all as a plan."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import product

from engine.decisions.base import Sheet
from engine.decisions.planning import MakePlan, free_leaders, held_as
from engine.effects import timing_of
from engine.interpret import before_battle
from engine.interpret.card_plays import is_held_back
from engine.interpret.clauses import PARTS, Clause, Mood
from engine.interpret.meanings import Meanings, battles_in_order, left_over
from engine.interpret.tags import Amount, Piece, Tag
from engine.messages import Message
from engine.orders.types import Order, Plan, Play, Slot
from engine.state import Battle
from engine.traits import Use
from engine.view import View

_USE_OF = {Tag.WEAPON: Use.WEAPON, Tag.DEFENSE: Use.DEFENSE}
_NOTHING = (Tag.NOT, Tag.NONE)


def battle_meanings(view: View, clauses: list[Clause], standing: Sheet) -> Meanings:
    before, found = Meanings(), Meanings()
    if before_battle.is_undecided(view, Slot.VOICE):
        before_battle.read_voice(view, clauses, before, standing.get(Slot.VOICE, ()))
    if before_battle.is_undecided(view, Slot.ASK):
        before_battle.read_prescience(view, clauses, before, standing.get(Slot.ASK, ()))
    if view.me in view.public.choosing:
        before_battle.read_battle_order(view, clauses, found)
    found.add(before.candidates)
    found.doubt = found.doubt or before.doubt
    battles = battles_in_order(view, found.candidates[0])
    for battle, run in zip(battles, _by_battle(view, clauses), strict=False):
        plan = _PlanDraft(view, battle, Meanings())
        if battle is battles[0]:
            plan.start_from(standing, run)
        if plans := plan.read(run):
            found.add(plans)
            found.doubt = found.doubt or plan.found.doubt
    return found


def _by_battle(view: View, clauses: list[Clause]) -> list[list[Clause]]:
    """A second plan begins where, after a leader, another battle is named."""
    runs: list[list[Clause]] = [[]]
    seen: list[Battle] = []
    has_leader = False
    for clause in clauses:
        places = clause.all(Tag.PLACE, Tag.FACTION) if clause.is_meant else []
        named = before_battle.battles_named(view, places)
        if len(named) == 1:
            if has_leader and seen and named[0] is not seen[-1]:
                runs, has_leader = [*runs, []], False
            seen.append(named[0])
        has_leader |= clause.is_meant and clause.has(Tag.LEADER, Tag.DIAL)
        runs[-1].append(clause)
    return runs


@dataclass
class _PlanDraft:
    """Each part holds its alternatives. An empty list is a part that was not spoken of."""

    view: View
    battle: Battle
    found: Meanings
    dials: list[Amount] = field(default_factory=list)
    leaders: list[str] = field(default_factory=list)
    cards: dict[Use, list[str | None]] = field(
        default_factory=lambda: {Use.WEAPON: [], Use.DEFENSE: []}
    )
    worthless: list[str] = field(default_factory=list)
    plays: list[Play] = field(default_factory=list)
    reveals: bool = True
    # Whether the text has said anything of a plan, and whether it amends one.
    spoken: int = 0
    amends: bool = False
    is_dialled: bool = False
    # The leaders that "my best" could mean, and the parts that were given no name or a strange one.
    ranked: list[str] = field(default_factory=list)
    unnamed: set[Use] = field(default_factory=set)
    unknown: dict[Use, str] = field(default_factory=dict)

    # Every leader and card in the text. One that cannot be played gives way to one that can.
    named: set[str] = field(default_factory=set)

    def start_from(self, standing: Sheet, clauses: list[Clause]) -> None:
        """A text that lacks the leader or the dial amends the plan that stands, or the example."""
        orders = list(standing.get(Slot.PLAN, ()))
        meant = [clause for clause in clauses if clause.is_meant]
        if (
            any(c.has(Tag.EXAMPLE, Tag.DEFAULT) and not c.has(Tag.NOT) for c in clauses)
            and Slot.PLAN in self.view.slots
        ):
            orders = MakePlan().example(self.view)
        elif any(c.has(Tag.LEADER) for c in meant) and any(c.has(Tag.AMOUNT) for c in meant):
            is_change = meant[0].corrects or any(c.has(Tag.UNCHANGED) for c in clauses)
            orders = orders if is_change else []
        if orders and isinstance(plan := orders[0], Plan):
            self.dials, self.leaders = [Amount(plan.dial)], [plan.leader] if plan.leader else []
            self.cards = {Use.WEAPON: [plan.weapon], Use.DEFENSE: [plan.defense]}
            self.plays = [order for order in orders if isinstance(order, Play)]
            self.reveals, self.amends = plan.reveal_traitor, True

    def read(self, clauses: list[Clause]) -> list[list[Order]]:
        label: Piece | None = None
        self.named = {
            n for c in clauses for p in c.all(Tag.LEADER, Tag.BATTLE_CARD) for n in p.names
        }
        were_used = [clause.used for clause in clauses]
        for clause, following in zip(clauses, [*clauses[1:], None], strict=False):
            spoken = self.spoken
            if clause.tags == {Tag.MARKET_CARD} and following and _is_refused(following):
                continue
            if clause.is_meant and clause.has(Tag.TRAITOR):
                self.reveals &= not clause.has(Tag.NOT, Tag.KEEP) or clause.has(Tag.IF)
                if not clause.has(Tag.AMOUNT, Tag.BATTLE_CARD):
                    continue
            if clause.is_meant and clause.pieces:
                self.take(clause, label if clause.opener.tag is not Tag.AND else None)
            clause.used |= self.spoken > spoken
            ends = clause.pieces[-1:]
            is_heading = ends and not clause.has(Tag.AMOUNT, Tag.LEADER, Tag.BATTLE_CARD, *_NOTHING)
            label = (
                ends[0] if is_heading and ends[0].tag in (*PARTS, Tag.FORCES, Tag.CARD) else None
            )
        if not self.is_plan(clauses):
            for clause, used in zip(clauses, were_used, strict=True):
                clause.used = used
            return []
        for clause in (c for c in clauses if c.mood in (Mood.STATEMENT, Mood.ABOUT_OTHERS)):
            self.take_remark(clause)
        return self.orders()

    def is_plan(self, clauses: list[Clause]) -> bool:
        """One name or number in a chat is no plan."""
        used = [clause for clause in clauses if clause.used and clause.pieces]
        is_brief = sum(clause.unknown_words for clause in clauses) < 2
        is_pointed = any(c.has(*PARTS, Tag.PLAY, Tag.SEND, Tag.CORRECTION) for c in used)
        is_pointed |= (
            bool(self.leaders)
            and any(c.has(Tag.AMOUNT) for c in clauses)
            and any(c.has(Tag.BATTLE_CARD) for c in clauses)
        )
        is_asked = Slot.PLAN in self.view.slots
        is_chat = not (self.leaders and self.dials) and not is_pointed and not is_brief
        is_begun = self.leaders or (self.is_dialled and any(c.has(Tag.DIAL) for c in clauses))
        if is_chat or not (is_asked or self.amends or is_begun):
            return False
        if (
            any(c.has(Tag.YOU, Tag.FACTION) for c in clauses)
            and not self.leaders
            and not self.is_dialled
            and not self.amends
        ):
            return False
        return self.spoken > 1 or (self.spoken == 1 and is_asked and (is_brief or is_pointed))

    def take(self, clause: Clause, heading: Piece | None) -> None:
        pieces = [
            *([heading] if heading else []),
            *(p for p in clause.pieces if p.tag is not Tag.MY or not clause.has(Tag.FOR)),
        ]
        tags = [None, None, *(piece.tag for piece in pieces), None, None]
        replaces = clause.corrects or self.amends
        for at, piece in enumerate(pieces):
            before, after = tags[at : at + 2][::-1], tags[at + 3 : at + 5]
            if piece is heading:
                continue
            match piece.tag:
                case Tag.AMOUNT:
                    self.take_amount(clause, piece, before, after, replaces)
                case Tag.LEADER:
                    self.take_leader(clause, piece, before, replaces)
                case Tag.BATTLE_CARD | Tag.KIND:
                    self.take_card(clause, piece, before, after, replaces)
                case Tag.MARKET_CARD:
                    self.take_play(clause, piece)
                case Tag.WEAPON | Tag.DEFENSE:
                    self.take_unnamed(clause, _USE_OF[piece.tag], before, after)
                case Tag.NONE | Tag.NOT | Tag.PASS if before[0] in _USE_OF and after[0] is None:
                    self.cards[_USE_OF[before[0]]] = [None]
                case Tag.NONE | Tag.PASS if Tag.DIAL in (before[0], *after) or before[0] in (
                    Tag.FORCES,
                    Tag.PAY,
                ):
                    self.set_dial(Amount(0), True, replaces)
                case Tag.NOT if after[0] is Tag.FORCES or _spends_none(tags[at + 3 : at + 6]):
                    self.set_dial(Amount(0), True, replaces)
                case Tag.NOT if after == [Tag.DIAL, None] and not self.is_dialled:
                    self.set_dial(Amount(0), True, replaces)
                case Tag.CARD if before[0] in _NOTHING and "market" not in piece.text.lower():
                    self.cards = {
                        u: [None] if replaces or not c else c for u, c in self.cards.items()
                    }
                case Tag.LEAD if before[0] in (Tag.BEST, Tag.WORST) and not self.leaders:
                    self.take_ranked(max if before[0] is Tag.BEST else min)
                case Tag.LEAD if before[0] in (Tag.MY, Tag.ONE) and not clause.has(Tag.LEADER):
                    self.spoken += not self.leaders

    def take_amount(
        self,
        clause: Clause,
        piece: Piece,
        before: list[Tag | None],
        after: list[Tag | None],
        replaces: bool,
    ) -> None:
        amount, strength = piece.amount, self.view.pack.strength
        is_labelled = Tag.DIAL in (*before, *after[:1]) or after == [Tag.AT, Tag.DIAL]
        is_labelled |= before[0] is Tag.PAY or after[:1] == [Tag.FORCES] or before[0] is Tag.FORCES
        if before[1] is Tag.NOT and before[0] in (Tag.PAY, Tag.DIAL, Tag.SEND):
            if self.view.forces_on(self.view.me, self.battle.ground) == 1:
                self.set_dial(Amount(0), True, replaces)  # "don't spend my last guy"
            return
        if after == [Tag.OF, Tag.THEM] and not is_labelled and self.amends and self.spoken:
            return  # "the same cards, the two of them"
        standing = self.dials[0].number if self.amends and self.dials else None
        if standing is not None and amount.number and after[0] in (Tag.MORE, Tag.EXCEPT):
            change = amount.number if after[0] is Tag.MORE else -amount.number
            self.set_dial(Amount(max(0, standing + change)), True, True)
            return
        if before[0] in (Tag.KEEP, Tag.LEAVE) or (
            Tag.STAY in after and (self.is_dialled or not clause.unknown_words)
        ):
            is_open = all(dial.number is None for dial in self.dials)
            if amount.number is not None and (is_open or (self.amends and not self.spoken)):
                self.set_dial(Amount(None, Tag.ALL, amount.number), False, True)
            return
        counts_a_part = after[0] in (Tag.CARD, Tag.LEAD, Tag.WEAPON, Tag.DEFENSE)
        is_label = after[1] in (Tag.LEADER, Tag.BATTLE_CARD, Tag.KIND)
        if counts_a_part and piece.text.isalpha() and not is_label and before[0] is not Tag.DIAL:
            return
        is_strength = any(amount.number == strength[name] for name in self.leaders)
        if (
            is_strength
            and not is_labelled
            and clause.opener.text == "("
            and len(clause.pieces) == 1
        ):
            return
        if (
            amount.share is Tag.REST
            or before[0] in (Tag.AGAINST, Tag.MORE)
            or (before[0] is Tag.THEIR and not clause.has(Tag.LEADER, Tag.FORCES))
            or (after[0] is Tag.AGAINST and before[0] not in (Tag.WITH, Tag.LEADER, Tag.DIAL))
        ):
            return
        is_labelled |= clause.has(Tag.FORCES, Tag.DIAL) and len(clause.all(Tag.AMOUNT)) == 1
        is_only = (
            amount.number is not None
            and bool(self.leaders)
            and not self.dials
            and not clause.has(Tag.FACTION)
        )
        if is_labelled or is_only or clause.unknown_words < 3 or clause.has(Tag.LEADER):
            if (
                not is_labelled
                and is_strength
                and before[0] is Tag.LEADER
                and self.dials
                and not replaces
            ):
                return
            self.set_dial(amount, is_labelled, replaces)

    def set_dial(self, amount: Amount, is_labelled: bool, replaces: bool) -> None:
        """A number that is called the dial beats one that only stands there."""
        strengths = [Amount(self.view.pack.strength[name]) for name in self.leaders]
        vaguer = amount.number is None and any(dial.number is not None for dial in self.dials)
        is_aside = not replaces and (vaguer or (self.is_dialled and not is_labelled))
        if is_aside and not vaguer and amount not in (*strengths, *self.dials):
            self.found.ask(Message("You gave more than one number."))
        if not is_aside:
            kept = [
                d for d in self.dials if d.number is not None and d not in strengths and d != amount
            ]
            self.dials = [*([] if replaces else kept), amount]
        self.is_dialled |= is_labelled
        self.spoken += 1

    def take_leader(
        self, clause: Clause, piece: Piece, before: list[Tag | None], replaces: bool
    ) -> None:
        view = self.view
        own = [*view.setting.factions[view.me].leaders, *view.secrets.battle_cards]
        names = [name for name in piece.names if name in own]
        if set(names) & set(view.mine.dead_leaders) and before[0] is Tag.FOR:
            return
        free = free_leaders(view, view.me, self.battle.territory)
        if (
            names
            and not set(names) & {*free, *view.secrets.battle_cards}
            and self.named & set(free)
        ):
            return
        if not names and (before[0] is Tag.LEAD or piece.names[0] in view.pack.battle_cards):
            names = list(piece.names[:1])
        if is_held_back(clause, piece):
            self.leaders = [name for name in self.leaders if name not in names]
        elif names and not (
            self.leaders and (piece.weak or clause.unknown_words > 1) and not replaces
        ):
            is_old = replaces and names == self.leaders and len(clause.all(Tag.LEADER)) > 1
            if not is_old and not (clause.has(Tag.OR) and replaces):
                self.leaders = list(dict.fromkeys([*([] if replaces else self.leaders), *names]))
            self.spoken += 1
            if len(self.leaders) > len(names):
                self.found.ask(Message("You named more than one leader."))

    def take_ranked(self, pick: Callable[[Iterable[int]], int]) -> None:
        """ "My best leader"."""
        free = free_leaders(self.view, self.view.me, self.battle.territory)
        strength = self.view.pack.strength
        self.ranked = [n for n in free if strength[n] == pick(strength[each] for each in free)]
        self.spoken += 1

    def take_card(
        self,
        clause: Clause,
        piece: Piece,
        before: list[Tag | None],
        after: list[Tag | None],
        replaces: bool,
    ) -> None:
        cards, hand = self.view.pack.battle_cards, self.view.secrets.battle_cards
        is_theirs = before[0] is Tag.THEIR and (
            not self.leaders
            or piece.tag is Tag.KIND
            or piece.names[0] not in hand
            or Tag.AGAINST in before
            or clause.has(Tag.FORBID)
        )
        if is_theirs or (Tag.AGAINST in before and self.cards[Use.DEFENSE]):
            return
        label = _label(before, after)
        names = list(piece.names)
        if piece.tag is Tag.KIND or (names[0] not in hand and Tag.AGAINST in before):
            defends = Tag.DEFENSE in (*before, after[0]) or Tag.AGAINST in before
            use, kind = Use.DEFENSE if defends else Use.WEAPON, names[0]
            if (
                after[0] is Tag.BATTLE_CARD
                or before[0] is Tag.BATTLE_CARD
                or clause.opener.text == "("
            ):
                return
            names = [n for n in held_as(self.view, use) if cards[n].kind == kind]
            if not names:
                self.found.ask(left_over(piece.text))
                return
        use = cards[names[0]].use
        if names[0] not in hand and self.named.intersection(held_as(self.view, use)):
            return
        if names[0] not in hand and after[0] is Tag.NOT and clause.unknown_words:
            return  # "a Snooper won't stop a bullet"
        if is_held_back(clause, piece):
            self.worthless = [name for name in self.worthless if name not in names]
            self.cards = {u: [n for n in held if n not in names] for u, held in self.cards.items()}
            self.spoken += self.amends
            return
        self.spoken += 1
        if use is Use.WORTHLESS and label is None:
            self.worthless += [name for name in names[:1] if name not in self.worthless]
            return
        use = label if use is Use.WORTHLESS and label else use
        earlier = [name for name in self.cards[use] if name]
        if not (replaces and names == earlier and clause.pieces[-1] is not piece):
            narrowed = [name for name in names if name in earlier]
            self.cards[use] = [*(narrowed or ([] if replaces else earlier) + names)]
        if len(self.cards[use]) > len(names) and not replaces:
            self.found.ask(Message("A plan has one weapon and one defense."))

    def take_unnamed(
        self, clause: Clause, use: Use, before: list[Tag | None], after: list[Tag | None]
    ) -> None:
        """ "No weapon", and "my weapon" where the card is not named."""
        if before[0] in _NOTHING or (before[0] is Tag.OR and clause.has(Tag.NOT)):
            self.cards[use] = [None]
            self.spoken += self.amends
        elif not self.cards[use] and not clause.has(
            Tag.BATTLE_CARD, Tag.KIND, Tag.THEIR, *_NOTHING
        ):
            is_verb = before[0] is Tag.LEADER and after[0] is None and use is Use.WEAPON
            if is_verb or before[0] in (Tag.MY, Tag.WITH, Tag.PLAY) or clause.opener.tag is Tag.AND:
                self.unnamed.add(use)
            elif after[0] is Tag.WORD or after[:2] == [Tag.STATE, Tag.WORD]:
                self.unknown[use] = " ".join(piece.text for piece in clause.pieces)

    def take_play(self, clause: Clause, piece: Piece) -> None:
        play = Play(piece.names[0])
        is_for_battle = timing_of(self.view.pack.market_cards[play.card]).slot is Slot.PLAN
        if is_held_back(clause, piece) or (
            piece.weak and not clause.has(Tag.PLAY, Tag.AMOUNT, Tag.LEADER) and clause.unknown_words
        ):
            self.plays = [each for each in self.plays if each != play]
            self.spoken += self.amends
        elif clause.has(Tag.PLAY) or (
            is_for_battle and play.card in self.view.secrets.market_cards
        ):
            twice = any(
                p.amount.number == 2 for p in clause.pieces[: clause.pieces.index(piece)][-1:]
            )
            twice &= self.view.secrets.market_cards.count(play.card) > 1
            self.plays = [each for each in self.plays if each != play] + [play] * (1 + twice)
            self.spoken += 1

    def take_remark(self, clause: Clause) -> None:
        """In a plan, "Stilgar has the Crysknife" gives him the card."""
        hand = self.view.secrets.battle_cards
        if clause.has(Tag.NOT, Tag.FACTION, Tag.BECAUSE, Tag.YOU, Tag.IF, Tag.KEEP, Tag.HEDGE):
            return
        acts = clause.has(Tag.PLAY, Tag.TAKE, Tag.SEND, Tag.WITH, Tag.ATTACK, *PARTS)
        if clause.has(Tag.OTHERS) and not (self.leaders and acts):
            return
        amounts = [piece.amount for piece in clause.all(Tag.AMOUNT)]
        if len(amounts) == 1 and not self.dials and not clause.has(Tag.ME):
            self.dials, clause.used = amounts, True
        for piece in clause.all(Tag.BATTLE_CARD):
            use = self.view.pack.battle_cards[piece.names[0]].use
            if piece.names[0] in hand and use in self.cards and not self.cards[use]:
                self.cards[use], clause.used = [*piece.names], True
        for piece in clause.all(Tag.LEADER) if not self.leaders else ():
            self.take_leader(clause, piece, [None], False)

    def orders(self) -> list[list[Order]]:
        view, battle = self.view, self.battle
        most = view.forces_on(view.me, battle.ground)
        dials = [dial for amount in self.dials for dial in amount.out_of(most)]
        if not dials or any(amount.share is Tag.VAGUE for amount in self.dials):
            self.found.ask(Message("A plan needs a dial: the number of forces that you will lose."))
            dials = [*range(1, most + 1), 0]
        leaders: list[str | None] = [*(self.leaders or self.ranked)]
        if not leaders:
            leaders = [*free_leaders(view, view.me, battle.territory)] or [None]
            if leaders[1:]:
                self.found.ask(Message("You did not say which leader fights."))
        for use, words in self.unknown.items():
            if not self.cards[use]:
                self.found.ask(left_over(words))
        for use in (*self.unnamed, *self.unknown):
            self.cards[use] = self.cards[use] or [*held_as(view, use)]
        for name in self.worthless:
            empty = [use for use, held in self.cards.items() if not held]
            if not empty:
                self.found.ask(left_over(name))
            self.cards |= {use: [name] for use in empty[:1]}
        weapons, defenses = (held or [None] for held in self.cards.values())
        return [
            [Plan(dial, leader, weapon, defense, reveal_traitor=self.reveals), *self.plays]
            for dial, leader, weapon, defense in product(
                dict.fromkeys(dials), leaders, weapons, defenses
            )
        ]


def _is_refused(answer: Clause) -> bool:
    """Whether a clause is the "no" of "Reinforcements: no"."""
    return answer.opener.tag is Tag.COLON and answer.has(*_NOTHING, Tag.KEEP)


def _spends_none(after_not: list[Tag | None]) -> bool:
    """ "Not spending any troops", "won't risk anyone"."""
    return after_not[0] in (Tag.PAY, Tag.DIAL, Tag.SEND, Tag.PLAY) and (
        after_not[1:3] == [Tag.NONE, Tag.FORCES]
        or after_not[1:2] == [Tag.FORCES]
        or (after_not[0] is Tag.DIAL and after_not[1:2] == [Tag.NONE])
    )


def _label(before: list[Tag | None], after: list[Tag | None]) -> Use | None:
    """The part that a card is said to be: "weapon Kulon", or "Kulon as my defense"."""
    links = (Tag.FOR, Tag.AT, Tag.TO, Tag.BECAUSE, Tag.MY)
    if before[0] in _USE_OF and not (
        before[1] in links and after[0] in links and after[1] in _USE_OF
    ):
        return _USE_OF[before[0]]
    named = after[1] if after[0] in links else after[0] if after[1] is not Tag.BATTLE_CARD else None
    return _USE_OF.get(named) if named else None
