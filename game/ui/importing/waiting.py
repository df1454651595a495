"""A box that stands while sliced work is done."""

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Generic, TypeVar, cast

from pygame import FRect

from game.content.errors import ContentError
from game.slices import Job, Sliced
from game.ui.kit.dialogs import Choice, Dialog, Message
from game.ui.kit.painter import Painter
from game.ui.kit.type import QUIET
from game.ui.kit.widgets import Column
from game.ui.theme import EDGE, GOLD

if TYPE_CHECKING:
    from game.ui.app import App

T = TypeVar("T")
_SLICE = 0.012


class Waiting(Dialog, Generic[T]):
    """Closing it gives the work up."""

    width = 460

    def __init__(self, app: "App", name: str, work: Sliced[T], then: Callable[[T], None]) -> None:
        super().__init__(app, "Importing", (Choice("Cancel"),))
        self._name, self._job, self._then = name, Job(work), then

    @property
    def busy(self) -> bool:
        return True

    def update(self, dt: float) -> None:
        try:
            self._job.work(_SLICE)
        except ContentError as error:
            self.app.open(Message(self.app, "This file cannot be imported", str(error)))
            return
        finally:
            if self._job.done:
                self.app.close(self)
        if self._job.done:
            self._then(cast(T, self._job.result))

    def body(self, ui: Painter, column: Column) -> None:
        ui.text(self._name, column.take(24), QUIET)
        column.gap(10)
        ui.fill(track := column.take(6), EDGE, 3)
        share = 0.375 * (1 - math.cos(3 * self.app.now))
        ui.fill(FRect(track.left + share * track.width, track.top, track.width / 4, track.height), GOLD, 3)
