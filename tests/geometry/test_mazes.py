from random import Random

import pytest

from game.geometry import routes
from game.geometry.plane import path_length
from game.geometry.shapes import rectangle


@pytest.mark.parametrize("seed", range(4))
def test_routes_among_thin_walls_are_those_of_the_plain_search(seed, monkeypatch):
    random = Random(seed)

    def spot():
        return random.uniform(1, 19), random.uniform(1, 19)

    walls = [rectangle(spot(), random.uniform(4, 12), 0.2, random.choice((0, 90, 30))) for _ in range(9)]
    ground = routes.Ground((20, 20), [routes.Barrier("", "", wall) for wall in walls], 0.5)
    trips = [(spot(), spot()) for _ in range(8)]

    def lengths():
        return [path_length(ground.route(*trip) or ()) for trip in trips]

    quick = lengths()
    monkeypatch.setattr(routes, "maze_of", lambda *_: None)
    assert any(quick) and quick == pytest.approx(lengths(), abs=0.02)
