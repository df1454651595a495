"""Rows of the editor's forms that several panels share."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from game.drafts.layout import Thing
from game.engine.hooks.drafting import Term
from game.ui.kit.forms import Form, Item, labelled
from game.ui.kit.type import QUIET, SMALL, Style
from game.ui.kit.widgets import Column
from game.ui.theme import DANGER, GOLD, RAISED, TEXT

if TYPE_CHECKING:
    from game.ui.app import App
    from game.ui.editor.screen import Editor

SHARE = 0.46  # of a row, for its label


def term_row(app: "App", column: Column, term: Term, value: Any, change: Callable[[Any], object]) -> None:
    if term.kind in ("switch", "spot"):
        Form(app).switch(column, term.label, term.rule, bool(value), partial(change, not value))
        return
    form, (low, high) = Form(app), term.span
    share = (app.ui.measure(term.label, QUIET) + 20) / column.width
    box = labelled(
        column,
        term.label,
        max(0.24 if term.kind == "choice" else SHARE, share),
        action=partial(app.show_rule, term.rule) if term.rule else None,
    )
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


def thing_row(screen: "Editor", column: Column, thing: Thing, detail: str) -> None:
    """A click selects it, and brings it into view."""
    ui, row, name = column.ui, column.take(26), screen.draft.layout.name(thing)
    chosen, blamed = thing == screen.hand.selected, any(fault.thing == thing for fault in screen.faults)
    if ui.hot(row, f"Select {name}", partial(screen.reveal, thing)) or chosen:
        ui.fill(row.inflate(10, 0), RAISED, 5)
    row.width -= ui.text(detail, row, SMALL, "right") + 6
    ui.text(name, row, Style(14, DANGER if blamed else GOLD if chosen else TEXT))
