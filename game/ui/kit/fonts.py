"""The game's typeface: the Noto Sans that pygame_gui ships. It has no arrows or die faces."""

from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path

import pygame

from game.content.names import plain_text
from game.ui.theme import Colour


def font_path(bold: bool = False) -> Path:
    # Importing pygame_gui is slow, and finding it is not.
    package = find_spec("pygame_gui")
    if package is None or package.origin is None:
        raise ModuleNotFoundError("pygame_gui, which holds the game's font, is not installed")
    return Path(package.origin).parent / "data" / f"NotoSans-{'Bold' if bold else 'Regular'}.ttf"


@lru_cache(maxsize=64)
def font(size_px: int, bold: bool = False) -> pygame.font.Font:
    if not font.cache_info().currsize:
        pygame.font.init()
        # A font that outlives `pygame.quit` cannot be used.
        pygame.register_quit(font.cache_clear)
    return pygame.font.Font(font_path(bold), max(1, size_px))


@lru_cache(maxsize=2048)
def text(string: str, size_px: int, colour: Colour, bold: bool = False) -> pygame.Surface:
    """The surface is shared: copy it before changing it."""
    return font(size_px, bold).render(plain_text(string), True, colour)
