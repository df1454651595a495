"""The kinds of ground, and what each does to movement and cover."""

from collections.abc import Iterable
from itertools import pairwise

from msgspec import Struct

from game.engine.components import Placement, Terrain, base_of
from game.engine.world import World, derived
from game.geometry.formations import Walk
from game.geometry.sight import Obstacle
from game.rules.siege.components import Wreck
from game.rules.siege.profiles import NONE


class Ground(Struct, frozen=True):
    height: float
    cover: int = NONE
    difficult: bool = False
    dangerous: bool = False
    solid: bool = False  # impassable, and it blocks sight


KINDS = {
    "building": Ground(6, solid=True),
    "bunker": Ground(3, solid=True),
    "ruin": Ground(4, 4, difficult=True),
    "rubble": Ground(1.5, 4, difficult=True, dangerous=True),
    "woods": Ground(3, 5, difficult=True),
    "crater": Ground(0.4, 5, difficult=True),
    "wall": Ground(1, 4, difficult=True),
    "broken-ground": Ground(0, difficult=True),
    "marsh": Ground(0, difficult=True, dangerous=True),
    "river": Ground(0, difficult=True),
    "road": Ground(0),
    "partition": Ground(4, solid=True),
    "door": Ground(4, solid=True),
    "doorway": Ground(0),
    "wreck": Ground(2, 5, difficult=True),  # left by a vehicle, and never part of a map
}
HEIGHTS = {kind: ground.height for kind, ground in KINDS.items() if kind != "wreck"}


@derived(Terrain)
def solids(world: World) -> tuple[Obstacle, ...]:
    return tuple(Obstacle(key, it.name, it.shape, it.height) for key, it in world.each(Terrain) if KINDS[it.kind].solid)


@derived(Terrain, Wreck, Placement)
def rough(world: World) -> tuple[Terrain, ...]:
    hulks = [base_of(world, key) for key in world.having(Wreck, Placement)]
    wrecks = (Terrain("wreck", "a wreck", hulk, KINDS["wreck"].height) for hulk in hulks)
    return *(it for _, it in world.each(Terrain) if KINDS[it.kind].difficult), *wrecks


def crossed(features: Iterable[Terrain], walk: Walk) -> list[Terrain]:
    """The features that a model's centre enters, leaves or moves within."""
    return [it for it in features if any(it.shape.obstructs(a, b, 0.01) for a, b in pairwise(walk))]
