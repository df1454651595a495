"""Translucent fills of polygons with holes.

pygame's own polygons neither blend nor have holes, and overlapping ones pay for each pixel many times. Here the edges
of all of them are cut into runs of equal colour at once, and each pixel is written once.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pygame
from numpy.typing import NDArray
from pygame import Rect, Surface

from game.ui.board.camera import Pixels

Rings = Sequence[Pixels]  # a polygon's outside, then its holes; each ends where it began

HATCH_GAP_ALPHA = 96  # between its lines, a hatched coat is this opaque

_BAND = 128  # rows at a time, so that they are still in the processor's cache when they are blended
_COUNT_BITS = 16  # of the number of a coat's polygons over a pixel


class Coat(NamedTuple):
    polygons: Sequence[Rings]
    colour: tuple[int, int, int, int]
    deepens: int = 0  # the alpha that each of up to three further polygons adds where they overlap


def wash(surface: Surface, coats: Sequence[Coat], hatch: int = 0) -> None:
    """Tint each pixel once, with the last of up to three coats that covers it.

    `hatch` is the spacing of diagonal lines, which show in any coat more opaque than HATCH_GAP_ALPHA.
    """
    rings = [
        (ring, (-1 if hole else 1) << _COUNT_BITS * number)
        for number, coat in enumerate(coats)
        for polygon in coat.polygons
        for hole, ring in enumerate(polygon)
        if len(ring) > 3
    ]
    if not rings:
        return
    rows, columns, weights = _crossings(rings, surface.get_clip())
    if not len(rows):
        return
    counts = weights.cumsum()
    colours = np.zeros(len(counts), np.dtype("<u4"))
    for number, coat in enumerate(coats):
        half = 1 << _COUNT_BITS * number >> 1  # a count below may dip under zero where rings touch
        count = ((counts + half) >> _COUNT_BITS * number).astype(np.int16).clip(0, 4)
        colours = np.where(count, _shades(coat)[count], colours)
    _blend_in_bands(surface, rows, columns, colours, hatch)


def wash_lights(
    surface: Surface,
    rings: Sequence[tuple[Pixels, int, bool, bool]],
    to_screen: Callable[[Pixels], Pixels],
    lit: Coat,
    dark: Coat,
    hatch: int,
) -> None:
    """Each ring comes with its lamp's number, whether it bounds a shadow and not the beam, and whether it is a hole.

    A pixel is `lit` by each beam that holds it outside that lamp's shadows, and `dark` if beams hold it but none does.
    """
    marked = [(ring, (-1 if hole else 1) * (2 * lamp + 2 + shadow)) for ring, lamp, shadow, hole in rings]
    if not marked:
        return
    rows, columns, weights = _crossings(marked, surface.get_clip(), to_screen)
    if not len(rows):
        return
    entering, codes = np.sign(weights).astype(np.int16), abs(weights).astype(np.uint16)
    beams = np.where(codes & 1, 0, entering)
    by_lamp = np.argsort(codes >> 1, kind="stable")
    shining = ((2 * beams - entering)[by_lamp].cumsum() > 0).view(np.int8)
    changes = np.empty(len(rows), np.int8)
    changes[by_lamp] = np.diff(shining, prepend=np.int8(0))
    lamps = changes.cumsum().clip(0, 4)
    colours = np.where(lamps, _shades(lit)[lamps], (beams.cumsum() > 0) * _shades(dark)[1])
    kept = np.diff(colours, prepend=np.uint32(0)) != 0
    if kept.any():
        _blend_in_bands(surface, rows[kept], columns[kept], colours[kept], hatch)


def _shades(coat: Coat) -> NDArray[np.uint32]:
    """By how many polygons lie over a pixel."""
    red, green, blue, alpha = coat.colour
    return np.array(
        [alpha + coat.deepens * max(n - 1, 0) << 24 | red << 16 | green << 8 | blue for n in range(5)], "<u4"
    )


def _blend_in_bands(
    surface: Surface, rows: NDArray[np.int64], columns: NDArray[np.int64], colours: NDArray[np.uint32], hatch: int
) -> None:
    firsts = np.searchsorted(rows, np.arange(rows[0], rows[-1] + _BAND + 1, _BAND)).tolist()
    for first, last in pairwise(firsts):
        if first < last:
            _blend(surface, rows[first:last], columns[first:last], colours[first:last], hatch)


def _crossings(
    rings: Sequence[tuple[Pixels, int]], clip: Rect, to_screen: Callable[[Pixels], Pixels] = np.asarray
) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.int64]]:
    """Where edges cross the middles of rows, in reading order, and how each changes the count of polygons."""
    x, y = to_screen(np.concatenate([ring for ring, _ in rings])).T
    sizes = np.array([len(ring) for ring, _ in rings])
    ends = sizes.cumsum()
    joins = ends[:-1] - 1  # from one ring's end to the next one's start
    run, rise = x[1:] - x[:-1], y[1:] - y[:-1]
    rise[joins] = 0
    clockwise = np.sign(np.add.reduceat((x[1:] + x[:-1]) * rise, ends - sizes)).astype(np.int64)
    weights = np.repeat(clockwise * [weight for _, weight in rings], sizes)[:-1] * np.where(rise < 0, 1, -1)
    row = np.ceil(y - 0.5).clip(clip.top, clip.bottom).astype(np.int64)
    first, heights = np.minimum(row[1:], row[:-1]), np.abs(row[1:] - row[:-1])
    heights[joins] = 0
    slope = run / np.where(rise, rise, 1)
    edges = np.repeat(np.arange(len(heights)), heights)
    rows = np.arange(len(edges)) + np.repeat(first - heights.cumsum() + heights, heights)
    columns = np.repeat(x[:-1] + (0.5 - y[:-1]) * slope + 0.5, heights) + rows * np.repeat(slope, heights)
    keys = rows << 46 | columns.clip(clip.left, clip.right).astype(np.int64) << 30 | edges
    keys.sort()
    return keys >> 46, keys >> 30 & 0xFFFF, weights[keys & 0x3FFFFFFF]


def _blend(
    surface: Surface, rows: NDArray[np.int64], columns: NDArray[np.int64], colours: NDArray[np.uint32], hatch: int
) -> None:
    """Each colour runs from its crossing to the next. The last in a row is always clear."""
    left, top = int(columns.min()), int(rows[0])
    width, height = int(columns.max()) - left, int(rows[-1]) + 1 - top
    if not width:
        return
    places = np.concatenate([[0], (rows - top) * width + (columns - left), [width * height]])
    pixels = np.repeat(np.concatenate([colours[-1:], colours]), places[1:] - places[:-1])
    band = pygame.image.frombuffer(pixels.data, (width, height), "BGRA")
    if hatch and len(dark := np.flatnonzero(colours >> 24 > HATCH_GAP_ALPHA)):
        start, end = int(columns[dark].min()), int(columns[dark + 1].max())
        area = (start + top) % hatch, 0, end - start, height
        band.blit(_hatching(hatch, surface.width), (start - left, 0), area, pygame.BLEND_RGBA_MIN)
    surface.blit(band, (left, top))


@lru_cache(maxsize=4)
def _hatching(spacing: int, width: int) -> Surface:
    pattern = Surface((width + spacing, _BAND), pygame.SRCALPHA)
    pattern.fill((255, 255, 255))
    phase = np.add.outer(np.arange(pattern.width), np.arange(_BAND)) % spacing
    pygame.surfarray.pixels_alpha(pattern)[:] = np.interp(abs(phase - spacing // 2), (0.5, 1.6), (255, HATCH_GAP_ALPHA))
    return pattern
