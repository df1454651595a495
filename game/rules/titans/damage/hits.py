"""A hit, and the part of a model that it can change."""

from msgspec import Struct
from msgspec.structs import replace

from game.dice.expressions import Expression, parse
from game.dice.rolls import Check, Modifier, Rolls, Total
from game.engine.events import Note
from game.geometry.plane import Point
from game.rules.common.hitting import modified
from game.rules.titans.charts import chart_need, save_modifier
from game.rules.titans.components import Damage, Fault, Shields
from game.rules.titans.profiles import Effect, Weapon

D6 = parse("D6")
TEARING = Modifier("Tear", 1, "dreadnoughts.tear")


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
    low: bool = False  # a marker aimed at the legs, even once it has scattered
    misses_legs: bool = False  # a small marker that is not
    sure: bool = False  # it needs no roll to wound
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


def wound_check(hit: Hit, toughness: int, count: int, label: str, *cited: Modifier) -> Rolls[Check | None]:
    """The roll to wound, not yet made. None, with a line in the log, if the chart has no number."""
    need = chart_need(hit.strength, toughness)
    if need is None:
        yield Note("titans.wound.chart", f"Strength {hit.strength} cannot hurt Toughness {toughness}", modifiers=cited)
        return None
    reasons = (Modifier(f"Strength {hit.strength} against Toughness {toughness}", 0, hit.rule), *cited)
    if hit.tears:
        reasons += (TEARING,)
    return Check(label, "titans.wound.chart", modified(need, reasons), count, reasons)


def roll_wound(hit: Hit, toughness: int, label: str = "Wound", *cited: Modifier) -> Rolls[bool]:
    if hit.sure:
        return True
    check = yield from wound_check(hit, toughness, 1, label, *cited)
    return check is not None and bool((yield from check))


def roll_damage(hit: Hit) -> Rolls[int]:
    return (yield from Total("Damage", hit.rule, hit.damage))


def with_points(damage: Damage, location: str, points: int) -> Damage:
    taken = dict(damage.points) | {location: damage.taken(location) + points}
    return replace(damage, points=tuple(sorted(taken.items())))


def with_fault(damage: Damage, fault: Fault, effect: Effect) -> Damage:
    return replace(damage, faults=tuple(sorted((*damage.faults, fault))), fate=damage.fate or effect.fate)
