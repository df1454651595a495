"""Odds from the rules' own code: follow every branch of a generator, or sample it when there are too many."""

import math
import random
from bisect import bisect
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import accumulate
from typing import Any, Generic, TypeVar

from msgspec import Struct

from game.dice.rolls import Roll, Rolls
from game.slices import Sliced, finished

S = TypeVar("S", bound=Hashable)
K = TypeVar("K", bound=Hashable)

# One shot of a volley: from the state before it to the state after it.
Step = Callable[[S], Rolls[S]]
Counts = tuple[dict[S, int], ...]  # of the states after each step
Outcomes = Callable[[Roll[Any]], Mapping[Any, float] | None]

BRANCH_BUDGET = 6_000
# 10,000 independent samples put a chance within one percentage point, 19 times in 20. Ours are spread evenly, so for a
# volley fewer do as well: tools/benchmark_coverage.py measures their error.
SAMPLES = 10_000
VOLLEY_SAMPLES = 6_000
FIRST_SAMPLES = 250
_SLICE = 25  # runs of a step
_FINEST = 1e-5  # along a stretch shorter than this, plain dice do as well and cost less
_GOLDEN = (5**0.5 - 1) / 2
_PROBES = 8
_HOPELESS = 20  # exact odds are not tried if they seem to need this many times the budget


class Odds(Struct, Generic[S], frozen=True):
    """The chance of each state after each step. `final` is false while a better estimate is coming."""

    stages: tuple[dict[S, float], ...]
    exact: bool
    final: bool = True

    def of(self, measure: Callable[[S], K], stage: int = -1) -> dict[K, float]:
        chances: dict[K, float] = {}
        for state, chance in self.stages[stage].items():
            value = measure(state)
            chances[value] = chances.get(value, 0) + chance
        return chances

    def mean(self, measure: Callable[[S], float], stage: int = -1) -> float:
        return sum(measure(state) * chance for state, chance in self.stages[stage].items())


def sample(rule: Rolls[S], stream: random.Random) -> S:
    """Run a rule once on throwaway dice."""
    draw, value = stream.random, None
    try:
        while True:
            request, value = rule.send(value), None
            if isinstance(request, Roll):
                value = request.read(tuple([int(draw() * sides) + 1 for sides in request.sides()]))
    except StopIteration as done:
        result: S = done.value
        return result


def estimate(start: S, steps: Sequence[Step[S]], samples: int = VOLLEY_SAMPLES) -> Iterator[Odds[S] | None]:
    """Work in slices, yielding None between them: a rough estimate first, then exact odds or ever better samples."""
    stream, taken = random.Random(0), min(FIRST_SAMPLES, samples)
    counts: Counts[S] = tuple({} for _ in steps)
    yield from _sample_many(start, steps, taken, stream, counts)
    yield _shares(counts, taken, final=False)
    if _branches_guess(start, steps, counts, stream) < _HOPELESS * BRANCH_BUDGET and (
        exact := (yield from _enumerate(start, steps, BRANCH_BUDGET))
    ):
        yield exact
        return
    for more in (min(3 * taken, samples - taken), max(0, samples - 4 * taken)):
        yield from _sample_many(start, steps, more, stream, counts)
        taken += more
        yield _shares(counts, taken, final=taken == samples)
        if taken == samples:
            return


def work_out(start: S, steps: Sequence[Step[S]], budget: int = BRANCH_BUDGET, samples: int = SAMPLES) -> Odds[S]:
    """Exact odds if they take no more than `budget` branches, and sampled ones otherwise."""
    return finished(settle(start, steps, budget, samples))


def settle(start: S, steps: Sequence[Step[S]], budget: int, samples: int) -> Sliced[Odds[S]]:
    """`work_out` in slices."""
    return (yield from _enumerate(start, steps, budget)) or (yield from sampling(start, steps, samples))


def sampled(start: S, steps: Sequence[Step[S]], samples: int, seed: int = 0) -> Odds[S]:
    return finished(sampling(start, steps, samples, seed))


def sampling(start: S, steps: Sequence[Step[S]], samples: int, seed: int = 0) -> Sliced[Odds[S]]:
    """`sampled` in slices."""
    counts: Counts[S] = tuple({} for _ in steps)
    yield from _sample_many(start, steps, samples, random.Random(seed), counts)
    return _shares(counts, samples, final=True)


def endings(rule: Callable[[], Rolls[S]], budget: int = 40_000) -> Sliced[Odds[S]]:
    """The chance of each result of one rule, following a scatter arrow to each of its 360 bearings as well."""
    start: Any = None
    steps: list[Step[S]] = [lambda _: rule()]
    return (yield from _enumerate(start, steps, budget, _every_outcome)) or (yield from sampling(start, steps, SAMPLES))


def _few_outcomes(roll: Roll[Any]) -> Mapping[Any, float] | None:
    return roll.outcomes()


def _every_outcome(roll: Roll[Any]) -> Mapping[Any, float] | None:
    return roll.outcomes() or Roll.outcomes(roll)


def _sample_many(
    start: S, steps: Sequence[Step[S]], samples: int, stream: random.Random, counts: Counts[S]
) -> Sliced[None]:
    """Add so many volleys to the counts, taking them all through each step together.

    A step's endings, laid end to end with their chances as lengths, fill the line from 0 to 1. The volleys take evenly
    spread points on it, which errs less than independent dice do, and those that fall on one ending share a run.
    """
    crowd, runs = {start: samples}, 0
    for step, seen in zip(steps, counts, strict=True):
        after: dict[S, int] = {}
        shift = stream.random()
        for state, size in crowd.items():
            shift, placed = (shift + _GOLDEN) % 1, 0
            while placed < size:
                ending, limit = _ending_at(step(state), (placed + shift) / size, stream)
                alike = max(1, min(size, math.ceil(limit * size - shift)) - placed)
                after[ending] = after.get(ending, 0) + alike
                placed, runs = placed + alike, runs + 1
                if runs % _SLICE == 0:
                    yield None
        for state, size in after.items():
            seen[state] = seen.get(state, 0) + size
        crowd = after


def _ending_at(rule: Rolls[S], point: float, stream: random.Random) -> tuple[S, float]:
    """The ending that lies at a point of the line, and where its stretch stops."""
    low, width, value, draw = 0.0, 1.0, None, stream.random
    try:
        while True:
            request, value = rule.send(value), None
            if not isinstance(request, Roll):
                continue
            if width > _FINEST and (table := _table(request)):
                values, ends = table
                index = min(max(1, bisect(ends, (point - low) / width)), len(values))
                value, low, width = (
                    values[index - 1],
                    low + width * ends[index - 1],
                    width * (ends[index] - ends[index - 1]),
                )
            else:
                value, width = request.read(tuple([int(draw() * sides) + 1 for sides in request.sides()])), 0
    except StopIteration as done:
        return done.value, low + width


@lru_cache(maxsize=4096)
def _table(roll: Roll[Any]) -> tuple[list[Any], list[float]] | None:
    outcomes = _every_outcome(roll)
    return (list(outcomes), [0, *accumulate(outcomes.values())]) if outcomes else None


def _branches_guess(start: S, steps: Sequence[Step[S]], counts: Counts[S], stream: random.Random) -> float:
    """Roughly how many branches exact odds would take: Knuth's estimate, from a few walks down each step's tree."""
    guess = 0.0
    for step, states in zip(steps, ([start], *map(list, counts)), strict=False):
        for _ in range(_PROBES):
            rule, value, leaves = step(stream.choice(states)), None, len(states) / _PROBES
            with suppress(StopIteration):
                while leaves < _HOPELESS * BRANCH_BUDGET:
                    request, value = rule.send(value), None
                    if isinstance(request, Roll):
                        values = list(request.outcomes() or ())
                        value, leaves = (stream.choice(values), leaves * len(values)) if values else (None, math.inf)
            guess += leaves
    return guess


def _shares(counts: Counts[S], taken: int, final: bool) -> Odds[S]:
    return Odds(tuple({state: count / taken for state, count in seen.items()} for seen in counts), False, final)


def _enumerate(
    start: S, steps: Sequence[Step[S]], budget: int, outcomes_of: Outcomes = _few_outcomes
) -> Sliced[Odds[S] | None]:
    stages, states = [], {start: 1.0}
    for step in steps:
        # Equal states merge after each step, or the branches would multiply with every shot.
        after: dict[S, float] = {}
        for state, chance in states.items():
            # A generator cannot be copied, so each branch runs afresh, fed the values that lead to it.
            branches: list[tuple[tuple[Any, ...], float]] = [((), chance)]
            while branches:
                budget -= 1
                ending = _follow(step(state), branches, outcomes_of)
                if ending is None or len(branches) > budget:
                    return None
                after[ending[0]] = after.get(ending[0], 0) + ending[1]
                if budget % _SLICE == 0:
                    yield None
        stages.append(states := after)
    return Odds(tuple(stages), exact=True)


def _follow(
    rule: Rolls[S], branches: list[tuple[tuple[Any, ...], float]], outcomes_of: Outcomes
) -> tuple[S, float] | None:
    """Follow the last branch to an end, adding those that it passes. None if a roll cannot be enumerated."""
    values, chance = branches.pop()
    used, value = 0, None
    try:
        while True:
            request, value = rule.send(value), None
            if not isinstance(request, Roll):
                continue
            if used == len(values):
                if (outcomes := outcomes_of(request)) is None:
                    return None
                branches += [((*values, outcome), chance * weight) for outcome, weight in outcomes.items()]
                values, chance = branches.pop()
            value = values[used]
            used += 1
    except StopIteration as done:
        return done.value, chance
