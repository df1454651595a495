"""Bare ground: noise that is fixed to the table, so that any window of it can be painted at any zoom."""

from functools import lru_cache
from random import Random

import numpy as np
import pygame
from msgspec import Struct
from numpy.typing import NDArray

from game.geometry.plane import Point, step
from game.ui.board.colours import BLACK, shade
from game.ui.board.sketch import Sketch
from game.ui.theme import Colour

Field = NDArray[np.float32]

_TEXELS = 256
_GREYS = [(level, level, level) for level in range(256)]
_EMBERS = [
    (round(36 * (level / 255) ** 2), round(7 * (level / 255) ** 2), round(26 * (level / 255) ** 2))
    for level in range(256)
]
_STARLIGHT = ((236, 240, 255), (176, 200, 255), (255, 226, 184))


class Land(Struct, frozen=True):
    """A theme's colours."""

    soil: tuple[Colour, Colour, Colour, Colour]  # from the hollows to the high ground
    rock: Colour
    leaves: tuple[Colour, ...]
    scrub: Colour
    water: Colour
    masonry: Colour
    road: Colour
    tufts: float  # the share of the ground's litter that is plants
    starry: bool = False  # there is no ground: the soil is the glow of nebulae, and the litter is stars


LANDS = {
    "ash": Land(
        soil=((66, 62, 60), (88, 80, 70), (106, 95, 78), (124, 114, 99)),
        rock=(116, 110, 104),
        leaves=((62, 92, 52), (76, 100, 52), (54, 84, 58), (96, 100, 52)),
        scrub=(92, 98, 60),
        water=(52, 92, 102),
        masonry=(134, 136, 140),
        road=(58, 58, 62),
        tufts=0.2,
    ),
    "desert": Land(
        soil=((128, 96, 68), (154, 120, 82), (172, 140, 96), (188, 160, 116)),
        rock=(158, 124, 94),
        leaves=((92, 112, 56), (110, 122, 60), (78, 104, 60)),
        scrub=(108, 110, 60),
        water=(50, 118, 128),
        masonry=(186, 168, 140),
        road=(92, 82, 74),
        tufts=0.25,
    ),
    "tundra": Land(
        soil=((98, 106, 106), (126, 138, 146), (158, 170, 182), (186, 197, 208)),
        rock=(110, 116, 126),
        leaves=((44, 84, 74), (54, 94, 82), (62, 92, 88)),
        scrub=(98, 100, 80),
        water=(58, 100, 134),
        masonry=(124, 132, 144),
        road=(70, 76, 86),
        tufts=0.35,
    ),
    "verdant": Land(
        soil=((58, 84, 50), (78, 104, 56), (102, 120, 64), (128, 124, 80)),
        rock=(132, 132, 122),
        leaves=((48, 102, 50), (66, 118, 50), (42, 92, 58), (96, 126, 50)),
        scrub=(60, 96, 44),
        water=(50, 104, 130),
        masonry=(152, 148, 138),
        road=(76, 74, 72),
        tufts=0.75,
    ),
    "space": Land(
        soil=((5, 7, 15), (8, 11, 24), (13, 18, 37), (21, 37, 60)),
        rock=(116, 110, 112),
        leaves=((40, 84, 70), (48, 94, 74), (44, 88, 82)),
        scrub=(112, 108, 124),
        water=(52, 84, 130),
        masonry=(134, 140, 152),
        road=(58, 60, 72),
        tufts=0,
        starry=True,
    ),
}


def bare_ground(land: Land, scale: float, pixels: pygame.Rect) -> pygame.Surface:
    """These pixels of the table, whose corner is at pixel (0, 0)."""
    height = _sampled(_noise(1, 1.55), 157, scale, pixels) + 0.42 * _sampled(_noise(2, 1.05), 37, scale, pixels)
    ground = _coloured(128 + 40 * height, _soil_palette(land))
    if land.starry:
        gas = _sampled(_noise(6, 1.7), 173, scale, pixels)
        ground.blit(_coloured(90 + 52 * gas, _EMBERS), (0, 0), special_flags=pygame.BLEND_RGB_ADD)
        return ground
    light = 232 + 7.5 * _sampled(_relief(3, 1.75), 53, scale, pixels)
    ground.blit(_coloured(light, _GREYS), (0, 0), special_flags=pygame.BLEND_RGB_MULT)
    return ground


def weather(picture: pygame.Surface, scale: float, pixels: pygame.Rect) -> None:
    """Add the fine grain that ground and terrain share."""
    light = 243 + 4.5 * _sampled(_relief(4, 1.5), 11.3, scale, pixels)
    if scale > 36:
        light += 3 * _sampled(_relief(5, 1.2), 2.9, scale, pixels)
    picture.blit(_coloured(light, _GREYS), (0, 0), special_flags=pygame.BLEND_RGB_MULT)


def litter(land: Land, size: Point) -> Sketch:
    """Pebbles, tufts and cracks, too small to be taken for terrain."""
    if land.starry:
        return _stars(size)
    sketch, chance = Sketch(), Random(7)
    for _ in range(min(round(size[0] * size[1] / 42), 260)):
        centre = chance.uniform(0, size[0]), chance.uniform(0, size[1])
        plants = chance.random() < land.tufts
        if not plants and chance.random() < 0.3:
            heading, crack = chance.uniform(0, 360), [centre]
            for _ in range(chance.randint(4, 9)):
                crack.append(step(crack[-1], heading + chance.uniform(-55, 55), chance.uniform(0.2, 0.6)))
            sketch.line(crack, BLACK, 0.045, 0.22)
            continue
        for _ in range(chance.randint(1, 4)):
            at = step(centre, chance.uniform(0, 360), chance.uniform(0, 1.1))
            if plants:
                tuft(sketch, at, chance.uniform(0.16, 0.32), shade(land.scrub, chance.uniform(-0.2, 0.15)), chance)
            else:
                sketch.stone(at, chance.uniform(0.05, 0.14), shade(land.rock, chance.uniform(-0.2, 0)), chance)
    return sketch


def tuft(sketch: Sketch, at: Point, radius: float, colour: Colour, chance: Random) -> None:
    blades = [step(at, 22.5 * n, radius * (chance.uniform(0.7, 1.2) if n % 2 else 0.25)) for n in range(16)]
    sketch.patch(blades, colour)


def _stars(size: Point) -> Sketch:
    """Many faint and a few bright. They are sized by the table, so that any table looks alike when all of it shows."""
    sketch, chance = Sketch(), Random(7)
    unit = max(size) / 1000
    for index in range(round(1500 * min(size) / max(size))):
        at, colour = (chance.uniform(0, size[0]), chance.uniform(0, size[1])), chance.choice(_STARLIGHT)
        brightness = 1 if index % 70 == 0 else 0.75 * chance.random() ** 3
        if brightness > 0.55:
            sketch.glow(at, 7 * brightness * unit, colour, 0.16)
        if brightness == 1:
            for heading in (0, 90):
                sketch.line([step(at, heading, way * 5 * unit) for way in (-1, 1)], colour, 0.5 * unit, 0.35)
        sketch.disc(at, (0.55 + 0.65 * brightness) * unit, colour, 0.34 + 0.6 * brightness)
    return sketch


@lru_cache(maxsize=8)
def _noise(seed: int, smoothness: float) -> Field:
    """A fractal that tiles, with a deviation of 1."""
    frequency = np.hypot(np.fft.fftfreq(_TEXELS)[:, None], np.fft.rfftfreq(_TEXELS)) * _TEXELS
    spectrum = np.fft.rfft2(np.random.default_rng(seed).standard_normal((_TEXELS, _TEXELS)))
    spectrum *= (frequency**2 + 16) ** (-smoothness / 2) * np.exp(-((frequency / 110) ** 4))
    spectrum[0, 0] = 0
    field = np.fft.irfft2(spectrum)
    return np.asarray(field / field.std(), dtype=np.float32)


@lru_cache(maxsize=8)
def _relief(seed: int, smoothness: float) -> Field:
    """How the sun lights noise that is taken for heights."""
    heights = _noise(seed, smoothness)
    light = heights - np.roll(heights, (1, 1), (0, 1))
    return np.asarray(light / light.std(), dtype=np.float32)


def _sampled(field: Field, period: float, scale: float, pixels: pygame.Rect) -> Field:
    """The field, repeating every `period` table units, at each pixel."""
    for axis, start, stop in ((1, pixels.left, pixels.right), (0, pixels.top, pixels.bottom)):
        places = (np.arange(start, stop) + 0.5) * (_TEXELS / period / scale)
        below = places.astype(np.intp)
        share = np.expand_dims((places - below).astype(np.float32), 1 - axis)
        low, high = field.take(below % _TEXELS, axis), field.take((below + 1) % _TEXELS, axis)
        field = low + (high - low) * share
    return field


@lru_cache(maxsize=8)
def _soil_palette(land: Land) -> list[Colour]:
    channels = (np.interp(range(256), (20, 105, 160, 240), levels) for levels in zip(*land.soil, strict=True))
    return [(round(red), round(green), round(blue)) for red, green, blue in zip(*channels, strict=True)]


def _coloured(levels: Field, palette: list[Colour]) -> pygame.Surface:
    indexed = pygame.image.frombytes(levels.clip(0, 255).astype(np.uint8).tobytes(), levels.shape[::-1], "P")
    indexed.set_palette(palette)
    picture = pygame.Surface(indexed.size, depth=32)
    picture.blit(indexed, (0, 0))
    return picture
