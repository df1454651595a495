import math
from random import Random

import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from game.geometry.arcs import FireZone
from game.geometry.shapes import Shape, polygon, rectangle, regular
from game.geometry.sight import Obstacle

WALL = Obstacle("wall", "Wall", rectangle((10, 0), 2, 10), 4)
GUN = FireZone(Shape((0, 0), 2), (0, 0), height=2, facing=0, width=90, long=24)
seeds = st.integers(0, 10**6)


def any_point(random):
    return random.uniform(0, 40), random.uniform(0, 40)


def any_obstacle(random):
    x, y = at = any_point(random)
    shape = random.choice(
        [
            rectangle(at, random.uniform(1, 14), random.uniform(1, 14), random.uniform(0, 360)),
            regular(at, random.uniform(1, 6), 12),
            polygon([(x, y), (x + 12, y), (x + 12, y + 2), (x + 2, y + 2), (x + 2, y + 12), (x, y + 12)]),
        ]
    )
    return Obstacle("it", "It", shape, random.choice([1, 3, 4, 6, 9]))


def hidden_by_shapely(obstacle, eye, eye_height, target, target_height):
    outline = obstacle.shape.polygon
    if outline.contains(shapely.Point(eye)) or outline.contains(shapely.Point(target)):
        return False
    through = shapely.get_coordinates(shapely.LineString([eye, target]).intersection(outline))
    shares = [math.dist(eye, point) / math.dist(eye, target) for point in through]
    return any(eye_height + share * (target_height - eye_height) < obstacle.height for share in shares)


def test_a_titan_sees_over_a_wall_that_hides_a_squad_from_another():
    assert WALL.hides((0, 0), 1, (30, 0), 1)
    assert not WALL.hides((0, 0), 10, (30, 0), 1)


def test_a_wall_leaves_dead_ground_behind_it():
    # From 10 high, the line over the wall's far edge (4 high, 11 away) falls to a height of 1 at 16.5.
    assert WALL.hides((0, 0), 10, (16.4, 0), 1)
    assert not WALL.hides((0, 0), 10, (16.6, 0), 1)


def test_sight_goes_into_and_out_of_an_obstacle():
    assert not WALL.hides((0, 0), 1, (10, 0), 1)
    assert not WALL.hides((10, 0), 1, (30, 0), 1)


@given(seeds)
def test_sight_agrees_with_shapely_and_is_mutual(seed):
    random = Random(seed)
    obstacle = any_obstacle(random)
    for _ in range(20):
        one, other = ((any_point(random), random.choice([0, 1, 4, 7, 12])) for _ in range(2))
        expected = hidden_by_shapely(obstacle, *one, *other)
        assert obstacle.hides(*one, *other) == expected
        assert obstacle.hides(*other, *one) == expected


@given(seeds)
def test_the_overlay_holds_exactly_the_points_that_may_be_shot(seed):
    compare_overlay_with_verdicts(seed)


def test_a_shadow_outside_the_arc_darkens_none_of_it():
    compare_overlay_with_verdicts(1520)


@pytest.mark.parametrize("eye", [(9, 0), (11, 0), (10, 5), (10, -5), (9, -5), (11, 5)])
def test_an_eye_on_an_obstacles_edge_is_inside_it(eye):
    assert not any(WALL.hides(eye, 1, target, 1) for target in [(30, 1), (-10, 1), (10, 30), (10, -30)])
    assert WALL.shadow(eye, 1, 1, 30).is_empty


def compare_overlay_with_verdicts(seed):
    random = Random(seed)
    obstacles = [any_obstacle(random) for _ in range(4)]
    x, y = at = any_point(random)
    zone = FireZone(
        Shape(at, 2) if random.random() < 0.7 else rectangle(at, 5, 3, random.uniform(0, 360)),
        (x + random.uniform(-1, 1), y + random.uniform(-1, 1)),
        height=random.choice([1, 4, 7, 12]),
        facing=random.uniform(-360, 360),
        width=random.choice([45, 90, 180, 270, 360]),
        long=random.uniform(8, 50),
        minimum=random.choice([0, 0, 6]),
    )
    height = random.choice([0, 1, 4, 10])
    visible = zone.visible(height, obstacles)
    for point in (any_point(random) for _ in range(60)):
        if visible.is_empty or visible.boundary.distance(shapely.Point(point)) > 0.02:
            assert (zone.judge(Shape(point, 0), height, obstacles).fault is None) == visible.contains(
                shapely.Point(point)
            )


@pytest.mark.parametrize(
    ("at", "fault"),
    [((27, 0), None), ((27.01, 0), "too far"), ((-10, 0), "out of arc"), ((10, 11), None), ((10, 12), "out of arc")],
)
def test_range_is_edge_to_edge_and_a_flank_in_arc_is_enough(at, fault):
    assert GUN.judge(Shape(at, 1), 1, []).fault == fault


def test_a_target_inside_the_minimum_range_is_too_close():
    mortar = replace(GUN, minimum=6)
    assert mortar.judge(Shape((9, 0), 1), 1, []).fault is None
    assert mortar.judge(Shape((8.9, 0), 1), 1, []).fault == "too close"


def test_a_verdict_names_what_hides_the_target():
    verdict = GUN.judge(Shape((20, 0), 1), 1, [WALL])
    assert (verdict.fault, verdict.blocker, verdict.range) == ("hidden", WALL, 17)


def test_a_flank_that_shows_round_a_corner_can_be_shot():
    # The wall's shadow is 10 wide either side at x = 18.
    assert GUN.judge(Shape((18, 9.5), 0), 1, [WALL]).fault == "hidden"
    assert GUN.judge(Shape((18, 9.5), 1), 1, [WALL]).fault is None
