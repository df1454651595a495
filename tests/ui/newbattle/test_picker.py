"""Choosing a scenario, its players and its optional rules."""

import pygame

from tests import toy

SCRAP = "Scrap at the Café"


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
