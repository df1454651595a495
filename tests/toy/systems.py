"""The toy's turn."""

from game.dice.rolls import Check
from game.engine.answers import Pick
from game.engine.components import Clock, Objective, Outcome, Placement, Score, Solid, base_of, name_of
from game.engine.decisions import Allocate, Choose, Option, Select
from game.engine.events import Cue, Note
from game.engine.setup import SIDES
from game.engine.turns import EachOnce, Phase, System, Turns
from game.engine.world import BATTLE
from tests.toy.decisions import Deploy, Fire, Walk
from tests.toy.robots import Charged, Health, Robot, profile_of, standing


def own(world):
    return standing(world, world.the(Clock).side)


def options(world, robots):
    return [Option(robot, name_of(world, robot), pieces=(robot,)) for robot in robots]


class Deployment(EachOnce):
    name = "deployment"

    def due(self, world):
        return [robot for robot in world.having(Robot) if not world.has(robot, Placement)]

    def run(self, world, robot):
        spot = yield from Deploy(world, robot)
        world.set(robot, Placement(spot.at, spot.facing or 0))
        yield Note("toy.deploy", f"{name_of(world, robot)} deploys", "action")


class Power(EachOnce):
    name = "power"

    def run(self, world, entity):
        side = world.the(Clock).side
        shares = yield from Allocate(side, "Share out 2 shots", options(world, own(world)), 2, {}, rule="toy.power")
        for robot, shots in shares.amounts.items():
            if shots:
                world.set(robot, Charged(shots))


class Movement(System):
    name = "movement"

    def process(self, world):
        ready = [robot for robot in own(world) if not self.has_handled(world, robot)]
        return self.move_one(world, ready) if ready else None

    def move_one(self, world, ready):
        side, exits = world.the(Clock).side, [Option("end", "End phase")]
        pick = yield from Choose(side, "Choose a robot to move", options(world, ready), rule="toy.move", exits=exits)
        if pick.option == "end":
            self.mark_handled(world)
            return
        robot, walk = pick.option, Walk(world, pick.option)
        route = yield from walk
        self.mark_handled(world, robot)
        if not isinstance(route, Pick):
            world.set(robot, walk.end(route))
            glide = Cue("glide", (walk.start.at, *route.points), piece=robot)
            yield Note("toy.move", f"{name_of(world, robot)} walks", "action", (glide,))


class Shooting(EachOnce):
    name = "shooting"

    def due(self, world):
        return world.having(Charged)

    def run(self, world, robot):
        fire = Fire(world, robot)
        spot = yield from fire
        if isinstance(spot, Pick):
            return
        target, shots = spot.piece, fire.shots(spot)
        text = f"{name_of(world, robot)} fires at {name_of(world, target)}"
        yield Note("toy.fire", text, "action", (Cue("beam", shots[0].line),), by=(robot,))
        for shot in shots:
            world.set(target, (yield from shot(world.get(target, Health))))
        if not world.get(target, Health).hull:
            world.drop(target, Solid)
            blast = Cue("explode", shots[0].line[1:], 3)
            yield Note("toy.damage", f"{name_of(world, target)} is wrecked", "kill", (blast,))


class Mending(EachOnce):
    name = "mending"

    def run(self, world, entity):
        side = world.the(Clock).side
        hurt = [robot for robot in own(world) if world.get(robot, Health).shields < profile_of(world, robot).shields]
        picks = yield from Select(side, "Select a robot to mend", options(world, hurt), 0, 1, rule="toy.mend")
        for robot in picks.options:
            if (yield from Check("Mend", "toy.mend", 4)):
                health = world.get(robot, Health)
                world.set(robot, Health(health.shields + 1, health.hull))
                yield Note("toy.mend", f"{name_of(world, robot)} raises a shield", "repair")


class Scoring(EachOnce):
    name = "scoring"

    def run(self, world, entity):
        points = list(world.the(Score).points)
        for goal, objective in world.each(Objective):
            near = [s for s in SIDES if any(base_of(world, it).touches(objective.area) for it in standing(world, s))]
            world.set(goal, Objective(objective.name, objective.area, near[0] if len(near) == 1 else None))
            if len(near) == 1:
                points[near[0]] += 1
        world.set(BATTLE, Score(tuple(points)))
        if world.the(Clock).round == world.setup.scenario.rounds:
            yield from end(world, None if points[0] == points[1] else points.index(max(points)), "Time is up")


class LastStanding(System):
    name = "last-standing"

    def process(self, world):
        beaten = [side for side in SIDES if world.the(Clock).round and not standing(world, side)]
        return end(world, 1 - beaten[0], "No enemy is left standing") if beaten else None


def end(world, winner, reason):
    world.set(BATTLE, Outcome(winner, reason))
    yield Note("toy.victory", reason, "phase")


TURNS = Turns(
    rule="toy.turns",
    opening=(Phase("deploy", "Deploy", (Deployment(),)),),
    phases=(
        Phase("move", "Move", (Power(), Movement())),
        Phase("fire", "Fire", (Shooting(),)),
        Phase("mend", "Mend", (Mending(),)),
    ),
    closing=(Phase("score", "Score", (Scoring(),)),),
    interrupts=(LastStanding(),),
)
