"""All of a game's terms in words, for whoever thinks of joining it."""

from collections.abc import Iterator

from engine import default_pack
from engine.messages import Message, Text, sentences
from pbem import people
from pbem.clock import span_text
from pbem.games.match import Match
from pbem.store.shapes import Terms

_PRESS = {
    "full": Message("You can write to the other players, in private or to all."),
    "public": Message("You can write to the whole table, but not in private."),
    "none": Message("This game has no press."),
}


def terms_of(match: Match) -> list[Text]:
    """One paragraph a topic."""
    terms = match.terms
    topics = (_rules(match), _deadline(terms), _lateness(terms), _answers(terms), _company(match))
    return [sentences(*topic) for topic in topics]


def _rules(match: Match) -> Iterator[Text]:
    setting, options = match.setting, match.options
    yield Message("The pace is {pace}.", pace=setting.pace.name)
    yield setting.pace.terms
    if options.market_hand is not None:
        yield Message("A hand holds at most {most} market cards.", most=options.market_hand)
    if options.doubled:
        yield Message("Each side plays two factions as one.")
    for key, spice in options.handicaps:
        yield Message(
            "The {faction} start with {spice} spice less.", faction=setting.name(key), spice=spice
        )
    if match.pack.source != default_pack().source:
        yield Message('The components are those of the pack "{name}".', name=match.pack.name)


def _deadline(terms: Terms) -> Iterator[Text]:
    yield Message("You have {span} for each decision.", span=span_text(terms.deadline))
    if terms.short_deadline:
        span = span_text(terms.short_deadline)
        yield Message("For one with no move or battle plan, you have {span}.", span=span)
    if terms.waking:
        span = span_text(terms.waking)
        yield Message("At least {span} of that falls in your daytime.", span=span)
    if terms.hour is not None:
        hour, zone = f"{terms.hour:02}:00", terms.time_zone
        yield Message("Deadlines fall at {hour}, {zone} time.", hour=hour, zone=zone)
    if terms.skip_weekends:
        yield Message("The clock stops at weekends, {zone} time.", zone=terms.time_zone)
    if before := terms.reminder(small=False):
        yield Message("A reminder comes {span} before the end.", span=span_text(before))
    yield Message(
        "Even with extensions and vacations, no wait lasts over {span}.",
        span=span_text(terms.longest),
    )


def _lateness(terms: Terms) -> Iterator[Text]:
    if terms.time_bank:
        yield Message(
            "You may be late by {bank} in all, and by {grace} at a time.",
            bank=span_text(terms.time_bank),
            grace=span_text(min(terms.grace, terms.time_bank)),
        )
    yield Message(
        "If you miss a deadline, a cautious default is played, and a bot minds your seat.",
        "If you miss a deadline, a cautious default is played; after {count} in a row, a bot "
        "minds your seat.",
        count=terms.misses,
    )
    if terms.vacation:
        yield Message("You have {span} of vacation.", span=span_text(terms.vacation))
    else:
        yield Message("There is no vacation.")
    if not terms.player_pauses:
        yield Message("The players cannot pause the game.")


def _answers(terms: Terms) -> Iterator[Text]:
    if terms.settle:
        span = span_text(terms.settle)
        yield Message("Once all have answered, orders can be changed for {span}.", span=span)
    if terms.correction:
        span = span_text(terms.correction)
        yield Message("You have {span} to correct how your own words were read.", span=span)
    yield (
        Message('"hint" gets advice from a bot.') if terms.hints else Message("There are no hints.")
    )


def _company(match: Match) -> Iterator[Text]:
    terms, game = match.terms, match.game
    yield _PRESS[terms.press]
    if terms.press == "full" and terms.moderator_reads_press:
        yield Message("The moderator can, with notice to all, read private press.")
    elif terms.press == "full":
        yield Message("The moderator cannot read private press.")
    if terms.anonymous:
        yield Message("Names are hidden until the end.")
    elif match.tenure_of(game.moderator):
        yield Message("The moderator plays too.")
    if terms.least_reliability:
        yield Message(
            "Players must have met {least}% of their deadlines.", least=terms.least_reliability
        )
    yield from operator_notice(match)


def operator_notice(match: Match) -> Iterator[Text]:
    for tenure in match.players:
        if tenure.person and people.is_operator(match.work, tenure.person):
            yield Message(
                "The {faction} are played by the operator of this service, who has access to its "
                "database.",
                faction=match.name(tenure.seat),
            )
