"""Works out a preview's odds a slice at a time, and remembers them."""

import time
from collections import OrderedDict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass

from game.engine.views import Chart, Forecast

_KEPT = 256


@dataclass
class _Job:
    work: Iterator[Chart | None] | None
    chart: Chart | None = None


class Forecaster:
    def __init__(self) -> None:
        self._jobs: OrderedDict[Hashable, _Job] = OrderedDict()

    def chart(self, forecast: Forecast) -> Chart | None:
        """The best so far."""
        return self._job(forecast).chart

    def unfinished(self, forecast: Forecast) -> bool:
        return self._job(forecast).work is not None

    def work(self, forecast: Forecast, seconds: float) -> None:
        job, deadline = self._job(forecast), time.perf_counter() + seconds
        while job.work is not None:
            try:
                job.chart = next(job.work) or job.chart
            except StopIteration:
                job.work = None
            if time.perf_counter() >= deadline:
                return

    def drop_unfinished(self) -> None:
        """Work in hand may read the world, so it must not outlive its decision."""
        self._jobs = OrderedDict((key, job) for key, job in self._jobs.items() if job.work is None)

    def _job(self, forecast: Forecast) -> _Job:
        if forecast.key not in self._jobs:
            self._jobs[forecast.key] = _Job(forecast.work())
            if len(self._jobs) > _KEPT:
                self._jobs.popitem(last=False)
        self._jobs.move_to_end(forecast.key)
        return self._jobs[forecast.key]
