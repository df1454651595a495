"""The geometry of blind fields and Castellian bubbles, measured on the real bases."""

import math
from collections.abc import Mapping

import shapely
from msgspec import Struct
from shapely.geometry.base import BaseGeometry

from game.engine.components import Member, Placement
from game.engine.world import World, derived
from game.geometry.plane import TOLERANCE, Point, bearing, distance, step, turn
from game.geometry.shapes import Shape, sector
from game.rules.fleet.components import Hull, Ship
from game.rules.fleet.profiles import Field, ShipProfile
from game.rules.fleet.ships import afloat, at_of, halved, is_crippled, profile_of, working_field

RADII: dict[Field, float] = {"blind-field": 1, "bubble": 3}
BUBBLE_POINTS = 5
OBSCURED, SHELTERED = 1 / 3, 3 / 4
_HAIR = 1e-6


class Veil(Struct, frozen=True):
    """What blind fields do to one line of fire. `share` is how much of the target's width they mask."""

    inside: bool = False
    share: float = 0
    hidden: bool = False
    hosts: tuple[str, ...] = ()

    @property
    def obscures(self) -> bool:
        return self.inside or self.share >= OBSCURED - _HAIR


@derived(Member, Placement, Hull, Ship)
def projected(world: World, field: Field) -> dict[str, Shape]:
    """The working fields of one kind, by the ship that carries each."""
    hosts = (ship for ship in afloat(world) if profile_of(world, ship).field == field)
    return {
        ship: Shape(at_of(world, ship), RADII[field])
        for ship in hosts
        if working_field(profile_of(world, ship), world.get(ship, Hull))
    }


def half_width(eye: Point, disc: Shape) -> float:
    """Half the angle that a disc fills."""
    apart = distance(eye, disc.at)
    return math.degrees(math.asin(disc.radius / apart)) if apart > disc.radius else 180


def veil_over(fields: Mapping[str, Shape], eye: Point, target: Shape) -> Veil:
    if not fields:
        return Veil()
    if around := tuple(host for host, field in fields.items() if field.contains(target.at)):
        return Veil(inside=True, hosts=around)
    towards, half, spans = bearing(eye, target.at), half_width(eye, target), {}
    for host, field in fields.items():
        if not field.contains(eye) and distance(eye, field.at) < distance(eye, target.at):
            middle, spread = turn(towards, bearing(eye, field.at)), half_width(eye, field)
            if middle - spread < half and middle + spread > -half:
                spans[host] = max(-half, middle - spread), min(half, middle + spread)
    masked, reached = 0.0, -half
    for start, end in sorted(spans.values()):
        masked += max(0, end - max(start, reached))
        reached = max(reached, end)
    share = masked / (2 * half)
    beyond = not any(fields[host].overlaps(target) for host in spans)
    return Veil(share=share, hidden=beyond and share >= 1 - _HAIR, hosts=tuple(spans))


def shadow(eye: Point, field: Shape, reach: float) -> BaseGeometry:
    """The space behind a field, out to `reach` from the eye."""
    apart, towards, half = distance(eye, field.at), bearing(eye, field.at), half_width(eye, field)
    if field.contains(eye) or apart - field.radius >= reach:
        return shapely.Polygon()
    tangent = math.sqrt(apart**2 - field.radius**2)
    lit = shapely.Polygon([eye, step(eye, towards - half, tangent), step(eye, towards + half, tangent)])
    return sector(eye, towards, 2 * half, reach).difference(lit.buffer(TOLERANCE)).difference(field.polygon)


def share_inside(bubble: Shape, base: Shape) -> float:
    """Of the base's area: the lens where two circles overlap."""
    apart, big, small = distance(bubble.at, base.at), bubble.radius, base.radius
    if apart >= big + small:
        return 0
    if apart <= abs(big - small):
        return min(1, (big / small) ** 2)
    lens = 0.0
    for near, far in ((big, small), (small, big)):
        angle = math.acos(max(-1, min(1, (apart**2 + near**2 - far**2) / (2 * apart * near))))
        lens += near**2 * (angle - math.sin(2 * angle) / 2)
    return lens / (math.pi * small**2)


def shelters(bubble: Shape, base: Shape) -> bool:
    return share_inside(bubble, base) >= SHELTERED - _HAIR


def bubble_points(profile: ShipProfile, hull: Hull) -> int:
    if working_field(profile, hull) != "bubble":
        return 0
    return halved(BUBBLE_POINTS) if is_crippled(profile, hull) else BUBBLE_POINTS
