"""The end of a unit: wrecks, explosions, passengers, points, and the attackers who come back."""

from game.dice.rolls import Lookup, Total
from game.engine.components import Footprint, Group, Placement, Side, Terrain, base_of, name_of, side_of
from game.engine.events import Cue, Effect, Note
from game.engine.turns import Procedure, System
from game.engine.world import World
from game.geometry.plane import Point, distance
from game.geometry.shapes import Shape
from game.rules.siege.army.entries import mission_of
from game.rules.siege.components import (
    ATTACKER,
    Aboard,
    Damage,
    Destroyed,
    Fleeing,
    Grinding,
    NoCharge,
    Post,
    Reserve,
    Section,
    Statuses,
    Stricken,
    Wreck,
    Zooming,
)
from game.rules.siege.damage.armour import BUILDINGS, SIDE, VEHICLES, can_harm, strike
from game.rules.siege.damage.harm import OUTRIGHT, apply, deduct, hit_occupants, inflict
from game.rules.siege.damage.toll import Hit, Toll, victim_of
from game.rules.siege.damage.wounds import D6, TITANS, TWO_D6
from game.rules.siege.fortress.collapse import collapse
from game.rules.siege.fortress.layout import first_wall, standing
from game.rules.siege.models import bodies, damage_of, everyone, lead_model, living, passengers, unlock
from game.rules.siege.morale import pinning_test
from game.rules.siege.movement.room import lift, put, squeeze_in
from game.rules.siege.movement.transports import ground_around
from game.rules.siege.scoring import score_kill
from game.rules.siege.shooting.cover import covered
from game.rules.siege.shooting.salvos import scatter
from game.rules.siege.terrain import HEIGHTS

FLYERS = "siege.base.flyers"
# The Strengths of a Titan's death under the 7" and 10" markers. Under the 5" marker it is always a Destroyer hit.
DEATH_BLAST = Lookup("Death blast", TITANS, ((4, 2), (8, 4), (8, 4), (10, 5), (10, 5), (10, 5)))
_BAIL_OUT = 3


class Casualties(System):
    name = "casualties"

    def process(self, world: World) -> Procedure | None:  # type: ignore[override]
        return next((_remove(world, group) for group in world.having(Stricken)), None)


def _remove(world: World, group: str) -> Procedure:
    by_building = world.get(group, Stricken).by_building
    world.drop(group, Stricken)
    free_from(world, group)
    if world.has(group, Section):
        yield from collapse(world, group)
        return
    if lead_model(world, group).kind != "infantry" and world.has(group, Placement):
        yield from _wreck(world, group)
    else:
        yield Note("siege.score.secondary", f"{name_of(world, group)} is destroyed", "kill", side=side_of(world, group))
    for lost in passengers(world, group):
        world.drop(lost, Aboard)
        yield from deduct(world, living(world, lost), OUTRIGHT, VEHICLES)
    yield from write_off(world, group, by_building)


def free_from(world: World, group: str) -> None:
    """Nothing fights it or grinds at it any longer."""
    unlock(world, group)
    for drill, grinding in world.each(Grinding):
        if grinding.target == group:
            world.drop(drill, Grinding)


def write_off(world: World, group: str, by_building: bool) -> Procedure:
    lift(world, group)
    world.drop(group, Aboard, Reserve, Fleeing, Grinding, Statuses)
    world.set(group, Destroyed())
    yield from score_kill(world, group, by_building)
    _recycle(world, group)


def _recycle(world: World, group: str) -> None:
    model = lead_model(world, group)
    returns = mission_of(world.setup).forces == "ongoing" and side_of(world, group) == ATTACKER
    if returns and not model.is_fixed and model.kind != "tunneller":
        for piece in world.get(group, Group).pieces:
            world.drop(piece, Damage)
        world.drop(group, Destroyed)
        world.set(group, Reserve(returning=True))


def leave_remains(world: World, piece: str) -> None:
    kind, fate = lead_model(world, piece).kind, damage_of(world, piece).fate
    if kind == "building" and not fate:
        name = f"the ruin of {name_of(world, piece)}"
        world.set(f"ruin.{piece}", Terrain("ruin", name, base_of(world, piece), HEIGHTS["ruin"]))
    elif not (fate or world.has(piece, Zooming) or world.has(piece, Post)):
        art = "wreck-titan" if kind == "titan" else "wreck-vehicle"
        remains = Wreck(art), world.get(piece, Placement), world.get(piece, Footprint), world.get(piece, Side)
        world.set(f"wreck.{len(world.having(Wreck)):03}", *remains)


def _wreck(world: World, piece: str) -> Procedure:
    model, name, fate = lead_model(world, piece), name_of(world, piece), damage_of(world, piece).fate
    base, side, zooming = base_of(world, piece), side_of(world, piece), world.has(piece, Zooming)
    rule = {"titan": TITANS, "building": BUILDINGS, "flyer": FLYERS}.get(model.kind, VEHICLES)
    leave_remains(world, piece)
    lift(world, piece)
    how = "crashes" if zooming else "explodes" if fate == "explodes" or model.kind == "titan" else "is destroyed"
    end: Effect = "meltdown" if model.kind == "titan" else "collapse" if model.kind == "building" else "explode"
    yield Note(rule, f"{name} {how}", "kill", (Cue(end, (base.at,), base.radius, piece),), side=side)
    if model.kind == "titan":
        yield from _death_blast(world, base.at)
    elif zooming:
        base = Shape((yield from scatter(base.at, TWO_D6, FLYERS)), 2.5)
        yield from _blast(world, base, Hit("Crash", 6, source=base.at, rule=FLYERS))
    elif fate == "explodes":
        reach = yield from Total("Reach of the explosion", VEHICLES, D6)
        yield from _blast(world, base, Hit("Explosion", 4, source=base.at, rule=VEHICLES), reach)
    if model.kind == "building":
        yield from hit_occupants(world, piece, 4 if fate else 2)
    for group in passengers(world, piece):
        riders = living(world, group)
        if zooming or fate == "explodes":
            hit = Hit("Crash", 10, 2, rule=FLYERS) if zooming else Hit("Explosion", 4, rule=VEHICLES)
            yield from inflict(world, riders, hit, len(riders))
        yield from _bail_out(world, group, base, rule)


def _bail_out(world: World, group: str, hull: Shape, rule: str) -> Procedure:
    world.drop(group, Aboard)
    ground = ground_around(world, hull, _BAIL_OUT)
    places = {} if ground.is_empty or not living(world, group) else squeeze_in(world, group, ground, hull.at, 0)
    put(world, places)
    yield from deduct(world, [piece for piece in living(world, group) if piece not in places], OUTRIGHT, rule)
    if places:
        world.set(group, NoCharge(VEHICLES, "it has just bailed out"))
        yield Note(rule, f"{name_of(world, group)} scrambles clear", side=side_of(world, group))
        yield from pinning_test(world, bodies(world)[group])


def _blast(world: World, shape: Shape, hit: Hit, reach: float = 0, beyond: Shape | None = None) -> Procedure:
    """A hit for each section, and each model on the ground, within `reach` of a shape, unless a wall is in the way."""
    toll = Toll()
    for body in everyone(world):
        if world.has(body.group, Post) or world.has(body.group, Zooming):
            continue
        near = [piece for piece in body.within(shape, reach) if not (beyond and beyond.touches(body.bases[piece]))]
        near = [piece for piece in near if not first_wall(world, shape.at, body.bases[piece].at)]
        near.sort(key=lambda piece: distance(body.bases[piece].at, shape.at))
        if near:
            toll = yield from strike(toll, covered(world, body, near, shape.at, from_above=True), hit, len(near))
    for key, section in standing(world).items():
        caught = section.shape.within(shape, reach) and not (beyond and beyond.touches(section.shape))
        if caught and can_harm(victim := victim_of(world, key), hit):
            toll = yield from strike(toll, [victim], hit, 1)
    yield from apply(world, toll, hit.rule)


def _death_blast(world: World, at: Point) -> Procedure:
    middle, outer = yield from DEATH_BLAST
    core, ring = Shape(at, 2.5), Shape(at, 3.5)
    yield from _blast(world, core, Hit("Death blast", 10, 2, at, ("destroyer",), face=SIDE, rule=TITANS))
    yield from _blast(world, ring, Hit("Death blast", middle, 3, at, face=SIDE, rule=TITANS), beyond=core)
    yield from _blast(world, Shape(at, 5), Hit("Death blast", outer, 5, at, face=SIDE, rule=TITANS), beyond=ring)
