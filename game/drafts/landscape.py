"""The generator of fair tables. docs/editor.md says what fair means."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from random import Random

import shapely
from msgspec.structs import replace
from shapely.geometry.base import BaseGeometry

from game.dice.streams import side_stream
from game.drafts import clumps, edits
from game.engine.hooks.drafting import Plan
from game.engine.ruleset import RuleSet
from game.engine.setup import Feature, Setup
from game.geometry.plane import Point, offset

_ROOM_FOR_COVER, _ROOM_FOR_GROUND = 640, 1900  # of area for each pair of clumps, at a scale of 1
_ALLEY, _FLANK = 0.4, 0.55  # of a lane, between any two clumps of cover; of the table, that holds a lane of its own
_MOST_PAIRS, _TRIES, _SHORTLIST = 24, 80, 4
_ROAD, _RIVER, _VERGE = 4.4, 3.6, 0.8
_STATIONS = [n / 10 for n in range(-10, 11)]
_RIVER_CHANCE = {"ash": 0.15, "desert": 0.1, "tundra": 0.45, "verdant": 0.5}


def generated(ruleset: RuleSet, setup: Setup, seed: int) -> Plan:
    """The scenario on a new table of the same size. Its units are not moved. A seed always gives the same table."""
    chance, drafting = side_stream("table", seed), ruleset.drafting
    table = replace(setup.scenario.table, theme=chance.choice(drafting.themes), picture=None)
    setup = replace(setup, scenario=replace(setup.scenario, table=table, terrain=()))
    setup = replace(setup, scenario=drafting.ground_plan(setup, chance))
    if not ruleset.terrain_heights or table.theme not in clumps.COVER:
        return setup.scenario
    return replace(setup.scenario, terrain=tuple(_Land(ruleset, setup, chance).grown()))


class _Land:
    def __init__(self, ruleset: RuleSet, setup: Setup, chance: Random) -> None:
        self.kinds, self.drafting, self.chance = ruleset.terrain_heights, ruleset.drafting, chance
        self.scenario, self.size, self.scale = setup.scenario, setup.scenario.table.size, ruleset.drafting.scale
        self.sections = self.drafting.fortress.sections(setup) if self.drafting.fortress else ()
        self.table = shapely.box(0, 0, *self.size)
        self.zones = [shapely.box(*army.zone) for army in self.scenario.armies]
        self.goals = [shapely.Point(goal.at) for goal in self.scenario.objectives]
        walled = [self.zones[self.drafting.fortress.side]] if self.drafting.fortress else []
        left, top, right, bottom = self.scenario.armies[0].zone
        self.lengthways = bottom - top > right - left  # the armies face each other across the table's width
        # Where nothing may lie, and where nothing may that stops a model.
        self.taken = shapely.union_all(
            [it.buffer(4 * self.scale) for it in walled] + [it.buffer(1) for it in self.goals]
        )
        lane = self.drafting.lane
        self.open = shapely.union_all(
            [*self.zones, *(it.buffer(1.25 * lane) for it in walled), *(goal.buffer(lane / 3) for goal in self.goals)]
        )
        self.used: Counter[clumps.Clump] = Counter()
        self.features: list[Feature] = []
        self.placed: list[BaseGeometry] = []
        self.obstacles: list[BaseGeometry] = []

    def grown(self) -> list[Feature]:
        chance, theme = self.chance, self.scenario.table.theme
        self._ways()
        area, plenty = self.table.area / self.scale**2, chance.uniform(0.75, 1.25)
        between = area - sum(zone.area for zone in self.zones) / self.scale**2
        if not self.sections and chance.random() < 0.7:
            self._landmark()
        for number in range(min(_MOST_PAIRS, math.ceil(plenty * between / _ROOM_FOR_COVER))):
            self._scatter(clumps.COVER[theme] if number or self.sections else (clumps.tower,))
        for _ in range(min(_MOST_PAIRS, math.ceil(area / _ROOM_FOR_GROUND))):
            self._scatter(clumps.GROUND[theme])
        return self.features

    def _ways(self) -> None:
        """Roads from zone to zone, or up to each gate, and perhaps a river that they cross."""
        chance, roads, depth = self.chance, [], self.size[1]
        lengthways = self.lengthways
        if self.sections:
            sway = chance.uniform(0, 0.9)
            for x, y in (section.shape.at for section in self.sections if section.is_gate):
                spine = [
                    (x * n / 10, y + sway * (y - depth / 2) * (1 + math.cos(math.pi * n / 10)) / 2) for n in range(11)
                ]
                roads.append(self._band([(-2, spine[0][1]), *spine], _ROAD))
        elif (count := chance.choice((0, 1, 1, 1, 2))) and "road" in self.kinds:
            aside = chance.uniform(0.2, 0.28) * (count - 1)
            spine = self._meander(lengthways, aside, chance.uniform(-0.08, 0.08), chance.uniform(-0.3, 0.3) / count**2)
            lines = [spine, [self.drafting.twin(at, self.size) for at in spine]]
            roads = [self._band(line, _ROAD) for line in lines[:count]]
        ways = [("road", road) for road in roads]
        wet = chance.random() < _RIVER_CHANCE[self.scenario.table.theme]
        if wet and roads and not self.sections and "river" in self.kinds:
            spine = self._meander(not lengthways, 0, chance.uniform(-0.05, 0.05), chance.uniform(-0.12, 0.12), 2)
            river = self._band(spine, _RIVER).difference(shapely.union_all(roads))
            if not shapely.intersects(river, [*self.zones, *self.goals]).any():
                ways += [("river", part) for part in shapely.get_parts(river)]
        for kind, band in (way for way in ways if way[1].area > self.scale**2):
            self.features.append(edits.outlined(kind, shapely.get_coordinates(band.exterior)[:-1].tolist()))
            self.taken = self.taken.union(band.buffer(_VERGE * self.scale))

    def _meander(self, lengthways: bool, aside: float, bend: float, slant: float, waves: float = 1) -> list[Point]:
        """Right across the table. With nothing `aside`, it is the same after half a turn."""
        shares = [(0.5 + t / 2, 0.5 + aside + bend * math.sin(math.pi * waves * t) + slant * t) for t in _STATIONS]
        return [(self.size[0] * (a if lengthways else b), self.size[1] * (b if lengthways else a)) for a, b in shares]

    def _band(self, spine: Sequence[Point], width: float) -> shapely.Polygon:
        band = shapely.LineString(spine).buffer(width * self.scale / 2, cap_style="square", join_style="mitre")
        parts = shapely.get_parts(band.intersection(self.table))
        return shapely.Polygon(max(parts, key=lambda part: part.area).simplify(1e-6))

    def _landmark(self) -> None:
        """A tall building in the very middle, if nothing else is there."""
        chance, middle = self.chance, (self.size[0] / 2, self.size[1] / 2)
        hall = self._posed(clumps.tower(chance)[0], middle, chance.uniform(-40, 40))
        plan = hall.shape().polygon
        if (
            hall.kind in self.kinds
            and self.table.contains(plan)
            and not plan.intersects(self.taken.union(self.open))
            and self._leaves_lanes([plan])
        ):
            self.features.append(hall)
            self.placed.append(plan)
            self.obstacles.append(plan)

    def _scatter(self, recipes: Sequence[clumps.Clump]) -> None:
        """One clump and its twin, at the roomiest of a few spots that will do. If there are none, it is left out."""
        chance, counts = self.chance, Counter(feature.kind for feature in self.features)
        for recipe in sorted(recipes, key=lambda it: chance.random() + 0.25 * self.used[it]):
            parts = [part for part in recipe(chance) if part.kind in self.kinds]
            wanted = Counter(part.kind for part in parts)
            if parts and all(counts[kind] + 2 * wanted[kind] <= most for kind, most in self.drafting.most.items()):
                break
        else:
            return
        facing = (
            chance.uniform(0, 360)
            if chance.random() < 0.4
            else chance.choice((0, 90, 180, 270)) + chance.uniform(-12, 12)
        )
        parts = [self._posed(part, (0, 0), facing) for part in parts]
        hull = shapely.MultiPoint([at for part in parts for at in part.shape().corners]).convex_hull.buffer(0.05, 1)
        blocks = any(part.kind not in self.drafting.harmless for part in parts)
        spots: list[tuple[float, Point, list[BaseGeometry]]] = []
        for _ in range(_TRIES):
            at = round(chance.uniform(0, self.size[0]), 1), round(chance.uniform(0, self.size[1]), 1)
            here = _carried(hull, partial(offset, at, 0))
            if room := self._room(pair := [here, _carried(here, self._twin)], blocks):
                spots.append((room, at, pair))
            if len(spots) == _SHORTLIST:
                break
        for _, at, pair in sorted(spots, key=lambda spot: -spot[0]):
            if not blocks or self._leaves_lanes(pair):
                for part in parts:
                    feature = edits.mapped(part, partial(offset, at, 0))
                    self.features += [feature, edits.twin_of(feature, self.drafting, self.size)]
                self.placed += pair
                self.obstacles += pair * blocks
                self.used[recipe] += 1
                return

    def _leaves_lanes(self, more: list[BaseGeometry]) -> bool:
        """Whether the widest model could still reach the far zone down either flank, and reach every objective."""
        radius, (width, depth) = self.drafting.lane / 2, self.size
        blocked = shapely.union_all(shapely.buffer([*self.obstacles, *more], radius, quad_segs=4))
        free = self.table.buffer(-radius).difference(blocked)
        # The other flank is this one's twin.
        flank = shapely.box(0, 0, *((width, _FLANK * depth) if self.lengthways else (_FLANK * width, depth)))

        def joins(ground: BaseGeometry, goals: Sequence[BaseGeometry]) -> bool:
            return any(
                shapely.intersects(part, self.zones).all() and (shapely.distance(part, goals) <= radius + 0.01).all()
                for part in shapely.get_parts(ground)
            )

        return joins(free, self.goals) and joins(free.intersection(flank), [])

    def _room(self, pair: list[BaseGeometry], blocks: bool) -> float:
        """How far it would be from its nearest neighbour; 0 if it may not go there."""
        here, twin = pair
        if not self.table.contains(here) or here.intersects(self.taken) or twin.intersects(self.taken):
            return 0
        if blocks and (
            here.intersects(self.open)
            or shapely.distance(here, [twin, *self.obstacles]).min() < _ALLEY * self.drafting.lane
        ):
            return 0
        gap = float(shapely.distance(here, [twin, *self.placed]).min())
        return gap if gap > self.scale else 0

    def _twin(self, point: Point) -> Point:
        return self.drafting.twin(point, self.size)

    def _posed(self, part: Feature, at: Point, facing: float) -> Feature:
        scale = self.scale
        return replace(
            edits.mapped(part, lambda point: offset(at, facing, (point[0] * scale, point[1] * scale))),
            size=part.size and (round(part.size[0] * scale, 1), round(part.size[1] * scale, 1)),
            radius=part.radius and round(part.radius * scale, 1),
            facing=round((part.facing + facing) % 180) if part.size else 0,
            height=part.height and round(part.height * scale),
        )


def _carried(hull: BaseGeometry, carry: Callable[[Point], Point]) -> BaseGeometry:
    return shapely.Polygon([carry(point) for point in shapely.get_coordinates(hull).tolist()])
