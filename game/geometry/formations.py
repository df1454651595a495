"""Moving models on foot: ground that slows them, a squad that files and re-forms, and coherency."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import pairwise

from msgspec import Struct

from game.geometry.plane import (
    TOLERANCE,
    Point,
    bearing,
    between,
    crossing,
    distance,
    distance_to_segment,
    offset,
    path_length,
    shortened,
    step,
)
from game.geometry.routes import BERTH, Ground
from game.geometry.shapes import Shape

Walk = tuple[Point, ...]


class Drag(Struct, frozen=True):
    """A polygon in which each unit of length costs `factor`, and which costs `toll` to enter."""

    shape: Shape
    factor: float = 1
    toll: float = 0


def stretches(path: Sequence[Point], drags: Sequence[Drag]) -> Iterator[tuple[float, float, float]]:
    """A path in parts of even going: each part's length, its factor and the toll at its start."""
    inside = [drag for drag in drags if drag.shape.contains(path[0])]
    for start, end in pairwise(path):
        near = [drag for drag in drags if distance_to_segment(drag.shape.at, start, end) <= drag.shape.radius]
        cuts = {crossing(start, end, a, b) or 0.0 for drag in near for a, b in drag.shape.edges()}
        for first, last in pairwise(sorted(cuts | {0.0, 1.0})):
            here = [drag for drag in near if drag.shape.contains(between(start, end, (first + last) / 2))]
            toll = sum(drag.toll for drag in here if drag not in inside)
            yield distance(start, end) * (last - first), max((drag.factor for drag in here), default=1), toll
            inside = here


def cost(path: Sequence[Point], drags: Sequence[Drag]) -> float:
    return sum(length * factor + toll for length, factor, toll in stretches(path, drags))


def affordable(path: Sequence[Point], drags: Sequence[Drag], budget: float) -> Walk:
    walked = 0.0
    for length, factor, toll in stretches(path, drags):
        if toll > budget:
            return shortened(path, walked - TOLERANCE)
        budget -= toll
        if length * factor > budget:
            return shortened(path, walked + budget / factor)
        walked, budget = walked + length, budget - length * factor
    return tuple(path)


def find_way(ground: Ground, start: Point, waypoints: Sequence[Point], limit: float = math.inf) -> Walk:
    """Round obstacles to each waypoint in turn; where there is no way, straight at it for as far as is clear."""
    path: Walk = (start,)
    for waypoint in map(partial(_onto_table, ground), waypoints):
        if distance(path[-1], waypoint) > TOLERANCE:
            leg = ground.route(path[-1], waypoint, limit) or ground.clear_part((path[-1], waypoint))
            path += leg[1:]
    return path


def _onto_table(ground: Ground, point: Point) -> Point:
    x, y = (min(max(point[axis], ground.clearance), ground.size[axis] - ground.clearance) for axis in (0, 1))
    return x, y


def eased_clear(ground: Ground, point: Point) -> Point:
    """A point beside an obstacle, moved out until the mover fits. One inside an obstacle, or in a crack, stays put."""
    eased = _onto_table(ground, point)
    for _ in range(3):
        barrier = ground.blocker((eased, eased))
        if barrier is None:
            return eased
        if barrier.shape.distance_to(eased) <= TOLERANCE:
            break
        edge = barrier.shape.nearest_edge(eased)
        eased = _onto_table(ground, step(edge, bearing(edge, eased), ground.clearance + 2 * BERTH))
    return point


class Going(Struct, frozen=True):
    """The table as a squad finds it. It may walk through what is `taken`, but not stop there."""

    ground: Ground
    drags: Sequence[Drag]
    taken: Sequence[Shape]

    def is_free(self, base: Shape) -> bool:
        return self.ground.is_clear((base.at, base.at)) and not any(base.overlaps(other) for other in self.taken)

    def march(
        self, bases: Mapping[str, Shape], waypoints: Mapping[str, Sequence[Point]], budget: float
    ) -> dict[str, Walk]:
        """Each model goes as far along its waypoints as it can pay for and find room, in the order given."""
        standing = dict(bases)
        result: dict[str, Walk] = {model: (base.at,) for model, base in bases.items()}
        for model, points in waypoints.items():
            base = standing.pop(model)
            limit = 2 * (budget + path_length((base.at, *points)))
            walk = affordable(find_way(self.ground, base.at, points, limit), self.drags, budget)
            others = [*self.taken, *standing.values()]
            while len(walk) > 1 and any(map(Shape(walk[-1], base.radius).overlaps, others)):
                walk = shortened(walk, path_length(walk) - base.radius / 2)
            standing[model], result[model] = Shape(walk[-1], base.radius), walk
        return result


def huddle(centre: Point, count: int, spacing: float, fits: Callable[[Point], bool], rings: int = 6) -> list[Point]:
    """Up to `count` spots on a honeycomb, nearest to the centre first."""
    spots: list[Point] = []
    for ring in range(rings + 1):
        corners = [step(centre, 60 * corner, ring * spacing) for corner in range(7)]
        around = [between(a, b, part / ring) for a, b in pairwise(corners) for part in range(ring)] or [centre]
        for spot in around:
            if fits(spot):
                spots.append(spot)
                if len(spots) == count:
                    return spots
    return spots


def ranks(centre: Point, facing: float, count: int, spacing: float, width: int = 5) -> list[Point]:
    """A block `width` wide, front rank first."""
    width = min(width, count)
    depth = math.ceil(count / width)
    places = (divmod(index, width) for index in range(count))
    return [
        offset(centre, facing, (((depth - 1) / 2 - rank) * spacing, (file - (width - 1) / 2) * spacing))
        for rank, file in places
    ]


def nearest_room(start: Point, stride: float, fits: Callable[[Point], bool], reach: float) -> Point | None:
    """The closest point that fits, trying rings `stride` apart."""
    for ring in range(math.ceil(reach / stride) + 1):
        count = min(36, 6 * ring) or 1
        for part in range(count):
            if fits(spot := step(start, 360 * part / count, ring * stride)):
                return spot
    return None


def clumps(bases: Sequence[Shape], gap: float) -> list[list[Shape]]:
    """The chains of bases no more than `gap` apart, largest first."""
    left, found = list(bases), []
    while left:
        clump = [left.pop()]
        for base in clump:
            linked = [other for other in left if base.within(other, gap)]
            left = [other for other in left if other not in linked]
            clump += linked
        found.append(clump)
    return sorted(found, key=len, reverse=True)
