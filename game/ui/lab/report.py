"""The lab's findings as cards, for the window and for a picture alike."""

from collections.abc import Sequence
from itertools import groupby
from statistics import fmean

from pygame import FRect

from game.engine.setup import SIDE_NAMES, SIDES
from game.lab.experiment import Findings, Worth
from game.lab.findings.statistics import Rate, final_rounds, win_rate
from game.lab.findings.trends import Sample, Trend, amount, trend_of
from game.lab.simulation import Result
from game.lab.sweeps import spelled
from game.ui import theme
from game.ui.kit.painter import Painter
from game.ui.kit.plots import SHARES, Axis, Dot, Guide, Series, column_chart, interval_bar, line_chart
from game.ui.kit.type import CAPTION, QUIET, SMALL, STRONG, Style
from game.ui.kit.widgets import PANEL_HEAD, Column, meter, titled_panel
from game.ui.theme import mix

TALLEST_CHART = 520
_GAP, _ROW = 14, 28
_ASIDE, _WINS = 370, 212
_CURVE_POINTS = 80
_FIGURE = Style(14, bold=True)


class Report:
    """The findings at one moment. All the sums are done here, so that drawing is quick."""

    def __init__(self, findings: Findings) -> None:
        self.experiment, self.units, self.trend = findings.experiment, findings.units, trend_of(findings)
        self.played, self.failed = len(findings.results), findings.failed
        finished = [result for result in findings.results if result.finished]
        self._wins = [win_rate(finished, winner) for winner in (*SIDES, None)]
        self._rounds = final_rounds(finished)
        self._length = f"{fmean(it.rounds for it in finished):.1f} turns on average" if finished else ""
        self._course = [] if self.trend else [_course(finished, side) for side in SIDES]

    def draw(self, ui: Painter, column: Column, chart_height: float) -> None:
        row = column.take(chart_height)
        chart = FRect(row.topleft, (row.width - _ASIDE - _GAP, row.height))
        aside = FRect(row.right - _ASIDE, row.top, _ASIDE, row.height)
        if self.trend:
            _sweep_chart(ui, titled_panel(ui, chart, self.trend.setting.label, "with 95% intervals"), self.trend)
            self._verdict(ui, aside, self.trend)
            column.gap(_GAP)
            _sweep_table(ui, column, self.trend)
        else:
            games = Axis(1, max(2, self._wins[0].out_of), "Games played", whole=True)
            box = titled_panel(ui, chart, "Share of the games won", "with 95% intervals")
            line_chart(ui, box, games, SHARES, self._course, [Guide(0.5)])
            self._win_rates(ui, FRect(aside.topleft, (_ASIDE, _WINS)))
            self._game_length(ui, FRect(aside.left, aside.top + _WINS + _GAP, _ASIDE, aside.height - _WINS - _GAP))
        if self.units:
            column.gap(_GAP)
            self._armies(ui, column)

    def _win_rates(self, ui: Painter, box: FRect) -> None:
        column = Column(ui, titled_panel(ui, box, "Wins", f"of {self._wins[0].out_of:,}"))
        names = [f"{SIDE_NAMES[side]}, {self.experiment.players[side]}" for side in SIDES]
        inks, colours = (*theme.SIDE_TEXT, theme.MUTED), (*theme.SIDES, theme.MUTED)
        for name, rate, ink, colour in zip((*names, "Draws"), self._wins, inks, colours, strict=True):
            row, bar = column.take(26), column.take(20)
            column.gap(6)
            ui.text(name, row, STRONG.tinted(ink))
            if rate.out_of:
                ui.text(f"{rate.share:.0%}", row, Style(20, bold=True), "right")
                ui.text(_interval(rate), FRect(row.left, row.top + 2, row.width - 64, row.height), SMALL, "right")
                interval_bar(ui, bar, SHARES, rate.share, rate.interval(), colour, 0.5)

    def _game_length(self, ui: Painter, box: FRect) -> None:
        inner = titled_panel(ui, box, "Last turn", self._length)
        if self._rounds:
            turns = range(min(self._rounds), max(self._rounds) + 1)
            column_chart(ui, inner, [(str(turn), self._rounds.get(turn, 0)) for turn in turns])

    def _verdict(self, ui: Painter, box: FRect, trend: Trend) -> None:
        setting = trend.setting
        column = Column(
            ui, titled_panel(ui, box, "Comparison" if setting.choices else "Break-even point", self._length)
        )
        if trend.even:
            unit = " points" * (setting.kind == "force")
            ui.text(amount(setting, trend.even[0]) + unit, column.take(56), Style(36, theme.GOLD, bold=True))
        advice = "Where two values' intervals overlap widely, these games do not tell them apart."
        for sentence in trend.verdict or (advice,):
            column.paragraph(sentence)
            column.gap(10)
        if setting.kind == "force":
            column.paragraph("Each game drops or repeats the army's own units, with no points limit.", SMALL)
            column.gap(6)
        players = " against ".join(self.experiment.players)
        column.paragraph(f"Bots played these games, {players}. A person may find another balance.", SMALL)

    def _armies(self, ui: Painter, column: Column) -> None:
        armies = [[unit for unit in self.units if unit.side == side] for side in SIDES]
        row = column.take(PANEL_HEAD + _ROW * (max(map(len, armies)) + 1) + 10)
        best = max(1.5, *(unit.dealt / unit.cost for unit in self.units))
        for side, army in enumerate(armies):
            box = FRect(row.left + side * (row.width + _GAP) / 2, row.top, (row.width - _GAP) / 2, row.height)
            name = self.experiment.setup.scenario.armies[side].name
            _army(ui, Column(ui, titled_panel(ui, box, name, "points a game", theme.SIDE_TEXT[side])), army, best)


def _interval(rate: Rate) -> str:
    return "{:.0%} to {:.0%}".format(*rate.interval())


def _course(finished: Sequence[Result], side: int) -> Series:
    """How the side's share settled as the games came in."""
    stride, wins, rates = max(1, len(finished) // _CURVE_POINTS), 0, []
    for games, result in enumerate(finished, 1):
        wins += result.winner == side
        if games % stride == 0 or games in (1, len(finished)):
            rates.append(Rate(wins, games))
    line, band = [(it.out_of, it.share) for it in rates], [(it.out_of, *it.interval()) for it in rates]
    dots = [Dot(it.out_of, it.share, tip=f"{SIDE_NAMES[side]} won {it}") for it in rates[-1:]]
    return Series(theme.SIDES[side], line, band, dots, SIDE_NAMES[side])


def _value(trend: Trend, sample: Sample) -> str:
    return spelled(sample.value) if trend.setting.choices else amount(trend.setting, float(sample.value))


def _sweep_chart(ui: Painter, box: FRect, trend: Trend) -> None:
    setting, name = trend.setting, SIDE_NAMES[trend.setting.side]
    places = [sample.x for sample in trend.samples] + list(trend.span if trend.curve else ())
    margin = 0.5 if setting.choices else (max(places) - min(places)) * 0.04 or 1
    low, high = min(places) - margin, max(places) + margin
    if setting.choices:
        x = Axis(low, high, shown=lambda at: spelled(trend.samples[round(at)].value), ticks=places)
    else:
        x = Axis(low, high, "Points fielded" if setting.kind == "force" else setting.label, whole=setting.whole)
    dots = []
    # Units come whole, so two allowances may buy the same army.
    for place, samples in groupby((it for it in trend.samples if it.wins.out_of), key=lambda it: it.x):
        rates = {_value(trend, it): it.wins for it in samples}
        wins = Rate(sum(it.count for it in rates.values()), sum(it.out_of for it in rates.values()))
        dots.append(Dot(place, wins.share, wins.interval(), f"At {' and '.join(rates)}, {name} won {wins}"))
    first, last = trend.span
    along = (first + (last - first) * step / _CURVE_POINTS for step in range(_CURVE_POINTS + 1))
    fitted = [(at, *trend.curve.chance(at)) for at in along] if trend.curve else []
    line, band = [(at, chance) for at, chance, _, _ in fitted], [(at, least, most) for at, _, least, most in fitted]
    guides = [Guide(0.5)]
    if trend.even:
        guides.append(
            Guide(trend.even[0], f"Even at {amount(setting, trend.even[0])}", theme.GOLD, True, trend.even[1:])
        )
    y = Axis(0, 1, f"{name}'s share of the decided games", SHARES.shown, SHARES.ticks)
    line_chart(ui, box, x, y, [Series(theme.SIDES[setting.side], line, band, dots)], guides)


def _cells(row: FRect, widths: Sequence[float]) -> list[FRect]:
    """A width of 0 takes what is left."""
    cells, left = [], row.left
    for width in widths:
        cells.append(FRect(left, row.top, width or row.width - sum(widths), row.height))
        left = cells[-1].right
    return cells


def _sweep_table(ui: Painter, column: Column, trend: Trend) -> None:
    setting, widths = trend.setting, (110, 90 if trend.setting.kind == "force" else 1, 110, 70, 70, 110, 0)
    box = column.take(PANEL_HEAD + _ROW * (len(trend.samples) + 1) + 10)
    table = Column(
        ui, titled_panel(ui, box, f"{SIDE_NAMES[setting.side]}'s wins at each value", "of the decided games")
    )
    heads = "VALUE", "FIELDED", "WON", "DRAWS", "SHARE", "95% INTERVAL"
    rows: list[tuple[Sequence[str], Rate | None]] = [(heads, None)]
    for sample in trend.samples:
        wins = sample.wins
        figures = f"{sample.x:,.0f}", f"{wins.count} of {wins.out_of}", str(sample.draws), f"{wins.share:.0%}"
        rows.append(((_value(trend, sample), *((*figures, _interval(wins)) if wins.out_of else ())), wins))
    for words, rate in rows:
        cells = _cells(table.take(_ROW), widths)
        for number, (word, cell) in enumerate(zip(words, cells, strict=False)):
            if cell.width > 1:
                style = CAPTION if rate is None else _FIGURE if number in (0, 4) else QUIET
                ui.text(word, cell, style, "right" if number else "left")
        if rate and rate.out_of:
            bar = cells[-1].inflate(-24, 0).move(12, 0)
            interval_bar(ui, bar, SHARES, rate.share, rate.interval(), theme.SIDES[setting.side], 0.5)


def _army(ui: Painter, column: Column, army: Sequence[Worth], best: float) -> None:
    widths = 0, 50, 54, 54, 72, max(96, column.width * 0.22)
    heads = {
        "UNIT": "",
        "COST": "Its points in the army list",
        "DEALT": "Enemy points that it destroyed, on average",
        "TAKEN": "Its own points that it lost, on average",
        "SURVIVES": "The share of games that it lived through",
        "DEALT / COST": "Above the mark, it destroys more than it costs",
    }
    for (head, tip), cell in zip(heads.items(), _cells(column.take(_ROW), widths), strict=True):
        ui.text(head, cell, CAPTION, "right" if tip else "left")
        ui.hot(cell, head, tip=tip)
    for number, unit in enumerate(army):
        row = column.take(_ROW)
        if not ui.shows(row):
            continue
        if number % 2 == 0:
            ui.fill(row.inflate(16, 0), mix(theme.PANEL, theme.RAISED, 0.45), 5)
        name, *cells, last = _cells(row, widths)
        ui.text(unit.name, name, QUIET.tinted(theme.TEXT))
        figures = *(f"{each:,.0f}" for each in (unit.cost, unit.dealt, unit.taken)), f"{unit.survival.share:.0%}"
        for figure, cell in zip(figures, cells, strict=True):
            ui.text(figure, cell, QUIET, "right")
        ui.text(f"{unit.dealt / unit.cost:.2f}", last, _FIGURE, "right")
        bar = FRect(last.left + 16, last.centery - 4, last.width - 56, 8)
        meter(ui, bar, unit.dealt / unit.cost / best, theme.SIDES[unit.side])
        ui.rule(bar.left + bar.width / best, bar.top - 3, 0, 14, theme.TEXT)
