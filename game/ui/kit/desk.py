"""The frame round a board: a bar above, a panel at each side, and a bar of hints below."""

from collections.abc import Sequence
from typing import Literal

from pygame import FRect

from game.ui.kit.painter import Painter
from game.ui.kit.type import HEADING, QUIET, SMALL
from game.ui.kit.widgets import Column, Link, button, button_width
from game.ui.theme import EDGE, PANEL, TEXT

_TOP = 50


class Desk:
    """Where its parts lie, given the panels' widths and the hints' height."""

    def __init__(self, area: FRect, left: float, right: float, hints: float) -> None:
        self.top = FRect(0, 0, area.width, _TOP)
        self.left = FRect(0, _TOP, left, area.height - _TOP)
        self.right = FRect(area.right - right, _TOP, right, self.left.height)
        self.hints = FRect(left, area.bottom - hints, area.width - left - right, hints)
        self.board = FRect(left, _TOP, self.hints.width, self.hints.top - _TOP)


def panel(ui: Painter, box: FRect, name: str, ruled: Literal["left", "right", "top", "bottom"]) -> None:
    """The ground of a panel or a bar, which keeps the pointer from the board. It is `ruled` on the board's side."""
    ui.fill(box, PANEL)
    if ruled in ("left", "right"):
        ui.rule(box.left if ruled == "left" else box.right - 1, box.top, 0, box.height, EDGE)
    else:
        ui.rule(box.left, box.top if ruled == "top" else box.bottom - 1, box.width, 0, EDGE)
    ui.hot(box, name)


def top_bar(ui: Painter, box: FRect, title: str, links: Sequence[Link], heading: str) -> None:
    panel(ui, box, "top bar", "bottom")
    right = box.right - 8
    for label, tip, action in reversed(links):
        width = button_width(ui, label) - 6
        right -= width
        button(ui, FRect(right, box.centery - 16, width, 32), label, action, "quiet", tip=tip)
    left = 16 + ui.text(heading, FRect(16, box.top, 200, box.height), HEADING) + 20
    ui.text(title, FRect(left, box.top + 1, right - left - 12, box.height), QUIET)


def hint_bar(ui: Painter, box: FRect, hints: tuple[str, str], buttons: Sequence[Link]) -> None:
    """The first button is the gold one."""
    panel(ui, box, "hint bar", "top")
    right = box.right - 4
    for index, (label, tip, action) in enumerate(buttons):
        width = button_width(ui, label)
        right -= width + 8
        button(ui, FRect(right, box.centery - 18, width, 36), label, action, "plain" if index else "primary", tip=tip)
    width = right - box.left - 28
    lines = [(line, SMALL.tinted(TEXT)) for line in ui.wrap(hints[0], SMALL, width)]
    lines += [(line, SMALL) for line in ui.wrap(hints[1], SMALL, width) if line]
    column = Column(ui, FRect(box.left + 16, box.centery - len(lines[:4]) * 8.5, width, 0))
    for line, style in lines[:4]:
        ui.text(line, column.take(17), style)
