"""The fair-play rule: when a moderator who plays needs approval, from whom, and the vote on it.

A moderator or operator without a stake decides alone. So do more than half of the players whom
the act concerns, not counting its proposer.
"""

from collections.abc import Callable
from dataclasses import replace
from datetime import timedelta

from sqlalchemy import func, select

from engine.messages import Message, Text, sentences
from pbem.campaigns import log, notify
from pbem.campaigns.acts import outsiders
from pbem.campaigns.acts.deeds import DELAY_ALONE, Call, Deed
from pbem.campaigns.league import League
from pbem.errors import Refusal
from pbem.games import leagues, rulings
from pbem.games.match import Match
from pbem.store.models import CampaignMotion, Person

OPEN_FOR = timedelta(days=7)


def is_judge(league: League, person: Person | None) -> bool:
    return league.is_moderator(person) and not league.has_stake(person)


def _judges(league: League, motion: CampaignMotion, person: Person | None) -> bool:
    """Nobody's joining is for themselves to judge, or for someone whom they appointed alone."""
    if person is None or person is motion.person or not is_judge(league, person):
        return False
    return motion.word != "join" or not outsiders.has_appointed(league, motion.person, person)


def voters_needed(call: Call, deed: Deed) -> list[Person]:
    """The players concerned, or nobody if the act can be done at once."""
    league, actor = call.league, call.actor
    used = timedelta(seconds=league.campaign.delay_seconds)
    is_too_long = deed.delay and used + deed.delay > DELAY_ALONE
    if not (deed.is_contested or is_too_long) or not (league.has_stake(actor) or deed.takes_stake):
        return []
    voters = _concerned(league, deed, actor)
    if deed.takes_stake and not voters:
        wait = Message("Nobody else is on the roster to give it; join once somebody is.")
        raise Refusal(sentences(deed.takes_stake, wait))
    return voters


def outsider_of(call: Call, deed: Deed) -> Person | None:
    """Whoever does this alone only because they have no stake."""
    league = call.league
    if not (deed.is_contested or deed.delay) or league.has_stake(call.actor):
        return None
    return rulings.author(league.work, call.actor) if _concerned(league, deed, None) else None


def _concerned(league: League, deed: Deed, actor: Person | None) -> list[Person]:
    games = league.running_games if deed.stops_games else []
    seated = [each.person for game in games for each in Match(league.work, game).players]
    # Those who have been drawn come first, so that nobody can invite a majority.
    drawn = leagues.drawn_this_season(league.campaign)
    proven = [each.person for each in league.players if each.id in drawn]
    roster = [each.person for each in league.players]
    groups = ([p for p in group if p and p is not actor] for group in (seated, proven, roster))
    return next(filter(None, groups), [])


def majority(motion: CampaignMotion) -> int:
    return len(motion.voters) // 2 + 1


def describe(league: League, motion: CampaignMotion) -> Message:
    is_former = not league.is_moderator(motion.person)
    return Message(
        "Proposal {number}: {who} proposes {what}.",
        number=motion.number,
        who=Message("A former moderator") if is_former else league.title_of(motion.person),
        what=motion.message,
    )


def tally(motion: CampaignMotion) -> Message:
    return Message(
        "It needs the approval of a moderator who does not play, or of {needed} of the {voters} "
        "players concerned; {agreed} so far.",
        needed=majority(motion),
        voters=len(motion.voters),
        agreed=len(motion.agreed),
    )


def propose(call: Call, word: str, deed: Deed, occasion: str, voters: list[Person]) -> Text:
    """The players are mailed only if no moderator without a stake can be."""
    league, proposer = call.league, call.actor
    if same := [each for each in league.motions if (each.word, each.argument) == (word, deed.text)]:
        raise Refusal("That is proposal {number}, which is still open.", number=same[0].number)
    ours = (CampaignMotion.campaign_id == league.campaign.id, CampaignMotion.number > 0)
    earlier = select(func.count()).where(*ours)
    motion = CampaignMotion(
        campaign_id=league.campaign.id,
        number=league.work.db.scalars(earlier).one() + 1,
        person=proposer,
        word=word,
        argument=deed.text,
        occasion=occasion,
        message=deed.what,
        voters=[each.id for each in voters],
        agreed=[],
        refused=[],
        expires_at=league.work.now + OPEN_FOR,
    )
    league.work.db.add(motion)
    lead = log.write(league, describe(league, motion))
    topic = Message("Your vote is needed on proposal {number}", number=motion.number)
    for person in [each for each in league.moderators if _judges(league, motion, each)] or voters:
        context = {"lead": lead, "tally": tally(motion), "number": motion.number}
        notify.send(league, person, "campaign_proposal", None, topic, **context)
    if deed.takes_stake:
        made = Message("Your joining is now proposal {number}.", number=motion.number)
        return sentences(deed.takes_stake, made, tally(motion))
    return sentences(
        Message(
            "You play this season, so you cannot do that alone. It is now proposal {number}.",
            number=motion.number,
        ),
        tally(motion),
    )


def may_decide(league: League, motion: CampaignMotion, person: Person | None) -> bool:
    """None is the operator at the command line, if they are not registered as a person."""
    if person is None:
        return True
    return _judges(league, motion, person) or person.id in motion.voters


def awaiting(league: League, person: Person) -> list[CampaignMotion]:
    """The open proposals that this person has a say in, and has not voted on."""
    unanswered = (m for m in league.motions if person.id not in (*m.agreed, *m.refused))
    return [each for each in unanswered if may_decide(league, each, person)]


def _find(call: Call) -> CampaignMotion:
    typed, motions = call.text.lower().removeprefix("proposal").strip(), call.league.motions
    if found := [each for each in motions if str(each.number) == typed]:
        return found[0]
    if not motions:
        raise Refusal("No proposal is open. The log says how each one ended.")
    raise Refusal(
        "Give the number of an open proposal: {numbers:or}.", numbers=[m.number for m in motions]
    )


def _vote(call: Call, motion: CampaignMotion, agrees: bool) -> bool:
    """Count the vote. Returns whether it decides the matter."""
    league, person = call.league, call.actor
    if not may_decide(league, motion, person):
        raise Refusal(sentences(Message("You have no say in that proposal."), tally(motion)))
    if person is None or _judges(league, motion, person):
        return True
    motion.agreed = [each for each in motion.agreed if each != person.id] + [person.id] * agrees
    refused = [each for each in motion.refused if each != person.id]
    motion.refused = refused + [person.id] * (not agrees)
    if agrees:
        return len(motion.agreed) >= majority(motion)
    return len(motion.voters) - len(motion.refused) < majority(motion)


def _decider(call: Call, motion: CampaignMotion) -> Text:
    by_judge = call.actor is None or _judges(call.league, motion, call.actor)
    return call.title if by_judge else Message("The players")


def _close(call: Call, motion: CampaignMotion, outcome: str, notice: Message) -> Text:
    """Log how it ended, and tell the proposer and all who voted."""
    league, motion.outcome = call.league, outcome
    log.write(league, notice)
    topic = Message("The outcome of proposal {number}", number=motion.number)
    for person_id in dict.fromkeys([motion.person_id, *motion.agreed, *motion.refused]):
        if call.person is None or person_id != call.person.id:
            notify.tell(league, league.work.db.get_one(Person, person_id), topic, notice)
    return notice


def _lapse(call: Call, motion: CampaignMotion, why: Text) -> Text:
    notice = Message(
        "Proposal {number}, {what}, has lapsed. {why}",
        number=motion.number,
        what=motion.message,
        why=why,
    )
    return _close(call, motion, "lapsed", notice)


def approve(call: Call, check: Callable[[str, Call], Deed | Text]) -> Text:
    """`check` reads the proposed act again, as things stand now."""
    league, motion = call.league, _find(call)
    if not _vote(call, motion, agrees=True):
        return sentences(Message("Your approval is counted."), tally(motion))
    values = {"who": _decider(call, motion), "number": motion.number, "what": motion.message}
    notice = Message("{who} approved proposal {number}, {what}.", **values)
    by_judge = call.actor is None or _judges(league, motion, call.actor)
    judge = rulings.author(league.work, call.actor) if by_judge else None
    try:
        with league.work.db.begin_nested():
            asked = Call(league, motion.person, motion.argument, approver=judge, is_approved=True)
            deed = check(motion.word, asked)
            if isinstance(deed, Deed):
                outsiders.carry_out(league, motion.word, replace(deed, is_contested=True), judge)
    except Refusal as refusal:
        return _lapse(call, motion, refusal.detail)
    if isinstance(deed, Deed) and deed.tells_everyone:
        motion.outcome = "approved"
        notify.tell_everyone(
            league, deed.tells_everyone, log.write(league, notice), but=call.person
        )
        return notice
    return _close(call, motion, "approved", notice)


def reject(call: Call) -> Text:
    """By its proposer, this withdraws it."""
    motion = _find(call)
    values = {"number": motion.number, "what": motion.message}
    if motion.person is call.actor:
        notice = Message("Proposal {number}, {what}, is withdrawn.", **values)
        return _close(call, motion, "withdrawn", notice)
    if not _vote(call, motion, agrees=False):
        return sentences(Message("Your objection is counted."), tally(motion))
    notice = Message(
        "{who} rejected proposal {number}, {what}.", who=_decider(call, motion), **values
    )
    return _close(call, motion, "rejected", notice)


def drop_lapsed(league: League, occasion_of: Callable[[str], str]) -> None:
    """`occasion_of` gives what an act with that word would be meant for now."""
    call = Call(league, None)
    for motion in league.motions:
        if motion.expires_at <= league.work.now:
            _lapse(call, motion, Message("It was not approved in time."))
        elif motion.word == "join" and league.member_of(motion.person) in league.players:
            motion.outcome = "withdrawn"
        elif motion.word != "join" and not league.is_moderator(motion.person):
            _lapse(call, motion, Message("Its proposer is no longer a moderator."))
        elif motion.occasion != occasion_of(motion.word):
            _lapse(call, motion, Message("The campaign has moved on."))
