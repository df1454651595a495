"""Plays an attack's results on the table: the dead, wrecks, explosions and passengers."""

from collections.abc import Iterable

from msgspec.structs import replace

from game.dice.expressions import parse
from game.dice.rolls import Check, Direction, Total
from game.engine.components import Footprint, Member, Placement, Solid, base_of, group_of, name_of, side_of, table_size
from game.engine.events import Cue, Effect, Note
from game.engine.turns import Procedure, System
from game.engine.world import World
from game.geometry.plane import step
from game.geometry.shapes import Shape
from game.rules.common.wording import counted, inches
from game.rules.titans.components import Aboard, Arms, Damage, Held, Losses, Overwatch, Stricken, Titan, Trooper, Wreck
from game.rules.titans.damage.cards import CardVictim, criticals_due
from game.rules.titans.damage.hits import D6, Hit
from game.rules.titans.damage.scenes import Scene, strike_all, victims_near
from game.rules.titans.damage.sifting import sift
from game.rules.titans.impairments import damage_rule, effects
from game.rules.titans.models import enemy_bases, passengers, profile_of
from game.rules.titans.profiles import CardProfile, Explosion
from game.rules.titans.room import step_aside

_ENDINGS = {
    "falls": "crashes to the ground",
    "explodes": "explodes",
    "flips": "flips over",
    "vaporised": "is vaporised",
}


def record(world: World, scene: Scene) -> None:
    """Write an attack's results into the world. Infantry fall at once; machines wait for `Casualties`."""
    for mishap in scene.mishaps:
        mounts = (
            replace(armed, wait=armed.wait + mishap.wait, lost=armed.lost or mishap.lost)
            if armed.mount.id == mishap.mount
            else armed
            for armed in world.get(mishap.piece, Arms).mounts
        )
        world.set(mishap.piece, Arms(tuple(mounts)))
    for piece, health in scene.changed:
        if world.has(piece, Trooper):
            remove_troopers(world, [piece])
        else:
            world.set(piece, health.damage, *([health.shields] if health.shields else []))
            if health.dead or health.damage.passenger_rolls:
                world.set(piece, Stricken())


def remove_troopers(world: World, pieces: Iterable[str]) -> None:
    for piece in pieces:
        squad = group_of(world, piece)
        losses = world.find(squad, Losses) or Losses(0)
        world.set(squad, replace(losses, models=losses.models + 1))
        world.drop(piece, Placement, Member, Held)


def is_alive(world: World, piece: str) -> bool:
    damage = world.find(piece, Damage)
    return world.has(piece, Member) and not (damage and damage.fate)


class Casualties(System):
    name = "casualties"

    def process(self, world: World) -> Procedure | None:  # type: ignore[override]
        stricken = world.having(Stricken)
        return _play_out(world, stricken[0]) if stricken else None


class Criticals(System):
    """Last in each phase, so that it waits until all the phase's shooting or fighting is done."""

    name = "criticals"

    def process(self, world: World) -> Procedure | None:  # type: ignore[override]
        for piece, damage in world.each(Damage):
            if isinstance(profile_of(world, piece), CardProfile) and criticals_due(damage):
                return self._roll(world, CardVictim(world, piece))
        return None

    def _roll(self, world: World, victim: CardVictim) -> Procedure:
        damage = yield from victim.roll_critical(victim.start.damage)
        record(world, Scene().after(victim, replace(victim.start, damage=damage)))


def _play_out(world: World, piece: str) -> Procedure:
    damage = world.get(piece, Damage)
    world.drop(piece, Stricken)
    world.set(piece, replace(damage, passenger_rolls=()))
    for need in damage.passenger_rolls:
        for squad in passengers(world, piece):
            yield from _hurt_passengers(world, squad, need)
    if not damage.fate:
        return
    base, name, side = base_of(world, piece), name_of(world, piece), side_of(world, piece)
    blast = next((effect.explosion for effect in effects(world, piece) if effect.explosion), None)
    world.drop(piece, Member, Overwatch, Held)
    for captive, held in world.each(Held):
        if held.by == piece:
            world.drop(captive, Held)
    world.set(piece, Wreck())
    world.drop(piece, Solid)
    if damage.fate == "vaporised":
        world.drop(piece, Placement)
    rule = "dreadnoughts.destroyed" if isinstance(profile_of(world, piece), CardProfile) else damage_rule(world, piece)
    text = f"{name} {_ENDINGS.get(damage.fate, 'is destroyed')}"
    end: Effect = "meltdown" if damage.fate in ("explodes", "vaporised") else "topple"
    cue = (
        Cue(end, (base.at,), base.radius, piece)
        if world.has(piece, Titan)
        else Cue("explode", (base.at,), 1.2 * base.radius, piece)
    )
    yield Note(rule, text, "kill", (cue,), side=side)
    if damage.fate == "flips":
        yield from _flip(world, piece)
    if blast and damage.fate == "explodes":
        yield from _explode(world, base, blast, rule)
    for squad in passengers(world, piece):
        yield from _bail_out(world, squad, base)


def _hurt_passengers(world: World, squad: str, need: int) -> Procedure:
    rule, aboard = "titans.base.transports", world.get(squad, Aboard)
    dead, alive = list(aboard.pieces), list[str]()
    if need > 1:
        dead, alive = yield from sift(Check("Passengers die", rule, need, len(dead)), dead)
    remove_troopers(world, dead)
    if alive:
        world.set(squad, replace(aboard, pieces=tuple(alive)))
    else:
        world.drop(squad, Aboard)
    if dead:
        text = f"{name_of(world, squad)} loses {counted(len(dead), 'model')} inside"
        yield Note(rule, text, "kill", side=side_of(world, squad))


def _bail_out(world: World, squad: str, hull: Shape) -> Procedure:
    enemies = [base for base in enemy_bases(world, squad).values() if base.within(hull, 8)]
    for piece in world.get(squad, Aboard).pieces:
        world.set(piece, Placement(hull.at))
        step_aside(world, piece, lambda base: base.overlaps(hull) or any(base.within(foe, 0.5) for foe in enemies))
    world.drop(squad, Aboard)
    yield Note("titans.base.transports", f"{name_of(world, squad)} scrambles from the wreck")


def _flip(world: World, piece: str) -> Procedure:
    rule, old = "titans.base.vehicles", world.get(piece, Placement)
    heading = yield from Direction("Direction", rule)
    landing = step(old.at, heading, (yield from Total("Distance", rule, D6)))
    if world.get(piece, Footprint).placed(landing, heading).inside(table_size(world)):
        world.set(piece, Placement(landing, heading))
    path = (old.at, world.get(piece, Placement).at)
    yield Note(rule, "The wreck comes to rest", cues=(Cue("glide", path, piece=piece),))


def _explode(world: World, base: Shape, blast: Explosion, rule: str) -> Procedure:
    reach = yield from Total("Blast radius", rule, parse(blast.radius))
    area = Shape(base.at, base.radius + reach)
    text = f"Everything within {inches(reach)} is hit at Strength {blast.strength}"
    yield Note(rule, text, "damage", (Cue("explode", (area.at,), area.radius),))
    hit = Hit(strength=blast.strength, damage=parse(blast.damage), save=blast.save, source=base.at)
    record(world, (yield from strike_all(Scene(), victims_near(world, area), hit, parse(blast.hits))))
