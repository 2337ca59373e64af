"""The score as it would stand now, and who could win at the end of this round."""

from engine.decisions.shipping import closed_territories
from engine.messages import Message, Text, sentences
from engine.report.news import the_faction
from engine.state import Phase, Secrets
from engine.traits import Trait
from engine.view import View, scores, strongholds_held


def score_text(view: View) -> Message:
    held, score = strongholds_held(view.board, view.public), scores(view.pack, view.public)
    rows: list[Text] = []
    for key in sorted(score, key=lambda key: -score[key]):
        who = Message("you") if key == view.me else view.setting.name(key)
        row = Message("{who} {amount}", who=who, amount=score[key])
        if count := len(held[key]):
            row = Message(
                "{score} ({count} stronghold)",
                "{score} ({count} strongholds)",
                score=row,
                count=count,
            )
        rows.append(row)
    return Message("Score: {rows:comma}.", rows=rows)


def could_win(view: View) -> list[str]:
    """Those who are in enough strongholds, or can get there by one shipment and one move."""
    rules = view.pack.rules
    if view.public.round < rules.first_victory_round or view.public.phase is Phase.OVER:
        return []
    return [
        key
        for key in view.public.turn_order
        if _within_grasp(view, key) >= rules.strongholds_to_win
    ]


def _within_grasp(onlooker: View, faction: str) -> int:
    public, board = onlooker.public, onlooker.board
    view = View(onlooker.setting, public, onlooker.hands, onlooker.top_discards, faction, Secrets())
    held = view.mine.forces
    inside = held.keys() & board.strongholds
    if public.phase is Phase.BATTLE or (
        public.phase is Phase.MOVEMENT and faction not in (*public.requests, *public.yet_to_act)
    ):
        return len(inside)
    wanted = {
        place for place in board.strongholds if board.sector_of[place] != public.storm
    } - inside
    # Revival may yet fill the reserves, and a card pay for the shipment.
    has_forces = view.mine.reserves or (view.mine.tanks and public.phase is not Phase.MOVEMENT)
    shipped = wanted - closed_territories(view) if has_forces and view.has(Trait.SHIPS) else set()
    origins = [place for place, count in held.items() if count > (place in inside)]
    origins += [*shipped, *[board.sink] * bool(has_forces and view.has(Trait.DEPLOYS))]
    steps = view.pack.rules.move_range
    marched = {to for place in origins for to in board.reach(place, public.storm, steps)} & wanted
    return len(inside) + min(bool(shipped) + bool(marched), len(shipped | marched))


def warning(view: View) -> Text:
    """Empty unless the game can end with this round."""
    rules, names = view.pack.rules, could_win(view)
    who = [Message("you") if key == view.me else the_faction(view.setting, key) for key in names]
    threat = Message(
        "{who:cap} could win this round with {count} strongholds.",
        who=Message("{names:or}", names=who),
        count=rules.strongholds_to_win,
    )
    is_last = view.public.round == rules.rounds and view.public.phase is not Phase.OVER
    return sentences(
        Message("This is the last round.") if is_last else None, threat if names else None
    )
