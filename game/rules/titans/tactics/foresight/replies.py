"""What a move is worth to `hard`: the whole side's fire after it, less the enemy's reply once it has moved too."""

import math
from collections.abc import Mapping, Sequence
from functools import cached_property

from msgspec.structs import replace

from game.engine.components import Clock, Footprint, Objective, Score, base_of, side_of
from game.engine.world import World
from game.geometry.plane import Point, bearing, distance, turn
from game.geometry.shapes import Shape
from game.rules.common.components import Acted
from game.rules.titans.army.entries import mission_of
from game.rules.titans.combat.blows import blades
from game.rules.titans.components import Band, Fighter, Titan, Worth
from game.rules.titans.contact import pinners
from game.rules.titans.models import any_within, is_broken, on_table, rank_of, standing
from game.rules.titans.shooting.barrels import must_hold_fire
from game.rules.titans.shooting.modifiers import target_modifiers
from game.rules.titans.tactics.brawls import round_worth
from game.rules.titans.tactics.foresight.attrition import Fires, harm, in_order, rehearsed
from game.rules.titans.tactics.foresight.stances import (
    SPEED_STEP,
    Berth,
    Gunner,
    Mark,
    Stance,
    as_it_stands,
    berths,
    fire_of,
    hemmed_in,
)
from game.rules.titans.tactics.positions import Foe, Survey, reach_of, surveyed, working_batteries
from game.rules.titans.victory import FIRST_SCORING_TURN, POINTS_PER_VP
from game.slices import Sliced

Choices = Mapping[str, Fires]  # what one unit could fire at each of its targets

_REPLY = 1.2  # beside its own fire: a harm avoided is also a gun kept for later turns
_ALONE = 0.25  # the most of the reply that is reckoned as if this unit drew all of it
_FACING = 0.12  # of the unit's points, for ending with its back to its goal
_SLOWED = 0.05  # of a Titan's points, for losing its speed next turn
_EAGER = 0.6  # how much of the usual pull towards the enemy is left, now that the reply is known
_AMBUSH = 0.8  # of overwatch fire, since the enemy can see it coming
_LINES = 6000  # of enemy fire that are traced for one Titan's move
_COMRADES = 3
_MOST_FOES = 7


def concentrated(world: World, shooters: Sequence[Choices]) -> float:
    """The better of each firing at its own best target, and all that can firing at one."""
    able = [choices for choices in shooters if choices]
    own = [max(choices, key=lambda target: harm(world, target, choices[target])) for choices in able]
    plans = {tuple(own)}
    if len(able) > 1:
        targets = {target for choices in able for target in choices if world.has(target, Titan)}
        plans |= {tuple(t if t in choices else best for choices, best in zip(able, own, strict=True)) for t in targets}

    def total(plan: Sequence[str]) -> float:
        volleys: dict[str, Fires] = {}
        for choices, target in zip(able, plan, strict=True):
            volleys[target] = volleys.get(target, ()) + choices[target]
        return sum(harm(world, target, in_order(fires)) for target, fires in volleys.items())

    return max(map(total, plans))


def _tried_out(world: World, gunner: Gunner, target: str) -> Sliced[None]:
    """A gun's first use against a make of target is slow, so it is got over with in slices."""
    for battery in gunner.guns:
        fire = fire_of(battery, world.has(gunner.piece, Titan), battery.long_need)
        yield from rehearsed(world, target, fire)
        if not world.has(target, Titan):
            harm(world, target, (fire,))
        yield


class Foresight:
    """Made by `foreseen`."""

    def __init__(self, survey: Survey) -> None:
        self.world = world = survey.world
        self.survey, self.piece, self.side = survey, survey.piece, side_of(world, survey.group)
        self.is_titan = world.has(self.piece, Titan)
        self.foes = sorted(self.survey.foes, key=lambda foe: -rank_of(world, foe.piece))[:_MOST_FOES]
        self.gunner = Gunner(world, self.piece, self.survey.guns)
        self.marks = [self._mark(foe.piece, foe.base) for foe in self.foes if foe.open_to_fire]
        clock = world.the(Clock)
        self.turns_left = world.setup.scenario.rounds - clock.round
        self.has_last_word = not self.turns_left and clock.first != self.side
        self._support: list[Choices] = []
        self._supported = 0.0
        self._replies: list[tuple[Foe, Gunner, list[Berth], Choices]] = []

    def prepare(self, replies: bool) -> Sliced[None]:
        """Work out what does not depend on the move: its fellow Titans' fire, and the enemy's at them."""
        world, comrades = self.world, self._comrades()
        for mark in self.marks:
            yield from _tried_out(world, self.gunner, mark.piece)
        for titan in (titan for titan in comrades if not must_hold_fire(world, titan)):
            gunner, choices = Gunner(world, titan, working_batteries(world, titan), self.piece), {}
            ends = [] if world.has(titan, Acted) else berths(world, titan, self.survey.goal())
            for mark in (mark for mark in self.marks if world.has(mark.piece, Titan)):
                yield from _tried_out(world, gunner, mark.piece)
                choices[mark.piece] = (
                    self._volleys(gunner, ends, mark)[0] if ends else gunner.fire(as_it_stands(world, titan), mark)
                )
                yield
            self._support.append({target: fires for target, fires in choices.items() if fires})
        self._supported = concentrated(world, self._support)
        for foe in self.foes if replies and not self.has_last_word else ():
            gunner, ends = Gunner(world, foe.piece, foe.guns, self.piece), berths(world, foe.piece, self.survey.here)
            others = {}
            for titan in comrades if foe.guns and world.has(foe.piece, Titan) else ():
                # One that has yet to move is taken to move fast enough to be harder to hit.
                mark = self._mark(titan, base_of(world, titan), None if world.has(titan, Acted) else SPEED_STEP)
                yield from _tried_out(world, gunner, titan)
                others[titan] = self._volleys(gunner, ends, mark)[0]
                yield
            yield from _tried_out(world, gunner, self.piece)
            if not pinners(world, foe.piece):
                self._replies.append((foe, gunner, ends, {titan: fires for titan, fires in others.items() if fires}))

    def volley(self, stance: Stance) -> tuple[float, str]:
        """What it would add to its side's fire, and its best target."""
        choices = {mark.piece: fires for mark in self.marks if (fires := self.gunner.fire(stance, mark))}
        if not choices:
            return 0, ""
        gains = {t: concentrated(self.world, [*self._support, {t: choices[t]}]) - self._supported for t in choices}
        target = max(gains, key=gains.__getitem__)
        return gains[target], target

    def ambush(self) -> tuple[float, str]:
        """What overwatch may do to a foe as it moves, and to which."""
        stance, best = replace(as_it_stands(self.world, self.piece), harder=1, moved=0), (0.0, "")
        for foe, _, ends, _ in self._replies:
            marks = [self._mark(foe.piece, Shape(end.at, foe.base.radius), end.moved) for end in ends]
            fire = sum(harm(self.world, foe.piece, self.gunner.fire(stance, mark)) for mark in marks) / len(marks)
            best = max(best, (_AMBUSH * fire, foe.piece)) if fire else best
        return best

    @property
    def breadth(self) -> int:
        """How many places there is work to spare for judging the reply at."""
        lines = sum(len(foe.guns) * len(ends) for foe, _, ends, _ in self._replies)
        return max(8, (_LINES if self.is_titan else _LINES // 8) // max(1, lines))

    def standing_worth(self, at: Point, legs: float | None, band: Band) -> float:
        """For the ground that it holds, and for how it is placed for the turns to come."""
        worth = self._scoring(at)
        if not self.turns_left:
            return worth
        worth += self.survey.progress(at) * (1 if self.survey.objective else self._eagerness)
        if legs is None:
            return worth
        awkward = _FACING * (turn(legs, bearing(at, self.survey.goal())) / 180) ** 2
        if self.is_titan:
            # Halted or hemmed in, it cannot go far enough next turn to be harder to hit.
            awkward += _SLOWED * (1 if band == Band.HALTED else hemmed_in(self.world, self.piece, at, legs) / 2)
        return worth - awkward * self.survey.points

    def danger(self, at: Point, moved: float, pinned: str = "") -> tuple[float, float]:
        """What the enemy's reply costs the side with this unit there, and the worst that it could do to this unit."""
        world, mark = self.world, self.mark(at, moved)
        best, likely, blows = list[Choices](), list[Choices](), 0.0
        for foe, gunner, ends, others in self._replies:
            if foe.group != pinned:
                volleys = self._volleys(gunner, ends, mark)
                for replies, fires in ((best, volleys[0]), (likely, volleys[len(volleys) // 3])):
                    replies.append({**others, self.piece: fires} if fires else others)
                blows += max(0, self._charge_threat(foe, mark) - harm(world, self.piece, volleys[0]))
        worst, usual = (
            harm(world, self.piece, in_order(fire for each in replies for fire in each.get(self.piece, ())))
            for replies in (best, likely)
        )
        if not self.is_titan:
            return self.survey.caution * ((worst + usual) / 2 + blows), worst + blows
        shared = concentrated(world, best) + concentrated(world, likely)
        return self._caution * (shared + self._alone * (worst + usual - shared) + blows) / 2, worst + blows

    def mark(self, at: Point, moved: float) -> Mark:
        return self._mark(self.piece, Shape(at, self.survey.footprint.width / 2), moved)

    def _mark(self, piece: str, base: Shape, moved: float | None = None) -> Mark:
        easier = sum(each.value for each in target_modifiers(self.world, piece, moved))
        return Mark(piece, base, self.world.get(piece, Footprint).height, easier)

    def _volleys(self, gunner: Gunner, ends: Sequence[Berth], mark: Mark) -> list[Fires]:
        """From each of these moves, best first."""
        volleys = [gunner.fire(end.facing(mark.base), mark) for end in ends]
        return sorted(volleys, key=lambda fires: -harm(self.world, mark.piece, fires))

    def _charge_threat(self, foe: Foe, mark: Mark) -> float:
        world = self.world
        if not (world.has(foe.piece, Fighter) and blades(world, foe.piece)) or is_broken(world, foe.group):
            return 0
        if not foe.base.within(mark.base, reach_of(world, foe.group)):
            return 0
        return round_worth(world, foe.piece, self.piece, True) - round_worth(world, self.piece, foe.piece, False)

    def _comrades(self) -> list[str]:
        world, here = self.world, self.survey.here
        titans = [g for g in on_table(world, self.side) if self.is_titan and g != self.piece and world.has(g, Titan)]
        return sorted(titans, key=lambda titan: distance(base_of(world, titan).at, here))[:_COMRADES]

    @cached_property
    def _alone(self) -> float:
        """A small Titan has less to fear for itself: fire that it draws is fire that a dearer one is spared."""
        others = sum(self.world.get(titan, Worth).points for titan in self._comrades())
        return _ALONE * self.survey.points / max(1, self.survey.points + others)

    @cached_property
    def _lead(self) -> float:
        """From -1 to 1: how far the score favours letting the clock run out."""
        points = self.world.the(Score).points
        return math.tanh((points[self.side] - points[1 - self.side]) / 6) / (1 + self.turns_left / 2)

    @property
    def _caution(self) -> float:
        return _REPLY * (1 + 0.6 * self._lead)

    @property
    def _eagerness(self) -> float:
        return _EAGER * (1 - self._lead)

    def _scoring(self, at: Point) -> float:
        """Touching an objective wins this turn's points for it, or denies them to the enemy."""
        if self.world.the(Clock).round < FIRST_SCORING_TURN:
            return 0
        base = Shape(at, self.survey.footprint.width / 2)
        points = mission_of(self.world.setup).objective_points * POINTS_PER_VP
        return points * sum(base.touches(area) for area in self.open_objectives)

    @cached_property
    def open_objectives(self) -> list[Shape]:
        """Those that no other friend stands on."""
        world = self.world
        friends = [g for g in on_table(world, self.side) if g != self.survey.group and not is_broken(world, g)]
        areas = (objective.area for _, objective in world.each(Objective))
        return [area for area in areas if not any(any_within(world, standing(world, g), [area], 0) for g in friends)]


def foreseen(world: World, group: str, replies: bool = True) -> Sliced[Foresight]:
    ahead = Foresight((yield from surveyed(world, group)))
    yield from ahead.prepare(replies)
    return ahead
