"""The plain values that an attack works on: a hit, its victim, and the harm done so far."""

from collections.abc import Iterable

from msgspec import Struct

from game.dice.rolls import Modifier
from game.engine.components import Placement, base_of, group_of, name_of
from game.engine.world import World
from game.geometry.plane import Point
from game.geometry.shapes import Shape
from game.rules.siege.components import Damage, Figure, Section, Zooming
from game.rules.siege.models import codex, damage_of, model_of
from game.rules.siege.profiles import NONE, Model, SectionResult, Weapon
from game.rules.siege.switches import ESCALATION, MUST_EXCEED

SHOOTING = "siege.base.shooting"
_DESTROYER_DEBRIS = 6


class Hit(Struct, frozen=True):
    """`face` fixes the armour that is struck, 0 to 2 for front to rear; otherwise it is the one towards `source`."""

    name: str
    strength: int
    ap: int = NONE
    source: Point = (0, 0)
    rules: tuple[str, ...] = ()  # a weapon's own, and "ordnance", "half-range", "template", "blast" or "melee"
    building_modifier: int = 0
    face: int | None = None
    rule: str = SHOOTING

    def halved(self, name: str, source: Point, rule: str) -> "Hit":
        strength = _DESTROYER_DEBRIS if "destroyer" in self.rules else (self.strength + 1) // 2
        return Hit(name, strength, source=source, rule=rule)


def hit_by(weapon: Weapon, source: Point, half_range: bool = False) -> Hit:
    marks = {
        "ordnance": weapon.type == "ordnance",
        "half-range": half_range,
        "template": weapon.template,
        "ignores-cover": weapon.template,
        "blast": bool(weapon.blast),
    }
    rules = (*weapon.rules, *(mark for mark, holds in marks.items() if holds))
    return Hit(weapon.name, weapon.strength, weapon.ap, source, rules, weapon.building_modifier)


class Cover(Struct, frozen=True):
    """The modifiers are already in `need`."""

    need: int = NONE
    label: str = "Open ground"
    rule: str = SHOOTING
    modifiers: tuple[Modifier, ...] = ()


IN_THE_OPEN = Cover()


class Victim(Struct, frozen=True):
    """A piece as an attack finds it. A section has the fortress damage `table`."""

    piece: str
    name: str
    model: Model
    damage: Damage
    base: Shape
    facing: float = 0
    cover: Cover = IN_THE_OPEN
    shields: int = 0
    guns: int = 0
    zooming: bool = False
    table: tuple[SectionResult, ...] = ()
    is_gate: bool = False
    weakened: bool = False  # a section in a game without super-heavies
    must_exceed: bool = False


def victim_of(world: World, piece: str, cover: Cover = IN_THE_OPEN) -> Victim:
    model, damage, base = model_of(world, piece), damage_of(world, piece), base_of(world, piece)
    if model.kind == "infantry":
        return Victim(piece, name_of(world, group_of(world, piece)), model, damage, base, cover=cover)
    figure, section = world.get(piece, Figure), world.find(piece, Section)
    return Victim(
        piece,
        name_of(world, group_of(world, piece)),
        model,
        damage,
        base,
        world.get(piece, Placement).facing,
        cover,
        figure.shields,
        len(figure.weapons),
        world.has(piece, Zooming),
        table=codex(world).section_damage if section else (),
        is_gate=section is not None and section.kind == "gate",
        weakened=section is not None and not ESCALATION.on(world.setup),
        must_exceed=MUST_EXCEED.on(world.setup) and (section is not None or "emplacement" in model.rules),
    )


class Sequel(Struct, frozen=True):
    """Something that follows from a hit and needs the table to settle it.

    `what` is a status, "ricochet", "shock" (a row of the fortress table, by `number`) or "occupants" (`number` dice
    of hits on those in a building).
    """

    what: str
    piece: str
    number: int = 0
    hit: Hit | None = None
    at: Point = (0, 0)


class Toll(Struct, frozen=True):
    """The damage of each piece that an attack has changed, in id order so that equal tolls compare equal."""

    damage: tuple[tuple[str, Damage], ...] = ()
    sequels: tuple[Sequel, ...] = ()

    def of(self, victim: Victim) -> Damage:
        for piece, damage in self.damage:
            if piece == victim.piece:
                return damage
        return victim.damage

    def left(self, victim: Victim) -> int:
        return max(0, victim.model.wounds - self.of(victim).lost)

    def taken(self, victim: Victim) -> int:
        return min(victim.model.wounds, self.of(victim).lost) - victim.damage.lost

    def living(self, victims: Iterable[Victim]) -> list[Victim]:
        return [victim for victim in victims if self.left(victim)]

    def with_damage(self, victim: Victim, damage: Damage) -> "Toll":
        others = [pair for pair in self.damage if pair[0] != victim.piece]
        return Toll(tuple(sorted([*others, (victim.piece, damage)], key=lambda pair: pair[0])), self.sequels)

    def then(self, sequel: Sequel) -> "Toll":
        return Toll(self.damage, (*self.sequels, sequel))
