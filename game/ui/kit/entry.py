"""A line of typed text. pygame_gui does the editing, and is imported only when one is first drawn."""

from typing import TYPE_CHECKING

import pygame
from pygame import FRect

from game.ui.kit.fonts import font_path
from game.ui.kit.painter import Painter
from game.ui.kit.type import BODY
from game.ui.kit.widgets import FADED
from game.ui.theme import BACKDROP, GOLD, TEXT, Colour, mix

if TYPE_CHECKING:
    from pygame_gui import UIManager
    from pygame_gui.elements import UITextEntryLine

_TICK = 0.001  # enough for it to redraw, and too little for its cursor to blink


class Entry:
    """It has the keyboard for as long as it is shown. Text that it starts with is selected, so typing replaces it."""

    def __init__(self, text: str = "", placeholder: str = "", longest: int = 80) -> None:
        self.text = text
        self._placeholder = placeholder
        self._longest = max(longest, len(text))
        self._untouched = True
        self._parts: tuple[UIManager, UITextEntryLine] | None = None
        self._shape: object = None

    @property
    def is_ready(self) -> bool:
        """It takes no input until it has been drawn."""
        return self._parts is not None

    def handle(self, event: pygame.Event) -> None:
        if self._parts is None or (event.type == pygame.KEYDOWN and event.key == pygame.K_ESCAPE):
            return
        manager, line = self._parts
        if event.type in (pygame.KEYDOWN, pygame.KEYUP, pygame.TEXTINPUT, pygame.MOUSEBUTTONUP) or (
            event.type == pygame.MOUSEBUTTONDOWN and line.rect.collidepoint(event.pos)
        ):
            manager.process_events(event)
            self._untouched &= line.get_text() == self.text
            self.text = line.get_text()

    def draw(self, ui: Painter, box: FRect) -> None:
        ui.fill(box, BACKDROP, 7, GOLD)
        inner = box.inflate(-16, -6)
        if self._parts is None or self._shape != (ui.pixels(inner), ui.surface.size):
            self._shape = ui.pixels(inner), ui.surface.size
            self._parts = self._build(ui, ui.pixels(inner))
        manager, line = self._parts
        if not line.is_focused:
            manager.set_focus_set(line)
        manager.update(_TICK)
        manager.draw_ui(ui.surface)
        if not self.text:
            ui.text(self._placeholder, inner.inflate(-16, 0), BODY.tinted(FADED))

    def _build(self, ui: Painter, rect: pygame.Rect) -> "tuple[UIManager, UITextEntryLine]":
        from pygame_gui import UIManager
        from pygame_gui.elements import UITextEntryLine

        colours = {"dark_bg": BACKDROP, "normal_text": TEXT, "text_cursor": GOLD, "selected_text": TEXT}
        colours["selected_bg"] = mix(BACKDROP, GOLD, 0.35)
        theme = {
            "colours": {name: _code(colour) for name, colour in colours.items()},
            "font": {"name": "entry", "size": str(ui.px(BODY.size + 1)), "regular_path": str(font_path())},
            "misc": {"border_width": "0", "shadow_width": "0"},
        }
        pygame.font.init()  # after a `pygame.quit`, a screen whose words are all cached has not started it again
        manager = UIManager(ui.surface.size, {"text_entry_line": theme}, enable_live_theme_updates=False)
        line = UITextEntryLine(rect, manager, initial_text=self.text)
        line.set_text_length_limit(self._longest)
        manager.set_focus_set(line)
        line.edit_position = len(self.text)
        if self._untouched:
            line.select_range = [0, len(self.text)]
        return manager, line


def _code(colour: Colour) -> str:
    return "#" + bytes(colour).hex()
