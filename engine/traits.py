"""The named abilities and effects that a pack hands out to factions and cards."""

from enum import StrEnum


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


class Effect(StrEnum):
    """What a market card does."""

    FREE_REVIVAL = "free_revival"
    FREE_SHIPPING = "free_shipping"
    LONG_MOVE = "long_move"
    EXTRA_MOVE = "extra_move"
    RICH_HARVEST = "rich_harvest"
    SEE_HAND = "see_hand"
    STEER_STORM = "steer_storm"
    REINFORCE = "reinforce"
    SAVE_FORCES = "save_forces"
    OVERRULE = "overrule"
