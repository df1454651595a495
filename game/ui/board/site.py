"""A terrain feature as its painter finds it."""

import math
from random import Random

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from game.engine.components import Terrain
from game.geometry.plane import Point, bearing, distance, step
from game.ui.board.ground import Land

_MOST_SPOTS = 500  # so that a forest the size of the table still paints quickly


class Site:
    """`chance` is seeded by the shape, so a feature looks the same in every battle."""

    def __init__(self, terrain: Terrain, land: Land, table_size: Point) -> None:
        self.plan = terrain.shape.polygon
        self.height = terrain.height
        self.land = land
        self.chance = Random(str(np.round(shapely.get_coordinates(self.plan), 2).tolist()))
        self._table = shapely.box(0.05, 0.05, table_size[0] - 0.05, table_size[1] - 0.05)
        self.grain = bearing(*max(terrain.shape.edges(), key=lambda edge: distance(*edge), default=((0, 0), (1, 0))))
        inside = self.plan.representative_point()
        self.heart: Point = inside.x, inside.y
        # That of a strip with the same area and perimeter, or of a disc if there is no such strip.
        quarter = self.plan.length / 4
        self.width: float = quarter - math.sqrt(max(quarter**2 - self.plan.area, 0))

    def inset(self, margin: float) -> BaseGeometry:
        return self.plan.buffer(-margin, join_style="mitre")

    def running_on(self) -> BaseGeometry:
        """The plan, carried on past the table's edge so that a river has no bank there."""
        beyond = self.plan.difference(self._table)
        return self.plan.union(beyond.buffer(self.width, 2).difference(self._table))

    def natural(self, roughness: float = 0.12) -> BaseGeometry:
        """The plan with worn corners and a wavering edge."""
        wear = min(self.width / 5, 1.0)
        worn = self.running_on().buffer(-wear, 3).buffer(wear, 4)
        return self.wavering(self.plan if worn.is_empty else worn, min(roughness, self.width / 12))

    def wavering(self, geometry: BaseGeometry, amount: float) -> BaseGeometry:
        phase = self.chance.uniform(0, 100)

        def waver(points: NDArray[np.float64]) -> NDArray[np.float64]:
            across = points[:, ::-1] + phase
            return np.asarray(points + amount * (np.sin(1.1 * across) + 0.6 * np.sin(2.7 * across + 1.3 * points)))

        return shapely.transform(geometry.segmentize(max(0.45, geometry.length / 500)), waver).buffer(0)

    def spots(self, spacing: float, within: BaseGeometry | None = None) -> list[Point]:
        """Points spread evenly but not regularly, in no order."""
        area = self.plan if within is None else within
        if area.is_empty:
            return []
        left, top, right, bottom = area.bounds
        spacing = self.roomy(spacing)
        xs, ys = np.meshgrid(
            np.arange(left, right + spacing, spacing), np.arange(top, bottom + spacing, spacing * 0.87)
        )
        xs[1::2] -= spacing / 2
        jitter = np.random.default_rng(self.chance.getrandbits(32)).uniform(-0.33, 0.33, (2, *xs.shape)) * spacing
        xs, ys = xs + jitter[0], ys + jitter[1]
        inside = shapely.contains_xy(area, xs, ys)
        spots = list(zip(xs[inside].tolist(), ys[inside].tolist(), strict=True))
        self.chance.shuffle(spots)
        return spots

    def roomy(self, spacing: float) -> float:
        left, top, right, bottom = self.plan.bounds
        return max(spacing, math.sqrt(self.plan.area / _MOST_SPOTS), (right - left + bottom - top) / 600)

    def along(self, geometry: BaseGeometry, spacing: float) -> list[tuple[Point, float]]:
        """Points round the edge, each with the bearing there. The inside is to the right."""
        found = []
        for ring in shapely.get_rings(shapely.get_parts(shapely.orient_polygons(geometry))):
            count = min(max(3, round(ring.length / spacing)), _MOST_SPOTS)
            places = (np.arange(count) + 0.5) * ring.length / count
            here, ahead = (
                shapely.get_coordinates(shapely.line_interpolate_point(ring, places + lead)).tolist()
                for lead in (0, 0.01)
            )
            found += [((a[0], a[1]), bearing(a, b)) for a, b in zip(here, ahead, strict=True)]
        return found

    def spine(self, spacing: float) -> list[tuple[Point, float]]:
        """Points down the middle of a strip, each with the bearing there."""
        plan = self.running_on()
        middles = [(step(at, heading + 90, self.width / 2), heading) for at, heading in self.along(plan, spacing / 6)]
        deep = plan.buffer(-0.42 * self.width)
        kept: list[tuple[Point, float]] = []
        for at, heading in middles:
            if all(distance(at, other) > 0.95 * spacing for other, _ in reversed(kept)) and shapely.contains_xy(
                deep, *at
            ):
                kept.append((at, heading))
        return kept
