"""Setting up by the players, if they choose to: first the objectives, then the armies."""

from collections.abc import Mapping, Sequence

import shapely
from msgspec.structs import replace

from game.engine.answers import Settings, Spot
from game.engine.components import Clock, Objective, Placement, side_of, table_size
from game.engine.decisions import Option, Place, Refusal
from game.engine.events import Note
from game.engine.overlays import Area, Outline, Overlay
from game.engine.setup import SIDE_NAMES, SIDES, Switch
from game.engine.turns import EachOnce, Procedure, System
from game.engine.views import Preview
from game.engine.world import BATTLE, World
from game.geometry.plane import TOLERANCE, Point, distance, offset
from game.geometry.shapes import Shape
from game.rules.common.components import Undeployed
from game.rules.common.deployment import AS_SUGGESTED, Deploying
from game.rules.epic.components import Layout, ObjectivesToPlace
from game.rules.epic.movement.room import in_the_way, radius_of
from game.rules.epic.units import centre_of, from_home, home_point, on_ground, standing

RULE = "epic.deployment"
OBJECTIVES = Switch("objectives", "Players place the objectives", RULE)
DEPLOY = Switch("deploy", "Players deploy their own armies", RULE)
CONTROL, APART, EACH = 15, 30, 3
_GRID = 10


class ClearTable(EachOnce):
    name = "clear-table"

    def run(self, world: World, entity: str) -> Procedure:
        if OBJECTIVES.on(world.setup):
            for objective in world.having(Objective):
                world.delete(objective)
            world.set(BATTLE, ObjectivesToPlace(SIDES * EACH))
        for formation in (*on_ground(world, 0), *on_ground(world, 1)) if DEPLOY.on(world.setup) else ():
            places = {unit: world.get(unit, Placement) for unit in standing(world, formation)}
            (x, y), facing = centre_of(world, formation), next(iter(places.values())).facing
            shape = ((unit, offset((0, 0), -facing, (it.at[0] - x, it.at[1] - y))) for unit, it in places.items())
            world.set(formation, Undeployed((x, y), facing), Layout(tuple(shape)))
            for unit in places:
                world.drop(unit, Placement)
        yield from ()


class PlaceObjective(Place):
    def __init__(self, world: World, side: int, on_edge: bool) -> None:
        self.world, self.on_edge = world, on_edge
        self.others = [objective.area.at for _, objective in world.each(Objective)]
        hint = "" if on_edge else f"At least {APART}cm from their edge and from every other objective."
        where = "on your own edge" if on_edge else "in the enemy's half"
        super().__init__(side, f"place an objective {where}", rule=RULE, hint=hint)
        if not any(self.refuse(idea) is None for idea in self.ideas()):
            self.exits = (Option(AS_SUGGESTED, "There is no room"),)

    def aim(self, cursor: Point, piece: str | None, facing: float | None, settings: Settings) -> Spot:
        return Spot(home_point(self.world, self.player, cursor) if self.on_edge else cursor)

    def refuse(self, answer: Spot) -> Refusal | None:
        if answer.at is None or not Shape(answer.at, 0).inside(table_size(self.world)):
            return Refusal(RULE, "Give a place on the table.")
        own, theirs = (from_home(self.world, side, answer.at) for side in (self.player, 1 - self.player))
        if self.on_edge:
            return Refusal(RULE, "It must be on your own table edge.") if own > TOLERANCE else None
        if theirs >= own:
            return Refusal(RULE, "It must be in the enemy's half of the table.")
        if theirs < APART - TOLERANCE:
            return Refusal(RULE, f"It must be {APART}cm or more from the enemy's edge.")
        near = tuple(
            Outline("fault", Shape(at, APART)) for at in self.others if distance(at, answer.at) < APART - TOLERANCE
        )
        return Refusal(RULE, f"It must be {APART}cm or more from every other objective.", near) if near else None

    def guides(self, settings: Settings) -> tuple[Overlay, ...]:
        if self.on_edge:
            return ()
        world, size, enemy = self.world, table_size(self.world), 1 - self.player
        edge = shapely.MultiPoint([home_point(world, enemy, corner) for corner in ((0, 0), size)]).convex_hull
        half = edge.buffer(from_home(world, enemy, (size[0] / 2, size[1] / 2))).intersection(shapely.box(0, 0, *size))
        closed = shapely.union_all([edge.buffer(APART), *(Shape(at, APART).polygon for at in self.others)])
        return (Area("reach", half.difference(closed)),)

    def foresee(self, answer: Spot) -> Preview:
        return Preview(overlays=(Outline("template", Shape(answer.at, CONTROL)),) if answer.at else ())

    def ideas(self) -> Sequence[Spot]:
        """The most central first."""
        width, depth = table_size(self.world)
        grid = ((x, y) for x in range(0, int(width) + 1, _GRID) for y in range(0, int(depth) + 1, _GRID))
        spots = (
            self.aim(at, None, None, {}) for at in sorted(grid, key=lambda at: distance(at, (width / 2, depth / 2)))
        )
        return [Spot(at) for at in dict.fromkeys(spot.at for spot in spots if self.refuse(spot) is None)][:8]


class Deploy(Deploying):
    """The formation keeps the shape that the scenario gave it."""

    rule = RULE
    snap = (1, 6)

    def arranged(self, at: Point, facing: float) -> dict[str, Placement]:
        layout = self.world.get(self.subject, Layout)
        return {unit: Placement(offset(at, facing, place), facing) for unit, place in layout.units}

    def misplaced(self, places: Mapping[str, Placement], zone: Shape | None) -> Refusal | None:
        for unit, place in places.items():
            shape = Shape(place.at, radius_of(self.world, unit))
            if zone and not zone.covers(shape):
                return Refusal(
                    RULE, f"{self.name} must be wholly inside its deployment zone.", (Outline("fault", shape),)
                )
            if barrier := in_the_way(self.world, unit, shape):
                return Refusal(RULE, f"{self.name} cannot stand on {barrier.name}.", (Outline("fault", barrier.shape),))
        return None


class Deployment(System):
    """The sides take turns, Blue first: at objectives, and then at formations in the order of their lists."""

    name = "deployment"

    def process(self, world: World) -> Procedure | None:  # type: ignore[override]
        if (unplaced := world.find(BATTLE, ObjectivesToPlace)) and unplaced.sides:
            return _place_objective(world, unplaced.sides)
        waiting = sorted(world.having(Undeployed), key=lambda each: len(on_ground(world, side_of(world, each))))
        return _deploy(world, waiting[0]) if waiting else None


def _place_objective(world: World, sides: tuple[int, ...]) -> Procedure:
    side, number = sides[0], EACH * len(SIDES) - len(sides)
    world.set(BATTLE, replace(world.the(Clock), side=side))
    on_edge = number < len(SIDES)
    answer = yield from PlaceObjective(world, side, on_edge)
    world.set(BATTLE, ObjectivesToPlace(sides[1:]))
    if isinstance(answer, Spot) and answer.at:
        name = f"{SIDE_NAMES[side]} line" if on_edge else f"Objective {number - 1}"
        world.set(f"objective.{number:02}", Objective(name, Shape(answer.at, CONTROL)))
        yield Note(RULE, f"{SIDE_NAMES[side]} places an objective")


def _deploy(world: World, formation: str) -> Procedure:
    yield from Deploy(world, formation).run()
    world.drop(formation, Layout)
