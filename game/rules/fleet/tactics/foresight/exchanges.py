"""Mean hits from many poses on many targets at once, so that `hard` can afford to try the enemy's moves too."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from game.engine.components import Placement
from game.engine.world import World
from game.geometry.plane import TOLERANCE, step
from game.rules.fleet.components import Hull, Order
from game.rules.fleet.profiles import RUN_UPS
from game.rules.fleet.ships import D3, D6, grappled, profile_of, register, speed_of
from game.rules.fleet.shooting.gunnery import COLUMNS, LANCE_NEED, first_column, hits_beyond, table_dice
from game.rules.fleet.shooting.guns import ARCS, CLOSE_RANGE, LONG_RANGE, disabled, guns_of, unloaded
from game.rules.fleet.tactics.estimates import Sketch, chance_under
from game.rules.fleet.tactics.foresight.stakes import Floats

_CLOSING, _AWAY, _ABEAM = (first_column(False, aspect, False) for aspect in ("closing", "away", "abeam"))
_RELOADS = 0.4  # the chance that empty tubes will be filled
_LUNGE = 2.5  # inches: `next_poses` are few, and a Kraken can reach what lies between them


class Mount(Struct, frozen=True):
    """A weapon. `means` are its hits by column and by the roll needed; `chance` is that it attacks at all."""

    kind: str  # battery, lance, shell, torpedoes, bite or shock
    middle: float
    half_width: float
    range: float
    strength: float
    means: Floats
    chance: float = 1

    @property
    def is_gun(self) -> bool:
        return self.kind in ("battery", "lance")

    @property
    def passes_shields(self) -> bool:
        return self.kind in ("torpedoes", "bite")


class Targets:
    """Ships as guns see them, one for each pose. A pose is x, y and facing."""

    def __init__(self, ships: Sequence[Sketch], poses: Floats, adrift: Sequence[bool], marked: Sequence[bool]) -> None:
        facts = [(it.profile.is_escort, it.blur, it.profile.front_armour, it.profile.armour) for it in ships]
        self.escort, self.blur, self.front, self.side = np.array(facts, dtype=np.int64).reshape(-1, 4).T
        self.radius = np.array([it.profile.radius for it in ships])
        self.turrets = np.array([it.profile.turrets for it in ships])
        self.poses, self.adrift, self.marked = poses, np.array(adrift, bool), np.array(marked, np.int64)


def poses_of(places: Sequence[Placement]) -> Floats:
    return np.array([(*place.at, place.facing) for place in places], dtype=np.float64).reshape(-1, 3)


@lru_cache(512)
def _means(dice: tuple[int, ...], locked_on: bool) -> Floats:
    return np.array([[hits_beyond(count, max(2, need), locked_on) for need in range(7)] for count in dice])


def mounts_of(world: World, ship: str, order: Order, wait: int = 0) -> list[Mount]:
    """All that it could attack with under this order, `wait` player turns from now."""
    mounts, profile = [], profile_of(world, ship)
    for gun in guns_of(world, ship, order) if ship not in grappled(world) else ():
        weapon, chance = gun.weapon, 1.0
        if unloaded(world, gun, wait):
            chance = (1 if order == "reload" else _RELOADS * bool(wait)) * (weapon.kind == "torpedoes")
        if disabled(world, gun) or not chance:
            continue
        kind: str = "shell" if weapon.is_cannon else weapon.kind if weapon.kind in ("lance", "torpedoes") else "battery"
        dice = tuple(
            table_dice(register(world), gun.strength, column) if kind in ("battery", "shell") else gun.strength
            for column in range(len(COLUMNS))
        )
        chance *= chance_under(weapon.blast, profile.radius, 0) if weapon.is_cannon else 1
        middle, width = ARCS[weapon.arc]
        mounts.append(Mount(kind, middle, width / 2, weapon.range, gun.strength, _means(dice, gun.locked_on), chance))
    for gear, kind, damage in (("power-bite", "bite", 1.5 * D3.mean), ("shock-ram", "shock", D6.mean)):
        if gear in profile.gear:
            mounts.append(Mount(kind, 0, 180, profile.radius + _LUNGE * bool(wait), damage, np.zeros(0)))
    return mounts


def mean_hits(mounts: Sequence[Mount], poses: Floats, targets: Targets) -> tuple[Floats, Floats]:
    """By mount, pose and target, if the mount attacks; and the ranges, by pose and target."""
    across, down = targets.poses[:, 0] - poses[:, :1], targets.poses[:, 1] - poses[:, 1:2]
    length, towards = np.hypot(across, down), np.degrees(np.arctan2(down, across))
    hits = np.zeros((len(mounts), *length.shape))
    if not (mounts and length.size) or length.min() > max(mount.range for mount in mounts) + 2:
        return hits, length
    shown = 180 - _apart(towards - targets.poses[:, 2])
    closing = shown <= 45 + TOLERANCE
    column = np.where(closing, _CLOSING, np.where(shown >= 135 - TOLERANCE, _AWAY, _ABEAM)) + targets.escort
    column = np.where(targets.adrift, 0, column) + targets.blur + targets.marked
    ranged = column - (length <= CLOSE_RANGE + TOLERANCE) + (length > LONG_RANGE + TOLERANCE)
    need, off, last = np.where(closing, targets.front, targets.side), towards - poses[:, 2:], len(COLUMNS) - 1
    for index, mount in enumerate(mounts):
        reach = mount.range + (0 if mount.is_gun or mount.kind == "shell" else targets.radius)
        if mount.kind == "battery":
            means = mount.means[np.minimum(np.maximum(ranged, 0), last), need]
        elif mount.kind == "shell":
            means = mount.means[np.minimum(column, last), need]
        elif mount.kind == "lance":
            means = mount.means[0, np.minimum(6, LANCE_NEED + targets.blur)]
        elif mount.kind == "torpedoes":
            means = mount.means[0, need] * np.maximum(0.1, 1 - targets.turrets / 2 / mount.strength)
        else:
            means = np.array(mount.strength)
        bears = (length <= reach + TOLERANCE) & (_apart(off - mount.middle) <= mount.half_width + TOLERANCE)
        hits[index] = means * bears
    return hits, length


def _apart(angles: Floats) -> Floats:
    return np.asarray(np.abs(angles - 360 * np.rint(angles / 360)))


def next_moves(world: World, ship: str) -> Floats:
    """A spread of its ordinary moves, each as ahead, to starboard and the turn. The first two are straight."""
    profile = profile_of(world, ship)
    angle = 0 if "engines" in world.get(ship, Hull).faults else profile.turn
    return _moves(0 if ship in grappled(world) else speed_of(world, ship), RUN_UPS[profile.ship_class], angle)


@lru_cache(256)
def _moves(speed: float, run_up: float, angle: float) -> Floats:
    moves = [(speed, 0.0, 0.0), (speed / 2, 0.0, 0.0)]
    for swing in (angle, -angle) if angle and speed >= run_up else ():
        least = max(speed / 2, run_up)
        moves += [(*step((run_up, 0), swing, speed - run_up), swing), (speed, 0, swing), (least, 0, swing)]
        if not run_up:
            moves += [(*step((0, 0), swing / 2, speed), swing / 2), (*step((0, 0), swing, least), swing)]
    return np.array(moves, dtype=np.float64)


def moved(poses: Floats, moves: Floats) -> Floats:
    """Each pose after each move, with one pose's moves together."""
    angle = np.radians(poses[:, 2:])
    cos, sin, (ahead, aside, swing) = np.cos(angle), np.sin(angle), moves.T
    ends = poses[:, :1] + ahead * cos - aside * sin, poses[:, 1:2] + ahead * sin + aside * cos, poses[:, 2:] + swing
    return np.stack(ends, axis=-1).reshape(-1, 3)


def pooled(mounts: Sequence[Mount], hits: Floats, chosen: NDArray[np.bool_] | Sequence[bool]) -> Floats:
    """The chosen mounts' hits together, each by its chance."""
    weights = np.array([mount.chance for mount in mounts]) * np.asarray(chosen)
    return np.asarray((hits * weights[:, None, None]).sum(axis=0))
