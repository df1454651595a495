"""The `normal` bot: it weighs each move by its shots, its danger and its goal, and each shot by its odds."""

from random import Random
from typing import Any

from game.bots.search import first_legal
from game.engine.answers import Pick, Spot
from game.engine.components import name_of
from game.engine.decisions import Decision
from game.engine.ruleset import Thinking
from game.engine.world import World
from game.rules.common.activation import ChooseUnit
from game.rules.common.components import Acted
from game.rules.titans.combat.specials import ChooseAttack
from game.rules.titans.components import Aboard, Titan, Worth
from game.rules.titans.models import any_within, enemies_near, standing
from game.rules.titans.movement.driving import Drive
from game.rules.titans.movement.marching import March
from game.rules.titans.movement.orders import cannot_charge
from game.rules.titans.movement.transports import Disembark
from game.rules.titans.movement.waist import KEEP, Twist
from game.rules.titans.shooting.overwatch import OverwatchShot
from game.rules.titans.shooting.phase import Shoot
from game.rules.titans.tactics.brawls import special_attack, tempting_charges
from game.rules.titans.tactics.footwork import footwork, get_out, wants_out
from game.rules.titans.tactics.gunnery import choose_shot, watch
from game.rules.titans.tactics.manoeuvres import manoeuvre, wanted_twist
from game.rules.titans.tactics.positions import reach_of, surveyed
from game.rules.titans.tactics.reasons import ALL_MOVED, Idea, first_allowed
from game.slices import Sliced


def normal(world: World, decision: Decision[Any], stream: Random) -> Thinking:
    match decision:
        case ChooseUnit(activity="movement"):
            return _next_order(world, decision)
        case ChooseUnit():
            # The cheap units shoot first, to wear shields down for the dear ones.
            able = [option.id for option in decision.options if option.refusal is None]
            return first_legal(decision, map(Pick, sorted(able, key=lambda group: world.get(group, Worth).points)))
        case Drive():
            return manoeuvre(world, decision)
        case March():
            return footwork(world, decision)
        case Twist():
            twist = Spot(facing=wanted_twist(world, decision.subject)), "Twists to where its guns will do most good"
            return first_allowed(decision, [twist, (Pick(KEEP), "Keeps its facing: a twist is -1 to hit")])
        case Disembark():
            return get_out(world, decision)
        case Shoot():
            return choose_shot(world, decision)
        case OverwatchShot():
            return watch(world, decision)
        case ChooseAttack():
            return first_allowed(decision, special_attack(world, decision, stream))
    return first_allowed(decision)


def next_to_move(world: World, decision: ChooseUnit) -> Sliced[Idea | None]:
    """Chargers, then troops that leave their transports, then the rest with Titans last. None once all have moved."""
    able = [option.id for option in decision.options if option.refusal is None]
    waiting = [group for group in able if standing(world, group) and not world.has(group, Acted)]
    for group in waiting:
        if _may_charge(world, group) and tempting_charges((yield from surveyed(world, group))):
            return Pick(group), f"{name_of(world, group)} is next: it may charge, and charges come before other moves"
        yield
    for group in (group for group in able if world.has(group, Aboard) and wants_out(world, group)):
        return Pick(group), f"{name_of(world, group)} is next: it must get out before its transport drives on"
    return next(((Pick(group), "") for group in sorted(waiting, key=lambda group: world.has(group, Titan))), None)


def _may_charge(world: World, group: str) -> bool:
    if cannot_charge(world, group):
        return False
    reach = reach_of(world, group)
    return any_within(world, standing(world, group), list(enemies_near(world, group, reach).values()), reach)


def may_twist(world: World, decision: ChooseUnit) -> list[str]:
    return [option.id for option in decision.options if option.refusal is None and world.has(option.id, Titan)]


def _next_order(world: World, decision: ChooseUnit) -> Thinking:
    mover = yield from next_to_move(world, decision)
    twists = ((Pick(titan), "") for titan in may_twist(world, decision) if wanted_twist(world, titan) is not None)
    return (yield from first_allowed(decision, [mover or next(twists, ALL_MOVED)]))
