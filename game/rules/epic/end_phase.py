"""The end phase: aircraft leave, critical damage burns on or is repaired, shields return, and formations rally."""

from collections.abc import Iterable, Sequence

from game.dice.expressions import parse
from game.dice.rolls import Check, Modifier, Total
from game.engine.components import Clock
from game.engine.events import Note
from game.engine.turns import EachOnce, Procedure
from game.engine.world import World
from game.rules.epic.aircraft import fly_home
from game.rules.epic.components import Health
from game.rules.epic.damage.casualties import target_of
from game.rules.epic.damage.faults import REPAIRABLE, describe
from game.rules.epic.damage.hits import ENGINES, EXPLODED, Part, Tally, Target
from game.rules.epic.morale import markers_of, raise_shields, rally, shields_down, take_toll
from game.rules.epic.units import flies, formation_of, formations, is_limb, order_of, standing

REPAIR, REACTOR = "epic.critical.repair", "epic.critical.reactor"
_D6 = parse("D6")


def _in_order(world: World) -> list[str]:
    first = world.the(Clock).first
    return [*formations(world, first), *formations(world, 1 - first)]


class Disengaging(EachOnce):
    name = "disengaging"

    def due(self, world: World) -> Iterable[str]:
        return (each for each in _in_order(world) if flies(world, each) and standing(world, each))

    def run(self, world: World, entity: str) -> Procedure:
        return fly_home(world, entity)


class Criticals(EachOnce):
    name = "criticals"

    def run(self, world: World, entity: str) -> Procedure:
        """Damage that is done in this step waits for the next end phase."""
        for unit, faults in [(unit, health.faults) for unit, health in world.each(Health) if health.faults]:
            if not world.get(unit, Health).fate:
                yield from _linger(world, unit, faults)


def _linger(world: World, unit: str, faults: Sequence[str]) -> Procedure:
    target, tally = target_of(world, unit), Tally()
    part = next(part for part in target.parts if part.id == unit)
    marshalled, fires = order_of(world, formation_of(world, unit)).startswith("marshal"), 0
    for fault in faults:
        if tally.health(part).fate:
            break
        if fault in REPAIRABLE:
            modifiers = (Modifier("Marshal", 1, REPAIR),) * marshalled
            label = f"{part.name}: {describe(fault, part is not target.body)[0].lower()}, repaired on"
            if (yield from Check(label, REPAIR, 5 - marshalled, 1, modifiers)):
                yield from _mend(tally, part, fault, REPAIR, "makes the repair")
        elif fault in ("reactor", "breach"):
            yield from _reactor(tally, target, part, fault)
        elif fault == "fire":
            roll = yield from Total(f"{part.name}'s fire", ENGINES, _D6)
            if roll >= 5:
                yield from _mend(tally, part, fault, ENGINES, "puts out a fire")
                continue
            fires += 1 + (roll == 1)
            if roll == 1:
                tally.change(part, faults=(*tally.health(part).faults, fault))
                yield Note(ENGINES, "The fire spreads")
    yield from tally.damage(target, part, fires)
    yield from take_toll(world, tally.toll())


def _mend(tally: Tally, part: Part, fault: str, rule: str, outcome: str) -> Procedure:
    faults = list(tally.health(part).faults)
    faults.remove(fault)
    tally.change(part, faults=tuple(faults))
    yield Note(rule, f"{part.name} {outcome}", "repair")


def _reactor(tally: Tally, target: Target, part: Part, fault: str) -> Procedure:
    rule = REACTOR if fault == "reactor" else ENGINES
    roll = yield from Total(f"{part.name}'s reactor", rule, _D6)
    if roll >= 4:
        yield from _mend(tally, part, fault, rule, "repairs its reactor")
    elif roll > 1:
        yield from tally.damage(target, part, 1, rule=rule)
    else:
        left = part.profile.capacity - tally.health(part).damage
        rule = "epic.critical.explosion" if fault == "reactor" else rule
        yield from tally.destroy(target, part, EXPLODED, rule)
        if part is not target.body:
            yield from tally.damage(target, target.body, left, rule=rule)


class Shields(EachOnce):
    name = "shields"

    def run(self, world: World, entity: str) -> Procedure:
        for formation in _in_order(world):
            for body in () if is_limb(world, formation) else shields_down(world, formation):
                yield from raise_shields(world, formation, body, 1)


class Rallying(EachOnce):
    name = "rallying"

    def due(self, world: World) -> Iterable[str]:
        return (each for each in _in_order(world) if markers_of(world, each) and not flies(world, each))

    def run(self, world: World, entity: str) -> Procedure:
        return rally(world, entity)
