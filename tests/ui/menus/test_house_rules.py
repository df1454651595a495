import pygame
import pytest

from game.content.folders import house_rules_dir
from game.ui.board.sprites import art
from game.ui.kit.dialogs import Message
from tests.ui.player import Player


def write(name, text):
    house_rules_dir().mkdir(parents=True, exist_ok=True)
    (house_rules_dir() / name).write_text(f'format = "titanfield-profiles"\nversion = 1\nruleset = "titans"\n{text}')


def test_a_fault_is_shown_from_the_menu_until_it_is_mended_and_reloaded():
    write("ours.toml", "titans.reaver.kne = 4")
    player = Player()
    player.click("A house-rule file has a fault, and is left out.")
    assert player.sees("line 4, titans.reaver.kne: unknown key 'kne'; did you mean 'knee'?")
    assert str(house_rules_dir()) in "".join(player.words())
    assert player.layout_faults() == []
    write("ours.toml", "titans.reaver.knee = 4")
    player.click("Reload")
    assert player.sees("Titans and Dreadnoughts, 1 entry")
    player.click("Close")
    assert not player.sees("has a fault")
    player.click("New battle")
    assert player.sees("House rules apply: ours.toml.")


def test_the_picker_still_lists_a_scenario_that_they_would_make_illegal():
    write("ours.toml", "weapons.melta-cannon.class = 5")
    player = Player()
    player.click("New battle")
    assert player.sees("House rules do not apply here")


def test_copying_the_path_makes_the_folder():
    player = Player()
    player.click("House rules")
    player.click("Copy the path")
    assert pygame.scrap.get_text() == str(house_rules_dir())
    assert house_rules_dir().is_dir()


def test_any_text_is_drawn_plainly():
    player = Player()
    player.app.open(Message(player.app, "A\0\u202eB", "<b>C</b>\x1b\ud800"))
    player.hover("Quit")
    assert {"AB", "<b>C</b>"} <= set(player.words())


def test_a_pictures_name_is_never_a_path(tmp_path):
    Player()
    (tmp_path / "outside.svg").write_text('<svg viewBox="0 0 1 1"><rect width="1" height="1" fill="red"/></svg>')
    pixels = [pygame.image.tobytes(art(name, 16), "RGBA") for name in (str(tmp_path / "outside"), "emblem")]
    assert pixels[0] == pixels[1]


@pytest.mark.parametrize("door", ["Quick battle", "Balance lab"])
def test_every_screen_that_starts_battles_says_that_they_apply(door):
    write("ours.toml", "titans.reaver.knee = 4")
    player = Player()
    player.click(door)
    assert player.sees("House rules apply: ours.toml.")
