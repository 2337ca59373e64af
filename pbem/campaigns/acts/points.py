"""The act that gives a bonus or a penalty."""

import re
from fractions import Fraction

from engine.messages import Message, Text, sentences
from pbem.addresses import plain
from pbem.campaigns import notify, promotion, scoring
from pbem.campaigns.acts import naming
from pbem.campaigns.acts.deeds import Call, Deed, Misworded
from pbem.campaigns.standings import standings
from pbem.errors import Refusal
from pbem.store.models import Adjustment, Stage

_PARTS = re.compile(
    r"(?P<who>.+?),? (?:by )?(?P<sign>[-+−–]?) ?(?P<size>\d{0,4}[.,]?\d{1,4})(?: points?)?,?"
    r"(?: because\b:?|(?P<for> for\b)|:| [-–—](?= ))(?P<reason>.+)",
    re.IGNORECASE,
)
_LARGEST = 1000


def _twelfths(sign: str, size: str) -> int:
    if not sign:
        raise Refusal("Write +{size} for a bonus, or -{size} for a penalty.", size=size)
    points = Fraction(size.replace(",", "."))
    if (4 * points).denominator > 1 or not 0 < points <= _LARGEST or re.search(r"[.,]\d{3}", size):
        raise Refusal(
            '"{text}" will not do; give whole, half or quarter points, up to {most}.',
            text=size,
            most=_LARGEST,
        )
    return int(12 * points) * (1 if sign == "+" else -1)


def adjust(call: Call) -> Deed:
    """It counts for the latest season. If that is over, it can change who goes up or down."""
    league, campaign = call.league, call.league.campaign
    if not (parts := _PARTS.fullmatch(plain(call.text, 600))):
        raise Misworded
    member = naming.find(league, parts["who"], [row.member for row in standings(league)])
    twelfths, reason = (
        _twelfths(parts["sign"], parts["size"]),
        plain(parts["reason"], 200).rstrip("."),
    )
    if parts["for"]:  # every text puts "because" before the reason
        reason = f"of {reason}"
    points, name = scoring.signed_text(twelfths), league.names()[member.id]
    values = {"points": points, "season": campaign.season, "reason": reason}

    def do() -> Text:
        before = promotion.earned(league) if campaign.stage == Stage.BETWEEN_SEASONS else None
        judge = call.approver or (None if league.has_stake(call.actor) else call.actor)
        campaign.adjustments.append(
            Adjustment(
                member_id=member.id,
                season=campaign.season,
                twelfths=twelfths,
                reason=reason,
                judge_id=judge.id if judge else None,
            )
        )
        told = Message(
            "Your points in season {season} are adjusted by {points}, because {reason}.", **values
        )
        topic = Message("You have a bonus") if twelfths > 0 else Message("You have a penalty")
        notify.tell(league, member.person, topic, told)
        if moves := promotion.carry_out(league, before) if before else []:
            notify.tell_everyone(
                league,
                Message("The divisions have changed"),
                Message("The season's points were adjusted."),
                *moves,
            )
        total = next(row.points for row in standings(league) if row.member is member)
        return sentences(
            Message("The points of {name} are now {total}.", name=name, total=total), *moves
        )

    what = Message(
        "to adjust the points of {name} in season {season} by {points}, because {reason}",
        name=name,
        **values,
    )
    text = f"{naming.reference(member)} {points} because {reason}"
    return Deed(what, do, text, is_contested=twelfths > 0 or member.person is not call.actor)
