"""Fair play for one who decides as an outsider and then joins: that needs the approval instead."""

from collections.abc import Mapping
from datetime import timedelta

from sqlalchemy import select

from engine.messages import Message, Text, listed, sentences
from pbem.campaigns import notify, roster
from pbem.campaigns.acts import naming, occasions
from pbem.campaigns.acts.deeds import DELAY_ALONE, Call, Deed
from pbem.campaigns.league import League
from pbem.errors import Refusal
from pbem.games import rulings
from pbem.games.rulings import Ruling
from pbem.store.models import Adjustment, CampaignMotion, Person

_MOST_NAMED = 12
_DRAW_WORDS = ("swap", "table", "bye")


def _post(person: Person) -> str:
    return f"post {person.id}"


def _in_place(league: League) -> dict[str, str]:
    """Each thing that an act has put in place, with the act that takes it away, if one does."""
    campaign, now = league.campaign, league.work.now
    named = {each.id: naming.reference(each) for each in campaign.members}
    found = {f"apart {a} {b}": f"together {named[a]}, {named[b]}" for a, b in campaign.apart}
    if campaign.draw:
        found[f"draw {len(campaign.rounds)}"] = "redraw"
    for pause in campaign.pauses:
        if not pause.is_over(now):
            # In a season, a pause that has begun has cost its time.
            undo = "cancel pause" if pause.start > now else "" if league.in_season else "resume"
            found[f"pause {pause.start.timestamp()}"] = undo
    return found | dict.fromkeys(map(_post, league.moderators), "")


def _can_undo(league: League, ruling: Ruling, in_place: Mapping[str, str]) -> bool:
    """Not once a round has been drawn under it."""
    scope = ruling.scope
    is_unused = scope.drawn == len(league.campaign.rounds) or scope.thing.startswith("pause")
    return is_unused and bool(in_place.get(scope.thing))


def _draw_has_approved_changes(league: League, person: Person) -> bool:
    query = select(CampaignMotion).filter_by(
        campaign_id=league.campaign.id, outcome="approved", occasion=occasions.coming_round(league)
    )
    return any(
        each.word in _DRAW_WORDS and each.person is not person
        for each in league.work.db.scalars(query)
    )


def carry_out(league: League, word: str, deed: Deed, outsider: Person | None) -> Text:
    """Do a deed. An `outsider` has decided it where a player would have had to ask."""
    work, campaign = league.work, league.campaign
    before, scope = _in_place(league), rulings.scope_now(campaign)
    answer = deed.do()
    after = _in_place(league)
    gone = before.keys() - after.keys()
    undone = [
        each
        for each in rulings.of(work, campaign)
        if each.scope.thing in gone and _can_undo(league, each, before)
    ]
    for each in undone:
        work.db.delete(each.row)
    # An adjustment names its own judge.
    if outsider is None or word == "adjust":
        return answer
    is_own = {each.row.person for each in undone} == {outsider}
    is_own &= {each.scope.thing for each in undone} == gone
    if is_own and not (word == "redraw" and _draw_has_approved_changes(league, outsider)):
        return answer
    added = [each for each in after if each not in before]
    thing = f"draw {scope.drawn}" if word in _DRAW_WORDS else "".join(added[:1])
    delay = round(deed.delay.total_seconds())
    scope = scope._replace(thing=thing, contested=deed.is_contested, delay=delay)
    rulings.note(work, campaign, outsider, word, deed.what, scope)
    return answer


def _rulings_by(league: League, person: Person) -> list[Ruling]:
    """Those that still stand, or have had their effect on the season that they would play in."""
    in_place, season = _in_place(league), rulings.season_at_stake(league.campaign)
    return [
        each
        for each in rulings.of(league.work, league.campaign)
        if each.row.person is person
        if each.scope.thing in in_place
        or (each.scope.season == season and (league.in_season or not each.scope.thing))
    ]


def _adjustments_by(league: League, person: Person) -> list[Adjustment]:
    season = rulings.season_at_stake(league.campaign)
    made = league.campaign.adjustments
    return [each for each in made if (each.judge_id, each.season) == (person.id, season)]


def has_appointed(league: League, person: Person, moderator: Person) -> bool:
    """Whether `moderator` owes their post to what `person` decided as an outsider."""
    return any(each.scope.thing == _post(moderator) for each in _rulings_by(league, person))


def _way_back(call: Call, made: list[Ruling]) -> Text:
    in_place = _in_place(call.league)
    if not all(_can_undo(call.league, each, in_place) for each in made):
        return ""
    lines = dict.fromkeys([*(in_place[each.scope.thing] for each in made), "join"])
    quoted = [Message('"{line}"', line=call.line(each)) for each in lines]
    return Message("To join without approval, take it back first: {lines:comma}.", lines=quoted)


def join(call: Call, person: Person) -> Deed | Text:
    league, campaign = call.league, call.league.campaign
    made, adjusted = _rulings_by(league, person), _adjustments_by(league, person)
    if league.member_of(person) in league.players or not (made or adjusted):
        return roster.join(league, person)
    roster.check_may_join(league, person)
    delay = sum(each.scope.delay for each in made)

    def enrol() -> Text:
        for ruling in made:
            league.work.db.delete(ruling.row)
        for adjustment in adjusted:
            adjustment.judge_id = None
        return roster.join(league, person)

    is_too_long = delay and timedelta(seconds=campaign.delay_seconds + delay) > DELAY_ALONE
    if not (is_too_long or adjusted or any(each.scope.contested for each in made)):
        campaign.delay_seconds += delay
        return enrol()
    names = league.names()
    decided: list[Text] = [each.row.message for each in made]
    decided += [
        Message("to adjust the points of {name}", name=names[each.member_id]) for each in adjusted
    ]
    # An approval covers only what its voters were shown.
    seen = occasions.digest(
        [str(each.row.message) for each in made], [each.id for each in adjusted]
    )
    if call.is_approved and call.text != seen:
        raise Refusal("What they decided as an outsider has changed since.")
    if more := len(decided[_MOST_NAMED:]):
        decided[_MOST_NAMED:] = [Message("{number} more, which the log has", number=more)]
    what = Message(
        "to join as a player, having decided as an outsider {what}",
        what=listed(decided, "semicolon"),
    )
    why = sentences(
        Message(
            "You have not joined yet. As an outsider you decided what a player cannot decide "
            "alone: {what}. So joining needs approval.",
            what=listed(decided, "semicolon"),
        ),
        "" if adjusted else _way_back(call, made),
    )

    def do() -> Text:
        welcome = enrol()
        notify.tell(league, person, notify.ROSTER_TOPIC, welcome)
        return welcome

    return Deed(what, do, seen, is_contested=True, takes_stake=why)
