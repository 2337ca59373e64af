"""Name a battle card together with what it is."""

from collections.abc import Iterable

from engine.messages import Message, Text, listed
from engine.pack import BattleCard, Pack
from engine.traits import Use, kind_text


def battle_card_text(card: BattleCard) -> Message:
    kind = kind_text(card.kind or "")
    return {
        Use.WEAPON: Message("{kind} weapon", kind=kind),
        Use.DEFENSE: Message("{kind} defense", kind=kind),
        Use.HERO: Message("leader, strength 0"),
        Use.WORTHLESS: Message("worthless"),
    }[card.use]


def with_kind(pack: Pack, name: object) -> Text:
    """As in "Chaumas (poison weapon)". Any other name, or a number, is left as it is."""
    card = pack.battle_cards.get(name) if isinstance(name, str) else None
    if card is None:
        return Message("none") if name is None else str(name)
    kinds = (each.kind for each in pack.battle_cards.values() if each.use is Use.DEFENSE)
    if card.use is Use.WEAPON and card.kind not in kinds:
        return Message("{card:both} (unstoppable weapon)", card=name)
    return Message("{card:both} ({kind})", card=name, kind=battle_card_text(card))


def with_kinds(pack: Pack, names: Iterable[str]) -> Text:
    return listed(with_kind(pack, name) for name in names)
