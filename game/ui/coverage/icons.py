"""The tools' small pictures."""

import io
from functools import lru_cache

import pygame
from pygame import Surface

from game.ui.board.colours import code
from game.ui.theme import Colour

_SOFT = 'fill="INK" fill-opacity=".3"'
_SOLID = 'fill="INK" stroke="none"'
_ICONS = {
    "arcs": f'<path d="M12 21L3 8A16 16 0 0 1 21 8Z" {_SOFT}/><path d="M7.2 14A9 9 0 0 1 16.8 14"/>',
    "coverage": f'<path d="M4 21L6 4A17 17 0 0 1 19 12Z" {_SOFT}/><path d="M20 21L5 12A17 17 0 0 1 18 4Z" {_SOFT}/>',
    "threat": f'<path d="M12 3L22 20H2Z" {_SOFT}/><path d="M12 9V14"/><circle cx="12" cy="17" r="1.1" {_SOLID}/>',
    "probe": f'<path d="M2 12Q12 1 22 12Q12 23 2 12Z" {_SOFT}/><circle cx="12" cy="12" r="3.2" {_SOLID}/>',
    "reach": f'<circle cx="5" cy="19" r="2.6" {_SOLID}/><path d="M5 19L8 10L20 5M14.5 3.5L20 5L17.5 10"/>',
    "template": f'<circle cx="12" cy="12" r="9" {_SOFT}/><path d="M12 8.5V15.5M8.5 12H15.5"/>',
    "scatter": '<circle cx="12" cy="12" r="9.5"/>'
    + "".join(
        f'<circle cx="{x}" cy="{y}" r="{r}" {_SOLID}/>'
        for x, y, r in ((12, 12, 2.4), (7, 9, 1.2), (16, 7.5, 1.2), (17, 14.5, 1.2), (9.5, 17, 1.2))
    ),
    "odds": f'<path d="M3 21V13H8V21ZM9.5 21V4H14.5V21ZM16 21V9H21V21Z" {_SOFT}/>',
    "ruler": f'<path d="M2 16L16 2L22 8L8 22Z" {_SOFT}/><path d="M6 12L8.5 14.5M9 9L11 11M12 6L14.5 8.5"/>',
    "angle": f'<path d="M2 18A10 10 0 0 1 22 18Z" {_SOFT}/><path d="M12 18L19 5"/>',
    "up": '<path d="M12 20V5M6 11L12 5L18 11" stroke-width="2"/>',
    "close": '<path d="M6 6L18 18M18 6L6 18"/>',
    "more": '<path d="M6 9L12 15L18 9"/>',
    "turn": '<path d="M19 12A7 7 0 1 1 15 5.7M15 1.5L16.5 6.5L11.5 8" stroke-width="2.6"/>',
    "size": '<path d="M6 6L18 18M6 12V6H12M18 12V18H12" stroke-width="2.6"/>',
    "twist": '<path d="M4 15Q12 4 20 15M4 9V15H10M20 9V15H14" stroke-width="2.6"/>',
}


@lru_cache(maxsize=128)
def icon(name: str, pixels: int, colour: Colour) -> Surface:
    style = 'fill="none" stroke="INK" stroke-width="1.6" stroke-linejoin="round" stroke-linecap="round"'
    source = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{pixels}" height="{pixels}" viewBox="0 0 24 24">'
        f"<g {style}>{_ICONS[name]}</g></svg>"
    )
    return pygame.image.load(io.BytesIO(source.replace("INK", code(colour)).encode()), "icon.svg")
