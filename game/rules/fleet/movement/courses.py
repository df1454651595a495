"""Momentum and turning: which courses a ship may steer, and the nearest legal one to a wish."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

from msgspec import Struct

from game.engine.components import Placement, name_of
from game.engine.decisions import Refusal
from game.engine.overlays import Tag, Trail
from game.engine.world import World
from game.geometry.plane import TOLERANCE, Point, bearing, distance, offset, path_length, shortened, step, turn
from game.geometry.reach import Gait
from game.rules.common.wording import counted, inches
from game.rules.fleet import markers
from game.rules.fleet.components import Hull, Order, Orders
from game.rules.fleet.orders import RULE as ORDERS_RULE
from game.rules.fleet.orders import TERMS
from game.rules.fleet.profiles import RUN_UPS
from game.rules.fleet.ships import profile_of, speed_of

RULE = "fleet.base.movement"
MARKER_SLOWING = 2
_STRAIGHT = 0.05  # degrees: less than this is no turn
_SNAP = 2  # degrees: a goal this near the bow is dead ahead


class Course(Struct, frozen=True):
    """`markers_after` is how far it gets before it crosses or leaves blast markers, if it does."""

    path: tuple[Point, ...]
    facing: float
    length: float
    turns: int
    markers_after: float | None = None

    @property
    def end(self) -> Placement:
        return Placement(self.path[-1], self.facing % 360)


class Helm:
    """One ship's limits for its next move, under its present order or a supposed one."""

    def __init__(self, world: World, ship: str, order: Order | None = None, boost: float = 0) -> None:
        profile, orders = profile_of(world, ship), world.find(ship, Orders) or Orders("", 0)
        self.ship, self.name, self.start = ship, name_of(world, ship), world.get(ship, Placement)
        self.order, boost = (orders.order, orders.boost) if order is None else (order, boost)
        self.speed = speed = speed_of(world, ship) + boost
        self.rudderless = "engines" in world.get(ship, Hull).faults
        turns, run_up = 0 if self.rudderless else TERMS[self.order].turns, RUN_UPS[profile.ship_class]
        if self.order == "all-ahead-full":
            self.gait = Gait(speed, speed, turns, profile.turn, run_up)
        elif self.order == "burn-retros":
            self.gait = Gait(speed / 2, 0, turns, profile.turn, 0)
        else:
            self.gait = Gait(speed, speed / 2, turns, profile.turn, run_up)
        self.turns = turns
        self.slowed = (speed - MARKER_SLOWING) / (2 if self.order == "burn-retros" else 1)
        self.clearance = profile.radius + markers.RADIUS
        self.markers = [
            at for at in markers.markers(world) if distance(at, self.start.at) <= speed + 2 * self.clearance
        ]

    def limits(self, path: Sequence[Point]) -> tuple[float, float, float | None]:
        """The least and the most that it may move this way, and where it meets blast markers.

        A ship that could not pay for crossing them may still come up to them.
        """
        after = markers.first_touch((*path, path[-1]), self.markers, self.clearance)
        if after is None:
            return self.gait.least, self.gait.most, None
        most = min(self.gait.most, max(self.slowed, after))
        return min(self.gait.least, most), most, after

    def judge(self, points: Sequence[Point], facing: float | None) -> Course | Refusal:
        path = [self.start.at]
        for point in points:
            if distance(path[-1], point) > TOLERANCE:
                path.append(point)
        legs = [(start, bearing(start, end), distance(start, end)) for start, end in pairwise(path)]
        if facing is not None:
            legs.append((path[-1], facing, 0))
        heading, straight, turns = self.start.facing, 0.0, 0
        for corner, onward, length in legs:
            if (angle := abs(turn(heading, onward))) > _STRAIGHT:
                turns += math.ceil((angle - _STRAIGHT) / self.gait.angle)
                if refusal := self._bad_turn(corner, heading, angle, straight, turns):
                    return refusal
                heading, straight = onward, 0
            straight += length
        length, (least, most, after) = path_length(path), self.limits(path)
        slowed = after is not None and length > after + TOLERANCE
        if length > most + TOLERANCE:
            why = (
                ", through blast markers"
                if most < self.gait.most
                else f" on {TERMS[self.order].name}" * bool(self.order)
            )
            limit = shortened(path, most)[-1]
            marks = Trail("fault", (limit, path[-1])), Tag("fault", limit, f"{inches(max(0.1, length - most))} too far")
            return Refusal(RULE, f"{self.name} can move only {inches(most)}{why}.", marks)
        if length < least - TOLERANCE:
            rule, how = (ORDERS_RULE, "exactly") if self.order == "all-ahead-full" else (RULE, "at least")
            missing = Trail("fault", (path[-1], step(path[-1], heading, least - length)))
            return Refusal(rule, f"{self.name} must move {how} {inches(least)}.", (missing,))
        return Course(tuple(path), heading, length, turns, after if slowed else None)

    def _bad_turn(self, corner: Point, heading: float, angle: float, straight: float, turns: int) -> Refusal | None:
        gait, mark = self.gait, (Tag("fault", corner, f"{angle:.0f}°"),)
        if self.rudderless:
            return Refusal("fleet.base.damage", f"{self.name} cannot turn until its engine room is repaired.", mark)
        if not self.turns:
            return Refusal(ORDERS_RULE, f"A ship on {TERMS[self.order].name} cannot turn.", mark)
        if straight < gait.run_up - TOLERANCE:
            missing = Trail("fault", (corner, step(corner, heading, gait.run_up - straight)))
            return Refusal(RULE, f"{self.name} must run straight for {inches(gait.run_up)} before a turn.", (missing,))
        if angle > gait.angle + _STRAIGHT and (gait.run_up or turns > self.turns):
            edges = step(corner, heading - gait.angle, 3), corner, step(corner, heading + gait.angle, 3)
            return Refusal(
                RULE, f"{self.name} can turn only {gait.angle:g}° at a time.", (Trail("fault", edges), *mark)
            )
        if turns > self.turns:
            return Refusal(RULE, f"{self.name} may make only {counted(self.turns, 'turn')}.", mark)
        return None

    def steer(self, legs: Sequence[tuple[float, float]], facing: float | None = None) -> Course | Refusal:
        """Each leg is a turn and then a length. The last is stretched or cut to make the move's length legal."""
        path, heading, walked, corners = [self.start.at], self.start.facing, 0.0, []
        for angle, length in legs:
            heading += angle
            corners.append((walked, heading))
            walked += length
            path.append(step(path[-1], heading, length))
        path[-1] = step(path[-2], heading, legs[-1][1] + self.speed)
        least, most, _ = self.limits(path)
        length = max(least, min(most, walked))
        # A turn at the very end of the move leaves no leg to show it, so it becomes the facing.
        last = [heading for at, heading in corners if at <= length + TOLERANCE][-1]
        return self.judge(shortened(path, length)[1:], last if facing is None else facing)

    def straight(self, length: float) -> Course:
        course = self.steer([(0, length)])
        assert isinstance(course, Course)
        return course

    def plot(self, waypoints: Sequence[Point], facing: float | None) -> Course:
        """The legal course that comes nearest to the waypoints, and then to the facing."""
        legs = self._legs_through(waypoints)
        wishes = [legs] if facing is None else [*self._turning_to(legs, waypoints, facing), legs]
        courses = (self.steer(wish) for wish in wishes)
        return next((course for course in courses if isinstance(course, Course)), None) or self.straight(0)

    def _legs_through(self, waypoints: Sequence[Point]) -> list[tuple[float, float]]:
        gait, at, heading = self.gait, self.start.at, self.start.facing
        legs = [(0.0, 0.0)]

        def run(length: float) -> Point:
            legs[-1] = legs[-1][0], legs[-1][1] + length
            return step(at, heading, length)

        for goal in waypoints:
            while len(legs) <= self.turns and distance(at, goal) > 0.1:
                off, owed = turn(heading, bearing(at, goal)), max(0.0, gait.run_up - legs[-1][1])
                too_near = abs(off) < gait.angle and distance(at, goal) <= owed
                if abs(off) < _SNAP or too_near or sum(length for _, length in legs) + owed > gait.most + TOLERANCE:
                    break
                at = run(owed)
                angle = max(-gait.angle, min(gait.angle, turn(heading, bearing(at, goal))))
                heading += angle
                legs.append((angle, 0))
            at = run(max(0.0, distance(at, goal) * math.cos(math.radians(turn(heading, bearing(at, goal))))))
        return legs

    def _turning_to(
        self, legs: list[tuple[float, float]], waypoints: Sequence[Point], facing: float
    ) -> Iterator[list[tuple[float, float]]]:
        """With a turn to spare it turns at the end. Without, its last turn moves to where it gives that facing."""
        gait, spare = self.gait, len(legs) <= self.turns
        kept = legs if spare else legs[:-1]
        if not kept:
            return
        heading = self.start.facing + sum(angle for angle, _ in kept)
        angle = max(-gait.angle, min(gait.angle, turn(heading, facing)))
        if spare:
            short = gait.least - sum(length for _, length in kept[:-1])
            turned = [*kept[:-1], (kept[-1][0], min(gait.most, max(kept[-1][1], gait.run_up, short))), (angle, 0)]
            if len(turned) <= self.turns and not gait.run_up:
                turned.append((max(-gait.angle, min(gait.angle, turn(heading + angle, facing))), 0))
            yield turned
        elif abs(angle) > _SNAP:
            at, way = self.start.at, self.start.facing
            for earlier, length in kept[:-1]:
                way += earlier
                at = step(at, way, length)
            ahead, aside = offset((0, 0), -heading, (waypoints[-1][0] - at[0], waypoints[-1][1] - at[1]))
            after = max(0.0, aside / math.sin(math.radians(angle)))
            before = max(gait.run_up, min(gait.most, ahead - after * math.cos(math.radians(angle))))
            yield [*kept[:-1], (kept[-1][0], before), (angle, after)]

    def spread(self, shares: Sequence[float] = (1, -1, 0.5, -0.5)) -> list[Course]:
        """A fan of legal courses: short and long, turning early and late by these shares of its limit."""
        gait = self.gait
        lengths = tuple(dict.fromkeys((gait.most, gait.least, (gait.most + gait.least) / 2)))
        wishes: list[Sequence[tuple[float, float]]] = [[(0, length)] for length in lengths]
        for angle in (share * gait.angle for share in shares) if self.turns else ():
            for length in lengths[:2]:
                if length > gait.run_up:
                    wishes.append([(0, gait.run_up), (angle, length - gait.run_up)])
                if abs(angle) == gait.angle:
                    wishes.append([(0, max(length, gait.run_up)), (angle, 0)])
                if abs(angle) == gait.angle and self.turns > 1:
                    wishes.append([(0, gait.run_up), (angle, max(gait.run_up, length - gait.run_up)), (angle, 0)])
        return list(dict.fromkeys(course for wish in wishes if isinstance(course := self.steer(wish), Course)))
