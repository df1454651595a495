"""The components of this rule set."""

from enum import IntEnum
from typing import ClassVar

from msgspec import Struct

from game.engine.world import Component, Span
from game.rules.titans.profiles import Fate, Mount


class Band(IntEnum):
    HALTED = 0
    SLOW = 1
    COMBAT = 2
    FAST = 3


class Model(Component, frozen=True, tag="titans.model"):
    """On pieces and groups: the profile's id."""

    profile: str


class Worth(Component, frozen=True, tag="titans.worth"):
    points: int


class Titan(Component, frozen=True, tag="titans.titan"):
    titan_class: str
    location_points: int

    @property
    def rank(self) -> int:
        return int(self.titan_class[0])


class Trooper(Component, frozen=True, tag="titans.trooper"):
    art: str


class Fighter(Component, frozen=True, tag="titans.fighter"):
    """Close combat skills, after upgrades. A piece without them does not fight back."""

    ws: int
    strength: int
    initiative: int
    attacks: int
    save_modifier: int | None = None


class Armed(Struct, frozen=True, omit_defaults=True):
    """A mount and what it holds: one weapon, or a launcher's kinds of missile. It must `wait` some Shooting phases."""

    mount: Mount
    weapons: tuple[str, ...]
    bs: int
    wait: int = 0
    lost: bool = False

    @property
    def location(self) -> str:
        return self.mount.location or self.mount.id


class Arms(Component, frozen=True, tag="titans.arms"):
    mounts: tuple[Armed, ...]


class Motion(Component, frozen=True, tag="titans.motion"):
    """A piece's latest move."""

    band: Band = Band.HALTED
    distance: float = 0


class Waist(Component, frozen=True, tag="titans.waist"):
    twist: float = 0


class Shields(Component, frozen=True, tag="titans.shields"):
    """The points left in each shield or field, outermost first. A holofield has none."""

    kind: str
    points: tuple[int, ...] = ()


class Fault(Struct, frozen=True, array_like=True, order=True):
    location: str
    effect: str
    level: int = 0  # on a Titan, from 0 (Superficial) to 3 (Catastrophic)


class Damage(Component, frozen=True, tag="titans.damage"):
    """Points taken by location, lasting effects, and how the model died, if it has."""

    points: tuple[tuple[str, int], ...] = ()
    faults: tuple[Fault, ...] = ()
    fate: Fate = ""
    crew_lost: int = 0
    passenger_rolls: tuple[int, ...] = ()  # still to be made: each passenger dies on this or more
    criticals: int = 0  # already rolled, on a card

    def taken(self, location: str) -> int:
        return dict(self.points).get(location, 0)


class Stricken(Component, frozen=True, tag="titans.stricken"):
    """Its Damage has consequences on the table that are yet to be played."""


class Wreck(Component, frozen=True, tag="titans.wreck"):
    pass


class Scored(Component, frozen=True, tag="titans.scored"):
    """A group that has been wiped out and paid for."""


class HasFired(Component, frozen=True, tag="titans.has-fired"):
    """It has fired since its latest Shooting phase began, so its powerfields flicker."""


class Aboard(Component, frozen=True, tag="titans.aboard"):
    transport: str
    pieces: tuple[str, ...]


class Morale(Component, frozen=True, tag="titans.morale"):
    shaken: bool = False
    broken: bool = False
    met_terror: bool = False


class Overwatch(Component, frozen=True, tag="titans.overwatch"):
    pass


class Prone(Component, frozen=True, tag="titans.prone"):
    pass


class Held(Component, frozen=True, tag="titans.held"):
    by: str


class Moved(Component, frozen=True, tag="titans.moved"):
    """On a group: how it moved this turn, such as "walk", "run", "charge" or "overwatch"."""

    lasts: ClassVar[Span] = "turn"
    how: str


class WaistSet(Component, frozen=True, tag="titans.waist-set"):
    """It has twisted in this phase, or chosen not to."""

    lasts: ClassVar[Span] = "phase"


class Twisted(Component, frozen=True, tag="titans.twisted"):
    lasts: ClassVar[Span] = "turn"


class SpentMounts(Component, frozen=True, tag="titans.spent-mounts"):
    lasts: ClassVar[Span] = "turn"
    mounts: tuple[str, ...]


class Losses(Component, frozen=True, tag="titans.losses"):
    lasts: ClassVar[Span] = "turn"
    models: int
    tested: bool = False


class Afraid(Component, frozen=True, tag="titans.afraid"):
    lasts: ClassVar[Span] = "turn"


class Fled(Component, frozen=True, tag="titans.fled"):
    lasts: ClassVar[Span] = "turn"


class Stalled(Component, frozen=True, tag="titans.stalled"):
    """Its damaged controls have failed for this turn."""

    lasts: ClassVar[Span] = "turn"


class Fought(Component, frozen=True, tag="titans.fought"):
    """How many opponents a piece has faced in this phase, and whether it has killed one."""

    lasts: ClassVar[Span] = "phase"
    times: int = 0
    won: bool = False
