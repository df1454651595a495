"""Choosing a file to import, without leaving the window."""

import os
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import platformdirs
import pygame
from pygame import FRect

from game.content.errors import disk_error
from game.content.names import plain_text
from game.importing.imports import SUFFIXES
from game.ui.importing.arrivals import receive
from game.ui.kit.dialogs import MARGIN, Choice, Dialog
from game.ui.kit.forms import Form, check_box
from game.ui.kit.painter import Painter
from game.ui.kit.type import BODY, QUIET, SMALL, STRONG
from game.ui.kit.widgets import Column, Scroll, button, button_width, plate, toggle
from game.ui.layer import ENTER
from game.ui.theme import GOLD, MUTED

if TYPE_CHECKING:
    from game.ui.app import App

_ABOUT = (
    "BattleScribe and New Recruit army lists (.ros, .rosz, .json) and Universal VTT maps (.dd2vtt, .uvtt, .df2vtt). "
    "You can also drop a file on the window, at any time."
)
_HEIGHT, _ROW, _MOST_ENTRIES = 500, 34, 20_000


class Row(NamedTuple):
    is_file: bool
    name: str
    path: Path
    size: int


class Browser(Dialog):
    width = 780
    _last: Path | None = None  # the folder that it opens on next time

    def __init__(self, app: "App") -> None:
        super().__init__(app, "Import an army list or a map", (Choice("Cancel"),))
        places = {
            "Downloads": platformdirs.user_downloads_path(),
            "Documents": platformdirs.user_documents_path(),
            "Home": Path.home(),
            "BattleScribe": Path.home() / "BattleScribe" / "rosters",
        }
        self._places = {name: path for name, path in places.items() if os.path.isdir(path)}  # noqa: PTH112
        self._form, self._everything = Form(app), False
        self._enter(Browser._last or next(iter(self._places.values()), Path.cwd()))

    def _enter(self, folder: Path) -> None:
        self.folder = Browser._last = folder
        self.scroll, self._focus, self._empty = Scroll(), -1, "There are no lists or maps here."
        self._rows: list[Row] = []
        try:
            with os.scandir(folder) as entries:
                rows = [row for entry in islice(entries, _MOST_ENTRIES) if (row := self._row(entry))]
        except OSError as error:
            self._empty = str(disk_error("read", folder, error))
        else:
            self._rows = sorted(rows, key=lambda row: (row.is_file, row.name.casefold()))

    def _row(self, entry: os.DirEntry[str]) -> Row | None:
        try:
            is_file = not entry.is_dir()
            if entry.name.startswith(".") or (
                is_file and not (self._everything or entry.name.lower().endswith(SUFFIXES))
            ):
                return None
            return Row(is_file, plain_text(entry.name), Path(entry.path), entry.stat().st_size)
        except OSError:  # a broken link
            return None

    def _open(self, path: Path) -> None:
        if os.path.isdir(path):  # noqa: PTH112  it never raises
            self._enter(path)
        else:
            receive(self.app, path)

    def _typed(self, words: str) -> None:
        self._open(self.folder / os.path.expanduser(words.strip().strip("\"'")))  # noqa: PTH111  it never raises

    def _show_everything(self, on: bool) -> None:
        self._everything = on
        self._enter(self.folder)

    def key(self, event: pygame.Event) -> None:
        if event.key in (pygame.K_UP, pygame.K_DOWN) and self._rows:
            self._focus = max(0, min(self._focus + (1 if event.key == pygame.K_DOWN else -1), len(self._rows) - 1))
            self.scroll.reveal(self._focus * _ROW, (self._focus + 1) * _ROW)
        elif event.key == pygame.K_BACKSPACE:
            self._enter(self.folder.parent)
        elif event.key not in ENTER:
            super().key(event)
        elif self._focus >= 0:
            self._open(self._rows[self._focus].path)

    def draw(self, ui: Painter) -> None:
        room = self.frame(ui, _HEIGHT)
        head = Column(ui, room.inflate(-2 * MARGIN, 0))
        head.paragraph(_ABOUT, QUIET)
        head.gap(10)
        row = head.take(32)
        left = row.left
        for name, path in self._places.items():
            box = FRect(left, row.top, button_width(ui, name), row.height)
            toggle(ui, box, name, path == self.folder, partial(self._enter, path))
            left = box.right + 6
        tick = FRect(row.right - 140, row.top, 140, row.height)
        check_box(ui, tick, "Show all files", self._everything, self._show_everything)
        head.gap(8)
        row, parent = head.take(34), self.folder.parent
        up = partial(self._enter, parent) if parent != self.folder else None
        button(ui, FRect(row.left, row.top, 64, row.height), "Up", up, tip="The folder above (Backspace)")
        field = FRect(row.left + 70, row.top, row.width - 70, row.height)
        self._form.text(field, "Path", plain_text(str(self.folder)), self._typed, "A folder or a file", 1000)
        head.gap(10)
        with self.scroll.pane(ui, FRect(room.left, head.y, room.width, room.bottom - head.y), MARGIN) as column:
            self.body(ui, column)

    def body(self, ui: Painter, column: Column) -> None:
        if not self._rows:
            column.paragraph(self._empty, QUIET)
        for place, row in enumerate(self._rows):
            box = column.take(_ROW).inflate(0, -4)
            if ui.shows(box):
                plate(ui, box, place == self._focus, ui.hot(box, row.name, partial(self._open, row.path)))
                _draw_sign(ui, FRect(box.left + 10, box.centery - 7, 16, 14), row.is_file)
                words = FRect(box.left + 36, box.top, box.width - 48, box.height)
                words.width -= ui.text(_size(row.size) * row.is_file, words, SMALL, "right") + 12
                ui.text(row.name, words, STRONG if row.is_file else BODY)


def _draw_sign(ui: Painter, box: FRect, is_file: bool) -> None:
    if is_file:
        ui.fill(box.inflate(-5, 2), GOLD, 2)
    else:
        ui.fill(FRect(box.left, box.top, 7, 5), MUTED, 1)
        ui.fill(FRect(box.left, box.top + 3, box.width, box.height - 3), MUTED, 2)


def _size(size: int) -> str:
    return f"{size / 1e6:.1f} MB" if size >= 1e6 else f"{max(1, round(size / 1e3))} kB"
