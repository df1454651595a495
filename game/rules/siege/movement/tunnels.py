"""The kamikaze tunnelling drill, which destroys itself to open a hole."""

from msgspec.structs import replace

from game.dice.rolls import Total
from game.engine.components import name_of
from game.engine.decisions import Steps
from game.engine.events import Cue, Note
from game.engine.turns import Procedure
from game.engine.world import World
from game.geometry.plane import Point
from game.geometry.shapes import Shape
from game.rules.siege.components import Destroyed, Generator, Post, Reserve, Tunnel, Zooming
from game.rules.siege.damage.armour import SIDE, is_masonry
from game.rules.siege.damage.harm import OUTRIGHT, deduct, inflict
from game.rules.siege.damage.toll import Hit, victim_of
from game.rules.siege.damage.wounds import D3, TWO_D6
from game.rules.siege.fortress.layout import walls
from game.rules.siege.models import bodies, living, round_now
from game.rules.siege.morale import fall_back, holds_nerve
from game.rules.siege.movement.mishaps import mishap, misplace
from game.rules.siege.movement.room import KEEP_OFF, step_aside
from game.rules.siege.shooting.salvos import scatter
from game.rules.siege.terrain import solids

ARRIVAL, CUTTER, FOLLOW_UP = "siege.tunneller.arrival", "siege.tunneller.cutter", "siege.tunneller.follow-up"
MARKER = 1.5  # radius
CUTTER_STRENGTH = 7


def surface(world: World, drill: str, aim: Point) -> Procedure:
    name = name_of(world, drill)
    yield Note(ARRIVAL, f"{name} bores upwards", "action", by=(drill,))
    marker = Shape((yield from scatter(aim, TWO_D6, ARRIVAL)), MARKER)
    impassable = [*(it.shape for it in solids(world)), *(it.shape for _, it in world.each(Generator))]
    if not marker.inside(world.setup.scenario.table.size) or any(map(marker.overlaps, impassable)):
        yield Note(ARRIVAL, f"{name} goes astray, and is lost")
        yield from deduct(world, [drill], OUTRIGHT, ARRIVAL)
    elif (yield from _cut_through(world, marker)):
        yield from _open(world, drill, marker.at)
    elif (yield from mishap(world, drill, ARRIVAL, penalty=-2)):
        for place in (yield from misplace(world, drill)).values():
            yield from _open(world, drill, place.at)
    for group, reserve in world.each(Reserve):
        if reserve.drill == drill and world.has(drill, Tunnel):
            world.set(group, replace(reserve, due=round_now(world) + 1))
        elif reserve.drill == drill and not living(world, drill):
            world.set(group, Reserve())
            yield Note(ARRIVAL, f"{name_of(world, group)} must now come in from ordinary reserve")


def _cut_through(world: World, marker: Shape) -> Steps[bool]:
    """Strike all that the marker touches. Returns whether the ground is then clear."""
    clear, masonry = True, {wall.id for wall in walls(world) if wall.shape.touches(marker)}
    for body in list(bodies(world).values()):
        group, name = body.group, name_of(world, body.group)
        touched = group in masonry if body.kind == "section" else body.within(marker, 0)
        if not touched or world.has(group, Post) or world.has(group, Zooming):
            continue
        yield Note(CUTTER, f"The melta-cutter comes up under {name}", "action", (Cue("blast", (marker.at,), MARKER),))
        if body.kind != "infantry":
            cutter = ("siege-drill",) if is_masonry(victim_of(world, body.first)) else ("melta", "half-range")
            hit = Hit("Melta-cutter", CUTTER_STRENGTH, 1, marker.at, ("melee", *cutter), face=SIDE, rule=CUTTER)
            yield from inflict(world, body.bases, hit, 1)
            clear &= not living(world, group)
            continue
        nearest_first = sorted(body.bases, key=lambda piece: marker.gap(body.bases[piece]))
        hits = yield from Total("Melta-cutter hits", CUTTER, D3)
        yield from inflict(world, nearest_first, Hit("Melta-cutter", CUTTER_STRENGTH, 2, rule=CUTTER), hits)
        if group in bodies(world) and not (yield from holds_nerve(world, bodies(world)[group])):
            yield from fall_back(world, group)
        clear &= not step_aside(world, group, Shape(marker.at, MARKER + KEEP_OFF))
    return clear


def _open(world: World, drill: str, at: Point) -> Procedure:
    world.drop(drill, Reserve)
    world.set(drill, Destroyed(), Tunnel(at, round_now(world)))
    yield Note(
        ARRIVAL,
        f"{name_of(world, drill)} bursts through, and leaves a tunnel",
        "action",
        (Cue("explode", (at,), MARKER),),
    )
