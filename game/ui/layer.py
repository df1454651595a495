"""What the window holds: one screen, and any dialogs over it. Only the topmost layer gets input."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, TypeVar

import pygame

from game.ui.input.bindings import Scope
from game.ui.kit.painter import Painter

if TYPE_CHECKING:
    from game.ui.app import App

T = TypeVar("T")
ENTER = (pygame.K_RETURN, pygame.K_KP_ENTER)
ARROWS = {pygame.K_LEFT: (-1, 0), pygame.K_RIGHT: (1, 0), pygame.K_UP: (0, -1), pygame.K_DOWN: (0, 1)}


def commanded(event: pygame.Event) -> bool:
    """Whether Ctrl, or a Mac's Command key, is held."""
    return bool(event.mod & (pygame.KMOD_CTRL | pygame.KMOD_META))


def neighbour(items: Sequence[T], item: T, arrow: pygame.Event) -> T:
    """The next for Right or Down, and the one before for Left or Up. The ends join."""
    return items[(items.index(item) + sum(ARROWS[arrow.key])) % len(items)]


Keys = tuple[tuple[str, tuple[tuple[str, str], ...]], ...]  # under each heading, keys and what they do


class Layer:
    keys: Keys = ()  # for F1, if they are not a battle's
    scope: Scope | None = None  # which of the named actions it takes
    takes_tab = False  # otherwise Tab moves the focus ring
    takes_every_key = False  # even those that work on every screen
    floats = False  # it is part of the layer under it, as an open list is

    def __init__(self, app: "App") -> None:
        self.app = app

    @property
    def busy(self) -> bool:
        """Whether it needs frames even without input."""
        return False

    def update(self, dt: float) -> None:
        """Let this many seconds pass."""

    def draw(self, ui: Painter) -> None:
        raise NotImplementedError

    def key(self, event: pygame.Event) -> None:
        """A key has gone down."""

    def mouse(self, event: pygame.Event) -> None:
        """A press or a wheel that no widget took, and every motion and release."""

    def notice(self, event: pygame.Event) -> None:
        """Every event, before anything else has it."""

    def leave(self) -> None:
        """Another screen is about to replace it, or the window to close."""

    def failed(self, error: Exception) -> bool:
        """Offer a way on after an exception. False leaves that to the window."""
        return False
