"""Getting into transports and bought fortifications, and out of them."""

import shapely
from shapely.geometry.base import BaseGeometry

from game.engine.answers import Spot
from game.engine.components import name_of
from game.engine.decisions import Option, Refusal
from game.engine.events import Note
from game.engine.turns import Procedure
from game.engine.world import World
from game.geometry.shapes import Shape
from game.rules.common.components import Acted
from game.rules.siege.components import Aboard, Arrived, HatchesOpened, LeftFlyer, Moved, NoCharge, Zooming
from game.rules.siege.fortress.layout import first_wall, is_within, walls
from game.rules.siege.models import Body, bodies, lead_model, living, model_of, passengers, units
from game.rules.siege.movement.courses import STAY, VEHICLES, brave_ground
from game.rules.siege.movement.marching import PACE, run_dials
from game.rules.siege.movement.placing import SetDown, Way, table_of
from game.rules.siege.movement.room import lift, put

BOARDING = 2
DISEMBARK = 6


def cannot_carry(world: World, transport: str, group: str) -> Refusal | None:
    model, name = lead_model(world, transport), name_of(world, transport)
    riders = [model_of(world, piece) for piece in living(world, group)]
    if any(it.kind != "infantry" or {"jump", "jetbike", "monstrous"} & set(it.rules) for it in riders):
        return Refusal(VEHICLES, "Only infantry on foot can embark.")
    if any(other != group for other in passengers(world, transport)):
        return Refusal(VEHICLES, f"{name} is carrying another unit.")
    if (places := sum(it.places for it in riders)) > model.capacity:
        return Refusal(VEHICLES, f"{name} has {model.capacity} places, and the unit needs {places}.")
    return None


def boarding_options(world: World, body: Body) -> list[Option]:
    """Transports that every model could get within 2" of by an ordinary move."""
    options = []
    for it in units(world, body.side) if body.kind == "infantry" else ():
        hull = it.bases[it.first]
        if not it.model.capacity or world.has(it.group, Zooming) or (it.kind == "vehicle" and it.model.is_fixed):
            continue
        if len(body.within(hull, PACE + BOARDING)) == len(body.bases) and not first_wall(world, body.at, hull.at):
            label = f"Board {name_of(world, it.group)}"
            options.append(Option(f"board {it.group}", label, refusal=cannot_carry(world, it.group, body.group)))
    return options


def embark(world: World, group: str, transport: str) -> Procedure:
    lift(world, group)
    world.set(group, Aboard(transport), Moved(PACE))
    world.set(transport, HatchesOpened())
    yield Note(VEHICLES, f"{name_of(world, group)} boards {name_of(world, transport)}", "action")


def cannot_disembark(world: World, group: str) -> Refusal | None:
    transport = world.get(group, Aboard).transport
    name, moved = name_of(world, transport), world.find(transport, Moved)
    if world.has(transport, Zooming):
        return Refusal("siege.base.flyers", f"{name} is zooming; it must hover to land troops.")
    dropped = (world.find(transport, Arrived) or Arrived("")).way == "deep-strike"
    if moved and moved.distance > DISEMBARK + 0.01 and moved.mode != "rush" and not dropped:
        return Refusal(VEHICLES, f'{name} has moved more than {DISEMBARK}".')
    return None


def ground_around(world: World, shape: Shape, reach: float) -> BaseGeometry:
    """All within reach of a shape that is not beyond a wall from it."""
    around = shape.grown(reach).intersection(table_of(world))
    near = [wall.shape.polygon for wall in walls(world) if wall.shape.within(shape, reach)]
    if not near:
        return around
    open_ground = around.difference(shapely.union_all(near).buffer(0.01))
    return shapely.union_all([part for part in shapely.get_parts(open_ground) if part.intersects(shape.polygon)])


def disembarking(world: World, group: str) -> SetDown:
    hull = bodies(world)[world.get(group, Aboard).transport]
    limit = f'Every model must end within {DISEMBARK}" of {name_of(world, hull.group)}.'
    way = Way("disembark", "Disembark", VEHICLES, ground_around(world, hull.bases[hull.first], DISEMBARK - 0.5), limit)
    return SetDown(world, group, "disembark", [way], [Option(STAY, "Stay aboard")], *run_dials(world, group))


def disembark(world: World, decision: SetDown, answer: Spot) -> Procedure:
    group, places = decision.subject, decision.plan(answer)
    assert not isinstance(places, Refusal)
    hull = bodies(world)[world.get(group, Aboard).transport]
    world.drop(group, Aboard)
    world.set(group, Moved(DISEMBARK))
    world.set(hull.group, HatchesOpened())
    put(world, places)
    if arrived := world.find(hull.group, Arrived):
        world.set(group, arrived)
        world.set(group, NoCharge("siege.reserves", "it has just arrived"))
    elif not {"assault-vehicle", "open-topped"} & set(hull.model.rules) and hull.kind != "building":
        world.set(group, NoCharge(VEHICLES, "its transport is not an assault vehicle"))
    if (moved := world.find(hull.group, Moved)) and moved.distance:
        world.set(hull.group, Acted())
    if hull.kind == "flyer" and is_within(world, hull.at):
        world.set(group, LeftFlyer())
    yield Note(VEHICLES, f"{decision.name} leaves {name_of(world, hull.group)}", "action")
    yield from brave_ground(world, bodies(world)[group], {piece: (it.at, it.at) for piece, it in places.items()})
