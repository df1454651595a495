"""Drawing in layout units, which the window's scale turns into pixels, and the record of what can be clicked."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import pygame
from pygame import FRect, Rect, Surface

from game.geometry.plane import Point
from game.ui import lengths
from game.ui.kit import fonts
from game.ui.kit.type import Style, ellipsised, width_of, wrapped
from game.ui.theme import Colour

Action = Callable[[], object]
Align = Literal["left", "centre", "right"]
SMALLEST = (1280, 720)
_OVERSAMPLE = 4
_LEGIBLE = 0.75
_DESIGN = (1600, 900)
_LEAST_SCALE, _LEAST_PIXELS = 0.3, (427, 240)  # at that scale, the tightest layout needs this much


def scale_for(size: tuple[int, int], percent: int = 100) -> float:
    """Text shrinks with the window only as far as it stays easy to read; from there the layout tightens instead.

    The player's `percent` stops where the layout has no more room to give, and where text could not be read.
    """
    natural = min(size[0] / _DESIGN[0], size[1] / _DESIGN[1])
    tightest = max(0.9 * min(size[0] / SMALLEST[0], size[1] / SMALLEST[1]), _LEAST_SCALE)
    return min(max(max(natural, 0.9) * percent / 100, _LEGIBLE), tightest)


def roomy(window: Surface) -> Surface:
    """The window's surface, or a larger one if no layout would fit it."""
    size = max(window.width, _LEAST_PIXELS[0]), max(window.height, _LEAST_PIXELS[1])
    return window if size == window.size else Surface(size, 0, window)


@dataclass(frozen=True, slots=True)
class Hotspot:
    """One with no action only keeps the pointer from what lies under it. `answers` marks one that plays a move."""

    box: FRect
    name: str
    action: Action | None = None
    tip: str = ""
    hover: Action | None = None
    answers: bool = False
    drag: Action | None = None
    step: Callable[[int], object] | None = None  # what the left and right arrows do in place of a drag
    depth: float = 0  # how far down its pane it lies, however that is scrolled


@dataclass(frozen=True, slots=True)
class Record:
    """What some drawing left behind besides its pixels."""

    hotspots: list[Hotspot]
    wheels: list[tuple[FRect, Callable[[float], None]]]
    written: list[tuple[str, FRect]]
    cut_short: list[tuple[FRect, str]]


@lru_cache(maxsize=2)
def _veil(size: tuple[int, int], alpha: int) -> Surface:
    veil = Surface(size, pygame.SRCALPHA)
    veil.fill((6, 8, 12, alpha))
    return veil


@lru_cache(maxsize=256)
def _disc(radius: int, colour: Colour, edge: Colour, rim: int) -> Surface:
    """Its quarters are a box's corners: pygame's own rounded corners are jagged."""
    large = radius * _OVERSAMPLE
    disc = Surface((2 * large, 2 * large), pygame.SRCALPHA)
    disc.fill((*edge, 0))
    pygame.draw.circle(disc, edge, (large, large), large)
    pygame.draw.circle(disc, colour, (large, large), large - rim * _OVERSAMPLE)
    return pygame.transform.smoothscale(disc, (2 * radius, 2 * radius))


class Painter:
    def __init__(self, surface: Surface) -> None:
        self.pointer: Point = (-1, -1)
        self.inputs = 0  # how many there have been that might change any widget
        self.uncovered: Surface | None = None  # the last frame, if nothing was drawn over its screen
        self.percent = 100  # the player's choice of scale
        self.begin(surface)

    def begin(self, surface: Surface) -> None:
        self.surface = surface
        self.intact, self.uncovered = surface is self.uncovered, None
        self.scale = scale_for(surface.get_size(), self.percent)
        self.overdrawn = False  # something has been drawn over panels that may be kept
        self.area = FRect(0, 0, surface.get_width() / self.scale, surface.get_height() / self.scale)
        self._clip = self.area
        self.scrolled = 0.0  # of the panes that are being drawn
        self.unsettled = False  # a pane has just learned its size, so the frame is worth drawing again
        surface.set_clip(None)
        self.new_layer()

    def new_layer(self) -> None:
        """Put all that has been drawn so far out of reach, as under a dialog."""
        self.hotspots: list[Hotspot] = []
        self.wheels: list[tuple[FRect, Callable[[float], None]]] = []
        self.written: list[tuple[str, FRect]] = []
        self._cut_short: list[tuple[FRect, str]] = []

    def recorded(self, paint: Action) -> Record:
        spots, wheels, written, cut = len(self.hotspots), len(self.wheels), len(self.written), len(self._cut_short)
        paint()
        return Record(self.hotspots[spots:], self.wheels[wheels:], self.written[written:], self._cut_short[cut:])

    def replay(self, record: Record) -> None:
        self.hotspots += record.hotspots
        self.wheels += record.wheels
        self.written += record.written
        self._cut_short += record.cut_short

    def pixels(self, box: FRect) -> Rect:
        left, top = round(box.left * self.scale), round(box.top * self.scale)
        return Rect(left, top, round(box.right * self.scale) - left, round(box.bottom * self.scale) - top)

    def px(self, length: float) -> int:
        return max(1, round(length * self.scale))

    def units(self, pixel: Point) -> Point:
        return pixel[0] / self.scale, pixel[1] / self.scale

    @contextmanager
    def clipped(self, box: FRect) -> Iterator[None]:
        outer, self._clip = self._clip, self._clip.clip(box)
        self.surface.set_clip(self.pixels(self._clip))
        try:
            yield
        finally:
            self._clip = outer
            self.surface.set_clip(self.pixels(outer))

    def shows(self, box: FRect) -> bool:
        return self._clip.colliderect(box)

    def fill(self, box: FRect, colour: Colour, radius: float = 0, edge: Colour | None = None) -> None:
        if not self.shows(box):
            return
        rect, surface = self.pixels(box), self.surface
        if rect.width <= 0 or rect.height <= 0:
            return
        bend, rim = min(round(radius * self.scale), rect.width // 2, rect.height // 2), self.px(1) if edge else 0
        for paint, inset in ((edge, 0), (colour, rim)):
            if paint:
                corner = 2 * max(bend, inset)
                pygame.draw.rect(surface, paint, rect.inflate(-corner, -2 * inset))
                if bend:
                    pygame.draw.rect(surface, paint, rect.inflate(-2 * inset, -corner))
        if bend:
            disc = _disc(bend, colour, edge or colour, rim)
            for x, left in ((0, rect.left), (bend, rect.right - bend)):
                for y, top in ((0, rect.top), (bend, rect.bottom - bend)):
                    surface.blit(disc, (left, top), (x, y, bend, bend))

    def rule(self, x: float, y: float, width: float, height: float, colour: Colour) -> None:
        """A hairline: give 0 for its thin side."""
        at = (round(x * self.scale), round(y * self.scale))
        self.surface.fill(colour, Rect(at, (self.px(width or 1), self.px(height or 1))).clip(self.surface.get_clip()))

    def disc(self, at: Point, radius: float, colour: Colour) -> None:
        pygame.draw.aacircle(self.surface, colour, (at[0] * self.scale, at[1] * self.scale), radius * self.scale)

    def dim(self, alpha: int) -> None:
        self.surface.blit(_veil(self.surface.size, alpha))

    def image(self, image: Surface, box: FRect) -> None:
        self.surface.blit(image, image.get_rect(center=self.pixels(box).center))

    def measure(self, words: str, style: Style) -> float:
        return (width_of(lengths.shown(words), self.px(style.size), style.bold) + 1) / self.scale

    def wrap(self, words: str, style: Style, width: float) -> tuple[str, ...]:
        lines = wrapped(lengths.shown(words), self.px(style.size), style.bold, int(width * self.scale))
        return tuple(map(lengths.Verbatim, lines))  # half a name could not be told from a length

    def text(self, words: str, box: FRect, style: Style, align: Align = "left") -> float:
        """One line, centred in the box's height. If it is cut short, a tooltip has all of it. Gives its width."""
        size, words = self.px(style.size), lengths.shown(words)
        shown = ellipsised(words, size, style.bold, round(box.width * self.scale))
        if not shown:
            return 0
        width = width_of(shown, size, style.bold) / self.scale
        left = box.left + (box.width - width) * {"left": 0, "centre": 0.5, "right": 1}[align]
        ink = FRect(left, box.centery - style.size / 2, width, style.size)
        if self.shows(ink):
            image = fonts.text(shown, size, style.colour, style.bold)
            self.surface.blit(image, (round(left * self.scale), round(box.centery * self.scale - image.height / 2)))
            self.written.append((shown, ink.clip(self._clip)))
            if shown != words:
                self._cut_short.append((box.clip(self._clip), words))
        return width

    def hot(
        self,
        box: FRect,
        name: str,
        action: Action | None = None,
        tip: str = "",
        hover: Action | None = None,
        answers: bool = False,
    ) -> bool:
        """Make a box respond to the pointer. True while the pointer is over it and a click would do something."""
        if not self.shows(box):
            return False
        box, depth = box.clip(self._clip), box.top + self.scrolled
        self.hotspots.append(Hotspot(box, name, action, tip, hover, answers, depth=depth))
        return action is not None and box.collidepoint(self.pointer)

    def under_pointer(self) -> Hotspot | None:
        return next((spot for spot in reversed(self.hotspots) if spot.box.collidepoint(self.pointer)), None)

    def tip(self) -> str:
        spot = self.under_pointer()
        if spot and spot.tip:
            return spot.tip
        return next((words for box, words in self._cut_short if box.collidepoint(self.pointer)), "")
