"""What each side has left, in army points."""

from game.engine.battle import Battle
from game.engine.components import Clock
from game.engine.ruleset import RuleSet
from game.engine.setup import SIDES
from game.engine.world import World
from game.slices import Sliced

Strengths = tuple[float, float]


def strengths(ruleset: RuleSet, world: World) -> Strengths:
    """Each unit counts for its points, less the share of it that is lost."""
    blue, orange = (sum(entry.points * entry.strength for entry in ruleset.roster(world, side)) for side in SIDES)
    return blue, orange


def strength_by_turn(battle: Battle) -> Sliced[list[Strengths]]:
    """At the start, and at the end of each turn that was begun."""
    world, ends = World(battle.setup), []
    for event in battle.history.events:
        turned = next((change.to for change in event.changes if isinstance(change.to, Clock)), None)
        before = world.the(Clock).round if world.having(Clock) else None
        if turned and before is not None and before < turned.round <= battle.setup.scenario.rounds:
            ends.append(strengths(battle.ruleset, world))
            yield
        world.apply(event.changes)
        if turned and before is None and turned.round:
            ends.append(strengths(battle.ruleset, world))  # a set position begins in mid-battle
        if event.changes:
            yield
    return [*ends, strengths(battle.ruleset, world)]
