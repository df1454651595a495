"""What any legal answer is worth, by `hard`'s own scoring."""

from typing import Any

from game.engine.answers import Answer, Pick, Spot
from game.engine.components import group_of
from game.engine.decisions import Decision
from game.engine.world import World
from game.geometry.plane import turn
from game.rules.common.activation import END, ChooseUnit
from game.rules.common.components import Acted
from game.rules.titans.combat.specials import ChooseAttack
from game.rules.titans.models import profile_of, standing
from game.rules.titans.movement.driving import Drive
from game.rules.titans.movement.marching import March
from game.rules.titans.movement.orders import STAY
from game.rules.titans.movement.waist import Twist
from game.rules.titans.shooting.phase import HOLD, Shoot
from game.rules.titans.shooting.salvos import Salvo
from game.rules.titans.shooting.volleys import Volley
from game.rules.titans.tactics.brawls import attack_worth
from game.rules.titans.tactics.footwork import is_stuck
from game.rules.titans.tactics.foresight.attrition import Fire
from game.rules.titans.tactics.foresight.fire_plans import FirePlan, planned
from game.rules.titans.tactics.foresight.moves import weighed
from game.rules.titans.tactics.foresight.prospects import (
    after_moving,
    move_of,
    offence,
    twist_prospects,
    with_reply,
    with_twist,
)
from game.rules.titans.tactics.foresight.replies import foreseen
from game.slices import Sliced


def appraise(world: World, decision: Decision[Any], answer: Answer) -> Sliced[float | None]:
    match decision:
        case ChooseUnit(activity="movement"):
            return (yield from _mover(world, decision, answer))
        case ChooseUnit():
            return (yield from _shooter(world, decision, answer))
        case Drive() | March():
            return (yield from _move(world, decision, answer))
        case Twist():
            return (yield from _twist(world, decision, answer))
        case Shoot():
            return (yield from _shot(world, decision, answer))
        case ChooseAttack() if isinstance(answer, Pick):
            return attack_worth(world, decision, answer.option)
    return None


def _move(world: World, decision: Drive | March, answer: Answer) -> Sliced[float | None]:
    move = move_of(decision, answer)
    if move is None or (isinstance(decision, March) and is_stuck(decision)):
        return None
    ahead = yield from foreseen(world, decision.subject)
    return with_reply(ahead, offence(ahead, move)).worth


def _twist(world: World, decision: Twist, answer: Answer) -> Sliced[float]:
    ahead = yield from foreseen(world, decision.subject, replies=False)
    body = answer.facing if isinstance(answer, Spot) and answer.facing is not None else decision.body
    return with_twist(ahead, after_moving(world, decision.subject), turn(decision.place.facing, body)).worth


def _mover(world: World, decision: ChooseUnit, answer: Answer) -> Sliced[float]:
    """Any unit may go first. Ending the phase gives up the moves and twists that are left."""
    lost = 0.0
    for group in (option.id for option in decision.options if option.refusal is None and answer == Pick(END)):
        if world.has(group, Acted):
            best, kept = yield from twist_prospects(world, group)
            lost += best.worth - kept.worth
        elif standing(world, group):
            lost += yield from _gain_by_moving(world, group)
    return -lost


def _gain_by_moving(world: World, group: str) -> Sliced[float]:
    decision = Drive(world, group) if profile_of(world, group).speeds else March(world, group)
    still = yield from _move(world, decision, Pick(STAY))
    if still is None:
        return 0
    judged = yield from weighed((yield from foreseen(world, group)), decision)
    return max([0, *(prospect.worth - still for prospect, _ in judged)])


def _shot(world: World, decision: Shoot, answer: Answer) -> Sliced[float]:
    """The answer, followed by the best use of the guns that are left."""
    plan, group = (yield from planned(world, decision.subject)), decision.subject
    if isinstance(answer, Spot) and isinstance(volley := decision.plan(answer), Volley):
        fired = {(gun.piece, gun.armed.mount.id) for salvo in volley.salvos for gun in salvo.guns}
        for barrel in decision.ready:
            if (barrel.piece, barrel.armed.mount.id) in fired:
                plan.fires.pop((group, barrel.battery), None)
        plan.declared[group_of(world, volley.target)] = tuple(map(_declared, volley.salvos))
    elif answer == Pick(HOLD):
        plan.fires = {gun: fires for gun, fires in plan.fires.items() if gun[0] != group}
    return (yield from plan.best())[0]


def _declared(salvo: Salvo) -> Fire:
    aim = salvo.hit.location
    # A salvo's roll has the penalty for aiming in it already.
    return Fire(0, salvo.gun.weapon_id, salvo.hit.from_titan_gun, len(salvo.guns), salvo.need - bool(aim), aim)


def _shooter(world: World, decision: ChooseUnit, answer: Answer) -> Sliced[float]:
    """Any unit may go first, since fire can be broken off. Ending the phase gives up all that is left."""
    if answer != Pick(END):
        return 0
    plan = FirePlan(world)
    yield from plan.survey(option.id for option in decision.options if option.refusal is None)
    return -(yield from plan.best())[0]
