"""Who plays the games: this process, or several on this machine."""

import multiprocessing
import os
import signal
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from multiprocessing.connection import wait
from typing import Any

from game.lab.jobs import Job, Played, run
from game.lab.simulation import Result

_MOST_PROCESSES = 61 if os.name == "nt" else 512  # Windows can wait for no more


class CrewError(Exception):
    """The games cannot go on. Its text is written for the player."""


class Crew(ABC):
    """It takes jobs only as it has room for them, so there may be any number."""

    busy = True  # until every job has been collected

    @abstractmethod
    def collect(self, timeout: float) -> list[Played]:
        """The games that have ended since the last call, in any order. Raises CrewError."""

    @abstractmethod
    def close(self) -> None:
        """Stop at once, abandoning the games in hand."""


class Alone(Crew):
    """Plays one whole game at each call, whatever the timeout."""

    def __init__(self, jobs: Iterable[Job]) -> None:
        self._jobs = iter(jobs)

    def collect(self, timeout: float) -> list[Played]:
        job = next(self._jobs, None)
        self.busy = job is not None
        return [(job, run(job))] if job else []

    def close(self) -> None:
        self.busy = False


class Processes(Crew):
    """A game whose process dies is an error, and a new process takes over.

    The standard pools can neither be stopped in mid-game nor outlive a worker. `fresh` processes inherit nothing, which
    a program with a window needs.
    """

    def __init__(self, jobs: Iterable[Job], count: int, fresh: bool = False) -> None:
        self._jobs = iter(jobs)
        self._context: Any = multiprocessing.get_context("spawn" if fresh else None)
        self._workers: dict[Any, multiprocessing.Process] = {}  # by pipe
        self._playing: dict[Any, Job] = {}
        for _ in range(min(count, _MOST_PROCESSES)):
            self._hire()

    def collect(self, timeout: float) -> list[Played]:
        played = []
        for pipe in wait(list(self._workers), timeout):
            job = self._playing.pop(pipe, None)
            result = self._report(pipe, job)
            if job and result:
                played.append((job, result))
            if pipe in self._workers:
                self._assign(pipe)
        self.busy = bool(self._workers)
        return played

    def close(self) -> None:
        for pipe in list(self._workers):
            self._dismiss(pipe)
        self.busy = False

    def _report(self, pipe: Any, job: Job | None) -> Result | None:
        try:
            result: Result | None = pipe.recv()
        except (EOFError, OSError):
            status = self._dismiss(pipe)
            if job is None:
                raise CrewError(f"a process to play in could not start (exit status {status})") from None
            self._hire()
            return Result(seed=job.seed, errors=1, error=f"the process that played it died (exit status {status})")
        return result

    def _assign(self, pipe: Any) -> None:
        if (job := next(self._jobs, None)) is None:
            self._dismiss(pipe)
            return
        self._playing[pipe] = job
        with suppress(OSError):  # if the worker has just died, the next report says so
            pipe.send(job)

    def _hire(self) -> None:
        try:
            ours, theirs = self._context.Pipe()
            worker = self._context.Process(target=_work, args=(theirs,), daemon=True)
            worker.start()
        except OSError as error:
            self.close()
            raise CrewError(f"a process to play in could not start ({error})") from None
        theirs.close()
        self._workers[ours] = worker

    def _dismiss(self, pipe: Any) -> int | None:
        worker = self._workers.pop(pipe)
        worker.kill()
        worker.join()
        pipe.close()
        return worker.exitcode


def local_crew(jobs: Iterable[Job], games: int, processes: int | None = None) -> Crew:
    """`processes` defaults to all cores."""
    count = min(processes or cores(), games)
    return Processes(jobs, count) if count > 1 else Alone(jobs)


def played_by(crew: Crew) -> Iterator[Played]:
    with closing(crew):
        while crew.busy:
            yield from crew.collect(0.5)


def cores() -> int:
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


def _work(pipe: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches every process, and is the parent's to handle
    parent = multiprocessing.parent_process()
    assert parent is not None
    with suppress(EOFError, OSError):
        pipe.send(None)  # only a worker that is listening is sent a job, so the parent never blocks
        while pipe in wait([pipe, parent.sentinel]):
            pipe.send(run(pipe.recv()))
