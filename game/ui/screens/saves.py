"""Saving under a name, and picking a save to load."""

import re
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import pygame
from pygame import FRect

from game.engine.battle import Battle
from game.saves import Players, SaveInfo, list_saves, saves_dir, write_save
from game.ui.kit.entry import Entry
from game.ui.kit.painter import Painter
from game.ui.kit.type import QUIET, SMALL, STRONG
from game.ui.kit.widgets import Column, plate
from game.ui.screens.dialogs import Choice, Dialog, Message
from game.ui.theme import GOLD

if TYPE_CHECKING:
    from game.ui.app import App

_UNSAFE = re.compile(r'[<>:"/\\|?*\x00-\x1f]')
_RESERVED_ON_WINDOWS = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE)


def path_for(name: str) -> Path | None:
    """A file in the saves folder that every system allows; None if nothing is left of the name."""
    stem = _UNSAFE.sub("-", name).strip(" .")
    if _RESERVED_ON_WINDOWS.fullmatch(stem):
        stem += "-"
    return saves_dir() / f"{stem}.json" if stem else None


def progress(save: SaveInfo) -> str:
    if save.finished:
        return f"{save.title}, finished"
    return f"{save.title}, turn {save.round}" if save.round else save.title


class SaveDialog(Dialog):
    def __init__(self, app: "App", battle: Battle, players: Players, name: str) -> None:
        super().__init__(app, "Save the battle", (Choice("Save", self._save, closes=False), Choice("Cancel")))
        self.battle = battle
        self.players = players
        self.entry = Entry(name, "Type a name")
        self._taken = {save.path for save in list_saves()}

    def notice(self, event: pygame.Event) -> None:
        self.entry.handle(event)

    def body(self, ui: Painter, column: Column) -> None:
        if ui.shows(box := column.take(40)):
            self.entry.draw(ui, box)
        column.gap(8)
        if path_for(self.entry.text) in self._taken:
            ui.text("This replaces the save of that name.", column.take(20), SMALL.tinted(GOLD))
        else:
            ui.text(f"In {saves_dir()}", column.take(20), SMALL)

    def _save(self) -> None:
        path = path_for(self.entry.text)
        if path is None:
            self.app.open(Message(self.app, "The save needs a name", "Type one, and then press Enter."))
        else:
            write_save(path, self.battle, self.players)
            self.app.close(self)
            self.app.toast(f"Saved as {path.stem}")


class LoadDialog(Dialog):
    width = 680

    def __init__(self, app: "App") -> None:
        super().__init__(app, "Load a battle", (Choice("Cancel"),))
        self.saves = list_saves()

    def body(self, ui: Painter, column: Column) -> None:
        if not self.saves:
            column.paragraph(f"There are no saves yet in {saves_dir()}. In a battle, Ctrl+S makes one.", QUIET)
        for save in self.saves:
            row = column.take(56)
            plate(ui, row, False, ui.hot(row, save.path.stem, partial(self.app.resume, save.path)))
            inner = row.inflate(-28, 0)
            inner.width -= ui.text(f"{save.modified:%d %b %Y, %H:%M}", inner, SMALL, "right") + 12
            ui.text(save.path.stem, FRect(inner.left, row.top + 7, inner.width, 22), STRONG)
            ui.text(progress(save), FRect(inner.left, row.top + 29, inner.width, 20), SMALL)
            column.gap(6)
