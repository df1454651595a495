"""Morale tests, pinning, falling back and regrouping."""

from collections.abc import Iterable

from game.dice.rolls import Against, Modifier, Total
from game.engine.components import Group, active_side, name_of, side_of
from game.engine.decisions import Steps
from game.engine.events import Note
from game.engine.turns import EachOnce, Procedure
from game.engine.world import World
from game.geometry.formations import find_way
from game.geometry.plane import path_length, shortened, step
from game.geometry.shapes import Shape
from game.rules.common.wording import inches
from game.rules.siege.components import DEFENDER, Fleeing, Losses, Moved, NoCharge, Post, Section
from game.rules.siege.damage.harm import OUTRIGHT, deduct
from game.rules.siege.damage.wounds import TWO_D6
from game.rules.siege.fortress.layout import area, face, first_wall, in_fortress
from game.rules.siege.models import Body, afflict, bodies, is_locked, living, model_of, unlock
from game.rules.siege.movement.courses import brave_ground
from game.rules.siege.movement.marching import shift
from game.rules.siege.movement.placing import forward
from game.rules.siege.movement.room import going, lift, put, squeeze_in, walk_to
from game.rules.siege.movement.walks import follow

MORALE, FEARLESS = "siege.base.morale", "siege.fearless"
REGROUPING_MOVE = 3


def is_fearless(world: World, body: Body) -> bool:
    if body.kind != "infantry" or (body.side == DEFENDER and in_fortress(world, body)):
        return True
    return any("fearless" in model_of(world, piece).rules for piece in body.bases)


def holds_nerve(world: World, body: Body, label: str = "Morale", penalty: Modifier | None = None) -> Steps[bool]:
    name = name_of(world, body.group)
    if is_fearless(world, body):
        if body.kind == "infantry":
            garrison = body.side == DEFENDER and in_fortress(world, body)
            yield Note(FEARLESS if garrison else MORALE, f"{name} is fearless, and needs no test", side=body.side)
        return True
    leadership = max(model_of(world, piece).leadership for piece in body.bases) + (penalty.value if penalty else 0)
    modifiers = (penalty,) if penalty else ()
    return (yield from Against(f"{label} of {name}", MORALE, TWO_D6, max(2, leadership), True, modifiers))


def pinning_test(world: World, body: Body) -> Procedure:
    if not (yield from holds_nerve(world, body, "Pinning")):
        afflict(world, body.group, "grounded")
        yield Note(MORALE, f"{name_of(world, body.group)} is pinned, and goes to ground", side=body.side)


def rallies(world: World, body: Body) -> Steps[bool]:
    """The test of a unit that is falling back."""
    remnant = 4 * len(body.bases) < len(world.get(body.group, Group).pieces)
    penalty = Modifier("Under a quarter left: only a double 1", -10, MORALE) if remnant else None
    if not (yield from holds_nerve(world, body, "Regrouping", penalty)):
        return False
    world.drop(body.group, Fleeing)
    yield Note(MORALE, f"{name_of(world, body.group)} regroups", "repair", side=body.side)
    return True


def fall_back(world: World, group: str) -> Procedure:
    """Straight towards its own table edge. It is lost if it gets there."""
    name, side = name_of(world, group), side_of(world, group)
    world.set(group, Fleeing())
    unlock(world, group)
    if post := world.find(group, Post):
        yield from _abandon(world, group, world.get(post.section, Section))
        return
    body, length = bodies(world)[group], (yield from Total(f"{name} falls back", MORALE, TWO_D6))
    heading, size = forward(world, side) + 180, world.setup.scenario.table.size
    leaves = not all(Shape(step(base.at, heading, length), base.radius).inside(size) for base in body.bases.values())
    if leaves and not first_wall(world, body.at, step(body.at, heading, length)):
        yield Note(MORALE, f"{name} flees from the table", side=side)
        yield from deduct(world, body.bases, OUTRIGHT, MORALE)
        return
    room, start = going(world, group, body.at, body.radius + length), body.bases[body.nearest(body.at)].at
    way = shortened(find_way(room.ground, start, [step(start, heading, length + 6)], 2 * length + 12), length)
    walks = follow(room, body.bases, way, length)
    yield Note(MORALE, f"{name} falls back {inches(path_length(way))}", "action", walk_to(world, walks), side=side)
    yield from brave_ground(world, body, walks)


def _abandon(world: World, group: str, section: Section) -> Procedure:
    lift(world, group)
    courtyard = section.shape.grown(6).intersection(area(world).polygon)
    places = squeeze_in(world, group, courtyard, face(section, False, 0.6), section.facing)
    put(world, places)
    yield Note(MORALE, f"{name_of(world, group)} abandons the wall", "action", side=side_of(world, group))
    yield from deduct(world, [piece for piece in living(world, group) if piece not in places], OUTRIGHT, MORALE)


class MoraleTests(EachOnce):
    """At the end of a phase, for each unit that has lost a quarter of its models in it."""

    name = "morale"

    def due(self, world: World) -> Iterable[str]:
        here = bodies(world)
        return [
            group
            for group, losses in world.each(Losses)
            if group in here and 3 * losses.count >= len(here[group].bases) and not is_locked(world, group)
        ]

    def run(self, world: World, entity: str) -> Procedure:
        if world.has(entity, Fleeing) or not (yield from holds_nerve(world, bodies(world)[entity])):
            yield from fall_back(world, entity)


class Regroup(EachOnce):
    """Opens the turn. A unit that regroups makes a short move at once, and then may only fire snap shots."""

    name = "regroup"

    def due(self, world: World) -> Iterable[str]:
        ours = [group for group in world.having(Fleeing) if side_of(world, group) == active_side(world)]
        return [group for group in ours if group in bodies(world)]

    def run(self, world: World, entity: str) -> Procedure:
        world.set(entity, Moved(REGROUPING_MOVE))
        if (yield from rallies(world, bodies(world)[entity])):
            world.set(entity, Moved(REGROUPING_MOVE, "regrouped"), NoCharge(MORALE, "it has just regrouped"))
            yield from shift(world, entity, REGROUPING_MOVE, MORALE, "moves")
        else:
            yield from fall_back(world, entity)
