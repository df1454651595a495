"""Charts: lines with bands, estimates with their intervals, and columns. None keeps any state."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import pygame
from pygame import FRect, Surface, Vector2

from game.geometry.plane import Point
from game.ui.kit.painter import Painter
from game.ui.kit.type import SMALL, Style
from game.ui.theme import EDGE, GOLD, MUTED, PANEL, SIDES, TEXT, Colour, mix

_TICK = Style(12, MUTED)
_GRID = mix(PANEL, EDGE, 0.55)
_ROW = 22  # of a legend, of ticks or of an axis's title
_STROKE = 2.4
_BAND_ALPHA = 46
Path = tuple[Point, ...]


def plain(value: float) -> str:
    return f"{value:,.10g}"


def percent(share: float) -> str:
    return f"{share:.0%}"


@dataclass(frozen=True)
class Axis:
    """With no `ticks` it takes round ones, which are never between two whole numbers if it is `whole`."""

    low: float
    high: float
    title: str = ""
    shown: Callable[[float], str] = plain
    ticks: Sequence[float] = ()
    whole: bool = False

    def share(self, value: float) -> float:
        """How far along it a value lies, from 0 to 1."""
        return min(1, max(0, (value - self.low) / (self.high - self.low))) if self.high > self.low else 0.5

    def marks(self, most: int) -> Sequence[float]:
        if self.ticks or self.high <= self.low:
            return self.ticks or (self.low,)
        least = max((self.high - self.low) / max(1, most), self.whole)
        power = 10 ** math.floor(math.log10(least))
        step = next(power * size for size in (1, 2, 5, 10) if power * size >= least)
        return [each * step for each in range(math.ceil(self.low / step - 1e-9), int(self.high / step + 1e-9) + 1)]


SHARES = Axis(0, 1, shown=percent, ticks=(0, 0.25, 0.5, 0.75, 1))


@dataclass(frozen=True)
class Dot:
    """A point, with a whisker if it has an `interval`, and a tooltip if it has a `tip`."""

    x: float
    y: float
    interval: tuple[float, float] | None = None
    tip: str = ""


@dataclass(frozen=True)
class Series:
    """Any of a line, a band of (x, low, high) and dots, in one colour. One with a `label` is in the legend."""

    colour: Colour
    line: Sequence[Point] = ()
    band: Sequence[tuple[float, float, float]] = ()
    dots: Sequence[Dot] = ()
    label: str = ""


@dataclass(frozen=True)
class Guide:
    """A dashed line at a value of y, or of x if it is `upright`. Its `span` is shaded."""

    value: float
    label: str = ""
    colour: Colour = MUTED
    upright: bool = False
    span: tuple[float, float] | None = None


@dataclass(frozen=True)
class Plot:
    """The part of a chart that holds the data."""

    box: FRect
    x: Axis
    y: Axis

    def at(self, x: float, y: float) -> Point:
        return self.box.left + self.box.width * self.x.share(x), self.box.bottom - self.box.height * self.y.share(y)


def line_chart(
    ui: Painter, box: FRect, x: Axis, y: Axis, series: Sequence[Series], guides: Sequence[Guide] = ()
) -> Plot:
    """Fills the box, with its legend and axes inside. It is drawn for a PANEL ground."""
    labelled = y.title or any(each.label for each in series)
    top = box.top + (_ROW + 12 if labelled else 8)
    left = box.left + max(ui.measure(y.shown(mark), _TICK) for mark in y.marks(8)) + 10
    plot = Plot(FRect(left, top, box.right - left - 14, box.bottom - top - _ROW * (1 + bool(x.title)) - 4), x, y)
    _legend(ui, FRect(box.topleft, (box.width, _ROW)), y.title, series)
    _axes(ui, box, plot)
    for guide in guides:
        _guide(ui, plot, guide)
    _curves(ui, plot, series)
    for each in series:
        for dot in each.dots:
            _dot(ui, plot, dot, each.colour)
    for guide in guides:
        _guide_label(ui, plot, guide)
    return plot


def interval_bar(
    ui: Painter,
    box: FRect,
    axis: Axis,
    value: float,
    interval: tuple[float, float],
    colour: Colour = GOLD,
    mark: float | None = None,
) -> None:
    """A value against a range, on one row: an estimate and its interval, or luck and its normal range.

    The value may lie outside the range. `mark` is a value to compare with, such as a half.
    """
    track = FRect(box.left + 6, box.centery - 1.5, box.width - 12, 3)
    low, high, at = (track.left + track.width * axis.share(each) for each in (*interval, value))
    ui.fill(track, EDGE, 1.5)
    ui.fill(FRect(low, box.centery - 5, max(2, high - low), 10), mix(PANEL, colour, 0.45), 5)
    if mark is not None:
        ui.rule(track.left + track.width * axis.share(mark), box.centery - 9, 0, 18, MUTED)
    ui.disc((at, box.centery), 6.5, PANEL)
    ui.disc((at, box.centery), 5, colour)


def column_chart(ui: Painter, box: FRect, columns: Sequence[tuple[str, int]], colour: Colour = GOLD) -> None:
    """Counts, each over its label."""
    width, most = min(56, box.width / max(1, len(columns))), max((count for _, count in columns), default=0) or 1
    floor, written = box.bottom - _ROW, -math.inf
    ui.rule(box.left, floor, box.width, 0, EDGE)
    for number, (label, count) in enumerate(columns):
        cell = FRect(box.centerx + width * (number - len(columns) / 2), floor, width, _ROW)
        height = max(2, (box.height - 2 * _ROW) * count / most) if count else 0
        ui.fill(FRect(cell.left + width * 0.14, floor - height, width * 0.72, height), colour, 2)
        ui.hot(FRect(cell.left, box.top, width, box.height), f"column {label}", tip=f"{label}: {count:,}")
        if count and ui.measure(f"{count:,}", _TICK) < width:
            ui.text(f"{count:,}", cell.move(0, -height - _ROW), _TICK.tinted(TEXT), "centre")
        room = FRect(cell.center, (0, 0)).inflate(ui.measure(label, _TICK) + 4, _ROW)
        if room.left >= written:
            ui.text(label, room, _TICK, "centre")
            written = room.right


def _marker(ui: Painter, at: Point, radius: float, colour: Colour, lit: bool = False) -> None:
    """The second side's is square, so that colour alone never tells the sides apart."""
    if colour == SIDES[1]:
        ui.fill(FRect(at, (0, 0)).inflate(1.9 * radius, 1.9 * radius), TEXT if lit else colour)
    else:
        ui.disc(at, radius, TEXT if lit else colour)


def _legend(ui: Painter, row: FRect, title: str, series: Sequence[Series]) -> None:
    right = row.right
    for each in reversed([each for each in series if each.label]):
        width = min(ui.measure(each.label, SMALL), row.width / (len(series) + 1))
        ui.text(each.label, FRect(right - width, row.top, width, row.height), SMALL.tinted(TEXT))
        _marker(ui, (right - width - 10, row.centery), 4.5, each.colour)
        right -= width + 32
    ui.text(title, FRect(row.topleft, (right - row.left, row.height)), SMALL)


def _axes(ui: Painter, box: FRect, plot: Plot) -> None:
    area, x, y = plot.box, plot.x, plot.y
    for mark in y.marks(min(8, int(area.height / 34))):
        height = plot.at(0, mark)[1]
        ui.rule(area.left, height, area.width, 0, EDGE if mark == y.low else _GRID)
        ui.text(y.shown(mark), FRect(box.left, height - 8, area.left - box.left - 8, 16), _TICK, "right")
    written = -math.inf
    for mark in x.marks(min(12, int(area.width / 70))):
        across, words = plot.at(mark, 0)[0], x.shown(mark)
        ui.rule(across, area.bottom, 0, 4, EDGE)
        cell = FRect(across, area.bottom + 6, 0, 18).inflate(ui.measure(words, _TICK) + 6, 0).clamp(box)
        if cell.left >= written:
            ui.text(words, cell, _TICK, "centre")
            written = cell.right
    ui.text(x.title, FRect(area.left, box.bottom - _ROW, area.width, _ROW), SMALL, "centre")


def _guide(ui: Painter, plot: Plot, guide: Guide) -> None:
    area, (x, y) = plot.box, plot.at(guide.value, guide.value)
    if guide.span:
        (left, bottom), (right, top) = (plot.at(end, end) for end in guide.span)
        across = FRect(area.left, top, area.width, bottom - top)
        rect = ui.pixels(FRect(left, area.top, right - left, area.height) if guide.upright else across)
        veil = Surface(rect.size, pygame.SRCALPHA)
        veil.fill((*guide.colour, 26))
        ui.surface.blit(veil, rect)
    for along in range(0, int(area.height if guide.upright else area.width) - 4, 9):
        dash = (x, area.top + along, 0, 5) if guide.upright else (area.left + along, y, 5, 0)
        ui.rule(*dash, guide.colour)


def _guide_label(ui: Painter, plot: Plot, guide: Guide) -> None:
    if guide.label:
        style, (x, y) = Style(12.5, guide.colour, bold=True), plot.at(guide.value, guide.value)
        tag = FRect(0, 0, ui.measure(guide.label, style) + 16, 22)
        tag.center = (x, plot.box.top + 15) if guide.upright else (plot.box.right, y - 15)
        tag.clamp_ip(plot.box)
        ui.fill(tag, PANEL, 6, guide.colour)
        ui.text(guide.label, tag, style, "centre")


def _dot(ui: Painter, plot: Plot, dot: Dot, colour: Colour) -> None:
    x, y = plot.at(dot.x, dot.y)
    if dot.interval:
        bottom, top = (plot.at(0, end)[1] for end in dot.interval)
        for part in (FRect(x - 1, top, 2, bottom - top), FRect(x - 5, top - 1, 10, 2), FRect(x - 5, bottom - 1, 10, 2)):
            ui.fill(part, mix(PANEL, colour, 0.75))
    grip = FRect(x - 10, y - 10, 20, 20)
    over = bool(dot.tip) and grip.collidepoint(ui.pointer)
    ui.disc((x, y), 6.5 + over, PANEL)
    _marker(ui, (x, y), 4.8 + over, colour, over)
    if dot.tip:
        ui.hot(grip, dot.tip, tip=dot.tip)


def _curves(ui: Painter, plot: Plot, series: Sequence[Series]) -> None:
    rect = ui.pixels(plot.box.inflate(2 * _STROKE, 2 * _STROKE))

    def pixels(points: Sequence[Point]) -> Path:
        return tuple((x * ui.scale - rect.left, y * ui.scale - rect.top) for x, y in (plot.at(*at) for at in points))

    shapes = []
    for each in series:
        outline = [*((x, low) for x, low, _ in each.band), *((x, high) for x, _, high in reversed(each.band))]
        shapes.append((each.colour, pixels(outline), pixels(each.line)))
    if rect.width > 0 and rect.height > 0:
        ui.surface.blit(_sheet(rect.size, tuple(shapes), _STROKE * ui.scale), rect)


@lru_cache(maxsize=4)
def _sheet(size: tuple[int, int], shapes: tuple[tuple[Colour, Path, Path], ...], stroke: float) -> Surface:
    """Bands, and over them lines. Each shape is inked apart, so that bands show through each other."""
    sheet = Surface(size, pygame.SRCALPHA)
    for colour, band, _ in shapes:
        if len(band) > 2:
            layer = Surface(size, pygame.SRCALPHA)
            pygame.draw.polygon(layer, (*colour, _BAND_ALPHA), band)
            sheet.blit(layer)
    for colour, _, line in shapes:
        if len(line) > 1:
            layer = Surface(size, pygame.SRCALPHA)
            layer.fill((*colour, 0))
            for start, end in pairwise(map(Vector2, line)):
                side = (end - start).normalize().rotate(90) * (stroke - 1) / 2 if start != end else Vector2()
                corners = start + side, end + side, end - side, start - side
                pygame.draw.aalines(layer, colour, True, corners)
                for lean in range(-int(stroke), int(stroke) + 1):
                    shift = side * lean / max(1, int(stroke))
                    pygame.draw.aaline(layer, colour, start + shift, end + shift)
            sheet.blit(layer)
    return sheet
