"""Carry out an act on a campaign, or show a view of it, for mail, the site and the command line."""

from collections.abc import Sequence
from datetime import timedelta

from engine.messages import Message, Text
from pbem.addresses import plain
from pbem.campaigns import log, notify, pausing
from pbem.campaigns.acts import approvals, outsiders
from pbem.campaigns.acts.deeds import Call, Deed, Misworded
from pbem.campaigns.acts.table import ACTS, Act
from pbem.campaigns.acts.views import VIEWS
from pbem.campaigns.league import League
from pbem.campaigns.reports import Section
from pbem.errors import Refusal
from pbem.rate_limits import Limit
from pbem.store.models import Person

# Many acts send mail to the whole league.
_ACTS_A_DAY = Limit(
    Message("acts as a moderator of one campaign"), 200, timedelta(days=1), key="campaign_acts"
)


def _check_moderator(league: League, person: Person | None) -> None:
    if person and not league.is_moderator(person):
        raise Refusal(
            "Only the moderator of campaign {number} can do that.", number=league.campaign.id
        )


def act(
    league: League,
    person: Person | None,
    word: str,
    text: str = "",
    *,
    files: Sequence[tuple[str, bytes]] = (),
    meant_for: str | None = None,
    by_mail: bool = False,
) -> Text:
    """The caller holds the campaign's lock. After a `Refusal`, nothing has changed.

    A `person` of None is the operator at the command line. `meant_for` is from a form, which
    had it from `Act.meant_for`. Returns what to tell whoever asked.
    """
    if (chosen := ACTS.get(word)) is None:
        raise Refusal('"{text}" is not known; "campaign help" lists what is.', text=plain(word, 40))
    if chosen.for_moderators:
        _check_moderator(league, person)
    if not chosen.after_the_end:
        league.check_not_ended()
    if meant_for is not None and meant_for != chosen.meant_for(league):
        raise Refusal(
            "The campaign has changed since that page was opened, so nothing was done. "
            "This is how it stands now."
        )
    pausing.make_up_time(league)
    drop_lapsed(league)
    # A list's lines are numbered in refusals, so its first ones must stay.
    call = Call(league, person, text if word == "invite" else text.strip(), files, by_mail=by_mail)
    try:
        with league.work.db.begin_nested():
            if chosen.for_moderators and person:
                _ACTS_A_DAY.spend(league.work, f"{league.campaign.id}:{person.id}")
            deed = chosen.check(call)
            answer = _do_or_propose(call, chosen, deed) if isinstance(deed, Deed) else deed
    except Misworded:
        raise Refusal('Write it like this: "{line}".', line=call.line(chosen.example)) from None
    if word == "join":
        drop_lapsed(league)
    if isinstance(deed, Deed) or word == "approve":
        league.wake()
    return answer


def _do_or_propose(call: Call, chosen: Act, deed: Deed) -> Text:
    league = call.league
    if voters := approvals.voters_needed(call, deed):
        return approvals.propose(call, chosen.word, deed, chosen.occasion(league), voters)
    if league.has_stake(call.actor):
        league.campaign.delay_seconds += round(deed.delay.total_seconds())
    notice = log.write(league, Message("{who} decided {what}.", who=call.title, what=deed.what))
    if deed.tells_everyone:
        notify.tell_everyone(league, deed.tells_everyone, notice, but=call.person)
    return outsiders.carry_out(league, chosen.word, deed, approvals.outsider_of(call, deed))


def drop_lapsed(league: League) -> None:
    """End the proposals whose time or occasion has passed."""
    approvals.drop_lapsed(league, lambda word: ACTS[word].occasion(league))


def view(league: League, person: Person | None, word: str) -> list[Section]:
    if VIEWS[word].for_moderators:
        _check_moderator(league, person)
    return VIEWS[word].show(Call(league, person))


def help_lines(for_moderators: bool) -> list[Message]:
    """A line for each act and view, as it is written in a mail."""
    rows = [
        (each.word, each.help) for each in VIEWS.values() if each.for_moderators == for_moderators
    ]
    rows += [
        (each.example, each.help) for each in ACTS.values() if each.for_moderators == for_moderators
    ]
    return [Message('"{line}": {help}', line=f"campaign {line}", help=text) for line, text in rows]
