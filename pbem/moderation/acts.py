"""A moderator's acts. Mail, the site and the command line all draw on the table `ACTS`.

Every act goes in the game's log. A moderator with a stake cannot, alone, shorten another's time,
stop the game for long, or change its result.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import select

from engine import OrderError
from engine.decisions import order_sets
from engine.messages import Message, Text, sentences
from engine.orders.errors import Fault
from pbem import people
from pbem.addresses import plain
from pbem.clock import read_span, span_text
from pbem.errors import Refusal
from pbem.games import history, invitations, leagues, notify, rulings, seats
from pbem.games.match import Match
from pbem.games.moderators import Moderator, check_outsider, look, secret_lines
from pbem.lobby import substitutes
from pbem.lobby.creation import read_entrant
from pbem.mailparse import Letter, read_letter
from pbem.mailqueue import outbox, references, tokens
from pbem.play import endings, orders, revisions, votes
from pbem.play.votes import MotionKind
from pbem.rate_limits import Limit
from pbem.store.models import Inbound, Outbound, Purpose, Seat, Tenure, Token
from pbem.store.shapes import MotionTerms
from pbem.timing import pauses

# Most acts send mail to everyone at the table.
_ACTS_A_DAY = Limit(Message("acts as a moderator in one game"), 60, read_span("1d"), key="acts")
_FAULTS = {
    Fault.UNREADABLE: Message("unreadable"),
    Fault.AMBIGUOUS: Message("ambiguous"),
    Fault.ILLEGAL: Message("illegal"),
}


@dataclass(frozen=True)
class Act:
    """A row of `ACTS`. `run` is given the text after `word`, and returns the answer."""

    word: str
    example: str
    run: Callable[[Match, Moderator, str], Text | list[Text]]
    needs_wait: bool = True
    # For the site: the text after `word`, with the form's fields in braces.
    fields: str = ""
    # False where the act could only be refused, so that the site leaves it out.
    offered: Callable[[Match, Moderator], bool] = lambda match, moderator: True
    # If set, the form needs its box ticked, and this is the refusal.
    unconfirmed: Message | None = None
    shows_secrets: bool = False
    # False if, like a look at secrets, it touches neither the clock, the seats nor the result.
    is_ruling: bool = True


class _Misworded(Exception):
    """The text after an act's word does not fit its example."""


def act(match: Match, moderator: Moderator, text: str) -> list[Text]:
    """Carry out a typed act, and return the answer. After a `Refusal`, nothing has changed."""
    words = re.sub(r"^roll back", "rollback", text.strip(), flags=re.IGNORECASE).split(maxsplit=1)
    word, rest = "".join(words[:1]).lower().rstrip(":"), "".join(words[1:])
    examples = [each.example for each in ACTS.values()]
    if word == "help":
        quoted = (Message('"{line}"', line=line) for line in examples)
        return [Message("A moderator's acts, by example:"), *quoted]
    if (chosen := ACTS.get(word)) is None:
        raise Refusal("A moderator can write: {examples:semicolon}.", examples=examples)
    if chosen.needs_wait:
        pauses.open_wait(match)
    try:
        with match.work.db.begin_nested():
            _ACTS_A_DAY.spend(match.work, match.game.id)
            answer = chosen.run(match, moderator, rest.strip())
            if chosen.is_ruling and not (chosen.shows_secrets or moderator.has_stake):
                _note_ruling(match, moderator, word)
    except _Misworded:
        raise Refusal('Write it like this: "{line}".', line=chosen.example) from None
    return answer if isinstance(answer, list) else [answer]


def _note_ruling(match: Match, moderator: Moderator, word: str) -> None:
    """It counts if they join the game's league this season."""
    campaign = leagues.campaign_of(match)
    if campaign and (person := rulings.author(match.work, moderator.person)):
        what = Message('to use "{act}" in game {number}', act=word, number=match.game.id)
        rulings.note(match.work, campaign, person, word, what, rulings.scope_now(campaign))


def offered(match: Match, moderator: Moderator) -> list[Act]:
    """The acts that this moderator could carry out now."""
    timely = (each for each in ACTS.values() if match.wait or not each.needs_wait)
    return [each for each in timely if each.offered(match, moderator)]


def _may_pause(match: Match, moderator: Moderator) -> bool:
    if moderator.has_stake:
        return match.terms.player_pauses and not match.game.paused_at
    return not match.game.paused_by_moderator


def may_see_secrets(match: Match, moderator: Moderator) -> bool:
    return bool(match.game.snapshot and (match.game.ended_at or not moderator.has_stake))


def _may_hold_press(match: Match, inbound: Inbound, letter: Letter) -> bool:
    """Whether a mail was taken as press, answers press, or has the command's word in it.

    The outcome alone would miss a reply to press that was held, was refused or came twice.
    """
    places = [inbound.recipient or "", *letter.delivered_to, *letter.recipients, letter.subject]
    found = tokens.IN_TEXT.findall(" ".join([*places, letter.body]))
    values = [value.lower() for value in found[:100]]
    answered = select(Outbound.token_id).where(references.named_by(letter.references))
    press_token = select(Token.id).where(
        Token.purpose.in_((Purpose.PRESS, Purpose.HELD_PRESS)),
        Token.value.in_(values) | Token.id.in_(answered),
    )
    return bool(
        inbound.outcome == "press"
        or re.search(r"(?<![a-z])press", f"{letter.subject} {letter.text}", re.IGNORECASE)
        or match.work.db.scalar(press_token.limit(1))
    )


def _is_present_rival(tenure: Tenure | None, moderator: Moderator) -> bool:
    if tenure is None or tenure.person in (None, moderator.person):
        return False
    return not tenure.minded_at


def _log(match: Match, moderator: Moderator, notice: Message) -> Text:
    return history.log_act(match, moderator.title, notice)


def _split_reason(rest: str) -> tuple[str, str]:
    what, *reason = re.split(r"\bbecause\b:?", rest, maxsplit=1, flags=re.IGNORECASE)
    if not reason or not plain(reason[0], 500):
        raise _Misworded
    return what.strip(" ,"), plain(reason[0], 500)


def _expect_nothing(rest: str) -> None:
    if rest:
        raise _Misworded


def _pause(match: Match, moderator: Moderator, rest: str) -> Text:
    _expect_nothing(rest)
    if moderator.has_stake:
        return votes.propose_pause(match, match.tenure_of(moderator.person), by=moderator)
    pauses.pause(match, by_moderator=True)
    return _log(match, moderator, Message("{actor} paused the game.", actor=moderator.title))


def _resume(match: Match, moderator: Moderator, rest: str) -> Text:
    _expect_nothing(rest)
    if moderator.has_stake and not match.tenure_of(moderator.person):
        raise Refusal("You play in this game's league, so its players or an outsider resume it.")
    pauses.resume(match, by_moderator=not moderator.has_stake)
    return _log(match, moderator, Message("{actor} resumed the game.", actor=moderator.title))


def _doubles_wait(match: Match, span: timedelta) -> bool:
    """Whether the wait would then last more than twice the deadline, counted in whole hours."""
    wait = pauses.check_extension(match, span, capped=True)
    assert wait.deadline_at
    length = wait.deadline_at + span - (wait.started_at or match.work.now)
    # Deadlines are rounded up, so a day's wait can be a little longer than a day.
    return length - length % timedelta(hours=1) > 2 * match.terms.deadline


def _extend(match: Match, moderator: Moderator, rest: str) -> Text:
    span = read_span(rest.removeprefix("by "))
    if moderator.has_stake and _doubles_wait(match, span):
        return votes.propose_extension(match, match.tenure_of(moderator.person), span, by=moderator)
    pauses.extend(match, span, capped=moderator.has_stake)
    return _log(
        match,
        moderator,
        Message(
            "{actor} extended the deadline by {span}.", actor=moderator.title, span=span_text(span)
        ),
    )


def _force(match: Match, moderator: Moderator, rest: str) -> Text:
    _expect_nothing(rest.removeprefix("deadline"))
    if moderator.has_stake:
        raise Refusal(
            "You play in this game or its league, so you cannot cut a rival's time short. "
            "The wait closes at its deadline."
        )
    if match.game.paused_at:
        raise Refusal("The game is paused; resume it first.")
    pauses.open_wait(match).forced = True
    match.wake()
    return _log(match, moderator, Message("{actor} forced the deadline.", actor=moderator.title))


def _order(match: Match, moderator: Moderator, rest: str) -> Text:
    faction, colon, text = rest.removeprefix("for ").partition(":")
    if not colon:
        raise _Misworded
    seat = match.seat(faction.strip().removeprefix("the "))
    if moderator.has_stake:
        raise Refusal("Only a moderator who does not play can enter another's orders.")
    if not (seat.tenure and seat.tenure.person):
        raise Refusal(
            "A bot plays the {faction}, and gives its own orders.", faction=match.name(seat)
        )
    try:
        reading = order_sets.read(match.view(seat), text)
        if reading.talk or not reading.written:
            raise _Misworded
        orders.submit(match, seat, reading, orders.Stamp(match.work.now))
    except OrderError as error:
        # The whole message could name cards in the hand, and no look at them is on record.
        line, fault = error.line, _FAULTS[error.fault]
        if error.rule:
            raise Refusal(
                '"{line}" is {fault} (rule {rule}).', line=line, fault=fault, rule=error.rule
            ) from None
        raise Refusal('"{line}" is {fault}.', line=line, fault=fault) from None
    notice = _log(
        match,
        moderator,
        Message(
            "{actor} entered orders for the {faction}.",
            actor=moderator.title,
            faction=match.name(seat),
        ),
    )
    notify.brief(match, seat.tenure, "status", paragraphs=[notice])
    return notice


def _broadcast(match: Match, moderator: Moderator, rest: str) -> Text:
    if not (text := plain(rest, 4000)):
        raise _Misworded
    notice = _log(
        match,
        moderator,
        Message('{actor} wrote to everyone: "{text}"', actor=moderator.title, text=text),
    )
    notify.tell_all(match, notice)
    return notice


def _ask_to_replace(match: Match, moderator: Moderator, seat: Seat, bot: str | None) -> Text | None:
    """Put a replacement to the vote. Returns None once the players have agreed to it."""
    assert seat.tenure
    terms: MotionTerms = {"tenure": seat.tenure.id, "text": bot or "", "actor": moderator.title}
    own = seat.tenure is match.tenure_of(moderator.person)
    if own or votes.was_carried(match, MotionKind.REPLACE, terms):
        return None
    faction = match.name(seat)
    proposal = (
        Message("to give the {faction} seat to a {bot} bot", faction=faction, bot=bot)
        if bot
        else Message("to let the moderator choose a new player for the {faction}", faction=faction)
    )
    answer = _propose(match, moderator, MotionKind.REPLACE, proposal, terms)
    return None if votes.was_carried(match, MotionKind.REPLACE, terms) else answer


def _league_warnings(match: Match, seat: Seat) -> tuple[Text, Text]:
    """For a player who loses a league's seat, and for the moderator who takes it from them."""
    campaign, person = leagues.campaign_of(match), seat.tenure.person if seat.tenure else None
    if campaign is None or not leagues.is_drawn_to(campaign, person, match.game):
        return "", ""
    values = {"name": campaign.name, "line": f"campaign {campaign.id} join"}
    return (
        Message(
            "You earn nothing from this game, and leave the roster of {name} when the round "
            'closes. You will get a mail then; to play on, answer it with "{line}".',
            **values,
        ),
        Message(
            "The old player earns nothing from this game, and leaves the roster of {name} when "
            'the round closes. They have been told that they can then write "{line}".',
            **values,
        ),
    )


def _replace(match: Match, moderator: Moderator, rest: str) -> Text:
    work = match.work
    faction, _, who = (part.strip() for part in f"{rest} ".partition(" with "))
    seat = match.seat(faction.removeprefix("the "))
    if moderator.has_stake and _is_present_rival(seat.tenure, moderator):
        raise Refusal(
            "You play in this game or its league, so you can replace only a player who is "
            "absent, once a bot minds the seat."
        )
    by_link = who.lower() in ("link", "a link")
    entrant = read_entrant(who, match.pack) if who and not by_link else None
    person = None if who else substitutes.next_for(match)
    if entrant and entrant.mailbox:
        person = people.register(work, entrant.mailbox)
    bot = entrant.bot if entrant else None
    if not (person or bot or by_link):
        raise Refusal(
            'Nobody is on the waiting list. Add "with bot", "with link", or "with" an address.'
        )
    if person:
        substitutes.check(match, seat, person)
    willing = person if person and substitutes.is_listed(work, person) else None
    if not (willing or bot or any(t.seat is not seat for t in match.players)):
        raise Refusal('Only bots would be left. First have the substitute send "substitute on".')
    # From the waiting list, the moderator has no choice of rival.
    if moderator.has_stake and who and (asked := _ask_to_replace(match, moderator, seat, bot)):
        return asked
    notice = _log(
        match,
        moderator,
        Message(
            "{actor} replaced the player of the {faction}.",
            actor=moderator.title,
            faction=match.name(seat),
        ),
    )
    for_leaver, warning = _league_warnings(match, seat)
    if (leaver := seat.tenure) and leaver.person:
        lost = sentences(Message("The seat is no longer yours."), for_leaver)
        context = {"paragraphs": [notice, lost], "farewell": True}
        outbox.queue(work, "notice", leaver.person, context, game=match.game, tenure=leaver)
    invitations.withdraw(match, seat)
    if willing:
        substitutes.take_over(match, seat, willing)
        substitutes.strike(work, willing)
        return sentences(notice, warning)
    stand_in = seats.take_seat(match, seat, None, bot or seats.STAND_IN)
    if by_link:
        url = substitutes.offer_by_link(match, stand_in)
        offered = Message(
            "{actor} offered the {faction} seat by a link.",
            actor=moderator.title,
            faction=match.name(seat),
        )
        how = Message(
            "A bot holds it until someone takes it, within {span}, at {url}",
            span=span_text(match.terms.invitation),
            url=url,
        )
        return sentences(_log(match, moderator, offered), warning, how)
    if person and entrant and entrant.mailbox:
        invitations.invite(match, seat, person, entrant.mailbox.email)
        held = Message("A bot holds the seat until the invitation is accepted.")
        return sentences(notice, held, warning)
    return sentences(notice, warning)


def _rollback(match: Match, moderator: Moderator, rest: str) -> Text:
    target, reason = _split_reason(rest)
    digits = target.removeprefix("to ").removeprefix("decision ")
    wait = revisions.find_wait(match, int(digits) if digits.isdecimal() and not digits[6:] else 0)
    decision = revisions.describe(match, wait)
    terms: MotionTerms = {"wait": wait.number, "reason": reason, "actor": moderator.title}
    if moderator.has_stake or revisions.reveals_secrets(match, wait):
        proposal = Message("to go back to {decision} ({reason})", decision=decision, reason=reason)
        return _propose(match, moderator, MotionKind.ROLLBACK, proposal, terms)
    revisions.roll_back(match, wait.number, reason, moderator.title)
    return Message("The game is back at {decision}.", decision=decision)


def _correct(match: Match, moderator: Moderator, rest: str) -> Text:
    text, reason = _split_reason(rest)
    text = plain(text, 100)
    change = revisions.check_correction(match, text)
    if moderator.has_stake:
        terms: MotionTerms = {"text": text, "reason": reason, "actor": moderator.title}
        proposal = Message("to correct {change} ({reason})", change=change, reason=reason)
        return _propose(match, moderator, MotionKind.CORRECT, proposal, terms)
    revisions.correct(match, text, reason, moderator.title)
    return Message("Corrected {change}.", change=change)


def _propose(
    match: Match, moderator: Moderator, kind: MotionKind, text: Text, terms: MotionTerms
) -> Text:
    mover = match.tenure_of(moderator.person)
    return votes.propose(match, mover, kind, text, terms, by=moderator)


def _end(match: Match, moderator: Moderator, rest: str) -> Text:
    return _stop(match, moderator, rest, MotionKind.END, Message("to end the game as it stands"))


def _abandon(match: Match, moderator: Moderator, rest: str) -> Text:
    return _stop(match, moderator, rest, MotionKind.ABANDON, Message("to abandon the game"))


def _stop(match: Match, moderator: Moderator, rest: str, kind: MotionKind, proposal: Text) -> Text:
    extra, reason = _split_reason(rest)
    _expect_nothing(extra)
    if moderator.has_stake:  # or they could stop whenever it suits their score
        terms: MotionTerms = {"reason": reason, "actor": moderator.title}
        return _propose(
            match,
            moderator,
            kind,
            Message("{proposal} ({reason})", proposal=proposal, reason=reason),
            terms,
        )
    return endings.stop_early(match, moderator.title, reason, scored=kind == MotionKind.END)


def _secrets(match: Match, moderator: Moderator, rest: str) -> list[Text]:
    _expect_nothing(rest)
    lines = secret_lines(match)
    look(match, moderator, Message("every faction's secrets"))
    return lines


def _mail(match: Match, moderator: Moderator, rest: str) -> list[Text]:
    """Show what was typed in a mail. The quote is left out: its links act as the player."""
    if not rest.isdecimal() or rest[9:]:
        raise _Misworded
    check_outsider(match, moderator)
    ours = (Inbound.id == int(rest), Inbound.game_id == match.game.id)
    inbound = match.work.db.scalar(select(Inbound).where(*ours))
    if inbound is None or inbound.raw is None:
        raise Refusal("This game has no stored mail {number}.", number=rest)
    letter = read_letter(inbound.raw)
    is_press = _may_hold_press(match, inbound, letter)
    if is_press and not match.terms.moderator_reads_press:
        raise Refusal("That mail may hold private press, which this game keeps from you.")
    look(match, moderator, Message("the text of incoming mail {number}", number=inbound.id))
    typed = [tokens.scrubbed(line) for line in letter.text.splitlines() if line.strip()]
    return [
        Message(
            "Mail {number} was {outcome}: {reason}.",
            number=inbound.id,
            outcome=inbound.outcome,
            reason=inbound.reason,
        ),
        *typed[:60],
    ]


ACTS = {
    each.word: each
    for each in (
        Act("pause", "pause", _pause, offered=_may_pause),
        Act("resume", "resume", _resume, offered=lambda match, _: bool(match.game.paused_at)),
        Act("extend", "extend 2 days", _extend, fields="{span}"),
        Act(
            "force",
            "force",
            _force,
            offered=lambda match, by: not (match.game.paused_at or by.has_stake),
        ),
        Act(
            "order",
            "order Fremen: deploy 5",
            _order,
            fields="{faction}: {text}",
            offered=lambda _, moderator: not moderator.has_stake,
        ),
        Act(
            "broadcast",
            "broadcast We start again on Monday.",
            _broadcast,
            needs_wait=False,
            fields="{text}",
            is_ruling=False,
        ),
        Act(
            "replace",
            "replace Fremen [with bot | with link | with ann@example.org]",
            _replace,
            fields="{faction} with {player}",
        ),
        Act("rollback", "rollback 7 because REASON", _rollback, fields="{wait} because {reason}"),
        Act(
            "correct",
            "correct Fremen spice 7 because REASON",
            _correct,
            fields="{text} because {reason}",
        ),
        Act(
            "end",
            "end because REASON",
            _end,
            fields="because {reason}",
            unconfirmed=Message("To end the game, tick the box that says you are sure."),
        ),
        Act(
            "abandon",
            "abandon because REASON",
            _abandon,
            fields="because {reason}",
            unconfirmed=Message("To abandon the game, tick the box that says you are sure."),
        ),
        Act(
            "secrets",
            "secrets",
            _secrets,
            needs_wait=False,
            offered=may_see_secrets,
            shows_secrets=True,
        ),
        Act(
            "mail",
            "mail 123",
            _mail,
            needs_wait=False,
            fields="{number}",
            offered=may_see_secrets,
            shows_secrets=True,
        ),
    )
}
