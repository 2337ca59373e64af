"""Find commands that are said in plain words, such as "I'm away until Tuesday"."""

import re

from engine.chinese import has_chinese
from engine.orders.words import tidy
from pbem.chinese import plain as chinese
from pbem.commands.away import away_in
from pbem.commands.table import COMMANDS, TIME_ZONE, VACATION, Command
from pbem.commands.zones import zone_in

_SENTENCE = re.compile(r"(?<=[.!?])\s+")
_PART = re.compile(r"(?:,| and| so| but) (?=I\b|we\b|please\b|back\b)", re.IGNORECASE)
_BEFORE = r"(?:(?:hi|hello|hey|sorry|oh|ok|okay|so|also|and|btw|fyi|ps|please|just|heads up)\W+)*"
_AFTER = r"(?:\W+(?:please|pls|thanks|thank you|sorry|btw|by the way|now|again|everyone|all))*\W*"
_LONGEST = 200
_CUES = [
    (command, re.compile(rf"\b(?:{cue})(?![\w'])", re.IGNORECASE))
    for command in COMMANDS
    for cue in command.cues
]
_CLAUSE = re.compile(r"[^,;.!?]+[,;.!?]*")
# What may be left of a clause once its command is taken out, and says nothing more.
_FILLER = re.compile(
    r"\b(?:i|i'?m|am|my|me|you|u|can|could|would|please|pls|btw|fyi|so|and|also|just|hi|hey|sorry"
    r"|oh|the|is|in|on|to|for|that|it|use|set|switch|change|show|put|times?|time ?zone|zone|tz"
    r"|deadlines|thanks|here|now|again|anyone|by the way)\b|\W",
    re.IGNORECASE,
)
_PATTERNS = [
    (command, re.compile(f"{_BEFORE}(?:{pattern}){_AFTER}", re.IGNORECASE))
    for command in COMMANDS
    for pattern in command.plain
]


def commands_in(line: str) -> tuple[list[tuple[Command, str]], str]:
    """The commands in a line, each with its argument, and the rest of the line."""
    found: list[tuple[Command, str]] = []
    rest: list[str] = []
    if has_chinese(line):
        said, line = chinese.commands_in(line)
        for english in said:
            fitting = ((each, each.argument_in(english)) for each in COMMANDS)
            found += [(each, argument) for each, argument in fitting if argument is not None][:1]
        if found:
            return found, line
    for sentence in _SENTENCE.split(tidy(line[:2000]).replace("’", "'")):
        cued, sentence = _cued(sentence)
        found += cued
        parts = [sentence] if _command(sentence) else _PART.split(sentence)
        calls = [_command(part) for part in parts]
        found += [call for call in calls if call]
        rest += (
            [part for part, call in zip(parts, calls, strict=True) if not call]
            if any(calls)
            else [sentence]
        )
    return found, " ".join(filter(None, rest)) if found else line


def _cued(sentence: str) -> tuple[list[tuple[Command, str]], str]:
    """The commands whose cue words are anywhere in a sentence, and the sentence without those.

    Only the cues and the argument are taken out, so an order beside them is kept.
    """
    if len(sentence) >= 2 * _LONGEST:
        return [], sentence
    found, spans = [], []
    for command, find in ((VACATION, away_in), (TIME_ZONE, zone_in)):
        if told := find(sentence):
            found.append((command, told[0]))
            spans += told[1]
    for command, cue in _CUES:
        if said := cue.search(sentence):
            found.append((command, " ".join(filter(None, said.groups()))))
            spans.append(said.span())
    if not found:
        return [], sentence
    left = "".join(c for at, c in enumerate(sentence) if not any(a <= at < b for a, b in spans))
    clauses = [clause for clause in _CLAUSE.findall(left) if _FILLER.sub("", clause)]
    return found, " ".join("".join(clauses).split()).rstrip(",;")


def _command(sentence: str) -> tuple[Command, str] | None:
    for command, pattern in _PATTERNS if len(sentence) < _LONGEST else ():
        if said := pattern.fullmatch(sentence):
            return command, " ".join(filter(None, said.groups()))
    return None
