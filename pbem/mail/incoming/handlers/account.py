"""Commands that are about the person, not about one game."""

from engine import default_pack
from engine.interpret.free_text import is_unknown
from engine.messages import Message
from pbem import i18n, manual, people
from pbem.accounts import paused_addresses, profile
from pbem.addresses import plain
from pbem.chinese import words as chinese
from pbem.chinese.plain import topics_in
from pbem.clock import read_zone
from pbem.commands import table, zones
from pbem.games.match import Match
from pbem.mail.incoming.exchange import Exchange
from pbem.mail.incoming.handlers.registry import handles


@handles(table.HELP)
def send_help(exchange: Exchange, _: str) -> None:
    exchange.answer("help", paragraphs=[])


@handles(table.RULES)
def rules(exchange: Exchange, topic: str) -> None:
    code = exchange.person.language
    topics = [heading.lstrip("0123456789. ").lower() for heading in manual.rule_sections(code)]
    how = Message('Write "rules" and a rule\'s number, a name, or one of: {topics}.', topics=topics)
    names = [topic, chinese.english_name(default_pack(), topic), *topics_in(topic)] if topic else []
    found: list[str] = next(filter(None, (manual.rules_about(name, code) for name in names)), [])
    exchange.said += found or [how]


@handles(table.TIME_ZONE)
def time_zone(exchange: Exchange, name: str) -> None:
    zone = exchange.person.time_zone = read_zone(zones.zone_name(name))
    exchange.said.append(Message("Your times are now shown in {zone}.", zone=zone))


@handles(table.LANGUAGE)
def language(exchange: Exchange, typed: str) -> None:
    exchange.person.language = code = people.read_language(typed)
    exchange.said.append(Message("Your mail and pages are now in {name}.", name=i18n.name_of(code)))
    if exchange.tenure and exchange.match and exchange.match.game.snapshot:
        exchange.wants_status = True


@handles(table.ONE_THREAD)
def one_thread(exchange: Exchange, typed: str) -> None:
    exchange.person.one_thread = typed.lower() == "on"
    exchange.said.append(
        Message("Each game's mail now stays in one thread.")
        if exchange.person.one_thread
        else Message("Each turn now has a thread of its own.")
    )


@handles(table.NAME)
def name(exchange: Exchange, typed: str) -> None:
    name = plain(typed, 60)
    match, is_plain = exchange.match, exchange.said_plainly(table.NAME, typed)
    if is_plain and (name == exchange.person.name or (match and _is_faction(match, name))):
        return
    tenure = exchange.tenure if match and match.game.snapshot and is_plain else None
    if match and tenure and not is_unknown(match.view(tenure.seat), name):
        # In a game, "call me Muad'Dib" may be role-play.
        question = Message("Shall the other players know you as {name}?", name=name)
        exchange.confirm(question, f"my name is {name}")
        return
    people.rename(exchange.person, name)
    exchange.said.append(Message("The other players will know you as {name}.", name=name))


def _is_faction(match: Match, name: str) -> bool:
    return any(name.lower() == each.name.lower() for each in match.pack.factions.values())


@handles(table.ADD_ADDRESS)
def add_address(exchange: Exchange, typed: str) -> None:
    exchange.said.append(profile.ask_to_add_address(exchange.work, exchange.person, typed))


@handles(table.REMOVE_ADDRESS)
def remove_address(exchange: Exchange, typed: str) -> None:
    people.remove_address(exchange.person, typed)
    exchange.said.append(Message("That address is removed."))


@handles(table.UNSUBSCRIBE)
def unsubscribe(exchange: Exchange, _: str) -> None:
    paused_addresses.unsubscribe(exchange.work, exchange.person)
