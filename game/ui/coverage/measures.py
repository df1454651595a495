"""The ruler and the protractor. An end that is put on a piece stays with it."""

from collections.abc import Hashable
from functools import partial
from typing import TYPE_CHECKING

import shapely

from game.engine.components import Footprint, Placement, base_of
from game.engine.overlays import Area, Outline, Overlay, Tag, Trail
from game.engine.views import Line
from game.geometry.plane import Point, bearing, between, distance, step, turn
from game.geometry.shapes import Shape, polygon, sector
from game.ui.coverage.controls import chips, named_row
from game.ui.coverage.lens import Lens, draw_lines
from game.ui.kit.type import QUIET, Style
from game.ui.kit.widgets import Column
from game.ui.theme import GOLD
from game.ui.viewing.pointing import Drag, Pointer

if TYPE_CHECKING:
    from game.ui.app import App

_UNITS = (("in", "Inches"), ("cm", "Centimetres"))
_READING = Style(30, GOLD, bold=True)
_TICK = 15


class _Measure(Lens):
    """Its `points` come from a drag, or from a click each. The last follows the cursor until it is put down."""

    points: tuple[Pointer, ...] = ()
    open_ended = False
    snaps = True

    @property
    def identity(self) -> Hashable:
        return self.name, self.points

    @property
    def needed(self) -> int:
        return 2

    def shape_of(self, point: Pointer) -> Shape:
        world, piece = self.study.world, point.piece
        held = piece and self.snaps and world.has(piece, Placement) and world.has(piece, Footprint)
        return base_of(world, piece) if piece and held else Shape(point.at, 0)

    def hover(self, pointer: Pointer) -> None:
        if self.open_ended:
            self._lead(pointer)

    def _lead(self, pointer: Pointer) -> None:
        own = pointer.piece is not None and pointer.piece == self.points[0].piece
        self.points = (*self.points[:-1], Pointer(pointer.at) if own else pointer)

    def click(self, pointer: Pointer) -> bool:
        if self.open_ended:
            self._lead(pointer)
        else:
            self.points = (pointer,)
        self.open_ended = len(self.points) < self.needed
        self.points += (Pointer(pointer.at),) * self.open_ended
        return True

    def grab(self, pointer: Pointer) -> Drag | None:
        if not self.open_ended:
            self.points = pointer, pointer
        self.open_ended = False
        return self._lead

    def let_go(self) -> None:
        if self.points and len(self.points) < self.needed:
            self.points, self.open_ended = (*self.points, self.points[-1]), True

    def release(self) -> bool:
        had, self.points, self.open_ended = bool(self.points), (), False
        return had

    def reading(self, length: float) -> str:
        return self.study.length(length, self.study.unit)

    def panel(self, app: "App", column: Column) -> None:
        study = self.study
        chips(app.ui, named_row(column, "Unit"), _UNITS, study.unit, partial(setattr, study, "unit"))
        ends = (True, "Bases"), (False, "Exact points")
        chips(app.ui, named_row(column, "Holds to"), ends, self.snaps, partial(setattr, self, "snaps"))
        column.gap(6)
        if lines := self.lines():
            column.paragraph(lines[0].value, _READING, align="centre")
            column.gap(4)
            draw_lines(app, column, lines[1:])
        else:
            column.paragraph("Drag on the table.", QUIET)

    def lines(self) -> list[Line]:
        """The reading, and then its details."""
        raise NotImplementedError

    @property
    def title(self) -> str:
        return f"{self.name}: {lines[0].value}" if (lines := self.lines()) else ""


class Ruler(_Measure):
    name, icon = "Ruler", "ruler"
    purpose = "Measure a distance, from base to base or between any two points"
    hint = "Drag to measure. From a piece it starts at the edge of the base."

    def _ends(self) -> tuple[Point, Point]:
        first, second = map(self.shape_of, self.points)
        if first.gap(second) <= 0:
            return (second.nearest_edge(first.at),) * 2
        if first.corners and second.corners:
            (ax, ay), (bx, by) = shapely.get_coordinates(shapely.shortest_line(first.polygon, second.polygon)).tolist()
            return (ax, ay), (bx, by)
        if first.corners:
            return (start := first.nearest_edge(second.at)), second.nearest_edge(start)
        return first.nearest_edge(end := second.nearest_edge(first.at)), end

    def lines(self) -> list[Line]:
        if not self.points:
            return []
        first, second = map(self.shape_of, self.points)
        length, other = distance(*self._ends()), next(unit for unit in _UNITS if unit[0] != self.study.unit)
        return [
            Line("", self.reading(length)),
            Line(other[1], self.study.length(length, other[0])),
            *[Line("Centre to centre", self.reading(distance(first.at, second.at)))]
            * bool(first.radius + second.radius),
        ]

    def refresh(self) -> None:
        ends = self._ends() if self.points else None
        self.marks = (Trail("sight", ends), Tag("sight", between(*ends, 0.5), self.lines()[0].value)) if ends else ()


class Protractor(_Measure):
    name, icon = "Angle", "angle"
    purpose = "A protractor: measure an angle, or how far a spot is off a piece's facing"
    hint = "Drag from a piece to measure from its facing. Elsewhere, drag the first arm and click for the second."

    @property
    def needed(self) -> int:
        return 2 if self.points and self.shape_of(self.points[0]).radius else 3

    def _arms(self) -> tuple[Point, float, float, float]:
        """The vertex, the two bearings, and the length of the second arm."""
        vertex, first, last = (self.shape_of(self.points[index]) for index in (0, 1, -1))
        start = bearing(vertex.at, first.at)
        if vertex.radius and len(self.points) == 2:
            start = self.study.world.get(self.points[0].piece or "", Placement).facing
        return vertex.at, start, bearing(vertex.at, last.at), distance(vertex.at, last.at)

    def lines(self) -> list[Line]:
        if not self.points:
            return []
        _, start, end, length = self._arms()
        angle = round(turn(start, end))
        way = "" if abs(angle) in (0, 180) else " right" if angle > 0 else " left"
        return [
            Line("", f"{abs(angle)}°{way}"),
            Line("The other way round", f"{360 - abs(angle)}°"),
            Line("Length of the arm", self.reading(length)),
        ]

    def refresh(self) -> None:
        self.marks = self.remembered("marks", (self.points, self.snaps), self._dial) if self.points else ()

    def _dial(self) -> tuple[Overlay, ...]:
        at, start, end, length = self._arms()
        angle, radius = turn(start, end), max(0.7 * length, 0.1)
        ticks = (
            polygon([step(at, start + tick, radius * share) for share in (0.88 if tick % 45 == 0 else 0.95, 1)])
            for tick in range(0, 360, _TICK)
        )
        return (
            *[Area("template", sector(at, start + angle / 2, abs(angle), radius))] * (abs(angle) > 0.1),
            Outline("band", Shape(at, radius)),
            *(Outline("template", tick) for tick in ticks),
            Trail("sight", (step(at, start, length), at, step(at, end, length))),
            Tag("sight", step(at, start + angle / 2, 0.65 * radius), self.lines()[0].value),
        )
