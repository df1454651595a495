import math

import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from game.geometry.plane import TOLERANCE, bearing, offset, path_length, shortened, step, turn, within_arc
from game.geometry.shapes import Shape, polygon, rectangle
from game.geometry.templates import Template, under

coordinates = st.integers(0, 2000).map(lambda hundredths: hundredths / 100)
points = st.tuples(coordinates, coordinates)
lengths = st.integers(5, 80).map(lambda tenths: tenths / 10)
hulls = st.builds(rectangle, points, lengths, lengths, st.integers(0, 359))
shapes = hulls | st.builds(Shape, points, lengths)
ELL = polygon([(0, 0), (10, 0), (10, 2), (2, 2), (2, 10), (0, 10)])


def test_bearings_run_clockwise_from_the_right_of_the_table():
    assert bearing((0, 0), (0, 5)) == 90
    assert step((1, 1), 90, 2) == pytest.approx((1, 3))
    assert offset((10, 10), 90, (3, 1)) == pytest.approx((9, 13))
    assert (turn(350, 10), turn(10, 350)) == (20, -20)


def test_the_edge_of_an_arc_is_in_it():
    assert within_arc((0, 0), 0, 90, (5, 5))
    assert not within_arc((0, 0), 0, 90, (5, 5.01))
    assert within_arc((0, 0), 180, 90, (-5, -1))
    assert within_arc((0, 0), 0, 360, (-5, 0))


def test_a_path_is_cut_part_way_along_a_leg():
    path = [(0, 0), (3, 4), (3, 10)]
    assert path_length(path) == 11
    assert shortened(path, 8) == ((0, 0), (3, 4), (3, 7))
    assert shortened(path, 5) == ((0, 0), (3, 4))
    assert shortened(path, 0) == ((0, 0),)
    assert shortened(path, 99) == tuple(path)


def test_bases_in_contact_touch_but_do_not_overlap():
    base, neighbour = Shape((0, 0), 2), Shape((3, 4), 3)
    assert base.gap(neighbour) == 0
    assert base.touches(neighbour)
    assert not base.overlaps(neighbour)
    assert base.overlaps(Shape((3, 4), 3 + 2 * TOLERANCE))
    assert not base.touches(Shape((3, 4), 3 - 2 * TOLERANCE))


def test_the_crook_of_a_concave_outline_is_outside_it():
    assert ELL.contains((1, 9))
    assert not ELL.contains((5, 5))
    assert ELL.distance_to((5, 6)) == 3
    assert ELL.distance_to((1, 9)) == -1


def test_a_base_may_touch_the_table_edge_but_not_hang_over_it():
    assert Shape((2, 2), 2).inside((48, 48))
    assert not Shape((46.1, 2), 2).inside((48, 48))
    assert not rectangle((2, 2), 4, 4, 45).inside((48, 48))


@given(shapes, shapes)
def test_gaps_agree_with_shapely(one, other):
    apart = one.polygon.distance(other.polygon)
    assert max(0, one.gap(other)) == pytest.approx(apart, abs=0.002)
    assert one.gap(other) == pytest.approx(other.gap(one))
    if apart > 0.01:
        assert not one.touches(other)
    if one.polygon.buffer(-0.01).intersects(other.polygon.buffer(-0.01)):
        assert one.overlaps(other)


@given(shapes | st.just(ELL), points, points, lengths)
def test_a_moving_base_is_obstructed_as_shapely_says(shape, start, end, radius):
    room = shape.polygon.distance(shapely.MultiPoint([start, end]).convex_hull) - radius
    if abs(room) > 0.01:
        assert shape.obstructs(start, end, radius) == (room < 0)


@pytest.mark.parametrize(
    ("distance", "expected"), [(0, "full"), (1, "full"), (1.1, "partial"), (2, "partial"), (2.1, "clear")]
)
def test_a_one_inch_base_under_a_three_inch_marker(distance, expected):
    assert under(Template("Blast", 1.5).laid((10, 10)), Shape((10 + distance, 10), 0.5)) == expected


def test_a_hull_is_wholly_under_a_marker_only_if_its_corners_are():
    hull = rectangle((0, 0), 8, 6)
    assert under(Shape((0, 0), 5), hull) == "full"
    assert under(Shape((0, 0), 4.9), hull) == "partial"


def test_a_teardrop_starts_at_the_nozzle_and_widens_to_its_head():
    flame = Template("Flame", 1.5, 8).laid((10, 10), 90)
    assert flame.bounds() == pytest.approx((8.5, 10, 11.5, 18), abs=0.02)
    assert under(flame, Shape((10, 16.5), 0.5)) == "full"
    assert under(flame, Shape((10, 10.5), 0.5)) == "partial"
    assert under(flame, Shape((11.5, 11), 0.5)) == "clear"
    # Two right triangles from the nozzle to the tangent points, and the rest of the round head.
    area = 1.5 * math.sqrt(6.5**2 - 1.5**2) + 1.5**2 * (math.pi - math.acos(1.5 / 6.5))
    assert flame.polygon.area == pytest.approx(area, rel=0.005)
