import pytest
from pygame import Rect

from game.geometry.shapes import rectangle, regular
from game.ui.board.camera import Camera
from game.ui.board.renderer import Scene, piece_at, terrain_at
from tests.ui.board.showcase import feature, model, tank, titan

VIEW = Rect(200, 50, 1000, 700)


@pytest.fixture
def camera():
    return Camera((120, 84), VIEW)


def test_a_fitted_table_is_centred_and_nearly_fills_the_viewport(camera):
    assert VIEW.contains(camera.table_rect)
    assert camera.table_rect.height > 0.9 * VIEW.height
    assert camera.to_screen((60, 42)) == pytest.approx(VIEW.center, abs=1)
    assert camera.to_table(camera.to_screen((7.5, 80))) == pytest.approx((7.5, 80))


def test_zooming_holds_the_point_under_the_pointer(camera):
    held, fitted = camera.to_table((500, 300)), camera.scale
    for _ in range(4):
        camera.zoom_at((500, 300), 1)
    assert camera.scale == pytest.approx(2 * fitted)
    assert camera.to_screen(held) == pytest.approx((500, 300), abs=1.5)


def test_a_trackpads_small_steps_add_up_through_few_scales(camera):
    fitted, scales = camera.scale, set()
    for _ in range(400):
        camera.zoom_at((500, 300), 0.01)
        scales.add(camera.scale)
    assert camera.scale == pytest.approx(2 * fitted)
    assert len(scales) == 17


def test_zoom_has_a_limit_and_all_the_way_out_is_fitted(camera):
    fitted = camera.state
    camera.zoom_at((300, 100), 1000)
    assert VIEW.height / camera.scale == pytest.approx(14, rel=0.03)
    camera.zoom_at((900, 600), -1000)
    assert camera.state == fitted


def test_the_table_cannot_be_panned_away(camera):
    camera.pan(1e6, -1e6)
    assert camera.to_screen((0, 84)) == pytest.approx(VIEW.center, abs=1)


def test_reveal_moves_only_when_it_must(camera):
    fitted = camera.state
    camera.reveal((1, 1))
    assert camera.state == fitted
    camera.zoom_at(VIEW.center, 8)
    zoomed = camera.state
    camera.reveal((61, 43))
    assert camera.state == zoomed
    camera.reveal((118, 2))
    assert VIEW.inflate(-100, -100).collidepoint(camera.to_screen((118, 2)))


def test_resizing_keeps_the_middle(camera):
    camera.zoom_at((400, 200), 6)
    middle = camera.to_table(VIEW.center)
    camera.resize(Rect(0, 0, 1600, 900))
    assert camera.to_screen(middle) == pytest.approx((800, 450), abs=1)


def test_a_tiny_model_is_picked_from_a_near_miss_and_the_nearest_wins(camera):
    scene = Scene(pieces=(model("a", 0, (10, 10)), model("b", 0, (12, 10))))
    x, y = camera.to_screen((10, 10))
    assert piece_at(scene, camera, (x - 10, y)).id == "a"
    assert piece_at(scene, camera, camera.to_screen((11.2, 10))).id == "b"
    assert piece_at(scene, camera, (x - 14, y)) is None


def test_a_hull_is_picked_by_its_turned_outline(camera):
    camera.zoom_at(VIEW.center, 8)
    scene = Scene(pieces=(tank("tank", 0, (60, 42), 90, "rhino"),))
    assert piece_at(scene, camera, camera.to_screen((60, 44))).id == "tank"
    assert piece_at(scene, camera, camera.to_screen((62, 42))) is None


def test_a_model_on_a_wreck_is_picked_before_it(camera):
    scene = Scene(pieces=(model("man", 0, (10, 10)), titan("wreck", 1, (10, 10), wreck=True)))
    assert piece_at(scene, camera, camera.to_screen((10, 10))).id == "man"
    assert piece_at(scene, camera, camera.to_screen((12.5, 10))).id == "wreck"


def test_the_bunker_is_picked_before_its_hill(camera):
    scene = Scene(terrain=(feature("bunker", rectangle((30, 30), 4, 4)), feature("hill", regular((30, 30), 10, 12))))
    assert terrain_at(scene, camera, camera.to_screen((30, 30))).kind == "bunker"
    assert terrain_at(scene, camera, camera.to_screen((36, 30))).kind == "hill"
    assert terrain_at(scene, camera, camera.to_screen((60, 30))) is None
