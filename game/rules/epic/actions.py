"""Carrying out an order, one step to a procedure."""

from collections.abc import Callable

from msgspec.structs import replace

from game.engine.answers import Route, Spot
from game.engine.components import name_of
from game.engine.decisions import Refusal
from game.engine.events import Note
from game.engine.turns import Procedure, System
from game.engine.world import BATTLE, World
from game.rules.epic import aircraft, morale
from game.rules.epic.activation import hand_over
from game.rules.epic.assault.melee import RULE as ASSAULT
from game.rules.epic.assault.resolution import assault
from game.rules.epic.components import Action, Overwatch, Retaining
from game.rules.epic.movement import transports
from game.rules.epic.movement.charges import Charge
from game.rules.epic.movement.moves import Move, Plan
from game.rules.epic.movement.moving import follow_plan
from game.rules.epic.orders import RULE, is_immobile, to_hit
from game.rules.epic.shooting.targeting import Shoot
from game.rules.epic.shooting.volleys import fire, silenced
from game.rules.epic.units import (
    base,
    carried_by,
    first_unit,
    formation_of,
    living,
    morale_of,
    order_of,
    standing,
    title,
)

CONSOLIDATION = 5


class Actions(System):
    name = "actions"

    def process(self, world: World) -> Procedure | None:  # type: ignore[override]
        action = world.find(BATTLE, Action)
        return None if action is None else _next_step(world, action)


def _amend(world: World, **changes: object) -> None:
    world.set(BATTLE, replace(world.the(Action), **changes))


def _next_step(world: World, action: Action) -> Procedure:
    if not action.steps:
        world.drop(BATTLE, Action)
        if action.may_retain:
            world.set(BATTLE, Retaining())
        else:
            yield from hand_over(world)
        return
    step, _, formation = action.steps[0].partition(" ")
    formation = formation or action.party[0]
    _amend(world, steps=action.steps[1:])
    if carried_by(world, formation) and step in ("move", "charge"):
        yield from transports.launch(world, formation)
    able = living(world, formation) and not morale_of(world, formation).broken
    if step == "assault" or (able and (standing(world, formation) or step == "approach")):
        yield from _STEPS[step](world, formation)


def _join(world: World, plan: Plan | Refusal) -> None:
    """Those that disembark take part in what is left of the action."""
    assert isinstance(plan, Plan)
    landed = (formation_of(world, unit) for unit in plan.landings)
    _amend(world, party=tuple(dict.fromkeys((*world.the(Action).party, *landed))))


def _move(world: World, formation: str) -> Procedure:
    steps = world.the(Action).steps
    rest = tuple(step for step in steps if step != "move")
    decision = Move(world, formation, 1 + len(steps) - len(rest))
    _amend(world, steps=rest)
    if is_immobile(world, formation):
        yield Note("epic.critical.link", f"{name_of(world, formation)} cannot move: its reactor link is cut")
        if not decision.dials:
            return
    answer = yield from decision
    if isinstance(answer, Route):
        if left := (yield from follow_plan(world, decision, answer)):
            _amend(world, steps=("move",) * left + rest)
        else:
            _join(world, decision.plan(answer))
    elif answer.option.startswith(transports.BOARD):
        section = answer.option.removeprefix(transports.BOARD)
        walks = transports.boarding_walks(decision.column, formation, first_unit(world, section), decision.range({}))
        assert walks is not None
        yield from transports.board(world, formation, section, walks)


def _shoot(world: World, formation: str) -> Procedure:
    order = order_of(world, formation)
    if to_hit(world, formation, order) is None:
        yield Note("epic.section.marshal", f"{title(world, formation)} cannot shoot while its Chassis marches")
    elif refusal := silenced(world, formation):
        yield Note(refusal.rule, refusal.text.removesuffix("."))
    else:
        party = [
            each for each in world.the(Action).party if standing(world, each) and not morale_of(world, each).broken
        ]
        decision = Shoot(world, party, order)
        answer = yield from decision
        if isinstance(answer, Spot):
            volley = decision.volley(answer)
            assert not isinstance(volley, Refusal)
            yield from fire(world, volley)
        elif decision.forced():
            yield Note(decision.rule, f"{title(world, formation)} has nothing to shoot at")


def _charge(world: World, formation: str) -> Procedure:
    action = world.the(Action)
    decision = Charge(world, formation, action.party, [each for each in action.defenders if standing(world, each)])
    answer = yield from decision
    if isinstance(answer, Route):
        plan = decision.plan(answer)
        assert isinstance(plan, Plan)
        _amend(world, defenders=decision.assaulted(answer, plan.ends))
        yield from follow_plan(world, decision, answer)
        _join(world, plan)
    else:
        _amend(world, defenders=decision.assaulted(Route(), {unit: base(world, unit).at for unit in decision.units}))


def _assault(world: World, formation: str) -> Procedure:
    action = world.the(Action)
    winners = yield from assault(world, action.party, action.defenders)
    _amend(world, steps=tuple(f"consolidate {each}" for each in winners))


class Consolidation(Move):
    verb = "consolidate"


def _consolidate(world: World, formation: str) -> Procedure:
    if not is_immobile(world, formation):
        decision = Consolidation(world, formation, 1, rule=ASSAULT, stride=CONSOLIDATION)
        answer = yield from decision
        if isinstance(answer, Route):
            yield from follow_plan(world, decision, answer)


def _watch(world: World, formation: str) -> Procedure:
    world.set(formation, Overwatch())
    yield Note(RULE, f"{title(world, formation)} is on overwatch")


def _approach(world: World, formation: str) -> Procedure:
    if not (yield from aircraft.approach(world, formation)):
        _amend(world, steps=())


_STEPS: dict[str, Callable[[World, str], Procedure]] = {
    "move": _move,
    "shoot": _shoot,
    "charge": _charge,
    "assault": _assault,
    "consolidate": _consolidate,
    "regroup": morale.regroup,
    "watch": _watch,
    "approach": _approach,
}
