"""Rows of the editor's forms that several panels share."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from pygame import FRect

from game.engine.drafting import Term
from game.ui.kit.forms import CONTROL, Form, Item, labelled
from game.ui.kit.painter import Action
from game.ui.kit.type import Style
from game.ui.kit.widgets import Column, button, slider_switch

if TYPE_CHECKING:
    from game.ui.app import App

SHARE = 0.46  # of a row, for its label


def switch_row(app: "App", column: Column, label: str, rule: str, on: bool, flip: Action) -> None:
    """A click on its label opens its rule."""
    slider_switch(app.ui, FRect(column.x, column.y + 4, 38, 20), f"{label} switch", on, flip)
    words = Column(app.ui, FRect(column.x + 52, column.y + 4, column.width - 52, 0))
    words.paragraph(label, Style(14), partial(app.show_rule, rule) if rule else flip)
    column.y = words.y + 8


def term_row(app: "App", column: Column, term: Term, value: Any, change: Callable[[Any], object]) -> None:
    if term.kind in ("switch", "spot"):
        switch_row(app, column, term.label, term.rule, bool(value), partial(change, not value))
        return
    form, (low, high) = Form(app), term.span
    box = labelled(column, term.label, 0.52, action=partial(app.show_rule, term.rule) if term.rule else None)
    if term.kind == "choice":
        form.choice(box, term.label, [Item(*choice) for choice in term.choices], value, change)
    elif term.unset:
        form.text(box, term.label, "" if value is None else str(value), partial(_limit, app, term, change), term.unset)
    else:
        form.number(box, term.label, value, change, low, high, term.step)


def _limit(app: "App", term: Term, change: Callable[[int | None], object], typed: str) -> None:
    digits, (low, high) = typed.replace(",", "").replace(" ", ""), term.span
    if not digits or (digits.isdecimal() and low <= int(digits) <= high):
        change(int(digits) if digits else None)
    else:
        app.toast(f"{term.label} takes a whole number from {low:g} to {high:g}, or nothing.")


def text_row(
    app: "App", column: Column, label: str, value: str, change: Callable[[str], object], hint: str = ""
) -> None:
    """An empty one is left as it was, unless it has a `hint` to show instead."""
    Form(app).text(labelled(column, label, 0.24), label, value, lambda typed: (typed or hint) and change(typed), hint)


def buttons(column: Column, *links: tuple[str, str, Action | None]) -> None:
    """Side by side: each a label, a tip and an action."""
    row = column.take(CONTROL)
    column.gap(6)
    pitch = (row.width + 6) / len(links)
    for place, (label, tip, action) in enumerate(links):
        button(column.ui, FRect(row.left + place * pitch, row.top, pitch - 6, CONTROL), label, action, tip=tip)
