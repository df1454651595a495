"""Games on a Dask cluster. Its scheduler needs only Dask, and its workers only this package besides."""

import pickle
import re
import threading
import time
from collections.abc import Callable, Iterable
from concurrent.futures import CancelledError
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from itertools import islice
from typing import Any

from game.lab.crews import Crew, CrewError
from game.lab.jobs import Job, Played, run
from game.lab.notebook import code_digest
from game.lab.simulation import Result

CONNECT_SECONDS = 10
FIRST_WORKER_SECONDS = 20
NEXT_WORKER_SECONDS = 60  # once the last has gone: another may be starting

_ADDRESS = re.compile(r"(\w+://)?[^\s/]+:\d{1,5}/?")  # Dask would guess at a missing host or port
_GAMES_A_THREAD = 3  # in hand, so that no worker waits on the network
_LOOK_SECONDS, _POLL_SECONDS = 1, 0.01
_ONE_GAME = threading.Lock()  # worlds share esper's globals, and a Dask worker has threads


class Cluster(Crew):
    """Dask gives a lost worker's games to another, and a game's result depends on its job alone."""

    def __init__(self, jobs: Iterable[Job], address: str, ruleset: str) -> None:
        try:
            import distributed
        except ImportError:
            raise CrewError("this needs the `cluster` extra: pip install 'titanfield[cluster]'") from None
        if not _ADDRESS.fullmatch(address):
            raise CrewError(f"expected a host and a port, such as tcp://127.0.0.1:8786, but got '{address}'")
        self._dask: Any = distributed
        self._jobs, self._address, self._ruleset = iter(jobs), address, ruleset
        self._playing: dict[Any, Job] = {}  # by future
        self._remote, self._threads = _remote(), 0
        self._looked, self._patient_until = 0.0, time.monotonic() + FIRST_WORKER_SECONDS
        try:
            self._client = self._dask.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except Exception as error:  # a malformed address raises errors of several kinds
            raise CrewError(f"no Dask scheduler answers at '{address}' ({error})") from None

    def collect(self, timeout: float) -> list[Played]:
        try:
            self._look()
            self._submit()
            deadline = time.monotonic() + timeout
            while self.busy and time.monotonic() < deadline and not any(future.done() for future in self._playing):
                time.sleep(_POLL_SECONDS)
            results = {future: self._result(future) for future in self._playing if future.done()}
        except (OSError, CancelledError) as error:
            raise self._lost() from error
        return [(self._playing.pop(future), result) for future, result in results.items() if result]

    def close(self) -> None:
        self.busy = False
        with suppress(OSError):
            self._client.close(timeout=CONNECT_SECONDS)

    def _lost(self) -> CrewError:
        return CrewError(f"the scheduler at '{self._address}' has gone")

    def _look(self) -> None:
        if self._client.status != "running":
            raise self._lost()
        if (now := time.monotonic()) < self._looked + _LOOK_SECONDS:
            return
        had, self._threads, self._looked = self._threads, sum(self._client.nthreads().values()), now
        if self._threads:
            self._patient_until = now + NEXT_WORKER_SECONDS
        elif now > self._patient_until:
            start = f"dask worker {self._address} --nworkers auto --nthreads 1"
            raise CrewError(f"the scheduler at '{self._address}' has no workers; start some with `{start}`")
        if self._threads > had:
            replies = self._client.run(self._remote, self._ruleset, stamp(self._ruleset), None, on_error="return")
            for worker, reply in replies.items():
                if reply is not None and not isinstance(reply, OSError):  # that one has just left
                    raise CrewError(f"the worker at {worker} cannot play: {reply}")

    def _submit(self) -> None:
        room = max(1, self._threads) * _GAMES_A_THREAD - len(self._playing)
        for job in islice(self._jobs, max(0, room)):
            task = self._remote, self._ruleset, stamp(self._ruleset), pickle.dumps(job)
            self._playing[self._client.submit(*task, pure=False)] = job
        self.busy = bool(self._playing)

    def _result(self, future: Any) -> Result | None:
        try:
            reply = future.result(timeout=CONNECT_SECONDS)
        except TimeoutError:
            return None  # its worker has gone with the result, and it will be played again
        except self._dask.KilledWorker:
            return Result(seed=self._playing[future].seed, errors=1, error="every worker that was given it died")
        except (OSError, CancelledError):
            raise
        except Exception as error:
            reply = f"{type(error).__name__}: {error}"
        if isinstance(reply, str):
            raise CrewError(f"a worker cannot play: {reply}")
        result: Result = pickle.loads(reply)
        return result


@cache
def stamp(ruleset: str) -> str:
    return f"Titanfield {version('titanfield')} (code {code_digest(ruleset)[:8]})"


def serve(ruleset: str, wanted: str, job: bytes | None) -> bytes | str | None:
    """On a worker: the result, or in words why there can be none. Other versions call it, so keep its name and form."""
    if stamp(ruleset) != wanted:
        return f"it has {stamp(ruleset)}, and this is {wanted}; install the same on both"
    if job is None:
        return None
    with _ONE_GAME:
        return pickle.dumps(run(pickle.loads(job)))


def _remote() -> Callable[[str, str, bytes | None], bytes | str | None]:
    """An inner function travels as code and not by name, so a machine without the package can still unpack it."""

    def titanfield(ruleset: str, wanted: str, job: bytes | None) -> bytes | str | None:
        try:
            from game.lab.cluster import serve
        except ImportError as error:
            return f"it lacks {wanted} ({error})"
        return serve(ruleset, wanted, job)

    return titanfield
