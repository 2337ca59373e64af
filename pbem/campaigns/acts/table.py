"""Every act on a campaign. Mail, the site, the command line and the help all draw on `ACTS`."""

from collections.abc import Callable
from dataclasses import dataclass

from engine.messages import Message, Text
from pbem.campaigns import roster
from pbem.campaigns.acts import (
    approvals,
    draws,
    letters,
    members,
    occasions,
    outsiders,
    pauses,
    points,
    rounds,
    staff,
)
from pbem.campaigns.acts.deeds import Call, Deed
from pbem.campaigns.league import League
from pbem.errors import Refusal
from pbem.store.models import Person


@dataclass(frozen=True)
class Act:
    """A row of `ACTS`. `check` returns a `Deed`, or if it has done the act itself, the answer.

    `fields` is for the site: the text after `word`, with the form's fields in braces.
    `occasion` is what a proposal of it is meant for, and a form too, unless it has `seen`.
    """

    word: str
    example: str
    help: Message
    check: Callable[[Call], Deed | Text]
    fields: str = ""
    occasion: Callable[[League], str] = occasions.always
    seen: Callable[[League], str] | None = None
    for_moderators: bool = True
    after_the_end: bool = False

    def meant_for(self, league: League) -> str:
        return (self.seen or self.occasion)(league)


def _player(call: Call) -> Person:
    if call.actor is None:
        raise Refusal("Only a player can do that, and the operator is not registered as one.")
    return call.actor


def _approve(call: Call) -> Text:
    def check(word: str, proposed: Call) -> Deed | Text:
        call.league.check_not_ended()
        return ACTS[word].check(proposed)

    return approvals.approve(call, check)


def _for_players(
    word: str, example: str, help: Message, check: Callable[[Call], Deed | Text], fields: str = ""
) -> Act:
    return Act(word, example, help, check, fields, for_moderators=False, after_the_end=True)


_ROUND, _COMING, _DRAW = occasions.this_round, occasions.coming_round, occasions.this_draw

# fmt: off
ACTS = {
    each.word: each
    for each in (
        _for_players("join", "join", Message("Play from the next round."),
                     lambda call: outsiders.join(call, _player(call))),
        _for_players("leave", "leave", Message("Be drawn no more, and keep your points."),
                     lambda call: roster.leave(call.league, _player(call))),
        _for_players("faction", "faction Fremen",
                     Message("Name your first choice, if the last player has one."),
                     lambda call: roster.choose_faction(call.league, _player(call), call.text)),
        _for_players("write", "write TEXT", Message("Write to the moderators."),
                     letters.write, "{text}"),
        _for_players("approve", "approve 2", Message("Approve that proposal."), _approve),
        _for_players("reject", "reject 2", Message("Reject that proposal, or withdraw your own."),
                     approvals.reject),
        Act("invite", "invite ann@example.org",
            Message("Invite these people, those on the lines below, or those in a file."),
            members.invite, "{people}"),
        Act("remove", "remove Ann", Message("Take someone off the roster."), members.remove),
        Act("set", "set rounds=6", Message("Change an option."), members.set_options,
            seen=occasions.these_options),
        Act("announce", "announce TEXT", Message("Write to everyone."), letters.announce,
            "{text}", after_the_end=True),
        Act("tell", "tell Ann: TEXT", Message("Write to one player."), letters.tell,
            "{who}: {text}", after_the_end=True),
        Act("adjust", "adjust Ann +2.5 because REASON", Message("Give a bonus or a penalty."),
            points.adjust, "{who} {points} because {reason}", occasions.season),
        Act("next", "next", Message("Start the next round, or after the last, a new season."),
            rounds.start_next, "", _COMING, _DRAW),
        Act("extend", "extend 7d", Message("Move the round's end out."), rounds.extend,
            occasion=_ROUND),
        Act("close", "close round 2",
            Message("End the round now, and score its games as they stand."),
            rounds.close, occasion=_ROUND),
        Act("pause", "pause 20 December to 3 January",
            Message("Stop every clock: on those days, for a time like 3d, or until you resume."),
            pauses.pause, "{when}"),
        Act("resume", "resume", Message("End the pause."), pauses.resume,
            occasion=occasions.these_pauses),
        Act("cancel", "cancel pause", Message("Call off the pauses that have not begun."),
            pauses.cancel, occasion=occasions.these_pauses),
        Act("swap", "swap Ann and Bob", Message("Swap two seats in the next draw."), draws.swap,
            "{who}, {other}", _COMING, _DRAW),
        Act("table", "table Ann, Bob, Cat", Message("Set one table of the next draw."),
            draws.set_table, "{who}", _COMING),
        Act("bye", "bye Ann", Message("Let a player sit the next round out."), draws.bye,
            "{who}", _COMING),
        Act("redraw", "redraw", Message("Take back the swaps, tables and byes of the next draw."),
            draws.redraw, "", _COMING, _DRAW),
        Act("apart", "apart Ann and Bob", Message("Keep two players from meeting."), draws.apart,
            "{who}, {other}"),
        Act("together", "together Ann and Bob", Message("Let them meet again."), draws.together),
        Act("division", "division 1 Ann, Bob", Message("Put players in that division."),
            draws.division, "{number} {who}"),
        Act("appoint", "appoint Cat <cat@example.org>", Message("Name a co-moderator."),
            staff.appoint),
        Act("dismiss", "dismiss Cat", Message("Dismiss a co-moderator."), staff.dismiss),
        Act("handover", "handover Cat",
            Message("Hand the campaign to a player or a co-moderator, for good."), staff.hand_over),
        Act("end", "end", Message("End the campaign for good. Its standings stay."), rounds.end,
            occasion=_ROUND),
    )
}
# fmt: on
