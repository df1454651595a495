"""Quick estimates of the harm that one unit could do another, wherever either might stand."""

from collections import Counter
from functools import lru_cache
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from game.engine.components import Placement
from game.engine.world import World, derived
from game.geometry.plane import Point, bearing, distance, turn
from game.rules.siege.assault.charges import LONGEST, charge_chance
from game.rules.siege.components import Damage, Figure, Post, Section, Zooming
from game.rules.siege.damage.armour import FRONT, REAR, SIDE
from game.rules.siege.damage.toll import Victim, hit_by, victim_of
from game.rules.siege.fortress.layout import face, first_wall, is_within, walls
from game.rules.siege.models import Body, bodies, damage_of, statuses
from game.rules.siege.movement.driving import cruising_speed
from game.rules.siege.movement.marching import PACE, STRIDE, leaps
from game.rules.siege.profiles import NONE, Weapon
from game.rules.siege.shooting.barrels import FLAME_LENGTH, guns_of
from game.rules.siege.shooting.salvos import need_to_hit
from game.rules.siege.shooting.targets import is_indirect
from game.rules.siege.tactics.firepower import mean_harm, melee_harm, typical
from game.rules.siege.terrain import KINDS, rough

# How a unit's move leaves its guns: `light` is for a charge, and `hurried` for snap shots alone.
Footing = Literal["still", "moved", "light", "hurried", "none"]
_POST_COVER = 3
_CHARGE_CHANCES = [charge_chance(length, slowed=False) for length in range(LONGEST + 1)]


class Stance(Struct, frozen=True):
    """Where a unit stands, or might. With no `facing`, it may turn as it likes."""

    body: Body
    at: Point
    facing: float | None
    post: Post | None = None
    footing: Footing = "still"
    grounded: bool = False
    flying: bool = False


class _Arms(Struct, frozen=True, cache_hash=True):
    """Each set of weapons in a unit, with its bearers' skill and number."""

    kits: tuple[tuple[tuple[Weapon, ...], int, int], ...]
    on_foot: bool
    steady: bool  # moving costs it nothing
    reach: float
    indirect: bool
    dead_ground: float
    arc: float  # of its strongest gun


class _Mark(Struct, frozen=True, cache_hash=True):
    victim: Victim
    models: int
    lined: bool  # along a wall, where a marker covers fewer


def stance_of(world: World, body: Body) -> Stance:
    hindered = set(statuses(world, body.group))
    footing: Footing = "none" if "silent" in hindered else "hurried" if hindered & _SHAKEN else "still"
    facing, post = world.get(body.first, Placement).facing, world.find(body.group, Post)
    return Stance(body, body.at, facing, post, footing, "grounded" in hindered, world.has(body.group, Zooming))


_SHAKEN = {"snap", "stunned", "grounded"}


@derived(Damage, Figure)
def _arms(world: World, group: str, models: int) -> _Arms:
    body = bodies(world)[group]
    kits = Counter(tuple(weapon for _, _, weapon in guns_of(world, piece)) for piece in body.bases)
    weapons, rules = [weapon for kit in kits for weapon in kit], set(body.model.rules)
    return _Arms(
        tuple((kit, body.model.bs, count) for kit, count in kits.items()),
        body.kind == "infantry",
        body.kind in ("walker", "titan", "flyer") or bool(rules & {"relentless", "heavy", "fast"}),
        max((FLAME_LENGTH if it.template else it.range for it in weapons), default=0),
        any(map(is_indirect, weapons)),
        max((it.dead_ground for it in weapons), default=0),
        max(weapons, key=lambda it: it.strength).arc if weapons else 360,
    )


@derived(Damage, Figure)
def _mark(world: World, group: str, models: int, cover: int, lined: bool) -> _Mark:
    return _Mark(typical(victim_of(world, bodies(world)[group].first), cover), models, lined)


def _hits(weapon: Weapon, skill: int, snap: bool, gap: int, mark: _Mark) -> float:
    if not weapon.minimum <= gap <= (FLAME_LENGTH - 1 if weapon.template else weapon.range):
        return 0
    if not weapon.is_area:
        chance = (7 - need_to_hit(1 if snap else skill)) / 6
        chance += (1 - chance) * chance * ("twin-linked" in weapon.rules)
        return weapon.shots * chance * (1 + (weapon.type == "rapid-fire" and gap <= weapon.range / 2))
    if snap:
        return 0
    if weapon.template:
        return weapon.shots * min(mark.models, 4)
    lands = 0.8 if mark.victim.table else 0.45 if is_indirect(weapon) else 0.58
    return weapon.shots * lands * min(mark.models, weapon.blast if mark.lined else weapon.blast**2 / 2)


@lru_cache(maxsize=65536)
def _fire(arms: _Arms, footing: Footing, gap: int, mark: _Mark, struck: int, aloft: bool) -> float:
    total = 0.0
    for kit, skill, count in arms.kits:
        aimed, snapped = [], []
        for weapon in kit:
            if footing == "light" and arms.on_foot and not arms.steady and weapon.type not in ("pistol", "assault"):
                continue
            snap = footing == "hurried" or (aloft and "skyfire" not in weapon.rules)
            snap = snap or (footing != "still" and arms.on_foot and not arms.steady and weapon.type == "heavy")
            hit = replace(hit_by(weapon, (0, 0), gap <= weapon.range / 2), face=SIDE if is_indirect(weapon) else struck)
            if hits := _hits(weapon, skill, snap, gap, mark):
                harm = mean_harm(hit, mark.victim)
                aimed.append(hits * harm)
                snapped.append(_hits(weapon, skill, True, gap, mark) * harm)
        if arms.on_foot:
            total += count * max(aimed, default=0)
        elif footing == "moved" and not arms.steady:
            total += sum(snapped) + max((full - less for full, less in zip(aimed, snapped, strict=True)), default=0)
        else:
            total += sum(aimed)
    return total


def gap_between(one: Stance, other: Stance) -> float:
    """Between their nearest models, roughly."""
    if other.body.kind == "section":
        return max(0, other.body.bases[other.body.first].distance_to(one.at) - 0.8 * one.body.radius)
    return max(0, distance(one.at, other.at) - 0.8 * (one.body.radius + other.body.radius))


def _in_dead_ground(world: World, target: Stance, depth: float) -> bool:
    """One model close behind a wall shelters its unit. A unit that moves re-forms, so it counts on little spread."""
    if target.post or not is_within(world, target.at):
        return False
    body = target.body
    near = [it.shape for it in walls(world) if it.shape.distance_to(target.at) <= depth + body.radius]
    if target.at == body.at:
        return any(body.within(shape, depth) for shape in near)
    return any(shape.distance_to(target.at) <= depth + 0.3 * body.radius for shape in near)


def _is_hidden(world: World, firer: Stance, target: Stance, arms: _Arms) -> bool:
    within = is_within(world, firer.at) or firer.post is not None
    if target.body.kind == "section":
        met = None if arms.indirect else first_wall(world, firer.at, target.at)
        return met is not None and met[0] != target.body.group and not (firer.post or within)
    if target.post and target.post.level == "inside":
        return arms.indirect or firer.post is not None or not within
    if arms.indirect:
        return bool(arms.dead_ground) and _in_dead_ground(world, target, arms.dead_ground)
    if target.post or target.flying or (within and (firer.flying or firer.body.kind == "titan")):
        return False
    if firer.post is None:
        return first_wall(world, firer.at, target.at) is not None
    if firer.post.level == "top":
        return False
    section, outer = world.get(firer.post.section, Section), not is_within(world, target.at)
    hole = face(section, outer, 0.1)
    wide = abs(turn(section.facing + 180 * (not outer), bearing(hole, target.at))) > (85 if not outer else 65)
    return (wide and not (outer and section.kind == "tower")) or first_wall(world, hole, target.at) is not None


def _cover(world: World, source: Point, target: Stance) -> int:
    if target.body.kind in ("section", "building") or target.flying or (target.post and target.body.kind == "gun"):
        return NONE
    best = _POST_COVER if target.post else NONE
    for it in () if target.post else rough(world):
        near = distance(it.shape.at, target.at) <= it.shape.radius + 6
        tall = it.kind == "rubble" or 4 * it.height >= target.body.model.height
        if near and tall and not (it.shape.contains(source)) and it.shape.obstructs(source, target.at, 0.01):
            best = min(best, KINDS[it.kind].cover)
    return max(2, best - target.grounded)


def _face(source: Point, target: Stance) -> int:
    if target.facing is None or len(set(target.body.model.armour)) == 1:
        return FRONT
    angle = abs(turn(target.facing, bearing(target.at, source)))
    return FRONT if angle <= 38 else REAR if angle > 142 else SIDE


def fire_harm(world: World, firer: Stance, target: Stance, advance: float = 0) -> float:
    """The wounds that its guns should take, with the choice of first closing the range by `advance`."""
    arms, gap = _arms(world, firer.body.group, len(firer.body.bases)), gap_between(firer, target)
    if firer.footing == "none" or gap - advance > arms.reach or _is_hidden(world, firer, target, arms):
        return 0
    fixed = arms.arc < 360 and not advance and firer.facing is not None
    if fixed and abs(turn(firer.facing or 0, bearing(firer.at, target.at))) > arms.arc / 2:
        return 0
    cover = _cover(world, firer.at, target)
    mark = _mark(world, target.body.group, len(target.body.bases), cover, target.post is not None)
    struck, aloft = _face(firer.at, target), target.flying and not firer.flying
    # The squad's further models have further to fire.
    gap += 0.5 * firer.body.radius * arms.on_foot
    harm = _fire(arms, firer.footing, int(gap) + 1, mark, struck, aloft)
    if advance and firer.footing == "still":
        harm = max(harm, _fire(arms, "moved", int(max(0, gap - advance)) + 1, mark, struck, aloft))
    return harm


@derived(Damage, Figure)
def _blows(world: World, group: str, enemy: str, charging: bool) -> float:
    return melee_harm(world, bodies(world)[group], bodies(world)[enemy], charging)


def blows(world: World, body: Body, enemy: Body, charging: bool = False) -> float:
    """The wounds that a round of its blows should take. In a big mob, not all get to strike."""
    return _blows(world, body.group, enemy.group, charging) * min(1, (12 / len(body.bases)) ** 0.5)


def reach_chance(world: World, charger: Stance, target: Stance, advance: float = 0) -> float:
    """That a charge would strike home, after a move of `advance`."""
    body = charger.body
    if body.kind not in ("infantry", "walker", "titan") or target.flying or charger.post or charger.grounded:
        return 0
    if target.post:
        if not is_within(world, charger.at):
            return 0
        gap = world.get(target.post.section, Section).shape.distance_to(charger.at) - 0.8 * body.radius
    else:
        gap = gap_between(charger, target)
    if gap - advance >= LONGEST or damage_of(world, body.first).immobile:
        return 0
    met = None if target.post or (advance and leaps(world, body.group)) else first_wall(world, charger.at, target.at)
    return 0 if met and met[0] != target.body.group else _CHARGE_CHANCES[int(max(0, gap - advance)) + 1]


@derived(Damage, Figure, Post)
def advance_of(world: World, group: str) -> float:
    """How far it could move and still fight."""
    body = bodies(world)[group]
    if body.model.is_fixed or world.has(group, Post) or damage_of(world, body.first).immobile:
        return 0
    if body.kind in ("vehicle", "flyer"):
        return cruising_speed(body.model) if body.kind == "flyer" or "fast" in body.model.rules else PACE
    return STRIDE if body.kind == "titan" or leaps(world, group) else PACE
