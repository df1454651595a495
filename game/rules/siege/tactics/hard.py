"""`hard`, and its opinion of any answer. What it has no way to weigh, it does as `normal` would."""

from random import Random
from typing import Any

from game.engine.answers import Answer, Pick
from game.engine.components import name_of
from game.engine.decisions import Decision
from game.engine.ruleset import Thinking
from game.engine.world import World
from game.geometry.plane import distance
from game.rules.common.activation import END, ChooseUnit
from game.rules.siege.assault.charges import Charge
from game.rules.siege.components import Aboard, Section
from game.rules.siege.models import Body, bodies, on_the_ground
from game.rules.siege.movement.courses import STAY, Move
from game.rules.siege.movement.phase import order_for
from game.rules.siege.movement.placing import SetDown
from game.rules.siege.shooting.phase import HOLD, Shoot
from game.rules.siege.tactics.foresight.manoeuvres import Manoeuvre, can_judge
from game.rules.siege.tactics.foresight.marksmanship import (
    Choice,
    best_charge,
    best_shot,
    judge_charge,
    judge_shot,
    next_to_fire,
)
from game.rules.siege.tactics.orders import order_of
from game.rules.siege.tactics.plans import relay
from game.rules.siege.tactics.rote import marching_order, normal
from game.slices import Sliced


def hard(world: World, decision: Decision[Any], stream: Random) -> Thinking:
    yield None
    choice = yield from _choose(world, decision)
    if choice is None:
        return (yield from normal(world, decision, stream))
    yield choice.reason
    return choice.answer


def _choose(world: World, decision: Decision[Any]) -> Sliced[Choice | None]:
    if isinstance(decision, ChooseUnit):
        return (yield from _next_unit(world, decision))
    if isinstance(decision, Move | SetDown) and can_judge(world, decision):
        return (yield from Manoeuvre(world, decision).best())
    if isinstance(decision, Shoot):
        return (yield from best_shot(world, decision))
    return best_charge(world, decision) if isinstance(decision, Charge) else None


def _ready(decision: ChooseUnit) -> list[str]:
    return [option.id for option in decision.options if option.refusal is None]


def _next_unit(world: World, decision: ChooseUnit) -> Sliced[Choice | None]:
    ready = _ready(decision)
    if decision.activity == "movement":
        return (yield from _next_to_move(world, ready))
    if decision.activity == "shooting":
        return (yield from next_to_fire(world, ready)) or Choice(0, Pick(END), "Ends the phase: every unit has fired")
    if decision.activity != "charges":
        return None
    best = Choice(0, Pick(END), "Ends the phase: no charge is worth its risk")
    for group in ready:
        charge = best_charge(world, Charge(world, bodies(world)[group]))
        if charge.worth > best.worth:
            best = Choice(
                charge.worth,
                Pick(group),
                f"{name_of(world, group)} has the best charge: about {charge.worth:.0f} points",
            )
        yield
    return best


def _next_to_move(world: World, ready: list[str]) -> Sliced[Choice]:
    for group in marching_order(world, ready):
        name = name_of(world, group)
        if gate := world.find(group, Section):
            if gate.open:
                return Choice(0, Pick(group), f"Shuts {name}: the enemy will have to force it")
        elif not world.has(group, Aboard):
            why = ": those nearest the relay go first, to make room" * (len(ready) > 1)
            return Choice(0, Pick(group), f"{name} moves next{why}")
        elif (yield from _should_get_out(world, group)):
            return Choice(0, Pick(group), f"{name} should get out now")
    return Choice(0, Pick(END), "Ends the phase: every unit is where it should be")


def _should_get_out(world: World, group: str) -> Sliced[bool]:
    carrier = bodies(world)[world.get(group, Aboard).transport]
    if not _worth_a_look(world, group, carrier):
        return False
    choice = yield from _choose(world, order_for(world, group))
    return choice is not None and choice.answer != Pick(STAY)


def _worth_a_look(world: World, group: str, carrier: Body) -> bool:
    """Passengers who are far from everything stay put."""
    near = any(it.near(carrier.at, 18) for it in on_the_ground(world, 1 - carrier.side))
    return near or distance(carrier.at, relay(world)) < 18 or order_of(world, group, shrewd=True) is not None


def appraise(world: World, decision: Decision[Any], answer: Answer) -> Sliced[float | None]:
    yield
    if isinstance(decision, ChooseUnit):
        if decision.activity == "deployment":
            return None
        return -(yield from _forgone(world, decision)) if answer == Pick(END) else 0
    if isinstance(decision, Move | SetDown) and can_judge(world, decision):
        manoeuvre = Manoeuvre(world, decision)
        yield from manoeuvre.judge.outlook.survey()
        verdict = manoeuvre.verdict(answer)
        return verdict.worth if verdict else None
    if isinstance(decision, Shoot):
        shot = judge_shot(world, decision, answer)
        return shot.worth if shot else None
    if isinstance(decision, Charge) and isinstance(answer, Pick):
        return judge_charge(world, decision, answer.option).worth
    return None


def _forgone(world: World, decision: ChooseUnit) -> Sliced[float]:
    """What the units that have yet to act could still gain."""
    total = 0.0
    for group in (it for it in _ready(decision) if not world.has(it, Section)):
        if decision.activity == "shooting":
            shoot = Shoot(world, group)
            held = judge_shot(world, shoot, Pick(HOLD))
            total += (yield from best_shot(world, shoot)).worth - (held.worth if held else 0)
        else:
            moving = decision.activity == "movement"
            choice = yield from _choose(
                world, order_for(world, group) if moving else Charge(world, bodies(world)[group])
            )
            total += choice.worth if choice else 0
        yield
    return total
