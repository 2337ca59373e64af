"""A draft: the pieces of one shipment or move, perhaps with gaps, or of a refusal of one."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from engine.interpret.clauses import Clause
from engine.interpret.tags import TRAVEL, Amount, Piece, Tag

VERBS = (*TRAVEL, Tag.TAKE)
_ROLES = {Tag.FROM: Tag.FROM, Tag.TO: Tag.TO, Tag.AT: Tag.AT, Tag.OF: Tag.AT, Tag.VIA: Tag.VIA}
_ROLES |= {Tag.ATTACK: Tag.TO, Tag.AGAINST: Tag.TO, Tag.LEAVE: Tag.FROM}
# What may stand between a word such as "to" and its place.
_BETWEEN: tuple[Tag, ...] = (
    Tag.WORD,
    Tag.MY,
    Tag.FACTION,
    Tag.THEIR,
    Tag.STRONGHOLD,
    Tag.SPICE,
    Tag.NOW,
)
_BETWEEN += (Tag.EMPTY, Tag.LEADER, Tag.BEST, Tag.WORST, Tag.STAY, Tag.TAKE, Tag.SEND)
_DENIES = (Tag.NOT, Tag.NONE, Tag.PASS, Tag.CANCEL)


@dataclass(eq=False)
class Mention:
    """A place, with the `role` that the word before it gives: FROM, TO, AT or None.

    Its piece may also be THERE, or a FACTION, SPICE or STRONGHOLD that stands for the places
    with one. It `leads` if it comes before the verb, as a subject does.
    """

    piece: Piece
    role: Tag | None
    leads: bool = False
    alternatives: list[Piece] = field(default_factory=list)

    @property
    def is_named(self) -> bool:
        return self.piece.tag in (Tag.PLACE, Tag.THERE)


@dataclass(eq=False)
class Draft:
    """`verb` is SHIP, MOVE, or None while it could be either. `amounts` are alternatives.

    `stops` is NOT, STAY, LEAVE or CANCEL where the draft says what not to do.
    `spoken` holds the places that the text has named before it, the latest last.
    """

    clauses: list[Clause]
    verb: Tag | None = None
    has_verb: bool = False
    amounts: list[Amount] = field(default_factory=list)
    mentions: list[Mention] = field(default_factory=list)
    tags: set[Tag] = field(default_factory=set)
    price: Amount | None = None
    stops: Tag | None = None
    spoken: tuple[Piece, ...] = ()
    unknown_words: int = 0

    @property
    def places(self) -> list[Mention]:
        return [mention for mention in self.mentions if mention.is_named]

    def with_role(self, role: Tag) -> list[Mention]:
        return [mention for mention in self.places if mention.role is role]

    @property
    def has_goal(self) -> bool:
        if self.verb is Tag.SHIP:
            return bool(self.places)
        return bool(self.with_role(Tag.TO) or self.places[1:])

    @property
    def is_whole(self) -> bool:
        return bool(self.amounts) and self.has_goal

    @property
    def words(self) -> str:
        return " ".join(clause.words for clause in self.clauses)


# A piece in its clause.
Placed = tuple[Piece, Clause]


def draft_of(run: list[Placed], spoken: tuple[Piece, ...], stops: Tag | None = None) -> Draft:
    """Take a run of pieces for one order."""
    draft = Draft(list(dict.fromkeys(clause for _, clause in run)), stops=stops, spoken=spoken)
    tags = [None, *(piece.tag for piece, _ in run), None]
    role: Tag | None = None
    for at, (piece, clause) in enumerate(run):
        before, after = tags[at], tags[at + 2]
        is_label = at > 0 and len(run[at - 1][1].pieces) == 1
        if at and clause is not run[at - 1][1] and not is_label:
            role = None
        draft.tags.add(piece.tag)
        draft.unknown_words += piece.tag is Tag.WORD
        _take(draft, piece, role, before, after)
        if piece.tag is Tag.TAKE and after in (Tag.PLACE, Tag.SPICE, Tag.STRONGHOLD):
            role = Tag.TO
        elif not (piece.tag in (Tag.AT, Tag.OF) and role is Tag.TO and before in _BETWEEN):
            role = _ROLES.get(piece.tag, role if piece.tag in _BETWEEN else None)
    exact = [amount for amount in draft.amounts if amount.number is not None]
    definite = [amount for amount in draft.amounts if amount.share is not Tag.VAGUE]
    draft.amounts = list(dict.fromkeys(exact or definite[-1:] or draft.amounts))
    return draft


def _take(
    draft: Draft, piece: Piece, role: Tag | None, before: Tag | None, after: Tag | None
) -> None:
    match piece.tag:
        case Tag.SHIP | Tag.MOVE:
            draft.verb, draft.has_verb = draft.verb or piece.tag, True
        case Tag.SEND | Tag.ATTACK | Tag.TAKE:
            draft.has_verb = True
        case Tag.AMOUNT if before is not Tag.SECTOR:
            draft.amounts.append(piece.amount)
        case Tag.SPICE if piece.amount != Amount() and role is not Tag.TO:
            draft.price = piece.amount
        case Tag.RESERVE if before is not Tag.TO:
            draft.verb = Tag.SHIP
        case Tag.PLACE if before is Tag.OR and draft.places:
            draft.places[-1].alternatives.append(piece)
        case Tag.PLACE | Tag.THERE if role is not Tag.VIA:
            if (
                after in (Tag.FORCES, Tag.STACK)
                and role is not Tag.FROM
                and not (role is Tag.TO and before is Tag.TO)
            ):
                role = Tag.AT
            elif after is Tag.SPICE and role is not Tag.FROM:
                role = Tag.TO
            last = draft.places[-1] if draft.places else None
            if last and piece.names and last.piece.names == piece.names and not piece.sector:
                last.role = last.role or role
            else:
                draft.mentions.append(Mention(piece, role, leads=not draft.has_verb))
        case Tag.FACTION | Tag.STRONGHOLD | Tag.SPICE if role is Tag.TO or (
            role is Tag.AT and draft.has_verb
        ):
            draft.mentions.append(Mention(piece, Tag.TO))


def split_off_refusals(
    clause: Clause, following: Clause | None
) -> Iterator[tuple[list[Piece], Tag | None]]:
    """Cut a clause into runs. One that says what not to do comes with its kind of refusal."""
    pieces, start, at = clause.pieces, 0, 0
    tags = [piece.tag for piece in pieces]
    is_denied = following is not None and not following.tags - {*_DENIES} and not following.corrects
    if is_denied and tags[-1] in (Tag.SHIP, Tag.MOVE) and not clause.has(Tag.AMOUNT, Tag.PLACE):
        yield pieces, Tag.NOT  # "shipment: none"
        return
    while at < len(pieces):
        first, end, kind = _refusal_at(tags, start, at)
        if kind is None:
            at += 1
            continue
        yield pieces[start:first], None
        yield pieces[first:end], kind
        start = at = end
    yield pieces[start:], None


def _refusal_at(tags: list[Tag], start: int, at: int) -> tuple[int, int, Tag | None]:
    """Where a refusal that hinges on this piece begins and ends, and its kind."""
    tag, after = tags[at], tags[at + 1 : at + 4]
    is_own = after[:2] in ([Tag.MY, Tag.FORCES], [Tag.MY, Tag.STACK])
    is_own |= after[:1] in ([Tag.AMOUNT], [Tag.THEM], [Tag.RESERVE])
    if tag in (Tag.LEAVE, Tag.KEEP) and is_own:
        ends = (i for i in range(at + 2, len(tags)) if tags[i] in (*VERBS, Tag.AMOUNT))
        return at, next(ends, len(tags)), Tag.LEAVE
    if tag is Tag.STAY and not (after[:1] == [Tag.PLACE] and {*VERBS, Tag.TO} & {*tags[start:at]}):
        goals = [i + 2 for i in range(start, at) if tags[i : i + 2] == [Tag.TO, Tag.PLACE]]
        verbs = [i for i in range(start, at) if tags[i] in VERBS]
        first = max(goals) if goals else at if verbs else start
        ends = (i for i in range(at + 1, len(tags)) if tags[i] in (*VERBS, Tag.AMOUNT))
        return first, next(ends, len(tags)), Tag.STAY
    if tag not in _DENIES:
        return at, at, None
    kind = Tag.CANCEL if tag is Tag.CANCEL else Tag.NOT
    verb = next((i for i, each in enumerate(after, at + 1) if each in (*VERBS, Tag.AMOUNT)), None)
    if verb is not None and tags[verb] in VERBS:
        # It reaches to the next verb, but for one that is joined by "or".
        ends = (
            i
            for i in range(verb + 1, len(tags))
            if tags[i] in VERBS
            and tags[i - 1] is not Tag.OR
            and not (tags[i - 1] is tags[i] and Tag.AMOUNT not in tags[i : i + 2])
        )
        end = next(ends, len(tags))
        end = next((i for i in range(verb + 1, end) if tags[i] in (Tag.KEEP, Tag.LEAVE)), end)
        if Tag.NONE in tags[verb + 1 : verb + 2]:
            end = end if Tag.OR in tags[verb:end] else verb + 2
        return at, end, kind
    if at > start and tags[at - 1] in (Tag.SHIP, Tag.MOVE) and after[:1] != [Tag.WORD]:
        return at - 1, at + 1, kind
    return (at, len(tags), kind) if kind is Tag.CANCEL else (at, at, None)
