"""Turn a game's places into points, and explain the scoring to players."""

from collections.abc import Sequence

from engine.messages import Message
from pbem.campaigns.options import TIE_BREAKS, CampaignOptions
from pbem.games.results import Finish

SUBSTITUTES_RULE = Message(
    "A substitute in a final or a knockout plays for that game alone: only those who qualified "
    "can go through or win the season."
)


def _scale(points: Sequence[int], seats: int) -> list[int]:
    """Points by place, in twelfths. First and last are worth the same at a table of any size."""
    first, second, third, last = (12 * each for each in points)
    between = {2: [], 3: [(second + third) // 2], 4: [second, third]}[seats]
    return [first, *between, last]


def twelfths(options: CampaignOptions, finish: Finish, seats: int) -> int:
    shared = _scale(options.points, seats)[finish.place - 1 :][: finish.sharing]
    bonus = options.win_bonus * finish.won + options.stronghold_bonus * finish.strongholds
    return sum(shared) // finish.sharing + 12 * bonus


def points_text(twelfths: int) -> str:
    return f"{twelfths / 12:.2f}".rstrip("0").rstrip(".")


def signed_text(twelfths: int) -> str:
    return f"+{points_text(twelfths)}" if twelfths > 0 else points_text(twelfths)


def for_a_bye(options: CampaignOptions) -> int:
    """In twelfths."""
    average = 12 * sum(options.points) // len(options.points)
    return average if options.bye is None else 12 * options.bye


def explained(options: CampaignOptions) -> list[Message]:
    """The scoring in words, as players are told it."""
    order: Message | None = None
    for name in options.tie_breaks:
        rule = TIE_BREAKS[name]
        order = Message("{first}, then {second}", first=order, second=rule) if order else rule
    lines = [
        Message(
            "First to fourth place earn {points} points; the middle place of three earns {middle}. "
            "Winners are placed first and the others by score. Equal places share.",
            points=options.points,
            middle=points_text(_scale(options.points, 3)[1]),
        ),
        Message("In a draw all share the places, and nobody has a win. A concession is a win."),
        options.win_bonus
        and Message(
            "A win adds {count} point.", "A win adds {count} points.", count=options.win_bonus
        ),
        options.stronghold_bonus
        and Message(
            "Each stronghold held at the end adds {count} point.",
            "Each stronghold held at the end adds {count} points.",
            count=options.stronghold_bonus,
        ),
        Message("Ties go to the {order}.", order=order)
        if order
        else Message("Players with equal points share a rank."),
        options.final
        and not options.is_knockout
        and Message("The best four play a final, which decides their ranks."),
        options.is_knockout
        and Message("Whoever gets further ranks higher, and the final decides the top ranks."),
        (options.final or options.is_knockout) and SUBSTITUTES_RULE,
        options.divisions > 1
        and Message(
            "There are {divisions} divisions. After each season, {count} player goes up and as "
            "many go down between each two.",
            "There are {divisions} divisions. After each season, {count} players go up and as "
            "many go down between each two.",
            divisions=options.divisions,
            count=options.promoted,
        ),
        options.handicap
        and Message("The leader starts each game with {spice} spice less.", spice=options.handicap),
        options.first_choice and Message("The last in the standings has first choice of faction."),
    ]
    return [line for line in lines if isinstance(line, Message)]
