"""A volley shot by shot, and two weapons side by side."""

from collections.abc import Callable, Sequence
from functools import partial

from pygame import FRect

from game.coverage import Stage, VolleyOdds
from game.engine.decisions import Refusal
from game.engine.views import Bar, Line, Mood
from game.ui.coverage.controls import FIGURE, LABEL, icon_button
from game.ui.kit.painter import Painter
from game.ui.kit.type import CAPTION, SMALL
from game.ui.kit.widgets import FADED, Column, meter
from game.ui.theme import BACKDROP, DANGER, GOLD, RAISED, SHIELD, TEXT, Colour, mix
from game.ui.viewing.sheets import percent

_MOODS: dict[Mood, tuple[Colour, Colour]] = {
    "plain": (FADED, mix(FADED, TEXT, 0.3)),
    "shield": (SHIELD, (60, 140, 220)),
    "damage": ((250, 224, 150), (226, 130, 40)),
    "kill": (DANGER, (170, 40, 60)),
}
_FIGURES = (("Shields", SHIELD), ("Damage", GOLD), ("Kill", DANGER))
_FIGURE_WIDTH = 58


def _colours(bars: Sequence[Bar]) -> list[Colour]:
    """Outcomes of one mood deepen as they get worse."""
    colours = []
    for place, bar in enumerate(bars):
        alike = [index for index, other in enumerate(bars) if other.mood == bar.mood]
        colours.append(mix(*_MOODS[bar.mood], alike.index(place) / max(1, len(alike) - 1)))
    return colours


def _figures(stage: Stage) -> tuple[str, str, str]:
    return f"{stage.mean_shields_down:.1f}", f"{stage.mean_damage:.1f}", percent(stage.kill, exact=True)


def _stacked(ui: Painter, box: FRect, bars: Sequence[Bar]) -> None:
    ui.fill(box, BACKDROP)
    x = box.left
    for bar, colour in zip(bars, _colours(bars), strict=True):
        if bar.chance * box.width >= 0.5:
            ui.fill(FRect(x, box.top, bar.chance * box.width, box.height), colour)
        x += bar.chance * box.width


def _cell(row: FRect, from_right: int, width: float = _FIGURE_WIDTH) -> FRect:
    return FRect(row.right - (from_right + 1) * width, row.top, width, row.height)


def draw_volley(
    column: Column,
    odds: VolleyOdds,
    opened: int,
    open_shot: Callable[[int], None],
    earlier: Callable[[int], None] | None,
    draw_lines: Callable[[Column, Sequence[Line]], None],
) -> None:
    """Each shot's bar and figures are for the volley so far."""
    ui, last = column.ui, odds.stages[-1]
    shown = range(0 if last.mean_shields_down else 1, len(_FIGURES))
    head = column.take(22)
    ui.text("AFTER EACH SHOT" if odds.exact else "SO FAR, ABOUT", head, CAPTION)
    for index in shown:
        ui.text(_FIGURES[index][0], _cell(head, 2 - index), CAPTION.tinted(_FIGURES[index][1]), "right")
    for place, stage in enumerate(odds.stages):
        row = column.take(39)
        if ui.hot(row, stage.label, partial(open_shot, place)) or place == opened:
            ui.fill(row.inflate(10, 0), RAISED, 5)
        top, below = FRect(row.left, row.top + 1, row.width, 19), FRect(row.left, row.top + 19, row.width, 18)
        ui.text(f"{place + 1}. {stage.label}", FRect(top.topleft, (top.width - 26, top.height)), LABEL)
        if place and earlier:
            icon_button(ui, _cell(top, 0, 22), f"Fire shot {place + 1} earlier", "up", partial(earlier, place))
        bar = FRect(below.left, below.centery - 5, below.width - len(shown) * _FIGURE_WIDTH + 6, 10)
        _stacked(ui, bar, stage.chart.bars)
        for index in shown:
            ui.text(_figures(stage)[index], _cell(below, 2 - index), FIGURE, "right")
        if place == opened:
            inset = Column(ui, FRect(column.x + 14, column.y + 3, column.width - 14, 0))
            draw_lines(inset, stage.lines)
            column.y = inset.y
    column.gap(6)
    column.caption("Whole volley" + ("" if odds.final else ": still working…"))
    bars = last.chart.bars
    tallest = max(bar.chance for bar in bars)
    for outcome, colour in zip(bars, _colours(bars), strict=True):
        if outcome.chance:
            row = column.take(21)
            ui.text(outcome.label, FRect(row.topleft, (row.width * 0.43, row.height)), LABEL)
            track = FRect(row.left + row.width * 0.44, row.centery - 5, row.width * 0.56 - 86, 10)
            meter(ui, track, outcome.chance / tallest, colour, None)
            ui.text(percent(outcome.chance, odds.exact), row, FIGURE, "right")
    column.divider(5)
    draw_lines(column, odds.lines)


def draw_comparison(column: Column, pair: Sequence[VolleyOdds | Refusal]) -> None:
    """The two weapons' bars go out each way from the outcomes' names."""
    ui = column.ui
    stages = [odds.stages[-1] if isinstance(odds, VolleyOdds) else None for odds in pair]
    if not any(stages):
        return
    wing = column.width * 0.28

    def row_of(label: str, words: Sequence[str], shares: Sequence[float], colour: Colour) -> None:
        row = column.take(24)
        ui.text(label, row.inflate(-2 * wing - 4, 0), SMALL, "centre")
        for right, (figure, share) in enumerate(zip(words, shares, strict=True)):
            ui.text(figure, row, FIGURE, "right" if right else "left")
            length = share * (wing - 40)
            left = row.right - wing if right else row.left + wing - length
            meter(ui, FRect(left, row.centery - 5, length, 10), length > 0.5, colour, None)

    head = column.take(22)
    ui.text("A", head, CAPTION)
    ui.text("EXACT" if all(it.chart.exact for it in stages if it) else "ABOUT", head, CAPTION, "centre")
    ui.text("B", head, CAPTION, "right")
    bars = next(stage for stage in stages if stage).chart.bars
    for index, (bar, colour) in enumerate(zip(bars, _colours(bars), strict=True)):
        chances = [next((it.chance for it in s.chart.bars if it.label == bar.label), 0) if s else 0 for s in stages]
        if any(chances):
            row_of(bars[index].label, [percent(chance, exact=True) for chance in chances], chances, colour)
    column.divider(5)
    for index, (label, colour) in enumerate(_FIGURES):
        values = [(it.mean_shields_down, it.mean_damage, it.kill)[index] if it else 0 for it in stages]
        if index or any(values):
            words = [_figures(it)[index] if it else "" for it in stages]
            row_of(label, words, [value / (max(values) or 1) for value in values], colour)
    column.gap(6)
