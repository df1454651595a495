"""What the commands print."""

import json
import sys
import textwrap
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from statistics import fmean
from typing import Any

import msgspec

from game.content.rulebook import Rule
from game.engine.hooks.odds import OddsReport
from game.engine.setup import SIDE_NAMES, SIDES
from game.lab.experiment import Findings, Worth
from game.lab.findings.statistics import final_rounds, rules_fired, win_rate
from game.lab.findings.trends import Trend, trend_of
from game.lab.simulation import Result
from game.lab.sweeps import spelled

_BAR = 40
_GAME_KEYS = (
    *("seed", "finished", "winner", "rounds", "decisions", "seconds", "cpu_seconds", "slowest_decision_s"),
    *("errors", "digest", "error"),
)


def as_json(value: Any) -> str:
    return json.dumps(msgspec.to_builtins(value), indent=2)


def columns(rows: Sequence[Sequence[object]]) -> str:
    widths = [max(len(str(cell)) for cell in column) for column in zip(*rows, strict=True)]
    lines = ("  ".join(str(cell).ljust(width) for cell, width in zip(row, widths, strict=True)) for row in rows)
    return "\n".join(line.rstrip() for line in lines)


@contextmanager
def progress_bar(games: int, title: str = "Playing") -> Iterator[Callable[[int], None]]:
    """Gives a function to call with the number played. The bar shows only on a terminal."""
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

    parts = TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    hidden = games == 1 or not sys.stderr.isatty()
    # No refresh thread: worker processes may be forked while the bar shows.
    with Progress(*parts, console=Console(stderr=True), auto_refresh=False, transient=True, disable=hidden) as bar:
        task = bar.add_task(title, total=games)
        yield lambda played: bar.update(task, completed=played, refresh=True)


def rule_in_full(rule: Rule) -> str:
    paragraphs = (textwrap.fill(paragraph, 88) for paragraph in rule.text.splitlines())
    return "\n".join([f"{rule.title}  [{rule.id}, {rule.origin}]", *paragraphs])


def odds_chart(report: OddsReport) -> str:
    charts = []
    for name, chances in report.distributions.items():
        title = name if report.exact else f"{name} (sampled: each figure is within about a point)"
        if chances and all(value.removeprefix("-").isdecimal() for value in chances):
            chances = dict(sorted(chances.items(), key=lambda pair: int(pair[0])))
            title += f", mean {sum(int(value) * chance for value, chance in chances.items()):.2f}"
        rows = [(" ", value, _percent(chance), "#" * round(_BAR * chance)) for value, chance in chances.items()]
        charts.append(f"{title}\n{columns(rows)}")
    return "\n\n".join(charts)


def simulation_json(findings: Findings) -> str:
    games = []
    for result in findings.results:
        step = findings.experiment.step(result.seed)
        swept = {"value": step.value, "points": result.points} if step else {}
        games.append({key: getattr(result, key) for key in _GAME_KEYS} | swept)
    units = [
        {"side": it.side, "name": it.name, "cost": it.cost, "games": it.games}
        | {"dealt": it.dealt, "taken": it.taken, "survival": it.survival.share}
        for it in findings.units
    ]
    report: dict[str, Any] = {"games": games, "rules_fired": rules_fired(findings.results), "units": units}
    if trend := trend_of(findings):
        even = trend.even and {"value": trend.even[0], "interval": trend.even[1:]}
        report["sweep"] = {"setting": trend.setting.id, "break_even": even, "verdict": " ".join(trend.verdict)}
    return as_json(report)


def simulation_summary(findings: Findings) -> str:
    experiment, results = findings.experiment, findings.results
    title = experiment.setup.scenario.title
    if not results:
        return f"{title}: no game was played"
    first, trend = results[0], trend_of(findings)
    if experiment.total == 1:
        verdict = "a draw" if first.winner is None else f"{experiment.seat(first.winner)} wins"
        title += f": seed {first.seed}"
        rows = [("Result", verdict if first.finished else "unfinished"), ("Round", str(first.rounds))]
        rows += [("Decisions", str(first.decisions)), ("Digest", first.digest)]
    else:
        title += f": {len(results):,} played of seeds {first.seed} to {results[-1].seed}, with 95% intervals"
        rows = [(f"{experiment.seat(side)} wins", str(win_rate(results, side))) for side in SIDES]
        rows += [("Draws", str(win_rate(results, None)))]
        rows = [("Sides", " against ".join(map(experiment.seat, SIDES)))] if trend else rows
        rows += [("Game length", _length(results))]
        rows += [("Final round", rounds_spread(results)), ("Errors", str(len(findings.failed)))]
    seconds = fmean(result.seconds for result in results)
    slowest = max(result.slowest_decision_s for result in results)
    rows.append(("Time", f"{seconds:.2f} s a game; slowest decision {slowest:.3f} s"))
    detail = _sweep_table(trend) if trend else _unit_table(findings.units)
    return f"{title}\n{columns(rows)}\n\n{detail}".rstrip()


def _length(results: Sequence[Result]) -> str:
    if not (finished := [result for result in results if result.finished]):
        return "none finished"
    return f"{fmean(it.rounds for it in finished):.1f} rounds, {fmean(it.decisions for it in finished):.0f} decisions"


def _unit_table(units: Sequence[Worth]) -> str:
    if not units:
        return ""
    rows: list[Sequence[str]] = [("SIDE", "UNIT", "COST", "DEALT", "TAKEN", "DEALT/COST", "SURVIVES")]
    for unit in units:
        points = (f"{each:5,.0f}" for each in (unit.cost, unit.dealt, unit.taken))
        shares = f"{unit.dealt / unit.cost:.2f}", f"{unit.survival.share:4.0%}"
        rows.append((SIDE_NAMES[unit.side], unit.name, *points, *shares))
    return f"Each unit's harm dealt and taken, in points a game\n{columns(rows)}"


def _sweep_table(trend: Trend) -> str:
    setting = trend.setting
    rows = [(setting.id.upper(), "FIELDED", f"{SIDE_NAMES[setting.side].upper()} WINS, OF DECIDED GAMES", "DRAWS")]
    for sample in trend.samples:
        fielded = f"{sample.x:.0f}" if sample.wins.out_of + sample.draws else "-"
        rows.append((spelled(sample.value), fielded, str(sample.wins), str(sample.draws)))
    table = columns(rows if setting.kind == "force" else [(row[0], *row[2:]) for row in rows])
    return "\n".join([table, "", *(textwrap.fill(sentence, 100) for sentence in trend.verdict)])


def rounds_spread(results: Sequence[Result]) -> str:
    return ", ".join(f"{number} in {games}" for number, games in final_rounds(results).items()) or "none finished"


def _percent(chance: float) -> str:
    """Never rounds the possible to impossible, or the likely to certain."""
    if 0 < chance < 0.0005:
        return " <0.1%"
    return ">99.9%" if 0.9995 <= chance < 1 - 1e-12 else f"{chance:6.1%}"
