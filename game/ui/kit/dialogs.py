"""Boxes that open over a screen."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import pygame
from pygame import FRect

from game.ui.input.focus import PAGES, turn_page
from game.ui.kit.painter import Action, Painter
from game.ui.kit.type import Style
from game.ui.kit.widgets import Column, Scroll, button, button_width
from game.ui.layer import ARROWS, ENTER, Layer
from game.ui.theme import EDGE, PANEL

if TYPE_CHECKING:
    from game.ui.app import App

MARGIN = 26
DIALOG_TITLE = Style(21, bold=True)


@dataclass(frozen=True)
class Choice:
    label: str
    action: Action | None = None
    closes: bool = True


class Dialog(Layer):
    """A title, a body that scrolls if it must, and buttons. Enter takes the first button, and Esc closes."""

    width = 560.0

    def __init__(self, app: "App", title: str, choices: Sequence[Choice] = (Choice("Close"),)) -> None:
        super().__init__(app)
        self.title = title
        self.choices = choices
        self.scroll = Scroll()

    def body(self, ui: Painter, column: Column) -> None:
        raise NotImplementedError

    def choose(self, choice: Choice) -> None:
        if choice.closes:
            self.app.close(self)
        if choice.action:
            choice.action()

    def dismiss(self) -> None:
        self.app.close(self)

    def key(self, event: pygame.Event) -> None:
        if event.key == pygame.K_ESCAPE:
            self.dismiss()
        elif event.key in ENTER and self.choices:
            self.choose(self.choices[0])
        elif event.key in PAGES:
            turn_page(next(reversed(self.app.ui.wheels), None), PAGES[event.key])
        elif event.key in (pygame.K_UP, pygame.K_DOWN):
            self.app.focus.enter(ARROWS[event.key][1])

    def frame(self, ui: Painter, body_height: float) -> FRect:
        """Draws all but the body, and gives the room that is left for it."""
        if self is next((each for each in reversed(self.app.dialogs) if not each.floats), None):
            ui.dim(160)
        width = min(self.width, ui.area.width - 40)
        titles = ui.wrap(self.title, DIALOG_TITLE, width - 2 * MARGIN) if self.title else ()
        head, foot = 20 + len(titles) * DIALOG_TITLE.line + 10 * bool(titles), 80 if self.choices else 20
        box = FRect(0, 0, width, min(head + body_height + foot, ui.area.height - 48))
        box.center = ui.area.center
        ui.fill(box, PANEL, 14, EDGE)
        Column(ui, box.inflate(-2 * MARGIN, -40)).lines(titles, DIALOG_TITLE)
        right = box.right - MARGIN
        for index, choice in enumerate(self.choices):
            place = FRect(0, box.bottom - 62, max(96, button_width(ui, choice.label)), 40)
            place.right, right = right, right - place.width - 10
            button(ui, place, choice.label, partial(self.choose, choice), "plain" if index else "primary")
        return FRect(box.left, box.top + head, width, box.height - head - foot)

    def draw(self, ui: Painter) -> None:
        if not self.scroll.content:
            with self.scroll.pane(ui, FRect(0, 0, min(self.width, ui.area.width - 40), 0), MARGIN) as column:
                self.body(ui, column)  # nothing shows in a pane of no height; this only measures
        with self.scroll.pane(ui, self.frame(ui, self.scroll.content + 1), MARGIN) as column:
            self.body(ui, column)


class Message(Dialog):
    """Esc takes the first button too, which is always the safe one."""

    def __init__(self, app: "App", title: str, words: str, choices: Sequence[Choice] = (Choice("OK"),)) -> None:
        super().__init__(app, title, choices)
        self.words = words

    def body(self, ui: Painter, column: Column) -> None:
        column.paragraph(self.words)

    def dismiss(self) -> None:
        self.choose(self.choices[0])

    def key(self, event: pygame.Event) -> None:
        if event.key in (pygame.K_LEFT, pygame.K_RIGHT):
            self.app.focus.enter()
            self.app.focus.key(event)  # Enter already stood for the first button
        else:
            super().key(event)


class ListMenu(Dialog):
    width = 340

    def __init__(self, app: "App", title: str, items: Sequence[Choice]) -> None:
        super().__init__(app, title, ())
        self.items = items

    def body(self, ui: Painter, column: Column) -> None:
        for index, item in enumerate(self.items):
            button(ui, column.take(42), item.label, partial(self.choose, item), "plain" if index else "primary")
            column.gap(8)

    def key(self, event: pygame.Event) -> None:
        if event.key in ENTER:
            self.choose(self.items[0])
        elif event.key == pygame.K_DOWN:
            self.app.focus.enter()
            self.app.focus.key(event)  # Enter already stood for the first
        else:
            super().key(event)
