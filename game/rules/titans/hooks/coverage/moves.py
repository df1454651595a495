"""A piece's next move, with the limits and the ground that the referee will judge it by."""

from collections.abc import Iterator

from msgspec.structs import replace

from game.engine.components import Placement, base_of, group_of
from game.engine.hooks.coverage import Move, Stance
from game.engine.world import Component, World
from game.geometry.plane import TOLERANCE, distance, turn
from game.geometry.reach import Gait, Mover
from game.rules.titans.components import Band, Fighter, Motion, Trooper, Twisted, Waist
from game.rules.titans.contact import CONTACT, is_engaged
from game.rules.titans.impairments import effects, top_speed
from game.rules.titans.models import profile_of, squad_profile, standing, twist_of
from game.rules.titans.movement.courses import CHARGE, REVERSE, STOMP_COST, Helm
from game.rules.titans.movement.driving import helm_for, must_move
from game.rules.titans.movement.guides import gait_of, mover_of
from game.rules.titans.movement.marching import WALK, March
from game.rules.titans.movement.orders import cannot_charge
from game.rules.titans.movement.speeds import gear_for, gears, is_locked
from game.rules.titans.movement.waist import MOST_TWIST
from game.rules.titans.room import going
from game.rules.titans.shooting.barrels import barrels

STAND = "Stand still"


def moves(world: World, piece: str) -> list[Move]:
    return list(_driving(world, piece) if profile_of(world, piece).speeds else _marching(world, piece))


def _driving(world: World, piece: str) -> Iterator[Move]:
    helm = helm_for(world, piece)
    frozen = is_locked(world, piece) or top_speed(world, piece) == Band.HALTED
    if frozen or helm.pinned_by or must_move(helm) is None:
        yield Move(
            STAND, helm.rule, mover_of(helm, helm.listed[0]), Gait(0, turns=0) if frozen else gait_of(helm.listed[0])
        )
    if frozen or helm.pinned_by:
        return
    radius = helm.footprint.width / 2
    for gear in helm.listed[1 : helm.open[-1].band + 1] if helm.may_stop_short else helm.open:
        if gear.cap:
            yield Move(gear.name, helm.rule, mover_of(helm, gear), gait_of(gear))
        if helm.is_titan and gear.cap - STOMP_COST > helm.open[0].above:
            gait = replace(gait_of(gear), most=gear.cap - STOMP_COST)
            yield Move("Stomp", "titans.stomp.move", mover_of(helm, gear), gait, touch=radius)
    backing = Helm(world, piece, REVERSE)
    if world.get(piece, Motion).band <= Band.SLOW:
        yield Move("Reverse", "titans.move.reverse", mover_of(backing, backing.open[-1]), gait_of(backing.open[-1]))
    if world.has(piece, Fighter) and cannot_charge(world, piece) is None:
        charging = Helm(world, piece, CHARGE)
        for gear in charging.open[1:]:
            yield Move("Charge", "titans.move.charge", mover_of(charging, gear), gait_of(gear), radius + CONTACT, False)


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
