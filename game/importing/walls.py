"""A map's lines, which have no thickness, as terrain."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

import shapely
from shapely.geometry.base import BaseGeometry

from game.engine.hooks.drafting import DOOR, DOORWAY, PARTITION
from game.engine.setup import Feature
from game.geometry.plane import Point, bearing, between, distance, step, turn
from game.importing.vtt import Map
from game.limits import MOST_POLYGON_POINTS, MOST_TERRAIN

# In inches.
_THICKNESS, _DOOR_THICKNESS, _STRAY = 0.2, 0.28, 0.08
_RUNS = (1, 2, 4, 8, 16, 32)  # straight pieces in one feature: one is best, since a convex shape is quickest
_ROOM = MOST_TERRAIN - 50  # the rest are the player's to add
_COMFORTABLE = 400  # features
_IN_LINE = 30  # degrees
Line = Sequence[Point]


def terrain_of(plan: Map, cell: float, inch: float, doorway: float) -> tuple[list[Feature], list[str]]:
    """With the map's corner at the origin, and warnings. `cell`, `inch` and `doorway` are in the table's unit."""

    def scaled(line: Line) -> list[Point]:
        return [(x * cell, y * cell) for x, y in line]

    frame = shapely.box(0, 0, *scaled([plan.cells])[0])
    doors, gaps, warnings = [], [], []
    for door in plan.doors[: _ROOM // 2]:
        for a, b in _lines(_joined([scaled(door.ends)]).intersection(frame)):
            if distance(a, b) < doorway:
                centre, along = between(a, b, 0.5), bearing(a, b)
                a, b = step(centre, along + 180, doorway / 2), step(centre, along, doorway / 2)
                gaps.append((a, b))
            outline = _outline(shapely.LineString((a, b)).buffer(_DOOR_THICKNESS * inch / 2, cap_style="flat"))
            name = "a closed door (stand beside it to open it)" if door.closed else "an open door"
            doors.append(Feature(kind=DOOR if door.closed else DOORWAY, name=name, outline=outline))
    if gaps:
        warnings.append(f"{len(gaps)} of its doors are widened, so that a model on foot fits through.")
    if len(plan.doors) > _ROOM // 2:
        warnings.append(f"Only the first {_ROOM // 2} doors are kept, and the rest are open gaps.")
    drawn = _joined([scaled(line) for line in (*plan.walls, *plan.objects)]).intersection(frame)
    lines = _lines(shapely.line_merge(shapely.unary_union(drawn)).simplify(_STRAY * inch)) if drawn.length else []
    lines = _opened(lines, gaps, _THICKNESS * inch) if gaps and lines else lines
    room = _ROOM - len(doors)
    run = next((run for run in _RUNS if sum(-((1 - len(line)) // run) for line in lines) <= _COMFORTABLE), _RUNS[-1])
    pieces = [line[start : start + run + 1] for line in lines for start in range(0, len(line) - 1, run)]
    walls = sorted((it for piece in pieces for it in _thickened(piece, _THICKNESS * inch)), key=lambda it: -it.area)
    if len(walls) > room:
        warnings.append(f"The {len(walls) - room} shortest walls are left out: a table has room for {room}.")
    return [*(Feature(kind=PARTITION, outline=_outline(wall)) for wall in walls[:room]), *doors], warnings


def _joined(lines: Sequence[Line]) -> BaseGeometry:
    return shapely.MultiLineString([line for line in lines if len(set(line)) > 1])


def _lines(geometry: BaseGeometry) -> list[list[Point]]:
    parts = (shapely.get_coordinates(part).tolist() for part in shapely.get_parts(geometry) if part.length > 1e-3)
    return [[(x, y) for (x, y), _ in groupby(part)] for part in parts]


def _opened(lines: Sequence[Line], gaps: Sequence[tuple[Point, Point]], thickness: float) -> list[list[Point]]:
    """Walls that run on from a widened door are cut back. Those across its ends stay, or a room would leak."""
    cuts = [shapely.LineString(gap).buffer(thickness, cap_style="flat") for gap in gaps]
    near, kept = shapely.STRtree(cuts), []
    for a, b in (edge for line in lines for edge in pairwise(line)):
        wall: BaseGeometry = shapely.LineString((a, b))
        for index in near.query(wall).tolist():
            if abs(abs(turn(bearing(a, b), bearing(*gaps[index]))) - 90) > 90 - _IN_LINE:
                wall = wall.difference(cuts[index])
        kept += _lines(wall)
    return _lines(shapely.line_merge(_joined(kept)))


def _thickened(line: Line, thickness: float) -> Iterator[BaseGeometry]:
    """Square ends overlap at a corner, and leave no chink. An outline cannot have a hole, so a loop is halved."""
    shape = shapely.LineString(line).buffer(thickness / 2, cap_style="square", join_style="mitre", mitre_limit=2)
    if len(line) == 2 or _is_plain(shape, line):
        yield shape
    else:
        yield from _thickened(line[: len(line) // 2 + 1], thickness)
        yield from _thickened(line[len(line) // 2 :], thickness)


def _is_plain(shape: BaseGeometry, line: Line) -> bool:
    """Whether it makes an outline that covers the whole line, and that no rounding can make cross itself."""
    if not isinstance(shape, shapely.Polygon) or shape.interiors or len(shape.exterior.coords) > MOST_POLYGON_POINTS:
        return False
    return bool(shape.minimum_clearance > 0.005 and shape.covers(shapely.LineString(line)))


def _outline(shape: BaseGeometry) -> tuple[Point, ...]:
    return tuple((round(x, 3), round(y, 3)) for x, y in shapely.get_coordinates(shape)[:-1].tolist())
