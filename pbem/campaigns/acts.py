"""All that can be done to a campaign, by one word each, whichever door it comes through."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from engine.wording import listed
from pbem.addresses import plain
from pbem.campaigns import directing, importing, roster
from pbem.campaigns.series import Series
from pbem.errors import Refusal
from pbem.store.models import Person

_PLAYERS: dict[str, Callable[[Series, Person, str], str]] = {
    "join": lambda series, person, _: roster.join(series, person),
    "leave": lambda series, person, _: roster.leave(series, person),
    "faction": roster.choose_faction,
}
_MODERATORS: dict[str, Callable[[Series, str], str]] = {
    "next": lambda series, _: directing.start_next(series),
    "close": lambda series, _: directing.close(series),
    "end": lambda series, _: directing.end(series),
    "extend": directing.extend,
    "remove": roster.remove,
}
WORDS = (*_PLAYERS, *_MODERATORS)


@contextmanager
def moderating(series: Series, person: Person | None) -> Iterator[None]:
    """After a `Refusal` nothing has changed. No `person` is the operator at the command line."""
    if person and not series.is_moderator(person):
        raise Refusal(f"Only the moderator of campaign {series.campaign.id} can do that.")
    with series.work.db.begin_nested():
        yield


def _plays_on(series: Series, person: Person) -> bool:
    entries = series.open_round.entries if series.open_round else ()
    return any(each.member.person is person and not each.game.ended_at for each in entries)


def act(series: Series, person: Person | None, word: str, argument: str = "") -> str:
    """The caller holds the campaign's lock. Returns what to tell whoever asked."""
    if person and word in _PLAYERS:
        return _PLAYERS[word](series, person, argument)
    if word not in _MODERATORS:
        raise Refusal(f'"{plain(word, 40)}" is not known; choose {listed(WORDS, "or")}.')
    with moderating(series, person):
        if word in ("close", "end") and person and _plays_on(series, person):
            raise Refusal(
                "You play in a game of this round, so you cannot stop it alone. The operator can, "
                'or you can propose it to your table with "mod end because REASON".'
            )
        return _MODERATORS[word](series, argument)


def invite(series: Series, person: Person | None, people: bytes | str) -> str:
    with moderating(series, person):
        return roster.invite(series, importing.read_people(people), person)


def amend(series: Series, person: Person | None, changes: dict[str, str]) -> str:
    with moderating(series, person):
        return directing.amend(series, changes)
