"""One incoming mail while it is being dealt with, and the answer that builds up."""

from dataclasses import dataclass, field
from datetime import timedelta
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

from sqlalchemy import select

from engine.chinese import CODE as CHINESE
from engine.chinese import has_chinese
from engine.messages import Text
from pbem import i18n
from pbem.commands import splitting
from pbem.commands.orderlike import may_be_order
from pbem.commands.table import LANGUAGE, Command
from pbem.games import notify
from pbem.games.match import Match
from pbem.mail.incoming import unmarked_quotes
from pbem.mailparse import Letter
from pbem.mailqueue import outbox, references
from pbem.mailqueue.outbox import SERVICE_NAME, SERVICE_TITLE
from pbem.play import company
from pbem.play.orders import Stamp
from pbem.rate_limits import Limit
from pbem.service import Work
from pbem.store.models import Address, Inbound, Outbound, Person, Tenure, Token

_MOST_QUOTED = 6
_LEAST_QUOTED_PRESS = 10
# A longer text may hold a mail that was pasted from another wait or game.
_LONGEST_TYPED = 200
_OFFERS = Limit("offers of another language", 1, timedelta(days=30), key="language_offers")


class Verdict(NamedTuple):
    """For the log and the moderator, so it never holds an order or a token."""

    outcome: str
    reason: str


@dataclass
class Exchange:
    work: Work
    inbound: Inbound
    letter: Letter
    address: Address | None = None
    token: Token | None = None
    match: Match | None = None
    fingerprint: str | None = None
    said: list[Text] = field(default_factory=list)
    # Said only if an answer goes out anyway.
    asides: list[Text] = field(default_factory=list)
    # The prompt is sent last, so that it shows what the other commands have changed.
    wants_status: bool = False
    # Something was done that has a limit of its own, so its answer need not count against the cap.
    earned: bool = False
    # How the reply answered the question in our mail: it took an option, said no, or left open
    # which of these it takes.
    confirmed: bool = False
    declined: bool = False
    ask_again: list[str] = field(default_factory=list)
    # The one order that our mail offered, if the reply is more than a yes or a no to it.
    offer: str | None = None

    @property
    def person(self) -> Person:
        if self.token:
            return self.token.person
        assert self.address
        return self.address.person

    @property
    def tenure(self) -> Tenure | None:
        # Loading the seats brings every tenure with them, in one query.
        return self.token.tenure if self.token and self.match and self.match.game.seats else None

    @property
    def seated(self) -> tuple[Match, Tenure]:
        assert self.match and self.tenure
        return self.match, self.tenure

    @property
    def stamp(self) -> Stamp:
        return Stamp(self.inbound.received_at, self.letter.written_at)

    @cached_property
    def text(self) -> str:
        """What the person typed: in the body, or if that is empty, in the subject."""
        letter, pack = self.letter, self.match.pack if self.match else None
        text = letter.text
        if unmarked_quotes.may_echo(letter, pack):
            sent = self._quotable()
            ours = unmarked_quotes.Echoes(sent, pack, repeated=chain(*sent.values()))
            text = unmarked_quotes.typed_text(letter, ours)
        return text if splitting.has_words(text) else self._typed_subject()

    @cached_property
    def press_text(self) -> str:
        """People repeat each other's phrases, so only a long run counts as a quote here."""
        sent, pack = self._quotable(), self.seated[0].pack
        ours = unmarked_quotes.Echoes(sent, pack, _LEAST_QUOTED_PRESS, chain(*sent.values()))
        # A mail's lead, below its subject, is too short for that, and stands apart from our prose.
        leads = {line for mail in sent for line in mail.split("\n", 2)[1:2]}
        lines = unmarked_quotes.typed_text(self.letter, ours).split("\n")
        return "\n".join(line for line in lines if line.strip() not in leads).strip()

    @cached_property
    def typed(self) -> splitting.Typed:
        is_playing = self.tenure and self.match and self.match.game.snapshot
        return splitting.take_apart(self.text, company.of(*self.seated) if is_playing else None)

    def said_plainly(self, command: Command, argument: str) -> bool:
        return splitting.Call(command, argument, is_plain=True) in self.typed.calls

    def _quotable(self) -> dict[str, list[str]]:
        """The mails that this one may quote: those it names, and the latest with its token.

        Each comes with the words in it that a person wrote, and we only repeated.
        """
        mine = select(Outbound.sent_text, Outbound.context).where(
            Outbound.person_id == self.person.id
        )
        if self.inbound.approved:  # then the question about it has quoted it, and not the reverse
            mine = mine.where(Outbound.kind != "confirm")
        named = mine.where(references.named_by(self.letter.references[:2]))
        latest = mine.where(Outbound.token_id == self.token.id) if self.token else mine
        texts = list(self.work.db.execute(named))
        # The first is the prompt, which answers that came after it must not crowd out.
        texts += self.work.db.execute(latest.order_by(Outbound.id).limit(1))
        texts += self.work.db.execute(latest.order_by(Outbound.id.desc()).limit(_MOST_QUOTED))
        if len(self.letter.text) + len(self.letter.unmarked) > _LONGEST_TYPED:
            newest = mine.order_by(Outbound.created_at.desc(), Outbound.id.desc())
            texts += self.work.db.execute(newest.limit(_MOST_QUOTED))
        return {text: [*unmarked_quotes.peoples_words(context)] for text, context in texts if text}

    def _typed_subject(self) -> str:
        """What stands after one of our own subjects, or in its place."""
        subject = splitting.without_prefixes(self.letter.subject)
        names = (SERVICE_NAME, i18n.render(SERVICE_TITLE, self.person.language))
        marks = (*(f"[{name}]" for name in names), "] Press: ", "] For the ")
        if any(mark in subject for mark in marks):
            return ""
        ours = [splitting.without_prefixes(mail.partition("\n")[0]) for mail in self._quotable()]
        if found := [each for each in (*ours, *names) if each in subject]:
            return subject.rpartition(max(found, key=len))[2].strip(" :-")
        _, tag, rest = subject.rpartition("]")
        rest = splitting.without_prefixes(rest)
        # After a tag may stand a subject of ours that a mail program has cut short.
        return rest if not tag or may_be_order(rest) else ""

    def _token_of_open_wait(self) -> Token | None:
        token, wait_id = self.token, self.match.game.open_wait_id if self.match else None
        is_current = token and wait_id and token.wait_id == wait_id and not token.revoked_at
        return token if is_current else None

    def confirm(self, question: Text, command: str) -> None:
        """Ask before doing what was said in plain words. `yes` then stands for the command."""
        # As `text`, it is known for the player's own words, and not cut from a later reply.
        self.answer("question", paragraphs=[question], options=[command], text=command)

    def answering(self, earned: bool = False) -> outbox.Answering:
        """An answer goes to the sender only if the address is this person's."""
        ours = self.address is not None and self.address.person is self.person
        return outbox.Answering(
            self.letter.sender if ours else None, self.letter.message_id, earned or self.earned
        )

    def _should_offer_chinese(self) -> bool:
        is_theirs = self.address is not None and self.address.person is self.person
        if not is_theirs or self.person.language == CHINESE or not has_chinese(self.letter.text):
            return False
        writes_it = has_chinese(self.text) and not self.typed.has(LANGUAGE)
        return writes_it and _OFFERS.allows(self.work, self.person.id)

    def answer(
        self, kind: str, earned: bool = False, token: Token | None = None, **context: Any
    ) -> None:
        """With no `token` given, it carries a player's open wait's, or else the one that came."""
        context, answering = (
            {"paragraphs": [*self.asides, *self.said], **context},
            self.answering(earned),
        )
        if self._should_offer_chinese():
            context["offers_chinese"] = True
        if self.match and self.tenure and not (token and token.revoked_at):
            token = token or self._token_of_open_wait()
            notify.to_player(self.match, self.tenure, kind, context, answering, token)
            return
        game = self.match.game if self.match else None
        token = token or self.token
        outbox.queue(
            self.work, kind, self.person, context, game=game, token=token, answering=answering
        )
