"""What a batch of games shows."""

import math
from collections import Counter
from collections.abc import Iterable

from msgspec import Struct

from game.lab.simulation import Result

Z = 1.96  # standard errors each side of a 95% interval


class Rate(Struct, frozen=True):
    count: int
    out_of: int

    @property
    def share(self) -> float:
        return self.count / self.out_of if self.out_of else 0.0

    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval, which stays honest near 0 and 1 and for few games."""
        games, share = self.out_of, self.share
        if not games:
            return 0.0, 1.0
        centre = share + Z**2 / (2 * games)
        spread = Z * math.sqrt(share * (1 - share) / games + Z**2 / (4 * games**2))
        scale = 1 + Z**2 / games
        return max(0.0, (centre - spread) / scale), min(1.0, (centre + spread) / scale)

    def __str__(self) -> str:
        low, high = self.interval()
        return f"{self.count} of {self.out_of}, {self.share:.0%} ({low:.0%} to {high:.0%})"


def win_rate(results: Iterable[Result], winner: int | None) -> Rate:
    """Among the finished games. A winner of None counts the draws."""
    winners = [result.winner for result in results if result.finished]
    return Rate(winners.count(winner), len(winners))


def decided_rate(results: Iterable[Result], winner: int) -> Rate:
    """Among the games that one side won."""
    winners = [result.winner for result in results if result.winner is not None]
    return Rate(winners.count(winner), len(winners))


def final_rounds(results: Iterable[Result]) -> dict[int, int]:
    """How many games ended in each round."""
    return dict(sorted(Counter(result.rounds for result in results if result.finished).items()))


def rules_fired(results: Iterable[Result]) -> dict[str, int]:
    total: Counter[str] = Counter()
    for result in results:
        total.update(result.rules_fired)
    return dict(sorted(total.items()))
