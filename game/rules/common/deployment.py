"""Deployment by the players: setting one group down in its side's zone."""

from collections.abc import Mapping, Sequence
from functools import cached_property

from msgspec.structs import replace

from game.engine.answers import Pick, Settings, Spot
from game.engine.components import Clock, Placement, name_of, side_of
from game.engine.decisions import Option, Place, Refusal
from game.engine.events import Note
from game.engine.overlays import Area, Ghost, Overlay
from game.engine.turns import Procedure
from game.engine.views import Preview
from game.engine.world import BATTLE, World
from game.geometry.formations import nearest_room
from game.geometry.plane import Point
from game.geometry.shapes import Shape, polygon
from game.rules.common.components import Undeployed

AS_SUGGESTED = "suggested"


def zone_of(world: World, side: int) -> Shape:
    left, top, right, bottom = world.setup.scenario.armies[side].zone
    return polygon(((left, top), (right, top), (right, bottom), (left, bottom)))


class Deploying(Place):
    """A rule set gives its `rule`, how an `Undeployed` group is `arranged` about a point, and what is `misplaced`."""

    mode = "position"
    snap: tuple[float, float] = (0.5, 2)  # a click looks for room in steps this long, this far away

    def __init__(self, world: World, group: str) -> None:
        self.world, self.name, self.suggested = world, name_of(world, group), world.get(group, Undeployed)
        exits = [Option(AS_SUGGESTED, "Place it for me")]
        super().__init__(side_of(world, group), f"deploy {self.name}", rule=self.rule, subject=group, exits=exits)
        self.zone = zone_of(world, self.player)

    def arranged(self, at: Point, facing: float) -> dict[str, Placement]:
        raise NotImplementedError

    def misplaced(self, places: Mapping[str, Placement], zone: Shape | None) -> Refusal | None:
        raise NotImplementedError

    def places(self, answer: Spot) -> dict[str, Placement]:
        facing = self.suggested.facing if answer.facing is None else answer.facing
        return self.arranged(answer.at or self.suggested.at, facing)

    def aim(self, cursor: Point, piece: str | None, facing: float | None, settings: Settings) -> Spot:
        near = nearest_room(cursor, self.snap[0], lambda at: self.refuse(Spot(at, facing)) is None, self.snap[1])
        return Spot(near or cursor, self.suggested.facing if facing is None else facing)

    def refuse(self, answer: Spot) -> Refusal | None:
        if answer.at is None:
            return Refusal(self.rule, "Give a place on the table.")
        return self.misplaced(self.places(answer), self.zone)

    def guides(self, settings: Settings) -> tuple[Overlay, ...]:
        return (Area("reach", self.zone.polygon),)

    def foresee(self, answer: Spot) -> Preview:
        ghosts = tuple(Ghost(piece, place.at, place.facing) for piece, place in self.places(answer).items())
        return Preview(title=f"Deploy {self.name}", overlays=ghosts)

    def ideas(self) -> Sequence[Spot]:
        return [self.usual, self._room_near(self.zone.at)]

    @cached_property
    def usual(self) -> Spot:
        wish = self.suggested.at
        return self._room_near(wish if self.zone.contains(wish) else self.zone.nearest_edge(wish))

    def run(self) -> Procedure:
        """Ask, and set the group down."""
        self.world.set(BATTLE, replace(self.world.the(Clock), side=self.player))
        answer = yield from self
        for piece, place in self.places(self.usual if isinstance(answer, Pick) else answer).items():
            self.world.set(piece, place)
        yield Note(self.rule, f"{self.name} deploys")
        self.world.drop(self.subject, Undeployed)

    def _room_near(self, wish: Point) -> Spot:
        """In the zone if there is room left in it, and otherwise as near as there is."""
        reach = max(self.world.setup.scenario.table.size)

        def room(zone: Shape | None) -> Point | None:
            return nearest_room(wish, 1, lambda at: self.misplaced(self.places(Spot(at)), zone) is None, reach)

        return Spot(room(self.zone) or room(None) or wish, self.suggested.facing)
