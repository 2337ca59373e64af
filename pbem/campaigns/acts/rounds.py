"""Acts on a round or the whole campaign: next, extend, close and end."""

import re

from engine.messages import Message, Text, sentences
from pbem.campaigns import notify, reports, results, seating
from pbem.campaigns.acts.deeds import Call, Deed, Misworded
from pbem.campaigns.league import League
from pbem.clock import read_span, span_text, time_text
from pbem.errors import Refusal
from pbem.games import history
from pbem.games.match import Match
from pbem.store.models import Round, Stage


def start_next(call: Call) -> Deed:
    league = call.league
    call.expect_no_text()
    league.check_not_paused()

    def do() -> Text:
        if results.end_by_walkover(league):
            return Message("Too few are left for another round, so the season is over.")
        started = seating.start_round(league)
        return sentences(reports.has_begun(started), reports.length_warning(league))

    # Players who were given a day for it may be away until then.
    starts_at = None if league.awaits_moderator else league.next_round_starts_at
    if starts_at and starts_at > league.work.now:
        return Deed(Message("to start the next round early"), do, is_contested=True)
    return Deed(Message("to start the next round"), do)


def _running(league: League) -> Round:
    if (current := league.open_round) is None:
        raise Refusal(
            "No round of {name} is being played; start one first.", name=league.campaign.name
        )
    return current


def _stop_games(league: League, current: Round) -> None:
    current.ends_at = league.work.now
    actor = Message("The campaign's moderator")
    notice = Message("{actor} closed the round early.", actor=actor)
    for game in league.running_games:
        history.log_act(Match(league.work, game), actor, notice)


def close(call: Call) -> Deed:
    league = call.league
    current = _running(league)
    if not (named := re.fullmatch(r"(?:(?:the )?(?:round ?)?(\d{1,3}|final)?)", call.text.lower())):
        raise Misworded
    if named[1] not in (None, str(current.number), "final" if current.final else None):
        raise Refusal(
            "That round is not being played: {round} is. Nothing was closed.",
            round=reports.title(current),
        )
    league.check_not_paused()

    def do() -> Text:
        _stop_games(league, current)
        return Message("The round is over. Its games are scored as they stand.")

    what = Message("to close {round} early", round=reports.title(current))
    return Deed(what, do, is_contested=True, stops_games=True)


def extend(call: Call) -> Deed:
    league = call.league
    current, span = _running(league), read_span(call.text.removeprefix("by "))
    if (ends_at := league.round_ends_at) and ends_at <= league.work.now:
        raise Refusal("The round's end has passed, and its games are being scored.")
    if not span:
        raise Refusal("Say how much longer the round is to last, like 7d.")

    def do() -> Text:
        current.ends_at += span
        if (ends_at := league.round_ends_at) is None:
            return Message("The round will last that much longer after the pause.")
        for entry in current.entries:
            if not entry.game.ended_at:
                ends = time_text(ends_at, entry.member.person.time_zone, league.work.now)
                text = Message("The moderator has moved the round's end to {time}.", time=ends)
                notify.tell(league, entry.member.person, Message("The round is extended"), text)
        return Message(
            "The round now ends by {time}.", time=time_text(ends_at, call.zone, league.work.now)
        )

    what = Message(
        "to extend {round} by {span}", round=reports.title(current), span=span_text(span)
    )
    return Deed(what, do, call.text, delay=span)


def end(call: Call) -> Deed:
    league, campaign = call.league, call.league.campaign
    call.expect_no_text()

    def do() -> Text:
        campaign.stage, campaign.starts_at, campaign.pauses = Stage.ENDED, None, []
        if current := league.open_round:
            _stop_games(league, current)
        else:
            text = Message("The moderator has ended {name}.", name=campaign.name)
            for member in league.players:
                notify.tell(league, member.person, Message("The campaign is over"), text)
        return Message("{name} has ended. Its standings stay.", name=campaign.name)

    return Deed(Message("to end the campaign for good"), do, is_contested=league.in_season)
