"""The dice log. It is laid out from its newest visible line upward, so its length costs nothing."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial

from pygame import FRect

from game.engine.events import Die, Event, Tone
from game.ui import lengths
from game.ui.kit.dice import die_width, draw_die
from game.ui.kit.painter import Painter
from game.ui.kit.type import SMALL, Style
from game.ui.kit.widgets import FADED, scroll_bar
from game.ui.theme import DANGER, EDGE, GOLD, MUTED, RAISED, REASON, SHIELD, SIDE_TEXT, SIDES, TEXT, mix

_STYLES: dict[Tone, Style] = {
    "phase": Style(12, bold=True),
    "action": Style(13.5, TEXT, bold=True),
    "roll": SMALL,
    "plain": Style(13, (200, 206, 216)),
    "shield": Style(13, SHIELD),
    "damage": Style(13, GOLD),
    "kill": Style(13, DANGER, bold=True),
    "repair": Style(13, (140, 214, 150)),
    "reason": Style(12.5, REASON),
}
_MODIFIER = Style(11.5, mix(FADED, MUTED, 0.5))
_DIE, _DIE_GAP, _DICE_COLUMN = 19, 3, 84
_MARGIN = 16
_LINES_A_NOTCH = 2


@dataclass
class _Row:
    """Boxes are measured from the row's top left corner."""

    height: float = 0
    words: list[tuple[str, FRect, Style]] = field(default_factory=list)
    dice: list[tuple[Die, FRect]] = field(default_factory=list)
    links: list[tuple[str, str, FRect]] = field(default_factory=list)  # words, rule and box

    def add_lines(self, ui: Painter, words: str, style: Style, left: float, width: float) -> None:
        for line in ui.wrap(words, style, width):
            self.words.append((line, FRect(left, self.height, width, style.line), style))
            self.height += style.line


def _lay_out(ui: Painter, event: Event, width: float) -> _Row:
    style = _STYLES[event.tone]
    words = event.text
    if event.tone == "phase":
        style, words = style.tinted(SIDE_TEXT[event.side]), words.upper()
    top: float = {"phase": 14, "action": 8, "reason": 6}.get(event.tone, 2)
    row = _Row(top)
    row.add_lines(ui, words, style, 0, width)
    if event.dice:
        x = max(_DICE_COLUMN, ui.measure(row.words[-1][0], style) + 8)
        y = row.height - style.line
        widths = [die_width(ui, die, _DIE) for die in event.dice]
        if x + sum(widths) + _DIE_GAP * (len(widths) - 1) > width:
            x, y = 0, row.height + 1
        for die, wide in zip(event.dice, widths, strict=True):
            if x and x + wide > width:
                x, y = 0, y + _DIE + _DIE_GAP
            row.dice.append((die, FRect(x, y, wide, _DIE)))
            x += wide + _DIE_GAP
        row.height = y + _DIE + 1
    row.links.append((event.text, event.rule, FRect(0, top, width, row.height - top)))
    x = width
    for modifier in event.modifiers:
        # A reason that changes nothing by itself, such as the firer's skill, has no number.
        words = f"{modifier.label} {modifier.value:+}" if modifier.value else modifier.label
        wanted, top = ui.measure(words, _MODIFIER), row.height
        if x + wanted <= width:
            box = FRect(x, top - _MODIFIER.line, wanted, _MODIFIER.line)
            row.words += [("·", box.move(-9, 0), _MODIFIER), (words, box, _MODIFIER)]
        else:
            row.add_lines(ui, words, _MODIFIER, 0, width)
            box = FRect(0, top, min(wanted, width), row.height - top)
        row.links.append((modifier.label, modifier.rule, box))
        x = box.right + 13
    return row


class Log:
    def __init__(self, show_rule: Callable[[str], None]) -> None:
        self._show_rule = show_rule
        self._lines: list[Event] = []
        self._read = 0
        self._source: object = None
        self._last: float | None = None  # one past the bottom line in view; None follows the newest
        self._rows: dict[int, _Row] = {}
        self._shape: tuple[float, float, str] = 0, 0, ""
        self._in_view = 1

    def follow(self, events: Sequence[Event], count: int, restores: int, reasons: bool = False) -> None:
        if (restores, reasons) != self._source or count < self._read:
            self._lines, self._rows, self._read, self._source, self._last = [], {}, 0, (restores, reasons), None
        fresh = events[self._read : count]
        self._lines += [event for event in fresh if event.text and (reasons or event.tone != "reason")]
        self._read = count

    def draw(self, ui: Painter, box: FRect) -> None:
        width = box.width - 2 * _MARGIN
        if self._shape != (width, ui.scale, lengths.wanted()):
            self._shape, self._rows = (width, ui.scale, lengths.wanted()), {}
        total = len(self._lines)
        first = last = total if self._last is None else round(self._last)
        used = 0.0
        while first > 0 and (first == last or used + self._row(ui, first - 1).height <= box.height):
            first -= 1
            used += self._row(ui, first).height
        while last < total and used + self._row(ui, last).height <= box.height:
            used += self._row(ui, last).height
            last += 1
        self._in_view = last - first
        y = box.top
        with ui.clipped(box):
            for index in range(first, last):
                self._draw_row(ui, self._lines[index], self._row(ui, index), box.left + _MARGIN, y, width)
                y += self._row(ui, index).height
        ui.wheels.append((box, lambda notches: self._go_to((self._last or total) - notches * _LINES_A_NOTCH)))
        if self._in_view < total:
            scroll_bar(ui, box, first / total, self._in_view / total, lambda share: self._go_to(share * total))

    def _go_to(self, last: float) -> None:
        last = max(last, self._in_view, 1)
        self._last = last if last < len(self._lines) else None

    def _row(self, ui: Painter, index: int) -> _Row:
        if index not in self._rows:
            self._rows[index] = _lay_out(ui, self._lines[index], self._shape[0])
        return self._rows[index]

    def _draw_row(self, ui: Painter, event: Event, row: _Row, x: float, y: float, width: float) -> None:
        for name, rule, box in row.links:
            place = box.move(x, y).inflate(10, 0)
            if rule and ui.hot(place, name, partial(self._show_rule, rule)):
                ui.fill(place, RAISED, 4)
        if event.tone == "phase":
            ui.rule(x, y + 9, width, 0, EDGE)
        elif event.tone == "action":
            # The second side's mark is broken, as the rims of its bases are.
            for top, height in ((11, 5), (19, 5)) if event.side else ((11, 13),):
                ui.fill(FRect(x - 9, y + top, 3, height), SIDES[event.side], 1)
        for words, box, style in row.words:
            ui.text(words, box.move(x, y), style)
        for die, box in row.dice:
            draw_die(ui, die, box.move(x, y))
