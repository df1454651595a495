"""From the menu to the result, with nothing but mouse and key events."""

import pygame
import pytest

from game import catalog
from game.bots.players import decide
from game.ui.battle.bars import verdict
from tests.ui.player import Player


def start(monkeypatch, scenario, orange):
    monkeypatch.setattr(catalog, "new_seed", lambda: 4)
    player = Player()
    player.click("New battle")
    chosen = catalog.load_setup(scenario).scenario
    player.click(catalog.rulesets()[chosen.ruleset].title)
    player.click(chosen.title)
    player.click(orange, nth=1)
    player.click("Start battle", wait=False)
    player.skip()
    return player


def play_out(player, level="baseline"):
    """A bot whispers each answer, and the player's hands give it. Gives the sides that were asked."""
    asked = set()
    while decision := player.battle.decision:
        assert player.layout_faults() == []
        asked.add(decision.player)
        player.enact(decide(player.battle, level))
    return asked


@pytest.mark.parametrize("scenario", ["titans-duel", "fleet-patrol", "toy-scrap"])
@pytest.mark.parametrize(("orange", "humans"), [("Human", {0, 1}), ("Normal", {0})], ids=["hot-seat", "solo"])
def test_a_whole_battle(with_toy, monkeypatch, scenario, orange, humans):
    player = start(monkeypatch, scenario, orange)

    assert play_out(player) == humans

    battle = player.battle
    assert {event.side for event in battle.history.events if event.dice} == {0, 1}
    assert player.sees(verdict(battle.outcome.winner)) and player.sees(battle.outcome.reason)
    assert player.layout_faults() == []
    player.press(pygame.K_ESCAPE)
    player.click("Result")
    player.click("Rematch", wait=False)
    assert player.battle.outcome is None and player.battle.setup == battle.setup


def test_a_whole_siege_from_both_sides(monkeypatch):
    player = start(monkeypatch, "siege-outpost", "Human")

    assert play_out(player, "normal") == {0, 1}

    cited = {rule for event in player.battle.history.events for rule in event.rules()}
    assert {"siege.base.movement", "siege.base.shooting", "siege.keyholes.fire", "siege.battlements"} <= cited
    assert player.sees(verdict(player.battle.outcome.winner)) and player.layout_faults() == []
