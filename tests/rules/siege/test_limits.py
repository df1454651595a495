"""What a scenario may hold."""

import pytest
from msgspec.structs import replace

from game.engine.setup import Feature, Goal, Table
from game.rules.siege.army.entries import Entry, Mission
from game.rules.siege.ruleset import Siege
from tests.rules.scene import BLUE, ORANGE, shipped
from tests.rules.siege.table import FORTRESS


def problems(blue=(), orange=(), zone=(72, 0, 96, 72), mission=None, **changes):
    """The rule and cause of each fault in a bare siege with these changes. Each army has one Marine for nothing."""
    base = shipped("siege-outpost")
    armies = tuple(
        replace(army, zone=area, units=(Entry(profile="marine", name="Runner", points=0), *units))
        for army, area, units in zip(base.scenario.armies, ((0, 0, 33, 72), zone), (blue, orange), strict=True)
    )
    keys = {
        "table": Table(width=96, depth=72),
        "rounds": 8,
        "terrain": (),
        "options": {},
        "objectives": (Goal(name="Relay", at=(90, 36), radius=3),),
        "mission": Mission(**{"points": 4000, "fortress": FORTRESS} | (mission or {})),
    }
    setup = replace(base, scenario=replace(base.scenario, armies=armies, **keys | changes))
    return [f"{problem.rule}: {problem.cause}" for problem in Siege().problems(setup)]


def rules(**keys):
    return {problem.split(":")[0] for problem in problems(**keys)}


def several(profile, count, x=None, **keys):
    return [Entry(profile=profile, name=f"{profile} {n}", at=x and (x, 6 + 8 * n), **keys) for n in range(count)]


@pytest.mark.rule("siege.table")
def test_the_table_is_eight_feet_by_six_unless_the_game_is_small():
    assert problems() == []
    assert rules(table=Table(width=96, depth=60)) == {"siege.table"}
    assert problems(table=Table(width=94, depth=72), zone=(72, 0, 94, 72), mission={"small": True}) == []


@pytest.mark.rule("siege.table")
@pytest.mark.parametrize(("front", "faults"), [(66, set()), (65, {"siege.table"})])
def test_the_fortress_is_at_most_thirty_inches_deep(front, faults):
    works = tuple(replace(work, at=(work.at[0] - 72 + front, work.at[1])) for work in FORTRESS)
    assert rules(zone=(front, 0, 96, 72), mission={"fortress": works}) == faults


@pytest.mark.rule("siege.table")
def test_the_wall_has_no_gap():
    (fault,) = problems(mission={"fortress": FORTRESS[1:]})
    assert fault.startswith("siege.table")
    assert "gap at 72" in fault


@pytest.mark.rule("siege.table")
@pytest.mark.parametrize(("x", "most"), [(40, 4), (82, 2)])
def test_there_are_at_most_four_ruins_outside_and_two_inside(x, most):
    ruins = tuple(Feature(kind="ruin", at=(x, 6 + 8 * n), size=(4, 4)) for n in range(most + 1))
    assert (rules(terrain=ruins[:most]), rules(terrain=ruins)) == (set(), {"siege.table"})


@pytest.mark.rule("siege.forces.reduced", "siege.forces.ongoing")
@pytest.mark.parametrize(
    ("forces", "army", "most"), [("reduced", "blue", 4000), ("reduced", "orange", 3000), ("ongoing", "orange", 4000)]
)
def test_the_defender_has_three_quarters_of_the_points_unless_attackers_return(forces, army, most):
    def spending(points):
        return rules(mission={"forces": forces}, **{army: several("marine", 1, points=points)})

    assert (spending(most), spending(most + 1)) == (set(), {f"siege.forces.{forces}"})


@pytest.mark.rule("siege.forces.reduced", "siege.tunneller.arrival")
def test_drills_cost_sixty_points_of_the_army_total():
    assert rules(blue=several("tunneller", 2), mission={"points": 120}) == set()
    assert rules(blue=several("tunneller", 2), mission={"points": 119}) == {"siege.forces.reduced"}


@pytest.mark.rule("siege.fortifications")
@pytest.mark.parametrize(("army", "x", "most"), [("blue", 10, 4), ("orange", 82, 2)])
def test_the_attacker_may_buy_four_fortifications_and_the_defender_two(army, x, most):
    assert rules(**{army: several("bastion", most, x)}) == set()
    assert rules(**{army: several("bastion", most + 1, x)}) == {"siege.fortifications"}


@pytest.mark.rule("siege.fortifications")
def test_a_fortification_has_a_void_shield_only_with_super_heavies():
    keep = several("bastion", 1, 10, void_shield=True)
    assert "escalation" in problems(blue=keep)[0]
    assert problems(blue=keep, options={"escalation": True}) == []


@pytest.mark.rule("siege.tunneller.arrival")
def test_only_the_attacker_has_drills_up_to_three_and_in_reserve():
    assert rules(blue=several("tunneller", 3)) == set()
    for army in (
        {"blue": several("tunneller", 4)},
        {"orange": several("tunneller", 1)},
        {"blue": several("tunneller", 1, 9)},
    ):
        assert rules(**army) == {"siege.tunneller.arrival"}


@pytest.mark.rule("siege.tunneller.follow-up")
@pytest.mark.parametrize(("profile", "count"), [("terminators", 1), ("combat-squad", 2)])
def test_one_squad_that_is_not_bulky_follows_a_drill(profile, count):
    army = [*several("tunneller", 1), *several(profile, count, aboard="tunneller 0")]
    assert rules(blue=army) == {"siege.tunneller.follow-up"}


@pytest.mark.rule("siege.deployment")
@pytest.mark.parametrize(("side", "x"), [(BLUE, 40), (ORANGE, 55)])
def test_a_scenario_obeys_the_deployment_limits(side, x):
    assert rules(**{("blue", "orange")[side]: several("marine", 1, x)}) == {"siege.deployment"}


@pytest.mark.rule("siege.length")
def test_a_full_game_lasts_at_least_eight_turns():
    assert rules(rounds=7) == {"siege.length"}


@pytest.mark.rule("siege.score.relay")
@pytest.mark.parametrize(("at", "radius"), [((60, 10), 3), ((73.5, 18), 3), ((90, 36), 6)])
def test_the_relay_is_on_the_ground_inside_and_held_from_three_inches(at, radius):
    assert rules(objectives=(Goal(name="Relay", at=at, radius=radius),)) == {"siege.score.relay"}


@pytest.mark.rule("siege.generator")
@pytest.mark.parametrize("at", [(73, 18), (200, 18)])
def test_the_generator_stands_on_open_ground(at):
    assert rules(mission={"generator": at}) == {"siege.generator"}


def test_two_sections_cannot_share_a_name():
    works = (replace(FORTRESS[0], name=FORTRESS[1].name), *FORTRESS[1:])
    assert "another section is called" in problems(mission={"fortress": works})[0]
