"""Torpedoes: launching, the Ordnance phase, and turrets."""

import math
from collections.abc import Iterable, Iterator
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from game.dice.rolls import Check, Rolls
from game.engine.components import Footprint, Name, Placement, Side, active_side, name_of, side_of
from game.engine.events import Cue, Note
from game.engine.turns import EachOnce, Procedure
from game.engine.world import World
from game.geometry.plane import TOLERANCE, Point, distance, offset, step
from game.geometry.shapes import Shape, rectangle
from game.rules.common.wording import counted
from game.rules.fleet import markers
from game.rules.fleet.components import EmptyTubes, Torpedoes
from game.rules.fleet.damage.casualties import clear_wreckage, enact
from game.rules.fleet.damage.hits import pierce, warn
from game.rules.fleet.damage.scenes import Scene, Victim, victim_of
from game.rules.fleet.fields import projected
from game.rules.fleet.ships import (
    HEIGHT,
    afloat,
    armour_towards,
    aspect_of,
    disc_of,
    is_afloat,
    next_id,
    on_table,
    profile_of,
    salvoes,
    turrets_of,
)
from game.rules.fleet.shooting.gunnery import hits_beyond
from game.rules.fleet.shooting.guns import Gun

RULE = "fleet.base.torpedoes"
FIELD_RULE = "fleet.blind-field.torpedoes"
WIDTH = 1.0
TURRET_NEED = 4
Obstruction = Literal["markers", "field", "salvo", "ship"]


class Meeting(Struct, frozen=True):
    """Something that a salvo will reach `after` so many inches, and be clear of after `until`."""

    after: float
    until: float
    kind: Obstruction
    piece: str

    @property
    def key(self) -> str:
        return f"field of {self.piece}" if self.kind == "field" else self.piece


def overlap(place: Placement, disc: Shape) -> tuple[float, float] | None:
    """From where to where, along its line of flight, a salvo's front touches a disc."""
    ahead, aside = offset((0, 0), -place.facing, (disc.at[0] - place.at[0], disc.at[1] - place.at[1]))
    clear = max(0.0, abs(aside) - WIDTH / 2)
    if clear > disc.radius + TOLERANCE:
        return None
    depth = math.sqrt(max(0.0, disc.radius**2 - clear**2))
    return ahead - depth, ahead + depth


def meetings(world: World, place: Placement, salvo: Torpedoes, own: str = "", flights: int = 1) -> list[Meeting]:
    """All that lies in its path, nearest first, whether or not it has met it already."""
    things: list[tuple[Obstruction, str, Shape]] = [("ship", ship, disc_of(world, ship)) for ship in afloat(world)]
    things += [("field", host, field) for host, field in projected(world, "blind-field").items()]
    things += [("markers", "", Shape(at, markers.RADIUS)) for at in markers.markers(world)]
    things += [("salvo", other, disc_of(world, other)) for other in salvoes(world) if other != own]
    reach = flights * salvo.speed + WIDTH
    near = (thing for thing in things if distance(place.at, thing[2].at) <= reach + thing[2].radius)
    spans = ((overlap(place, disc), kind, piece) for kind, piece, disc in near)
    found = [
        Meeting(max(0.0, span[0]), span[1], kind, piece)
        for span, kind, piece in spans
        if span and span[1] >= 0 and span[0] <= flights * salvo.speed + TOLERANCE
    ]
    return sorted(found, key=lambda meeting: meeting.after)


def fresh(salvo: Torpedoes, found: Iterable[Meeting]) -> Iterator[Meeting]:
    """Those that it has yet to deal with. Blast markers count once in a move."""
    clouded = False
    for meeting in found:
        # What it has met may since have moved ahead of it, and is then met again.
        passing = meeting.key in salvo.passing and not meeting.after
        if not (passing or (clouded and meeting.kind == "markers")):
            clouded |= meeting.kind == "markers"
            yield meeting


def front(place: Placement) -> list[Point]:
    """Points across a salvo's width, closer together than any base could slip between."""
    return [offset(place.at, place.facing, (0, WIDTH * part / 8)) for part in range(-4, 5)]


def track(place: Placement, length: float) -> Shape:
    return rectangle(step(place.at, place.facing, length / 2), length, WIDTH, place.facing)


def salvo_from(world: World, gun: Gun) -> Torpedoes:
    at = disc_of(world, gun.ship).at
    around = (f"field of {host}" for host, field in projected(world, "blind-field").items() if field.contains(at))
    return Torpedoes(gun.strength, gun.weapon.range, (gun.ship, *around), gun.ship)


def launch(world: World, gun: Gun, heading: float) -> Procedure:
    ship, salvo = gun.ship, next_id("salvo", world.having(Torpedoes))
    world.set(salvo, Name(f"Torpedoes from {name_of(world, ship)}"), Side(side_of(world, ship)), salvo_from(world, gun))
    world.set(salvo, Placement(disc_of(world, ship).at, heading), Footprint(WIDTH, HEIGHT))
    world.set(ship, EmptyTubes((*(world.find(ship, EmptyTubes) or EmptyTubes(())).empty, gun.id)))
    text = f"{name_of(world, ship)} launches {counted(gun.strength, 'torpedo', 'torpedoes')}"
    yield Note(RULE, text, "action", modifiers=gun.halvings)


def through_turrets(strength: int, turrets: int, armour: int) -> Rolls[tuple[int, int]]:
    """How many torpedoes the turrets leave, and how many of those hit."""
    strength = max(0, strength - (yield from Check("Turrets", RULE, TURRET_NEED, turrets)))
    return strength, (yield from Check("Torpedoes: to hit", RULE, armour, strength))


def run_in(scene: Scene, victim: Victim, strength: int, turrets: int, armour: int) -> Rolls[tuple[Scene, int]]:
    """A salvo's attack on one ship, and the strength that flies on."""
    scene = yield from warn(scene, victim, hits_beyond(max(1, strength - turrets // 2), armour))
    strength, hits = yield from through_turrets(strength, turrets, armour)
    return (yield from pierce(scene, victim, hits)), strength - hits


def attack(world: World, salvo: str, ship: str) -> Procedure:
    before, victim, side = world.get(salvo, Torpedoes), victim_of(world, ship), side_of(world, salvo)
    text = f"{name_of(world, salvo)} reach {victim.name}, {before.strength} strong"
    yield Note(RULE, text, "action", side=side, by=(before.launcher,))
    armour = armour_met(world, world.get(salvo, Placement), ship)
    _, left = yield from enact(world, salvo, run_in(Scene(), victim, before.strength, turrets_of(world, ship), armour))
    if left:
        world.set(salvo, Torpedoes(left, before.speed, (*before.passing, ship), before.launcher))
    else:
        world.delete(salvo)
    yield Note(RULE, f"The salvo flies on, {left} strong" if left else "The salvo is spent", side=side)
    yield from clear_wreckage(world)


class Ordnance(EachOnce):
    """Every salvo flies in every Ordnance phase, the active player's first."""

    name = "ordnance"

    def due(self, world: World) -> Iterable[str]:
        return sorted(salvoes(world), key=lambda salvo: side_of(world, salvo) != active_side(world))

    def run(self, world: World, entity: str) -> Procedure:
        start, salvo = world.get(entity, Placement), world.get(entity, Torpedoes)
        found = meetings(world, start, salvo, entity)
        for meeting in fresh(salvo, found):
            if meeting.kind in ("ship", "field") and not is_afloat(world, meeting.piece):
                continue
            yield from _fly(world, entity, step(start.at, start.facing, meeting.after))
            yield from _meet(world, entity, meeting)
            if not world.has(entity, Torpedoes):
                return
        end = step(start.at, start.facing, salvo.speed)
        yield from _fly(world, entity, end)
        if on_table(world, end):
            passing = tuple(each.key for each in found if each.until >= salvo.speed and each.kind in ("ship", "field"))
            world.set(entity, replace(world.get(entity, Torpedoes), passing=passing))
        else:
            yield from _remove(world, entity, RULE, "leave the table")


def _fly(world: World, salvo: str, to: Point) -> Procedure:
    place = world.get(salvo, Placement)
    if to != place.at:
        world.set(salvo, Placement(to, place.facing))
        cues = Cue("glide", (place.at, to), piece=salvo), Cue("torpedo", (place.at, to), WIDTH / 2)
        yield Note(RULE, "", cues=cues, side=side_of(world, salvo))


def armour_met(world: World, place: Placement, ship: str) -> int:
    """By a salvo that has just reached the ship: the point of its front that touches the base decides."""
    target = world.get(ship, Placement)
    _, aside = offset((0, 0), -place.facing, (target.at[0] - place.at[0], target.at[1] - place.at[1]))
    touch = offset(place.at, place.facing, (0, max(-WIDTH / 2, min(WIDTH / 2, aside))))
    return armour_towards(profile_of(world, ship), aspect_of(target.at, target.facing, touch))


def _meet(world: World, salvo: str, meeting: Meeting) -> Procedure:
    if meeting.kind == "ship":
        yield from attack(world, salvo, meeting.piece)
    elif meeting.kind == "salvo":
        other = name_of(world, meeting.piece)
        world.delete(meeting.piece)
        yield from _remove(world, salvo, RULE, f"meet {other[0].lower()}{other[1:]}, and both salvoes are lost", True)
    elif meeting.kind == "field":
        if (yield from Check(f"The blind field of {name_of(world, meeting.piece)} sets them off on", FIELD_RULE, 6)):
            yield from _remove(world, salvo, FIELD_RULE, "burst in the blind field", True)
    elif (yield from Check("Blast markers set torpedoes off on", RULE, 6)):
        yield from _remove(world, salvo, RULE, "burst among the blast markers", True)


def _remove(world: World, salvo: str, rule: str, fate: str, bursts: bool = False) -> Procedure:
    name, side, base = name_of(world, salvo), side_of(world, salvo), disc_of(world, salvo)
    world.delete(salvo)
    yield Note(rule, f"{name} {fate}", cues=(Cue("blast", (base.at,), WIDTH),) * bursts, side=side)
