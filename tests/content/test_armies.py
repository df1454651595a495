import json
from pathlib import Path

import pytest
from msgspec.structs import replace

from game import catalog
from game.content.armies import ArmyList, army_of
from game.content.errors import ContentError
from game.content.folders import armies_dir, scenarios_dir
from game.rules.siege.army.entries import Entry
from game.rules.siege.profiles import Weapon
from game.saves import read_save

SAMPLE = Path(__file__).parent / "versions" / "army-1.toml"


def gunners(name, strength, weapon="boltgun"):
    """Its squad has an id that the other side's may have too."""
    gun = Weapon(name=f"{name} gun", type="assault", range=18, strength=strength)
    squad = {"name": name, "points": 50, "members": [{"model": "marine", "count": 3, "weapons": [weapon]}]}
    profiles = {"weapons": {weapon: gun}, "squads": {"gunners": squad}}
    return ArmyList(ruleset="siege", name=name, units=(Entry(profile="gunners", name=name),), profiles=profiles)


def gun_of(setup, side):
    book = setup.profiles
    members = setup.scenario.armies[side].units[0].models(book)[0]
    return book.weapons[(members.weapons or book.models[members.model].weapons)[0]]


def test_a_version_1_army_opens_and_is_deployed_in_its_zone():
    setup = catalog.with_army(catalog.load("siege-outpost"), 0, catalog.load_army(SAMPLE))
    army = setup.scenario.armies[0]
    rhino, riders, breachers = army.units
    assert army.name == "Ninth Siege Company"
    assert riders.at is None
    assert all(0 < unit.at[0] < 20 for unit in (rhino, breachers))  # 36" from the walls at x = 56
    assert setup.profiles.squads["breachers"].origin == "house"


@pytest.mark.parametrize("weapon", ["boltgun", "new-gun"])
def test_each_side_keeps_its_own_profiles_even_after_a_trip_through_a_file(weapon):
    shipped = catalog.load("siege-outpost")
    setup = catalog.with_army(catalog.with_army(shipped, 0, gunners("A", 7, weapon)), 1, gunners("B", 2, weapon))
    assert (gun_of(setup, 0).strength, gun_of(setup, 1).strength) == (7, 2)
    assert setup.profiles.weapons["boltgun"] == shipped.profiles.weapons["boltgun"]
    assert catalog.load(catalog.store_scenario(setup.scenario)) == setup


def test_an_armys_weapon_reaches_its_shipped_models_but_not_the_enemys():
    marine = (Entry(profile="marine", name="Solo"),)
    setup = catalog.with_army(catalog.load("siege-outpost"), 1, ArmyList(ruleset="siege", name="Plain", units=marine))
    setup = catalog.with_army(setup, 0, replace(gunners("A", 9), units=marine))
    assert (gun_of(setup, 0).strength, gun_of(setup, 1).strength) == (9, 4)


def test_an_armys_squad_does_not_shadow_the_enemys_model_of_that_id():
    marine, own = (Entry(profile="marine", name="Solo"),), gunners("A", 9).profiles
    setup = catalog.with_army(catalog.load("siege-outpost"), 1, ArmyList(ruleset="siege", name="Plain", units=marine))
    army = ArmyList(
        ruleset="siege", name="A", units=marine, profiles=own | {"squads": {"marine": own["squads"]["gunners"]}}
    )
    setup = catalog.with_army(setup, 0, army)
    assert [each.units[0].models(setup.profiles)[0].count for each in setup.scenario.armies] == [3, 1]


@pytest.mark.parametrize("name", ["titans-host", "epic-imperator", "siege-outpost", "fleet-convoy"])
def test_scenarios_and_their_armies_read_back_the_same(name):
    setup = catalog.load(name)
    assert catalog.load(catalog.store_scenario(setup.scenario)) == setup
    army = ArmyList(ruleset=setup.scenario.ruleset, name="Légion", units=setup.scenario.armies[1].units, notes="a\nb")
    assert catalog.load_army(catalog.store_army(army)) == catalog.load_army("LÉGION") == army
    assert catalog.army_problems(army) == []


def test_drafts_are_stored_and_reopened_but_not_played():
    draft = ArmyList(ruleset="siege", name="Draft", units=(Entry(profile="tacticl", name="T"),))
    assert catalog.own_armies().good == {}
    assert catalog.own_armies().good | {catalog.store_army(draft): draft} == catalog.own_armies().good
    with pytest.raises(ContentError, match=r"Draft, units\[0\].profile: .*did you mean 'tactical'"):
        catalog.with_army(catalog.load("siege-outpost"), 0, draft)
    scenario = catalog.load("fleet-patrol").scenario
    empty = replace(scenario, armies=(replace(scenario.armies[0], units=()), scenario.armies[1]))
    path = catalog.store_scenario(empty)
    assert catalog.own_scenarios(drafts=True).good[path].scenario == empty
    assert "needs at least one unit" in str(catalog.own_scenarios().faults[0])


def test_what_would_not_open_again_is_not_written():
    path = catalog.store_army(army := gunners("A", 4))
    with pytest.raises(ContentError, match="name: expected text of length >= 1"):
        catalog.store_army(replace(army, name=""), path)
    assert catalog.load_army(path) == army


@pytest.mark.parametrize(
    ("folder", "listed"), [(armies_dir, catalog.own_armies), (scenarios_dir, catalog.own_scenarios)]
)
def test_bad_files_are_reported_beside_the_good(folder, listed):
    catalog.store_army(gunners("A", 4))
    catalog.store_scenario(catalog.load("fleet-patrol").scenario)
    for name in ("bad.toml", "notepad.toml.txt", ".hidden.toml", "picture.png"):
        (folder() / name).write_text("rubbish")
    assert len(listed().good) == 1
    assert [fault.file.name for fault in listed().faults] == ["bad.toml", "notepad.toml.txt"]


def test_an_army_cannot_change_the_rules_own_charts(tmp_path):
    path = tmp_path / "sly.toml"
    path.write_text('format = "titanfield-army"\nversion = 1\nruleset = "titans"\nname = "S"\n[profiles.effects]\n')
    with pytest.raises(ContentError, match=r"line 5, profiles\.effects: .* house rules"):
        catalog.load_army(path)


def test_check_judges_an_armys_units(command, tmp_path):
    assert "a good siege army, 'Ninth Siege Company', with 3 units" in command("check", SAMPLE).out
    (bad := tmp_path / "bad.toml").write_text(SAMPLE.read_text().replace('aboard = "Old Faithful"', 'aboard = "Old"'))
    assert "bad.toml, line 8, units[1].aboard: unknown transport 'Old'" in command("check", bad, status=2).err


def test_simulate_fields_a_file_and_a_stored_army(command, tmp_path):
    catalog.store_army(gunners("Holdouts", 3))
    save = tmp_path / "save.json"
    flags = "--blue", SAMPLE, "--orange", "holdouts", "--players", "random,random", "--json"
    printed = command("simulate", "siege-outpost", *flags, "--save", save)
    assert json.loads(printed.out)["games"][0]["finished"]
    armies = read_save(save, catalog.rulesets()).battle.setup.scenario.armies
    assert [army.name for army in armies] == ["Ninth Siege Company", "Holdouts"]
    assert "a save keeps its own armies" in command("play", save, "--blue", SAMPLE, status=2).err


def test_an_army_in_the_wrong_place_is_explained(command):
    assert "line 3, ruleset: this army is for siege" in command("play", "titans-duel", "--blue", SAMPLE, status=2).err
    assert "this is an army, not a battle" in command("play", SAMPLE, status=2).err


def test_an_army_that_is_replaced_takes_its_own_profiles_with_it():
    shipped = catalog.load("siege-outpost")
    setup = catalog.with_army(catalog.with_army(shipped, 0, gunners("A", 7)), 1, gunners("B", 2, "new-gun"))
    setup = catalog.with_army(setup, 0, army_of(catalog.rulesets()["siege"], shipped, 0))
    assert {table: len(it) for table, it in setup.scenario.profiles.items()} == {"weapons": 1, "squads": 1}
    assert gun_of(setup, 1).strength == 2
    assert catalog.load(catalog.store_scenario(setup.scenario)) == setup


def test_a_borrowed_army_brings_only_the_profiles_that_it_needs():
    setup = catalog.with_army(catalog.load("siege-outpost"), 0, gunners("A", 7, "new-gun"))
    blue, orange = (army_of(catalog.rulesets()["siege"], setup, side) for side in (0, 1))
    assert {table: list(it) for table, it in blue.profiles.items()} == {"weapons": ["new-gun"], "squads": ["gunners"]}
    assert not orange.profiles


@pytest.mark.parametrize(("scenario", "profile"), [("siege-outpost", "warhound"), ("titans-dreadnoughts", "reaver")])
def test_the_command_line_offers_to_lift_a_scenarios_limits(command, scenario, profile):
    ruleset = catalog.rulesets()[scenario.partition("-")[0]]
    units = tuple(ruleset.unit_schema(profile=profile, name=name) for name in "AB")
    path = catalog.store_army(ArmyList(ruleset=ruleset.id, name="Big", units=units))
    run = ("simulate", scenario, "--blue", path, "--stop-after", 0)
    assert "--agree-limits" in command(*run, status=2).err
    command(*run, "--agree-limits")


def test_a_fault_that_no_agreement_mends_is_named_without_that_offer(command):
    path = catalog.store_army(ArmyList(ruleset="siege", name="Odd", units=(Entry(profile="rhyno", name="A"),)))
    refusal = command("simulate", "siege-outpost", "--blue", path, status=2).err
    assert "'rhino'" in refusal
    assert "--agree-limits" not in refusal
