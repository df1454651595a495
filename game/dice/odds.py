"""Odds from the rules' own code: follow every branch of a generator, or sample it when there are too many."""

import random
from collections.abc import Callable, Generator, Hashable, Iterator, Mapping, Sequence
from typing import Any, Generic, TypeVar

from msgspec import Struct

from game.dice.rolls import Roll, Rolls

S = TypeVar("S", bound=Hashable)
K = TypeVar("K", bound=Hashable)

# One shot of a volley: from the state before it to the state after it.
Step = Callable[[S], Rolls[S]]
Outcomes = Callable[[Roll[Any]], Mapping[Any, float] | None]

BRANCH_BUDGET = 6_000
# 10,000 samples put a chance within one percentage point, 19 times in 20.
SAMPLES = 10_000
FIRST_SAMPLES = 250
_SLICE = 10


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


def estimate(start: S, steps: Sequence[Step[S]], samples: int = SAMPLES) -> Iterator[Odds[S] | None]:
    """Work in slices, yielding None between them: a rough estimate first, then exact odds or ever better samples."""
    stream = random.Random(0)
    counts: tuple[dict[S, float], ...] = tuple({} for _ in steps)
    first = report_at = min(FIRST_SAMPLES, samples)
    for taken in range(1, samples + 1):
        _sample_once(start, steps, stream, counts)
        if taken == report_at:
            yield _shares(counts, taken, final=taken == samples > first)
            if taken == first:
                exact = yield from _enumerate(start, steps, BRANCH_BUDGET)
                if exact or taken == samples:
                    yield exact or _shares(counts, taken, final=True)
                    return
            report_at = min(4 * taken, samples)
        elif taken % _SLICE == 0:
            yield None


def work_out(start: S, steps: Sequence[Step[S]], budget: int = BRANCH_BUDGET, samples: int = SAMPLES) -> Odds[S]:
    """Exact odds if they take no more than `budget` branches, and sampled ones otherwise."""
    search = _enumerate(start, steps, budget)
    try:
        while True:
            next(search)
    except StopIteration as done:
        exact: Odds[S] | None = done.value
    return exact or sampled(start, steps, samples)


def settle(start: S, steps: Sequence[Step[S]], budget: int, samples: int) -> Generator[None, None, Odds[S]]:
    """`work_out` in slices."""
    if exact := (yield from _enumerate(start, steps, budget)):
        return exact
    stream = random.Random(0)
    stages: tuple[dict[S, float], ...] = tuple({} for _ in steps)
    for taken in range(samples):
        _sample_once(start, steps, stream, stages)
        if taken % _SLICE == 0:
            yield None
    return _shares(stages, samples, final=True)


def sampled(start: S, steps: Sequence[Step[S]], samples: int) -> Odds[S]:
    stream = random.Random(0)
    stages: tuple[dict[S, float], ...] = tuple({} for _ in steps)
    for _ in range(samples):
        _sample_once(start, steps, stream, stages)
    return _shares(stages, samples, final=True)


def endings(rule: Callable[[], Rolls[S]], budget: int = 40_000) -> Generator[None, None, Odds[S]]:
    """The chance of each result of one rule, following a scatter arrow to each of its 360 bearings as well."""

    def step(_: Any) -> Rolls[S]:
        return rule()

    start: Any = None
    if exact := (yield from _enumerate(start, [step], budget, _every_outcome)):
        return exact
    stream, counts = random.Random(0), (dict[S, float](),)
    for taken in range(SAMPLES):
        _sample_once(start, [step], stream, counts)
        if taken % (10 * _SLICE) == 0:
            yield None
    return _shares(counts, SAMPLES, final=True)


def _few_outcomes(roll: Roll[Any]) -> Mapping[Any, float] | None:
    return roll.outcomes()


def _every_outcome(roll: Roll[Any]) -> Mapping[Any, float] | None:
    return roll.outcomes() or Roll.outcomes(roll)


def _sample_once(state: S, steps: Sequence[Step[S]], stream: random.Random, counts: Sequence[dict[S, float]]) -> None:
    for step, seen in zip(steps, counts, strict=True):
        state = sample(step(state), stream)
        seen[state] = seen.get(state, 0) + 1


def _shares(counts: Sequence[dict[S, float]], taken: int, final: bool) -> Odds[S]:
    return Odds(tuple({state: count / taken for state, count in seen.items()} for seen in counts), False, final)


def _enumerate(
    start: S, steps: Sequence[Step[S]], budget: int, outcomes_of: Outcomes = _few_outcomes
) -> Generator[None, None, Odds[S] | None]:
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
                if budget % (4 * _SLICE) == 0:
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
