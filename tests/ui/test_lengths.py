import re

import pygame
import pytest
from msgspec.structs import replace

from game import catalog
from game.catalog import Game
from game.engine.battle import Battle
from game.ui import lengths
from game.ui.board import labels
from game.ui.kit.forms import Form
from game.ui.layer import Layer
from tests.ui.conftest import HOT_SEAT
from tests.ui.player import Player

LEFT_OVER = {"cm": r'\d"|\d inch', "in": r"\d ?cm\b|\d centimetre"}


@pytest.mark.parametrize(
    ("unit", "written", "shown"),
    [
        ("cm", 'It is 12.5" away, beyond the 10" range.', "It is 31.8 cm away, beyond the 25.4 cm range."),
        ("cm", 'Range 12-48", 5" blast', "Range 30.5-121.9 cm, 12.7 cm blast"),
        ("cm", 'It scatters 2D6", or D6+2"', "It scatters 2D6\u00d72.5 cm, or (D6+2)\u00d72.5 cm"),
        ("cm", "Rhino 2 moves 4 inches", "Rhino 2 moves 10.2 cm"),
        ("cm", 'Squad "7" moves 1"', 'Squad "7" moves 2.5 cm'),
        ("cm", "30cm, AP4+, 6 in all", "30cm, AP4+, 6 in all"),
        ("in", "15.1 cm is over 15cm", '5.94" is over 5.91"'),
        ("in", "speed + 4D6cm", 'speed + 4D6\u00d70.4"'),
        ("own", '6" or 15cm', '6" or 15cm'),
    ],
)
def test_conversions(unit, written, shown):
    lengths.use(unit)

    assert lengths.shown(written) == lengths.shown(shown) == shown


def test_a_name_that_holds_a_length_is_left_alone():
    setup = catalog.load_setup("titans-duel")
    army = setup.scenario.armies[0]
    army = replace(army, name='The 16" Guns', units=(replace(army.units[0], name='Big 9" Bertha'), *army.units[1:]))
    setup = replace(setup, scenario=replace(setup.scenario, armies=(army, setup.scenario.armies[1])))
    player = Player(Game(Battle(catalog.rulesets()["titans"], setup, 1)), HOT_SEAT)

    player.app.change_settings(units="cm")
    player.wait()

    assert player.sees('THE 16" GUNS') and player.sees('Big 9" Bertha')
    assert lengths.shown('Big 9" Bertha moves 9"') == 'Big 9" Bertha moves 22.9 cm'


@pytest.mark.parametrize(("scenario", "unit"), [("titans-duel", "cm"), ("fleet-patrol", "cm"), ("epic-mirror", "in")])
def test_no_length_is_left_in_the_other_unit_and_the_battle_is_the_same(monkeypatch, scenario, unit):
    drawn, lettering = [], labels.fonts.text
    player, twin = Player(catalog.open_battle(scenario, seed=1), HOT_SEAT), catalog.open_battle(scenario, seed=1).battle
    player.app.change_settings(units=unit)
    monkeypatch.setattr(
        labels.fonts, "text", lambda words, *rest, **more: drawn.append(words) or lettering(words, *rest, **more)
    )
    for _ in range(6):
        player.press(pygame.K_i)
        player.press(pygame.K_n)
        answer = twin.decision.candidates()[0]
        twin.answer(answer)
        player.control._give(answer)
        player.skip()

    assert [words for words in drawn if re.search(LEFT_OVER[unit], words)] == []
    assert any(re.search(LEFT_OVER["in" if unit == "cm" else "cm"], words) for words in drawn)
    assert player.battle.history.events == twin.history.events


def test_a_field_is_typed_in_the_players_unit():
    player, told = Player(), []

    class Page(Layer):
        def draw(self, ui):
            Form(self.app).length(pygame.FRect(50, 50, 200, 34), "Width", 10, told.append, 0, 100, 0.5, "in")

    player.app.change_settings(units="cm")
    player.app.show(Page(player.app))
    player.wait()
    assert player.sees("25.4 cm")
    player.click("Width")
    player.type("127")
    player.press(pygame.K_RETURN)

    assert told == [50]
