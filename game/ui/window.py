"""The window itself: opening it, its size, and full screen."""

import os

import pygame

from game.content.errors import ContentError
from game.ui.board.sprites import art
from game.ui.kit.painter import SMALLEST
from game.ui.settings import SMALLEST_WINDOW, Settings

_USUAL_SHARE = 0.85  # of the desktop


def display() -> pygame.Surface:
    surface = pygame.display.get_surface()
    assert surface is not None, "the window is opened first"
    return surface


def new_size(settings: Settings) -> dict[str, object]:
    """The change that would make the settings remember the window as it is: empty if there is nothing to remember."""
    size = display().size
    return {"window": size} if size != settings.window and min(size) >= SMALLEST_WINDOW else {}


def window_size(remembered: tuple[int, int] | None, desktop: tuple[int, int]) -> tuple[int, int]:
    """The last size, as far as this desktop has room for it."""
    usual = [max(least, round(side * _USUAL_SHARE)) for least, side in zip(SMALLEST, desktop, strict=True)]
    width, height = map(min, remembered or usual, desktop)
    return width, height


def set_mode(settings: Settings) -> None:
    desktop = pygame.display.get_desktop_sizes()[0]
    if settings.full_screen:
        pygame.display.set_mode(desktop, pygame.FULLSCREEN)
    else:
        pygame.display.set_mode(window_size(settings.window, desktop), pygame.RESIZABLE)


def open_window(settings: Settings) -> None:
    """Raises ContentError if there is no display."""
    asked_for = os.environ.get("SDL_VIDEODRIVER")
    os.environ.setdefault("SDL_WINDOWS_DPI_AWARENESS", "permonitorv2")
    os.environ.setdefault("SDL_MOUSE_FOCUS_CLICKTHROUGH", "1")
    try:
        pygame.display.init()
        # With no screen to be found, SDL quietly picks a driver that shows nothing.
        if not asked_for and pygame.display.get_driver() in ("offscreen", "dummy"):
            raise pygame.error("no screen was found")
        if pygame.display.get_driver() == "x11":
            # X shows a plain surface as it is. SDL would load OpenGL for that, which is a fifth of starting up.
            os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")
        pygame.display.set_caption("Titanfield")
        pygame.display.set_icon(art("emblem", 64, 0))
        set_mode(settings)
    except pygame.error as error:
        raise ContentError(f"The window needs a display, and none could be opened ({error}).") from error
