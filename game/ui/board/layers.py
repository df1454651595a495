"""Paints a frame bottom to top, starting from a kept copy of the lower layers that have not changed."""

from collections.abc import Callable, Sequence

from pygame import Rect, Surface

Layer = tuple[object, Callable[[], object]]  # equal keys paint equal pictures

# One for what lies under the pointer's marks, and one for the whole frame while the pointer rests.
_COPIES = 2


class Layers:
    def __init__(self) -> None:
        self._last: list[object] = []
        self._kept: list[tuple[list[object], Surface]] = []  # fewest layers first
        self._spare: list[Surface] = []

    def draw(self, surface: Surface, view: Rect, layers: Sequence[Layer]) -> None:
        """The first layer must cover the view, and its key must change if the view does."""
        keys = [key for key, _ in layers]
        while self._kept and self._kept[-1][0] != keys[: len(self._kept[-1][0])]:
            self._spare.append(self._kept.pop()[1])
        done = 0
        if self._kept:
            done = len(self._kept[-1][0])
            surface.blit(self._kept[-1][1], view)
        steady = done
        while steady < min(len(keys), len(self._last)) and keys[steady] == self._last[steady]:
            steady += 1
        for count, (_, paint) in enumerate(layers[done:], done + 1):
            paint()
            if count == steady:
                self._keep(keys[:count], surface, view)
        self._last = keys

    def _keep(self, keys: list[object], surface: Surface, view: Rect) -> None:
        if len(self._kept) == _COPIES:
            self._spare.append(self._kept.pop(0)[1])
        self._spare = [spare for spare in self._spare if spare.size == view.size]
        copy = self._spare.pop() if self._spare else Surface(view.size, depth=32)
        copy.blit(surface, (0, 0), view)
        self._kept.append((keys, copy))
