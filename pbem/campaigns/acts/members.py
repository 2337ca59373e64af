"""Acts on the roster and the options: invite, remove and set."""

from engine.messages import Message, Text, listed, sentences
from pbem.addresses import plain
from pbem.campaigns import divisions, importing, organising, reports, roster
from pbem.campaigns.acts import naming
from pbem.campaigns.acts.deeds import Call, Deed, Misworded
from pbem.campaigns.league import League
from pbem.campaigns.options import DEFAULTS, amended, read_campaign_options, read_changes
from pbem.campaigns.standings import standings
from pbem.errors import Refusal
from pbem.store.models import Membership, Stage

_FIXED_IN_SEASON = (
    *("points", "bye", "win_bonus", "stronghold_bonus", "tie_breaks"),
    *("format", "through", "rounds", "final", "divisions", "promoted"),
)


def invite(call: Call) -> Text:
    """Everyone who is typed or in a file; on a fault, nobody."""
    # Beside a file, words with no address, like "see the file", are no list.
    guests = importing.read_people(call.text) if "@" in call.text or not call.files else []
    for name, content in call.files:
        try:
            guests += importing.read_people(content)
        except Refusal as refusal:
            raise Refusal(
                'I cannot use the file "{name}". {why}', name=plain(name, 60), why=refusal.detail
            ) from None
    once = list({each.mailbox.email: each for each in guests}.values())
    return roster.invite(call.league, once, call.person, again=len(once) == 1 and not call.files)


def remove(call: Call) -> Deed:
    league = call.league
    member = naming.find(league, call.text, as_on_roster=True)
    is_playing = member.state == Membership.PLAYING
    if not is_playing:
        what = Message("to withdraw an invitation")
    elif league.options.terms.anonymous:
        what = Message("to take a player off the roster")
    else:
        what = Message("to take {name} off the roster", name=league.names()[member.id])
    is_rival = is_playing and member.person is not call.actor and bool(league.campaign.rounds)
    number = league.campaign.members.index(member) + 1
    return Deed(what, lambda: roster.remove(league, member), str(number), is_contested=is_rival)


def set_options(call: Call) -> Deed | Text:
    """Games that have begun keep their terms, and a season its scoring."""
    league, campaign, before = call.league, call.league.campaign, call.league.options
    if not call.text:
        raise Misworded
    stored = DEFAULTS | campaign.options
    changes = read_changes(call.text.split("\n"))
    options = organising.checked(amended(stored, changes), league.pack)
    after = read_campaign_options(options)
    for name in _FIXED_IN_SEASON:
        if league.in_season and getattr(before, name) != getattr(after, name):
            raise Refusal(
                '"{key}" cannot change during a season; set it once this one is over.', key=name
            )
    if before.terms.anonymous != after.terms.anonymous and campaign.rounds:
        raise Refusal("Anonymity cannot change after the first round; start another campaign.")
    changed = {name: value for name, value in options.items() if value != stored[name]}
    if not changed:
        return Message("The options are as they were.")
    settings = [f"{name}={value}" for name, value in changed.items()]
    deals_again = before.divisions != after.divisions and bool(campaign.rounds)
    return Deed(
        Message("to set {options}", options=listed(settings, "semicolon")),
        lambda: _save(league, options, deals_again),
        "\n".join(settings),
        is_contested=deals_again or (league.in_season and changed.keys() != {"sign_up"}),
    )


def _save(league: League, options: dict[str, str], deals_again: bool) -> Text:
    campaign, before = league.campaign, league.options
    best_first = [row.member for row in standings(league) if row.member in league.players]
    campaign.options, league.options = options, read_campaign_options(options)
    if deals_again:
        divisions.split(league, best_first)
    if campaign.stage == Stage.BETWEEN_ROUNDS and before.next_round != league.options.next_round:
        campaign.starts_at = None
        league.plan_next_round()
    saved = Message("The options are saved. They hold for games that are drawn from now on.")
    return sentences(saved, reports.length_warning(league))
