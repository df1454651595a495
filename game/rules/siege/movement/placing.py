"""Setting a whole unit down in an area: deploying, arriving, disembarking, and coming down from a wall."""

from collections.abc import Sequence

import shapely
from msgspec import Struct
from shapely.geometry.base import BaseGeometry

from game.engine.answers import Settings, Spot
from game.engine.components import Footprint, Placement, name_of, side_of
from game.engine.decisions import Dial, Option, Place, Refusal
from game.engine.overlays import Area, Ghost, Outline, Overlay
from game.engine.views import Line, Preview
from game.engine.world import World
from game.geometry.plane import Point, bearing, distance, step, turn
from game.geometry.shapes import Shape
from game.rules.siege.components import DEFENDER
from game.rules.siege.fortress.layout import area as fortress_area
from game.rules.siege.models import living
from game.rules.siege.movement.room import Places, going, lay_out

_IDEAS = 5
_SNAPS = (0.15, 0.8, 1.8)  # how far from the cursor to look for room


class Way(Struct, frozen=True):
    """One way to set a unit down. Every model's centre must be in `area`, and `limit` says so.

    If it `strays`, the spot is only where it aims, and there need be no room. The unit faces within `turn` degrees of
    straight ahead.
    """

    id: str
    label: str
    rule: str
    area: BaseGeometry
    limit: str
    strays: bool = False
    turn: float = 180


def table_of(world: World) -> BaseGeometry:
    return shapely.box(0, 0, *world.setup.scenario.table.size)


def forward(world: World, side: int) -> float:
    """The way that a side faces: towards the fortress, or out of it."""
    width, depth = world.setup.scenario.table.size
    inward = round(bearing((width / 2, depth / 2), fortress_area(world).at) / 90) * 90
    return (inward + 180 * (side == DEFENDER)) % 360


class SetDown(Place):
    mode = "position"

    def __init__(
        self, world: World, group: str, verb: str, ways: Sequence[Way], exits: Sequence[Option], *dials: Dial
    ) -> None:
        self.world, self.name, self.ways = world, name_of(world, group), {way.id: way for way in ways}
        self._plans: dict[str, Places | Refusal] = {}
        for way in ways:
            shapely.prepare(way.area)
        choice = [Dial("way", "How", tuple(Option(way.id, way.label) for way in ways))] * (len(ways) > 1)
        side, prompt = side_of(world, group), f"{verb} {self.name}"
        super().__init__(side, prompt, rule=ways[0].rule, subject=group, exits=exits, dials=[*choice, *dials])

    def way(self, settings: Settings) -> Way:
        return self.ways[self.setting(settings, "way") or next(iter(self.ways))]

    def facing(self, answer: Spot) -> float:
        return forward(self.world, self.player) if answer.facing is None else answer.facing

    def plan(self, answer: Spot) -> Places | Refusal:
        if (key := repr(answer)) not in self._plans:
            self._plans[key] = self._judge(answer)
        return self._plans[key]

    def _judge(self, answer: Spot) -> Places | Refusal:
        way, at = self.way(answer.settings), answer.at
        if at is None or not shapely.intersects_xy(way.area, *at):
            return Refusal(way.rule, way.limit)
        if abs(turn(forward(self.world, self.player), self.facing(answer))) > way.turn:
            return Refusal(way.rule, f"{self.name} must face away from the edge that it came from.")
        if way.strays:
            return {living(self.world, self.subject)[0]: Placement(at, self.facing(answer))}
        room = going(self.world, self.subject, at, 9)
        places = lay_out(self.world, self.subject, at, self.facing(answer), room, way.area)
        text = f'There is no room for {self.name} there, 1" clear of the enemy.'
        return places or Refusal(way.rule, text, (Outline("fault", Shape(at, 1.5)),))

    def refuse(self, answer: Spot) -> Refusal | None:
        plan = self.plan(answer)
        return plan if isinstance(plan, Refusal) else None

    def aim(self, cursor: Point, piece: str | None, facing: float | None, settings: Settings) -> Spot | None:
        area = self.way(settings).area
        if not area.is_empty and not shapely.intersects_xy(area, *cursor):
            x, y = shapely.shortest_line(area, shapely.Point(cursor)).coords[0]
            cursor = step((x, y), bearing(cursor, (x, y)), 0.05)
        nearby = (step(cursor, heading, gap) for gap in _SNAPS for heading in range(0, 360, 60))
        spots = [Spot(at, facing, settings=dict(settings)) for at in (cursor, *nearby)]
        return next((spot for spot in spots if self.refuse(spot) is None), spots[0])

    def guides(self, settings: Settings) -> tuple[Overlay, ...]:
        return (Area("reach", self.way(settings).area),)

    def foresee(self, answer: Spot) -> Preview:
        plan, way = self.plan(answer), self.way(answer.settings)
        if answer.at is None:
            return Preview()
        if isinstance(plan, Refusal):
            plan = {living(self.world, self.subject)[0]: Placement(answer.at, self.facing(answer))}
        marks: list[Overlay] = [Ghost(piece, place.at, place.facing) for piece, place in plan.items()]
        marks += [Outline("scatter", Shape(answer.at, 12))] * way.strays
        lines = (Line(way.label, 'scatters 2D6"' if way.strays else "", way.rule),)
        return Preview(title=self.name, lines=lines, overlays=tuple(marks))

    def spots(self, way: Way, towards: Point) -> list[Spot]:
        """Spots all over a way's area, nearest to a point first."""
        if way.area.is_empty:
            return []
        left, top, right, bottom = way.area.bounds
        size = self.world.get(living(self.world, self.subject)[0], Footprint)
        gap = max(1.5, size.width / 2, (way.area.area / 150) ** 0.5)
        across, down = max(1, round((right - left) / gap)), max(1, round((bottom - top) / gap))
        grid = [
            (left + (right - left) * (i + 0.5) / across, top + (bottom - top) * (j + 0.5) / down)
            for i in range(across)
            for j in range(down)
        ]
        inside = [at for at, held in zip(grid, shapely.intersects_xy(way.area, grid), strict=True) if held]
        settings = {"way": way.id} if len(self.ways) > 1 else {}
        return [Spot(at, settings=settings) for at in sorted(inside, key=lambda at: distance(at, towards))]

    def first_room(self) -> Spot | None:
        """A spot where the unit fits, if there is any."""
        spots = (spot for way in self.ways.values() for spot in self.spots(way, fortress_area(self.world).at))
        return next((spot for spot in spots if self.refuse(spot) is None), None)

    def ideas(self) -> Sequence[Spot]:
        spread = [self.spots(way, fortress_area(self.world).at) for way in self.ways.values()]
        ideas = [spot for spots in spread for spot in spots[:: 1 + len(spots) // _IDEAS]]
        return ideas if self.exits else [*ideas, *filter(None, [self.first_room()])]
