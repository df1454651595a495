import shutil
from pathlib import Path

import pygame
import pytest

from game import catalog
from game.cli.checking import describe
from game.content.errors import ContentError
from game.ui.input.bindings import key_of
from game.ui.kit.painter import SMALLEST, scale_for
from game.ui.settings import Preferences, Settings
from game.ui.window import window_size
from tests.ui.conftest import HOT_SEAT
from tests.ui.player import Player

VERSION_1 = Path(__file__).parent / "versions" / "settings-1.toml"
HEAD = 'format = "titanfield-settings"\nversion = 1\n'


@pytest.fixture
def file(home):
    home.mkdir(parents=True, exist_ok=True)
    return home / "settings.toml"


def test_a_version_1_file_opens(file):
    shutil.copy(VERSION_1, file)

    assert Preferences().now == Settings(
        scale=85,
        window=(1440, 810),
        speed="fast",
        volume=40,
        units="cm",
        reasons=True,
        completed=("titans-hide",),
        keys={"undo": ("Ctrl+U", "F9"), "turn-left": ("J",)},
    )
    assert describe(str(VERSION_1)).startswith("good settings")


def test_a_file_may_be_typed_loosely(file):
    file.write_text(HEAD + 'speed = "FAST"\nvolume = "40"\n[keys]\nundo = ["ctrl + u"]')

    player = Player()

    assert (player.app.speed, player.app.settings.volume, key_of("undo")) == (2, 40, "Ctrl+U")


def test_choices_apply_at_once_and_are_there_next_time():
    player = Player(size=(1920, 1080))
    player.click("Settings")
    for name in ("Small", "Centimetres", "Fastest", "Bots' reasons", "Real dice", "Volume"):
        player.click(name)

    assert player.app.ui.scale == pytest.approx(1.2 * 0.85) and player.app.speed == 4
    assert Player().app.settings == Settings(
        scale=85, units="cm", speed="fastest", reasons=True, real_dice=True, volume=50
    )


def test_a_reset_keeps_what_was_solved(file):
    shutil.copy(VERSION_1, file)
    player = Player()
    for name in ("Settings", "Reset to defaults", "Reset"):
        player.click(name)

    assert Preferences().now == Settings(completed=("titans-hide",), window=(1440, 810))


def test_a_battle_has_the_settings_in_its_menu_and_saves_its_speed(moving):
    moving.press(pygame.K_v)
    moving.click("Menu")
    moving.click("Settings")

    assert moving.sees("Interface size") and Preferences().now.speed == "fast"


@pytest.mark.parametrize("size", [(800, 600), (1280, 720), (1920, 1080), (3440, 1440), (3840, 2160)])
@pytest.mark.parametrize("percent", [50, 100, 200])
def test_no_scale_leaves_less_room_than_the_smallest_window(size, percent):
    scale = scale_for(size, percent)

    assert all(side / scale >= least / 0.9 - 0.01 for side, least in zip(size, SMALLEST, strict=True))
    assert scale >= 0.75 or size < SMALLEST


@pytest.mark.parametrize("choice", ["Smallest", "Largest"])
def test_nothing_overlaps_at_either_end_of_the_scale(choice):
    player = Player(catalog.open_battle("titans-duel", seed=1), HOT_SEAT, size=(1600, 900))
    player.press(pygame.K_F10)
    player.click(choice)
    for step in ("Change keys", "Done", "Done", "Keys"):
        assert player.layout_faults() == []
        player.click(step)
    assert player.layout_faults() == []


def test_f11_flips_full_screen_and_comes_back_to_the_same_size():
    player = Player(size=(900, 600))

    player.press(pygame.K_F11)
    assert Preferences().now.full_screen and pygame.display.get_surface().size == pygame.display.get_desktop_sizes()[0]
    player.press(pygame.K_F11)
    assert not Preferences().now.full_screen and pygame.display.get_surface().size == (900, 600)


def test_a_remembered_size_shrinks_to_a_smaller_desktop():
    assert window_size((3000, 900), (1920, 1080)) == (1920, 900)
    assert window_size(None, (3840, 2160)) == (3264, 1836)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("volume = 101", "volume"),
        ('units = "furlongs"', "units"),
        ("window = [1, 1]", "window"),
        ('[keys]\nundoo = ["F9"]', "is it 'undo'"),
        ('[keys]\nundo = ["Shift+Z"]', "is not a key"),
        ('[keys]\nundo = ["q"]', "Q is the key of both 'turn-left' and 'undo'"),
        ('[keys]\nsettings = ["O"]', "needed for typing"),
        ("volume = = 3", "settings.toml"),
    ],
)
def test_a_damaged_file_is_explained_and_kept(file, body, cause):
    file.write_text(HEAD + body)
    with pytest.raises(ContentError, match=cause):
        describe(str(file))
    player = Player()
    assert player.sees("Your settings cannot be read")

    for name in ("OK", "Settings", "Inches"):
        player.click(name)

    assert Preferences().now == Settings(units="in")
    assert file.with_suffix(".unreadable.toml").read_text() == HEAD + body


def test_a_read_only_file_is_left_alone_and_the_choice_holds_for_this_run(file):
    file.write_text(HEAD)
    file.chmod(0o444)
    player = Player()
    player.click("Settings")
    player.click("Inches")

    assert player.sees("only until you quit") and player.sees("read-only")
    assert player.app.settings.units == "in" and file.read_text() == HEAD
