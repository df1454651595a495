"""What looks after itself from turn to turn: void shields and the generator."""

from collections.abc import Iterable

from msgspec.structs import replace

from game.dice.rolls import Check
from game.engine.components import active_side, name_of
from game.engine.events import Note
from game.engine.turns import EachOnce, Procedure
from game.engine.world import World
from game.rules.common.wording import counted
from game.rules.siege.components import ATTACKER, DEFENDER, Fleeing, Generator, Zooming
from game.rules.siege.models import CONTACT, bodies, damage_of, is_locked, units
from game.rules.siege.scoring import award

GENERATOR = "siege.generator"


class RestoreShields(EachOnce):
    name = "restore-shields"

    def due(self, world: World) -> Iterable[str]:
        ours = [group for group, body in bodies(world).items() if body.side == active_side(world)]
        return [group for group in ours if damage_of(world, group).shields_down]

    def run(self, world: World, entity: str) -> Procedure:
        damage, name = damage_of(world, entity), name_of(world, entity)
        rule = "siege.base.titans" if bodies(world)[entity].kind == "titan" else "siege.void-shields"
        if raised := (yield from Check(f"Void shields of {name}", rule, 5, damage.shields_down)):
            world.set(entity, replace(damage, shields_down=damage.shields_down - raised))
            yield Note(rule, f"{name} restores {counted(raised, 'void shield')}", "repair")


class Sabotage(EachOnce):
    """Opens the attacker's turn, so a model that touches the generator has stayed there through the enemy's."""

    name = "sabotage"

    def run(self, world: World, entity: str) -> Procedure:
        for key, generator in world.each(Generator) if active_side(world) == ATTACKER else ():
            steady = [it for it in units(world, ATTACKER) if not world.has(it.group, Fleeing)]
            afoot = [it for it in steady if not (world.has(it.group, Zooming) or is_locked(world, it.group))]
            if not generator.cut and any(it.within(generator.shape, CONTACT) for it in afoot):
                world.set(key, replace(generator, cut=True))
                yield Note(GENERATOR, "The generator is sabotaged, and night falls everywhere", "action")
                yield from award(world, ATTACKER, 1, GENERATOR, "cutting the power")


class MendGenerator(EachOnce):
    name = "mend-generator"

    def run(self, world: World, entity: str) -> Procedure:
        for key, generator in world.each(Generator) if active_side(world) == DEFENDER else ():
            troops = [it for it in units(world, DEFENDER) if it.kind == "infantry" and not is_locked(world, it.group)]
            beside = generator.cut and any(it.within(generator.shape, CONTACT) for it in troops)
            if beside and (yield from Check("Mending the generator", GENERATOR, 3)):
                world.set(key, replace(generator, cut=False))
                yield Note(GENERATOR, "The generator runs again, and the lights are back", "repair")
                yield from award(world, DEFENDER, 1, GENERATOR, "restoring the power")
