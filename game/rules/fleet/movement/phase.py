"""The Movement phase: orders, the course plotter, and drifting hulks."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from msgspec.structs import replace

from game.dice.rolls import Total
from game.engine.answers import Answer, Pick, Route, Settings
from game.engine.components import Placement, active_side, name_of, side_of
from game.engine.decisions import Option, Path, Refusal
from game.engine.events import Cue, Note
from game.engine.overlays import Ghost, Outline, Overlay, Tag, Trail
from game.engine.turns import EachOnce, Procedure
from game.engine.views import Line, Preview
from game.engine.world import World
from game.geometry.plane import Point, step, turn
from game.rules.common.activation import Activations
from game.rules.common.components import Acted
from game.rules.common.wording import inches
from game.rules.fleet import markers
from game.rules.fleet.components import Holding, Hulk, Order, Orders, OrderTested, Way
from game.rules.fleet.damage.casualties import catastrophe, clear_wreckage
from game.rules.fleet.damage.hits import RULE as DAMAGE_RULE
from game.rules.fleet.movement.courses import MARKER_SLOWING, RULE, Course, Helm
from game.rules.fleet.movement.krakens import clings
from game.rules.fleet.movement.outlook import outlook
from game.rules.fleet.movement.plotter import helm_marks, length_words, preview_order, turn_words
from game.rules.fleet.movement.ramming import declare_ram
from game.rules.fleet.movement.sailing import EDGE_RULE, exit_of, incidents, is_delivery, sail
from game.rules.fleet.orders import MOVEMENT_ORDERS, TERMS, attempt, cannot_order, chance_of, command_test
from game.rules.fleet.orders import RULE as ORDERS_RULE
from game.rules.fleet.profiles import INCHES_A_PIP
from game.rules.fleet.ships import FOUR_D6, afloat, disc_of, grappled, on_table
from game.rules.fleet.shooting.sightings import UNDER_WAY

STEADY, LATER = "steady", "later"


def route_of(course: Course) -> Route:
    return Route(course.path[1:], course.facing)


class Steer(Path):
    """Its exits include the special orders, which come before the move."""

    def __init__(self, world: World, ship: str) -> None:
        self.world, self.helm = world, Helm(world, ship)
        self._order_previews: dict[Order, Preview] = {}
        holding = clings(world, ship)
        self.least = self.helm.straight(0)
        detail = "It stays where it is" if holding else f"Straight on for {inches(self.least.length)}"
        warning = "" if holding else _warning(world, ship, self.least)
        exits = [Option(STEADY, "Keep hold" if holding else "Hold course", detail, warning=warning)]
        if world.has(ship, OrderTested):
            exits.append(Option(LATER, "Another ship"))
        elif blanket := cannot_order(world, ship, "lock-on"):
            exits.append(Option("orders", "No special orders", refusal=blanket))
        else:
            chance = f"{chance_of(command_test(world, ship, 'lock-on')):.0%}"
            for order in MOVEMENT_ORDERS:
                terms, refusal = TERMS[order], cannot_order(world, ship, order)
                exits.append(Option(order, terms.name, f"{chance}: {terms.summary}", refusal=refusal))
        order_name = f"{TERMS[self.helm.order].name}: " if self.helm.order else ""
        super().__init__(
            side_of(world, ship),
            f"move {self.helm.name}",
            rule=RULE,
            hint=f"{order_name}{length_words(self.helm)}, {turn_words(self.helm)}.",
            subject=ship,
            exits=exits,
        )

    def check(self, answer: Answer) -> Refusal | None:
        """An order that is not among the exits is refused for its own reason."""
        order = _order_in(answer)
        return (cannot_order(self.world, self.subject, order) if order else None) or super().check(answer)

    def plot(self, waypoints: Sequence[Point], facing: float | None, settings: Settings) -> Route:
        return route_of(self.helm.plot(waypoints, facing))

    def course(self, answer: Route) -> Course | Refusal:
        return self.helm.judge(answer.points, answer.facing)

    def refuse(self, answer: Route) -> Refusal | None:
        course = self.course(answer)
        return course if isinstance(course, Refusal) else None

    def ideas(self) -> Sequence[Route]:
        courses = self.helm.spread()
        return [route_of(course) for course in [it for it in courses if on_table(self.world, it.path[-1])] or courses]

    def guides(self, settings: Settings) -> tuple[Overlay, ...]:
        return self._guides

    @cached_property
    def _guides(self) -> tuple[Overlay, ...]:
        return helm_marks(self.world, self.helm)

    def foresee(self, answer: Route) -> Preview:
        world, ship, helm, course = self.world, self.subject, self.helm, self.course(answer)
        title = f"{helm.name} moves"
        if isinstance(course, Refusal):
            path = (helm.start.at, *answer.points)
            facing = helm.start.facing if answer.facing is None else answer.facing
            return Preview(title=title, overlays=(Trail("route", path), Ghost(ship, path[-1], facing)))
        swing = turn(helm.start.facing, course.facing)
        turned = f"{abs(swing):.0f}° to {'starboard' if swing > 0 else 'port'}" if course.turns else "straight"
        least, most, _ = helm.limits(course.path)
        lines = [
            Line("Distance", inches(course.length), RULE),
            Line("Allowed", inches(most) if least == most else f"{inches(least)} to {inches(most)}", RULE),
            Line(f"Turns: {course.turns} of {helm.turns}", turned, RULE),
            *self._hazards(course),
        ]
        seen, marks = outlook(world, ship, course.end) if on_table(world, course.path[-1]) else ([], [])
        away = -90 if course.path[-1][1] < helm.start.at[1] else 90  # up or down the screen, clear of the course
        spot = step(course.path[-1], away, disc_of(world, ship).radius + 1.3)
        tag = Tag("route", spot, f"{inches(course.length)}, {turned}")
        marks += [Trail("route", course.path), Ghost(ship, course.path[-1], course.facing), tag]
        salvoes = (each.piece for each in incidents(world, ship, course) if each.kind == "torpedoes")
        marks += [Outline("hit", disc_of(world, salvo)) for salvo in salvoes]
        return Preview(title=title, lines=(*lines, *seen), overlays=tuple(marks), warning=_warning(world, ship, course))

    def _hazards(self, course: Course) -> Iterator[Line]:
        world = self.world
        if course.markers_after is not None:
            yield Line("Blast markers", f"{inches(MARKER_SLOWING)} off its speed", RULE)
        if course.length < UNDER_WAY:
            yield Line(f"Moving under {inches(UNDER_WAY)}", "shot at in column A", "fleet.base.batteries")
        if hold := world.find(self.subject, Holding):
            yield Line(f"Lets go of {name_of(world, hold.victim)}", "", "fleet.power-bite.hold")
        for incident in incidents(world, self.subject, course):
            if incident.kind == "markers":
                yield Line("No shields among the markers", "1 damage on a 6", RULE)
            elif incident.kind == "torpedoes":
                yield Line("Runs into torpedoes", f"after {inches(incident.after)}", "fleet.base.torpedoes")
            elif incident.kind == "ram":
                yield Line(
                    f"Rams {name_of(world, incident.piece)}", f"after {inches(incident.after)}", "fleet.base.ramming"
                )
            else:
                yield Line("Leaves the table", f"after {inches(incident.after)}", EDGE_RULE)

    def preview(self, answer: Answer) -> Preview:
        if not (order := _order_in(answer)):
            return super().preview(answer)
        if order not in self._order_previews:
            self._order_previews[order] = self._preview_order(order)
        return self._order_previews[order]

    def _preview_order(self, order: Order) -> Preview:
        boost = INCHES_A_PIP * FOUR_D6.mean * (order == "all-ahead-full")
        helm, warning = Helm(self.world, self.subject, order, boost), ""
        if not helm.turns and _warning(self.world, self.subject, helm.straight(0)):
            warning = f"On {TERMS[order].name}, {helm.name} cannot turn, and is likely to run off the table."
        return replace(preview_order(self.world, helm), warning=warning)


def _order_in(answer: Answer) -> Order:
    return next((order for order in MOVEMENT_ORDERS if answer == Pick(order)), "")


def _warning(world: World, ship: str, course: Course) -> str:
    leaving = exit_of(world, course.path)
    if leaving and not is_delivery(world, ship, leaving[1]):
        return f"{name_of(world, ship)} will leave the table, and cannot come back."
    return ""


def to_move(world: World) -> list[str]:
    return [it for it in afloat(world, active_side(world)) if not world.has(it, Acted) and it not in grappled(world)]


def give_order(world: World, ship: str, order: Order) -> Procedure:
    if (yield from attempt(world, ship, order)) and order == "all-ahead-full":
        yield from declare_ram(world, ship)
        boost = INCHES_A_PIP * (yield from Total("Extra centimetres:", ORDERS_RULE, FOUR_D6))
        world.set(ship, replace(world.get(ship, Orders), boost=boost))
        yield Note(ORDERS_RULE, f"{name_of(world, ship)} gains {inches(boost)}")


def hold_course(world: World, ship: str) -> Procedure:
    if clings(world, ship):
        world.set(ship, Acted(), Way(0))
    else:
        yield from sail(world, ship, Helm(world, ship).straight(0))


class Movement(Activations):
    name = activity = "movement"
    prompt = "choose a ship to move"
    rule = RULE
    hint = "When you end the phase, any ship that has not moved goes straight on by the least that it may."

    def options(self, world: World) -> tuple[Sequence[Option], int]:
        options, waiting = [], to_move(world)
        for ship in afloat(world, active_side(world)):
            name, refusal = name_of(world, ship), None
            if ship in grappled(world):
                refusal = Refusal("fleet.base.boarding", f"{name} is grappled, and cannot move.")
            elif ship not in waiting:
                refusal = Refusal(RULE, f"{name} has moved.")
            options.append(Option(ship, name, pieces=(ship,), refusal=refusal))
        return options, len(waiting)

    def cannot_end(self, world: World) -> Refusal | None:
        width, depth = world.setup.scenario.table.size
        for ship in to_move(world):
            helm = Helm(world, ship)
            x, y = helm.start.at
            near_edge = min(x, y, width - x, depth - y) <= helm.gait.least
            if near_edge and not clings(world, ship) and _warning(world, ship, helm.straight(0)):
                return Refusal(EDGE_RULE, f"{helm.name} would run off the table, so move it yourself.")
        return None

    def activate(self, world: World, group: str) -> Procedure:
        while True:
            decision = Steer(world, group)
            answer = yield from decision
            if isinstance(answer, Route):
                course = decision.course(answer)
                assert isinstance(course, Course)
                yield from sail(world, group, course)
            elif order := _order_in(answer):
                yield from give_order(world, group, order)
                continue
            elif answer.option == STEADY:
                yield from hold_course(world, group)
            return


class Momentum(EachOnce):
    """Ships that their player has left unmoved."""

    name = "momentum"

    def due(self, world: World) -> Iterable[str]:
        return [ship for ship in afloat(world, active_side(world)) if not world.has(ship, Acted)]

    def run(self, world: World, entity: str) -> Procedure:
        if entity in grappled(world):
            world.set(entity, Way(0))
        else:
            yield from hold_course(world, entity)


class Drift(EachOnce):
    name = "drift"

    def due(self, world: World) -> Iterable[str]:
        return [hulk for hulk in world.having(Hulk, Placement) if side_of(world, hulk) == active_side(world)]

    def run(self, world: World, entity: str) -> Procedure:
        name, place = name_of(world, entity), world.get(entity, Placement)
        length = INCHES_A_PIP * (yield from Total(f"Drift of {name} in centimetres:", DAMAGE_RULE, FOUR_D6))
        end = step(place.at, place.facing, length)
        world.set(entity, Placement(end, place.facing))
        yield Note(
            DAMAGE_RULE, f"The hulk drifts {inches(length)}", cues=(Cue("glide", (place.at, end), piece=entity),)
        )
        if not on_table(world, end):
            world.drop(entity, Placement)
            yield Note(DAMAGE_RULE, f"The hulk of {name} is lost to sight")
            return
        markers.place_against(world, disc_of(world, entity), place.at)
        if world.get(entity, Hulk).blazing:
            yield from catastrophe(world, entity)
            yield from clear_wreckage(world)
