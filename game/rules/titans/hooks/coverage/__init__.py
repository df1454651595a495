"""This rule set's answers to the coverage table's questions."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from game.dice.rolls import Rolls
from game.engine.components import Placement, Terrain, base_of, group_of, name_of, solid_bases
from game.engine.decisions import Refusal
from game.engine.hooks.coverage import Aim, Attack, Caught, Coverage, Gun, Knob, Landing, Move, Stance, Stock
from game.engine.world import World
from game.geometry.grids import Floats, distances, gaps
from game.geometry.shapes import Shape
from game.geometry.sight import Obstacle
from game.geometry.templates import Template
from game.rules.common.scatter import ARTILLERY_DIE
from game.rules.titans.components import Trooper, Waist
from game.rules.titans.deployment import ClearTable
from game.rules.titans.hooks.coverage import attacks, moves, stock
from game.rules.titans.impairments import out_of_action
from game.rules.titans.models import codex, standing
from game.rules.titans.room import in_the_way
from game.rules.titans.shooting.barrels import Barrel, barrels, broken_down
from game.rules.titans.shooting.volleys import firing_order
from game.rules.titans.sight import obstacles

_BEHIND_WALL = 1.5


class TitansCoverage(Coverage):
    def guns(self, world: World, piece: str) -> Sequence[Gun]:
        return [_gun(world, barrel) for barrel in _working(world, piece)]

    def obstacles(self, world: World, piece: str) -> Sequence[Obstacle]:
        return obstacles(world, piece)

    def volley(self, world: World, piece: str, target: str) -> Sequence[Gun]:
        guns = [barrel for model in standing(world, group_of(world, piece)) for barrel in _working(world, model)]
        return [_gun(world, barrel) for barrel in firing_order(world, guns, target)]

    def attack(self, world: World, guns: Sequence[Gun], aim: Aim) -> Attack | Refusal:
        return attacks.attack(world, guns, aim)

    def aims(self, world: World, gun: Gun) -> Iterator[Aim]:
        """A marker is always centred on a model. Against a Titan, a location may be picked."""
        for aim in super().aims(world, gun):
            yield aim
            if not (gun.template and gun.template.length):
                yield from (Aim(aim.piece, part) for part in attacks.parts_to_aim_at(world, aim.piece))

    def templates(self, world: World) -> Sequence[Template]:
        found = {weapon.template for weapon in codex(world).weapons.values() if weapon.template}
        return sorted(found, key=lambda template: (template.length, template.radius))

    def landing(self, world: World, gun: Gun, aim: Aim) -> Callable[[], Rolls[Landing]] | Refusal:
        return attacks.landing(world, gun, aim)

    def caught(self, world: World, piece: str, shapes: Sequence[Shape], aim: Aim | None) -> Caught:
        over = filter(base_of(world, piece).touches, shapes)
        return max((attacks.caught(world, piece, shape, aim) for shape in over), key=lambda caught: caught.chance)

    def situations(self, world: World, gun: Gun, target: str, xs: Floats, ys: Floats) -> Iterator[Any]:
        ranges = gaps(gun.zone.base, base_of(world, target), xs, ys)
        yield ranges // attacks.RANGE_STEP
        if gun.template:
            yield np.minimum(ranges / 2, max(ARTILLERY_DIE)).round()
        for _, terrain in world.each(Terrain) if world.has(target, Trooper) else ():
            if terrain.kind == "wall":
                yield distances(terrain.shape, xs, ys) <= _BEHIND_WALL

    def reach(self, world: World, piece: str) -> Sequence[Move]:
        return moves.moves(world, piece)

    def stances(self, world: World, piece: str, move: Move, end: Placement) -> Iterable[Stance]:
        return moves.stances(world, piece, move, end)

    def stock(self, world: World) -> Sequence[Stock]:
        return list(stock.stock(world))

    def knobs(self, world: World, piece: str) -> Sequence[Knob]:
        return list(stock.knobs(world, piece))

    def adjust(self, world: World, piece: str, knob: str, option: str) -> None:
        stock.adjust(world, piece, knob, option)

    def twist(self, world: World, piece: str, angle: float) -> bool:
        if world.has(piece, Waist):
            world.set(piece, Waist(angle))
        return world.has(piece, Waist)

    def objection(self, world: World, piece: str) -> str:
        barrier = in_the_way(world, piece, base_of(world, piece), solid_bases(world))
        return f"{name_of(world, piece)} cannot stand in {barrier.name}" if barrier else ""

    def make_ready(self, world: World) -> None:
        ClearTable().mark_handled(world)


def _working(world: World, piece: str) -> list[Barrel]:
    return [barrel for barrel in barrels(world, piece) if not out_of_action(world, piece, barrel.armed)]


def _gun(world: World, barrel: Barrel) -> Gun:
    waiting = broken_down(world, barrel)
    return Gun(
        barrel.piece,
        barrel.battery,
        barrel.label,
        barrel.zone,
        barrel.weapon.template,
        idle=waiting.text if waiting else "",
        mount=barrel.armed.mount.id,
    )
