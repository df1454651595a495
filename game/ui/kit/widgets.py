"""Buttons, bars, columns of text and scrolling."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Literal

from pygame import FRect

from game.ui.kit.painter import Action, Align, Hotspot, Painter
from game.ui.kit.type import BODY, CAPTION, QUIET, SMALL, STRONG, Style
from game.ui.theme import BACKDROP, EDGE, GOLD, MUTED, PANEL, RAISED, TEXT, Colour, mix

Kind = Literal["plain", "primary", "quiet", "greyed"]
Link = tuple[str, str, Action | None]  # label, tip, action
FADED: Colour = (104, 112, 126)
WHEEL_STEP = 48
PANEL_HEAD, PANEL_PAD = 44, 18  # of a titled panel
SCROLL_BAR = "scroll bar"
_KEY = Style(11.5, MUTED, bold=True)


def button_width(ui: Painter, label: str, key: str = "") -> float:
    return ui.measure(label, STRONG) + (ui.measure(key, _KEY) + 8 if key else 0) + 32


def button(
    ui: Painter,
    box: FRect,
    label: str,
    action: Action | None,
    kind: Kind = "plain",
    key: str = "",
    tip: str = "",
    answers: bool = False,
) -> None:
    """With no action it is greyed. One of the kind "greyed" can still be clicked, to be told why."""
    over = ui.hot(box, label, action, tip, answers=answers)
    if action is None or kind == "greyed":
        colour = key_colour = FADED
        if kind != "quiet":
            ui.fill(box, PANEL, 8, mix(PANEL, EDGE, 0.6))
    elif kind == "primary":
        colour, key_colour = BACKDROP, mix(GOLD, BACKDROP, 0.65)
        ui.fill(box, mix(GOLD, TEXT, 0.3) if over else GOLD, 8)
    else:
        colour, key_colour = TEXT if over or kind == "plain" else MUTED, MUTED
        if over or kind == "plain":
            ui.fill(box, mix(RAISED, TEXT, 0.08) if over else RAISED, 8, EDGE if kind == "plain" else None)
    key_width = ui.measure(key, _KEY) + 8 if key else 0
    width = min(ui.measure(label, STRONG), box.width - key_width - 12)
    left = box.centerx - (width + key_width) / 2
    ui.text(label, FRect(left, box.top, width, box.height), STRONG.tinted(colour))
    ui.text(key, FRect(left + width, box.top + 1, key_width, box.height), _KEY.tinted(key_colour), "right")


def plate(ui: Painter, box: FRect, on: bool, over: bool, accent: Colour = GOLD) -> None:
    """The ground of anything that can be on or off."""
    ground = mix(PANEL, accent, 0.16) if on else mix(BACKDROP, PANEL, 0.5)
    ui.fill(box, mix(ground, TEXT, 0.06) if over else ground, 7, accent if on else EDGE)


def toggle(ui: Painter, box: FRect, label: str, on: bool, action: Action, key: str = "", tip: str = "") -> None:
    plate(ui, box, on, ui.hot(box, label, action, tip))
    inner = box.inflate(-20, 0)
    inner.width -= ui.text(key, inner, _KEY, "right")
    ui.text(label, inner, Style(14, TEXT if on else MUTED), "left" if key else "centre")


def slider_switch(ui: Painter, box: FRect, name: str, on: bool, action: Action) -> None:
    ui.hot(box.inflate(8, 8), name, action)
    ui.fill(box, GOLD if on else EDGE, box.height / 2)
    x = box.right - box.height / 2 if on else box.left + box.height / 2
    ui.disc((x, box.centery), box.height / 2 - 3, BACKDROP if on else MUTED)


def meter(ui: Painter, box: FRect, share: float, colour: Colour, track: Colour | None = EDGE) -> None:
    if track:
        ui.fill(box, track, 3)
    if share > 0:
        ui.fill(FRect(box.topleft, (max(3, box.width * min(1, share)), box.height)), colour, 3)


def titled_panel(ui: Painter, box: FRect, title: str, note: str = "", ink: Colour = TEXT) -> FRect:
    """Gives the room inside it."""
    ui.fill(box, PANEL, 12, EDGE)
    head = FRect(box.left + PANEL_PAD, box.top + 6, box.width - 2 * PANEL_PAD, PANEL_HEAD - 10)
    head.width -= ui.text(note, head, SMALL, "right") + 12
    ui.text(title, head, Style(16, ink, bold=True))
    return FRect(head.left, box.top + PANEL_HEAD, box.width - 2 * PANEL_PAD, box.height - PANEL_HEAD - 10)


def two_lines(ui: Painter, words: str, box: FRect, style: Style, align: Align = "left") -> None:
    """A name in a box that has room for two lines. If one is enough, it stands in the middle."""
    first, *rest = ui.wrap(words, style, box.width)
    upper = FRect(box.topleft, (box.width, box.height / 2))
    ui.text(first, upper if rest else box, style, align)
    ui.text(" ".join(rest), upper.move(0, upper.height), style, align)


def toast(ui: Painter, words: str) -> None:
    lines = ui.wrap(words, STRONG, ui.area.width * 0.6)
    box = FRect(0, 0, max(ui.measure(line, STRONG) for line in lines) + 40, len(lines) * STRONG.line + 20)
    box.midtop = ui.area.centerx, 64
    ui.fill(box, PANEL, 10, GOLD)
    Column(ui, box.inflate(-20, -20)).lines(lines, STRONG, "centre")


def tooltip(ui: Painter, words: str) -> None:
    style = SMALL.tinted(TEXT)
    lines = ui.wrap(words, style, 360)
    box = FRect(0, 0, max(ui.measure(line, style) for line in lines) + 20, len(lines) * style.line + 12)
    box.topleft = ui.pointer[0] + 14, ui.pointer[1] + 22
    if box.bottom > ui.area.bottom - 70:
        box.bottom = ui.pointer[1] - 26
    box.clamp_ip(ui.area.inflate(-8, -8))
    ui.fill(box, BACKDROP, 6, FADED)
    written = len(ui.written)
    Column(ui, box.inflate(-20, -12)).lines(lines, style)
    del ui.written[written:]  # it floats over the layout and is no part of it


class Column:
    """Lays rows out from the top of a box downward."""

    def __init__(self, ui: Painter, box: FRect) -> None:
        self.ui = ui
        self.x, self.y, self.width = box.left, box.top, box.width

    def take(self, height: float) -> FRect:
        self.y += height
        return FRect(self.x, self.y - height, self.width, height)

    def gap(self, height: float) -> None:
        self.y += height

    @contextmanager
    def halves(self, gap: float) -> Iterator[list["Column"]]:
        """Two columns side by side. This one then goes on below the longer."""
        width = (self.width - gap) / 2
        halves = [Column(self.ui, FRect(left, self.y, width, 0)) for left in (self.x, self.x + width + gap)]
        yield halves
        self.y = max(half.y for half in halves)

    def divider(self, margin: float = 10) -> None:
        self.ui.rule(self.x, self.take(2 * margin).centery, self.width, 0, EDGE)

    def caption(self, words: str) -> None:
        self.ui.text(words.upper(), self.take(22), CAPTION)

    def lines(self, lines: tuple[str, ...], style: Style, align: Align = "left") -> None:
        for line in lines:
            self.ui.text(line, self.take(style.line if line else style.line / 2), style, align)

    def paragraph(self, words: str, style: Style = BODY, action: Action | None = None, align: Align = "left") -> None:
        if not words:
            return
        lines = self.ui.wrap(words, style, self.width)
        self._link(len(lines) * style.line, words, action)
        self.lines(lines, style, align)

    def pair(
        self, label: str, value: str, left: Style = QUIET, right: Style = BODY, action: Action | None = None
    ) -> None:
        """A label with its value at the right, or under it if the value is long."""
        ui = self.ui
        wanted = ui.measure(value, right)
        beside = wanted < self.width * 0.35 or wanted + ui.measure(label, left) + 10 <= self.width
        labels = ui.wrap(label, left, self.width - (wanted + 10 if beside and value else 0))
        values = () if beside else ui.wrap(value, right, self.width)
        self._link(len(labels) * left.line + len(values) * right.line, label, action)
        if beside:
            ui.text(value, FRect(self.x, self.y, self.width, left.line), right, "right")
        self.lines(labels, left)
        self.lines(values, right)

    def _link(self, height: float, name: str, action: Action | None) -> None:
        box = FRect(self.x - 5, self.y, self.width + 10, height)
        if action and self.ui.hot(box, name, action):
            self.ui.fill(box, RAISED, 4)


class Scroll:
    """A pane's position, kept from frame to frame. The pane learns its content's height by drawing it."""

    def __init__(self) -> None:
        self.offset = 0.0
        self.content = 0.0
        self._view = FRect()

    def by(self, distance: float) -> None:
        self.offset = max(0, min(self.offset + distance, self.content - self._view.height))

    def reveal(self, top: float, bottom: float) -> None:
        """Bring this stretch of the content into view."""
        self.offset = min(top, max(self.offset, bottom - self._view.height)) if self._view else 0

    @contextmanager
    def pane(self, ui: Painter, box: FRect, margin: float = 16) -> Iterator[Column]:
        self._view = box
        self.by(0)
        top = box.top - self.offset
        column = Column(ui, FRect(box.left + margin, top, box.width - 2 * margin, 0))
        outer, ui.scrolled = ui.scrolled, ui.scrolled + self.offset
        with ui.clipped(box):
            yield column
        ui.scrolled = outer
        content, self.content = self.content, column.y - top
        if abs(content - self.content) > 0.1:
            ui.unsettled = True
        ui.wheels.append((box, lambda notches: self.by(-notches * WHEEL_STEP)))
        if box.height and self.content > box.height + 1:
            scroll_bar(ui, box, self.offset / self.content, box.height / self.content, self._jump)

    def _jump(self, share: float) -> None:
        self.by(share * self.content - self._view.height / 2 - self.offset)


def scroll_bar(ui: Painter, box: FRect, start: float, share: float, jump: Callable[[float], None]) -> None:
    """`jump` is told how far down the bar the pointer is, from 0 to 1, while it is held there."""
    track = FRect(box.right - 12, box.top, 12, box.height)
    ui.hotspots.append(Hotspot(track, SCROLL_BAR, drag=lambda: jump((ui.pointer[1] - box.top) / box.height)))
    thumb = FRect(box.right - 7, box.top + start * box.height, 4, max(24, share * box.height))
    ui.fill(thumb.clamp(box), MUTED if track.collidepoint(ui.pointer) else FADED, 2)
