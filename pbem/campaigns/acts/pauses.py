"""Acts that pause the whole campaign, now or for set days, and resume it."""

from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

from engine.messages import Message, Text
from pbem.campaigns import pausing, reports
from pbem.campaigns.acts.deeds import Call, Deed
from pbem.campaigns.league import League
from pbem.clock import read_span, span_text
from pbem.commands.dates import read_days
from pbem.errors import Refusal
from pbem.store.shapes import Pause

_LONGEST = timedelta(days=183)
_MOST_PLANNED = 12


def _read(call: Call) -> tuple[Pause, str, Message]:
    """The pause, text that asks for it again, and when it is. Days are those of the games' zone."""
    league, typed = call.league, call.text.lower()
    now, name = league.work.now, league.options.terms.time_zone
    zone = ZoneInfo(name)
    if typed in ("", "now"):
        return Pause(now, None), "", reports.pause_text(Pause(now, None), now, name)
    if days := read_days(typed, now.astimezone(zone).date()):
        first, last = days
        start, end = (
            datetime.combine(day, time(), zone).astimezone(UTC)
            for day in (first, last + timedelta(days=1))
        )
        wanted = Pause(max(start, now), end)
        return wanted, f"{first} to {last}", reports.pause_text(wanted, now, name)
    try:
        span = read_span(typed.removeprefix("for "))
    except Refusal:
        raise Refusal(
            'Give a length or two days, like "{one}" or "{other}".',
            one=call.line("pause 3d"),
            other=call.line("pause 2027-12-20 to 2028-01-03"),
        ) from None
    return Pause(now, now + span), typed, Message("for {span}", span=span_text(span))


def _planned(league: League) -> list[Pause]:
    return [each for each in league.campaign.pauses if each.start > league.work.now]


def pause(call: Call) -> Deed:
    league, campaign, now = call.league, call.league.campaign, call.league.work.now
    (start, end, *_), text, when = _read(call)
    if end and not timedelta(0) < end - start <= _LONGEST:
        raise Refusal(
            "A pause lasts more than no time and up to {span}; check the days.",
            span=span_text(_LONGEST),
        )
    if start <= now and league.is_paused:
        raise Refusal("{name} is paused already.", name=campaign.name)
    for other in campaign.pauses:
        if end and other.end and start < other.end and other.start < end:
            raise Refusal(
                "That overlaps the pause {when}. Choose other days, or cancel that one first.",
                when=reports.pause_text(other, now, call.zone),
            )
    if len(_planned(league)) >= _MOST_PLANNED:
        raise Refusal("{most} pauses are planned, which is the most.", most=_MOST_PLANNED)

    def do() -> Text:
        campaign.pauses = sorted([*campaign.pauses, Pause(start, end)], key=lambda each: each.start)
        return reports.state_text(league, call.zone)

    what = Message("to pause the campaign, with every clock, {when}", when=when)
    delay = end - start if end else timedelta(0)
    return Deed(
        what, do, text, is_contested=end is None, delay=delay, tells_everyone=Message("A pause")
    )


def resume(call: Call) -> Deed:
    league, campaign, now = call.league, call.league.campaign, call.league.work.now
    call.expect_no_text()
    if (stopped := pausing.current(league)) is None:
        raise Refusal(
            '{name} is not paused. To call off a planned pause, use "{line}".',
            name=campaign.name,
            line=call.line("cancel pause"),
        )

    def do() -> Text:
        # A planned pause that has begun meanwhile keeps the rest of its time.
        rest = [
            each._replace(start=max(each.start, now))
            for each in campaign.pauses
            if each != stopped and not each.is_over(now)
        ]
        campaign.pauses = [stopped._replace(end=now), *rest]
        pausing.make_up_time(league)
        return reports.state_text(league, call.zone)

    # Players who were given a date may be away until then.
    is_early = stopped.end is not None
    return Deed(
        Message("to resume the campaign"),
        do,
        is_contested=is_early,
        tells_everyone=Message("The pause is over"),
    )


def cancel(call: Call) -> Deed:
    """Call off the pauses that have not begun."""
    league, campaign, zone = call.league, call.league.campaign, call.league.options.terms.time_zone
    if call.text.lower().removeprefix("the ") not in ("pause", "pauses"):
        raise Refusal('Say what to cancel: "{line}".', line=call.line("cancel pause"))
    if not (planned := _planned(league)):
        raise Refusal("No pause is planned.")

    def do() -> Text:
        campaign.pauses = [each for each in campaign.pauses if each not in planned]
        return reports.state_text(league, call.zone)

    when = [reports.pause_text(each, league.work.now, zone) for each in planned]
    what = Message("to call off the pause {when:and}", when=when)
    return Deed(
        what, do, "pause", is_contested=True, tells_everyone=Message("A pause is called off")
    )
