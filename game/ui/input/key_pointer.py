"""The pointer, moved by the arrow keys, for what only pointing can do: arranging a table, or measuring on one."""

from typing import TYPE_CHECKING

import pygame
from pygame import FRect, Vector2

from game.ui.input.bindings import chord_of, shifted
from game.ui.input.held import Held
from game.ui.kit.painter import Painter
from game.ui.kit.widgets import toast
from game.ui.layer import ARROWS, ENTER
from game.ui.theme import BACKDROP, GOLD, TEXT

if TYPE_CHECKING:
    from game.ui.app import App

_STEP, _FINE_STEP, _STEPS_A_SECOND = 16, 2, 30
_HELP = "Arrows move the pointer (Shift: finely). Enter clicks; Space picks up and drops. Esc ends."


def draw_cross(ui: Painter, pixel: Vector2, held: bool = False) -> None:
    ui.overdrawn = True
    for colour, width in ((BACKDROP, 5), (GOLD if held else TEXT, 2)):
        for way in map(Vector2, ARROWS.values()):
            pygame.draw.line(ui.surface, colour, pixel + way * ui.px(4), pixel + way * ui.px(13), ui.px(width))


class KeyPointer:
    """It makes mouse events, so that every screen takes it for the mouse."""

    def __init__(self, app: "App") -> None:
        self.app = app
        self.at: Vector2 | None = None
        self.held = Held()
        self._dragging = False

    def flip(self) -> None:
        if self.at is not None:
            self.leave()
            return
        window, ui = self.app.ui.surface.get_rect(), self.app.ui
        ring = self.app.focus.mark
        self.at = Vector2(ui.pixels(ring.box).center if ring else window.center)
        self.app.focus.leave()
        self._move(Vector2())

    def leave(self) -> None:
        if self._dragging:
            self._button(down=False)
        self.at = None
        self.held.ways.clear()

    def key(self, event: pygame.Event) -> bool:
        if self.at is None or self.app.top.floats or "+" in chord_of(event):
            return False
        if event.key in ARROWS:
            self.held.press(event.key, ARROWS[event.key])
            self._move(Vector2(ARROWS[event.key]) * (_FINE_STEP if shifted(event) else _STEP))
        elif event.key == pygame.K_SPACE or (event.key in ENTER and self._dragging):
            self._button(down=not self._dragging)
        elif event.key in ENTER:
            self._button(down=True)
            self._button(down=False)
        elif event.key == pygame.K_ESCAPE:
            self.leave()
        else:
            return False
        return True

    def update(self, dt: float) -> None:
        if travel := self.held.travel(dt):
            self._move(travel * _STEPS_A_SECOND * (_FINE_STEP if self.app.modifiers & pygame.KMOD_SHIFT else _STEP))

    def draw(self, ui: Painter) -> None:
        if self.at is not None:
            toast(ui, _HELP)
            draw_cross(ui, self.at, self._dragging)

    def _move(self, units: Vector2) -> None:
        assert self.at is not None
        ui = self.app.ui
        self.at = Vector2(FRect(self.at + units * ui.scale, (1, 1)).clamp(ui.surface.get_rect()).topleft)
        self._send(pygame.MOUSEMOTION, rel=(0, 0), buttons=(self._dragging, 0, 0))

    def _button(self, down: bool) -> None:
        self._dragging = down
        self._send(pygame.MOUSEBUTTONDOWN if down else pygame.MOUSEBUTTONUP, button=pygame.BUTTON_LEFT)

    def _send(self, kind: int, **details: object) -> None:
        if self.at is not None:
            pixel = round(self.at.x), round(self.at.y)
            self.app.handle(pygame.Event(kind, {"pos": pixel, "by_keys": True, **details}))
