"""Results kept on disk as they come, so that a long benchmark resumes where it stopped."""

import platform
from collections.abc import Iterator, Sequence
from hashlib import sha256
from pathlib import Path

import msgspec

import game
from game import catalog
from game.content.errors import disk_error
from game.lab.crews import local_crew, played_by
from game.lab.jobs import Job, Played
from game.lab.simulation import Result

_PACKAGE = Path(game.__file__).parent


def code_digest(ruleset: str) -> str:
    """A hash of all the source that can change a game of this rule set."""
    others = [f"rules/{other}/" for other in catalog.rulesets() if other != ruleset]
    digest = sha256()
    for name in sorted(path.relative_to(_PACKAGE).as_posix() for path in _PACKAGE.rglob("*.py")):
        if not name.startswith(("ui/", "cli/", *others)):
            digest.update(name.encode() + (_PACKAGE / name).read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()


class Notebook:
    """A file for each game, named by a hash of the code, the machine and the job, so nothing stale is ever read."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        machine = platform.node(), platform.python_version()
        self._code = {ruleset: (code_digest(ruleset), machine) for ruleset in catalog.rulesets()}

    def play(self, jobs: Sequence[Job], processes: int | None = None) -> Iterator[Played]:
        """First the games that are on record, and then the rest as they end. A game with an error is never kept."""
        missing = []
        for job in jobs:
            try:
                result = msgspec.json.decode(self._path(job).read_bytes(), type=Result)
            except (OSError, msgspec.DecodeError):
                missing.append(job)
            else:
                yield job, result
        for job, result in played_by(local_crew(missing, len(missing), processes)):
            if not result.errors:
                self._keep(job, result)
            yield job, result

    def _keep(self, job: Job, result: Result) -> None:
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            self._path(job).write_bytes(msgspec.json.encode(result))
        except OSError as error:
            raise disk_error("written", self.folder, error) from None

    def _path(self, job: Job) -> Path:
        key = msgspec.json.encode((self._code[job.setup.scenario.ruleset], job), order="deterministic")
        return self.folder / f"{sha256(key).hexdigest()[:32]}.json"
