"""Which models a gun may shoot at, and why not."""

from collections.abc import Sequence

from game.engine.components import Footprint, base_of, group_of, name_of, side_of
from game.engine.decisions import Refusal
from game.engine.overlays import Outline, Overlay, Tag, Trail
from game.engine.world import World, traced
from game.geometry.arcs import Verdict
from game.geometry.plane import TOLERANCE, bearing, between, distance, step, turn
from game.rules.common.wording import inches
from game.rules.titans.components import Titan, Trooper
from game.rules.titans.contact import groups_touching, is_engaged
from game.rules.titans.models import (
    enemy_bases,
    extent,
    extents,
    group_bases,
    is_broken,
    on_table,
    profile_of,
    standing,
)
from game.rules.titans.shooting.barrels import Barrel, ready_barrels
from game.rules.titans.sight import cover_from, obstacles
from game.rules.titans.switches import TITANS_NEAREST

RULE = "titans.base.targets"
_MUCH_THE_SAME = 1.0  # a unit must be this much nearer to claim a shot


def judge(world: World, barrel: Barrel, target: str) -> Verdict:
    return barrel.zone.judge(
        base_of(world, target), world.get(target, Footprint).height, obstacles(world, barrel.piece)
    )


def sighting(world: World, barrel: Barrel, group: str, first: str = "") -> tuple[str, Verdict]:
    """A model of the group that the gun may shoot: `first` if possible, or else the nearest. Failing that, why not."""
    shapes = group_bases(world, group)
    pieces = sorted(standing(world, group), key=lambda p: (p != first, distance(shapes[p].at, barrel.zone.pivot)))
    refused = None
    for piece in pieces:
        verdict = judge(world, barrel, piece)
        if verdict.fault is None:
            return piece, verdict
        refused = refused or (piece, verdict)
        if verdict.fault == "too far" and piece != first:
            break
    assert refused is not None
    return refused


def in_melee(world: World, target: str, firer: str) -> bool:
    """Nobody fires into a melee, except at a Titan, which stands clear above it, or at their own chargers."""
    return not world.has(target, Titan) and is_engaged(world, target) and groups_touching(world, target) != [firer]


def in_reach(world: World, group: str, guns: Sequence[Barrel]) -> list[str]:
    """The enemy groups that may be in range of some of these guns, nearest first."""
    ours = extent(world, group)
    reach = max((gun.zone.long for gun in guns), default=0) + ours.radius + 2 * TOLERANCE
    gaps = [(distance(ours.at, at) - radius, enemy) for enemy, at, radius in extents(world, 1 - side_of(world, group))]
    return [enemy for gap, enemy in sorted(gaps) if gap <= reach]


def has_target(world: World, group: str) -> bool:
    """For any of its ready guns."""
    return any(_may_shoot(world, group, enemy) for enemy in in_reach(world, group, ready_barrels(world, group)))


@traced
def _may_shoot(world: World, group: str, enemy: str) -> bool:
    return not in_melee(world, enemy, group) and any(
        sighting(world, gun, enemy)[1].fault is None
        for gun in ready_barrels(world, group)
        if least_range(world, gun, enemy) <= gun.zone.long + TOLERANCE
    )


def least_range(world: World, gun: Barrel, group: str) -> float:
    """No model of the group is nearer than this."""
    ours, theirs = gun.zone.base, extent(world, group)
    return distance(ours.at, theirs.at) - ours.radius - theirs.radius


def no_target(world: World, group: str) -> Refusal | None:
    """If there is none, what stops the longest gun from shooting at the nearest enemy."""
    if has_target(world, group):
        return None
    guns = ready_barrels(world, group)
    gun, text = max(guns, key=lambda gun: gun.zone.long), f"{name_of(world, group)} has no target."
    ours, nearest = gun.zone.base, None
    bounds = (
        (distance(ours.at, at) - radius, enemy) for enemy, at, radius in extents(world, 1 - side_of(world, group))
    )
    for bound, enemy in sorted(bounds):
        if nearest and bound - ours.radius > nearest[1].range:
            break
        if not in_melee(world, enemy, group):
            seen = sighting(world, gun, enemy)
            nearest = nearest if nearest and nearest[1].range <= seen[1].range else seen
    if nearest is None:
        return Refusal(RULE, f"{text} Every enemy on the table is in close combat.")
    why = explain(world, gun, *nearest)
    return Refusal(why.rule, f"{text} {why.text}", why.overlays)


def kind_of(world: World, piece: str) -> str:
    return "Titan" if world.has(piece, Titan) else "infantry" if world.has(piece, Trooper) else "vehicle"


def nearer_claim(world: World, guns: Sequence[Barrel], target: str) -> Refusal | None:
    """Guns fire at the nearest unit of the kind that they choose, unless it is broken or in better cover."""
    first, firer = guns[0], group_of(world, guns[0].piece)
    if world.has(first.piece, Titan) and not TITANS_NEAREST.on(world.setup):
        return None
    shapes, kind = enemy_bases(world, firer), kind_of(world, target)

    def gap(group: str) -> float:
        return min(gun.zone.base.gap(shapes[piece]) for gun in guns for piece in standing(world, group))

    cover = cover_from(world, target, first.zone.pivot, first.zone.height)
    limit = gap(group_of(world, target)) - _MUCH_THE_SAME
    for group in on_table(world, side_of(world, target)):
        if all(least_range(world, gun, group) > limit + TOLERANCE for gun in guns):
            continue
        if kind_of(world, standing(world, group)[0]) != kind or is_broken(world, group) or gap(group) >= limit:
            continue
        for gun in () if in_melee(world, group, firer) else guns:
            piece, verdict = sighting(world, gun, group)
            if verdict.fault is None and cover_from(world, piece, gun.zone.pivot, gun.zone.height) <= cover:
                marks = (Trail("fault", (gun.zone.pivot, verdict.seen)), Outline("fault", shapes[piece]))
                text = f"{gun.weapon.name} must fire at the nearer {kind}, {name_of(world, group)}."
                return Refusal(RULE, text, marks)
    return None


def explain(world: World, barrel: Barrel, target: str, verdict: Verdict) -> Refusal:
    zone, name, at = barrel.zone, name_of(world, target), base_of(world, target).at
    gun = barrel.weapon.name.lower()
    walker = profile_of(world, barrel.piece).ws and kind_of(world, barrel.piece) == "vehicle"
    rule = "titans.arcs.weapon" if world.has(barrel.piece, Titan) else "dreadnoughts.arc" if walker else RULE
    marks: tuple[Overlay, ...]
    if verdict.blocker:
        marks = (Trail("fault", (zone.pivot, verdict.seen)), Outline("fault", verdict.blocker.shape))
        return Refusal(rule, f"{name} is hidden from the {gun} by {verdict.blocker.name}.", marks)
    if verdict.fault == "out of arc":
        off = turn(zone.facing, bearing(zone.pivot, at))
        edge = step(
            zone.pivot, zone.facing + (zone.width / 2 if off > 0 else -zone.width / 2), distance(zone.pivot, at)
        )
        marks = (Trail("fault", (zone.pivot, edge)), Tag("fault", between(edge, at, 0.5), "outside the arc"))
        return Refusal(rule, f"{name} is outside the {zone.width:g}° arc of the {gun}.", marks)
    short_by = verdict.range - zone.long
    near = base_of(world, target).nearest_edge(zone.base.at)
    limit = step(near, bearing(near, zone.base.at), short_by)
    marks = (Trail("fault", (limit, near)), Tag("fault", limit, f"{inches(max(0.1, short_by))} short"))
    text = f"{name} is {inches(verdict.range)} away, beyond the {inches(zone.long)} range of the {gun}."
    return Refusal(rule, text, marks)
