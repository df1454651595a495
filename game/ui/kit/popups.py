"""What floats over a form while one of its controls is in use: the line being typed, or an open list."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import pygame
from pygame import FRect

from game.ui import lengths
from game.ui.kit.entry import Entry
from game.ui.kit.painter import Action, Painter
from game.ui.kit.type import BODY, CAPTION, SMALL
from game.ui.kit.widgets import FADED, Scroll
from game.ui.layer import ENTER, Layer
from game.ui.theme import BACKDROP, EDGE, GOLD, RAISED, TEXT, mix

if TYPE_CHECKING:
    from game.ui.app import App

_ROW, _HEADING, _PAD, _TALLEST, _WIDEST = 30, 26, 6, 440, 620


class Popup(Layer):
    """The layer under it carries on with its work."""

    floats = True

    def __init__(self, app: "App") -> None:
        super().__init__(app)
        self._under = app.top
        self.keys = self._under.keys

    @property
    def busy(self) -> bool:
        return self._under.busy

    def update(self, dt: float) -> None:
        self._under.update(dt)

    def notice(self, event: pygame.Event) -> None:
        if event.type == pygame.WINDOWSIZECHANGED:
            self.leave()  # its control has moved

    def leave(self) -> None:
        self.app.close(self)


@dataclass(frozen=True)
class Field:
    """Call it to start typing. Tab finds the next field among the hotspots' actions."""

    app: "App"
    name: str
    box: FRect
    text: str
    accept: Callable[[str], object]
    placeholder: str = ""
    longest: int = 80

    def __call__(self) -> None:
        self.app.open(_Typing(self))


class _Typing(Popup):
    """Enter, Tab or a click elsewhere keeps what was typed, and Esc drops it."""

    def __init__(self, field: Field) -> None:
        super().__init__(field.app)
        self._field = field
        self._entry = Entry(field.text, field.placeholder, field.longest)

    def draw(self, ui: Painter) -> None:
        ui.hot(self._field.box, self._field.name)
        self._entry.draw(ui, self._field.box)

    def notice(self, event: pygame.Event) -> None:
        super().notice(event)
        if not self._entry.is_ready and event.type in (pygame.KEYDOWN, pygame.TEXTINPUT):
            self._entry.draw(self.app.ui, self._field.box)  # a quick typist is ahead of the first frame
        self._entry.handle(event)

    def leave(self) -> None:
        super().leave()
        if (typed := self._entry.text.strip()) != self._field.text:
            lengths.spare(typed)
            self._field.accept(typed)

    def key(self, event: pygame.Event) -> None:
        if event.key == pygame.K_ESCAPE:
            self.app.close(self)
        elif event.key in ENTER:
            self.leave()
        elif event.key == pygame.K_TAB:
            self.leave()
            self._step(-1 if event.mod & pygame.KMOD_SHIFT else 1)

    def mouse(self, event: pygame.Event) -> None:
        if event.type in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEWHEEL):
            self.leave()
            self.app.handle(event)  # the click was meant for whatever lies there

    def _step(self, way: int) -> None:
        self.app.frame(0)
        fields = [spot.action for spot in self.app.ui.hotspots if isinstance(spot.action, Field)]
        names = [field.name for field in fields]
        if self._field.name in names:
            fields[(names.index(self._field.name) + way) % len(fields)]()
            self.app.handle(pygame.Event(pygame.WINDOWEXPOSED))  # so that it is drawn


@dataclass(frozen=True)
class Line:
    label: str
    action: Action
    detail: str = ""
    heading: str = ""
    refusal: str = ""  # it is greyed, with this as its tip


class OpenList(Popup):
    """Arrows, or the first letters of a line, move the light; Enter takes it."""

    def __init__(self, app: "App", anchor: FRect, lines: Sequence[Line], current: int | None = None) -> None:
        super().__init__(app)
        self._anchor, self._lines, self._current = anchor, lines, current
        self._lit = current or 0
        self._scroll = Scroll()
        self._typed, self._typed_at = "", 0.0
        self._tops: list[float] = []
        self._height, heading = 0.0, ""
        for line in lines:
            self._height += _HEADING * (line.heading != heading)
            self._tops.append(self._height)
            self._height, heading = self._height + _ROW, line.heading
        self._scroll.content = self._height
        self._scroll.offset = max(0, self._tops[self._lit] - _TALLEST / 2)

    def _take(self, index: int) -> None:
        self.leave()
        self._lines[index].action()

    def _light(self, index: int) -> None:
        self._lit = index % len(self._lines)
        self._scroll.reveal(self._tops[self._lit] - _HEADING, self._tops[self._lit] + _ROW)

    def notice(self, event: pygame.Event) -> None:
        super().notice(event)
        if event.type == pygame.TEXTINPUT:
            self._typed = (self._typed if self.app.now - self._typed_at < 1 else "") + event.text.casefold()
            self._typed_at = self.app.now
            starts = (index for index, line in enumerate(self._lines) if line.label.casefold().startswith(self._typed))
            self._light(next(starts, self._lit))

    def key(self, event: pygame.Event) -> None:
        if event.key == pygame.K_ESCAPE:
            self.leave()
        elif event.key in ENTER:
            self._take(self._lit)
        elif event.key in (pygame.K_UP, pygame.K_DOWN):
            self._light(self._lit + (1 if event.key == pygame.K_DOWN else -1))

    def mouse(self, event: pygame.Event) -> None:
        if event.type == pygame.MOUSEBUTTONDOWN and event.button <= pygame.BUTTON_RIGHT:
            self.leave()

    def _place(self, ui: Painter) -> FRect:
        anchor = self._anchor
        wanted = max(ui.measure(line.label, BODY) + ui.measure(line.detail, SMALL) for line in self._lines) + 64
        below, above = ui.area.bottom - anchor.bottom - 12, anchor.top - 12
        height = min(self._height + 2 * _PAD, _TALLEST, max(below, above))
        top = anchor.bottom + 4 if height <= below else anchor.top - 4 - height
        return FRect(anchor.left, top, max(anchor.width, min(wanted, _WIDEST)), height).clamp(ui.area.inflate(-12, -12))

    def draw(self, ui: Painter) -> None:
        box = self._place(ui)
        ui.fill(box.inflate(6, 6).move(0, 2), mix(BACKDROP, (0, 0, 0), 0.4), 12)
        ui.fill(box, RAISED, 9, mix(EDGE, TEXT, 0.15))
        ui.hot(box, "list")
        with self._scroll.pane(ui, box.inflate(0, -2 * _PAD), _PAD) as column:
            heading = ""
            for index, line in enumerate(self._lines):
                if line.heading != heading:
                    heading = line.heading
                    ui.text(heading.upper(), column.take(_HEADING).inflate(-20, 0).move(0, 2), CAPTION)
                row = column.take(_ROW)
                if not ui.shows(row):
                    continue
                ui.hot(row, line.label, partial(self._take, index), line.refusal, partial(setattr, self, "_lit", index))
                if index == self._lit:
                    ui.fill(row, mix(RAISED, TEXT, 0.1), 6)
                inner = row.inflate(-20, 0)
                colour = FADED if line.refusal else GOLD if index == self._current else TEXT
                used = ui.text(line.label, inner, BODY.tinted(colour)) + 16
                ui.text(
                    line.detail, FRect(inner.left + used, row.top, max(0, inner.width - used), _ROW), SMALL, "right"
                )
