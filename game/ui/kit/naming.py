"""Saving anything under a name."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import pygame

from game.content.folders import file_as_typed
from game.ui.kit.dialogs import Choice, Dialog, Message
from game.ui.kit.entry import Entry
from game.ui.kit.painter import Painter
from game.ui.kit.type import SMALL
from game.ui.kit.widgets import Column
from game.ui.theme import GOLD

if TYPE_CHECKING:
    from game.ui.app import App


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
        return file_as_typed(self.folder, self.entry.text, self.suffix)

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
