"""A panel that is drawn afresh only when what it shows has changed."""

from collections.abc import Callable

from pygame import FRect, Surface

from game.ui.kit.painter import Painter, Record
from game.ui.kit.widgets import Column

_LINK_MARGIN = 5  # a row lights up this far outside its column


class Kept:
    """Any input but a move of the pointer elsewhere redraws it, so a key need name only what else can change."""

    def __init__(self) -> None:
        self._key: object = None
        self._picture = Surface((0, 0))
        self._record: Record | None = None
        self._height = 0.0

    def rows(self, column: Column, key: object, paint: Callable[[Column], object]) -> None:
        """Part of a column, on a plain ground, in a panel whose other rows change more often."""
        top = column.y

        def measured() -> None:
            paint(column)
            self._height = column.y - top

        box = FRect(column.x - _LINK_MARGIN, top, column.width + 2 * _LINK_MARGIN, self._height)
        self.draw(column.ui, box, key, measured, floats=True)
        column.y = top + self._height

    def draw(self, ui: Painter, box: FRect, key: object, paint: Callable[[], object], floats: bool = False) -> None:
        """`paint` must cover the whole box, unless it `floats` on a plain ground that is painted afresh each time."""
        rect = ui.pixels(box).clip(ui.surface.get_clip())
        key = key, ui.inputs, rect, box.top, ui.scale, box.collidepoint(ui.pointer) and ui.pointer
        if key == self._key and self._record is not None:
            if floats or not ui.intact:
                ui.surface.blit(self._picture, rect)
            ui.replay(self._record)
            return
        unsettled, ui.unsettled, steady = ui.unsettled, False, key == self._key
        record = ui.recorded(paint)
        # A copy is not worth making of a panel that changes with every frame.
        self._key, self._record = key, record if steady and not ui.unsettled else None
        ui.unsettled |= unsettled
        if self._record is not None:
            if self._picture.size != rect.size:
                self._picture = Surface(rect.size, 0, ui.surface)
            self._picture.blit(ui.surface, (0, 0), rect)
