"""What presses, drags and clicks on the free table mean."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import pygame

from game.geometry.plane import Point
from game.ui.board.renderer import piece_at
from game.ui.viewing.pointing import BoardGestures, Drag, Pointer, Press
from game.ui.viewing.viewer import Viewer

if TYPE_CHECKING:
    from game.ui.table.screen import TableScreen


@dataclass
class _Press(Press):
    drag: Callable[[Point], None] | None = None


class Gestures(BoardGestures):
    """A move of the cursor is acted on once a frame, however many come in between."""

    def __init__(self, screen: "TableScreen") -> None:
        super().__init__(screen.app)
        self.screen = screen
        self._press: _Press | None = None
        self._moved = False

    @property
    def dragging(self) -> bool:
        return self._press is not None and self._press.drag is not None

    @property
    def viewer(self) -> Viewer:
        return self.screen.viewer

    def handle(self, event: pygame.Event) -> None:
        self._moved = True
        if event.type == pygame.MOUSEWHEEL:
            self.viewer.wheel(event, self.app.pixel)
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button <= pygame.BUTTON_RIGHT and not self.dragging:
            self._press = _Press(event.button, event.pos, self._pointer(event.pos))
        elif event.type == pygame.MOUSEBUTTONUP:
            self.follow()
            self._release(event.button)

    def stir(self) -> None:
        """Act as if the cursor had just arrived where it is."""
        self._moved = not self.dragging or self._moved

    def follow(self) -> None:
        if not self._moved:
            return
        app, hand, press, self._moved = self.app, self.screen.hand, self._press, False
        if press and press.drag is None and self.has_strayed(press, app.pixel):
            press.drag = self._begin_drag(press)
        if press and press.drag:
            press.drag(app.pixel)
            return
        self.over = self._pointer(app.pixel) if self.on_board else None
        if hand.item is None:
            if self.over:
                self.screen.toolbox.hover(self.over)
        elif self.over:
            hand.offer(self.over.at)
            self.screen.toolbox.pick(hand.selected)
        else:
            hand.withdraw()

    def cancel(self) -> None:
        self._press = None
        self.screen.hand.withdraw()
        self.screen.hand.let_go()

    def _pointer(self, pixel: Point, find_piece: bool = True) -> Pointer:
        piece = piece_at(self.screen.scene, self.viewer.camera, pixel) if find_piece else None
        return self.pointer_at(pixel, piece.id if piece else None)

    def _begin_drag(self, press: _Press) -> Callable[[Point], None]:
        hand = self.screen.hand
        if press.button == pygame.BUTTON_LEFT and hand.item:
            return lambda pixel: hand.offer(self._pointer(pixel, False).at) if hand.item else None
        if press.button == pygame.BUTTON_LEFT and (drag := self._grab(press.pointer)):
            return lambda pixel: drag(self._pointer(pixel, not hand.holding))
        return partial(self.pan, press)

    def _grab(self, pointer: Pointer) -> Drag | None:
        hand, toolbox = self.screen.hand, self.screen.toolbox
        if grip := hand.grip_at(pointer):
            return hand.swing(grip, pointer.slack)
        if toolbox.active and (drag := toolbox.active.grab(pointer)):
            return drag
        entity = self.screen.thing_at(pointer)
        toolbox.pick(entity)
        return hand.carry(entity, pointer) if entity else None

    def _release(self, button: int) -> None:
        hand, toolbox, press = self.screen.hand, self.screen.toolbox, self._press
        if press and press.button != button:
            return
        self._press = None
        if button == pygame.BUTTON_LEFT and hand.holding:
            hand.let_go()
        elif press and press.drag:
            if toolbox.active and button == pygame.BUTTON_LEFT:
                toolbox.active.let_go()
        elif press and button == pygame.BUTTON_RIGHT:
            self.screen.back()
        elif press and button == pygame.BUTTON_LEFT and not hand.grip_at(press.pointer):
            self._click(press.pointer)

    def _click(self, pointer: Pointer) -> None:
        hand, toolbox = self.screen.hand, self.screen.toolbox
        if not (toolbox.active and toolbox.active.click(pointer)):
            hand.select(self.screen.thing_at(pointer))
            toolbox.pick(hand.selected)
