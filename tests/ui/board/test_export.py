import pygame
import pytest
import shapely

from game.content.errors import ContentError
from game.engine.overlays import Area
from game.geometry.shapes import Shape
from game.ui.board.coverage import arc_overlays, army_overlays
from game.ui.board.export import render_png
from game.ui.board.renderer import scene_of, thumbnail
from tests import toy


@pytest.fixture(scope="module")
def battle():
    return toy.battle()


def may_shoot(battle, pieces, point):
    coverage, world = battle.ruleset.coverage, battle.world
    return any(
        gun.zone.judge(Shape(point, 0), 1, coverage.obstacles(world, piece)).fault is None
        for piece in pieces
        for gun in coverage.guns(world, piece)
    )


def test_overlays_cover_just_what_the_referee_allows(battle):
    ruleset, world, table = battle.ruleset, battle.world, battle.setup.scenario.table
    army = [piece.id for piece in scene_of(ruleset, world).pieces if piece.side == 0]
    points = [(x + 0.37, y + 0.61) for x in range(0, int(table.width), 2) for y in range(0, int(table.depth), 2)]
    for pieces, overlays in (
        (army[:1], arc_overlays(ruleset, world, army[0], 1)),
        (army, army_overlays(ruleset, world, 0)),
    ):
        lit = shapely.union_all([mark.geometry for mark in overlays if isinstance(mark, Area) and mark.ink == "arc"])
        allowed = [may_shoot(battle, pieces, point) for point in points]
        assert any(allowed)
        assert shapely.contains_xy(lit, points).tolist() == allowed


def test_each_overlay_gives_its_own_picture(battle, tmp_path):
    pictures = set()
    for overlay in (None, "arcs", "threat", "coverage"):
        render_png(battle, tmp_path / "board.png", (480, 320), overlay)
        picture = pygame.image.load(tmp_path / "board.png")
        assert picture.size == (480, 320)
        pictures.add(pygame.image.tobytes(picture, "RGB"))
    assert len(pictures) == 4


def test_a_file_that_cannot_be_written_is_named(battle, tmp_path):
    with pytest.raises(ContentError, match=r"board\.png: cannot be written: no such file"):
        render_png(battle, tmp_path / "missing" / "board.png", (320, 200))


@pytest.mark.parametrize("size", [(300, 200), (40, 300), (1, 1)])
def test_a_thumbnail_has_the_size_asked_for(battle, size):
    assert thumbnail(battle.ruleset, battle.setup, size).size == size
