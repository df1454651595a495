"""The frame of a full-screen page: a title and tabs above, and below Back at the left and the way on at the right."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from pygame import FRect

from game.ui.kit.forms import Item
from game.ui.kit.painter import Action, Painter
from game.ui.kit.type import Style
from game.ui.kit.widgets import Kind, button, button_width, toggle
from game.ui.theme import BACKDROP, EDGE, PANEL

T = TypeVar("T")
_HEAD, _FOOT, _MARGIN, _GAP = 64, 76, 24, 12
_BUTTON, _NARROWEST, _MAIN = 44, 110, 220  # a button's height, and two widths
_TABS_LEFT = 352


class Page:
    """Made afresh in each frame. `head` and `foot` are the room that is left in the bars, and shrink as they fill."""

    def __init__(self, ui: Painter, title: str = "", clears: bool = True) -> None:
        """A page whose body is `Kept` paints its own ground, and so never `clears`."""
        self.ui, width = ui, ui.area.width
        self.body = FRect(0, _HEAD, width, ui.area.height - _HEAD - _FOOT)
        self.head = FRect(_MARGIN, 0, width - 2 * _MARGIN, _HEAD)
        self.foot = FRect(_MARGIN, self.body.bottom + (_FOOT - _BUTTON) / 2, self.head.width, _BUTTON)
        if clears:
            ui.surface.fill(BACKDROP)
        for bar in (FRect(-1, -1, width + 2, _HEAD + 1), FRect(-1, self.body.bottom, width + 2, _FOOT + 1)):
            ui.fill(bar, PANEL, edge=EDGE)
        _take_left(self.head, ui.text(title, self.head, Style(22, bold=True)) + _GAP)

    def tabs(self, items: Sequence[Item[T]], value: T, change: Callable[[T], object], left: float = _TABS_LEFT) -> None:
        tabs(self.ui, FRect(left, 13, self.head.right - left, _HEAD - 26), items, value, change)

    def left_button(self, label: str, action: Action) -> None:
        """Each stands to the right of the last. The first is the way back."""
        button(self.ui, _take_left(self.foot, min(self._width(label), self.foot.width)), label, action)

    def main_button(
        self, label: str, action: Action | None, kind: Kind = "primary", key: str = "", tip: str = ""
    ) -> None:
        button(self.ui, _take_right(self.foot, _MAIN), label, action, kind, key, tip)

    def right_button(self, label: str, action: Action | None, key: str = "", tip: str = "") -> FRect:
        """Each stands to the left of the last. Gives its box."""
        box = _take_right(self.foot, self._width(label, key))
        button(self.ui, box, label, action, key=key, tip=tip)
        return box

    def _width(self, label: str, key: str = "") -> float:
        return max(_NARROWEST, button_width(self.ui, label, key) + 16)


def tabs(ui: Painter, row: FRect, items: Sequence[Item[T]], value: T | None, change: Callable[[T], object]) -> None:
    left = row.left
    for item in items:
        box = FRect(left, row.top, ui.measure(item.label, Style(14)) + 40, row.height)
        toggle(ui, box, item.label, item.value == value, partial(change, item.value))
        left = box.right + 8


def _take_left(room: FRect, width: float) -> FRect:
    box = FRect(room.topleft, (width, room.height))
    room.update(box.right + _GAP, room.top, room.width - width - _GAP, room.height)
    return box


def _take_right(room: FRect, width: float) -> FRect:
    box = FRect(room.right - width, room.top, width, room.height)
    room.width -= width + _GAP
    return box
