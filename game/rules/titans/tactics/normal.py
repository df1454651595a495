"""The `normal` bot: it weighs each move by its shots, its danger and its goal, and each shot by its odds."""

from random import Random
from typing import Any

from game.bots.search import first_legal
from game.engine.answers import Pick, Spot
from game.engine.decisions import Decision
from game.engine.ruleset import Thinking
from game.engine.world import World
from game.rules.common.activation import END, ChooseUnit
from game.rules.titans.combat.specials import ChooseAttack
from game.rules.titans.components import Aboard, Acted, Titan, Worth
from game.rules.titans.models import any_within, enemy_bases, standing
from game.rules.titans.movement.driving import Drive
from game.rules.titans.movement.marching import March
from game.rules.titans.movement.orders import cannot_charge
from game.rules.titans.movement.transports import Disembark
from game.rules.titans.movement.waist import KEEP, Twist
from game.rules.titans.shooting.overwatch import FIRE, WAIT, OverwatchShot
from game.rules.titans.shooting.phase import Shoot
from game.rules.titans.tactics.brawls import special_attack, tempting_charges
from game.rules.titans.tactics.footwork import footwork, get_out, wants_out
from game.rules.titans.tactics.gunnery import can_harm, choose_shot
from game.rules.titans.tactics.manoeuvres import manoeuvre, wanted_twist
from game.rules.titans.tactics.positions import Survey, reach_of


def normal(world: World, decision: Decision[Any], stream: Random) -> Thinking:
    match decision:
        case ChooseUnit(activity="movement"):
            return _next_to_move(world, decision)
        case ChooseUnit():
            # The cheap units shoot first, to wear shields down for the dear ones.
            able = [option.id for option in decision.options if option.refusal is None]
            return first_legal(decision, map(Pick, sorted(able, key=lambda group: world.get(group, Worth).points)))
        case Drive():
            return manoeuvre(world, decision)
        case March():
            return footwork(world, decision)
        case Twist():
            facing = wanted_twist(world, decision.subject)
            return first_legal(decision, [Spot(facing=facing), Pick(KEEP)])
        case Disembark():
            return get_out(world, decision)
        case Shoot():
            return choose_shot(world, decision)
        case OverwatchShot():
            return first_legal(decision, [Pick(FIRE if can_harm(world, decision.volley) else WAIT)])
        case ChooseAttack():
            return first_legal(decision, special_attack(world, decision, stream))
    # Other decisions list the soundest answer first.
    return first_legal(decision, [])


def _next_to_move(world: World, decision: ChooseUnit) -> Thinking:
    """Chargers, then troops that leave their transports, then the rest with Titans last, and then twists."""
    able = [option.id for option in decision.options if option.refusal is None]
    waiting = [group for group in able if standing(world, group) and not world.has(group, Acted)]
    for group in waiting:
        enemies = list(enemy_bases(world, group).values())
        in_reach = not cannot_charge(world, group) and any_within(
            world, standing(world, group), enemies, reach_of(world, group)
        )
        if in_reach and tempting_charges(Survey(world, group)):
            return Pick(group)
        yield
    leaving = [group for group in able if world.has(group, Aboard) and wants_out(world, group)]
    for group in (*leaving, *sorted(waiting, key=lambda group: world.has(group, Titan))):
        return Pick(group)
    twisting = (group for group in able if world.has(group, Titan) and wanted_twist(world, group) is not None)
    return Pick(next(twisting, END))
