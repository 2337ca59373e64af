"""Looks in one seat's mail for what only its rivals may know."""

import re
from itertools import combinations

from engine.report import briefing
from engine.report.news import news, sentence
from tests.faults.evidence import flat


def _secrets_text(view, in_full=True, drawn=()):
    sections = briefing.secrets(view, in_full, drawn)
    return flat(" ".join(f"{title}: {'; '.join(map(str, lines))}" for title, lines in sections))


def shows_own_secrets(mail, view):
    ends = "WHAT TO DECIDE|THE BOARD|HOW TO PLAY|TERMS|AT THE TABLE|THE TRAITORS|-{40}"
    shown = re.search(rf"YOUR SECRETS (.*?) ?({ends})", mail.text)
    # A short form describes the market cards that were just drawn, which may be any of them.
    held = view.secrets.market_cards
    drawn = (each for count in range(len(held) + 1) for each in combinations(held, count))
    forms = [_secrets_text(view), *(_secrets_text(view, False, each) for each in drawn)]
    return bool(shown) and shown[1] in forms


def _known(replay, faction):
    """All that the seat may rightly have read by the end of the game."""
    views = replay.views(faction)
    questions = (question for view in views for question in briefing.questions(view))
    told = news(replay.setting, replay.events, faction)
    return " ".join(map(str, [*told, *questions, *map(_secrets_text, views)]))


def _of_rival(replay, rival):
    """Its codes and links, what it alone was told, and its sealed traitor and battle plans."""
    whispers = [event for event in replay.events if event.audience == rival.faction]
    lines = (line for order in rival.orders for line in order.text.splitlines())
    return {
        *(key for mail in rival.mails for key in mail.keys),
        *(str(sentence(replay.setting, event, rival.faction)) for event in whispers),
        *(line for line in lines if re.match("keep |plan .*leader ", line)),
    }


def _cards(replay, rival):
    hands = (view.secrets for view in replay.views(rival.faction))
    return {card for held in hands for card in (*held.battle_cards, *held.market_cards)}


def leaks(table, replay, seat):
    known, views = _known(replay, seat.faction), replay.views(seat.faction)
    rivals = [other for other in table.seats if other is not seat]
    secrets = {each for rival in rivals for each in _of_rival(replay, rival) if each not in known}
    cards = {card for rival in rivals for card in _cards(replay, rival) if card not in known}
    # A card can share a word with a place.
    places = re.compile("|".join(map(re.escape, views[0].board.places)))
    for mail in seat.mails:
        found = [secret for secret in secrets if secret in f"{mail.wait} {mail.text}"]
        # The reason for a refusal can name a card that the rules would ask for.
        if mail.briefs or not mail.refuses:
            text = places.sub("", mail.text)
            found += [card for card in cards if card in text]
        if replay.record.seed in mail.text and not mail.ends:
            found.append("the seed")
        if f", {replay.setting.name(seat.faction)}]" not in mail.subject:
            found.append("another seat's subject")
        if mail.briefs and not any(shows_own_secrets(mail, view) for view in views):
            found.append("secrets that the seat never held")
        if found:
            yield f"{mail.message_id} holds {sorted(found)}"
