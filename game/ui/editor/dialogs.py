"""Choosing what to edit: a new scenario, unsaved work, one of the player's own, or a copy of a shipped one."""

from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from pygame import FRect

from game import catalog
from game.drafts import shelf
from game.engine.setup import Setup
from game.ui.kit.dialogs import Choice, Dialog, Message
from game.ui.kit.forms import list_entry, segments
from game.ui.kit.painter import Painter
from game.ui.kit.type import SMALL
from game.ui.kit.widgets import Column, button
from game.ui.newbattle.choices import ruleset_items, table_size, unit_count
from game.ui.theme import DANGER

if TYPE_CHECKING:
    from game.ui.app import App

_HEIGHT = 480


class OpenDraft(Dialog):
    width = 720

    def __init__(self, app: "App", current: shelf.Work, take: Callable[[shelf.Work], object]) -> None:
        super().__init__(app, "Choose a scenario to edit", (Choice("Cancel"),))
        self.current, self.take, self.ruleset = current, take, current.draft.ruleset.id
        self.backups, self.own = shelf.backups(), catalog.own_scenarios(drafts=True)
        self.shipped = cache(shelf.shipped)
        if current.backup:
            self.backups.good.pop(current.backup, None)

    def frame(self, ui: Painter, body_height: float) -> FRect:
        return super().frame(ui, _HEIGHT)  # so that the tabs stay under the cursor

    def body(self, ui: Painter, column: Column) -> None:
        segments(ui, column.take(38), ruleset_items(), self.ruleset, partial(setattr, self, "ruleset"))
        column.gap(10)
        ruleset = catalog.rulesets()[self.ruleset]
        list_entry(
            column, "A new scenario", "An open table and two small armies", lambda: self.take(shelf.new_work(ruleset))
        )
        for path, setup in self._listed(column, "Unsaved drafts", self.backups.good):
            row = Column(ui, FRect(column.x, column.y, column.width - 96, 0))
            list_entry(row, setup.scenario.title, _facts(setup), partial(self._open, path))
            button(ui, FRect(column.x + column.width - 90, column.y, 90, 36), "Discard", partial(self._ask, path))
            column.y = row.y
        for path, setup in self._listed(column, "Your scenarios", self.own.good):
            list_entry(column, setup.scenario.title, f"{path.name}, {_facts(setup)}", partial(self._open, path))
        shipped = {Path(setup.scenario.id): setup for setup in self.shipped(ruleset)}
        for _, setup in self._listed(column, "A copy of a shipped scenario", shipped):
            list_entry(column, setup.scenario.title, _facts(setup), partial(self._copy, setup))
        for fault in (*self.backups.faults, *self.own.faults):
            column.paragraph(str(fault), SMALL.tinted(DANGER))

    def _listed(self, column: Column, caption: str, setups: dict[Path, Setup]) -> list[tuple[Path, Setup]]:
        found = [(path, setup) for path, setup in setups.items() if setup.scenario.ruleset == self.ruleset]
        if found:
            column.gap(6)
            column.caption(caption)
        return found

    def _open(self, path: Path) -> None:
        self.take(shelf.open_work(path))

    def _copy(self, setup: Setup) -> None:
        self.take(shelf.copy_of(setup))

    def _ask(self, path: Path) -> None:
        def discard() -> None:
            shelf.discard(path)
            del self.backups.good[path]

        words = f"What was not saved of {self.backups.good[path].scenario.title} will be gone for good."
        self.app.open(
            Message(self.app, "Discard this draft?", words, (Choice("Keep it"), Choice("Discard it", discard)))
        )


def _facts(setup: Setup) -> str:
    return f"{unit_count(setup)} units, {table_size(setup)}"
