"""The Movement phase: pick a unit, then move it or give it an order."""

from collections.abc import Iterable, Sequence

from game.engine.answers import Pick, Route, Spot
from game.engine.components import Placement, active_side, name_of, side_of
from game.engine.decisions import Dial, Option, Refusal
from game.engine.turns import EachOnce, Procedure
from game.engine.world import World
from game.rules.common.activation import Activations
from game.rules.common.components import Acted
from game.rules.siege.components import DEFENDER, Aboard, Fleeing, Generator, Moved, Post, Section, Wary, Zooming
from game.rules.siege.fortress.gates import gate_options, work_gate
from game.rules.siege.fortress.layout import first_wall
from game.rules.siege.models import CONTACT, Body, bodies, damage_of, is_locked, passengers, statuses, units
from game.rules.siege.morale import is_fearless
from game.rules.siege.movement.courses import MOVEMENT, STAY, VEHICLES
from game.rules.siege.movement.driving import Drive, drive, fly_off, fly_on, must_hover
from game.rules.siege.movement.manning import close_up, descend, descending, man, wall_options
from game.rules.siege.movement.marching import PACE, March, close_with_generator, march, run_dials, run_on
from game.rules.siege.movement.placing import SetDown
from game.rules.siege.movement.transports import boarding_options, cannot_disembark, disembark, disembarking, embark

DIG_IN, FLY_OFF = "dig-in", "fly-off"


def cannot_move(world: World, body: Body) -> Refusal | None:
    group, name = body.group, name_of(world, body.group)
    hindered = statuses(world, group)
    if world.has(group, Acted) or world.has(group, Moved):
        return Refusal(MOVEMENT, f"{name} has had its move.")
    if damage_of(world, body.first).immobile:
        return Refusal(VEHICLES, f"{name} is immobilised.")
    if "stunned" in hindered:
        return Refusal(VEHICLES, f"{name} is stunned.")
    if "grounded" in hindered:
        return Refusal("siege.base.shooting", f"{name} has gone to ground.")
    if world.has(group, Fleeing):
        return Refusal("siege.base.morale", f"{name} is falling back.")
    return Refusal("siege.base.assault", f"{name} is locked in combat.") if is_locked(world, group) else None


def order_for(world: World, group: str) -> March | Drive | SetDown:
    if world.has(group, Aboard):
        return disembarking(world, group)
    body = bodies(world)[group]
    exits = [Option(STAY, "Stand still")]
    if body.kind == "flyer":
        hovers = [Option(STAY, "Hover here")] * ("hover" in body.model.rules)
        return Drive(
            world,
            group,
            [*hovers, Option(FLY_OFF, "Fly off", "It returns next turn", refusal=must_hover(world, group))],
        )
    if body.kind == "vehicle":
        return Drive(world, group, exits)
    exits += wall_options(world, body)
    dials = []
    if body.kind == "infantry" and not is_fearless(world, body):
        exits.append(Option(DIG_IN, "Take cover", "Stand, and go to ground if shot at"))
        nerve = [Option("stand", "Stay up"), Option("dive", "Go to ground", "If shot at, for a better save")]
        # An exit takes no settings, so the label must not seem to cover standing still.
        dials.append(Dial("nerve", "Once moved", tuple(nerve[:: -1 if world.has(group, Wary) else 1])))
    if world.has(group, Post):
        return descending(world, group, exits, *run_dials(world, group), *dials)
    return March(world, group, [*exits, *boarding_options(world, body), *_generator_options(world, body)], *dials)


def _generator_options(world: World, body: Body) -> list[Option]:
    """For a unit that has work to do there, and might reach it."""
    return [
        Option(f"close {key}", "Close up to the generator")
        for key, it in world.each(Generator)
        if it.cut == (body.side == DEFENDER)
        and body.within(it.shape, PACE + CONTACT)
        and not first_wall(world, body.at, it.shape.at)
    ]


def move_unit(world: World, group: str) -> Procedure:
    decision = order_for(world, group)
    answer: Pick | Route | Spot = yield decision
    world.set(group, Acted())
    if isinstance(answer, Pick):
        yield from _obey(world, group, *answer.option.split())
        return
    if nerve := decision.setting(answer.settings, "nerve"):
        world.set(group, Wary()) if nerve == "dive" else world.drop(group, Wary)
    if isinstance(decision, SetDown):
        assert isinstance(answer, Spot)
        yield from (disembark if world.has(group, Aboard) else descend)(world, decision, answer)
        if decision.setting(answer.settings, "then") == "run":
            yield from run_on(world, group)
    else:
        assert isinstance(answer, Route)
        yield from march(world, decision, answer) if isinstance(decision, March) else drive(world, decision, answer)


def _obey(world: World, group: str, order: str, target: str = "", level: str = "") -> Procedure:
    if order == "man":
        yield from man(world, group, target, "top" if level == "top" else "inside")
    elif order == "close" and world.has(target, Generator):
        yield from close_with_generator(world, group, target)
    elif order == "close":
        yield from close_up(world, group, target)
    elif order == "board":
        yield from embark(world, group, target)
    elif order == FLY_OFF:
        yield from fly_off(world, group)
    elif order == DIG_IN:
        world.set(group, Wary())
    elif world.has(group, Zooming):
        yield from fly_on(world, group)
    elif not world.has(group, Aboard):
        world.drop(group, Wary)


class Movement(Activations):
    name = activity = "movement"
    prompt = "choose a unit to move"
    rule = MOVEMENT

    def options(self, world: World) -> tuple[Sequence[Option], int]:
        side, options = active_side(world), []
        for body in units(world, side):
            name, pieces = name_of(world, body.group), tuple(body.bases)
            if not body.model.is_fixed:
                options.append(Option(body.group, name, "", pieces, cannot_move(world, body)))
            for group in passengers(world, body.group) if body.model.capacity else ():
                done = (
                    Refusal(MOVEMENT, f"{name_of(world, group)} has had its move.") if world.has(group, Acted) else None
                )
                refusal = done or cannot_disembark(world, group)
                options.append(Option(group, name_of(world, group), f"aboard {name}", pieces, refusal))
        waiting = sum(option.refusal is None for option in options)
        return [*options, *(gate_options(world) if side == DEFENDER else ())], waiting

    def activate(self, world: World, group: str) -> Procedure:
        return work_gate(world, group) if world.has(group, Section) else move_unit(world, group)


class HoldCourse(EachOnce):
    """A zooming flyer cannot stand still."""

    name = "hold-course"

    def due(self, world: World) -> Iterable[str]:
        ours = [group for group in world.having(Zooming, Placement) if side_of(world, group) == active_side(world)]
        return [group for group in ours if not world.has(group, Moved)]

    def run(self, world: World, entity: str) -> Procedure:
        return fly_on(world, entity)
