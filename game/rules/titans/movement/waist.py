"""Twisting at the waist, and falling over because of it."""

from collections.abc import Sequence

from msgspec.structs import replace

from game.engine.answers import Pick, Settings, Spot
from game.engine.components import Placement, active_side, base_of, name_of, side_of
from game.engine.decisions import Option, Place, Refusal
from game.engine.events import Note
from game.engine.overlays import Ghost, Overlay, Tag, Trail
from game.engine.turns import EachOnce, Procedure
from game.engine.views import Line, Preview
from game.engine.world import World
from game.geometry.plane import TOLERANCE, Point, bearing, step, turn
from game.rules.titans.components import Band, Damage, Motion, Stricken, Twisted, Waist, WaistSet
from game.rules.titans.impairments import effects
from game.rules.titans.models import body_facing, on_table
from game.rules.titans.movement.outlook import outlook
from game.rules.titans.movement.speeds import LEG_ARC, beyond_legs, is_locked

RULE = "titans.waist.twist"
MOST_TWIST = 90
KEEP = "keep"
_SNAP = 4


class Twist(Place):
    """The answer's facing is the body's new bearing on the table."""

    mode = "facing"

    def __init__(self, world: World, titan: str) -> None:
        self.world, self.place, self.body = world, world.get(titan, Placement), body_facing(world, titan)
        super().__init__(
            side_of(world, titan),
            f"twist {name_of(world, titan)} at the waist",
            rule=RULE,
            hint="Any twist is -1 to hit this turn.",
            subject=titan,
            exits=[Option(KEEP, "No twist", warning=self._warning(titan, self.body))],
        )

    def aim(self, cursor: Point, piece: str | None, facing: float | None, settings: Settings) -> Spot:
        wanted = bearing(self.place.at, cursor) if facing is None else facing
        stops = (self.body, *(self.place.facing + off for off in (0, LEG_ARC, -LEG_ARC)))
        wanted = next((stop for stop in stops if abs(turn(stop, wanted)) <= _SNAP), wanted)
        return Spot(facing=turn(0, self.body + max(-MOST_TWIST, min(MOST_TWIST, turn(self.body, wanted)))))

    def refuse(self, answer: Spot) -> Refusal | None:
        if answer.facing is None:
            return Refusal(RULE, "Give the body's new facing.")
        angle = abs(turn(self.body, answer.facing))
        if angle > MOST_TWIST + TOLERANCE:
            return Refusal(RULE, f"The waist turns {MOST_TWIST}° at most in one turn, not {angle:.0f}°.")
        return None

    def guides(self, settings: Settings) -> tuple[Overlay, ...]:
        at, length = self.place.at, 2.2 * base_of(self.world, self.subject).radius
        left, right = (step(at, self.place.facing + side * LEG_ARC, length) for side in (-1, 1))
        return Trail("route", (left, at, right)), Tag("route", step(at, self.place.facing, length), "legs' front arc")

    def foresee(self, answer: Spot) -> Preview:
        body = self.body if answer.facing is None else answer.facing
        twist = turn(self.place.facing, body)
        seen, arcs = outlook(self.world, self.subject, self.place, twist)
        lines = [Line("Off the legs", f"{abs(twist):.0f}°", RULE)]
        lines += [Line("Its shots this turn", "-1", RULE)] * (abs(turn(self.body, body)) > TOLERANCE)
        lines += [Line("It cannot move until it twists back", "", "titans.waist.locked")] * beyond_legs(twist)
        return Preview(
            title=f"{name_of(self.world, self.subject)} twists",
            lines=(*lines, *seen),
            overlays=(*arcs, Ghost(self.subject, self.place.at, self.place.facing, twist)),
            warning=self._warning(self.subject, body),
        )

    def ideas(self) -> Sequence[Spot]:
        return [Spot(facing=self.place.facing + off) for off in (0, 30, -30, 80, -80)]

    def _warning(self, titan: str, body: float) -> str:
        band = self.world.get(titan, Motion).band
        if band < Band.COMBAT or not beyond_legs(turn(self.place.facing, body)):
            return ""
        name = name_of(self.world, titan)
        return f"{name} is at {band.name.title()} speed and cannot stop. Twisted this far, it will fall next turn."


def cannot_twist(world: World, titan: str) -> Refusal | None:
    name = name_of(world, titan)
    if not world.has(titan, Waist):
        return Refusal(RULE, f"{name} has no waist to twist.")
    if world.has(titan, WaistSet):
        return Refusal(RULE, f"{name} has moved and set its waist for this turn.")
    if locked := next((effect for effect in effects(world, titan) if effect.waist_locked), None):
        return Refusal("titans.damage.effects", f"{name} cannot twist: {locked.name.lower()}.")
    return None


def twist_waist(world: World, titan: str) -> Procedure:
    decision = Twist(world, titan)
    answer = yield from decision
    world.set(titan, WaistSet())
    if isinstance(answer, Pick) or answer.facing is None or abs(turn(decision.body, answer.facing)) <= TOLERANCE:
        return
    world.set(titan, Waist(turn(decision.place.facing, answer.facing)), Twisted())
    yield Note(RULE, f"{name_of(world, titan)} twists {abs(turn(decision.body, answer.facing)):.0f}°", "action")


class Falls(EachOnce):
    name = "falls"

    def run(self, world: World, entity: str) -> Procedure:
        for titan in on_table(world, active_side(world)):
            if is_locked(world, titan) and world.get(titan, Motion).band >= Band.COMBAT:
                world.set(titan, replace(world.get(titan, Damage), fate="falls"), Stricken())
                yield Note("titans.waist.fall", f"{name_of(world, titan)} strides on, twisted sideways", "action")
