"""A game's record, for a file that anyone can verify."""

from engine.chance import seed_hash
from engine.record import RECORD_FORMAT, Entry, Record, digest
from pbem.games import history
from pbem.games.match import Match
from pbem.mail.outgoing import outbox
from pbem.store.models import Status


def is_secret(match: Match) -> bool:
    return match.game.status in (Status.INVITING, Status.RUNNING)


def reveal(match: Match, who: str, what: str) -> None:
    """Seeing more than the public view of a running game is an act that the players hear of."""
    if is_secret(match):
        notice = f"{who} looked at {what}."
        history.announce(match, notice)
        for tenure in match.players:
            outbox.tell(match, tenure, [notice])


def record_of(match: Match, whole: bool) -> Record:
    """Without `whole`, only what an onlooker may know."""
    game, rows = match.game, history.rows(match)
    steps = [row for row in rows if whole and row.events is not None]
    return Record(
        format=RECORD_FORMAT,
        rules_version=game.rules_version,
        name=game.name,
        pack=match.pack.source,
        options=match.options,
        seed_hash=seed_hash(bytes.fromhex(game.seed)),
        seed=game.seed if whole else None,
        entries=[Entry(**entry) for row in steps for entry in row.entries or ()],
        events=[digest(history.events_of(row)) for row in steps],
        winners=game.winners,
        report=[line for row in rows for line in history.told(match, row, None)],
    )
