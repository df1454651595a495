"""Mustering ships, and the plain facts about them that every chapter needs."""

from collections.abc import Sequence
from typing import Literal

from game.dice.expressions import parse
from game.engine.components import (
    Footprint,
    Group,
    Member,
    Name,
    Placement,
    Side,
    groups_of,
    side_of,
)
from game.engine.setup import SIDE_NAMES
from game.engine.world import World, derived
from game.geometry.plane import TOLERANCE, Point, bearing, distance, turn
from game.geometry.shapes import Shape
from game.rules.fleet.components import Boarding, Hull, Leadership, Order, Orders, Ship, Torpedoes, Way
from game.rules.fleet.profiles import Entry, Field, Mission, Register, ShipProfile

Aspect = Literal["closing", "abeam", "away"]
D3, D6, TWO_D6, THREE_D6, FOUR_D6 = map(parse, ("D3", "D6", "2D6", "3D6", "4D6"))
HEIGHT = 0.5  # of every piece: nothing is seen over anything else
CRIPPLED_SLOWING, THRUSTER_SLOWING = 2, 4
BRIDGE_LOSS = 3


def muster(world: World, side: int, entries: Sequence[Entry]) -> list[str]:
    ships = []
    for number, entry in enumerate(entries, len(groups_of(world, side)) + 1):
        ship, profile = f"{SIDE_NAMES[side].lower()}.{number:03}", register(world).ships[entry.profile]
        world.set(ship, Name(entry.name), Side(side), Group((ship,)), Member(ship), Ship(entry.profile, entry.marines))
        world.set(ship, Footprint(2 * profile.radius, HEIGHT), Hull(profile.hits), Way(profile.speed))
        if entry.at:
            world.set(ship, Placement(entry.at, entry.facing))
        if entry.leadership:
            world.set(ship, Leadership(entry.leadership))
        ships.append(ship)
    return ships


def register(world: World) -> Register:
    profiles: Register = world.setup.profiles
    return profiles


def mission_of(world: World) -> Mission:
    return world.setup.scenario.mission or Mission()


@derived(Ship)
def profile_of(world: World, ship: str) -> ShipProfile:
    return register(world).ships[world.get(ship, Ship).profile]


@derived(Member, Placement, Side)
def afloat(world: World, side: int | None = None) -> tuple[str, ...]:
    """The ships on the table that are still fighting: one side's, or all."""
    if side is None:
        return world.having(Member, Placement)
    return tuple(ship for ship in afloat(world) if side_of(world, ship) == side)


def is_afloat(world: World, ship: str) -> bool:
    return ship in afloat(world)


def enemies_of(world: World, ship: str) -> tuple[str, ...]:
    return afloat(world, 1 - side_of(world, ship))


def at_of(world: World, piece: str) -> Point:
    return world.get(piece, Placement).at


@derived(Placement, Footprint)
def disc_of(world: World, piece: str) -> Shape:
    return Shape(at_of(world, piece), world.get(piece, Footprint).width / 2)


def in_contact(world: World, ship: str) -> list[str]:
    """The enemies whose bases touch its own."""
    base = disc_of(world, ship)
    return [enemy for enemy in enemies_of(world, ship) if base.touches(disc_of(world, enemy))]


def on_table(world: World, at: Point) -> bool:
    width, depth = world.setup.scenario.table.size
    return -TOLERANCE <= at[0] <= width + TOLERANCE and -TOLERANCE <= at[1] <= depth + TOLERANCE


def next_id(prefix: str, taken: Sequence[str]) -> str:
    """It sorts after all that are taken."""
    return f"{prefix}.{int(taken[-1].rpartition('.')[2]) + 1 if taken else 1:04}"


def salvoes(world: World) -> dict[str, Torpedoes]:
    return {salvo: world.get(salvo, Torpedoes) for salvo in world.having(Torpedoes, Placement)}


def order_of(world: World, ship: str) -> Order:
    orders = world.find(ship, Orders)
    return orders.order if orders else ""


def halved(value: int) -> int:
    return -(-value // 2)


def is_crippled(profile: ShipProfile, hull: Hull) -> bool:
    return 2 * hull.hits <= profile.hits


def crippled(world: World, ship: str) -> bool:
    return is_crippled(profile_of(world, ship), world.get(ship, Hull))


def shield_rating(profile: ShipProfile, hull: Hull) -> int:
    if "shields" in hull.faults:
        return 0
    return halved(profile.shields) if is_crippled(profile, hull) else profile.shields


def working_field(profile: ShipProfile, hull: Hull) -> Field:
    return "" if "shields" in hull.faults or not hull.hits else profile.field


def turrets_of(world: World, ship: str) -> int:
    turrets = profile_of(world, ship).turrets
    return halved(turrets) if crippled(world, ship) else turrets


def speed_of(world: World, ship: str) -> float:
    slowing = CRIPPLED_SLOWING * crippled(world, ship) + THRUSTER_SLOWING * (
        "thrusters" in world.get(ship, Hull).faults
    )
    return max(0, profile_of(world, ship).speed - slowing)


def leadership_of(world: World, ship: str) -> int:
    return world.get(ship, Leadership).value - BRIDGE_LOSS * ("bridge" in world.get(ship, Hull).faults)


@derived(Boarding)
def grappled(world: World) -> frozenset[str]:
    fights = [(ship, fight.target) for ship, fight in world.each(Boarding) if fight.grappled]
    return frozenset(ship for pair in fights for ship in pair)


def aspect_of(at: Point, facing: float, viewer: Point) -> Aspect:
    """Which quadrant faces the viewer. On the line between two, it is the better one to shoot at."""
    off = abs(turn(facing, bearing(at, viewer))) if distance(at, viewer) > TOLERANCE else 0
    return "closing" if off <= 45 + TOLERANCE else "away" if off >= 135 - TOLERANCE else "abeam"


def armour_towards(profile: ShipProfile, aspect: Aspect) -> int:
    return profile.front_armour if aspect == "closing" else profile.armour


def needing(need: int) -> str:
    return "6" if need == 6 else f"{need}+"
