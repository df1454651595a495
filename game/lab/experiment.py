"""A batch of games, and what they have shown so far."""

from bisect import insort
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from msgspec import Struct
from msgspec.structs import replace

from game.engine.setup import SIDE_NAMES, Setup
from game.lab.findings.statistics import Rate
from game.lab.jobs import Job
from game.lab.simulation import Result
from game.lab.sweeps import Step, Sweep
from game.saves import Players


class Experiment(Struct, frozen=True):
    """A sweep plays `games` at each value. It takes the values in turn, so one that is stopped early is still even."""

    setup: Setup
    players: Players
    games: int
    seed: int = 0
    sweep: Sweep | None = None

    @property
    def total(self) -> int:
        return self.games * (len(self.sweep.values) if self.sweep else 1)

    def step(self, seed: int) -> Step | None:
        sweep = self.sweep
        return Step(sweep.setting, sweep.values[(seed - self.seed) % len(sweep.values)]) if sweep else None

    def jobs(self) -> Iterator[Job]:
        for seed in range(self.seed, self.seed + self.total):
            yield Job(self.setup, self.players, seed, self.step(seed), with_units=True)

    def seat(self, side: int) -> str:
        return f"{SIDE_NAMES[side]} ({self.setup.scenario.armies[side].name}, {self.players[side]})"


@dataclass
class Worth:
    """A unit's sums over the finished games that it was in."""

    side: int
    name: str
    cost: int
    games: int = 0
    all_dealt: int = 0
    all_taken: int = 0
    survivals: int = 0

    @property
    def dealt(self) -> float:
        return self.all_dealt / self.games

    @property
    def taken(self) -> float:
        return self.all_taken / self.games

    @property
    def survival(self) -> Rate:
        return Rate(self.survivals, self.games)


class Findings:
    """The same whatever order the results come in."""

    def __init__(self, experiment: Experiment) -> None:
        self.experiment = experiment
        self.results: list[Result] = []  # by seed
        self._units: dict[tuple[int, int, str, int], Worth] = {}

    def add(self, result: Result) -> None:
        namesakes: Counter[tuple[int, int, str]] = Counter()
        for unit in result.units if result.finished else ():
            namesakes[key := (unit.side, -unit.cost, unit.name)] += 1
            worth = self._units.setdefault((*key, namesakes[key]), Worth(unit.side, unit.name, unit.cost))
            worth.games += 1
            worth.all_dealt += unit.dealt
            worth.all_taken += unit.taken
            worth.survivals += unit.survived
        insort(self.results, replace(result, units=(), thinking=({}, {})), key=lambda each: each.seed)

    @property
    def units(self) -> list[Worth]:
        """By side, the costliest first."""
        return [self._units[key] for key in sorted(self._units)]

    @property
    def failed(self) -> list[Result]:
        return [result for result in self.results if result.errors]
