"""Findings as CSV."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from game.content.formats.text import write_atomically
from game.engine.setup import SIDE_NAMES
from game.lab.experiment import Findings
from game.lab.sweeps import spelled

Cell = str | int | float
_FORMULA = re.compile('(?:^|(?<=[;,]))(?=[" ]*[-=+@\uff0d\uff1d\uff0b\uff20])')  # the last four are full-width forms


def write_games(path: Path, findings: Findings) -> None:
    experiment = findings.experiment
    heads = "scenario seed setting value blue_player orange_player blue_points orange_points finished winner rounds"
    rows: list[Sequence[Cell]] = [f"{heads} decisions seconds error digest".split()]
    for game in findings.results:
        step = experiment.step(game.seed)
        value = "" if step is None else spelled(step.value) if isinstance(step.value, bool) else step.value
        winner = "" if game.winner is None else game.winner
        asked = experiment.setup.scenario.id, game.seed, step.setting.id if step else "", value, *experiment.players
        found = *game.points, int(game.finished), winner, game.rounds, game.decisions, round(game.seconds, 3)
        rows.append((*asked, *found, game.error, game.digest))
    _write(path, rows)


def write_units(path: Path, findings: Findings) -> None:
    rows: list[Sequence[Cell]] = [("side", "unit", "cost", "games", "dealt", "taken", "dealt_per_point", "survival")]
    for unit in findings.units:
        means = unit.dealt, unit.taken, unit.dealt / unit.cost, unit.survival.share
        rows.append((SIDE_NAMES[unit.side], unit.name, unit.cost, unit.games, *(round(each, 3) for each in means)))
    _write(path, rows)


def inert(text: str) -> str:
    """A name from a stranger's scenario must not run as a formula, whichever separator the spreadsheet splits at."""
    words = " ".join("".join(letter if letter.isprintable() else " " for letter in text).split())
    return _FORMULA.sub("'", words)


def _write(path: Path, rows: Iterable[Sequence[Cell]]) -> None:
    text = io.StringIO()
    csv.writer(text).writerows([inert(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    # Excel needs the byte-order mark to read accents, but it trips scripts, so plain ASCII goes without.
    write_atomically(path, text.getvalue().encode("utf-8" if text.getvalue().isascii() else "utf-8-sig"))
