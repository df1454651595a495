"""What makes a generated table fair, checked by other means than the generator's own."""

from collections import deque
from functools import cache
from itertools import combinations

import numpy as np
import pytest
import shapely
from msgspec.structs import replace

from game import catalog
from game.drafts.landscape import generated
from game.drafts.layout import Layout
from game.drafts.shelf import bare
from game.engine.hooks.drafting import DraftError
from game.geometry.plane import distance

SEEDS = range(6)
OPEN_GROUND = {"road", "hill", "crater", "broken-ground", "scrub"}
WIDEST_BASE = {"titans": 11, "epic": 13, "siege": 7}  # a Great Gargant, an Emperor and a Stompa
LANDS = list(WIDEST_BASE)


@cache
def tables(name):
    ruleset = catalog.rulesets()[name]
    setups = [bare(ruleset, ruleset.drafting.totals[seed % 4]) for seed in SEEDS]
    return [replace(setup, scenario=generated(ruleset, setup, seed)) for seed, setup in zip(SEEDS, setups, strict=True)]


def scenarios(name):
    return [setup.scenario for setup in tables(name)]


def opposite(scenario, geometry):
    """Half a turn away, or in a siege on the other flank."""
    width, depth = scenario.table.size
    flip, shift = ((1, -1), (0, depth)) if scenario.ruleset == "siege" else ((-1, -1), (width, depth))
    return shapely.transform(geometry, lambda points: points * flip + shift)


@pytest.mark.parametrize("name", [*LANDS, "fleet"])
def test_every_feature_objective_and_zone_has_its_like_opposite(name):
    for scenario in scenarios(name):
        things = [((it.kind, it.height), it.shape().polygon) for it in scenario.terrain]
        things += [(goal.radius, shapely.Point(goal.at)) for goal in scenario.objectives]
        things += [("zone", shapely.box(*army.zone)) for army in scenario.armies]
        for kind, shape in things:
            twin = opposite(scenario, shape)
            assert any(other == kind and twin.hausdorff_distance(it) < 0.05 for other, it in things), kind


@pytest.mark.parametrize("name", LANDS)
def test_only_open_ground_lies_in_a_zone_or_under_an_objective(name):
    for scenario in scenarios(name):
        kept = [shapely.box(*army.zone) for army in scenario.armies]
        kept += [shapely.Point(goal.at) for goal in scenario.objectives]
        assert {it.kind for it in scenario.terrain if shapely.intersects(it.shape().polygon, kept).any()} <= OPEN_GROUND


def reached(scenario, radius, within):
    """The centres on a grid that a base gets to from Blue's zone."""
    stride, (width, depth) = radius / 8, scenario.table.size
    xs, ys = np.meshgrid(np.arange(radius, width - radius, stride), np.arange(radius, depth - radius, stride))
    blocks = shapely.union_all(
        [it.shape().polygon for it in scenario.terrain if it.kind not in {*OPEN_GROUND, "river"}]
    )
    free = ~shapely.contains_xy(blocks.buffer(radius), xs, ys) & shapely.intersects_xy(within, xs, ys)
    seen = free & shapely.intersects_xy(shapely.box(*scenario.armies[0].zone), xs, ys)
    cells, frontier = set(map(tuple, np.argwhere(free & ~seen).tolist())), deque(np.argwhere(seen).tolist())
    while frontier:
        row, column = frontier.popleft()
        for cell in cells & {(row + down, column + across) for down in (-1, 0, 1) for across in (-1, 0, 1)}:
            cells.remove(cell)
            seen[cell] = True
            frontier.append(cell)
    return xs[seen], ys[seen]


@pytest.mark.parametrize("name", LANDS)
def test_the_widest_model_has_a_lane_down_a_flank_and_a_way_to_every_objective(name):
    for scenario in scenarios(name)[:3]:
        (width, depth), radius = scenario.table.size, WIDEST_BASE[name] / 2
        flank = shapely.box(0, 0, 0.6 * width, depth) if name == "epic" else shapely.box(0, 0, width, 0.6 * depth)
        assert shapely.intersects_xy(shapely.box(*scenario.armies[1].zone), *reached(scenario, radius, flank)).any()
        xs, ys = reached(scenario, radius, shapely.box(0, 0, width, depth))
        assert all(
            np.hypot(xs - goal.at[0], ys - goal.at[1]).min() <= goal.radius + radius for goal in scenario.objectives
        )


@pytest.mark.parametrize("name", LANDS)
def test_tables_vary_and_none_is_bare(name):
    assert len({scenario.table.theme for scenario in scenarios(name)}) >= 3
    assert len({it.kind for scenario in scenarios(name) for it in scenario.terrain}) >= 8
    assert all(sum(it.kind not in OPEN_GROUND for it in scenario.terrain) >= 4 for scenario in scenarios(name))


@pytest.mark.rule("epic.deployment")
def test_epic_objectives_lie_as_the_players_would_have_to_put_them():
    for scenario in scenarios("epic"):
        spots = [goal.at for goal in scenario.objectives]
        north = sorted(y for _, y in spots if y < 60)
        assert (len(spots), len(north), north[0]) == (6, 3, 0)
        assert north[1] >= 30
        assert all(distance(a, b) >= 30 for a, b in combinations(spots, 2))


@pytest.mark.rule("siege.table")
def test_a_generated_siege_lacks_nothing_but_its_armies():
    ruleset = catalog.rulesets()["siege"]
    for setup in tables("siege"):
        assert all("at least one unit" in fault.text for fault in Layout(ruleset, setup).faults)
        assert {work.kind for work in setup.scenario.mission.fortress} == {"wall", "tower", "gate"}
    assert len({setup.scenario.armies[1].zone for setup in tables("siege")}) >= 3


def test_a_seed_always_gives_the_same_table_and_keeps_the_rest():
    ruleset, setup = catalog.rulesets()["titans"], catalog.load_setup("titans-river")
    first, again, other = (generated(ruleset, setup, seed) for seed in (5, 5, 6))
    assert first == again != other
    assert (first.title, first.mission, first.table.size) == ("The Fords of Skarn", setup.scenario.mission, (96, 72))


@pytest.mark.parametrize("size", [(12, 12), (12, 200), (300, 14), (61.5, 37.25)])
@pytest.mark.parametrize("name", [*LANDS, "fleet"])
def test_any_size_gives_a_table_or_says_what_a_siege_needs(name, size):
    ruleset = catalog.rulesets()[name]
    setup = bare(ruleset, 1000)
    table = replace(setup.scenario.table, width=size[0], depth=size[1])
    setup = replace(setup, scenario=replace(setup.scenario, table=table))
    if name == "siege" and min(size) < 24:
        with pytest.raises(DraftError, match='at least 57" by 24"'):
            generated(ruleset, setup, 1)
    else:
        faults = Layout(ruleset, replace(setup, scenario=generated(ruleset, setup, 1))).faults
        assert all("at least one unit" in fault.text for fault in faults)
