"""Where the `normal` bot moves a ship, and under which order."""

import math

from game.bots.search import shortlist
from game.engine.answers import Pick
from game.engine.components import Placement, name_of, side_of
from game.engine.ruleset import Thinking
from game.engine.world import World
from game.geometry.plane import Point, bearing, distance, step, turn
from game.geometry.shapes import Shape
from game.rules.common.components import Acted
from game.rules.fleet import torpedoes
from game.rules.fleet.components import EmptyTubes, Holding, Order
from game.rules.fleet.fields import RADII, projected, shelters
from game.rules.fleet.movement.courses import Course, Helm
from game.rules.fleet.movement.phase import STEADY, Steer, route_of
from game.rules.fleet.movement.ramming import in_the_way, nerve_test, ram_after
from game.rules.fleet.movement.sailing import exit_of, incidents, is_delivery
from game.rules.fleet.orders import chance_of
from game.rules.fleet.profiles import INCHES_A_PIP
from game.rules.fleet.ships import (
    D3,
    D6,
    FOUR_D6,
    afloat,
    at_of,
    disc_of,
    enemies_of,
    mission_of,
    profile_of,
    register,
    salvoes,
    speed_of,
)
from game.rules.fleet.shooting.gunnery import hits_beyond
from game.rules.fleet.tactics.estimates import Sketch, fire_worth, hit_worth, sketch
from game.rules.fleet.tactics.reasons import bearing_on, course_words, keeping_hold, trying

# Shares of the ship's own points, unless they say otherwise.
_CAUTION = 0.45  # the weight of the enemy's reply against its own fire
_AN_INCH_AWAY = 0.005
_ORDER_MARGIN = 0.02  # a failed test costs the rest of the fleet its orders
_RELOAD = 0.1
_SHELTER = 0.12
_ON_AN_ENEMY, _ON_A_FRIEND = 0.03, 0.2
_BERTH = 2.2  # inches from a bubble's middle
_PACE = 0.003  # for each inch that an Eldar ship moves, and each column that its holofield shifts
_ENEMIES_IN_A_CROWD = 8
MEAN_BOOST = INCHES_A_PIP * FOUR_D6.mean
_ORDERS: tuple[Order, ...] = ("lock-on", "all-ahead-full", "new-heading", "burn-retros")
_CONTACT_GEAR = ("power-bite", "shock-ram", "boneram")


def haven_of(world: World, ship: str) -> Point | None:
    """For a cargo ship, or the ship that shields them, the nearest point beyond the convoy's edge."""
    edge, profile = mission_of(world).convoy_edge, profile_of(world, ship)
    escorting = profile.field == "bubble" and any(
        profile_of(world, it).cargo for it in afloat(world, side_of(world, ship))
    )
    if edge is None or not (profile.cargo or escorting):
        return None
    (x, y), (width, depth) = at_of(world, ship), world.setup.scenario.table.size
    return {"left": (-20, y), "right": (width + 20, y), "top": (x, -20), "bottom": (x, depth + 20)}[edge]


def ram_worth(world: World, ship: str, target: str, after: float) -> float:
    ram, points = ram_after(world, ship, target, after), mission_of(world).convoy_points
    dealt, taken = ram.means()
    gain = min(dealt, ram.target.start.hull.hits) * hit_worth(ram.target.profile, points)
    return gain - min(taken, ram.rammer.start.hull.hits) * hit_worth(ram.rammer.profile, points)


class Chart:
    """The battle as one ship's captain sees it."""

    def __init__(self, world: World, ship: str) -> None:
        self.world, self.ship, self.tables = world, ship, register(world)
        self.convoy_points = mission_of(world).convoy_points
        here = at_of(world, ship)
        near = shortlist(
            enemies_of(world, ship), lambda enemy: distance(here, at_of(world, enemy)), _ENEMIES_IN_A_CROWD
        )
        self.enemies = [sketch(world, enemy, None, self.convoy_points) for enemy in near]
        self.poses = [Placement(enemy.at, enemy.facing) for enemy in self.enemies]
        self.friends = [friend for friend in afloat(world, side_of(world, ship)) if friend != ship]
        self.bubbles = [
            it for host, it in projected(world, "bubble").items() if host in self.friends and world.has(host, Acted)
        ]
        self.taken = [(disc_of(world, enemy.id), _ON_AN_ENEMY) for enemy in self.enemies]
        self.taken += [(disc_of(world, friend), _ON_A_FRIEND) for friend in self.friends if world.has(friend, Acted)]
        self.salvoes = [(world.get(salvo, Placement), state) for salvo, state in salvoes(world).items()]
        self.haven, profile = haven_of(world, ship), profile_of(world, ship)
        self.points = hit_worth(profile, self.convoy_points) * profile.hits
        self.brawler = any(gear in _CONTACT_GEAR for gear in profile.gear) or (
            profile.is_escort and "prow-ram" in profile.gear
        )
        ranges = [weapon.range for weapon in profile.weapons if weapon.kind != "torpedoes" and not weapon.is_cannon]
        self.liking = 0 if self.brawler else 0.55 * max(ranges, default=24)

    def best(self, helm: Helm) -> tuple[float, Course]:
        own = sketch(self.world, self.ship, helm.order, self.convoy_points)
        return max(((self.worth(own, course), course) for course in self.courses(own, helm)), key=lambda pair: pair[0])

    def courses(self, own: Sketch, helm: Helm) -> list[Course]:
        """The helm's fan, and courses into contact and into the berths of a bubble."""
        reach = helm.gait.most + 3
        goals = [
            step(enemy.at, bearing(enemy.at, own.at) + side, enemy.profile.radius + own.profile.radius - 0.1)
            for enemy in self.enemies
            for side in (0, 90, -90, 180)
            if self.brawler and distance(enemy.at, own.at) <= reach
        ]
        near = [bubble for bubble in self.bubbles if distance(bubble.at, own.at) <= reach]
        goals += [step(bubble.at, 45 * part, _BERTH) for bubble in near for part in range(8)]
        return list(dict.fromkeys((*helm.spread(), *(helm.plot([goal], None) for goal in goals))))

    def worth(self, own: Sketch, course: Course) -> float:
        if leaving := exit_of(self.world, course.path):
            return self.points * (2 if is_delivery(self.world, self.ship, leaving[1]) else -2)
        end, base = course.end, Shape(course.path[-1], own.profile.radius)
        sheltered = any(shelters(bubble, base) for bubble in self.bubbles)
        worth = self.offence(own, end)[0] + self._bite(own, base)
        worth -= min(self.hazards(own, course), own.hits) * hit_worth(own.profile, self.convoy_points)
        worth -= _CAUTION * self._danger(own, end, course.length < 2) * (0.5 if sheltered else 1)
        shares = _SHELTER * sheltered - self.cornered(own, end) - _AN_INCH_AWAY * self.astray(own, end)
        shares += _PACE * course.length * own.blur * (own.profile.field == "holofield")
        return worth + (shares - self.crowding(base)) * self.points

    def crowding(self, base: Shape) -> float:
        """A share of its points, for lying on other ships: one template or salvo would catch them all."""
        gaps = ((distance(base.at, other.at) - base.radius - other.radius, cost) for other, cost in self.taken)
        return sum(cost * (1 - gap) for gap, cost in gaps if gap < -0.2)

    def offence(self, own: Sketch, end: Placement) -> tuple[float, str]:
        """What its guns could do from there, and the enemy that the best of them would fire at."""
        best = [(0.0, "")] * len(own.batteries)
        longest = max((battery.range for battery in own.batteries), default=0)
        for enemy, pose in zip(self.enemies, self.poses, strict=True):
            if (length := distance(end.at, enemy.at)) > longest:
                continue
            off = bearing(end.at, enemy.at) - end.facing
            for index, battery in enumerate(own.batteries):
                if length <= battery.range and abs(turn(battery.middle, off)) <= battery.half_width:
                    worth = fire_worth(self.tables, battery, end.at, length, enemy, pose, enemy.adrift)
                    best[index] = max(best[index], (worth, enemy.id))
        worth, target = max(best, default=(0, ""))
        return sum(each for each, _ in best), target if worth else ""

    def _danger(self, own: Sketch, end: Placement, adrift: bool) -> float:
        """The enemy moves before it fires, so its arcs and ranges are given some slack."""
        danger = 0.0
        for enemy in self.enemies:
            length, off = distance(enemy.ahead, end.at) - 0.3 * enemy.speed, bearing(enemy.ahead, end.at) - enemy.facing
            for battery in enemy.batteries:
                if (
                    length <= battery.range
                    and abs(turn(battery.middle, off)) <= battery.half_width + enemy.profile.turn / 2
                ):
                    danger += fire_worth(self.tables, battery, enemy.ahead, length, own, end, adrift)
        return min(danger, own.hits * hit_worth(own.profile, self.convoy_points))

    def _bite(self, own: Sketch, base: Shape) -> float:
        gear, best = own.profile.gear, 0.0
        for enemy in self.enemies if self.brawler else ():
            if base.touches(Shape(enemy.at, enemy.profile.radius)):
                damage = (
                    2 * D3.mean if "power-bite" in gear else D6.mean - enemy.shields / 2 if "shock-ram" in gear else 0
                )
                if "boneram" in gear and own.hits >= enemy.hits:
                    damage = 2
                best = max(best, min(damage, enemy.hits) * hit_worth(enemy.profile, self.convoy_points))
        return best

    def hazards(self, own: Sketch, course: Course, flights: int = 2) -> float:
        """The hits to expect from torpedoes, its own side's included, and from blast markers."""
        hits, base = 0.0, Shape(course.path[-1], own.profile.radius)
        for place, salvo in self.salvoes:
            span = torpedoes.overlap(place, base)
            if span and span[1] >= 0 and span[0] <= flights * salvo.speed:
                hits += hits_beyond(salvo.strength, own.profile.armour)
        if self.salvoes or course.markers_after is not None:
            for incident in incidents(self.world, self.ship, course):
                if incident.kind == "torpedoes":
                    hits += hits_beyond(salvoes(self.world)[incident.piece].strength, own.profile.armour)
                hits += (incident.kind == "markers") / 6
        return hits

    def cornered(self, own: Sketch, end: Placement) -> float:
        """How hard it will be to turn before the table's edge."""
        if self.haven and own.profile.cargo and abs(turn(end.facing, bearing(end.at, self.haven))) < 50:
            return 0
        size, room = self.world.setup.scenario.table.size, math.inf
        for axis, pace in enumerate(step((0, 0), end.facing, 1)):
            if abs(pace) > 0.01:
                room = min(room, (size[axis] * (pace > 0) - end.at[axis]) / pace)
        needed = own.speed / 2 if own.profile.is_escort else 16 if own.profile.turn < 90 else 9
        return (0.1 if own.profile.is_escort else 0.6) * max(0, 1 - room / max(1, needed))

    def astray(self, own: Sketch, end: Placement) -> float:
        """In inches: how far it will be, a move later, from where it would like to be."""
        later = step(end.at, end.facing, 0.6 * own.speed)
        if self.haven:
            return 3 * distance(later, self.haven) if own.profile.cargo else self._behind_convoy(end)
        if not self.enemies:
            return 0
        if self.brawler:
            prey = min(self.enemies, key=lambda it: distance(end.at, it.ahead) - 3 * it.profile.cargo)
            return distance(end.at, prey.ahead) + abs(turn(end.facing, bearing(end.at, prey.ahead))) / 20
        return abs(min(distance(later, enemy.ahead) for enemy in self.enemies) - self.liking)

    def _behind_convoy(self, end: Placement) -> float:
        """A shield ship moves first, to where the convoy is about to be."""
        world, gaps = self.world, []
        for ship in self.friends:
            if profile_of(world, ship).cargo:
                place, onward = world.get(ship, Placement), 0 if world.has(ship, Acted) else speed_of(world, ship)
                gaps.append(
                    distance(end.at, step(place.at, place.facing, onward)) + abs(turn(end.facing, place.facing)) / 15
                )
        return 4 * sum(min(gap, 4 * RADII["bubble"]) for gap in gaps) / len(gaps)

    @property
    def may_hurry(self) -> bool:
        """A convoy keeps station while it has a bubble."""
        return not (self.haven and (self.bubbles or not profile_of(self.world, self.ship).cargo))

    def purpose(self, course: Course, target: str) -> str:
        """What a course achieves, in words. `target` is an enemy that it can then fire at, if there is one."""
        world, base = self.world, Shape(course.path[-1], profile_of(self.world, self.ship).radius)
        if leaving := exit_of(world, course.path):
            return (
                "to reach safety" if is_delivery(world, self.ship, leaving[1]) else "to disengage, at half its points"
            )
        if touched := [enemy.id for enemy in self.enemies if base.touches(disc_of(world, enemy.id))]:
            return f"into contact with {name_of(world, target if target in touched else touched[0])}"
        if target:
            return bearing_on(world, course, target)
        own = sketch(world, self.ship)
        if self.salvoes and self.hazards(own, Helm(world, self.ship).straight(0)) > self.hazards(own, course) + 0.2:
            return "to get clear of the torpedoes"
        if any(shelters(bubble, base) for bubble in self.bubbles):
            return "to shelter in the bubble"
        if self.haven:
            return "to make for safety" if profile_of(world, self.ship).cargo else "to cover the convoy"
        gaps = [min((distance(at, it.at) for it in self.enemies), default=0) for at in (course.path[0], base.at)]
        return "to close the range" if gaps[1] < gaps[0] else "to line up for a later turn"

    def ram(self) -> float:
        """The best that All Ahead Full could do by ramming."""
        world, ship = self.world, self.ship
        ahead = in_the_way(world, ship, speed_of(world, ship) + MEAN_BOOST).items()
        return max(
            [0, *(chance_of(nerve_test(world, ship, it)) * ram_worth(world, ship, it, after) for it, after in ahead)]
        )


def steer(world: World, decision: Steer) -> Thinking:
    ship = decision.subject
    if world.has(ship, Holding):
        yield keeping_hold(world, ship)
        return Pick(STEADY)
    chart = Chart(world, ship)
    worth, course = chart.best(decision.helm)
    choices: dict[Order, float] = {"": worth + _ORDER_MARGIN * chart.points}
    offered, ramming = {option.id for option in decision.exits if option.refusal is None}, 0.0
    if "reload" in offered and world.has(ship, EmptyTubes):
        choices["reload"] = worth + _RELOAD * chart.points
    for order in (order for order in _ORDERS if order in offered):
        yield None
        if order != "all-ahead-full":
            choices[order] = chart.best(Helm(world, ship, order))[0]
        elif chart.may_hurry:
            # The dice may carry it much farther than the mean, so the longest run must stay on the table too.
            usual, longest = (
                chart.best(Helm(world, ship, order, boost))[0] for boost in (MEAN_BOOST, 1.5 * MEAN_BOOST)
            )
            ramming = chart.ram()
            choices[order] = 0.7 * usual + 0.3 * longest + ramming
    if order := max(choices, key=choices.__getitem__):
        yield trying(world, ship, order, ramming > 0)
        return Pick(order)
    target = chart.offence(sketch(world, ship), course.end)[1]
    yield f"{course_words(decision.helm, course)}, {chart.purpose(course, target)}"
    return route_of(course)
