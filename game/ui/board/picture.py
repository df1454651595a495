"""A table's own picture as its ground."""

from functools import lru_cache

import pygame
from PIL import Image
from pygame import Rect, Surface

from game.content.pictures import decoded_picture
from game.engine.setup import Picture

_SMALLEST = 128


@lru_cache(maxsize=2)
def levels_of(data: str) -> tuple[Image.Image, ...]:
    """Each is half the size of the last, so that a tile costs the same at any zoom."""
    levels = [decoded_picture(data)]
    while min(levels[-1].size) > _SMALLEST:
        levels.append(levels[-1].reduce(2))
    return tuple(levels)


def pixels_of(picture: Picture, scale: float) -> Rect:
    left, top, right, bottom = (round(edge * scale) for edge in picture.box)
    return Rect(left, top, right - left, bottom - top)


def draw_picture(tile: Surface, picture: Picture, scale: float, pixels: Rect) -> None:
    """The part of it that lies in a tile, which shows these pixels of the table."""
    whole, levels = pixels_of(picture, scale), levels_of(picture.data)
    if not (part := whole.clip(pixels)):
        return
    level = next((level for level in reversed(levels) if level.width >= whole.width), levels[0])
    left, top, right, bottom = part.left - whole.x, part.top - whole.y, part.right - whole.x, part.bottom - whole.y
    width, height = level.size
    box = (
        left * width / whole.width,
        top * height / whole.height,
        right * width / whole.width,
        bottom * height / whole.height,
    )
    cut = level.resize(part.size, Image.Resampling.BILINEAR, box)
    tile.blit(pygame.image.frombytes(cut.tobytes(), part.size, "RGB"), part.move(-pixels.x, -pixels.y))
