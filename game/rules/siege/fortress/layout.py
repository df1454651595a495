"""The shape of the fortress: what is within it, what bars the way, and where its keyholes are."""

from collections.abc import Iterator

from msgspec import Struct

from game.engine.components import name_of
from game.engine.world import World, derived
from game.geometry.plane import Point, between, crossing, distance, distance_to_segment, nearest_on_segment, offset
from game.geometry.shapes import Shape, rectangle
from game.geometry.sight import Obstacle
from game.rules.siege.components import DEFENDER, Post, Section
from game.rules.siege.models import Body

FLOOR_HEIGHT = 3
GATE_POST = 3  # each side of the doorway
KEYHOLE_ARC = 120


class Keyhole(Struct, frozen=True):
    """`mouth` is just outside the section's face, and `throat` just behind its back."""

    section: str
    number: int
    mouth: Point
    throat: Point
    facing: float
    height: float  # of its floor


@derived(Section)
def standing(world: World) -> dict[str, Section]:
    return {key: section for key, section in world.each(Section) if not section.fallen}


def section_at(world: World, point: Point) -> str:
    """The standing section, if any, whose top is over this point."""
    return next((key for key, section in standing(world).items() if section.shape.contains(point)), "")


def gates(world: World) -> dict[str, Section]:
    return {key: section for key, section in standing(world).items() if section.kind == "gate"}


def doorway(gate: Section) -> Shape:
    return rectangle(gate.shape.at, gate.thickness, gate.length - 2 * GATE_POST, gate.facing)


@derived(Section)
def walls(world: World) -> tuple[Obstacle, ...]:
    """The masonry that blocks movement and sight. An open gate is only its two posts."""
    parts = []
    for key, section in standing(world).items():
        shapes = [section.shape]
        if section.open:
            aside = (section.length - GATE_POST) / 2
            spots = (offset(section.shape.at, section.facing, (0, side * aside)) for side in (-1, 1))
            shapes = [rectangle(at, section.thickness, GATE_POST, section.facing) for at in spots]
        parts += [Obstacle(key, name_of(world, key), shape, section.height) for shape in shapes]
    return tuple(parts)


def bounds(world: World) -> tuple[float, float, float, float]:
    """The fortress area: its courtyard, out to the outer face of its walls."""
    return world.setup.scenario.armies[DEFENDER].zone


def area(world: World) -> Shape:
    left, top, right, bottom = bounds(world)
    return rectangle(((left + right) / 2, (top + bottom) / 2), right - left, bottom - top)


def is_within(world: World, point: Point) -> bool:
    left, top, right, bottom = bounds(world)
    return left <= point[0] <= right and top <= point[1] <= bottom


def in_fortress(world: World, body: Body) -> bool:
    """A unit is within the fortress if it is posted there, or at least half of its models are in the area."""
    inside = sum(is_within(world, base.at) for base in body.bases.values())
    return 2 * inside >= len(body.bases) or world.has(body.group, Post)


def gap_to_fortress(world: World, shape: Shape) -> float:
    return min(shape.gap(section.shape) for _, section in world.each(Section))


def first_wall(world: World, start: Point, end: Point) -> tuple[str, Point] | None:
    """The first section that a line meets, and where."""
    met = [
        (share, wall.id)
        for wall in walls(world)
        if distance_to_segment(wall.shape.at, start, end) <= wall.shape.radius
        for a, b in wall.shape.edges()
        if (share := crossing(start, end, a, b)) is not None
    ]
    if not met:
        return None
    share, key = min(met)
    return key, between(start, end, share)


def impact_on(section: Section, source: Point, wish: Point | None = None) -> Point:
    """Where a shot from `source` towards a point of the section meets its face, a hair short of the stone."""
    if wish is None or not section.shape.contains(wish):
        ends = [offset(section.shape.at, section.facing, (0, side * (section.length / 2 - 2))) for side in (-1, 1)]
        wish = nearest_on_segment(wish or source, *ends)
        outer, inner = (offset(wish, section.facing, (side * (section.thickness / 2 - 0.01), 0)) for side in (1, -1))
        wish = min(outer, inner, key=lambda point: distance(point, source))
    shares = [share for a, b in section.shape.edges() if (share := crossing(source, wish, a, b)) is not None]
    return between(source, wish, min(shares) - 0.03 / distance(source, wish)) if shares else wish


def face(section: Section, outer: bool, gap: float, along: float = 0) -> Point:
    """A point `gap` clear of the outer or the inner face."""
    return offset(section.shape.at, section.facing, ((section.thickness / 2 + gap) * (1 if outer else -1), along))


@derived(Section)
def keyholes(world: World, key: str) -> tuple[Keyhole, ...]:
    """Those that look straight out come first, from the ground floor up."""
    section = world.get(key, Section)
    floors = [FLOOR_HEIGHT * floor for floor in range(int(section.height // FLOOR_HEIGHT))]
    slits = [(*slit, height) for group in _slits(world, section) for height in floors for slit in group]
    return tuple(Keyhole(key, number, *slit) for number, slit in enumerate(slits))


def _slits(world: World, section: Section) -> Iterator[list[tuple[Point, Point, float]]]:
    count = {"wall": section.keyholes, "tower": 1, "gate": 0}[section.kind]
    places = [section.length * ((index + 0.5) / count - 0.5) for index in range(count)]
    yield [(face(section, True, 0.05, at), face(section, False, 0.05, at), section.facing) for at in places]
    if section.kind == "tower":
        others = [other.shape for _, other in world.each(Section) if other != section]
        for side in (-1, 1):
            mouth = offset(
                section.shape.at, section.facing, (section.thickness / 4, side * (section.length / 2 + 0.05))
            )
            if Shape(mouth, 0).inside(world.setup.scenario.table.size) and not any(it.contains(mouth) for it in others):
                yield [(mouth, face(section, False, 0.05), section.facing + 90 * side)]
