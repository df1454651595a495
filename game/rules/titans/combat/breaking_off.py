"""Leaving a close combat."""

from msgspec.structs import replace

from game.engine.components import name_of
from game.engine.events import Note
from game.engine.turns import Procedure
from game.engine.world import World
from game.rules.titans.combat.blows import RULE
from game.rules.titans.combat.duels import contest, land_blows, stance
from game.rules.titans.components import Morale, Moved
from game.rules.titans.contact import pinners
from game.rules.titans.damage.casualties import is_alive
from game.rules.titans.models import standing
from game.rules.titans.morale import break_and_flee, flee


def break_off(world: World, group: str) -> Procedure:
    """Each model fights once at WS 0 and lands nothing. The survivors flee, and infantry are broken."""
    world.set(group, Moved("run"))
    yield Note(RULE, f"{name_of(world, group)} breaks off", "action")
    for piece in standing(world, group):
        for foe in pinners(world, piece):
            if is_alive(world, piece):
                runner = replace(stance(world, piece, foe), skill=0)
                winner, _, hits = yield from contest(world, stance(world, foe, piece), runner)
                yield from land_blows(world, foe, piece, hits if winner == foe else 0)
    if any(is_alive(world, piece) for piece in standing(world, group)):
        yield from break_and_flee(world, group, RULE) if world.has(group, Morale) else flee(world, group)
