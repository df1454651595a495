"""The small frozen values that attacks work on, so that the referee, the odds and the bots share one set of rules."""

from msgspec import Struct

from game.dice.rolls import Request
from game.engine.components import Placement, name_of, side_of
from game.engine.world import World
from game.geometry.plane import Point
from game.geometry.shapes import Shape
from game.rules.fleet import markers
from game.rules.fleet.components import Drained, Hull, Order, Torpedoes
from game.rules.fleet.profiles import Register, ShipProfile
from game.rules.fleet.ships import disc_of, order_of, profile_of, register, shield_rating

# To a gun, a salvo is a target that any 6 destroys.
_ORDNANCE = ShipProfile(
    name="Torpedoes", fleet="None", ship_class="escort", points=0, hits=1, speed=0, turn=1, armour=6, art=""
)


class Condition(Struct, frozen=True):
    hull: Hull
    markers: int = 0  # touching its base
    drained: int = 0  # of its own bubble
    order: Order = ""


class Victim(Struct, frozen=True):
    id: str
    name: str
    side: int
    profile: ShipProfile
    base: Shape
    facing: float
    start: Condition
    tables: Register

    @property
    def is_ordnance(self) -> bool:
        return self.profile is _ORDNANCE

    def shields_up(self, condition: Condition) -> int:
        return max(0, shield_rating(self.profile, condition.hull) - condition.markers)


class Scene(Struct, frozen=True):
    """All that an attack has changed so far."""

    changed: tuple[tuple[str, Condition], ...] = ()
    called_off: bool = False

    def of(self, victim: Victim) -> Condition:
        for piece, condition in self.changed:
            if piece == victim.id:
                return condition
        return victim.start

    def having(self, victim: Victim, condition: Condition) -> "Scene":
        others = (pair for pair in self.changed if pair[0] != victim.id)
        return Scene(tuple(sorted((*others, (victim.id, condition)), key=lambda pair: pair[0])))


class Threat(Request[bool | None], frozen=True):
    """Dice are about to be rolled against a ship. The referee replies whether it has braced; the odds do not reply."""

    ship: str
    danger: float


class Harmed(Request[None], frozen=True):
    """Tells the referee to change the table. New blast markers go on the side towards `source`."""

    victim: Victim
    before: Condition
    after: Condition
    source: Point


class Spent(Request[None], frozen=True):
    """Tells the referee that a cannon's barrel has fired."""

    barrel: str
    jammed: bool


def victim_of(world: World, piece: str) -> Victim:
    if world.has(piece, Torpedoes):
        profile, start = _ORDNANCE, Condition(Hull(1), markers.touching(world, piece))
    else:
        profile, drained = profile_of(world, piece), world.find(piece, Drained) or Drained(0)
        start = Condition(
            world.get(piece, Hull), markers.touching(world, piece), drained.points, order_of(world, piece)
        )
    base, facing = disc_of(world, piece), world.get(piece, Placement).facing
    return Victim(piece, name_of(world, piece), side_of(world, piece), profile, base, facing, start, register(world))
