"""The array kernel and the drawn arcs against the referee's one-target verdict."""

import random

import numpy as np
import pytest
import shapely

from game.coverage.fire import OVERLAY_TOLERANCE
from game.engine.components import Footprint
from game.geometry.arcs import FireZone
from game.geometry.grids import Grid, blockers, may_shoot
from game.geometry.plane import offset, step
from game.geometry.shapes import Shape, polygon, rectangle, regular
from game.geometry.sight import Obstacle, first_blocker
from game.geometry.thickets import Thicket

HORSESHOE = ((-4, -4), (4, -4), (4, 4), (2, 4), (2, -2), (-2, -2), (-2, 4), (-4, 4))


def woods(*common):
    return Thicket(*common, depth=1.5)


class Lattice(Obstacle, frozen=True):
    """A kind that the kernel has never heard of."""

    def hides(self, eye, eye_height, target, target_height):
        return Obstacle.hides(self, eye, eye_height, target, target_height) and int(target[0]) % 2 == 0


def random_scene(stream, kinds=(Obstacle, Obstacle, woods, Lattice)):
    at = stream.uniform(15, 25), stream.uniform(15, 25)
    facing = stream.uniform(0, 360)
    base = stream.choice((Shape(at, stream.uniform(0.5, 3)), rectangle(at, 5, 3, facing)))
    width, minimum = stream.choice((10, 90, 180, 270, 360)), stream.choice((0, 0, 5))
    pivot = step(at, facing + 70, stream.random())
    zone = FireZone(base, pivot, stream.choice((1, 4, 12)), facing, width, stream.uniform(8, 30), minimum=minimum)
    obstacles = []
    for number in range(7):
        spot, way = step(at, stream.uniform(0, 360), stream.uniform(0, 18)), stream.uniform(0, 360)
        horseshoe = polygon([offset(spot, way, corner) for corner in HORSESHOE])
        shape = stream.choice((rectangle(spot, 9, 0.6, way), regular(spot, 2.5, 12), horseshoe))
        obstacles.append(stream.choice(kinds)(str(number), "rock", shape, stream.choice((0.9, 3, 4, 7, 15))))
    points = [step(pivot, facing + width * stream.uniform(-0.7, 0.7), stream.uniform(0, 34)) for _ in range(120)]
    return zone, obstacles, points, stream.choice((0, 1, 4, 9, 18))


@pytest.mark.parametrize("footprint", [Footprint(0, 1), Footprint(3, 1), Footprint(2, 1, 5)])
def test_the_kernel_gives_the_referees_verdict(footprint):
    stream, faults = random.Random(footprint.width), set()
    for _ in range(40):
        facing = stream.uniform(0, 360)
        zone, obstacles, points, height = random_scene(stream)
        verdicts = [zone.judge(footprint.placed(point, facing), height, obstacles).fault for point in points]
        faults.update(verdicts)
        allowed = may_shoot(zone, *np.array(points).T, height, obstacles, footprint.placed((0, 0), facing))
        assert allowed.tolist() == [fault is None for fault in verdicts]
    assert faults == {None, "too far", "too close", "out of arc", "hidden"}


def test_the_kernel_names_the_same_blocker():
    stream = random.Random(2)
    for _ in range(30):
        zone, obstacles, points, height = random_scene(stream)
        found = blockers(obstacles, zone.pivot, zone.height, *np.array(points).T, height)
        expected = [first_blocker(obstacles, zone.pivot, zone.height, point, height) for point in points]
        assert [obstacles[index] if index >= 0 else None for index in found] == expected


def test_the_drawn_arc_is_the_kernels_but_for_the_tolerance():
    stream = random.Random(3)
    _, xs, ys = Grid.over((50, 50), 0.7).around((25, 25), 25)
    for _ in range(150):
        zone, obstacles, _, height = random_scene(stream, (Obstacle,))
        drawn = zone.visible(height, obstacles)
        differ = shapely.contains_xy(drawn, xs, ys) != may_shoot(zone, xs, ys, height, obstacles)
        assert shapely.dwithin(drawn.boundary, shapely.points(xs[differ], ys[differ]), OVERLAY_TOLERANCE).all()


def test_a_block_of_cells_is_clipped_to_the_table():
    grid = Grid.over((10, 4.2), 0.5)
    assert (grid.columns, grid.rows) == (20, 9)
    _, xs, ys = grid.around((0.1, 4), 1)
    assert (xs[0].tolist(), ys[:, 0].tolist()) == ([0.25, 0.75, 1.25], [3.25, 3.75, 4.25])
    assert grid.around((-30, 2), 5)[1].size == 0
    assert (grid.index((9.9, 0)), grid.index((-0.1, 0))) == ((0, 19), None)
