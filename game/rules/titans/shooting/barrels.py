"""A model's guns: where each can fire, and whether it may."""

from collections.abc import Collection

from msgspec import Struct

from game.engine.components import Footprint, Placement, group_of, name_of
from game.engine.decisions import Refusal
from game.engine.world import World, traced
from game.geometry.arcs import FireZone
from game.geometry.plane import offset
from game.rules.titans.components import Armed, Arms, Held, Motion, Prone, SpentMounts, Trooper
from game.rules.titans.contact import pinners
from game.rules.titans.impairments import damage_rule, effects_at, out_of_action
from game.rules.titans.models import codex, how_moved, is_broken, squad_profile, standing, twist_of, words
from game.rules.titans.profiles import Weapon

ALL = "all"
_JAMMED_ARC = 10


class Barrel(Struct, frozen=True):
    """One weapon, or one kind of missile in it. Those of a `battery` fire together: a mount, or a squad's like guns."""

    piece: str
    armed: Armed
    weapon_id: str
    weapon: Weapon
    zone: FireZone
    battery: str
    label: str


def barrels_at(world: World, piece: str, placement: Placement, twist: float) -> tuple[Barrel, ...]:
    """Every gun that is not destroyed, were the piece standing like this."""
    footprint, found = world.get(piece, Footprint), []
    base, body = footprint.placed(placement.at, placement.facing), placement.facing + twist
    is_trooper, radius = world.has(piece, Trooper), footprint.width / 2
    for armed in world.get(piece, Arms).mounts:
        mount, damage = armed.mount, {effect.weapons for effect in effects_at(world, piece, armed.location)}
        if armed.lost or "lost" in damage:
            continue
        pivot = offset(placement.at, body, (mount.at[0] * radius, mount.at[1] * radius))
        arc = min(mount.arc, _JAMMED_ARC) if "fixed" in damage else mount.arc
        for name in armed.weapons:
            weapon = codex(world).weapons[name]
            if not weapon.melee:
                short, long = (weapon.flame[0],) * 2 if weapon.flame else weapon.ranges
                zone = FireZone(base, pivot, footprint.height * mount.height, body + mount.facing, arc, long, short)
                battery = name if is_trooper else mount.id if len(armed.weapons) == 1 else f"{mount.id}:{name}"
                label = weapon.name if is_trooper else f"{weapon.name} ({words(mount.id)})"
                found.append(Barrel(piece, armed, name, weapon, zone, battery, label))
    return tuple(found)


@traced
def barrels(world: World, piece: str) -> tuple[Barrel, ...]:
    return barrels_at(world, piece, world.get(piece, Placement), twist_of(world, piece))


def group_barrels(world: World, group: str) -> list[Barrel]:
    return [barrel for piece in standing(world, group) for barrel in barrels(world, piece)]


@traced
def ready_barrels(world: World, group: str) -> list[Barrel]:
    return [barrel for barrel in group_barrels(world, group) if unready(world, barrel) is None]


def broken_down(world: World, barrel: Barrel) -> Refusal | None:
    """Why a gun cannot fire, whatever its owner does this turn."""
    if why := out_of_action(world, barrel.piece, barrel.armed):
        return Refusal(damage_rule(world, barrel.piece), f"{barrel.weapon.name} cannot fire: {why}.")
    if barrel.armed.wait and barrel.weapon.recharges:
        return Refusal("titans.base.weapons", f"{barrel.weapon.name} is recharging.")
    if barrel.armed.wait:
        return Refusal("titans.sustained.dice", f"{barrel.weapon.name} is jammed, and is being cleared.")
    return None


def unready(world: World, barrel: Barrel) -> Refusal | None:
    piece, spent = barrel.piece, world.find(barrel.piece, SpentMounts)
    if spent and barrel.armed.mount.id in spent.mounts:
        return Refusal("titans.base.weapons", f"{barrel.weapon.name} has fired this turn.")
    if world.has(piece, Prone):
        return Refusal("dreadnoughts.trip", f"{barrel.weapon.name} cannot fire while its bearer is down.")
    too_heavy = barrel.weapon.heavy and world.has(piece, Trooper) and not squad_profile(world, piece).terminator
    if too_heavy and world.get(piece, Motion).distance:
        return Refusal("titans.base.weapons", f"{barrel.weapon.name} is a heavy weapon, and its bearer has moved.")
    return broken_down(world, barrel)


def must_hold_fire(world: World, group: str, charged_by: Collection[str] = ()) -> Refusal | None:
    """Why a whole group cannot shoot now."""
    name, how = name_of(world, group), how_moved(world, group)
    on_foot = "titans.base.infantry-shooting" if world.has(standing(world, group)[0], Trooper) else "dreadnoughts.move"
    if how == "charge":
        return Refusal("titans.move.charge", f"{name} gave up its shooting to charge.")
    if how == "run":
        return Refusal(on_foot, f"{name} ran this turn, so it cannot shoot.")
    if how == "overwatch":
        return Refusal("titans.base.overwatch", f"{name} is on overwatch, and fires in the enemy's move.")
    if is_broken(world, group):
        return Refusal("titans.base.morale", f"{name} is broken.")
    if world.has(group, Prone):
        return Refusal("dreadnoughts.trip", f"{name} is on its back.")
    holders = (foe for piece in standing(world, group) for foe in pinners(world, piece))
    if world.has(group, Held) or any(group_of(world, foe) not in charged_by for foe in holders):
        return Refusal("titans.base.targets", f"{name} is in close combat.")
    return None
