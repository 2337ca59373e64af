"""Seeing and changing a draw; divisions, knockouts and finals."""

import csv
import io
import re
from collections import Counter
from itertools import combinations
from random import Random

from pbem import people
from pbem.campaigns import acts, drawing, pairing
from pbem.campaigns.league import League
from pbem.errors import Refusal
from pbem.store.models import Member, Membership, Person
from tests.campaigns.leagues import (
    NAMES,
    address,
    campaign_mail,
    done,
    enrol,
    finish_in_order,
    found,
    moderate,
    run,
    say,
    seats,
    table,
    tables,
)
from tests.club import ANN, flat


def shown(club):
    """The next draw, as each name's table and faction."""
    parts = done(club, "draw", 1).split("Table ")[1:]
    return {
        name: (number, faction.lower())
        for number, part in enumerate(parts, 1)
        for faction, name in re.findall(r"(\w+) \((\w+)\)", part)
    }


def test_the_draw_that_is_seen_and_changed_is_the_one_that_goes_out(club):
    found(club, 8, "rounds=2")
    first = shown(club)
    assert shown(club) == first
    other = next(name for name in first if first[name][0] != first["Ann"][0])
    done(club, "swap", 1, "Ann", other)
    swapped = first | {"Ann": first[other], other: first["Ann"]}
    assert shown(club) == swapped
    done(club, "next", 1)
    assert seats(club) == swapped


def test_a_set_table_and_a_bye_outlast_a_newcomer(club):
    found(club, 8, "rounds=2", "bye=4", "interval=0")
    done(club, "table", 1, "Ann, Cat and Eve")
    done(club, "bye", 1, "Bob")
    enrol(club, ["Ivy", "Jon"])
    done(club, "next", 1)
    assert tables(club)[0] == {"Ann", "Cat", "Eve"}
    assert [len(each) for each in tables(club)] == [3, 3, 3] and "Bob" not in seats(club)
    done(club, "close", 1)
    assert ("Bob", 4) in [row[1:] for row in table(club)] and "Bob" in seats(club)


def test_sixteen_meet_nobody_twice_and_play_each_faction_once(club):
    found(club, 16, "next_round=moderator")
    met, played = Counter(), set()
    for _ in range(4):
        done(club, "next", 1)
        met.update(pair for each in tables(club) for pair in combinations(sorted(each), 2))
        played |= {(name, faction) for name, (_, faction) in seats(club).items()}
        with club.workers_stopped():
            done(club, "close", 1)
        club.sweep()
    assert (len(met), max(met.values()), len(played)) == (96, 1, 64)


def test_whatever_is_changed_everyone_has_one_place_and_pairs_stay_apart(club):
    done(club, "create", "Landsraad", "rounds=1")
    dice = Random(1)
    with club.service.work() as work:
        league = League.lock(work, 1)
        for number, name in enumerate(NAMES[:13]):
            person = Person(name=name, created_at=work.now)
            people.add_address(work, person, address(name))
            league.campaign.members.append(Member(person=person, lot=number, state="playing"))
        work.db.flush()
        acts.act(league, None, "apart", "Ann and Bob")
        for _ in range(60):
            word, count = dice.choice([("swap", 2), ("bye", 1), ("redraw", 0), *[("table", 3)] * 2])
            try:
                acts.act(league, None, word, ", ".join(dice.sample(NAMES[2:13], count)))
            except Refusal:
                dice.choice(league.campaign.members[2:]).state = Membership.PLAYING
            if dice.random() < 0.2 and len(league.players) > 9:
                dice.choice(league.players[2:]).state = Membership.LEFT
            drawn, _ = drawing.draw(league, drawing.next_round(league))
            seated = [who for each in drawn.tables for who in each.seats.values()]
            assert sorted(seated + drawn.byes) == [each.id for each in league.players]
            assert all(2 <= len(each.seats) <= 4 for each in drawn.tables)
            free = [each.seats for each in drawn.tables if not each.by_hand]
            assert len(free) < 2 or not pairing.clashes(free, league.campaign.apart)


def test_pairs_are_parted_in_a_field_too_large_for_the_search():
    tables = [dict(zip("abcd", range(n, n + 4), strict=True)) for n in range(0, 200, 4)]
    apart = [(0, 1), (0, 2), (1, 2), (4, 5), (198, 199)]
    pairing.separate(tables, apart)
    assert pairing.clashes(tables, apart) == []
    assert sorted(who for each in tables for who in each.values()) == list(range(200))


def test_a_late_penalty_changes_who_goes_up_and_a_newcomer_starts_at_the_bottom(club):
    found(club, 4, "divisions=2", "rounds=1")
    done(club, "division", 1, 1, "Cat and Dan")
    done(club, "next", 1)
    assert tables(club) == [{"Cat", "Dan"}, {"Ann", "Bob"}]
    finish_in_order(club, "Cat", "Dan", "Ann", "Bob")
    assert "Ann wins season 1 of Landsraad, division 2" in flat(campaign_mail(club, ANN)[-1])
    assert "Bob goes up to division 1" in done(club, "adjust", 1, "Ann -5 because of talk")
    enrol(club, ["Eve"])
    done(club, "next", 1)
    assert tables(club) == [{"Cat", "Bob"}, {"Ann", "Dan", "Eve"}]
    rows = csv.DictReader(io.StringIO(done(club, "standings", 1, "--csv", "--season", 1)))
    assert [row["Player"] + row["Division"] for row in rows] == ["Cat1", "Dan1", "Bob2", "Ann2"]


def test_a_league_is_split_into_divisions_by_its_standings(club):
    found(club, 4, "rounds=1")
    done(club, "next", 1)
    assert "cannot change during a season" in run(club, "set", 1, "divisions=2").output
    finish_in_order(club, "Dan", "Bob", "Cat", "Ann")
    done(club, "set", 1, "divisions=2")
    done(club, "next", 1)
    assert tables(club) == [{"Dan", "Bob"}, {"Cat", "Ann"}]


def test_a_knockout_sends_the_best_through_to_a_final(club):
    found(club, 7, "format=knockout", "through=1", "interval=0")
    done(club, "bye", 1, "Gus")
    done(club, "table", 1, "Ann, Bob, Cat")
    done(club, "next", 1)
    enrol(club, ["Hal"])
    seated = seats(club)
    for name in ("Bob", "Eve"):
        moderate(club, seated[name][0], f"correct {seated[name][1]} spice 90 because of the test")
    done(club, "close", 1)
    assert tables(club) == [{"Bob", "Eve", "Gus"}]
    finish_in_order(club, "Gus", "Eve", "Bob")
    assert [row[:2] for row in table(club)[:3]] == [(1, "Gus"), (2, "Eve"), (3, "Bob")]
    assert table(club)[-1][1] == "Hal"
    assert "Gus wins season 1" in flat(campaign_mail(club, ANN)[-1])
    done(club, "next", 1)
    assert len(seats(club)) == 8


def test_a_knockout_ends_if_only_one_is_left(club):
    found(club, 6, "format=knockout", "through=1")
    done(club, "next", 1)
    done(club, "close", 1)
    leaver, winner = (name for _, name, _ in table(club)[:2])
    say(club, address(leaver), "campaign leave")
    club.later(days=2)
    assert f"{winner} wins season 1" in flat(club.last(address(winner)))


def test_a_substitute_who_wins_the_final_is_told_the_rule_and_the_csv_has_the_final(club):
    found(club, 2, "rounds=1", "final=yes", "interval=0")
    done(club, "next", 1)
    finish_in_order(club, "Ann", "Bob")
    enrol(club, ["Cat"])
    say(club, address("Cat"), "substitute on")
    game, faction = seats(club)["Ann"]
    moderate(club, game, f"replace {faction}")
    moderate(club, game, f"correct {faction} spice 90 because of the test")
    done(club, "close", 1)
    mail = flat(campaign_mail(club, address("Cat"))[-1])
    assert "Bob wins season 1" in mail and "(Cat, a substitute)" in mail
    assert "only those who qualified can go through or win" in mail.partition("AT THE TABLES")[2]
    rows = csv.DictReader(io.StringIO(done(club, "standings", 1, "--csv")))
    assert [(r["Player"], r["Final"]) for r in rows] == [
        ("Bob", "2"),
        ("Ann", "gave up"),
        ("Cat", ""),
    ]


def test_a_bye_after_a_swap_needs_no_bot(club):
    found(club, 9, "rounds=1")
    first = shown(club)
    other = next(name for name in first if first[name][0] != first["Ann"][0])
    for name in first:
        done(club, "swap", 1, "Ann", other)
        assert "bot" not in done(club, "bye", 1, name)
        drawn = shown(club)
        assert list(Counter(number for number, _ in drawn.values()).values()) == [4, 4]
        assert drawn.keys() == first.keys() - {name}
        done(club, "redraw", 1)
    assert "a bot will join" in done(club, "table", 1, "Ann, Bob")
