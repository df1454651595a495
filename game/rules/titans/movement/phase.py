"""The Movement phase: what happens before anyone moves, and then each unit in the order that its player likes."""

from collections.abc import Sequence

from msgspec.structs import replace

from game.dice.rolls import Check
from game.engine.answers import Pick
from game.engine.components import active_side, groups_of, name_of
from game.engine.decisions import Option, Refusal
from game.engine.events import Note
from game.engine.turns import EachOnce, Procedure
from game.engine.world import World, traced
from game.geometry.plane import path_length
from game.rules.common.activation import Activations
from game.rules.common.components import Acted
from game.rules.titans.combat.breaking_off import break_off
from game.rules.titans.components import (
    Aboard,
    Band,
    Held,
    Morale,
    Motion,
    Moved,
    Overwatch,
    Prone,
    Stalled,
    Titan,
    Waist,
)
from game.rules.titans.contact import foes, groups_touching, is_engaged, pinners
from game.rules.titans.impairments import effects
from game.rules.titans.models import is_broken, on_table, profile_of, standing, unit_option
from game.rules.titans.movement.driving import TWIST, Drive, drive, helm_for, must_move
from game.rules.titans.movement.marching import March, march
from game.rules.titans.movement.orders import BREAK_OFF, OVERWATCH, go_on_overwatch
from game.rules.titans.movement.paces import stride
from game.rules.titans.movement.speeds import open_gears, speed_rule
from game.rules.titans.movement.transports import BOARD, board, disembark, too_fast
from game.rules.titans.movement.waist import cannot_twist, twist_waist
from game.rules.titans.movement.walks import close_with
from game.rules.titans.room import walk_to


class StartOfTurn(EachOnce):
    """The start of a side's turn: last turn's move is forgotten, the fallen get up, and the pinned are stopped."""

    name = "start-of-turn"

    def run(self, world: World, entity: str) -> Procedure:
        for group in on_table(world, active_side(world)):
            world.drop(group, Overwatch)
            for piece in standing(world, group):
                stopped = pinners(world, piece) or world.has(piece, Prone) or world.has(piece, Held)
                world.set(piece, Motion(Band.HALTED if stopped else world.get(piece, Motion).band))
            yield from _take_stock(world, group)


def _take_stock(world: World, machine: str) -> Procedure:
    name = name_of(world, machine)
    if (held := world.find(machine, Held)) and held.by not in foes(world, machine):
        world.drop(machine, Held)
    if world.has(machine, Titan) and (holders := pinners(world, machine)):
        yield Note("titans.melee.pinning", f"{name} is pinned by {name_of(world, holders[0])}")
    if world.has(machine, Prone) and (yield from Check(f"{name} stands up", "dreadnoughts.stand-up", 4)):
        world.drop(machine, Prone)
        yield Note("dreadnoughts.stand-up", f"{name} is back on its feet", "repair")
    erratic = any(effect.erratic for effect in effects(world, machine))
    if erratic and not (yield from Check(f"{name}'s controls answer", "titans.base.vehicles", 4)):
        world.set(machine, Stalled())
        yield Note("titans.base.vehicles", f"{name} cannot move or fight this turn")


class PileIn(EachOnce):
    """The models of an engaged squad that are not yet fighting move up."""

    name = "pile-in"

    def run(self, world: World, entity: str) -> Procedure:
        for squad in on_table(world, active_side(world)):
            pieces = standing(world, squad)
            idle = [piece for piece in pieces if not foes(world, piece)]
            if idle and world.has(squad, Morale) and is_engaged(world, squad) and not is_broken(world, squad):
                targets = [piece for enemy in groups_touching(world, squad) for piece in standing(world, enemy)]
                walks = close_with(world, pieces, targets, 2 * stride(world, squad))
                for piece, walk in walks.items():
                    world.set(piece, Motion(distance=path_length(walk)))
                yield Note(
                    "titans.base.infantry-melee", f"{name_of(world, squad)} piles in", cues=walk_to(world, walks)
                )


def is_rushing(world: World, group: str) -> bool:
    """Whether it is going too fast to stand still, and has room to move."""
    if world.has(group, Acted) or not profile_of(world, group).speeds:
        return False
    return open_gears(world, group)[0].band > Band.HALTED and must_move(helm_for(world, group)) is not None


def move_unit(world: World, group: str) -> Procedure:
    if world.has(group, Aboard):
        yield from disembark(world, group)
        return
    if world.has(group, Acted):
        yield from twist_waist(world, group)
        return
    decision = Drive(world, group) if profile_of(world, group).speeds else March(world, group)
    answer = yield from decision
    if not isinstance(answer, Pick):
        yield from drive(world, decision, answer) if isinstance(decision, Drive) else march(world, decision, answer)
        return
    world.set(group, Acted())
    _halt(world, group)
    if answer.option == OVERWATCH:
        yield from go_on_overwatch(world, group)
    elif answer.option == TWIST:
        yield from twist_waist(world, group)
    elif answer.option == BREAK_OFF:
        yield from break_off(world, group)
    elif answer.option.startswith(BOARD):
        yield from board(world, group, answer.option.removeprefix(BOARD))


def _halt(world: World, group: str) -> None:
    for piece in standing(world, group):
        world.set(piece, replace(world.get(piece, Motion), band=Band.HALTED))


def _cannot_act(world: World, group: str) -> Refusal | None:
    name = name_of(world, group)
    if world.has(group, Overwatch):
        return Refusal("titans.base.overwatch", f"{name} is on overwatch.")
    if is_broken(world, group):
        return Refusal("titans.base.morale", f"{name} is broken, and takes no orders until it rallies.")
    if world.has(group, Acted):
        has_waist = world.has(group, Waist)
        return cannot_twist(world, group) if has_waist else Refusal(Movement.rule, f"{name} has moved this turn.")
    if world.has(group, Prone):
        return Refusal("dreadnoughts.trip", f"{name} is on its back.")
    if world.has(group, Held):
        return Refusal("dreadnoughts.crush", f"{name} is held fast.")
    return None


@traced
def _option(world: World, group: str) -> Option | None:
    if (aboard := world.find(group, Aboard)) and not world.has(group, Acted):
        return Option(group, f"Disembark {name_of(world, group)}", refusal=too_fast(world, aboard.transport))
    if not standing(world, group):
        return None
    return unit_option(world, group, "may twist" if world.has(group, Acted) else "to move", _cannot_act(world, group))


class Movement(Activations):
    name = activity = "movement"
    prompt = "choose a unit to move"
    rule = "titans.base.turn"
    hint = "Charges come before ordinary moves."

    def options(self, world: World) -> tuple[Sequence[Option], int]:
        options = [option for group in groups_of(world, active_side(world)) if (option := _option(world, group))]
        waiting = [option for option in options if option.refusal is None and option.detail == "to move"]
        return options, len(waiting)

    def cannot_end(self, world: World) -> Refusal | None:
        for group in on_table(world, active_side(world)):
            if is_rushing(world, group):
                band = world.get(group, Motion).band.name.title()
                text = f"{name_of(world, group)} is at {band} speed, so it must move."
                return Refusal(speed_rule(world, group), text)
        return None

    def activate(self, world: World, group: str) -> Procedure:
        return move_unit(world, group)


class Halt(EachOnce):
    """Whatever did not move has stopped."""

    name = "halt"

    def run(self, world: World, entity: str) -> Procedure:
        for group in on_table(world, active_side(world)):
            if not world.has(group, Moved):
                _halt(world, group)
        yield from ()
