"""Setting up: what a scenario must get right, and deployment by the players."""

from collections.abc import Iterable, Iterator, Mapping

from game.content.errors import unknown
from game.engine.answers import Settings, Spot
from game.engine.components import Placement, side_of
from game.engine.decisions import Refusal
from game.engine.overlays import Outline
from game.engine.setup import Problem, Setup, Switch
from game.engine.turns import EachOnce, Procedure
from game.engine.world import World
from game.geometry.plane import Point
from game.geometry.shapes import Shape
from game.rules.common.components import Undeployed
from game.rules.common.deployment import Deploying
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


class Deploy(Deploying):
    rule = RULE

    def aim(self, cursor: Point, piece: str | None, facing: float | None, settings: Settings) -> Spot:
        """Ships may overlap, so the nearest point of the zone always has room."""
        at = cursor if self.zone.contains(cursor) else self.zone.nearest_edge(cursor)
        return super().aim(at, piece, facing, settings)

    def arranged(self, at: Point, facing: float) -> dict[str, Placement]:
        return {self.subject: Placement(at, facing)}

    def misplaced(self, places: Mapping[str, Placement], zone: Shape | None) -> Refusal | None:
        if zone is None or zone.touches(Shape(places[self.subject].at, 0)):
            return None
        return Refusal(RULE, f"The centre of {self.name} must be in its deployment zone.", (Outline("fault", zone),))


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
        return Deploy(world, entity).run()
