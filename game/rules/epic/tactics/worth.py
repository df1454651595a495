"""What shooting is worth, from the referee's own hit and save rolls."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache

from msgspec import Struct

from game.bots.search import CROWD
from game.dice.expressions import parse
from game.engine.components import Clock, Placement, Terrain, side_of
from game.engine.world import World, derived, traced
from game.geometry.plane import Point, bearing, distance, middle, within_arc
from game.geometry.sight import first_blocker
from game.rules.common.hitting import hit_chance, modified
from game.rules.epic.components import (
    Aboard,
    Formation,
    Health,
    Magazine,
    Marking,
    Morale,
    Order,
    Overwatch,
    Reloading,
    Used,
)
from game.rules.epic.damage.casualties import target_of
from game.rules.epic.damage.hits import Hit, Target, hit_by, save_need
from game.rules.epic.morale import breaking_point, per_unit
from game.rules.epic.orders import to_hit
from game.rules.epic.profiles import ARCS, Arc, Weapon
from game.rules.epic.shooting import barrages
from game.rules.epic.shooting.guns import INDIRECT_MINIMUM, armament, missiles_of
from game.rules.epic.shooting.salvos import Fire
from game.rules.epic.shooting.volleys import silenced
from game.rules.epic.terrain import terrain_obstacles
from game.rules.epic.units import (
    bases,
    body_of,
    centre_of,
    codex,
    enemies,
    first_unit,
    force_of,
    having,
    listing_of,
    living,
    morale_of,
    nearest_first,
    on_ground,
    order_of,
    parts_of,
    profile_of,
    sections_of,
    size,
    standing,
    whole,
)
from game.rules.epic.victory import costliest

# All that the cached figures read. A stale one would make a loaded game play differently.
STATE = (Aboard, Clock, Health, Magazine, Marking, Morale, Order, Overwatch, Placement, Reloading, Used)
_SHIELD = 0.4  # of a point of damage
_MARKER = 0.25  # of a formation's worth, if markers alone brought it to breaking
_BREAK = 0.3  # of its worth
_MARK = 0.15  # of a Titan's fire
_SPIRIT = 1.2  # the costliest formation is a goal too
_UNDER_TEMPLATE = 3.5  # units of a close formation
_RIVALS = 4  # of a crowd
Battery = tuple[tuple[Weapon, Arc, float], ...]  # each kind of weapon, with its arc and number


class Sizing(Struct, frozen=True):
    """A formation on the table in a few figures. An Emperor's sections share the Titan's place and health."""

    id: str
    at: Point
    radius: float
    height: float
    speed: float
    point: float  # the worth of one point of damage
    left: int
    shields: int
    units: int
    sample: Target  # its commonest kind of unit
    nerve: float  # the blast markers that would break it
    broken: bool

    @property
    def worth(self) -> float:
        return self.point * self.left


class Blow(Struct, frozen=True):
    """An average of hits of one kind."""

    hit: Hit
    count: float
    target: Target


@derived(Formation)
def full_capacity(world: World, formation: str) -> int:
    return sum(profile_of(world, unit).capacity for unit in world.get(formation, Formation).units)


def left_of(world: World, formation: str) -> int:
    return sum(profile_of(world, unit).capacity - world.get(unit, Health).damage for unit in living(world, formation))


@derived(Formation)
def point_worth(world: World, formation: str) -> float:
    """Of one point of damage to it."""
    prized = whole(world, formation) in costliest(world, side_of(world, formation))
    capacity = sum(full_capacity(world, each) for each in sections_of(world, formation) or (formation,))
    return listing_of(world, formation).points * (_SPIRIT if prized else 1) / capacity


@traced
def sizing(world: World, formation: str) -> Sizing:
    shapes, units, parts = bases(world, formation), standing(world, formation), parts_of(world, formation)
    at = middle([shape.at for shape in shapes])
    alive = [unit for each in parts for unit in living(world, each)]
    commonest = Counter(profile_of(world, unit).name for unit in units).most_common(1)[0][0]
    sample = target_of(world, next(unit for unit in units if profile_of(world, unit).name == commonest))
    return Sizing(
        id=formation,
        at=at,
        radius=max(distance(at, shape.at) / 2 + shape.radius for shape in shapes),
        height=sample.body.profile.height,
        speed=min(profile_of(world, unit).speed for unit in units),
        point=point_worth(world, formation),
        left=sum(left_of(world, each) for each in parts),
        shields=sum(world.get(unit, Health).shields for unit in alive),
        units=len(units),
        sample=sample,
        nerve=sum(breaking_point(world, each) - morale_of(world, each).markers for each in parts),
        broken=morale_of(world, parts[0]).broken,
    )


@traced
def rivals(world: World, formation: str) -> tuple[str, ...]:
    """The enemies that it takes into account: in a great battle, only the nearest."""
    foes = enemies(world, formation)
    if len(foes) <= CROWD:
        return foes
    return tuple(nearest_first(world, 1 - side_of(world, formation), centre_of(world, formation))[:_RIVALS])


def unsaved(target: Target, hit: Hit) -> float:
    need, tries = save_need(target, target.body.profile, hit)
    return float(((need - 1) / 6) ** tries)


@cache
def _mean(killer: str) -> float:
    return parse(killer or "1").mean


def points_of(blow: Blow) -> float:
    """Before shields and saves."""
    return blow.count * (_mean(blow.hit.killer) if blow.target.body.profile.engine else 1)


def harm(world: World, foe: Sizing, blows: Iterable[Blow], markers: float = 1) -> float:
    """The worth of what these blows are expected to do, with `markers` for coming under fire."""
    shields, damage = float(foe.shields), 0.0
    for blow in sorted(blows, key=lambda blow: blow.hit.macro):
        points = points_of(blow)
        stopped = 0 if blow.hit.ignores_shields else min(shields, points)
        shields -= stopped
        lost = (points - stopped) * unsaved(blow.target, blow.hit)
        damage += lost
        markers += points - stopped if blow.hit.disrupts else lost
    stripped = foe.point * _SHIELD * (foe.shields - shields)
    if foe.broken:
        panic = 0 if having(world, foe.id, "fearless") else markers / per_unit(world, foe.id)
        return stripped + 0.7 * foe.point * min(foe.left, damage + panic)
    strain = (markers + damage * (not foe.sample.body.profile.engine)) / max(1, foe.nerve)
    shaken = foe.worth * (_MARKER * min(1, strain) + _BREAK * min(1, max(0, 2 * strain - 1.2)))
    return stripped + min(foe.worth * 1.2, foe.point * damage + shaken)


def blows_of(fire: Fire) -> tuple[dict[str, list[Blow]], int]:
    """Of a volley that the referee has planned, by formation; with the blast markers for coming under it."""
    blows: dict[str, list[Blow]] = {fire.target: []}
    markers = 1
    for salvo in fire.salvos:
        hits = salvo.shots.mean * hit_chance(modified(salvo.need, salvo.modifiers))
        blows[fire.target] += [Blow(salvo.hit, hits, each) for each in salvo.targets[:1]]
    if barrage := fire.barrage:
        row = barrage.row(round(barrage.points.mean))
        markers += row.markers
        for (formation, need, covered, *_), under in barrage.groups(row).items():
            hits = sum(attacks for _, attacks in under) * hit_chance(modified(need + covered, barrage.modifiers))
            blows.setdefault(formation, []).append(Blow(barrage.hit, hits, under[0][0]))
    return blows, markers


def fire_worth(world: World, fire: Fire, side: int) -> float:
    """Harm to friends counts against it, and double."""
    blows, markers = blows_of(fire)
    return sum(
        harm(world, sizing(world, formation), each, markers) * (-2 if side_of(world, formation) == side else 1)
        for formation, each in blows.items()
    )


@traced
def arsenal(world: World, formation: str) -> Battery:
    """Its ready weapons by kind."""
    stock = missiles_of(world, first_unit(world, formation))
    counts: Counter[tuple[Weapon, Arc]] = Counter()
    for gun in armament(world, formation, [each for each in stock if each == stock[0]][:2]):
        counts[gun.weapon, gun.arc] += gun.count
    return tuple((weapon, arc, count) for (weapon, arc), count in counts.items())


@traced
def battery(world: World, formation: str) -> Battery:
    """The share of its weapons that blast markers leave firing."""
    capacity = profile_of(world, living(world, formation)[0]).capacity
    silent = morale_of(world, formation).markers // per_unit(world, formation) // capacity * capacity
    share = max(0, 1 - silent / size(world, formation))
    return tuple((weapon, arc, count * share) for weapon, arc, count in arsenal(world, formation))


@traced
def _longest_ranges(world: World, formation: str) -> tuple[float, float]:
    """Of direct fire, and of indirect."""
    weapons = [weapon for weapon, _, _ in arsenal(world, formation)]
    lobbed = (2 * weapon.range for weapon in weapons if "indirect" in weapon.traits)
    return max((weapon.range for weapon in weapons), default=0), max(lobbed, default=0)


def fire_at(world: World, formation: str, at: Point, foe: Sizing, bonus: int, facing: float | None = None) -> float:
    """A quick estimate between the formations' middles. It turns to the foe unless given a `facing`."""
    own = sizing(world, formation)
    away = distance(at, foe.at) - own.radius - foe.radius
    direct, indirect = _longest_ranges(world, formation)
    if away > max(direct, indirect * (bonus > 0)):
        return 0
    facing = bearing(at, foe.at) if facing is None else facing
    seen = away <= direct and in_sight(world, at, own.height, foe.at, foe.height)
    guns = bearing_on(battery(world, formation), at, facing, foe.at, away, seen, bonus > 0)
    return _guns_worth(world, formation, guns, foe.id, bonus) + mark_worth(world, formation, foe.id) if guns else 0


def bearing_on(
    guns: Battery, at: Point, facing: float, there: Point, away: float, seen: bool, lobbing: bool
) -> tuple[int, ...]:
    """Which of the guns can fire, by their places in the battery."""
    return tuple(
        index
        for index, (weapon, arc, _) in enumerate(guns)
        if (
            (seen and away <= weapon.range)
            or (lobbing and "indirect" in weapon.traits and INDIRECT_MINIMUM <= away <= 2 * weapon.range)
        )
        # A barrage or a broadside reaches a little round the edge of its arc, since the foe is wide.
        and (arc == "all" or within_arc(at, facing + ARCS[arc][0], ARCS[arc][1] + 6, there))
    )


@traced
def mark_worth(world: World, formation: str, enemy: str) -> float:
    """What a Lysander's mark would add to the fire of the Titan that is best placed to use it."""
    if not having(world, formation, "spotter") or world.has(formation, Marking):
        return 0
    friends = on_ground(world, side_of(world, formation))
    titans = (each for each in friends if force_of(world, each).legion and not having(world, each, "spotter"))

    def fire(titan: str) -> float:
        ready = (part for part in parts_of(world, titan) if not order_of(world, part))
        return sum(fire_at(world, part, sizing(world, titan).at, sizing(world, enemy), 0) for part in ready)

    return _MARK * max(map(fire, titans), default=0)


@derived(Terrain, Clock)
def in_sight(world: World, at: Point, height: float, there: Point, their_height: float) -> bool:
    return first_blocker(terrain_obstacles(world), at, height, there, their_height) is None


@traced
def _guns_worth(world: World, formation: str, guns: tuple[int, ...], enemy: str, bonus: int) -> float:
    chosen = [battery(world, formation)[index] for index in guns]
    return salvo_worth(world, [(weapon, count) for weapon, _, count in chosen], sizing(world, enemy), bonus)


def salvo_worth(world: World, chosen: Sequence[tuple[Weapon, float]], foe: Sizing, bonus: int) -> float:
    blows, markers = likely_blows(world, chosen, foe, bonus)
    return harm(world, foe, blows, markers) if any(blow.count for blow in blows) else 0


def likely_blows(
    world: World, chosen: Sequence[tuple[Weapon, float]], foe: Sizing, bonus: int
) -> tuple[list[Blow], int]:
    """As `blows_of`, for weapons that are taken to bear on the whole formation."""
    blows, markers = [], 1
    kind, bonus = foe.sample.body.profile.kind, bonus - foe.sample.covered
    soft, hard = kind in ("infantry", "light-vehicle"), kind != "infantry"
    for weapon, count in chosen:
        if need := min(filter(None, (weapon.mw, weapon.ap * soft, weapon.at * hard)), default=0):
            hits = count * parse(weapon.shots).mean * hit_chance(max(2, need - bonus))
            blows.append(Blow(hit_by(weapon), hits, foe.sample))
    if points := round(sum(count * parse(weapon.barrage).mean for weapon, count in chosen if weapon.barrage)):
        row, hit = barrages.row_for(codex(world), points), hit_by(next(each for each, _ in chosen if each.barrage))
        under = min(foe.units, _UNDER_TEMPLATE * (1 + 0.7 * row.templates))
        attacks = math.ceil(foe.sample.capacity / 2) + under - 1 if foe.sample.body.profile.engine else under
        blows.append(
            Blow(hit, attacks * hit_chance(max(2, (row.ap if soft or hit.macro else row.at) - bonus)), foe.sample)
        )
        markers += row.markers
    return blows, markers


def best_fire(world: World, formation: str, at: Point, bonus: int, facing: float | None = None) -> tuple[float, str]:
    """The most that it could do from there, and to whom."""
    shots = (
        (fire_at(world, formation, at, sizing(world, foe), bonus, facing), foe) for foe in rivals(world, formation)
    )
    return max(shots, default=(0, ""))


def facing_of(world: World, formation: str) -> float:
    return world.get(body_of(world, standing(world, formation)[0]), Placement).facing


def fire_from_here(world: World, formation: str, order: str) -> tuple[float, str]:
    """As it faces now."""
    modifier = to_hit(world, formation, order)
    if modifier is None or silenced(world, formation):
        return 0, ""
    return best_fire(world, formation, sizing(world, formation).at, modifier.value, facing_of(world, formation))
