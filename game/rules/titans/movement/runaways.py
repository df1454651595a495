"""Vehicles and Dreadnoughts that are out of control, and what they run into."""

from msgspec.structs import replace

from game.dice.expressions import parse
from game.dice.rolls import Against, Lookup, Total
from game.engine.components import Footprint, Placement, active_side, base_of, name_of, solid_bases, table_size
from game.engine.events import Cue, Note
from game.engine.turns import EachOnce, Procedure
from game.engine.world import World
from game.geometry.plane import Point, distance, step
from game.geometry.shapes import Shape
from game.rules.common.components import Acted
from game.rules.common.wording import inches
from game.rules.titans.components import Band, Damage, Fault, Held, Motion, Moved, Prone, Trooper
from game.rules.titans.damage.casualties import is_alive, record
from game.rules.titans.damage.hits import D6, Hit
from game.rules.titans.damage.scenes import Scene, strike, victim_of
from game.rules.titans.impairments import effects
from game.rules.titans.models import codex, on_table, profile_of
from game.rules.titans.movement.speeds import gears
from game.rules.titans.room import in_the_way, step_aside

RULE = "dreadnoughts.collisions"
VEERS = (-45, -45, 0, 0, 45, 45)
_STEP = 0.25
_IMPACT_STRENGTH, _IMPACT_DAMAGE, _IMPACT_SAVE = 7, D6, -4


class Runaways(EachOnce):
    name = "runaways"

    def run(self, world: World, entity: str) -> Procedure:
        for piece in on_table(world, active_side(world)):
            if any(effect.out_of_control for effect in effects(world, piece)) and is_alive(world, piece):
                lame = any(effect.top_speed == "halted" for effect in effects(world, piece))
                stuck = lame or world.has(piece, Prone) or world.has(piece, Held)
                _regain_control(world, piece)
                if not stuck:
                    yield from _career(world, piece)


def _regain_control(world: World, piece: str) -> None:
    damage, book = world.get(piece, Damage), codex(world).effects
    after = (Fault(f.location, book[f.effect].then) if book[f.effect].out_of_control else f for f in damage.faults)
    world.set(piece, replace(damage, faults=tuple(sorted(fault for fault in after if fault.effect))))


def _career(world: World, piece: str) -> Procedure:
    profile, start, name = profile_of(world, piece), world.get(piece, Placement), name_of(world, piece)
    yield Note(RULE, f"{name} is out of control", "action")
    heading = start.facing + (yield from Lookup("Veer", RULE, VEERS))
    cap = gears(world, piece)[max(Band.SLOW, world.get(piece, Motion).band)].cap if profile.speeds else profile.move
    length = min(cap, (yield from Total("Distance", RULE, parse("3D6"))))
    end, struck = _run_out(world, piece, heading, length)
    moved = distance(start.at, end)
    world.set(
        piece, Placement(end, heading if moved else start.facing), Motion(distance=moved), Acted(), Moved("career")
    )
    yield Note(RULE, f"It careers {inches(moved)}", cues=(Cue("glide", (start.at, end), piece=piece),))
    yield from _run_down(world, piece, start.at)
    if struck:
        yield Note(RULE, f"It crashes into {struck[1]}", "damage", (Cue("strike", (end,), 1),))
        victims = {piece: step(end, heading, 5)} | ({struck[0]: start.at} if is_alive(world, struck[0]) else {})
        for victim, source in victims.items():
            record(world, (yield from strike(Scene(), victim_of(world, victim), _impact(source))))


def _impact(source: Point) -> Hit:
    return Hit(
        strength=_IMPACT_STRENGTH, damage=_IMPACT_DAMAGE, save=_IMPACT_SAVE, source=source, close=True, rule=RULE
    )


def _run_out(world: World, piece: str, heading: float, length: float) -> tuple[Point, tuple[str, str] | None]:
    """Where it stops, and the id and name of what it hits. The table's edge stops it harmlessly."""
    footprint, start = world.get(piece, Footprint), world.get(piece, Placement).at
    troopers, end = set(world.having(Trooper)), start
    for part in range(1, int(length / _STEP) + 1):
        base = footprint.placed(step(start, heading, part * _STEP), heading)
        if not base.inside(table_size(world)):
            break
        if barrier := in_the_way(world, piece, base, troopers):
            return end, (barrier.id, barrier.name)
        end = base.at
    return end, None


def _run_down(world: World, piece: str, start: Point) -> Procedure:
    """Infantry in the way leap clear by rolling their Initiative or less; a 6 always fails."""
    hull, half_width = base_of(world, piece), world.get(piece, Footprint).width / 2

    def in_path(base: Shape) -> bool:
        return base.overlaps(hull) or base.obstructs(start, hull.at, half_width)

    for model, base in solid_bases(world).items():
        if world.has(model, Trooper) and in_path(base):
            need = min(5, profile_of(world, model).initiative)
            if not (yield from Against(f"{name_of(world, model)} leaps clear", RULE, D6, need, at_most=True)):
                record(world, (yield from strike(Scene(), victim_of(world, model), _impact(start))))
            if is_alive(world, model):
                yield Note(RULE, "", cues=step_aside(world, model, in_path))
