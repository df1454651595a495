"""Live data sheets for the window's side panel."""

from collections import Counter
from collections.abc import Iterator

from game.engine.components import name_of, side_of
from game.engine.views import Card, Gauge, Line, pips
from game.engine.world import BATTLE, World
from game.rules.common.wording import counted
from game.rules.epic.components import Action, Declared, Formation, Health, Magazine, Marking, Overwatch, PowerFields
from game.rules.epic.damage.faults import describe
from game.rules.epic.damage.hits import ABILITIES, ENGINES, SHOOTING
from game.rules.epic.morale import RULE as MORALE
from game.rules.epic.morale import breaking_point
from game.rules.epic.orders import ORDERS, TURN, label_of
from game.rules.epic.profiles import SECTIONS, Profile, Weapon
from game.rules.epic.shooting.guns import guns_of
from game.rules.epic.terrain import UNLIMITED
from game.rules.epic.units import (
    codex,
    faults_of,
    first_unit,
    flies,
    force_of,
    having,
    listing_of,
    living,
    morale_of,
    order_of,
    parts_of,
    profile_of,
    riders,
    section_name,
    sections_of,
    whole,
)

_ABILITY_NAMES = {"reinforced": "reinforced armour", "thick-rear": "thick rear armour", "immovable": "", "spotter": ""}


def weapon_summary(weapon: Weapon, arc: str = "all") -> str:
    values = "/".join(f"{kind.upper()}{need}+" for kind in ("mw", "ap", "at", "aa") if (need := getattr(weapon, kind)))
    power = f"{weapon.barrage}BP" if weapon.barrage else values if weapon.shots == "1" else f"{weapon.shots} x {values}"
    parts = ["any range" if weapon.range >= UNLIMITED else f"{weapon.range:g}cm", power]
    parts += [f"TK({weapon.killer})"] * bool(weapon.killer) + [*weapon.traits] + [arc] * (arc != "all")
    return ", ".join(parts).replace("-", " ").replace("warp", "ignores shields")


def order_text(world: World, formation: str) -> str:
    """What it has done this turn, or is waiting to do."""
    declared = world.find(whole(world, formation), Declared)
    if not living(world, formation):
        return "Destroyed"
    if morale_of(world, formation).broken:
        return "Broken"
    if world.has(formation, Overwatch):
        return "Overwatch"
    if order := order_of(world, formation):
        action, label = world.find(BATTLE, Action), label_of(world, formation, order)
        return label if order == "spent" else f"{label}, {'acting' if action and formation in action.party else 'done'}"
    if declared and formation in (whole(world, formation), *declared.joined):
        return f"{ORDERS[declared.order].label}, declared"
    return "To act"


def card(world: World, group: str) -> Card:
    formation = whole(world, group)
    listing, sections = listing_of(world, formation), sections_of(world, formation)
    units = [unit for each in sections or (formation,) for unit in world.get(each, Formation).units]
    profiles = {profile.name: profile for profile in (profile_of(world, unit) for unit in units)}
    lead = profile_of(world, units[0])
    return Card(
        title=name_of(world, formation),
        subtitle=f"{listing.name}, {listing.points:,} points",
        side=side_of(world, formation),
        original=any(profile.origin == "original" for profile in profiles.values()),
        stats=tuple(_stats(world, formation, lead)),
        gauges=tuple(_emperor_gauges(world, formation) if sections else _gauges(world, formation)),
        weapons=tuple(_by_section(world, formation) if sections else _weapons(world, units, listing.rule or SHOOTING)),
        notes=tuple(_notes(world, formation, [lead] if sections else list(profiles.values()))),
    )


def _need(value: int) -> str:
    return f"{value}+" if value else "-"


def _stats(world: World, formation: str, lead: Profile) -> Iterator[Line]:
    if lead.speed:
        yield Line("Speed", f"{lead.speed:g}cm", "epic.base.movement")
    yield Line("Armour", _need(lead.armour), SHOOTING)
    yield Line("CC", _need(lead.cc), "epic.base.assault")
    yield Line("FF", _need(lead.ff), "epic.base.assault")
    yield Line("Initiative", _need(force_of(world, formation).initiative), TURN)
    if not sections_of(world, formation) and living(world, formation):
        yield Line("Markers", _markers(world, formation), MORALE)


def _markers(world: World, formation: str) -> str:
    morale = morale_of(world, formation)
    if flies(world, formation):
        return str(morale.markers)
    return "Broken" if morale.broken else f"{morale.markers} of {breaking_point(world, formation)}"


def _fault_lines(health: Health, emperor: bool, limb: bool = False) -> Iterator[Line]:
    for fault, count in Counter(health.faults).items():
        name, effect = describe(fault, limb)
        rule = f"epic.critical.{fault.replace('sensorium', 'targeting')}" if emperor else ENGINES
        yield Line(name, effect + f", x{count}" * (count > 1), rule)


def _emperor_gauges(world: World, chassis: str) -> Iterator[Gauge]:
    sections = sections_of(world, chassis)
    most = sum(profile_of(world, first_unit(world, each)).void_shields for each in sections)
    up = world.get(first_unit(world, chassis), Health).shields
    yield Gauge("Void shields, shared", pips(up, most), f"{up} of {most}", mood="shield")
    for each in sections:
        unit, morale = first_unit(world, each), morale_of(world, each)
        health, capacity = world.get(unit, Health), profile_of(world, unit).capacity
        left, notes = capacity - health.damage, tuple(_fault_lines(health, True, each != chassis))
        label = f"{section_name(world, each)} {left}/{capacity}"
        label += "" if health.fate or morale.broken else f", {morale.markers} BM"
        yield Gauge(label, pips(left, capacity), order_text(world, each), notes)


def _gauges(world: World, formation: str) -> Iterator[Gauge]:
    kinds: dict[str, list[bool]] = {}
    for unit in world.get(formation, Formation).units:
        profile, health, fields = profile_of(world, unit), world.get(unit, Health), world.find(unit, PowerFields)
        if most := fields.count if fields else profile.void_shields:
            label = "Power fields" if fields else "Void shields"
            yield Gauge(label, pips(health.shields, most), f"{health.shields} of {most}", mood="shield")
        if profile.engine:
            left = profile.capacity - health.damage
            notes = tuple(_fault_lines(health, False))
            yield Gauge(name_of(world, unit), pips(left, profile.capacity), f"{left} of {profile.capacity}", notes)
        else:
            kinds.setdefault(profile.name, []).append(not health.fate)
    for name, alive in kinds.items():
        yield Gauge(name, pips(sum(alive), len(alive)), f"{sum(alive)} of {len(alive)}")


def _by_section(world: World, chassis: str) -> Iterator[Line]:
    rule = listing_of(world, chassis).rule
    for section in parts_of(world, chassis):
        lines = list(_weapons(world, [first_unit(world, section)], rule))
        if having(world, section, "sensorium") and "sensorium" not in faults_of(world, section):
            lines.append(Line("Sensorium", "+1 at one formation", "epic.sensorium"))
        yield Line(section_name(world, section).upper(), "" if lines else "no missiles", rule)
        yield from lines


def _weapons(world: World, units: list[str], rule: str) -> Iterator[Line]:
    lines: list[Line] = []
    mixed = len({profile_of(world, unit).name for unit in units}) > 1
    for unit in (unit for unit in units if not world.get(unit, Health).fate):
        whose = f" ({profile_of(world, unit).name})" * mixed
        ready = {gun.id for gun in guns_of(world, unit)}
        for mount in profile_of(world, unit).weapons:
            weapon = codex(world).weapons[mount.weapon]
            name = f"{mount.count} x {weapon.name}" if mount.count > 1 else weapon.name
            summary = weapon_summary(weapon, mount.arc) if mount.weapon in ready else "reloading"
            lines.append(Line(name + whose, summary, weapon.rule or rule))
        for missile, count in Counter((world.find(unit, Magazine) or Magazine(())).missiles).items():
            weapon = codex(world).weapons[missile]
            lines.append(Line(f"{count} x {weapon.name}", weapon_summary(weapon), weapon.rule))
    return iter(dict.fromkeys(lines))


def _notes(world: World, formation: str, profiles: list[Profile]) -> Iterator[Line]:
    if not sections_of(world, formation):
        yield Line("Order", order_text(world, formation), "epic.base.orders")
    if mark := world.find(formation, Marking):
        rule = "epic.sensorium" if sections_of(world, formation) else "epic.warmonger.lysander"
        yield Line("+1 to hit", name_of(world, mark.target), rule)
    for section in sections_of(world, formation):
        for rider in riders(world, section):
            held = f"{name_of(world, rider)}, {counted(len(living(world, rider)), 'unit')}"
            yield Line(f"In the {section_name(world, section)}", held, "epic.passengers.fire")
    unrolled = (profile_of(world, unit) for unit in living(world, formation) if not world.has(unit, PowerFields))
    for dice in dict.fromkeys(profile.power_fields for profile in unrolled if profile.power_fields):
        yield Line("Power fields", f"{dice}, rolled before the battle", "epic.base.war-engines")
    for profile in profiles:
        words = [_ABILITY_NAMES.get(each, each).replace("-", " ") for each in profile.abilities]
        if profile is not profiles[0]:
            words.insert(
                0,
                f"{profile.speed:g}cm, armour {_need(profile.armour)}, CC {_need(profile.cc)}, FF {_need(profile.ff)}",
            )
        if text := ", ".join(filter(None, words)):
            yield Line(profile.name if len(profiles) > 1 else "Abilities", text, ABILITIES)
    sheets = [profile_of(world, first_unit(world, each)) for each in sections_of(world, formation)]
    if len({"thick-rear" in sheet.abilities for sheet in sheets}) > 1:
        thick = (name for name, sheet in zip(SECTIONS, sheets, strict=True) if "thick-rear" in sheet.abilities)
        yield Line("Thick rear armour", f"{', '.join(thick)} only", ABILITIES)
