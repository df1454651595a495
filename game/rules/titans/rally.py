"""The Rally phase: a Titan's repairs, a breached reactor, and squads that try to recover their nerve."""

from collections.abc import Iterable

from msgspec.structs import replace

from game.dice.rolls import Check, Modifier, Total
from game.engine.components import active_side, name_of, side_of
from game.engine.events import Note
from game.engine.turns import EachOnce, Procedure
from game.engine.world import World
from game.geometry.plane import distance
from game.rules.common.components import Acted
from game.rules.common.wording import counted
from game.rules.titans.components import Damage, Fault, Fled, Morale, Moved, Shields, SpentMounts, Stricken
from game.rules.titans.damage.casualties import is_alive
from game.rules.titans.damage.hits import Health, with_fault
from game.rules.titans.damage.shields import is_off, is_weakened
from game.rules.titans.impairments import effects
from game.rules.titans.models import centre_of, codex, is_broken, on_table, standing, words
from game.rules.titans.morale import RULE, TWO_D6, in_cover, leadership, scatter_for_good, squads
from game.rules.titans.movement.phase import move_unit
from game.rules.titans.shooting.phase import can_shoot, shoot_with

REPAIR_ON = 5


class Repairs(EachOnce):
    name = "repairs"

    def due(self, world: World) -> Iterable[str]:
        return (piece for piece in on_table(world, active_side(world)) if world.has(piece, Damage))

    def run(self, world: World, entity: str) -> Procedure:
        faults = [fault for fault in world.get(entity, Damage).faults if codex(world).effects[fault.effect].repairable]
        if faults or _dented_shields(world, entity):
            yield Note("titans.damage.repair", f"{name_of(world, entity)} makes repairs", "action")
        for fault in faults:
            yield from _repair(world, entity, fault)
        yield from _raise_shields(world, entity)
        yield from _watch_reactor(world, entity)


def _repair(world: World, piece: str, fault: Fault) -> Procedure:
    name = codex(world).effects[fault.effect].name
    if (yield from Check(name, "titans.damage.repair", REPAIR_ON)):
        faults = list(world.get(piece, Damage).faults)
        faults.remove(fault)
        world.set(piece, replace(world.get(piece, Damage), faults=tuple(faults)))
        yield Note("titans.damage.repair", f"Repaired: {name.lower()} ({words(fault.location)})", "repair")


def _dented_shields(world: World, piece: str) -> int:
    shields = world.find(piece, Shields)
    if shields is None or is_off(codex(world), Health(world.get(piece, Damage))):
        return 0
    field = codex(world).fields[shields.kind]
    return sum(points < field.points for points in shields.points) if field.repairable else 0


def _raise_shields(world: World, piece: str) -> Procedure:
    rule = "titans.shields.repair"
    if not _dented_shields(world, piece):
        return
    shields, weak = world.get(piece, Shields), is_weakened(codex(world), Health(world.get(piece, Damage)))
    whole, points = codex(world).fields[shields.kind].points, list(shields.points)
    reasons = (Modifier("Generator damaged", -1, "titans.damage.effects"),) * weak
    raised = 0
    # A partly downed shield has a die of its own, since restoring it gains less.
    for label, group in (
        ("Downed shields", [place for place, held in enumerate(points) if not held]),
        ("Dented shield", [place for place, held in enumerate(points) if 0 < held < whole]),
    ):
        for place in group[: (yield from Check(label, rule, REPAIR_ON + weak, len(group), reasons))]:
            points[place], raised = whole, raised + 1
    if raised:
        world.set(piece, replace(shields, points=tuple(sorted(points))))
        yield Note(rule, f"{counted(raised, 'void shield')} restored", "repair")


def _watch_reactor(world: World, piece: str) -> Procedure:
    danger = max(effects(world, piece), key=lambda effect: effect.explodes_on, default=None)
    if danger and danger.explodes_on:
        label = f"{name_of(world, piece)}'s reactor holds"
        if not (yield from Check(label, "titans.damage.effects", danger.explodes_on + 1)):
            ending = codex(world).effects[danger.then]
            world.set(piece, with_fault(world.get(piece, Damage), Fault("body", danger.then, 3), ending), Stricken())


class Rallying(EachOnce):
    name = "rallying"

    def due(self, world: World) -> Iterable[str]:
        unsteady = ((squad, world.get(squad, Morale)) for squad in squads(world, active_side(world)))
        return (squad for squad, morale in unsteady if morale.broken or morale.shaken)

    def run(self, world: World, entity: str) -> Procedure:
        name, morale = name_of(world, entity), world.get(entity, Morale)
        if morale.broken and (why := _cannot_rally(world, entity)):
            yield Note(RULE, f"{name} cannot rally: {why}")
            return
        value, reasons = leadership(world, entity)
        yield Note(RULE, f"{name} tries to rally on {value} or less", "action")
        rolled = yield from Total("Rally", RULE, TWO_D6, reasons)
        if rolled == 12 and morale.broken:
            yield from scatter_for_good(world, entity, "loses all heart")
        elif rolled <= value:
            world.set(entity, replace(morale, broken=False, shaken=False))
            yield Note(RULE, f"{name} rallies" + ", and takes a free turn" * (rolled == 2 and morale.broken), "repair")
            if rolled == 2 and morale.broken:
                yield from _free_turn(world, entity)


def _cannot_rally(world: World, squad: str) -> str:
    if world.has(squad, Fled):
        return "it fled this turn"
    if not in_cover(world, squad):
        return "it is not in cover"
    here, others = centre_of(world, squad), [g for g in on_table(world, side_of(world, squad)) if g != squad]
    nearest = min(others, key=lambda group: distance(centre_of(world, group), here), default=None)
    return "its nearest friends are broken too" if nearest and is_broken(world, nearest) else ""


def _free_turn(world: World, squad: str) -> Procedure:
    world.drop(squad, Moved, Acted)
    for piece in standing(world, squad):
        world.drop(piece, SpentMounts)
    yield from move_unit(world, squad)
    world.drop(squad, Acted)
    if any(is_alive(world, piece) for piece in standing(world, squad)) and can_shoot(world, squad):
        yield from shoot_with(world, squad)
