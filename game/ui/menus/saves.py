"""Saving a battle, and picking a save to load."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from pygame import FRect

from game import catalog
from game.engine.battle import Battle
from game.saves import Players, SaveInfo, autosaves, list_saves, saves_dir, write_save
from game.ui import lengths
from game.ui.input.bindings import key_of
from game.ui.kit.dialogs import Choice, Dialog
from game.ui.kit.naming import NameDialog
from game.ui.kit.painter import Painter
from game.ui.kit.type import QUIET, SMALL, STRONG
from game.ui.kit.widgets import Column, button, plate

if TYPE_CHECKING:
    from game.ui.app import App


def progress(save: SaveInfo) -> str:
    lengths.spare(save.title)
    if save.finished:
        return f"{save.title}, finished"
    return f"{save.title}, turn {save.round}" if save.round else save.title


class SaveDialog(NameDialog):
    def __init__(self, app: "App", battle: Battle, players: Players, name: str) -> None:
        super().__init__(app, "Save the battle", name, saves_dir(), lambda path: write_save(path, battle, players))


class LoadDialog(Dialog):
    width = 680

    def __init__(self, app: "App") -> None:
        super().__init__(app, "Load or watch a battle", (Choice("Cancel"),))
        self.saves = list_saves()
        self.recent = list(autosaves())

    def _watch(self, path: Path) -> None:
        self.app.watch(catalog.open_battle(path))

    def body(self, ui: Painter, column: Column) -> None:
        if not self.saves:
            column.paragraph(
                f"There are no saves yet in {saves_dir()}. In a battle, {key_of('save')} makes one.", QUIET
            )
        for save in self.saves:
            self._row(ui, column, save, save.path.stem, progress(save))
        if self.recent:
            column.gap(10)
            column.caption("Recent battles, saved as you played")
        for save in self.recent:
            self._row(ui, column, save, save.title, "Finished" if save.finished else f"Turn {max(1, save.round)}")

    def _row(self, ui: Painter, column: Column, save: SaveInfo, name: str, detail: str) -> None:
        row = column.take(56)
        row.width -= 104
        watch = partial(self._watch, save.path)
        button(
            ui,
            FRect(row.right + 6, row.top, 98, row.height),
            "Watch",
            watch,
            tip="See it again, and play on from any turn",
        )
        plate(ui, row, False, ui.hot(row, name, partial(self.app.resume, save.path)))
        inner = row.inflate(-28, 0)
        inner.width -= ui.text(f"{save.modified:%d %b %Y, %H:%M}", inner, SMALL, "right") + 12
        ui.text(name, FRect(inner.left, row.top + 7, inner.width, 22), STRONG)
        ui.text(detail, FRect(inner.left, row.top + 29, inner.width, 20), SMALL)
        column.gap(6)
