"""Between the pure attacks and the world: who can be hit, and what follows when they are."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from game.dice.expressions import parse
from game.dice.rolls import Check, Direction, Total
from game.engine.components import Placement, Solid, name_of
from game.engine.decisions import Steps
from game.engine.events import Cue, Note
from game.engine.turns import Procedure
from game.engine.world import World
from game.geometry.plane import TOLERANCE, distance_to_segment, step
from game.geometry.shapes import Shape
from game.rules.epic.components import Aboard, Health, Overwatch, Wreck
from game.rules.epic.damage.hits import ENGINES, EXPLODED, Hit, Part, Tally, Target, Toll
from game.rules.epic.movement.room import in_the_way, landing_spots
from game.rules.epic.terrain import cover_of
from game.rules.epic.units import (
    base,
    body_of,
    formation_of,
    gap,
    ground_units,
    living,
    nearest,
    passengers,
    profile_of,
    sections_of,
    standing,
    title,
    units_on,
)

MOVEMENT = "epic.base.movement"
_WRECK_COVER = 6
_TRAMPLING, _STOPS_PER_CM = 6, 4


def part_of(world: World, unit: str) -> Part:
    formation = formation_of(world, unit)
    name = title(world, formation) if sections_of(world, formation) else name_of(world, unit)
    return Part(unit, name, formation, profile_of(world, unit), world.get(unit, Health))


def target_of(world: World, unit: str) -> Target:
    units = units_on(world, unit)
    return Target(tuple(part_of(world, each) for each in units), base(world, unit), *cover_of(world, units[0]))


def targets_in(world: World, formations: Iterable[str], seen_from: Sequence[Shape]) -> list[Target]:
    """Their models, nearest first."""
    models = dict.fromkeys(body_of(world, unit) for formation in formations for unit in standing(world, formation))
    return [target_of(world, unit) for unit in sorted(models, key=lambda unit: nearest(base(world, unit), seen_from))]


def suffer(world: World, toll: Toll) -> Steps[Toll]:
    """Apply a toll, with the explosions and wrecks that it leads to. Returns it with their markers and losses added."""
    total = Tally()
    tolls = [toll]
    while tolls:
        toll = tolls.pop(0)
        total.markers.update(dict(toll.markers))
        total.losses.update(dict(toll.losses))
        fallen = {unit: health for unit, health in toll.health if health.fate and not world.get(unit, Health).fate}
        places = {unit: base(world, unit) for unit in fallen if world.has(body_of(world, unit), Placement)}
        for unit, health in toll.health:
            world.set(unit, health)
        for unit in fallen:
            remove_unit(world, unit)
        if cues := tuple(
            Cue("meltdown" if fallen[unit].fate == EXPLODED else "topple", (shape.at,), shape.radius, unit)
            for unit, shape in places.items()
            if unit == body_of(world, unit) and profile_of(world, unit).is_titan
        ):
            yield Note(ENGINES, "", cues=cues)
        for unit, shape in places.items():
            yield from _bail_out(world, unit, shape, total)
        # Each blast is applied before the next is worked out, so that nobody dies twice.
        for unit, shape in places.items():
            if fallen[unit].fate == EXPLODED and unit == body_of(world, unit):
                tolls.append(_spent((yield from suffer(world, (yield from _explode(world, unit, shape))))))
        for unit, _ in toll.health:
            while "stagger" in world.get(unit, Health).faults:
                tolls.append(_spent((yield from suffer(world, (yield from _stagger(world, unit))))))
    return total.toll()


def _spent(toll: Toll) -> Toll:
    return replace(toll, health=())


def remove_unit(world: World, unit: str) -> None:
    world.drop(unit, Solid, Aboard)
    if profile_of(world, unit).kind in ("vehicle", "war-engine") and world.has(unit, Placement):
        world.set(unit, Wreck())
    else:
        world.drop(unit, Placement)
    if not living(world, formation_of(world, unit)):
        world.drop(formation_of(world, unit), Overwatch)


def _bail_out(world: World, carrier: str, wreck: Shape, total: Tally) -> Procedure:
    fate = world.get(carrier, Health).fate
    hit = Hit(macro=fate in ("macro", "titan-killer"), killer="1" if fate == "titan-killer" else "")
    for unit in passengers(world, carrier):
        tally, target = Tally(), Target((part_of(world, unit),), wreck, cover_save=_WRECK_COVER)
        spot = landing_spots(world, [unit], wreck).get(unit) if profile_of(world, unit).kind == "infantry" else None
        if spot is None:
            yield from tally.damage(target, target.body, 1, rule=MOVEMENT)
        else:
            yield from tally.strike(target, [hit])
        world.drop(unit, Aboard)
        world.set(unit, tally.health(target.body))
        total.markers.update(tally.markers)
        total.losses.update(tally.losses)
        if spot and tally.alive(target):
            world.set(unit, Placement(spot))
            yield Note(MOVEMENT, f"{target.body.name} scrambles out of the wreck")


def _struck(world: World, victims: Iterable[str], label: str, rule: str, need: int, tally: Tally) -> Procedure:
    for victim in victims:
        target = target_of(world, victim)
        if (yield from Check(f"{label} {target.body.name}", rule, need)):
            yield from tally.strike(target, [Hit()])


def _within(world: World, shape: Shape, reach: float) -> list[str]:
    return [unit for side in (0, 1) for unit, at in ground_units(world, side).items() if gap(shape, at) <= reach]


def _explode(world: World, unit: str, shape: Shape) -> Steps[Toll]:
    (reach, need), tally = profile_of(world, unit).blast, Tally()
    rule = "epic.critical.explosion" if sections_of(world, formation_of(world, unit)) else ENGINES
    yield Note(rule, f"The blast reaches {reach:g}cm", cues=(Cue("blast", (shape.at,), shape.radius + reach),))
    yield from _struck(world, _within(world, shape, reach + TOLERANCE), "The blast hits", rule, need, tally)
    return tally.toll()


def _stagger(world: World, unit: str) -> Steps[Toll]:
    health, shape, tally = world.get(unit, Health), base(world, unit), Tally()
    faults = list(health.faults)
    faults.remove("stagger")
    world.set(unit, replace(health, faults=tuple(faults)))
    heading = yield from Direction("Stagger", ENGINES)
    length = yield from Total("Centimetres", ENGINES, parse("D6"))
    stops = range(length * _STOPS_PER_CM, 0, -1)
    way = [Shape(step(shape.at, heading, stop / _STOPS_PER_CM), shape.radius) for stop in stops]
    trampled = [
        other
        for other in _within(world, shape, length)
        for at in [base(world, other)]
        if other != unit and distance_to_segment(at.at, shape.at, way[0].at) < shape.radius + at.radius - TOLERANCE
    ]
    underfoot = [unit, *(other for other in trampled if not profile_of(world, other).engine)]
    obstacle = next(filter(None, (in_the_way(world, unit, spot, underfoot) for spot in reversed(way))), None)
    if obstacle:
        target = target_of(world, unit)
        yield Note(ENGINES, f"{target.body.name} staggers into {obstacle.name}")
        yield from tally.destroy(target, target.body, "killed", ENGINES)
        return tally.toll()
    yield from _struck(world, trampled, "It tramples", ENGINES, _TRAMPLING, tally)
    # No two bases may overlap, so it stops short of any survivor that it would end on.
    gone = [unit, *(other for other, health in tally.toll().health if health.fate)]
    end = next((spot for spot in way if not in_the_way(world, unit, spot, gone)), shape)
    world.set(unit, replace(world.get(unit, Placement), at=end.at))
    yield Note(ENGINES, f"{name_of(world, unit)} staggers", cues=(Cue("glide", (shape.at, end.at), piece=unit),))
    return tally.toll()
