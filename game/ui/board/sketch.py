"""Vector drawings in table units, which can be painted sharply at any zoom, a window at a time."""

import io
import math
from bisect import bisect
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise
from random import Random

import pygame
import shapely
from shapely.affinity import translate
from shapely.geometry.base import BaseGeometry

from game.geometry.plane import Point, between, offset, step
from game.ui.board.colours import BLACK, code, shade
from game.ui.theme import Colour

Bounds = tuple[float, float, float, float]

SHADOWWARD: Point = (0.78, 0.62)  # the sun is at the top left
_FINEST = 0.004  # table units: about a quarter of a pixel at the closest zoom
_SHADOW: Colour = (6, 8, 14)


def shadow_length(height: float) -> float:
    return 0.3 * math.pow(height, 0.9)


def polygons_of(geometry: BaseGeometry) -> list[shapely.Polygon]:
    if isinstance(geometry, shapely.Polygon):
        return [] if geometry.is_empty else [geometry]
    return [polygon for part in getattr(geometry, "geoms", ()) for polygon in polygons_of(part)]


def shadowward(point: Point, length: float) -> Point:
    return point[0] + SHADOWWARD[0] * length, point[1] + SHADOWWARD[1] * length


def shifted(geometry: BaseGeometry, length: float) -> BaseGeometry:
    """Moved away from the sun."""
    return translate(geometry, *shadowward((0, 0), length))


def box(at: Point, length: float, width: float, facing: float) -> list[Point]:
    return [offset(at, facing, (x * length / 2, y * width / 2)) for x, y in ((1, -1), (1, 1), (-1, 1), (-1, -1))]


def overlap(a: Bounds, b: Bounds) -> bool:
    return a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]


class Sketch:
    """SVG elements, bottom first, each with its bounds so that a window parses only its own."""

    def __init__(self) -> None:
        self._elements: list[tuple[Bounds, str]] = []
        self._gradients: dict[str, str] = {}

    def bounds(self) -> Bounds:
        lefts, tops, rights, bottoms = zip(*(bounds for bounds, _ in self._elements), strict=True)
        return min(lefts), min(tops), max(rights), max(bottoms)

    def fill(self, geometry: BaseGeometry, colour: Colour, alpha: float = 1) -> None:
        if rings := _rings(geometry.simplify(_FINEST, preserve_topology=False)):
            path = "".join(_path(ring) + "Z" for ring in rings)
            self._add(geometry.bounds, f'<path d="{path}" fill-rule="evenodd" {_fill(colour, alpha)}/>')

    def outline(
        self, geometry: BaseGeometry, colour: Colour, width: float, alpha: float = 1, dash: Point | None = None
    ) -> None:
        for ring in _rings(geometry):
            path = "".join(map(_path, _dashes(ring, *dash))) if dash else _path(ring) + "Z"
            self._add(_bounds(ring, width), f'<path d="{path}" {_stroke(colour, width, alpha)}/>')

    def patch(self, corners: Sequence[Point], colour: Colour, alpha: float = 1) -> None:
        self._add(_bounds(corners), f'<path d="{_path(corners)}Z" {_fill(colour, alpha)}/>')

    def line(self, points: Sequence[Point], colour: Colour, width: float, alpha: float = 1) -> None:
        self._add(_bounds(points, width), f'<path d="{_path(points)}" {_stroke(colour, width, alpha)}/>')

    def disc(self, at: Point, radius: float, colour: Colour, alpha: float = 1) -> None:
        self._circle(at, radius, _fill(colour, alpha))

    def glow(self, at: Point, radius: float, colour: Colour, alpha: float = 1) -> None:
        """A disc that fades to nothing at its rim."""
        name = f"g{code(colour)[1:]}"
        stops = "".join(
            f'<stop offset="{place}" stop-color="{code(colour)}" stop-opacity="{opacity}"/>'
            for place, opacity in ((0, 1), (0.35, 0.75), (0.7, 0.22), (1, 0))
        )
        self._gradients[name] = f'<radialGradient id="{name}" cx="50%" cy="50%" r="50%">{stops}</radialGradient>'
        self._circle(at, radius, f'fill="url(#{name})" opacity="{alpha:.3f}"')

    def arc(self, at: Point, radius: float, span: Point, colour: Colour, width: float, alpha: float = 1) -> None:
        """Clockwise from one bearing to another."""
        parts = max(2, round((span[1] - span[0]) / 4))
        points = [step(at, span[0] + (span[1] - span[0]) * part / parts, radius) for part in range(parts + 1)]
        self.line(points, colour, width, alpha)

    def blob(self, at: Point, radius: float, colour: Colour, chance: Random, alpha: float = 1, lobes: int = 8) -> None:
        """A scalloped disc, such as a clump of leaves."""
        x, y = at
        angle, half = chance.random() * 7, math.pi / lobes
        path = [f"M{x + 0.8 * radius * math.cos(angle):.3f} {y + 0.8 * radius * math.sin(angle):.3f}"]
        for lobe in range(1, lobes + 1):
            peak, notch = radius * (1.05 + 0.3 * chance.random()), radius * 0.8
            end = angle + 2 * half * lobe
            path.append(
                f"Q{x + peak * math.cos(end - half):.3f} {y + peak * math.sin(end - half):.3f} "
                f"{x + notch * math.cos(end):.3f} {y + notch * math.sin(end):.3f}"
            )
        self._add(_bounds([at], 1.2 * radius), f'<path d="{"".join(path)}Z" {_fill(colour, alpha)}/>')

    def soft(self, geometry: BaseGeometry, colour: Colour, alpha: float, blur: float) -> None:
        """A fill whose edge fades, over `blur` each way."""
        for share in (1, 0.33, -0.33, -1):
            self.fill(geometry.buffer(blur * share, 3).simplify(blur / 12), colour, 1 - (1 - alpha) ** 0.25)

    def shadow(self, geometry: BaseGeometry, height: float, within: BaseGeometry | None = None) -> None:
        """What an upright block of this plan casts."""
        length = shadow_length(height)
        sides = [
            shapely.Polygon([a, b, shadowward(b, length), shadowward(a, length)])
            for ring in _rings(geometry)
            for a, b in pairwise(ring)
        ]
        cast = shapely.union_all([geometry, *(side for side in sides if side.area > 1e-6)])
        cast = cast.buffer(0.01, 1)  # closes the hairlines between the sides
        self.soft(cast if within is None else cast.intersection(within), _SHADOW, 0.5, 0.05 + 0.05 * length)

    def slope(self, geometry: BaseGeometry, width: float, sunny: Colour, strength: float, sunken: bool = False) -> None:
        """Light and shade just inside the edge of a mound, or of a hollow."""
        for share in (1, 0.7, 0.45, 0.2):
            length = -width * share if sunken else width * share
            self.fill(geometry.difference(shifted(geometry, length)), sunny, strength * 0.2)
            self.fill(geometry.difference(shifted(geometry, -length)), _SHADOW, strength * 0.25)

    def bevel(self, geometry: BaseGeometry, width: float, colour: Colour, contrast: float = 0.3) -> None:
        """Flat faces that slope down to each edge."""
        for polygon in polygons_of(geometry):
            ring = _rings(shapely.orient_polygons(polygon.simplify(1e-3)))[0][:-1]
            edges = list(zip(ring, ring[1:] + ring[:1], strict=True))
            inward = [((a[1] - b[1]) / math.dist(a, b), (b[0] - a[0]) / math.dist(a, b)) for a, b in edges]
            inner = []
            for corner, (ax, ay), (bx, by) in zip(ring, inward[-1:] + inward[:-1], inward, strict=True):
                mitre = width / max(1 + ax * bx + ay * by, 0.4)
                inner.append((corner[0] + (ax + bx) * mitre, corner[1] + (ay + by) * mitre))
            for index, ((a, b), (x, y)) in enumerate(zip(edges, inward, strict=True)):
                light = contrast * (x * SHADOWWARD[0] + y * SHADOWWARD[1])
                face = [a, b, inner[(index + 1) % len(ring)], inner[index]]
                self.patch(face, shade(colour, light if light > 0 else 1.5 * light))

    def stone(self, at: Point, radius: float, colour: Colour, chance: Random) -> None:
        start = chance.random() * 360
        corners = [step(at, start + 72 * n + chance.random() * 40, radius * chance.uniform(0.7, 1.1)) for n in range(5)]
        self.patch([shadowward(corner, radius * 0.45) for corner in corners], BLACK, 0.4)
        self.patch(corners, colour)
        top = shadowward(at, -0.6 * radius)
        self.patch([((2 * x + top[0]) / 3, (2 * y + top[1]) / 3) for x, y in corners], shade(colour, 0.15))

    def _circle(self, at: Point, radius: float, paint: str) -> None:
        self._add(_bounds([at], radius), f'<circle cx="{at[0]:.3f}" cy="{at[1]:.3f}" r="{radius:.3f}" {paint}/>')

    def _add(self, bounds: Bounds, element: str) -> None:
        self._elements.append((bounds, element))

    def svg(self, window: Bounds) -> str:
        left, top, right, bottom = window
        seen = [svg for (a, b, c, d), svg in self._elements if a < right and c > left and b < bottom and d > top]
        return "".join([*self._gradients.values(), *seen]) if seen else ""


def window_of(scale: float, pixels: pygame.Rect) -> Bounds:
    return pixels.left / scale, pixels.top / scale, pixels.right / scale, pixels.bottom / scale


def paint(sketches: Iterable[Sketch], scale: float, pixels: pygame.Rect) -> pygame.Surface:
    """These pixels of the sketches, whose origin is at pixel (0, 0), on a clear background."""
    body = "".join(sketch.svg(window_of(scale, pixels)) for sketch in sketches)
    if not body:
        return pygame.Surface(pixels.size, pygame.SRCALPHA)
    source = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{pixels.width}" height="{pixels.height}">'
        f'<g transform="matrix({scale:.6f} 0 0 {scale:.6f} {-pixels.left} {-pixels.top})">{body}</g></svg>'
    )
    # The loader's byte order has no fast path for blending.
    return as_native(pygame.image.load(io.BytesIO(source.encode()), "sketch.svg"))


def as_native(picture: pygame.Surface) -> pygame.Surface:
    """In the pixel format that blends fastest. Unlike `convert_alpha`, it needs no display."""
    return pygame.image.frombytes(pygame.image.tobytes(picture, "BGRA"), picture.size, "BGRA")


def _rings(geometry: BaseGeometry) -> list[list[Point]]:
    return [
        shapely.get_coordinates(ring).tolist()
        for polygon in polygons_of(geometry)
        for ring in (polygon.exterior, *polygon.interiors)
    ]


def _bounds(points: Sequence[Point], margin: float = 0) -> Bounds:
    xs, ys = zip(*points, strict=True)
    return min(xs) - margin, min(ys) - margin, max(xs) + margin, max(ys) + margin


def _path(points: Sequence[Point]) -> str:
    return "M" + " ".join([f"{x:.3f} {y:.3f}" for x, y in points])


def _fill(colour: Colour, alpha: float) -> str:
    return f'fill="{code(colour)}" fill-opacity="{alpha:.3f}"'


def _stroke(colour: Colour, width: float, alpha: float) -> str:
    return f'fill="none" stroke="{code(colour)}" stroke-width="{width:.3f}" stroke-opacity="{alpha:.3f}"'


def _dashes(ring: Sequence[Point], length: float, gap: float) -> Iterator[list[Point]]:
    """The loader can dash a line too, but now and then it throws a long spike."""
    walked = [0.0, *accumulate(math.dist(a, b) for a, b in pairwise(ring))]

    def reached(place: float) -> Point:
        leg = min(bisect(walked, place), len(ring) - 1)
        return between(ring[leg - 1], ring[leg], (place - walked[leg - 1]) / (walked[leg] - walked[leg - 1] or 1))

    for number in range(math.ceil(walked[-1] / (length + gap) - 1e-6)):
        start = number * (length + gap)
        end = min(start + length, walked[-1])
        yield [reached(start), *ring[bisect(walked, start + 0.01) : bisect(walked, end - 0.01)], reached(end)]
