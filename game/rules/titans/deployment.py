"""Setting up: legal positions, deployment by the players, and the roll for first turn."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from game.engine.answers import Pick, Settings, Spot
from game.engine.components import Clock, Footprint, Placement, groups_of, name_of, side_of
from game.engine.decisions import Option, Place, Refusal
from game.engine.events import Note
from game.engine.overlays import Area, Ghost, Outline, Overlay
from game.engine.setup import SIDES, Problem
from game.engine.turns import EachOnce, Procedure, System
from game.engine.views import Preview
from game.engine.world import BATTLE, World
from game.geometry.formations import nearest_room
from game.geometry.plane import Point
from game.geometry.shapes import Shape, polygon
from game.rules.titans.army.muster import arrangement
from game.rules.titans.components import Undeployed
from game.rules.titans.models import centre_of, on_table, standing
from game.rules.titans.room import in_the_way, table_size
from game.rules.titans.switches import DEPLOY

RULE = "titans.deployment"
AS_SUGGESTED = "suggested"


def zone_of(world: World, side: int) -> Shape:
    left, top, right, bottom = world.setup.scenario.armies[side].zone
    return polygon(((left, top), (right, top), (right, bottom), (left, bottom)))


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


class Deploy(Place):
    mode = "position"

    def __init__(self, world: World, group: str) -> None:
        self.world, self.suggested = world, world.get(group, Undeployed)
        self.zone = zone_of(world, side_of(world, group))
        super().__init__(side_of(world, group), f"deploy {name_of(world, group)}", rule=RULE, subject=group)
        self.usual = self._room_near(self.suggested.at)
        self.exits = (Option(AS_SUGGESTED, "Place it for me"),)

    def places(self, answer: Spot) -> dict[str, Placement]:
        facing = self.suggested.facing if answer.facing is None else answer.facing
        return arrangement(self.world, self.subject, answer.at or self.suggested.at, facing)

    def aim(self, cursor: Point, piece: str | None, facing: float | None, settings: Settings) -> Spot:
        near = nearest_room(cursor, 0.5, lambda at: self.refuse(Spot(at, facing)) is None, 2)
        return Spot(near or cursor, self.suggested.facing if facing is None else facing)

    def refuse(self, answer: Spot) -> Refusal | None:
        if answer.at is None:
            return Refusal(RULE, "Give a place on the table.")
        return misplaced(self.world, self.subject, self.places(answer), self.zone)

    def guides(self, settings: Settings) -> tuple[Overlay, ...]:
        return (Area("reach", self.zone.polygon),)

    def foresee(self, answer: Spot) -> Preview:
        ghosts = tuple(Ghost(piece, place.at, place.facing) for piece, place in self.places(answer).items())
        return Preview(title=f"Deploy {name_of(self.world, self.subject)}", overlays=ghosts)

    def ideas(self) -> Sequence[Spot]:
        return [self.usual, self._room_near(self.zone.at)]

    def _room_near(self, at: Point) -> Spot:
        """In the zone if there is room left in it, and otherwise as near as there is."""
        reach = max(table_size(self.world))
        found = nearest_room(at, 1, lambda spot: self.refuse(Spot(spot)) is None, reach) or nearest_room(
            at, 1, lambda spot: misplaced(self.world, self.subject, self.places(Spot(spot))) is None, reach
        )
        return Spot(found or at, self.suggested.facing)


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
        return _deploy(world, min(waiting, key=lambda group: len(on_table(world, side_of(world, group)))))


def _deploy(world: World, group: str) -> Procedure:
    world.set(BATTLE, replace(world.the(Clock), side=side_of(world, group)))
    decision = Deploy(world, group)
    answer = yield from decision
    for piece, place in decision.places(decision.usual if isinstance(answer, Pick) else answer).items():
        world.set(piece, place)
    world.drop(group, Undeployed)
    yield Note(RULE, f"{name_of(world, group)} deploys")
