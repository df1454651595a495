"""Where a tool may work the window blindly: a temporary home, repeatable chance and time, and no way out."""

import os
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, chdir, contextmanager
from itertools import islice
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

from msgspec.structs import replace

from game.bots.players import RANDOM
from game.content.paths import assets_dir, maps_dir
from game.lab.crews import Alone
from game.lab.jobs import Job, Played
from game.ui import lengths
from game.ui.importing.browser import Browser
from game.ui.input import bindings

LAB_GAMES = 2
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT
_CHANGES = {"os.mkdir": 1, "os.remove": 1, "os.rmdir": 1, "os.chmod": 1, "os.rename": 2, "os.link": 2, "os.symlink": 2}
_PROGRAMS = {"subprocess.Popen", "os.system", "os.exec", "os.fork", "os.posix_spawn", "os.startfile", "socket.connect"}
_WATCHED = {"open", "os.scandir", *_CHANGES, *_PROGRAMS}


class Sandbox:
    current: "Sandbox | None" = None

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.faults: list[str] = []  # what was tried and stopped, and lab games that failed
        self.tick = 0.004  # seconds that pass whenever sliced work looks at the clock, so that it always gets as far
        self.lab_seconds = 0.0  # spent on games that the real window leaves to other processes
        self._now = 0.0

    def clock(self) -> float:
        self._now += self.tick
        return self._now

    def guard(self, event: str, details: tuple[Any, ...]) -> None:
        if event == "os.scandir":
            # The file browser may go up, but finds nothing there to open.
            if not _within(details[0], self.folder, assets_dir(), maps_dir()):
                raise PermissionError(13, "Permission denied")
            return
        paths = details[: bool(details[2] & _WRITING) if event == "open" else _CHANGES.get(event, 0)]
        outside = [path for path in paths if not _within(path, self.folder) and "__pycache__" not in str(path)]
        if outside or event in _PROGRAMS:
            self.faults.append(f"it tried to leave its folder: {event} {details[0] if details else ''}")
            raise PermissionError(13, "Permission denied")


def _within(path: Any, *folders: Path) -> bool:
    return isinstance(path, int) or any(map(Path(os.fsdecode(path or ".")).resolve().is_relative_to, folders))


def _audit(event: str, details: tuple[Any, ...]) -> None:
    if event in _WATCHED and Sandbox.current:
        Sandbox.current.guard(event, details)


sys.addaudithook(_audit)


class _TinyCrew(Alone):
    """The first few of a lab's games, played at random in this process."""

    def __init__(self, jobs: Iterable[Job], count: int, fresh: bool) -> None:
        super().__init__([replace(job, players=(RANDOM, RANDOM)) for job in islice(jobs, LAB_GAMES)])

    def collect(self, timeout: float) -> list[Played]:
        assert Sandbox.current
        began, played = time.process_time(), super().collect(timeout)
        Sandbox.current.lab_seconds += time.process_time() - began
        Sandbox.current.faults += [f"a lab game failed: {result.error}" for _, result in played if result.errors]
        return played


@contextmanager
def sandbox(seed: int | str) -> Iterator[Sandbox]:
    with ExitStack() as stack:
        box = Sandbox(Path(stack.enter_context(TemporaryDirectory(prefix="titanfield-"))).resolve())
        home, downloads = str(box.folder), box.folder / "Downloads"
        downloads.mkdir()
        folders = dict.fromkeys(("HOME", "USERPROFILE", "XDG_CONFIG_HOME", "XDG_DOCUMENTS_DIR"), home)
        folders |= {"XDG_DOWNLOAD_DIR": str(downloads), "TITANFIELD_HOME": str(box.folder / "data")}
        # SDL would turn a signal to stop into an event, which nobody here reads.
        sdl = {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy", "SDL_NO_SIGNAL_HANDLERS": "1"}
        for change in (
            patch.dict(os.environ, folders | sdl),
            patch("game.catalog.randbelow", Random(seed).randrange),
            patch("platform.platform", lambda: sys.platform),  # a fault's report asks, and the real one runs `uname`
            patch("time.perf_counter", box.clock),
            patch("game.ui.lab.trial.Processes", _TinyCrew),
            patch.object(Browser, "_last", downloads),
            chdir(home),
        ):
            stack.enter_context(change)
        stack.callback(bindings.use, {})
        stack.callback(lengths.use, "own")
        stack.callback(setattr, Sandbox, "current", None)
        Sandbox.current = box
        yield box
