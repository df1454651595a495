import random

import numpy as np
import pytest
import shapely

from game.geometry.grids import blockers
from game.geometry.shapes import polygon, rectangle, regular
from game.geometry.thickets import Thicket

WOOD = Thicket("wood", "the wood", rectangle((15, 0), 30, 40), 4, 10)
SHAPES = WOOD.shape, regular((12, 3), 11, 12), polygon([(0, -15), (25, -15), (25, 15), (17, 15), (17, -6), (0, -6)])


@pytest.mark.parametrize(
    ("eye", "target", "hidden"),
    [
        ((-20, 0), (10, 0), False),
        ((-20, 0), (10.1, 0), True),
        ((9, 0), (-20, 0), False),
        ((11, 0), (-20, 0), True),
        ((5, 0), (15, 0), False),
        ((5, 0), (16, 0), True),
    ],
)
def test_sight_ends_after_its_depth_whether_going_in_or_coming_out(eye, target, hidden):
    assert WOOD.hides(eye, 1, target, 1) == hidden


def test_whatever_is_taller_sees_and_is_seen_at_any_depth():
    assert not WOOD.hides((-20, 0), 8, (25, 0), 1)
    assert not WOOD.hides((-20, 0), 1, (25, 0), 8)


@pytest.mark.parametrize("shape", SHAPES)
def test_the_shadow_and_the_grid_agree_with_the_single_sight_line(shape):
    stream, thicket, verdicts = random.Random(1), Thicket("wood", "the wood", shape, 4, 10), set()
    for _ in range(12):
        eye, *points = [(stream.uniform(-15, 40), stream.uniform(-25, 25)) for _ in range(41)]
        shadow, (xs, ys) = thicket.shadow(eye, 1, 1, 100), np.array(points).T
        hidden = [thicket.hides(eye, 1, point, 1) for point in points]
        verdicts.update(hidden)
        assert list(blockers([thicket], eye, 1, xs, ys, 1) == 0) == hidden
        for point, expected in zip(map(shapely.Point, points), hidden, strict=True):
            assert shadow.contains(point) == expected or shadow.boundary.distance(point) < 0.1
    assert verdicts == {True, False}
