from functools import cache

import pytest
from msgspec.structs import replace

from game import catalog
from game.content import forces
from game.content.armies import ArmyList
from game.content.errors import ContentError
from game.content.scenarios import problems_of
from game.engine.components import Member, Placement, base_of, side_of
from game.engine.hooks.recruiting import with_units
from game.rules.common.deployment import zone_of
from game.slices import finished

ONE_OF_EACH = {"titans-river": 5000, "epic-mirror": 3000, "siege-outpost": 900, "fleet-patrol": 800}


@cache
def scenario(name):
    setup = catalog.load_setup(name)
    return catalog.rulesets()[setup.scenario.ruleset], setup


def units_of(name, *profiles):
    schema = scenario(name)[0].unit_schema
    return [schema(profile=profile, name=f"Unit {number}") for number, profile in enumerate(profiles)]


def picked(name, side, points, seed, **more):
    return finished(forces.pick_force(*scenario(name), side, points, seed, **more))


@pytest.mark.parametrize("side", [0, 1])
@pytest.mark.parametrize(("name", "points"), ONE_OF_EACH.items())
def test_a_picked_force_is_legal_of_one_faction_in_its_zone_and_spends_its_points(name, points, side):
    ruleset, setup = scenario(name)
    fielded = picked(name, side, points, seed=3)
    units = fielded.setup.scenario.armies[side].units
    assert problems_of(ruleset, fielded.setup) == []
    assert 0.85 * points <= forces.cost(ruleset, setup, units) <= points
    serves = {offer.unit.profile: set(offer.factions) for offer in ruleset.recruiting.offers(setup.profiles)}
    assert set.intersection(*filter(None, (serves[unit.profile] for unit in units)))
    assert len({unit.profile for unit in units}) >= 3
    assert all(zone_of(ruleset.opening(setup), side).contains(unit.at) for unit in units if unit.at)


def test_the_seed_decides_the_force():
    first, again, other = (picked("fleet-patrol", 0, 800, seed).setup for seed in (1, 1, 2))
    assert first == again != other


def test_filling_keeps_what_the_army_has_and_follows_its_faction():
    army = picked("titans-duel", 0, 2000, 1, keep=units_of("titans-duel", "stomper")).setup.scenario.armies[0].units
    assert army[0].profile == "stomper"
    assert {scenario("titans-duel")[1].profiles.model(unit.profile).race for unit in army} == {"ork"}


def test_too_few_points_are_refused():
    with pytest.raises(ContentError, match="10 points buy nothing"):
        picked("fleet-patrol", 0, 10, 1)


def test_a_picked_garrison_has_no_gun_that_its_fortress_has_no_room_for():
    """The outpost's courtyard ends 13" behind its walls, and heavy artillery stands 12" back."""
    fielded = picked("siege-outpost", 1, 900, 5, faction="Imperial Guard")
    assert not fielded.problems
    refused = finished(forces.field(*scenario("siege-outpost"), 1, units_of("siege-outpost", "heavy-artillery")))
    assert [problem.rule for problem in refused.problems] == ["siege.artillery.heavy"]
    assert "no room for Unit 0" in refused.problems[0].cause


def test_a_garrison_mans_the_walls_and_the_relay_and_the_scenario_keeps_its_fortress():
    ruleset, setup = scenario("siege-night")
    profiles = "tactical", "guard-squad", "guard-lascannons", "emplacement-punisher", "thunderbolt", "heavy-artillery"
    fielded = finished(forces.field(ruleset, setup, 1, units_of("siege-night", *profiles)))
    guard, riflemen, lascannons, gun, flyer, _ = fielded.setup.scenario.armies[1].units
    kinds = {work.name: work.kind for work in setup.scenario.mission.fortress}
    assert problems_of(ruleset, fielded.setup) == []
    assert fielded.setup.scenario.mission == setup.scenario.mission
    assert guard.at == setup.scenario.objectives[0].at
    assert (kinds[riflemen.section], riflemen.level, lascannons.level) == ("wall", "top", "inside")
    assert (kinds[gun.section], gun.level, flyer.at) == ("tower", "top", None)


def test_an_army_too_large_for_its_zone_spills_over_and_says_so_and_a_vast_one_is_refused():
    ruleset, setup = scenario("epic-mirror")
    crowd = finished(forces.field(ruleset, setup, 0, units_of("epic-mirror", *["tank-company"] * 12)))
    assert problems_of(ruleset, crowd.setup) == []
    assert "The zone is full" in crowd.notes[0]
    ruleset, setup = scenario("titans-dreadnoughts")
    vast = finished(forces.field(ruleset, setup, 0, units_of("titans-dreadnoughts", *["baneblade"] * 20)))
    assert "there is no room for" in vast.problems[0].cause


def test_an_army_faces_the_enemy_with_its_infantry_in_front():
    ruleset, setup = scenario("titans-duel")
    fielded = finished(forces.field(ruleset, setup, 1, units_of("titans-duel", "warhound", "guard")))
    titan, squad = fielded.setup.scenario.armies[1].units
    world = ruleset.opening(fielded.setup)
    assert (titan.facing, squad.facing) == (180, 180)
    assert squad.at[0] < titan.at[0]
    own = [piece for piece in world.having(Member, Placement) if side_of(world, piece) == 1]
    assert all(zone_of(world, 1).covers(base_of(world, piece)) for piece in own)


@pytest.mark.parametrize(
    ("name", "side", "profiles", "rule"),
    [
        ("titans-duel", 0, ["warlord"], "titans.army.allowance"),
        ("siege-outpost", 0, ["emplacement-punisher"], "siege.emplacement.limit"),
        ("siege-outpost", 1, ["land-raider"] * 4, "siege.forces.reduced"),
    ],
)
def test_the_limits_are_those_that_the_scenario_check_gives(name, side, profiles, rule):
    ruleset, setup = scenario(name)
    fielded = finished(forces.field(ruleset, setup, side, units_of(name, *profiles)))
    broken = forces.broken_limits(ruleset, setup, side, units_of(name, *profiles))
    assert rule in [problem.rule for problem in broken]
    assert broken == problems_of(ruleset, fielded.setup)


def test_agreed_limits_give_way_to_both_armies():
    ruleset, setup = scenario("siege-outpost")
    fielded = finished(forces.field(ruleset, setup, 1, units_of("siege-outpost", "warhound", "knight")))
    agreed = ruleset.recruiting.agree(fielded.setup, 1, None)
    assert agreed.scenario.mission.points == 1454  # 720 + 370 is three quarters of it, rounded up
    assert problems_of(ruleset, agreed) == []


def test_listed_places_are_kept_only_where_they_suit_the_scenario():
    ruleset, setup = scenario("titans-duel")
    army = ArmyList(ruleset="titans", name="Pack", units=(replace(units_of("titans-duel", "warhound")[0], at=(9, 30)),))
    assert catalog.with_army(setup, 0, army).scenario.armies[0].units[0].at == (9, 30)
    assert catalog.with_army(setup, 1, army).scenario.armies[1].units[0].at[0] > 78
    ruleset, setup = scenario("siege-outpost")
    squads = (replace(unit, section="Chapel Wall") for unit in units_of("siege-outpost", "guard-squad", "guard-squad"))
    garrison = catalog.with_army(setup, 1, ArmyList(ruleset="siege", name="Strangers", units=tuple(squads)))
    assert problems_of(ruleset, garrison) == []


def test_placing_a_few_units_leaves_the_rest_where_they_stand():
    ruleset, setup = scenario("titans-duel")
    reaver, hound = setup.scenario.armies[0].units
    fielded = finished(ruleset.deploying(with_units(setup, 0, (reaver, replace(hound, at=None))), 0))
    placed = fielded.setup.scenario.armies[0].units
    assert placed[0] == reaver
    assert problems_of(ruleset, with_units(setup, 0, placed)) == []
