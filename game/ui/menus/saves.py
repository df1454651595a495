"""Saving under a name, and picking a save to load."""

import os
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import pygame
from pygame import FRect

from game import catalog
from game.engine.battle import Battle
from game.saves import Players, SaveInfo, autosaves, list_saves, saves_dir, write_save
from game.ui import lengths
from game.ui.input.bindings import key_of
from game.ui.kit.dialogs import Choice, Dialog, Message
from game.ui.kit.entry import Entry
from game.ui.kit.painter import Painter
from game.ui.kit.type import QUIET, SMALL, STRONG
from game.ui.kit.widgets import Column, button, plate
from game.ui.theme import GOLD

if TYPE_CHECKING:
    from game.ui.app import App

_UNSAFE = re.compile(r'[<>:"/\\|?*\x00-\x1f]')
_RESERVED_ON_WINDOWS = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE)


def path_for(name: str, folder: Path | None = None, suffix: str = ".json") -> Path | None:
    """A file that every system allows, by default in the saves folder; None if nothing is left of the name."""
    stem = _UNSAFE.sub("-", name).strip(" .")
    if _RESERVED_ON_WINDOWS.fullmatch(stem):
        stem += "-"
    return (folder or saves_dir()) / f"{stem}{suffix}" if stem else None


def progress(save: SaveInfo) -> str:
    lengths.spare(save.title)
    if save.finished:
        return f"{save.title}, finished"
    return f"{save.title}, turn {save.round}" if save.round else save.title


class NameDialog(Dialog):
    """Asks what to call a file in this folder, and has it written."""

    def __init__(
        self, app: "App", title: str, name: str, folder: Path, write: Callable[[Path], None], suffix: str = ".json"
    ) -> None:
        super().__init__(app, title, (Choice("Save", self._save, closes=False), Choice("Cancel")))
        self.folder, self.write, self.suffix = folder, write, suffix
        self.entry = Entry(name, "Type a name")

    @property
    def path(self) -> Path | None:
        return path_for(self.entry.text, self.folder, self.suffix)

    def notice(self, event: pygame.Event) -> None:
        self.entry.handle(event)

    def body(self, ui: Painter, column: Column) -> None:
        if ui.shows(box := column.take(40)):
            self.entry.draw(ui, box)
        column.gap(8)
        if self.path and os.path.exists(self.path):  # noqa: PTH110  it never raises, even for an overlong name
            ui.text("This replaces the save of that name.", column.take(20), SMALL.tinted(GOLD))
        else:
            ui.text(f"In {self.folder}", column.take(20), SMALL)

    def _save(self) -> None:
        if (path := self.path) is None:
            self.app.open(Message(self.app, "The save needs a name", "Type one, and then press Enter."))
        else:
            self.write(path)
            self.app.close(self)
            self.app.toast(f"Saved as {path.stem if self.suffix == '.json' else path}")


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
