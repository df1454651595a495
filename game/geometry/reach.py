"""Everywhere that a round mover can get to, by routes that bend round barriers within its limits of turn.

The area is a union of fans of straight legs, each fan from a point that a legal route reaches. So it errs only by
leaving out slivers that no sampled bend finds.
"""

import math
from collections.abc import Generator, Iterator, Sequence

import numpy as np
import shapely
from msgspec import Struct
from shapely.geometry.base import BaseGeometry

from game.geometry.formations import Drag
from game.geometry.grids import Floats
from game.geometry.plane import TOLERANCE, Point, distance, step
from game.geometry.routes import Ground
from game.geometry.shapes import Shape
from game.slices import finished

_RAY_GAP = 3  # degrees between the legs of a fan
_BENDS = 8  # places to bend along the longest leg
_BEND_GAP = 15  # degrees between the legs that lead to another bend
_COST_STEPS = 80  # along a leg through slow ground
_FANS_A_SLICE = 5


class Gait(Struct, frozen=True):
    """A move from `least` to `most` long. It may make so many `turns` of up to `angle`, each after a `run_up`."""

    most: float
    least: float = 0
    turns: int | None = None  # None: as many as it likes
    angle: float = 45
    run_up: float = 0


class Mover(Struct, frozen=True):
    """A piece and the table as it finds it. It may pass through what is `taken`, but not stop there."""

    ground: Ground
    at: Point
    heading: float = 0
    drags: Sequence[Drag] = ()
    taken: Sequence[Shape] = ()
    shunned: Sequence[Shape] = ()  # ground that its centre may not cross
    backwards: bool = False  # it faces away from its heading


class Ending(Struct, frozen=True):
    """Where a route ends. It may still turn by `swing` either way."""

    at: Point
    heading: float
    swing: float


class _Bend(Struct, frozen=True):
    at: Point
    heading: float
    spent: float
    turns: int | None


class _Legs:
    """Measures straight legs over a mover's ground, many at a time."""

    def __init__(self, mover: Mover, most: float) -> None:
        ground, self.most = mover.ground, most
        near = [each.shape for each in ground.barriers if each.shape.distance_to(mover.at) <= most + ground.clearance]
        shunned = [shape for shape in mover.shunned if shape.distance_to(mover.at) <= most]
        grown = [*(_grown(shape, ground.clearance - TOLERANCE) for shape in near), *(s.polygon for s in shunned)]
        inset = ground.clearance - TOLERANCE
        table = shapely.box(inset, inset, ground.size[0] - inset, ground.size[1] - inset)
        self.free = table.difference(shapely.union_all(grown))
        self.drags = [drag for drag in mover.drags if drag.shape.distance_to(mover.at) <= most]
        rings = [shapely.get_coordinates(ring) for ring in shapely.get_rings(shapely.get_parts(self.free))]
        edges = np.concatenate([np.empty((0, 4)), *(np.hstack((ring[:-1], ring[1:])) for ring in rings)])
        lines = shapely.linestrings(edges.reshape(-1, 2, 2))
        self.edges = edges[shapely.dwithin(lines, shapely.Point(mover.at), most)]
        self.is_open = not grown and not self.drags

    def clear(self, at: Point, angles: Floats) -> Floats:
        """How far each leg runs before it meets a barrier or the table's edge."""
        dx, dy = np.cos(angles), np.sin(angles)
        ax, ay, bx, by = (self.edges - (*at, *at)).T[:, :, None]
        cross = dx * (by - ay) - dy * (bx - ax)
        with np.errstate(divide="ignore", invalid="ignore"):
            length, along = (ax * by - ay * bx) / cross, (ax * dy - ay * dx) / cross
        met: Floats = np.where((length >= 0) & (along >= 0) & (along <= 1), length, np.inf).min(0, initial=np.inf)
        return met

    def costs(self, at: Point, angles: Floats, lengths: Floats) -> Floats:
        """The running cost along each leg, in equal steps."""
        along = lengths[:, None] * np.linspace(0, 1, _COST_STEPS + 1)
        xs, ys = at[0] + np.cos(angles)[:, None] * along, at[1] + np.sin(angles)[:, None] * along
        factors, tolls = np.ones(along.shape), np.zeros((len(angles), _COST_STEPS))
        for drag in self.drags:
            if distance(at, drag.shape.at) <= lengths.max(initial=0) + drag.shape.radius:
                within = shapely.contains_xy(drag.shape.polygon, xs, ys)
                factors[within] = np.maximum(factors[within], drag.factor)
                tolls += drag.toll * (within[:, 1:] & ~within[:, :-1])
        steps = np.maximum(factors[:, 1:], factors[:, :-1]) * (lengths / _COST_STEPS)[:, None]
        running: Floats = (steps + tolls).cumsum(axis=1)
        return running

    def run(self, at: Point, angles: Floats, budget: float) -> Floats:
        """How far each leg can be taken."""
        lengths = np.minimum(self.clear(at, angles), budget)
        if self.drags:
            lengths *= (self.costs(at, angles, lengths) <= budget + TOLERANCE).mean(axis=1)
        return lengths


def _grown(shape: Shape, margin: float) -> BaseGeometry:
    """Its corners are on the true outline, so that a mover which starts by touching it is still outside."""
    if shape.corners:
        return shape.polygon.buffer(margin, 6)
    return shapely.Point(shape.at).buffer(shape.radius + margin, 8)


def reachable(mover: Mover, gait: Gait, passing: bool = False) -> Generator[None, None, BaseGeometry]:
    """Where its centre can end the move, or if `passing` where it can be at any time. Yields between slices."""
    legs = _Legs(mover, gait.most)
    least = 0 if passing or gait.turns is None else gait.least
    area: BaseGeometry = shapely.Polygon()
    if not gait.most or not shapely.intersects_xy(legs.free, *mover.at):
        return area
    seam, notch, known = gait.most / 150, gait.most / _BENDS, area
    bends = _corners(mover, gait, legs) if gait.turns is None else _bends(mover, gait, legs, least)
    for number, bend in enumerate(bends):
        # Unions are the cost, so a fan that adds less than a hair is left out.
        if not known.covers(fan := _fan(legs, bend, gait, least)):
            area |= fan
            known = area.simplify(seam / 2, preserve_topology=False).buffer(2 * seam, 1)
            shapely.prepare(known)
        if number % _FANS_A_SLICE == 0 or legs.drags:
            yield None
    # Closing the area by a hair heals the seams between fans, and by more the notches that they leave in a hole.
    area = area.simplify(seam / 10).buffer(seam, 2).buffer(-seam, 2)
    if least:
        yield None
        area |= area.buffer(notch, 4).buffer(-notch, 4) & shapely.Point(mover.at).buffer(least)
    area &= legs.free
    if not passing:
        area = area.difference(shapely.union_all([_grown(shape, mover.ground.clearance) for shape in mover.taken]))
    return area


def reachable_now(mover: Mover, gait: Gait) -> BaseGeometry:
    """`reachable` in one go."""
    return finished(reachable(mover, gait))


def beyond(area: BaseGeometry, nearer: Sequence[BaseGeometry]) -> BaseGeometry:
    """What an area adds to others, without the slivers along edges that they share."""
    if not nearer or area.is_empty:
        return area
    hair = math.sqrt(area.area) / 100
    return area.difference(shapely.union_all(nearer)).buffer(-hair, join_style="mitre").buffer(hair, join_style="mitre")


def endings(mover: Mover, gait: Gait) -> Iterator[Ending]:
    """A spread of the places where the move can end: the far ends of its routes, and the nearest."""
    if not gait.most:
        yield Ending(mover.at, mover.heading, _swing(gait.turns, gait))
        return
    legs = _Legs(mover, gait.most)
    if not shapely.intersects_xy(legs.free, *mover.at):
        return
    bends = [_Bend(mover.at, mover.heading, 0, gait.turns)]
    if gait.run_up:
        bends = [_Bend(mover.at, mover.heading, 0, 0), *_bends_along(legs, bends[0], gait, 0, [gait.run_up])]
    for bend in bends:
        limit = _swing(bend.turns, gait)
        offsets = np.linspace(-limit, limit, 2 * math.ceil(limit / 30) + 1)[: -1 if limit == 180 else None]
        runs = legs.run(bend.at, np.radians(bend.heading + offsets), gait.most - bend.spent)
        for off, run in zip(offsets.tolist(), runs.tolist(), strict=True):
            left = None if bend.turns is None else bend.turns - _turns_for(off, gait)
            nearest = max(0, gait.least - bend.spent) + gait.most / 100
            for length in (run - gait.most / 100, *([nearest] if gait.least else [])):
                end = Shape(step(bend.at, bend.heading + off, length), mover.ground.clearance)
                if nearest <= length < run and not any(map(end.overlaps, mover.taken)):
                    yield Ending(end.at, bend.heading + off, _swing(left, gait))


def _swing(turns: int | None, gait: Gait) -> float:
    """How far it may turn at one spot. Where each turn needs a run-up, that is one turn's worth."""
    return 180 if turns is None else min(180, (min(1, turns) if gait.run_up else turns) * gait.angle)


def _turns_for(angle: float, gait: Gait) -> int:
    return math.ceil(abs(angle) / gait.angle - 1e-9)


def _fan(legs: _Legs, bend: _Bend, gait: Gait, least: float) -> BaseGeometry:
    limit = _swing(bend.turns, gait) or 0.1
    angles = np.radians(bend.heading + np.linspace(-limit, limit, 2 * math.ceil(limit / _RAY_GAP) + 1))
    runs = legs.run(bend.at, angles, gait.most - bend.spent)
    # Between a long leg and a short one lies the edge of a shadow, so only the shorter is trusted there.
    shorter = np.minimum(runs[:-1], runs[1:])
    jumps = abs(np.diff(runs)) > shorter / 4
    outer = np.column_stack((np.where(jumps, shorter, runs[:-1]), np.where(jumps, shorter, runs[1:]))).ravel()
    ways = np.column_stack((np.cos(angles), np.sin(angles))).repeat(2, axis=0)[1:-1]
    rim = bend.at + ways * outer[:, None]
    fan = shapely.Polygon(rim if limit == 180 else np.vstack((rim, bend.at))).buffer(0)
    return fan.difference(shapely.Point(bend.at).buffer(least - bend.spent, 16)) if least > bend.spent else fan


def _bends(mover: Mover, gait: Gait, legs: _Legs, least: float) -> Iterator[_Bend]:
    """Points from which to make the last turn. With only a few turns, the best place for one is seldom a corner."""
    start = _Bend(mover.at, mover.heading, 0, gait.turns)
    stride = gait.most / _BENDS
    ahead = list(_bends_along(legs, start, gait, 0, np.arange(gait.run_up, gait.most, stride / 2).tolist()))
    yield _Bend(mover.at, mover.heading, 0, 0)
    if legs.is_open and not least:
        yield from ahead[:1]
        return
    yield from ahead
    waiting, seen = ahead[::2], set()
    for bend in waiting:
        limit = _swing((bend.turns or 1) - 1, gait)
        for off in np.linspace(-limit, limit, 2 * math.ceil(limit / _BEND_GAP) + 1).tolist():
            lengths = np.arange(gait.run_up or stride, gait.most - bend.spent, stride).tolist()
            for later in _bends_along(legs, bend, gait, off, lengths) if off else ():
                cell = (round(later.at[0] / stride), round(later.at[1] / stride), round(later.heading), later.turns)
                if cell not in seen:
                    seen.add(cell)
                    waiting.append(later)
                    yield later


def _bends_along(legs: _Legs, bend: _Bend, gait: Gait, off: float, lengths: Sequence[float]) -> Iterator[_Bend]:
    heading = bend.heading + off
    turns = None if bend.turns is None else bend.turns - _turns_for(off, gait)
    angle = np.radians([heading])
    run = legs.run(bend.at, angle, gait.most - bend.spent)[0]
    for length in lengths:
        if length < run or not length:
            cost = float(legs.costs(bend.at, angle, np.array([length]))[0, -1]) if legs.drags else length
            yield _Bend(step(bend.at, heading, length), heading, bend.spent + cost, turns)


def _corners(mover: Mover, gait: Gait, legs: _Legs) -> Iterator[_Bend]:
    """The corners of barriers and the edges of slow ground, each by its cheapest route: Dijkstra's search."""
    berth = gait.most / 200
    outlines = [legs.free.buffer(-3 * berth, 1, join_style="mitre").simplify(2 * berth)] if len(legs.edges) else []
    outlines += [drag.shape.polygon.buffer(berth, 1).segmentize(gait.most / 6) for drag in legs.drags]
    points = np.vstack((mover.at, shapely.get_coordinates(outlines)))
    points = points[(np.hypot(*(points - mover.at).T) < gait.most) & shapely.intersects_xy(legs.free, *points.T)]
    spent, waiting = np.full(len(points), float(gait.most)), np.ones(len(points), np.bool_)
    spent[0] = 0
    while (costs := np.where(waiting, spent, gait.most)).min() < gait.most:
        here = int(costs.argmin())
        at, waiting[here] = (float(points[here, 0]), float(points[here, 1])), False
        yield _Bend(at, 0, float(spent[here]), None)
        dx, dy = (points - at).T
        lengths, angles = np.hypot(dx, dy), np.arctan2(dy, dx)
        near = np.flatnonzero(waiting & (spent[here] + lengths < spent))
        near = near[legs.clear(at, angles[near]) >= lengths[near]]
        cost = legs.costs(at, angles[near], lengths[near])[:, -1] if legs.drags else lengths[near]
        spent[near] = np.minimum(spent[near], spent[here] + cost)
