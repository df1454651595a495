import pygame
import pytest

from game import catalog
from game.bots.players import decide
from game.content.errors import ContentError
from game.drafts import shelf
from game.engine.components import Terrain
from game.engine.setup import Feature
from game.ui.editor.screen import edit
from tests.content.test_versions import SAMPLES
from tests.ui.player import Player


def clicks(player, *targets):
    for target in targets:
        player.click(target)


def enter(player, name, words):
    player.click(name)
    player.type(words)
    player.press(pygame.K_RETURN)


def editing(*choices):
    player = Player()
    clicks(player, "Scenario editor", *choices)
    return player


def scenario(player):
    return player.app.screen.draft.scenario


def grip(player, name):
    screen = player.app.screen
    return screen.hand.grips(screen.gestures.slack)[name]


def test_an_army_and_a_table_are_built_by_mouse_saved_and_played(home):
    player = Player()
    clicks(player, "Armies", "New army")
    enter(player, "Army name", "Legio Nova")
    clicks(player, "Add Warhound", "Back", "Back", "Scenario editor", "A new scenario")

    player.drag("Building", (40, 20))
    enter(player, "Height", "15")
    player.drag(grip(player, "turn"), (40, 30))
    clicks(player, "Mirror", "Outline", "Woods", (44, 34), (52, 34), (48, 40), (44, 34), "Objective", (48, 60))
    player.click("Blue zone")
    player.drag((2, 10), (22, 50))
    player.click("Table")
    enter(player, "Title", "Twin Towers")
    enter(player, "Turns", "7")
    clicks(player, "Armies", "Choose an army", "Legio Nova")
    player.drag(scenario(player).armies[0].units[0].at, (12, 30))
    assert player.sees("Ready to play")
    assert not player.layout_faults()
    clicks(player, "Save", "Main menu", "New battle", "Twin Towers")
    player.click("Start battle", wait=False)

    battle = player.battle
    saved = catalog.load_setup(home / "scenarios" / "twin-towers.toml").scenario
    assert battle.setup.scenario == saved
    assert saved.terrain == (
        Feature(kind="building", at=(40, 20), size=(8, 6), facing=90, height=15),
        Feature(kind="building", at=(56, 52), size=(8, 6), facing=90, height=15),
        Feature(kind="woods", outline=((44, 34), (52, 34), (48, 40))),
    )
    blue = saved.armies[0]
    assert (blue.name, blue.zone, [(it.profile, it.at) for it in blue.units]) == (
        "Legio Nova",
        (2, 10, 22, 50),
        [("warhound", (12, 30))],
    )
    assert (saved.rounds, saved.objectives[-1].at) == (7, (48, 60))
    assert [it.height for _, it in battle.world.each(Terrain)] == [15, 15, 6]
    while battle.decision:
        battle.answer(decide(battle, "random"))
    assert battle.outcome is not None


def test_a_problem_shows_with_its_rule_and_stops_play_until_it_is_undone():
    player = editing("Ashfall Crossing")
    titan = scenario(player).armies[0].units[0]
    player.drag("Bunker", titan.at)
    assert player.sees(f"1 problem {titan.name} cannot stand on the bunker. Rule:")
    player.click("Play")
    assert player.sees("The battle cannot start yet")
    clicks(player, "OK", "Undo")
    editor = player.app.screen
    player.click("Play", wait=False)
    player.skip()
    clicks(player, "Menu", "Back to the editor", "Redo")
    assert (player.app.screen, scenario(player).terrain[-1].kind) == (editor, "bunker")


def test_terrain_is_resized_reshaped_drawn_freely_and_deleted():
    player = editing("A new scenario")
    clicks(player, "Ruin", (40, 36))
    x, y = grip(player, "size")
    player.drag((x, y), (x + 2, y + 1))
    assert scenario(player).terrain[0].size == (12, 8)
    clicks(player, "Line", "Road")
    player.drag((30, 10), (60, 10))
    assert scenario(player).terrain[1].shape().bounds() == pytest.approx((30, 8, 60, 12), abs=0.2)
    player.drag(max(scenario(player).terrain[1].outline), (64, 14))
    assert (64, 14) in scenario(player).terrain[1].outline
    player.press(pygame.K_DELETE)
    clicks(player, "Outline", "Marsh", (30, 50), (40, 60), (40, 50), (30, 60), (30, 50))
    assert player.sees("must not cross itself")
    assert [feature.kind for feature in scenario(player).terrain] == ["ruin"]


def test_a_fortress_is_drawn_as_a_line_and_its_sections_are_changed():
    player = editing("The Siege", "A new scenario", "Fortress")
    player.drag((24, 0.5), (24, 71))
    assert scenario(player).armies[1].zone == (0, 0, 24, 72)
    clicks(player, (22.5, 36), "Starts open switch")
    assert [work.open for work in scenario(player).mission.fortress if work.kind == "gate"] == [True]
    assert player.sees("Ready to play")
    clicks(player, "Kind", "Wall")
    assert player.sees("A fortress needs at least one gate.")
    for page in ("Table", "Armies", "Rules"):
        player.click(page)
        assert not player.layout_faults()


def test_a_draft_outlasts_the_program_and_is_discarded_only_when_asked(home):
    player = editing("Voidships", "A new scenario", "Table")
    enter(player, "Title", "Half done")
    player.send(pygame.QUIT)
    player = editing()
    assert scenario(player).title == "Half done"
    clicks(player, "New or open", "A new scenario", "New or open")
    assert player.sees("UNSAVED DRAFTS Half done")
    clicks(player, "Discard", "Discard it")
    assert list((home / "scenarios").iterdir()) == []


def test_a_draft_that_cannot_be_kept_is_not_left_without_a_warning(monkeypatch):
    def full_disk(*_):
        raise ContentError("cannot be written: no space left on device")

    player = editing("Voidships", "A new scenario")
    monkeypatch.setattr(catalog, "store_scenario", full_disk)
    enter(player, "Seed", "7")
    assert player.sees("The draft is not backed up")
    player.click("Main menu")
    assert player.sees("no space left")


def test_a_quick_battle_is_previewed_rerolled_and_started(monkeypatch):
    seeds = iter(range(1, 9))
    monkeypatch.setattr(catalog, "new_seed", lambda: next(seeds))
    player = Player()
    player.click("Quick battle", wait=False)
    player.app.frame(0)
    clicks(player, "Voidships", "500", "Orange", "Opponent", "Random")
    first = player.app.screen.setup
    assert player.sees(first.scenario.title)
    assert not player.layout_faults()
    player.click("Reroll")
    shown = player.app.screen.setup
    player.click("Start battle", wait=False)
    assert (player.battle.setup, player.control.session.players) == (shown, ("random", "human"))
    assert shown.scenario != first.scenario


def test_a_typed_scenario_with_a_picture_loses_nothing_unannounced(home):
    typed = "# Our club's table\n" + (SAMPLES / "scenario-with-picture-1.toml").read_text()
    path = home / "scenarios" / "hall.toml"
    path.parent.mkdir(parents=True)
    path.write_text(typed)
    player = Player()
    edit(player.app, shelf.open_work(path))
    player.app.screen.draft.resize_table((48, 36))
    player.move((5, 5))
    player.wait()
    assert scenario(player).objectives[0].at == (20, 12)  # still on its map
    clicks(player, "Random table")
    assert player.sees("replaces the map's picture")
    clicks(player, "Save")
    assert player.sees("hall.toml.bak")
    assert path.with_suffix(".toml.bak").read_text() == typed


def test_a_command_waits_for_a_deployment_and_does_not_hurry_it():
    player = editing("A new scenario")
    draft = player.app.screen.draft
    draft.waiting = draft.loose
    assert draft.waiting

    player.click("Save", wait=False)
    assert draft.waiting and not catalog.own_scenarios().good
    player.wait()
    assert not draft.waiting and len(catalog.own_scenarios().good) == 1


def test_a_hint_names_its_keys():
    player = editing("A new scenario")
    player.drag("Building", (40, 20))

    assert player.sees("turns it (Q, E)")
