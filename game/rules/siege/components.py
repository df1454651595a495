"""The state of a siege."""

from typing import ClassVar, Literal

from game.engine.components import Placement
from game.engine.world import Component, Span
from game.geometry.plane import Point
from game.geometry.shapes import Shape

ATTACKER, DEFENDER = 0, 1
Level = Literal["inside", "top"]
SectionKind = Literal["wall", "tower", "gate"]
Fate = Literal["", "explodes", "crashes", "removed"]


class Figure(Component, frozen=True, tag="siege.figure"):
    """On a piece: its model's profile and what it carries."""

    model: str
    weapons: tuple[str, ...]
    art: str
    shields: int = 0


class Company(Component, frozen=True, tag="siege.company"):
    """On every unit. Fortress sections are groups but not units. A `scored` unit has been destroyed once already."""

    profile: str
    points: int
    troops: bool = False
    warlord: str = ""
    scored: bool = False


class Damage(Component, frozen=True, tag="siege.damage"):
    """`lost` counts wounds or hull points, and `guns_lost` holds places in the figure's weapons."""

    lost: int = 0
    shields_down: int = 0
    armour_lost: int = 0
    immobile: bool = False
    guns_lost: tuple[int, ...] = ()
    fate: Fate = ""


class Stricken(Component, frozen=True, tag="siege.stricken"):
    """On a hull or a section that is about to fall, or on a unit that has lost its last model."""

    by_building: bool = False


class Destroyed(Component, frozen=True, tag="siege.destroyed"):
    pass


class Wreck(Component, frozen=True, tag="siege.wreck"):
    art: str


class Section(Component, frozen=True, tag="siege.section"):
    """`facing` points out of the fortress. `keyholes` is the number on each floor of a wall."""

    kind: SectionKind
    shape: Shape
    facing: float
    length: float
    thickness: float
    height: float
    keyholes: int = 0
    battlement: bool = False
    open: bool = False
    forced: bool = False
    fallen: bool = False


class Post(Component, frozen=True, tag="siege.post"):
    """On a unit that is inside a section or on top of it."""

    section: str
    level: Level


class Aboard(Component, frozen=True, tag="siege.aboard"):
    transport: str


class Reserve(Component, frozen=True, tag="siege.reserve"):
    """`due` is the turn from which it arrives without a roll. A squad that follows a `drill` waits for its tunnel."""

    due: int = 0
    returning: bool = False
    drill: str = ""


class Concealed(Component, frozen=True, tag="siege.concealed"):
    """On a piece: where the scenario puts it, while the other side deploys."""

    place: Placement


class Tunnel(Component, frozen=True, tag="siege.tunnel"):
    """`used` is the last turn in which anything came out of it."""

    at: Point
    used: int


class Generator(Component, frozen=True, tag="siege.generator"):
    shape: Shape
    cut: bool = False


class Night(Component, frozen=True, tag="siege.night"):
    last_round: int


class FirstBlood(Component, frozen=True, tag="siege.first-blood"):
    pass


class Statuses(Component, frozen=True, tag="siege.statuses"):
    """What hinders a unit, each with the last player turn in which it does."""

    until: tuple[tuple[str, int], ...]


class Wary(Component, frozen=True, tag="siege.wary"):
    """A standing order to go to ground when that would improve the unit's save."""


class Zooming(Component, frozen=True, tag="siege.zooming"):
    pass


class Fleeing(Component, frozen=True, tag="siege.fleeing"):
    pass


class Locked(Component, frozen=True, tag="siege.locked"):
    foes: tuple[str, ...]


class Grinding(Component, frozen=True, tag="siege.grinding"):
    target: str
    turns: int = 0


class Losses(Component, frozen=True, tag="siege.losses"):
    """Models lost in this phase, outside close combat."""

    lasts: ClassVar[Span] = "phase"
    count: int


class Moved(Component, frozen=True, tag="siege.moved"):
    lasts: ClassVar[Span] = "turn"
    distance: float
    mode: str = "move"


class Arrived(Component, frozen=True, tag="siege.arrived"):
    lasts: ClassVar[Span] = "turn"
    way: str


class Fired(Component, frozen=True, tag="siege.fired"):
    """The places, among a Titan's weapons, of those that it has fired."""

    lasts: ClassVar[Span] = "turn"
    guns: tuple[int, ...] = ()


class NoCharge(Component, frozen=True, tag="siege.no-charge"):
    lasts: ClassVar[Span] = "turn"
    rule: str
    reason: str


class Charged(Component, frozen=True, tag="siege.charged"):
    lasts: ClassVar[Span] = "turn"
    slowed: bool = False


class LeftFlyer(Component, frozen=True, tag="siege.left-flyer"):
    """It disembarked from a flyer within the fortress."""

    lasts: ClassVar[Span] = "turn"


class Landed(Component, frozen=True, tag="siege.landed"):
    """On an attacking flyer that has come to hover within the fortress."""

    lasts: ClassVar[Span] = "turn"


class HatchesOpened(Component, frozen=True, tag="siege.hatches-opened"):
    """On a transport that troops have entered or left. A flyer must then go on hovering."""

    lasts: ClassVar[Span] = "turn"


class FiredAt(Component, frozen=True, tag="siege.fired-at"):
    """What a unit has fired at, and so all that it may charge."""

    lasts: ClassVar[Span] = "turn"
    groups: tuple[str, ...] = ()


class Overwatched(Component, frozen=True, tag="siege.overwatched"):
    lasts: ClassVar[Span] = "turn"


class GateWorked(Component, frozen=True, tag="siege.gate-worked"):
    """On a gate that has opened or closed."""

    lasts: ClassVar[Span] = "turn"


class GateFired(Component, frozen=True, tag="siege.gate-fired"):
    """On a gate that has had its chance to fire."""

    lasts: ClassVar[Span] = "turn"


class Fought(Component, frozen=True, tag="siege.fought"):
    lasts: ClassVar[Span] = "phase"


class Victorious(Component, frozen=True, tag="siege.victorious"):
    """It has no foes left, and may consolidate."""

    lasts: ClassVar[Span] = "phase"
