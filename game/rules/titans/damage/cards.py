"""Damage to Dreadnoughts and walkers that have a data card: Toughness by facing, damage points and criticals."""

from msgspec.structs import replace

from game.dice.rolls import Lookup, Modifier, Rolls
from game.engine.events import Note
from game.engine.world import World
from game.rules.titans.components import Damage, Fault, Model
from game.rules.titans.damage.hits import Hit, roll_wound, with_fault, with_points
from game.rules.titans.damage.victims import Shielded
from game.rules.titans.models import words

WHOLE = "body"  # a card has one pool of points
CRITICAL_TOTALS = (5, 10)
REAR_ARC = 90


def criticals_due(damage: Damage) -> int:
    return 0 if damage.fate else sum(damage.taken(WHOLE) >= total for total in CRITICAL_TOTALS) - damage.criticals


class CardVictim(Shielded):
    def __init__(self, world: World, piece: str) -> None:
        super().__init__(world, piece)
        self.profile = self.codex.cards[world.get(piece, Model).profile]

    def toughness(self, hit: Hit) -> int:
        front, rear = self.profile.toughness
        return rear if hit.stomp or self.faces(hit.source, REAR_ARC, turned=180) else front

    def wounded(self, hit: Hit) -> Rolls[bool]:
        toughness = self.toughness(hit)
        weaker = [Modifier("Rear armour", 0, "dreadnoughts.facing")] * (toughness != self.profile.toughness[0])
        return (yield from roll_wound(hit, toughness, "Wound", *weaker))

    def overflows(self, hit: Hit, excess: int) -> Rolls[bool]:
        yield Note("dreadnoughts.fields", f"{excess} damage is left over, and wounds automatically", "damage")
        return True

    def suffer(self, damage: Damage, hit: Hit, points: int) -> Rolls[Damage]:
        whole = self.profile.damage
        damage = with_points(damage, WHOLE, min(points, whole - damage.taken(WHOLE)))
        text = f"{points} damage: {self.name} has taken {damage.taken(WHOLE)} of {whole}"
        yield Note("dreadnoughts.no-save", text, "damage", self.sparks())
        if damage.taken(WHOLE) == whole:
            yield Note("dreadnoughts.destroyed", f"{self.name} has no points left, and its crew is dead", "damage")
            return replace(damage, fate="wrecked")
        if hit.tears:
            name = "immobilised" if hit.location == "legs" else "weapon-destroyed"
            loss = "is crippled, and cannot move" if hit.location == "legs" else f"loses its {words(hit.location)}"
            yield Note("dreadnoughts.tear", f"{self.name} {loss}", "damage")
            return with_fault(damage, Fault(hit.location, name), self.codex.effects[name])
        return damage

    def roll_critical(self, damage: Damage) -> Rolls[Damage]:
        tables, rule = self.codex.tables, "dreadnoughts.critical-chart"
        total = CRITICAL_TOTALS[damage.criticals]
        yield Note("dreadnoughts.criticals", f"{self.name} has reached {total} damage: a critical hit", "action")
        location = yield from Lookup("Location", rule, tables.critical_locations)
        name = yield from Lookup("Effect", rule, tables.criticals[location])
        effect = self.codex.effects[name]
        yield Note(rule, f"{words(location).capitalize()}: {effect.name}. {effect.text}", "damage", self.sparks())
        return with_fault(replace(damage, criticals=damage.criticals + 1), Fault(location, name), effect)
