"""Turn round the English pieces of a Chinese line, where English has them in another order."""

import re

from engine.chinese import HAN

OF = "\x01"  # marks where 的 stood, until the pieces are in order
OR = "\x02"  # 還是 is "or" between two choices, and elsewhere a change of mind
EACH = "\x03"  # a measure word, which makes a number a count and no sector
_COUNT = r"(?:\d+|all|half|the rest|some)"
_END = r"(?= [,.;!]|$)"
_USES = "play|take|attack|fight|send|leads"  # what 用, 拿, 打, 出 and 上 give
# Each is tried in turn, on the English pieces. Names stand in angle brackets.
_TURNS = [
    (re.compile(pattern), instead)
    for pattern, instead in (
        (rf"((?:<place\|[^>]+>|Sietch) \d+) {EACH}(?! spice| stronghold)", r"\1 forces"),
        (rf" ?{EACH}", ""),
        (r"\b(dial|weapon|defense) \1\b", r"\1"),
        (r"(<[^<>]+>) \(? ?\1(?: \))?", r"\1"),
        (rf"(>|\d|forces|cards|sectors) {OR} (?=<|\d|to <)", r"\1 or "),
        (OR, "actually"),
        (r"(\d+) fight (\d+)(?! forces)", r"\1 against \2"),
        (r"\b(weapon|defense) play (?=<card\|)", r"\1 "),
        (r"(?<=>) (?=no play (?:weapon|defense|<card\|))", ", "),
        (r"\b(no (?:ship|deploy)) (?=<place\|[^>]+> \d+ [^,.]*<place\|)", r"\1, "),
        # In "Stilgar, don't revive", the name comes before what is refused.
        (
            rf"(<(?:leader|card|market)\|[^>]+>) no(?: (?:{_USES}))?{_END}",
            r", no play \1",
        ),
        (
            rf"(<leader\|[^>]+>) (?:no revive|(?:等 )?(?:next round )?later){_END}",
            r", no revive \1",
        ),
        (rf"\b(weapon|defense|leader|dial) no ask{_END}", r"not \1"),
        (r"(?<!no )\b(weapon|defense) no(?: play)? (?=weapon|defense|[,.;!])", r"no \1, "),
        (rf"\b(?:what )?cards no (?:{_USES}){_END}", "no cards"),
        (r"\bno (ship|deploy|move|buy|revive) (?=no )", r"no \1, "),
        (rf"\bleader (?:next round )?later{_END}", ", no leader"),
        (r"(^|[,.;] )(<place\|[^>]+>) and (?=\d)", r"\1\2 send "),
        (r"\bfree (?:forces )?(?:take )?max(?= [,.;] .*<place)", "deploy max"),
        (r"\bcards no\b(?! \w)", "no cards"),
        (r"\b(?:play|take|with|send) 1 (?=<card\|)", "play "),
        (rf"\byou (?:(?:[{HAN}]+|leads) )*example\b", "example"),
        (r"\bleader make that\b", "make that leader"),
        (r"(<place\|[^>]+>) then (?=move|send)", r"then \1 "),
        (
            r"(^|[,.;] |then )(<place\|[^>]+>) (leave \d+(?: forces)?)(?: stay)? , the rest",
            r"\1\3, the rest from \2",
        ),
        (r"\bno (?:send|play) forces\b(?! (?:to|from|in)\b)", "no forces"),
        (r"\b(move \d+(?: forces)?) ship (?=<place)", r"\1 to "),
        (r"\bno send ship\b", "no ship"),
        (r"\bmove to to\b", "move to"),
        (r"\bmove to (?!<place)", "move "),
        # A rival and a number alone say what the rival has.
        (rf"(^|[,.;] )(<faction\|[^>]+>) (\d+(?: forces)?){_END}", r"\1\2 has \3"),
        # At the end of a clause, "him" is its object, and the clause is still the writer's.
        (rf"(?<=[{HAN}]) opponent{_END}", ""),
        (rf"(<card\|[^>]+> defense) (?:knife|gun|poison|projectile){_END}", r"\1"),
        (r"\([^()<]*junk card[^()<]*\)", ""),
        (r"\bthe rest no cards\b", ""),
        (rf"\bwhat no (?:play|take|send)(?: send)?{_END}", "no cards"),
        (r"\b(no (?:ship|deploy)) (?=<place\|[^>]+> (?:move|send))", r"\1, "),
        (r"\b(deploy \d+(?: forces)?) (?=<place\|[^>]+> ?(?:→|->|to))", r"\1, "),
        (r"(^|[,.;] )(<place\|[^>]+>) send (\d+(?: forces)?)(?= ?[,.;!+]|$)", r"\1ship \3 to \2"),
        # An unknown thing that is used beside a card may be a card, and must be asked about.
        (rf"\bplay ([{HAN}]+) (?=(?:with|and) <card\|)", r"weapon \1, "),
        (r"\bcards cards\b", "cards"),
        (r"(?<=\d) forces forces\b", " forces"),
        (r"(?:attack|fight) (?=<(?:card|market)\|)", "play "),
        (r"\bsend (?=<(?:card|market)\|)", "play "),
        (r"\bfirst (?=<(?:place|faction)\|[^>]+>)(.*?)(?= [,.;]|$)", r"fight \1 first"),
        # "Carthag's 3" are 3 in Carthag.
        (
            rf"\b(?:(from) |in )?(<place\|[^>]+>(?: \d+)?) {OF} "
            rf"({_COUNT}(?: forces)?|forces|garrison)",
            r"\3 \1 @\2",
        ),
        # Before a count that goes somewhere, a place is where the forces stand.
        (rf"(^|[,.;] )(<place\|[^>]+>) ({_COUNT}(?: forces)?)(?= to there)", r"\1\3 from \2"),
        (r"from @", "from "),
        (r" +@", " in "),
        (rf"(<faction\|[^>]+>) {OF} (?=weapon|defense|leader|dial)", r"\1 their "),
        (rf" {OF}", ""),
        (r"\bopponent (?=weapon|defense|leader|dial)", "their "),
        (r"\breserves all\b", "all reserves"),
        (r"\b(buy|revive|move|ship|deploy|send) (\S+) max\b", r"\1 \2 max"),
        (r"\bmore (buy|revive|ship|deploy|send|move|dial) (\d+)", r"\1 \2 more"),
        (r"\bfewer (buy|revive|ship|deploy|send|move|dial) (\d+)", r"\1 \2 fewer"),
        (r"\bno (play )?voice\b", "no voice"),
        (r"\b(?:play|fight) (?=voice\b|ask\b)", ""),
        (r"\bwith (<faction\|[^>]+>) (?:attack|fight|first)", r"fight \1"),
        (r"(?<=\d) (?:cards )?(?=<(?:market)\|)", " "),
        (r"<\w+\|([^>]+)>", r"\1"),
    )
]


def in_english_order(text: str) -> str:
    for turn, instead in _TURNS:
        text = turn.sub(instead, text)
    return text
