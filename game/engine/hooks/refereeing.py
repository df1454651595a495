"""What a referee may set by hand. A rule set lists it, and keeps its own components consistent afterwards."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal

from game.engine.components import (
    Footprint,
    Member,
    Placement,
    Score,
    Solid,
    base_of,
    name_of,
    pieces_of,
    side_of,
    solid_bases,
    table_size,
)
from game.engine.events import Note
from game.engine.hooks.coverage import Coverage
from game.engine.setup import SIDE_NAMES, SIDES
from game.engine.turns import Procedure
from game.engine.world import BATTLE, Component, World
from game.geometry.formations import nearest_room
from game.geometry.plane import Point
from game.geometry.shapes import Shape

MOST_POINTS = 1_000_000


class RulingError(Exception):
    """Why the referee cannot have that, in words for the player."""


@dataclass(frozen=True)
class Setting:
    """A whole number from 0 to `most`. A choice and an offer count through `names`, and an offer has no value yet.

    One with a `piece` is that piece's life: at 0 the piece is destroyed.
    """

    kind: Literal["count", "flag", "choice", "offer"]
    heading: str
    label: str
    value: int
    most: int
    apply: Callable[[int], object]
    names: tuple[str, ...] = ()
    piece: str = ""

    def words(self, value: int) -> str:
        """The change to this value, for the log."""
        label = self.label[:1].lower() + self.label[1:] if self.label[1:2].islower() else self.label
        if self.kind == "count":
            return f"{label} {value} (was {self.value})"
        if self.kind == "flag":
            return label if value else f"no longer {label}"
        return (
            f"{label}: {self.names[value]}" if self.kind == "offer" else f"{label} is now {self.names[value].lower()}"
        )


def count(heading: str, label: str, value: int, most: int, apply: Callable[[int], object], piece: str = "") -> Setting:
    return Setting("count", heading, label, value, max(most, value), apply, piece=piece)


def flag(heading: str, label: str, on: object, apply: Callable[[bool], object], piece: str = "") -> Setting:
    return Setting("flag", heading, label, int(bool(on)), 1, lambda value: apply(bool(value)), piece=piece)


def choice(heading: str, label: str, names: Sequence[str], value: int, apply: Callable[[int], object]) -> Setting:
    return Setting("choice", heading, label, value, len(names) - 1, apply, tuple(names))


def offer(heading: str, label: str, names: Sequence[str], apply: Callable[[int], object]) -> Setting:
    return Setting("offer", heading, label, -1, len(names) - 1, apply, tuple(names))


def unrolled(procedure: Procedure | None) -> None:
    """Run a rule that needs neither dice nor a player, for its changes alone."""
    for request in procedure or ():
        assert isinstance(request, Note), f"a ruling cannot wait for {request}"


class Referee:
    """Works on one world, a copy of a battle's. It rolls no dice: nothing explodes, and passengers step out unhurt.

    `opening` is the battle as it began, and `last_seen` is where each piece last stood.
    """

    def __init__(self, world: World, coverage: Coverage, opening: World, last_seen: Mapping[str, Placement]) -> None:
        self.world, self.coverage, self.opening, self.last_seen = world, coverage, opening, last_seen

    def settings(self, subject: str) -> Iterator[Setting]:
        """Those of a group, or of a piece that is in none. Applying one may raise RulingError."""
        return iter(())

    def battle_settings(self) -> Iterator[Setting]:
        for side in SIDES:
            points = self.world.the(Score).points[side]
            yield count("Score", f"Points for {SIDE_NAMES[side]}", points, MOST_POINTS, partial(self._score, side))

    def subject_of(self, piece: str) -> str:
        """What a click on a piece shows the settings of."""
        member = self.world.find(piece, Member)
        return member.group if member else piece

    def name(self, entity: str) -> str:
        return name_of(self.world, entity)

    def markers(self) -> Mapping[str, Shape]:
        """What lies on the table with no `Placement`, and may be moved all the same."""
        return {}

    def put_marker(self, marker: str, at: Point) -> None:
        raise NotImplementedError

    def moved(self, pieces: Sequence[str]) -> None:
        """Make the world agree with where these now stand: on or off a wall, in or out of a fight."""

    def objection(self, piece: str) -> str:
        """Why it cannot stand where it is; empty if it can."""
        world, base = self.world, base_of(self.world, piece)
        name = self.name(self.subject_of(piece))
        if not base.inside(table_size(world)):
            return f"{name} would be partly off the table"
        for other, shape in solid_bases(world).items() if world.has(piece, Solid) else ():
            if other != piece and base.overlaps(shape):
                another = self.name(self.subject_of(other))
                return f"Two models of {name} would overlap" if another == name else f"{name} would overlap {another}"
        return self.coverage.objection(world, piece) if world.has(piece, Solid) else ""

    def set_down(self, piece: str, near: Placement | None = None) -> None:
        """In the nearest room: by default to its unit, or else to where it last stood, or else to its zone's middle."""
        world = self.world
        left, top, right, bottom = world.setup.scenario.armies[side_of(world, piece)].zone
        comrades = (world.get(other, Placement) for other in pieces_of(world, self.subject_of(piece)))
        home = Placement(((left + right) / 2, (top + bottom) / 2))
        start = near or next(comrades, None) or self.last_seen.get(piece, home)

        def fits(spot: Point) -> bool:
            world.set(piece, Placement(spot, start.facing))
            return not self.objection(piece)

        stride = world.get(piece, Footprint).width / 2
        if (spot := nearest_room(start.at, stride, fits, max(table_size(world)))) is None:
            raise RulingError(f"There is no room on the table for {self.name(piece)}.")
        world.set(piece, Placement(spot, start.facing))

    def mark(self, heading: str, label: str, entity: str, component: Component) -> Setting:
        """A flag for whether the entity has such a component."""
        world, kind = self.world, type(component)
        return flag(
            heading,
            label,
            world.has(entity, kind),
            lambda on: world.set(entity, component) if on else world.drop(entity, kind),
        )

    def knob(self, heading: str, piece: str, name: str) -> Iterator[Setting]:
        """One of the free table's settings, if the piece has it."""
        for knob in self.coverage.knobs(self.world, piece):
            ids = [option.id for option in knob.options]
            if knob.id == name and len(ids) > 1:
                labels, value = (
                    [option.label for option in knob.options],
                    ids.index(knob.value) if knob.value in ids else -1,
                )
                yield choice(heading, knob.label, labels, value, partial(self._adjust, piece, name, ids))

    def take_back(self, scoring: Procedure) -> None:
        """Deduct the points that this would award."""
        before = self.world.the(Score).points
        unrolled(scoring)
        for side, after in enumerate(self.world.the(Score).points):
            self._score(side, max(0, 2 * before[side] - after))

    def _adjust(self, piece: str, knob: str, options: Sequence[str], index: int) -> None:
        self.coverage.adjust(self.world, piece, knob, options[index])

    def _score(self, side: int, points: int) -> None:
        blue, orange = self.world.the(Score).points
        self.world.set(BATTLE, Score((blue, points) if side else (points, orange)))
