"""Press: what players write to each other, relayed without anyone's address."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta
from typing import Any

from sqlalchemy import select

from engine import OrderError, emoji
from engine.chinese import has_chinese
from engine.chinese.syntax import from_chinese
from engine.decisions import order_sets
from engine.messages import Message, Text, listed, sentences
from engine.orders.names import UnclearName, vocabulary
from engine.orders.words import words_of
from pbem import people
from pbem.chinese import words as chinese
from pbem.errors import Refusal
from pbem.games import moderators, notify
from pbem.games.match import Match
from pbem.mailqueue import alerts, tokens
from pbem.rate_limits import Limit
from pbem.store.models import LARGEST_ID, Person, Press, Purpose, Status, Tenure

LONGEST = 4000
_A_DAY = Limit(Message("pieces of press in one game"), 60, timedelta(days=1), key="press")
_EVERYONE = ("all", "everyone", "everybody", "table")
_AND = re.compile(r"[,&，、]|\band\b|(?<=\w\w) ?[和跟與与及] ?(?=\w\w)", re.IGNORECASE)
_MOST_SHOWN = 200
_EXCERPT = 160


def factions_named(match: Match, typed: str) -> list[str]:
    """The factions that `typed` addresses. Empty for the whole table."""
    names = vocabulary(match.pack, match.options.doubled).factions
    parts = [tuple(words_of(_in_english(match, part))) for part in _AND.split(typed[:200])]
    if any(part in [(word,) for word in _EVERYONE] for part in parts):
        return []
    try:
        found = [_faction_of_player(match, part) or names.find(part) for part in parts if part]
    except UnclearName:
        found = []
    if not found or not set(found) <= set(match.options.factions):
        known = listed([*map(match.setting.name, match.options.factions), "all"], "or")
        raise Refusal(
            'Name {known}. In press, a colon follows, as in "press to all: hello".', known=known
        )
    return found


def _in_english(match: Match, name: str) -> str:
    is_all = chinese.pattern(chinese.EVERYONE).fullmatch(chinese.fold(name.strip()))
    return "all" if is_all else chinese.english_name(match.pack, name)


def split_addressees(match: Match, line: str) -> tuple[str, str]:
    """Part "Ann, shall we talk?" into its readers and its text, where no colon does."""
    found = re.match(r"\s*((?:the )?[\w-]+(?: (?:and|&) (?:the )?[\w-]+)*)[ ,.，。-]+(\S.*)", line)
    with suppress(Refusal):
        factions_named(match, line)
        return line, ""
    return (found[1], found[2]) if found else (line, "")


def _faction_of_player(match: Match, name: tuple[str, ...]) -> str | None:
    """The faction of the one player with this name, or this first name.

    A faction's name wins, or a player could get a rival's press by renaming themselves.
    """
    if match.terms.anonymous or vocabulary(match.pack, match.options.doubled).factions.fitting(
        name
    ):
        return None
    names = {t: tuple(words_of(t.person.name)) for t in match.players if t.person}
    named = [t for t in names if names[t] == name] or [t for t in names if names[t][:1] == name]
    return named[0].seat.faction if len(named) == 1 else None


def parties_to(match: Match, tenure: Tenure, addressees: Sequence[str]) -> list[str]:
    """The sorted factions of a thread, the sender's included. Empty for public press."""
    parties = sorted({tenure.seat.faction, *addressees}) if addressees else []
    if len(parties) == 1:
        raise Refusal("That is your own faction.")
    return parties


def title(match: Match, parties: Sequence[str]) -> Text:
    return listed(map(match.setting.name, parties), empty=Message("everyone"))


def check(match: Match, tenure: Tenure, parties: Sequence[str], text: str) -> str:
    """Refuse press that cannot be sent. Returns the text as it would be sent."""
    if match.terms.press == "none":
        raise Refusal("This game has no press.")
    if match.game.status == Status.INVITING or tenure.ended_at:
        raise Refusal("No game is on.")
    if parties and match.terms.press == "public":
        raise Refusal('This game has only public press: write "press to all: ...".')
    if parties and not _people_among(match, tenure, parties):
        bots = title(match, [faction for faction in parties if faction != tenure.seat.faction])
        raise Refusal("No person plays the {factions}, and bots do not read press.", factions=bots)
    lines = (emoji.printable(line).rstrip() for line in text.splitlines())
    text = tokens.scrubbed("\n".join(lines).strip())
    if not 0 < len(text) <= LONGEST:
        raise Refusal("Press needs a text of 1 to {most} characters.", most=LONGEST)
    return text


def _people_among(match: Match, author: Tenure, parties: Sequence[str]) -> list[str]:
    """The factions, but the author's, that people play: of `parties`, or with none, of all."""
    played = [each.seat.faction for each in match.players if each is not author]
    return [faction for faction in parties if faction in played] if parties else played


def reads_as_order(match: Match, tenure: Tenure, text: str) -> bool:
    """Whether press looks like an order, sent by mistake, that would reveal its author's plan."""
    if match.request(tenure.seat) is None:
        return False
    view = match.view(tenure.seat)
    if has_chinese(text):
        text = "\n".join(from_chinese(match.pack, line) or line for line in text.splitlines()[:40])
    for part in (text, *text.splitlines()[:40]):
        try:
            written = order_sets.read(view, part).orders
        except OrderError:
            continue
        slots = {
            slot
            for order in written
            for slot in order_sets.by_slot(match.pack, order) or view.slots
        }
        if slots.intersection(view.slots):
            return True
    return False


def send(
    match: Match, tenure: Tenure, parties: Sequence[str], text: str, answers: Press | None = None
) -> Text:
    """Relay press. It quotes the piece that it `answers` only to those who could read that."""
    work, author = match.work, tenure.seat.faction
    press = Press(game_id=match.game.id, tenure=tenure, parties=list(parties), at=work.now)
    press.text = check(match, tenure, parties, text)
    press.round = match.view(None).public.round if match.game.snapshot else None
    press.answers_id = answers.id if answers and answers.parties == press.parties else None
    _A_DAY.spend(work, tenure.id)
    work.db.add(press)
    work.db.flush()
    others = [faction for faction in parties if faction != author]
    for reader in match.players:
        listens = reader is not tenure and author not in reader.muted
        if listens and reader.person and (not parties or reader.seat.faction in parties):
            rest = [faction for faction in others if faction != reader.seat.faction]
            context = thread_of(match, reader, parties) | {
                "sender_name": Message("{faction} (press)", faction=match.name(tenure.seat)),
                "author": match.name(tenure.seat),
                "readers": listed([Message("you"), *map(match.setting.name, rest)])
                if parties
                else title(match, []),
                "replies_to": readers_text(match, [author, *rest] if parties else []),
                "lines": press.text.split("\n"),
                "round": press.round,
                "in_answer": in_answer(match, reader, press),
            }
            about = {"game_id": match.game.id, "tenure": reader, "press_id": press.id}
            token = tokens.issue(work, Purpose.PRESS, reader.person, **about)
            notify.to_player(match, reader, "press", context, token=token)
    if not (reached := _people_among(match, tenure, parties)):
        return Message(
            "Your press is on the game's page. Your rivals are bots, and do not read it."
        )
    readers = readers_text(match, reached if parties else [])
    gone = Message("Your press has gone to {readers}.", readers=readers)
    if bots := [faction for faction in others if faction not in reached]:
        unread = Message(
            "No person plays the {factions}, and bots do not read press.",
            factions=title(match, bots),
        )
        return sentences(gone, unread)
    return gone


def reaches_all(match: Match, tenure: Tenure, parties: Sequence[str]) -> bool:
    """Whether people play every seat that is named, or for press to all, at least one."""
    reached = _people_among(match, tenure, parties)
    return bool(reached) and set(parties) <= {tenure.seat.faction, *reached}


def in_answer(match: Match, reader: Tenure | None, press: Press) -> Text | None:
    """The start of the piece that this one answers, unless the reader has muted its author."""
    earlier = match.work.db.get(Press, press.answers_id) if press.answers_id else None
    if earlier is None or (reader and earlier.tenure.seat.faction in reader.muted):
        return None
    words = " ".join(earlier.text.split())
    if len(words) > _EXCERPT:
        words = words[:_EXCERPT].rsplit(" ", 1)[0] + " …"
    if reader and earlier.tenure is reader:
        return Message('In answer to your words: "{text}"', text=words)
    author = match.name(earlier.tenure.seat)
    return Message('In answer to the {faction}: "{text}"', faction=author, text=words)


def readers_text(match: Match, factions: Sequence[str]) -> Text:
    names = title(match, factions)
    return Message("the {factions}", factions=names) if factions else names


def thread_of(match: Match, reader: Tenure, parties: Sequence[str]) -> dict[str, Any]:
    """The subject and thread that keep press apart from game mail, where a reply is an order."""
    return {
        "subject": Message(
            "[{game}, {faction}] Press: {parties}",
            game=match.game.name,
            faction=match.name(reader.seat),
            parties=title(match, parties),
        ),
        "sender_name": Message("Press"),
        "thread": f"press-{'-'.join(parties) or 'all'}",
    }


def _readable(tenure: Tenure | None, press: Press) -> bool:
    """A substitute reads the seat's earlier press, to know what it has promised."""
    return not press.parties or (tenure is not None and tenure.seat.faction in press.parties)


def _all(match: Match) -> Sequence[Press]:
    query = select(Press).where(Press.game_id == match.game.id).order_by(Press.id)
    return match.work.db.scalars(query).all()


def threads(match: Match, tenure: Tenure | None) -> dict[tuple[str, ...], list[Press]]:
    """What a player may read and has not muted, or with None, the public press."""
    found: dict[tuple[str, ...], list[Press]] = {}
    muted = tenure.muted if tenure else []
    shown = [p for p in _all(match) if _readable(tenure, p) and p.tenure.seat.faction not in muted]
    for press in shown[-_MOST_SHOWN:]:
        found.setdefault(tuple(press.parties), []).append(press)
    return found


def for_moderator(match: Match, moderator: moderators.Moderator) -> Sequence[Press]:
    if not match.terms.moderator_reads_press:
        raise Refusal("The players were promised that the moderator does not read private press.")
    moderators.look(match, moderator, Message("the private press"))
    return _all(match)


def mute(match: Match, tenure: Tenure, faction: str, muted: bool) -> Text:
    """Mute or unmute a faction's press. That faction is not told."""
    tenure.muted = sorted({*tenure.muted} - {faction} | ({faction} if muted else set()))
    name = match.setting.name(faction)
    undo = Message(
        'You get no more press from the {faction}. "unmute {word}" undoes that.',
        faction=name,
        word=name,
    )
    return undo if muted else Message("You get press from the {faction} again.", faction=name)


def find(match: Match, tenure: Tenure, press_id: int) -> Press:
    press = match.work.db.get(Press, press_id) if 0 < press_id <= LARGEST_ID else None
    if press is None or press.game_id != match.game.id or not _readable(tenure, press):
        raise Refusal("You have had no such press.")
    return press


def report(match: Match, tenure: Tenure, press: Press) -> Text:
    """Show one piece of press to the nearest moderator who does not play."""
    game, name = match.game, match.name
    # Erasure finds the copies of this Message by its `reported` value.
    text = Message(
        "In {game} (game {number}), the {faction} report this press from the {author}: "
        '"{reported}"',
        game=game.name,
        number=game.id,
        faction=name(tenure.seat),
        author=name(press.tenure.seat),
        reported=" ".join(press.text.split()),
    )
    nearest = (game.moderator, game.campaign_moderator, alerts.operator(match.work))
    to = next((each for each in nearest if each and may_judge(match, each)), None)
    alerts.raise_alert(match.work, game, f"report:{press.id}", text, mail=to is not None, to=to)
    if to is None and nearest[-1]:
        return Message(
            "Every moderator plays in this game, so the operator sees your report when it ends."
        )
    if to is None:
        return Message(
            "This game has no moderator who does not play in it, so nobody has been told. "
            "You can mute the {faction}.",
            faction=name(press.tenure.seat),
        )
    return Message("That press has been passed to a moderator.")


def may_judge(match: Match, person: Person) -> bool:
    """Whether a moderator is shown reports: not one with a stake, but the operator at the end."""
    over = match.game.ended_at is not None
    if over and people.is_operator(match.work, person):
        return True
    return not moderators.has_stake(match, person)
