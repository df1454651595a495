"""Controls for forms. Each shows a value and reports a new one: none keeps any state, or needs events passed to it."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Generic, TypeVar

from pygame import FRect

from game.ui import lengths
from game.ui.kit.painter import Action, Painter
from game.ui.kit.popups import Field, Line, OpenList
from game.ui.kit.signs import sign, tick
from game.ui.kit.type import BODY, QUIET, SMALL, STRONG, Style
from game.ui.kit.widgets import FADED, Column, Link, button, plate, slider_switch
from game.ui.theme import BACKDROP, EDGE, GOLD, MUTED, PANEL, RAISED, TEXT, mix

if TYPE_CHECKING:
    from game.ui.app import App

T = TypeVar("T")
N = TypeVar("N", int, float)
CONTROL = 34  # the height of one
_STEPPER = 30


@dataclass(frozen=True)
class Item(Generic[T]):
    """One of the values on offer. In a list, neighbours with the same `heading` stand together under it."""

    value: T
    label: str
    detail: str = ""
    heading: str = ""


def labelled(column: Column, label: str, share: float = 0.4, tip: str = "", action: Action | None = None) -> FRect:
    """Takes a row, writes its label in the left `share` of it, and gives the box for its control."""
    row = column.take(CONTROL)
    column.gap(6)
    words = FRect(row.topleft, (row.width * share - 8, row.height))
    over = (tip or action) and column.ui.hot(words, f"{label} label", action, tip)
    column.ui.text(label, words, QUIET.tinted(TEXT if over else MUTED))
    return FRect(words.right + 8, row.top, row.width * (1 - share), row.height)


def check_box(ui: Painter, box: FRect, label: str, on: bool, change: Callable[[bool], object], tip: str = "") -> None:
    over = ui.hot(box, label, partial(change, not on), tip)
    square = FRect(box.left, box.centery - 10, 20, 20)
    ui.fill(square, GOLD if on else BACKDROP, 5, None if on else MUTED if over else FADED)
    if on:
        tick(ui, square.center, BACKDROP)
    words = FRect(box.left + 30, box.top, box.width - 30, box.height)
    ui.text(label, words, Style(14, TEXT if on or over else mix(MUTED, TEXT, 0.4)))


def segments(ui: Painter, box: FRect, items: Sequence[Item[T]], value: T, change: Callable[[T], object]) -> None:
    """Tabs, or a choice among a few. The box is shared out by the labels' lengths, and a `detail` is a tooltip."""
    ui.fill(box, BACKDROP, 8, EDGE)
    inner = box.inflate(-6, -6)
    widths = [ui.measure(item.label, STRONG) for item in items]
    spare, left = (inner.width - sum(widths)) / len(items), inner.left
    for item, width in zip(items, widths, strict=True):
        cell = FRect(left, inner.top, width + spare, inner.height)
        over, on, left = (
            ui.hot(cell, item.label, partial(change, item.value), item.detail),
            item.value == value,
            cell.right,
        )
        if on or over:
            ui.fill(cell, mix(PANEL, GOLD, 0.2) if on else RAISED, 6, GOLD if on else None)
        ui.text(item.label, cell, Style(14, TEXT if on or over else MUTED, bold=on), "centre")


def slider(
    ui: Painter,
    box: FRect,
    name: str,
    value: N,
    change: Callable[[N], object],
    low: N,
    high: N,
    step: N,
    shown: str = "",
) -> None:
    """`change` is told at every step of a drag. `shown` is the value in words, written at the right."""
    track = FRect(box.left + 9, box.centery - 2, box.width - 18 - (60 if shown else 0), 4)

    def follow() -> None:
        share = min(1, max(0, (ui.pointer[0] - track.left) / track.width))
        if (new := min(high, round(low + round(share * (high - low) / step) * step, 6))) != value:
            change(new)

    def nudge(way: int) -> None:
        if (new := min(high, max(low, round(value + way * step, 6)))) != value:
            change(new)

    grip = track.inflate(18, box.height - 4)
    if ui.shows(grip):
        ui.hot(grip, name)
        ui.hotspots[-1] = replace(ui.hotspots[-1], drag=follow, step=nudge)
    reached = track.width * min(1, max(0, (value - low) / ((high - low) or 1)))
    ui.fill(track, EDGE, 2)
    ui.fill(FRect(track.topleft, (reached, track.height)), GOLD, 2)
    ui.disc((track.left + reached, track.centery), 8, TEXT if grip.collidepoint(ui.pointer) else GOLD)
    ui.text(shown, FRect(box.right - 56, box.top, 56, box.height), BODY, "right")


def button_row(column: Column, *links: Link) -> None:
    """Side by side: each a label, a tip and an action."""
    row = column.take(CONTROL)
    column.gap(6)
    pitch = (row.width + 6) / len(links)
    for place, (label, tip, action) in enumerate(links):
        button(column.ui, FRect(row.left + place * pitch, row.top, pitch - 6, CONTROL), label, action, tip=tip)


def list_entry(column: Column, label: str, detail: str, action: Action) -> None:
    lengths.spare(label)
    ui, row = column.ui, column.take(36)
    column.gap(5)
    plate(ui, row, False, ui.hot(row, label, action))
    inner = row.inflate(-24, 0)
    used = ui.text(label, inner, STRONG) + 12
    ui.text(detail, FRect(inner.left + used, row.top, inner.width - used, row.height), SMALL, "right")


def _well(ui: Painter, box: FRect, over: bool) -> None:
    ui.fill(box, BACKDROP, 7, FADED if over else EDGE)


class Form:
    """The controls that take the keyboard or float over the rest. `name` is the hotspot's: keep it unique."""

    def __init__(self, app: "App") -> None:
        self.app = app

    def text(
        self,
        box: FRect,
        name: str,
        value: str,
        change: Callable[[str], object],
        placeholder: str = "",
        longest: int = 80,
    ) -> None:
        """`change` is told once, when the typing ends."""
        ui = self.app.ui
        lengths.spare(value)
        _well(ui, box, ui.hot(box, name, Field(self.app, name, box.copy(), value, change, placeholder, longest)))
        ui.text(value or placeholder, box.inflate(-22, 0), BODY if value else BODY.tinted(FADED))

    def field(self, box: FRect, name: str, value: str, change: Callable[[str], object]) -> Action:
        """Starts typing in a box that is not drawn as a field, such as a title that a button renames."""
        return Field(self.app, name, box.copy(), value, change)

    def number(
        self, box: FRect, name: str, value: N, change: Callable[[N], object], low: N, high: N, step: N, unit: str = ""
    ) -> None:
        """Whole numbers only if `step` is an int. Its buttons are named "NAME less" and "NAME more"."""
        ui = self.app.ui

        def accept(typed: str) -> None:
            number, whole = _number_in(typed.removesuffix(unit.strip())), isinstance(step, int)
            if number is None or not low <= number <= high or (whole and number % 1):
                self.app.toast(f"{name} takes a {'whole ' * whole}number from {low:g} to {high:g}.")
            else:
                change(type(step)(number))

        middle, plain = box.inflate(-2 * _STEPPER, 0), f"{value:.10g}"
        _well(ui, box, ui.hot(middle, name, Field(self.app, name, box.copy(), plain, accept, longest=16)))
        ui.text(plain + unit, middle, BODY, "centre")
        for word, left, way in (("less", box.left, -1), ("more", middle.right, 1)):
            cell, new = FRect(left, box.top, _STEPPER, box.height), min(high, max(low, round(value + way * step, 6)))
            over = ui.hot(cell, f"{name} {word}", partial(change, new) if new != value else None)
            ui.fill(cell.inflate(-6, -6), mix(RAISED, TEXT, 0.1) if over else RAISED if new != value else PANEL, 5)
            for bar in ((10, 2), (2, 10))[: 1 + (way > 0)]:
                ui.fill(FRect(cell.center, (0, 0)).inflate(bar), TEXT if new != value else EDGE)

    def length(
        self,
        box: FRect,
        name: str,
        value: float,
        change: Callable[[float], object],
        low: float,
        high: float,
        step: float,
        own: str,
    ) -> None:
        """A number in a rule set's `own` unit, which is shown and typed in the player's."""
        ratio = lengths.ratio(own)

        def converted(shown: float) -> None:
            change(min(high, max(low, round(shown / ratio, 4))))

        value_shown, low_shown, high_shown = (round(each * ratio, 2) for each in (value, low, high))
        suffix = lengths.SUFFIXES[lengths.unit_for(own)]
        self.number(box, name, value_shown, converted, low_shown, high_shown, round(float(step * ratio), 2), suffix)

    def switch(self, column: Column, label: str, rule: str, on: bool, flip: Action) -> None:
        """Takes a row. A click on its label opens its rule, if it has one."""
        slider_switch(column.ui, FRect(column.x, column.y + 4, 38, 20), f"{label} switch", on, flip)
        words = Column(column.ui, FRect(column.x + 52, column.y + 4, column.width - 52, 0))
        words.paragraph(label, Style(14), partial(self.app.show_rule, rule) if rule else flip)
        column.y = words.y + 6

    def choice(
        self,
        box: FRect,
        name: str,
        items: Sequence[Item[T]],
        value: T | None,
        change: Callable[[T], object],
        placeholder: str = "",
    ) -> None:
        """A drop-down. Each line of the open list is a hotspot named by its label."""
        ui = self.app.ui
        chosen = next((item for item in items if item.value == value), None)
        _well(ui, box, ui.hot(box, name, partial(self.offer, box.copy(), items, change, value) if items else None))
        inner = FRect(box.left + 11, box.top, box.width - 40, box.height)
        used = ui.text(chosen.label if chosen else placeholder, inner, BODY if chosen else QUIET)
        if chosen and used + ui.measure(chosen.detail, SMALL) + 12 <= inner.width:
            ui.text(chosen.detail, inner, SMALL, "right")
        if ui.shows(box):
            sign(ui, (box.right - 16, box.centery), ((-4, -2), (0, 2), (4, -2)), MUTED, 1.8)

    def offer(
        self, under: FRect, items: Sequence[Item[T]], change: Callable[[T], object], value: T | None = None
    ) -> None:
        """Opens a list by any box, such as a button's."""
        lines = [Line(item.label, partial(change, item.value), item.detail, item.heading) for item in items]
        current = next((index for index, item in enumerate(items) if item.value == value), None)
        self.app.open(OpenList(self.app, under, lines, current))


def _number_in(typed: str) -> float | None:
    whole, comma, rest = typed.replace(" ", "").rpartition(",")
    try:
        # A comma before three digits groups thousands; any other is a decimal point.
        number = float(whole.replace(",", "") + ("." if comma and len(rest) != 3 else "") + rest)
    except ValueError:
        return None
    return number if math.isfinite(number) else None
