"""Mail that answers no running game: one with no token, and the reply to an invitation."""

import re

from engine.chinese import has_chinese
from engine.messages import Message, sentences
from pbem.accounts import paused_addresses
from pbem.chinese import answers as chinese
from pbem.commands import splitting, table
from pbem.commands.table import Needs
from pbem.errors import Refusal
from pbem.games import invitations, notify
from pbem.games.match import Match
from pbem.lobby import substitutes
from pbem.mail.incoming import confirmations, obeying
from pbem.mail.incoming.exchange import Exchange, Verdict
from pbem.mail.incoming.handlers import campaigns
from pbem.mailqueue import tokens
from pbem.mailqueue.outbox import SERVICE_TITLE
from pbem.play import agenda
from pbem.store.models import Purpose, Status

_DOUBT = re.compile(
    r"\b(?:no(?! problem| worries)|not|nope|never|can['’]?t(?! wait)|cannot|won['’]?t|don['’]?t"
    r"|sorry|decline|unable|afraid|unfortunately|maybe|pass|stop|busy|out|off|remove|nein|nicht|non|pas)\b|\?",
    re.IGNORECASE,
)
_GLAD = re.compile(
    r"\b(?:accept\w*|y+|yes+|ya+s+|yeah|yep|yup|sure|ok|okay|(?:i?m|am|me) in|join\w*"
    r"|play|let['’]?s|great"
    r"|delighted|pleas(?:ure|ed)|honou?red|(?:will|shall|to|['’]ll) (?:take|be) the|deal me"
    r"|love|glad\w*|happy|good|fine|cool|ready|absolutely|of course|oui|ja|s[iíì]|sim|tak)\b|👍",
    re.IGNORECASE,
)
_SENTENCE = re.compile(r"[^.!?\n]+\??")
_ACCEPTS = re.compile(
    r"\b(?:(?:I|to|gladly|happily) accept|count me in|(?:I['’]?m|I am) in(?= ?[,!]|$)|deal me in"
    r"|^\W*(?:hello\W+|hi\W+)?(?:yes|in(?=\W*$|,)|accepted)|count with me"
    r"|(?:love|like|happy|glad|delighted|pleased) to (?:join|play|take|be))\b",
    re.IGNORECASE,
)
_TAKES_BACK = re.compile(
    r"\b(?:but(?![^.!?]*\b(?:fine|ok|okay|patient|slow|new|never)\b)|maybe"
    r"|however|though|unfortunately|sadly|alas|decline|another time|next time|only if"
    r"|(?:can['’]?t|cannot)(?! (?:wait|be|promise|guarantee|remember|believe|say|resist)\b)"
    r"|unable|kidding)\b",
    re.IGNORECASE,
)
# These sound like doubt, and are a yes.
_EAGER = re.compile(
    r"\b(?:why (?:the \w+ )?not|(?:don['’]?t|can['’]?t) see why not|wouldn['’]?t miss it"
    r"|(?:how (?:could|can) I|can['’]?t|couldn['’]?t) (?:say no|refuse|resist)|no doubt"
    r"|don['’]?t mind if I do|sign me up|when do we (?:start|begin)|go on then|i['’]?m game"
    r"|definitely|certainly|sounds (?:like )?fun)\b\??",
    re.IGNORECASE,
)


def _is_yes(text: str) -> bool:
    """A plain reply is one, so is a glad word with no doubt, and a sentence that accepts."""
    text = _EAGER.sub("yes", chinese.mood(text) if has_chinese(text) else text)
    sure = [each for each in _SENTENCE.findall(text) if not _DOUBT.search(each)]
    if any(map(_ACCEPTS.search, sure)):
        return not _TAKES_BACK.search(text)
    return not _DOUBT.search(text) and bool(_GLAD.search(text) or not splitting.has_words(text))


def answer_person(exchange: Exchange) -> Verdict:
    """Answer a mail that has no game's token: it has a personal one, or none."""
    understood = [command for command in exchange.typed.commands if command.needs < Needs.SEAT]
    proven = exchange.token or exchange.inbound.approved
    if not proven and any(command.needs is Needs.TOKEN for command in understood):
        return confirmations.hold(exchange)
    obeying.obey(exchange, obeying.allowed(Needs.TOKEN))
    if exchange.wants_status and not _send_status(exchange):
        exchange.said.append(Message("You are in no game that is running."))
    if campaign_id := exchange.token and exchange.token.campaign_id:
        return campaigns.answer(exchange, campaign_id, not _is_yes(exchange.typed.rest))
    if exchange.declined:
        exchange.said.append(Message("All right. Nothing was changed."))
    elif not understood and not paused_addresses.live_games(exchange.work, exchange.person):
        exchange.said.append(
            Message(
                'Nothing was changed: you have no seat in a game that is running. Reply "games" to '
                'see those that you could join, or "help" for what else I understand.'
            )
        )
    elif not understood:
        exchange.said.append(
            Message(
                "Nothing was changed: this mail answers no prompt, so I cannot tell which "
                'game it is for. Answer the newest mail of your game. Reply "status" to get it '
                'again, or "help" for what else I understand.'
            )
        )
    if exchange.said:
        # The answer goes to the person's own address, so a reply to it needs no approval.
        personal_token = tokens.issue(exchange.work, Purpose.PERSONAL, exchange.person)
        exchange.answer("notice", token=exchange.token or personal_token)
    names = ", ".join(command.name for command in exchange.typed.commands)
    return Verdict("commands", names) if understood else Verdict("no_token", "no token")


def _send_status(exchange: Exchange) -> bool:
    """Send the prompt of the one game, or with several, an overview."""
    work, person = exchange.work, exchange.person
    numbers = paused_addresses.live_games(work, person)
    running = (m for n in numbers if (m := Match.read(work, n)).game.status == Status.RUNNING)
    seated = [(match, tenure) for match in running if (tenure := match.tenure_of(person))]
    if seated[1:]:
        subject = Message("[{service}] Your games", service=SERVICE_TITLE)
        token = tokens.issue(work, Purpose.PERSONAL, person)
        values = agenda.context(seated, person)
        exchange.answer("overview", token=token, subject=subject, paragraphs=[], **values)
    elif seated:
        notify.brief(*seated[0], "status", exchange.answering())
    return bool(seated)


def answer_invitation(exchange: Exchange) -> Verdict:
    """Accept or decline. A seat that is taken by mistake stalls a game, so doubt is asked about."""
    match, token = exchange.match, exchange.token
    assert match and token
    invitation, text = token.invitation, exchange.typed.rest
    language = exchange.person.language
    obeying.obey(exchange, obeying.allowed(Needs.TOKEN))
    accepts = splitting.says(text, "accept", "yes", "join")
    declines = splitting.says(text, "decline", "no", "no thanks") or exchange.typed.has(
        table.UNSUBSCRIBE
    )
    only_commands = exchange.typed.commands and not splitting.has_words(text)
    outcome = "unclear"
    try:
        if invitation and declines and not accepts:
            invitations.decline(match, invitation)
            exchange.said.append(Message("You have declined. You will hear no more of this game."))
            outcome = "declined"
        elif invitation is None or (invitation.answer == "accepted" and not accepts):
            exchange.said.append(_where_it_stands(match))
        elif not declines and (accepts or (_is_yes(text) and not only_commands)):
            substitutes.accept(match, invitation, exchange.inbound.received_at)
            token.tenure = invitation.seat.tenure
            joined = Message("You are in, as the {faction}.", faction=match.name(invitation.seat))
            exchange.said.insert(0, sentences(joined, _where_it_stands(match)))
            outcome = "accepted"
        else:
            exchange.said.append(
                Message('You have not joined yet. Reply with just "accept" or "decline".')
            )
    except Refusal as refusal:
        exchange.said.append(refusal.detail)
        outcome = "refused"
    # Someone who changes language may not have been able to read the invitation.
    with_terms = exchange.person.language != language and outcome in ("accepted", "unclear")
    earned = outcome == "declined"
    exchange.answer("notice", earned, token, farewell=True, with_terms=with_terms)
    return Verdict(outcome, "a reply to an invitation")


def _where_it_stands(match: Match) -> Message:
    if match.game.status == Status.CANCELLED:
        return Message("The game has been called off.")
    if match.game.status == Status.RUNNING:
        return Message("The game is under way, and you will get a mail when it is your turn.")
    if all(seat.tenure for seat in match.game.seats):
        return Message("Every seat is taken, and you will get a mail when it is your turn.")
    return Message(
        'The game begins when every seat is taken. Until then, "decline" gives up yours.'
    )
