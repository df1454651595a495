"""Thin walls and their doors, which are the same in every rule set that is fought on the ground."""

from msgspec.structs import replace

from game.engine.components import Clock, Terrain, name_of, side_of, solid_bases
from game.engine.events import Note
from game.engine.hooks.drafting import DOOR, DOORWAY
from game.engine.turns import Procedure, System
from game.engine.world import World, derived

RULE = "game.doors"


@derived(Terrain)
def _closed(world: World) -> dict[str, Terrain]:
    return {key: terrain for key, terrain in world.each(Terrain) if terrain.kind == DOOR}


class Doors(System):
    """A door opens, for good, as soon as a model stands within `reach` of it."""

    name = "doors"

    def __init__(self, reach: float) -> None:
        self.reach = reach

    def process(self, world: World) -> Procedure | None:  # type: ignore[override]
        if not _closed(world) or not world.the(Clock).round:
            return None
        for key, door in _closed(world).items():
            for piece, base in solid_bases(world).items():
                if base.within(door.shape, self.reach):
                    return _open(world, key, piece)
        return None


def opened(door: Terrain) -> Terrain:
    return replace(door, kind=DOORWAY, name="an open door", height=0)


def _open(world: World, key: str, piece: str) -> Procedure:
    world.set(key, opened(world.get(key, Terrain)))
    yield Note(RULE, f"{name_of(world, piece)} opens a door", "action", side=side_of(world, piece))
