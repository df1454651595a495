"""The settings of a tool or a piece, in rows that are tighter than a form's: they share a narrow panel with results."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from pygame import FRect

from game.engine.decisions import Option
from game.ui.coverage.icons import icon
from game.ui.kit.painter import Action, Painter
from game.ui.kit.popups import Line, OpenList
from game.ui.kit.type import SMALL, Style
from game.ui.kit.widgets import Column, plate
from game.ui.theme import GOLD, MUTED, RAISED, TEXT, Colour

if TYPE_CHECKING:
    from game.ui.app import App

T = TypeVar("T")
LABEL, FIGURE = Style(13.5), Style(13.5, bold=True)
_ROW, _GAP, _NAME_WIDTH = 28, 5, 92


def icon_button(ui: Painter, box: FRect, name: str, picture: str, action: Action, colour: Colour = MUTED) -> None:
    over = ui.hot(box, name, action, name)
    ui.image(icon(picture, ui.px(16), TEXT if over else colour), box)


def fitted(ui: Painter, words: str, box: FRect, style: Style) -> None:
    """One line, or two smaller ones if it is too long."""
    if ui.measure(words, style) <= box.width + 1:
        ui.text(words, box, style)
        return
    small, half = Style(11.5, style.colour), box.height / 2
    first, *rest = ui.wrap(words, small, box.width)
    for place, line in enumerate((first, " ".join(rest))):
        ui.text(line, FRect(box.left, box.top + (place if rest else 0.5) * half, box.width, half), small)


def named_row(column: Column, name: str) -> FRect:
    """Writes the name at the left, and gives the rest of the row."""
    row = column.take(_ROW)
    column.gap(_GAP)
    indent = _NAME_WIDTH if name else 0
    fitted(column.ui, name, FRect(row.topleft, (_NAME_WIDTH - 4, row.height)), SMALL)
    return FRect(row.left + indent, row.top, row.width - indent, row.height)


def chips(ui: Painter, box: FRect, choices: Sequence[tuple[T, str]], value: T, pick: Callable[[T], object]) -> None:
    widths = [ui.measure(label, LABEL) for _, label in choices]
    x, spare = box.left, (box.width + 4 - sum(widths)) / len(choices)
    for (choice, label), width in zip(choices, widths, strict=True):
        cell = FRect(x, box.top, width + spare - 4, box.height)
        plate(ui, cell, choice == value, ui.hot(cell, label, partial(pick, choice)))
        ui.text(label, cell.inflate(-4, 0), LABEL.tinted(TEXT if choice == value else MUTED), "centre")
        x = cell.right + 4


def stepper(ui: Painter, box: FRect, name: str, value: str, change: Callable[[int], object]) -> None:
    plate(ui, box, False, False)
    for sign, word, way, left in (("\N{EN DASH}", "less", -1, box.left), ("+", "more", 1, box.right - 30)):
        cell = FRect(left, box.top, 30, box.height)
        if ui.hot(cell, f"{name}: {word}", partial(change, way)):
            ui.fill(cell.inflate(-4, -4), RAISED, 5)
        ui.text(sign, cell, FIGURE.tinted(GOLD), "centre")
    ui.text(value, box.inflate(-60, 0), LABEL, "centre")


def chooser(
    app: "App",
    box: FRect,
    name: str,
    options: Callable[[], Sequence[Option]],
    shown: str,
    pick: Callable[[str], object],
) -> None:
    """A list that drops down. Its options are worked out only when it does."""
    ui = app.ui
    plate(ui, box, False, ui.hot(box, name, lambda: _drop_down(app, box, options(), shown, pick)))
    ui.text(shown, FRect(box.left + 10, box.top, box.width - 34, box.height), LABEL)
    ui.image(icon("more", ui.px(16), GOLD), FRect(box.right - 26, box.top, 22, box.height))


def _drop_down(app: "App", under: FRect, options: Sequence[Option], shown: str, pick: Callable[[str], object]) -> None:
    """An option that is refused opens its rule."""
    lines = [
        Line(it.label, partial(app.show_rule, it.refusal.rule), it.detail, refusal=it.refusal.text)
        if it.refusal
        else Line(it.label, partial(pick, it.id), it.detail)
        for it in options
    ]
    if lines:
        app.open(OpenList(app, under, lines, next((n for n, line in enumerate(lines) if line.label == shown), None)))
    else:
        app.toast("There is nothing to choose from.")
