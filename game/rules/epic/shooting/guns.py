"""The weapons that a formation can bring to bear, and whether each can reach a target."""

from collections.abc import Sequence

from msgspec import Struct

from game.engine.components import round_of
from game.engine.world import World
from game.geometry.arcs import FireZone, Verdict
from game.geometry.plane import TOLERANCE
from game.rules.epic.components import Magazine, Reloading
from game.rules.epic.profiles import Arc, Weapon
from game.rules.epic.terrain import UNLIMITED, sight, zone_of
from game.rules.epic.units import (
    base,
    body_of,
    codex,
    formation_of,
    gap,
    has_used,
    morale_of,
    order_of,
    passengers,
    profile_of,
    standing,
)

INDIRECT_MINIMUM = 30
_NO_POP_UP = ("sustained", "marshal-shoot", "marshal-move")


class Gun(Struct, frozen=True):
    """`count` weapons of a unit. They fire from `body`: its own model, or the one that it rides in."""

    unit: str
    body: str
    id: str
    weapon: Weapon
    count: int
    arc: Arc


def guns_of(world: World, unit: str, body: str | None = None, resting: bool = False) -> list[Gun]:
    """All but its missiles and, unless those `resting` are wanted, the slow weapons that it fired last turn."""
    reloading = world.find(unit, Reloading)
    slow_ready = resting or reloading is None or round_of(world) > reloading.fired + 1
    weapons, body = codex(world).weapons, body or body_of(world, unit)
    return [
        Gun(unit, body, mount.weapon, weapons[mount.weapon], mount.count, mount.arc)
        for mount in profile_of(world, unit).weapons
        if slow_ready or "slow" not in weapons[mount.weapon].traits
    ]


def missiles_of(world: World, unit: str) -> tuple[str, ...]:
    magazine = world.find(unit, Magazine)
    return magazine.missiles if magazine else ()


def missile_guns(world: World, unit: str, chosen: Sequence[str]) -> list[Gun]:
    launcher = profile_of(world, unit).launcher
    if launcher is None:
        return []
    return [Gun(unit, body_of(world, unit), each, codex(world).weapons[each], 1, launcher.arc) for each in chosen]


def crew_of(world: World, carrier: str) -> list[str]:
    """The passengers that may shoot out of it: not those that are broken, or have boarded or fired this turn."""
    return [
        unit
        for unit in (passengers(world, carrier) if profile_of(world, carrier).firing_ports else ())
        for formation in [formation_of(world, unit)]
        if profile_of(world, unit).kind == "infantry"
        and not (morale_of(world, formation).broken or order_of(world, formation) or has_used(world, formation, "fire"))
    ]


def armament(world: World, formation: str, missiles: Sequence[str] = ()) -> list[Gun]:
    """Its own guns, then its passengers'."""
    units = standing(world, formation)
    own = [gun for unit in units for gun in (*guns_of(world, unit), *missile_guns(world, unit, missiles))]
    crews = ((unit, body_of(world, carrier)) for carrier in units for unit in crew_of(world, carrier))
    return own + [gun for unit, body in crews for gun in guns_of(world, unit, body)]


def lobs(gun: Gun, order: str) -> bool:
    return order == "sustained" and "indirect" in gun.weapon.traits


def fire_zone(world: World, gun: Gun, indirect: bool = False) -> FireZone:
    reach = min(UNLIMITED, gun.weapon.range * (1 + indirect))
    return zone_of(world, gun.body, gun.arc, reach, INDIRECT_MINIMUM * indirect)


def aim(world: World, gun: Gun, target: str, order: str) -> Verdict:
    """Direct fire, or failing that indirect fire if the order allows it."""
    shape = base(world, target)
    away = gap(base(world, gun.body), shape)
    if lobs(gun, order) and away >= INDIRECT_MINIMUM:
        return fire_zone(world, gun, True).judge(shape, 0, ())
    if away > gun.weapon.range + TOLERANCE:
        return Verdict(away, shape.at, "too far")
    popped_up = "skimmer" in profile_of(world, gun.body).abilities and order not in _NO_POP_UP
    return sight(world, gun.body, target, gun.arc, popped_up)
