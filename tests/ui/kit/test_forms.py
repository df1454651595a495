from functools import partial

import pygame
import pytest
from pygame import FRect

from game.ui.kit.forms import Form, Item, check_box, labelled, segments, slider
from game.ui.kit.widgets import Column
from game.ui.layer import Layer
from game.ui.theme import PANEL
from tests.ui.player import Player

MANY = [Item(number, f"Gun {number}", f"{number} points", "Light" if number < 5 else "Heavy") for number in range(40)]


class Sheet(Layer):
    def __init__(self, app):
        super().__init__(app)
        self.values = {"Name": "Old", "Motto": "", "Size": 5, "Gun": 1, "Elite": False, "Pace": 0, "Volume": 0}

    def draw(self, ui):
        ui.surface.fill(PANEL)
        form, column = Form(self.app), Column(ui, FRect(40, 40, 500, 0))
        bound = {name: (value, partial(self.values.__setitem__, name)) for name, value in self.values.items()}
        for name in ("Name", "Motto"):
            form.text(labelled(column, name), name, *bound[name])
        form.number(labelled(column, "Size"), "Size", *bound["Size"], 1, 2000, 1)
        form.choice(labelled(column, "Gun"), "Gun", MANY, *bound["Gun"])
        check_box(ui, column.take(30), "Elite", *bound["Elite"])
        segments(ui, labelled(column, "Pace"), [Item(0, "Slow"), Item(1, "Fast")], *bound["Pace"])
        slider(ui, labelled(column, "Volume"), "Volume", *bound["Volume"], 0, 100, 10)


@pytest.fixture
def player():
    player = Player()
    player.app.show(Sheet(player.app))
    player.move((900, 600))
    player.wait()
    return player


def test_tab_keeps_the_text_and_moves_on_and_a_click_elsewhere_does_both_its_jobs(player):
    player.click("Name")
    player.type("Ninth")
    player.press(pygame.K_TAB)
    player.type("Onward")
    player.tap(player.app.ui.pixels(FRect(45, 210, 10, 10)).center)
    assert player.app.screen.values.items() >= {"Name": "Ninth", "Motto": "Onward", "Elite": True}.items()


def test_escape_drops_what_was_typed_and_closing_the_window_keeps_it(player):
    player.click("Name")
    player.type("Wrong")
    player.press(pygame.K_ESCAPE)
    assert player.app.screen.values["Name"] == "Old"
    player.click("Name")
    player.type("Right")
    player.send(pygame.QUIT)
    assert player.app.screen.values["Name"] == "Right"


@pytest.mark.parametrize(("typed", "size"), [("12", 13), ("1,500", 1501), ("2.5", 6), ("nan", 6), ("9999", 6)])
def test_a_number_is_typed_or_stepped_and_a_wrong_one_is_explained(player, typed, size):
    player.click("Size")
    player.type(typed)
    player.press(pygame.K_RETURN)
    assert player.sees("a whole number from 1 to 2000") == (size == 6)
    player.click("Size more")
    assert player.app.screen.values["Size"] == size


def test_a_long_list_is_reached_by_typing_and_the_other_controls_by_a_click(player):
    player.click("Gun")
    assert not player.spots("Gun 37")
    player.type("gun 37")
    assert not player.layout_faults()
    for name in ("Gun 37", "Fast", "Volume"):
        player.click(name)
    assert player.app.screen.values.items() >= {"Gun": 37, "Pace": 1, "Volume": 50}.items()


def test_typing_that_comes_in_the_same_frame_as_the_click_is_kept_with_its_accents(player):
    player.click("Name", wait=False)
    player.type("Élan ß")
    player.press(pygame.K_RETURN)
    assert player.app.screen.values["Name"] == "Élan ß"


def test_a_coverage_tool_drops_down_the_same_list_as_a_form():
    player = Player()
    player.click("Coverage table")
    player.click("As tall as")
    player.press(pygame.K_UP)
    player.press(pygame.K_RETURN)

    assert not player.app.dialogs and '0"' in player.words() and not player.sees("A man")
