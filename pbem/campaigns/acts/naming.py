"""Find the members that a moderator names."""

import re
from collections.abc import Collection

from pbem.addresses import plain
from pbem.campaigns import roster
from pbem.campaigns.league import League, numbered
from pbem.errors import Refusal
from pbem.store.models import Member

_BETWEEN = re.compile(r"(?:[\s,;]|(?:and|with|from)\s)*")
_Labels = dict[str, set[Member]]


def reference(member: Member) -> str:
    """Text that names this member whatever they are called."""
    return str(numbered(member))


def _plain(text: object) -> str:
    return plain(re.sub(r'["“”]', "", str(text)), 8000).casefold()


def _labels(league: League, among: Collection[Member] | None, as_on_roster: bool) -> _Labels:
    """In an anonymous league, nothing may tie a place on the roster to a row of the standings."""
    anonymous, names = league.options.terms.anonymous, league.names()
    labels: _Labels = {}
    numbers: _Labels = {}
    first_names: _Labels = {}
    for number, member in enumerate(league.campaign.members, 1):
        if member.state not in roster.COUNTED if among is None else member not in among:
            continue
        known: list[object] = []
        if as_on_roster or not anonymous:
            known += [roster.known_as(league, member), member.invited_as, member.listed_as]
            numbers[str(number)] = {member}
        if not (as_on_roster and anonymous):
            known.append(names[member.id])
            numbers[_plain(reference(member))] = {member}
        for label in filter(None, known):
            labels.setdefault(_plain(label), set()).add(member)
            if isinstance(label, str) and (words := _plain(label).split()):
                first_names.setdefault(words[0].rstrip(","), set()).add(member)
    return first_names | labels | numbers


def _only(league: League, labels: _Labels, label: str, as_on_roster: bool = False) -> Member:
    if len(found := labels.get(label, set())) == 1:
        return next(iter(found))
    if league.options.terms.anonymous and not as_on_roster:
        raise Refusal(
            '"{text}" is not one player; name them as the standings do, by their number.',
            text=label[:80],
        )
    raise Refusal(
        '"{text}" is not one person on the roster; give their number on it.', text=label[:254]
    )


def find(
    league: League, typed: str, among: Collection[Member] | None = None, as_on_roster: bool = False
) -> Member:
    """By name, first name, invited address or roster number; by default, among all with a place."""
    return _only(league, _labels(league, among, as_on_roster), _plain(typed), as_on_roster)


def find_several(league: League, typed: str) -> list[Member]:
    """Names may hold spaces and commas, so the longest that fits is taken each time."""
    labels, rest, found = _labels(league, None, False), _plain(typed), []
    while rest:
        fitting = [each for each in labels if re.match(rf"{re.escape(each)}(?![^\s,;])", rest)]
        label = max(fitting, key=len, default=re.split(r"[,;]| and | with ", rest)[0])
        found.append(_only(league, labels, label))
        rest = _BETWEEN.sub("", rest[len(label) :], count=1)
    if len(set(found)) < len(found):
        raise Refusal("Somebody is named twice; name each player once.")
    return found
