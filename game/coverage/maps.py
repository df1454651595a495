"""Heat maps of a whole army's fire: how many weapons bear on each spot, or the damage to expect there."""

import math
from collections.abc import Hashable, Iterator, Sequence
from typing import Any

import numpy as np
from msgspec import Struct

from game.coverage.fire import blocking
from game.coverage.movement import stances
from game.coverage.units import transplant, unit_of, with_dependants
from game.coverage.work import Work
from game.dice.odds import settle
from game.engine.components import Footprint, Member, Placement, Terrain, name_of, side_of
from game.engine.hooks.coverage import Aim, Attack, Gun, Stance
from game.engine.ruleset import RuleSet
from game.engine.setup import SIDE_NAMES
from game.engine.world import World
from game.geometry.grids import SPOT, Floats, Grid, Truths, blockers, gaps, inside, may_shoot
from game.geometry.plane import TOLERANCE, Point
from game.geometry.sight import Obstacle
from game.slices import Sliced

_GUNS_A_RESULT = 40
_SAMPLES = 600
_BRANCHES = 600


class HeatMap(Struct, frozen=True):
    """`values[row, column]` is for the cell whose centre is at ((column + 0.5) * cell, (row + 0.5) * cell)."""

    title: str
    unit: str  # for the legend: "weapons", "damage points", "chance"
    grid: Grid
    values: Floats
    exact: bool = True
    progress: float = 1

    @property
    def final(self) -> bool:
        return self.progress == 1

    def at(self, point: Point) -> float:
        index = self.grid.index(point)
        return float(self.values[index]) if index else 0


def weapons_map(
    ruleset: RuleSet,
    world: World,
    side: int,
    target_height: float | None = None,
    *,
    after_move: bool = False,
    cell: float | None = None,
    pieces: Sequence[str] | None = None,
) -> Work[HeatMap]:
    """How many of a side's weapons, or of these pieces', may fire at a target of this height and no width.

    `after_move`, each piece counts for the most that it can bring to bear at once from any of its `stances`.
    """
    height = ruleset.coverage.man_height if target_height is None else target_height
    survey = _Survey(ruleset, world, _grid(ruleset, world, cell, after_move), height)
    title = f"{SIDE_NAMES[side]}'s weapons that bear" + " after its next move" * after_move
    return survey.run(title, _firers(ruleset, world, side, pieces), after_move)


def damage_map(
    ruleset: RuleSet,
    world: World,
    side: int,
    target: str,
    *,
    after_move: bool = False,
    cell: float | None = None,
    pieces: Sequence[str] | None = None,
) -> Work[HeatMap]:
    """The damage that a model like `target`, of either side, could expect if it stood alone on each spot.

    Each weapon is reckoned against the model as it is now, and what its shields would soak up counts too.
    """
    survey = _DamageSurvey(ruleset, world, _grid(ruleset, world, cell, after_move), side, target)
    title = f"{SIDE_NAMES[side]}'s fire at {name_of(world, target)}" + " after its next move" * after_move
    return survey.run(title, _firers(ruleset, world, side, pieces), after_move)


def _grid(ruleset: RuleSet, world: World, cell: float | None, after_move: bool) -> Grid:
    return Grid.over(world.setup.scenario.table.size, cell or ruleset.inch * (1 if after_move else 0.5))


def _firers(ruleset: RuleSet, world: World, side: int, pieces: Sequence[str] | None) -> list[str]:
    """The tallest first: they shape the map, so early results are already near the last."""
    own = [piece for piece in ruleset.coverage.models(world) if side_of(world, piece) == side]
    return sorted(own if pieces is None else pieces, key=lambda piece: -world.get(piece, Footprint).height)


class _Survey:
    def __init__(self, ruleset: RuleSet, world: World, grid: Grid, height: float) -> None:
        self.ruleset, self.world, self.grid, self.height = ruleset, world, grid, height
        self.unit, self.exact, self.shape, self.ignoring = "weapons", True, SPOT, ""
        self.stage: World | None = None  # a copy with only the firer on it, to try stances in

    def run(self, title: str, pieces: Sequence[str], after_move: bool) -> Work[HeatMap]:
        total, unreported = self.grid.zeros(), 0
        for done, piece in enumerate(pieces):
            if unreported >= _GUNS_A_RESULT or (done and self.stage):
                yield HeatMap(title, self.unit, self.grid, total.copy(), False, done / len(pieces))
                unreported = 0
            best = None
            for guns, state in self._ways_to_stand(piece, after_move):
                values = yield from self._of_guns(guns, state)
                best = values if best is None else np.maximum(best, values, out=best)
                unreported += len(guns)
            total += 0 if best is None else best
        yield HeatMap(title, self.unit, self.grid, total, self.exact and not after_move)

    def _ways_to_stand(self, piece: str, after_move: bool) -> Iterator[tuple[list[Gun], Hashable]]:
        coverage, world = self.ruleset.coverage, self.world
        if after_move and self.stage is None:
            self.stage = _bare(self.ruleset, world)
        stage, tried = self.stage or world, set()
        # What lasts only a turn is over by the next move.
        own = [it for it in world.components(piece) if it.lasts == "battle" or not after_move]
        for stance in stances(self.ruleset, world, piece) if after_move else [Stance(world.get(piece, Placement))]:
            if self.stage:
                stage.drop(piece, *(type(it) for it in stage.components(piece) if it not in own))
                stage.set(piece, *own, *stance.components, stance.placement)
            guns = [gun for gun in coverage.guns(stage, piece) if not gun.idle and gun.id not in stance.barred]
            if (key := (tuple(guns), stance.components)) not in tried:
                tried.add(key)
                yield guns, stance.components
        if self.stage:
            stage.drop(piece, Placement)

    def _of_guns(self, guns: Sequence[Gun], state: Hashable) -> Sliced[Floats]:
        by_mount: dict[str, Floats] = {}
        for gun in guns:
            zone = gun.zone
            window, xs, ys = self.grid.around(zone.base.at, zone.base.radius + zone.long + self.shape.radius)
            obstacles = blocking(self.ruleset, self.world, gun, self.ignoring)
            allowed = may_shoot(zone, xs, ys, self.height, obstacles, self.shape)
            values = by_mount.setdefault(gun.mount or gun.id, self.grid.zeros())[window]
            np.maximum(values, (yield from self.worth(gun, state, allowed, xs, ys)), out=values)
        return sum(by_mount.values(), self.grid.zeros())

    def worth(self, gun: Gun, state: Hashable, allowed: Truths, xs: Floats, ys: Floats) -> Sliced[Any]:
        yield None
        return allowed


class _DamageSurvey(_Survey):
    """Sorts a gun's spots into kinds, and asks the rules about a stand-in for the target on one spot of each kind."""

    def __init__(self, ruleset: RuleSet, world: World, grid: Grid, side: int, target: str) -> None:
        footprint = world.get(target, Footprint)
        super().__init__(ruleset, world, grid, footprint.height)
        self.facing = world.get(target, Placement).facing
        self.shape, self.ignoring, self.exact, self.unit = (
            footprint.placed((0, 0), self.facing),
            target,
            False,
            "damage",
        )
        self.stage = self.field = _bare(self.ruleset, world)
        unit = with_dependants(world, unit_of(world, target))
        self.target = transplant(self.field, unit, self.field, 1 - side)[target]
        self._by_kind: dict[Hashable, float] = {}
        self._by_attack: dict[Hashable, float] = {}

    def worth(self, gun: Gun, state: Hashable, allowed: Truths, xs: Floats, ys: Floats) -> Sliced[Any]:
        values, xs, ys = np.zeros(allowed.shape), xs[allowed], ys[allowed]
        yield None
        self.field.set(self.target, Placement((0, 0), self.facing))
        codes = np.zeros(xs.shape, np.uint64)
        for feature in self._features(gun, xs, ys):
            codes = codes * np.uint64(1_000_003) + np.asarray(feature).astype(np.uint64)
        kinds, kind_of = np.unique(codes, return_inverse=True)
        means = np.zeros(len(kinds))
        for index, code in enumerate(kinds.tolist()):
            if (key := (gun.piece, gun.id, state, code)) not in self._by_kind:
                spots = np.flatnonzero(kind_of == index)
                self._by_kind[key] = yield from self._mean_damage(gun, xs[spots], ys[spots])
            means[index] = self._by_kind[key]
        values[allowed] = means[kind_of]
        return values

    def _features(self, gun: Gun, xs: Floats, ys: Floats) -> Iterator[Any]:
        zone, coverage = gun.zone, self.ruleset.coverage
        ranges = gaps(zone.base, zone.measured(self.shape), xs, ys)
        yield sum((ranges > limit + TOLERANCE for limit in (0, zone.short, *gun.bands)), np.zeros(xs.shape))
        yield (np.arctan2(zone.pivot[1] - ys, zone.pivot[0] - xs) - math.radians(self.facing - 45)) // (math.pi / 2) % 4
        yield 1 + blockers(self._terrain_obstacles(gun), zone.pivot, zone.height, xs, ys, self.height / 2)
        for _, terrain in self.field.each(Terrain):
            yield inside(terrain.shape, xs, ys)
        yield from coverage.situations(self.field, gun, self.target, xs, ys)

    def _terrain_obstacles(self, gun: Gun) -> Sequence[Obstacle]:
        return [it for it in self.ruleset.coverage.obstacles(self.field, gun.piece) if it.id != self.target]

    def _mean_damage(self, gun: Gun, xs: Floats, ys: Floats) -> Sliced[float]:
        # The rules may refuse one spot for a reason that its kind does not share, such as touching the firer.
        for index in dict.fromkeys(len(xs) * part // 4 for part in (2, 1, 3)):
            self.field.set(self.target, Placement((float(xs[index]), float(ys[index])), self.facing))
            attack = self.ruleset.coverage.attack(self.field, [gun], Aim(self.target))
            yield None
            if isinstance(attack, Attack):
                self.unit = attack.unit
                if attack.key is None or attack.key not in self._by_attack:
                    self._by_attack[attack.key] = yield from self._settle(attack)
                return self._by_attack[attack.key]
        return 0

    def _settle(self, attack: Attack) -> Sliced[float]:
        def damage(state: Hashable) -> float:
            harm = attack.harm(state).get(self.target)
            return harm.damage + harm.soaked if harm else 0

        odds = yield from settle(attack.start, [shot.fire for shot in attack.shots], _BRANCHES, _SAMPLES)
        return odds.mean(damage)


def _bare(ruleset: RuleSet, world: World) -> World:
    """A copy with every model lifted off the table."""
    copy = world.copy()
    for piece in copy.having(Member, Placement):
        if not ruleset.coverage.is_structure(world, piece):
            copy.drop(piece, Placement)
    return copy
