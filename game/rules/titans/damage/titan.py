"""Damage to a Titan: location, level and effect."""

from collections.abc import Sequence

from msgspec.structs import replace

from game.dice.expressions import parse
from game.dice.rolls import Check, Lookup, Modifier, Rolls, Total
from game.engine.events import Note
from game.engine.world import World
from game.geometry.plane import Point, distance
from game.geometry.shapes import Shape
from game.rules.titans.components import Damage, Fault, Titan
from game.rules.titans.damage.hits import Health, Hit, roll_wound, with_fault, with_points
from game.rules.titans.damage.locations import BODY, BODY_PARTS, LEGS, Location, locations, roll_location
from game.rules.titans.damage.victims import Shielded
from game.rules.titans.models import titan_profile, words

LEVELS = ("Superficial", "Minor", "Critical", "Catastrophic")
SMALL_MARKER = 1.5
LOW_MARKER = 2.0
_LARGE = "titans.blast.large"


def _grazes(hit: Hit, locations: Sequence[str]) -> Rolls[list[Hit]]:
    """The hits on locations that a large marker covers away from its hole."""
    hits = []
    for location in locations:
        if (yield from Check(f"Covers {words(location)}", _LARGE, 4)):
            hits.append(replace(hit, location=location, strength=hit.strength - 1))
    return hits


class TitanVictim(Shielded):
    def __init__(self, world: World, piece: str) -> None:
        super().__init__(world, piece)
        self.profile = titan_profile(world, piece)
        self.rank = world.get(piece, Titan).rank
        self.places = locations(world, piece)

    def toughness(self, hit: Hit) -> int:
        return self.profile.toughness

    def overflows(self, hit: Hit, excess: int) -> Rolls[bool]:
        if self.profile.gargant:
            reason = Modifier(f"{excess} damage is left over", 0, "titans.shields.gargant-overflow")
            return (yield from roll_wound(hit, self.profile.toughness, "Wound Gargant", reason))
        yield Note("titans.shields.overflow", f"{excess} damage is left over, and wounds automatically", "damage")
        return True

    def located(self, hit: Hit) -> Rolls[Hit]:
        barred = LEGS if hit.misses_legs else ""
        return replace(hit, location=hit.location or (yield from roll_location(self.profile.race, self.places, barred)))

    def too_tall_for(self, radius: float) -> bool:
        """Whether a marker of this size cannot cover both body and legs."""
        return radius <= LOW_MARKER and self.rank >= 4 and self.profile.race != "ork"

    def has_locations_under(self, marker: Shape) -> bool:
        """A small marker hits one random location, wherever it lies."""
        return marker.radius > SMALL_MARKER

    def covered(self, marker: Shape, hit: Hit, hole: Point) -> tuple[str, list[str]]:
        """The location under a large marker's hole, if any, and the others that it covers."""
        reached = [place for place in self.places if marker.touches(place.shape)]
        if self.too_tall_for(marker.radius):
            reached = [place for place in reached if (place.id == LEGS) == hit.low]
        holed = (place for place in reached if place.shape.contains(hole))
        topmost = min(holed, key=lambda place: (place.id == LEGS, distance(place.shape.at, hole)), default=None)
        centre = hit.location or (topmost.id if topmost else "")
        return centre, [place.id for place in reached if place.id != centre]

    def caught(self, health: Health, marker: Shape, hit: Hit, hole: Point | None) -> Rolls[Health]:
        if hole and self.has_locations_under(marker):
            return (yield from self._under_large_marker(health, hit, *self.covered(marker, hit, hole)))
        if not (yield from self.is_under(marker, hole)):
            return health
        if hole:
            if self.too_tall_for(marker.radius):
                hit = replace(hit, location=LEGS) if hit.low else replace(hit, misses_legs=True)
            where = f"its {words(hit.location)}" if hit.location else "one random location"
            yield Note("titans.blast.small", f"The marker strikes {self.name} on {where}")
        return (yield from self.struck(health, hit))

    def _under_large_marker(self, health: Health, hit: Hit, centre: str, others: Sequence[str]) -> Rolls[Health]:
        if not centre:
            yield Note(_LARGE, f"The marker {'clips' if others else 'covers no location of'} {self.name}")
            grazes = yield from _grazes(hit, others)
            return (yield from self.struck(health, *grazes)) if grazes else health
        yield Note(_LARGE, f"The marker's hole is over {self.name}'s {words(centre)}")
        direct = replace(hit, location=centre)
        # Shields feel one hit, so the other locations are worth a roll only when it does not meet them.
        shielded = yield from self.on_shields(health, direct)
        return shielded or (yield from self.unshielded(health, [direct, *(yield from _grazes(hit, others))]))

    def suffer(self, damage: Damage, hit: Hit, points: int) -> Rolls[Damage]:
        place = self.place((yield from self.located(hit)).location)
        if self.is_destroyed(damage, place):
            yield Note("titans.location.destroyed", f"It strikes the wrecked {words(place.id)}, and does no more harm")
            return damage
        part = place.id if place.id == LEGS else "weapon"
        if place.id == BODY:
            part = yield from Lookup("Body", "titans.location.body", BODY_PARTS)
        level = yield from self._roll_level(damage, place.id, points)
        name = self.codex.tables.titan_effects[part][level]
        effect = self.codex.effects[name]
        where = part if place.id == BODY else words(place.id)
        text = f"{points} damage to {self.name}'s {where}. {LEVELS[level]}: {effect.name}. {effect.text}"
        yield Note("titans.damage.effects", text, "damage", self.sparks())
        damage = yield from self._record(with_fault(damage, Fault(place.id, name, level), effect), place, points)
        if effect.flashback and not damage.fate:
            passed = yield from Total("Flashback", "titans.damage.effects", parse(effect.flashback))
            damage = yield from self._record(damage, self.place(BODY), passed)
        return damage

    def is_destroyed(self, damage: Damage, place: Location) -> bool:
        here = (self.codex.effects[fault.effect] for fault in damage.faults if fault.location == place.id)
        return damage.taken(place.id) >= place.points or any(effect.weapons == "lost" for effect in here)

    def place(self, location: str) -> Location:
        return next(place for place in self.places if place.id == location)

    def _roll_level(self, damage: Damage, location: str, points: int) -> Rolls[int]:
        tables = self.codex.tables
        row = next((row for row in reversed(tables.levels) if points >= row.damage), tables.levels[0])
        size = Modifier(f"Class {self.rank}", tables.size_modifiers[self.rank - 2], "titans.damage.level")
        levels = tuple(sum(face + size.value >= roll for roll in row.rolls) for face in range(1, 7))
        level = yield from Lookup("Level", "titans.damage.level", levels, (size,) if size.value else ())
        if level < 3 and any(fault.location == location for fault in damage.faults):
            yield Note("titans.damage.escalation", f"Already damaged: {LEVELS[level]} becomes {LEVELS[level + 1]}")
            level += 1
        return level

    def _record(self, damage: Damage, place: Location, points: int) -> Rolls[Damage]:
        was_destroyed = self.is_destroyed(damage, place)
        damage = with_points(damage, place.id, min(points, place.points - damage.taken(place.id)))
        if damage.fate or was_destroyed or damage.taken(place.id) < place.points:
            return damage
        yield Note(
            "titans.location.destroyed", f"All {place.points} points of its {words(place.id)} are gone", "damage"
        )
        name = {LEGS: "legs-destroyed", BODY: "body-destroyed"}.get(place.id, "weapon-destroyed")
        return with_fault(damage, Fault(place.id, name, 3), self.codex.effects[name])
