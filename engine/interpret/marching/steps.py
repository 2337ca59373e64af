"""Sort a turn's drafts into its steps, applying passes and changes of mind on the way."""

from dataclasses import dataclass, field, replace

from engine.decisions.base import Sheet
from engine.interpret.clauses import Clause, Mood
from engine.interpret.marching.drafts import Draft, Mention
from engine.interpret.meanings import left_over
from engine.interpret.tags import Amount, Piece, Tag
from engine.messages import Text
from engine.orders.types import Move, Ship, Slot, Spot
from engine.traits import Trait
from engine.view import View

_MOST_STEPS = 4
# All that a deployment without a verb may be made of, as in "5 more in".
_BARE = {Tag.AMOUNT, Tag.AT, Tag.TO, Tag.MORE, Tag.FORCES, Tag.PLACE, Tag.NOW, Tag.FREE, Tag.MY}
_BARE |= {Tag.RESERVE, Tag.CORRECTION, Tag.YES, Tag.SIGN_OFF, Tag.MARKET_CARD, Tag.WITH, Tag.FIRST}


@dataclass
class Steps:
    """Each of `steps` lists the drafts that it could be. `left` says how many stay behind."""

    view: View
    standing: Sheet
    steps: list[list[Draft]] = field(default_factory=list)
    passed: set[Slot] = field(default_factory=set)
    left: Draft | None = None
    used: list[Clause] = field(default_factory=list)
    doubt: Text | None = None
    _scratched: Draft | None = None

    @property
    def drafts(self) -> list[Draft]:
        return [step[0] for step in self.steps]

    def read(self, drafts: tuple[Draft, ...]) -> "Steps":
        for draft in drafts:
            if self._sort(draft, is_alone=len(drafts) == 1):
                self.used += draft.clauses
        if self.steps[_MOST_STEPS:]:
            self.doubt = left_over(self.drafts[-1].words)
            del self.steps[_MOST_STEPS:]
        # Shipping comes first by the rules, but "all" means those there when it was written.
        if not any(amount.share for draft in self.drafts for amount in draft.amounts):
            self.steps.sort(key=lambda step: step[0].verb is not Tag.SHIP)
        return self

    def _sort(self, draft: Draft, is_alone: bool) -> bool:
        """Make a draft a step, a change to one, or a pass. Returns whether it was of any use."""
        is_bare = is_alone and not (draft.unknown_words or draft.has_verb or draft.is_whole)
        is_remark = (
            not draft.amounts
            and not draft.has_goal
            and bool(draft.unknown_words)
            and not draft.has_verb
            and Tag.CORRECTION not in draft.tags
        )
        changes = (
            (draft.amounts or draft.places)
            and not is_remark
            and (draft.clauses[0].corrects or is_bare)
        )
        if draft.stops:
            return self._refuse(draft)
        if is_remark and not draft.places[1:] and not draft.tags & {Tag.FORCES, Tag.STACK}:
            return False
        if (changes and self._amend(draft)) or self._is_said_again(draft):
            return True
        if self._is_step(draft):
            self.steps.append([draft])
        elif self._is_left_over(draft):
            self.doubt = self.doubt or left_over(draft.words)
        else:
            return False
        return True

    def _is_said_again(self, draft: Draft) -> bool:
        """Whether it adds nothing to a step, as in "... and take Carthag"."""
        named = {mention.piece.names for step in self.drafts for mention in step.places}
        is_known = all(m.piece.names in named or m.piece.tag is Tag.THERE for m in draft.places)
        is_same = any(
            draft.amounts == s.amounts and draft.verb in (None, s.verb) for s in self.drafts
        )
        if draft.amounts:
            ends = [[m.piece.names for m in each.places[-1:]] for each in (draft, *self.drafts)]
            return (
                is_same
                and bool(draft.places)
                and is_known
                and ends[0] in ends[1:]
                and not draft.places[1:]
                and not draft.places[0].leads
            )
        is_new = draft.verb is not None and draft.verb not in [step.verb for step in self.drafts]
        is_own = draft.tags & {Tag.THEM, Tag.FORCES, Tag.STACK} or draft.places[1:] or is_new
        return bool(draft.places) and is_known and not is_own

    def _is_step(self, draft: Draft) -> bool:
        may_deploy = self.view.has(Trait.DEPLOYS) and not any(
            s.verb is Tag.SHIP for s in self.drafts
        )
        pays = draft.price and (draft.has_verb or draft.tags & {Tag.PAY, Tag.FORCES})
        is_counted = bool(draft.amounts or pays or draft.tags & {Tag.THEM, Tag.STACK})
        is_new = draft.verb is not None and draft.verb not in [step.verb for step in self.drafts]
        if draft.has_verb:
            is_marked = any(m.role in (Tag.TO, Tag.FROM) for m in draft.places)
            enters = (
                may_deploy
                and not self.steps
                and bool(draft.amounts)
                and Tag.SEND in draft.tags
                and draft.unknown_words < 2
            )
            points = bool(
                draft.spoken and draft.amounts and draft.tags & {Tag.THEIR, Tag.OTHERS, Tag.THEM}
            )
            if is_counted:
                return bool(draft.mentions or is_new or enters or points)
            is_curt = (
                is_new and not draft.unknown_words and not self.steps and Tag.ME not in draft.tags
            )
            return is_marked or is_curt or bool(draft.verb and draft.places)
        if is_counted and draft.places:
            if not draft.has_goal and draft.tags & {Tag.VIA, Tag.FACTION}:
                return False
            is_brief = draft.unknown_words < 3 and Tag.FACTION not in draft.tags
            if not draft.has_goal and (draft.unknown_words > 1 or Tag.THEIR in draft.tags):
                return False
            return is_brief or bool(
                draft.with_role(Tag.TO) or (Tag.FORCES in draft.tags and draft.unknown_words < 4)
            )
        is_number = any(
            a.number or (a.share in (Tag.ALL, Tag.REST) and draft.verb) for a in draft.amounts
        )
        if may_deploy and not self.steps and is_number:
            is_alone = all(c.tags <= _BARE for c in draft.clauses)
            return (
                draft.tags <= _BARE
                and is_alone
                and not any(c.has(Tag.WITH) and not c.has(Tag.MARKET_CARD) for c in draft.clauses)
            ) or (draft.verb is Tag.SHIP and draft.unknown_words < 2)
        return (draft.has_goal and draft.unknown_words < 3) or bool(
            is_counted and draft.mentions and not draft.unknown_words
        )

    def _is_left_over(self, draft: Draft) -> bool:
        is_exact = any(amount.number for amount in draft.amounts)
        if draft.clauses[0].mood is Mood.DOUBT and self.steps:
            return is_exact or bool(draft.places and not draft.unknown_words)
        if not draft.places and (Tag.FREE in draft.tags or not (self.steps or draft.has_verb)):
            return is_exact and draft.tags <= {Tag.AMOUNT, Tag.FORCES, Tag.SIGN_OFF}
        if is_exact and (draft.places or draft.has_verb or Tag.FORCES in draft.tags):
            return Tag.FACTION not in draft.tags and (bool(self.steps) or draft.unknown_words < 3)
        has_moved = any(s.verb is not Tag.SHIP for s in self.drafts[self.view.has(Trait.DEPLOYS) :])
        if draft.has_verb and draft.mentions and not has_moved:
            return bool(self.steps) or draft.unknown_words < 3
        is_bare = draft.tags <= _BARE and (is_exact or bool(draft.places))
        return is_bare and Tag.FREE not in draft.tags and Tag.MORE not in draft.tags

    def _refuse(self, draft: Draft) -> bool:
        """ "No shipment", "stay put", "leave 2 behind", "forget the move"."""
        if draft.stops in (Tag.LEAVE, Tag.STAY) and any(a.number for a in draft.amounts):
            self.left = draft
            return True
        fitting = [step for step in self.steps if _is_about(draft, step[0])]
        cancels = draft.stops is Tag.CANCEL or (draft.clauses[0].corrects and draft.has_verb)
        stays = draft.stops in (Tag.STAY, Tag.LEAVE) and Tag.RESERVE not in draft.tags
        verb = draft.verb or (Tag.MOVE if stays and draft.unknown_words < 3 else None)
        is_general = not (draft.places or draft.amounts or draft.tags & {Tag.MORE, Tag.FORCES})
        if cancels and not (draft.verb or draft.places):
            if not fitting or draft.tags & {Tag.WORD, Tag.MARKET_CARD, Tag.CARD, Tag.SPICE}:
                return False
            # What follows "scratch that" may name the order, and change only a part of it.
            self._scratched, verb = self.steps.pop()[0], fitting[-1][0].verb
        elif cancels and fitting:
            self.steps.remove(fitting[-1])
            self._scratched = None if draft.verb else fitting[-1][0]
        elif fitting and draft.verb and is_general:
            self.doubt = self.doubt or left_over(draft.words)
        elif cancels and draft.places:
            verb = next((s.verb for s in self._standing() if _is_about(draft, s)), None)
        if verb and (cancels or not draft.places or (stays and len(self.view.mine.forces) == 1)):
            self.passed.add(Slot.SHIP if verb is Tag.SHIP else Slot.MOVE)
        return verb is not None or cancels

    def _standing(self) -> list[Draft]:
        orders = [*self.standing.get(Slot.SHIP, ()), *self.standing.get(Slot.MOVE, ())]
        return [_as_draft(order) for order in orders if isinstance(order, Ship | Move)]

    def _amend(self, change: Draft) -> bool:
        """Put a correction into the order that it is about, in this text or in an earlier one."""
        if self._scratched and _may_be_same(change, self._scratched):
            self.steps.append([self._scratched])
            self.passed.discard(Slot.SHIP if self._scratched.verb is Tag.SHIP else Slot.MOVE)
            self._scratched = None
        earlier = [step for step in self.steps if _may_be_same(change, step[0])]
        earlier = [
            step for step in earlier if change.places and _is_about(change, step[0])
        ] or earlier
        if earlier:
            is_addition = change.clauses[0].opener.tag is Tag.THEN and change.is_whole
            if not is_addition:
                earlier[-1][:] = [_amended(draft, change) for draft in earlier[-1]]
            return not is_addition
        if change.is_whole and (change.verb or change.places[1:]):
            return False
        drafts = [draft for draft in self._standing() if _may_be_same(change, draft)]
        drafts = [draft for draft in drafts if change.places and _is_about(change, draft)] or drafts
        if drafts:
            self.steps.append([_amended(draft, change) for draft in drafts])
        return bool(drafts)


def ends_of(step: Draft) -> tuple[list[Mention], list[Mention]]:
    """Where the forces start and end, each as one mention or none. Those between are the way."""
    origins, goals = step.with_role(Tag.FROM)[:1], step.with_role(Tag.TO)[-1:]
    loose = [mention for mention in step.places if mention.role in (None, Tag.AT)]
    implied = [mention for mention in step.mentions if not mention.is_named][:1]
    if step.verb is Tag.SHIP and not origins:
        return [], goals or loose[:1] or implied
    if not origins and loose:
        is_subject = loose[0].leads and loose[0].role is Tag.AT and step.has_verb
        is_subject |= (
            loose[0].role is Tag.AT
            and bool(step.tags & {Tag.STACK})
            and step.verb is not Tag.SHIP
            and step.has_verb
        )
        comes_first = bool(implied) and step.mentions.index(loose[0]) < step.mentions.index(
            implied[0]
        )
        is_here = loose[0].piece.tag is Tag.THERE and goals and not loose[0].leads
        if (
            (goals and not is_here)
            or loose[1:]
            or is_subject
            or (comes_first and loose[0].role is Tag.AT and step.has_verb)
        ):
            origins = [loose.pop(0)]
    if not origins and not loose and step.with_role(Tag.TO)[1:] and step.verb is not Tag.SHIP:
        return [], goals
    return origins, goals or loose[-1:] or implied


def _kind(draft: Draft) -> Tag | None:
    return draft.verb or (Tag.MOVE if ends_of(draft)[0] else None)


def _is_about(draft: Draft, step: Draft) -> bool:
    named = {name for mention in step.places for name in mention.piece.names}
    is_same_place = all(named.intersection(mention.piece.names) for mention in draft.places)
    is_same_kind = draft.verb in (None, _kind(step)) or (_kind(step) is None and bool(draft.places))
    return is_same_place and is_same_kind


def _may_be_same(change: Draft, step: Draft) -> bool:
    return None in (_kind(change), _kind(step)) or _kind(change) is _kind(step)


def _amended(step: Draft, change: Draft) -> Draft:
    (origins, goals), (new_origins, new_goals) = ends_of(step), ends_of(change)
    if new_goals and origins and new_goals[0].piece.names == origins[0].piece.names:
        new_goals = []
    mentions = [replace(each, role=Tag.FROM) for each in new_origins or origins]
    mentions += [replace(each, role=Tag.TO) for each in new_goals or goals]
    amounts = change.amounts or step.amounts
    if Tag.MORE in change.tags and step.amounts and change.amounts:
        amounts = [Amount((step.amounts[0].number or 0) + (change.amounts[0].number or 0))]
    return replace(step, verb=step.verb or change.verb, amounts=amounts, mentions=mentions)


def _as_draft(order: Ship | Move) -> Draft:
    def mention(spot: Spot, role: Tag) -> Mention:
        piece = Piece(
            Tag.PLACE, spot.territory, 0, (spot.territory,), sector=spot.sector, is_whole=True
        )
        return Mention(piece, role)

    mentions = [mention(order.origin, Tag.FROM)] if isinstance(order, Move) else []
    mentions += [mention(order.to, Tag.TO)] if order.to else []
    verb = Tag.MOVE if isinstance(order, Move) else Tag.SHIP
    return Draft([], verb, True, [Amount(order.count, None if order.count else Tag.ALL)], mentions)
