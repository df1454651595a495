"""Finds the move that a player means, within a piece's speed and turns."""

import math
from collections.abc import Iterator, Sequence
from itertools import chain, islice, pairwise

from game.engine.components import base_of, side_of
from game.engine.world import World, traced
from game.geometry.formations import Drag, Walk, affordable, eased_clear, find_way
from game.geometry.plane import (
    TOLERANCE,
    Point,
    bearing,
    between,
    crossing,
    distance,
    path_length,
    shortened,
    step,
    turn,
)
from game.geometry.shapes import Shape
from game.rules.titans.components import Band
from game.rules.titans.contact import CONTACT
from game.rules.titans.models import bases, bases_near
from game.rules.titans.movement.courses import Course, Helm
from game.rules.titans.movement.speeds import TURN, Gear, turns_for
from game.rules.titans.shooting.barrels import barrels

SNAP = 0.6
ESCAPE_ANGLES = (0, *(side * angle for angle in range(15, 91, 15) for side in (1, -1)))
_BACK_OFF = 0.4
_TOO_FAR_ROUND = 60  # degrees beyond its turns, where a walk would hardly bring it nearer
_STRAIGHT_ENOUGH = 1.5  # degrees: a hand this nearly straight ahead does not mean to spend a turn


def nearest_course(helm: Helm, waypoints: Sequence[Point], facing: float | None) -> Walk:
    """The legal path that ends nearest to the last waypoint; or the path as asked, for the refusal to explain."""
    start, goal = helm.start.at, waypoints[-1]
    if abs(turn(helm.heading, bearing(start, goal))) < _STRAIGHT_ENOUGH and len(waypoints) == 1:
        waypoints = [step(start, helm.heading, distance(start, goal))]
    stops = [eased_clear(helm.ground, waypoint) for waypoint in waypoints]
    way = _fewer_bends(helm, find_way(helm.ground, start, stops, 2 * path_length((start, *stops)) + 12))
    trials = (within(helm, way, gear) for gear in helm.open if gear.cap)
    legal = [path for trial in trials if (path := pulled_back(helm, _snapped(helm, trial), facing))]
    if len(way) > 2 and len(stops) == 1 and all(distance(path[-1], way[-1]) > CONTACT for path in legal):
        legal += islice(_dog_legs(helm, way, facing), 1)
    if not legal and helm.open[0].band > Band.HALTED and not helm.may_stop_short:
        # It has to go somewhere, and a refusal would leave the player hunting for where.
        legal = [course.path for course in fan(helm, ESCAPE_ANGLES)]
    # Cut to its reach, the path is refused for what blocks it rather than for its length.
    asked = shortened((start, *waypoints), helm.open[-1].cap or math.inf)
    return min(legal, key=lambda path: round(distance(path[-1], goal), 2), default=asked)


def _dog_legs(helm: Helm, way: Walk, facing: float | None) -> Iterator[Walk]:
    """Legal paths to the end of a way with too many bends: longer, but with a single corner. Shortest first."""
    start, goal, reach = way[0], way[-1], helm.open[-1].cap
    if distance(start, goal) > reach:
        return
    first = bearing(start, way[1])
    wider = math.copysign(5, turn(bearing(start, goal), first))
    lengths = [part / 25 * distance(start, goal) for part in range(4, 25)]
    corners = [step(start, way_out, length) for way_out in (first, first + wider, helm.heading) for length in lengths]
    for path in sorted(((start, corner, goal) for corner in corners), key=path_length):
        if path_length(path) <= reach and helm.ground.is_clear(path) and isinstance(helm.judge(path, facing), Course):
            yield path


def turn_towards(helm: Helm, goal: Point) -> float | None:
    """For a point too far round to walk towards: the facing after all its turns on the spot, if it may stand still."""
    halted, bend = helm.open[0], turn(helm.heading, bearing(helm.start.at, goal))
    if halted.band > Band.HALTED and not helm.may_stop_short:
        return None
    most = TURN * helm.listed[Band.HALTED].turns
    if not helm.pinned_by and abs(bend) < most + _TOO_FAR_ROUND:
        return None
    return turn(0, helm.start.facing + max(-most, min(most, bend)))


def within(helm: Helm, way: Walk, gear: Gear) -> Walk:
    """As much of a way as one band allows. Out of turns, it goes straight on while that nears the way's end.

    It runs over the end if it is too fast to stop there.
    """
    wanted = path_length(way)
    path, heading, turns = [way[0]], helm.heading, gear.turns
    for start, end in pairwise(way):
        bend = turn(heading, bearing(start, end))
        if turns_for(bend) > turns:
            heading += TURN * turns * (1 if bend > 0 else -1)
            off_course = math.radians(turn(heading, bearing(start, way[-1])))
            wanted = path_length(path) + distance(start, way[-1]) * math.cos(off_course)
            break
        path.append(end)
        heading, turns = heading + bend, turns - turns_for(bend)
    if (rest := max(wanted, helm.open[0].least) - path_length(path)) > TOLERANCE:
        path.append(step(path[-1], heading, rest))
    trial = helm.ground.clear_part(shortened(path, gear.cap))
    if gear.band > Band.SLOW and helm.slowed_by(trial):
        trial = affordable(trial, [Drag(slow.shape, toll=gear.cap + 1) for slow in helm.slow_ground], gear.cap)
        trial = shortened(trial, path_length(trial) - CONTACT)
    return trial


def pulled_back(helm: Helm, path: Walk, facing: float | None) -> Walk | None:
    """The path, or the longest legal start of it that is not much shorter."""
    length = path_length(path)
    for tries in range(int(2 * helm.footprint.width / _BACK_OFF) + 8):
        if (cut := length - tries * _BACK_OFF) < max(helm.open[0].above, TOLERANCE):
            break
        if isinstance(helm.judge(trial := shortened(path, cut), facing), Course):
            return trial
    return None


def fan(helm: Helm, angles: Sequence[float]) -> Iterator[Course]:
    """Legal moves with one bend at the start: the longest and shortest in each band, at each angle."""
    for gear in reversed(helm.open):
        for angle in angles if gear.cap else ():
            if turns_for(angle) > gear.turns:
                continue
            far = within(helm, (helm.start.at, step(helm.start.at, helm.heading + angle, gear.cap)), gear)
            for length in (path_length(far), (gear.above + path_length(far)) / 2, gear.least):
                if gear.above < length <= path_length(far):
                    course = helm.judge(shortened(far, length), None)
                    if isinstance(course, Course):
                        yield course


def contact_spots(target: Shape, radius: float, origin: Point) -> Iterator[Point]:
    """Where a base of this radius touches the target, starting on the side that faces the origin."""
    towards = bearing(target.at, origin)
    for angle in (0, 30, -30, 62, -62, 93, -93, 124, -124, 180):
        outside = step(target.at, towards + angle, 3 * target.radius) if angle else origin
        edge = target.nearest_edge(outside)
        yield step(edge, bearing(edge, outside), radius + CONTACT / 2)


def enemy_near(world: World, piece: str, point: Point) -> str | None:
    enemies = bases_near(world, 1 - side_of(world, piece), Shape(point, 0), 2)
    nearest = min(enemies, key=lambda enemy: enemies[enemy].distance_to(point), default=None)
    return nearest if nearest and enemies[nearest].distance_to(point) <= 2 else None


def charge_course(helm: Helm, target: str, via: Sequence[Point] = (), facing: float | None = None) -> Walk:
    """A path into contact: a legal one if there is any, or else the direct one."""
    start, base = helm.start.at, base_of(helm.world, target)
    spots = list(contact_spots(base, helm.footprint.width / 2, via[-1] if via else start))
    for spot in spots:
        if distance(start, spot) <= helm.open[-1].cap + TOLERANCE:
            way = _fewer_bends(helm, find_way(helm.ground, start, [*via, spot], helm.open[-1].cap))
            for path in chain([way], _dog_legs(helm, way, facing) if len(way) > 2 and not via else ()):
                if isinstance(course := helm.judge(path, facing), Course) and target in course.charged:
                    return path
    return start, *via, spots[0]


def _fewer_bends(helm: Helm, path: Walk) -> Walk:
    """Rounding a corner in small bends spends a turn on each. Swing wide of it with one, where there is room."""
    for index in range(len(path) - 3):
        before, first, second, after = path[index : index + 4]
        ahead, behind = step(first, bearing(before, first), 8), step(second, bearing(after, second), 8)
        if (share := crossing(first, ahead, second, behind)) is not None:
            merged = (*path[: index + 1], between(first, ahead, share), *path[index + 3 :])
            if distance(first, second) < helm.footprint.width + 1 and helm.ground.is_clear(merged):
                return _fewer_bends(helm, merged)
    return path


def _snapped(helm: Helm, path: Walk) -> Walk:
    """A move that only just enters a band or an enemy's range stops short of it instead."""
    length = path_length(path)
    for gear in helm.open:
        if gear.cap and 0 < length - gear.cap < SNAP:
            return shortened(path, gear.cap)
    return outside_range(helm.world, helm.piece, path)


@traced
def _ranges(world: World, side: int) -> list[tuple[Shape, float]]:
    """The base of each armed model, with the range of its longest gun."""
    return [
        (base, reach)
        for piece, base in bases(world, side).items()
        if (reach := max((gun.zone.long for gun in barrels(world, piece)), default=0))
    ]


def outside_range(world: World, piece: str, path: Walk) -> Walk:
    end = Shape(path[-1], base_of(world, piece).radius)
    for base, reach in _ranges(world, 1 - side_of(world, piece)):
        if 0 <= (inside := reach - base.gap(end)) < SNAP:
            back = shortened(path, path_length(path) - inside - CONTACT)
            if base.gap(Shape(back[-1], end.radius)) > reach + TOLERANCE:
                return back
    return path
