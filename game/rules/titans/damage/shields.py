"""Void shields, powerfields and holofields."""

from msgspec.structs import replace

from game.dice.rolls import Check, Modifier, Rolls
from game.engine.events import Cue, Note
from game.geometry.plane import TOLERANCE
from game.geometry.shapes import Shape
from game.rules.common.hitting import modified
from game.rules.common.wording import counted
from game.rules.titans.components import Shields
from game.rules.titans.damage.hits import Health, Hit, roll_damage, roll_wound
from game.rules.titans.profiles import Codex, Field


def is_off(codex: Codex, health: Health) -> bool:
    return any(codex.effects[fault.effect].field_off for fault in health.damage.faults)


def is_weakened(codex: Codex, health: Health) -> bool:
    return any(codex.effects[fault.effect].field_weakened for fault in health.damage.faults)


def holofield_modifier(moved: float) -> int:
    """A distance on a boundary takes the higher band."""
    return 0 if moved <= TOLERANCE else -min(4, 1 + int((moved + TOLERANCE) // 10))


def meets_shields(codex: Codex, health: Health, hit: Hit, has_fired: bool) -> Rolls[bool]:
    """Whether a hit strikes the shields, rather than what they protect."""
    shields = health.shields
    if hit.close or shields is None or not any(shields.points) or is_off(codex, health):
        return False
    field = codex.fields[shields.kind]
    if has_fired and field.flicker <= 6:
        reasons = (Modifier("Generator damaged", 1, "titans.damage.effects"),) * is_weakened(codex, health)
        if (yield from Check("Flicker", "titans.shields.flicker", modified(field.flicker, reasons), 1, reasons)):
            yield Note("titans.shields.flicker", "The shot passes through the flickering fields", "shield")
            return False
    return True


def strike_shields(field: Field, shields: Shields, hit: Hit, base: Shape) -> Rolls[tuple[Shields, int]]:
    """The shields after a hit, and the damage that gets past them."""
    if not (yield from roll_wound(hit, field.toughness, "Wound shield", Modifier(field.name, 0, field.rule))):
        return shields, 0
    damage = left = yield from roll_damage(hit)
    points = []
    for held in shields.points:
        points.append(max(0, held - left))
        left = max(0, left - held)
    fallen = points.count(0) - shields.points.count(0)
    result = f"{counted(fallen, field.name.lower())} down" if fallen else f"the {field.name.lower()} holds"
    cue = Cue("shield-fall" if fallen else "shield", (base.at,), base.radius)
    yield Note(field.rule, f"{damage} damage: {result}", "shield", (cue,))
    return replace(shields, points=tuple(points)), left
