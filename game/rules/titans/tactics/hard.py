"""The `hard` bot: it plans its side's fire as a whole, and judges each move by the enemy's best reply."""

from random import Random
from typing import Any

from game.engine.answers import Pick
from game.engine.components import name_of
from game.engine.decisions import Decision
from game.engine.ruleset import Thinking
from game.engine.world import World
from game.rules.common.activation import ChooseUnit
from game.rules.titans.combat.specials import ChooseAttack
from game.rules.titans.movement.driving import Drive
from game.rules.titans.movement.marching import March
from game.rules.titans.movement.waist import Twist
from game.rules.titans.shooting.phase import Shoot
from game.rules.titans.tactics.brawls import ATTACKS, attack_worth
from game.rules.titans.tactics.foresight.fire_plans import fire_by_plan, next_to_fire
from game.rules.titans.tactics.foresight.moves import best_move, best_twist
from game.rules.titans.tactics.foresight.prospects import twist_prospects
from game.rules.titans.tactics.normal import may_twist, next_to_move, normal
from game.rules.titans.tactics.reasons import ALL_MOVED, first_allowed, points


def hard(world: World, decision: Decision[Any], stream: Random) -> Thinking:
    match decision:
        case ChooseUnit(activity="movement"):
            return _next_order(world, decision)
        case ChooseUnit():
            return next_to_fire(world, decision)
        case Drive() | March():
            return best_move(world, decision)
        case Twist():
            return best_twist(world, decision)
        case Shoot():
            return fire_by_plan(world, decision)
        case ChooseAttack():
            return _best_attack(world, decision)
    return normal(world, decision, stream)


def _next_order(world: World, decision: ChooseUnit) -> Thinking:
    if mover := (yield from next_to_move(world, decision)):
        answer, reason = mover
        assert isinstance(answer, Pick)
        yield reason or f"{name_of(world, answer.option)} is next: it has yet to move, and no charge is waiting"
        return answer
    for titan in may_twist(world, decision):
        best, kept = yield from twist_prospects(world, titan)
        if best is not kept:
            yield f"{name_of(world, titan)} is next: it has moved, and would gain by a twist"
            return Pick(titan)
    return (yield from first_allowed(decision, [ALL_MOVED]))


def _best_attack(world: World, decision: ChooseAttack) -> Thinking:
    worths = {o.id: attack_worth(world, decision, o.id) for o in decision.options if o.refusal is None}
    best, *others = sorted(worths, key=lambda attack: -worths[attack])
    yield f"{ATTACKS[best]}: {points(worths[best] - worths[others[0]])} better than the next best attack"
    return Pick(best)
