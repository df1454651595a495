"""What `hard` thinks an answer is worth: it makes the play on a sketch, and looks at where that leads."""

from typing import Any, NamedTuple

from game.engine.answers import Answer, Pick, Route, Spot
from game.engine.components import Clock, side_of
from game.engine.decisions import Decision, Refusal
from game.engine.setup import SIDES
from game.engine.world import World
from game.geometry.plane import distance
from game.rules.epic.activation import HAND_OVER, ChooseFormation, ChooseOrder
from game.rules.epic.aircraft import Approach
from game.rules.epic.morale import NEAR_ENEMY, Regroup
from game.rules.epic.movement.charges import Charge
from game.rules.epic.movement.moves import STAY, Move, Plan, Withdrawal
from game.rules.epic.orders import FOLLOWING, ORDERS, is_immobile, steps_of
from game.rules.epic.shooting.targeting import Shoot
from game.rules.epic.strategy import FIRST, ChooseFirst
from game.rules.epic.tactics.assaults import Fight, fight_after, fights_for, likeliest
from game.rules.epic.tactics.foresight import plays
from game.rules.epic.tactics.foresight.outlook import outlook
from game.rules.epic.tactics.foresight.playout import act, declare_all, hand_over, pass_on
from game.rules.epic.tactics.foresight.sketch import Sketch
from game.rules.epic.tactics.normal import strike_worth
from game.rules.epic.tactics.planning import pass_chance
from game.rules.epic.tactics.positions import centre_after, prospects, terrain_risk
from game.rules.epic.tactics.worth import fire_worth, mark_worth, point_worth, sizing
from game.rules.epic.units import base, carried_by, enemies, enemy_units, force_of, on_ground, sections_of, standing
from game.slices import Sliced

SAMPLES = 32
_MOST_FORMATIONS = 40
_PLACES = 3  # at a glance, for each order
_FAILURE = 20  # a blast marker, and the loss of the initiative
_DECLARING_SECOND = 30
_STILL_THERE = 0.7  # the chance that the target of a declared Engage waits for it
_AIR_STRIKE, _FAILED_STRIKE, _MARKING, _LAUNCH = 15, 60, 100, 300
_IN_HAND = 0.15  # harm done now is surer than a playout's
_RALLYING = 0.05  # of a formation's worth, for +1 to rally


class Intent(NamedTuple):
    worth: float
    fight: Fight | None = None


def can_look_ahead(world: World) -> bool:
    """A playout takes time as the square of the formations, so a great battle is left to the methods of `normal`."""
    return sum(len(on_ground(world, side)) for side in SIDES) <= _MOST_FORMATIONS


def appraise(world: World, decision: Decision[Any], answer: Answer) -> Sliced[float | None]:
    if not can_look_ahead(world):
        return None
    if isinstance(decision, ChooseFormation) and isinstance(answer, Pick):
        return (yield from _acting(world, decision, answer.option))
    if isinstance(decision, ChooseOrder) and isinstance(answer, Pick) and standing(world, decision.formation):
        return (yield from intent(world, decision, answer.option)).worth
    if isinstance(decision, Charge):
        route = answer if isinstance(answer, Route) else Route()
        if fight := (yield from fight_after(world, decision, route, SAMPLES)):
            return (yield from fight_worth(world, fight))
    if isinstance(decision, Move) and (isinstance(answer, Route) or answer == Pick(STAY)):
        return (yield from _moving(world, decision, answer))
    if isinstance(decision, Shoot):
        return (yield from _shooting(world, decision, answer))
    if isinstance(decision, Approach):
        return strike_worth(world, decision, answer) if isinstance(answer, Spot) else 0
    if isinstance(decision, Regroup) and isinstance(answer, Pick) and standing(world, decision.formation):
        return (yield from _regrouping(world, decision, int(answer.option)))
    if isinstance(decision, ChooseFirst):
        return (yield from _going_first(world, decision.player, answer == Pick(FIRST)))
    return None


def _going_first(world: World, side: int, first: bool) -> Sliced[float]:
    sketch = Sketch(world)
    sketch.side = side if first else 1 - side
    rivals = {figure.side for figure in sketch.survey.figures if figure.emperor}
    return (yield from outlook(sketch, side)) + _DECLARING_SECOND * (len(rivals) == 2 and not first)


def _acting(world: World, decision: ChooseFormation, formation: str) -> Sliced[float]:
    sketch, extra = Sketch(world), 0.0
    sketch.retaining = decision.retaining
    declare_all(sketch)
    if formation == HAND_OVER:
        hand_over(sketch)
    elif formation in sketch.survey.numbers:
        act(sketch, sketch.survey.numbers[formation])
        extra = _MARKING * any(mark_worth(world, formation, foe) for foe in enemies(world, formation))
    else:
        # The sketch has no aircraft, nor anything that is still on its pad.
        pass_on(sketch)
        failing = decision.retaining * (1 - pass_chance(world, formation, "ground-attack", retaining=True))
        extra = _LAUNCH if carried_by(world, formation) else _AIR_STRIKE - _FAILED_STRIKE * failing
    return (yield from outlook(sketch, decision.player)) + extra


def intent(world: World, decision: ChooseOrder, order: str) -> Sliced[Intent]:
    """The most that can be made of an order, allowing for its test."""
    best, failed = (yield from _made_of(world, decision, order)), 0.0
    chance = pass_chance(world, decision.formation, order, decision.retaining) if decision.tested else 1
    # For any other force every order is as likely to fail, so what follows a failure does not bear on the choice.
    if chance < 1 and force_of(world, decision.formation).mob:
        failed = (yield from outlook(plays.ordered(world, decision, "hold-shoot", None), decision.player)) - _FAILURE
    return Intent(chance * best.worth + (1 - chance) * failed, best.fight)


def _made_of(world: World, decision: ChooseOrder, order: str) -> Sliced[Intent]:
    formation = decision.formation
    if order == "engage":
        return (yield from _engaging(world, decision))
    own, moves = sizing(world, formation), steps_of(world, formation, order).count("move")
    if not moves or is_immobile(world, formation):
        return Intent((yield from outlook(plays.ordered(world, decision, order, None), decision.player)))
    bonus = ORDERS[FOLLOWING[order][0][0] if sections_of(world, formation) else order].to_hit
    worths = []
    # Ground that fewer moves would reach is not what this order is for.
    for spot in prospects(world, formation, moves * own.speed, bonus, _PLACES, (moves - 1) * own.speed) or [own.at]:
        worths.append((yield from outlook(plays.ordered(world, decision, order, spot), decision.player)))
    return Intent(max(worths) - moves)


def _engaging(world: World, decision: ChooseOrder) -> Sliced[Intent]:
    fights = yield from fights_for(world, decision.formation, not sections_of(world, decision.formation), SAMPLES)
    declaring, intents = world.the(Clock).phase == "strategy", []
    wasted = 0.0
    if declaring or not fights:
        wasted = (yield from outlook(plays.ordered(world, decision, "hold-move", None), decision.player)) - _FAILURE
    for fight in likeliest(fights):
        worth = yield from fight_worth(world, fight)
        intents.append(Intent(wasted + _STILL_THERE * (worth - wasted) if declaring else worth, fight))
    return max(intents, key=lambda each: each.worth, default=Intent(wasted))


def fight_worth(world: World, fight: Fight) -> Sliced[float]:
    side, worth = side_of(world, fight.party[0]), 0.0
    for ending in fight.endings:
        sketch = plays.fought(world, fight, ending)
        # The sketch has no passengers.
        unseen = (each for each in ending.losses if each not in sketch.survey.numbers)
        toll = sum(ending.losses[each] * point_worth(world, each) * (side_of(world, each) == side) for each in unseen)
        worth += ending.chance * ((yield from outlook(sketch, side)) - toll)
    return worth


def _moving(world: World, decision: Move, answer: Answer) -> Sliced[float]:
    plan, facing = (decision.plan(answer), answer.facing) if isinstance(answer, Route) else (None, None)
    assert not isinstance(plan, Refusal)
    yield
    sketch = plays.moved(world, decision, plan, facing)
    yield
    lost, extra = _casualties(world, decision, plan), -terrain_risk(world, decision.subject, plan) if plan else 0
    if lost:
        sketch.wound(sketch.survey.figure_of(decision.subject), lost, 0)
    if isinstance(decision, Withdrawal):
        own, at = sizing(world, decision.subject), centre_after(plan) if plan else decision.centre
        gaps = (distance(at, foe.at) - foe.radius - own.radius for foe in enemy_units(world, own.id).values())
        extra += _RALLYING * own.worth * all(gap > NEAR_ENEMY for gap in gaps)
    return (yield from outlook(sketch, decision.player)) + extra


def _casualties(world: World, decision: Move, plan: Plan | None) -> float:
    """Stragglers, and those that a withdrawal leaves too near the enemy."""
    lost = len(decision.lost(plan)) if plan else 0
    if isinstance(decision, Withdrawal) and (plan or not decision.fearless):
        caught = decision.caught(plan.ends if plan else {unit: base(world, unit).at for unit in decision.units})
        lost += sum(caught.values()) if sizing(world, decision.subject).sample.body.profile.engine else len(caught)
    return lost


def _shooting(world: World, decision: Shoot, answer: Answer) -> Sliced[float]:
    extra = 0.0
    if isinstance(answer, Spot) and not isinstance(volley := decision.volley(answer), Refusal):
        extra = _IN_HAND * fire_worth(world, volley.fire, decision.player)
        extra += mark_worth(world, decision.formation, volley.fire.target)
    yield
    return (yield from outlook(plays.fired(world, decision, answer), decision.player)) + extra


def _regrouping(world: World, decision: Regroup, shields: int) -> Sliced[float]:
    sketch = Sketch(world)
    actor = sketch.survey.numbers[decision.formation]
    sketch.shields[sketch.survey.figure_of(decision.formation)] += shields
    sketch.markers[actor] = max(0, sketch.markers[actor] - decision.pips + shields)
    return (yield from outlook(sketch, decision.player))
