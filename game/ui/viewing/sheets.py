"""Draws the engine's views in a column: a preview, its odds and a data sheet."""

from collections.abc import Callable
from functools import lru_cache, partial

from msgspec.structs import replace
from pygame import FRect, Surface

from game.engine.views import Card, Chart, Gauge, Line, Mood, PieceView, Preview
from game.ui.board.renderer import portrait
from game.ui.kit.painter import Action
from game.ui.kit.type import BODY, HEADING, QUIET, SMALL, STRONG, Style
from game.ui.kit.widgets import FADED, Column, meter
from game.ui.theme import BACKDROP, DANGER, GOLD, MUTED, PANEL, RAISED, SHIELD, SIDE_TEXT, SIDES, TEXT, Colour, mix

ShowRule = Callable[[str], None]
_MOODS: dict[Mood, Colour] = {"plain": FADED, "shield": SHIELD, "damage": GOLD, "kill": DANGER}
_PORTRAIT = 116
_NOTE = Style(12.5, GOLD)
_LABEL = Style(13.5)


def percent(chance: float, exact: bool) -> str:
    """Never 0% or 100% for what is only nearly so."""
    if 1e-9 < chance < 0.005:
        return "<1%"
    if 0.995 <= chance < 1 - 1e-9:
        return ">99%"
    return f"{chance:.0%}" if exact else f"about {chance:.0%}"


def _opener(line: Line, show_rule: ShowRule) -> Action | None:
    return partial(show_rule, line.rule) if line.rule else None


def draw_preview(column: Column, preview: Preview, show_rule: ShowRule) -> None:
    column.paragraph(preview.title, Style(17, bold=True))
    column.gap(3)
    for line in preview.lines:
        column.pair(line.label, line.value, QUIET, Style(14), _opener(line, show_rule))
    if total := preview.total:
        column.divider(4)
        column.pair(total.label, total.value, STRONG, STRONG.tinted(GOLD), _opener(total, show_rule))
    column.paragraph(preview.warning, STRONG.tinted(DANGER))


def draw_chart(column: Column, chart: Chart | None, show_rule: ShowRule) -> None:
    ui = column.ui
    column.gap(8)
    column.caption("Outcome" if chart and chart.final else "Outcome: working it out…")
    if chart is None:
        return
    bars = [bar for bar in chart.bars if bar.chance]
    figure = Style(13, bold=True)
    figures = ui.measure("100%" if chart.exact else "about 100%", figure)
    labels = min(max((ui.measure(bar.label, _LABEL) for bar in bars), default=0), column.width * 0.5)
    tallest = max((bar.chance for bar in bars), default=1)
    for bar in bars:
        row = column.take(22)
        ui.text(bar.label, FRect(row.topleft, (labels, row.height)), _LABEL)
        track = FRect(row.left + labels + 10, row.centery - 5.5, row.width - labels - figures - 14, 11)
        meter(ui, track, bar.chance / tallest, _MOODS[bar.mood], None)
        ui.text(percent(bar.chance, chart.exact), row, figure, "right")
    for line in chart.footer:
        column.pair(line.label, line.value, SMALL, SMALL.tinted(TEXT), _opener(line, show_rule))


def draw_card(column: Column, card: Card, piece: PieceView | None, show_rule: ShowRule) -> None:
    ui = column.ui
    column.pair(card.title, card.subtitle, HEADING.tinted(SIDE_TEXT[card.side]), SMALL)
    column.gap(4)
    for gauge in card.gauges:
        if len(gauge.fills) != 1:
            _gauge(column, gauge, card.side, show_rule)
    bars = [gauge for gauge in card.gauges if len(gauge.fills) == 1]
    if piece:
        size = _PORTRAIT if len(bars) > 2 else _PORTRAIT * 0.6
        frame = FRect(column.x, column.y + 4, size, size)
        beside = Column(ui, FRect(frame.right + 12, column.y, column.width - size - 12, 0))
        for gauge in bars:
            _gauge(beside, gauge, card.side, show_rule)
        if not bars:
            beside.gap(6)
            _stats(beside, card.stats, show_rule)
        frame.centery = max(frame.centery, (column.y + beside.y) / 2)
        ui.image(_portrait(replace(piece, at=(0, 0), facing=0), ui.px(size)), frame)
        column.y = max(beside.y, frame.bottom)
    else:
        for gauge in bars:
            _gauge(column, gauge, card.side, show_rule)
    column.gap(6)
    if bars or not piece:
        _stats(column, card.stats, show_rule)
    for heading, lines in (("Weapons", card.weapons), ("Notes", card.notes)):
        if lines:
            column.gap(4)
            column.caption(heading)
        for line in lines:
            column.pair(line.label, line.value, _LABEL, Style(12.5, MUTED), _opener(line, show_rule))
            column.gap(2)
    if card.original:
        column.gap(4)
        column.paragraph("An original profile, not a published one.", Style(12, FADED))


@lru_cache(maxsize=32)
def _portrait(piece: PieceView, pixels: int) -> Surface:
    return portrait(piece, pixels)


def _gauge(column: Column, gauge: Gauge, side: int, show_rule: ShowRule) -> None:
    column.pair(gauge.label, gauge.value, Style(13), Style(12.5, MUTED))
    row = column.take(5 if len(gauge.fills) == 1 else 10)
    colour = SIDES[side] if gauge.mood == "plain" else _MOODS[gauge.mood]
    pitch = (row.width + 3) / max(1, len(gauge.fills))
    for index, fill in enumerate(gauge.fills):
        meter(column.ui, FRect(row.left + index * pitch, row.top, max(1, pitch - 3), row.height), fill, colour)
    for note in gauge.notes:
        column.paragraph(": ".join(filter(None, (note.label, note.value))), _NOTE, _opener(note, show_rule))
    column.gap(5)


def _stats(column: Column, stats: tuple[Line, ...], show_rule: ShowRule) -> None:
    ui, label, value = column.ui, Style(11, MUTED, bold=True), BODY
    rows: list[list[tuple[Line, float]]] = []
    for stat in stats:
        width = min(column.width, max(ui.measure(stat.label, label), ui.measure(stat.value, value)) + 9)
        if not rows or sum(taken for _, taken in rows[-1]) + width > column.width:
            rows.append([])
        rows[-1].append((stat, width))
    for cells in rows:
        row = column.take(40)
        ui.fill(row, mix(PANEL, BACKDROP, 0.7), 6)
        x, spare = row.left, (row.width - sum(width for _, width in cells)) / len(cells)
        for stat, width in cells:
            cell = FRect(x, row.top, width + spare, row.height)
            if ui.hot(cell, stat.label, _opener(stat, show_rule)):
                ui.fill(cell, RAISED, 6)
            ui.text(stat.label, FRect(x, row.top + 3, cell.width, 15), label, "centre")
            ui.text(stat.value, FRect(x, row.top + 18, cell.width, 19), value, "centre")
            x = cell.right
        column.gap(3)
