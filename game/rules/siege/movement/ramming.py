"""Tank shock, rams and the breaching drill."""

import math
from collections.abc import Iterable

from msgspec.structs import replace

from game.engine.components import Footprint, active_side, base_of, name_of
from game.engine.decisions import Choose, Option, Refusal, Steps
from game.engine.events import Note
from game.engine.overlays import Trail
from game.engine.turns import EachOnce, Procedure
from game.engine.world import World
from game.geometry.plane import Point, bearing, between, distance, step
from game.geometry.shapes import rectangle
from game.rules.common.wording import inches
from game.rules.siege.assault.blows import best_blow
from game.rules.siege.components import Fleeing, Grinding, Moved, Post, Zooming
from game.rules.siege.damage.armour import FRONT, armour_of, is_masonry
from game.rules.siege.damage.harm import OUTRIGHT, deduct, inflict
from game.rules.siege.damage.toll import Hit, Toll, victim_of
from game.rules.siege.fortress.layout import walls
from game.rules.siege.models import CONTACT, Body, bodies, damage_of, everyone, is_locked, statuses, units, wounds_left
from game.rules.siege.morale import fall_back, holds_nerve
from game.rules.siege.movement.courses import VEHICLES, Course
from game.rules.siege.movement.room import fixtures, step_aside, walk_to

RAM, CONTACT_RULE, GRIND = "siege.ram", "siege.breacher.contact", "siege.breacher.grind"
DRILL_STRENGTH = 10
_STRIDE = 0.1


def _is_soft(body: Body) -> bool:
    return body.kind == "infantry" and "monstrous" not in body.model.rules


def ram_course(world: World, body: Body, goal: Point, most: float) -> Course | Refusal:
    """Straight on, through enemy troops, until anything else is touched."""
    start, size = body.at, world.get(body.group, Footprint)
    heading, length = bearing(start, goal), distance(start, goal)
    if not _STRIDE <= length <= most + 1e-3:
        return Refusal(VEHICLES, f"A tank shock or ram is a straight move of up to {inches(most)}.")
    lane = rectangle(between(start, goal, 0.5), length + size.length, size.width, heading)
    stops = [(it.id, it.shape) for it in fixtures(world) if it.shape.overlaps(lane)]
    for other in everyone(world):
        yields = other.side != body.side and _is_soft(other) and not is_locked(world, other.group)
        if not (other.group == body.group or yields or world.has(other.group, Post)):
            stops += [(other.group, other.bases[piece]) for piece in other.within(lane, 0)]
    gone, struck = None, ""
    for stride in range(int(length / _STRIDE + 1e-6) + 1):
        base = size.placed(step(start, heading, stride * _STRIDE), heading)
        struck = next((key for key, shape in stops if shape.overlaps(base)), "")
        if struck or not base.inside(world.setup.scenario.table.size):
            break
        gone = stride * _STRIDE
    if gone is None:
        return Refusal(VEHICLES, "There is no room to turn that way.", (Trail("fault", (start, goal)),))
    target = bodies(world).get(struck)
    hostile = target is not None and target.side != body.side and not world.has(struck, Zooming)
    drill = "breaching-drill" in body.model.rules
    hard = target is not None and (not _is_soft(target) if drill else target.kind != "infantry")
    return Course({body.group: (start, step(start, heading, gone))}, heading, struck if hostile and hard else "")


def ram(world: World, body: Body, course: Course) -> Procedure:
    tank, name, drill = body.group, name_of(world, body.group), "breaching-drill" in body.model.rules
    (start, end), heading = course.walks[tank], course.facing or 0
    size = world.get(tank, Footprint)
    lane = rectangle(between(start, end, 0.5), distance(start, end) + size.length, size.width, heading)
    ahead = [it for it in everyone(world) if it.side != body.side and _is_soft(it) and not world.has(it.group, Post)]
    met = [it for it in ahead if it.within(lane, 0) and not is_locked(world, it.group)]
    shocked = sorted(met, key=lambda it: distance(it.at, start))
    for unit in shocked:
        if drill:
            yield Note(CONTACT_RULE, f"{name_of(world, unit.group)} steps aside from {name}")
        elif (yield from _shock(world, tank, unit)):
            course = Course({tank: (start, _short_of(unit, size, start, end))}, heading)
            world.set(tank, Moved(course.length, "ram"))
            break
    cues = walk_to(world, course.walks, heading)
    crushed = [piece for unit in shocked for piece in step_aside(world, unit.group, base_of(world, tank))]
    yield Note(
        CONTACT_RULE if drill else VEHICLES, f"{name} drives straight on for {inches(course.length)}", "action", cues
    )
    yield from deduct(world, crushed, OUTRIGHT, VEHICLES)
    if course.strikes and not drill:
        world.set(tank, Moved(course.length, "rammed"))
        rule = RAM if bodies(world)[course.strikes].kind == "section" else VEHICLES
        yield Note(rule, f"{name} rams {name_of(world, course.strikes)}", "action", by=(tank, course.strikes))
        blows = [
            (course.strikes, ram_hit(world, tank, course.strikes, rule)),
            (tank, ram_hit(world, course.strikes, tank, rule)),
        ]
        for piece, hit in blows:
            yield from inflict(world, [piece], hit, 1)


def _short_of(unit: Body, size: Footprint, start: Point, end: Point) -> Point:
    """Where a tank halts in front of the unit that stopped it."""
    heading, gone = bearing(start, end), 0.0
    while gone + _STRIDE < distance(start, end):
        if unit.within(size.placed(step(start, heading, gone + _STRIDE), heading), 0):
            break
        gone += _STRIDE
    return step(start, heading, gone)


def ram_hit(world: World, piece: str, other: str, rule: str) -> Hit:
    victim = victim_of(world, piece)
    armour = armour_of(victim, Hit("", 0, source=base_of(world, other).at), Toll())
    massive = victim.model.kind in ("titan", "building", "section") or "heavy" in victim.model.rules
    strength = min(10, math.ceil(armour / 2) + ("tank" in victim.model.rules) + 2 * massive)
    return Hit("Ram", strength, source=victim.base.at, rules=("melee",), rule=rule)


def _shock(world: World, tank: str, unit: Body) -> Steps[bool]:
    """Whether the unit stops the tank."""
    name = name_of(world, unit.group)
    yield Note(VEHICLES, f"{name_of(world, tank)} tank shocks {name}", "action", by=(tank, unit.group))
    if world.has(unit.group, Fleeing) or not (yield from holds_nerve(world, unit)):
        yield from fall_back(world, unit.group)
        return False
    victim = victim_of(world, tank)
    blows = {piece: best_blow(world, piece, victim, ranged=True) for piece in unit.bases}
    hero = max(blows, key=lambda piece: blows[piece].hit.strength + 4 * ("armourbane" in blows[piece].hit.rules))
    hit = replace(blows[hero].hit, face=FRONT)
    options = [
        Option("dodge", "Let it pass"),
        Option("glory", "Death or glory", f"{hit.name}, Strength {hit.strength}"),
    ]
    prompt = f"will a model of {name} stand in the tank's way?"
    if (yield from Choose(unit.side, prompt, options, "death-or-glory", rule=VEHICLES)).option == "dodge":
        return False
    yield from inflict(world, [tank], hit, 1)
    if not wounds_left(world, tank) or damage_of(world, tank).immobile or "stunned" in statuses(world, tank):
        yield Note(VEHICLES, f"{name_of(world, tank)} is stopped")
        return True
    yield from deduct(world, [hero], OUTRIGHT, VEHICLES)
    return False


def _touched(world: World, drill: Body) -> list[str]:
    """An open gate is only its posts."""
    hull = drill.bases[drill.first]
    hard = [it for it in units(world, 1 - drill.side) if not _is_soft(it) and it.within(hull, CONTACT)]
    level = [it.group for it in hard if not (world.has(it.group, Post) or world.has(it.group, Zooming))]
    return [wall.id for wall in walls(world) if wall.shape.within(hull, CONTACT)] + level


def drill_into_contact(world: World, group: str, aimed_at: str = "") -> Procedure:
    """A drill that still touches its victim grinds on, rather than striking afresh."""
    if not wounds_left(world, group):
        return
    drill, grinding = bodies(world)[group], world.find(group, Grinding)
    touched = _touched(world, drill)
    if grinding and grinding.target in touched:
        return
    world.drop(group, Grinding)
    if touched:
        target = bodies(world)[aimed_at if aimed_at in touched else touched[0]]
        world.set(group, Grinding(target.group))
        yield Note(
            CONTACT_RULE, f"{name_of(world, group)} bites into {name_of(world, target.group)}", "action", by=(group,)
        )
        piece = target.nearest(drill.at)
        rules = ("melee", "siege-drill") if is_masonry(victim_of(world, piece)) else ("melee",)
        hit = Hit("Grinding drill", DRILL_STRENGTH, source=drill.at, rules=rules, rule=CONTACT_RULE)
        yield from inflict(world, [piece], hit, 1)


class Grind(EachOnce):
    """Opens the turn. A drill also bites into whatever has come up against it."""

    name = "grind"

    def due(self, world: World) -> Iterable[str]:
        drills = [it for it in units(world, active_side(world)) if "breaching-drill" in it.model.rules]
        return [it.group for it in drills if world.has(it.group, Grinding) or _touched(world, it)]

    def run(self, world: World, entity: str) -> Procedure:
        grinding = world.find(entity, Grinding)
        if grinding is None or grinding.target not in _touched(world, bodies(world)[entity]):
            yield from drill_into_contact(world, entity)
            return
        world.set(entity, Grinding(grinding.target, grinding.turns + 1))
        yield Note(
            GRIND, f"{name_of(world, entity)} grinds on into {name_of(world, grinding.target)}", "action", by=(entity,)
        )
        target = bodies(world)[grinding.target]
        yield from deduct(world, [target.nearest(base_of(world, entity).at)], 2 if grinding.turns else 1, GRIND)
