"""A logistic curve through wins and losses, and where it crosses a half."""

import math
from collections.abc import Mapping

import numpy as np
from msgspec import Struct

from game.lab.findings.statistics import Rate, Z

_MOST_STEPS = 100
_LONGEST_STEP = 2


class Curve(Struct, frozen=True):
    """The log-odds of a win are `level + slope * u`, where u is x measured from `centre` in units of `scale`."""

    centre: float
    scale: float
    level: float
    slope: float
    covariance: tuple[float, float, float]  # of level with level, level with slope, and slope with slope

    def chance(self, x: float) -> tuple[float, float, float]:
        """The chance of a win, and the ends of its 95% interval."""
        u, (levels, both, slopes) = (x - self.centre) / self.scale, self.covariance
        odds, margin = self.level + self.slope * u, Z * math.sqrt(max(0, levels + 2 * u * both + u * u * slopes))
        return _chance(odds), _chance(odds - margin), _chance(odds + margin)

    def crossing(self) -> tuple[float, float, float] | None:
        """Where the chance is a half, and Fieller's 95% interval: every x whose own interval holds a half.

        None if the slope may be zero, for then that interval has no ends.
        """
        levels, both, slopes = self.covariance
        a = self.slope**2 - Z**2 * slopes
        b = self.level * self.slope - Z**2 * both
        c = self.level**2 - Z**2 * levels
        if a <= 0:
            return None
        root = math.sqrt(max(0, b * b - a * c))
        at, low, high = (
            self.centre + self.scale * u for u in (-self.level / self.slope, (-b - root) / a, (root - b) / a)
        )
        return at, low, high


def fit(rates: Mapping[float, Rate]) -> Curve | None:
    """Firth's penalised fit, which stays finite when one end is all wins and the other all losses.

    None without games at two values.
    """
    known = sorted((x, rate.count, rate.out_of) for x, rate in rates.items() if rate.out_of)
    if len(known) < 2:
        return None
    x, wins, games = np.array(known, dtype=float).T
    centre, scale = (x[0] + x[-1]) / 2, (x[-1] - x[0]) / 2
    design, terms = np.column_stack((np.ones_like(x), (x - centre) / scale)), np.zeros(2)
    for _ in range(_MOST_STEPS):
        chances = (1 + np.tanh(design @ terms / 2)) / 2
        weights = games * chances * (1 - chances)
        covariance = np.linalg.pinv(design.T * weights @ design)
        leverage = weights * np.einsum("ij,jk,ik->i", design, covariance, design)
        # The leverage counts as extra games, half won, in the step as in the score; without that it can oscillate.
        curvature = design.T * ((games + leverage) * chances * (1 - chances)) @ design
        step = np.linalg.pinv(curvature) @ design.T @ (wins - games * chances + leverage * (0.5 - chances))
        terms = terms + step / max(1, np.abs(step).max() / _LONGEST_STEP)
        if np.abs(step).max() < 1e-8:
            break
    spreads = float(covariance[0, 0]), float(covariance[0, 1]), float(covariance[1, 1])
    return Curve(float(centre), float(scale), float(terms[0]), float(terms[1]), spreads)


def _chance(log_odds: float) -> float:
    return (1 + math.tanh(log_odds / 2)) / 2
