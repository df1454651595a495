"""Choosing a puzzle or a guided battle."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import TYPE_CHECKING

import pygame
from pygame import FRect

from game.engine.battle import Battle
from game.ui import theme
from game.ui.kit.forms import Item
from game.ui.kit.page import Page
from game.ui.kit.painter import Action, Painter
from game.ui.kit.signs import tick
from game.ui.kit.type import SMALL, TITLE, Style
from game.ui.kit.widgets import Column, Scroll, plate
from game.ui.layer import ENTER, Layer, neighbour
from game.ui.viewing.thumbnail import Thumbnail

if TYPE_CHECKING:
    from game.ui.app import App

_LIST, _ROW, _WORDS = 380, 56, 170


@dataclass(frozen=True)
class Exercise:
    id: str
    title: str
    task: str
    opening: Callable[[], Battle]  # for its picture
    start: Action

    @cached_property
    def battle(self) -> Battle:
        return self.opening()


def complete(app: "App", exercise: str) -> None:
    app.change_settings(completed=tuple(sorted({*app.settings.completed, exercise})))


class Exercises(Layer):
    """`shelves` are its tabs, by title. With only one there are no tabs."""

    def __init__(self, app: "App", title: str, shelves: dict[str, Sequence[Exercise]], chosen: str = "") -> None:
        super().__init__(app)
        self.title = title
        self.shelves = shelves
        self.tab = next(
            (tab for tab, shelf in shelves.items() if any(it.id == chosen for it in shelf)), next(iter(shelves))
        )
        self.exercise = next((it for it in self.shelf if it.id == chosen), self._first_open())
        self._list = Scroll()
        self._map = Thumbnail()

    @property
    def shelf(self) -> Sequence[Exercise]:
        return self.shelves[self.tab]

    def key(self, event: pygame.Event) -> None:
        if event.key == pygame.K_ESCAPE:
            self.app.to_menu()
        elif event.key in ENTER:
            self.exercise.start()
        elif event.key in (pygame.K_UP, pygame.K_DOWN):
            self.exercise = neighbour(self.shelf, self.exercise, event)
            place = self.shelf.index(self.exercise)
            self._list.reveal(place * _ROW, (place + 1) * _ROW)
        elif event.key in (pygame.K_LEFT, pygame.K_RIGHT):
            self._turn_to(neighbour(list(self.shelves), self.tab, event))

    def draw(self, ui: Painter) -> None:
        page = Page(ui, self.title)
        if len(self.shelves) > 1:
            page.tabs([Item(tab, tab) for tab in self.shelves], self.tab, self._turn_to, _LIST + 24)
        body = page.body.inflate(0, -28)
        with self._list.pane(ui, FRect(8, body.top, _LIST, body.height)) as column:
            for number, exercise in enumerate(self.shelf, 1):
                self._row(ui, column.take(_ROW), number, exercise)
        self._details(ui, FRect(_LIST + 24, body.top, body.width - _LIST - 48, body.height))
        done = sum(exercise.id in self.app.settings.completed for exercise in self.shelf)
        page.left_button("Back", self.app.to_menu)
        page.main_button("Start", self.exercise.start, key="Enter")
        ui.text(f"{done} of {len(self.shelf)} done", page.foot.inflate(-16, 0), SMALL)

    def _first_open(self) -> Exercise:
        return next((it for it in self.shelf if it.id not in self.app.settings.completed), self.shelf[0])

    def _turn_to(self, tab: str) -> None:
        self.tab = tab
        self.exercise = self._first_open()

    def _row(self, ui: Painter, row: FRect, number: int, exercise: Exercise) -> None:
        row.height -= 6
        over = ui.hot(row, exercise.title, partial(setattr, self, "exercise", exercise))
        plate(ui, row, exercise is self.exercise, over)
        badge = FRect(row.left + 12, row.centery - 13, 26, 26)
        if exercise.id in self.app.settings.completed:
            ui.disc(badge.center, 13, theme.GOLD)
            tick(ui, badge.center, theme.BACKDROP)
        else:
            ui.disc(badge.center, 13, theme.RAISED)
            ui.text(str(number), badge, Style(13, theme.MUTED, bold=True), "centre")
        ui.text(exercise.title, FRect(badge.right + 12, row.top, row.width - 62, row.height), Style(15.5, bold=True))

    def _details(self, ui: Painter, box: FRect) -> None:
        exercise, column = self.exercise, Column(ui, box)
        battle = exercise.battle
        table = battle.setup.scenario.table
        height = min(box.height - _WORDS, box.width * table.depth / table.width)
        place = column.take(height)
        place.width = height * table.width / table.depth
        place.left -= 0.02 * height  # the picture has a margin of its own
        self._map.draw(ui, place, battle.ruleset, battle.setup, battle.world)
        column.gap(10)
        column.paragraph(exercise.title, TITLE)
        column.paragraph(exercise.task, Style(15.5))
