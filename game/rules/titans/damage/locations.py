"""A Titan's hit locations: the three races' tables, and where each location lies under a marker."""

from msgspec import Struct

from game.dice.rolls import Lookup, Rerolling, Rolls
from game.engine.components import Footprint, base_of
from game.engine.events import Note
from game.engine.world import World
from game.geometry.plane import offset
from game.geometry.shapes import Shape
from game.rules.titans.components import Arms, Titan
from game.rules.titans.models import body_facing, titan_profile
from game.rules.titans.profiles import Race

LEGS, BODY = "legs", "body"
BODY_PARTS = ("generator", "generator", "control", "control", "reactor", "crew")
_BODY_ROLLS: dict[Race, tuple[int, ...]] = {"imperial": (5, 6), "eldar": (5, 6), "ork": (4, 5, 6)}


class Location(Struct, frozen=True):
    id: str
    points: int
    rolls: tuple[int, ...]
    shape: Shape
    height: float


def location_points(world: World, titan: str) -> dict[str, int]:
    """Body first and legs last. An Ork's body has double."""
    points, orky = world.get(titan, Titan).location_points, titan_profile(world, titan).race == "ork"
    mounts = {armed.mount.id: points for armed in world.get(titan, Arms).mounts if not armed.mount.location}
    return {BODY: points * (2 if orky else 1), **mounts, LEGS: points}


def locations(world: World, titan: str) -> tuple[Location, ...]:
    race, base, facing = titan_profile(world, titan).race, base_of(world, titan), body_facing(world, titan)
    points, radius, height = location_points(world, titan), base.radius, world.get(titan, Footprint).height
    waist = height * (0.25 if race == "ork" else 0.6)
    found = [Location(BODY, points[BODY], _BODY_ROLLS[race], Shape(base.at, 0.45 * radius), waist)]
    for mount in (armed.mount for armed in world.get(titan, Arms).mounts if not armed.mount.location):
        pivot = offset(base.at, facing, (mount.at[0] * radius, mount.at[1] * radius))
        found.append(
            Location(mount.id, points[mount.id], (mount.roll,), Shape(pivot, 0.2 * radius), height * mount.height)
        )
    return *found, Location(LEGS, points[LEGS], (1,), Shape(base.at, 0.85 * radius), 0)


def roll_location(race: Race, places: tuple[Location, ...], barred: str = "") -> Rolls[str]:
    """A row with nothing on it is rolled again, and one with several is randomised."""
    rule = f"titans.location.{race}"
    rows = (tuple(place.id for place in places if roll in place.rolls and place.id != barred) for roll in range(1, 7))
    table = Rerolling("Location", rule, tuple(row or None for row in rows))
    while (row := (yield from table)) is None:
        yield Note(rule, "Nothing can be hit there: roll again")
    if len(row) == 1:
        return row[0]
    sides = 6 if 6 % len(row) == 0 else len(row)
    return (yield from Lookup("Which", rule, tuple(row[face * len(row) // sides] for face in range(sides))))
