"""The lab's findings as a picture file. It needs no display."""

import io
import math
from pathlib import Path

import pygame

from game.content.formats.text import write_atomically
from game.engine.setup import SIDES
from game.lab.experiment import Findings
from game.ui.kit.painter import Painter
from game.ui.kit.type import QUIET, TITLE
from game.ui.kit.widgets import Column
from game.ui.lab.report import TALLEST_CHART, Report
from game.ui.theme import BACKDROP

_SMALLEST = (1600, 900)  # at this size a layout unit is a pixel, and it stays so as the page grows down
_MARGIN = 28


def write_chart(path: Path, findings: Findings) -> None:
    report = Report(findings)
    height = _page(Painter(pygame.Surface(_SMALLEST, depth=32)), report)
    surface = pygame.Surface((_SMALLEST[0], max(_SMALLEST[1], height)), depth=32)
    _page(Painter(surface), report)
    file = io.BytesIO()
    pygame.image.save(surface.subsurface(0, 0, surface.width, height), file, "chart.png")
    write_atomically(path, file.getvalue())


def _page(ui: Painter, report: Report) -> int:
    """Gives the height that it needs."""
    experiment = report.experiment
    ui.surface.fill(BACKDROP)
    column = Column(ui, ui.area.inflate(-2 * _MARGIN, -2 * _MARGIN + 12))
    ui.text(experiment.setup.scenario.title, column.take(40), TITLE)
    errors = f", {len(report.failed):,} with errors" if report.failed else ""
    sides = " against ".join(map(experiment.seat, SIDES))
    ui.text(f"{sides} · games: {report.played:,}{errors} · first seed: {experiment.seed}", column.take(24), QUIET)
    column.gap(14)
    report.draw(ui, column, TALLEST_CHART)
    return math.ceil(column.y + _MARGIN)
