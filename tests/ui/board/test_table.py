from typing import get_args, get_type_hints

import numpy as np
import pytest
import shapely

from game.engine.setup import Table
from game.geometry.shapes import polygon, rectangle, regular
from game.ui.board.ground import LANDS
from game.ui.board.terrain import PAINTERS
from tests.ui.board.showcase import feature

BLOCK = rectangle((20, 15), 10, 7, 20)
AWKWARD = (
    rectangle((5, 5), 0.05, 0.05),
    rectangle((20, 3), 60, 0.1),
    polygon([(10, 10), (10, 10), (20, 10), (30, 10), (30, 25), (29, 11), (10, 12)]),
    polygon([(2, 20), (9, 20.2), (2, 20.4)]),
    regular((40, 30), 6, 12),
    regular((-50, -50), 3, 12),
)


def test_every_theme_has_its_own_textured_ground(new_board):
    assert set(LANDS) == set(get_args(get_type_hints(Table)["theme"]))
    grounds = [new_board(theme).show()[100:500, 100:400] for theme in LANDS]
    assert all(ground.std(axis=(0, 1)).min() > 3 for ground in grounds)
    assert len({tuple(ground.mean(axis=(0, 1)) // 12) for ground in grounds}) == len(LANDS)


def test_space_is_dark_with_a_sprinkling_of_stars(new_board):
    brightness = new_board("space").show()[100:600, 100:440].mean(axis=2)
    assert np.median(brightness) < 35
    assert 0 < (brightness > 100).mean() < 0.01


@pytest.mark.parametrize("kind", PAINTERS)
def test_terrain_covers_its_plan_and_stays_near_it(board, kind):
    changed = board.changed(board.show(), board.show(terrain=(feature(kind, BLOCK, 3),)))
    inside = shapely.contains_xy(BLOCK.polygon, changed).sum() / board.camera.scale**2
    assert inside > 0.95 * BLOCK.polygon.area
    assert shapely.contains_xy(BLOCK.grown(2.5), changed).all()


@pytest.mark.parametrize("kind", PAINTERS)
@pytest.mark.parametrize("height", [0, 30])
def test_awkward_outlines_are_painted_too(board, kind, height):
    terrain = tuple(feature(kind, shape, height) for shape in AWKWARD)
    changed = board.changed(board.show(), board.show(terrain=terrain))
    assert shapely.contains_xy(AWKWARD[2].polygon, changed).any()


@pytest.mark.parametrize("theme", LANDS)
def test_jungle_is_darker_than_scrub_and_greener_than_cliff(new_board, theme):
    board = new_board(theme)
    x, y = map(int, board.camera.to_screen((20, 15)))
    jungle, scrub, cliff = (
        board.show(terrain=(feature(kind, BLOCK, 3),))[x - 40 : x + 40, y - 30 : y + 30].mean(axis=(0, 1))
        for kind in ("jungle", "scrub", "cliff")
    )
    assert jungle.sum() < 0.8 * scrub.sum()
    assert jungle[1] - jungle[0] > cliff[1] - cliff[0] + 20


def test_an_unknown_kind_is_an_error(board):
    with pytest.raises(ValueError, match="'lava' has no painter"):
        board.show(terrain=(feature("lava", BLOCK),))


@pytest.mark.parametrize(
    ("kind", "shape"), [("building", BLOCK), ("cliff", BLOCK), ("wall", rectangle((20, 15), 10, 0.8))]
)
def test_taller_things_cast_longer_shadows(board, kind, shape):
    bare = board.show()
    low, tall = (board.changed(bare, board.show(terrain=(feature(kind, shape, height),))) for height in (1, 10))
    assert tall[:, 1].max() > low[:, 1].max() + 0.8


@pytest.mark.parametrize("zoom", [0, 3])
def test_a_fallen_building_leaves_no_trace(new_board, zoom):
    used, fresh = new_board(), new_board()
    used.show(terrain=(feature("building", BLOCK, 12),))
    for board in (used, fresh):
        board.camera.zoom_at((350, 270), zoom)
    used.show(terrain=(feature("building", BLOCK, 12),))
    rubble = (feature("rubble", BLOCK),)
    # The rasteriser's smoothing depends a little on where a tile begins.
    assert np.abs(used.show(terrain=rubble) - fresh.show(terrain=rubble)).mean() < 0.05


def test_the_first_frame_after_a_zoom_is_close_to_the_sharp_one(board):
    terrain = (feature("building", BLOCK, 5),)
    board.show(terrain=terrain)
    for steps in (4, 2, -3):
        board.camera.zoom_at((300, 250), steps)
        rough = board.frame(terrain=terrain)
        assert board.renderer.refining
        assert 0 < np.abs(rough - board.show(terrain=terrain)).mean() < 5


def test_panning_slides_the_same_picture(board):
    board.camera.zoom_at((350, 270), 4)
    before = board.show(terrain=(feature("woods", BLOCK, 5),))
    board.camera.pan(-37, 21)
    after = board.show(terrain=(feature("woods", BLOCK, 5),))
    assert (before[137:500, 100:400] == after[100:463, 121:421]).all()
