"""One rule in a pop-up, and the whole rulebook with a search box."""

from functools import partial
from typing import TYPE_CHECKING

import pygame
from pygame import FRect

from game.content.rulebook import Rule, rulebook
from game.engine.setup import Origin
from game.ui.kit.entry import Entry
from game.ui.kit.painter import Painter, mix
from game.ui.kit.type import BODY, QUIET, SMALL, Style
from game.ui.kit.widgets import Column, Scroll
from game.ui.screens.dialogs import DIALOG_TITLE, MARGIN, Choice, Dialog
from game.ui.theme import EDGE, GOLD, PANEL, RAISED

if TYPE_CHECKING:
    from game.ui.app import App

_ORIGINS: dict[Origin, str] = {
    "supplement": "From the supplement",
    "base": "From the base rules",
    "ruling": "Our ruling, where the texts leave doubt",
    "original": "Original to Titanfield",
    "house": "A house rule",
}
_ROW, _LIST_WIDTH = 42, 360


def search(query: str) -> list[Rule]:
    """Rules that hold every word; those that have them in the title come first."""
    words = query.casefold().split()
    found = [r for r in rulebook().values() if all(w in f"{r.id} {r.title} {r.text}".casefold() for w in words)]
    return sorted(found, key=lambda rule: not all(word in rule.title.casefold() for word in words))


def _draw_rule(column: Column, rule: Rule) -> None:
    column.pair(_ORIGINS[rule.origin], rule.id, SMALL.tinted(GOLD), SMALL)
    column.gap(10)
    for paragraph in rule.text.split("\n\n"):
        column.paragraph(paragraph if _is_list(paragraph) else " ".join(paragraph.split()), Style(15))
        column.gap(9)


def _is_list(paragraph: str) -> bool:
    """Prose is broken into lines only to suit its file; the short lines of a table are meant."""
    return any(len(line) < 70 or line.startswith("- ") for line in paragraph.split("\n")[:-1])


class RuleCard(Dialog):
    width = 640

    def __init__(self, app: "App", rule_id: str) -> None:
        self.rule = rulebook().get(rule_id)
        choices = Choice("Close"), Choice("Rulebook", lambda: app.open(Rulebook(app, self.rule)))
        super().__init__(app, self.rule.title if self.rule else f"The rulebook has no entry '{rule_id}'", choices)

    def body(self, ui: Painter, column: Column) -> None:
        if self.rule:
            _draw_rule(column, self.rule)


class Rulebook(Dialog):
    width = 1080

    def __init__(self, app: "App", rule: Rule | None = None) -> None:
        super().__init__(app, "Rulebook")
        self.entry = Entry(placeholder="Type to search")
        self.found = search("")
        self.rule = rule or next(iter(self.found), None)
        self._list = Scroll()
        self._reveal = True

    def notice(self, event: pygame.Event) -> None:
        before = self.entry.text
        self.entry.handle(event)
        if self.entry.text != before:
            self.found = search(self.entry.text)
            self._open(next(iter(self.found), None))

    def key(self, event: pygame.Event) -> None:
        if event.key in (pygame.K_UP, pygame.K_DOWN) and self.rule:
            index = self.found.index(self.rule) + (1 if event.key == pygame.K_DOWN else -1)
            self._open(self.found[index % len(self.found)])
        elif event.key == pygame.K_ESCAPE:
            self.dismiss()

    def draw(self, ui: Painter) -> None:
        room = self.frame(ui, 640)
        self.entry.draw(ui, FRect(room.left + MARGIN, room.top, _LIST_WIDTH - MARGIN - 14, 38))
        with self._list.pane(
            ui, FRect(room.left + 12, room.top + 48, _LIST_WIDTH - 12, room.height - 48), 14
        ) as column:
            if self._reveal and self.rule:
                index = self.found.index(self.rule)
                self._list.reveal(index * _ROW, (index + 1) * _ROW)
                self._reveal, ui.unsettled = False, True
            for rule in self.found:
                if ui.shows(row := column.take(_ROW)):
                    self._row(ui, row, rule)
        ui.rule(room.left + _LIST_WIDTH + 4, room.top, 0, room.height, EDGE)
        page = FRect(room.left + _LIST_WIDTH + 4, room.top, room.width - _LIST_WIDTH - 4, room.height)
        with self.scroll.pane(ui, page, MARGIN) as column:
            if self.rule:
                column.paragraph(self.rule.title, DIALOG_TITLE)
                _draw_rule(column, self.rule)
            else:
                column.paragraph("No rule has all of those words.", QUIET)

    def _open(self, rule: Rule | None) -> None:
        self.rule, self._reveal, self.scroll.offset = rule, True, 0

    def _row(self, ui: Painter, row: FRect, rule: Rule) -> None:
        if ui.hot(row, rule.title, partial(self._open, rule)) or rule is self.rule:
            ui.fill(row, mix(PANEL, GOLD, 0.18) if rule is self.rule else RAISED, 6)
        ui.text(rule.title, FRect(row.left + 10, row.top + 3, row.width - 20, 20), BODY)
        ui.text(rule.id, FRect(row.left + 10, row.top + 22, row.width - 20, 16), Style(11.5, SMALL.colour))
