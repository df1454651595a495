"""What stays fixed while a sketch is played out, and the questions that it asks again and again."""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from game.engine.components import Clock, side_of
from game.engine.setup import SIDES
from game.engine.world import World, derived
from game.geometry.plane import Point, bearing, distance, step
from game.rules.common.hitting import hit_chance
from game.rules.epic.damage.hits import ALLOCATION, CARAPACE, Hit
from game.rules.epic.morale import breaking_point, most_shields, per_unit
from game.rules.epic.movement.contact import ASSAULT_RANGE
from game.rules.epic.shooting.volleys import has_sensorium, silenced
from game.rules.epic.tactics.positions import errands, is_open, progress
from game.rules.epic.tactics.worth import (
    STATE,
    Battery,
    Blow,
    Sizing,
    arsenal,
    bearing_on,
    full_capacity,
    harm,
    in_sight,
    left_of,
    likely_blows,
    points_of,
    sizing,
    unsaved,
)
from game.rules.epic.terrain import shelter_at
from game.rules.epic.units import (
    faults_of,
    force_of,
    having,
    living,
    on_ground,
    parts_of,
    profile_of,
    sections_of,
)

_STAND_OFF = 25  # how near a formation comes to shoot
_WIDE = 4  # a radius beyond which a target may show round the edge of a building


class Actor(Struct, frozen=True):
    """A formation that acts: a section, or all of anything else."""

    id: str
    figure: int
    left: int
    capacity: int
    nerve: int  # the blast markers that break it
    exposure: int  # its share of the hits on its figure
    guns: Battery
    reach: float
    aim: int  # to hit, from critical damage
    bite: float  # how well its hits pierce armour, from 0 to 1: the more, the worse to waste them on shields


class Figure(Struct, frozen=True):
    """A formation on the table; an Emperor is one, and its Chassis is the first of its `actors`."""

    sized: Sizing
    side: int
    actors: tuple[int, ...]
    capacity: int
    generator: int  # the actor that its shields die with
    most_shields: int
    initiative: int
    per_unit: int
    emperor: bool
    single: bool  # it fights on at full strength until it is destroyed
    engine: bool
    fearless: bool
    sensorium: bool
    mob: bool
    hits_close: float  # in an assault
    hits_apart: float


class Hits(NamedTuple):
    points: float
    unsaved: float
    shielded: bool
    disrupts: bool


class Burst(NamedTuple):
    """An average volley, in the order that its hits land. `worth` is what it would do to the target as it now is."""

    worth: float
    target: int
    hits: tuple[Hits, ...]
    markers: int


class Survey:
    def __init__(self, world: World) -> None:
        self.world, self.turn = world, max(1, world.the(Clock).round)
        self.actors: list[Actor] = []
        self.figures: list[Figure] = []
        for side in SIDES:
            for formation in on_ground(world, side):
                self._add(formation)
        self.numbers = {actor.id: number for number, actor in enumerate(self.actors)}
        self.foes = [[number for number, each in enumerate(self.figures) if each.side != side] for side in SIDES]
        self.volley, self.ways, self.pull = cache(self._volley), cache(self._ways), cache(self._pull)
        self._burst, self._shelter, self._sees = cache(self._burst_of), cache(self._shelter_of), cache(self._seen)

    def _add(self, formation: str) -> None:
        world, first, sized = self.world, len(self.actors), sizing(self.world, formation)
        sections, parts, force = sections_of(world, formation), parts_of(world, formation), force_of(world, formation)
        for part in parts:
            guns = () if silenced(world, part) else arsenal(world, part)
            self.actors.append(
                Actor(
                    id=part,
                    figure=len(self.figures),
                    left=left_of(world, part),
                    capacity=full_capacity(world, part),
                    nerve=breaking_point(world, part),
                    exposure=ALLOCATION.count(sections.index(part)) if sections else 1,
                    guns=guns,
                    reach=max((gun.range * (1 + ("indirect" in gun.traits)) for gun, _, _ in guns), default=-1),
                    aim=-faults_of(world, part).count("targeting"),
                    bite=sum(gun.macro + bool(gun.killer) for gun, _, _ in guns) / max(1, 2 * len(guns)),
                )
            )
        units = [unit for part in parts for unit in living(world, part)]
        profiles = [profile_of(world, unit) for unit in units]
        shielding = sections[CARAPACE] if sections and sections[CARAPACE] in parts else formation
        self.figures.append(
            Figure(
                sized=sized,
                side=side_of(world, formation),
                actors=tuple(range(first, len(self.actors))),
                capacity=sum(full_capacity(world, each) for each in sections or (formation,)),
                generator=first + parts.index(shielding),
                most_shields=sum(most_shields(world, unit, formation) for unit in living(world, formation)),
                initiative=force.initiative,
                per_unit=per_unit(world, formation),
                emperor=bool(sections),
                single=bool(sections) or (len(units) == 1 and profiles[0].engine),
                engine=sized.sample.body.profile.engine,
                fearless=bool(having(world, formation, "fearless")),
                sensorium=has_sensorium(world, formation),
                mob=force.mob,
                hits_close=sum(each.capacity * hit_chance(each.cc) for each in profiles if each.cc),
                hits_apart=sum(each.capacity * hit_chance(each.ff) for each in profiles if each.ff),
            )
        )

    def figure_of(self, formation: str) -> int:
        return self.actors[self.numbers[formation]].figure

    def gap(self, figure: int, at: Point, other: int, there: Point) -> float:
        return distance(at, there) - self.figures[figure].sized.radius - self.figures[other].sized.radius

    def can_assault(self, figure: int, gap: float) -> bool:
        return gap <= self.figures[figure].sized.speed + ASSAULT_RANGE - 4

    def _volley(
        self, actor: int, at: Point, facing: float | None, bonus: int, lobbing: bool, target: int, there: Point
    ) -> Burst | None:
        """With no `facing`, it turns to the target."""
        own = self.actors[actor]
        away = self.gap(own.figure, at, target, there)
        if away > own.reach:
            return None
        facing = bearing(at, there) if facing is None else facing
        guns = bearing_on(own.guns, at, facing, there, away, self._sees(own.figure, at, target, there), lobbing)
        return self._burst(actor, guns, bonus + own.aim, target, self._shelter(target, there)) if guns else None

    def _seen(self, figure: int, at: Point, target: int, there: Point) -> bool:
        own, foe = self.figures[figure].sized, self.figures[target].sized
        if in_sight(self.world, at, own.height, there, foe.height):
            return True
        edges = (step(there, bearing(at, there) + turn, foe.radius) for turn in (90, -90) if foe.radius > _WIDE)
        return any(in_sight(self.world, at, own.height, edge, foe.height) for edge in edges)

    def _shelter_of(self, figure: int, at: Point) -> tuple[bool, int]:
        sized = self.figures[figure].sized
        sample = sized.sample
        return (
            (sample.covered, sample.cover_save) if at == sized.at else shelter_at(self.world, sample.body.profile, at)
        )

    def _burst_of(
        self, actor: int, guns: tuple[int, ...], bonus: int, target: int, shelter: tuple[bool, int]
    ) -> Burst | None:
        sized, battery = self.figures[target].sized, self.actors[actor].guns
        foe = replace(sized, sample=replace(sized.sample, covered=shelter[0], cover_save=shelter[1]))
        blows, markers = likely_blows(self.world, [(battery[gun][0], battery[gun][2]) for gun in guns], foe, bonus)
        return self.burst(target, blows, markers) if blows else None

    def burst(self, target: int, blows: Iterable[Blow], markers: int) -> Burst:
        blows = sorted(blows, key=lambda blow: blow.hit.macro)
        hits = tuple(
            Hits(points_of(blow), unsaved(blow.target, blow.hit), not blow.hit.ignores_shields, blow.hit.disrupts)
            for blow in blows
        )
        return Burst(harm(self.world, self.figures[target].sized, blows, markers), target, hits, markers)

    def unsaved(self, figure: int) -> float:
        return unsaved(self.figures[figure].sized.sample, Hit())

    def _ways(self, figure: int, at: Point) -> tuple[tuple[int, Point], ...]:
        """Where it might well go, and in how many moves: for its objective, or at the most valuable enemy."""
        own = self.figures[figure]
        errand = errands(self.world, own.side).get(own.sized.id)
        foes = (self.figures[foe].sized for foe in self.foes[own.side])
        prey = max(foes, key=lambda foe: foe.worth / (30 + distance(at, foe.at)), default=None)
        goals = [(errand.area.at, errand.area.radius / 2, 3)] if errand else []
        goals += [(prey.at, _STAND_OFF + prey.radius, 2)] if prey else []
        ways = []
        for goal, short, most in goals:
            far, ahead = distance(at, goal) - short, bearing(at, goal)
            for moves in (each for each in range(1, most + 1) if far > (each - 1) * own.sized.speed):
                spots = (step(at, ahead + turn, min(far, moves * own.sized.speed)) for turn in (0, 30, -30))
                if spot := next((spot for spot in spots if is_open(self.world, own.sized, spot)), None):
                    ways.append((moves, spot))
        return tuple(ways)

    def _pull(self, figure: int, at: Point, turn: int) -> float:
        return progress(self.world, self.figures[figure].sized, at, turn)


@derived(*STATE)
def survey_of(world: World) -> Survey:
    return Survey(world)
