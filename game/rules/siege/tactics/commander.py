"""The two bots. Both make for the relay; `normal` also weighs its targets and charges, and times its rush."""

from random import Random
from typing import Any

from game.bots.search import first_legal
from game.engine.answers import Pick
from game.engine.decisions import Choose, Decision
from game.engine.ruleset import Thinking
from game.engine.world import World
from game.geometry.plane import distance
from game.rules.common.activation import END, ChooseUnit
from game.rules.siege.assault.charges import Charge
from game.rules.siege.components import Aboard, Reserve, Section
from game.rules.siege.models import bodies
from game.rules.siege.movement.courses import Move
from game.rules.siege.movement.placing import SetDown
from game.rules.siege.shooting.phase import Shoot
from game.rules.siege.tactics import footwork, gunnery
from game.rules.siege.tactics.orders import order_of
from game.rules.siege.tactics.plans import relay


def baseline(world: World, decision: Decision[Any], stream: Random) -> Thinking:
    return _answer(world, decision, shrewd=False)


def normal(world: World, decision: Decision[Any], stream: Random) -> Thinking:
    return _answer(world, decision, shrewd=True)


def _answer(world: World, decision: Decision[Any], shrewd: bool) -> Thinking:
    yield
    if isinstance(decision, ChooseUnit):
        return (yield from _next_unit(world, decision, shrewd))
    if isinstance(decision, Move):
        return (yield from footwork.move(world, decision, order_of(world, decision.subject, shrewd)))
    if isinstance(decision, Shoot):
        return (yield from gunnery.shoot(world, decision, shrewd))
    if isinstance(decision, Charge):
        return (yield from gunnery.charge(world, decision, shrewd))
    if isinstance(decision, SetDown):
        if "misplace" in decision.ways:
            return (yield from footwork.misplace(world, decision))
        order = None if world.has(decision.subject, Reserve) else order_of(world, decision.subject, shrewd)
        return (yield from footwork.set_down(world, decision, order.points[0] if order else relay(world)))
    if isinstance(decision, Choose) and decision.question == "death-or-glory":
        return (yield from first_legal(decision, [Pick("dodge")]))
    # Gates and interceptors fire at the first target, and survivors come out on the inside.
    return decision.candidates()[0]


def _next_unit(world: World, decision: ChooseUnit, shrewd: bool) -> Thinking:
    ready = [option.id for option in decision.options if option.refusal is None]
    if decision.activity == "movement":
        # Passengers get out before their transport drives on, and those in front make room for those behind.
        ready.sort(key=lambda it: 0 if world.has(it, Aboard) else distance(bodies(world)[it].at, relay(world)))
    for group in ready:
        if _should_act(world, decision.activity, group, shrewd):
            return Pick(group)
        yield
    return Pick(END)


def _should_act(world: World, activity: str, group: str, shrewd: bool) -> bool:
    if gate := world.find(group, Section):
        return gate.open
    if activity == "movement":
        return order_of(world, group, shrewd) is not None
    if activity == "charges":
        return not shrewd or bool(gunnery.prey(world, bodies(world)[group]))
    return activity == "shooting"
