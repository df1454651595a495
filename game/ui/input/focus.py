"""A ring that the keyboard moves over whatever the painter has recorded as clickable, on any screen."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

import pygame
from pygame import FRect

from game.geometry.plane import Point, distance
from game.ui.input.bindings import action_of, chord_of, shifted
from game.ui.kit.painter import Hotspot, Painter
from game.ui.kit.widgets import SCROLL_BAR, WHEEL_STEP
from game.ui.layer import ARROWS, ENTER, Layer
from game.ui.theme import BACKDROP, TEXT

if TYPE_CHECKING:
    from game.ui.app import App

Pane = tuple[FRect, Callable[[float], None]]
Seek = Callable[[list[Hotspot], Hotspot], Hotspot | None]  # among the stops, the one that follows a stop
PAGES = {pygame.K_PAGEUP: -1, pygame.K_PAGEDOWN: 1}
_MOST_NOTCHES = 60  # that one key may scroll in search of a control
_ALL_THE_WAY = 10_000  # notches
_SIDEWAYS = 4  # how much further a control seems for lying out of an arrow's line


def draw_ring(ui: Painter, box: FRect) -> None:
    """Light on dark, so that it shows on any ground."""
    ui.overdrawn = True
    for grown, colour, width in ((10, BACKDROP, 5), (8, TEXT, 2.5)):
        rect = ui.pixels(box.inflate(grown, grown).clip(ui.area))
        pygame.draw.rect(ui.surface, colour, rect, ui.px(width), ui.px(10))


def pane_at(ui: Painter, point: Point) -> Pane | None:
    return next((pane for pane in reversed(ui.wheels) if pane[0].collidepoint(point)), None)


def turn_page(pane: Pane | None, way: int) -> None:
    if pane:
        pane[1](-way * 0.8 * pane[0].height / WHEEL_STEP)


def _in_order(way: int, stops: list[Hotspot], spot: Hotspot) -> Hotspot | None:
    place = stops.index(spot) + way
    return stops[place] if 0 <= place < len(stops) else None


def _toward(way: Point, stops: list[Hotspot], spot: Hotspot) -> Hotspot | None:
    def remoteness(other: Hotspot) -> float:
        a, b = spot.box, other.box
        across, down = max(a.left - b.right, b.left - a.right, 0), max(a.top - b.bottom, b.top - a.bottom, 0)
        ahead, aside = (across, down) if way[0] else (down, across)
        return ahead + _SIDEWAYS * aside + distance(a.topleft, b.topleft) / 100

    def lies_ahead(other: Hotspot) -> bool:
        gone = (other.box.centerx - spot.box.centerx) * way[0] + (other.box.centery - spot.box.centery) * way[1]
        return gone > (spot.box.width if way[0] else spot.box.height) / 2

    return min(filter(lies_ahead, stops), key=remoteness, default=None)


class Focus:
    """Hotspots are made afresh with every frame, so the ring remembers a name and a place, for each layer."""

    def __init__(self, app: "App") -> None:
        self.app = app
        self._marks: WeakKeyDictionary[Layer, Hotspot] = WeakKeyDictionary()

    @property
    def mark(self) -> Hotspot | None:
        """Where the ring last was on the topmost layer."""
        return self._marks.get(self.app.top)

    @property
    def spot(self) -> Hotspot | None:
        """The control that has the ring: the same one as before, or if that has gone, the nearest."""
        if (mark := self.mark) is None:
            return None
        return min(
            self.stops(),
            key=lambda spot: (spot.name != mark.name, distance(spot.box.center, mark.box.center)),
            default=None,
        )

    def stops(self) -> list[Hotspot]:
        """A scroll bar is one only while its pane shows nothing else to stop at."""
        ui = self.app.ui
        live = [spot for spot in ui.hotspots if (spot.action or spot.drag) and spot.name != SCROLL_BAR]

        def alone(bar: Hotspot) -> bool:
            pane = pane_at(ui, bar.box.center)
            return pane is not None and not any(pane[0].collidepoint(spot.box.center) for spot in live)

        stops = [spot for spot in ui.hotspots if (alone(spot) if spot.name == SCROLL_BAR else spot.action or spot.drag)]
        if self.app.dialogs:
            stops.sort(key=lambda spot: pane_at(ui, spot.box.center) is None)  # its body comes before its buttons
        return stops

    def enter(self, way: int = 1) -> None:
        self.app.redraw()
        if stops := self.stops():
            self._go(stops[0 if way > 0 else -1])

    def leave(self) -> None:
        self._marks.pop(self.app.top, None)

    def clear(self) -> None:
        self._marks.clear()

    def flip(self) -> None:
        (self.leave if self.mark else self.enter)()

    def key(self, event: pygame.Event) -> bool:
        """Whether the key was the ring's. Any other key puts the ring away, and is the layer's."""
        top, tab = self.app.top, event.key == pygame.K_TAB
        if top.floats or not chord_of(event):
            return False
        if self.mark is None:
            enters = tab and not (top.takes_tab or (top.scope and action_of(event, top.scope)))
            if enters:
                self.enter(-1 if shifted(event) else 1)
            return enters
        self.app.redraw()
        if (spot := self.spot) is None:
            self.leave()
            return False
        if tab:
            self._tab(spot, -1 if shifted(event) else 1)
        elif event.key in ARROWS:
            self._arrow(spot, ARROWS[event.key])
        elif event.key in PAGES:
            turn_page(pane_at(self.app.ui, spot.box.center), PAGES[event.key])
        elif event.key in (*ENTER, pygame.K_SPACE):
            self._press(spot)
        else:
            self.leave()
            return event.key == pygame.K_ESCAPE and top is self.app.screen
        return True

    def draw(self, ui: Painter) -> None:
        if spot := self.spot:
            ui.unsettled |= self.mark is not None and self.mark.box != spot.box  # the pointer follows the ring
            self._marks[self.app.top] = spot
            draw_ring(ui, spot.box)

    def _press(self, spot: Hotspot) -> None:
        if spot.answers:
            self.leave()  # the next question's buttons are other ones
        if act := spot.action or (None if spot.step or spot.name == SCROLL_BAR else spot.drag):
            act()

    def _tab(self, spot: Hotspot, way: int) -> None:
        if self._move_within(spot, partial(_in_order, way), way):
            return
        stops, pane = self.stops(), pane_at(self.app.ui, spot.box.center)
        inside = [each for each in stops if pane and pane[0].collidepoint(each.box.center)]
        last = inside[-1 if way > 0 else 0] if inside else self.spot
        if last is None:
            return
        onward = stops[(stops.index(last) + way) % len(stops)]
        # A pane is entered at its near end, however it was left. A battle's log is too long for that.
        if (pane := pane_at(self.app.ui, onward.box.center)) and not self.app.top.takes_tab:
            self._scroll(pane, -way * _ALL_THE_WAY)
            onward = (self._inside(pane) or [onward])[0 if way > 0 else -1]
        self._go(onward)

    def _arrow(self, spot: Hotspot, way: tuple[int, int]) -> None:
        pane = pane_at(self.app.ui, spot.box.center)
        if way[0] and spot.step:
            spot.step(way[0])
        elif way[1] and pane and spot.name == SCROLL_BAR and self._scroll(pane, way[1]):
            return
        elif not (way[1] and self._move_within(spot, partial(_toward, way), way[1])):
            here = self.spot
            if onward := here and _toward(way, self.stops(), here):
                self._go(onward)

    def _move_within(self, spot: Hotspot, seek: Seek, down: int) -> bool:
        """To the next control of the same pane, which scrolls in search of one. False if there is none."""
        pane = pane_at(self.app.ui, spot.box.center)
        if pane is None:
            return False
        here: Hotspot | None = spot
        for _ in range(_MOST_NOTCHES):
            inside = self._inside(pane)
            if onward := seek(inside, here) if here in inside else inside and inside[0 if down > 0 else -1]:
                self._go(onward)
                return True
            if not self._scroll(pane, down):
                break
            here = here and self._scrolled(here, pane, down)
        return False

    def _inside(self, pane: Pane) -> list[Hotspot]:
        return [spot for spot in self.stops() if pane[0].collidepoint(spot.box.center) and spot.name != SCROLL_BAR]

    def _scrolled(self, spot: Hotspot, pane: Pane, down: int) -> Hotspot | None:
        """The same control after a notch, unless it has left the pane. Rows may share a name."""
        same = [
            each
            for each in self._inside(pane)
            if (each.name, each.box.left) == (spot.name, spot.box.left)
            and (each.depth - spot.depth) * down < 1  # the log scrolls by whole lines, so its depths move
        ]
        return min(same, key=lambda each: abs(each.depth - spot.depth), default=None)

    def _scroll(self, pane: Pane, notches_down: float) -> bool:
        """Whether anything moved."""
        before = self.app.ui.written
        pane[1](-notches_down)
        self.app.redraw()
        return self.app.ui.written != before

    def _go(self, spot: Hotspot) -> None:
        """A control that its pane cuts short is brought wholly into view."""
        pane = pane_at(self.app.ui, spot.box.center)
        if pane and spot.name != SCROLL_BAR:
            down = (spot.box.bottom > pane[0].bottom - 1) - (spot.box.top < pane[0].top + 1)
            if down and self._scroll(pane, down):
                spot = self._scrolled(spot, pane, down) or spot
        self._marks[self.app.top] = spot
        if spot.hover:
            spot.hover()
