"""Decision times as a histogram, so that any number of games fit in memory and can be pooled."""

import math
from collections import Counter
from collections.abc import Iterable

Timings = dict[int, int]  # how many decisions fell in each bin

_SHORTEST = 1e-5
_GROWTH = 1.05


def binned(seconds: Iterable[float]) -> Timings:
    return dict(Counter(math.ceil(math.log(max(each, _SHORTEST) / _SHORTEST, _GROWTH)) for each in seconds))


def percentile(timings: Iterable[Timings], share: float) -> float:
    """The seconds within which this share of all the decisions were made, overstated by 5% at most."""
    pooled: Counter[int] = Counter()
    for each in timings:
        pooled.update(each)
    wanted, seen = share * pooled.total(), 0
    for number in sorted(pooled):
        if (seen := seen + pooled[number]) >= wanted:
            return _SHORTEST * _GROWTH**number
    return 0.0
