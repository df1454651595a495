"""What `hard` sees from the end of a course: its own fire, the enemy's best replies, and its fire a turn later."""

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from game.engine.components import Placement
from game.engine.world import World
from game.geometry.shapes import Shape
from game.rules.common.components import Acted
from game.rules.fleet import markers
from game.rules.fleet.components import Boarding, Holding, Hull, Order
from game.rules.fleet.fields import bubble_points, projected, shelters
from game.rules.fleet.movement.courses import Course
from game.rules.fleet.ships import disc_of, order_of, profile_of, shield_rating
from game.rules.fleet.shooting.sightings import UNDER_WAY
from game.rules.fleet.tactics.estimates import Sketch, sketch
from game.rules.fleet.tactics.foresight.exchanges import (
    Mount,
    Targets,
    mean_hits,
    mounts_of,
    moved,
    next_moves,
    pooled,
    poses_of,
)
from game.rules.fleet.tactics.foresight.stakes import Floats, read, stake_of, turns_left
from game.rules.fleet.tactics.helmsman import Chart
from game.slices import Sliced

TORPEDO_RESERVE = 1.0  # points: what a torpedo is worth if it stays in the tube
_LOCKS_ON = 1.35  # a ship that goes straight may re-roll its misses, if it passes its test
_NOT_NEAREST = 0.8
_USUAL_VOLLEY = 3  # hits
_PAST_SHIELDS = 1.5  # a hit that no shield can stop, against one that may be stopped
_BUBBLE_SHARE = 3  # of the 5 points that all the ships in a bubble draw on
_HELP = 0.8  # how much of its friends' fire a ship may count on
_WAVERING = 0.2  # an enemy's move that is this share worse than its best is a third as likely
_DRAWN_FIRE = 0.5  # how much it counts that an enemy which fires at this ship spares another


class Offence(Struct, frozen=True):
    """By course: what its attacks are worth, and the enemy that takes the most."""

    worth: Floats
    target: list[int]


class Reply(Struct, frozen=True):
    """By course: the harm to the ship, the hits that cause it, and the harm to its friends."""

    harm: Floats
    hits: Floats
    elsewhere: Floats


class _Foe(Struct, frozen=True):
    """`temptation` is, for each of the poses that it can reach, what it could do there to the ship's friends."""

    mounts: list[Mount]
    poses: Floats
    boost: Floats
    temptation: Floats


class Lookahead:
    """Call `survey` first."""

    def __init__(self, chart: Chart) -> None:
        self.chart, self.world, self.ship = chart, chart.world, chart.ship
        world, enemies = self.world, chart.enemies
        self.turns, self.stake = turns_left(world), stake_of(world, self.ship)
        self.stakes = [stake_of(world, enemy.id) for enemy in enemies]
        marked = [bool(markers.touching(world, enemy.id)) for enemy in enemies]
        self.targets = Targets(enemies, poses_of(chart.poses), [enemy.adrift for enemy in enemies], marked)
        covers = [enemy.shields + self._bubble_over(enemy.id) for enemy in enemies]
        self.curves = np.array([*(it.curve(cover) for it, cover in zip(self.stakes, covers, strict=True))])
        self.hulls = np.array([stake.curve(0) for stake in self.stakes])
        self.rows = np.arange(len(enemies))
        self.help = np.zeros(len(enemies))  # the hits that its friends are likely to land on each enemy
        self.foes: list[_Foe] = []

    def _bubble_over(self, ship: str) -> int:
        world, base = self.world, disc_of(self.world, ship)
        hosts = (host for host, bubble in projected(world, "bubble").items() if shelters(bubble, base))
        return sum(bubble_points(profile_of(world, host), world.get(host, Hull)) for host in hosts)

    def survey(self) -> Sliced[None]:
        world, chart = self.world, self.chart
        friends, places = [sketch(world, friend) for friend in chart.friends], []
        for friend in friends:
            settled = world.has(friend.id, Acted) or world.has(friend.id, Holding)
            places.append(Placement(friend.at if settled else friend.ahead, friend.facing))
            if chart.enemies and not world.has(friend.id, Boarding):
                self._add_help(friend, settled)
            yield
        others = Targets(friends, poses_of(places), [False] * len(friends), [False] * len(friends))
        rates = np.array([self._rate(friend) for friend in friends])
        for enemy, pose in zip(chart.enemies, self.targets.poses, strict=True):
            braced = order_of(world, enemy.id) == "brace"
            mounts = mounts_of(world, enemy.id, "brace" if braced else "", 1)
            poses = moved(pose[None], next_moves(world, enemy.id) * (not world.has(enemy.id, Holding)))
            boost = np.where(np.arange(len(poses)) < 2 * (not braced), _LOCKS_ON, 1.0)[:, None]
            shielded, bare = _split(mounts, mean_hits(mounts, poses, others)[0], boost)
            self.foes.append(
                _Foe(mounts, poses, boost, ((shielded + _PAST_SHIELDS * bare) * rates).max(axis=1, initial=0))
            )
            yield

    def _rate(self, ship: Sketch) -> float:
        """Points for a hit on it, in the middle of a fight."""
        cover = shield_rating(ship.profile, self.world.get(ship.id, Hull))
        hits = min(_USUAL_VOLLEY, ship.hits) + cover / 2
        return stake_of(self.world, ship.id).harm(hits, cover) / hits

    def _add_help(self, friend: Sketch, settled: bool) -> None:
        world, pose = self.world, poses_of([Placement(friend.at, friend.facing)])
        mounts = [mount for mount in mounts_of(world, friend.id, order_of(world, friend.id)) if mount.is_gun]
        poses = pose if settled else moved(pose, next_moves(world, friend.id))
        hits = mean_hits(mounts, poses, self.targets)[0].sum(axis=0).max(axis=0)
        appeal = (read(self.curves, self.rows, self.help + hits + 1) - read(self.curves, self.rows, self.help + 1)) ** 2
        self.help += _HELP * hits * appeal / max(1e-9, appeal.sum())

    def fire(self, order: Order, poses: Floats) -> Offence:
        mounts = mounts_of(self.world, self.ship, order)
        if not (mounts and self.foes):
            return Offence(np.zeros(len(poses)), [0] * len(poses))
        worths = self.attacks(mounts, poses, self.targets, self.help)
        return Offence(worths[0], worths[1].argmax(axis=1).tolist())

    def attacks(self, mounts: list[Mount], poses: Floats, targets: Targets, helped: Floats) -> tuple[Floats, Floats]:
        """Their worth by pose; and by pose and target, what it would be with that target alone."""
        hits, length = mean_hits(mounts, poses, targets)
        already = read(self.curves, self.rows, helped)
        total, alone = np.zeros(len(poses)), np.zeros(length.shape)
        if not hits.any():
            return total, alone
        if guns := [index for index, mount in enumerate(mounts) if mount.is_gun]:
            fired = hits[guns]
            nearest = np.where(fired > 0, length, np.inf).min(axis=2, keepdims=True)
            fired *= np.where(length <= nearest, 1, _NOT_NEAREST)
            alone = read(self.curves, self.rows, fired.sum(axis=0) + helped) - already
            # The guns that do not bear on the main target find their own.
            spare = (read(self.curves, self.rows, fired + helped) - already).max(axis=2, keepdims=True)
            total = (alone + (spare * (fired == 0)).sum(axis=0) * (alone > 0)).max(axis=1)
        for mount, each in zip(mounts, hits, strict=True):
            if not mount.is_gun:
                if mount.passes_shields:
                    gain = read(self.hulls, self.rows, each)
                else:
                    gain = read(self.curves, self.rows, each + helped) - already
                reserve = TORPEDO_RESERVE * mount.strength * (mount.kind == "torpedoes" and self.turns > 1)
                gain = mount.chance * np.maximum(0, gain - reserve)
                total, alone = total + gain.max(axis=1), alone + gain
        return total, alone

    def reply(self, own: Sketch, courses: list[Course], poses: Floats) -> Reply:
        """Each enemy takes, more or less surely, the move and the target that are best for it."""
        world, count = self.world, len(courses)
        shielded, bare, elsewhere = np.zeros(count), np.zeros(count), np.zeros(count)
        if not self.turns:
            return Reply(shielded, bare, elsewhere)
        spots = np.array(markers.markers(world)).reshape(-1, 2)
        gaps = np.hypot(poses[:, :1] - spots[:, 0], poses[:, 1:2] - spots[:, 1])
        touching = (gaps <= own.profile.radius + markers.RADIUS).sum(axis=1)
        adrift = [course.length < UNDER_WAY for course in courses]
        targets, rate = Targets([own], poses, adrift, (touching > 0).tolist()), self._rate(own)
        for foe in self.foes:
            stopped, direct = _split(foe.mounts, mean_hits(foe.mounts, foe.poses, targets)[0], foe.boost)
            mine, theirs = (stopped + _PAST_SHIELDS * direct) * rate, foe.temptation[:, None]
            best = np.maximum(mine, theirs)
            chances = np.exp((best / (best.max(axis=0) + 1e-9) - 1) / _WAVERING)
            chances /= chances.sum(axis=0)
            share = mine**2 / (mine**2 + theirs**2 + 1e-9)
            shielded += (chances * share * stopped).sum(axis=0)
            bare += (chances * share * direct).sum(axis=0)
            elsewhere += _DRAWN_FIRE * (chances * (1 - share) * theirs).sum(axis=0)
        covers = np.maximum(0, shield_rating(own.profile, world.get(own.id, Hull)) - touching) + self._shelter(courses)
        kinds, rows = np.unique(covers, return_inverse=True)
        first = read(np.array([self.stake.curve(int(cover)) for cover in kinds]), rows, shielded)
        second = read(self.stake.curve(0)[None], rows * 0, bare)
        return Reply(first + second - first * second / max(1, self.stake.whole), shielded + bare, elsewhere)

    def _shelter(self, courses: list[Course]) -> NDArray[np.int64]:
        """The hits that bubbles would take for it, by course."""
        profile = profile_of(self.world, self.ship)
        own = bubble_points(profile, self.world.get(self.ship, Hull))
        bases = (Shape(course.path[-1], profile.radius) for course in courses)
        return np.array([own + _BUBBLE_SHARE * any(shelters(it, base) for it in self.chart.bubbles) for base in bases])

    def next_fire(self, poses: Floats) -> Floats:
        """What its best move after this one could do, to enemies that have gone where they most likely will."""
        world, ship, total = self.world, self.ship, np.zeros(len(poses))
        mounts = [mount for mount in mounts_of(world, ship, "", 2) if mount.kind != "shell"]
        if self.turns < 2 or not (mounts and self.foes):
            return total
        moves, calm = next_moves(world, ship), [False] * len(self.foes)
        later, (width, depth) = moved(poses, moves), world.setup.scenario.table.size
        weights = (later[:, 0] >= 0) & (later[:, 0] <= width) & (later[:, 1] >= 0) & (later[:, 1] <= depth)
        boost = np.where(np.arange(len(moves)) < 2, _LOCKS_ON, 1.0)
        tempted = np.array([foe.poses[foe.temptation.argmax()] for foe in self.foes])
        steady = np.array([foe.poses[:2].mean(axis=0) for foe in self.foes])
        for guess in (tempted, steady):
            targets = Targets(self.chart.enemies, guess, calm, calm)
            worths = self.attacks(mounts, later, targets, 0.5 + self.help / 2)[0] * weights
            total += (worths.reshape(len(poses), -1) * boost).max(axis=1) / 2
        return total


def _split(mounts: list[Mount], hits: Floats, boost: Floats) -> tuple[Floats, Floats]:
    """The hits that shields can stop, and those that they cannot."""
    passing = np.array([mount.passes_shields for mount in mounts], bool)
    return pooled(mounts, hits, ~passing) * boost, pooled(mounts, hits, passing)


def fire_next_turn(world: World, ship: str) -> float:
    """What its guns and tubes could do after one more move, to the enemy as it stands."""
    ahead = Lookahead(Chart(world, ship))
    mounts = mounts_of(world, ship, "", 1)
    if not (mounts and ahead.stakes):
        return 0
    poses = moved(poses_of([world.get(ship, Placement)]), next_moves(world, ship))
    return float(ahead.attacks(mounts, poses, ahead.targets, ahead.help + 1)[0].max())
