"""Campaigns by mail: the `campaign` command, and the reply to a campaign's own mail."""

import re
from itertools import dropwhile, takewhile

from engine import default_pack
from engine.wording import listed
from pbem.campaigns import acts, chronicle, directing, letters, reputation, roster
from pbem.campaigns.series import Series
from pbem.campaigns.standings import standings
from pbem.campaigns.statutes import read_changes
from pbem.errors import Refusal
from pbem.mail.incoming import commands
from pbem.mail.incoming.exchange import Exchange, Verdict
from pbem.store.models import Membership

_PARTS = re.compile(r"(?:([0-9]{1,9}):? ?)?([a-z]*):? ?(.*)", re.IGNORECASE)
_ADDRESS = re.compile(r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,8}")
_INVITE = re.compile(r"campaigns?:? (?:[0-9]+:? )?invite\b:?", re.IGNORECASE)


def rating(exchange: Exchange, _: str) -> None:
    exchange.said.append(str(reputation.of(exchange.work, exchange.person)))


def command(exchange: Exchange, typed: str) -> None:
    """`campaign 3 join`. In a reply to the campaign's own mail, the number may be left out."""
    parts = _PARTS.fullmatch(typed)
    assert parts
    word, argument = parts[2].lower(), parts[3]
    number = int(parts[1]) if parts[1] else letters.campaign_of(exchange.token)
    if word == "new":
        series = directing.host(exchange.work, argument, exchange.person, {}, default_pack())
        exchange.said.append(f"Campaign {series.campaign.id} is created.")
    elif not typed or word == "list":
        _list(exchange)
    elif number is None:
        raise Refusal(f'Say which one, like "campaign 1 {word}"; "campaigns" lists them.')
    else:
        _obey(exchange, Series.lock(exchange.work, number), word, argument)


def _list(exchange: Exchange) -> None:
    person = exchange.person
    exchange.said += [
        f"Campaign {each.campaign.id}, {each.campaign.name}. "
        f"{chronicle.state_text(each, person.time_zone)}"
        for each in directing.shown_to(exchange.work, person)
    ] or ['No campaign is open to you. To start one, write "campaign new" and its name.']


def _obey(exchange: Exchange, series: Series, word: str, argument: str) -> None:
    person = exchange.person
    if not series.is_shown_to(person):
        raise Refusal(
            f"You need an invitation to campaign {series.campaign.id}. Ask its moderator."
        )
    if word in ("", "standings"):
        context = chronicle.bulletin(series, person, standings(series))
        letters.send(series, person, "campaign_chronicle", exchange.answering(), **context)
    elif word == "help":
        about = {"paragraphs": [], "moderator": series.is_moderator(person)}
        letters.send(series, person, "campaign_help", exchange.answering(), **about)
    elif word == "roster":
        with acts.moderating(series, person):
            lines = roster.lines(series) or ["Nobody is on the roster yet."]
        letters.send(series, person, "campaign_roster", exchange.answering(), lines=lines)
    elif word == "invite":
        guests = _guests(exchange.text, argument)
        exchange.said.append(acts.invite(series, person, guests))
        own = {address.email for address in person.addresses}
        below = [e for e in _ADDRESS.findall(exchange.typed.rest) if e not in guests]
        if left := [email for email in below if email.lower() not in own]:
            exchange.said.append(
                f"The list ended at an empty line, so I did not invite {listed(left[:10])}"
                f"{' or those below' * (len(left) > 10)}."
            )
    elif word == "set":
        exchange.said.append(acts.amend(series, person, read_changes([argument])))
    else:
        exchange.said.append(acts.act(series, person, word, argument))
        exchange.earned |= word in ("next", "close", "end")


def _guests(text: str, argument: str) -> str:
    """The rest of the command's line, and those below it up to a blank one or the next command."""
    lines = iter(text.splitlines())
    for line in lines:
        invites = _INVITE.search(line)
        if invites and commands.bare(line).endswith(argument):
            rest = line[invites.end() :]
            below = lines if argument else dropwhile(lambda each: not each.strip(), lines)
            listed = takewhile(
                lambda each: each.strip() and not commands.take_apart(each).commands, below
            )
            return "\n".join([rest, *listed] if argument else listed)
    return argument


def answer(exchange: Exchange, campaign_id: int, doubtful: bool) -> Verdict:
    """After the reply's commands. To an invitation, any other reply accepts, unless `doubtful`."""
    series, person, typed = Series.lock(exchange.work, campaign_id), exchange.person, exchange.typed
    member = series.member_of(person)
    invited = member is not None and member.state == Membership.INVITED
    accepts = commands.says(typed.rest, "accept", "join", *["yes"] * invited)
    declines = commands.says(typed.rest, "decline", *["no", "no thanks"] * invited)
    declines |= invited and typed.has("unsubscribe")
    agrees = (
        invited and commands.has_words(typed.rest) and not doubtful and not typed.has("campaign")
    )
    outcome = "commands" if typed.commands else "unclear"
    try:
        if declines and not accepts:
            exchange.said.insert(0, acts.act(series, person, "leave"))
            outcome = "declined"
        elif (accepts or agrees) and not declines:
            exchange.said.insert(0, acts.act(series, person, "join"))
            outcome = "accepted"
        elif invited:
            exchange.said.append('You have not joined yet. Reply with just "accept" or "decline".')
        elif not typed.commands:
            exchange.said.append(
                "Nothing was changed. This mail is about the campaign; orders go in a reply to "
                'your game\'s mail. Reply "campaign help" for what I understand here.'
            )
    except Refusal as refusal:
        exchange.said.append(str(refusal))
        outcome = "refused"
    if exchange.said:
        letters.send(series, person, "notice", exchange.answering(), paragraphs=exchange.said)
    return Verdict(outcome, "a reply to a campaign's mail")
