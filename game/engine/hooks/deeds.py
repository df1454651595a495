"""One answer of a scripted battle, written as a player would say it: by names, labels and places on the table."""

from typing import Any

from msgspec import Struct, field

from game.engine.answers import Answer, Pick, Route, Settings, Spot
from game.engine.components import Group, Member, Placement, name_of, pieces_of
from game.engine.decisions import Decision, Option, Path, Place
from game.engine.world import World
from game.geometry.plane import Point, distance, middle

NEAR = 0.03  # of the table's width: a place this close to the scripted one is taken to mean it
ASKEW = 16  # degrees, likewise


class ScriptError(Exception):
    """A script and the rules have parted."""


class Deed(Struct, frozen=True, kw_only=True):
    settings: Settings = field(default_factory=dict)

    def answer(self, world: World, decision: Decision[Any]) -> Answer:
        """The rules may refuse it: a lesson shows refusals too."""
        raise NotImplementedError

    def is_meant_by(self, given: Answer, world: World, decision: Decision[Any]) -> bool:
        return given == self.answer(world, decision)

    def wrong_dial(self, settings: Settings, decision: Decision[Any]) -> tuple[str, Option] | None:
        """The label of the first dial that must be turned, and the option to turn it to."""
        for dial in decision.dials:
            if (wanted := decision.setting(self.settings, dial.id)) != decision.setting(settings, dial.id):
                return dial.label, next(option for option in dial.options if option.id == wanted)
        return None


class Take(Deed, frozen=True):
    """The option or exit whose label starts so."""

    label: str

    def option(self, decision: Decision[Any]) -> Option:
        options: tuple[Option, ...] = (*getattr(decision, "options", ()), *decision.exits)
        for option in options:
            if option.label.startswith(self.label):
                return option
        raise ScriptError(f"'{decision.prompt}' offers no '{self.label}', only {[each.label for each in options]}")

    def answer(self, world: World, decision: Decision[Any]) -> Answer:
        return Pick(self.option(decision).id)


class Aim(Deed, frozen=True):
    """A click on the named unit, or on a spot."""

    target: str | Point

    def where(self, world: World) -> tuple[Point, str | None]:
        """The point, and the piece there: the one in the middle of its unit."""
        if not isinstance(self.target, str):
            return self.target, None
        places = {piece: world.get(piece, Placement).at for piece in pieces_of(world, named(world, self.target))}
        centre = middle(list(places.values()))
        piece = min(places, key=lambda piece: distance(places[piece], centre))
        return places[piece], piece

    def answer(self, world: World, decision: Decision[Any]) -> Spot:
        spot = decision.aim(*self.where(world), None, dict(self.settings)) if isinstance(decision, Place) else None
        if spot is None:
            raise ScriptError(f"'{decision.prompt}' cannot be aimed at {self.target}")
        return spot

    def is_meant_by(self, given: Answer, world: World, decision: Decision[Any]) -> bool:
        if not isinstance(given, Spot) or self.wrong_dial(given.settings, decision):
            return False
        wanted = self.answer(world, decision)
        if given.piece and wanted.piece:
            return world.find(given.piece, Member) == world.find(wanted.piece, Member)
        if given.at and wanted.at:
            return distance(given.at, wanted.at) <= leeway(world)
        return given.facing is not None and wanted.facing is not None and _aligned(given.facing, wanted.facing)


class Go(Deed, frozen=True):
    """A move to a spot. With a `facing`, the piece must be turned by hand."""

    to: Point
    facing: float | None = None

    def answer(self, world: World, decision: Decision[Any]) -> Route:
        if not isinstance(decision, Path):
            raise ScriptError(f"'{decision.prompt}' is not a move")
        return decision.plot((self.to,), self.facing, dict(self.settings))

    def arrives(self, given: Answer | None, world: World, decision: Decision[Any]) -> bool:
        if not (isinstance(given, Route) and given.points):
            return False
        return distance(given.points[-1], self.answer(world, decision).points[-1]) <= leeway(world)

    def faces(self, facing: float | None) -> bool:
        return self.facing is None or (facing is not None and _aligned(facing, self.facing))

    def is_meant_by(self, given: Answer, world: World, decision: Decision[Any]) -> bool:
        if not isinstance(given, Route) or self.wrong_dial(given.settings, decision):
            return False
        return self.arrives(given, world, decision) and self.faces(given.facing)


def named(world: World, name: str) -> str:
    for group in world.having(Group):
        if name_of(world, group) == name:
            return group
    raise ScriptError(f"no unit is called '{name}'")


def leeway(world: World) -> float:
    return NEAR * world.setup.scenario.table.width


def _aligned(first: float, second: float) -> bool:
    return abs((first - second + 180) % 360 - 180) <= ASKEW
