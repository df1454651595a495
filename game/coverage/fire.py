"""What stands in a weapon's way, and who can shoot a spot."""

from collections.abc import Sequence
from itertools import count

import shapely
from msgspec import Struct

from game.coverage.units import unit_name
from game.coverage.wording import length_text
from game.coverage.work import Work
from game.engine.components import side_of
from game.engine.hooks.coverage import Gun
from game.engine.overlays import Outline, Overlay, Trail
from game.engine.ruleset import RuleSet
from game.engine.views import Line
from game.engine.world import World
from game.geometry.arcs import Verdict
from game.geometry.plane import Point
from game.geometry.shapes import Shape
from game.geometry.sight import Obstacle, first_blocker

# An overlay's edge is within this of the referee's limit, for ranges up to 240: circles are drawn as polygons.
OVERLAY_TOLERANCE = 0.02
_GUNS_A_SLICE = 4


class Sightline(Struct, frozen=True):
    gun: Gun
    verdict: Verdict
    sees: bool  # nothing stands between, whatever the arc and range


class SpotReport(Struct, frozen=True):
    """`lines` has a row for each unit: those that can shoot the spot first."""

    sightlines: tuple[Sightline, ...]
    lines: tuple[Line, ...]
    overlays: tuple[Overlay, ...]


def blocking(ruleset: RuleSet, world: World, gun: Gun, ignoring: str = "") -> Sequence[Obstacle]:
    solid = () if gun.indirect else ruleset.coverage.obstacles(world, gun.piece)
    return [it for it in (*solid, *gun.barred) if it.id != ignoring]


def who_can_shoot(
    ruleset: RuleSet, world: World, at: Point, target_height: float | None = None, side: int | None = None
) -> Work[SpotReport]:
    """Every gun of a side, or of both, against a target standing at this spot."""
    coverage = ruleset.coverage
    height = coverage.man_height if target_height is None else target_height
    by_unit: dict[tuple[int, str], list[Sightline]] = {}
    judged = count(1)
    for piece in coverage.models(world):
        for gun in coverage.guns(world, piece) if side in (None, side_of(world, piece)) else ():
            zone, obstacles = gun.zone, coverage.obstacles(world, piece)
            verdict = zone.judge(Shape(at, 0), height, gun.barred if gun.indirect else [*obstacles, *gun.barred])
            sees = first_blocker(obstacles, zone.pivot, zone.height, at, height) is None
            unit = side_of(world, piece), unit_name(world, piece)
            by_unit.setdefault(unit, []).append(Sightline(gun, verdict, sees))
            if next(judged) % _GUNS_A_SLICE == 0:
                yield None
    units = sorted(by_unit.items(), key=lambda unit: -sum(map(_fires, unit[1])))
    overlays: list[Overlay] = []
    for _, found in units:
        overlays += [Trail("threat", (it.gun.zone.pivot, at)) for it in found if _fires(it)]
        for it in () if any(map(_fires, found)) else [it for it in found if it.verdict.blocker][:1]:
            assert it.verdict.blocker is not None
            stop = it.verdict.blocker.shape.polygon.intersection(shapely.LineString((it.gun.zone.pivot, at)))
            end = shapely.get_coordinates(shapely.shortest_line(shapely.Point(it.gun.zone.pivot), stop)).tolist()
            overlays += [Trail("dead", tuple((x, y) for x, y in end))] if end else []
            overlays.append(Outline("fault", it.verdict.blocker.shape))
    lines = tuple(Line(name, _summary(ruleset, found)) for (_, name), found in units)
    yield SpotReport(tuple(it for _, found in units for it in found), lines, tuple(dict.fromkeys(overlays)))


def _fires(sightline: Sightline) -> bool:
    return sightline.verdict.fault is None and not sightline.gun.idle


def _summary(ruleset: RuleSet, found: Sequence[Sightline]) -> str:
    def mounts(sightlines: Sequence[Sightline]) -> int:
        return len({(it.gun.piece, it.gun.mount or it.gun.id) for it in sightlines})

    if firing := [it for it in found if _fires(it)]:
        nearest = length_text(ruleset, min(it.verdict.range for it in firing))
        return f"{mounts(firing)} of {mounts(found)} bear, at {nearest}"
    # The gun that comes nearest to a shot speaks for the unit.
    best = min(found, key=lambda it: (None, "hidden", "out of arc", "too close", "too far").index(it.verdict.fault))
    if best.verdict.blocker:
        return f"hidden by {best.verdict.blocker.name}"
    why = best.verdict.fault or "weapon not ready"
    return f"sees it, but {why}" if any(it.sees for it in found) else f"out of sight, and {why}"
