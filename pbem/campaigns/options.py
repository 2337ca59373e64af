"""A campaign's options, one row each, for the command line, mail and the site."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import timedelta

from engine import Pace
from engine.documents import nearest
from engine.messages import Message
from engine.state import MOST_PLAYERS
from pbem.addresses import plain
from pbem.clock import read_span
from pbem.errors import Refusal
from pbem.games import options as game_options
from pbem.games.options import NO_YES, Option, read_options, read_yes_no, whole_number
from pbem.store.shapes import Terms

TIE_BREAKS = {
    "wins": Message("most wins"),
    "strongholds": Message("most strongholds held at the ends of games"),
    "score": Message("highest sum of game scores"),
    "opposition": Message("most points among the opponents met"),
}

# The median number of waits in a game of four, by pace; docs/bots.md has the method.
USUAL_WAITS = {"postal": 28, "table": 79, "express": 10}
MOST_DIVISIONS = 20
# How long a round waits for the word of moderators who all have a stake in it.
LONGEST_HOLD = timedelta(days=7)


@dataclass(frozen=True)
class CampaignOptions:
    sign_up: str
    format: str
    through: int
    divisions: int
    promoted: int
    rounds: int
    round_length: timedelta
    next_round: str
    interval: timedelta
    final: bool
    points: tuple[int, ...]
    bye: int | None
    win_bonus: int
    stronghold_bonus: int
    tie_breaks: tuple[str, ...]
    handicap: int
    first_choice: bool
    pace: Pace
    market_hand: int | None
    terms: Terms

    @property
    def is_knockout(self) -> bool:
        return self.format == "knockout"

    @property
    def usual_waits(self) -> int:
        """A pace that has not been measured is taken to be the slowest."""
        return USUAL_WAITS.get(self.pace.value, max(USUAL_WAITS.values()))

    @property
    def usual_game_length(self) -> timedelta:
        """How long a usual game lasts if every wait runs to its deadline."""
        return self.usual_waits * self.terms.deadline * (7 / 5 if self.terms.skip_weekends else 1)


def _length(text: str) -> timedelta:
    if not (span := read_span(text)):
        raise Refusal("It must be more than 0; write it like 30d.")
    return span


def _points(text: str) -> tuple[int, ...]:
    points = tuple(map(whole_number(0, 1000), re.findall(r"[^\s,;/]+", text)))
    if len(points) != MOST_PLAYERS or list(points) != sorted(points, reverse=True):
        raise Refusal("Give {most} numbers, the highest first, like 5, 3, 2, 1.", most=MOST_PLAYERS)
    return points


def _bye(text: str) -> int | None:
    return None if text == "average" else whole_number(0, 1000)(text)


def _tie_breaks(text: str) -> tuple[str, ...]:
    names = re.findall(r"[^\s,;]+", "" if text == "none" else text)
    if unknown := [name for name in names if name not in TIE_BREAKS]:
        raise Refusal(
            '"{text}" is not a tie-break; choose from {keys}.',
            text=unknown[0],
            keys=list(TIE_BREAKS),
        )
    return tuple(dict.fromkeys(names))


# fmt: off
LEAGUE = (
    Option("sign_up", Message("Sign-up"), Message("You can invite people either way."), "invited",
           str, {"invited": Message("By invitation only"), "open": Message("Open to any player")}),
    Option("format", Message("Format"), Message("A knockout lasts until one table is left."),
           "league", str, {"league": Message("League"), "knockout": Message("Knockout")}),
    Option("rounds", Message("Rounds in a season"), Message("Each player has one game a round."),
           "4", whole_number(1, 52)),
    Option("round_length", Message("Length of a round"),
           Message("Games still running after this are scored as they stand."), "60d", _length),
    Option("next_round", Message("The next round starts"),
           Message("A season's first round always waits for the moderator. If every moderator "
                   "plays, later rounds wait {days} days at most.", days=LONGEST_HOLD.days),
           "automatic", str,
           {"automatic": Message("By itself"), "moderator": Message("On the moderator's word")}),
    Option("interval", Message("Break between rounds"),
           Message("For rounds that start by themselves."), "2d", read_span),
    Option("final", Message("Final table"), Message("The best four play for the title."),
           "no", read_yes_no, NO_YES),
    Option("divisions", Message("Divisions"), Message("Each has its own tables and standings."),
           "1", whole_number(1, MOST_DIVISIONS)),
    Option("promoted", Message("Promoted and relegated"),
           Message("So many go up, and so many down, after each season."),
           "1", whole_number(0, 20), rare=True),
    Option("through", Message("Through from each table"), Message("In a knockout."),
           "2", whole_number(1, 2), rare=True),
)
SCORING = (
    Option("points", Message("Points by place"), Message("From first to fourth."),
           "5, 3, 2, 1", _points),
    Option("bye", Message("Points for a bye"),
           Message('A number, or "average" for the mean of the four places.'), "average", _bye,
           rare=True),
    Option("win_bonus", Message("Bonus for a win"), "", "0", whole_number(0, 1000)),
    Option("stronghold_bonus", Message("Bonus for each stronghold"), "",
           "0", whole_number(0, 1000)),
    Option("tie_breaks", Message("Tie-breaks"),
           Message("In order, any of {keys}; or none.", keys=list(TIE_BREAKS)),
           "wins, strongholds, score", _tie_breaks),
    Option("handicap", Message("Leader's handicap"),
           Message("Spice that the leader starts without."), "0", whole_number(0, 20)),
    Option("first_choice", Message("First choice for the last"),
           Message("The last in the standings gets the faction that they have asked for."),
           "no", read_yes_no, NO_YES),
)
# fmt: on
GAMES = tuple(option for option in game_options.OPTIONS if option.in_campaigns)
SECTIONS = {Message("The league"): LEAGUE, Message("Scoring"): SCORING, Message("The games"): GAMES}
OPTIONS = {option.name: option for section in SECTIONS.values() for option in section}
DEFAULTS = {name: option.default for name, option in OPTIONS.items()}


def amended(options: Mapping[str, str], changes: Mapping[str, str]) -> dict[str, str]:
    """`options` with `changes` applied. Values stay as typed, so that a form can show them."""
    result = {**DEFAULTS, **options}
    for typed, value in changes.items():
        name = re.sub(r"[ -]", "_", plain(typed, 40).lower())
        if name not in OPTIONS:
            if guess := nearest(name, OPTIONS):
                raise Refusal(
                    '"{text}" is not an option; did you mean "{guess}"?', text=name, guess=guess
                )
            raise Refusal(
                '"{text}" is not an option; choose from {keys}.', text=name, keys=list(OPTIONS)
            )
        result[name] = plain(value, 80) if name == "time_zone" else plain(value, 80).lower()
    return result


def read_campaign_options(options: Mapping[str, str]) -> CampaignOptions:
    own = read_options((*LEAGUE, *SCORING), options)
    read = CampaignOptions(**own, **game_options.read_game_options(options, GAMES))
    read.terms.check()
    if read.is_knockout and read.divisions > 1:
        raise Refusal("A knockout has no divisions; set divisions=1 or format=league.")
    return read


_NAMES = "|".join(name.replace("_", "[ _-]") for name in sorted(OPTIONS, key=len, reverse=True))
_SETTING = re.compile(
    rf"(?<![^\s,;])(?:({_NAMES})(?: ?[=:]| to | (?=\S))|([\w-]{{1,40}}) ?=)", re.IGNORECASE
)
_AFTER_VALUE = re.compile(r"[ ,;]*(?: and)?[ ,;]*$")


def split_settings(line: str) -> list[str]:
    """A line's settings, each as `name=value`. A value may hold commas and spaces itself."""
    line = plain(line, 2000)
    found = list(_SETTING.finditer(line))
    if not found or found[0].start():
        # A misspelt name runs up to its value.
        name = re.split(r"=| (?=\d|[^\s=]+$)", line)[0]
        return [f"{name}={line[len(name) + 1 :]}" if name != line else line] if line else []
    ends = [*(each.start() for each in found[1:]), len(line)]
    return [
        f"{each[1] or each[2]}={_AFTER_VALUE.sub('', line[each.end() : end]).strip()}"
        for each, end in zip(found, ends, strict=True)
    ]


def read_changes(settings: Iterable[str]) -> dict[str, str]:
    """Each is written `rounds=6` or `rounds 6`, and may have more behind it."""
    changes = {}
    for setting in settings:
        for each in split_settings(setting):
            name, parted, value = each.partition("=")
            if not parted:
                raise Refusal('"{text}" has no value; write it like rounds=6.', text=name[:40])
            changes[name.strip()] = value
    return changes
