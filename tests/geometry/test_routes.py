import math
from random import Random

import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

from game.geometry.plane import path_length
from game.geometry.routes import Barrier, Ground
from game.geometry.shapes import Shape, rectangle


def ground(*shapes, clearance=1):
    return Ground((40, 40), [Barrier(str(number), "Rock", shape) for number, shape in enumerate(shapes)], clearance)


def test_an_open_way_is_straight():
    assert ground().route((5, 5), (30, 20)) == ((5, 5), (30, 20))


def test_a_route_round_a_rock_is_close_to_the_shortest():
    route = ground(Shape((20, 20), 4)).route((10, 20), (30, 20))
    # Two tangents to a circle of radius 5 from 10 away, and the 60 degrees of it between them.
    shortest = 2 * math.sqrt(75) + 5 * math.pi / 3
    assert shortest <= path_length(route) <= 1.03 * shortest


def test_a_gap_lets_through_only_what_fits():
    walls = rectangle((20, 9), 2, 18), rectangle((20, 31), 2, 18)
    assert ground(*walls, clearance=1.9).route((5, 5), (35, 5)) is not None
    assert ground(*walls, clearance=2.1).route((5, 5), (35, 5)) is None


def test_a_detour_longer_than_the_limit_is_no_route():
    assert ground(Shape((20, 20), 4)).route((10, 20), (30, 20), limit=21) is None


@pytest.mark.parametrize("goal", [(20, 20), (24.5, 20), (39.5, 20)])
def test_there_is_no_route_to_where_a_base_cannot_stand(goal):
    assert ground(Shape((20, 20), 4)).route((10, 20), goal) is None


def test_a_blocked_path_stops_in_contact():
    rocky = ground(Shape((20, 20), 4))
    walked = rocky.clear_part([(10, 20), (30, 20)])
    assert walked[-1] == pytest.approx((15, 20), abs=0.005)
    assert rocky.is_clear(walked)


@pytest.mark.parametrize("shape", [Shape((20, 20), 4), rectangle((20, 20), 8, 8)])
@pytest.mark.parametrize("facing", range(0, 360, 20))
def test_a_base_in_contact_can_walk_round_what_it_touches(shape, facing):
    rocky = ground(shape)
    dx, dy = 12 * math.cos(math.radians(facing)), 12 * math.sin(math.radians(facing))
    touching = rocky.clear_part([(20 + dx, 20 + dy), (20, 20)])[-1]
    assert rocky.route(touching, (20 - dx, 20 - dy)) is not None


@settings(max_examples=60)
@given(st.integers(0, 10**6))
def test_routes_keep_clear_and_exist_wherever_shapely_finds_ample_room(seed):
    random = Random(seed)

    def point():
        return random.uniform(3, 37), random.uniform(3, 37)

    shapes = [Shape(point(), random.uniform(1, 3)) for _ in range(3)]
    shapes += [rectangle(point(), random.uniform(2, 14), 2, random.uniform(0, 180)) for _ in range(3)]
    solid = shapely.union_all([shape.polygon for shape in shapes])
    start, goal = point(), point()
    route = ground(*shapes).route(start, goal)
    if route:
        assert (route[0], route[-1]) == (start, goal)
        assert shapely.LineString(route).distance(solid) >= 0.998
    else:
        roomy = shapely.get_parts(shapely.box(1.5, 1.5, 38.5, 38.5).difference(solid.buffer(1.5)))
        assert not any(part.contains(shapely.MultiPoint([start, goal])) for part in roomy)
