"""What the resumable benchmarks share: their flags, their notebook and how they end."""

import argparse
import platform
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from game import catalog
from game.cli.reports import progress_bar
from game.content.errors import ContentError
from game.content.paths import user_dir
from game.engine.setup import Setup
from game.lab.crews import CrewError, cores
from game.lab.jobs import Job, Played
from game.lab.notebook import Notebook
from game.saves import Players

DECISION_SECONDS = {"normal": 0.1, "hard": 1.0}  # at the 99th percentile


def count(text: str, least: int = 0) -> int:
    if not text.isdecimal() or int(text) < least:
        raise argparse.ArgumentTypeError(f"expected a whole number, {least} or more, but got '{text}'")
    return int(text)


def positive(text: str) -> int:
    return count(text, 1)


def parser_for(description: str | None, scenarios: Sequence[str] = ()) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    usual = ", ".join(scenarios) or "all that are shipped"
    parser.add_argument("scenarios", nargs="*", default=scenarios, help=f"ids or files (default: {usual})")
    parser.add_argument("--seed", type=int, default=0, help="the first (default: 0)")
    parser.add_argument("--notebook", type=Path, default=user_dir() / "benchmarks", help="where games are kept")
    parser.add_argument("--fresh", action="store_true", help="neither read nor keep games")
    return parser


class Bench:
    def __init__(self, options: argparse.Namespace, notebook: Notebook) -> None:
        self.options, self._notebook = options, notebook
        self.setups = [catalog.load_setup(source) for source in options.scenarios] or catalog.shipped()
        self.missed = 0

    def require(self, pairings: Iterable[Players]) -> None:
        for players in pairings:
            for setup in self.setups:
                catalog.check_players(catalog.rulesets()[setup.scenario.ruleset], players, humans=False)

    def play(self, jobs: Sequence[Job], processes: int | None) -> list[Played]:
        """An error is printed, and is a miss."""
        played = []
        with progress_bar(len(jobs), jobs[0].setup.scenario.id) as show:
            for each in self._notebook.play(jobs, processes):
                played.append(each)
                show(len(played))
        for job, result in played:
            if result.errors:
                again = f"simulate {job.setup.scenario.id} --seed {job.seed} --players {','.join(job.players)} --trace"
                print(f"ERROR {result.error}: see it with `titanfield {again}`", flush=True)
                self.missed += 1
        return played

    def verdict(self, met: bool) -> str:
        self.missed += not met
        return "met" if met else "MISSED"


def seat_swapped(setup: Setup, players: Players, games: int, first_seed: int) -> list[Job]:
    """Each seed twice, once in each seating. Like players gain nothing by a swap, so they get a seed for each game."""
    seatings = list(dict.fromkeys((players, (players[1], players[0]))))
    return [Job(setup, seatings[game % len(seatings)], first_seed + game // len(seatings)) for game in range(games)]


def run(parser: argparse.ArgumentParser, measure: Callable[[Bench], None]) -> int:
    """The exit status: 1 if a target was missed or a game had an error."""
    options = parser.parse_args()
    try:
        with TemporaryDirectory() as scratch:
            bench = Bench(options, Notebook(Path(scratch) if options.fresh else options.notebook))
            print(f"Python {platform.python_version()}, {platform.system()} {platform.machine()}, {cores()} cores")
            measure(bench)
    except (ContentError, CrewError) as error:
        parser.error(str(error))
    except KeyboardInterrupt:
        print("Stopped." if options.fresh else "Stopped. The same command resumes.", file=sys.stderr)
        return 130
    return 1 if bench.missed else 0
