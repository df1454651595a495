"""Answers to decisions. They name things by stable id, never by position in a list, and are what a save records."""

from msgspec import Struct, field

from game.geometry.plane import Point

Settings = dict[str, str]  # the option picked on each dial; a dial that is left out is at its default


class _Answer(Struct, frozen=True, omit_defaults=True, tag_field="is"):
    pass


class Pick(_Answer, frozen=True, tag="pick"):
    """Answers Choose, or takes an exit from any decision."""

    option: str


class Picks(_Answer, frozen=True, tag="picks"):
    """Answers Select."""

    options: tuple[str, ...]


class Shares(_Answer, frozen=True, tag="shares"):
    """Answers Allocate."""

    amounts: dict[str, int]


class Spot(_Answer, frozen=True, tag="spot"):
    """Answers Place, with whichever of a point, a facing and a piece it asks for."""

    at: Point | None = None
    facing: float | None = None
    piece: str | None = None
    settings: Settings = field(default_factory=dict)


class Route(_Answer, frozen=True, tag="route"):
    """Answers Path: the points after the start, the facing at the end, and where single models of a squad go."""

    points: tuple[Point, ...] = ()
    facing: float | None = None
    settings: Settings = field(default_factory=dict)
    nudges: dict[str, Point] = field(default_factory=dict)


Answer = Pick | Picks | Shares | Spot | Route
