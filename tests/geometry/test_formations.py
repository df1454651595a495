from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from game.geometry.formations import (
    Drag,
    Going,
    affordable,
    clumps,
    cost,
    eased_clear,
    find_way,
    huddle,
    nearest_room,
    ranks,
)
from game.geometry.plane import TOLERANCE, distance
from game.geometry.routes import Barrier, Ground
from game.geometry.shapes import Shape, rectangle

WOODS = Drag(rectangle((10, 10), 4, 4), factor=2)
MARSH = Drag(rectangle((12, 10), 2, 4), factor=4)
WALL = Drag(rectangle((5, 10), 1, 6), toll=2)
HOUSE = Ground((30, 20), [Barrier("house", "the house", rectangle((20, 10), 4, 6))], 0.5)
points = st.tuples(st.floats(-2, 32), st.floats(-2, 22))


def test_the_worst_going_counts_where_two_overlap():
    assert cost([(7, 10), (15, 10)], [WOODS, MARSH]) == pytest.approx(1 + 3 * 2 + 2 * 4 + 2)


def test_a_toll_is_paid_on_each_entry_and_not_for_starting_inside():
    assert cost([(4, 10), (6, 10), (4, 10)], [WALL]) == pytest.approx(4 + 2 * 2)
    assert cost([(5, 10), (6, 10)], [WALL]) == pytest.approx(1)


def test_a_walk_that_cannot_pay_the_toll_stops_before_it():
    assert affordable([(3, 10), (9, 10)], [WALL], 3)[-1] == pytest.approx((4.5, 10), abs=0.01)


@given(points, points, st.floats(0, 20))
def test_what_is_affordable_costs_no_more_than_the_budget(start, end, budget):
    drags = [WOODS, MARSH, WALL]
    assert cost(affordable([start, end], drags, budget), drags) <= budget + TOLERANCE


def test_a_way_goes_round_and_an_unreachable_point_is_approached():
    assert find_way(HOUSE, (15, 10), [(25, 10)])[-1] == (25, 10)
    assert find_way(HOUSE, (15, 10), [(20, 10)])[-1] == pytest.approx((17.5, 10), abs=0.01)
    assert find_way(HOUSE, (2, 1), [(12, -4)])[-1] == (12, 0.5)


def test_a_point_beside_an_obstacle_is_eased_out_but_not_one_inside_it():
    assert eased_clear(HOUSE, (17.9, 9)) == pytest.approx((17.5, 9), abs=0.1)
    assert eased_clear(HOUSE, (19, 9)) == (19, 9)
    assert eased_clear(HOUSE, (5, 5)) == (5, 5)


@settings(max_examples=30)
@given(points, st.floats(0, 12))
def test_a_march_never_overspends_overlaps_or_passes_through(goal, budget):
    bases = {str(n): Shape(at, 0.5) for n, at in enumerate(ranks((14, 10), 0, 6, 1.2))}
    walks = Going(HOUSE, [WOODS], []).march(bases, dict.fromkeys(bases, (goal,)), budget)

    assert all(cost(walk, [WOODS]) <= budget + TOLERANCE and HOUSE.is_clear(walk) for walk in walks.values())
    assert not any(Shape(a[-1], 0.5).overlaps(Shape(b[-1], 0.5)) for a, b in combinations(walks.values(), 2))


def test_a_huddle_is_tight_and_skips_what_does_not_fit():
    spots = huddle((0, 0), 10, 1.5, lambda spot: spot[0] >= 0)
    assert len(spots) == 10
    assert all(x >= 0 for x, _ in spots)
    assert min(distance(a, b) for a, b in combinations(spots, 2)) == pytest.approx(1.5)


def test_ranks_put_the_front_rank_first():
    assert ranks((0, 0), 0, 4, 2, width=2) == [(1, -1), (1, 1), (-1, -1), (-1, 1)]


def test_the_nearest_room_is_within_reach_or_none():
    assert nearest_room((0, 0), 1, lambda spot: spot[0] >= 3, 5) == (3, 0)
    assert nearest_room((0, 0), 1, lambda spot: spot[0] >= 9, 5) is None


def test_clumps_are_chains_measured_edge_to_edge():
    assert [len(clump) for clump in clumps([Shape((x, 0), 0.5) for x in (0, 3, 6, 9.1)], 2)] == [3, 1]
