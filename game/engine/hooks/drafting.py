"""What the scenario editor and the table generator need to know of a rule set. The defaults suit an open field."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from random import Random
from types import MappingProxyType
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from game.engine.components import groups_of
from game.engine.setup import Goal, Problem, Scenario, Setup, Unit
from game.engine.world import World
from game.geometry.plane import Point
from game.geometry.shapes import Shape

Plan = Scenario[Any, Any]
Zone = tuple[float, float, float, float]  # left, top, right, bottom
LANDSCAPES = ("ash", "desert", "tundra", "verdant")
PARTITION, DOOR, DOORWAY = "partition", "door", "doorway"  # the kinds of terrain that an imported map is made of


class DraftError(Exception):
    """An edit that cannot be made, in words for the player. The draft is as it was."""


class Term(Struct, frozen=True):
    """One value of a mission or a section. A dot in its `key` leads into a table. A spot is a place on the board."""

    key: str
    label: str
    kind: Literal["switch", "choice", "number", "spot"]
    rule: str = ""
    choices: tuple[tuple[str | None, str], ...] = ()  # each value, with its name
    span: tuple[float, float] = (0, 100_000)
    step: float = 1  # of a spot, its radius
    unset: str = ""  # what a number that may be left out is then called


class Stretch(Struct, frozen=True):
    """A section of a fortress, with the settings that it has and their values."""

    name: str
    shape: Shape
    is_gate: bool
    settings: tuple[tuple[Term, Any], ...]


class Fortress(ABC):
    """Walls round one side's zone, kept in the mission under `key`. An edit leaves no gap, or raises DraftError."""

    key: str
    side: int
    rule: str

    @abstractmethod
    def sections(self, setup: Setup) -> Sequence[Stretch]: ...

    @abstractmethod
    def along(self, setup: Setup, line: Sequence[Point]) -> Plan:
        """The legal fortress that is nearest to a line, with both sides' zones."""

    @abstractmethod
    def changed(self, setup: Setup, index: int, key: str, value: Any) -> Plan:
        """`key` is "name", or that of one of the section's settings."""

    @abstractmethod
    def split(self, setup: Setup, index: int) -> Plan: ...

    @abstractmethod
    def without(self, setup: Setup, index: int) -> Plan: ...


class Drafting:
    themes: Sequence[str] = LANDSCAPES
    rounds = 6
    totals: Sequence[int] = (1000, 2000, 3000)  # the sizes of a quick battle
    settings: Sequence[Term] = ()  # the mission's
    fortress: Fortress | None = None
    objective_radius = 6.0  # 0 if it has no objectives
    has_reserves = False  # whether a unit may start off the table

    scale = 1.0  # of generated terrain: at 1, a house is about 6 long
    lane = 8.0  # the gap that the widest model needs
    doorway = 1.4  # the gap that a model on foot needs
    skirmish = 400  # the points of the small forces on an imported map
    harmless: frozenset[str] = frozenset({"road", "hill"})  # the kinds of terrain that stop no model and block no sight
    most: Mapping[str, int] = MappingProxyType({})  # of a kind of terrain

    def table_for(self, points: int) -> Point:
        return 72, 48

    def mission_for(self, points: int) -> Any:
        """The mission of a quick battle, before `ground_plan`."""
        return None

    def ground_plan(self, setup: Setup, chance: Random) -> Plan:
        """The scenario with fair zones and objectives for its table."""
        width, depth = size = setup.scenario.table.size
        deep = round(width * chance.uniform(0.19, 0.25))
        zoned = with_zones(setup.scenario, (0, 0, deep, depth), (width - deep, 0, width, depth))
        across, down = chance.uniform(0, 0.6) * (width / 2 - deep), chance.uniform(0.2, 0.34) * depth
        north = round(width / 2 + chance.choice((-1, 1)) * across), round(depth / 2 - down)
        spots = {"North": north, "South": self.twin(north, size)}
        spots |= {"Centre": (width / 2, depth / 2)} if chance.random() < 0.6 else {}
        site = chance.choice(("mast", "well", "beacon", "shrine", "depot", "relay"))
        goals = (Goal(name=f"{name} {site}", at=at, radius=self.objective_radius) for name, at in spots.items())
        return replace(zoned, objectives=tuple(goals))

    def twin(self, point: Point, size: Point) -> Point:
        """The spot that must be like this one on a fair table: half a turn away about the centre."""
        return size[0] - point[0], size[1] - point[1]

    def groups(self, world: World, side: int) -> Sequence[str]:
        """The group of each of an army's entries, in their order."""
        return groups_of(world, side)

    def position_problems(self, world: World) -> Iterable[Problem]:
        """Those that `RuleSet.problems` holds back until the armies are legal."""
        return ()

    def put(self, world: World, side: int, unit: Unit, at: Point | None) -> Unit:
        """The entry of a unit that is dropped on a spot, or with none held in reserve."""
        return replace(unit, at=at)


def with_zones(scenario: Plan, blue: Zone, orange: Zone) -> Plan:
    first, second = scenario.armies
    return replace(scenario, armies=(replace(first, zone=blue), replace(second, zone=orange)))
