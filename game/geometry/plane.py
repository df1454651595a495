"""Points and bearings. The y axis points down the table; bearings are degrees clockwise from the x axis."""

import math
from collections.abc import Sequence
from itertools import pairwise

Point = tuple[float, float]

# The one tie rule: whatever is within this of a limit is on it, and what is on a limit is in range, in arc or touching.
TOLERANCE = 1e-3

distance = math.dist


def bearing(start: Point, end: Point) -> float:
    return math.degrees(math.atan2(end[1] - start[1], end[0] - start[0]))


def turn(start: float, end: float) -> float:
    """The shortest rotation from one bearing to another: positive is clockwise."""
    return (end - start + 180) % 360 - 180


def step(start: Point, heading: float, length: float) -> Point:
    angle = math.radians(heading)
    return start[0] + length * math.cos(angle), start[1] + length * math.sin(angle)


def offset(origin: Point, facing: float, local: Point) -> Point:
    """The point that is `local[0]` ahead of a piece and `local[1]` to its right."""
    angle = math.radians(facing)
    cos, sin = math.cos(angle), math.sin(angle)
    return origin[0] + local[0] * cos - local[1] * sin, origin[1] + local[0] * sin + local[1] * cos


def between(start: Point, end: Point, share: float) -> Point:
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share


def middle(points: Sequence[Point]) -> Point:
    return sum(x for x, _ in points) / len(points), sum(y for _, y in points) / len(points)


def within_arc(pivot: Point, facing: float, width: float, point: Point) -> bool:
    if width >= 360 or distance(pivot, point) <= TOLERANCE:
        return True
    return abs(turn(facing, bearing(pivot, point))) <= width / 2 + TOLERANCE


def nearest_on_segment(point: Point, start: Point, end: Point) -> Point:
    dx, dy = end[0] - start[0], end[1] - start[1]
    squared = dx * dx + dy * dy
    share = ((point[0] - start[0]) * dx + (point[1] - start[1]) * dy) / squared if squared else 0.0
    if share <= 0:
        return start
    return end if share >= 1 else (start[0] + dx * share, start[1] + dy * share)


def distance_to_segment(point: Point, start: Point, end: Point) -> float:
    return distance(point, nearest_on_segment(point, start, end))


def crossing(start: Point, end: Point, a: Point, b: Point) -> float | None:
    """How far along start-end, from 0 to 1, it crosses a-b; None if it does not."""
    dx, dy, ex, ey = end[0] - start[0], end[1] - start[1], b[0] - a[0], b[1] - a[1]
    cross = dx * ey - dy * ex
    if not cross:
        return None
    ax, ay = a[0] - start[0], a[1] - start[1]
    share = (ax * ey - ay * ex) / cross
    return share if 0 <= share <= 1 and 0 <= (ax * dy - ay * dx) / cross <= 1 else None


def path_length(path: Sequence[Point]) -> float:
    return sum(distance(a, b) for a, b in pairwise(path))


def shortened(path: Sequence[Point], length: float) -> tuple[Point, ...]:
    """The first `length` of a path."""
    kept = [path[0]]
    for start, end in pairwise(path):
        if length <= 0:
            break
        leg = distance(start, end)
        kept.append(end if leg <= length else between(start, end, length / leg))
        length -= leg
    return tuple(kept)
