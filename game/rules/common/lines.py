"""Setting a whole army down by itself: spread along its front, with the largest units in the middle."""

from collections.abc import Callable, Iterable, Mapping, Sequence

import numpy as np
import shapely
from msgspec.structs import replace
from shapely.geometry.base import BaseGeometry

from game.engine.components import Footprint, Member, Placement, base_of, pieces_of, side_of
from game.engine.hooks.recruiting import Entry, Fielded, with_units
from game.engine.setup import Problem, Setup
from game.engine.world import World
from game.geometry.plane import Point
from game.slices import Sliced

ORIGIN = (0.0, 0.0)
_STRIDES = 200  # across the table


def facing_of(setup: Setup, side: int) -> int:
    """Square to the table, towards the enemy's zone."""
    own, other = (np.array(setup.scenario.armies[each].zone) for each in (side, 1 - side))
    x, y = other[:2] + other[2:] - own[:2] - own[2:]
    return (0 if x >= 0 else 180) if abs(x) >= abs(y) else (90 if y > 0 else -90)


class Line:
    """It takes up groups that were mustered about the origin, and finds each a place."""

    def __init__(self, world: World, side: int, groups: Iterable[str], gap: float) -> None:
        scenario = world.setup.scenario
        self.world, self.facing, self._gap = world, facing_of(world.setup, side), gap
        self.zone = shapely.box(*scenario.armies[side].zone)
        self.table = shapely.box(0, 0, *scenario.table.size)
        self._stride = max(0.5, round(2 * max(scenario.table.size) / _STRIDES) / 2)
        self._poses: dict[str, dict[str, Placement]] = {}
        self._bounds: dict[str, Sequence[float]] = {}
        for group in groups:
            pieces = pieces_of(world, group)
            self._poses[group] = {piece: world.get(piece, Placement) for piece in pieces}
            corners = np.array([base_of(world, piece).bounds() for piece in pieces])
            self._bounds[group] = (*corners[:, :2].min(axis=0), *corners[:, 2:].max(axis=0))
            self._lift(group)
        standing = world.having(Member, Placement, Footprint)
        self._taken: list[Sequence[float]] = [
            base_of(world, it).bounds() for it in standing if side_of(world, it) == side
        ]

    def size(self, group: str) -> float:
        left, top, right, bottom = self._bounds[group]
        return (right - left) * (bottom - top)

    def wishes(self, depths: Mapping[str, float]) -> dict[str, Point]:
        """Where each would like to be, given how far back it belongs: 0 is the zone's front, and 1 its rear."""
        left, top, right, bottom = self.zone.bounds
        wishes = {}
        for depth in sorted(set(depths.values())):
            rank = sorted((group for group in depths if depths[group] == depth), key=self.size, reverse=True)
            files = sorted(((n + 1) / (len(rank) + 1) for n in range(len(rank))), key=lambda file: abs(file - 0.5))
            along = 1 - depth if self.facing in (0, 90) else depth
            for group, file in zip(rank, files, strict=True):
                x, y = (along, file) if self.facing in (0, 180) else (file, along)
                wishes[group] = left + x * (right - left), top + y * (bottom - top)
        return wishes

    def place(self, group: str, wish: Point, ground: BaseGeometry, stands: Callable[[str], bool]) -> Point | None:
        """As near to the wish as it `stands`, wholly on the ground. It keeps a gap from the others if it can."""
        if ground.is_empty:
            return None
        left, top, right, bottom = ground.bounds
        axes = (np.arange(np.ceil(low), high, self._stride) for low, high in ((left, right), (top, bottom)))
        spots = np.stack([axis.ravel() for axis in np.meshgrid(*axes)], axis=1)
        spots = spots[np.argsort(np.hypot(*(spots - wish).T), kind="stable")]
        boxes = np.tile(spots, 2) + self._bounds[group]
        within = ((boxes[:, :2] >= (left, top)) & (boxes[:, 2:] <= (right, bottom))).all(axis=1)
        spots, boxes = spots[within], boxes[within]
        clearance = np.full(len(spots), np.inf)
        for other in self._taken:
            clearance = np.minimum(
                clearance, np.maximum(boxes[:, :2] - other[2:], other[:2] - boxes[:, 2:]).max(axis=1)
            )
        shapely.prepare(ground)
        for roomy in (clearance >= self._gap, (clearance > 0) & (clearance < self._gap)):
            covered = shapely.covers(ground, shapely.box(*boxes[roomy].T))
            for (x, y), box in zip(spots[roomy][covered].tolist(), boxes[roomy][covered], strict=True):
                for piece, pose in self._poses[group].items():
                    self.world.set(piece, Placement((pose.at[0] + x, pose.at[1] + y), pose.facing))
                if stands(group):
                    self._taken.append(box)
                    return x, y
        self._lift(group)
        return None

    def _lift(self, group: str) -> None:
        for piece in self._poses[group]:
            self.world.drop(piece, Placement)


def at_origin(setup: Setup, side: int, on_table: Callable[[Entry], bool]) -> Setup:
    facing, units = facing_of(setup, side), setup.scenario.armies[side].units
    return with_units(
        setup, side, (replace(it, at=ORIGIN, facing=facing) if on_table(it) and not it.at else it for it in units)
    )


def form_up(
    world: World,
    side: int,
    groups: Sequence[str],
    depth: Callable[[Entry], float],
    stands: Callable[[str], bool],
    gap: float,
    rule: str,
) -> Sliced[Fielded]:
    """The world's setup is `at_origin`, and `groups` are its entries'. What the zone cannot hold stands by it."""
    setup, units = world.setup, list(world.setup.scenario.armies[side].units)
    numbers = {group: number for number, group in enumerate(groups) if units[number].at == ORIGIN}
    line = Line(world, side, numbers, gap)
    wishes = line.wishes({group: depth(units[number]) for group, number in numbers.items()})
    no_mans_land = line.zone.distance(shapely.box(*setup.scenario.armies[1 - side].zone))
    overflow = line.zone.buffer(no_mans_land / 3, join_style="mitre").intersection(line.table)
    outside, problems = [], []
    for group in sorted(numbers, key=line.size, reverse=True):
        yield
        number, name = numbers[group], units[numbers[group]].name
        if not (at := line.place(group, wishes[group], line.zone, stands)):
            outside.append(name)
            if not (at := line.place(group, wishes[group], overflow, stands)):
                cause = f"there is no room for {name} in or beside the deployment zone"
                problems.append(Problem(("armies", side, "units", number), cause, rule))
        units[number] = replace(units[number], at=at)
    notes = (f"The zone is full, so these stand just outside it: {', '.join(outside)}.",) * bool(outside)
    return Fielded(with_units(setup, side, units), tuple(problems), notes)
