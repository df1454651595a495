"""What presses, drags and clicks on the editor's board mean."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import pygame

from game.drafts.layout import kind_of
from game.ui.viewing.pointing import BoardGestures, Drag, Pointer, Press
from game.ui.viewing.viewer import Viewer

if TYPE_CHECKING:
    from game.ui.editor.screen import Editor


@dataclass
class _Press(Press):
    dragged: bool = False


class Gestures(BoardGestures):
    """The cursor is followed once a frame. A zone or a fortress follows it between two clicks, as in a drag."""

    def __init__(self, screen: "Editor") -> None:
        super().__init__(screen.app)
        self.screen, self.hand = screen, screen.hand
        self._press: _Press | None = None
        self._drag: Drag | None = None
        self._moved = False

    @property
    def dragging(self) -> bool:
        return self._drag is not None

    @property
    def viewer(self) -> Viewer:
        return self.screen.viewer

    def handle(self, event: pygame.Event) -> None:
        self._moved = True
        if event.type == pygame.MOUSEWHEEL:
            self.viewer.wheel(event, self.app.pixel)
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button <= pygame.BUTTON_RIGHT and self._press is None:
            self._press = _Press(event.button, event.pos, self.pointer_at(event.pos))
        elif event.type == pygame.MOUSEBUTTONUP and event.button <= pygame.BUTTON_RIGHT:
            self.follow()
            self._release(event.button)
        elif self._press and self.hand.tool:
            self.follow()  # a line that is being traced needs every point

    def follow(self) -> None:
        if not self._moved:
            return
        app, press, self._moved = self.app, self._press, False
        pointer = self.pointer_at(app.pixel)
        self.over = pointer if self.on_board else None
        if press and not press.dragged and self.has_strayed(press, app.pixel):
            if self.hand.draft.waiting and not self._drag:
                self._moved = True  # the drag begins when the armies have deployed
                return
            press.dragged = True
            self._drag = self._drag or (self._begin(press.pointer) if press.button == pygame.BUTTON_LEFT else None)
        if press and press.dragged and (self._drag is None or press.button != pygame.BUTTON_LEFT):
            self.pan(press, app.pixel)
        elif self._drag:
            self._drag(pointer)

    def cancel(self) -> None:
        self._press = self._drag = None
        self.hand.draft.drop()

    def _begin(self, start: Pointer) -> Drag | None:
        """None pans the board."""
        hand = self.hand
        if hand.is_drawing:
            hand.corners.append(start.at)
            return lambda now: hand.corners.append(now.at)
        if hand.tool:
            return hand.sweep(start, tracing=True) if hand.tool.kind in ("zone", "fortress") else lambda _: None
        if (grip := hand.grip_at(start)) is not None:
            return hand.pull(grip, start.slack)
        thing = hand.draft.layout.at(start.at, start.slack, hand.selected)
        if thing is None and hand.selected and hand.kind in ("zone", "objective"):
            thing = hand.selected if hand.draft.layout.shapes[hand.selected][0].contains(start.at) else None
        if thing and kind_of(thing) == "section":
            hand.select(thing)
            return None
        return hand.carry(thing, start) if thing else None

    def _release(self, button: int) -> None:
        hand, press, over = self.hand, self._press, self.over
        if press and press.button != button:
            return
        self._press = None
        if button != pygame.BUTTON_LEFT:
            if press and button == pygame.BUTTON_RIGHT and not press.dragged:
                self.screen.back()
        elif hand.tool and (hand.tool.kind == "objective" or hand.ghost((0, 0))):
            if over:  # the press may have been on the palette
                hand.put_down(over)
        elif press and self._drag:
            self._drag = None
            if hand.is_drawing:
                hand.finish(smoothing=self.slack / 2)
            hand.tool = None
            hand.draft.release()
        elif press and not press.dragged:
            self._click(press.pointer)

    def _click(self, pointer: Pointer) -> None:
        hand = self.hand
        if hand.is_drawing:
            hand.add_corner(pointer)
        elif hand.tool:
            self._drag = hand.sweep(pointer, tracing=False)
        elif hand.grip_at(pointer) is None:
            things = hand.draft.layout.under(pointer.at, pointer.slack)
            beneath = things[things.index(hand.selected) + 1 :] if hand.selected and hand.selected in things else []
            hand.select(next(iter(beneath + things), None))
