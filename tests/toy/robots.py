"""The toy's profiles, components and shooting."""

from typing import Annotated, ClassVar

from msgspec import Meta, Struct

from game.dice.expressions import parse
from game.dice.rolls import Check, Modifier, Total
from game.engine.components import Footprint, Placement, Side, Terrain, base_of, name_of, side_of, solid_bases
from game.engine.decisions import Refusal
from game.engine.events import Cue, Note
from game.engine.hooks.coverage import Attack, Coverage, Gun, Harm, Move, Stock
from game.engine.hooks.coverage import Shot as Step
from game.engine.setup import Record, Unit
from game.engine.world import Component
from game.geometry.arcs import FireZone
from game.geometry.reach import Gait, Mover
from game.geometry.routes import Barrier, Ground
from game.geometry.sight import Obstacle


class Profile(Record, frozen=True, kw_only=True):
    art: str
    base: float
    height: float
    move: float
    range: float
    hull: Annotated[int, Meta(ge=1)]
    shields: int
    damage: str


class Profiles(Record, frozen=True, kw_only=True):
    robots: dict[str, Profile]


class Mission(Record, frozen=True, kw_only=True):
    pass


class Robot(Component, frozen=True, tag="toy.robot"):
    profile: str
    facing: float = 0  # as the scenario gives it, for deployment


class Health(Component, frozen=True, tag="toy.health"):
    shields: int
    hull: int


class Charged(Component, frozen=True, tag="toy.charged"):
    lasts: ClassVar = "turn"
    shots: int


class Shot(Struct, frozen=True):
    damage: str
    aimed: bool
    line: tuple = ((0, 0), (0, 0))

    @property
    def need(self):
        return 3 if self.aimed else 4

    def __call__(self, health):
        if not health.hull:
            return health
        modifiers = (Modifier("Aimed", 1, "toy.aim"),) if self.aimed else ()
        if not (yield from Check("To hit", "toy.fire", self.need, modifiers=modifiers)):
            return health
        if health.shields:
            yield Note("toy.shields", "A shield falls", "shield", (Cue("shield", self.line[1:], 2),))
            return Health(health.shields - 1, health.hull)
        damage = yield from Total("Damage", "toy.damage", parse("1" if self.aimed else self.damage))
        yield Note("toy.damage", f"{damage} damage", "damage", (Cue("hit", self.line[1:], 1),))
        return Health(0, max(0, health.hull - damage))


class Sights(Coverage):
    def guns(self, world, piece):
        if not world.has(piece, Placement) or not world.get(piece, Health).hull:
            return []
        at, profile = world.get(piece, Placement), profile_of(world, piece)
        zone = FireZone(base_of(world, piece), at.at, profile.height, at.facing, 180, profile.range)
        return [Gun(piece, "cannon", "Cannon", zone)]

    def obstacles(self, world, piece):
        return [Obstacle(entity, it.name, it.shape, it.height) for entity, it in world.each(Terrain)]

    def models(self, world):
        return [*standing(world, 0), *standing(world, 1)]

    def attack(self, world, guns, aim):
        if side_of(world, aim.piece) == side_of(world, guns[0].piece):
            return Refusal("toy.fire", "Pick an enemy robot.")
        if fault := verdict(world, guns[0].piece, aim.piece).fault:
            return Refusal("toy.fire", f"The target is {fault}.")
        start = world.get(aim.piece, Health)

        def harm(after):
            damage, shields = start.hull - after.hull, start.shields - after.shields
            return {aim.piece: Harm(damage, not after.hull, shields, shields, damage + shields)}

        return Attack(
            start=start,
            shots=tuple(Step(gun.name, Shot(profile_of(world, gun.piece).damage, aimed=False)) for gun in guns),
            harm=harm,
            outcomes=(("No effect", "plain"), ("Shields hit", "shield"), ("Damaged", "damage"), ("Wrecked", "kill")),
            outcome=lambda after: (after != start) + (after.hull < start.hull) + (not after.hull),
        )

    def reach(self, world, piece):
        mover = Mover(ground_for(world, piece), world.get(piece, Placement).at)
        lengths = {"Stand still": 0, "Walk": profile_of(world, piece).move}
        return [Move(name, "toy.move", mover, Gait(length)) for name, length in lengths.items()]

    def stock(self, world):
        return [Stock(name, "Robots", Unit(profile=name, name=name.title())) for name in world.setup.profiles.robots]


SIGHTS = Sights()


def profile_of(world, robot):
    return world.setup.profiles.robots[world.get(robot, Robot).profile]


def standing(world, side):
    robots = world.having(Robot, Side, Placement)
    return [robot for robot in robots if side_of(world, robot) == side and world.get(robot, Health).hull]


def ground_for(world, robot):
    barriers = [Barrier(entity, it.name, it.shape) for entity, it in world.each(Terrain)]
    barriers += [Barrier(it, name_of(world, it), base) for it, base in solid_bases(world).items() if it != robot]
    return Ground(world.setup.scenario.table.size, barriers, world.get(robot, Footprint).width / 2)


def verdict(world, robot, target):
    zone = SIGHTS.guns(world, robot)[0].zone
    return zone.judge(base_of(world, target), world.get(target, Footprint).height, SIGHTS.obstacles(world, robot))
