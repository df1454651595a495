"""What the commands print."""

import json
import sys
import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from statistics import fmean
from typing import Any

import msgspec
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn, track

from game.content.rulebook import Rule
from game.engine.ruleset import OddsReport
from game.engine.setup import SIDE_NAMES, SIDES, Setup
from game.lab.simulation import Result
from game.lab.statistics import final_rounds, rules_fired, win_rate
from game.saves import Players

_BAR = 40


def as_json(value: Any) -> str:
    return json.dumps(msgspec.to_builtins(value), indent=2)


def columns(rows: Sequence[Sequence[object]]) -> str:
    widths = [max(len(str(cell)) for cell in column) for column in zip(*rows, strict=True)]
    lines = ("  ".join(str(cell).ljust(width) for cell, width in zip(row, widths, strict=True)) for row in rows)
    return "\n".join(line.rstrip() for line in lines)


def with_progress(results: Iterable[Result], games: int) -> Iterable[Result]:
    if games == 1 or not sys.stderr.isatty():
        return results
    # No refresh thread: worker processes may be forked while the bar shows.
    return track(results, "Playing", total=games, auto_refresh=False, console=Console(stderr=True), transient=True)


@contextmanager
def progress_bar(games: int, title: str = "Playing") -> Iterator[Callable[[int], None]]:
    """Gives a function to call with the number played. The bar shows only on a terminal."""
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


def simulation_json(results: Sequence[Result]) -> str:
    unprinted = {"rules_fired", "trace", "thinking"}
    games = [{k: v for k, v in msgspec.structs.asdict(game).items() if k not in unprinted} for game in results]
    return as_json({"games": games, "rules_fired": rules_fired(results)})


def simulation_summary(setup: Setup, players: Players, results: Sequence[Result]) -> str:
    armies = setup.scenario.armies
    sides = [f"{SIDE_NAMES[side]} ({armies[side].name}, {players[side]})" for side in SIDES]
    first = results[0]
    if len(results) == 1:
        verdict = "a draw" if first.winner is None else f"{sides[first.winner]} wins"
        title = f"seed {first.seed}"
        rows = [("Result", verdict if first.finished else "unfinished"), ("Round", str(first.rounds))]
        rows += [("Decisions", str(first.decisions)), ("Digest", first.digest)]
    else:
        title = f"seeds {first.seed} to {results[-1].seed}, with 95% intervals"
        rows = [(f"{sides[side]} wins", str(win_rate(results, side))) for side in SIDES]
        rows += [("Draws", str(win_rate(results, None))), ("Final round", rounds_spread(results))]
        rows += [("Errors", str(sum(result.errors for result in results)))]
    seconds = fmean(result.seconds for result in results)
    slowest = max(result.slowest_decision_s for result in results)
    rows.append(("Time", f"{seconds:.2f} s a game; slowest decision {slowest:.3f} s"))
    return f"{setup.scenario.title}: {title}\n{columns(rows)}"


def rounds_spread(results: Sequence[Result]) -> str:
    return ", ".join(f"{number} in {games}" for number, games in final_rounds(results).items()) or "none finished"


def _percent(chance: float) -> str:
    """Never rounds the possible to impossible, or the likely to certain."""
    if 0 < chance < 0.0005:
        return " <0.1%"
    return ">99.9%" if 0.9995 <= chance < 1 - 1e-12 else f"{chance:6.1%}"
