"""What came in, with every warning, and the ways on from there."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from pygame import FRect

from game import catalog
from game.content.folders import scenarios_dir, unused_file
from game.content.names import plain_text
from game.drafts import shelf
from game.importing.imports import ImportedArmy, ImportedMap, aside, map_rulesets, table_of
from game.importing.vtt import Map
from game.slices import Sliced
from game.ui.armies.shelf import open_armies
from game.ui.board.picture import levels_of
from game.ui.editor.screen import edit
from game.ui.importing.waiting import Waiting
from game.ui.kit.dialogs import MARGIN, Choice, Dialog
from game.ui.kit.forms import Form, Item, labelled
from game.ui.kit.painter import Painter
from game.ui.kit.type import BODY, CAPTION, QUIET, SMALL, STRONG, TITLE
from game.ui.kit.widgets import Column, Scroll
from game.ui.newbattle.picker import Picker
from game.ui.theme import BACKDROP, EDGE, GOLD, RAISED
from game.ui.viewing.thumbnail import Thumbnail

if TYPE_CHECKING:
    from game.ui.app import App

_HEIGHT, _FIGURES = 520, 66


class Result(Dialog):
    """A row of figures, over two panes."""

    width = 1040
    share = 0.45  # of the left pane
    figures: dict[str, str]

    def __init__(self, app: "App", title: str, stored: Path, choices: Sequence[Choice]) -> None:
        super().__init__(app, title, (*choices, Choice("Close")))
        self.stored = stored

    def draw_left(self, ui: Painter, box: FRect) -> None:
        raise NotImplementedError

    def draw(self, ui: Painter) -> None:
        room = self.frame(ui, _HEIGHT)
        inner = room.inflate(-2 * MARGIN, 0)
        pitch = (inner.width + 10) / len(self.figures)
        for place, (label, value) in enumerate(self.figures.items()):
            ui.fill(tile := FRect(inner.left + place * pitch, inner.top, pitch - 10, _FIGURES), RAISED, 10)
            ui.text(label.upper(), FRect(tile.left + 14, tile.top + 6, tile.width - 28, 20), CAPTION)
            ui.text(value, FRect(tile.left + 14, tile.top + 24, tile.width - 28, 36), TITLE)
        top, split = room.top + _FIGURES + 12, room.width * self.share
        self.draw_left(ui, FRect(room.left, top, split, room.bottom - top))
        right = FRect(room.left + split - 10, top, room.width - split + 10, room.bottom - top)
        with self.scroll.pane(ui, right, MARGIN) as column:
            self.body(ui, column)
        ui.text(f"Saved as {plain_text(self.stored.name)}", FRect(inner.left, room.bottom + 18, 420, 40), SMALL)

    def list_warnings(self, ui: Painter, column: Column, warnings: Sequence[str]) -> None:
        column.caption("Warnings")
        if not warnings:
            column.paragraph("None: everything was understood.", QUIET)
        for warning in warnings:
            words, bracket, units = warning.rpartition(" [") if warning.endswith("]") else (warning, "", "")
            column.paragraph(words or warning, BODY)
            if bracket:
                column.paragraph(units.removesuffix("]"), SMALL)
            column.gap(7)


class ArmyResult(Result):
    def __init__(self, app: "App", result: ImportedArmy, stored: Path) -> None:
        choices = Choice("Open in the builder", partial(open_armies, app, stored)), Choice("Fight with it", self._fight)
        super().__init__(app, f"Imported: {result.army.name}", stored, choices)
        self.result, self._units = result, Scroll()
        counts = sum(result.costs), sum(result.sizes), len(result.sizes), len(result.warnings)
        self.figures = {
            key: f"{it:,}" for key, it in zip(("Points", "Models", "Units", "Warnings"), counts, strict=True)
        }

    def _fight(self) -> None:
        picker = Picker(self.app)
        picker.bring(self.stored, self.result.army, 0, sum(self.result.costs))
        self.app.show(picker)

    def draw_left(self, ui: Painter, box: FRect) -> None:
        result = self.result
        with self._units.pane(ui, box, MARGIN) as column:
            column.caption("Units")
            for unit, size, cost in zip(result.army.units, result.sizes, result.costs, strict=True):
                row = column.take(30)
                ui.rule(row.left, row.bottom - 1, row.width, 0, EDGE)
                ui.text(f"{cost:,}", row, STRONG.tinted(GOLD), "right")
                row.width -= 52
                row.width -= ui.text(f"{size} models" * (size > 1), row, SMALL, "right") + 8
                ui.text(unit.name, row, BODY)

    def body(self, ui: Painter, column: Column) -> None:
        self.list_warnings(ui, column, self.result.warnings)


class MapResult(Result):
    share = 0.6

    def __init__(self, app: "App", result: ImportedMap, source: Path, stored: Path, cell: str) -> None:
        choices = Choice("Play", partial(app.resume, stored)), Choice("Open in the editor", self._edit)
        super().__init__(app, f"Imported: {result.setup.scenario.title}", stored, choices)
        self.result, self._source, self._cell, self._form = result, source, cell, Form(app)
        self._map = Thumbnail()
        facts = result.summary()
        self.figures = {
            "Cells": "{:g} by {:g}".format(*facts["cells"]),
            "Walls": f"{facts['walls']:,}",
            "Doors": f"{facts['doors']:,}",
            "Warnings": str(len(result.warnings)),
        }

    def _edit(self) -> None:
        edit(self.app, shelf.open_work(self.stored))

    def _remake(self, ruleset: str, cell: str) -> None:
        def replace_this(made: tuple[ImportedMap, Path]) -> None:
            self.app.close(self)
            self.app.open(MapResult(self.app, made[0], self._source, self.stored, cell))

        work = made_table(self.result.plan, self._source, ruleset, cell, self.stored)
        self.app.open(Waiting(self.app, plain_text(self._source.name), work, replace_this))

    def draw_left(self, ui: Painter, box: FRect) -> None:
        setup, box = self.result.setup, FRect(box.left + MARGIN, box.top, box.width - MARGIN, box.height)
        ui.fill(box, BACKDROP)
        self._map.draw(ui, box, catalog.rulesets()[setup.scenario.ruleset], setup)

    def body(self, ui: Painter, column: Column) -> None:
        scenario, form = self.result.setup.scenario, self._form
        rulesets = [Item(name, ruleset.title) for name, ruleset in map_rulesets().items()]
        box = labelled(column, "Rule set", 0.27)
        form.choice(box, "Rule set", rulesets, scenario.ruleset, lambda name: self._remake(name, self._cell))
        box = labelled(column, "Cell size", 0.27, "The side of one square of the map, such as 1in, 2in or 4cm")
        form.text(box, "Cell size", self._cell, partial(self._remake, scenario.ruleset), longest=20)
        column.gap(6)
        column.paragraph(scenario.blurb, QUIET)
        column.gap(6)
        self.list_warnings(ui, column, self.result.warnings)


def made_table(
    plan: Map, source: Path, ruleset: str, cell: str, stored: Path | None
) -> Sliced[tuple[ImportedMap, Path]]:
    """Stored in this file, or else in a new one among the player's scenarios."""
    result = yield from table_of(plan, source, ruleset, cell)
    if plan.picture:
        yield from aside(partial(levels_of, plan.picture))  # so that the preview need not decode it
    result.store(stored := stored or unused_file(scenarios_dir(), result.setup.scenario.title))
    return result, stored
