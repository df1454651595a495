"""The first screen."""

from functools import partial
from typing import TYPE_CHECKING

import pygame
from pygame import FRect

from game.saves import latest_autosave
from game.ui.board.renderer import art
from game.ui.kit.painter import Action, Painter, mix
from game.ui.kit.type import SMALL, Style
from game.ui.kit.widgets import FADED, Column
from game.ui.layer import ENTER, Layer
from game.ui.screens.backdrop import backdrop
from game.ui.screens.picker import Picker
from game.ui.screens.rulebook import Rulebook
from game.ui.screens.saves import LoadDialog, progress
from game.ui.theme import BACKDROP, EDGE, GOLD, MUTED, PANEL, RAISED, TEXT

if TYPE_CHECKING:
    from game.ui.app import App

_ROW = 56


class Menu(Layer):
    def __init__(self, app: "App") -> None:
        super().__init__(app)
        latest = latest_autosave()
        self.items: list[tuple[str, str, Action | None]] = [
            ("Continue", progress(latest) if latest else "", partial(app.resume, latest.path) if latest else None),
            ("New battle", "", lambda: app.show(Picker(app))),
            ("Load", "", lambda: app.open(LoadDialog(app))),
            ("Coverage table", "Arcs, threats and odds", app.open_table),
            ("Rulebook", "", lambda: app.open(Rulebook(app))),
            ("Quit", "", app.quit),
        ]
        self._open = [index for index, (_, _, action) in enumerate(self.items) if action]
        self.focus = self._open[0]

    def key(self, event: pygame.Event) -> None:
        if event.key in (pygame.K_UP, pygame.K_DOWN):
            place = self._open.index(self.focus) + (1 if event.key == pygame.K_DOWN else -1)
            self.focus = self._open[place % len(self._open)]
        elif event.key in ENTER and (action := self.items[self.focus][2]):
            action()

    def draw(self, ui: Painter) -> None:
        ui.surface.blit(backdrop(ui.surface.size))
        left, top = ui.area.width * 0.075, ui.area.centery - 300
        ui.image(art("emblem", ui.px(104), 0), FRect(left, top, 104, 104))
        ui.text("TITANFIELD", FRect(left + 120, top + 4, 520, 70), Style(56, bold=True))
        ui.text("Tabletop battles, with the referee built in", FRect(left + 123, top + 72, 520, 26), Style(16, MUTED))
        column = Column(ui, FRect(left, top + 170, 400, 0))
        for index, (label, detail, action) in enumerate(self.items):
            row = column.take(_ROW)
            column.gap(10)
            ui.hot(row, label, action, hover=partial(setattr, self, "focus", index) if action else None)
            lit = index == self.focus
            ui.fill(row, GOLD if lit else RAISED if action else PANEL, 10, None if lit else EDGE)
            inner = row.inflate(-44, 0)
            used = ui.text(label, inner, Style(19, BACKDROP if lit else TEXT if action else FADED, bold=True)) + 16
            rest = FRect(inner.left + used, inner.top, inner.width - used, inner.height)
            ui.text(detail, rest, SMALL.tinted(mix(GOLD, BACKDROP, 0.8) if lit else MUTED), "right")
        ui.text("F1 lists the keys", FRect(left, ui.area.bottom - 52, 400, 24), SMALL)
