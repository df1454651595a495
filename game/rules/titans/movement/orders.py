"""What a unit may do instead of an ordinary move, whatever it moves on."""

from game.engine.components import group_of, name_of, side_of
from game.engine.decisions import Refusal, Steps
from game.engine.events import Note
from game.engine.turns import Procedure
from game.engine.world import World, traced
from game.rules.common.components import Acted
from game.rules.titans.components import Morale, Moved, Overwatch
from game.rules.titans.contact import foes, is_engaged
from game.rules.titans.models import how_moved, on_table, standing
from game.rules.titans.morale import face_titan
from game.rules.titans.shooting.barrels import ready_barrels

STAY, OVERWATCH, BREAK_OFF = "stay", "overwatch", "break-off"
ORDINARY_MOVES = ("walk", "run")


@traced
def _has_made_ordinary_move(world: World, side: int) -> bool:
    return any(how_moved(world, group) in ORDINARY_MOVES for group in on_table(world, side))


def cannot_charge(world: World, group: str) -> Refusal | None:
    rule, morale = "titans.move.charge", world.find(group, Morale)
    if _has_made_ordinary_move(world, side_of(world, group)):
        return Refusal(rule, "Charges come first, and one of your units has already made an ordinary move.")
    if morale and morale.shaken:
        return Refusal("titans.base.morale", f"{name_of(world, group)} is shaken, and will not advance.")
    return Refusal(rule, f"{name_of(world, group)} is already in close combat.") if is_engaged(world, group) else None


def cannot_watch(world: World, group: str) -> Refusal | None:
    rule = "titans.base.overwatch"
    if is_engaged(world, group):
        return Refusal(rule, f"{name_of(world, group)} is in close combat.")
    return None if ready_barrels(world, group) else Refusal(rule, f"{name_of(world, group)} has no weapon ready.")


def go_on_overwatch(world: World, group: str) -> Procedure:
    world.set(group, Overwatch(), Moved(OVERWATCH), Acted())
    yield Note("titans.base.overwatch", f"{name_of(world, group)} goes on overwatch", "action")


def dares_charge(world: World, group: str, targets: list[str]) -> Steps[bool]:
    for target in targets:
        if not (yield from face_titan(world, group, target, charging=True)):
            return False
    return True


def receive_charge(world: World, charger: str) -> Procedure:
    touched = [group_of(world, foe) for piece in standing(world, charger) for foe in foes(world, piece)]
    for group in dict.fromkeys(touched):
        yield from face_titan(world, group, charger, charging=False)
