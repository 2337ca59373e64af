"""Find messages to other players in plain words, such as "tell the Fremen: nothing personal"."""

import re
from collections.abc import Callable
from typing import NamedTuple

from engine.chinese import has_chinese
from pbem.chinese import plain as chinese
from pbem.commands.orderlike import is_certainly_order, is_order_or_command

_NOTE = r"(?:msg|message|note|word|letter|press|dm|pm|memo|reply)"
_OPENING = re.compile(
    r"(?:^\W{0,3}|(?<=[.!?,;:] )|(?<= - )|\b(?=(?:and|also|then|btw|ps|please|pls|can|could) ))"
    r"(?:(?:and|also|then|oh|ok|btw|ps|do|please|pls|just|kindly"
    r"|(?:can|could|would|will) (?:you|u|i)"
    r"|i(?:'?d| would) like(?: you)? to|i (?:want|need)(?: you)? to)[ ,:.]+){0,4}"
    r"(?:(?P<note>(?:(?:send|pass|give|forward|relay)(?: on| along)? )?(?:an? |this |my )?"
    rf"(?:quick |private |short )?{_NOTE}(?: on| along)? (?:to|for) "
    r"|(?:msg|message|dm|pm|press,?) |@)"
    r"|(?:send|pass|forward|relay) (?:this|that|it)(?: on| along)? to |pass (?:on|along) to "
    r"|(?:say|write|announce|whisper) to |(?:tell|inform|warn|remind|notify|assure) "
    r"|(?P<ask>ask )|(?P<needs>let |send |give )|(?P<heading>to |for ))",
    re.I,
)
_REQUEST = re.compile(
    r"\b(?:(?P<told>tell (?:him|her)|let (?:him|her) know)\b(?: that\b)?[ :,]*"
    r"|(?P<request>(?:send|pass|give|forward|relay|write|post|deliver|get|share|broadcast|announce"
    r"|proclaim|inform|warn|let|to"
    rf"|say|tell|private|public|{_NOTE})\b[^.!?:\"“]{{0,80}})(?::|[?.,]?(?= ?[\"“]))\s*)",
    re.I,
)
_CALLED_A_NOTE = re.compile(
    rf"\b(?:{_NOTE}|this|following|privately|publicly|broadcast|announce\w*|say|tell|write"
    r"|proclaim|inform|warn|hear|known?|condolences|regards|compliments|thanks|greetings)\b",
    re.I,
)
_TO_EVERYONE = re.compile(
    r"\b(?:every(?:one|body)|the (?:whole )?(?:table|others|group)|public(?:ly)?|broadcast"
    r"|(?:to|for|with) all(?! my)|other players)\b",
    re.I,
)
_ALL_OF_THEM = re.compile(
    r"every(?:one|body)\b|the (?:whole )?(?:table|others?|group|rest)\b|all (?:three|players)\b",
    re.I,
)
_WHOLE_REQUEST = re.compile(
    r"[^.!?:]{1,60}: |[^.!?:]{0,40}\b(?:tell|let|inform|remind|warn|note|word|message)\b"
    r"[^.!?:]{3,30}?\b(?:know|to say|saying|(?<!about )that)(?: that)? (?=\S+ \S+ \S)",
    re.I,
)
_SAY_TO = re.compile(r"(?:\w+ ){0,2}say (.{1,40}?) to (?:the )?\w+(?: (?:from|for) me)?\W*", re.I)
_SPOKEN_TO = re.compile(
    r"(?:^|(?<=[.!?] ))([^\W\d]{3,})(?:,| [-–—]|:) "
    r"(?=[^.!?\d]{0,120}\b(?:you|your|yours|truce|congrats|congratulations)\b"
    r"[^.!?\d]{0,200}(?:[.!?]|$))",
    re.I,
)
_IN_CONFIDENCE = re.compile(
    r"\b([^\W\d]{3,}),? \(?(?:(?:just )?between (?:us|you and me)|privately|in private)\)?: ", re.I
)
_NOT_SENT = re.compile(r"\d|\b(?:not|never|don'?t|did|(?<!for )(?<!from )me|to know)\b", re.I)
_ONE = r"(?:the |house )?[^\W\d][\w'-]*"
_READERS = [
    re.compile(rf"({names})(?: player| players| else)?(?![\w'])", re.I)
    for names in (rf"{_ONE}(?:(?:, | & | and ){_ONE})+", rf"{_ONE} [^\W\d]+", _ONE)
]
_NEEDED = re.compile(rf" (?:know|(?:an?|this) (?:quick |private )?{_NOTE})\b", re.I)
_LINK = re.compile(
    r"(?:,? (?:from me|for me|please|pls|saying|this(?=:)|privately|in private))*"
    r"(?: (?:that(?!'| (?:was|is|will|would|hurts?)\b)|to)\b)?[\s:,?.–—-]*",
    re.I,
)
_NO_READER = re.compile(r"\b(?:me|us|my|our|you|it|him|her|them|i|a|an|to|that|if|in|no)\b", re.I)
_TOLD_OF = re.compile(r" (?:was|has|did|never|got|went|arrived?)(?:n't)?\b", re.I)
_QUOTES = '"“” '
_QUOTED = re.compile(r'["“「]([^"“”「」]+)["”」](.*)')
_EVERYONE = re.compile(
    r"(?:the )?(?:all|everyone|everybody|(?:whole )?table|others|other players)", re.I
)
_OWN_FORCES = re.compile(r" (?:my|our|of|the|to|\d+|forces|troops|men)\b", re.I)
SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])(?=\w)")
# A line this long may have been wrapped by the writer's mail program.
_WRAPPED = 60
_LONGEST_LINE = 4000


class Company(NamedTuple):
    """What must be known of a game to tell a message from an order.

    `is_rival` says whether a name is that of other players. `is_order` says whether words that
    are addressed to a rival answer the open question, as with the Voice. `find_messages` gives
    the spans of a text that seem to be for rivals. `opponent` is in the writer's only battle.
    """

    is_rival: Callable[[str], bool]
    is_order: Callable[[str], bool]
    find_messages: Callable[[str], list[tuple[int, int]]] = lambda text: []
    opponent: str | None = None


class _Opening(NamedTuple):
    start: int
    readers: str
    text: str
    is_note: bool
    # It is one sentence long.
    is_aside: bool = False


def messages_in(lines: list[str], company: Company) -> tuple[list[str], list[str]]:
    """Each message, as it would follow "press to", and the lines without the messages.

    One that is called a message runs to the end of its paragraph, and any other to the end of
    its line. Either stops where a line is an order, and the second also where a sentence is one.
    """
    messages, rest, at = [], [], 0
    while at < len(lines):
        line, at = lines[at], at + 1
        if (opening := _opening(line.replace("’", "'"), company)) is None:
            rest.append(line)
            continue
        text, first = opening.text, at
        while at < len(lines) and _goes_on(opening, text, lines[at - 1], lines[at], company):
            text, at = f"{text} {lines[at].strip()}".strip(), at + 1
        sentences = SENTENCE_END.split(text)
        orders = (n for n, each in enumerate(sentences) if n and is_certainly_order(each))
        end = len(sentences) if opening.is_note else next(orders, len(sentences))
        end = 1 if opening.is_aside else end
        said = re.sub("(?<=[。！？]) ", "", " ".join(sentences[:end])).strip('"“”「」 ')
        if quoted := _QUOTED.match(text):
            said, sentences, end = quoted[1], [quoted[2]], 0
        whole = " ".join([line[opening.start :], *lines[first:at]])
        if not opening.is_note and company.is_order(whole):
            rest += lines[first - 1 : at]
            continue
        messages.append(f"{opening.readers}: {said}")
        rest.append(" ".join([line[: opening.start].rstrip(" ,;:-，；"), *sentences[end:]]).strip())
    more, rest = _other_messages("\n".join(rest), company)
    return messages + more, rest


def _other_messages(text: str, company: Company) -> tuple[list[str], list[str]]:
    """Those that begin in no known way. Where the request has no clear end, it goes along."""
    messages: list[str] = []
    for start, end in company.find_messages(text)[::-1]:
        if text[start:end].count('"') % 2 and (closing := text.find('"', end)) > 0:
            end = closing + 1
        said = text[start:end].strip()
        request = _WHOLE_REQUEST.match(said)
        if readers := _first_readers(
            request[0] if request else said[:_WRAPPED], text[:start], company
        ):
            short = _SAY_TO.fullmatch(said)
            body = said[request.end() :] if request else short[1] if short else said
            messages.insert(0, f"{readers}: {body.strip(_QUOTES)}")
            text = text[:start] + text[end:]
    return messages, text.split("\n")


def _first_readers(words: str, before: str, company: Company) -> str | None:
    """Those who are named first. "Him" is the rival named last, or else the one in the battle."""
    for found in re.finditer(rf"\b{_ONE}(?:(?:, | [&+] | and ){_ONE})*", words, re.I):
        if rivals := _rivals_in(found[0], company):
            return " and ".join(rivals)
        if _ALL_OF_THEM.match(words, found.start()):
            return "all"
        if found[0].lower() in ("him", "her"):
            return next(iter(_rivals_in(before, company)[::-1]), company.opponent)
    return None


def _goes_on(opening: _Opening, text: str, above: str, line: str, company: Company) -> bool:
    if is_order_or_command(line) and (not text or not opening.is_note or _starts_as_order(line)):
        return False
    if not text:
        return True
    is_open = opening.is_note or len(above) >= _WRAPPED
    return is_open and bool(line.strip()) and _opening(line, company) is None


def _starts_as_order(line: str) -> bool:
    return is_order_or_command(" ".join(line.split()[:3]))


def _opening(line: str, company: Company) -> _Opening | None:
    if has_chinese(line) and (said := chinese.message_in(line, company.is_rival)):
        return _Opening(*said)
    for found in list(_OPENING.finditer(line[:_LONGEST_LINE]))[:8]:
        for pattern in _READERS:
            named = pattern.match(line[:_LONGEST_LINE], found.end())
            if named is None or _NO_READER.search(named[1]):
                continue
            readers, end = named[1], named.end()
            if _EVERYONE.fullmatch(readers):
                if found["ask"] or _OWN_FORCES.match(line, end):
                    continue
                readers = "all"
            if _TOLD_OF.match(line, end):
                continue
            needed = _NEEDED.match(line, end)
            if (found["needs"] and not needed) or (found["heading"] and line[end : end + 1] != ":"):
                continue
            if readers == "all" or company.is_rival(readers):
                link = _LINK.match(line, needed.end() if needed else end)
                text = line[link.end() if link else end :]
                # "If they want a truce" is no sentence without the words before it.
                text = f"I ask {text}" if found["ask"] and re.match(r"if |wh|how ", text) else text
                return _Opening(found.start(), readers, text, bool(found["note"]))
    return _loose_opening(line[:_LONGEST_LINE], company) or _addressed(line, company)


def _addressed(line: str, company: Company) -> _Opening | None:
    """A sentence that is spoken to a rival: "Bob, you may keep Carthag"."""
    if (found := _IN_CONFIDENCE.search(line[:_LONGEST_LINE])) and company.is_rival(found[1]):
        return _Opening(found.start(), found[1], line[found.end() :], True)
    for found in list(_SPOKEN_TO.finditer(line[:_LONGEST_LINE]))[:8]:
        if company.is_rival(found[1]):
            return _Opening(found.start(), found[1], line[found.end() :], False, is_aside=True)
    return None


def _loose_opening(line: str, company: Company) -> _Opening | None:
    """A request that names its readers anywhere, or calls them "her" or "him"."""
    for found in list(_REQUEST.finditer(line))[:8]:
        words = found["told"] or found["request"]
        if not (found["told"] or _CALLED_A_NOTE.search(words)):
            continue
        readers = ["all"] if _TO_EVERYONE.search(words) else _rivals_in(words, company)
        if not readers and re.search(r"(?i)\b(?:him|her)\b", words):
            readers = _rivals_in(line[: found.start()], company)[:1]
        if readers and not _NOT_SENT.search(words):
            start = max(
                (each.end() for each in SENTENCE_END.finditer(line, 0, found.start() + 1)),
                default=0,
            )
            is_note = re.search(rf"(?i)\b(?:{_NOTE}|this|privately)\b", words) is not None
            start = found.start() if re.search(r"\d", line[start : found.start()]) else start
            return _Opening(start, " and ".join(readers), line[found.end() :], is_note)
    return None


def _rivals_in(words: str, company: Company) -> list[str]:
    named = dict.fromkeys(re.findall(r"\b[^\W\d]{3,}\b", words)[-30:])
    return [word for word in named if not _NO_READER.fullmatch(word) and company.is_rival(word)]
