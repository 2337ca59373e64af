"""Read the site's form for a new game. Its options are the rows of `games/options`."""

from collections.abc import Mapping

from engine import default_pack
from engine.bots import BOTS
from engine.messages import Message, Text
from engine.state import MOST_PLAYERS
from pbem import i18n
from pbem.addresses import Mailbox, read_mailbox
from pbem.errors import Refusal
from pbem.games.options import OPTIONS, read_game_options
from pbem.lobby.creation import Entrant, Proposal

PLAYERS = {"person": Message("A person")} | {
    bot: Message("A {level} bot", level=bot) for bot in BOTS
}
SEATS = range(1, MOST_PLAYERS + 1)
DEFAULTS = {option.name: option.default for option in OPTIONS}
DEFAULTS |= {"player1": "me", "player2": "person", "player3": "steady", "player4": "steady"}


def defaults() -> dict[str, str]:
    """The invitations are in the host's language, unless they choose another."""
    return DEFAULTS | {"language": i18n.current().code}


def factions() -> dict[str, Text]:
    names = {
        key: i18n.current().value(each.name, "faction")
        for key, each in default_pack().factions.items()
    }
    return {"": Message("By lot"), **names}


def read_proposal(form: Mapping[str, str], host: Mailbox) -> Proposal:
    entrants = []
    for number in SEATS:
        player, faction = form.get(f"player{number}", ""), form.get(f"faction{number}") or None
        if player == "me":
            entrants.append(Entrant(host, None, faction))
        elif player:
            entrants.append(read_player(player, form.get(f"email{number}", ""), faction))
    return Proposal(form.get("name", ""), entrants, **read_game_options(form))


def read_player(player: str, email: str, faction: str | None = None) -> Entrant:
    """A person with no address is an open seat."""
    if player not in PLAYERS:
        raise Refusal("Choose a person or a bot for each seat.")
    if player != "person":
        return Entrant(None, player, faction)
    return Entrant(read_mailbox(email) if email.strip() else None, None, faction)
