"""Die faces, which the font lacks."""

from functools import lru_cache

import pygame
from pygame import FRect

from game.engine.events import Die
from game.geometry.plane import step
from game.ui.kit.painter import Painter
from game.ui.kit.type import Style
from game.ui.theme import BACKDROP, Colour

_BONE: Colour = (236, 231, 220)
_FAILED: Colour = (92, 99, 114)
_CORNERS, _OTHER_CORNERS, _CENTRE = ((-1, 1), (1, -1)), ((-1, -1), (1, 1)), ((0, 0),)
_PIPS = {
    1: _CENTRE,
    2: _CORNERS,
    3: _CORNERS + _CENTRE,
    4: _CORNERS + _OTHER_CORNERS,
    5: _CORNERS + _OTHER_CORNERS + _CENTRE,
    6: (*_CORNERS, *_OTHER_CORNERS, (-1, 0), (1, 0)),
}
_ARROW = 360
_OVERSAMPLE = 4


def die_width(ui: Painter, die: Die, size: float) -> float:
    words = _words(die)
    return max(size, ui.measure(words, _style(size)) + size * 0.3) if words else size


def draw_die(ui: Painter, die: Die, box: FRect) -> None:
    if words := _words(die):
        ui.fill(box, _FAILED if die.failed else _BONE, box.height * 0.2)
        ui.text(words, box, _style(box.height), "centre")
    else:
        ui.image(_face(die, ui.px(box.height)), box)


def _words(die: Die) -> str:
    return die.shows or ("" if die.sides in (6, _ARROW) else str(die.face))


def _style(size: float) -> Style:
    return Style(size * 0.62, BACKDROP, bold=True)


@lru_cache(maxsize=512)
def _face(die: Die, pixels: int) -> pygame.Surface:
    size = pixels * _OVERSAMPLE
    colour, centre = _FAILED if die.failed else _BONE, (size / 2, size / 2)
    face = pygame.Surface((size, size), pygame.SRCALPHA)
    face.fill((*colour, 0))
    pygame.draw.rect(face, colour, face.get_rect(), border_radius=size // 5)
    if die.sides == _ARROW:
        outline = ((0, 0.42), (135, 0.38), (180, 0.12), (225, 0.38))
        pygame.draw.polygon(face, BACKDROP, [step(centre, die.face + angle, size * far) for angle, far in outline])
    else:
        for x, y in _PIPS[die.face]:
            pygame.draw.circle(face, BACKDROP, (size * (0.5 + 0.25 * x), size * (0.5 + 0.25 * y)), size * 0.1)
    return pygame.transform.smoothscale(face, (pixels, pixels))
