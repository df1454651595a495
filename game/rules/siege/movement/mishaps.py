"""When a deep strike or a drill goes wrong."""

from game.dice.expressions import Expression
from game.dice.rolls import Modifier, Total
from game.engine.answers import Spot
from game.engine.components import name_of, side_of
from game.engine.decisions import Refusal, Steps
from game.engine.events import Note
from game.engine.world import World
from game.rules.siege.damage.harm import OUTRIGHT, deduct
from game.rules.siege.models import living
from game.rules.siege.movement.placing import SetDown, Way, table_of
from game.rules.siege.movement.room import Places

DEEP_STRIKE = "siege.base.deep-strike"


def mishap(world: World, group: str, rule: str, penalty: int = 0, may_misplace: bool = True) -> Steps[bool]:
    """Whether the opponent is to place the unit. Otherwise it has been destroyed, or stays in reserve."""
    name, modifiers = name_of(world, group), (Modifier("Drill", penalty, rule),) * bool(penalty)
    result = yield from Total(f"Mishap for {name}", rule, Expression(penalty, (6,)), modifiers)
    if result <= 1:
        yield Note(rule, f"{name} meets with disaster")
        yield from deduct(world, living(world, group), OUTRIGHT, rule)
    elif result <= 3 and may_misplace:
        yield Note(rule, f"{name} is off course, and the opponent places it")
        return True
    else:
        yield Note(rule, f"{name} is delayed until next turn")
    return False


def misplace(world: World, group: str) -> Steps[Places]:
    way = Way("misplace", "Misplaced", DEEP_STRIKE, table_of(world), "It must land on the table.")
    decision = SetDown(world, group, "place the enemy's", [way], ())
    decision.player = 1 - side_of(world, group)
    if decision.first_room() is None:
        yield Note(DEEP_STRIKE, f"There is no room for {decision.name}, which is delayed until next turn")
        return {}
    answer: Spot = yield decision
    places = decision.plan(answer)
    assert not isinstance(places, Refusal)
    return places
