"""The guns that a unit can bring to bear: where each fires from, and how well."""

from collections.abc import Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from game.dice.rolls import Modifier
from game.engine.components import Footprint, Placement, name_of
from game.engine.decisions import Refusal
from game.engine.world import World
from game.geometry.arcs import FireZone
from game.geometry.shapes import Shape
from game.rules.siege.components import Aboard, Arrived, Figure, Fired, Fleeing, Moved, Post, Section, Zooming
from game.rules.siege.damage.toll import SHOOTING
from game.rules.siege.fortress.garrisons import besiegers, crew, flank_keyholes, height_of, rivals
from game.rules.siege.fortress.layout import KEYHOLE_ARC, Keyhole
from game.rules.siege.models import (
    CONTACT,
    Body,
    bodies,
    codex,
    damage_of,
    is_locked,
    living,
    model_of,
    statuses,
    units,
)
from game.rules.siege.profiles import Model, Weapon

FLAME_LENGTH = 8
COMBAT_SPEED = 6
_FLYER_GUNS = 4
_SLACK = 0.01


class Barrel(Struct, frozen=True):
    """One weapon of one model. A model may have several for the same weapon, one for each way that it can fire.

    `via` is the rule of the place that it fires from. In a keyhole duel it may fire only at its `rivals`.
    """

    piece: str
    index: int
    key: str
    weapon: Weapon
    zone: FireZone
    skill: int
    snap: str = ""  # why it fires only snap shots
    via: str = ""
    rivals: tuple[str, ...] = ()
    modifiers: tuple[Modifier, ...] = ()


def stand_of(world: World, group: str) -> Body | None:
    """The unit on the table, or the transport that it is in."""
    aboard = world.find(group, Aboard)
    return bodies(world).get(aboard.transport if aboard else group)


def saboteur(world: World, gun: Body) -> str:
    """The enemy model that is keeping an emplacement silent, if any. On a tower, any in the tower can reach it."""
    post = world.find(gun.group, Post)
    for enemy in units(world, 1 - gun.side):
        theirs = world.find(enemy.group, Post)
        if enemy.kind not in ("infantry", "walker") or (post is None) != (theirs is None):
            continue
        if post and theirs:
            beside = list(enemy.bases) if post.section == theirs.section else []
        else:
            beside = enemy.within(gun.bases[gun.first], CONTACT)
        if beside:
            return beside[0]
    return ""


def busy(world: World, side: int) -> list[str]:
    """This side's models that are doing nothing but keep an emplacement silent."""
    return [saboteur(world, gun) for gun in units(world, 1 - side) if "emplacement" in gun.model.rules]


def must_hold_fire(world: World, group: str) -> Refusal | None:
    name, stand, moved = name_of(world, group), stand_of(world, group), world.find(group, Moved)
    if stand is None:
        return Refusal(SHOOTING, f"{name} is not on the table.")
    if stand.group != group and not stand.model.fire_points:
        return Refusal("siege.base.vehicles", f"{name_of(world, stand.group)} has no fire points.")
    if is_locked(world, group):
        return Refusal("siege.base.assault", f"{name} is locked in combat.")
    if "silent" in statuses(world, group):
        return Refusal("siege.damage.detonation", f"{name} cannot shoot this turn.")
    if any(it and it.mode in ("run", "flat-out") for it in (moved, world.find(stand.group, Moved))):
        return Refusal("siege.base.movement", f"{name} gave up its shooting to move further.")
    if "emplacement" in stand.model.rules and saboteur(world, stand):
        return Refusal("siege.emplacement.disabled", f"An enemy in contact is keeping {name} silent.")
    return None


def guns_of(world: World, piece: str) -> list[tuple[int, str, Weapon]]:
    """A model's working ranged weapons, each with its place among those that it carries."""
    weapons, lost = codex(world).weapons, damage_of(world, piece).guns_lost
    carried = enumerate(world.get(piece, Figure).weapons)
    return [(index, key, weapons[key]) for index, key in carried if weapons[key].type != "melee" and index not in lost]


def barrels(world: World, group: str, fresh: bool = False) -> list[Barrel]:
    """With `fresh`, as if it had neither moved nor fired and nothing hindered it."""
    stand = stand_of(world, group)
    if stand is None:
        return []
    hindered = () if fresh else statuses(world, group)
    moved = None if fresh else world.find(group, Moved) or world.find(stand.group, Moved)
    spent = () if fresh else (world.find(group, Fired) or Fired()).guns
    shaken = _shaken(world, group, hindered) if not fresh else ""
    pieces = list(stand.bases) if stand.group == group else _at_fire_points(world, group, stand)
    carried = None if fresh or stand.group == group else world.find(stand.group, Moved)
    if carried and carried.distance > COMBAT_SPEED + _SLACK:
        shaken = "Transport at speed"
    rushed = (Modifier("Rushed in", -1, "siege.flyers.rush"),) * bool(
        moved and moved.mode == "rush" and stand.group == group
    )
    stirred = moved is not None and (moved.distance > _SLACK or world.has(group, Arrived))
    idle, found = busy(world, stand.side), []
    for piece in (piece for piece in pieces if piece not in idle):
        model = model_of(world, piece)
        guns = [gun for gun in guns_of(world, piece) if gun[0] not in spent and f"spent {gun[0]}" not in hindered]
        for index, key, weapon in guns:
            encumbered = model.kind == "infantry" and weapon.type in ("heavy", "ordnance") and stirred
            snap = shaken or ("Moved" if encumbered and "relentless" not in model.rules else "")
            for zone, via, opposed in _stands(world, stand, piece, weapon):
                duel = (Modifier("Keyhole duel", -1, "siege.keyholes.duel"),) * bool(opposed)
                found.append(Barrel(piece, index, key, weapon, zone, model.bs, snap, via, opposed, rushed + duel))
    return found


def _shaken(world: World, group: str, hindered: Sequence[str]) -> str:
    reasons = {"snap": "Shaken", "stunned": "Stunned", "grounded": "Gone to ground"}
    moved = world.find(group, Moved)
    if moved and moved.mode in ("rammed", "regrouped"):
        return moved.mode.capitalize()
    return next((reasons[it] for it in hindered if it in reasons), "Falling back" if world.has(group, Fleeing) else "")


def _at_fire_points(world: World, group: str, transport: Body) -> list[str]:
    def punch(piece: str) -> int:
        return max((weapon.strength for _, _, weapon in guns_of(world, piece)), default=0)

    return sorted(living(world, group), key=punch, reverse=True)[: transport.model.fire_points]


def _stands(world: World, stand: Body, piece: str, weapon: Weapon) -> Iterator[tuple[FireZone, str, tuple[str, ...]]]:
    own = piece if piece in stand.bases else stand.first
    base, post = stand.bases[own], world.find(stand.group, Post)
    reach = FLAME_LENGTH if weapon.template else weapon.range
    short = reach / 2 if weapon.type == "rapid-fire" or "melta" in weapon.rules else 0
    eye = eye_level(world, stand, own)
    facing = world.get(own, Placement).facing if weapon.arc < 360 else 0
    plain = FireZone(base, base.at, eye, facing, weapon.arc, reach, short, weapon.minimum)

    def through(hole: Keyhole, inward: bool) -> FireZone:
        at, heading = (hole.throat, hole.facing + 180) if inward else (hole.mouth, hole.facing)
        return FireZone(Shape(at, 0), at, hole.height + 1.2, heading, KEYHOLE_ARC, reach, short)

    if post and post.level == "inside":
        if hole := crew(world, post.section).get(piece):
            opposed = tuple(rivals(world, piece, hole))
            yield through(hole, False), "siege.keyholes.duel" if opposed else "siege.keyholes.fire", opposed
            if opposed:
                return
        for hole in flank_keyholes(world, post.section).get(piece, ()):
            yield through(hole, False), "siege.keyholes.fire", ()
        yield replace(plain, facing=world.get(post.section, Section).facing + 180, width=170), "", ()
        return
    if not post and (hole := besiegers(world).get(piece)):
        opposed = tuple(rivals(world, piece, hole))
        yield through(hole, True), "siege.keyholes.duel" if opposed else "siege.keyholes.attackers", opposed
        if opposed:
            return
    yield plain, "siege.battlements" if post and stand.kind != "gun" else "", ()


def eye_level(world: World, body: Body, piece: str) -> float:
    """How high a model's head is, to see and be seen. A zooming flyer is above everything."""
    if body.kind == "flyer" and world.has(body.group, Zooming):
        return 24
    return world.get(piece, Footprint).height + (height_of(world, piece) if world.has(body.group, Post) else 0)


def steady_guns(world: World, group: str, model: Model) -> int:
    """How many of a vehicle's weapons fire at full skill after its move."""
    moved, every = world.find(group, Moved), 99
    if world.has(group, Zooming):
        return _FLYER_GUNS
    if model.kind not in ("vehicle", "flyer") or moved is None or moved.distance <= _SLACK or "heavy" in model.rules:
        return every
    fast = "fast" in model.rules or model.kind == "flyer"
    if moved.distance <= COMBAT_SPEED + _SLACK:
        return every if fast else 1
    return 2 if fast else 0
