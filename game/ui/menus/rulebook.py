"""One rule in a pop-up, and the whole rulebook, to browse by rule set and chapter or to search."""

import re
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

import pygame
from pygame import FRect

from game import catalog
from game.content.chapters import GENERAL, ORIGINS, Chapter, chapters, search
from game.content.rulebook import Rule, rulebook
from game.engine.setup import Origin
from game.ui.input.focus import PAGES
from game.ui.kit.dialogs import DIALOG_TITLE, MARGIN, Choice, Dialog
from game.ui.kit.entry import Entry
from game.ui.kit.forms import Item
from game.ui.kit.page import tabs
from game.ui.kit.painter import Painter
from game.ui.kit.type import BODY, CAPTION, QUIET, SMALL, STRONG, Style
from game.ui.kit.widgets import FADED, Column, Scroll, button
from game.ui.layer import neighbour
from game.ui.theme import DANGER, EDGE, GOLD, MUTED, PANEL, RAISED, REASON, SHIELD, TEXT, Colour, mix

if TYPE_CHECKING:
    from game.ui.app import App

_BADGES: dict[Origin, Colour] = {
    "supplement": GOLD,
    "base": SHIELD,
    "ruling": REASON,
    "original": (140, 214, 150),
    "house": DANGER,
}
_PROSE, _RULE_TITLE, _BADGE, _FINE = Style(15.5, mix(TEXT, MUTED, 0.15)), Style(18, bold=True), Style(12), Style(11.5)
_HEIGHT, _HEAD, _LIST_WIDTH, _CHAPTER_ROW, _RULE_ROW, _FOUND_ROW, _PAGE = 720, 56, 350, 34, 28, 44, 480


def _draw_rule(column: Column, rule: Rule, sought: Sequence[str] = ()) -> None:
    ui, origin, colour = column.ui, ORIGINS[rule.origin], _BADGES[rule.origin]
    row = column.take(22)
    badge = FRect(row.topleft, (ui.measure(origin, _BADGE) + 20, row.height))
    ui.fill(badge, mix(PANEL, colour, 0.16), 11)
    ui.text(origin, badge, _BADGE.tinted(colour), "centre")
    ui.text(rule.id, row, _FINE.tinted(FADED), "right")
    column.gap(10)
    for paragraph in rule.text.split("\n\n"):
        words = paragraph if _is_list(paragraph) else " ".join(paragraph.split())
        for line in ui.wrap(words, _PROSE, column.width):
            _draw_line(ui, line, column.take(_PROSE.line + 1), sought)
        column.gap(9)


def _draw_line(ui: Painter, line: str, box: FRect, sought: Sequence[str]) -> None:
    for match in re.finditer("|".join(map(re.escape, sought)), line, re.IGNORECASE) if sought else ():
        left, right = (ui.measure(line[:end], _PROSE) for end in match.span())
        ui.fill(FRect(box.left + left - 2, box.top + 1, right - left + 2, box.height - 2), mix(PANEL, GOLD, 0.3), 3)
    ui.text(line, box, _PROSE)


def _is_list(paragraph: str) -> bool:
    """Prose is broken into lines only to suit its file; the short lines of a table are meant."""
    return any(len(line) < 70 or line.startswith("- ") for line in paragraph.split("\n")[:-1])


class RuleCard(Dialog):
    width = 680

    def __init__(self, app: "App", rule_id: str) -> None:
        self.rule = rulebook().get(rule_id)
        choices = Choice("Close"), Choice("Open in the rulebook", lambda: app.open(Rulebook(app, self.rule)))
        super().__init__(app, self.rule.title if self.rule else f"The rulebook has no entry '{rule_id}'", choices)

    def body(self, ui: Painter, column: Column) -> None:
        if self.rule:
            _draw_rule(column, self.rule)


class Rulebook(Dialog):
    """It opens at a rule, or else at the start of the rule set that is on the screen."""

    width = 1160

    def __init__(self, app: "App", rule: Rule | None = None) -> None:
        super().__init__(app, "", ())
        titles = {id: ruleset.title for id, ruleset in catalog.rulesets().items()} | {GENERAL: "General"}
        self.chapters = chapters(titles)
        self._homes = {each.id: chapter for chapter in self.chapters for each in chapter.rules}
        self.books = {id: title for id, title in titles.items() if any(it.book == id for it in self.chapters)}
        self.entry = Entry(placeholder="Type to search")
        self.found: list[Rule] = []
        self._list = Scroll()
        self._reveals = 0  # frames in which to scroll to the rule: a pane learns its height by drawing
        viewer = getattr(app.screen, "viewer", None)
        self.book: str = viewer.ruleset.id if viewer and viewer.ruleset.id in self.books else next(iter(self.books))
        self._open(rule or self._listed[0])

    @property
    def _searching(self) -> bool:
        return bool(self.entry.text.strip())

    @property
    def _listed(self) -> list[Rule]:
        if self._searching:
            return self.found
        return [rule for chapter in self.chapters if chapter.book == self.book for rule in chapter.rules]

    def notice(self, event: pygame.Event) -> None:
        before = self.entry.text
        self.entry.handle(event)
        if self.entry.text != before:
            self.found = search(self.entry.text, self.chapters, self.book)
            self._open(self.found[0] if self._searching and self.found else self.rule)

    def key(self, event: pygame.Event) -> None:
        listed = self._listed
        if event.key in (pygame.K_UP, pygame.K_DOWN) and self.rule in listed:
            self._open(neighbour(listed, self.rule, event))
        elif event.key in (pygame.K_LEFT, pygame.K_RIGHT) and not self.entry.text:
            self._turn_to(neighbour(list(self.books), self.book, event))
        elif event.key in PAGES:
            self.scroll.by(PAGES[event.key] * _PAGE)
        elif event.key == pygame.K_ESCAPE:
            self.dismiss()

    def draw(self, ui: Painter) -> None:
        room = self.frame(ui, _HEIGHT)
        self._head(ui, FRect(room.left + MARGIN, room.top, room.width - 2 * MARGIN, 38))
        top, split = room.top + _HEAD, room.left + _LIST_WIDTH
        ui.rule(room.left + 1, top - 1, room.width - 2, 0, EDGE)
        ui.rule(split, top, 0, room.bottom - top + 19, EDGE)
        self.entry.draw(ui, FRect(room.left + MARGIN - 6, top + 14, _LIST_WIDTH - MARGIN - 10, 38))
        with self._list.pane(ui, FRect(room.left + 6, top + 62, _LIST_WIDTH - 8, room.bottom - top - 54), 14) as column:
            (self._results if self._searching else self._contents)(ui, column)
        with self.scroll.pane(ui, FRect(split + 1, top, room.right - split - 5, room.bottom - top + 8), 40) as column:
            column.gap(20)
            (self._found_rule if self._searching else self._chapter)(ui, column)
            column.gap(16)
        ui.unsettled |= self._reveals > 0
        self._reveals = max(0, self._reveals - 1)

    def _open(self, rule: Rule) -> None:
        self.rule, self.scroll.offset = rule, 0
        self._reveals = 2
        if not self._searching:
            self.book = self._homes[rule.id].book

    def _turn_to(self, book: str) -> None:
        self._browse(next(chapter for chapter in self.chapters if chapter.book == book).rules[0])

    def _browse(self, rule: Rule) -> None:
        self.entry, self.found = Entry(placeholder="Type to search") if self.entry.text else self.entry, []
        self._open(rule)

    def _head(self, ui: Painter, box: FRect) -> None:
        ui.text("Rulebook", box, DIALOG_TITLE)
        books = [Item(book, title) for book, title in self.books.items()]
        tabs(ui, box.move(130, 0), books, None if self._searching else self.book, self._turn_to)
        button(ui, FRect(box.right - 96, box.top, 96, box.height), "Close", self.dismiss, "primary")

    def _contents(self, ui: Painter, column: Column) -> None:
        top, home = column.y, self._homes[self.rule.id]
        for number, chapter in enumerate((each for each in self.chapters if each.book == self.book), 1):
            row = column.take(_CHAPTER_ROW)
            if ui.hot(row, chapter.title, partial(self._open, chapter.rules[0])):
                ui.fill(row, RAISED, 6)
            style = STRONG.tinted(GOLD if chapter is home else TEXT)
            ui.text(str(number), FRect(row.left, row.top, 24, row.height), SMALL, "right")
            ui.text(chapter.title, FRect(row.left + 34, row.top, row.width - 40, row.height), style)
            for rule in chapter.rules if chapter is home else ():
                row = self._row(ui, column, rule, _RULE_ROW, top)
                words = FRect(row.left + 46, row.top, row.width - 52, row.height)
                ui.text(rule.title, words, Style(13.5, TEXT if rule is self.rule else MUTED))

    def _results(self, ui: Painter, column: Column) -> None:
        top = column.y
        ui.text(f"{len(self.found)} FOUND", column.take(22).move(10, 0), CAPTION)
        for rule in self.found:
            row = self._row(ui, column, rule, _FOUND_ROW, top)
            ui.text(rule.title, FRect(row.left + 10, row.top + 3, row.width - 20, 21), BODY)
            ui.text(
                self._whereabouts(rule), FRect(row.left + 10, row.top + 23, row.width - 20, 17), _FINE.tinted(MUTED)
            )

    def _row(self, ui: Painter, column: Column, rule: Rule, height: float, top: float) -> FRect:
        row = column.take(height)
        if ui.hot(row, rule.title, partial(self._open, rule)) or rule is self.rule:
            ui.fill(row, mix(PANEL, GOLD, 0.18) if rule is self.rule else RAISED, 6)
        if self._reveals and rule is self.rule:
            self._list.reveal(max(0, row.top - top - 2 * height), row.bottom - top + height)
        return row

    def _whereabouts(self, rule: Rule) -> str:
        home = self._homes[rule.id]
        return f"{self.books[home.book]}: {home.title}"

    def _found_rule(self, ui: Painter, column: Column) -> None:
        if not self.found:
            column.paragraph("No rule has all of those words. Try fewer, or the start of one.", QUIET)
            return
        where = f"Read it in its chapter, {self._whereabouts(self.rule)}"
        column.paragraph(self.rule.title, DIALOG_TITLE)
        column.gap(6)
        _draw_rule(column, self.rule, self.entry.text.split())
        column.divider()
        column.paragraph(where, SMALL.tinted(GOLD), partial(self._browse, self.rule))

    def _chapter(self, ui: Painter, column: Column) -> None:
        top, home = column.y, self._homes[self.rule.id]
        column.caption(self.books[home.book])
        column.paragraph(home.title, Style(26, bold=True))
        for rule in home.rules:
            column.divider(14)
            start = column.y
            column.paragraph(rule.title, _RULE_TITLE)
            column.gap(4)
            _draw_rule(column, rule)
            if rule is self.rule:
                ui.fill(FRect(column.x - 18, start + 2, 3, column.y - start - 12), GOLD, 1)
                if self._reveals and rule is not home.rules[0]:
                    self.scroll.offset = start - top + 8
        if following := self._chapter_after(home):
            column.divider(14)
            column.paragraph(f"Next: {following.title}", STRONG.tinted(GOLD), partial(self._open, following.rules[0]))

    def _chapter_after(self, home: Chapter) -> Chapter | None:
        later = self.chapters[self.chapters.index(home) + 1 :]
        return next((chapter for chapter in later if chapter.book == home.book), None)
