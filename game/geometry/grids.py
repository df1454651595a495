"""Sight and arcs for many points at once. These give the verdicts of `FireZone.judge` and `Obstacle.hides`."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
import shapely
from msgspec import Struct
from numpy.typing import NDArray

from game.geometry.arcs import FireZone
from game.geometry.havens import Haven, Screen
from game.geometry.plane import TOLERANCE, Point, bearing, distance, turn
from game.geometry.shapes import Shape, polygon
from game.geometry.sight import Obstacle
from game.geometry.thickets import Thicket

Floats = NDArray[np.float64]
Truths = NDArray[np.bool_]
Indexes = NDArray[np.intp]

SPOT = Shape((0, 0), 0)  # a target of no width
_BEARINGS = 2**14  # few enough for 16-bit keys, which numpy sorts by radix


class Grid(Struct, frozen=True):
    """Square cells from the table's top left corner. Its arrays are indexed [row, column]."""

    cell: float
    columns: int
    rows: int

    @classmethod
    def over(cls, size: Point, cell: float) -> "Grid":
        return cls(cell, math.ceil(size[0] / cell - 1e-9), math.ceil(size[1] / cell - 1e-9))

    def zeros(self) -> Floats:
        return np.zeros((self.rows, self.columns))

    def index(self, point: Point) -> tuple[int, int] | None:
        row, column = math.floor(point[1] / self.cell), math.floor(point[0] / self.cell)
        return (row, column) if 0 <= row < self.rows and 0 <= column < self.columns else None

    def around(self, at: Point, reach: float) -> tuple[tuple[slice, slice], Floats, Floats]:
        """The block of cells that holds all within `reach` of a point, and their centres' x and y."""
        columns, rows = (
            slice(*(min(most, max(0, int((middle + way * reach) // self.cell) + (way > 0))) for way in (-1, 1)))
            for middle, most in zip(at, (self.columns, self.rows), strict=True)
        )
        xs, ys = np.meshgrid(*((np.arange(span.start, span.stop) + 0.5) * self.cell for span in (columns, rows)))
        return (rows, columns), xs, ys


def distances(shape: Shape, xs: Floats, ys: Floats) -> Floats:
    """`Shape.distance_to` for each point."""
    if not shape.corners:
        return np.sqrt((xs - shape.at[0]) ** 2 + (ys - shape.at[1]) ** 2) - shape.radius
    nearest = np.full(xs.shape, np.inf)
    for dx, dy in _from_edges(shape, xs, ys):
        np.minimum(nearest, dx * dx + dy * dy, out=nearest)
    signed: Floats = np.where(shapely.contains_xy(shape.polygon, xs, ys), -1, 1) * np.sqrt(nearest)
    return signed


def _from_edges(shape: Shape, xs: Floats, ys: Floats) -> Iterator[tuple[Floats, Floats]]:
    """For each edge, the way from its nearest point to each of these."""
    for (ax, ay), (bx, by) in shape.edges():
        dx, dy, px, py = bx - ax, by - ay, xs - ax, ys - ay
        share = ((px * dx + py * dy) / (dx * dx + dy * dy or 1)).clip(0, 1)
        yield px - share * dx, py - share * dy


def inside(shape: Shape, xs: Floats, ys: Floats) -> Truths:
    """Whether each point is in the shape or on its edge."""
    found: Truths = (xs - shape.at[0]) ** 2 + (ys - shape.at[1]) ** 2 <= (shape.radius + TOLERANCE) ** 2
    if shape.corners and found.any():
        found[found] = distances(shape, xs[found], ys[found]) <= TOLERANCE
    return found


def blockers(
    obstacles: Sequence[Obstacle], eye: Point, eye_height: float, xs: Floats, ys: Floats, target_height: float
) -> Indexes:
    """For each point of two flat arrays, the index of its `first_blocker`, or -1.

    The points are sorted by bearing, so that an obstacle need only try the run of them that lies in its direction.
    """
    found = np.full(xs.shape, -1, np.intp)
    if not xs.size:
        return found
    dx, dy = xs - eye[0], ys - eye[1]
    farthest = math.sqrt((dx * dx + dy * dy).max())
    near = [
        (index, obstacle)
        for index, obstacle in enumerate(obstacles)
        if obstacle.height > min(eye_height, target_height)
        and distance(eye, obstacle.shape.at) - obstacle.shape.radius <= farthest
    ]
    if not near:
        return found
    keys = ((np.arctan2(dy, dx) + math.pi) * (_BEARINGS / math.tau)).astype(np.uint16) % _BEARINGS
    order = np.argsort(keys, kind="stable")
    starts = np.concatenate(([0], np.bincount(keys, minlength=_BEARINGS).cumsum()))
    for index, obstacle in reversed(near):
        first, last = _bearings_of(obstacle.shape, eye)
        if first <= last:
            run = order[starts[first] : starts[last + 1]]
        else:
            run = np.concatenate((order[starts[first] :], order[: starts[last + 1]]))
        if run.size:
            found[run[_hides(obstacle, eye, eye_height, xs[run], ys[run], target_height)]] = index
    return found


def _hides(obstacle: Obstacle, eye: Point, eye_height: float, xs: Floats, ys: Floats, height: float) -> Truths:
    """`obstacle.hides` for each point. A kind with rules of sight that are not known here is asked point by point."""
    if isinstance(obstacle, Haven):
        return inside(obstacle.shape, xs, ys)
    if type(obstacle).hides not in (Obstacle.hides, Thicket.hides, Screen.hides):
        points = zip(xs.tolist(), ys.tolist(), strict=True)
        return np.array([obstacle.hides(eye, eye_height, point, height) for point in points], np.bool_)
    dx, dy, hidden = xs - eye[0], ys - eye[1], np.zeros(xs.shape, np.bool_)
    if obstacle.shape.distance_to(eye) > TOLERANCE:
        hidden = _below_top(obstacle, eye, eye_height, dx, dy, height)
        hidden[hidden] = ~inside(obstacle.shape, xs[hidden], ys[hidden])
    if isinstance(obstacle, Thicket) and obstacle.smothers(eye_height, height):
        hidden |= _depths(obstacle.shape, eye, dx, dy) > obstacle.depth + TOLERANCE
    if isinstance(obstacle, Screen):
        hidden[hidden] = inside(obstacle.guards, xs[hidden], ys[hidden])
    return hidden


def _depths(shape: Shape, eye: Point, dx: Floats, dy: Floats) -> Floats:
    """How much of each sight line lies inside a polygon: every way out counts for it, and every way in against."""
    edges = np.array(list(shape.edges()))
    ex, ey = (edges[:, 1] - edges[:, 0]).T[:, :, None]
    ax, ay = (edges[:, 0] - eye).T[:, :, None]
    cross = dx * ey - dy * ex
    with np.errstate(divide="ignore", invalid="ignore"):
        share, along = (ax * ey - ay * ex) / cross, (ax * dy - ay * dx) / cross
        crossed = np.where((share >= 0) & (along >= 0) & (along < 1), np.sign(cross) * np.minimum(share, 1), 0)
    depths: Floats = np.abs(crossed.sum(axis=0)) * np.hypot(dx, dy)
    return depths


def _bearings_of(shape: Shape, eye: Point) -> tuple[int, int]:
    """The first and last sort key that a polygon spans, with one to spare each way."""
    swept = [bearing(eye, shape.corners[0])]
    for corner in (*shape.corners[1:], shape.corners[0]):
        swept.append(swept[-1] + turn(swept[-1], bearing(eye, corner)))
    if max(swept) - min(swept) > 359:
        return 0, _BEARINGS - 1
    first, last = (math.floor((angle + 180) * _BEARINGS / 360) for angle in (min(swept), max(swept)))
    return (first - 1) % _BEARINGS, (last + 1) % _BEARINGS


def _below_top(obstacle: Obstacle, eye: Point, eye_height: float, dx: Floats, dy: Floats, height: float) -> Truths:
    """Whether each sight line crosses an edge lower than the obstacle's top. The sums are those of `crossing`."""
    edges = np.array(list(obstacle.shape.edges()))
    ex, ey = (edges[:, 1] - edges[:, 0]).T[:, :, None]
    ax, ay = (edges[:, 0] - eye).T[:, :, None]
    cross = dx * ey - dy * ex
    with np.errstate(divide="ignore", invalid="ignore"):
        share, along = (ax * ey - ay * ex) / cross, (ax * dy - ay * dx) / cross
        low = eye_height + share * (height - eye_height) < obstacle.height
    hidden: Truths = (low & (share >= 0) & (share <= 1) & (along >= 0) & (along <= 1)).any(axis=0)
    return hidden


def gaps(base: Shape, target: Shape, xs: Floats, ys: Floats) -> Floats:
    """The range from a base to a target, drawn about the origin, when it is put on each point. Hulls are convex."""
    if target.corners:
        sums = [(x - tx, y - ty) for x, y in base.corners or (base.at,) for tx, ty in target.corners]
        outline = shapely.MultiPoint(sums).convex_hull
        apart = distances(polygon([(x, y) for x, y in shapely.get_coordinates(outline)[:-1].tolist()]), xs, ys)
        apart -= 0 if base.corners else base.radius
    else:
        apart = distances(base, xs, ys) - target.radius
    return np.maximum(0, apart)


def may_shoot(
    zone: FireZone, xs: Floats, ys: Floats, target_height: float, obstacles: Sequence[Obstacle], target: Shape = SPOT
) -> Truths:
    """Whether `zone.judge` allows a target, drawn about the origin, when it is put on each point."""
    target = zone.measured(target)
    allowed, ranges = np.zeros(xs.size, np.bool_), gaps(zone.base, target, xs, ys).ravel()
    waiting = np.flatnonzero((ranges <= zone.long + TOLERANCE) & (ranges >= zone.minimum - TOLERANCE))
    for flank in range(len(target.flanks(zone.pivot))):
        x, y = _flank(target, flank, zone.pivot, xs.ravel()[waiting], ys.ravel()[waiting])
        seen = _in_arc(zone, x, y)
        seen[seen] = blockers(obstacles, zone.pivot, zone.height, x[seen], y[seen], target_height) < 0
        allowed[waiting[seen]] = True
        waiting = waiting[~seen]
    return allowed.reshape(xs.shape)


def _flank(target: Shape, index: int, viewer: Point, xs: Floats, ys: Floats) -> tuple[Floats, Floats]:
    """One of `Shape.flanks`, for a target on each point."""
    if index == 0:
        return xs, ys
    if not target.corners:
        towards = np.arctan2(viewer[1] - ys, viewer[0] - xs) + math.radians((0, 90, -90)[index - 1])
        return xs + target.radius * np.cos(towards), ys + target.radius * np.sin(towards)
    if index > 1:
        return xs + target.corners[index - 2][0], ys + target.corners[index - 2][1]
    misses = np.array(list(_from_edges(target, viewer[0] - xs, viewer[1] - ys)))
    nearest = misses[(misses**2).sum(axis=1).argmin(axis=0), :, np.arange(len(xs))]
    return viewer[0] - nearest[:, 0], viewer[1] - nearest[:, 1]


def _in_arc(zone: FireZone, xs: Floats, ys: Floats) -> Truths:
    if zone.width >= 360:
        return np.ones(xs.shape, np.bool_)
    dx, dy, facing = xs - zone.pivot[0], ys - zone.pivot[1], math.radians(zone.facing)
    length = np.sqrt(dx * dx + dy * dy)
    ahead = dx * math.cos(facing) + dy * math.sin(facing)
    within: Truths = (ahead >= length * math.cos(math.radians(zone.width / 2 + TOLERANCE))) | (length <= TOLERANCE)
    return within
