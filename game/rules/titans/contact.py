"""Who is in close combat, and who is held there."""

from game.engine.components import Footprint, Group, Member, Placement, group_of
from game.engine.world import World, derived
from game.rules.titans.components import Fighter, Titan
from game.rules.titans.models import bases, extent, on_table, rank_of, standing

CONTACT = 0.1  # bases this close are touching


@derived(Placement, Footprint, Member, Group)
def contacts(world: World) -> dict[str, tuple[str, ...]]:
    """For each piece that touches enemies, those enemies."""
    touching: dict[str, tuple[str, ...]] = {}
    blue, orange = bases(world, 0), bases(world, 1)
    rivals = [(standing(world, group), extent(world, group)) for group in on_table(world, 1)]
    for group in on_table(world, 0):
        bounds = extent(world, group)
        near = [piece for pieces, other in rivals if bounds.within(other, CONTACT) for piece in pieces]
        for foe in near:
            for piece in standing(world, group):
                if blue[piece].within(orange[foe], CONTACT):
                    touching[piece] = (*touching.get(piece, ()), foe)
                    touching[foe] = (*touching.get(foe, ()), piece)
    return touching


def foes(world: World, piece: str) -> tuple[str, ...]:
    return contacts(world).get(piece, ())


def pinners(world: World, piece: str) -> list[str]:
    """The foes that hold a piece in combat. Vehicles neither hold nor are held, and only its equal holds a Titan."""
    if not world.has(piece, Fighter):
        return []
    rank = rank_of(world, piece)
    return [foe for foe in foes(world, piece) if world.has(foe, Fighter) and rank_of(world, foe) >= rank]


def is_engaged(world: World, group: str) -> bool:
    touching = contacts(world)
    return any(piece in touching and pinners(world, piece) for piece in standing(world, group))


def titan_foes(world: World, piece: str) -> list[str]:
    return [foe for foe in foes(world, piece) if world.has(foe, Titan)]


def groups_touching(world: World, group: str) -> list[str]:
    return list(dict.fromkeys(group_of(world, foe) for piece in standing(world, group) for foe in foes(world, piece)))
