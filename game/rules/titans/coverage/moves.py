"""A piece's next move, with the limits and the ground that the referee will judge it by."""

from collections.abc import Iterator

from msgspec.structs import replace

from game.engine.components import Placement, base_of, group_of, side_of, solid_bases
from game.engine.coverage import Move, Stance
from game.engine.world import Component, World
from game.geometry.plane import TOLERANCE, distance, turn
from game.geometry.reach import Gait, Mover
from game.geometry.shapes import Shape
from game.rules.titans.components import Band, Fighter, Motion, Trooper, Twisted, Waist
from game.rules.titans.contact import CONTACT, is_engaged
from game.rules.titans.impairments import effects, top_speed
from game.rules.titans.models import profile_of, squad_profile, standing, twist_of
from game.rules.titans.movement.courses import CHARGE, REVERSE, STOMP_COST, Helm
from game.rules.titans.movement.driving import helm_for, must_move
from game.rules.titans.movement.marching import WALK, March
from game.rules.titans.movement.orders import cannot_charge
from game.rules.titans.movement.speeds import TURN, UNLIMITED, Gear, gear_for, gears, is_locked
from game.rules.titans.movement.waist import MOST_TWIST
from game.rules.titans.room import going
from game.rules.titans.shooting.barrels import barrels
from game.rules.titans.terrain import terrain_for

STAND = "Stand still"


def moves(world: World, piece: str) -> list[Move]:
    return list(_driving(world, piece) if profile_of(world, piece).speeds else _marching(world, piece))


def _driving(world: World, piece: str) -> Iterator[Move]:
    helm = helm_for(world, piece)
    frozen = is_locked(world, piece) or top_speed(world, piece) == Band.HALTED
    if frozen or helm.pinned_by or must_move(helm) is None:
        yield Move(
            STAND, helm.rule, _mover(helm, helm.listed[0]), Gait(0, turns=0) if frozen else _gait(helm.listed[0])
        )
    if frozen or helm.pinned_by:
        return
    radius = helm.footprint.width / 2
    for gear in helm.listed[1 : helm.open[-1].band + 1] if helm.may_stop_short else helm.open:
        if gear.cap:
            yield Move(gear.name, helm.rule, _mover(helm, gear), _gait(gear))
        if helm.is_titan and gear.cap - STOMP_COST > helm.open[0].above:
            gait = replace(_gait(gear), most=gear.cap - STOMP_COST)
            yield Move("Stomp", "titans.stomp.move", _mover(helm, gear), gait, touch=radius)
    backing = Helm(world, piece, REVERSE)
    if world.get(piece, Motion).band <= Band.SLOW:
        yield Move("Reverse", "titans.move.reverse", _mover(backing, backing.open[-1]), _gait(backing.open[-1]))
    if world.has(piece, Fighter) and cannot_charge(world, piece) is None:
        charging = Helm(world, piece, CHARGE)
        for gear in charging.open[1:]:
            yield Move("Charge", "titans.move.charge", _mover(charging, gear), _gait(gear), radius + CONTACT, False)


def _gait(gear: Gear) -> Gait:
    return Gait(gear.cap, gear.above, None if gear.turns == UNLIMITED else gear.turns, TURN)


def _mover(helm: Helm, gear: Gear) -> Mover:
    world, piece = helm.world, helm.piece
    taken = [barrier.shape for barrier in terrain_for(world, piece, "overfly")]
    for other, base in solid_bases(world).items():
        underfoot = helm.is_titan and helm._gives_way(other)
        if other != piece and not underfoot and base.distance_to(helm.start.at) <= gear.cap + helm.footprint.width:
            is_enemy = side_of(world, other) != side_of(world, piece) and not base.corners
            taken.append(Shape(base.at, base.radius + CONTACT) if is_enemy else base)
    shunned = [slow.shape for slow in helm.slow_ground if gear.band > Band.SLOW]
    return Mover(helm.ground, helm.start.at, helm.heading, (), taken, shunned, helm.mode == REVERSE)


def _marching(world: World, piece: str) -> Iterator[Move]:
    group, base = group_of(world, piece), base_of(world, piece)
    march = March(world, group)
    ground = going(world, standing(world, group), 2 * march.move)
    mover = Mover(ground.ground, base.at, world.get(piece, Placement).facing, ground.drags, ground.taken)
    yield Move(STAND, march.rule, mover, Gait(0, turns=None if march.move else 0))
    for mode in march.dials[0].options if march.move and not is_engaged(world, group) else ():
        if mode.refusal is None:
            gait = Gait(march.budget({"mode": mode.id}))
            if mode.id == CHARGE:
                yield Move(mode.label, "titans.move.charge", mover, gait, base.radius + CONTACT, False)
            else:
                yield Move(mode.label, march.rule, mover, gait, fires=mode.id == WALK)


def stances(world: World, piece: str, move: Move, end: Placement) -> Iterator[Stance]:
    moved = distance(move.mover.at, end.at) > TOLERANCE
    gear = gear_for(gears(world, piece), move.gait.most) if profile_of(world, piece).speeds else None
    motion: Component = Motion(gear.band if gear else Band.HALTED, move.gait.most if moved else 0)
    burdened = moved and world.has(piece, Trooper) and not squad_profile(world, piece).terminator
    barred = tuple(gun.battery for gun in barrels(world, piece) if burdened and gun.weapon.heavy)
    yield Stance(end, (motion,), barred)
    if world.has(piece, Waist) and not any(effect.waist_locked for effect in effects(world, piece)):
        for way in (-1, 1):
            yield Stance(end, (motion, Waist(turn(0, twist_of(world, piece) + way * MOST_TWIST)), Twisted()))
