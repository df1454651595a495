"""What a battle starts from: a scenario and the profiles that it names. Neither changes during play."""

from typing import Annotated, Any, Generic, Literal, Self, TypeVar

from msgspec import Meta, Struct

from game.geometry.plane import Point
from game.geometry.shapes import Shape, polygon, rectangle, regular
from game.limits import (
    LONGEST_NAME,
    LONGEST_PROSE,
    MOST_DICE,
    MOST_OBJECTIVES,
    MOST_POLYGON_POINTS,
    MOST_SIDES,
    MOST_TERRAIN,
    MOST_UNITS,
)

SCENARIO_VERSION = 1
SIDES = (0, 1)
SIDE_NAMES = ("Blue", "Orange")

# Marks that tell the reader of files what a field holds, so that it accepts 60cm for a length, and an id in any case.
LENGTH = Meta(extra={"length": True})
WORD = Meta(extra={"word": True})


def names(*tables: str) -> Meta:
    """Marks the id of an entry in one of these tables of the profiles, or with none in any of them."""
    return Meta(extra={"word": True, "names": tables})


Word = Annotated[str, WORD]
Dice = Annotated[str, Meta(extra={"dice": MOST_DICE * MOST_SIDES})]  # with the most that they may come to
FewDice = Annotated[str, Meta(extra={"dice": MOST_DICE})]  # for shots or hits, each of which is then rolled
Art = Annotated[str, Meta(extra={"word": True, "art": True})]  # a picture in assets/art
RuleId = Annotated[str, Meta(extra={"word": True, "rule": True})]
Namesake = Annotated[str, Meta(extra={"namesake": True})]  # the `name` of something else in the same file
Prose = Annotated[str, Meta(max_length=LONGEST_PROSE, extra={"prose": True})]  # it may have several lines
Length = Annotated[float, Meta(gt=0, le=1000), LENGTH]
Height = Annotated[float, Meta(ge=0, le=1000), LENGTH]
Coordinate = Annotated[float, Meta(ge=-1000, le=2000), LENGTH]
Position = tuple[Coordinate, Coordinate]
Facing = Annotated[float, Meta(ge=-360, le=360)]
Label = Annotated[str, Meta(min_length=1, max_length=LONGEST_NAME)]
Origin = Literal["supplement", "base", "ruling", "original", "house"]
OwnProfiles = dict[str, Any]  # plain data in the shape of the rule set's `profiles_schema`, with whole entries


class Record(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    """Anything that is read from a file which players may edit."""


class Picture(Record, frozen=True, kw_only=True):
    """Drawn as the ground. `data` is a PNG, JPEG or WebP in base64."""

    box: tuple[Coordinate, Coordinate, Coordinate, Coordinate]  # left, top, right, bottom
    data: str

    def __post_init__(self) -> None:
        left, top, right, bottom = self.box
        if left >= right or top >= bottom:
            raise ValueError("a picture's `box` is [left, top, right, bottom]")


class Table(Record, frozen=True, kw_only=True):
    width: Annotated[float, Meta(ge=12, le=1000), LENGTH]
    depth: Annotated[float, Meta(ge=12, le=1000), LENGTH]
    theme: Literal["ash", "desert", "tundra", "verdant", "space"] = "ash"
    picture: Picture | None = None

    @property
    def size(self) -> Point:
        return self.width, self.depth


class Feature(Record, frozen=True, kw_only=True):
    """Terrain: an `outline`, or around `at` a `size` (length and width) or a `radius`."""

    kind: Word
    name: Annotated[str, Meta(max_length=LONGEST_NAME)] = ""
    outline: Annotated[tuple[Position, ...], Meta(max_length=MOST_POLYGON_POINTS)] = ()
    at: Position | None = None
    size: tuple[Length, Length] | None = None
    radius: Length | None = None
    facing: Facing = 0
    height: Height | None = None

    def __post_init__(self) -> None:
        if [bool(self.outline), self.size is not None, self.radius is not None].count(True) != 1:
            raise ValueError("terrain needs exactly one of `outline`, `size` and `radius`")
        if (self.at is None) != bool(self.outline):
            raise ValueError("terrain needs `at` with a `size` or a `radius`, and no `at` with an `outline`")
        if self.outline and (len(set(self.outline)) < 3 or not self.shape().polygon.is_valid):
            raise ValueError("an `outline` needs three corners or more, and must not cross itself")

    def shape(self) -> Shape:
        if self.at and self.size:
            return rectangle(self.at, *self.size, self.facing)
        if self.at and self.radius:
            return regular(self.at, self.radius, 12)
        return polygon(self.outline)


class Goal(Record, frozen=True, kw_only=True):
    name: Label
    at: Position
    radius: Length = 6


class Unit(Record, frozen=True, kw_only=True):
    """One entry of an army. A rule set adds its own keys: weapons, upgrades, a transport."""

    profile: Annotated[str, names()]
    name: Label
    at: Position | None = None
    facing: Facing = 0

    def spare(self) -> Self:
        """The same unit without what a second one could not share, such as a post or a command."""
        return self


U = TypeVar("U", bound=Unit)
M = TypeVar("M")


class Army(Record, Generic[U], frozen=True, kw_only=True):
    name: Label
    zone: tuple[Coordinate, Coordinate, Coordinate, Coordinate]  # left, top, right, bottom
    units: Annotated[tuple[U, ...], Meta(max_length=MOST_UNITS)]


class Scenario(Record, Generic[U, M], frozen=True, kw_only=True):
    format: Literal["titanfield-scenario"]
    version: int
    id: Annotated[str, Meta(min_length=1, max_length=LONGEST_NAME), WORD]
    ruleset: Word
    title: Label
    blurb: Prose = ""
    rounds: Annotated[int, Meta(ge=1, le=50)]
    table: Table
    mission: M | None = None
    options: dict[str, bool] = {}
    terrain: Annotated[tuple[Feature, ...], Meta(max_length=MOST_TERRAIN)] = ()
    objectives: Annotated[tuple[Goal, ...], Meta(max_length=MOST_OBJECTIVES)] = ()
    armies: tuple[Army[U], Army[U]]
    profiles: OwnProfiles = {}  # already laid over a setup's


class Setup(Struct, frozen=True):
    scenario: Scenario[Any, Any]
    profiles: Any  # of the rule set's own `profiles_schema`


class Switch(Struct, frozen=True):
    """An optional rule or a doubtful ruling, set on the scenario screen and kept in the scenario's `options`."""

    id: str
    label: str
    rule: str
    default: bool = False

    def on(self, setup: Setup) -> bool:
        return setup.scenario.options.get(self.id, self.default)


class Problem(Struct, frozen=True):
    """Why a scenario cannot be played. `place` is a path of keys and indexes, such as ("armies", 0, "units", 2)."""

    place: tuple[str | int, ...]
    cause: str
    rule: str = ""
