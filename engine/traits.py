"""The named kinds of terrain, ability and battle card that a pack hands out."""

from enum import StrEnum

from engine.messages import Message, Text

_KINDS = {
    "poison": Message("poison"),
    "projectile": Message("projectile"),
    "lasgun": Message("lasgun"),
}


def kind_text(kind: str) -> Text:
    """A kind of weapon, for a sentence. One that a pack has made up is shown as it is named."""
    return _KINDS.get(kind, kind)


class Terrain(StrEnum):
    SAND = "sand"
    ROCK = "rock"
    STRONGHOLD = "stronghold"
    POLAR_SINK = "polar_sink"


class Trait(StrEnum):
    """A faction's ability."""

    SHIPS = "ships"
    DEPLOYS = "deploys"
    SURVIVES_STORM = "survives_storm"
    SURVIVES_WORM = "survives_worm"
    PRESCIENCE = "prescience"
    VOICE = "voice"
    SEVERAL_TRAITORS = "several_traitors"
    PAID_FOR_CARDS = "paid_for_cards"


class Use(StrEnum):
    """What a battle card is played as."""

    WEAPON = "weapon"
    DEFENSE = "defense"
    HERO = "hero"
    WORTHLESS = "worthless"
