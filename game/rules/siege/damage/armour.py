"""Hits on anything with an armour value: vehicles, Titans, buildings and the fortress."""

from collections.abc import Sequence

from msgspec.structs import replace

from game.dice.expressions import Expression, parse
from game.dice.rolls import Check, Handful, Lookup, Modifier, Rolls, Total
from game.engine.events import Cue, Effect, Note
from game.geometry.plane import Point, bearing, turn
from game.rules.siege.components import Fate
from game.rules.siege.damage.penetration import AgainstShields, Penetration
from game.rules.siege.damage.toll import Hit, Sequel, Toll, Victim
from game.rules.siege.damage.wounds import D3, D6, DEATHBLOW, DESTROYER, TITANS, best_save, hit_troops, lose, roll_saves

VEHICLES, BUILDINGS, RESISTANCE = "siege.base.vehicles", "siege.base.buildings", "siege.fortress.resistance"
SHIELD_ARMOUR = 12
FRONT, SIDE, REAR = range(3)
_LANCED = 12


def strike(toll: Toll, victims: Sequence[Victim], hit: Hit, count: int, at: Point | None = None) -> Rolls[Toll]:
    """Hits on one unit or section. `at` is where they land on a section."""
    if not victims or victims[0].model.kind == "infantry":
        return (yield from hit_troops(toll, victims, hit, count))
    victim = victims[0]
    toll, count = yield from strike_shields(toll, victim, hit, count)
    if not count or not toll.left(victim):
        return toll
    where = at or victim.base.nearest_edge(hit.source)
    if "destroyer" in hit.rules:
        for _ in range(count):
            if toll.left(victim):
                toll = yield from _destroy(toll, victim, hit, where)
        return toll
    glances, penetrations = yield from _penetrate(victim, hit, armour_of(victim, hit, toll), count)
    if glances and victim.must_exceed:
        yield Note(RESISTANCE, f"Equalling the armour of {victim.name} does no harm")
    elif glances:
        toll = lose(toll, victim, (yield from roll_saves(best_save(victim, hit), glances)))
    for _ in range((yield from roll_saves(best_save(victim, hit), penetrations)) if penetrations else 0):
        toll = yield from penetrated(toll, victim, hit, where)
    return toll


def is_masonry(victim: Victim) -> bool:
    return victim.model.kind == "section" or "emplacement" in victim.model.rules


def face_struck(victim: Victim, hit: Hit) -> int:
    if hit.face is not None:
        return hit.face
    corner = abs(turn(victim.facing, bearing(victim.base.at, victim.base.corners[1]))) if victim.base.corners else 45
    angle = abs(turn(victim.facing, bearing(victim.base.at, hit.source)))
    return FRONT if angle <= corner else REAR if angle > 180 - corner else SIDE


def armour_of(victim: Victim, hit: Hit, toll: Toll) -> int:
    armour = victim.model.armour[face_struck(victim, hit)] - victim.weakened - toll.of(victim).armour_lost
    return min(armour, _LANCED) if "lance" in hit.rules and not is_masonry(victim) else armour


def has_two_dice(victim: Victim, hit: Hit) -> bool:
    melts = "melta" in hit.rules and "half-range" in hit.rules and "ceramite" not in victim.model.rules
    return (melts and not is_masonry(victim)) or "armourbane" in hit.rules or "siege-drill" in hit.rules


def can_harm(victim: Victim, hit: Hit) -> bool:
    if "destroyer" in hit.rules or ("gauss" in hit.rules and not is_masonry(victim)):
        return True
    if victim.model.kind == "infantry":
        return victim.model.toughness - hit.strength <= 3
    armour = SHIELD_ARMOUR if is_shielded(Toll(), victim, hit) else armour_of(victim, hit, Toll()) + victim.must_exceed
    return _reaches(victim, hit, armour)


def _reaches(victim: Victim, hit: Hit, armour: int) -> bool:
    return hit.strength + (12 if has_two_dice(victim, hit) else 6) >= armour


def is_shielded(toll: Toll, victim: Victim, hit: Hit) -> bool:
    return bool(toll.left(victim)) and "melee" not in hit.rules and toll.of(victim).shields_down < victim.shields


def _penetrate(victim: Victim, hit: Hit, armour: int, count: int, rule: str = "") -> Rolls[tuple[int, int]]:
    """The glancing hits and the penetrating ones."""
    masonry, two_dice = is_masonry(victim) and not rule, has_two_dice(victim, hit)
    rule = rule or (
        "siege.fortress.armour" if victim.table else BUILDINGS if victim.model.kind == "building" else VEHICLES
    )
    label = f"{hit.name}: Strength {hit.strength} against armour {armour}"
    denied = [name for name in ("melta", "lance", "gauss") if masonry and name in hit.rules]
    notes = tuple(Modifier(f"The fortress resists {name}", 0, RESISTANCE) for name in denied)
    gauss = "gauss" in hit.rules and not masonry
    if not (gauss or _reaches(victim, hit, armour)):
        yield Note(RESISTANCE if denied else rule, f"{label} can do no harm")
        return 0, 0
    rolls: list[int] = []
    if two_dice or "ordnance" in hit.rules:
        notes += (Modifier("Both dice count" if two_dice else "Ordnance: the better die", 0, rule),)
        for _ in range(count):
            pair = yield from Handful(label, rule, 2, notes)
            rolls.append(sum(pair) if two_dice else pair[0])
        totals = [hit.strength + roll for roll in rolls]
        return totals.count(armour), sum(total > armour for total in totals)
    return (yield from Penetration(label, rule, armour - hit.strength, count, notes, gauss))


def strike_shields(toll: Toll, victim: Victim, hit: Hit, count: int) -> Rolls[tuple[Toll, int]]:
    """Void shields take hits in turn. Also returns the number that are left when the last is down."""
    rule = TITANS if victim.model.kind == "titan" else "siege.void-shields"
    while count and is_shielded(toll, victim, hit):
        if not ({"destroyer", "gauss"} & set(hit.rules) or _reaches(victim, hit, SHIELD_ARMOUR)):
            yield Note(rule, f"{hit.name}: stopped by the void shield of {victim.name}", cues=_shown("shield", victim))
            return toll, 0
        damage = toll.of(victim)
        if "destroyer" in hit.rules:
            fallen, count = 1, count - 1
        elif has_two_dice(victim, hit) or "ordnance" in hit.rules:
            fallen, count = sum((yield from _penetrate(victim, hit, SHIELD_ARMOUR, 1, rule))), count - 1
        else:
            label = f"{hit.name}: Strength {hit.strength} against armour {SHIELD_ARMOUR}"
            need, up = min(6, SHIELD_ARMOUR - hit.strength), victim.shields - damage.shields_down
            fallen, count = yield from AgainstShields(label, rule, need, count, up, (Modifier("Void shield", 0, rule),))
        for _ in range(fallen):
            yield Note(rule, f"A void shield of {victim.name} collapses", "shield", _shown("shield-fall", victim))
        toll = toll.with_damage(victim, replace(damage, shields_down=damage.shields_down + fallen)) if fallen else toll
    return toll, count


def _destroy(toll: Toll, victim: Victim, hit: Hit, at: Point) -> Rolls[Toll]:
    result = yield from DESTROYER
    if result == "nothing":
        return toll
    if victim.table:
        return (yield from _section_table(toll, victim, hit, at))
    if result == "serious" and not (yield from roll_saves(best_save(victim, hit), 1)):
        return toll
    lost = yield from Total("Hull points", TITANS, D3 if result == "serious" else DEATHBLOW)
    return (yield from penetrated(toll, victim, hit, at, lost))


def penetrated(toll: Toll, victim: Victim, hit: Hit, at: Point, hull_points: int = 1) -> Rolls[Toll]:
    """A wreck still rolls, since it may yet explode."""
    if toll.of(victim).fate or (victim.table and not toll.left(victim)):
        return toll
    if victim.table:
        return (yield from _section_table(toll, victim, hit, at))
    toll = lose(toll, victim, hull_points)
    building = victim.model.kind == "building"
    rule = BUILDINGS if building else TITANS if victim.model.kind == "titan" else VEHICLES
    modifiers = [Modifier(f"AP{hit.ap}", 3 - hit.ap, rule)] if hit.ap <= 2 else []
    if "open-topped" in victim.model.rules:
        modifiers.append(Modifier("Open-topped", 1, rule))
    if building and hit.building_modifier:
        modifiers.append(Modifier("Artillery", hit.building_modifier, "siege.damage.modifiers"))
    result = yield from _table_roll(f"Damage to {victim.name}", rule, modifiers)
    return (yield from (_building_result if building else vehicle_result)(toll, victim, result))


def _table_roll(label: str, rule: str, modifiers: Sequence[Modifier]) -> Rolls[int]:
    dice = Expression(sum(modifier.value for modifier in modifiers), D6.dice)
    return max(1, min(7, (yield from Total(label, rule, dice, tuple(modifiers)))))


def vehicle_result(toll: Toll, victim: Victim, result: int) -> Rolls[Toll]:
    damage, name = toll.of(victim), victim.name
    if victim.model.kind == "titan":
        return lose(toll, victim, (yield from Total("More hull points", TITANS, D3))) if result == 7 else toll
    if result == 7:
        return toll.with_damage(victim, replace(damage, lost=victim.model.wounds, fate="explodes"))
    if not toll.left(victim):
        return toll
    if result == 5 and len(damage.guns_lost) < victim.guns:
        return (yield from _lose_gun(toll, victim, VEHICLES))
    if result >= 5 and victim.zooming:
        if not (yield from Check("Stays in the air", "siege.base.flyers", 3)):
            return toll.with_damage(victim, replace(damage, lost=victim.model.wounds, fate="crashes"))
        result = 4
    if result >= 5:
        again = damage.immobile or victim.model.is_fixed
        yield Note(
            VEHICLES,
            f"{name} is immobilised{' already, so it loses another hull point' if again else ''}",
            cues=_shown("hit", victim),
        )
        return lose(toll, victim, 1) if again else toll.with_damage(victim, replace(damage, immobile=True))
    yield Note(VEHICLES, f"{name} is {'stunned' if result == 4 else 'shaken'}", cues=_shown("hit", victim))
    return toll.then(Sequel("stunned" if result == 4 else "snap", victim.piece))


def _shown(effect: Effect, victim: Victim) -> tuple[Cue, ...]:
    return (Cue(effect, (victim.base.at,), victim.base.radius),)


def _lose_gun(toll: Toll, victim: Victim, rule: str) -> Rolls[Toll]:
    damage = toll.of(victim)
    working = tuple(gun for gun in range(victim.guns) if gun not in damage.guns_lost)
    if not working:
        return toll
    gun = working[0] if len(working) == 1 else (yield from Lookup("Which weapon", rule, working))
    return toll.with_damage(victim, replace(damage, guns_lost=tuple(sorted((*damage.guns_lost, gun)))))


def _building_result(toll: Toll, victim: Victim, result: int) -> Rolls[Toll]:
    if result >= 6:
        fate: Fate = "removed" if result == 7 else ""
        return toll.with_damage(victim, replace(toll.of(victim), lost=victim.model.wounds, fate=fate))
    if not toll.left(victim):
        return toll
    if result in (1, 5):
        crumbles = 1 if result == 1 else (yield from Total("Armour lost", BUILDINGS, D3))
        yield Note(BUILDINGS, f"The armour of {victim.name} falls by {crumbles}")
        toll = toll.with_damage(victim, replace(toll.of(victim), armour_lost=toll.of(victim).armour_lost + crumbles))
    if result in (4, 5):
        toll = yield from _lose_gun(toll, victim, BUILDINGS)
    return toll.then(Sequel("occupants", victim.piece, result - 2)) if result in (2, 3, 4) else toll


def table_modifiers(hit: Hit) -> list[Modifier]:
    changes = {"Destroyer": 2 * ("destroyer" in hit.rules), "AP1": int(hit.ap == 1), "Artillery": hit.building_modifier}
    return [Modifier(label, value, "siege.damage.modifiers") for label, value in changes.items() if value]


def _section_table(toll: Toll, victim: Victim, hit: Hit, at: Point) -> Rolls[Toll]:
    number = yield from _table_roll(f"Damage to {victim.name}", "siege.damage.modifiers", table_modifiers(hit))
    row = victim.table[number - 1]
    if number == 1:
        if victim.is_gate or "template" in hit.rules or "melee" in hit.rules:
            yield Note(row.rule, f"{victim.name} takes no harm")
            return toll
        return toll.then(Sequel("ricochet", victim.piece, hit=hit, at=at))
    yield Note(row.rule, f"{victim.name}: {row.name.lower()}", cues=(Cue("hit", (at,), 1.5),))
    toll = lose(toll, victim, (yield from Total("Hull points", row.rule, parse(row.hull_points))))
    return toll.then(Sequel("shock", victim.piece, number)) if row.troops else toll
