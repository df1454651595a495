"""The referee's view of one move by a Titan, a vehicle or a walker."""

import math
from collections.abc import Sequence
from itertools import pairwise

from msgspec import Struct

from game.engine.components import Footprint, Placement, Terrain, base_of, name_of, side_of, table_size
from game.engine.decisions import Refusal
from game.engine.overlays import Outline, Tag, Trail
from game.engine.world import World, traced
from game.geometry.formations import Walk
from game.geometry.plane import TOLERANCE, Point, distance, path_length, shortened, turn
from game.geometry.routes import Barrier, Ground
from game.geometry.shapes import Shape
from game.rules.common.wording import counted, inches
from game.rules.titans.components import Band, Motion, Titan, Trooper
from game.rules.titans.contact import CONTACT, foes, pinners, titan_foes
from game.rules.titans.impairments import slowest_effect, top_speed
from game.rules.titans.models import bases_near, profile_of
from game.rules.titans.movement.speeds import (
    TURN,
    Gear,
    gear_for,
    gears,
    headings,
    is_locked,
    open_gears,
    speed_rule,
    turns_lost,
    turns_used,
)
from game.rules.titans.profiles import VehicleProfile
from game.rules.titans.room import in_the_way, solids_near
from game.rules.titans.terrain import passage, terrain_for, why_closed

FORWARD, CHARGE, REVERSE = "forward", "charge", "reverse"
STOMP_COST = 3
COLLIDE = "titans.base.terrain"


class Course(Struct, frozen=True):
    """A legal move. `trodden` are the enemies that a Titan passes over, of whom it can pay to stomp `stomps`."""

    path: Walk
    facing: float
    length: float
    turns: int
    gear: Gear
    slowed_by: tuple[Barrier, ...]
    trodden: tuple[str, ...]
    stomps: int
    charged: tuple[str, ...]


@traced
def _troopers(world: World) -> frozenset[str]:
    return frozenset(world.having(Trooper))


class Helm:
    """One piece's limits for this move, in one mode, and the ground that it finds."""

    def __init__(self, world: World, piece: str, mode: str) -> None:
        self.world, self.piece, self.mode = world, piece, mode
        self.name, self.rule = name_of(world, piece), speed_rule(world, piece)
        self.start, self.footprint = world.get(piece, Placement), world.get(piece, Footprint)
        self.heading = self.start.facing + (180 if mode == REVERSE else 0)
        self.is_titan = world.has(piece, Titan)
        self.listed = gears(world, piece)
        self.open = open_gears(world, piece, mode == CHARGE)
        if mode == REVERSE:
            self.open = [gear for gear in self.open if gear.band <= Band.SLOW]
        self.pinned_by = pinners(world, piece)
        # Twice its length allows for its own base at the end of the move, and for what that touches.
        reach = max(gear.cap for gear in (*self.listed, *self.open)) + 2 * max(
            self.footprint.width, self.footprint.length
        )
        self._troopers = _troopers(world)
        self._solids = solids_near(world, self.start.at, reach)
        self.ground = Ground(table_size(world), self._barriers(), self.footprint.width / 2)
        self.slow_ground = terrain_for(world, piece, "slow")
        self.may_stop_short = False  # set when it is boxed in
        self._underfoot = set(filter(self.gives_way, self._solids) if self.is_titan else ())

    def gives_way(self, other: str) -> bool:
        """A Titan may stop on any infantry, and on any enemy that it could stomp: they are moved aside."""
        world = self.world
        if other in self._troopers:
            return True
        return (
            side_of(world, other) != side_of(world, self.piece) and self.mode == FORWARD and not world.has(other, Titan)
        )

    def _barriers(self) -> list[Barrier]:
        world, piece, profile = self.world, self.piece, profile_of(self.world, self.piece)
        reach = self.listed[-1].cap + self.footprint.width
        strides_over = self.is_titan or (isinstance(profile, VehicleProfile) and profile.skimmer)
        barriers = list(terrain_for(world, piece, "impassable"))
        side = side_of(world, piece)
        for other, shape in self._solids.items():
            if other in self._troopers and (strides_over or side_of(world, other) == side):
                continue
            if other != piece and (not strides_over or world.has(other, Titan)):
                if self.is_titan and other in titan_foes(world, piece):
                    # Bases that touch can only part at 90 degrees; the rule lets the larger Titan brush past at 45.
                    gap = math.sin(math.radians(TURN - 1)) * distance(shape.at, self.start.at)
                    shape = Shape(shape.at, gap - self.footprint.width / 2)
                barriers.append(Barrier(other, name_of(world, other), shape))
        return [each for each in barriers if distance(each.shape.at, self.start.at) <= reach + abs(each.shape.radius)]

    def slowed_by(self, path: Walk) -> tuple[Barrier, ...]:
        legs = list(pairwise(path))
        return tuple(slow for slow in self.slow_ground if any(slow.shape.obstructs(a, b, 0.01) for a, b in legs))

    def end_facing(self, path: Walk, facing: float | None) -> float:
        if facing is not None:
            return facing
        return turn(0, [self.heading, *headings(path)][-1] - self.heading + self.start.facing)

    def judge(self, path: Walk, facing: float | None) -> Course | Refusal:
        facing = self.end_facing(path, facing)
        length, turns = path_length(path), turns_used(self.heading, path, facing + self.heading - self.start.facing)
        base, slowed = self.footprint.placed(path[-1], facing), self.slowed_by(path)
        gear = self._held(path, length, turns) or self.gear(path, length, turns, slowed)
        if isinstance(gear, Refusal):
            return gear
        moves = length > TOLERANCE or turns
        if moves and (refusal := self._obstruction(path, base)):
            return refusal
        enemies = self._enemies_within(length + base.radius + CONTACT + TOLERANCE, path[0])
        touched = tuple(enemy for enemy, shape in enemies.items() if base.within(shape, CONTACT))
        if self.mode == CHARGE:
            # Those under its base will be moved aside, and those it touches already need no charging.
            old = foes(self.world, self.piece)
            touched = tuple(enemy for enemy in touched if enemy not in old and not base.overlaps(enemies[enemy]))
        if refusal := self._contact(touched, length):
            return refusal
        trodden = self._trodden(path) if self.is_titan and self.mode == FORWARD else ()
        stomps = len(trodden)
        while stomps and isinstance(self.gear(path, length + STOMP_COST * stomps, turns, slowed), Refusal):
            stomps -= 1
        return Course(path, facing, length, turns, gear, slowed, trodden, stomps, touched * (self.mode == CHARGE))

    def gear(self, path: Walk, length: float, turns: int, slowed: Sequence[Barrier]) -> Gear | Refusal:
        """The band that a move of this length is made in."""
        gear, now = gear_for(self.listed, length), self.listed[self.world.get(self.piece, Motion).band]
        top = self.open[-1]
        if gear is None or gear.band > top.band:
            return self._too_far(path, length, top, now)
        if gear.band < self.open[0].band and not self.may_stop_short:
            least = f"move more than {inches(self.open[0].above)}" if self.open[0].above else "keep moving"
            return Refusal(self.rule, f"{self.name} is at {now.name} and slows one band a turn: it must {least}.")
        if slowed and gear.band > Band.SLOW:
            terrain = self.world.get(slowed[0].id, Terrain)
            text = f"{self.name} crosses {slowed[0].name} only at Slow speed: {inches(self.listed[Band.SLOW].cap)}."
            return Refusal(passage(profile_of(self.world, self.piece), terrain)[1], text, _blame(slowed[0]))
        if turns > gear.turns:
            return self._too_many_turns(path, turns, gear)
        return gear

    def _too_many_turns(self, path: Walk, turns: int, gear: Gear) -> Refusal:
        rule, when = "titans.move.turns" if self.is_titan else self.rule, f"at {gear.name}"
        if turns_lost(self.world, self.piece) and (gear.band <= Band.SLOW or gear.turns < 2) and gear.band < Band.FAST:
            rule, when = "titans.damage.effects", "with its damaged legs"
        elif gear.band <= Band.SLOW:
            rule, when = "titans.move.no-slow", "as it has no Slow speed"
        text = f"That takes {counted(turns, 'turn')} of up to 45°, and {self.name} may make {gear.turns} {when}."
        return Refusal(rule, text, (Tag("fault", path[-1], counted(turns, "turn")),))

    def _too_far(self, path: Walk, length: float, top: Gear, now: Gear) -> Refusal:
        if top.band == self.listed[-1].band:
            why, rule = "that is its top speed", self.rule
            if self.mode == CHARGE:
                why, rule = "a charge is not doubled", "titans.move.charge"
            elif self.is_titan and top.band < Band.FAST:
                why, rule = "it has no Fast speed", "titans.move.no-fast"
        elif top.band == top_speed(self.world, self.piece):
            why, rule = slowest_effect(self.world, self.piece).lower(), "titans.damage.effects"
        elif self.mode == REVERSE:
            why, rule = "it reverses only at Slow speed", "titans.move.reverse"
        else:
            was = f"at {now.name}" if now.cap else "halted"
            why, rule = f"it was {was}, and gains one band a turn", self.rule
        marks = (
            Trail("fault", (shortened(path, top.cap)[-1], path[-1])),
            Tag("fault", path[-1], f"{inches(length - top.cap)} too far"),
        )
        return Refusal(rule, f"{self.name} can move {inches(top.cap)}, not {inches(length)}: {why}.", marks)

    def _held(self, path: Walk, length: float, turns: int) -> Refusal | None:
        world, moves = self.world, length > TOLERANCE
        if (moves or turns) and is_locked(world, self.piece):
            return Refusal("titans.waist.locked", f"{self.name} cannot move while twisted over 45° from its legs.")
        if (moves or turns) and top_speed(world, self.piece) == Band.HALTED:
            return Refusal(
                "titans.damage.effects", f"{self.name} cannot move: {slowest_effect(world, self.piece).lower()}."
            )
        if moves and self.pinned_by:
            text = f"{self.name} is pinned by {name_of(world, self.pinned_by[0])}, and can only turn on the spot."
            return Refusal("titans.melee.pinning", text)
        leaves = moves and self.is_titan and titan_foes(world, self.piece)
        if leaves and abs(turn(self.heading, [*headings(path), self.heading][0])) < TURN - 1:
            return Refusal("titans.melee.pinning", f"To leave combat, {self.name} must first turn 45°.")
        return None

    def _obstruction(self, path: Walk, base: Shape) -> Refusal | None:
        world = self.world
        if not (base.inside(self.ground.size) and all(map(self.ground.on_table, path))):
            return Refusal(COLLIDE, f"{self.name} cannot leave the table.", (Outline("fault", base),))
        barrier = self.ground.blocker(path) or in_the_way(world, self.piece, base, self._underfoot, self._solids)
        if barrier is None:
            return None
        if terrain := world.find(barrier.id, Terrain):
            profile = profile_of(world, self.piece)
            return Refusal(
                passage(profile, terrain)[1], f"{self.name} {why_closed(profile, terrain)}.", _blame(barrier)
            )
        rule = "titans.melee.pinning" if barrier.id in titan_foes(world, self.piece) else COLLIDE
        return Refusal(rule, f"{barrier.name} is in the way.", (Outline("fault", base_of(world, barrier.id)),))

    def _contact(self, touched: Sequence[str], length: float) -> Refusal | None:
        rule = "titans.move.charge"
        if self.mode == CHARGE:
            if touched and length > TOLERANCE:
                return None
            return Refusal(rule, "A charge must end touching an enemy that it does not touch already.")
        solid = [enemy for enemy in touched if enemy not in self._underfoot]
        if solid and length > TOLERANCE:
            text = f"Only a charge may end touching {name_of(self.world, solid[0])}."
            return Refusal(rule, text, (Outline("fault", base_of(self.world, solid[0])),))
        return None

    def _enemies_within(self, reach: float, at: Point) -> dict[str, Shape]:
        """And perhaps some of their comrades."""
        return bases_near(self.world, 1 - side_of(self.world, self.piece), Shape(at, 0), reach)

    def _trodden(self, path: Walk) -> tuple[str, ...]:
        """Machines first, then in the order met."""
        world, radius, legs = self.world, self.footprint.width / 2, list(pairwise(path))
        enemies = self._enemies_within(path_length(path) + radius, path[0])
        under = (
            enemy
            for enemy, shape in enemies.items()
            if not world.has(enemy, Titan) and any(shape.obstructs(start, end, radius) for start, end in legs)
        )
        return tuple(sorted(under, key=lambda e: (world.has(e, Trooper), distance(enemies[e].at, path[0]))))


def _blame(barrier: Barrier) -> tuple[Outline]:
    return (Outline("fault", barrier.shape),)
