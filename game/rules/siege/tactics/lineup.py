"""Deployment. The scenario's positions stand, but attackers who would walk on from reserve start on the table."""

from game.bots.search import first_legal
from game.engine.answers import Pick
from game.engine.components import name_of
from game.engine.ruleset import Thinking
from game.engine.world import World
from game.rules.common.activation import END, ChooseUnit
from game.rules.siege.components import ATTACKER, Aboard, Reserve
from game.rules.siege.deployment import KEEP, Deploy, deploying
from game.rules.siege.models import all_have, bodies, lead_model
from game.rules.siege.tactics.plans import relay


def _would_be_late(world: World, group: str) -> bool:
    reserve = world.find(group, Reserve)
    if reserve is None or reserve.drill:
        return False
    return lead_model(world, group).kind != "flyer" and not all_have(world, group, "deep-strike")


def next_unit(world: World, decision: ChooseUnit) -> Thinking:
    for option in decision.options if decision.player == ATTACKER else ():
        if _would_be_late(world, option.id) and (yield from deploy(world, deploying(world, option.id))) != Pick(KEEP):
            yield f"Deploys {name_of(world, option.id)}: from reserve it would reach the walls too late"
            return Pick(option.id)
    yield "Keeps the army as it stands"
    return Pick(END)


def deploy(world: World, decision: Deploy) -> Thinking:
    group, (way,) = decision.subject, decision.ways.values()
    spots = decision.spots(way, relay(world)) if decision.player == ATTACKER and _would_be_late(world, group) else []
    answer = yield from first_legal(decision, [*spots, Pick(KEEP)])
    if answer != Pick(KEEP):
        yield "Deploys as near to the fortress as it may"
    elif group in bodies(world):
        yield "Stays where it is deployed"
    else:
        yield "Stays aboard" if world.has(group, Aboard) else "Stays in reserve"
    return answer
