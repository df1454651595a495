import json

import pygame
import pytest
from msgspec.structs import replace

from game import catalog
from game.content.paths import maps_dir
from game.saves import write_save
from tests.importing.files import BLUE, RED, company, hall, roster
from tests.ui.player import Player


@pytest.fixture
def downloads(tmp_path):
    (folder := tmp_path / "downloads" / "lists").mkdir(parents=True)
    (folder / "grey.ros").write_text(roster(company()), encoding="utf-8")
    (folder / "hall.dd2vtt").write_text(json.dumps(hall()))
    (folder / "diary.txt").write_text("Dear diary")
    return folder


def drop(player, path):
    player.send(pygame.DROPFILE, file=str(path))
    player.wait()


def screen(player):
    return type(player.app.screen).__name__


def test_a_list_is_browsed_for_and_leads_to_the_builder(downloads):
    player = Player()
    player.click("Import")
    player.click("Path")
    player.type(str(downloads.parent))
    player.press(pygame.K_RETURN)
    player.click("lists")
    assert not player.sees("diary.txt") and not player.layout_faults()
    player.click("grey.ros")
    assert all(map(player.sees, ("Grey Company", "560", "Line Squad", "Fusion gun")))
    assert not player.layout_faults()
    player.click("Open in the builder")
    assert player.app.screen.bench.points == 560


def test_a_dropped_list_leads_to_a_battle(downloads):
    player = Player()
    drop(player, downloads / "grey.ros")
    player.click("Fight with it")
    player.press(pygame.K_RETURN, wait=False)
    assert player.battle.setup.scenario.armies[0].name == "Grey Company"


def test_a_list_that_comes_twice_is_kept_once_unless_it_was_changed(downloads):
    player = Player()
    for _ in range(2):
        drop(player, downloads / "grey.ros")
        player.click("Close")
    ((path, army),) = catalog.own_armies().good.items()
    catalog.store_army(replace(army, units=army.units[:1]), path)
    for _ in range(2):
        drop(player, downloads / "grey.ros")
        assert player.sees("Grey Company 2")
        player.click("Close")
    assert [army.name for army in catalog.own_armies().good.values()] == ["Grey Company", "Grey Company 2"]


def test_a_dropped_map_is_rescaled_drawn_and_edited(downloads):
    player = Player()
    drop(player, downloads / "hall.dd2vtt")
    assert player.sees("12 by 8") and not player.layout_faults()
    player.click("Cell size")
    player.type("2in")
    player.press(pygame.K_RETURN)
    (downloads / "hall.dd2vtt").unlink()
    player.click("Open in the editor")
    left, top, right, _ = player.app.screen.draft.scenario.table.picture.box
    assert (right - left, len(catalog.own_scenarios().good)) == (24, 1)
    for across, colour in ((1, RED), (23, BLUE)):
        pixel = [round(it) for it in player.camera.to_screen((left + across, top + 1))]
        assert pygame.display.get_surface().get_at(pixel)[:3] == pytest.approx(colour, abs=6)


def test_a_drop_leaves_the_battle_in_hand(downloads):
    player = Player(catalog.open_battle("titans-duel", 1), ("human", "human"))
    battle, digest = player.battle, player.battle.digest()
    drop(player, downloads / "grey.ros")
    player.click("Close")
    drop(player, downloads / "diary.txt")
    assert player.sees("cannot be imported")
    player.click("OK")
    assert (player.battle, battle.digest(), player.app.dialogs) == (battle, digest, [])


def test_our_own_files_may_be_dropped(downloads, tmp_path):
    player = Player()
    write_save(tmp_path / "save.json", catalog.open_battle("titans-duel", 7).battle, ("human", "human"))
    drop(player, tmp_path / "save.json")
    player.click("Resume")
    assert player.battle.seed == 7
    drop(player, maps_dir() / "titans-duel.toml")
    player.click("Open a copy in the editor")
    assert screen(player) == "Editor"
    (tmp_path / "army.toml").write_text('format = "titanfield-army"\nversion = 1\nruleset = "siege"\nname = "Lent"')
    drop(player, tmp_path / "army.toml")
    player.click("Add it to your armies")
    assert [army.name for army in catalog.own_armies().good.values()] == ["Lent"]
    rule = 'format = "titanfield-profiles"\nversion = 1\nruleset = "siege"\n[weapons.boltgun]\nrange = 30'
    (tmp_path / "long.toml").write_text(rule)
    drop(player, tmp_path / "long.toml")
    player.click("Add it to your house rules")
    assert catalog.load_setup("siege-outpost").profiles.weapons["boltgun"].range == 30
