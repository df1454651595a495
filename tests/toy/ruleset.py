"""The toy as the engine, the window and the commands see it."""

from typing import ClassVar

from game.bots.search import first_legal
from game.content.errors import unknown
from game.dice.odds import work_out
from game.engine.components import Footprint, Group, Member, Name, Placement, Side, Solid, groups_of, name_of, side_of
from game.engine.hooks.odds import OddsReport
from game.engine.ruleset import RuleSet
from game.engine.setup import Problem, Switch, Unit
from game.engine.views import Card, Gauge, Line, PieceView, RosterEntry, Sprite
from game.geometry.plane import bearing, step
from tests.toy.decisions import Walk
from tests.toy.robots import SIGHTS, Health, Mission, Profiles, Robot, Shot, profile_of, standing
from tests.toy.systems import TURNS

SMALL_GAME = Switch("small-game", "One robot a side", "toy.elite")


def charge(world, decision, stream):
    """Walks at the nearest enemy, and otherwise takes any answer but an exit."""
    if isinstance(decision, Walk):
        enemy = world.get(standing(world, 1 - decision.player)[0], Placement).at
        way = bearing(decision.start.at, enemy)
        answers = [decision.plot([step(decision.start.at, way, 5)], way, {})]
    else:
        answers = sorted(decision.ideas(), key=lambda _: stream.random())
    return (yield from first_legal(decision, answers))


ROBOT_POINTS = 100


class Toy(RuleSet):
    id = "toy"
    title = "Toy robots"
    length_unit = "in"
    turns = TURNS
    unit_schema = Unit
    mission_schema = Mission
    profiles_schema = Profiles
    terrain_heights: ClassVar = {"building": 8, "bunker": 3}
    switches = (SMALL_GAME,)
    coverage = SIGHTS
    tactics: ClassVar = {"baseline": charge, "normal": charge}

    def muster(self, world, side, units):
        for number, unit in enumerate(units):
            robot, profile = f"robot.{side}.{number}", world.setup.profiles.robots[unit.profile]
            world.set(robot, Name(unit.name), Side(side), Group((robot,)), Member(robot), Solid())
            world.set(robot, Robot(unit.profile, unit.facing), Health(profile.shields, profile.hull))
            world.set(robot, Footprint(profile.base, profile.height))
            if unit.at:
                world.set(robot, Placement(unit.at, unit.facing))

    def problems(self, setup):
        for side, army in enumerate(setup.scenario.armies):
            if SMALL_GAME.on(setup) and len(army.units) > 1:
                yield Problem(("armies", side, "units"), "a small game has one robot a side", "toy.elite")
            for number, unit in enumerate(army.units):
                if unit.profile not in setup.profiles.robots:
                    cause = unknown("robot", unit.profile, setup.profiles.robots)
                    yield Problem(("armies", side, "units", number, "profile"), cause)

    def pieces(self, world):
        views = [self._piece(world, robot) for robot in world.having(Robot, Placement)]
        return sorted(views, key=lambda view: not view.wreck)

    def roster(self, world, side):
        hulls = {it: world.get(it, Health).hull / profile_of(world, it).hull for it in groups_of(world, side)}
        return [
            RosterEntry(it, name_of(world, it), "" if hull else "Wrecked", hull, ROBOT_POINTS)
            for it, hull in hulls.items()
        ]

    def card(self, world, group):
        profile, health = profile_of(world, group), world.get(group, Health)
        return Card(
            title=name_of(world, group),
            subtitle=world.get(group, Robot).profile.title(),
            side=side_of(world, group),
            original=True,
            stats=(Line("Move", f'{profile.move:g}"', "toy.move"),),
            gauges=(
                Gauge("Shields", _shields(profile, health), f"{health.shields}/{profile.shields}", mood="shield"),
                Gauge("Hull", (health.hull / profile.hull,), f"{health.hull}/{profile.hull}", mood="damage"),
            ),
            weapons=(Line("Cannon", f'{profile.range:g}" {profile.damage}', "toy.fire"),),
        )

    def odds(self, profiles, query):
        if query.target.get("id") not in profiles.robots:
            raise ValueError(unknown("robot", query.target.get("id", ""), profiles.robots))
        target = profiles.robots[query.target["id"]]
        shots = [Shot(query.weapon.get("damage", "1"), query.modifier > 0)] * int(query.weapon.get("shots", 1))
        odds = work_out(Health(target.shields, target.hull), shots)
        return OddsReport(odds.exact, {"shields_down": odds.of(lambda after: str(target.shields - after.shields))})

    def _piece(self, world, robot):
        profile, health, placement = profile_of(world, robot), world.get(robot, Health), world.get(robot, Placement)
        size = profile.base * 0.6
        alive = Sprite(f"{profile.art}-legs", size), Sprite(f"{profile.art}-torso", size, twists=True)
        return PieceView(
            id=robot,
            group=robot if health.hull else "",
            side=side_of(world, robot),
            label=name_of(world, robot),
            at=placement.at,
            facing=placement.facing,
            footprint=world.get(robot, Footprint),
            sprites=alive if health.hull else (Sprite("wreck-titan", size),),
            shields=_shields(profile, health) if health.hull else (),
            scorch=1 - health.hull / profile.hull,
            wreck=not health.hull,
        )


def _shields(profile, health):
    return tuple(float(number < health.shields) for number in range(profile.shields))
