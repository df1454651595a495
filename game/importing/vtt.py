"""A Universal VTT file: its picture, and its walls and doors in cells from the picture's top left corner."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import shapely
from msgspec import Meta, Struct

from game.content.errors import ContentError
from game.content.pictures import decoded_picture, packed
from game.geometry.plane import Point
from game.importing.sources import Tree, shaped
from game.limits import MOST_WALL_POINTS

Cells = Annotated[float, Meta(ge=-1e6, le=1e6)]
_STRETCH = 0.03  # how far the picture's shape may differ from the grid's


class _Point(Struct):
    x: Cells
    y: Cells


class _Resolution(Struct):
    map_size: _Point
    map_origin: _Point | None = None


class _Portal(Struct):
    bounds: Annotated[tuple[_Point, ...], Meta(min_length=2, max_length=2)]
    closed: bool = True


class _File(Struct):
    resolution: _Resolution
    line_of_sight: list[list[_Point]] | None = None
    objects_line_of_sight: list[list[_Point]] | None = None
    portals: list[_Portal] | None = None
    lights: list[Any] | None = None
    image: str | None = None


class Door(Struct, frozen=True):
    ends: tuple[Point, Point]
    closed: bool


class Map(Struct, frozen=True):
    """Only what has a point on the map. `objects` block as walls do."""

    cells: Point
    walls: tuple[tuple[Point, ...], ...]
    objects: tuple[tuple[Point, ...], ...]
    doors: tuple[Door, ...]
    picture: str
    warnings: tuple[str, ...]


def is_map(tree: Tree) -> bool:
    return "resolution" in tree or "line_of_sight" in tree


def map_from(tree: Tree, path: Path) -> Map:
    file = shaped(tree, _File, path)
    size, origin = file.resolution.map_size, file.resolution.map_origin or _Point(0, 0)
    if min(size.x, size.y) < 1:
        raise ContentError("a map is at least one cell each way", path, ("resolution", "map_size"))
    walls, objects, portals = file.line_of_sight or [], file.objects_line_of_sight or [], file.portals or []
    if sum(map(len, walls + objects)) + 2 * len(portals) > MOST_WALL_POINTS:
        raise ContentError(f"too large: a map's walls and doors may have {MOST_WALL_POINTS:,} points", path)
    frame = shapely.box(0, 0, size.x, size.y)

    def on_map(lines: list[list[_Point]]) -> Iterator[tuple[Point, ...]]:
        for line in filter(None, lines):
            points = tuple((point.x - origin.x, point.y - origin.y) for point in line)
            if frame.intersects(shapely.LineString(points) if len(set(points)) > 1 else shapely.Point(points[0])):
                yield points

    doors = [Door((a, b), portal.closed) for portal in portals for a, b in on_map([list(portal.bounds)])]
    kept = tuple(on_map(walls)), tuple(on_map(objects))
    picture, warnings = _picture(file, path)
    lost = len(walls) + len(objects) - sum(map(len, kept)), len(portals) - len(doors)
    if any(lost):
        warnings.append(f"Left out, because they lie off the map: {lost[0]} of its walls and {lost[1]} of its doors.")
    if file.lights:
        warnings.append(f"Lights are not played, and the map has {len(file.lights)}.")
    return Map((size.x, size.y), *kept, tuple(doors), picture, tuple(warnings))


def _picture(file: _File, path: Path) -> tuple[str, list[str]]:
    if not file.image:
        return "", ["The map has no picture, so its walls stand on plain ground."]
    try:
        picture, size = decoded_picture(file.image), file.resolution.map_size
    except ContentError as error:
        raise ContentError(error.cause, path, ("image",)) from None
    stretched = abs(picture.width / picture.height * size.y / size.x - 1) > _STRETCH
    return packed(picture), ["The picture is not the shape of the grid, so it is stretched to fit."] * stretched
