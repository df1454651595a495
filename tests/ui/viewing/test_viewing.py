"""The board's camera, and the figures on a sheet."""

import pytest

from game.ui.viewing.sheets import percent


def test_the_wheel_zooms_at_the_cursor_and_a_drag_pans(moving):
    pixel, scale = moving.pixel_of((30, 20)), moving.camera.scale
    moving.wheel(pixel, 2)
    assert moving.camera.scale > scale
    assert moving.pixel_of((30, 20)) == pytest.approx(pixel, abs=2)

    goal = moving.pixel_of((27, 22))
    moving.drag((30, 20), (27, 22))
    assert moving.pixel_of((30, 20)) == pytest.approx(goal, abs=2)


@pytest.mark.parametrize(
    ("chance", "exact", "shown"),
    [(0.5, True, "50%"), (0.5, False, "about 50%"), (0.001, True, "<1%"), (0.999, True, ">99%"), (1, True, "100%")],
)
def test_chances_never_round_to_certainty(chance, exact, shown):
    assert percent(chance, exact) == shown
