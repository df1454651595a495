"""The `baseline` bot, a fixed yardstick: it steers for the nearest enemy, fires at the nearest, and gives no orders.

Other bots are measured against it, so its way of playing should not change.
"""

from random import Random
from typing import Any

from game.bots.search import first_legal
from game.engine.answers import Pick, Spot
from game.engine.decisions import Decision
from game.engine.ruleset import Thinking
from game.engine.world import World
from game.geometry.plane import distance
from game.rules.fleet.movement.phase import STEADY, Steer
from game.rules.fleet.ships import at_of, enemies_of
from game.rules.fleet.shooting.phase import DONE, Fire
from game.rules.fleet.tactics.helmsman import haven_of


def baseline(world: World, decision: Decision[Any], stream: Random) -> Thinking:
    if not isinstance(decision, Steer | Fire):
        yield "Takes the first choice on offer"
        return (yield from first_legal(decision, []))
    ship = decision.subject
    enemies = sorted(enemies_of(world, ship), key=lambda enemy: distance(at_of(world, ship), at_of(world, enemy)))
    if isinstance(decision, Fire):
        answer = yield from first_legal(decision, [*(Spot(piece=enemy) for enemy in enemies), Pick(DONE)])
        yield "Fires at the nearest enemy" if isinstance(answer, Spot) else "Holds fire: no gun has a target"
        return answer
    goals = [haven] if (haven := haven_of(world, ship)) else [at_of(world, enemy) for enemy in enemies[:1]]
    yield "Steers for the convoy's edge" if haven else "Steers for the nearest enemy"
    return (yield from first_legal(decision, [decision.plot(goals, None, {}), Pick(STEADY)]))
