"""The menu, the picker, saves, the rulebook and the board's camera."""

import pygame
import pytest

from game import catalog
from game.catalog import Game
from game.content.errors import ContentError
from game.content.folders import file_as_typed
from game.engine.history import Rolled
from game.saves import list_saves, saves_dir
from game.ui.app import run
from game.ui.viewing.sheets import percent
from tests import toy
from tests.ui.player import Player

SCRAP = "Scrap at the Café"


@pytest.fixture
def menu(with_toy):
    return Player()


def test_a_battle_is_two_clicks_from_the_menu(menu):
    menu.click("New battle")
    menu.click("Start battle")

    assert menu.control.session.humans == (0,)


def test_the_picker_lists_one_rule_set_at_a_time(menu):
    menu.click("New battle")
    assert menu.sees("Ashfall Crossing") and not menu.sees(SCRAP)

    menu.press(pygame.K_LEFT)

    assert menu.sees(SCRAP) and not menu.sees("Ashfall Crossing")


def test_the_picker_seats_the_players_and_sets_the_switches(menu, monkeypatch):
    monkeypatch.setattr(type(toy.TOY), "problems", lambda self, setup: ())
    menu.click("New battle")
    menu.click(toy.TOY.title)
    menu.click(SCRAP)
    menu.click("Human", nth=1)
    menu.click("One robot a side")
    assert menu.sees("toy.elite")
    menu.press(pygame.K_ESCAPE)
    menu.click("One robot a side switch")
    menu.click("Start battle")

    assert menu.control.session.players == ("human", "human")
    assert menu.battle.setup.scenario.options == {"small-game": True}


def test_a_switch_that_breaks_the_scenario_is_explained(menu):
    menu.click("New battle")
    menu.click(toy.TOY.title)
    menu.click(SCRAP)
    menu.click("One robot a side switch")

    assert menu.sees("a small game has one robot a side")
    menu.click("OK")
    assert menu.spots("Start battle")


def test_a_named_save_loads_as_it_was(moving):
    digest = moving.battle.digest()
    moving.press(pygame.K_s, pygame.KMOD_LCTRL)
    moving.type("Last stand")
    moving.press(pygame.K_RETURN)
    assert [save.path.name for save in list_saves()] == ["Last stand.json"]

    later = Player()
    later.click("Load")
    later.click("Last stand")

    assert later.battle.digest() == digest
    assert later.control.session.players == ("human", "human")


def test_continue_resumes_at_the_last_decision(moving):
    moving.click("Anvil")

    later = Player()
    later.click("Continue")

    assert later.sees("Blue: Move Anvil")


@pytest.mark.parametrize("name", ["../up", "a/b\\c", "what?", "NUL", ".hidden"])
def test_any_name_makes_a_listed_file_in_the_saves_folder(name):
    path = file_as_typed(saves_dir(), name, ".json")
    assert path.parent == saves_dir()
    assert not path.name.startswith(".") and path.stem != "NUL" and not set(path.name) & set("\\?")


def test_a_broken_save_is_a_message(menu):
    saves_dir().mkdir(parents=True)
    (saves_dir() / "torn.json").write_text('{"format": "titanfield-save", "vers')
    menu.click("Load")
    menu.click("torn")

    assert menu.sees("cut off")


def test_the_rulebook_is_searchable(menu):
    menu.click("Rulebook")
    menu.type("robot front half")

    assert [rule.id for rule in menu.app.top.found] == ["toy.fire"]
    assert menu.sees("Original to Titanfield")


def test_a_log_line_opens_its_rule(moving):
    moving.click("Sprocket deploys")
    assert moving.sees("toy.deploy")


def test_the_log_scrolls_back_to_its_start(with_toy):
    player = Player(Game(toy.play(toy.battle())), ("human", "human"))
    player.click("Look at the board")
    assert not player.sees("Sprocket deploys")

    player.wheel((100, 600), 500)

    assert player.sees("Sprocket deploys")


def test_a_solo_player_can_rewind_past_dice(with_toy):
    battle = toy.battle()
    while not (battle.history.tape and isinstance(battle.history.tape[-1], Rolled) and battle.decision.player == 0):
        toy.play(battle, answers=1)
    player = Player(Game(battle), ("human", "normal"))
    answers = battle.answers
    player.press(pygame.K_z, pygame.KMOD_LCTRL)
    assert battle.answers == answers and player.sees("Undo stops at the last roll")

    player.click("Rewind")

    assert battle.answers < answers and player.sees("rewound past dice")


def test_hot_seat_has_no_rewind(moving):
    assert moving.spots("Undo") and not moving.spots("Rewind")


def test_the_wheel_zooms_at_the_cursor_and_a_drag_pans(moving):
    pixel, scale = moving.pixel_of((30, 20)), moving.camera.scale
    moving.wheel(pixel, 2)
    assert moving.camera.scale > scale
    assert moving.pixel_of((30, 20)) == pytest.approx(pixel, abs=2)

    goal = moving.pixel_of((27, 22))
    moving.drag((30, 20), (27, 22))
    assert moving.pixel_of((30, 20)) == pytest.approx(goal, abs=2)


def test_the_ruler_measures_and_moves_nothing(moving):
    moving.press(pygame.K_r)
    moving.click("Exact points")
    moving.drag("robot.0.0", (20, 23))

    assert moving.sees('13"')
    assert moving.sees("Choose a robot")


def test_pointing_shows_terrain_and_any_card(moving):
    moving.hover((24, 9))
    assert moving.sees('Café, building, 8" high')
    moving.hover("robot.1.0")
    assert moving.sees("Brute") and moving.words().count("Mangle") == 2


def test_an_idle_window_draws_nothing(moving):
    assert moving.app.idle
    assert not moving.app.frame(1)


def test_no_display_is_a_message(monkeypatch):
    pygame.display.quit()
    monkeypatch.setenv("SDL_VIDEODRIVER", "no-such-driver")
    with pytest.raises(ContentError, match="needs a display"):
        run()


@pytest.mark.parametrize(
    ("chance", "exact", "shown"),
    [(0.5, True, "50%"), (0.5, False, "about 50%"), (0.001, True, "<1%"), (0.999, True, ">99%"), (1, True, "100%")],
)
def test_chances_never_round_to_certainty(chance, exact, shown):
    assert percent(chance, exact) == shown


@pytest.mark.parametrize("size", [(1280, 720), (1280, 1024), (3840, 2160)])
def test_no_text_overlaps_or_leaves_the_window(with_toy, size):
    player = Player(size=size)

    def look():
        assert player.layout_faults() == []

    look()
    player.click("New battle")
    look()
    player.app.play(catalog.open_battle("toy-scrap", seed=1))
    player.wait()
    look()
    for key, mod in ((pygame.K_F1, 0), (pygame.K_F2, 0), (pygame.K_ESCAPE, 0), (pygame.K_s, pygame.KMOD_LCTRL)):
        player.press(key, mod)
        look()
        player.press(pygame.K_ESCAPE)
