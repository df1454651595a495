"""Moving a formation: one route covers all the moves that its order allows."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

import shapely
from msgspec import Struct, field
from msgspec.structs import replace

from game.engine.answers import Route, Settings
from game.engine.components import name_of, side_of, table_size
from game.engine.decisions import Dial, Option, Path, Refusal
from game.engine.overlays import Area, Ghost, Outline, Overlay, Tag, Trail
from game.engine.views import Line, Preview
from game.engine.world import World
from game.geometry.formations import Walk, find_way
from game.geometry.plane import TOLERANCE, Point, bearing, distance, middle, path_length, shortened, step
from game.geometry.shapes import Shape
from game.rules.common.wording import counted
from game.rules.epic.movement import transports
from game.rules.epic.movement.room import UNLOADING, in_the_way, radius_of, zones
from game.rules.epic.movement.transports import LIFT, MOUNT, TROOPS
from game.rules.epic.movement.walks import (
    CAUTIOUS,
    ROAD_BONUS,
    RULE,
    Column,
    Walks,
    ends_of,
    facing_at,
    hazard,
    links,
    on_road,
    scatter,
    stragglers,
)
from game.rules.epic.orders import in_enemy_zone, is_immobile
from game.rules.epic.terrain import features
from game.rules.epic.units import base, cm, enemy_units, formation_of, gap, nearest, profile_of, standing

STAY, PACE, CAREFUL = "stay", "pace", "cautious"
_SHORTER = (1, 0.9, 0.75, 0.55, 0.3)


class Plan(Struct, frozen=True):
    """A walk for each unit in each move, with who mounts before the first and who lands after the last."""

    legs: tuple[Walks, ...]
    seats: dict[str, str] = field(default_factory=dict)
    landings: dict[str, Point] = field(default_factory=dict)
    barged: Walks = field(default_factory=dict)

    @property
    def ends(self) -> dict[str, Point]:
        return ends_of(self.legs[-1]) | self.landings


class Move(Path):
    """The route is that of the lead unit, the one nearest the middle. `stride` replaces the units' own speeds."""

    verb = "move"

    def __init__(self, world: World, formation: str, moves: int, *, rule: str = RULE, stride: float | None = None):
        self.world, self.moves, self.name = world, moves, name_of(world, formation)
        self.units = standing(world, formation)
        self.speeds = {unit: stride or self.speed(unit) for unit in self.units}
        if is_immobile(world, formation):
            self.speeds = dict.fromkeys(self.units, 0)
        self.centre = middle([base(world, unit).at for unit in self.units])
        self.nudgeable, self._by_road = (
            len(self.units) > 1 or bool(transports.free_riders(world, formation)),
            not stride,
        )
        self._plans: dict[str, Plan | Refusal] = {}
        dials = [] if stride else transports.troops_dial(world, formation, moves)
        if not stride and self.verb == "move" and self._risks_ahead():
            paces = Option("full", "Full"), Option(CAREFUL, "Cautious", "5cm a move; re-roll dangerous terrain")
            dials.append(Dial(PACE, "Pace", paces))
        prompt = f"{self.verb} {self.name}" + (f" ({moves} moves)" if moves > 1 else "")
        super().__init__(side_of(world, formation), prompt, rule=rule, subject=formation, dials=dials)
        self.exits = tuple(self.other_ways(stride is None))

    def speed(self, unit: str) -> float:
        return profile_of(self.world, unit).speed

    def _risks_ahead(self) -> bool:
        """Whether a unit with no re-roll of its own could reach dangerous terrain at a cautious pace."""
        return any(
            terrain.shape.distance_to(base(self.world, unit).at) <= CAUTIOUS * self.moves
            for unit in self.units
            if self.speeds[unit] and "walker" not in profile_of(self.world, unit).abilities
            for terrain in features(self.world, profile_of(self.world, unit).kind, "dangerous").values()
        )

    def _paces(self, settings: Settings) -> dict[str, float]:
        careful = self.setting(settings, PACE) == CAREFUL
        return {unit: min(speed, CAUTIOUS) for unit, speed in self.speeds.items()} if careful else self.speeds

    def other_ways(self, is_action: bool) -> Iterator[Option]:
        trapped = is_action and in_enemy_zone(self.world, self.subject)
        must_go = trapped and any(self.refuse(idea) is None for idea in self.ideas())
        yield Option(
            STAY, "Stay here", refusal=Refusal(RULE, "It must leave the zone of control.") if must_go else None
        )
        if is_action:
            yield from transports.boarding_options(self.column, self.subject, self.range({}))

    @cached_property
    def column(self) -> Column:
        return Column(self.world, self.units, self.moves * (max(self.speeds.values()) + ROAD_BONUS))

    @cached_property
    def _pickups(self) -> tuple[Walks, dict[str, str]]:
        return transports.collect(self.column, self.subject)

    def _start(self, settings: Settings) -> tuple[Walks, dict[str, str], str]:
        """Each mover's way to where the route begins, who has mounted on it, and the lead unit."""
        drives, seats = self._pickups if self.setting(settings, TROOPS) in (MOUNT, LIFT) else ({}, {})
        before = {unit: drives.get(unit, (base(self.world, unit).at,)) for unit in self.units if unit not in seats}
        return before, seats, min(before, key=lambda unit: distance(before[unit][-1], self.centre))

    def range(self, settings: Settings) -> float:
        return self.moves * min(self._paces(settings)[unit] for unit in self._start(settings)[0])

    def _split(self, way: Walk, before: Walks, settings: Settings, wait: float = 0) -> tuple[list[Walk], float]:
        """The lead unit's path in each move, and how much of it is left over. The first is shorter by `wait`."""
        legs, rest, paces = [], way, self._paces(settings)
        for number in range(self.moves):
            pace = max(
                0, min(paces[unit] - (path_length(walk) + wait) * (number == 0) for unit, walk in before.items())
            )
            by_road = shortened(rest, pace + ROAD_BONUS * (paces is self.speeds and self._by_road))
            leg = by_road if pace and on_road(self.world, by_road) else shortened(rest, pace)
            legs.append(leg)
            rest = (leg[-1], *rest[max(1, len(leg) - 1) :])
            if path_length(rest) <= 2 * TOLERANCE:
                return legs, 0
        return legs, path_length(rest)

    def plot(self, waypoints: Sequence[Point], facing: float | None, settings: Settings) -> Route:
        before, _, lead = self._start(settings)
        start, (width, depth), edge = before[lead][-1], table_size(self.world), radius_of(self.world, lead)
        shifted = ((x + start[0] - self.centre[0], y + start[1] - self.centre[1]) for x, y in waypoints)
        goals = [(min(max(x, edge), width - edge), min(max(y, edge), depth - edge)) for x, y in shifted]
        way = find_way(self.column.ground(lead, start), start, goals, 1.3 * path_length((start, *goals)) + 10)
        length = path_length(way) - self._split(way, before, settings)[1]
        routes = [Route(shortened(way, length * share)[1:], facing, dict(settings)) for share in _SHORTER]
        sound = (route for route in routes if isinstance(plan := self.plan(route), Plan) and not self.lost(plan))
        return next(sound, routes[0])

    def plan(self, answer: Route) -> Plan | Refusal:
        if (key := repr((answer.points, answer.settings, answer.nudges))) not in self._plans:
            self._plans[key] = self._plan(answer)
        return self._plans[key]

    def lost(self, plan: Plan) -> list[str]:
        """Those that a plan leaves out of coherency."""
        last = {unit: at for unit, at in plan.ends.items() if formation_of(self.world, unit) == self.subject}
        stops = [*map(ends_of, plan.legs[:-1]), last]
        return list(dict.fromkeys(unit for ends in stops for unit in stragglers(self.world, ends)))

    def _plan(self, answer: Route) -> Plan | Refusal:
        before, seats, lead = self._start(answer.settings)
        way, choice = (before[lead][-1], *answer.points), self.setting(answer.settings, TROOPS)
        if is_immobile(self.world, self.subject) and (path_length(way) > TOLERANCE or answer.facing is not None):
            return Refusal("epic.critical.link", f"{self.name} cannot move: its reactor link is cut.")
        # A scattered formation spends what it can spare of its first move on closing up.
        wait = scatter(self.world, ends_of(before))
        paths, over = self._split(way, before, answer.settings, wait)
        if over and wait:
            paths, over = self._split(way, before, answer.settings)
        if over:
            text = f"{self.name} can move {cm(path_length(way) - over)}, and that takes {cm(path_length(way))}."
            return Refusal(self.rule, text, (Tag("fault", way[-1], f"{cm(over)} too far"),))
        ground = self.column.ground(lead, way[0])
        if not all(map(ground.on_table, way)):
            return Refusal(RULE, f"{self.name} cannot leave the table.")
        if barrier := ground.blocker(way):
            return Refusal(RULE, f"The way is blocked by {barrier.name}.", (Outline("fault", barrier.shape),))
        paths += [paths[-1][-1:]] * (choice == LIFT and len(paths) == 1)
        legs, paces = list[Walks](), self._paces(answer.settings)
        for path in paths:
            budgets = {unit: max(0, paces[unit] - path_length(walk)) for unit, walk in before.items()}
            shift = path[-1][0] - path[0][0], path[-1][1] - path[0][1]
            walks = self.column.follow(ends_of(before), shift, budgets, path[-1])
            if path is paths[-1] and (refusal := self._nudge(walks, answer, budgets)):
                return refusal
            if refusal := self._crowding(ends_of(walks)):
                return refusal
            legs.append({unit: (*before[unit][:-1], *walk) for unit, walk in walks.items()})
            before = {unit: walk[-1:] for unit, walk in walks.items()}
        return self._land(Plan(tuple(legs), seats), answer)

    def _nudge(self, walks: Walks, answer: Route, budgets: dict[str, float]) -> Refusal | None:
        for unit, spot in answer.nudges.items():
            if unit in walks:
                walk = self.column.reach(unit, walks[unit][0], spot, budgets[unit])
                if walk is None:
                    marks = (Trail("fault", (walks[unit][0], spot)),)
                    return Refusal(
                        self.rule, "That unit cannot get there: it is too far, or the way is blocked.", marks
                    )
                walks[unit] = walk
        return None

    def _crowding(self, ends: dict[str, Point], checked: Iterable[str] | None = None) -> Refusal | None:
        for unit in checked or ends:
            if not self.column.fits(unit, ends[unit], ends):
                shape = Shape(ends[unit], radius_of(self.world, unit))
                zoned = nearest(shape, self.column.zones.values()) < 0
                why = "would end in an enemy's zone of control" if zoned else "has no room to stand there"
                return Refusal(RULE, f"{name_of(self.world, unit)} {why}.", (Outline("fault", shape),))
        return None

    def _land(self, plan: Plan, answer: Route) -> Plan | Refusal:
        out = transports.leaving(self.world, self.subject, self.setting(answer.settings, TROOPS), plan.seats)
        if any(unit not in out and unit not in plan.legs[-1] for unit in answer.nudges):
            return Refusal(self.rule, f"Only {self.name}'s own units can be moved with it.")
        ends = ends_of(plan.legs[-1])
        spots = transports.landings(self.column, out, ends, self.units)
        spots |= {unit: at for unit, at in answer.nudges.items() if unit in out}
        for unit, carrier in out.items():
            if unit not in spots:
                return Refusal(RULE, f"There is no room for {name_of(self.world, unit)} to get out.")
            shape = Shape(spots[unit], radius_of(self.world, unit))
            far = gap(shape, Shape(ends[carrier], radius_of(self.world, carrier))) > UNLOADING + TOLERANCE
            if far or in_the_way(self.world, unit, shape, self.units):
                return Refusal(RULE, "Troops get out to clear ground within 5cm.", (Outline("fault", shape),))
        return (self._crowding(ends | spots, spots) if spots else None) or replace(plan, landings=spots)

    def refuse(self, answer: Route) -> Refusal | None:
        plan = self.plan(answer)
        return plan if isinstance(plan, Refusal) else None

    def zones_shown(self) -> Iterable[Shape]:
        return zones(self.world, self.units[0]).values()

    def guides(self, settings: Settings) -> tuple[Overlay, ...]:
        pace = self.range(settings) / self.moves
        held = shapely.union_all([zone.polygon for zone in self.zones_shown()])
        marks: list[Overlay] = [] if held.is_empty else [Area("threat", held)]
        if pace:
            closed = shapely.union_all([held, *(wall.shape.polygon for wall in self.column.walls(self.units[0]))])
            reach = Shape(self.centre, pace * self.moves).polygon.intersection(
                shapely.box(0, 0, *table_size(self.world))
            )
            marks.append(Area("reach", reach.difference(closed)))
            marks += [Outline("band", Shape(self.centre, pace * move)) for move in range(1, self.moves)]
        return tuple(marks)

    def foresee(self, answer: Route) -> Preview:
        world, plan, title = self.world, self.plan(answer), f"{self.name} {self.verb}s"
        if isinstance(plan, Refusal) and isinstance(unnudged := self.plan(replace(answer, nudges={})), Plan):
            ends = {unit: answer.nudges.get(unit, at) for unit, at in unnudged.ends.items()}
            return Preview(title=title, overlays=tuple(self._ghosts(ends, answer.facing)))
        if isinstance(plan, Refusal):
            before, _, lead = self._start(answer.settings)
            way = (before[lead][-1], *answer.points)
            dx, dy = way[-1][0] - way[0][0], way[-1][1] - way[0][1]
            ends = {unit: answer.nudges.get(unit, (x + dx, y + dy)) for unit, (x, y) in ends_of(before).items()}
            return Preview(title=title, overlays=(Trail("route", way), *self._ghosts(ends, answer.facing)))
        ends, lost = plan.ends, self.lost(plan)
        ways = {unit: tuple(point for leg in plan.legs for point in leg[unit]) for unit in plan.legs[0]}
        summary = f"{cm(max(map(path_length, ways.values())))}, {counted(len(plan.legs), 'move')}"
        risks = {unit for leg in plan.legs for unit, walk in leg.items() if hazard(world, unit, walk)}
        foes = enemy_units(world, self.subject).values()
        closest = min(nearest(Shape(at, radius_of(world, unit)), foes) for unit, at in ends.items())
        lines = [Line("Moves", summary, self.rule)]
        lines += [Line("Coherency", f"{len(lost)} out" if lost else "kept", RULE)] * (len(ends) > 1)
        lines += [Line("Nearest enemy", cm(max(0, closest)), RULE)] if foes else []
        lines += [Line("Dangerous terrain", f"{counted(len(risks), 'unit')} at risk", RULE)] * bool(risks)
        marks: list[Overlay] = [Trail("route", way) for way in ways.values() if path_length(way) > TOLERANCE]
        marks += [Trail("band", (ends[a], ends[b])) for chain in links(world, ends) for a, b in chain if a != b]
        marks += self._ghosts(ends | ends_of(plan.barged), answer.facing)
        for ink, units in (("partial", sorted(risks)), ("fault", lost)):
            marks += [Outline(ink, Shape(ends[unit], radius_of(world, unit))) for unit in units]  # type: ignore[arg-type]
        lowest = max(ends, key=lambda unit: ends[unit][1])
        marks.append(Tag("route", step(ends[lowest], 90, radius_of(world, lowest) + 2.5), summary))
        warning = f"{counted(len(lost), 'unit')} out of coherency will be destroyed." if lost else ""
        return Preview(title=title, lines=tuple(lines), overlays=tuple(marks), warning=warning)

    def _ghosts(self, ends: dict[str, Point], facing: float | None) -> list[Overlay]:
        return [Ghost(unit, at, facing_at(self.world, unit, at, facing)) for unit, at in ends.items()]

    def ideas(self) -> Sequence[Route]:
        foes = enemy_units(self.world, self.subject).values()
        foe = min(foes, key=lambda shape: distance(shape.at, self.centre), default=None)
        ahead, far = bearing(self.centre, foe.at) if foe else 0, self.range({})
        ideas = [self.plot([step(self.centre, ahead + angle, far)], None, {}) for angle in (0, 50, 180)]
        for option in [option for dial in self.dials if dial.id == TROOPS for option in dial.options][1:2]:
            ideas.append(self.plot([step(self.centre, ahead, far)], None, {TROOPS: option.id}))
        return ideas


class Withdrawal(Move):
    """Two moves that ignore zones of control. Units that end within `lethal` of the enemy are lost."""

    verb = "withdraw"

    def __init__(self, world: World, formation: str, rule: str, fearless: bool, moves: int = 2) -> None:
        self.fearless, self.lethal = fearless, 5 if fearless else 15
        super().__init__(world, formation, moves, rule=rule)
        self.dials, self.hint = (), f"Units that end a withdrawal within {self.lethal}cm of the enemy are lost."

    @cached_property
    def column(self) -> Column:
        reach = 2 * (max(self.speeds.values()) + ROAD_BONUS)
        return Column(self.world, self.units, reach, enemy_units(self.world, self.subject))

    def other_ways(self, is_action: bool) -> Iterator[Option]:
        here = {unit: base(self.world, unit).at for unit in self.units}
        yield Option(STAY, "Stand", warning="" if self.fearless else self._warning(here))

    def caught(self, ends: dict[str, Point]) -> dict[str, int]:
        """How many enemies each unit ends too near."""
        foes = enemy_units(self.world, self.subject).values()
        shapes = {unit: Shape(at, radius_of(self.world, unit)) for unit, at in ends.items()}
        near = {unit: sum(gap(shape, foe) <= self.lethal for foe in foes) for unit, shape in shapes.items()}
        return {unit: count for unit, count in near.items() if count}

    def _warning(self, ends: dict[str, Point]) -> str:
        count = len(self.caught(ends))
        return f"{counted(count, 'unit')} within {self.lethal}cm of the enemy will be cut down." if count else ""

    def zones_shown(self) -> Iterable[Shape]:
        return ()

    def guides(self, settings: Settings) -> tuple[Overlay, ...]:
        near = shapely.union_all([foe.grown(self.lethal) for foe in enemy_units(self.world, self.subject).values()])
        return (*super().guides(settings), *([] if near.is_empty else [Area("threat", near)]))

    def foresee(self, answer: Route) -> Preview:
        preview, plan = super().foresee(answer), self.plan(answer)
        warning = preview.warning or (self._warning(plan.ends) if isinstance(plan, Plan) else "")
        return Preview(title=preview.title, lines=preview.lines, overlays=preview.overlays, warning=warning)
