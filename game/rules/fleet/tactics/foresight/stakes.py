"""What harm to a ship is worth, given its shields, its damage so far and the turns that are left."""

import math
from functools import cache, lru_cache

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from game.engine.components import Clock
from game.engine.world import World
from game.rules.fleet.components import Hull
from game.rules.fleet.profiles import ShipProfile
from game.rules.fleet.ships import is_crippled, mission_of, order_of, profile_of
from game.rules.fleet.victory import CRIPPLED_SHARE

Floats = NDArray[np.float64]

# A mean number of hits is spread as so many dice that each hit this often, which is between a battery's and a lance's.
_A_DIE = 0.4
_MOST_DICE = 64
_NO_CRITICAL = 5 / 6
_A_ROUNDS_FIRE = 0.06  # of an armed ship's points
_ROUNDS_IN_ACTION = 5
_DAMAGE_COUNTS = 0.7  # how surely early damage ends as victory points
_BRACES = 0.35  # the chance that a ship under fire will be braced


def turns_left(world: World) -> int:
    """Player turns after this one."""
    clock = world.the(Clock)
    return max(0, 2 * (world.setup.scenario.rounds - clock.round) + (clock.side == clock.first))


def fire_to_come(profile: ShipProfile, turns: int) -> float:
    """The harm that a sound ship may yet do, in points."""
    armed = bool(profile.weapons or profile.gear)
    return armed * profile.points * _A_ROUNDS_FIRE * min(_ROUNDS_IN_ACTION, turns / 2)


class Stake(Struct, frozen=True):
    """`losses` is what each amount of hull damage would cost, from none to all. `braces` is the chance of that."""

    losses: tuple[float, ...]
    braces: float

    @property
    def whole(self) -> float:
        return self.losses[-1]

    def loss(self, damage: int) -> float:
        return self.losses[min(damage, len(self.losses) - 1)]

    def curve(self, cover: int) -> Floats:
        """The cost of fire from none upwards, when shields stop the first `cover` hits. `read` looks it up."""
        return _curve(self, cover)

    def harm(self, hits: float, cover: int = 0) -> float:
        """The cost of so many hits on average."""
        curve, (index, part) = _listed(self, cover), divmod(min(hits / _A_DIE, _MOST_DICE - 1), 1)
        return curve[int(index)] * (1 - part) + curve[int(index) + 1] * part

    def both(self, first: float, second: float) -> float:
        """Two harms together, since a ship can be lost only once."""
        return first + second - first * second / max(self.whole, 1)


def read(curves: Floats, rows: NDArray[np.int64], hits: Floats) -> Floats:
    """`Stake.harm` for many at once. `rows` says which of the curves each takes."""
    dice = np.minimum(hits / _A_DIE, _MOST_DICE - 1)
    index = dice.astype(np.int64)
    low = curves[rows, index]
    return np.asarray(low + (curves[rows, index + 1] - low) * (dice - index))


def sunk_cost(profile: ShipProfile, hits: int, turns: int, convoy_points: int) -> float:
    """What a ship's side has lost when it has so many hits left. Near the end, only the victory table counts."""
    points, fire = profile.points + convoy_points * profile.cargo, fire_to_come(profile, turns)
    if not hits:
        return points + fire
    scored = is_crippled(profile, Hull(hits)) * CRIPPLED_SHARE * profile.points
    promise = max(0, points * (1 - hits / profile.hits) - scored) * _DAMAGE_COUNTS * min(1, turns / 6)
    return scored + promise + is_crippled(profile, Hull(hits)) * fire / 2


def stake_of(world: World, ship: str) -> Stake:
    mission = mission_of(world)
    prize = mission.convoy_points if mission.convoy_edge else 0
    losses = _losses(profile_of(world, ship), world.get(ship, Hull).hits, turns_left(world), prize)
    return Stake(losses, 1 if order_of(world, ship) == "brace" else _BRACES)


@lru_cache(2048)
def _losses(profile: ShipProfile, hits: int, turns: int, convoy_points: int) -> tuple[float, ...]:
    costs = [sunk_cost(profile, left, turns, convoy_points) for left in range(hits, -1, -1)]
    # A critical is the end of an escort, and is about one more point of damage to a capital ship.
    worse = [costs[-1]] * len(costs) if profile.is_escort else [*costs[1:], costs[-1]]
    return tuple(
        bad + (cost - bad) * _NO_CRITICAL**damage - costs[0]
        for damage, (cost, bad) in enumerate(zip(costs, worse, strict=True))
    )


@cache
def _binomials(chance: float) -> Floats:
    """By dice and then by successes."""
    counts = range(_MOST_DICE + 1)
    return np.array([[math.comb(n, k) * chance**k * (1 - chance) ** max(0, n - k) for k in counts] for n in counts])


@lru_cache(4096)
def _curve(stake: Stake, cover: int) -> Floats:
    counts = np.arange(_MOST_DICE + 1)
    bare = np.array(stake.losses)[np.minimum(counts, len(stake.losses) - 1)]
    hull = stake.braces * (_binomials(0.5) * bare).sum(axis=1) + (1 - stake.braces) * bare
    return np.asarray((_binomials(_A_DIE) * hull[np.maximum(0, counts - cover)]).sum(axis=1))


@lru_cache(4096)
def _listed(stake: Stake, cover: int) -> list[float]:
    return [float(cost) for cost in _curve(stake, cover)]
