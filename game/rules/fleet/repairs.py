"""The End phase: damage control, fires, and blast markers that fade."""

from collections import Counter
from collections.abc import Iterable

from msgspec.structs import replace

from game.dice.rolls import Check, Total
from game.engine.answers import Shares
from game.engine.components import name_of, side_of
from game.engine.decisions import Allocate, Option
from game.engine.events import Note
from game.engine.turns import EachOnce, Procedure
from game.engine.world import World
from game.rules.common.wording import counted
from game.rules.fleet import markers
from game.rules.fleet.components import BlastMarker, Hull
from game.rules.fleet.damage.casualties import resolve
from game.rules.fleet.damage.hits import RULE, SHIELD_RULE, lose
from game.rules.fleet.damage.scenes import Scene, victim_of
from game.rules.fleet.ships import D6, afloat, disc_of, halved, register

_URGENCY = ("fire", "engines", "thrusters")  # the default order of repair; weapons follow


def repairable(world: World, ship: str) -> list[str]:
    faults = [fault for fault in world.get(ship, Hull).faults if not register(world).critical(fault).permanent]
    return sorted(faults, key=lambda fault: _URGENCY.index(fault) if fault in _URGENCY else len(_URGENCY))


class DamageControl(EachOnce):
    """Both fleets repair in every End phase."""

    name = "damage-control"

    def due(self, world: World) -> Iterable[str]:
        return [ship for ship in afloat(world) if world.get(ship, Hull).faults and repairable(world, ship)]

    def run(self, world: World, entity: str) -> Procedure:
        hull, faults = world.get(entity, Hull), Counter(repairable(world, entity))
        name, side = name_of(world, entity), side_of(world, entity)
        dice = halved(hull.hits) if markers.touching(world, entity) else hull.hits
        if mended := min(faults.total(), (yield from Check(f"Repairs on {name}:", RULE, 6, dice))):
            names = {fault: register(world).critical(fault).name for fault in faults}
            options = [Option(fault, names[fault]) for fault in faults]
            prompt = f"choose {counted(mended, 'repair')} for {name}"
            answer = yield from Allocate(side, prompt, options, mended, faults, rule=RULE, subject=entity)
            assert isinstance(answer, Shares)
            left = list(hull.faults)
            for fault in Counter(dict(sorted(answer.amounts.items()))).elements():
                left.remove(fault)
                world.set(entity, replace(hull, faults=tuple(left)))
                yield Note(RULE, f"{name} repairs: {names[fault].lower()}", "repair", side=side)
        if fires := world.get(entity, Hull).faults.count("fire"):
            yield Note(RULE, f"{name} has {counted(fires, 'fire')} still burning", side=side)
            yield from resolve(world, entity, lose(Scene(), victim_of(world, entity), fires))


class MarkersFade(EachOnce):
    """The oldest go first."""

    name = "markers-fade"

    def run(self, world: World, entity: str) -> Procedure:
        bases = [disc_of(world, ship) for ship in afloat(world)]
        loose = [
            it for it, marker in world.each(BlastMarker) if not any(markers.touches(marker.at, base) for base in bases)
        ]
        if loose:
            fading = loose[: (yield from Total("Blast markers to remove", SHIELD_RULE, D6))]
            for marker in fading:
                world.delete(marker)
            yield Note(SHIELD_RULE, f"{counted(len(fading), 'blast marker')} removed")
