"""Gates: opened and closed by the defender, forced by the attacker, and able to defend themselves."""

from collections.abc import Iterable
from functools import partial

from msgspec.structs import replace

from game.engine.components import active_side, name_of
from game.engine.decisions import Choose, Option, Refusal
from game.engine.events import Cue, Note
from game.engine.setup import SIDES
from game.engine.turns import EachOnce, Procedure
from game.engine.world import World
from game.geometry.plane import distance
from game.geometry.shapes import Shape
from game.rules.siege.components import ATTACKER, DEFENDER, Fleeing, GateFired, GateWorked, Section
from game.rules.siege.damage.armour import can_harm
from game.rules.siege.damage.harm import apply
from game.rules.siege.damage.toll import Hit, Toll, hit_by, victim_of
from game.rules.siege.damage.wounds import D3
from game.rules.siege.fortress.layout import doorway, gates, is_within
from game.rules.siege.models import CONTACT, Body, codex, is_locked, on_the_ground
from game.rules.siege.shooting.salvos import Salvo, scatter

OPERATE, FORCE, DEFENCE = "siege.gate.operate", "siege.gate.force", "siege.gate.defence"
FORCERS, HELD_WITHIN = 5, 6
_MILLIMETRE = 1 / 25.4


def cannot_work(world: World, key: str) -> Refusal | None:
    gate, name = world.get(key, Section), name_of(world, key)
    if world.has(key, GateWorked):
        return Refusal(OPERATE, f"{name} cannot be both opened and closed in one turn.")
    near = [it.bases[piece] for it in on_the_ground(world, ATTACKER) for piece in it.within(gate.shape, HELD_WITHIN)]
    if gate.forced and any(is_within(world, base.at) for base in near):
        return Refusal("siege.gate.held", f'{name} was forced, and enemies are inside within {HELD_WITHIN}" of it.')
    if gate.open and any(it.within(doorway(gate), -0.01) for side in SIDES for it in on_the_ground(world, side)):
        return Refusal(OPERATE, f"{name} cannot close on the models under its arch.")
    return None


def gate_options(world: World) -> list[Option]:
    return [
        Option(key, f"{'Close' if gate.open else 'Open'} {name_of(world, key)}", "", (key,), cannot_work(world, key))
        for key, gate in gates(world).items()
    ]


def work_gate(world: World, key: str) -> Procedure:
    gate = world.get(key, Section)
    world.set(key, replace(gate, open=not gate.open, forced=False), GateWorked())
    yield Note(OPERATE, f"{name_of(world, key)} {'closes' if gate.open else 'opens'}", "action")


def weight_of(base: Shape) -> int:
    across = 2 * base.radius / _MILLIMETRE
    return 6 if base.corners or across > 61 else 3 if across > 41 else 2 if across > 33 else 1


def pushing(world: World, key: str, side: int) -> int:
    """The models of a side that touch a gate, weighted by the size of their bases."""
    shape = world.get(key, Section).shape
    able = [it for it in on_the_ground(world, side) if not (it.model.is_fixed or world.has(it.group, Fleeing))]
    free = [it for it in able if side == DEFENDER or not is_locked(world, it.group)]
    touching = [it.bases[piece] for it in free for piece in it.within(shape, CONTACT)]
    return sum(weight_of(base) for base in touching if side == ATTACKER or is_within(world, base.at))


class ForceGates(EachOnce):
    name = "force-gates"

    def due(self, world: World) -> Iterable[str]:
        closed = [key for key, gate in gates(world).items() if not gate.open and active_side(world) == ATTACKER]
        return [key for key in closed if pushing(world, key, ATTACKER)]

    def run(self, world: World, entity: str) -> Procedure:
        ours, theirs, name = pushing(world, entity, ATTACKER), pushing(world, entity, DEFENDER), name_of(world, entity)
        if ours >= FORCERS and ours > theirs:
            world.set(entity, replace(world.get(entity, Section), open=True, forced=True))
            yield Note(FORCE, f"{name} is forced open, by {ours} against {theirs}", "action")
        else:
            yield Note(FORCE, f"{name} holds: {ours} push against {theirs}, and it takes {max(FORCERS, theirs + 1)}")


def _at_gate(world: World, key: str) -> list[Body]:
    """The enemies that it could fire at, and hurt."""
    near = [it for it in on_the_ground(world, ATTACKER) if it.within(world.get(key, Section).shape, CONTACT)]
    return [it for it in near if can_harm(victim_of(world, it.first), _shot(world, key))]


def _shot(world: World, key: str) -> Hit:
    return replace(hit_by(codex(world).weapons["gate-defence"], world.get(key, Section).shape.at), rule=DEFENCE)


def defend_gate(world: World, key: str) -> Procedure:
    """Once in a player's turn, at an enemy that touches the gate or stands under it."""
    if world.has(key, GateFired) or not (enemies := _at_gate(world, key)):
        return
    world.set(key, GateFired())
    gate, name, weapon = world.get(key, Section), name_of(world, key), codex(world).weapons["gate-defence"]
    options = [Option(it.group, f"Fire at {name_of(world, it.group)}", pieces=tuple(it.bases)) for it in enemies]
    prompt, hold = f"will {name} defend itself?", Option("hold", "Hold fire")
    answer = yield from Choose(DEFENDER, prompt, options, rule=DEFENCE, exits=[hold])
    target = next((it for it in enemies if it.group == answer.option), None)
    if target is None:
        return
    aims = sorted(
        (target.bases[it].at for it in target.within(gate.shape, CONTACT)), key=partial(distance, gate.shape.at)
    )
    aim = max(aims, key=lambda at: len(target.within(Shape(at, weapon.blast / 2), 0)))
    yield Note(DEFENCE, f"{name} fires on {name_of(world, target.group)}", "action", side=DEFENDER, by=(key,))
    at = yield from scatter(aim, D3, DEFENCE)
    yield Note(DEFENCE, "The shot bursts at the gate", cues=(Cue("blast", (at,), weapon.blast / 2),), side=DEFENDER)
    hit = _shot(world, key)
    salvo = Salvo(world=world, firer=key, weapon=weapon, hit=hit, shots=1, skill=0, aim=aim, from_above=True)
    toll = Toll()
    for body, pieces in salvo.under(Shape(at, weapon.blast / 2), None, aim):
        toll = yield from salvo.strike_unit(toll, body, len(pieces), hit)
    yield from apply(world, toll, DEFENCE)


class GateDefence(EachOnce):
    name = "gate-defence"

    def due(self, world: World) -> Iterable[str]:
        return [key for key in gates(world) if not world.has(key, GateFired) and _at_gate(world, key)]

    def run(self, world: World, entity: str) -> Procedure:
        return defend_gate(world, entity)
