"""Who is in close combat, and who is held there."""

from game.engine.components import Member, group_of
from game.engine.world import World, traced
from game.rules.titans.components import Fighter, Titan
from game.rules.titans.models import enemies_near, group_bases, rank_of, standing

CONTACT = 0.1  # bases this close are touching


@traced
def contacts(world: World, group: str) -> dict[str, tuple[str, ...]]:
    """For each of a group's pieces that touches enemies, those enemies."""
    near = enemies_near(world, group, CONTACT) if standing(world, group) else {}
    return {
        piece: touched
        for piece, base in (group_bases(world, group).items() if near else ())
        if (touched := tuple(foe for foe, other in near.items() if base.within(other, CONTACT)))
    }


def foes(world: World, piece: str) -> tuple[str, ...]:
    member = world.find(piece, Member)
    return contacts(world, member.group).get(piece, ()) if member else ()


def pinners(world: World, piece: str) -> list[str]:
    """The foes that hold a piece in combat. Vehicles neither hold nor are held, and only its equal holds a Titan."""
    if not world.has(piece, Fighter):
        return []
    rank = rank_of(world, piece)
    return [foe for foe in foes(world, piece) if world.has(foe, Fighter) and rank_of(world, foe) >= rank]


def is_engaged(world: World, group: str) -> bool:
    return any(pinners(world, piece) for piece in contacts(world, group))


def titan_foes(world: World, piece: str) -> list[str]:
    return [foe for foe in foes(world, piece) if world.has(foe, Titan)]


def groups_touching(world: World, group: str) -> list[str]:
    return list(dict.fromkeys(group_of(world, foe) for piece in standing(world, group) for foe in foes(world, piece)))
