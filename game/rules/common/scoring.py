"""Victory points, and a verdict that rests on them."""

from game.engine.components import Outcome, Score
from game.engine.events import Note
from game.engine.setup import SIDE_NAMES
from game.engine.turns import Procedure
from game.engine.world import BATTLE, World
from game.rules.common.wording import counted


def add_points(world: World, side: int, points: int) -> None:
    blue, orange = world.the(Score).points
    world.set(BATTLE, Score((blue, orange + points) if side else (blue + points, orange)))


def award(world: World, side: int, points: int, rule: str, why: str) -> Procedure:
    add_points(world, side, points)
    yield Note(rule, f"{SIDE_NAMES[side]} scores {counted(points, 'point')} for {why}", side=side)


def on_points(world: World, occasion: str) -> Outcome:
    blue, orange = world.the(Score).points
    reason = f"{occasion} with {max(blue, orange)} victory points to {min(blue, orange)}"
    return Outcome(None if blue == orange else int(orange > blue), reason)


def end_battle(world: World, outcome: Outcome, rule: str) -> Procedure:
    world.set(BATTLE, outcome)
    verdict = "A draw" if outcome.winner is None else f"{SIDE_NAMES[outcome.winner]} wins"
    yield Note(rule, f"{verdict}. {outcome.reason}", "phase", side=outcome.winner)
