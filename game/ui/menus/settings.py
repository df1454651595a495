"""The settings, which open over any screen and apply at once."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from pygame import FRect

from game.ui.input.bindings import key_of
from game.ui.kit.dialogs import Choice, Dialog, Message
from game.ui.kit.forms import Item, labelled, segments, slider
from game.ui.kit.painter import Painter
from game.ui.kit.type import SMALL
from game.ui.kit.widgets import Column, slider_switch
from game.ui.menus.rebinding import Rebinding
from game.ui.settings import SPEEDS, defaults

if TYPE_CHECKING:
    from game.ui.app import App

_SHARE = 0.3
_SCALES = (
    Item(70, "Smallest"),
    Item(85, "Small"),
    Item(100, "Automatic", "Follows the window, so that text keeps its size on a dense screen"),
    Item(115, "Largest", "As large as this window has room for. A larger window allows more"),
)
_UNITS = (Item("own", "The rule set's own"), Item("in", "Inches"), Item("cm", "Centimetres"))


class SettingsDialog(Dialog):
    width = 660

    def __init__(self, app: "App") -> None:
        choices = (
            Choice("Done"),
            Choice("Change keys", lambda: app.open(Rebinding(app)), closes=False),
            Choice("Reset to defaults", self._confirm_reset, closes=False),
        )
        super().__init__(app, "Settings", choices)

    def body(self, ui: Painter, column: Column) -> None:
        settings = self.app.settings
        column.caption("Window")
        segments(ui, labelled(column, "Interface size", _SHARE), _SCALES, settings.scale, self._setter("scale"))
        self._switch(column, "Full screen", "full_screen", f"{key_of('full-screen')} switches it on any screen")
        box, loudness = labelled(column, "Sound", _SHARE), f"{settings.volume}%" if settings.volume else "Off"
        slider(ui, box, "Volume", settings.volume, self._setter("volume"), 0, 100, 5, loudness)
        column.divider()
        column.caption("Play")
        segments(ui, labelled(column, "Lengths", _SHARE), _UNITS, settings.units, self._setter("units"))
        speeds = [Item(name, name.title()) for name in SPEEDS]
        segments(ui, labelled(column, "Animation speed", _SHARE), speeds, settings.speed, self._setter("speed"))
        self._switch(column, "Bots' reasons", "reasons", "The log says why the computer did each thing")
        self._switch(column, "Real dice", "real_dice", "You roll on your own table, and enter the dice")

    def _setter(self, name: str) -> Callable[[Any], None]:
        return lambda value: self.app.change_settings(**{name: value})

    def _switch(self, column: Column, label: str, name: str, about: str) -> None:
        box, on = labelled(column, label, _SHARE), getattr(self.app.settings, name)
        slider_switch(
            column.ui, FRect(box.left + 2, box.top + 6, 42, 22), label, on, partial(self._setter(name), not on)
        )
        column.ui.text(about, FRect(box.left + 58, box.top, box.width - 58, box.height), SMALL)

    def _confirm_reset(self) -> None:
        app = self.app
        choices = Choice("Keep mine"), Choice("Reset", lambda: app.change_settings(**defaults()))
        words = "Every setting and key goes back to how it came. Your saves and solved puzzles stay."
        app.open(Message(app, "Reset to defaults?", words, choices))
