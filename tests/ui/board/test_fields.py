import numpy as np
import pytest

from game.geometry.arcs import FireZone
from game.geometry.havens import ANY_HEIGHT, Screen
from game.geometry.shapes import Shape, rectangle
from game.ui.board.fields import Battery, Fields


@pytest.mark.parametrize("turned", [0, 20])
def test_in_a_drag_a_wall_shelters_only_its_courtyard(board, turned):
    wall = Screen("wall", "wall", rectangle((20, 15), 1, 8), ANY_HEIGHT, rectangle((24, 15), 9, 20, turned))
    zone = FireZone(base=Shape((5, 15), 1), pivot=(5, 15), facing=0, width=90, long=40, height=2)
    bare, shown = board.show(), board.show(fields=(Fields(Battery(((zone, (wall,)),), (), 1), hurried=True),))
    before, behind, beyond = (np.sign((board.at(shown, (x, 15)) - board.at(bare, (x, 15))).sum()) for x in (12, 24, 34))
    assert (before, behind, beyond) == (1, -1, 1)
