"""Which painter draws each kind of terrain. A rule set with a new kind needs one more row."""

from collections.abc import Callable
from functools import lru_cache

from game.engine.components import Terrain
from game.geometry.plane import Point
from game.limits import MOST_TERRAIN
from game.ui.board import interiors, nature, structures
from game.ui.board.ground import Land
from game.ui.board.site import Site
from game.ui.board.sketch import Sketch

# From the ground up: later kinds are painted over earlier ones.
PAINTERS: dict[str, Callable[[Sketch, Site], None]] = {
    "hill": nature.hill,
    "broken-ground": nature.broken_ground,
    "scrub": nature.scrub,
    "marsh": nature.marsh,
    "river": nature.river,
    "road": structures.road,
    "crater": nature.crater,
    "cliff": nature.cliff,
    "rubble": structures.rubble,
    "wall": structures.wall,
    "bunker": structures.bunker,
    "ruin": structures.ruin,
    "woods": nature.woods,
    "jungle": nature.jungle,
    "building": structures.building,
    "doorway": interiors.doorway,
    "partition": interiors.partition,
    "door": interiors.door,
}


def layer_of(terrain: Terrain) -> tuple[int, float]:
    if terrain.kind not in PAINTERS:
        raise ValueError(f"terrain of the kind '{terrain.kind}' has no painter; there are: {', '.join(PAINTERS)}")
    return list(PAINTERS).index(terrain.kind), terrain.height


@lru_cache(maxsize=MOST_TERRAIN + 100)
def sketch_of(terrain: Terrain, land: Land, table_size: Point) -> Sketch:
    sketch = Sketch()
    PAINTERS[terrain.kind](sketch, Site(terrain, land, table_size))
    return sketch
