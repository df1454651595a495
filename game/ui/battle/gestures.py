"""What presses, drags and clicks on the board mean."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import pygame

from game.geometry.plane import Point
from game.ui.battle.control import Control
from game.ui.battle.tools import Tool
from game.ui.board.renderer import piece_at
from game.ui.coverage.toolbox import Toolbox
from game.ui.viewing.pointing import BoardGestures, Pointer, Press
from game.ui.viewing.viewer import Viewer


@dataclass
class _Press(Press):
    tool: Tool[Any] | None
    stray: bool
    drag: Callable[[Point], None] | None = None


class Gestures(BoardGestures):
    def __init__(self, control: Control, viewer: Viewer, toolbox: Toolbox) -> None:
        super().__init__(control.app)
        self.toolbox = toolbox  # while one of its tools is in hand, the board gives no orders
        self.control = control
        self._viewer = viewer
        self._press: _Press | None = None
        self._hovered_tool: object = None

    @property
    def dragging(self) -> bool:
        return self._press is not None and self._press.drag is not None

    @property
    def viewer(self) -> Viewer:
        return self._viewer

    def handle(self, event: pygame.Event) -> None:
        if event.type == pygame.MOUSEWHEEL:
            self.viewer.wheel(event, self.app.pixel)
            self.hover()
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button <= pygame.BUTTON_RIGHT:
            self._press = _Press(
                event.button, event.pos, self._pointer(event.pos), self.control.tool, self.app.stray_click
            )
        elif event.type == pygame.MOUSEMOTION:
            self._move(event.pos)
        elif event.type == pygame.MOUSEBUTTONUP and self._press and event.button == self._press.button:
            press, self._press = self._press, None
            if press.drag is None:
                self._click(press)
            elif self.toolbox.active and press.button == pygame.BUTTON_LEFT:
                self.toolbox.active.let_go()

    def follow_tool(self) -> None:
        """A new tool starts from where the cursor already is."""
        if self._hovered_tool is not self.control.tool:
            self.hover()

    def hover(self) -> None:
        app, control = self.app, self.control
        was, self.over = self.over, self._pointer(app.pixel) if self.on_board else None
        self._hovered_tool = control.tool
        if (was and was.piece) != (self.over and self.over.piece) and self.over:
            control.complaint = None
        if self.toolbox.active:
            if self.over:
                self.toolbox.hover(self.over)
        elif control.tool and (was or self.over):
            control.tool.hover(self.over)

    def cancel(self) -> None:
        self._press = None

    def _pointer(self, pixel: Point) -> Pointer:
        piece = piece_at(self.control.playback.scene, self.viewer.camera, pixel)
        return self.pointer_at(pixel, piece.id if piece and not piece.wreck else None)

    def _move(self, pixel: Point) -> None:
        press = self._press
        if press and press.drag is None and self.has_strayed(press, pixel):
            press.drag = self._begin_drag(press)
        if press and press.drag:
            press.drag(pixel)
        else:
            self.hover()

    def _begin_drag(self, press: _Press) -> Callable[[Point], None]:
        control = self.control
        if lens := self.toolbox.active:
            if press.button == pygame.BUTTON_LEFT and (follow := lens.grab(press.pointer)):
                return lambda pixel: follow(self._pointer(pixel))
        elif press.button == pygame.BUTTON_LEFT and control.tool and control.tool is press.tool:
            control.complaint = None
            drag = control.tool.grab(press.pointer)
            if drag is None and control.select(press.pointer.piece):
                drag = control.tool.grab(press.pointer) if control.tool else None
                if drag is None:
                    return lambda _: self.hover()
            if drag is not None:
                return lambda pixel: drag(self._pointer(pixel))
        return partial(self.pan, press)

    def _click(self, press: _Press) -> None:
        control, pointer = self.control, press.pointer
        if lens := self.toolbox.active:
            if press.button == pygame.BUTTON_RIGHT and not lens.release():
                self.toolbox.take(None)
            elif press.button == pygame.BUTTON_LEFT and not lens.click(pointer):
                self.toolbox.pick(pointer.piece)
        elif press.button == pygame.BUTTON_RIGHT:
            control.back()
        elif press.button == pygame.BUTTON_LEFT:
            control.inspected = control.group_of(pointer.piece) or control.inspected
            tool = control.tool
            if tool is None:
                control.skip_animation()
            elif tool is press.tool and not press.stray:
                control.complaint = None
                if tool.holds(pointer) or not control.select(pointer.piece):
                    tool.click(pointer)
