"""The free table: a world with no turns, in which anything may be put anywhere."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import combinations, count

from msgspec.structs import replace

from game.content.errors import unknown
from game.coverage.units import delete, transplant, unit_of, with_dependants
from game.engine.battle import Battle
from game.engine.components import (
    Footprint,
    Name,
    Objective,
    Placement,
    Side,
    Terrain,
    base_of,
    name_of,
    side_of,
    solid_bases,
)
from game.engine.hooks.coverage import Knob, Stock
from game.engine.ruleset import RuleSet
from game.engine.setup import SIDE_NAMES, SIDES, Setup
from game.engine.world import BATTLE, Snapshot, World
from game.geometry.plane import Point, bearing, offset, turn
from game.geometry.shapes import Shape, polygon, rectangle, regular

_MOST_UNDO = 200
_SMALLEST, _LARGEST = 0.1, 1000
_MOST_PROBLEMS = 4
_ROUND_KINDS = ("woods", "hill", "crater", "marsh", "rubble")


class TableError(Exception):
    """Something that the table cannot do, in words for the player. The table is as it was."""


class FreeTable:
    """`world` is always the same object, and its `version` rises with each change.

    An edit is one step of undo. So is a run of edits made with `merge=True` after a first one without: a drag.
    """

    def __init__(self, ruleset: RuleSet, setup: Setup, snapshot: Snapshot) -> None:
        self.ruleset, self.setup, self.world = ruleset, setup, World(setup, snapshot)
        self._undo: list[Snapshot] = []
        self._redo: list[Snapshot] = []
        self._before: Snapshot | None = None  # the table when the latest step began
        self._noted = False

    @classmethod
    def from_setup(cls, ruleset: RuleSet, setup: Setup, empty: bool = False) -> "FreeTable":
        """A scenario's opening position, or with `empty` only its bare table."""
        snapshot = ruleset.opening(setup).snapshot()
        if empty:
            snapshot = {key: component for key, component in snapshot.items() if key[0] == BATTLE}
            setup = replace(setup, scenario=replace(setup.scenario, title="Free table", blurb=""))
        return cls(ruleset, setup, snapshot)

    @classmethod
    def from_battle(cls, battle: Battle, world: World | None = None) -> "FreeTable":
        """The battle as it stands, or as it stood in `world`, with its damage. The battle itself is untouched."""
        return cls(battle.ruleset, battle.setup, (world or battle.world).snapshot())

    def stock(self) -> Sequence[Stock]:
        return self.ruleset.coverage.stock(self.world)

    def terrain_kinds(self) -> Sequence[str]:
        return list(self.ruleset.terrain_heights)

    def knobs(self, piece: str) -> Sequence[Knob]:
        return self.ruleset.coverage.knobs(self.world, piece) if self._is_model(piece) else ()

    def at(self, point: Point) -> str | None:
        """The smallest piece under a point, or else the smallest terrain or objective."""
        world = self.world
        for entities in (world.having(Placement, Footprint), (*world.having(Terrain), *world.having(Objective))):
            if under := [entity for entity in entities if self.shape(entity).contains(point)]:
                return min(under, key=lambda entity: self.shape(entity).radius)
        return None

    def shape(self, entity: str) -> Shape:
        if terrain := self.world.find(entity, Terrain):
            return terrain.shape
        if objective := self.world.find(entity, Objective):
            return objective.area
        if not self.world.has(entity, Placement):
            raise TableError(f"There is no '{entity}' on the table.")
        return base_of(self.world, entity)

    def facing(self, entity: str) -> float:
        """Terrain faces along its last edge, as a rectangle's length does."""
        corners = self.shape(entity).corners
        placement = self.world.find(entity, Placement)
        return placement.facing if placement else bearing(corners[-1], corners[0]) if corners else 0

    def size(self, entity: str) -> Point:
        """Its length and width, along and across its facing."""
        shape = self.shape(entity)
        if not shape.corners:
            return 2 * shape.radius, 2 * shape.radius
        ahead, right = zip(*self._local(entity), strict=True)
        return max(ahead) - min(ahead), max(right) - min(right)

    def place(self, stock: str, side: int, at: Point, facing: float = 0) -> str:
        """Returns the new unit's first piece."""
        units = {each.id: each.unit for each in self.stock()}
        if stock not in units:
            raise TableError(unknown("piece", stock, units))
        taken = {name.text for _, name in self.world.each(Name)}
        labels = (f"{units[stock].name} {number}".removesuffix(" 1") for number in count(1))
        label = next(label for label in labels if label not in taken)
        yard = World(self.setup)
        self.ruleset.muster(
            yard, side, [replace(units[stock], name=label, at=self._on_table(at), facing=turn(0, facing))]
        )
        with self._edit():
            ids = transplant(yard, {entity for entity, _ in yard.snapshot()} - {BATTLE}, self.world, side)
        return ids[yard.having(Placement)[0]]

    def place_terrain(self, kind: str, at: Point, size: Point | None = None, facing: float = 0) -> str:
        heights, unit = self.ruleset.terrain_heights, self.ruleset.inch
        if kind not in heights:
            raise TableError(unknown("terrain", kind, heights))
        at = self._on_table(at)
        if size is None and kind in _ROUND_KINDS:
            shape = regular(at, 4 * unit, 12)
        else:
            length, width = size or ((12 * unit, unit) if "wall" in kind else (8 * unit, 6 * unit))
            shape = rectangle(at, _length(length), _length(width), _number(facing))
        entity = next(name for n in count() if not self.world.has(name := f"terrain.{n:03}", Terrain))
        with self._edit():
            self.world.set(entity, Terrain(kind, kind.replace("-", " "), shape, heights[kind]))
        return entity

    def move(self, entity: str, to: Point, *, alone: bool = False, merge: bool = False) -> None:
        """Put its centre there. The rest of a piece's unit keeps formation, unless it goes `alone`."""
        self._carry(entity, self._on_table(to), 0, alone, merge)

    def turn(self, entity: str, facing: float, *, alone: bool = False, merge: bool = False) -> None:
        self._carry(entity, self.shape(entity).at, turn(self.facing(entity), _number(facing)), alone, merge)

    def twist(self, piece: str, angle: float, *, merge: bool = False) -> None:
        """Turn its body this far from its facing."""
        with self._edit(merge):
            if not (self._is_model(piece) and self.ruleset.coverage.twist(self.world, piece, turn(0, _number(angle)))):
                raise TableError("That has no waist to twist.")

    def resize(self, terrain: str, size: Point, *, merge: bool = False) -> None:
        """Stretch terrain to this length and width."""
        old, (length, width), facing = self._terrain(terrain), self.size(terrain), self.facing(terrain)
        along, across = _length(size[0]) / length, _length(size[1]) / width
        corners = [
            offset(old.shape.at, facing, (ahead * along, right * across)) for ahead, right in self._local(terrain)
        ]
        with self._edit(merge):
            self.world.set(terrain, replace(old, shape=polygon(corners)))

    def set_height(self, terrain: str, height: float, *, merge: bool = False) -> None:
        with self._edit(merge):
            self.world.set(terrain, replace(self._terrain(terrain), height=max(0, min(_LARGEST, _number(height)))))

    def adjust(self, piece: str, knob: str, option: str) -> None:
        known = {each.id: [it.id for it in each.options] for each in self.knobs(piece)}
        if option not in known.get(knob, ()):
            raise TableError(unknown(knob, option, known[knob]) if knob in known else unknown("setting", knob, known))
        with self._edit():
            self.ruleset.coverage.adjust(self.world, piece, knob, option)

    def set_side(self, piece: str, side: int) -> None:
        """Its whole unit changes sides, with any passengers."""
        if not self._is_model(piece):
            raise TableError("Only a living model can change sides.")
        with self._edit():
            for entity in sorted(with_dependants(self.world, unit_of(self.world, piece))):
                self.world.set(entity, Side(side))

    def remove(self, entity: str, *, alone: bool = False) -> None:
        """A piece takes its unit and passengers with it, unless it goes `alone`."""
        self.shape(entity)
        alone = not self._is_model(entity) or (alone and len(self._together(entity)) > 1)
        with self._edit():
            delete(self.world, with_dependants(self.world, [entity] if alone else unit_of(self.world, entity)))

    @property
    def can_undo(self) -> bool:
        return bool(self._undo)

    @property
    def can_redo(self) -> bool:
        return bool(self._redo)

    def undo(self) -> None:
        self._step(self._undo, self._redo, "undo")

    def redo(self) -> None:
        self._step(self._redo, self._undo, "redo")

    def restore(self, wanted: Snapshot) -> None:
        now = self.world.snapshot()
        for key in now.keys() - wanted.keys():
            self.world.drop(key[0], type(now[key]))
        for key, component in wanted.items():
            if now.get(key) != component:
                self.world.set(key[0], component)
        self.world.take_changes()

    def problems(self) -> list[tuple[str, tuple[str, ...]]]:
        """Why no battle can start from here: each a sentence, with the pieces at fault."""
        world, coverage = self.world, self.ruleset.coverage
        models = coverage.models(world)
        sides = {side_of(world, piece) for piece in models}
        found: dict[str, tuple[str, ...]] = {f"{SIDE_NAMES[it]} has no pieces": () for it in SIDES if it not in sides}
        for (first, base), (second, other) in combinations(solid_bases(world).items(), 2):
            if base.overlaps(other) and (first in models or second in models):
                one, another = name_of(world, first), name_of(world, second)
                found[f"Two models of {one} overlap" if one == another else f"{one} overlaps {another}"] = first, second
        for piece in models:
            if not base_of(world, piece).inside(self.setup.scenario.table.size):
                found[f"{name_of(world, piece)} is partly off the table"] = (piece,)
            elif objection := coverage.objection(world, piece):
                found[objection] = (piece,)
        return [(f"{text}.", pieces) for text, pieces in found.items()]

    def start_battle(self, seed: int) -> Battle:
        """From the first turn, with no score, and every piece as it is. Raises TableError if there are `problems`."""
        if problems := [text for text, _ in self.problems()]:
            more = [f"And {len(problems) - _MOST_PROBLEMS} more."] * (len(problems) > _MOST_PROBLEMS)
            raise TableError(" ".join(["The battle cannot start.", *problems[:_MOST_PROBLEMS], *more]))
        kept = {key: it for key, it in self.world.snapshot().items() if key[0] != BATTLE and it.lasts == "battle"}
        fresh = {key: it for key, it in self.ruleset.opening(self.setup).snapshot().items() if key[0] == BATTLE}
        world = World(self.setup, kept | fresh)
        for entity, objective in world.each(Objective):
            world.set(entity, replace(objective, holder=None))
        self.ruleset.coverage.make_ready(world)
        return Battle(self.ruleset, self.setup, seed, world=world)

    def _carry(self, entity: str, to: Point, rotation: float, alone: bool, merge: bool) -> None:
        world, old = self.world, self.shape(entity)

        def carried(point: Point) -> Point:
            return offset(to, rotation, (point[0] - old.at[0], point[1] - old.at[1]))

        shape = Shape(to, old.radius, tuple(map(carried, old.corners)))
        with self._edit(merge):
            if terrain := world.find(entity, Terrain):
                world.set(entity, replace(terrain, shape=shape))
            elif objective := world.find(entity, Objective):
                world.set(entity, replace(objective, area=shape))
            for piece in [entity] if alone else self._together(entity):
                if place := world.find(piece, Placement):
                    world.set(piece, Placement(carried(place.at), turn(0, place.facing + rotation)))

    @contextmanager
    def _edit(self, merge: bool = False) -> Iterator[None]:
        # The first edit of a drag may change nothing, so its step is opened by whichever edit first does.
        if not merge or self._before is None:
            self._before, self._noted = self.world.snapshot(), False
        yield
        self.ruleset.coverage.settle(self.world)
        if self.world.take_changes():
            if not self._noted:
                self._undo, self._noted = [*self._undo[1 - _MOST_UNDO :], self._before], True
            self._redo.clear()

    def _step(self, source: list[Snapshot], sink: list[Snapshot], verb: str) -> None:
        if not source:
            raise TableError(f"There is nothing to {verb}.")
        sink.append(self.world.snapshot())
        self.restore(source.pop())
        self._before = None

    def _is_model(self, entity: str) -> bool:
        return entity in self.ruleset.coverage.models(self.world)

    def _together(self, entity: str) -> list[str]:
        """A model goes with its unit's other models, and anything else by itself."""
        models = self.ruleset.coverage.models(self.world)
        return [piece for piece in unit_of(self.world, entity) if piece in models] if entity in models else [entity]

    def _terrain(self, entity: str) -> Terrain:
        if (terrain := self.world.find(entity, Terrain)) is None:
            raise TableError("Only terrain has a size and a height to set.")
        return terrain

    def _local(self, entity: str) -> list[Point]:
        shape, facing = self.shape(entity), self.facing(entity)
        return [offset((0, 0), -facing, (x - shape.at[0], y - shape.at[1])) for x, y in shape.corners]

    def _on_table(self, point: Point) -> Point:
        width, depth = self.setup.scenario.table.size
        return max(0, min(width, _number(point[0]))), max(0, min(depth, _number(point[1])))


def _number(value: float) -> float:
    if not math.isfinite(value):
        raise TableError("Positions, sizes and angles must be ordinary numbers.")
    return float(value)


def _length(value: float) -> float:
    return max(_SMALLEST, min(_LARGEST, _number(value)))
