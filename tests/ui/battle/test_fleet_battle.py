"""What the window shows of a fleet action. test_whole_battles.py plays one to its end."""

import pygame

from game.engine.components import Name
from tests.ui.battle.test_whole_battles import start


def test_pointing_at_an_order_shows_its_cost_but_never_hides_a_plotted_course(monkeypatch):
    player = start(monkeypatch, "fleet-patrol", "Normal")
    player.click(next(ship for ship, name in player.battle.world.each(Name) if name.text == "Steadfast"))

    player.hover("Burn Retros")
    assert player.sees("half strength") and player.sees('0" to 4"')
    assert player.layout_faults() == []

    player.click((12, 20))
    player.hover("Burn Retros")
    assert player.sees("Steadfast moves") and not player.sees("half strength")

    player.press(pygame.K_RETURN)
    assert player.sees('Steadfast moves 6"')
