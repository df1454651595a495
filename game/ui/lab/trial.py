"""An experiment under way in other processes, as the window follows it."""

import time

from game.lab.crews import CrewError, Processes, cores
from game.lab.experiment import Experiment, Findings
from game.ui.lab.report import Report

_REPORT_SECONDS = 0.3


class Trial:
    def __init__(self, experiment: Experiment) -> None:
        self.experiment, self.findings = experiment, Findings(experiment)
        self.report = Report(self.findings)
        self._began = self._reported = self._polled = time.monotonic()
        self._crew = Processes(experiment.jobs(), min(cores(), experiment.total), fresh=True)

    @property
    def running(self) -> bool:
        return self._crew.busy

    @property
    def played(self) -> int:
        return len(self.findings.results)

    @property
    def seconds(self) -> float:
        return self._polled - self._began

    def poll(self) -> None:
        """It never waits. Raises CrewError, and stops."""
        try:
            for _, result in self._crew.collect(0):
                self.findings.add(result)
        except CrewError:
            self.stop()
            raise
        self._polled = time.monotonic()
        if not self.running or self._polled > self._reported + _REPORT_SECONDS:
            self._refresh()

    def stop(self) -> None:
        self._crew.close()
        self._refresh()

    def status(self) -> str:
        total = self.experiment.total
        count = f"{self.played:,} of {total:,} games"
        if not self.running:
            return f"{count}, in {_duration(self.seconds)}" if self.played == total else f"Stopped at {count}"
        if not self.played:
            return "Playing the first games…"
        return f"{count} · about {_duration(self.seconds * (total / self.played - 1))} left"

    def _refresh(self) -> None:
        if self.report.played != self.played:
            self.report, self._reported = Report(self.findings), self._polled


def _duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(1, seconds):.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 90 * 60 else f"{seconds / 3600:.1f} hours"
