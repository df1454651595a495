"""Setting up: what a scenario must get right, and deployment by the players."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from game.content.errors import unknown
from game.engine.answers import Pick, Settings, Spot
from game.engine.components import Clock, Placement, name_of, side_of
from game.engine.decisions import Option, Place, Refusal
from game.engine.events import Note
from game.engine.overlays import Area, Ghost, Outline, Overlay
from game.engine.setup import Problem, Setup, Switch
from game.engine.turns import EachOnce, Procedure
from game.engine.views import Preview
from game.engine.world import BATTLE, World
from game.geometry.plane import Point
from game.geometry.shapes import Shape, polygon
from game.rules.fleet.components import Undeployed
from game.rules.fleet.ships import afloat

RULE = "fleet.deployment"
DEPLOY = Switch("deploy", "Players deploy their own fleets", RULE)


def problems(setup: Setup) -> Iterator[Problem]:
    scenario, ships = setup.scenario, setup.profiles.ships
    if scenario.objectives:
        yield Problem(("objectives",), "a fleet battle has no objectives; use the mission's `convoy_edge`")
    for side, army in enumerate(scenario.armies):
        for number, entry in enumerate(army.units):
            place = ("armies", side, "units", number)
            if entry.profile not in ships:
                yield Problem((*place, "profile"), unknown("ship", entry.profile, ships))
            elif entry.at is None:
                yield Problem(place, f"{entry.name} needs a place on the table, `at`", RULE)
            elif not Shape(entry.at, 0).inside(scenario.table.size):
                yield Problem((*place, "at"), f"{entry.name} must be on the table", RULE)


class Deploy(Place):
    mode = "position"

    def __init__(self, world: World, ship: str) -> None:
        super().__init__(
            side_of(world, ship),
            f"deploy {name_of(world, ship)}",
            rule=RULE,
            subject=ship,
            exits=[Option("suggested", "Place it for me")],
        )
        self.name, self.suggested = name_of(world, ship), world.get(ship, Undeployed)
        self.bounds = left, top, right, bottom = world.setup.scenario.armies[self.player].zone
        self.zone = polygon(((left, top), (right, top), (right, bottom), (left, bottom)))

    def aim(self, cursor: Point, piece: str | None, facing: float | None, settings: Settings) -> Spot:
        left, top, right, bottom = self.bounds
        at = max(left, min(right, cursor[0])), max(top, min(bottom, cursor[1]))
        return Spot(at, self.suggested.facing if facing is None else facing)

    def placement(self, answer: Spot) -> Placement:
        return Placement(
            answer.at or self.suggested.at, self.suggested.facing if answer.facing is None else answer.facing
        )

    def refuse(self, answer: Spot) -> Refusal | None:
        if answer.at and self.zone.touches(Shape(answer.at, 0)):
            return None
        return Refusal(
            RULE, f"The centre of {self.name} must be in its deployment zone.", (Outline("fault", self.zone),)
        )

    def guides(self, settings: Settings) -> tuple[Overlay, ...]:
        return (Area("reach", self.zone.polygon),)

    def foresee(self, answer: Spot) -> Preview:
        place = self.placement(answer)
        return Preview(title=f"Deploy {self.name}", overlays=(Ghost(self.subject, place.at, place.facing),))

    def ideas(self) -> Sequence[Spot]:
        return [self.aim(at, None, None, {}) for at in (self.suggested.at, self.zone.at)]


class ClearTable(EachOnce):
    name = "clear-table"

    def run(self, world: World, entity: str) -> Procedure:
        for ship in afloat(world) if DEPLOY.on(world.setup) else ():
            place = world.get(ship, Placement)
            world.set(ship, Undeployed(place.at, place.facing))
            world.drop(ship, Placement)
        yield from ()


class Deployment(EachOnce):
    """The sides take turns to set down one ship each, in the order of their lists."""

    name = "deployment"

    def due(self, world: World) -> Iterable[str]:
        return sorted(world.having(Undeployed), key=lambda ship: len(afloat(world, side_of(world, ship))))

    def run(self, world: World, entity: str) -> Procedure:
        world.set(BATTLE, replace(world.the(Clock), side=side_of(world, entity)))
        decision = Deploy(world, entity)
        answer = yield from decision
        world.set(entity, decision.placement(decision.ideas()[0] if isinstance(answer, Pick) else answer))
        world.drop(entity, Undeployed)
        yield Note(RULE, f"{decision.name} deploys")
