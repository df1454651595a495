"""The balance lab: choose what to play, and watch the results come in."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import pygame
from pygame import FRect

from game.content.errors import ContentError
from game.content.names import capitalised
from game.content.paths import user_dir
from game.engine.setup import SIDE_NAMES, SIDES
from game.lab.crews import CrewError
from game.lab.experiment import Findings
from game.lab.findings import spreadsheets
from game.lab.simulation import Result
from game.ui import theme
from game.ui.kit.dialogs import Choice, ListMenu, Message
from game.ui.kit.naming import NameDialog
from game.ui.kit.page import Page
from game.ui.kit.painter import Painter
from game.ui.kit.panels import Kept
from game.ui.kit.type import QUIET, SMALL, STRONG, Style
from game.ui.kit.widgets import Column, Scroll, meter, plate
from game.ui.lab.form import LabForm
from game.ui.lab.picture import write_chart
from game.ui.lab.report import TALLEST_CHART
from game.ui.lab.trial import Trial
from game.ui.layer import ENTER, Layer
from game.ui.viewing.thumbnail import Thumbnail

if TYPE_CHECKING:
    from game.ui.app import App

_FORM = 340
_SHORTEST_CHART = 400
_DEAR_SECONDS = 30  # results that took this long are not thrown away unasked
_ERRORS_SHOWN = 20
_QUESTIONS = (
    ("Is it fair?", "Play the scenario as it stands", ""),
    *((f"What does {name} need?", f"Vary {name}'s points to break even", name.lower()) for name in SIDE_NAMES),
)


class LabScreen(Layer):
    keys = (("The lab", (("Enter", "Run the games"), ("Esc", "Stop them, or go back to the menu"))),)

    def __init__(self, app: "App") -> None:
        super().__init__(app)
        self.form = LabForm(app)
        self.trial: Trial | None = None
        self._exported: Findings | None = None
        self._form_pane, self._report_pane, self._body = Scroll(), Scroll(), Kept()
        self._map = Thumbnail()

    @property
    def busy(self) -> bool:
        return self.trial is not None and self.trial.running

    def update(self, dt: float) -> None:
        if self.trial and self.trial.running:
            try:
                self.trial.poll()
            except CrewError as error:
                raise ContentError(f"The games have stopped: {error}.") from None

    def leave(self) -> None:
        if self.trial:
            self.trial.stop()

    def key(self, event: pygame.Event) -> None:
        if event.key == pygame.K_ESCAPE:
            (self.leave if self.busy else self._back)()
        elif event.key in ENTER and not self.busy:
            self._run()

    def _run(self) -> None:
        experiment = self.form.experiment()
        if experiment.sweep:
            try:
                experiment.sweep.check(experiment.setup)
            except ContentError as error:
                raise ContentError(capitalised(error.cause)) from None

        def start() -> None:
            try:
                self.trial, self._report_pane = Trial(experiment), Scroll()
            except CrewError as error:
                raise ContentError(f"The games cannot be played: {error}.") from None

        self._unless_dear("Run anyway", start)

    def _ask(self, setting: str) -> None:
        self.form.vary(setting)
        self._run()

    def _back(self) -> None:
        self._unless_dear("Leave anyway", self.app.to_menu)

    def _unless_dear(self, label: str, go_on: Callable[[], None]) -> None:
        trial = self.trial
        if trial and trial.played and trial.seconds > _DEAR_SECONDS and trial.findings is not self._exported:
            words = "These results have not been exported, and would be lost."
            self.app.open(Message(self.app, "Keep the results?", words, (Choice("Keep them"), Choice(label, go_on))))
        else:
            go_on()

    def _export(self, findings: Findings) -> None:
        app, title = self.app, findings.experiment.setup.scenario.title

        def choice(label: str, name: str, suffix: str, write: Callable[[Path, Findings], None]) -> Choice:
            def written(path: Path) -> None:
                write(path, findings)
                self._exported = findings

            folder = user_dir() / "exports"
            return Choice(label, lambda: app.open(NameDialog(app, label, f"{title} {name}", folder, written, suffix)))

        choices = (
            choice("Chart (PNG)", "chart", ".png", write_chart),
            choice("Each game (CSV)", "games", ".csv", spreadsheets.write_games),
            choice("Each unit (CSV)", "units", ".csv", spreadsheets.write_units),
        )
        app.open(ListMenu(app, "Export", [*choices, Choice("Cancel")]))

    def _show_errors(self, failed: list[Result]) -> None:
        lines = "\n".join(f"Seed {result.seed}: {result.error}" for result in failed[:_ERRORS_SHOWN])
        self.app.open(Message(self.app, "These games failed, and are not counted", lines))

    def draw(self, ui: Painter) -> None:
        page, trial = Page(ui, "Balance lab", clears=False), self.trial
        self._body.draw(ui, page.body, trial and trial.report, partial(self._draw_body, ui, page.body))
        head = FRect(_FORM + 16, 0, page.head.right - _FORM - 16, page.head.height)
        used = ui.text((trial.experiment if trial else self.form).setup.scenario.title, head, Style(18, bold=True)) + 24
        if trial:
            sides = " against ".join(map(trial.experiment.seat, SIDES))
            ui.text(sides, FRect(head.left + used, 0, head.width - used, head.height), QUIET, "right")
        self._foot(ui, page)

    def _draw_body(self, ui: Painter, body: FRect) -> None:
        ui.fill(body, theme.BACKDROP)
        side = FRect(0, body.top, _FORM, body.height)
        ui.fill(side, theme.PANEL)
        ui.rule(side.right, side.top, 0, side.height, theme.EDGE)
        with self._form_pane.pane(ui, side, 24) as column:
            column.gap(14)
            self.form.draw(column)
            column.gap(8)
        room = FRect(_FORM + 1, body.top, body.width - _FORM - 1, body.height)
        if self.trial is None:
            self._welcome(ui, room.inflate(-64, -48))
            return
        with self._report_pane.pane(ui, room) as column:
            column.gap(14)
            self.trial.report.draw(ui, column, min(TALLEST_CHART, max(_SHORTEST_CHART, room.height * 0.56)))
            column.gap(14)

    def _welcome(self, ui: Painter, room: FRect) -> None:
        setup, picture = self.form.setup, FRect(room.topleft, (room.width, room.height - 150))
        self._map.draw(ui, picture, self.form.ruleset, setup)
        column = Column(ui, FRect(room.left, picture.bottom + 18, room.width, 0))
        words = "Bots play the scenario many times, and the lab shows who wins and what each unit is worth."
        ui.text(words, column.take(30), QUIET, "centre")
        column.gap(14)
        row = column.take(80)
        width = min(300, (row.width - 28) / len(_QUESTIONS))
        for number, (question, detail, setting) in enumerate(_QUESTIONS):
            box = FRect(row.centerx + (number - len(_QUESTIONS) / 2) * (width + 14) + 7, row.top, width, row.height)
            plate(ui, box, False, ui.hot(box, question, partial(self._ask, setting)))
            ui.text(question, FRect(box.left, box.top + 16, width, 24), Style(17, theme.GOLD, bold=True), "centre")
            ui.text(detail, FRect(box.left, box.top + 44, width, 20), SMALL, "centre")

    def _foot(self, ui: Painter, page: Page) -> None:
        trial, row = self.trial, page.foot
        page.left_button("Back", self._back)
        if self.busy:
            page.main_button("Stop", self.leave, "plain", "Esc", "The games so far are kept")
        else:
            total = self.form.experiment().total
            page.main_button(f"Run {total:,} game{'s' * (total > 1)}", self._run, key="Enter")
        export = partial(self._export, trial.findings) if trial and trial.played else None
        page.right_button("Export", export)
        if trial is None:
            return
        progress = FRect(_FORM + 16, row.top, row.right - _FORM - 36, 26)
        used = ui.text(trial.status(), progress, STRONG) + 16
        if failed := trial.report.failed:
            rest, words = FRect(progress.left + used, row.top, progress.width - used, 26), f"{len(failed):,} failed"
            over = ui.hot(rest, "errors", partial(self._show_errors, failed))
            ui.text(f"{words}: see why", rest, STRONG.tinted(theme.TEXT if over else theme.DANGER), "right")
        bar = FRect(progress.left, progress.bottom + 6, progress.width, 6)
        meter(ui, bar, trial.played / trial.experiment.total, theme.GOLD if self.busy else theme.MUTED)
