"""One ship as another sees it, and whether it may be fired on."""

from msgspec import Struct

from game.engine.components import Footprint, Member, Placement, name_of, side_of
from game.engine.decisions import Refusal
from game.engine.overlays import Area, Outline, Tag, Trail
from game.engine.world import World, derived
from game.geometry.plane import TOLERANCE, Point, between, distance
from game.geometry.shapes import Shape, regular
from game.geometry.sight import Obstacle
from game.rules.common.wording import inches
from game.rules.fleet import markers
from game.rules.fleet.components import Hulk, Hull, Ship, Torpedoes, Way
from game.rules.fleet.damage.scenes import Victim, victim_of
from game.rules.fleet.fields import Veil, projected, shadow, shelters, veil_over
from game.rules.fleet.ships import HEIGHT, Aspect, aspect_of, at_of, disc_of, enemies_of, is_afloat, salvoes
from game.rules.fleet.shooting.guns import Gun

TARGET_RULE = "fleet.targets"
HIDDEN_RULE = "fleet.blind-field.hidden"
UNDER_WAY = 2  # a ship that moves less than this is shot at as a fixed defence
_ROUNDNESS = 32


class Sighting(Struct, frozen=True):
    """`bubbles` are the ships whose bubbles shelter the victim but not the viewer."""

    victim: Victim
    range: float
    aspect: Aspect
    adrift: bool = False
    through_markers: bool = False
    veil: Veil = Veil()
    bubbles: tuple[Victim, ...] = ()


def sight(world: World, viewer: str, target: str) -> Sighting:
    own, victim = disc_of(world, viewer), victim_of(world, target)
    eye, base = own.at, victim.base
    if victim.is_ordnance:
        adrift, hosts = False, []
    else:
        adrift = world.get(target, Way).length < UNDER_WAY - TOLERANCE
        bubbles = projected(world, "bubble").items()
        hosts = [host for host, bubble in bubbles if shelters(bubble, base) and not shelters(bubble, own)]
    return Sighting(
        victim,
        distance(eye, base.at),
        aspect_of(base.at, victim.facing, eye),
        adrift,
        bool(victim.start.markers or markers.touching(world, viewer) or markers.intervene(world, eye, base.at)),
        veil_over(projected(world, "blind-field"), eye, base),
        tuple(victim_of(world, host) for host in hosts),
    )


@derived(Hulk, Placement, Footprint)
def hulks(world: World) -> tuple[Obstacle, ...]:
    return tuple(
        _obstacle(hulk, f"the hulk of {name_of(world, hulk)}", disc_of(world, hulk))
        for hulk in world.having(Hulk, Placement)
    )


def obstacles(world: World) -> tuple[Obstacle, ...]:
    """What casts dead ground on a map."""
    fields = projected(world, "blind-field").items()
    return *hulks(world), *(_obstacle(host, f"the blind field of {name_of(world, host)}", it) for host, it in fields)


def _obstacle(piece: str, name: str, disc: Shape) -> Obstacle:
    return Obstacle(piece, name, regular(disc.at, disc.radius, _ROUNDNESS), 2 * HEIGHT)


def bears(world: World, gun: Gun, target: str) -> bool:
    """Whether `cannot_target` has no objection to this enemy, without the cost of wording one."""
    if gun.weapon.is_cannon and world.has(target, Torpedoes):
        return False
    place, spot = world.get(gun.ship, Placement), at_of(world, target)
    if distance(place.at, spot) > gun.weapon.range + TOLERANCE:
        return False
    verdict = gun.zone(place).judge(disc_of(world, target), HEIGHT, hulks(world))
    return verdict.fault is None and not _veil(world, gun.ship, target).hidden


@derived(Member, Placement, Hull, Ship)
def _veil(world: World, ship: str, target: str) -> Veil:
    return veil_over(projected(world, "blind-field"), at_of(world, ship), disc_of(world, target))


def not_a_target(world: World, ship: str, target: str | None) -> Refusal | None:
    if target is None or not (is_afloat(world, target) or world.has(target, Torpedoes)):
        return Refusal(TARGET_RULE, "Pick an enemy ship, or a salvo of enemy torpedoes.")
    if side_of(world, target) == side_of(world, ship):
        return Refusal(TARGET_RULE, f"You cannot fire on your own side's {name_of(world, target)}.")
    return None


def cannot_target(world: World, gun: Gun, target: str) -> Refusal | None:
    if bears(world, gun, target):
        return None
    zone, name, base = gun.zone(world.get(gun.ship, Placement)), name_of(world, target), disc_of(world, target)
    verdict, eye = zone.judge(base, HEIGHT, hulks(world)), zone.pivot
    if gun.weapon.is_cannon and world.has(target, Torpedoes):
        return Refusal(gun.rule, f"{gun.name} must be aimed at a ship.")
    if verdict.fault == "too far":
        limit: Point = between(eye, base.at, zone.long / verdict.range)
        short = Tag("fault", between(limit, base.at, 0.5), f"{inches(max(0.1, verdict.range - zone.long))} short")
        text = f"{name} is {inches(verdict.range)} away, beyond the {inches(zone.long)} of {gun.name}."
        return Refusal(gun.rule, text, (Trail("fault", (limit, base.at)), short))
    if verdict.fault == "out of arc":
        return Refusal(gun.rule, f"{name} is outside the arc of {gun.name}.", (Trail("fault", zone.arc_edges()),))
    if blocker := verdict.blocker:
        marks = Outline("fault", blocker.shape), Trail("fault", (eye, base.at))
        return Refusal(TARGET_RULE, f"{name} is behind {blocker.name}.", marks)
    hosts, fields = _veil(world, gun.ship, target).hosts, projected(world, "blind-field")
    shadows = tuple(Area("fault", shadow(eye, fields[host], verdict.range + 2 * base.radius)) for host in hosts)
    return Refusal(HIDDEN_RULE, f"{name} is wholly hidden by the blind field of {name_of(world, hosts[0])}.", shadows)


def targets_of(world: World, gun: Gun) -> list[str]:
    """The enemy ships that it may fire on, nearest first."""
    eye = at_of(world, gun.ship)
    ships = [enemy for enemy in enemies_of(world, gun.ship) if bears(world, gun, enemy)]
    return sorted(ships, key=lambda enemy: distance(eye, at_of(world, enemy)))


def salvoes_for(world: World, gun: Gun) -> list[str]:
    side = side_of(world, gun.ship)
    return [salvo for salvo in salvoes(world) if side_of(world, salvo) != side and bears(world, gun, salvo)]


def nearer_enemy(world: World, gun: Gun, target: str) -> str:
    """A ship that the gun would have to ignore. Torpedoes may always be shot at."""
    if world.has(target, Torpedoes):
        return ""
    eye, nearest = at_of(world, gun.ship), targets_of(world, gun)[0]
    return nearest if distance(eye, at_of(world, nearest)) < distance(eye, at_of(world, target)) - TOLERANCE else ""
