"""What the colours on the board mean, in the window and in an exported picture."""

from collections.abc import Sequence
from dataclasses import dataclass

from pygame import FRect

from game.engine.overlays import Ink
from game.ui.board.inks import STYLES
from game.ui.kit.painter import Painter
from game.ui.kit.type import Style
from game.ui.theme import EDGE, GOLD, MUTED, PANEL, TEXT, Colour, mix

Inks = tuple[tuple[Ink, str], ...]

HEIGHT = 54
_TITLE, _WORDS = Style(12.5, bold=True), Style(12, MUTED)
_PAD, _GAP, _BAND, _SWATCH = 10, 6, 40, 22
_READING = 136
_GROUND: Colour = (84, 88, 70)


@dataclass(frozen=True)
class Legend:
    """A ramp of `bands`, each labelled with its least value, and the meanings of some `inks`."""

    title: str
    bands: tuple[tuple[Colour, str], ...] = ()
    inks: Inks = ()
    working: bool = False
    readable: bool = False  # it has room for the value under the cursor

    def width(self, ui: Painter) -> float:
        keys = _BAND * len(self.bands) + sum(_SWATCH + ui.measure(words, _WORDS) + 12 for _, words in self.inks)
        return max(keys + _READING * self.readable, ui.measure(self.title, _TITLE)) + 2 * _PAD


def laid_out(ui: Painter, legends: Sequence[Legend], width: float) -> list[FRect]:
    """In rows, from (0, 0)."""
    boxes, x, y = [], 0.0, 0.0
    for legend in legends:
        wanted = min(legend.width(ui), width)
        if x and x + wanted > width:
            x, y = 0, y + HEIGHT + _GAP
        boxes.append(FRect(x, y, wanted, HEIGHT))
        x += wanted + _GAP
    return boxes


def draw_legend(ui: Painter, box: FRect, legend: Legend, reading: str = "") -> None:
    ui.fill(box, PANEL, 8, EDGE)
    ui.text(legend.title, FRect(box.left + _PAD, box.top + 4, box.width - 2 * _PAD + 1, 18), _TITLE.tinted(TEXT))
    note = FRect(box.right - _PAD - _READING, box.top + 27, _READING, 18)
    ui.text("working…" if legend.working else reading, note, _TITLE.tinted(GOLD), "right")
    x = box.left + _PAD
    with ui.clipped(box):
        for colour, label in legend.bands:
            ui.fill(FRect(x, box.top + 25, _BAND - 1, 9), colour)
            ui.text(label, FRect(x, box.top + 35, _BAND - 1, 16), _WORDS)
            x += _BAND
        for ink, words in legend.inks:
            x += 6 if legend.bands else 0
            _swatch(ui, FRect(x, box.top + 29, 16, 14), ink)
            x += (
                _SWATCH
                + ui.text(words, FRect(x + _SWATCH, box.top + 27, 300, 18), _WORDS)
                + (6 if legend.bands else 12)
            )


def _swatch(ui: Painter, box: FRect, ink: Ink) -> None:
    style = STYLES[ink]
    if style.alpha:
        ui.fill(box, mix(_GROUND, style.fill, min(1, 1.4 * style.alpha / 255)), 3, style.line if style.width else MUTED)
    elif style.dash:
        for dash in (0, 10):
            ui.fill(FRect(box.left + dash, box.centery - 1, 6, 2), style.line)
    else:
        ui.fill(FRect(box.left, box.centery - 1, box.width, 2), style.line)
