"""Every full-screen page has the same frame."""

import pygame
import pytest

from tests.ui.player import Player

PAGES = {"New battle": "Start battle", "Puzzles": "Start", "Balance lab": "Run 100 games", "Armies": "New army"}


def test_back_and_the_main_button_stand_in_the_same_places_on_every_page():
    player, places = Player(), set()
    for door, main in PAGES.items():
        player.click(door)
        places.add((player.pixel_of("Back"), player.pixel_of(main)))
        player.click("Back")

    [(back, main)] = places
    assert back[0] < 640 < main[0] and back[1] == main[1]


@pytest.mark.parametrize(("key", "tab"), [(pygame.K_RIGHT, "Emperor Titans"), (pygame.K_LEFT, "Voidships")])
def test_arrows_turn_the_tabs_and_their_ends_join(key, tab):
    player = Player()
    player.click("Armies")
    player.press(key)

    assert player.sees(f"You have no army for {tab} yet")
