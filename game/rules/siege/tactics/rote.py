"""The bots that play by rote. All make for the relay; `normal` also weighs targets and charges, and times its rush."""

from collections.abc import Iterable
from random import Random
from typing import Any

from game.engine.answers import Pick
from game.engine.components import name_of
from game.engine.decisions import Choose, Decision
from game.engine.ruleset import Thinking
from game.engine.world import World
from game.geometry.plane import distance
from game.rules.common.activation import END, ChooseUnit
from game.rules.siege.assault.charges import Charge
from game.rules.siege.components import Aboard, Reserve, Section
from game.rules.siege.deployment import Deploy
from game.rules.siege.installations import Site
from game.rules.siege.models import bodies
from game.rules.siege.movement.courses import STAY, Move
from game.rules.siege.movement.placing import SetDown
from game.rules.siege.shooting.phase import Shoot
from game.rules.siege.tactics import footwork, gunnery, lineup
from game.rules.siege.tactics.foresight.manoeuvres import IN_THE_RACE, Manoeuvre, can_judge
from game.rules.siege.tactics.gunnery import Level
from game.rules.siege.tactics.orders import order_of
from game.rules.siege.tactics.plans import relay, turns_left

_ENDGAME = (6, 3)  # turns left, by side: an attacker who is near the relay is already in the thick of it
_HABITS = {
    "death-or-glory": "Lets the tank pass, rather than risk a model",
    "survivors": "Comes out on the inside, where the relay is",
}


def baseline(world: World, decision: Decision[Any], stream: Random) -> Thinking:
    return _answer(world, decision, "baseline", stream)


def easy(world: World, decision: Decision[Any], stream: Random) -> Thinking:
    return _answer(world, decision, "easy", stream)


def normal(world: World, decision: Decision[Any], stream: Random) -> Thinking:
    return _answer(world, decision, "normal", stream)


def _answer(world: World, decision: Decision[Any], level: Level, stream: Random) -> Thinking:
    yield None
    shrewd = level == "normal"
    if isinstance(decision, ChooseUnit):
        if decision.activity == "deployment":
            return (yield from lineup.next_unit(world, decision))
        return (yield from _next_unit(world, decision, level))
    if (
        isinstance(decision, Move | SetDown)
        and _is_endgame(world, decision.subject, level)
        and can_judge(world, decision)
    ):
        choice = yield from Manoeuvre(world, decision, searching=False).best()
        yield choice.reason
        return choice.answer
    if isinstance(decision, Move):
        return (yield from footwork.move(world, decision, order_of(world, decision.subject, shrewd)))
    if isinstance(decision, Shoot):
        return (yield from gunnery.shoot(world, decision, level, stream))
    if isinstance(decision, Charge):
        return (yield from gunnery.charge(world, decision, level != "baseline"))
    if isinstance(decision, Deploy):
        return (yield from lineup.deploy(world, decision))
    if isinstance(decision, SetDown):
        return (yield from _set_down(world, decision, shrewd))
    return (yield from _by_habit(decision))


def _is_endgame(world: World, group: str, level: Level) -> bool:
    """As the end nears, `normal` weighs the obvious moves of those near the relay before it makes one."""
    body = bodies(world).get(group) if level == "normal" else None
    if body is None or body.kind == "flyer" or turns_left(world) > _ENDGAME[body.side]:
        return False
    return distance(body.at, relay(world)) < IN_THE_RACE


def _set_down(world: World, decision: SetDown, shrewd: bool) -> Thinking:
    if "misplace" in decision.ways:
        return (yield from footwork.misplace(world, decision))
    if world.has(decision.subject, Reserve):
        yield "Comes on as near to the relay as it safely can"
        return (yield from footwork.set_down(world, decision, relay(world)))
    order = order_of(world, decision.subject, shrewd)
    answer = (yield from footwork.set_down(world, decision, order.points[0])) if order else Pick(STAY)
    yield order.why if order and answer != Pick(STAY) else "Stays where it is"
    return answer


def _by_habit(decision: Decision[Any]) -> Thinking:
    if isinstance(decision, Site):
        yield "Leaves it where the scenario puts it"
        return Pick("keep")
    answer = decision.candidates()[0]
    if isinstance(decision, Choose) and decision.question in _HABITS:
        yield _HABITS[decision.question]
    else:
        yield "Goes first, for an extra turn of fire" if answer == Pick("seize") else "Takes the shot while it has it"
    return answer


def marching_order(world: World, groups: Iterable[str]) -> list[str]:
    """Passengers get out before their transport drives on, and those in front make room for those behind."""
    return sorted(groups, key=lambda it: 0 if world.has(it, Aboard) else distance(bodies(world)[it].at, relay(world)))


def _next_unit(world: World, decision: ChooseUnit, level: Level) -> Thinking:
    ready = [option.id for option in decision.options if option.refusal is None]
    for group in marching_order(world, ready) if decision.activity == "movement" else ready:
        if _should_act(world, decision.activity, group, level):
            yield f"Shuts {name_of(world, group)}" if world.has(group, Section) else None
            return Pick(group)
        yield None
    return Pick(END)


def _should_act(world: World, activity: str, group: str, level: Level) -> bool:
    if gate := world.find(group, Section):
        return gate.open
    if activity == "movement":
        return _is_endgame(world, group, level) or order_of(world, group, level == "normal") is not None
    if activity == "charges":
        return level == "baseline" or bool(gunnery.prey(world, bodies(world)[group]))
    return activity == "shooting"
