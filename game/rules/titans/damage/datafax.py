"""Damage to vehicles and Dreadnoughts that have a datafax."""

from msgspec.structs import replace

from game.dice.expressions import Expression
from game.dice.rolls import Against, Check, Lookup, Modifier, Rolls
from game.engine.events import Note
from game.engine.world import World
from game.geometry.plane import Point, distance, offset
from game.geometry.shapes import Shape
from game.rules.common.wording import counted
from game.rules.titans.components import Damage, Fault, Model
from game.rules.titans.damage.hits import D6, TEARING, Health, Hit, with_fault
from game.rules.titans.damage.victims import TEMPLATES, Victim
from game.rules.titans.models import words
from game.rules.titans.profiles import Armour

FRONT_ARC = 90
_RANGE_STEP = 24  # each costs a point of penetration
_PART_RADIUS = 0.6


class VehicleVictim(Victim):
    def __init__(self, world: World, piece: str) -> None:
        super().__init__(world, piece)
        self.profile = self.codex.vehicles[world.get(piece, Model).profile]
        self.parts = {part.id: part for part in self.profile.armour}

    def armour(self, part: Armour, hit: Hit) -> int:
        if hit.stomp:
            return min(part.front, part.rear)
        return part.front if self.faces(hit.source, FRONT_ARC) else part.rear

    def located(self, hit: Hit) -> Rolls[Hit]:
        if hit.stomp:
            core = (part for part in self.profile.armour if part.core)
            return replace(hit, location=min(core, key=lambda part: self.armour(part, hit)).id)
        table = tuple(next(part.id for part in self.profile.armour if face in part.rolls) for face in range(1, 7))
        return replace(hit, location=hit.location or (yield from Lookup("Location", "titans.base.vehicles", table)))

    def caught(self, health: Health, marker: Shape, hit: Hit, hole: Point | None) -> Rolls[Health]:
        if hole is None:
            return (yield from super().caught(health, marker, hit, hole))
        spots = {part.id: offset(self.base.at, self.facing, part.at) for part in self.profile.armour}
        by_distance = sorted(spots, key=lambda name: (distance(spots[name], hole), not self.parts[name].core))
        touched = [name for name in by_distance if marker.touches(Shape(spots[name], _PART_RADIUS))] or by_distance[:1]
        struck = [touched.pop(0)] if self.base.contains(hole) else []
        for name in touched:
            if (yield from Check(f"Covers {words(name)}", TEMPLATES, 4)):
                struck.append(name)
        return (yield from self.struck(health, *(replace(hit, location=name) for name in struck)))

    def struck(self, health: Health, *hits: Hit) -> Rolls[Health]:
        damage = health.damage
        for hit in hits:
            if damage.fate:
                break
            part = self.parts[(yield from self.located(hit)).location]
            if (yield from self._penetrates(part, hit)):
                damage = yield from self._tear_off(damage, part) if hit.tears else self._roll_result(damage, part, hit)
        return replace(health, damage=damage)

    def _penetrates(self, part: Armour, hit: Hit) -> Rolls[bool]:
        rule, changes = "titans.datafax.penetration", [TEARING] * hit.tears
        # The Titan rules say that penetration is always the plain sum, so a Titan's guns lose nothing over distance.
        if (fall_off := int(hit.range // _RANGE_STEP)) and not hit.from_titan_gun:
            changes.append(Modifier("Range", -fall_off, rule))
        dice = Expression(hit.strength + sum(each.value for each in changes)) + hit.damage + D6 + hit.penetration
        working = f"Strength {hit.strength} + damage {hit.damage} + D6"
        if hit.penetration.dice:
            working += f" + {hit.penetration} at close quarters"
        reasons = (Modifier(working, 0, hit.rule), *changes)
        return (yield from Against(f"Pierce {words(part.id)}", rule, dice, self.armour(part, hit), False, reasons))

    def _roll_result(self, damage: Damage, part: Armour, hit: Hit) -> Rolls[Damage]:
        bonus = max(0, hit.strength - 10) if hit.from_titan_gun else 0
        reasons = (Modifier(f"Strength {hit.strength}", bonus, "titans.datafax.bonus"),) if bonus else ()
        result = yield from Lookup("Damage", "titans.base.vehicles", tuple(range(1 + bonus, 7 + bonus)), reasons)
        if result <= 6:
            name, rule = self.codex.tables.datafax[part.table][result - 1], "titans.base.vehicles"
        else:
            name, rule = "vehicle-destroyed" if result <= 8 else "vehicle-vaporised", "titans.datafax.extended"
        effect = self.codex.effects[name]
        text = f"Result {result} on {self.name}'s {words(part.id)}: {effect.name}. {effect.text}"
        yield Note(rule, text, "damage", self.sparks())
        damage = with_fault(damage, Fault(part.id, name), effect)
        if effect.kills_driver and self.profile.crew == 1:
            damage = replace(damage, crew_lost=1)
        if effect.occupants_die:
            damage = yield from self._hurt_occupants(damage, effect.occupants_die)
        if effect.also_roll and not damage.fate:
            damage = yield from self._roll_result(damage, self.parts[effect.also_roll], hit)
        return damage

    def _hurt_occupants(self, damage: Damage, need: int) -> Rolls[Damage]:
        damage = replace(damage, passenger_rolls=(*damage.passenger_rolls, need))
        if damage.fate:
            return damage
        lost = yield from Check("Crew die", "titans.base.vehicles", need, self.profile.crew - damage.crew_lost)
        if lost:
            yield Note("titans.base.vehicles", f"{self.name} loses {counted(lost, 'crew member')}", "damage")
        lost += damage.crew_lost
        return replace(damage, crew_lost=lost, fate="wrecked" if lost == self.profile.crew else "")

    def _tear_off(self, damage: Damage, part: Armour) -> Rolls[Damage]:
        armed = any(part.id in (mount.location, mount.id) for mount in self.profile.mounts)
        name = "weapon-destroyed" if armed else "immobilised"
        yield Note("dreadnoughts.tear", f"{self.name} has its {words(part.id)} torn off", "damage", self.sparks())
        return with_fault(damage, Fault(part.id, name), self.codex.effects[name])
