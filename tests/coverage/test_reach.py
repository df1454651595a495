"""Reach against the referee's judgement of real routes."""

import math
import random

import numpy as np
import pytest
import shapely

from game.coverage import finish, reach
from game.coverage.movement import stances
from game.engine.answers import Route
from game.engine.components import Placement, group_of
from game.geometry.plane import distance, step
from game.geometry.reach import Gait, Mover, reachable_now
from game.geometry.routes import Barrier, Ground
from game.geometry.shapes import rectangle
from game.rules.titans.components import Band, Motion
from game.rules.titans.movement.courses import Course
from game.rules.titans.movement.driving import Drive
from game.rules.titans.movement.marching import March
from tests.coverage.scenes import TITANS, bare, block, clutter

START = (40, 36)
SLACK = 0.5  # inches: how far a legal end may lie outside the area, or the area's own points from a legal end


def ends(table, piece):
    return shapely.union_all(list(finish(reach(TITANS, table.world, piece)).ends.values()))


def random_route(stream, most, bends, sharpest):
    points, heading = [START], 0
    cuts = sorted(stream.uniform(0, most) * stream.choice((0, 1, 1)) for _ in range(bends))
    length = max(cuts, default=0) + (most - max(cuts, default=0)) * stream.random() ** 0.5
    for before, after in zip([0, *cuts], [*cuts, length], strict=True):
        points += [step(points[-1], heading, after - before)] * (after > before)
        heading += max(-sharpest, min(sharpest, stream.uniform(-1.2, 1.2) * sharpest))
    return Route(tuple(points[1:]))


@pytest.mark.parametrize(
    ("stock", "band"), [("reaver", Band.COMBAT), ("warhound", Band.FAST), ("gargant", Band.SLOW), ("bike", Band.COMBAT)]
)
def test_a_machines_reach_is_where_the_referee_lets_it_drive(stock, band):
    stream, table = random.Random(stock), bare()
    piece = table.place(stock, 0, START)
    table.world.set(piece, Motion(band, 5))
    for way, away in ((15, 9), (-50, 8), (70, 11)):
        block(table, step(START, way, away), (2, 2), 20)
    table.place_terrain("river", step(START, -20, 14), (2, 6))
    area, drive = ends(table, piece), Drive(table.world, piece)
    most = drive.helm("forward").open[-1].cap
    routes = (
        random_route(
            stream, stream.choice((most, most / 2, most / 3)), *stream.choice(((1, 45), (1, 90), (2, 45), (1, 180)))
        )
        for _ in range(4000)
    )
    legal = shapely.points([route.points[-1] for route in routes if drive.check(route) is None])
    assert len(legal) > 300
    assert shapely.dwithin(area, legal, SLACK).mean() > 0.995
    forward = shapely.union_all(
        [it for name, it in finish(reach(TITANS, table.world, piece)).ends.items() if name != "Reverse"]
    )
    inside = [step(START, stream.uniform(0, 360), most * stream.random()) for _ in range(600)]
    inside = shapely.points([point for point in inside if shapely.contains_xy(forward, *point)])
    assert shapely.dwithin(shapely.multipoints(legal), inside, most / 12).mean() > 0.97


@pytest.mark.parametrize("seed", range(3))
def test_a_walkers_reach_is_where_the_referee_lets_it_march(seed):
    stream, table = random.Random(seed), bare()
    piece = table.place("marines", 0, START)
    for other in TITANS.coverage.models(table.world)[1:]:
        table.remove(other, alone=True)
    table.move(piece, START)
    clutter(table, stream, START, 7, 4, 8)
    area = finish(reach(TITANS, table.world, piece)).ends["Run"]
    march, run = March(table.world, group_of(table.world, piece)), {"mode": "run"}
    routes = [random_route(stream, 8, stream.choice((1, 2)), 180) for _ in range(2500)]
    legal = shapely.points([it.points[-1] for it in routes if march.check(Route(it.points, settings=run)) is None])
    assert shapely.dwithin(area, legal, SLACK).mean() > 0.995
    inside = [step(START, stream.uniform(0, 360), 8 * stream.random() ** 0.5) for _ in range(300)]
    inside = shapely.points([point for point in inside if shapely.contains_xy(area, *point)])
    unvisited = shapely.get_coordinates(inside[~shapely.dwithin(shapely.multipoints(legal), inside, 1)]).tolist()
    plotted = [(tuple(point), march.plot([tuple(point)], None, run)) for point in unvisited]
    missed = [at for at, route in plotted if march.check(route) or distance(route.points[-1], at) > 1]
    assert len(missed) < 0.03 * len(inside)


def test_a_route_bends_round_a_wall_and_pays_for_the_detour():
    wall = Barrier("wall", "wall", rectangle((23, 20), 0.2, 4))
    area = reachable_now(Mover(Ground((50, 50), [wall], 0.01), (20, 20)), Gait(8))
    # 3.52 to the wall's end and 0.2 past it leave 4.28, which comes back to the middle line 3.78 beyond the wall.
    assert shapely.contains_xy(area, [23.5, 26.6, 27.1], [20, 20, 20]).tolist() == [True, True, False]


def test_a_ship_must_run_up_before_it_turns_and_cannot_stop_short():
    area = reachable_now(Mover(Ground((99, 99), [], 1), (20, 50)), Gait(20, least=10, turns=1, run_up=8))
    after_run_up = (28, 50)
    assert shapely.contains_xy(area, *step(after_run_up, 44, 11.8))
    for point in (step(after_run_up, 47, 11), step(after_run_up, 44, 12.2), (29.5, 50), step((20, 50), 40, 15)):
        assert not shapely.contains_xy(area, *point)


def test_woods_halve_a_squads_pace():
    table = bare()
    piece = table.place("marines", 0, START)
    table.place_terrain("woods", START, (40, 40))
    walk = finish(reach(TITANS, table.world, piece)).ends["Walk"]
    assert walk.area == pytest.approx(math.pi * 2**2, rel=0.05)


@pytest.mark.parametrize("further", [-0.3, 0.3])
def test_charge_reach_ends_where_the_referee_stops_allowing_it(further):
    table = bare()
    reaver = table.place("reaver", 0, START)
    radius, top = table.shape(reaver).radius, Drive(table.world, reaver).helm("charge").open[-1].cap
    enemy = table.place("reaver", 1, step(START, 20, top + 2 * radius + further))
    charge = finish(reach(TITANS, table.world, reaver)).touches["Charge"]
    drive = Drive(table.world, reaver)
    allowed = any(drive.check(route) is None for route in drive.charges())
    assert charge.intersects(table.shape(enemy).polygon) == allowed == (further < 0)


@pytest.mark.parametrize("further", [-0.3, 0.3])
def test_stomp_reach_leaves_three_inches_to_pay_for_the_stomp(further):
    table = bare()
    reaver = table.place("reaver", 0, START)
    walk = Drive(table.world, reaver).helm("forward").open[-1].cap - 3
    victim = table.place("marine-dreadnought", 1, (80, 10))
    table.move(victim, step(START, 0, walk + table.shape(reaver).radius + table.shape(victim).radius + further))
    stomp = finish(reach(TITANS, table.world, reaver)).touches["Stomp"]
    courses = [
        Drive(table.world, reaver).course(Route((step(START, 0, it),))) for it in np.arange(1, walk + 3, 0.1).tolist()
    ]
    allowed = any(isinstance(course, Course) and course.stomps for course in courses)
    assert stomp.intersects(table.shape(victim).polygon) == allowed == (further < 0)


def test_a_titan_twisted_past_its_legs_has_no_reach():
    table = bare()
    reaver = table.place("reaver", 0, START)
    table.twist(reaver, 80)
    found = finish(reach(TITANS, table.world, reaver))
    assert (found.ends, [line.label for line in found.lines]) == ({}, ["It cannot move"])


def test_the_referee_allows_every_stance_that_a_threat_map_counts():
    table = bare()
    reaver = table.place("reaver", 0, START)
    table.world.set(reaver, Motion(Band.COMBAT, 8))
    block(table, (49, 39), (3, 3), 20)
    drive = Drive(table.world, reaver)
    places = {stance.placement for stance in stances(TITANS, table.world, reaver)}
    assert len(places) > 30
    for place in places:
        assert distance(place.at, START) > 0, "at Combat speed it cannot stand still"
        assert drive.check(Route((place.at,), place.facing)) is None, place
    assert table.world.get(reaver, Placement).at == START


@pytest.mark.parametrize(("stock", "decision"), [("rhino", Drive), ("marine-dreadnought", March)])
def test_a_moves_guides_show_the_ground_behind_a_pillar(stock, decision):
    table = bare()
    piece = table.place(stock, 0, START)
    block(table, (45, 36), (0.5, 0.5), 9, "wall")
    move, settings = decision(table.world, piece), {"mode": "run"} if decision is March else {}
    guides = shapely.union_all([guide.geometry for guide in move.guides(settings)])
    way = (step(START, 30, 5), step(step(START, 30, 5), -14, 4.9))
    assert move.check(Route(way, settings=settings)) is None
    assert move.check(Route(way[-1:], settings=settings)) is not None
    assert shapely.contains_xy(guides, [way[-1][0], 45], [way[-1][1], 36]).tolist() == [True, False]


def test_a_ship_runs_up_before_its_second_turn_too():
    area = reachable_now(Mover(Ground((99, 99), [], 1), (20, 50)), Gait(20, least=10, turns=2, run_up=6))
    first_turn = (26, 50)
    assert shapely.contains_xy(area, *step(step(first_turn, 44, 6.2), 87, 7))
    assert not shapely.contains_xy(area, *step(first_turn, 88, 12))
