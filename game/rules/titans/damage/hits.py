"""A hit, and the part of a model that it can change."""

from msgspec import Struct
from msgspec.structs import replace

from game.dice.expressions import Expression, parse
from game.dice.rolls import Check, Modifier, Rolls, Total
from game.engine.events import Note
from game.geometry.plane import Point
from game.rules.titans.charts import chart_need, save_modifier
from game.rules.titans.components import Damage, Fault, Shields
from game.rules.titans.profiles import Effect, Weapon

D6 = parse("D6")


class Hit(Struct, frozen=True, kw_only=True):
    strength: int
    damage: Expression
    save: int
    source: Point
    location: str = ""  # where it lands, if that is not to be rolled
    range: float = 0
    close: bool = False  # a blow or a stomp, struck from inside any shields
    stomp: bool = False  # it finds the weakest armour
    from_titan_gun: bool = False
    misses_legs: bool = False  # a small marker that is not aimed at them
    sure: bool = False  # it needs no roll to wound
    wound_bonus: int = 0
    penetration: Expression = Expression()  # extra dice against a datafax
    tears: bool = False
    rule: str = "titans.wound.chart"


def hit_by(weapon: Weapon, source: Point) -> Hit:
    save = save_modifier(min(weapon.strength, 9)) if weapon.save is None else weapon.save
    return Hit(strength=weapon.strength, damage=weapon.dice, save=save, source=source)


class Health(Struct, frozen=True, cache_hash=True):
    damage: Damage
    shields: Shields | None = None

    @property
    def dead(self) -> bool:
        return bool(self.damage.fate)


def roll_wounds(hit: Hit, toughness: int, count: int = 1, label: str = "Wound", *cited: Modifier) -> Rolls[int]:
    if hit.sure:
        return count
    need = chart_need(hit.strength, toughness)
    if need is None:
        yield Note("titans.wound.chart", f"Strength {hit.strength} cannot hurt Toughness {toughness}", modifiers=cited)
        return 0
    reasons = (Modifier(f"Strength {hit.strength} against Toughness {toughness}", 0, hit.rule), *cited)
    return (yield from Check(label, "titans.wound.chart", max(2, need - hit.wound_bonus), count, reasons))


def roll_damage(hit: Hit) -> Rolls[int]:
    return (yield from Total("Damage", hit.rule, hit.damage))


def with_points(damage: Damage, location: str, points: int) -> Damage:
    taken = dict(damage.points) | {location: damage.taken(location) + points}
    return replace(damage, points=tuple(sorted(taken.items())))


def with_fault(damage: Damage, fault: Fault, effect: Effect) -> Damage:
    return replace(damage, faults=tuple(sorted((*damage.faults, fault))), fate=damage.fate or effect.fate)
