"""What a place on the table is worth to one unit: its shots from there, its danger there, and its goal."""

import math
from collections.abc import Sequence
from itertools import islice

from msgspec import Struct

from game.bots.search import CROWD
from game.engine.components import (
    Clock,
    Footprint,
    Objective,
    Placement,
    Terrain,
    base_of,
    name_of,
    side_of,
    table_size,
)
from game.engine.hooks.drafting import DOOR
from game.engine.world import World, traced
from game.geometry.formations import nearest_room
from game.geometry.plane import Point, bearing, distance, path_length, shortened, turn
from game.geometry.routes import Ground
from game.geometry.shapes import Shape
from game.geometry.sight import first_blocker
from game.rules.titans.army.entries import mission_of
from game.rules.titans.combat.blows import blades
from game.rules.titans.components import Fighter, Titan, Trooper, Worth
from game.rules.titans.models import body_facing, centre_of, is_broken, on_table, profile_of, standing
from game.rules.titans.shooting.barrels import broken_down, group_barrels
from game.rules.titans.shooting.modifiers import target_modifiers
from game.rules.titans.shooting.targets import in_melee
from game.rules.titans.sight import cover_at, obstacles
from game.rules.titans.tactics.firepower import Battery, batteries, expected, volley_worth
from game.rules.titans.tactics.reasons import points
from game.rules.titans.terrain import terrain_for
from game.rules.titans.victory import POINTS_PER_VP, holder_of
from game.slices import Sliced

_CAUTION = 0.45  # how much of the enemy's reply counts against a place
_CROWDING = 14  # inches added to an objective for each friend that is nearer to it
_NEAREST_FOES = 6
_FOES_IN_A_CROWD, _TITANS_IN_A_CROWD = 4, 2


class Foe(Struct, frozen=True):
    group: str
    piece: str
    base: Shape
    height: float
    easier: int  # what its size, speed and cover add to our rolls to hit
    open_to_fire: bool
    guns: Sequence[Battery]


def lead_piece(world: World, group: str, towards: Point) -> str:
    return min(standing(world, group), key=lambda piece: distance(world.get(piece, Placement).at, towards))


@traced
def working_batteries(world: World, group: str) -> list[Battery]:
    guns = [gun for gun in group_barrels(world, group) if broken_down(world, gun) is None]
    # Of a launcher's missiles, the strongest stands for all.
    best = {(gun.piece, gun.armed.mount.id): gun for gun in sorted(guns, key=lambda gun: gun.weapon.strength)}
    return batteries(world, best.values())


def foes_of(world: World, group: str) -> list[Foe]:
    """Those that it takes into account, nearest first. Of a crowd, they are the nearest few and the nearest Titans."""
    here, found, enemies = centre_of(world, group), [], on_table(world, 1 - side_of(world, group))
    if len(enemies) > CROWD:
        by_range = sorted(enemies, key=lambda enemy: distance(centre_of(world, enemy), here))
        titans = (enemy for enemy in by_range if world.has(enemy, Titan))
        enemies = tuple(dict.fromkeys((*by_range[:_FOES_IN_A_CROWD], *islice(titans, _TITANS_IN_A_CROWD))))
    for enemy in enemies:
        piece = lead_piece(world, enemy, here)
        base, height = base_of(world, piece), world.get(piece, Footprint).height
        easier = sum(each.value for each in target_modifiers(world, piece))
        easier -= cover_at(world, base.at) if world.has(piece, Trooper) else 0
        guns = [] if is_broken(world, enemy) else working_batteries(world, enemy)
        found.append(Foe(enemy, piece, base, height, easier, not in_melee(world, enemy, group), guns))
    return sorted(found, key=lambda foe: distance(foe.base.at, here))


def chosen_objective(world: World, group: str) -> Shape | None:
    """The nearest one, unless friends are nearer to it and another is going spare."""
    here = centre_of(world, group)
    friends = [
        centre_of(world, g) for g in on_table(world, side_of(world, group)) if g != group and not is_broken(world, g)
    ]

    def remoteness(area: Shape) -> float:
        ours = distance(here, area.at)
        return ours + _CROWDING * sum(distance(friend, area.at) < ours for friend in friends)

    return min((objective.area for _, objective in world.each(Objective)), key=remoteness, default=None)


class Survey:
    """The battle as one unit sees it when it is about to move."""

    def __init__(self, world: World, group: str, foes: list[Foe] | None = None) -> None:
        self.world, self.group, self.here = world, group, centre_of(world, group)
        self.piece = lead_piece(world, group, self.here)
        self.footprint, self.infantry = world.get(self.piece, Footprint), world.has(self.piece, Trooper)
        self.points = world.get(group, Worth).points
        self.guns, self.body = working_batteries(world, group), body_facing(world, self.piece)
        everyone = foes or foes_of(world, group)
        self.foes = everyone[:_NEAREST_FOES] + [foe for foe in everyone[_NEAREST_FOES:] if world.has(foe.piece, Titan)]
        self.objective = chosen_objective(world, group)
        self.quarry = max(self.foes, key=self._appeal, default=None)
        self.brawler = not self.infantry and world.has(group, Fighter) and bool(blades(world, group))
        self._blockers = obstacles(world, self.piece)
        self.caution = _CAUTION / math.sqrt(len(on_table(world, side_of(world, group))))
        self._seen: dict[Point, list[tuple[Foe, float, float]]] = {}
        self._holding = self._worth_of_holding()
        self._lures: dict[Point, tuple[Point, float]] = {}

    def in_sight(self, at: Point) -> list[tuple[Foe, float, float]]:
        """Each foe that can be seen from a place, with its range and bearing."""
        if at not in self._seen:
            eye, radius = 0.7 * self.footprint.height, self.footprint.width / 2
            self._seen[at] = [
                (foe, distance(at, foe.base.at) - radius - foe.base.radius, bearing(at, foe.base.at))
                for foe in self.foes
                if first_blocker(self._blockers, at, eye, foe.base.at, foe.height) is None
            ]
        return self._seen[at]

    def shots(self, at: Point, body: float | None, harder: int = 0, moved: bool = False) -> float:
        """Its best volley from a place. With no `body` facing given, it may face any way."""
        best = 0.0
        for foe, gap, towards in self.in_sight(at):
            fired = [
                expected(self.world, battery, foe.piece, need + harder - foe.easier)
                for battery in (self.guns if foe.open_to_fire else ())
                if (need := battery.need(gap)) is not None
                and not (moved and self.infantry and battery.gun.weapon.heavy)
                and (body is None or _bears(battery, body - self.body, towards))
            ]
            best = max(best, volley_worth(self.world, foe.piece, fired) if fired else 0)
        return best

    def danger(self, at: Point, moved: float) -> float:
        """The enemy moves before it replies, so a gun that only points the wrong way still counts for half."""
        easier = sum(each.value for each in target_modifiers(self.world, self.piece, moved))
        easier -= cover_at(self.world, at) if self.infantry else 0
        fired = []
        for foe, gap, towards in self.in_sight(at):
            for battery in foe.guns:
                if (need := battery.need(gap - 4)) is not None:
                    awkward = not _bears(battery, 0, towards + 180, slack=45)
                    fired.append(expected(self.world, battery, self.piece, need - easier + 2 * awkward))
        return self.caution * volley_worth(self.world, self.piece, fired)

    def progress(self, at: Point) -> float:
        """Holding its objective, or failing that drawing nearer to it and to the enemy."""
        worth = 0.0
        if self.objective:
            holds = self.objective.distance_to(at) <= (0 if self.infantry else self.footprint.width / 2 - 0.2)
            gap = self._way_from(at, self.objective.at) - self.objective.radius
            worth += self._holding * (1 if holds else 0.6 - gap / 45)
        if self.quarry and not (self.infantry and self.objective):
            closes = self.brawler or all(foe is not self.quarry for foe, _, _ in self.in_sight(at))
            ideal = 0 if closes else 0.4 * max((each.gun.zone.long for each in self.guns), default=0)
            gap = self._way_from(at, self.quarry.base.at) - self.quarry.base.radius - self.footprint.width / 2
            worth -= self.points * (0.004 if self.brawler else 0.003) * max(0, gap - ideal)
        return worth

    def purpose(self, at: Point) -> str:
        """What being at a place does for it, in words."""
        if self.objective and self.objective.distance_to(at) <= self.footprint.width / 2:
            return f"to hold {objective_name(self.world, self.objective)}"
        if worth := self.shots(at, None):
            return f"for a volley worth {points(worth)}"
        return self.heading() if distance(at, self.here) > 0.05 else "for want of a better place"

    def heading(self) -> str:
        if self.objective and self.goal() == self.objective.at:
            return f"on its way to {objective_name(self.world, self.objective)}"
        return f"to work towards a shot at {name_of(self.world, self.quarry.group)}" if self.quarry else "to wait"

    def goal(self) -> Point:
        if self.objective and (self.infantry or self.points < 5 * self._holding or self.quarry is None):
            return self.objective.at
        return self.quarry.base.at if self.quarry else self.here

    def lure(self, goal: Point) -> tuple[Point, float]:
        """A point a little more than one move along the way round the terrain to a goal, and the way left from it."""
        if goal not in self._lures:
            closed = terrain_for(self.world, self.piece, "impassable")
            barriers = [it for it in closed if self.world.get(it.id, Terrain).kind != DOOR]  # it opens for a comer
            ground = Ground(table_size(self.world), barriers, self.footprint.width / 2)
            end = nearest_room(goal, 2, lambda spot: ground.is_clear((spot, spot)), 12) or goal
            way = ground.route(self.here, end, 1.6 * distance(self.here, end) + 12) or (self.here, end)
            part = shortened(way, 0.8 * reach_of(self.world, self.group))
            self._lures[goal] = (part[-1], path_length(way) - path_length(part)) if len(way) > 2 else (end, 0)
        return self._lures[goal]

    def _way_from(self, at: Point, goal: Point) -> float:
        lure, beyond = self.lure(goal)
        return distance(at, lure) + beyond

    def _appeal(self, foe: Foe) -> float:
        fired = [expected(self.world, battery, foe.piece, battery.long_need - foe.easier) for battery in self.guns]
        return (1 + volley_worth(self.world, foe.piece, fired)) / (15 + distance(self.here, foe.base.at))

    def _worth_of_holding(self) -> float:
        if self.objective is None:
            return 0
        world, area = self.world, self.objective
        others = (g for g in on_table(world, side_of(world, self.group)) if g != self.group and not is_broken(world, g))
        held = any(area.contains(centre_of(world, other)) for other in others)
        last_turn = world.the(Clock).round == world.setup.scenario.rounds
        contests = holder_of(world, area) == 1 - side_of(world, self.group)
        return (
            (1 + contests)
            * mission_of(world.setup).objective_points
            * POINTS_PER_VP
            * (0.25 if held else 1 if last_turn else 0.8)
        )


def surveyed(world: World, group: str) -> Sliced[Survey]:
    """The first trial of a gun against a target takes milliseconds, so the slices are cut between them."""
    own = working_batteries(world, group)
    piece = standing(world, group)[0]
    foes = foes_of(world, group)
    for foe in foes[:_NEAREST_FOES]:
        for battery, target in (*((each, foe.piece) for each in own), *((each, piece) for each in foe.guns)):
            expected(world, battery, target, battery.long_need)
            yield
    return Survey(world, group, foes)


def objective_name(world: World, area: Shape) -> str:
    return next(objective.name for _, objective in world.each(Objective) if objective.area == area)


def _bears(battery: Battery, turned: float, towards: float, slack: float = -4) -> bool:
    """The default slack allows for a pivot that is off the model's centre."""
    zone = battery.gun.zone
    return zone.width >= 360 or abs(turn(zone.facing + turned, towards)) <= zone.width / 2 + slack


def reach_of(world: World, group: str) -> float:
    """How far it can charge."""
    profile = profile_of(world, group)
    return (profile.speeds.fast or profile.speeds.combat) if profile.speeds else 2 * profile.move
