"""Campaigns by mail: the `campaign` command, and the reply to a campaign's own mail."""

import re
from itertools import dropwhile, takewhile

from engine import default_pack
from engine.messages import Message, Text, listed, sentences
from pbem.addresses import plain
from pbem.campaigns import acts, notify, organising, reports
from pbem.campaigns.acts import approvals, wording
from pbem.campaigns.acts.table import ACTS
from pbem.campaigns.acts.views import VIEWS
from pbem.campaigns.league import League
from pbem.campaigns.reports import Section
from pbem.campaigns.standings import standings
from pbem.chinese import answers
from pbem.chinese import commands as chinese
from pbem.commands import splitting, table
from pbem.errors import Refusal
from pbem.games import ratings
from pbem.mail.incoming import offers
from pbem.mail.incoming.exchange import Exchange, Verdict
from pbem.mail.incoming.handlers.registry import handles
from pbem.mailqueue import references
from pbem.play.submit import not_done
from pbem.store.models import Membership, Person

_NUMBERED = re.compile(r"(?:([0-9]{1,9}):? ?)?(.*)")
_VOTE = re.compile(
    r"(?:(?:yes|no),? )?(?:I )?(?:(?P<yes>yes|ok(?:ay)?|agreed?|approved?|vote (?:yes|for))"
    r"|no|disagree|reject(?:ed)?|object|(?:do not|don'?t) (?:agree|approve)|vote (?:no|against))"
    r"(?: (?:to |with |of )?(?:it|this|that|the proposal|(?:proposal )?#?(?P<number>[0-9]{1,9})))?"
    r"(?:[,.!]? (?:please|thanks|thank you))?",
    re.IGNORECASE,
)
_ADDRESS = re.compile(r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,8}")
_STANDINGS = Message(
    '"{line}": {help}', line="campaign standings", help=Message("Show the standings.")
)
_MOST_LINES = 10
_LETTERS = ("announce", "write", "tell")


@handles(table.RATING)
def rating(exchange: Exchange, _: str) -> None:
    exchange.said.append(ratings.of(exchange.work, exchange.person).text)


@handles(table.CAMPAIGN)
def command(exchange: Exchange, typed: str) -> None:
    """`campaign 3 join`. In a reply to the campaign's own mail, the number may be left out."""
    parts = _NUMBERED.fullmatch(typed)
    assert parts
    word, argument = wording.read(parts[2])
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
        notify.send(
            league,
            person,
            "campaign_standings",
            exchange.answering(),
            Message("Standings"),
            **context,
        )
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
    elif word not in ACTS and (line := wording.suggest(f"{word} {argument}")):
        raise Refusal(_did_you_mean(line))
    else:
        text = _letter(exchange, word, argument) if word in _LETTERS else argument
        exchange.said.append(_act(exchange, league, word, text))
        exchange.earned |= ACTS[word].for_moderators


def _act(exchange: Exchange, league: League, word: str, text: str = "") -> Text:
    return acts.act(league, exchange.person, word, text, by_mail=True)


def _did_you_mean(line: str) -> Message:
    return Message('If you mean this, reply with it: "{line}".', line=f"campaign {line}")


def _send(
    exchange: Exchange, league: League, lead: Text, sections: list[Section], *paragraphs: Text
) -> None:
    listing = [(each.title, each.lines) for each in sections]
    context = {"lead": lead, "paragraphs": list(paragraphs), "sections": listing}
    notify.send(league, exchange.person, "campaign_list", exchange.answering(), lead, **context)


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


def _vote_in(exchange: Exchange) -> re.Match[str] | None:
    """A reply whose first line is just a yes or a no, with a proposal's number or without."""
    lines = filter(None, map(splitting.bare, exchange.text.splitlines()))
    first = next(lines, "")
    return _VOTE.fullmatch(answers.in_english(chinese.in_english(first) or first).replace("’", "'"))


def _proposal_answered(exchange: Exchange, league: League) -> int | None:
    """The number of the proposal whose mail is replied to, if that is certain."""
    mail = offers.mail_answered(exchange)
    if mail is None or mail.kind != "campaign_proposal":
        return None
    is_named = any(references.names(each, mail) for each in exchange.letter.references[:1])
    return int(mail.context["number"]) if is_named or not league.motions[1:] else None


def _how_to_vote(league: League, person: Person) -> list[Text]:
    return [
        sentences(
            approvals.describe(league, each),
            Message(
                'To vote, reply "{yes}" or "{no}".',
                yes=f"campaign approve {each.number}",
                no=f"campaign reject {each.number}",
            ),
        )
        for each in approvals.awaiting(league, person)
        if league.is_shown_to(person)
    ]


def _near_misses(exchange: Exchange, is_understood: bool) -> list[Text]:
    """For lines that look like acts. Beside a command, only those that begin with "campaign"."""
    if any(
        wording.read(call.argument.lstrip("0123456789: "))[0] in _LETTERS
        for call in exchange.typed.calls
        if call.command is table.CAMPAIGN
    ):
        return []
    found: list[Text] = []
    text = exchange.typed.rest if is_understood else exchange.text
    for line in map(splitting.bare, text.splitlines()[:_MOST_LINES]):
        marked = re.fullmatch(r"(?i)campaigns?:? (?:\d+:? )?(.+)", line)
        meant = wording.suggest(marked[1]) if marked else None
        if not marked and not is_understood:
            meant = wording.without_campaign(line)
        if meant:
            found.append(not_done(plain(line, 60), _did_you_mean(meant)))
    return found


def _not_understood(league: League, person: Person, is_vote: bool) -> list[Text]:
    if proposals := _how_to_vote(league, person):
        return [Message("Nothing was changed, and no vote was counted."), *proposals]
    if is_vote:
        return [Message("Nothing was changed: no proposal of this campaign waits for your vote.")]
    return [
        Message(
            "Nothing was changed. This mail is about the campaign; orders go in a reply to "
            'your game\'s mail. To reach the moderators, begin with "campaign write". '
            'Reply "campaign help" for what else I understand here.'
        )
    ]


def answer(exchange: Exchange, campaign_id: int, doubtful: bool) -> Verdict:
    """After the reply's commands. To an invitation, any other reply accepts, unless `doubtful`."""
    league, person, typed = League.lock(exchange.work, campaign_id), exchange.person, exchange.typed
    member = league.member_of(person)
    asked = _proposal_answered(exchange, league)
    invited = member is not None and member.state == Membership.INVITED and not asked
    vote = None if typed.has(table.CAMPAIGN) else _vote_in(exchange)
    # A game's commands, like "agree" and "pause", have not been carried out.
    is_understood = any(each.needs < table.Needs.SEAT for each in typed.commands)
    accepts = splitting.says(typed.rest, "accept", "join", *["yes"] * invited)
    declines = splitting.says(typed.rest, "decline", *["no", "no thanks"] * invited)
    declines |= invited and typed.has(table.UNSUBSCRIBE)
    agrees = (
        invited
        and splitting.has_words(typed.rest)
        and not doubtful
        and not typed.has(table.CAMPAIGN)
    )
    outcome = "commands" if is_understood else "unclear"
    try:
        if vote and (number := vote["number"] or asked) and league.is_shown_to(person):
            word = "approve" if vote["yes"] else "reject"
            exchange.said.insert(0, _act(exchange, league, word, str(number)))
            outcome = "commands"
        elif declines and not accepts:
            exchange.said.insert(0, _act(exchange, league, "leave"))
            outcome = "declined"
        elif (accepts or agrees) and not declines:
            exchange.said.insert(0, _act(exchange, league, "join"))
            outcome = "accepted"
        elif invited:
            exchange.said.append(
                Message('You have not joined yet. Reply with just "accept" or "decline".')
            )
        elif hints := _near_misses(exchange, is_understood):
            exchange.said += hints
        elif not is_understood:
            exchange.said += _not_understood(league, person, vote is not None)
    except Refusal as refusal:
        exchange.said += [refusal.detail, *(_how_to_vote(league, person) if vote else [])]
        outcome = "refused"
    if exchange.said:
        notify.send(league, person, "notice", exchange.answering(), paragraphs=exchange.said)
    return Verdict(outcome, "a reply to a campaign's mail")
