"""Write a game's next post. It holds only what a spectator of the game's page can read."""

from typing import NamedTuple

from engine.messages import Message, Text, sentences
from pbem.chat.providers import Provider
from pbem.clock import time_text
from pbem.games import history
from pbem.games.match import Match
from pbem.play import overview
from pbem.store.models import ChatHook
from pbem.timing import deadlines


class Post(NamedTuple):
    """`told` and `lines_told` are the hook's, once this is posted. `text` is empty for no news."""

    text: str
    told: int
    lines_told: int


def next_post(match: Match, hook: ChatHook, provider: Provider) -> Post:
    """As much of the news as fits one post, under the game's name. The last says who is awaited."""
    rows = history.rows(match, hook.told)
    last_row = rows[-1].id if rows else hook.told
    news = [line for row in rows for line in history.told(match, row, None)]
    # A step may have no public news, and still make it someone else's turn.
    if not (news or match.game.ended_at or any(row.entries is not None for row in rows)):
        return Post("", last_row, 0)
    heading = _fitted(provider, Message("News of {game}", game=match.game.name))
    link = match.work.settings.link(f"/games/{match.game.id}")
    ending = "\n".join(filter(None, [_fitted(provider, _state(match)), link]))
    lines = [*(_fitted(provider, line) for line in news[hook.lines_told :]), ending]
    text = heading
    for taken, line in enumerate(lines):
        if len(f"{text}\n{line}".encode()) > provider.longest:
            return Post(text, hook.told, hook.lines_told + taken)
        text += f"\n{line}"
    return Post(text, last_row, 0)


def _state(match: Match) -> Text:
    state = Message("{state:cap}.", state=overview.state_text(match))
    wait = None if match.game.paused_at else match.wait
    if wait and deadlines.unanswered(wait) and (deadline := deadlines.running_deadline(wait)):
        due = time_text(deadline, "UTC", match.work.now)
        return sentences(state, Message("Orders are due {time}.", time=due))
    return state


def _fitted(provider: Provider, text: Text) -> str:
    """Escaped, and cut so that a heading and any one line always fit a post."""
    escaped, most = provider.escape(str(text)).encode(errors="replace"), provider.longest * 2 // 5
    return escaped[:most].decode(errors="ignore") + (" …" if len(escaped) > most else "")
