"""Boarding and leaving transports."""

from collections.abc import Sequence

from game.engine.answers import Pick, Settings, Spot
from game.engine.components import Footprint, Placement, base_of, name_of, side_of
from game.engine.decisions import Option, Place, Refusal
from game.engine.events import Note
from game.engine.overlays import Area, Ghost, Overlay
from game.engine.turns import Procedure
from game.engine.views import Preview
from game.engine.world import World
from game.geometry.formations import clumps, huddle
from game.geometry.plane import Point, bearing, distance, step
from game.geometry.shapes import Shape
from game.rules.common.coherency import COHERENCY
from game.rules.common.components import Acted
from game.rules.common.wording import inches
from game.rules.titans.army.limits import seats
from game.rules.titans.components import Aboard, Band, Motion, Moved
from game.rules.titans.contact import is_engaged
from game.rules.titans.models import enemy_bases, on_table, passengers, profile_of, squad_profile, standing
from game.rules.titans.profiles import VehicleProfile
from game.rules.titans.room import facing_after, glides, may_stand, too_near, walk_to
from game.rules.titans.shooting.overwatch import offer_overwatch
from game.rules.titans.terrain import terrain_for

RULE = "titans.base.transports"
BOARD = "board:"
STAY_ABOARD = "stay"


def too_fast(world: World, transport: str) -> Refusal | None:
    """Troops get in or out before their transport moves, or after a Slow move."""
    if world.has(transport, Moved) and world.get(transport, Motion).band > Band.SLOW:
        return Refusal(RULE, f"{name_of(world, transport)} has moved faster than Slow speed this turn.")
    return None


def boarding_options(world: World, squad: str) -> list[Option]:
    """An exit for each transport that is nearly within reach."""
    options, profile = [], squad_profile(world, squad)
    models = [base_of(world, piece) for piece in standing(world, squad)]
    for vehicle in () if is_engaged(world, squad) else on_table(world, side_of(world, squad)):
        carrier = profile_of(world, vehicle)
        if not isinstance(carrier, VehicleProfile) or not carrier.capacity:
            continue
        gaps, name = list(map(base_of(world, vehicle).gap, models)), name_of(world, vehicle)
        taken = sum(
            seats(squad_profile(world, g), len(world.get(g, Aboard).pieces)) for g in passengers(world, vehicle)
        )
        refusal = too_fast(world, vehicle)
        if taken + seats(profile, len(models)) > carrier.capacity:
            refusal = Refusal(RULE, f"{name} has room for {carrier.capacity - taken} more.")
        elif max(gaps) > profile.move:
            refusal = Refusal(RULE, f"Every model must be within {inches(profile.move)} of {name}.")
        if min(gaps) <= profile.move:
            options.append(Option(BOARD + vehicle, f"Board {name}", refusal=refusal))
    return options


def board(world: World, squad: str, transport: str) -> Procedure:
    pieces, door = standing(world, squad), world.get(transport, Placement).at
    cues = glides({piece: (world.get(piece, Placement).at, door) for piece in pieces})
    for piece in pieces:
        world.drop(piece, Placement)
    world.set(squad, Aboard(transport, pieces), Acted(), Moved("walk"))
    yield Note(RULE, f"{name_of(world, squad)} boards {name_of(world, transport)}", "action", cues)


class Disembark(Place):
    """The squad gathers around the spot, each model within its Move of the hull."""

    mode = "position"

    def __init__(self, world: World, squad: str) -> None:
        self.world, self.aboard = world, world.get(squad, Aboard)
        self.hull, self.move = base_of(world, self.aboard.transport), squad_profile(world, squad).move
        self.radius = world.get(self.aboard.pieces[0], Footprint).width / 2
        prompt = f"place {name_of(world, squad)} outside {name_of(world, self.aboard.transport)}"
        super().__init__(
            side_of(world, squad), prompt, rule=RULE, subject=squad, exits=[Option(STAY_ABOARD, "Stay aboard")]
        )

    def spots(self, at: Point) -> list[Point]:
        enemies = [
            base for base in enemy_bases(self.world, self.subject).values() if base.within(self.hull, self.move + 2)
        ]
        walls = terrain_for(self.world, self.aboard.pieces[0], "impassable")

        def fits(spot: Point) -> bool:
            base = Shape(spot, self.radius)
            near = self.hull.distance_to(spot) <= self.move and not too_near(enemies)(base)
            walled_off = any(wall.shape.obstructs(self.hull.at, spot, 0) for wall in walls)
            return near and not walled_off and may_stand(self.world, self.aboard.pieces[0], base)

        return huddle(at, len(self.aboard.pieces), 2 * self.radius + 0.3, fits, rings=3)

    def aim(self, cursor: Point, piece: str | None, facing: float | None, settings: Settings) -> Spot:
        edge = self.hull.nearest_edge(cursor)
        outwards = bearing(cursor, edge) if self.hull.contains(cursor) else bearing(edge, cursor)
        return Spot(step(edge, outwards, self.move / 2), facing)

    def refuse(self, answer: Spot) -> Refusal | None:
        bases = [Shape(spot, self.radius) for spot in self.spots(answer.at)] if answer.at else []
        if len(bases) < len(self.aboard.pieces) or len(clumps(bases, COHERENCY)) > 1:
            return Refusal(RULE, f"There is no room there for the whole squad within {inches(self.move)} of the hull.")
        return None

    def guides(self, settings: Settings) -> tuple[Overlay, ...]:
        return (Area("reach", self.hull.grown(self.move)),)

    def foresee(self, answer: Spot) -> Preview:
        spots = self.spots(answer.at) if answer.at else []
        marks = tuple(
            Ghost(piece, spot, facing_after(self.world, piece, spot, answer.facing))
            for piece, spot in zip(self.aboard.pieces, spots, strict=False)
        )
        return Preview(title=f"{name_of(self.world, self.subject)} disembarks", overlays=marks)

    def ideas(self) -> Sequence[Spot]:
        return [self.aim(step(self.hull.at, angle, 20), None, None, {}) for angle in range(0, 360, 60)]


def disembark(world: World, squad: str) -> Procedure:
    decision = Disembark(world, squad)
    answer = yield from decision
    world.set(squad, Acted())
    if isinstance(answer, Pick) or answer.at is None:
        return
    door = decision.hull.at
    walks = {piece: (door, spot) for piece, spot in zip(decision.aboard.pieces, decision.spots(answer.at), strict=True)}
    for piece in walks:
        world.set(piece, Placement(door), Motion(distance=distance(*walks[piece])))
    world.drop(squad, Aboard)
    world.set(squad, Moved("walk"))
    yield Note(RULE, f"{name_of(world, squad)} disembarks", "action", walk_to(world, walks, answer.facing))
    yield from offer_overwatch(world, squad, walks)
