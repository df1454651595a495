"""Carrying out moves and withdrawals."""

from collections.abc import Sequence

from game.engine.answers import Pick, Route
from game.engine.components import Placement, name_of
from game.engine.decisions import Refusal, Steps
from game.engine.events import Cue, Note
from game.engine.turns import Procedure, System
from game.engine.world import World
from game.geometry.plane import path_length
from game.rules.common.wording import counted
from game.rules.epic.components import Withdrawing
from game.rules.epic.damage.casualties import target_of
from game.rules.epic.damage.hits import ABILITIES, Tally
from game.rules.epic.morale import RULE as MORALE
from game.rules.epic.morale import take_toll
from game.rules.epic.movement import transports
from game.rules.epic.movement.moves import Move, Plan, Withdrawal
from game.rules.epic.movement.walks import RULE, ends_of, lose_stragglers, stragglers, walk
from game.rules.epic.orders import is_immobile
from game.rules.epic.shooting.overwatch import offer_overwatch
from game.rules.epic.units import base, cm, formation_of, having, living, morale_of, sections_of, standing

WITHDRAWAL_MOVES = 2


def follow_plan(world: World, decision: Move, answer: Route) -> Steps[int]:
    """Make the moves one by one. If casualties upset the plan, returns how many moves are left to plot afresh."""
    plan, formation = decision.plan(answer), decision.subject
    assert not isinstance(plan, Refusal)
    transports.mount(world, plan.seats)
    if plan.seats:
        yield Note(RULE, f"{decision.name} takes {counted(len(plan.seats), 'unit')} aboard its transports")
    if plan.barged:
        yield from _barge(world, decision, plan)
    for number, leg in enumerate(plan.legs, 1):
        before = _condition(world, formation)
        length = max(map(path_length, leg.values()))
        text = f"{decision.name} {decision.verb}s {cm(length)}" if length else f"{decision.name} holds its ground"
        yield from walk(world, leg, answer.facing, decision.rule, text)
        ends = ends_of(leg)
        if number == len(plan.legs):
            yield from transports.dismount(world, formation, plan.landings)
            ends |= {unit: at for unit, at in plan.landings.items() if formation_of(world, unit) == formation}
        yield from lose_stragglers(world, formation, stragglers(world, ends))
        for mover in _movers(world, formation, plan, number):
            yield from offer_overwatch(world, mover)
        staggered = any(base(world, unit).at != ends.get(unit) for unit in standing(world, formation))
        if (staggered or _condition(world, formation) != before) and number < len(plan.legs):
            return decision.moves - number
    return 0


def _condition(world: World, formation: str) -> object:
    return living(world, formation), morale_of(world, formation).broken, is_immobile(world, formation)


def _movers(world: World, formation: str, plan: Plan, number: int) -> Sequence[str]:
    landed = plan.landings if number == len(plan.legs) else ()
    return list(dict.fromkeys((formation, *(formation_of(world, unit) for unit in landed))))


def _barge(world: World, decision: Move, plan: Plan) -> Procedure:
    for unit, way in plan.barged.items():
        world.set(unit, Placement(way[-1], world.get(unit, Placement).facing))
    rule = "epic.assault.barge" if sections_of(world, decision.subject) else "epic.base.war-engines"
    cues = tuple(Cue("glide", way, piece=unit) for unit, way in plan.barged.items())
    yield Note(rule, f"{decision.name} barges {len(plan.barged)} of the enemy aside", "action", cues)


class Withdrawals(System):
    name = "withdrawals"

    def process(self, world: World) -> Procedure | None:  # type: ignore[override]
        return next((withdraw(world, formation) for formation in world.having(Withdrawing)), None)


def withdraw(world: World, formation: str) -> Procedure:
    world.drop(formation, Withdrawing)
    if not standing(world, formation):
        return
    if is_immobile(world, formation):
        yield Note("epic.critical.link", f"{name_of(world, formation)} cannot move, and stands")
        return
    rule = "epic.withdrawal" if sections_of(world, formation) else MORALE
    fearless = len(having(world, formation, "fearless")) == len(living(world, formation))
    moves = WITHDRAWAL_MOVES
    while moves and standing(world, formation) and not is_immobile(world, formation):
        decision = Withdrawal(world, formation, rule, fearless, moves)
        answer = yield from decision
        if fearless and isinstance(answer, Pick) and moves == WITHDRAWAL_MOVES:
            yield Note(ABILITIES, f"{decision.name} is fearless, and stands")
            return
        moves = (yield from follow_plan(world, decision, answer)) if isinstance(answer, Route) else 0
    tally = Tally()
    caught = decision.caught({unit: base(world, unit).at for unit in standing(world, formation)})
    if caught:
        yield Note(rule, f"{decision.name} is still within {decision.lethal}cm of the enemy")
    for unit, foes in caught.items():
        target = target_of(world, unit)
        for _ in range(foes):
            if tally.alive(target):
                yield from tally.damage(target, (yield from tally.locate(target)), 1, marks=False, rule=rule)
    yield from take_toll(world, tally.toll())
