"""An army list from another program, whatever its file's format, and what a rule set makes of it."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from game.engine.setup import OwnProfiles, Unit


class RosterError(Exception):
    """Why a list makes no army, in words for the player."""


class Statline(Struct, frozen=True):
    """A row of characteristics as the list prints them, by their names in lower case."""

    name: str
    type: str
    values: dict[str, str]

    def value(self, *names: str) -> str:
        return next((self.values[name] for name in names if self.values.get(name)), "")


class Selection(Struct, frozen=True, eq=False):
    """`number` is a total for the unit. `points` are for all of them, but leave out the children's."""

    name: str
    type: str
    number: int
    points: float
    category: str
    statlines: tuple[Statline, ...]
    rules: tuple[str, ...]
    children: tuple["Selection", ...]

    def tree(self) -> Iterator["Selection"]:
        yield self
        for child in self.children:
            yield from child.tree()

    @property
    def total(self) -> float:
        return sum(each.points for each in self.tree())


class Roster(Struct, frozen=True):
    name: str
    game: str
    game_id: str
    selections: tuple[Selection, ...]
    rules: tuple[str, ...]  # of the whole army
    stated_points: float | None


class Conversion(Struct, frozen=True):
    units: tuple[Unit, ...]
    profiles: OwnProfiles
    sizes: tuple[int, ...]  # the models in each unit
    warnings: tuple[str, ...]


class RosterReader(ABC):
    games: str  # those that it reads, as a sentence names them

    @abstractmethod
    def reads(self, roster: Roster) -> bool: ...

    @abstractmethod
    def convert(self, roster: Roster, profiles: Any) -> Conversion:
        """Its own entries take no id that is in `profiles`. Raises RosterError."""
