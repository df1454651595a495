import numpy as np
import pygame
import pytest

from game import catalog
from game.engine.world import World
from game.geometry.grids import may_shoot
from game.ui.board.camera import Camera
from game.ui.board.export import render_png
from game.ui.board.fields import Battery, Fields, draw_fields
from game.ui.board.heat import Heat, amount_steps, counting_steps, draw_heat
from game.ui.board.renderer import BoardRenderer, scene_of
from game.ui.coverage.inquiries import Inquiry
from game.ui.coverage.lens import Study
from tests import toy

GREY = 100


def canvas(size):
    surface = pygame.Surface((600, 420), depth=32)
    surface.fill((GREY,) * 3)
    return surface, Camera(size, surface.get_rect())


@pytest.mark.parametrize("hurried", [False, True])
@pytest.mark.parametrize("height", [0, 1, 7])
@pytest.mark.parametrize("scenario", ["titans-host", "epic-imperator"])
def test_a_pixel_is_lit_just_where_the_referee_allows_a_shot(scenario, height, hurried):
    table = catalog.open_table(scenario)
    size = table.setup.scenario.table.size
    piece = Study(table.ruleset, table.world).largest(0)
    table.move(piece, (0.31 * size[0], 0.58 * size[1]))
    battery = Battery.of(table.ruleset, table.world, piece, height)
    fields = Fields(battery, hurried)
    vars(fields)["lines"] = [], [], []
    surface, camera = canvas(size)
    draw_fields(surface, camera, fields, 1)

    rect = camera.table_rect
    lit = pygame.surfarray.array_red(surface.subsurface(rect)) > GREY
    xs, ys = (np.mgrid[: rect.width, : rect.height] + 0.5) / camera.scale
    allowed = np.logical_or.reduce([may_shoot(zone, xs, ys, height, blocks) for zone, blocks in battery.firing])
    assert 0.1 < allowed.mean() < 1
    assert (lit != allowed).mean() < 0.001


@pytest.mark.parametrize("zoom", [0, 5])
def test_a_heat_cell_is_painted_over_its_own_ground(zoom):
    values = np.zeros((20, 30))
    values[9, 14] = 1
    surface, camera = canvas((30, 20))
    camera.zoom_at((300, 210), zoom)
    draw_heat(surface, camera, Heat(values, 1, "landing", (0,)))

    glow = pygame.surfarray.array_red(surface).astype(float) - GREY
    centre = [(glow * (axis + 0.5)).sum() / glow.sum() for axis in np.indices(glow.shape)]
    assert centre == pytest.approx(camera.to_screen((14.5, 9.5)), abs=1.5)


@pytest.mark.parametrize("most", [0, 1, 7, 8, 9, 25, 400])
def test_legend_steps_rise_and_stay_within_the_map(most):
    for steps in (counting_steps(most), amount_steps(most), amount_steps(most / 1000)):
        assert list(steps) == sorted(set(steps))
        assert len(steps) <= 7 and steps[-1] <= max(most, 1)


def test_an_exported_picture_holds_the_board_pixel_for_pixel(tmp_path):
    battle, size = toy.battle(), (401, 301)
    render_png(battle.ruleset, battle.world, tmp_path / "board.png", size)
    board = pygame.Surface(size, depth=32)
    camera = Camera(battle.setup.scenario.table.size, board.get_rect())
    BoardRenderer(battle.setup, "in").draw(board, camera, scene_of(battle.ruleset, battle.world), 0.75)

    assert pygame.image.tobytes(pygame.image.load(tmp_path / "board.png"), "RGB") == pygame.image.tobytes(board, "RGB")


def test_a_job_shows_results_even_while_its_world_keeps_changing():
    world, inquiry, seen = World(toy.setup()), Inquiry(), set()

    def work(number):
        yield from (None, None, number)

    for number in range(12):
        inquiry.ask("question", world, lambda _, number=number: work(number), where=number)
        inquiry.run(deadline=0)
        seen.add(inquiry.result)
    assert seen == {None, 0, 3, 6, 9}

    inquiry.ask("another", world, lambda _: work(99))
    assert inquiry.result is None
