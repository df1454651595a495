"""Moving tanks, skimmers and flyers."""

from collections.abc import Sequence

from game.dice.rolls import Modifier
from game.engine.answers import Route, Settings
from game.engine.components import Placement, name_of
from game.engine.decisions import Option, Refusal
from game.engine.events import Note
from game.engine.overlays import Area, Overlay, Trail
from game.engine.turns import Procedure
from game.engine.views import Line
from game.engine.world import World
from game.geometry.plane import TOLERANCE, Point, bearing, distance, step, turn
from game.geometry.shapes import Shape, sector
from game.rules.common.wording import inches
from game.rules.siege.components import ATTACKER, HatchesOpened, Landed, Moved, Reserve, Zooming
from game.rules.siege.fortress.layout import first_wall, is_within
from game.rules.siege.models import bodies, round_now, statuses
from game.rules.siege.movement.courses import VEHICLES, Course, Move, brave_ground
from game.rules.siege.movement.ramming import drill_into_contact, ram, ram_course
from game.rules.siege.movement.room import fits, lift, walk_to
from game.rules.siege.profiles import Model

FLYERS, RUSH = "siege.base.flyers", "siege.flyers.rush"
CRUISE, HEAVY, FLAT_OUT, RUSH_LENGTH = 12, 6, 6, 18
SLOWEST_ZOOM, FASTEST_ZOOM, ZOOM_TURN = 18, 36, 90


def cruising_speed(model: Model) -> int:
    return HEAVY if "heavy" in model.rules and "breaching-drill" not in model.rules else CRUISE


def must_hover(world: World, group: str) -> Refusal | None:
    text = f"Troops have got in or out, so {name_of(world, group)} hovers for this turn."
    return Refusal(FLYERS, text) if world.has(group, HatchesOpened) else None


class Drive(Move):
    def __init__(self, world: World, group: str, exits: Sequence[Option]) -> None:
        body = bodies(world)[group]
        rules, flyer = body.model.rules, body.kind == "flyer"
        drill = "breaching-drill" in rules
        self.cruise = cruising_speed(body.model)
        self.skims = flyer or "skimmer" in rules
        self.top_speed = self.cruise + FLAT_OUT * (2 + self.skims if flyer or "fast" in rules else 1)
        detail = f'{SLOWEST_ZOOM}" to {FASTEST_ZOOM}", after one turn'
        modes = [Option("zoom", "Zoom", detail, refusal=must_hover(world, group))] * flyer
        if not flyer or "hover" in rules:
            slow = Refusal("siege.breacher.contact" if drill else VEHICLES, "This vehicle cannot go flat out.")
            modes.append(Option("move", "Hover" if flyer else "Drive", inches(self.cruise)))
            detail = f"{inches(self.top_speed)}, no shooting"
            modes.append(Option("flat-out", "Flat out", detail, refusal=slow if drill or "heavy" in rules else None))
        if "hover" in rules and not is_within(world, body.at):
            modes.append(Option("rush", "Rush in", '18" into the fortress, -1 BS'))
        if "tank" in rules:
            modes.append(Option("ram", "Drill" if drill else "Tank shock or ram", "Straight at the enemy"))
        super().__init__(world, group, FLYERS if flyer else VEHICLES, modes, exits)

    def budget(self, mode: str) -> float:
        return {"zoom": FASTEST_ZOOM, "rush": RUSH_LENGTH, "flat-out": self.top_speed}.get(mode, self.cruise)

    def flies(self, mode: str) -> bool:
        return self.skims

    def plot(self, waypoints: Sequence[Point], facing: float | None, settings: Settings) -> Route:
        mode, start = self.mode(settings), self.start
        if not waypoints or mode not in ("zoom", "ram"):
            return super().plot(waypoints, facing, settings)
        heading, length = bearing(start.at, waypoints[-1]), min(distance(start.at, waypoints[-1]), self.budget(mode))
        if mode == "ram":
            return Route((step(start.at, heading, length),), None, dict(settings))
        heading = start.facing + max(-ZOOM_TURN, min(ZOOM_TURN, turn(start.facing, heading)))
        lengths = sorted(range(SLOWEST_ZOOM, FASTEST_ZOOM + 1), key=lambda each: abs(each - length))
        routes = [
            Route((step(start.at, heading, each),), None, dict(settings))
            for each in (max(length, SLOWEST_ZOOM), *lengths)
        ]
        return next((route for route in routes if self.refuse(route) is None), routes[0])

    def judge(self, answer: Route, mode: str) -> Course | Refusal:
        if mode in ("zoom", "ram") and len(answer.points) != 1:
            return Refusal(self.rule, "This move is one straight line.")
        if mode == "zoom":
            return self._zoom(answer.points[0])
        if mode == "ram":
            return ram_course(self.world, self.body, answer.points[0], self.cruise)
        if mode == "rush" and not (answer.points and is_within(self.world, answer.points[-1])):
            return Refusal(RUSH, "A rush must end within the fortress.")
        return self.alone(answer, mode)

    def _zoom(self, end: Point) -> Course | Refusal:
        way, heading = (self.start.at, end), bearing(self.start.at, end)
        if not SLOWEST_ZOOM - TOLERANCE <= distance(*way) <= FASTEST_ZOOM + TOLERANCE:
            return Refusal(FLYERS, f'A flyer zooms from {SLOWEST_ZOOM}" to {FASTEST_ZOOM}".', (Trail("fault", way),))
        if abs(turn(self.start.facing, heading)) > ZOOM_TURN + TOLERANCE:
            return Refusal(FLYERS, f"A zooming flyer turns once, by up to {ZOOM_TURN} degrees.", (Trail("fault", way),))
        base = self.base_at(way, None)
        if not base.inside(self.world.setup.scenario.table.size):
            return Refusal(FLYERS, "That leaves the table; to do so, choose Fly off.", (Trail("fault", way),))
        return Course({self.lead: way}) if fits(self.room("zoom"), base) else self.no_room(base, "zoom")

    def guides(self, settings: Settings) -> tuple[Overlay, ...]:
        if self.mode(settings) != "zoom":
            return super().guides(settings)
        fan = sector(self.start.at, self.start.facing, 2 * ZOOM_TURN, FASTEST_ZOOM)
        return (Area("reach", fan.difference(Shape(self.start.at, SLOWEST_ZOOM).polygon)),)

    def remarks(self, course: Course, mode: str) -> list[Line]:
        return [Line("Strikes", name_of(self.world, course.strikes), "siege.ram")] if course.strikes else []


def drive(world: World, decision: Drive, answer: Route) -> Procedure:
    course, mode, body = decision.course(answer), decision.mode(answer.settings), decision.body
    assert isinstance(course, Course)
    world.set(body.group, Moved(course.length, mode))
    if mode == "ram":
        yield from ram(world, body, course)
    else:
        yield from _travel(world, decision, course, mode)
    if mode != "zoom" and body.group in bodies(world):
        yield from brave_ground(world, body, course.walks, landing=decision.skims)
    if "breaching-drill" in body.model.rules:
        yield from drill_into_contact(world, body.group, course.strikes)


def _travel(world: World, decision: Drive, course: Course, mode: str) -> Procedure:
    group, way = decision.subject, course.walks[decision.lead]
    if mode == "zoom":
        world.set(group, Zooming())
    elif decision.body.kind == "flyer":
        _hover(world, decision, way[-1])
    verb = {"zoom": "zooms", "rush": "rushes in", "flat-out": "goes flat out for"}.get(mode, "moves")
    over = decision.skims and first_wall(world, way[0], way[-1]) is not None
    crossing = (Modifier("Over the wall", 0, "siege.overflight"),) * over
    text, cues = f"{decision.name} {verb} {inches(course.length)}", walk_to(world, course.walks, course.facing)
    yield Note(RUSH if mode == "rush" else decision.rule, text, "action", cues, crossing)


def _hover(world: World, decision: Drive, at: Point) -> None:
    entering = world.has(decision.subject, Zooming) or not is_within(world, decision.start.at)
    world.drop(decision.subject, Zooming)
    if entering and is_within(world, at) and decision.player == ATTACKER:
        world.set(decision.subject, Landed())


def fly_off(world: World, group: str) -> Procedure:
    lift(world, group)
    world.set(group, Reserve(due=round_now(world) + 1))
    yield Note(FLYERS, f"{name_of(world, group)} flies off the table, to return next turn", "action")


def fly_on(world: World, group: str) -> Procedure:
    """A zooming flyer that was given no order hovers if it can, and otherwise holds its course."""
    decision, place = Drive(world, group, ()), world.get(group, Placement)
    if "hover" in decision.body.model.rules and "stunned" not in statuses(world, group):
        _hover(world, decision, place.at)
        yield Note(FLYERS, f"{decision.name} hovers")
        return
    route = decision.plot([step(place.at, place.facing, SLOWEST_ZOOM)], None, {"mode": "zoom"})
    yield from fly_off(world, group) if decision.refuse(route) else drive(world, decision, route)
