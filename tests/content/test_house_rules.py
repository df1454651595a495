import json
import re
import shutil
from pathlib import Path

import pytest

from game import catalog
from game.content.folders import house_rules_dir
from game.content.paths import assets_dir
from game.content.profiles import load_profiles, shipped_profiles
from game.saves import read_save, write_save

RULESETS = catalog.rulesets()
TITANS, FLEET = RULESETS["titans"], RULESETS["fleet"]


def test_a_version_1_house_rule_changes_only_what_it_gives():
    house_rules_dir().mkdir(parents=True)
    shutil.copy(Path(__file__).parent / "versions" / "house-rule-1.toml", house_rules_dir())
    book, shipped = catalog.load("titans-duel").profiles, shipped_profiles(TITANS)
    reaver = book.titans["reaver"]
    assert (reaver.speeds.combat, reaver.speeds.fast, reaver.classes["4a"].shields) == (12, 16, 5)
    assert [mount.weapon for mount in reaver.mounts[:2]] == ["class-4-laser", "melta-cannon"]
    assert (book.tables.levels[0].rolls, book.tables.levels[1:]) == ((6, 8, 10), shipped.tables.levels[1:])
    assert book.titans["warhound"] == shipped.titans["warhound"]


def test_a_changed_entry_is_no_longer_called_original(house):
    house("mine", "titans", "titans.reaver.knee = 4")
    world = catalog.open_battle("titans-duel", 1).battle.world
    assert [TITANS.card(world, entry.group).original for entry in TITANS.roster(world, 0)] == [False, True]


def test_a_copy_of_a_shipped_file_changes_only_the_entry_that_is_edited(house):
    text = (assets_dir() / "titans" / "titans.toml").read_text().split("version = 1")[1]
    house("copy", "titans", text.replace("knee = 3.8", "knee = 4"))
    assert [name for name, it in load_profiles(TITANS).titans.items() if it.origin == "house"] == ["reaver"]


def test_like_starts_from_another_entry_or_from_nothing(house):
    house(
        "mine",
        "titans",
        'titans.Sniper = { like = "Reaver", name = "Sniper", bs = 5 }\n'
        'weapons.lasgun = { like = "nothing", name = "Club", melee = true }',
    )
    book = load_profiles(TITANS)
    assert (book.titans["sniper"].bs, book.titans["sniper"].mounts) == (5, book.titans["reaver"].mounts)
    assert (book.weapons["lasgun"].ranges, book.weapons["lasgun"].origin) == ((0, 0), "house")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("titans.reavr.knee = 4", "titans.reavr: unknown id 'reavr'; did you mean 'reaver'?"),
        ("titans.reaver.kne = 4", "titans.reaver.kne: unknown key 'kne'; did you mean 'knee'?"),
        ("titans.reaver.toughness = 99", "titans.reaver.toughness: expected a whole number <= 15"),
        ('titans.reaver.mounts.left-arm.weapon = "melta-canon"', "unknown weapon 'melta-canon'; did you mean 'melta-c"),
        ("titans.reaver.mounts.9.arc = 90", "rows are numbered 1 to 5"),
        ('titans.reaver.art = "../../secret"', "titans.reaver.art: unknown picture"),
        ('weapons.lasgun.damage = "101D6"', "weapons.lasgun.damage: '101D6' must have 1 to 100 dice"),
        ('titans.new = { like = "reavr" }', "titans.new.like: unknown id 'reavr'"),
        ('fields.void.rule = "nonesuch"', "fields.void.rule: unknown rule"),
        ("wepons.lasgun.strength = 4", "did you mean 'weapons'?"),
        ('tables.titan_effects.legs.1 = ""', "tables.titan_effects.legs[0]: expected an id, got empty text"),
        ('weapons.lasgun.damage = ""', "weapons.lasgun.damage: '' is not a dice expression"),
        ('effects.meltdown.explosion.hits = "999999"', "must always come to between 0 and 100"),
        ("titans.reaver.knee = = 4", "not valid TOML"),
    ],
)
def test_a_bad_file_is_named_and_left_out_while_the_others_apply(house, text, message):
    bad = house("a-bad", "titans", f"titans.warhound.knee = 2\n{text}")
    good = house("b-good", "titans", "titans.warlord.knee = 5")
    rules, book = catalog.house_rules(()), load_profiles(TITANS)
    assert [file.path for file in rules.files] == [good]
    assert [(fault.file, fault.line) for fault in rules.faults] == [(bad, 5)]
    assert message in str(rules.faults[0])
    assert (book.titans["warlord"].knee, book.titans["warhound"]) == (5, shipped_profiles(TITANS).titans["warhound"])


def test_later_files_win_and_earlier_ones_may_use_what_they_add(house):
    house("a", "titans", 'titans.reaver = { knee = 1, mounts.carapace.weapon = "zap" }')
    house("b", "titans", "nonsense = 1")
    house("c", "titans", 'titans.reaver.knee = 2\nweapons.zap.name = "Zap"')
    reaver = load_profiles(TITANS).titans["reaver"]
    assert (reaver.knee, reaver.mounts[2].weapon) == (2, "zap")


def test_commands_work_on_and_name_each_bad_file(house, command):
    house("lost", "flet", "")
    house("typo", "fleet", "ships.murder.hitz = 3")
    printed = command("simulate", "fleet-patrol", "--stop-after", 1, "--json")
    assert json.loads(printed.out)["games"][0]["errors"] == 0
    assert "lost.toml, line 3, ruleset: unknown rule set 'flet'; did you mean 'fleet'?" in printed.err
    assert "typo.toml, line 4, ships.murder.hitz: unknown key" in printed.err


@pytest.mark.parametrize(("scenario", "told"), [("fleet-patrol", True), ("titans-duel", False)])
def test_a_simulation_names_those_that_apply(house, command, scenario, told):
    house("tough", "fleet", "ships.murder.hits = 9")
    printed = command("simulate", scenario, "--stop-after", 1, "--json")
    assert printed.err == "titanfield: house rules apply: tough.toml\n" * told


def test_a_scenario_that_they_make_illegal_is_played_without_them_and_says_so(house, command):
    house("pacifists", "titans", "weapons.melta-cannon.class = 5")
    printed = command("list", "--json")
    assert "titans-duel" in [row["id"] for row in json.loads(printed.out)]
    assert re.search("titans-duel is played without house rules.*too heavy for a class 4a", printed.err)
    assert catalog.load("titans-duel").profiles is shipped_profiles(TITANS)


def test_a_walker_that_cannot_fight_still_has_a_card(house):
    house("mine", "titans", "cards.war-walker.ws = 0")
    world = catalog.open_battle("titans-dreadnoughts", 1).battle.world
    cards = [TITANS.card(world, entry.group) for side in (0, 1) for entry in TITANS.roster(world, side)]
    assert any("walker" in card.subtitle.lower() for card in cards)


def test_infantry_cannot_be_made_a_transport(house):
    house("mine", "epic", "units.scout.transport = 2")
    assert "line 4, units.scout: infantry cannot `transport`" in str(catalog.house_rules(()).faults[0])


def test_a_save_keeps_them_when_the_file_is_gone(house, tmp_path):
    rule = house("mine", "fleet", "ships.lunar.hits = 3")
    write_save(tmp_path / "save.json", catalog.open_battle("fleet-patrol", 1).battle, None)
    rule.unlink()
    assert load_profiles(FLEET).ships["lunar"].hits == 8
    assert read_save(tmp_path / "save.json", RULESETS).battle.setup.profiles.ships["lunar"].hits == 3


def test_other_processes_play_by_them(house, command):
    def digests(jobs):
        flags = "--games", 2, "--jobs", jobs, "--players", "random,random", "--json"
        return [game["digest"] for game in json.loads(command("simulate", "fleet-patrol", *flags).out)["games"]]

    before = digests(1)
    house("mine", "fleet", "ships.lunar.hits = 1")
    assert digests(2) == digests(1) != before


def test_a_titan_needs_a_weapon_skill(house):
    house("mine", "titans", "titans.reaver.ws = 0")
    assert "line 4, titans.reaver: a Titan can always kick" in str(catalog.house_rules(()).faults[0])


@pytest.mark.parametrize(
    "text",
    [
        "weapons.turbo-laser.strength = 12",
        'weapons.mine = { like = "Turbo-laser", name = "Mine" }',
        'titans.reaver.mounts.left-arm.weapon = "Turbo laser"',
    ],
)
def test_the_name_on_a_card_leads_to_its_id(house, text):
    house("mine", "titans", text)
    assert "did you mean 'class-3-laser'?" in str(catalog.house_rules(()).faults[0])
