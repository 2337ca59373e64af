"""Whether a line has the shape of an order, a command or talk.

This settles doubts only, and always towards keeping the line: it is not the order parser.
"""

import re

from engine.budget import checkpoint
from engine.chinese import has_chinese
from pbem.chinese import answers, commands
from pbem.chinese import orderlike as chinese
from pbem.commands.table import COMMANDS

_LEAD = r"(?:^|[;:,.] ?|\b(?:and|then|also|please|ps) )[\W_]{0,6}(?:\d\d?[.)] *)?"
_COUNT = (
    r"(?:\d\d?(?![\d:/-]|\.\d)|(?:all|free|one|two|three|four|five|six|seven|eight|nine|ten"
    r"|eleven|twelve|\w{3,5}teen|twenty)\b)"
)
_CERTAIN = re.compile(
    rf"\b(?:ship|move|deploy|revive|buy)[:*]* +{_COUNT}"
    rf"|{_LEAD}(?:(?:storm|dial|vacation)[:*]* +{_COUNT}"
    r"|plan:? +(?:dial|leader|weapon|defen[sc]e)\b|voice:? +(?:no|use)\b|press to\b"
    r"|ask:? +(?:weapon|defen[sc]e|leader|dial)\b)"
    r"|^[\W\d_]{0,8}(?:pass|status|help|rules|cancel|wait|go|reset|resign|plan)[\W_]{0,4}$",
    re.I,
)
_COMMAND = "|".join(each.in_signature or each.pattern for each in COMMANDS)
# Beside the commands: orders that have no number, and the words of a reply to press.
_ORDER_OR_COMMAND = re.compile(
    rf"[\W\d_]{{0,8}}(?:{_COMMAND}|pass:? (?:all|ask|buy|cards|move|plan|revive|ship|voice)"
    r"|(?:un)?mute|report"
    r"|(?:always|next round:?|else:?|if [^:]+:) +(?:ask|voice|pass|plan|fight|play)\b.*)\W{0,4}",
    re.I,
)
# These take a name, so a motto ("Keep smiling") has the same shape.
_POSSIBLE = re.compile(
    r"[\W\d_]{0,8}(?:keep|revive|fight|play|rules|leader|weapon|defen[sc]e|ship|move)"
    r"[:*]*(?: +\S+){1,6}",
    re.I,
)
_TALK = re.compile(r"(?<!\S)(?:I|[Ww]e|me)[ ,'’]|\w\?$")
_LOOKED_AT = 200


def is_certainly_order(line: str) -> bool:
    checkpoint()  # every reader of mail asks this, line by line
    line = line.strip()[:_LOOKED_AT]
    return bool(_CERTAIN.search(line)) or (has_chinese(line) and chinese.is_certainly_order(line))


def is_order_or_command(line: str) -> bool:
    line = line.strip()[:_LOOKED_AT]
    english = commands.in_english(line) or answers.in_english(line)
    return is_certainly_order(line) or bool(_ORDER_OR_COMMAND.fullmatch(english))


def may_be_order(line: str) -> bool:
    line = line.strip()[:_LOOKED_AT]
    is_possible = bool(_POSSIBLE.fullmatch(line)) or (
        has_chinese(line) and chinese.may_be_order(line)
    )
    return is_order_or_command(line) or is_possible


def is_talk(line: str) -> bool:
    """Whether a line speaks in the first person or asks something, as no client's line does."""
    line = line.strip()[:_LOOKED_AT]
    return bool(_TALK.search(line)) or (has_chinese(line) and chinese.is_talk(line))
