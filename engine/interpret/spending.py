"""What a text could mean for buying cards, reviving, and keeping a traitor."""

from itertools import product

from engine.decisions.base import Sheet
from engine.decisions.spending import ReviveForces, most_cards, revival_items
from engine.effects import Effect
from engine.interpret.card_plays import is_held_back
from engine.interpret.clauses import Clause
from engine.interpret.english import is_lament
from engine.interpret.meanings import Meanings, is_open, left_over, passes
from engine.interpret.tags import Amount, Piece, Tag
from engine.messages import Message
from engine.orders.types import FREE, Buy, Keep, Order, Play, Revive, Slot
from engine.view import View

_OF_REVIVAL = (Tag.REVIVE, Tag.FORCES, Tag.FREE, Tag.TANKS, Tag.LEAD, Tag.MARKET_CARD, Tag.RESERVE)
_EMPTIES = ("empty", "clear")
_DECLINES = (Tag.NOT, Tag.NONE, Tag.PASS, Tag.CANCEL, Tag.LEAVE, Tag.STAY)


def spending_meanings(view: View, clauses: list[Clause], standing: Sheet) -> Meanings:
    found, topics = Meanings(), _by_topic(view, clauses, standing)
    found.add([Keep(name)] for name in _traitors(view, topics[Slot.KEEP], found))
    found.add([order] for order in _purchases(view, topics[Slot.BUY], found))
    found.add(_Revival(view, found, standing).read(topics[Slot.REVIVE]))
    told = {p.amount for slot in (Slot.BUY, Slot.REVIVE) for c in topics[slot] for p in c.pieces}
    for clause in (c for c in topics[None] if not {p.amount for p in c.all(Tag.AMOUNT)} <= told):
        found.ask(Message("Is that number for cards to buy, or for forces to revive?"))
        numbers = [n for piece in clause.all(Tag.AMOUNT) for n in piece.amount.out_of(1)]
        found.add([order] for n in numbers for order in (Buy(n), Revive((n,))))
    return found


def _by_topic(
    view: View, clauses: list[Clause], standing: Sheet
) -> dict[Slot | None, list[Clause]]:
    """A clause that names no topic goes on with the one before. Under None, it could be either."""
    topics: dict[Slot | None, list[Clause]] = {
        s: [] for s in (Slot.KEEP, Slot.BUY, Slot.REVIVE, None)
    }
    asked = [slot for slot in (Slot.BUY, Slot.REVIVE) if slot in view.slots]
    asked = [slot for slot in asked if slot in standing] or asked
    topic = asked[0] if len(asked) == 1 else None
    for clause in (clause for clause in clauses if clause.is_meant):
        plays = clause.has(Tag.PLAY) and not clause.has(Tag.BUY)
        if Slot.KEEP in view.slots and clause.has(Tag.LEADER, Tag.TRAITOR):
            topics[Slot.KEEP].append(clause)
            continue
        travels = clause.has(Tag.SHIP, Tag.MOVE) and not clause.has(Tag.AMOUNT)
        is_on_the_map = travels or clause.has(Tag.PLACE)
        if is_on_the_map and not clause.has(Tag.CARD, Tag.LEADER, *_OF_REVIVAL):
            continue
        buys = clause.has(Tag.CARD) and not plays and not clause.has(Tag.MARKET_CARD, Tag.LEADER)
        is_extra = topic is Slot.REVIVE and clause.has(Tag.MORE)
        if buys or (
            clause.has(Tag.BUY) and not clause.has(*_OF_REVIVAL, Tag.LEADER) and not is_extra
        ):
            topic = Slot.BUY if is_open(view, Slot.BUY) or clause.has(Tag.BUY) else topic
        elif clause.has(*_OF_REVIVAL, Tag.LEADER) and not clause.has(Tag.PLACE):
            topic = Slot.REVIVE if is_open(view, Slot.REVIVE) else topic
        if topic or (asked and clause.has(Tag.AMOUNT) and _is_answer(clause)):
            topics[topic].append(clause)
    if topics[Slot.BUY] and not topics[Slot.REVIVE] and Slot.REVIVE in standing:
        topics[Slot.REVIVE], topics[None] = topics[None], []  # "make it four, and still no cards"
    return topics


def _is_answer(clause: Clause) -> bool:
    """Whether a clause is brief or pointed enough for its number or name to be an order."""
    pointed = (Tag.BUY, Tag.REVIVE, Tag.TAKE, Tag.CARD, Tag.FORCES, Tag.FREE, Tag.PAY, Tag.PLAY)
    return clause.unknown_words < 3 or (clause.has(*pointed) and clause.unknown_words < 8)


def _is_declined(clause: Clause, piece: Piece) -> bool:
    at = clause.pieces.index(piece)
    before = [each.tag for each in clause.pieces[:at] if each.tag in (*_DECLINES, Tag.EXCEPT)]
    if piece.tag is Tag.AMOUNT and {Tag.LEAD, Tag.LEADER} & {
        each.tag for each in clause.pieces[:at]
    }:
        return False  # "no leaders just 3 troops"
    stays = any(each.tag in (Tag.STAY, Tag.LAST) for each in clause.pieces[at + 1 : at + 3])
    stays |= [each.tag for each in clause.pieces[max(0, at - 2) : at]] == [Tag.KEEP, Tag.FOR]
    stays |= (
        piece.tag is Tag.LEADER
        and Tag.NOT in [each.tag for each in clause.pieces[at + 1 : at + 3]]
        and not clause.has(Tag.AMOUNT, Tag.FORCES, Tag.LEAD, Tag.CARD, Tag.MARKET_CARD)
    )
    return stays or bool(before and Tag.EXCEPT not in before) or before == [Tag.EXCEPT]


def _traitors(view: View, clauses: list[Clause], found: Meanings) -> list[str]:
    names: list[str] = []
    for clause in clauses:
        is_choice = _is_answer(clause) or clause.has(Tag.KEEP, Tag.TRAITOR)
        for piece in clause.all(Tag.LEADER) if is_choice else ():
            if not _is_declined(clause, piece):
                names, clause.used = [*(() if clause.corrects else names), *piece.names], True
    names = list(dict.fromkeys(names))
    if names[1:] and len({*names} & {*view.secrets.traitor_offer}) == 1:
        found.ask(Message("You named more than one leader."))
    return names


def _purchases(view: View, clauses: list[Clause], found: Meanings) -> list[Order]:
    most, price = most_cards(view), view.pack.prices.market_card
    counts: list[int] = []
    paid: list[int] = []
    declined = wanted = False
    for clause in filter(_is_answer, clauses):
        amounts = [p for p in clause.all(Tag.AMOUNT) if not _is_kept(clause, p)]
        numbers = [p for p in amounts if p.amount.number is not None] or amounts
        given = [n for p in numbers if not _is_declined(clause, p) for n in p.amount.out_of(most)]
        if clause.has(Tag.FORCES) and not clause.has(Tag.CARD, Tag.BUY):
            continue
        if any(p.amount.share is Tag.VAGUE for p in numbers) and not counts:
            wanted, given = True, []
        is_pointed = clause.has(Tag.BUY, Tag.CARD, Tag.TAKE) or not clause.unknown_words
        if given and (not counts or clause.corrects or is_pointed):
            is_loose = bool(counts) and numbers[0].amount.number is None
            counts = counts if is_loose else [*(() if clause.corrects else counts), *given]
        elif clause.has(*_DECLINES) and is_pointed and not clause.has(Tag.MORE, Tag.AMOUNT):
            declined = True
            counts = [] if clause.corrects and clause.has(Tag.BUY, Tag.CARD, Tag.NONE) else counts
        elif clause.has(Tag.BUY) and not clause.has(Tag.NOT):
            wanted = True
        for piece in clause.all(Tag.SPICE):
            if piece.amount != Amount() and not _is_kept(clause, piece):
                paid.append(min(most, piece.amount.out_of(view.mine.spice)[-1] // price))
        clause.used = (bool(counts or paid or declined or wanted) and is_pointed) or bool(given)
    if (
        not counts
        and paid[:1]
        and not paid[1:]
        and any(c.has(Tag.PAY, Tag.CARD, Tag.BUY) for c in clauses)
    ):
        counts = paid
    if counts:
        return [Buy(count) for count in dict.fromkeys(counts)]
    if wanted and not declined:
        if most > 1 or not any(c.has(Tag.CARD, Tag.ME, Tag.YES) for c in clauses):
            found.ask(Message("You did not say how many cards."))
        return [Buy(count) for count in range(1, max(1, most) + 1)]
    return passes(view, Slot.BUY) if declined else []


def _is_kept(clause: Clause, piece: Piece) -> bool:
    """ "keeping 3", "the other 3": what stays in the purse or the tanks."""
    at = clause.pieces.index(piece)
    before = clause.pieces[max(0, at - 2) : at]
    is_rest = piece.amount.share is Tag.REST and not clause.has(Tag.REVIVE, Tag.BUY, Tag.PAY)
    return is_rest or any(each.tag in (Tag.KEEP, Tag.LEAVE) for each in before)


def _not_spoken_of(stood: list[int | str], clauses: list[Clause]) -> list[int | str]:
    """A later reply about leaders leaves the forces as they were, and the other way round."""
    if any(c.has(*_DECLINES, Tag.MARKET_CARD) for c in clauses):
        return []
    of_leaders = any(c.has(Tag.LEADER, Tag.LEAD) for c in clauses)
    of_forces = any(c.has(Tag.AMOUNT, Tag.FREE, Tag.FORCES) for c in clauses)
    forces = [item for item in stood if isinstance(item, int) or item == FREE]
    return [item for item in stood if not (of_forces if item in forces else of_leaders)]


def _is_outcry(clause: Clause, clauses: list[Clause]) -> bool:
    """ "Jessica! Rude." mourns a leader, and revives nobody."""
    if not clause.has(Tag.LEADER) or clause.tags - {Tag.LEADER, Tag.NOT, Tag.WORD}:
        return False
    if any(map(is_lament, clause.pieces)):
        return True
    return clause.is_exclaimed and any(c.unknown_words or c.has(Tag.REVIVE) for c in clauses)


class _Revival:
    """`counts` are alternatives. `extra` are the forces "on top of" the free ones."""

    def __init__(self, view: View, found: Meanings, standing: Sheet) -> None:
        self.view, self.found, self.standing = view, found, standing
        self.counts: list[Amount] = []
        self.extra: int | None = None
        self.free = self.declined = self.wanted = False
        self.leaders: list[tuple[str, ...]] = []
        self.card: str | None = None
        self.heading: Tag | None = None
        self.price: Amount | None = None
        self.card_on: list[Piece] = []
        self.swapped = self.names_sort = self.is_aside = False

    def read(self, clauses: list[Clause]) -> list[list[Order]]:
        stood = revival_items(self.standing.get(Slot.REVIVE, ()))
        if any(c.has(Tag.FREE) for c in clauses) and not any(c.has(Tag.MORE) for c in clauses):
            stood = [item for item in stood if not isinstance(item, int)]
        adds = any(c.has(Tag.MORE) for c in clauses) and not any(c.has(Tag.FREE) for c in clauses)
        if adds or (clauses and clauses[0].corrects):
            self.start_from(stood)
        else:
            self.start_from(_not_spoken_of(stood, clauses))
        for at, clause in enumerate(clauses):
            if _is_outcry(clause, clauses):
                continue
            if _is_answer(clause) or clause.has(Tag.MARKET_CARD):
                before = self.state()
                self.is_aside = (
                    clause.opener.tag is Tag.AND
                    and at > 0
                    and clauses[at - 1].opener.text == "("
                    and bool(self.counts)
                    and self.counts[0].number != self.view.pack.rules.free_revivals
                )
                self.swapped = any(c.pieces[0].past for c in clauses[at + 1 : at + 2])
                self.find_card(clause, clauses[max(0, at - 1) : at + 3])
                self.take(clause)
                is_label = not clause.has(Tag.AMOUNT) and any(
                    c.opener.tag in (Tag.COLON, Tag.COMMA) and c.pieces[0].tag is Tag.AMOUNT
                    for c in clauses[at + 1 : at + 2]
                )
                self.heading = clause.pieces[0].tag if is_label and len(clause.pieces) < 3 else None
                clause.used |= self.state() != before
        return self.orders() if any(clause.used for clause in clauses) else []

    def state(self) -> object:
        lists = (self.counts[:], self.leaders[:], self.card_on[:])
        return lists, self.price, self.extra, self.free, self.declined, self.wanted, self.card

    def start_from(self, items: list[int | str]) -> None:
        self.free = FREE in items
        self.counts = [Amount(item) for item in items if isinstance(item, int)]
        self.leaders = [(item,) for item in items if isinstance(item, str) and item != FREE]

    def find_card(self, clause: Clause, near: list[Clause]) -> None:
        """A revival card is played on the leader or the number nearest to it."""
        held, cards = self.view.cards_with(Effect.FREE_REVIVAL), self.view.pack.market_cards
        for piece in clause.all(Tag.MARKET_CARD, *[Tag.CARD] * bool(held))[:1]:
            name = (piece.names or held)[0]
            if cards[name].effect is not Effect.FREE_REVIVAL:
                continue
            if is_held_back(clause, piece):
                self.card, self.card_on = None, []
                for decline in clause.all(*_DECLINES)[:1]:
                    decline.tag = Tag.WORD
                continue
            self.card, place = name, near.index(clause)
            leads = not (piece.text and clause.pieces[0].tag in (Tag.WITH, Tag.VIA))
            leads &= clause.opener.tag is not Tag.REVIVE  # "Duncan rises from the tanks as a ghola"
            others = near[place + 1 :] + near[:place] if leads else near[:place] + near[place + 1 :]
            for each in (clause, *others):
                at = each.pieces.index(piece) if each is clause else 0
                away = {p: abs(n - at - 0.5) for n, p in enumerate(each.pieces)}
                named = [p for p in each.all(Tag.LEADER, Tag.AMOUNT) if p.amount.but == 0]
                ranked = sorted(named, key=away.__getitem__)
                if ranked and (each is clause or not self.card_on):
                    self.card_on, each.used = ranked[:1], True
                    self.forget(ranked[0])
                    break

    def forget(self, piece: Piece) -> None:
        self.leaders = [names for names in self.leaders if names != piece.names]
        self.counts = [amount for amount in self.counts if amount is not piece.amount]

    def take(self, clause: Clause) -> None:
        pieces = [piece for piece in clause.pieces if piece not in self.card_on]
        for piece in pieces:
            if piece.tag is Tag.LEADER:
                self.take_leader(clause, piece)
            elif piece.tag is Tag.SPICE and piece.amount != Amount() and clause.has(Tag.FORCES):
                self.price = piece.amount
            elif piece.tag is Tag.AMOUNT and not _is_kept(clause, piece):
                self.take_amount(clause, piece)
        names_card = any(piece in self.card_on for piece in clause.pieces)
        if clause.has(Tag.FREE) and not names_card and not clause.has(Tag.LEADER, Tag.MARKET_CARD):
            self.free = not (
                clause.has(Tag.NOT)
                and clause.pieces[-1].tag is Tag.FREE
                and not clause.has(Tag.FORCES, Tag.PAY, Tag.VIA, Tag.EXCEPT)
            )
        elif clause.has(*_DECLINES) and not clause.has(
            Tag.LEADER, Tag.LEAD, Tag.AMOUNT, Tag.PAY, Tag.MORE
        ):
            self.declined |= clause.has(Tag.REVIVE, Tag.FORCES, Tag.NONE, Tag.THEM, Tag.TANKS)
        elif clause.has(Tag.LEAD) and not clause.has(Tag.LEADER, *_DECLINES):
            is_heading = len(clause.pieces) == 1 and not self.counts
            if clause.has(Tag.MY, Tag.REVIVE, Tag.AMOUNT) or (
                not is_heading and clause.opener.tag is Tag.AND
            ):
                self.any_leader(clause)
        if any(p.tag is Tag.REVIVE and p.text.lower().startswith(_EMPTIES) for p in pieces):
            self.counts, self.names_sort = self.counts or [Amount(None, Tag.ALL)], True
        self.names_sort |= clause.has(Tag.FORCES, Tag.LEADER, Tag.LEAD, Tag.FREE)
        self.wanted |= clause.has(Tag.REVIVE) and not clause.has(Tag.NOT)

    def any_leader(self, clause: Clause) -> None:
        dead = self.view.mine.dead_leaders
        every = any(p.amount.share or p.amount.number == len(dead) for p in clause.all(Tag.AMOUNT))
        self.leaders += [(name,) for name in dead] if every else [tuple(dead)] * bool(dead)

    def take_leader(self, clause: Clause, piece: Piece) -> None:
        dead, own = self.view.mine.dead_leaders, self.view.setting.factions[self.view.me].leaders
        names = tuple(name for name in piece.names if name in dead)
        if not names:
            if clause.has(Tag.REVIVE) and set(piece.names) & set(own):
                self.leaders.append(piece.names[:1])
        elif _is_declined(clause, piece):
            self.forget(Piece(Tag.LEADER, "", 0, names))
        elif not any(names == each.names for each in self.card_on) and names not in self.leaders:
            replaces = (
                any(
                    p.tag is Tag.CORRECTION and ("instead" in p.text.lower() or p.past)
                    for p in clause.pieces
                )
                or self.swapped
            )
            if (
                clause.corrects
                and self.leaders
                and not replaces
                and clause.opener.tag is not Tag.AND
            ):
                self.found.ask(Message("I cannot tell whether that leader is an addition."))
            is_choice = clause.has(Tag.OR) and self.leaders
            self.leaders[-1 if replaces or is_choice else len(self.leaders) :] = [
                (*self.leaders[-1], *names) if is_choice else names
            ]
            is_subject = clause.pieces[0] is piece and clause.tags == {Tag.LEADER, Tag.WORD}
            is_subject &= clause.pieces[-1].text != "included"
            is_chat = is_subject or clause.unknown_words > 1
            if is_chat and not clause.has(Tag.REVIVE, Tag.TAKE, Tag.PAY):
                self.found.ask(left_over(" ".join(each.text for each in clause.pieces)))

    def take_amount(self, clause: Clause, piece: Piece) -> None:
        at, amount, pack = clause.pieces.index(piece), piece.amount, self.view.pack
        before = clause.pieces[at - 1] if at else clause.opener
        after = [each.tag for each in clause.pieces[at + 1 : at + 3]]
        strengths = [pack.strength[name] for names in self.leaders[-1:] for name in names]
        if (
            amount.share
            and (clause.unknown_words > 1 or before.tag is Tag.TO)
            and not clause.has(Tag.REVIVE, Tag.FORCES)
        ):
            return
        is_price = amount.number in strengths and after[:1] != [Tag.FORCES]
        is_price &= before.tag in (Tag.LEADER, Tag.FOR, Tag.AT) or before.text == "("
        is_price |= after == [Tag.FOR, Tag.LEADER]
        is_price |= (
            clause.opener.text == "("
            and any(each.number for each in self.counts)
            and not clause.corrects
        )
        is_price |= self.is_aside
        if is_price or Tag.LEAD in after[:1] or _is_declined(clause, piece):
            return
        is_free = Tag.FREE in (*after, before.tag, self.heading)
        is_usual = amount.number in (None, pack.rules.free_revivals)
        if is_free and (is_usual or clause.has(Tag.MARKET_CARD)):
            return
        if amount.share is Tag.VAGUE:
            self.counts = [amount]
            return
        if amount.number is None and (clause.has(Tag.FREE) or self.counts) and not clause.corrects:
            return
        pays = before.tag is Tag.FOR and clause.has(Tag.PAY)
        adds = (
            Tag.MORE in after
            or before.tag is Tag.MORE
            or pays
            or (self.heading is Tag.MORE and not at)
        )
        follows_free = self.free or self.counts == [Amount(pack.rules.free_revivals)]
        adds |= Tag.MORE in [each.tag for each in clause.pieces[at + 1 : at + 4]]
        if amount.number and (
            adds or (follows_free and clause.opener.tag is Tag.AND and not clause.has(Tag.LEAD))
        ):
            self.extra = amount.number
        elif clause.corrects or any(each.number is None for each in self.counts):
            self.counts, self.extra = [amount], None
        elif amount not in self.counts:
            self.counts.append(amount)

    def forces(self, tanks: int, spice: int) -> list[int | str | None]:
        """Each number of forces that could be meant; None for none at all."""
        pack = self.view.pack
        free = pack.rules.free_revivals
        most = min(tanks, free + max(0, spice) // pack.prices.revival)
        counts = [
            count
            for amount in self.counts
            for count in amount.out_of(most if amount.share is not Tag.HALF else tanks)
        ]
        if any(amount.share is Tag.VAGUE for amount in self.counts):
            self.found.ask(Message("You did not say how many forces."))
        if self.price and not counts and self.extra is None and not self.leaders:
            return [min(tanks, free + self.price.out_of(spice)[-1] // pack.prices.revival)]
        if self.extra is not None:
            if not self.free and counts == [free + self.extra]:
                return list(counts)
            # "5 forces, 2 free and 3 paid" says the same thing twice.
            base = free if self.free or not counts or counts == [free + self.extra] else counts[0]
            if not self.free and counts == [free]:
                return [free + self.extra]
            return list(dict.fromkeys([base + self.extra, *counts[base != free :]]))
        if counts:
            return list(counts)
        return [FREE] if self.free else [None]

    def orders(self) -> list[list[Order]]:
        view, found = self.view, []
        is_everyone = any(each.share is Tag.ALL for each in self.counts) and not self.names_sort
        if is_everyone and view.mine.dead_leaders:
            self.found.ask(Message("Do you mean your leaders too?"))
            self.names_sort, self.leaders = True, []
            forces = self.orders()
            self.leaders = [(name,) for name in view.mine.dead_leaders]
            return forces + self.orders()
        for play, leaders in product(self.plays(), product(*self.leaders)):
            tanks = view.mine.tanks - (play.on if play and isinstance(play.on, int) else 0)
            spice = ReviveForces().choices(view)["spice"] - sum(
                view.pack.strength[n] for n in leaders
            )
            for count in self.forces(tanks, spice):
                items = (*([] if count is None else [count]), *leaders)
                orders: list[Order] = [play] if play else []
                found.append([*orders, Revive(items)] if items else orders)
        if found == [[]] and self.declined:
            return [passes(view, Slot.REVIVE)]
        are_all_free = 0 < view.mine.tanks <= view.pack.rules.free_revivals
        if found == [[]] and self.wanted and self.names_sort and are_all_free:
            return [[Revive((view.mine.tanks,))]]
        if found == [[]] and self.wanted:
            self.found.ask(Message("You did not say whom to revive."))
            return [[Revive((n,))] for n in range(1, ReviveForces().choices(view)["most"] + 1)]
        return found

    def plays(self) -> list[Play | None]:
        if self.card is None:
            return [None]
        view = self.view
        most = min(view.pack.market_cards[self.card].amount, view.mine.tanks)
        targets: list[int | str] = [*view.mine.dead_leaders, most]
        for piece in self.card_on:
            targets = [*piece.names] or [*piece.amount.out_of(most)]
        drawn = self.card not in view.secrets.market_cards and is_open(view, Slot.BUY)
        return [Play(self.card, target, drawn) for target in targets]
