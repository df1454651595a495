import pygame
import pytest
from msgspec.structs import replace

from game import catalog
from game.bots.players import decide
from game.content.armies import ArmyList
from game.content.errors import ContentError
from game.ui.newbattle.picker import Picker
from tests.ui.player import Player


def enter(player, field, words):
    player.click(field)
    player.type(words)
    player.press(pygame.K_RETURN)


def saved():
    return {army.name: army for army in catalog.own_armies().good.values()}


def store(ruleset, name, *profiles):
    schema = catalog.rulesets()[ruleset].unit_schema
    units = tuple(schema(profile=profile, name=f"Unit {number}") for number, profile in enumerate(profiles))
    return catalog.store_army(ArmyList(ruleset=ruleset, name=name, units=units))


def clicks(player, *names):
    for name in names:
        player.click(name)


@pytest.fixture
def player():
    return Player()


def test_an_army_is_built_by_mouse_saved_and_played(player):
    clicks(player, "Armies", "New army")
    enter(player, "Army name", "Legio Nova")
    clicks(player, "Add Warhound", "Weapons: Left arm", "Inferno gun", "BS 5")
    enter(player, "Unit name", "Vixen")
    assert player.sees("1,400 points")  # 760, a turbo-laser at 210, the gun at 130, and 150 for the skill of each
    assert player.sees("Inferno gun (left arm)")
    assert not player.layout_faults()
    clicks(player, "Add units", "Add Guard", "Add Marines", "Undo", "Back", "Back")
    hound, guard = saved()["Legio Nova"].units
    assert (hound.name, hound.weapons, hound.bs, guard.profile) == ("Vixen", {"left-arm": "inferno-gun"}, 5, "guard")

    clicks(player, "New battle", "Orange army", "Legio Nova")
    assert player.sees("1,500 points")
    player.click("Start battle", wait=False)
    battle = player.battle
    assert [entry.name for entry in battle.ruleset.roster(battle.world, 1)] == ["Vixen", "Guard"]
    while battle.decision:
        battle.answer(decide(battle, "random"))
    assert battle.answers > 10


@pytest.mark.parametrize("title", ["Emperor Titans", "The Siege", "Voidships"])
def test_a_filled_army_goes_straight_to_a_battle(player, title, monkeypatch):
    monkeypatch.setattr(catalog, "new_seed", lambda: 4)
    clicks(player, "Armies", title, "New army")
    enter(player, "Size of game", "750")
    clicks(player, "Fill to 750 points", "Design and options")
    assert player.sees("No limit is broken")
    assert not player.layout_faults()
    player.click("Take it to battle")
    player.click("Start battle", wait=False)
    fighting = player.battle.setup.scenario.armies[0].units
    assert [unit.name for unit in fighting] == [unit.name for unit in saved()["New army"].units]


def test_armies_are_borrowed_copied_renamed_deleted_and_brought_back(player):
    clicks(player, "Armies", "New army", "Back")
    assert not saved()
    clicks(player, "Start from a scenario's army", "Legio Rubra", "Back", "Copy")
    enter(player, "Rename", "Ashen Pack")
    assert set(saved()) == {"Ashen Pack", "Legio Rubra 2"}
    player.click("Delete")
    assert set(saved()) == {"Legio Rubra 2"}
    player.click("Bring back Ashen Pack")
    assert [(unit.name, unit.at) for unit in saved()["Ashen Pack"].units] == [
        ("Red Tithe", None),
        ("Cinder Jackal", None),
    ]
    assert not player.layout_faults()


def test_a_broken_limit_opens_its_rule(player):
    store("titans", "Giant", "warlord")
    clicks(player, "Armies", "Edit", "Limits", "Ashfall Crossing")
    assert player.sees("A class 5 Titan is above the agreed top class, 4.")
    player.click("Read the rule")
    assert player.sees("The Titan allowance")


def test_the_picker_says_why_an_army_is_refused_and_the_players_may_agree_otherwise(player):
    store("titans", "Giant", "warlord")
    clicks(player, "New battle", "Blue army", "Giant", "Start battle")
    assert isinstance(player.app.screen, Picker)
    assert player.sees("over the agreed 3800")
    player.click("Agree limits that suit these armies")
    player.click("Start battle", wait=False)
    assert player.battle.setup.scenario.armies[0].units[0].profile == "warlord"


def test_the_picker_lists_the_players_scenarios_and_the_files_that_it_cannot_read(player, home):
    catalog.store_scenario(replace(catalog.load_setup("titans-duel").scenario, id="mine", title="My Table"))
    (home / "scenarios" / "bad.toml").write_text("title = ")
    clicks(player, "New battle", "My Table")
    assert player.app.screen.setup.scenario.id == "mine"
    player.click("1 of your files cannot be played. See why")
    assert player.sees("bad.toml")


def test_an_army_that_cannot_be_saved_is_not_left_without_a_warning(player, monkeypatch):
    def full_disk(*_):
        raise ContentError("cannot be written: no space left on device")

    clicks(player, "Armies", "New army")
    with monkeypatch.context() as patch:
        patch.setattr(catalog, "store_army", full_disk)
        clicks(player, "Add Guard", "Back")
        assert player.sees("no space left")
    clicks(player, "Stay", "Back")
    assert len(saved()["New army"].units) == 1


def test_a_typed_army_keeps_its_comments_and_shows_its_notes(player):
    path = store("titans", "Typed", "reaver")
    typed = f'# Bought in 1996\nnotes = "The left arm is loose."\n{path.read_text()}'
    path.write_text(typed)
    clicks(player, "Armies", "Typed", "BS 5")
    assert player.sees("kept as typed.toml.bak")
    clicks(player, "BS 6", "Notes")
    assert player.sees("The left arm is loose.")
    assert [copy.read_text() for copy in path.parent.glob("*.bak")] == [typed]


def test_an_army_that_is_taken_to_battle_finds_limits_that_suit_it(player):
    store("titans", "Lone", "warhound")  # nearest in size to a scenario that is too short for Titans
    clicks(player, "Armies", "Lone", "Take it to battle")
    assert player.sees("Agree limits that suit these armies")
    player.click("Start battle", wait=False)
    assert player.battle.setup.scenario.rounds >= 6


def test_a_unit_without_guns_is_pictured(player, monkeypatch):
    monkeypatch.setattr("game.ui.armies.poses.Pose.guns", [])
    clicks(player, "Armies", "New army", "Add Warlord")

    assert player.sees("NO GUNS")


def test_a_gargants_card_has_the_fields_that_it_has_yet_to_roll(player):
    store("epic", "Mob", "great-gargant")
    clicks(player, "Armies", "Mob")
    assert player.sees("D6+6")
