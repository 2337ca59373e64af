"""Find the rules that answer a player's question, by the words in it."""

import re

from engine.chinese import has_chinese
from pbem.chinese import plain as chinese

_QUESTION = re.compile(
    r"[^.!?\n]*\w ?\?"
    r"|(?:^|(?<=[.!,] ))\W*(?:(?:btw|also|and|so|quick q|wait) )?"
    r"(?:(?:what|how|why|who|where|which)"
    r"(?:['’]?s| is| are| do| does| can| many| much| happens| wins)"
    r"|(?:can|could|do|should) i|is there|is it)\b[^.!?\n]*",
    re.IGNORECASE | re.MULTILINE,
)
_FIGHT = r"(?:battle|fight|combat)"
# The first row whose words are all in a question gives its rules.
_TOPICS = (
    ((r"traitor|betray",), ("1.2", "7.12")),
    ((r"\bcards?\b", r"\b(?:keep|lose|discard)"), ("7.10", "7.11")),
    ((r"\bspice\b", r"\b(?:sector|still get|collect)|\d"), ("8.1",)),
    ((r"\bvoice\b|prescien",), ("7.5",)),
    ((r"\btie[sd]?\b",), ("7.3", "9.2")),
    ((r"\bdial",), ("7.6", "7.9")),
    ((r"reviv|\btanks?\b|resurrect|\b(?:get|bring|buy)\b.*\bback\b",), ("5.1", "5.2")),
    ((r"weapon|defen[cs]e|poison|projectile|\bkill",), ("7.9",)),
    ((r"leader", r"twice|again|both|two|same"), ("7.8",)),
    ((_FIGHT, r"\bw[io]n(?:s|ner|ning)?\b"), ("7.9", "7.10", "7.11")),
    ((_FIGHT, r"los[et]|cost"), ("7.10", "7.11")),
    ((_FIGHT,), ("7.1", "7.9")),
    ((r"\bw[io]n\b|winning|victory|scor|points|rounds",), ("9.1", "9.2")),
    ((r"\bworms?\b",), ("3.3",)),
    ((r"\bstorm",), ("2.3", "2.4", "2.5")),
    ((r"collect|harvest|(?:get|earn|gain|make|pick up)\b.*\b(?:spice|money)|income",), ("8.1",)),
    ((r"market|\bbuy",), ("4.2",)),
    ((r"\bship|\bland|deploy|reserve|\bbring\b",), ("6.2", "6.3", "6.4")),
    ((r"\bmov(?:e|ing)|march|how far",), ("6.1", "6.6")),
)


def questions_in(text: str) -> list[str]:
    asked = [found[0] for found in _QUESTION.finditer(text[:2000])]
    in_chinese = filter(has_chinese, chinese.questions_in(text)) if has_chinese(text) else ()
    return [*dict.fromkeys([*asked, *in_chinese])]


def rules_for(question: str) -> tuple[str, ...]:
    """The numbers of the rules that bear on a question."""
    question = " ".join([question, *chinese.topics_in(question)])
    fitting = (
        rules
        for patterns, rules in _TOPICS
        if all(re.search(pattern, question, re.IGNORECASE) for pattern in patterns)
    )
    return next(fitting, ())
