import pygame
import pytest

from game.content.errors import ContentError
from game.ui.board.export import render_png
from game.ui.board.renderer import thumbnail
from tests import toy


@pytest.fixture(scope="module")
def battle():
    return toy.battle()


def test_each_overlay_gives_its_own_picture(battle, tmp_path):
    pictures = set()
    for overlay in (None, "arcs", "threat", "coverage"):
        render_png(battle.ruleset, battle.world, tmp_path / "board.png", (480, 320), overlay)
        picture = pygame.image.load(tmp_path / "board.png")
        assert picture.size == (480, 320)
        pictures.add(pygame.image.tobytes(picture, "RGB"))
    assert len(pictures) == 4


def test_a_file_that_cannot_be_written_is_named(battle, tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(ContentError, match=r"board\.png: cannot be written"):
        render_png(battle.ruleset, battle.world, tmp_path / "file" / "board.png", (320, 200))


@pytest.mark.parametrize("size", [(300, 200), (40, 300), (1, 1)])
def test_a_thumbnail_has_the_size_asked_for(battle, size):
    assert thumbnail(battle.ruleset, battle.setup, size).size == size
