"""The options of a new game, one row each.

The command line's flags, the site's form, mail's `new game` and campaigns all loop over
`OPTIONS`. A new option needs its row here and a field of the same name in `Terms`.
"""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from engine import Pace
from engine.messages import Message, Text, sentences
from engine.paces import PACES
from pbem import i18n
from pbem.clock import read_span, read_zone
from pbem.errors import Refusal
from pbem.people import read_language
from pbem.store.shapes import Terms

YES_NO = {"yes": Message("Yes"), "no": Message("No")}
NO_YES = dict(reversed(YES_NO.items()))


class Option(NamedTuple):
    """How to ask for one option, and how to read the answer. With no `choices`, it is typed."""

    name: str
    label: Message
    hint: Text
    default: str
    read: Callable[[str], object]
    choices: Mapping[str, Text] | None = None
    # A form folds it away under "More options".
    rare: bool = False
    in_campaigns: bool = True
    # Its flag on the command line takes no value, and means yes.
    bare_flag: bool = False
    # False if `read` also takes values that a form does not offer.
    only_choices: bool = True
    # Other spellings of choices, which older forms send.
    aliases: Mapping[str, str] = {}


def read_yes_no(text: str) -> bool:
    return text == "yes"


def whole_number(least: int, most: int) -> Callable[[str], int]:
    """A reader for numbers in this range. An hour may end in ":00", and a share in "%"."""

    def read(text: str) -> int:
        figure = text.strip().removesuffix(":00").removesuffix("%")
        if not (figure.isdecimal() and len(figure) < 5 and least <= int(figure) <= most):
            raise Refusal(
                '"{text}" will not do; give a whole number from {least} to {most}.',
                text=text[:20],
                least=least,
                most=most,
            )
        return int(figure)

    return read


def _optional(read: Callable[[str], object]) -> Callable[[str], object]:
    return lambda text: read(text) if text.strip() else None


# fmt: off
OPTIONS = (
    Option("pace", Message("Pace"), sentences(*(each.explanation for each in PACES.values())),
           "postal", Pace, {pace.value: each.label for pace, each in PACES.items()}),
    Option("market_hand", Message("Market cards in a hand"), Message("One suits a first game."),
           "rules", lambda text: None if text in ("rules", "") else whole_number(0, 999)(text),
           {"rules": Message("As in the rules"),
            **{str(most): Message("At most {most}", most=most) for most in range(5)}},
           rare=True, only_choices=False),
    Option("doubled", Message("Double factions"),
           Message("For two players: Atreides-Fremen against Harkonnen-Imperium."),
           "no", read_yes_no, NO_YES,
           rare=True, in_campaigns=False, bare_flag=True, aliases={"": "no", "on": "yes"}),
    Option("deadline", Message("Time for each decision"), Message("Like 90m, 24h or 3d."),
           "24h", read_span),
    Option("short_deadline", Message("Time for small decisions"),
           Message("For a wait with no move or battle plan in it."),
           "", _optional(read_span), rare=True),
    Option("remind", Message("Reminder"),
           Message("So long before the deadline; 0 for none. Otherwise a quarter of it."),
           "", _optional(read_span), rare=True),
    Option("settle", Message("Time to correct the last order"),
           Message("The game waits this long after everyone has answered."),
           "0", read_span, rare=True),
    Option("correction", Message("Time to correct an interpreted order"),
           Message("The game waits this long after saying how it read a player's own words."),
           "30m", read_span, rare=True),
    Option("time_bank", Message("Time bank"),
           Message("Each player's allowance, over the game, for being late."),
           "0", read_span, rare=True),
    Option("grace", Message("Grace period"), Message("The most of the bank that one wait takes."),
           "12h", read_span, rare=True),
    Option("waking", Message("Waking hours"),
           Message("Each awaited player gets this much between 08:00 and 22:00."),
           "0", read_span, rare=True),
    Option("hour", Message("Fixed hour"), Message("Deadlines fall on this hour of the day."),
           "", _optional(whole_number(0, 23)), rare=True),
    Option("skip_weekends", Message("Skip weekends"),
           Message("The clock stops on Saturday and Sunday."),
           "no", read_yes_no, YES_NO, rare=True),
    Option("time_zone", Message("The game's time zone"), Message("For the hour and weekends."),
           "UTC", read_zone, rare=True),
    Option("vacation", Message("Vacation"), Message("Each player's budget over the game."),
           "14d", read_span, rare=True),
    Option("longest_wait", Message("Longest wait"),
           Message("Nothing stretches one wait past it. Otherwise the deadline and 14 days."),
           "", _optional(read_span), rare=True),
    Option("player_pauses", Message("Players may pause"), Message("If all of them agree."),
           "yes", read_yes_no, YES_NO, rare=True),
    Option("misses", Message("Misses before a bot steps in"), Message("In a row."),
           "3", whole_number(1, 99), rare=True),
    Option("hints", Message("Hints"), Message("Players may ask what a bot would do."),
           "yes", read_yes_no, YES_NO, rare=True),
    Option("press", Message("Press"), Message("Messages between players."), "full", str,
           {"full": Message("Private and public"), "public": Message("Public only"),
            "none": Message("None")}, rare=True),
    Option("anonymous", Message("Anonymous"), Message("Names are hidden until the game ends."),
           "no", read_yes_no, YES_NO, rare=True),
    Option("moderator_reads_press", Message("The moderator may read private press"),
           Message("Only one who does not play. Players are told beforehand."),
           "no", read_yes_no, YES_NO, rare=True),
    Option("least_reliability", Message("Reliability needed"),
           Message("The share of deadlines met, in percent, that a player must have."),
           "0", whole_number(0, 100), rare=True),
    Option("invitation", Message("Time to fill the seats"),
           Message("After that, the game is called off."),
           "7d", read_span, rare=True, in_campaigns=False),
    Option("language", Message("Language of the invitations"),
           Message("Only for newcomers: the others keep their own."),
           "", _optional(read_language),
           {"" if code == "en" else code: i18n.name_of(code) for code in i18n.codes()},
           in_campaigns=False, only_choices=False),
)
# fmt: on


def read_options(options: Iterable[Option], typed: Mapping[str, str]) -> dict[str, Any]:
    """Each option's value by name, its default if it was not typed. A refusal names the option."""
    values = {}
    for option in options:
        text = typed.get(option.name, option.default)
        text = option.aliases.get(text, text)
        try:
            if option.choices and option.only_choices and text not in option.choices:
                raise Refusal("Choose one of {choices:comma}.", choices=list(option.choices))
            values[option.name] = option.read(text)
        except Refusal as refusal:
            raise Refusal("{option}: {fault}", option=option.label, fault=refusal.detail) from None
    return values


def read_game_options(
    typed: Mapping[str, str], options: Iterable[Option] = OPTIONS
) -> dict[str, Any]:
    """Keywords for a `Proposal`: `terms`, and each option that is a rule of the board game."""
    values = read_options(options, typed)
    terms = {name: values.pop(name) for name in Terms.model_fields if name in values}
    return values | {"terms": Terms.model_validate(terms)}
