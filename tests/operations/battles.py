"""A game that stands in mid-battle, with one plan sealed and the other awaited."""

from pbem.demo.players import lines_below
from tests.club import ANN, BOB


def example(mail):
    return "\n".join(lines_below(mail.text, "Reply with"))


def to_battle(club, first=ANN, second=BOB, **options):
    """Returns the prompts of the player who has answered, and of the one who has not."""
    # Not the Atreides, whose prescience makes the other side plan first.
    seats = {"imperium": first, "harkonnen": second}
    club.begin(seats, **options)
    for _ in range(10):
        with club.match() as match:
            asked = [seats[request.seat.faction] for request in match.wait.requests]
        prompts = [club.prompt(who) for who in asked]
        if len(asked) == 2 and "plan the battle" in prompts[0].text.partition("\n")[0]:
            break
        for prompt in prompts:
            ships = example(prompt).startswith("ship")
            club.reply(prompt.recipient, "ship 2 to Carthag" if ships else example(prompt), prompt)
    answered, awaited = club.prompt(first), club.prompt(second)
    club.reply(first, example(answered), to=answered)
    assert "plan the battle" in awaited.text and club.sealed("imperium")
    return answered, awaited
