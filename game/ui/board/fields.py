"""A piece's fields of fire as one picture: the more weapons bear on a spot, the brighter it is.

Cutting shadows from arcs is slow in geometry and quick in pixels, so that is left to the drawing. At rest both are the
referee's own shapes. A drag cannot wait even for those, and sweeps the plain cases of them in bulk.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise

import numpy as np
import pygame
import shapely
from msgspec.structs import replace
from pygame import Surface
from shapely.geometry.base import BaseGeometry

from game.coverage.fire import blocking
from game.engine.ruleset import RuleSet
from game.engine.world import World
from game.geometry.arcs import FireZone
from game.geometry.grids import distances
from game.geometry.havens import Screen
from game.geometry.plane import Point, distance, within_arc
from game.geometry.shapes import Shape
from game.geometry.sight import Obstacle
from game.ui.board.camera import Camera, Pixels
from game.ui.board.inks import STYLES, bold_stroke
from game.ui.board.strokes import stroke
from game.ui.board.wash import Coat, wash_lights

Ring = tuple[Pixels, int, bool, bool]  # with its weapon's number, whether it is a shadow's, and whether it is a hole

_ENDLESS = 1e4  # times as far as what casts it: a shadow with no end
_UNHATCHED = 110  # the alpha that looks as dark as hatched dead ground
_RIM_STEP = 3  # degrees
_ON_THE_RIM = 0.05


@dataclass(frozen=True)
class Battery:
    """All that a piece's fields of fire depend on."""

    firing: tuple[tuple[FireZone, tuple[Obstacle, ...]], ...]
    bands: tuple[tuple[FireZone, float], ...]
    height: float

    @classmethod
    def of(cls, ruleset: RuleSet, world: World, piece: str, height: float, gun: str = "") -> "Battery":
        """A weapon that is not ready shows only its range, unless it is the one `gun` asked for."""
        guns = [each for each in ruleset.coverage.guns(world, piece) if gun in ("", each.id)]
        firing = tuple((it.zone, tuple(blocking(ruleset, world, it))) for it in guns if gun or not it.idle)
        bands = [(it.zone, limit) for it in guns for limit in (it.zone.short, *it.bands)]
        bands = [(zone, limit) for zone, limit in bands if zone.minimum < limit < zone.long]
        return cls(firing, (*bands, *((it.zone, it.zone.long) for it in guns if it.idle and not gun)), height)

    def limits(self, size: Point) -> dict[tuple[float, int], Point]:
        """Where to label each range, by its length and direction: on the table, and well off the line of fire."""
        ranges = [(zone, limit) for zone, _ in self.firing for limit in (zone.minimum, zone.long) if limit]
        found = {}
        for zone, limit in (*ranges, *self.bands):
            if rims := _rims(zone, limit) if limit > zone.minimum else _rims(replace(zone, minimum=0), limit):
                rim = max(rims, key=len)
                shown = rim[((rim > 0.04 * size[1]) & (rim < np.subtract(size, 0.04 * size[1]))).all(axis=1)]
                if len(shown):
                    x, y = shown[len(shown) * 7 // 8].tolist()
                    found[limit, round(zone.facing) * (zone.width < 180)] = x, y
        return found

    def outline(self) -> BaseGeometry:
        """All the ground that any of them can fire on."""
        return shapely.union_all([zone.visible(self.height, obstacles) for zone, obstacles in self.firing])


@dataclass(frozen=True, eq=False)
class Fields:
    battery: Battery
    hurried: bool = False  # then it goes without outlines, dashes and hatching, which take longer than all the rest

    @cached_property
    def rings(self) -> list[Ring]:
        """In table units."""
        height, rings, shapes = self.battery.height, list[Ring](), list[tuple[BaseGeometry, int, bool]]()
        sheltered: dict[object, list[BaseGeometry]] = {}  # weapons often share a pivot
        for number, (zone, obstacles) in enumerate(self.battery.firing):
            if self.hurried and not zone.minimum and _is_round(zone, zone.long):
                rim = _rims(zone, zone.long)[0]
                ends = [zone.pivot] if zone.width < 360 else rim[:1]
                rings.append((np.concatenate([ends, rim, ends]), number, False, False))
            else:
                shapes.append((zone.area(), number, False))
            span, plain, screens = zone.span(zone.long), list[Obstacle](), dict[Shape, list[Obstacle]]()
            for obstacle in _in_the_way(zone, obstacles, height):
                if self.hurried and height < obstacle.height and _is_plain(obstacle, zone.pivot):
                    (screens.setdefault(obstacle.guards, []) if isinstance(obstacle, Screen) else plain).append(
                        obstacle
                    )
                else:
                    shapes.append((obstacle.shadow(zone.pivot, zone.height, height, span), number, True))
            rings += [(ring, number, True, False) for ring in _swept(zone, plain, height)]
            for guarded, walls in screens.items():
                key = zone.pivot, zone.height, *(wall.id for wall in walls)
                if key not in sheltered:
                    sheltered[key] = _within(guarded, list(_swept(zone, walls, height)))
                shapes += [(shadow, number, True) for shadow in sheltered[key]]
        cut = _rings([shape for shape, _, _ in shapes]) if shapes else ()
        return rings + [(ring, *shapes[owner][1:], hole) for ring, owner, hole in cut]

    @cached_property
    def lines(self) -> tuple[list[Pixels], list[Pixels], list[Pixels]]:
        """The outline, the weapons' longest ranges and their range bands."""
        battery = self.battery
        bands = [rim for zone, limit in battery.bands for rim in _rims(zone, limit)]
        if self.hurried:
            return [], [], bands
        ranges = [rim for zone, _ in battery.firing for rim in _rims(zone, zone.long)]
        return [ring for ring, _, _ in _rings([battery.outline()])], ranges, bands


def draw_fields(surface: Surface, camera: Camera, fields: Fields, ui_scale: float, over_heat: bool = False) -> None:
    """Over a heat map the arcs are only outlined, since a tint would falsify its bands."""
    arc, dead, band = STYLES["arc"], STYLES["dead"], STYLES["band"]
    clip = surface.get_clip()
    surface.set_clip(clip.clip(camera.table_rect))
    lit, dark = (
        Coat([], (*arc.fill, arc.alpha), arc.deepens),
        Coat([], (*dead.fill, _UNHATCHED if fields.hurried else dead.alpha)),
    )
    outline, ranges, bands = ([camera.all_to_screen(line) for line in lines] for lines in fields.lines)
    if over_heat and not fields.hurried:
        stroke(surface, ranges, arc.line, 0.7 * ui_scale)
        bold_stroke(surface, bands, band, ui_scale)
        bold_stroke(surface, outline, arc, ui_scale)
        surface.set_clip(clip)
        return
    wash_lights(surface, fields.rings, camera.all_to_screen, lit, dark, 0 if fields.hurried else round(9 * ui_scale))
    stroke(surface, ranges, arc.line, 0.7 * ui_scale)
    stroke(surface, outline, arc.line, arc.width * ui_scale)
    if fields.hurried:
        for line in (line for line in bands if len(line) > 1):
            pygame.draw.aalines(surface, band.line, False, line.tolist())
    else:
        stroke(surface, bands, band.line, band.width * ui_scale, band.dashes(ui_scale))
    surface.set_clip(clip)


def _in_the_way(zone: FireZone, obstacles: Sequence[Obstacle], height: float) -> Iterator[Obstacle]:
    span, lowest = zone.span(zone.long), min(zone.height, height)
    for obstacle in obstacles:
        at, radius = obstacle.shape.at, obstacle.shape.radius
        if obstacle.height > lowest and (away := distance(zone.pivot, at)) - radius <= span:
            spread = math.degrees(math.asin(radius / away)) if away > radius else 180
            if within_arc(zone.pivot, zone.facing, zone.width + 2 * spread, at):
                yield obstacle


def _is_plain(obstacle: Obstacle, eye: Point) -> bool:
    """A solid convex block, well clear of the eye."""
    shape = obstacle.shape
    return (
        type(obstacle) in (Obstacle, Screen)
        and distance(eye, shape.at) > shape.radius + _ON_THE_RIM
        and bool(_hull(shape))
    )


@lru_cache(maxsize=1024)
def _hull(shape: Shape) -> tuple[complex, ...]:
    """A convex shape's corners, clockwise; none for any other shape."""
    plan = shapely.orient_polygons(shape.polygon)
    convex = plan.convex_hull.area - plan.area < 1e-9
    return tuple(complex(*corner) for corner in shapely.get_coordinates(plan)[:-1].tolist()) if convex else ()


def _swept(zone: FireZone, obstacles: Sequence[Obstacle], height: float) -> Iterator[Pixels]:
    """`Obstacle.shadow` for plain blocks that are taller than the target: each block's back, thrown outward."""
    eye = complex(*zone.pivot)
    for obstacle in obstacles:
        corners = [corner - eye for corner in _hull(obstacle.shape)]
        backs = [(a.conjugate() * b).imag > 0 for a, b in zip(corners, corners[1:] + corners[:1], strict=True)]
        first = next(index for index, back in enumerate(backs) if back and not backs[index - 1])
        rim = (corners * 2)[first : first + sum(backs) + 1]
        above = zone.height - obstacle.height
        far = min((zone.height - height) / above, _ENDLESS) if above > 0 else _ENDLESS
        ring = [eye + corner for corner in (*rim, *[far * corner for corner in reversed(rim)], rim[0])]
        yield np.array(ring).view(np.float64).reshape(-1, 2)


def _within(area: Shape, rings: Sequence[Pixels]) -> list[BaseGeometry]:
    """What of each lies in the area. An upright rectangle, such as a courtyard, is much the quickest."""
    owners = np.repeat(np.arange(len(rings)), [len(ring) for ring in rings])
    polygons, plan = shapely.polygons(shapely.linearrings(np.concatenate(rings), indices=owners)), area.polygon
    upright = plan.envelope.area - plan.area < 1e-6
    cut = shapely.clip_by_rect(polygons, *plan.bounds) if upright else shapely.intersection(polygons, plan)
    return list(np.asarray(cut)[~shapely.is_empty(cut)])


def _rings(shapes: Sequence[BaseGeometry]) -> Iterator[tuple[Pixels, int, bool]]:
    """Each with the index of its shape, and whether it is a hole."""
    parts, shape_of = shapely.get_parts(np.array(shapes, dtype=object), return_index=True)
    rings, part_of = shapely.get_rings(parts, return_index=True)
    points, ends = shapely.get_coordinates(rings), shapely.get_num_coordinates(rings).cumsum().tolist()
    owners, holes = shape_of[part_of].tolist(), (np.diff(part_of, prepend=-1) == 0).tolist()
    for (start, end), owner, hole in zip(pairwise([0, *ends]), owners, holes, strict=True):
        yield points[start:end], owner, hole


def _is_round(zone: FireZone, limit: float) -> bool:
    return not zone.base.corners and distance(zone.base.at, zone.pivot) < zone.base.radius + limit


def _rims(zone: FireZone, limit: float) -> list[Pixels]:
    """The curve at this range, without the arc's sides."""
    base = zone.base
    if not _is_round(zone, limit):
        rims = []
        for ring, _, _ in _rings([zone.area(limit)]):
            far = distances(base, ring[:, 0], ring[:, 1]) >= limit - _ON_THE_RIM
            breaks = np.flatnonzero(np.diff(far)) + 1
            rims += [run for run, on in zip(np.split(ring, breaks), np.split(far, breaks), strict=True) if on[0]]
        return rims
    off_centre = complex(round(base.at[0] - zone.pivot[0], 6), round(base.at[1] - zone.pivot[1], 6))
    return [_curve(off_centre, base.radius + limit, zone.facing, min(zone.width, 360)) + zone.pivot]


@lru_cache(maxsize=128)
def _curve(centre: complex, radius: float, facing: float, width: float) -> Pixels:
    """The part of a circle round the origin that lies within an arc from there."""
    steps = math.ceil(width / _RIM_STEP) or 1
    rays = np.exp(1j * np.radians(facing + width * (np.arange(steps + 1) / steps - 0.5)))
    seen = centre / rays
    curve: Pixels = (rays * (seen.real + np.sqrt(radius**2 - seen.imag**2))).view(np.float64).reshape(-1, 2)
    return curve
