"""Direction keys that are being held down."""

import pygame
from pygame import Vector2

_DELAY = 0.25  # seconds before a key repeats


class Held:
    """They repeat while they are down, which the window's keys otherwise do not."""

    def __init__(self) -> None:
        self.ways: dict[int, tuple[int, int]] = {}
        self._wait = 0.0

    def press(self, key: int, way: tuple[int, int]) -> None:
        self._wait = self._wait if self.ways else _DELAY
        self.ways[key] = way

    def notice(self, event: pygame.Event) -> None:
        if event.type == pygame.KEYUP:
            self.ways.pop(event.key, None)
        elif event.type == pygame.WINDOWFOCUSLOST:
            self.ways.clear()

    def travel(self, dt: float) -> Vector2:
        """The way that they point, times the seconds for which they have repeated."""
        self._wait -= dt
        return sum(map(Vector2, self.ways.values()), Vector2()) * (dt if self._wait < 0 else 0)
