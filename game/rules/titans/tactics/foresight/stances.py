"""The fire that a unit would have from a place where it is not standing yet, and the places that it could reach."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from game.engine.components import Footprint, Placement, Terrain, table_size
from game.engine.world import World, derived
from game.geometry.plane import Point, bearing, distance, offset, step, turn, within_arc
from game.geometry.routes import Ground
from game.geometry.shapes import Shape
from game.geometry.sight import Obstacle, first_blocker
from game.rules.common.hitting import IMPOSSIBLE
from game.rules.titans.components import Band, Motion, Titan, Trooper, Twisted
from game.rules.titans.contact import pinners
from game.rules.titans.models import body_facing, profile_of, twist_of
from game.rules.titans.movement.paces import stride
from game.rules.titans.movement.speeds import LEG_ARC, TURN, is_locked, open_gears, turns_for
from game.rules.titans.movement.waist import MOST_TWIST, cannot_twist
from game.rules.titans.sight import cover_there, obstacles
from game.rules.titans.tactics.firepower import Battery
from game.rules.titans.tactics.foresight.attrition import Fire, Fires, in_order
from game.rules.titans.terrain import terrain_for

SPEED_STEP = 10  # a target is harder to hit for each so many inches that it has moved
_BENDS = (0, 45, -45, 90, -90)


class Stance(Struct, frozen=True):
    """Where a unit ends its move. With no `body` facing, it may face any way."""

    at: Point
    body: float | None
    harder: int = 0  # for speed and twisting
    moved: float = 0


class Mark(Struct, frozen=True):
    """A target, where it is or might be."""

    piece: str
    base: Shape
    height: float
    easier: int  # for size and speed


class Berth(Struct, frozen=True):
    """The end of a possible move, with what the unit has left for bringing its guns round."""

    at: Point
    body: float
    swing: float
    twist: float
    fast: bool
    moved: float

    def facing(self, target: Shape) -> Stance:
        off = turn(self.body, bearing(self.at, target.at))
        twists = bool(self.twist) and abs(off) > self.swing + TURN
        most = self.swing + self.twist * twists
        return Stance(self.at, self.body + max(-most, min(most, off)), self.fast + twists, self.moved)


def as_it_stands(world: World, piece: str) -> Stance:
    motion = world.get(piece, Motion)
    harder = (motion.band == Band.FAST) + world.has(piece, Twisted)
    body = None if world.has(piece, Trooper) else body_facing(world, piece)
    return Stance(world.get(piece, Placement).at, body, harder, motion.distance)


class Gunner:
    """One unit's guns, judged from their own pivots by the referee's lines of sight and cover."""

    def __init__(self, world: World, piece: str, guns: Sequence[Battery], absent: str = "") -> None:
        """`absent` is a piece that will have moved, and so blocks nothing where it is now."""
        self.world, self.piece, self.guns = world, piece, guns
        self.radius, self.infantry = world.get(piece, Footprint).width / 2, world.has(piece, Trooper)
        self._from_titan = world.has(piece, Titan)
        self._blockers = [obstacle for obstacle in obstacles(world, piece) if obstacle.id != absent]

    def fire(self, stance: Stance, mark: Mark) -> Fires:
        base, fires = mark.base, []
        gap, towards = distance(stance.at, base.at) - self.radius - base.radius, bearing(stance.at, base.at)
        body = towards if stance.body is None else stance.body
        blockers: list[Obstacle] | None = None
        for battery in self.guns:
            gun, need = battery.gun, battery.need(gap)
            if need is None or (self.infantry and stance.moved and gun.weapon.heavy):
                continue
            if blockers is None:
                blockers = self._near_line(stance.at, mark)
            mount = gun.armed.mount
            pivot = offset(stance.at, body, (mount.at[0] * self.radius, mount.at[1] * self.radius))
            if any(
                within_arc(pivot, body + mount.facing, gun.zone.width, point)
                and first_blocker(blockers, pivot, gun.zone.height, point, mark.height) is None
                for point in _sighting_points(base, pivot)
            ):
                need += (
                    stance.harder - mark.easier + cover_there(self.world, mark.piece, base.at, pivot, gun.zone.height)
                )
                if need < IMPOSSIBLE or gun.weapon.flame:
                    fires.append(fire_of(battery, self._from_titan, need))
        return in_order(fires)

    def _near_line(self, at: Point, mark: Mark) -> list[Obstacle]:
        margin = max(self.radius, mark.base.radius)
        near = (each for each in self._blockers if each.id != mark.piece)
        return [each for each in near if Shape(each.shape.at, each.shape.radius).obstructs(at, mark.base.at, margin)]


def _sighting_points(base: Shape, eye: Point) -> Iterator[Point]:
    yield base.at
    yield from base.flanks(eye)[1:]


def fire_of(battery: Battery, from_titan: bool, need: int) -> Fire:
    return Fire(battery.gun.weapon.dice.mean, battery.gun.weapon_id, from_titan, battery.count, max(2, need))


@derived(Terrain)
def _ground(world: World, piece: str) -> Ground:
    barriers = terrain_for(world, piece, "impassable")
    return Ground(table_size(world), barriers, world.get(piece, Footprint).width / 2)


def hemmed_in(world: World, piece: str, at: Point, facing: float) -> float:
    """The share of the ways ahead that are too short for a good stride."""
    ways = [(at, step(at, facing + bend, SPEED_STEP)) for bend in (0, TURN, -TURN)]
    return sum(not _ground(world, piece).is_clear(way) for way in ways) / len(ways)


def berths(world: World, piece: str, towards: Point) -> list[Berth]:
    """A spread of its next moves: all round for a Titan, and for anything else still or towards a point."""
    place, body = world.get(piece, Placement), body_facing(world, piece)
    if not profile_of(world, piece).speeds:
        length = 0 if pinners(world, piece) else min(stride(world, piece), distance(place.at, towards) / 2)
        ends = {0.0: place.at, length: step(place.at, bearing(place.at, towards), length)}
        return [Berth(at, body, 180, 0, False, moved) for moved, at in ends.items()]
    waist = world.has(piece, Titan) and not cannot_twist(world, piece)
    if is_locked(world, piece) or pinners(world, piece):
        return [Berth(place.at, body, 0, MOST_TWIST * waist, False, 0)]
    wanted, found = turn(place.facing, bearing(place.at, towards)), []
    gears = open_gears(world, piece)
    for gear in gears:
        most = min(180, TURN * gear.turns)
        bends = _BENDS if world.has(piece, Titan) and gear.band > Band.SLOW else (max(-most, min(most, wanted)),)
        for bend in (bend for bend in bends if abs(bend) <= most) if gear.cap else (0,):
            heading = place.facing + bend
            at = (
                _ground(world, piece).clear_part((place.at, step(place.at, heading, gear.cap)))[-1]
                if gear.cap
                else place.at
            )
            moved = distance(place.at, at)
            if moved >= gear.above:
                swing = min(180, TURN * (gear.turns - turns_for(bend)))
                found.append(
                    Berth(at, heading + twist_of(world, piece), swing, LEG_ARC * waist, gear.band == Band.FAST, moved)
                )
    return found or [Berth(place.at, body, TURN, LEG_ARC * waist, False, 0)]
