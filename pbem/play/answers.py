"""Answer a player's question from the rules and from what that player may see."""

import re
from collections.abc import Iterator, Sequence
from itertools import product

from engine.interpret.free_text import clauses_in
from engine.interpret.tags import Tag
from engine.messages import Message, Text, listed, sentences
from engine.report import briefing
from engine.report.score import score_text
from engine.traits import Terrain, Trait
from engine.view import View
from pbem import manual

_MOST_PLACES = 3
_RULES = {"battle": ["7.6", "7.9", "7.10", "7.11"], "2.3": ["2.3", "2.4"]}
# What those who ask about a rule mostly want to know, and it does not say.
_ALSO = {"7.10": "keep-cards", "8.1": "income"}
_EXPLODES = re.compile(r"explo[ds]|blow (?:\w+ )?up|go (?:bang|boom)", re.IGNORECASE)
_FIXED = {
    "market": Message(
        "Market cards are a deck apart from battle cards, and do not fill that hand. You "
        "buy them unseen and keep them until you play them. Each works once, and none can be sold. "
        'Reply "rules market" for the list.'
    ),
    "worm-chance": Message(
        "A worm comes only if one is drawn. It then strikes the two territories of the last spice "
        "blow, and takes their spice and all forces but the Fremen's."
    ),
    "prescience": Message(
        "With prescience, the Atreides name the opponent's weapon, defense, leader or dial. The "
        "opponent learns what was named, and plans first. The Atreides are shown that part, and "
        "then plan."
    ),
    "blocked": Message(
        "Orders are carried out in turn order, so a rival may get there first. You cannot ship to "
        "where two rivals are. A blocked shipment costs no spice and no card, and your second "
        "choice is tried if you named one. A move that needed those forces is cancelled."
    ),
    "credit": Message(
        "The Imperium is paid for the cards that others buy, and may count on that when it orders. "
        "What it then cannot pay for is dropped."
    ),
    "phases": Message(
        "A round goes: storm, spice blow, cards, revival, shipping and moving, battles, collecting "
        "spice. Only then is anyone checked for a win. Spice that you do not spend is kept."
    ),
    "empty-win": Message(
        "You lose the forces that you dial even if you win. If none is left, you hold nothing "
        "there and collect nothing."
    ),
    "warning": Message(
        "The warning names all who could be alone in enough strongholds by the end of this round, "
        "if their shipment, move and battles went well. Nobody wins before the round ends."
    ),
    "change": Message(
        "You can change your orders until the game moves on: just write what should be different. "
        '"cancel" withdraws them.'
    ),
    "when": Message(
        "The game moves on when everyone has answered, or at the deadline. Your next prompt tells "
        'you what happened, and "status" whom we are waiting for.'
    ),
    "default": Message(
        "Whatever you leave out gets the default that the prompt states. Forces that you do not "
        "move stay where they are."
    ),
    "income": Message(
        "Forces collect the spice that they stand on, and the winner of a battle is paid for the "
        "leaders who died in it. Strongholds pay nothing. The Imperium is also paid for cards."
    ),
    "explosion": Message(
        "Nothing explodes in this edition: a Lasgun kills the leader, with or without a Shield."
    ),
    "press": Message(
        'Press is mail between players. Write "press to all:" or "press to" and a faction, and '
        "then your message. Nobody sees your address."
    ),
    "news": Message('Reply "news" for all that has happened in this round and the last.'),
    "advice": Message('I cannot advise you, but "hint" shows what a bot would do and why.'),
}


def answer(view: View, topic: str, question: str, reply: str, language: str | None) -> list[Text]:
    """Nothing if there is no answer. Where the `question` names nothing, its `reply` may."""
    topic = "explosion" if topic == "card" and _EXPLODES.search(question) else topic
    if topic in _FIXED:
        return [_FIXED[topic]]

    def named(*tags: Tag, within: Sequence[str] = (question, reply)) -> list[str]:
        each = (_names(view, text, tags) for text in within)
        return next(filter(None, each), [])

    match topic:
        case "card":
            cards = named(Tag.BATTLE_CARD, Tag.MARKET_CARD, Tag.LEADER, Tag.KIND)
            return about_cards(view, cards or view.secrets.market_cards, language)
        case "keep-cards":
            return [_cards_kept(view)]
        case "board":
            return list(_board(view, named(Tag.FACTION, within=[question])))
        case "secrets":
            return [
                Message("{heading}: {lines:semicolon}", heading=heading, lines=lines)
                for heading, lines in briefing.secrets(view)
            ]
        case "leaders":
            return list(_leaders(view, named(Tag.FACTION, Tag.LEADER, within=[question])))
        case "distance":
            return list(
                _distances(
                    view, named(Tag.PLACE, within=[question]), named(Tag.PLACE, within=[reply])
                )
            )
        case "storm-risk":
            own = [view.board.territory_of[place] for place in view.mine.forces]
            return [_storm_risk(view, each) for each in (named(Tag.PLACE) or own)[:_MOST_PLACES]]
    numbers = _RULES.get(topic, [topic] * topic[0].isdigit())
    rules = [rule for number in numbers for rule in manual.rules_about(number, language)]
    return [
        *rules,
        *(answer(view, _ALSO[topic], question, reply, language) if topic in _ALSO else ()),
    ]


def _names(view: View, text: str, tags: Sequence[Tag]) -> list[str]:
    pieces = (piece for clause in clauses_in(view, text) for piece in clause.all(*tags))
    return list(dict.fromkeys(piece.names[0] for piece in pieces if piece.names))


def about_cards(view: View, names: Sequence[str], language: str | None) -> list[Text]:
    """The rows of the rules' tables for the cards among these names."""
    cards = (n for n in names if n in view.pack.battle_cards or n in view.pack.market_cards)
    rows = (row for name in cards for row in manual.rules_about(name, language)[-1:])
    return list(dict.fromkeys(rows))


def _cards_kept(view: View) -> Text:
    return Message(
        "The loser of a battle discards the cards that it played. The winner keeps them, and can "
        "play them again in its next battle, except for these: {cards:comma}.",
        cards=[name for name, card in view.pack.battle_cards.items() if not card.kept],
    )


def _board(view: View, factions: Sequence[str]) -> Iterator[Text]:
    if not factions:
        yield sentences(*briefing.conditions(view), score_text(view))
    for each in briefing.standings(view):
        if not factions or each.key in factions:
            yield sentences(*each.brief())


def _leaders(view: View, names: Sequence[str]) -> Iterator[Text]:
    for key, faction in view.setting.factions.items():
        if not names or key in names or not faction.leaders.keys().isdisjoint(names):
            strengths = faction.leaders.items()
            each = (Message("{leader:both} {strength}", leader=n, strength=s) for n, s in strengths)
            yield Message("{who:cap}: {parts:comma}.", who=faction.name, parts=list(each))


def _distances(view: View, asked: Sequence[str], mentioned: Sequence[str]) -> Iterator[Text]:
    """Between two places that are asked about, or to one from the others and from one's stacks."""
    board, own = view.board, [view.board.territory_of[place] for place in view.mine.forces]
    goals = asked or mentioned[-1:]
    starts = goals if goals[1:] else [*mentioned, *own]
    ways = dict.fromkeys(tuple(sorted(way)) for way in product(starts, goals) if way[0] != way[1])
    for one, other in list(ways)[:_MOST_PLACES]:
        each = (board.distances(place, view.public.storm) for place in board.places[one])
        steps = [found[goal] for found in each for goal in board.places[other] if goal in found]
        if not steps:
            yield Message("The storm cuts {one} off from {other}.", one=one, other=other)
            continue
        yield Message(
            "{place} is {distance} from {origin}, and forces move {steps}.",
            place=other,
            distance=Message("{count} territory", "{count} territories", count=min(steps)),
            origin=one,
            steps=view.pack.rules.move_range,
        )


def _storm_risk(view: View, territory: str) -> Text:
    board, path = view.board, briefing.storm_path(view)
    places = board.places[territory]
    if board.terrain(places[0]) is not Terrain.SAND:
        return Message("{place} is not sand, so the storm does no harm there.", place=territory)
    if view.has(Trait.SURVIVES_STORM):
        return Message("Your forces survive the storm.")
    if view.public.round == view.pack.rules.rounds:
        return Message("This is the last round, so the storm moves no more.")
    if exposed := [place for place in places if board.sector_of[place] in path]:
        return Message("The next storm can kill forces in {places}.", places=listed(exposed))
    return Message("The next storm cannot reach {place}.", place=territory)
