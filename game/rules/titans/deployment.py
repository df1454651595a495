"""Setting up: legal positions, and deployment by the players."""

from collections.abc import Iterator, Mapping

from game.engine.components import Footprint, Placement, groups_of, name_of, side_of, table_size
from game.engine.decisions import Refusal
from game.engine.overlays import Outline
from game.engine.setup import SIDES, Problem
from game.engine.turns import EachOnce, Procedure, System
from game.engine.world import World
from game.geometry.plane import Point
from game.geometry.shapes import Shape
from game.rules.common.components import Undeployed
from game.rules.common.deployment import Deploying
from game.rules.titans.army.muster import arrangement
from game.rules.titans.models import centre_of, on_table, standing
from game.rules.titans.room import in_the_way
from game.rules.titans.switches import DEPLOY

RULE = "titans.deployment"


def misplaced(world: World, group: str, places: Mapping[str, Placement], zone: Shape | None = None) -> Refusal | None:
    name = name_of(world, group)
    for piece, place in places.items():
        base = world.get(piece, Footprint).placed(place.at, place.facing)
        if not base.inside(table_size(world)):
            return Refusal(RULE, f"{name} must be wholly on the table.", (Outline("fault", base),))
        if zone and not zone.covers(base):
            return Refusal(RULE, f"{name} must be wholly inside its deployment zone.", (Outline("fault", base),))
        if barrier := in_the_way(world, piece, base, places):
            return Refusal(RULE, f"{name} cannot stand on {barrier.name}.", (Outline("fault", barrier.shape),))
    return None


def position_problems(world: World) -> Iterator[Problem]:
    """A ready-made position may lie outside the zone, so that a scenario can start in mid-battle."""
    for side in SIDES:
        for number, group in enumerate(groups_of(world, side)):
            places = {piece: world.get(piece, Placement) for piece in standing(world, group)}
            if refusal := misplaced(world, group, places):
                yield Problem(("armies", side, "units", number, "at"), refusal.text.removesuffix("."), RULE)


class Deploy(Deploying):
    rule = RULE

    def arranged(self, at: Point, facing: float) -> dict[str, Placement]:
        return arrangement(self.world, self.subject, at, facing)

    def misplaced(self, places: Mapping[str, Placement], zone: Shape | None) -> Refusal | None:
        return misplaced(self.world, self.subject, places, zone)


class ClearTable(EachOnce):
    name = "clear-table"

    def run(self, world: World, entity: str) -> Procedure:
        for group in (*on_table(world, 0), *on_table(world, 1)) if DEPLOY.on(world.setup) else ():
            pieces = standing(world, group)
            world.set(group, Undeployed(centre_of(world, group), world.get(pieces[0], Placement).facing))
            for piece in pieces:
                world.drop(piece, Placement)
        yield from ()


class Deployment(System):
    """The sides take turns to set down one unit each, in the order of their army lists."""

    name = "deployment"

    def process(self, world: World) -> Procedure | None:  # type: ignore[override]
        waiting = world.having(Undeployed)
        if not waiting:
            return None
        return Deploy(world, min(waiting, key=lambda group: len(on_table(world, side_of(world, group))))).run()
