"""Two seasons by mail. The test keeps its own score, from nothing but the players' mail."""

import re
from datetime import timedelta
from fractions import Fraction

import pytest
from sqlalchemy import select

from engine import default_pack
from pbem.demo.players import lines_below
from pbem.store.models import Wait
from tests.campaigns.leagues import (
    MODERATOR,
    NAMES,
    address,
    campaign_mail,
    done,
    read_plain_text,
    say,
)
from tests.club import flat

pytestmark = pytest.mark.league
PLAYERS = [address(name) for name in NAMES[:8]]
BOUNCER, TRAVELLER, LAGGARD, DROPOUT = PLAYERS[1], PLAYERS[2], PLAYERS[3], PLAYERS[7]
RESERVE, SUCCESSOR = address("Zed"), address("Sue")
EVERYONE = [*PLAYERS, RESERVE]
GAME = re.compile(r"\[Landsraad S(\d) R(\d) T(\d), (\w+)\]")
POINTS = {4: (5, 3, 2, 1), 3: (5, Fraction(5, 2), 1)}
BYE, PENALTY = Fraction(11, 4), Fraction(-19, 2)


class Season:
    """Players copy each prompt's example, unless they are `silent`."""

    def __init__(self, club):
        self.club, self.read, self.silent = club, 0, set()
        self.answered, self.waiting = set(), {}

    def play(self, until=lambda: False):
        while not until():
            fresh, self.read = (
                self.club.office.delivered[self.read :],
                len(self.club.office.delivered),
            )
            for mail in fresh:
                if "WHAT TO DECIDE" in mail.text and mail.header("Reply-To") not in self.answered:
                    self.waiting[mail.recipient] = mail
            due = [who for who in self.waiting if who not in self.silent]
            if not due:
                return
            for mail in map(self.waiting.pop, due):
                self.answered.add(mail.header("Reply-To"))
                example = "\n".join(lines_below(mail.text, "Reply with"))
                self.club.deliver(self.club.write(mail, example))

    def seat(self, who):
        """The number of their latest game, and their faction in it."""
        mail = next(m for m in reversed(self.club.inbox(who)) if GAME.match(m.header("Subject")))
        return int(re.search(r"game-(\d+)", mail.header("List-Id"))[1]), self.where(mail)[3]

    def where(self, mail):
        return GAME.match(mail.header("Subject")).groups()

    def standings_mails(self, who=BOUNCER):
        return [mail for mail in campaign_mail(self.club, who) if "AT THE TABLES" in mail.text]


def result(mail, faction):
    """Points, win, strongholds and score, from a game's last mail."""
    text = flat(mail)
    winners = re.findall(r"[A-Z]\w+", re.search(r"Victory goes to the ([^.]*), [^.]*\.", text)[1])
    held, score = {}, {}
    for entry in re.search(r"Score: ([^.]*)\.", text)[1].split(", "):
        name, points, holds = re.fullmatch(r"(\w+) (\d+)(?: \((\d+)? ?.*\))?", entry).groups()
        name = faction if name == "you" else name
        held[name], score[name] = int(holds or 0), int(points)
    merit = {name: 10**6 if name in winners else score[name] for name in score}
    ahead = sum(each > merit[faction] for each in merit.values())
    level = sum(each == merit[faction] for each in merit.values())
    points = Fraction(sum(POINTS[len(score)][ahead : ahead + level]), level)
    return points, faction in winners, held[faction], score[faction]


def bounce(club, mail):
    return (
        f"From: MAILER-DAEMON@players.test\r\nTo: {club.settings.address}\r\n"
        "Subject: Undelivered Mail Returned to Sender\r\nAuto-Submitted: auto-replied\r\n"
        'Content-Type: multipart/report; report-type=delivery-status; boundary="b"\r\n\r\n'
        "--b\r\nContent-Type: message/delivery-status\r\n\r\n"
        "Reporting-MTA: dns; players.test\r\n\r\n"
        f"Final-Recipient: rfc822; {mail.recipient}\r\nAction: failed\r\nStatus: 5.1.1\r\n\r\n"
        "--b\r\nContent-Type: text/rfc822-headers\r\n\r\n"
        f"Message-ID: {mail.header('Message-ID')}\r\n"
        "\r\n--b--\r\n"
    ).encode()


def sign_up(club, folder):
    """Games of two rounds keep the season short."""
    source = default_pack().source.replace("rounds = 5", "rounds = 2")
    (folder / "short.toml").write_text(source.replace("victory_round = 3", "victory_round = 2"))
    options = ("rounds=2", "divisions=2", "round_length=20d", "interval=2d")
    options += ("--pack", folder / "short.toml")
    done(club, "create", "Landsraad", "--moderator", MODERATOR, *options)
    guests = "\n".join(f"{name} <{address(name)}>" for name in NAMES[:8])
    assert "Invited 8 people" in flat(say(club, MODERATOR, f"campaign invite\n{guests}"))
    for who in PLAYERS:
        assert "You are in Landsraad" in flat(club.reply(who, "Count me in!"))
    read_plain_text(club)


def round_with_a_dropout(club, season):
    season.silent = {DROPOUT}
    game, faction = season.seat(DROPOUT)
    for _ in range(2):
        season.play()
        club.later(hours=25)
    say(club, MODERATOR, f"campaign invite Zed <{RESERVE}>")
    club.reply(RESERVE, "accept\nsubstitute on")
    read_plain_text(club)
    assert "replaced the player" in flat(say(club, MODERATOR, f"mod {game} replace {faction}"))
    assert season.seat(RESERVE) == (game, faction)
    season.play()
    assert "you will not be drawn again" in flat(club.last(DROPOUT))


def round_with_a_bounce_and_a_vacation(club, season):
    club.deliver(bounce(club, club.prompt(BOUNCER)))
    assert "you are away until" in flat(club.reply(TRAVELLER, "vacation 3 days"))
    season.silent, heard = {DROPOUT, BOUNCER, TRAVELLER}, len(club.inbox(BOUNCER))
    season.play()
    club.later(hours=60)
    season.play()
    assert len(club.inbox(BOUNCER)) == heard
    assert "Bob <bob@players.test>: playing, gets no mail" in flat(
        say(club, MODERATOR, "campaign roster")
    )
    assert "100%" in flat(say(club, TRAVELLER, "rating"))
    club.reply(BOUNCER, "status")
    season.silent = {DROPOUT}
    season.play()


def round_with_a_rollback_and_a_restart(club, season):
    game, _ = season.seat(LAGGARD)
    table = [who for who in EVERYONE if season.seat(who)[0] == game]
    season.play(until=lambda: "Round 2" in club.prompt(LAGGARD).text.partition("\n")[0])
    say(club, SUCCESSOR, f"mod {game} rollback 2 because an order was misread")
    for who in table:
        club.reply(who, "agree")
    assert "rolled the game back" in " ".join(map(flat, club.inbox(LAGGARD)[-3:]))
    with club.workers_stopped():
        season.play()
    club.restart()
    club.sweep()
    season.play()


def round_with_a_holiday_that_runs_out(club, season):
    """Nobody answers in the ten days, though a deadline is one day."""
    first, last = (f"{club.now + timedelta(days=days):%-d %B}" for days in (1, 10))
    assert "It is paused from" in flat(say(club, SUCCESSOR, f"campaign pause {first} to {last}"))
    began, decided = club.now, len(club.column(select(Wait.id)))
    for _ in range(10):
        club.later(days=1)
    club.later(hours=24 - club.now.hour)
    assert "The game goes on" in flat(club.last(TRAVELLER))
    assert len(club.column(select(Wait.id))) == decided
    game, _ = season.seat(LAGGARD)
    season.silent.add(LAGGARD)
    say(club, SUCCESSOR, f"mod {game} pause")
    season.play()
    club.now = began
    club.later(days=29, hours=23)
    assert len(season.standings_mails()) == 3
    club.later(hours=2)
    assert "scored as it stood" in " ".join(map(flat, club.inbox(LAGGARD)[-2:]))


def name_of(who):
    return who.partition("@")[0].title()


def totals(season, number, divisions, extra):
    """Points, wins, strongholds and score, by division and name. `extra` is further points."""
    found = {division: {} for division in (1, 2)}
    for who, division in divisions.items():
        endings = {season.where(m): m for m in season.club.inbox(who) if "CHECK THE DICE" in m.text}
        played = {where: mail for where, mail in endings.items() if where[0] == str(number)}
        assert len(played) == 2 - (extra.get(who) == BYE) - 2 * (who == DROPOUT)
        # Each division fills one table, and the top division's comes first.
        assert {where[2] for where in played} <= {str(division)}
        results = [result(mail, where[3]) for where, mail in played.items()]
        start = (extra.get(who, 0), 0, 0, 0)
        found[division][name_of(who)] = tuple(map(sum, zip(start, *results, strict=True)))
    return found


def check_standings(mail, expected):
    """Returns each division's names in the mail's order, which a lot decides between equals."""
    order = {}
    for division, own in expected.items():
        part = re.search(rf"DIVISION {division}\n+((?:    .*\n)+)", mail.text)[1]
        rows = re.findall(r"(\d+)\. (\w+)(?: \(you\))?: ([-\d.]+) points?, (\d+) win", part)
        assert {name: (int(rank), float(n), int(wins)) for rank, name, n, wins in rows} == {
            name: (1 + sum(e > total for e in own.values()), round(float(total[0]), 2), total[1])
            for name, total in own.items()
        }
        order[division] = [address(name) for _, name, _, _ in rows]
        ranks = [int(rank) for rank, *_ in rows]
        assert ranks == sorted(ranks)
    return order


def hand_over(club):
    say(club, MODERATOR, f"campaign appoint Sue <{SUCCESSOR}>")
    assert "is handed over" in flat(say(club, MODERATOR, "campaign handover Sue"))
    assert "was not done" in flat(say(club, MODERATOR, "campaign next"))


def test_two_divisions_play_two_seasons(club, tmp_path):
    sign_up(club, tmp_path)
    season = Season(club)
    assert "has begun at 2 tables" in flat(say(club, MODERATOR, "campaign next"))
    round_with_a_dropout(club, season)
    say(club, MODERATOR, "campaign adjust Ann -9.5 because of table talk")
    club.later(days=2)
    round_with_a_bounce_and_a_vacation(club, season)
    divisions = {who: 1 if who in PLAYERS[:4] else 2 for who in EVERYONE}
    first = season.standings_mails()[-1]
    order = check_standings(first, totals(season, 1, divisions, {PLAYERS[0]: PENALTY}))
    assert "Ann: -9.5, because of table talk." in flat(first)
    assert "reliability is 0%" in flat(season.standings_mails(DROPOUT)[-1])

    down, up = order[1][-1], order[2][0]
    assert down == PLAYERS[0] and f"{name_of(up)} goes up to division 1" in flat(first)
    divisions |= {down: 2, up: 1}
    del divisions[DROPOUT]
    hand_over(club)
    say(club, SUCCESSOR, f"campaign bye {name_of(up)}")
    assert "Season 2, round 1" in flat(say(club, SUCCESSOR, "campaign next"))
    assert "You have a bye in round 1 of Landsraad, which earns 2.75" in flat(club.last(up))
    round_with_a_rollback_and_a_restart(club, season)
    club.later(days=2)
    round_with_a_holiday_that_runs_out(club, season)
    last = season.standings_mails()[-1]
    check_standings(last, totals(season, 2, divisions, {up: BYE}))
    assert "season 2 of Landsraad, division 1" in flat(last)

    log = flat(say(club, TRAVELLER, "campaign log"))
    for act in ("adjust the points", "hand the campaign over to Sue", "a bye", "pause the camp"):
        assert act in log
    assert "reliability is 100%" in flat(season.standings_mails(RESERVE)[-1])
    for who in EVERYONE:
        assert not any("@players.test" in mail.text for mail in club.inbox(who))
