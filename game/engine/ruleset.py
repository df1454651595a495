"""What a rule set gives the engine, the window and the commands. Nothing else knows one rule set from another."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from random import Random
from typing import Any

from msgspec import Struct

from game.engine.answers import Answer
from game.engine.components import Clock, Objective, Score, Terrain
from game.engine.decisions import Decision
from game.engine.hooks.coverage import Coverage
from game.engine.hooks.drafting import Drafting
from game.engine.hooks.lessons import Lesson
from game.engine.hooks.odds import OddsQuery, OddsReport
from game.engine.hooks.puzzles import Puzzle
from game.engine.hooks.recruiting import Fielded, Recruiting
from game.engine.hooks.refereeing import Referee
from game.engine.hooks.rosters import RosterReader
from game.engine.overlays import Overlay
from game.engine.setup import Problem, Setup, Switch, Unit
from game.engine.turns import Turns
from game.engine.views import Card, PieceView, RosterEntry
from game.engine.world import BATTLE, World
from game.geometry.shapes import Shape
from game.slices import Sliced

# A bot yields between slices of its work, so that the window keeps drawing, and returns its answer. It is given the
# world but not the battle, so it cannot see the dice, and it keeps nothing between decisions. A sentence that it
# yields is its reason, and the last one stands.
Thinking = Generator[str | None, None, Answer]
Bot = Callable[[World, Decision[Any], Random], Thinking]


class RuleSet(ABC):
    """Its profiles are assets/ID/*.toml merged into one `profiles_schema`; its rulebook is assets/rulebook/ID*.toml."""

    id: str
    title: str
    length_unit: str  # "in" or "cm"
    score_unit = "point"  # what its score counts
    turns: Turns
    unit_schema: type[Unit]
    mission_schema: type[Struct]
    profiles_schema: type[Struct]
    terrain_heights: Mapping[str, float]  # the kinds of terrain that it knows, with their usual heights
    switches: tuple[Switch, ...] = ()
    coverage: Coverage
    drafting = Drafting()
    recruiting = Recruiting()
    referee: type[Referee] = Referee
    roster_reader: RosterReader | None = None  # for army lists from other programs
    tactics: Mapping[str, Bot]  # by level; `random` needs none
    puzzles: Sequence[Puzzle] = ()
    lesson: Lesson | None = None  # its guided battle

    @property
    def inch(self) -> float:
        """An inch, in its `length_unit`."""
        return 1 if self.length_unit == "in" else 2.54

    def opening(self, setup: Setup) -> World:
        """The world before the first phase."""
        world = World(setup)
        world.set(BATTLE, Clock(0, self.turns.opening[0].id, 0, 0), Score((0, 0)))
        for number, feature in enumerate(setup.scenario.terrain):
            height = self.terrain_heights[feature.kind] if feature.height is None else feature.height
            name = feature.name or feature.kind.replace("-", " ")
            world.set(f"terrain.{number:03}", Terrain(feature.kind, name, feature.shape(), height))
        for number, goal in enumerate(setup.scenario.objectives):
            world.set(f"objective.{number:02}", Objective(goal.name, Shape(goal.at, goal.radius)))
        for side, army in enumerate(setup.scenario.armies):
            self.muster(world, side, army.units)
        return world

    @abstractmethod
    def muster(self, world: World, side: int, units: Sequence[Any], /) -> object:
        """Add these entries of `unit_schema` to a side, as groups and pieces. Its result is not used."""

    def deploying(self, setup: Setup, side: int) -> Sliced[Fielded]:
        """A place for each of the side's units that needs one, with its broken limits. Ids are already checked."""
        broken = tuple(self.recruiting.limits(setup, side))
        try:
            fielded = yield from self.recruiting.deploy(setup, side, self.opening)
        except (LookupError, ValueError):
            if not broken:
                raise
            return Fielded(setup, broken)  # it cannot even be mustered: a transport is missing, say
        return Fielded(fielded.setup, broken + fielded.problems, fielded.notes)

    @abstractmethod
    def problems(self, setup: Setup) -> Iterable[Problem]:
        """Unknown ids, broken army limits and illegal positions. Terrain kinds and options are already checked."""

    @abstractmethod
    def pieces(self, world: World) -> Sequence[PieceView]:
        """All that stands on the table, wrecks included, in drawing order."""

    def marks(self, world: World) -> Sequence[Overlay]:
        """What always lies on the board besides the pieces: a field round a ship, the track of a missile."""
        return ()

    @abstractmethod
    def roster(self, world: World, side: int) -> Sequence[RosterEntry]: ...

    @abstractmethod
    def card(self, world: World, group: str, /) -> Card: ...

    def appraise(self, world: World, decision: Decision[Any], answer: Answer) -> Sliced[float | None]:
        """What the best bot thinks a legal answer is worth to its side, in army points; None if it has no opinion.

        Only the differences between answers to one decision mean anything.
        """
        yield
        return None

    @abstractmethod
    def odds(self, profiles: Any, query: OddsQuery, /) -> OddsReport:
        """Raises ValueError, with a message for the player, if the query is wrong."""
