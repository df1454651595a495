"""The state of a battle.

A formation acts, and is made of units, which take damage. Most units are pieces too. An Emperor Titan is four
formations of one unit each, and only its Chassis is a piece: the body of all four.
"""

from typing import ClassVar

from game.engine.world import Component, Span
from game.geometry.plane import Point


class Formation(Component, frozen=True, tag="epic.formation"):
    profile: str
    units: tuple[str, ...]


class Sheet(Component, frozen=True, tag="epic.sheet"):
    """On a unit."""

    profile: str
    formation: str
    body: str


class Health(Component, frozen=True, tag="epic.health"):
    """On a unit. An Emperor's shields are kept on its Chassis. `fate` says how a dead unit died."""

    damage: int = 0
    shields: int = 0
    faults: tuple[str, ...] = ()
    fate: str = ""


class PowerFields(Component, frozen=True, tag="epic.power-fields"):
    """How many power fields a Gargant began with."""

    count: int


class Section(Component, frozen=True, tag="epic.section"):
    """On each of an Emperor's formations: all four, the Chassis first."""

    titan: tuple[str, ...]


class Aboard(Component, frozen=True, tag="epic.aboard"):
    """On a unit: the unit that carries it."""

    carrier: str


class Wreck(Component, frozen=True, tag="epic.wreck"):
    pass


class Morale(Component, frozen=True, tag="epic.morale"):
    markers: int = 0
    broken: bool = False


class Withdrawing(Component, frozen=True, tag="epic.withdrawing"):
    """It has just broken, or failed to rally."""


class Rallied(Component, frozen=True, tag="epic.rallied"):
    lasts: ClassVar[Span] = "round"


class Order(Component, frozen=True, tag="epic.order"):
    """What a formation has done, or is doing, this turn."""

    lasts: ClassVar[Span] = "round"
    name: str


class Declared(Component, frozen=True, tag="epic.declared"):
    """On a Chassis: the order that it has rolled for, and the sections that will Engage with it."""

    lasts: ClassVar[Span] = "round"
    order: str
    joined: tuple[str, ...] = ()


class Overwatch(Component, frozen=True, tag="epic.overwatch"):
    pass


class Used(Component, frozen=True, tag="epic.used"):
    """What may be done only once a turn: a re-roll, a leader's help, flak at one formation."""

    lasts: ClassVar[Span] = "round"
    what: tuple[str, ...]


class Reloading(Component, frozen=True, tag="epic.reloading"):
    """On a unit: the turn in which it last fired its slow weapons."""

    fired: int


class Magazine(Component, frozen=True, tag="epic.magazine"):
    missiles: tuple[str, ...]


class Marking(Component, frozen=True, tag="epic.marking"):
    """On a Chassis, its Sensorium's choice. On a Lysander, its target, and the `user` of the bonus once it has one."""

    lasts: ClassVar[Span] = "round"
    target: str
    user: str = ""


class Action(Component, frozen=True, tag="epic.action"):
    """The action under way. `party` is the formation and those that act with it; `steps` are still to do."""

    party: tuple[str, ...]
    steps: tuple[str, ...]
    may_retain: bool = False
    defenders: tuple[str, ...] = ()


class Retaining(Component, frozen=True, tag="epic.retaining"):
    """The side to act has just acted, and may keep the initiative."""

    lasts: ClassVar[Span] = "phase"


class Strategy(Component, frozen=True, tag="epic.strategy"):
    loser: int


class Layout(Component, frozen=True, tag="epic.layout"):
    """On an undeployed formation: each unit's place, ahead and to the right of the formation's own."""

    units: tuple[tuple[str, Point], ...]


class ObjectivesToPlace(Component, frozen=True, tag="epic.objectives-to-place"):
    """The side of each objective that is still to be placed, in order."""

    sides: tuple[int, ...]
