"""A cache of pictures, bounded by their size rather than their number."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

from pygame import Surface

K = TypeVar("K", bound=Hashable)


class Pictures(Generic[K]):
    """Forgets what was used longest ago."""

    def __init__(self, megapixels: float) -> None:
        self._room = megapixels * 1e6
        self._held: OrderedDict[K, Surface] = OrderedDict()

    def __contains__(self, key: K) -> bool:
        return key in self._held

    def find(self, key: K) -> Surface | None:
        return self._held.get(key)

    def get(self, key: K, paint: Callable[[], Surface]) -> Surface:
        picture = self._held.get(key)
        if picture is not None:
            self._held.move_to_end(key)
            return picture
        picture = paint()
        self._held[key] = picture
        self._room -= picture.width * picture.height
        while self._room < 0 and len(self._held) > 1:
            self._forget(next(iter(self._held)))
        return picture

    def forget_if(self, stale: Callable[[K], bool]) -> None:
        for key in [key for key in self._held if stale(key)]:
            self._forget(key)

    def _forget(self, key: K) -> None:
        picture = self._held.pop(key)
        self._room += picture.width * picture.height
