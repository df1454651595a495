"""What the gestures of every board share: where the cursor is, when a press becomes a drag, and panning."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import pygame

from game.geometry.plane import Point, distance
from game.ui.viewing.viewer import Viewer

if TYPE_CHECKING:
    from game.ui.app import App

Drag = Callable[["Pointer"], None]
_SLACK = 6  # layout units that a click may wander before it is a drag


@dataclass(frozen=True, slots=True)
class Pointer:
    """Where the cursor is on the table, and what it is over. `slack` is the table length of a few pixels."""

    at: Point
    piece: str | None = None
    slack: float = 0
    shift: bool = False


@dataclass
class Press:
    """A button that is down. `pixel` is where it went down, or where it last panned the board."""

    button: int
    pixel: Point
    pointer: Pointer


class BoardGestures:
    """A subclass says what a click and a drag mean on its board."""

    def __init__(self, app: "App") -> None:
        self.app = app
        self.over: Pointer | None = None  # None while the cursor is off the board

    @property
    def viewer(self) -> Viewer:
        raise NotImplementedError

    @property
    def slack(self) -> float:
        return _SLACK * self.app.ui.scale / self.viewer.camera.scale

    @property
    def on_board(self) -> bool:
        return self.viewer.camera.viewport.collidepoint(self.app.pixel) and self.app.ui.under_pointer() is None

    def pointer_at(self, pixel: Point, piece: str | None = None) -> Pointer:
        shift = bool(self.app.modifiers & pygame.KMOD_SHIFT)
        return Pointer(self.viewer.camera.to_table(pixel), piece, self.slack, shift)

    def has_strayed(self, press: Press, pixel: Point) -> bool:
        """Whether it has gone too far to be a click."""
        return distance(pixel, press.pixel) > _SLACK * self.app.ui.scale

    def pan(self, press: Press, pixel: Point) -> None:
        self.viewer.camera.pan(pixel[0] - press.pixel[0], pixel[1] - press.pixel[1])
        press.pixel = pixel
