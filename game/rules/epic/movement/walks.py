"""Where each unit goes when its formation moves, and what the going does to it."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import pairwise

from game.dice.rolls import Check
from game.engine.components import Placement, name_of, side_of, solid_bases, table_size
from game.engine.events import Cue, Note
from game.engine.turns import Procedure
from game.engine.world import World
from game.geometry.formations import Walk
from game.geometry.plane import TOLERANCE, Point, bearing, between, distance, path_length, shortened, step
from game.geometry.routes import Barrier, Ground
from game.geometry.shapes import Shape
from game.rules.epic.damage.casualties import target_of
from game.rules.epic.damage.hits import ABILITIES, Tally
from game.rules.epic.morale import take_toll
from game.rules.epic.movement.room import radius_of, zones_of
from game.rules.epic.terrain import features, roads
from game.rules.epic.units import base, enemy_units, gap, profile_of, standing, units_near

RULE = "epic.base.movement"
CAUTIOUS, ROAD_BONUS = 5, 5
_SPOTS_TRIED = 5
_SQUARE = 12
_BEYOND_REACH = 20  # room for troops to get out, and for a scout's zone of control
Walks = dict[str, Walk]


def coherency(world: World, unit: str) -> float:
    profile = profile_of(world, unit)
    return 20 if "scout" in profile.abilities else 5 * profile.capacity


def links(world: World, ends: Mapping[str, Point]) -> list[list[tuple[str, str]]]:
    """The chains of coherent units, largest first. Each unit is paired with the one that holds it in its chain."""
    left = {unit: (at, radius_of(world, unit), coherency(world, unit)) for unit, at in ends.items()}
    facts, chains = dict(left), []
    while left:
        first = next(iter(left))
        del left[first]
        chain = [(first, first)]
        for unit, _ in chain:
            at, radius, reach = facts[unit]
            for other, (there, size, its_reach) in list(left.items()):
                if distance(at, there) - radius - size <= max(reach, its_reach) + TOLERANCE:
                    del left[other]
                    chain.append((other, unit))
        chains.append(chain)
    return sorted(chains, key=len, reverse=True)


def stragglers(world: World, ends: Mapping[str, Point]) -> list[str]:
    return [unit for chain in links(world, ends)[1:] for unit, _ in chain]


def scatter(world: World, places: Mapping[str, Point]) -> float:
    """About how far the farthest straggler must go to rejoin the main chain."""
    lost = stragglers(world, places)
    core = [at for unit, at in places.items() if unit not in lost]
    return max(
        (min(distance(places[unit], at) for at in core) - coherency(world, unit) - 2 for unit in lost), default=0
    )


def ends_of(walks: Mapping[str, Walk]) -> dict[str, Point]:
    return {unit: walk[-1] for unit, walk in walks.items()}


def on_road(world: World, walk: Walk) -> bool:
    points = [walk[0], *(between(a, b, part / 4) for a, b in pairwise(walk) for part in (1, 2, 3, 4))]
    return all(any(road.contains(point) for road in roads(world)) for point in points)


def hazard(world: World, unit: str, walk: Walk) -> str:
    """The name of the dangerous terrain that it starts in or enters, if any. Skimmers fly over what lies between."""
    profile = profile_of(world, unit)
    legs = [(walk[0],) * 2, (walk[-1],) * 2] if "skimmer" in profile.abilities else list(pairwise(walk))
    for terrain in features(world, profile.kind, "dangerous").values() if path_length(walk) > TOLERANCE else ():
        if any(terrain.shape.obstructs(a, b, 0) for a, b in legs):
            return terrain.name
    return ""


class Column:
    """The table as some moving units find it, out to `reach`. They may enter the zones of the `ignored` enemies."""

    def __init__(self, world: World, units: Sequence[str], reach: float, ignored: Collection[str] = ()) -> None:
        self.world = world
        self._own = [base(world, unit) for unit in units if world.has(unit, Placement)]
        self._horizon = reach + _BEYOND_REACH
        first = self._own[0] if self._own else Shape((0, 0), 0)
        outer = self._horizon + max((distance(first.at, at.at) + at.radius for at in self._own), default=0)
        foes = units_near(world, 1 - side_of(world, units[0]), first, outer)
        self.foes = {foe: at for foe, at in foes.items() if self._near(at)}
        self.zones = zones_of(world, {foe: at for foe, at in self.foes.items() if foe not in ignored})
        self.taken = [
            at
            for piece, at in solid_bases(world).items()
            if distance(at.at, first.at) <= outer + at.radius + TOLERANCE and piece not in units and self._near(at)
        ]
        self._crowds: dict[object, list[Shape]] = {}
        self._grounds: dict[object, Ground] = {}
        self._walls: dict[str, list[Barrier]] = {}

    def _near(self, shape: Shape) -> bool:
        return any(gap(shape, each) <= self._horizon for each in self._own)

    def walls(self, unit: str) -> list[Barrier]:
        kind = profile_of(self.world, unit).kind
        if kind not in self._walls:
            closed = features(self.world, kind, "impassable").items()
            self._walls[kind] = [Barrier(name, it.name, it.shape) for name, it in closed if self._near(it.shape)]
        return self._walls[kind]

    def ground(self, unit: str, start: Point) -> Ground:
        """A unit that starts inside a zone of control may cross it to get out."""
        profile, here = profile_of(self.world, unit), Shape(start, radius_of(self.world, unit))
        inside = tuple(foe for foe, zone in self.zones.items() if gap(here, zone) < -TOLERANCE)
        if (key := (profile.name, inside)) not in self._grounds:
            barriers = [*self.walls(unit)]
            for foe, at in self.foes.items():
                name = name_of(self.world, foe)
                zoned = foe in self.zones and foe not in inside
                barriers.append(
                    Barrier(foe, f"{name}'s zone of control", self.zones[foe]) if zoned else Barrier(foe, name, at)
                )
            self._grounds[key] = Ground(
                table_size(self.world), barriers * ("skimmer" not in profile.abilities), here.radius
            )
        return self._grounds[key]

    def _crowd(self, shape: Shape) -> list[Shape]:
        """The bases and zones that may be under a shape. A search for room asks about many spots close together."""
        key = round(shape.at[0] / _SQUARE), round(shape.at[1] / _SQUARE), shape.radius
        if key not in self._crowds:
            middle, reach = (key[0] * _SQUARE, key[1] * _SQUARE), _SQUARE + shape.radius
            everyone = (*self.taken, *self.zones.values())
            self._crowds[key] = [other for other in everyone if distance(middle, other.at) <= reach + other.radius]
        return self._crowds[key]

    def fits(self, unit: str, spot: Point, ends: Mapping[str, Point]) -> bool:
        shape = Shape(spot, radius_of(self.world, unit))
        room = shape.radius - TOLERANCE / 2
        return (
            all(
                other == unit or distance(spot, at) >= room + radius_of(self.world, other) for other, at in ends.items()
            )
            and all(distance(spot, other.at) >= room + other.radius for other in self._crowd(shape))
            and shape.inside(table_size(self.world))
            and not any(wall.shape.overlaps(shape) for wall in self.walls(unit))
        )

    def reach(self, unit: str, start: Point, spot: Point, budget: float) -> Walk | None:
        if distance(start, spot) > budget + TOLERANCE:
            far = distance(start, spot) <= budget + ROAD_BONUS + TOLERANCE and on_road(self.world, (start, spot))
            return (start, spot) if far and self.ground(unit, start).is_clear((start, spot)) else None
        return self.ground(unit, start).route(start, spot, budget)

    def towards(self, unit: str, start: Point, goal: Point, budget: float, ends: Mapping[str, Point]) -> Walk:
        """Straight at the goal, for as far as there is room."""
        walk = self.ground(unit, start).clear_part(shortened((start, goal), budget))
        while len(walk) > 1 and not self.fits(unit, walk[-1], ends):
            walk = shortened(walk, path_length(walk) - 1)
        return walk

    def follow(self, starts: Mapping[str, Point], shift: Point, budgets: Mapping[str, float], goal: Point) -> Walks:
        """The formation keeps its shape if it can. Units that cannot, fall in beside the rest."""
        order = sorted(starts, key=lambda unit: -(starts[unit][0] * shift[0] + starts[unit][1] * shift[1]))
        wanted = {unit: (at[0] + shift[0], at[1] + shift[1]) for unit, at in starts.items()}
        walks: Walks = {unit: (at,) for unit, at in starts.items()}
        ends, arrived = dict(starts), []
        for unit in order:
            if self.fits(unit, wanted[unit], ends) and (
                walk := self.reach(unit, starts[unit], wanted[unit], budgets[unit])
            ):
                walks[unit], ends[unit] = walk, walk[-1]
                arrived.append(unit)
        core = [unit for chain in links(self.world, {unit: ends[unit] for unit in arrived})[:1] for unit, _ in chain]
        for unit in [unit for unit in order if unit not in core]:
            start, budget = starts[unit], budgets[unit]
            spots = (spot for spot in self._beside(unit, core, ends, goal) if distance(start, spot) <= budget)
            free = (
                spot for spot in sorted(spots, key=lambda s: distance(s, wanted[unit])) if self.fits(unit, spot, ends)
            )
            tries = (self.reach(unit, start, spot, budget) for _, spot in zip(range(_SPOTS_TRIED), free, strict=False))
            if walk := next(filter(None, tries), None):
                core.append(unit)
            elif unit not in arrived:
                walk = self.towards(unit, start, wanted[unit], budget, ends)
            if walk:
                walks[unit], ends[unit] = walk, walk[-1]
        return walks

    def _beside(self, unit: str, core: Sequence[str], ends: Mapping[str, Point], goal: Point) -> Iterator[Point]:
        radius = radius_of(self.world, unit)
        if not core:
            yield from (goal, *(step(goal, angle, 2 * radius) for angle in range(0, 360, 60)))
        for other in core:
            for space in (0.6, 4.5):
                away = radius + radius_of(self.world, other) + space
                yield from (step(ends[other], angle, away) for angle in range(0, 360, 60))


def facing_at(world: World, unit: str, at: Point, facing: float | None) -> float:
    """Unless told otherwise, a unit ends its move facing the nearest enemy."""
    if facing is not None:
        return facing
    foe = min(enemy_units(world, unit).values(), key=lambda shape: distance(shape.at, at), default=None)
    return round(bearing(at, foe.at), 1) if foe else 0


def walk(world: World, walks: Mapping[str, Walk], facing: float | None, rule: str, text: str) -> Procedure:
    """Make a move, and test for dangerous terrain."""
    for unit, way in walks.items():
        world.set(unit, Placement(way[-1], facing_at(world, unit, way[-1], facing)))
    cues = tuple(Cue("glide", way, piece=unit) for unit, way in walks.items() if len(way) > 1)
    yield Note(rule, text, "action", cues, side=side_of(world, next(iter(walks))))
    tally = Tally()
    for unit, way in walks.items():
        if name := hazard(world, unit, way):
            label, walker = f"{name_of(world, unit)} in {name}", "walker" in profile_of(world, unit).abilities
            safe = yield from Check(label, RULE, 2)
            if not safe and (walker or path_length(way) <= CAUTIOUS + TOLERANCE):
                safe = yield from Check("Walker" if walker else "Cautious move", ABILITIES if walker else RULE, 2)
            if not safe:
                target = target_of(world, unit)
                part = yield from tally.locate(target)
                yield from tally.damage(target, part, 1, marks=False, rule=RULE)
    if tally.losses:
        yield from take_toll(world, tally.toll())


def lose_stragglers(world: World, formation: str, lost: Sequence[str]) -> Procedure:
    tally = Tally()
    for unit in (unit for unit in lost if unit in standing(world, formation)):
        target = target_of(world, unit)
        yield Note(RULE, f"{target.body.name} is out of coherency")
        yield from tally.destroy(target, target.body, "killed", RULE)
    tally.markers[formation] = len(lost)
    if lost:
        yield from take_toll(world, tally.toll())
