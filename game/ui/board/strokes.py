"""Smooth lines, straight on the screen, for marks that change with every frame."""

import math
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray
from pygame import Surface

from game.geometry.plane import Point
from game.ui.board.camera import Pixels
from game.ui.theme import Colour

_EVEN = 0x00FF00FF


def circle(centre: Point, radius: float) -> Pixels:
    return _unit_circle(4 * min(max(round(1.6 * math.sqrt(radius)), 4), 64)) * radius + centre


@lru_cache(maxsize=64)
def _unit_circle(sides: int) -> Pixels:
    angles = np.linspace(0, 2 * np.pi, sides + 1)
    return np.column_stack([np.cos(angles), np.sin(angles)])


def stroke(
    surface: Surface, lines: Sequence[Pixels], colour: Colour, width: float = 1, dash: Point | None = None
) -> None:
    """Lines through points, on a 32-bit surface. `dash` is the length of a dash and of a gap.

    pygame's smooth lines are one pixel wide and solid, and cost twice as much.
    """
    if not lines or width <= 0:
        return
    points, clip, pitch = np.concatenate(lines).T, surface.get_clip(), surface.get_pitch() // 4
    legs = points[:, 1:] - points[:, :-1]
    if len(lines) > 1:
        legs[:, [end - 1 for end in accumulate(map(len, lines[:-1]))]] = 0  # from one line to the next
    lengths = np.hypot(*legs)

    # Each leg is walked a pixel at a time along its longer axis, u, and covers a few pixels of the other, v.
    steep = abs(legs[1]) > abs(legs[0])
    (u, v), (du, dv) = (np.where(steep, pair[::-1], pair) for pair in (points[:, :-1], legs))
    axes = np.array([(clip.left, clip.right, 1), (clip.top, clip.bottom, pitch)], dtype=float)
    (u_low, u_high, u_stride), (v_low, v_high, v_stride) = axes[steep * 1].T, axes[1 - steep].T
    first = np.maximum(np.ceil(u + np.minimum(du, 0) - 0.5), u_low)
    counts = np.maximum(np.minimum(np.ceil(u + np.maximum(du, 0) - 0.5), u_high) - first, 0).astype(int)
    counts[(v + np.maximum(dv, 0) < v_low - width) | (v + np.minimum(dv, 0) > v_high + width)] = 0
    du[du == 0] = 1
    slope, stretch, lead = dv / du, lengths / du, first + 0.5 - u
    half = abs(stretch) * (width / 2)
    by_leg = [
        counts.cumsum() - counts,
        v + lead * slope - half,
        slope,
        2 * half,
        v_low,
        v_high,
        first,
        u_stride,
        v_stride,
    ]
    if dash:
        by_leg += [lengths.cumsum() - lengths + lead * stretch, stretch]
    before, edge, slope, span, v_low, v_high, first, u_stride, v_stride, *dashing = np.array(by_leg, np.float32).repeat(
        counts, axis=1
    )
    taken = np.arange(len(before), dtype=np.float32) - before
    edge += taken * slope
    low, high = np.maximum(edge, v_low), np.minimum(edge + span, v_high)
    if dash:
        phase = (dashing[0] + taken * dashing[1]) / sum(dash)
        high[phase - np.floor(phase) >= dash[0] / sum(dash)] = -1
    rows = np.floor(low) + np.arange(math.ceil(width * math.sqrt(2)) + 1, dtype=np.float32)[:, None]
    cover = np.minimum(high, rows + 1) - np.maximum(low, rows)
    covered = np.flatnonzero(cover > 0.04)
    places = rows.astype(np.int32) * v_stride.astype(np.int32) + (first + taken).astype(np.int32) * u_stride.astype(
        np.int32
    )
    pixels, ink = np.asarray(surface.get_buffer()).view(np.uint32), surface.map_rgb(colour) & 0xFFFFFFFF
    _blend(pixels, places.take(covered).astype(np.int64), ink, (cover.take(covered) * 256).astype(np.uint32))


def _blend(pixels: NDArray[np.uint32], places: NDArray[np.int64], ink: int, share: NDArray[np.uint32]) -> None:
    """`share` is out of 256. Two channels are mixed at a time."""
    old, rest = pixels.take(places), 256 - share
    even = ((old & _EVEN) * rest + (ink & _EVEN) * share) >> 8 & _EVEN
    odd = ((old >> 8 & _EVEN) * rest + (ink >> 8 & _EVEN) * share) & _EVEN << 8
    pixels[places] = even | odd
