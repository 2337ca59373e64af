"""Campaigns by mail: the `campaign` command, and the reply to a campaign's own mail."""

import re
from itertools import dropwhile, takewhile

from engine import default_pack
from engine.messages import Message, Text, listed
from pbem.campaigns import acts, notify, organising, reports
from pbem.campaigns.acts.table import ACTS
from pbem.campaigns.acts.views import VIEWS
from pbem.campaigns.league import League
from pbem.campaigns.reports import Section
from pbem.campaigns.standings import standings
from pbem.chinese import commands as chinese
from pbem.commands import splitting, table
from pbem.errors import Refusal
from pbem.games import ratings
from pbem.mail.incoming.exchange import Exchange, Verdict
from pbem.mail.incoming.handlers.registry import handles
from pbem.store.models import Membership

_PARTS = re.compile(r"(?:([0-9]{1,9}):? ?)?([a-z]*):? ?(.*)", re.IGNORECASE)
_ADDRESS = re.compile(r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,8}")
_STANDINGS = Message(
    '"{line}": {help}', line="campaign standings", help=Message("Show the standings.")
)
_LETTERS = ("announce", "write", "tell")


@handles(table.RATING)
def rating(exchange: Exchange, _: str) -> None:
    exchange.said.append(ratings.of(exchange.work, exchange.person).text)


@handles(table.CAMPAIGN)
def command(exchange: Exchange, typed: str) -> None:
    """`campaign 3 join`. In a reply to the campaign's own mail, the number may be left out."""
    parts = _PARTS.fullmatch(re.sub(r"(?i)^([\d: ]*)hand over", r"\1handover", typed))
    assert parts
    word, argument = parts[2].lower(), parts[3]
    number = int(parts[1]) if parts[1] else exchange.token.campaign_id if exchange.token else None
    if word == "new":
        league = organising.host(exchange.work, argument, exchange.person, {}, default_pack())
        exchange.said.append(Message("Campaign {number} is created.", number=league.campaign.id))
    elif not typed or word == "list":
        _list(exchange)
    elif number is None:
        raise Refusal('Say which one, like "campaign 1 {word}"; "campaigns" lists them.', word=word)
    else:
        _obey(exchange, League.lock(exchange.work, number), word, argument)


def _list(exchange: Exchange) -> None:
    person = exchange.person
    exchange.said += [
        Message(
            "Campaign {number}, {name}. {state}",
            number=each.campaign.id,
            name=each.campaign.name,
            state=reports.state_text(each, person.time_zone),
        )
        for each in organising.shown_to(exchange.work, person)
    ] or [Message('No campaign is open to you. To start one, write "campaign new" and its name.')]


def _obey(exchange: Exchange, league: League, word: str, argument: str) -> None:
    person = exchange.person
    if not league.is_shown_to(person):
        raise Refusal(
            "You need an invitation to campaign {number}. Ask its moderator.",
            number=league.campaign.id,
        )
    if word in ("", "standings"):
        context = reports.standings_context(league, person, standings(league))
        notify.send(league, person, "campaign_standings", exchange.answering(), **context)
    elif word == "help":
        sections = [Section(Message("For players"), [_STANDINGS, *acts.help_lines(False)])]
        if league.is_moderator(person):
            sections.append(Section(Message("For moderators"), [*acts.help_lines(True)]))
        how = Message(
            "Put each command alone on a line of a reply to this mail. In any other mail, add the "
            'number, as in "campaign {number} standings".',
            number=league.campaign.id,
        )
        _send(exchange, league, Message("What you can write about this campaign"), sections, how)
    elif word in VIEWS:
        _send(exchange, league, VIEWS[word].title, acts.view(league, person, word))
    elif word == "invite":
        _invite(exchange, league, argument)
    else:
        text = _letter(exchange, word, argument) if word in _LETTERS else argument
        exchange.said.append(acts.act(league, person, word, text))
        exchange.earned |= ACTS[word].for_moderators


def _send(
    exchange: Exchange, league: League, lead: Text, sections: list[Section], *paragraphs: Text
) -> None:
    listing = [(each.title, each.lines) for each in sections]
    context = {"lead": lead, "paragraphs": list(paragraphs), "sections": listing}
    notify.send(league, exchange.person, "campaign_list", exchange.answering(), **context)


def _invite(exchange: Exchange, league: League, argument: str) -> None:
    """The list is the rest of the command's line, and those below it up to an empty one."""
    first, below = _from_command(exchange.text, "invite", argument)
    rows = takewhile(str.strip, below if argument else dropwhile(lambda r: not r.strip(), below))
    guests = "\n".join([first, *rows] if argument else rows)
    files = [(sheet.name, sheet.content) for sheet in exchange.letter.sheets]
    exchange.said.append(acts.act(league, exchange.person, "invite", guests, files=files))
    own = {address.email for address in exchange.person.addresses}
    others = [e for e in _ADDRESS.findall(exchange.typed.rest) if e not in guests and not files]
    if left := [email for email in others if email.lower() not in own]:
        shown = listed(left[:10])
        shown = Message("{emails} or those below", emails=shown) if left[10:] else shown
        exchange.said.append(
            Message("The list ended at an empty line, so I did not invite {emails}.", emails=shown)
        )


def _letter(exchange: Exchange, word: str, argument: str) -> str:
    """It runs to the end of the mail, but in a game's only to an empty line: orders may follow."""
    if exchange.match:
        return argument
    first, below = _from_command(exchange.text, word, argument)
    return "\n".join([first, *below])


def _ends_letter(line: str) -> bool:
    """A line like "Agreed" is a command elsewhere, and here part of the text."""
    bare = chinese.in_english(line) or splitting.bare(line)
    return any(each.argument_in(bare) is not None for each in (table.CAMPAIGN, table.MOD))


def _from_command(text: str, word: str, argument: str) -> tuple[str, list[str]]:
    """What was typed after a command's word, and the lines from there to the next command."""
    opening = re.compile(
        rf"(?:campaigns?:? |聯賽 ?|联赛 ?)(?:[0-9]+:? ?)?(?:{word}\b|留言)[:：]?", re.IGNORECASE
    )
    lines, ends = text.splitlines(), _ends_letter if word in _LETTERS else splitting.is_command
    for number, line in enumerate(lines):
        found, bare = opening.search(line), opening.match(splitting.bare(line))
        rest = bare.string[bare.end() :].strip() if bare else ""
        # A letter's argument has the lines below it too.
        if (
            found
            and bare
            and (rest == argument or (word in _LETTERS and argument.startswith(rest)))
        ):
            below = takewhile(lambda each: not ends(each), lines[number + 1 :])
            return line[found.end() :], list(below)
    return argument, []


def answer(exchange: Exchange, campaign_id: int, doubtful: bool) -> Verdict:
    """After the reply's commands. To an invitation, any other reply accepts, unless `doubtful`."""
    league, person, typed = League.lock(exchange.work, campaign_id), exchange.person, exchange.typed
    member = league.member_of(person)
    invited = member is not None and member.state == Membership.INVITED
    accepts = splitting.says(typed.rest, "accept", "join", *["yes"] * invited)
    declines = splitting.says(typed.rest, "decline", *["no", "no thanks"] * invited)
    declines |= invited and typed.has(table.UNSUBSCRIBE)
    agrees = (
        invited
        and splitting.has_words(typed.rest)
        and not doubtful
        and not typed.has(table.CAMPAIGN)
    )
    outcome = "commands" if typed.commands else "unclear"
    try:
        if declines and not accepts:
            exchange.said.insert(0, acts.act(league, person, "leave"))
            outcome = "declined"
        elif (accepts or agrees) and not declines:
            exchange.said.insert(0, acts.act(league, person, "join"))
            outcome = "accepted"
        elif invited:
            exchange.said.append(
                Message('You have not joined yet. Reply with just "accept" or "decline".')
            )
        elif not typed.commands:
            exchange.said.append(
                Message(
                    "Nothing was changed. This mail is about the campaign; orders go in a reply to "
                    'your game\'s mail. To reach the moderators, begin with "campaign write". '
                    'Reply "campaign help" for what else I understand here.'
                )
            )
    except Refusal as refusal:
        exchange.said.append(refusal.detail)
        outcome = "refused"
    if exchange.said:
        notify.send(league, person, "notice", exchange.answering(), paragraphs=exchange.said)
    return Verdict(outcome, "a reply to a campaign's mail")
