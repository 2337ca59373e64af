"""Every mail command: its wording, who may use it, and its line in `help` and the manual.

A command's handler is the function marked `@handles(COMMAND)` in `mail/incoming/handlers`.
"""

import re
from dataclasses import dataclass
from enum import IntEnum

from engine.messages import Message


class Needs(IntEnum):
    """What a mail must prove. Anyone can write a From line, so that proves nothing."""

    NOTHING = 0
    TOKEN = 1
    SEAT = 2


@dataclass(frozen=True, eq=False)
class Command:
    """`pattern` must fit a whole line, in any letter case. Its one group is the argument.

    `in_signature` is a stricter pattern, for a line that could be part of a signature.
    A line that begins like `wraps` goes on to the next empty line or command.
    A command that is `with_orders` has no handler: `play.submit` does it, with the orders.
    Each of `plain` fits a sentence that says the same in plain words; its groups are the argument.
    Each of `cues` is such a phrase that counts anywhere in a sentence.
    If the command `spends` or gives up something, such a sentence must be confirmed.
    """

    name: str
    pattern: str
    needs: Needs
    examples: tuple[str, ...]
    help: Message
    in_signature: str | None = None
    wraps: str | None = None
    with_orders: bool = False
    plain: tuple[str, ...] = ()
    cues: tuple[str, ...] = ()
    spends: bool = False

    def __post_init__(self) -> None:
        COMMANDS.append(self)

    def argument_in(self, line: str) -> str | None:
        """None if the line is not this command; empty if it is, and has no argument."""
        found = re.fullmatch(self.pattern, line, re.IGNORECASE)
        return found and (found[1] or "" if found.re.groups else "")


# In the order in which they are tried, and listed.
COMMANDS: list[Command] = []


def _asking(word: str) -> str:
    return rf"(?:please )?{word}(?:,? please)?\??"


_ONE_OR_TWO_WORDS = r"(\S+(?: \S+)?)"
_I_AM = r"(?:I'?m|I am|we'?re|we are|I'?ll be|I will be|I'?m going|I am going)"
_AWAY = r"(?:away|off|out of town|travell?ing|offline|on (?:holiday|vacation|leave)|abroad)"
_CAN_WE = r"(?:can|could|may|shall) (?:we|I|you)(?: please)?"
_SPAN = r"(?:\d+|an?|one|two|three|four|five|six) (?:more |extra )?(?:hours?|days?|weeks?)"
_PROPOSAL = r"(?:the|your|my) (?:draw(?: offer)?|offer of a draw|concession)"
_ADDRESS = r"(\S+?)(?: ?<mailto:[^>]*>?)?"
# The acts on a campaign that take more words. Those of the second kind could begin a job title.
_CAMPAIGN_ACT = (
    r"(?:new|invite|set|remove|extend|faction|write|tell|announce|adjust|approve|reject|close"
    r"|pause|cancel|swap|bye|apart|together|appoint|dismiss|hand ?over)\b"
)
_CAMPAIGN_SEATING = (
    r"(?:table|division(?= \d)|next|start|give|keep|make|show|penalty|penali[sz]e|bonus|please"
    r"|[a-z]+(?=,? please$))\b"
)

# fmt: off
STATUS = Command(
    "status", _asking(r"status(?::? (?:game )?(\d{1,9}))?"), Needs.NOTHING, ("status", "status 12"),
    Message("Sends the prompt again. In a new mail, it gives an overview of several games."),
    plain=(
        r"(?:whose|who'?s) (?:turn|go|move) is it|is it (?:my|our) (?:turn|go|move)(?: yet)?",
        r"who(?: are we|'?s the game| is the game) (?:still )?waiting (?:for|on)",
        r"where (?:are we|do we stand|do things stand)|what'?s the (?:status|score|situation)",
        r"when(?:'?s| is) the deadline|how long (?:do I have|have I got)|who(?:'?s| is) winning",
        r"(?:re-?)?send (?:me )?(?:the|my) (?:prompt|board|map|position|status)",
        r"(?:the |current )?(?:scores?|standings)|how am I doing|where do I stand",),
    cues=(
        r"(?:what(?:'?s| is| are)|(?:send|show|give|tell) me|(?:can|could) I (?:see|get|have))"
        r" (?:the |my |our )?(?:current |latest )?(?:scores?|standings)",
        r"who(?:'?s| is) (?:winning|ahead|in the lead)(?=[ \w]{0,15}(?:[?,.]|$))",
        r"(?:did|have) (?:you|u) (?:get|got|received?|see|seen) (?:my|the) (?:orders?|move|mail)"
        r"(?: though| yet)?|did (?:my|the) (?:orders?|move) (?:go through|arrive|count)",
        r"(?:(?:can|could) (?:you|u) )?(?:send|show|give) me"
        r" (?:the (?:current )?(?:board|map|position|status)"
        r"|where (?:everyone|everybody|everything) (?:is|stands))",
        r"how many points (?:do I have|have I got|does everyone have)",))
HELP = Command(
    "help", _asking("help"), Needs.NOTHING, ("help",),
    Message("Sends this list of what you can write."),
    plain=(
        r"(?:I need )?help(?: me)?|what can I (?:say|write|type)|how do I (?:play|give orders)",
        r"how does (?:this|it|this game|the game) work|I'?m (?:lost|confused)",),
    cues=(
        r"(?:how (?:do|can|would|does) (?:I|you|we|one)|how to|is there a way to|(?:can|may) I)"
        r" (?:(?:send|write) (?:an? )?(?:private )?(?:messages?|msg|press|note)"
        r"|message|contact|(?:talk|write|chat|speak) (?:to|with))"
        r"(?: to)?(?: (?:an?other|the other|other) players?| someone| the others)?(?= ?\?|$)",
        r"how (?:do|can) I (?:(?:send|write|give|enter|submit|change|cancel) (?:an? |my )?orders?"
        r"|(?:change|set) my (?:name|time ?zone|address|e-?mail)|resign|quit|unsubscribe"
        r"|go on (?:holiday|vacation))",
        r"(?:what|which) (?:are the )?commands|list of (?:the )?commands",))
RULES = Command(
    "rules", rf"rules?(?::? {_ONE_OR_TWO_WORDS})?", Needs.NOTHING, ("rules storm", "rules 6.6"),
    Message("Sends the rules on that topic."),
    plain=(
        r"how (?:does|do) (?:the |a )?(\w+(?: \w+)?) work|what does (?:the |a )?(\w+(?: \w+)?) do",
        r"what are the rules (?:for|on|about) (?:the )?(\w+(?: \w+)?)",
        r"rules? (\w+(?: \w+)?)",),
    cues=(
        r"(?:(?:send|show|give|tell) me|explain|what (?:do )?)(?: ?the)? rules? (?:say )?"
        r"(?:on|about|for) (?:the |an? )?(\w+)",
        r"(?:(?:can|could) you (?:also )?)?send me the (?:house )?rules(?= ?[?,.]|$| and)",))
HINT = Command(
    "hint", _asking("hint"), Needs.SEAT, ("hint",),
    Message("Shows what a bot would do, if the game allows it."),
    plain=(
        r"what (?:should I do|would a bot do)|(?:give me |I need |any )a? ?hints?",
        r"(?:I(?: have|'?ve)?(?: got)? |I'?m )?(?:no (?:idea|clue)|not sure|(?:don'?t|do not) know)"
        r" what to (?:do|play|pick|choose|order)(?: here)?|I'?m stuck|advice|suggestions?",),
    cues=(
        r"(?:(?:got|have you got|do you have) )?any (?:advice|tips|hints?|suggestions|pointers)"
        r"(?= ?[?,]|$| (?:on|for|here|please))",
        r"(?:give me|I need|I could use|I'?d like|(?:can|could|may) I (?:get|have))"
        r" (?:an?|some) (?:hint|tip|advice|suggestion)s?",
        r"what (?:would|do) (?:you|u) (?:do|play|suggest|recommend|advise)"
        r"(?= ?[?,]|$| here| now| in my| me\b)",
        r"what should I (?:do|play|pick|choose)(?= ?[?,]|$| here| now)",
        r"what(?:'?s| is) (?:my|the|a) (?:best|good) (?:move|play|option)",))
CANCEL = Command(
    "cancel", r"(?:please )?cancel(?: that| my orders?)?(?:,? please)?", Needs.SEAT, ("cancel",),
    Message("Withdraws your orders for this decision."), with_orders=True,
    plain=(
        r"(?:withdraw|forget|scrap|ignore) (?:all )?my (?:last |previous )?orders?",))
# This, "vacation" and "extend" also fit near misses, so as to refuse them: left as talk, they
# would pass unnoticed.
CANCEL_AHEAD = Command(
    "cancel",
    r"(?:please )?(?:cancel:?|stop(?= always\b)) "
    r"(always\b.{0,80}|(?:[#\d, ]|and|&)+|[^\s,;:.]+(?: [^\s,;:.]+){0,5})",
    Needs.SEAT, ("cancel 3", "cancel buy", "cancel all"),
    Message("Withdraws orders that you gave for later."))
UNDO = Command(
    "undo", r"undo(?: that)?|(?:(?:oops|no|sorry),? )?(?:scratch|scrap|forget|ignore) that",
    Needs.SEAT,
    ("undo",), Message("Withdraws the orders in your last reply."), with_orders=True)
NEWS = Command(
    "news", "news", Needs.SEAT, ("news",),
    Message("Tells what has happened in this round and the last."),
    plain=(
        r"what(?: has|'?s)? (?:just )?happened(?: (?:in the )?(?:last|this) (?:round|turn))?",
        r"what (?:did I miss|have I missed)|catch me up",),
    cues=(
        r"what(?: has|'?s)? happened (?:in the )?(?:last|this|previous) (?:round|turn)",
        r"what (?:did I miss|have I missed)|catch me up|fill me in|(?:a|quick) recap",))
BACK = Command(
    "back", r"I['’]?m back", Needs.TOKEN, ("I'm back",),
    Message("Ends your vacation, and takes back any seat that a bot minds."),
    plain=(rf"{_I_AM} (?:back|home)(?: from [\w ]+| home| early)?|back from (?:holiday|vacation)",))
WAIT = Command(
    "wait", r"(?:please )?wait(?:,? please)?", Needs.SEAT, ("wait",),
    Message("Keeps the decision open until its deadline."), with_orders=True,
    plain=(
        r"don'?t (?:close|resolve|process) (?:it|this|the turn) yet",
        r"wait (?:for|until) the deadline",))
GO = Command(
    "go", "go", Needs.SEAT, ("go",),
    Message("Lets the game go on as soon as everyone has answered."), with_orders=True)
PRESS = Command(
    "press", r"(?:press|message) to\b:?(.*)", Needs.SEAT, ("press to Fremen", "press to all"),
    Message("Sends all that follows to those players."))
MUTE = Command(
    "mute", rf"mute:? {_ONE_OR_TWO_WORDS}", Needs.SEAT, ("mute Fremen",),
    Message("Stops that player's press from reaching you."))
UNMUTE = Command(
    "unmute", rf"unmute:? {_ONE_OR_TWO_WORDS}", Needs.SEAT, ("unmute Fremen",),
    Message("Lets that player's press through again."))
VACATION = Command(
    "vacation",
    r"vacation:?(?: (?:for )?"
    r"(\d.{0,40}|off|on|(?:until|till|from|an?|one|two|three|next|this) .{1,40}"
    r"|(?:\w+day|tomorrow|day after)\b.{0,30} to .{1,30}))?",
    Needs.TOKEN, ("vacation 3 days", "vacation 3 to 10 January", "vacation off"),
    Message("Starts or ends a vacation in all of your games, also those yet to begin."),
    plain=(
        rf"(?:{_I_AM} )?{_AWAY} (?:for )?((?:until|till|til|from|through|next|this) [\w ]+?)",
        rf"(?:{_I_AM} )?{_AWAY} (?:for )?({_SPAN}|the weekend|\d[\w -]+? to [\w ]+?)",))
EXTEND = Command(
    "extend",
    r"extend:?(?: (?:the )?deadline)?(?: (?:by |for )?"
    r"(\d.{0,20}|(?:until|till|to|an?|one|two|three) .{1,20}))?",
    Needs.SEAT, ("extend 2 days",),
    Message("Proposes a later deadline to everyone."),
    plain=(
        rf"(?:I need|{_CAN_WE} (?:have|get)|give me) ({_SPAN})(?: more)?",
        rf"(?:{_CAN_WE} )?(?:extend|push back) (?:the deadline|it) by ({_SPAN})",), spends=True)
PAUSE = Command(
    "pause", "pause", Needs.SEAT, ("pause",),
    Message("Proposes to everyone that the game stands still."),
    plain=(
        rf"(?:{_CAN_WE}|let'?s) (?:pause|take a break)(?: the game)?|pause the game",), spends=True)
RESUME = Command(
    "resume", "resume", Needs.SEAT, ("resume",),
    Message("Ends a break that the players agreed on."),
    plain=(
        rf"(?:{_CAN_WE} |let'?s )?(?:resume|unpause) the game",))
DRAW = Command(
    # "draw" alone is how many people ask for cards.
    "offer draw", r"(?:I )?(?:offer|propose):? (?:a )?draw", Needs.SEAT, ("offer draw",),
    Message("Proposes to everyone that the game ends with first place shared."),
    plain=(
        rf"(?:{_CAN_WE}|let'?s|should we|we should|I say we) (?:just |all )?(?:(?:agree (?:to|on)"
        r"|settle for|call (?:it|this|the game)|end (?:it|this|the game) (?:in|as|with)|have|take)"
        r" a (?:draw|tie)|call it even)",
        r"(?:(?:how|what) about|anyone (?:up )?for|(?:do you |does anyone )?want|call it"
        r"|(?:would|will) you (?:all )?(?:accept|take|agree to)) a draw",
        r"I(?:'?d like to| would like to| want to)? (?:offer|propose|suggest) (?:you (?:all )?)?"
        r"(?:a draw|(?:that )?we call it a draw)(?: to (?:all|everyone))?|draw offer(?:ed)?",),
    cues=(r"I (?:offer|propose) a draw(?= ?[,.!;]|$)",))
CONCEDE = Command(
    "concede", rf"concede:?(?: the game)?(?: to (?:the )?{_ONE_OR_TWO_WORDS})?", Needs.SEAT,
    ("concede to Fremen",), Message("Proposes to everyone that this faction wins now."),
    plain=(
        rf"(?:(?:{_CAN_WE}|let'?s|should we|we should|I|we"
        r"|I (?:say|suggest|propose|think|vote)(?: that)? we(?: should)?"
        r"|I(?:'?d like| would like| want| offer| propose|'?m ready) to) )(?:just |all )?"
        r"(?:concede(?: (?:the game|this game|defeat|victory|the win))?"
        r"(?: to (?:the |house )?([\w-]+))?"
        r"|give (?:the game|the win) to (?:the |house )?([\w-]+))",))
AGREE = Command(
    "agree", r"(?:I )?agreed?", Needs.SEAT, ("agree",),
    Message("Votes for what is proposed."),
    plain=(rf"(?:I |we )?(?:accept|agree to) {_PROPOSAL}|draw (?:accepted|agreed)",))
DISAGREE = Command(
    "disagree", r"(?:I )?disagree", Needs.SEAT, ("disagree",),
    Message("Votes against what is proposed."),
    plain=(rf"(?:I |we )?(?:decline|refuse|reject|withdraw|take back) {_PROPOSAL}",))
GAMES = Command(
    "games", "games", Needs.NOTHING, ("games",),
    Message("Lists those with an open seat."))
JOIN = Command(
    "join", r"join(?: game)?:? (\d{1,9}(?: as \S+(?: \S+)?)?)", Needs.TOKEN,
    ("join 12", "join 12 as Fremen"),
    Message("Takes an open seat in that game."))
NEW_GAME = Command(
    "new game", r"new game:? (.+)", Needs.TOKEN,
    ("new game Sietch Club with bob@example.org, bot",
     "new game Open House with open, deadline 48h"),
    Message("Starts a game. One with an open seat is listed."), wraps=r"new game\b")
REMATCH = Command(
    "rematch", _asking("re-?match"), Needs.SEAT, ("rematch",),
    Message("After a game, invites the same people to another on the same terms."),
    plain=(
        r"(?:(?:let'?s|shall we|can we) (?:play|go) again|(?:how about|fancy|I want) a rematch)",))
SUBSTITUTE = Command(
    "substitute", r"substitute:? (on|off)", Needs.TOKEN, ("substitute on", "substitute off"),
    Message("Joins or leaves the waiting list for seats that others give up."))
CAMPAIGN = Command(
    "campaign",
    rf"campaigns?(?::? ((?:\d{{1,9}}:? )?"
    rf"(?:(?:{_CAMPAIGN_ACT}|{_CAMPAIGN_SEATING}).*|[a-z]+|\d{{1,9}})))?",
    Needs.TOKEN, ("campaigns", "campaign 1 join", "campaign 1 help"),
    Message("Lists leagues, enters one, or explains what else you can do in it."),
    # "Campaign Manager" is a job title.
    in_signature=rf"campaigns?(?::? (?:\d.*|{_CAMPAIGN_ACT}.*"
    r"|list|join|leave|standings|help|roster|next|end|resume|draw|redraw|tables|log))?",
    wraps=r"campaigns?:? (?:\d+:? )?(?:announce|write|tell|adjust)\b")
RATING = Command(
    "rating", r"(?:my )?rating", Needs.NOTHING, ("rating",),
    Message("Tells you how well and how reliably you have played."))
TIME_ZONE = Command(
    "time zone", r"time ?zone:? (\S+(?: \S+){0,2})", Needs.TOKEN, ("time zone Paris",),
    Message("Shows your deadlines by the clocks of that place."),
    plain=(r"my time ?zone is ([\w/+ -]+?)",))
ONE_THREAD = Command(
    "one thread", r"one thread:? (on|off)", Needs.TOKEN, ("one thread on", "one thread off"),
    Message("Keeps all of a game's mail under one subject, or gives each turn its own."))
NAME = Command(
    "name", r"my name is (.{1,60})", Needs.TOKEN, ("my name is Ann",),
    Message("Sets what the other players know you as."),
    cues=(
        r"(?:(?:you can |just )?call me|I go by|my name(?:'?s| is)|name's|(?:change|set) my name to"
        r"|(?:put me down|list me|sign me(?: up)?) as|sign me(?! up))"
        r" (?!(?:crazy|mad|paranoid|cautious|stupid|later|back|maybe|out|a|an|old|when|if|on|at)\b)"
        r"([^\W\d][\w'-]*(?: (?-i:[A-Z])[\w'-]*)?)"
        r"(?=(?: please| btw| thanks)?(?:[.!,;](?! but)| and\b| not\b|$))",
        r"I(?:'?m| am) (?!(?:in|ok|back|done|sorry)\b)(?-i:([A-Z][a-z]+))(?=[,.!]| and\b|$)",
        r"(?:it'?s|this is) (?-i:([A-Z][a-z]+))(?=,? (?:btw|by the way|here|not [A-Z])\b)",
        r"I(?:'?m| am) (?!(?:in|game|back|away|off|out|done|here|fine|ok|new|ready|broke|busy)\b)"
        r"([^\W\d][\w'-]*)(?=,? (?:btw|by the way)\b)",))
LANGUAGE = Command(
    "language", rf"language:?(?: {_ONE_OR_TWO_WORDS})?", Needs.TOKEN,
    ("language 中文", "language English"),
    Message("Sets the language of your mail and pages."),
    # "Language Teacher" is a job title.
    in_signature=r"language:? (?:english|chinese|[a-z]{2}(?:[-_]\w+)?|\w+文)")
ADD_ADDRESS = Command(
    "add address", rf"add address:? {_ADDRESS}", Needs.TOKEN, ("add address ann@work.example",),
    Message("Lets you write from there too."))
REMOVE_ADDRESS = Command(
    "remove address", rf"remove address:? {_ADDRESS}", Needs.TOKEN,
    ("remove address ann@old.example",),
    Message("Makes us forget that address."))
RESET = Command(
    "reset", "reset", Needs.SEAT, ("reset",),
    Message("Ends your reply addresses and links in this game, and sends new ones."))
RESIGN = Command(
    "resign", "resign", Needs.SEAT, ("resign",),
    Message("Gives your seat to a bot, once you have confirmed."),
    plain=(
        r"I(?: want to| have to| need to| must|'?d like to| would like to)?"
        r" (?:resign|quit|drop out)",
        r"I(?: want to| have to| need to|'?d like to) (?:leave|quit) (?:the|this) game|I give up",))
UNSUBSCRIBE = Command(
    "unsubscribe", "unsubscribe", Needs.TOKEN, ("unsubscribe",),
    Message("Stops all mail until you write again. A bot minds your seats."),
    plain=(
        r"stop (?:e-?mailing|mailing|writing to) me|unsubscribe me|no more (?:e-?)?mails?",
    ), spends=True)
DESK = Command(
    "desk", "desk", Needs.NOTHING, ("desk",),
    Message("For a moderator: lists what needs you."))
MOD = Command(
    "mod", r"mod:? (.+)", Needs.TOKEN, ("mod help",),
    Message("For a moderator: lists what you can do to a game."),
    wraps=r"mod\b.*\b(?:broadcast|because|order)\b")
# fmt: on


def help_lines() -> list[Message]:
    """A line for each command, with its examples."""
    return [
        Message(
            "{examples:or}: {help}",
            examples=[f'"{line}"' for line in command.examples],
            help=command.help,
        )
        for command in COMMANDS
    ]
