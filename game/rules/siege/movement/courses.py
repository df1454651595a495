"""What all moves share: the decision's frame, and tests for dangerous ground."""

from collections.abc import Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from game.dice.rolls import Check
from game.engine.answers import Route, Settings
from game.engine.components import Footprint, Placement, Terrain, name_of
from game.engine.decisions import Dial, Option, Path, Refusal
from game.engine.events import Note
from game.engine.overlays import Area, Ghost, Outline, Overlay, Tag, Trail
from game.engine.turns import Procedure
from game.engine.views import Line, Preview
from game.engine.world import World
from game.geometry.formations import Going, Walk, eased_clear, find_way
from game.geometry.plane import TOLERANCE, Point, bearing, distance, path_length, shortened, step
from game.geometry.shapes import Shape
from game.rules.common.wording import inches
from game.rules.siege.damage.harm import apply, victims_of
from game.rules.siege.damage.toll import Hit, Toll
from game.rules.siege.damage.wounds import best_save, lose, roll_saves
from game.rules.siege.fortress.layout import walls
from game.rules.siege.models import Body, bodies
from game.rules.siege.movement.room import fits, going, heading_of
from game.rules.siege.terrain import KINDS, crossed, rough

MOVEMENT, VEHICLES = "siege.base.movement", "siege.base.vehicles"
STAY = "stay"
_STRIDE = 0.25


class Course(Struct, frozen=True):
    """A legal move. With no `facing`, each model faces the way that it went."""

    walks: dict[str, Walk]
    facing: float | None = None
    strikes: str = ""  # what a ram ends against

    @property
    def length(self) -> float:
        return max(map(path_length, self.walks.values()))


class Move(Path):
    """The route is that of the unit's lead model, the one nearest its middle."""

    def __init__(
        self, world: World, group: str, rule: str, modes: Sequence[Option], exits: Sequence[Option], *dials: Dial
    ) -> None:
        self.world, self.body, self.name = world, bodies(world)[group], name_of(world, group)
        self.lead = self.body.nearest(self.body.at)
        self.start = world.get(self.lead, Placement)
        self._rooms: dict[str, Going] = {}
        self._courses: dict[str, Course | Refusal] = {}
        every = [Dial("mode", "Move", tuple(modes)), *dials]
        super().__init__(self.body.side, f"move {self.name}", rule=rule, subject=group, exits=exits, dials=every)

    def mode(self, settings: Settings) -> str:
        return self.setting(settings, "mode")

    def budget(self, mode: str) -> float:
        """The most that it could move, with the best of luck."""
        raise NotImplementedError

    def flies(self, mode: str) -> bool:
        return False

    def judge(self, answer: Route, mode: str) -> Course | Refusal:
        raise NotImplementedError

    def remarks(self, course: Course, mode: str) -> list[Line]:
        return []

    def room(self, mode: str) -> Going:
        if mode not in self._rooms:
            reach = self.body.radius + self.budget(mode) + 2
            self._rooms[mode] = going(self.world, self.subject, self.body.at, reach, flying=self.flies(mode))
        return self._rooms[mode]

    def course(self, answer: Route) -> Course | Refusal:
        if (key := repr(answer)) not in self._courses:
            self._courses[key] = self.judge(answer, self.mode(answer.settings))
        return self._courses[key]

    def refuse(self, answer: Route) -> Refusal | None:
        course = self.course(answer)
        return course if isinstance(course, Refusal) else None

    def plot(self, waypoints: Sequence[Point], facing: float | None, settings: Settings) -> Route:
        mode = self.mode(settings)
        ground, start = self.room(mode).ground, self.start.at
        stops = [eased_clear(ground, waypoint) for waypoint in waypoints]
        way = shortened(find_way(ground, start, stops, 2 * path_length((start, *stops)) + 12), self.budget(mode))
        if len(self.body.bases) == 1:
            way = self.backed_off(way, facing, mode)
        routes = [
            Route(shortened(way, share * path_length(way))[1:], facing, dict(settings)) for share in (1, 0.8, 0.5)
        ]
        if len(way) == 1:
            return Route(tuple(waypoints), facing, dict(settings))
        return next((route for route in routes if self.refuse(route) is None), routes[0])

    def base_at(self, way: Walk, facing: float | None) -> Shape:
        turned = heading_of(way, self.start.facing) if facing is None else facing
        return self.world.get(self.lead, Footprint).placed(way[-1], turned)

    def backed_off(self, way: Walk, facing: float | None, mode: str) -> Walk:
        """As much of a lone model's way as ends where it has room."""
        length, blocked = path_length(way), None
        while length > 0 and not fits(self.room(mode), self.base_at(shortened(way, length), facing)):
            length, blocked = length - _STRIDE, length
        if blocked is not None and length > 0:
            for _ in range(3):
                trial = (length + blocked) / 2
                free = fits(self.room(mode), self.base_at(shortened(way, trial), facing))
                length, blocked = (trial, blocked) if free else (length, trial)
        return shortened(way, length)

    def barred(self, way: Walk, mode: str) -> Refusal | None:
        """What is wrong with the lead model's route, its end apart."""
        ground, line = self.room(mode).ground, (Trail("fault", way),)
        if path_length(way) > self.budget(mode) + TOLERANCE:
            text = f"That is {inches(path_length(way))}, and {self.name} may move {inches(self.budget(mode))}."
            return Refusal(self.rule, text, line)
        if not all(map(ground.on_table, way[1:])):
            return Refusal(self.rule, "That leaves the table.", line)
        if barrier := ground.blocker(way):
            enemy = barrier.id in bodies(self.world) and bodies(self.world)[barrier.id].kind != "section"
            margin = (
                ', and enemies must be given 1"' if enemy and bodies(self.world)[barrier.id].side != self.player else ""
            )
            return Refusal(
                self.rule, f"The way is barred by {barrier.name}{margin}.", (*line, Outline("fault", barrier.shape))
            )
        return None

    def alone(self, answer: Route, mode: str) -> Course | Refusal:
        way = (self.start.at, *answer.points)
        if refusal := self.barred(way, mode):
            return refusal
        base = self.base_at(way, answer.facing)
        if not fits(self.room(mode), base):
            return self.no_room(base, mode)
        return Course({self.lead: way}, answer.facing)

    def no_room(self, base: Shape, mode: str) -> Refusal:
        if self.flies(mode) and any(base.overlaps(wall.shape) for wall in walls(self.world)):
            text = f"{self.name} must stop short of the wall or pass right over it."
            return Refusal("siege.overflight", text, (Outline("fault", base),))
        return Refusal(self.rule, 'There is no room there, 1" clear of the enemy.', (Outline("fault", base),))

    def guides(self, settings: Settings) -> tuple[Overlay, ...]:
        mode, start = self.mode(settings), self.start.at
        ground, budget = self.room(mode).ground, self.budget(mode)
        rim = [ground.clear_part((start, step(start, angle, budget)))[-1] for angle in range(0, 360, 6)]
        return (Area("reach", Shape(start, budget, tuple(rim)).polygon.buffer(0)),) if budget else ()

    def foresee(self, answer: Route) -> Preview:
        course, mode = self.course(answer), self.mode(answer.settings)
        title = f"{self.name}: {next(it.label for it in self.dials[0].options if it.id == mode).lower()}"
        if isinstance(course, Refusal):
            way = (self.start.at, *answer.points)
            dx, dy = way[-1][0] - way[0][0], way[-1][1] - way[0][1]
            ends = {piece: (base.at[0] + dx, base.at[1] + dy) for piece, base in self.body.bases.items()}
            ends |= {piece: at for piece, at in answer.nudges.items() if piece in ends}
            facing = heading_of(way, self.start.facing) if answer.facing is None else answer.facing
            return Preview(
                title=title, overlays=(Trail("route", way), *(Ghost(p, at, facing) for p, at in ends.items()))
            )
        marks: list[Overlay] = [Trail("route", walk) for walk in course.walks.values() if len(walk) > 1]
        for piece, walk in course.walks.items():
            marks.append(
                Ghost(piece, walk[-1], heading_of(walk, self.start.facing) if course.facing is None else course.facing)
            )
        summary = f"{inches(course.length)} of {inches(self.budget(mode))}"
        bottom = max((walk[-1] for walk in course.walks.values()), key=lambda at: at[1])
        marks.append(Tag("route", step(bottom, 90, self.body.bases[self.lead].radius + 1), summary))
        lines = (Line("Moves", summary, self.rule), *self.remarks(course, mode))
        return Preview(title=title, lines=lines, overlays=tuple(marks))

    def ideas(self) -> Sequence[Route]:
        enemies = [body.at for body in bodies(self.world).values() if body.side != self.player]
        start = self.start.at
        ahead = bearing(start, min(enemies, key=lambda at: distance(at, start), default=(0, 0)))
        modes = [option.id for option in self.dials[0].options if option.refusal is None]
        tries = [(modes[0], 50), (modes[0], -50), *((mode, 0) for mode in modes)]
        return [
            self.plot([step(start, ahead + angle, self.budget(mode))], None, {"mode": mode}) for mode, angle in tries
        ]


def is_difficult(world: World, walks: Mapping[str, Walk]) -> bool:
    features = _near(world, walks)
    return any(crossed(features, walk) for walk in walks.values())


def _near(world: World, walks: Mapping[str, Walk]) -> list[Terrain]:
    start = next(iter(walks.values()))[0]
    reach = max(distance(start, point) for walk in walks.values() for point in walk)
    return [it for it in rough(world) if distance(it.shape.at, start) <= it.shape.radius + reach]


def brave_ground(world: World, body: Body, walks: Mapping[str, Walk], landing: bool = False) -> Procedure:
    """Troops and walkers test in dangerous ground; hulls in difficult ground too.

    So does whatever is `landing`, but only where it takes off and where it comes down.
    """
    if body.kind == "titan" or not walks:
        return
    strict, features = landing or body.kind not in ("infantry", "walker"), _near(world, walks)
    trodden = {
        piece: [(walk[0],) * 2, (walk[-1],) * 2] if landing and len(walk) > 1 else [walk]
        for piece, walk in walks.items()
    }
    risks = {
        piece: [it for part in parts for it in crossed(features, part) if strict or KINDS[it.kind].dangerous]
        for piece, parts in trodden.items()
    }
    victims = victims_of(world, [piece for piece, met in risks.items() if met])
    if not victims:
        return
    rubble = any(it.kind == "rubble" for met in risks.values() for it in met)
    rule, toll = "siege.rubble" if rubble else MOVEMENT if body.kind == "infantry" else VEHICLES, Toll()
    mishaps = len(victims) - (yield from Check("Dangerous ground", rule, 2, len(victims)))
    for victim in victims[:mishaps]:
        if body.kind != "infantry":
            toll = toll.with_damage(victim, replace(victim.damage, immobile=True, lost=victim.damage.lost + 1))
            yield Note(rule, f"{victim.name} is immobilised")
        elif (yield from roll_saves(best_save(victim, Hit("Dangerous ground", 0, rule=rule)), 1)):
            toll = lose(toll, victim, 1)
    yield from apply(world, toll, rule)
