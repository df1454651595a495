"""Exact odds for long volleys: what one hit does to each state is worked out once, and then only multiplied."""

from collections.abc import Callable, Mapping
from typing import Generic

import numpy as np

from game.dice.odds import S, Step, work_out

_BRANCHES = 20_000  # for one step from one state
_MOST_LINKS = 150_000


class Chain(Generic[S]):
    """The same step again and again. `simplify` forgets whatever can no longer matter, so that states are few."""

    def __init__(self, start: S, step: Step[S], simplify: Callable[[S], S]) -> None:
        self._step, self._simplify = step, simplify
        self._numbers = {start: 0}
        self._links: list[tuple[int, int, float]] = []

    def after(self, repeats: Mapping[int, float]) -> dict[S, float] | None:
        """The chance of each state, given the chance of each number of steps. None if it cannot be exact."""
        if not self._explore(max(repeats)):
            return None
        links, size = np.array(self._links).reshape(-1, 3), len(self._numbers)
        sources, ends = links[:, 0].astype(int), links[:, 1].astype(int)
        now, total = np.eye(1, size)[0], np.zeros(size)
        for count in range(max(repeats) + 1):
            total += repeats.get(count, 0) * now
            now = np.bincount(ends, now[sources] * links[:, 2], size).astype(float)
        return {state: float(total[number]) for state, number in self._numbers.items() if total[number]}

    def _explore(self, depth: int) -> bool:
        explored = 0
        for _ in range(depth):
            frontier, explored = list(self._numbers)[explored:], len(self._numbers)
            for state in frontier:
                odds = work_out(state, [self._step], _BRANCHES, samples=1)
                if not odds.exact or len(self._links) > _MOST_LINKS:
                    return False
                for end, chance in odds.of(self._simplify).items():
                    self._links.append(
                        (self._numbers[state], self._numbers.setdefault(end, len(self._numbers)), chance)
                    )
        return True


def summed(chances: Mapping[int, float], times: int) -> dict[int, float]:
    """The total of this many independent counts."""
    one, total = [chances.get(count, 0) for count in range(max(chances) + 1)], np.ones(1)
    for _ in range(times):
        total = np.convolve(total, one)
    return dict(enumerate(map(float, total)))
