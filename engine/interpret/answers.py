"""Read a reply to a question that offered numbered options."""

import re
from collections.abc import Sequence

from engine.interpret.clauses import VERBS
from engine.interpret.english import ENGLISH
from engine.interpret.free_text import clauses_in
from engine.interpret.tags import NAMES, Tag
from engine.view import View

_PICKS = (
    r"(?:(?:i|ill|id|will|shall|would|should|have|was|lets|go|take|pick|choose|want|meant?|with"
    r"|for|the|it|is|its|like|do) )*"
)
_AFTER_A_PICK = re.compile(
    r"(?<=\w)(?: (?:if you|would|will|kindly|that|which|i|should|like|want|meant?|had in mind|is"
    r"|was|it|right|correct|fine|do|does|nicely|for me|suits me|the one))+$"
)
_NAMED = r"(?:(?:option|number|no|nr|choice|line|order) )?"
_POLITE = re.compile(
    r"\b(?:please|pls|plz|thanks|thank you|thx|ta|cheers|sorry|oh|ah|oops|then|hi|hello"
    r"|lol|lmao|(?:ha)+h?|hmm+|obviously|obvs|of course)\b"
)
_YES = re.compile(
    r"(?:(?:y|yes|yeah|yep|yup|yea|aye|ok|okay|k|sure|fine|right|correct|confirm(?:ed)?|exactly"
    r"|perfect|great|good|absolutely|indeed|do it|do that|go for it|go ahead|send it|that one"
    r"|why not|(?<= )go|sounds good|looks good|all good|that works|that will do|thatll do|👍|✅|👌"
    r"|that(?:s| is) (?:it|right|fine|correct|what i meant|the one)) ?)+"
)
_NO = re.compile(r"(?:(?:n|no|nope|nah|wrong|neither|none of (?:those|these|them)|not that) ?)+")
_APPROVING = re.compile(
    r"\b(?:go|y|yes|yeah|yep|yup|aye|ok|okay|k|sure|fine|right|correct|confirm(?:ed)?|exactly|good"
    r"|perfect|great|lovely|nice|cool|excellent|awesome|brilliant|alright|lgtm|approved?|proceed"
    r"|works|happy|done|ready|final|spot on|carry on|lock (?:it|them) in|thats it|got it|do it"
    r"|send it|what i (?:meant|wanted)|no changes?|nothing to (?:add|change)|no need to wait"
    r"|understood(?: me)?(?: perfectly| correctly)?"
    r"|dont hold (?:the game|it|things) up(?: on my account)?)\b"
    r"|[👍✅👌]"
)
_AROUND_APPROVAL = re.compile(
    r"\b(?:that|thats|this|it|its|is|are|those|they|all|looks?|sounds|seems|to|me|for|with|i|im|am"
    r"|you|can|we|lets|ahead|on|very|just|so|and|now|much|a lot|many|mate|as|have|there)\b"
)
_MORE = re.compile(r"\s*(?:[,;:+&]|[.)!]\s|\s[-–—]\s|\s(?=(?:plus|and|but|with|also|then)\s))\s*")
_YES_AND = re.compile(
    r"\W*(?:yes|yeah|yep|yup|ok|okay|sure|correct|right)\b(?: please| thanks)?[ ,.!;-]*"
    r"(?:that(?:['’]?s| is) (?:correct|right|fine|it)[a-z ]{0,25}?"
    r"(?:[,.!;]|(?= (?:but|and)\b))\s*)?"
    r"(?:(?P<but>but|except|only|just)\b|and\b|plus\b)?[ ,]*",
    re.IGNORECASE,
)
_QUALIFIES = re.compile(
    r"[\d?]|n['’]t\b|\b(?:but|except|only|just|and|plus|also|with|without|if|no|not|instead)\b",
    re.I,
)
_OPTION_BUT = re.compile(
    r"(?:^\W*|\b(?:like|as|with|is|want|take) |[.,!] )"
    r"(the \w+(?: one| option)?|(?:number|option) \w+)"
    r"(?: please)?,? (?:but|except|only)\b ?",
    re.IGNORECASE | re.MULTILINE,
)
_LONGEST_YES = 10  # words
_NONE_OF_THEM = re.compile(
    r"\W*(?:(?:no|nope|nah|sorry)\W+)?(?:(?:none|neither|not any) of (?:those|these|them|the above)"
    r"|neither(?: one)?|not (?:those|these)|none(?=[,.;:!]))\b\W*",
    re.IGNORECASE,
)


def plain_answer(line: str) -> str:
    """A line in lower case, without punctuation or courtesies."""
    words = re.findall(r"\w+|[👍✅👌]", re.sub("['’]", "", line[:200].casefold()))
    return " ".join(_POLITE.sub("", " ".join(words)).split())


def says_yes(line: str) -> bool:
    return _YES.fullmatch(plain_answer(line)) is not None


def affirms(sentence: str) -> bool:
    """Whether a sentence says yes, and nothing to qualify it: "Yes, those are the dates"."""
    is_short = len(sentence.split()) <= _LONGEST_YES
    return is_short and bool(_YES_AND.match(sentence)) and not _QUALIFIES.search(sentence)


def approves(line: str) -> bool:
    """Whether a line does nothing but approve, as "looks good thx" and "ok go" do."""
    left, approvals = _APPROVING.subn("", plain_answer(line))
    is_whole = len(line) <= 200 and "?" not in line
    return is_whole and approvals > 0 and not _AROUND_APPROVAL.sub("", left).strip()


def after_none(line: str) -> str | None:
    """What follows "none of those" in a line that begins so."""
    found = _NONE_OF_THEM.match(line[:200])
    return line[found.end() :] if found else None


def pick_and_more(line: str, options: int) -> tuple[int, str] | None:
    """The option and the further words in "2, plus the Baliset"."""
    for gap in _MORE.finditer(line[:60]):
        number = number_picked(line[: gap.start()], options)
        if number is not None and 0 < number <= options:
            return number, line[gap.end() :]
    return None


def option_built_on(text: str, options: int) -> tuple[int, str] | None:
    """The option and the change in "like the first, but with the Shield"."""
    found = _OPTION_BUT.search(text[:400])
    number = number_picked(found[1], options) if found else None
    if found and number and number <= options:
        return number, f"yes, but {text[found.end() :]}"
    return None


def says_no(line: str) -> bool:
    return _NO.fullmatch(plain_answer(line)) is not None


def number_picked(line: str, options: int) -> int | None:
    """The number in "2", "option 2", "yes, the second one" or "the last". It may be too high."""
    text = re.sub(r"^(?:yes|yeah|ok|okay) ", "", plain_answer(line))
    text = re.sub(r"^the \w+ one (?=number \w+$)", "", text)
    text = re.sub(r"(?<=\w one) all \w+$", "", text)
    text = _AFTER_A_PICK.sub("", text)
    found = re.fullmatch(rf"{_PICKS}{_NAMED}(\w+)(?: one| option)?", text)
    word = found[1] if found else ""
    number = int(word) if word.isdecimal() and len(word) < 3 else ENGLISH.numbers.get(word)
    number = ENGLISH.ordinals.get(word, number)
    return options if number == -1 else number


def options_named(view: View, line: str, options: Sequence[str]) -> list[str]:
    """The options that hold every name in a line of nothing but names, such as "the Sietch"."""
    pieces = [piece for clause in clauses_in(view, f"to {line[:200]}") for piece in clause.pieces]
    tags = {piece.tag for piece in pieces[1:]}
    kinds = {
        Tag.SHIP: ("ship ", "deploy "),
        Tag.RESERVE: ("ship ", "deploy "),
        Tag.MOVE: ("move ",),
    }
    wanted = [piece.names or kinds[piece.tag] for piece in pieces if piece.tag in (*NAMES, *kinds)]
    if not wanted or tags & {Tag.AMOUNT, Tag.NOT, Tag.WORD, *(set(VERBS) - kinds.keys())}:
        return []
    shared = set.intersection(*(set(re.split(r"; |\n", each)) for each in options))

    def holds(option: str) -> bool:
        own = [order.lower() for order in re.split(r"; |\n", option) if order not in shared]
        return all(any(n.lower() in order for n in names for order in own) for names in wanted)

    return [option for option in options if holds(option)]


def after_yes(text: str) -> str | None:
    """What follows the "yes" in "yes, but with the Shield", as a change or an addition."""
    found = _YES_AND.match(text)
    if found is None or not text[found.end() :].strip():
        return None
    return ("actually, " if found["but"] else "") + text[found.end() :]
