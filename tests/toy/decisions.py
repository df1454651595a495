"""The toy's decisions on the board."""

from game.dice.odds import estimate
from game.engine.answers import Route, Spot
from game.engine.components import Placement, base_of, name_of, side_of
from game.engine.decisions import Dial, Option, Path, Place, Refusal
from game.engine.overlays import Area, Ghost, Outline, Tag, Trail
from game.engine.views import Bar, Chart, Forecast, Line, Preview
from game.geometry.plane import TOLERANCE, bearing, path_length, shortened, step
from game.geometry.shapes import Shape, rectangle
from tests.toy.robots import SIGHTS, Charged, Health, Robot, Shot, ground_for, profile_of, standing, verdict


class OnBoard:
    def __init__(self, world, robot, verb, **common):
        super().__init__(side_of(world, robot), f"{verb} {name_of(world, robot)}", subject=robot, **common)
        self.world = world
        self.profile = profile_of(world, robot)
        self.ground = ground_for(world, robot)


class Deploy(OnBoard, Place):
    mode = "position"

    def __init__(self, world, robot):
        super().__init__(world, robot, "Deploy", rule="toy.deploy", hint="Click in your zone.")
        left, top, right, bottom = world.setup.scenario.armies[self.player].zone
        self.zone = rectangle(((left + right) / 2, (top + bottom) / 2), right - left, bottom - top)

    def aim(self, cursor, piece, facing, settings):
        return Spot(cursor, self.world.get(self.subject, Robot).facing if facing is None else facing)

    def guides(self, settings):
        return (Area("reach", self.zone.polygon),)

    def ideas(self):
        left, top, right, bottom = self.zone.bounds()
        return [self.aim(((left + right) / 2, top + (bottom - top) * n / 8), None, None, {}) for n in range(1, 8)]

    def refuse(self, answer):
        if answer.at is None or not self.zone.covers(Shape(answer.at, self.profile.base / 2)):
            return Refusal("toy.deploy", "It must stand wholly in its zone.", (Outline("fault", self.zone),))
        if barrier := self.ground.blocker((answer.at, answer.at)):
            return Refusal("toy.deploy", f"{barrier.name} is in the way.", (Outline("fault", barrier.shape),))
        return None

    def foresee(self, answer):
        return Preview(overlays=(Ghost(self.subject, answer.at, answer.facing or 0),) if answer.at else ())


class Walk(OnBoard, Path):
    def __init__(self, world, robot):
        exits = [Option("stay", "Stand still")]
        super().__init__(world, robot, "Move", rule="toy.move", hint="Click where it should go.", exits=exits)
        self.start = world.get(robot, Placement)

    def plot(self, waypoints, facing, settings):
        path = (self.start.at,)
        for point in waypoints:
            path += (self.ground.route(path[-1], point) or (path[-1], point))[1:]
        return Route(self.ground.clear_part(shortened(path, self.profile.move))[1:], facing)

    def end(self, answer):
        path = (self.start.at, *answer.points)
        heading = bearing(*path[-2:]) if answer.points else self.start.facing
        return Placement(path[-1], heading if answer.facing is None else answer.facing)

    def guides(self, settings):
        return (Outline("reach", Shape(self.start.at, self.profile.move)),)

    def ideas(self):
        return [self.plot([step(self.start.at, way, self.profile.move)], None, {}) for way in range(0, 360, 45)]

    def refuse(self, answer):
        path = (self.start.at, *answer.points)
        if path_length(path) > self.profile.move + TOLERANCE:
            return Refusal("toy.move", f'It can walk only {self.profile.move:g}".')
        if barrier := self.ground.blocker(path):
            return Refusal("toy.move", f"{barrier.name} is in the way.", (Outline("fault", barrier.shape),))
        return None if self.ground.is_clear(path) else Refusal("toy.move", "It must stay on the table.")

    def foresee(self, answer):
        path, end = (self.start.at, *answer.points), self.end(answer)
        length = f'{path_length(path):.1f}"'
        overlays = Trail("route", path), Ghost(self.subject, end.at, end.facing), Tag("route", end.at, length)
        return Preview(title="Walk", lines=(Line("Distance", length, "toy.move"),), overlays=overlays)


class Fire(OnBoard, Place):
    def __init__(self, world, robot):
        dial = Dial("mode", "Mode", (Option("rapid", "Rapid"), Option("aimed", "Aimed", "+1 to hit, 1 damage")))
        exits = [Option("hold", "Hold fire")]
        super().__init__(world, robot, "Fire with", rule="toy.fire", hint="Click an enemy.", exits=exits, dials=[dial])
        self.enemies = standing(world, 1 - self.player)

    def shots(self, answer):
        line = base_of(self.world, self.subject).at, base_of(self.world, answer.piece).at
        shot = Shot(self.profile.damage, self.setting(answer.settings, "mode") == "aimed", line)
        return (shot,) * self.world.get(self.subject, Charged).shots

    def aim(self, cursor, piece, facing, settings):
        return Spot(piece=piece, settings=settings) if piece in self.enemies else None

    def guides(self, settings):
        zone, obstacles = SIGHTS.guns(self.world, self.subject)[0].zone, SIGHTS.obstacles(self.world, self.subject)
        return Area("arc", zone.visible(4, obstacles)), *(Area("dead", dead) for _, dead in zone.shadows(4, obstacles))

    def ideas(self):
        return [Spot(piece=enemy, settings={"mode": mode}) for enemy in self.enemies for mode in ("rapid", "aimed")]

    def refuse(self, answer):
        if answer.piece not in self.enemies:
            return Refusal("toy.fire", "Pick an enemy robot.")
        if fault := verdict(self.world, self.subject, answer.piece).fault:
            return Refusal(
                "toy.fire", f"The target is {fault}.", (Outline("fault", base_of(self.world, answer.piece)),)
            )
        return None

    def foresee(self, answer):
        if answer.piece not in self.enemies:
            return Preview()
        health, shots = self.world.get(answer.piece, Health), self.shots(answer)
        return Preview(
            title=f"Cannon at {name_of(self.world, answer.piece)}",
            lines=(Line("Base", "4+", "toy.fire"), *([Line("Aimed", "+1", "toy.aim")] if shots[0].aimed else [])),
            total=Line("To hit", f"{shots[0].need}+", "toy.fire"),
            forecast=Forecast((health, shots), lambda: _charts(health, shots)),
            target=answer.piece,
            overlays=(Trail("sight", shots[0].line),),
        )


def _charts(health, shots):
    def result(after):
        if after.hull < health.hull:
            return ("Damaged", "damage") if after.hull else ("Wrecked", "kill")
        return ("Shields hit", "shield") if after != health else ("No effect", "plain")

    for odds in estimate(health, shots):
        bars = odds and tuple(Bar(label, chance, mood) for (label, mood), chance in odds.of(result).items())
        yield odds and Chart(bars, odds.exact, odds.final)
