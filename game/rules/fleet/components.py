"""The state of ships, hulks, torpedoes and blast markers."""

from typing import ClassVar, Literal

from game.engine.world import Component, Span
from game.geometry.plane import Point

Order = Literal["", "all-ahead-full", "new-heading", "burn-retros", "lock-on", "reload", "brace"]


class Ship(Component, frozen=True, tag="fleet.ship"):
    profile: str
    marines: bool = False


class Leadership(Component, frozen=True, tag="fleet.leadership"):
    value: int


class Hull(Component, frozen=True, tag="fleet.hull"):
    """The hits that it has left, and its critical damage, oldest first."""

    hits: int
    faults: tuple[str, ...] = ()


class Orders(Component, frozen=True, tag="fleet.orders"):
    """`given` counts player turns. `boost` is what All Ahead Full adds to the move."""

    order: Order
    given: int
    boost: float = 0


class Way(Component, frozen=True, tag="fleet.way"):
    """How far its last move took it."""

    length: float


class EmptyTubes(Component, frozen=True, tag="fleet.empty-tubes"):
    """The torpedo weapons that are empty."""

    empty: tuple[str, ...]


class Reloading(Component, frozen=True, tag="fleet.reloading"):
    """Each barrel that has fired, the player turn from which it is ready, and whether it jammed."""

    barrels: tuple[tuple[str, int, bool], ...]


class Drained(Component, frozen=True, tag="fleet.drained"):
    """The damage that its bubble has taken."""

    lasts: ClassVar[Span] = "turn"
    points: int


class Holding(Component, frozen=True, tag="fleet.holding"):
    """A Kraken's jaws are in this victim, since that player turn."""

    victim: str
    since: int


class Boarding(Component, frozen=True, tag="fleet.boarding"):
    target: str
    grappled: bool = False


class Ramming(Component, frozen=True, tag="fleet.ramming"):
    lasts: ClassVar[Span] = "phase"
    target: str


class OrderTested(Component, frozen=True, tag="fleet.order-tested"):
    """It has had its one test for a special order."""

    lasts: ClassVar[Span] = "phase"


class CommandLost(Component, frozen=True, tag="fleet.command-lost"):
    """On the battle: this ship failed its test, which ends its fleet's special orders."""

    lasts: ClassVar[Span] = "phase"
    ship: str


class Firing(Component, frozen=True, tag="fleet.firing"):
    """On the battle: the ship that is part of the way through its guns."""

    lasts: ClassVar[Span] = "phase"
    ship: str


class Fired(Component, frozen=True, tag="fleet.fired"):
    lasts: ClassVar[Span] = "phase"
    guns: tuple[str, ...]


class Discipline(Component, frozen=True, tag="fleet.discipline"):
    """The result of its test to ignore the nearest enemy."""

    lasts: ClassVar[Span] = "phase"
    passed: bool


class FailedBrace(Component, frozen=True, tag="fleet.failed-brace"):
    """The attackers against which it has failed to brace."""

    lasts: ClassVar[Span] = "phase"
    attackers: tuple[str, ...]


class Hulk(Component, frozen=True, tag="fleet.hulk"):
    blazing: bool = False


class Lost(Component, frozen=True, tag="fleet.lost"):
    """It is out of the battle."""

    how: Literal["destroyed", "disengaged", "delivered"]


class Torpedoes(Component, frozen=True, tag="fleet.torpedoes"):
    """`passing` are the ships and fields that it has met and is not yet clear of."""

    strength: int
    speed: float
    passing: tuple[str, ...] = ()
    launcher: str = ""


class BlastMarker(Component, frozen=True, tag="fleet.blast-marker"):
    at: Point
