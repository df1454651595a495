"""Making a real answer on a sketch. Where the referee can say what it would do, the referee is asked."""

from game.engine.answers import Answer, Spot
from game.engine.components import Clock, Placement
from game.engine.decisions import Refusal
from game.engine.world import BATTLE, World
from game.geometry.plane import Point, distance
from game.rules.epic.activation import ChooseOrder
from game.rules.epic.components import Aboard, Action
from game.rules.epic.movement import transports
from game.rules.epic.movement.moves import Move, Plan
from game.rules.epic.movement.walks import facing_at
from game.rules.epic.shooting.salvos import SENSORIUM
from game.rules.epic.shooting.targeting import Shoot
from game.rules.epic.shooting.volleys import Volley
from game.rules.epic.tactics.assaults import Ending, Fight
from game.rules.epic.tactics.foresight.playout import carry_out, declare_all, main_facing, pass_on
from game.rules.epic.tactics.foresight.sketch import Sketch
from game.rules.epic.tactics.positions import centre_after
from game.rules.epic.tactics.worth import blows_of, fire_worth
from game.rules.epic.units import order_of, sections_of

_UNMOVED = 0.3


def ordered(world: World, decision: ChooseOrder, order: str, to: Point | None) -> Sketch:
    """A Chassis only declares; anything else acts at once."""
    sketch = Sketch(world)
    own = sketch.survey.figure_of(decision.formation)
    if world.the(Clock).phase == "strategy":
        sketch.stance[own], sketch.bound[own] = order, to
    else:
        declare_all(sketch)
        sketch.retaining = decision.retaining or not decision.tested
        carry_out(sketch, sketch.survey.numbers[decision.formation], order, to)
        pass_on(sketch)
    return sketch


def fought(world: World, fight: Fight, ending: Ending) -> Sketch:
    sketch = Sketch(world)
    survey = sketch.survey
    own = survey.figure_of(fight.party[0])
    if world.the(Clock).phase == "strategy":
        sketch.stance[own] = "engage"
    elif not world.has(BATTLE, Action):
        pass_on(sketch)
    for actor in (survey.numbers[each] for each in fight.party if each in survey.numbers):
        sketch.ready[actor] = sketch.watching[actor] = False
    sketch.move(own, fight.at, main_facing(sketch, own, fight.at))
    for formation, lost in ending.losses.items():
        if formation in survey.numbers:
            sketch.wound_actor(survey.numbers[formation], lost, lost)
    for loser in fight.foes if ending.won else fight.party[:1]:
        sketch.rout(survey.figure_of(loser), 1, ending.margin)
    return sketch


def _steps_left(world: World, formation: str) -> tuple[str, ...]:
    action = world.find(BATTLE, Action)
    return action.steps if action and action.party[0] == formation else ()


def glanced(world: World, decision: Move, to: Point) -> Sketch:
    """A move to a bare point, and the rest of the action, with no route yet found."""
    sketch = Sketch(world)
    actor, own = sketch.survey.numbers[decision.subject], sketch.survey.figure_of(decision.subject)
    if decision.verb == "move":
        carry_out(sketch, actor, order_of(world, decision.subject), to)
    else:
        sketch.move(own, to, main_facing(sketch, own, to))
    return sketch


def moved(world: World, decision: Move, plan: Plan | None, facing: float | None) -> Sketch:
    """With no `plan`, it stays as it stands."""
    sketch, formation = Sketch(world), decision.subject
    actor, own = sketch.survey.numbers[formation], sketch.survey.figure_of(formation)
    if plan:
        to = centre_after(plan)
        to = to if distance(to, sketch.at[own]) > _UNMOVED else sketch.at[own]
        sketch.move(own, to, facing_at(world, decision.units[0], to, facing))
    steps = _steps_left(world, formation) if decision.verb == "move" else ()
    if sections_of(world, formation) and steps:
        carry_out(sketch, actor, order_of(world, formation))
    elif "shoot" in steps and (volley := volley_after(world, decision, plan, facing)):
        _land(sketch, volley, sketch.steady[actor] * sketch.alive[actor])
    elif "regroup" in steps:
        sketch.regroup(actor)
    return sketch


def volley_after(world: World, decision: Move, plan: Plan | None, facing: float | None) -> Volley | None:
    after = world
    if plan:
        after = world.copy()
        transports.mount(after, plan.seats)
        for unit, at in plan.ends.items():
            after.drop(unit, Aboard)
            after.set(unit, Placement(at, facing_at(world, unit, at, facing)))
    shoot = Shoot(after, [decision.subject], order_of(world, decision.subject))
    volleys = (volley for idea in shoot.ideas() if not isinstance(volley := shoot.volley(idea), Refusal))
    return max(volleys, key=lambda volley: fire_worth(after, volley.fire, decision.player), default=None)


def _land(sketch: Sketch, volley: Volley, share: float = 1) -> None:
    blows, markers = blows_of(volley.fire)
    for formation, each in blows.items():
        sketch.land(sketch.survey.burst(sketch.survey.figure_of(formation), each, markers), share)


def fired(world: World, decision: Shoot, answer: Answer) -> Sketch:
    sketch = Sketch(world)
    survey, actor = sketch.survey, sketch.survey.numbers.get(decision.formation)
    if isinstance(answer, Spot) and not isinstance(volley := decision.volley(answer), Refusal):
        _land(sketch, volley)
        if actor is not None:
            sketch.ready[actor] = sketch.watching[actor] = False
        if any(modifier.rule == SENSORIUM for modifier in volley.modifiers):
            sketch.marked[survey.figure_of(decision.formation)] = survey.figure_of(volley.fire.target)
    if actor is not None and "regroup" in _steps_left(world, decision.formation):
        sketch.regroup(actor)
    return sketch
