"""What terrain does to movement, cover and sight."""

from typing import Literal

from msgspec import Struct

from game.engine.components import Footprint, Placement, Terrain, name_of
from game.engine.world import World, derived, traced
from game.geometry.arcs import FireZone, Verdict
from game.geometry.plane import Point, distance
from game.geometry.shapes import Shape, regular
from game.geometry.sight import Obstacle
from game.geometry.thickets import Thicket
from game.rules.epic.components import Health, Overwatch, Sheet
from game.rules.epic.profiles import ARCS, Arc, Profile
from game.rules.epic.units import (
    CONTACT,
    base,
    bases,
    formation_of,
    gap,
    on_ground,
    profile_of,
    standing,
    units_near,
)

Passage = Literal["free", "dangerous", "impassable"]
NO_SAVE = 7
SIGHT_INTO_TERRAIN = 10
UNLIMITED = 1000.0
_BULK = 0.7  # the share of its base's radius that a war engine fills


class Going(Struct, frozen=True):
    height: float
    save: int = NO_SAVE  # for infantry; anything less is also cover against the hit roll
    infantry: Passage = "free"
    vehicle: Passage = "free"
    engine: Passage = "free"


KINDS = {
    "building": Going(7, 4, "free", "impassable", "impassable"),
    "bunker": Going(3, 3, "free", "impassable", "impassable"),
    "ruin": Going(4, 4, "free", "dangerous", "dangerous"),
    "rubble": Going(0, 4, "free", "dangerous", "dangerous"),
    "woods": Going(4, 5, "free", "dangerous", "dangerous"),
    "jungle": Going(5, 4, "free", "impassable", "dangerous"),
    "scrub": Going(0, 6),
    "marsh": Going(0, 6, "dangerous", "dangerous", "dangerous"),
    "river": Going(0, 6, "dangerous", "impassable", "free"),
    "cliff": Going(6, NO_SAVE, "impassable", "impassable", "impassable"),
    "road": Going(0),
    "hill": Going(0),
    "crater": Going(0),
    "partition": Going(6, NO_SAVE, "impassable", "impassable", "impassable"),
    "door": Going(6, NO_SAVE, "impassable", "impassable", "impassable"),
    "doorway": Going(0),
}
HEIGHTS = {kind: going.height for kind, going in KINDS.items()}


@derived(Terrain)
def features(world: World, kind: str, passage: Passage) -> dict[str, Terrain]:
    """The terrain that a kind of unit passes in this way."""
    column = {"infantry": "infantry", "war-engine": "engine"}.get(kind, "vehicle")
    return {name: each for name, each in world.each(Terrain) if getattr(KINDS[each.kind], column) == passage}


@derived(Terrain)
def roads(world: World) -> tuple[Shape, ...]:
    return tuple(each.shape for _, each in world.each(Terrain) if each.kind == "road")


@derived(Terrain)
def shelters(world: World) -> tuple[Terrain, ...]:
    return tuple(each for _, each in world.each(Terrain) if KINDS[each.kind].save < NO_SAVE)


def shelter_at(world: World, profile: Profile, at: Point) -> tuple[bool, int]:
    """Whether terrain covers a unit here, and its cover save. A machine is covered only by what is as tall as it."""
    here = [each for each in shelters(world) if each.shape.contains(at)]
    if profile.kind == "infantry":
        return bool(here), min((KINDS[each.kind].save for each in here), default=NO_SAVE)
    return any(each.height >= profile.height for each in here), NO_SAVE


@traced
def cover_of(world: World, unit: str) -> tuple[bool, int]:
    profile, shape = profile_of(world, unit), base(world, unit)
    covered, save = shelter_at(world, profile, shape.at)
    if profile.kind != "infantry":
        return covered, save
    if world.has(formation_of(world, unit), Overwatch):
        return True, min(save, 5)
    near = units_near(world, 0, shape, CONTACT) | units_near(world, 1, shape, CONTACT)
    beside = (other for other, at in near.items() if gap(shape, at) <= CONTACT)
    return covered or any(profile_of(world, other).kind in ("vehicle", "war-engine") for other in beside), save


@derived(Terrain)
def terrain_obstacles(world: World) -> tuple[Obstacle, ...]:
    tall = ((name, each) for name, each in world.each(Terrain) if each.height)
    return tuple(Thicket(name, each.name, each.shape, each.height, SIGHT_INTO_TERRAIN) for name, each in tall)


@traced
def _engines_of(world: World, formation: str) -> list[Obstacle]:
    return [
        Obstacle(unit, name_of(world, unit), regular(shape.at, shape.radius * _BULK, 8), profile_of(world, unit).height)
        for unit, shape in zip(standing(world, formation), bases(world, formation), strict=True)
        if profile_of(world, unit).engine
    ]


@traced
def _engines(world: World) -> list[Obstacle]:
    return [engine for side in (0, 1) for each in on_ground(world, side) for engine in _engines_of(world, each)]


@traced
def obstacles(world: World, viewer: str) -> tuple[Obstacle, ...]:
    """Terrain and war engines. Aircraft see over them all."""
    if profile_of(world, viewer).kind == "aircraft":
        return ()
    return *terrain_obstacles(world), *(each for each in _engines(world) if each.id != viewer)


def zone_of(world: World, body: str, arc: Arc, reach: float, least: float = 0) -> FireZone:
    place, (turn, width) = world.get(body, Placement), ARCS[arc]
    height = world.get(body, Footprint).height
    return FireZone(base(world, body), place.at, height, place.facing + turn, width, reach, minimum=least)


@derived(Terrain, Placement, Footprint, Health, Sheet)
def sight(world: World, body: str, target: str, arc: Arc = "all", popped_up: bool = False) -> Verdict:
    """Arc and line of fire, whatever the range."""
    zone, shape = zone_of(world, body, arc, UNLIMITED), base(world, target)
    blockers = obstacles(world, body)
    if popped_up:
        blockers = tuple(
            each
            for each in blockers
            if not isinstance(each, Thicket) or distance(each.shape.at, zone.pivot) >= distance(each.shape.at, shape.at)
        )
    return zone.judge(shape, world.get(world.get(target, Sheet).body, Footprint).height, blockers)
