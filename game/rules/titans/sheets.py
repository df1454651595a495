"""Live data sheets for the window's side panel."""

from collections import Counter
from collections.abc import Iterator

from game.engine.components import Group, Member, Placement, name_of, side_of
from game.engine.views import Card, Gauge, Line, pips
from game.engine.world import World
from game.rules.common.hitting import need_text
from game.rules.common.wording import inches
from game.rules.titans.combat.blows import attack_dice
from game.rules.titans.components import Aboard, Arms, Damage, Fighter, Motion, Shields, Titan, Worth
from game.rules.titans.damage.cards import WHOLE
from game.rules.titans.damage.hits import Health
from game.rules.titans.damage.locations import location_points
from game.rules.titans.damage.shields import is_off
from game.rules.titans.impairments import damage_rule, halved, initiative, out_of_action, weapon_skill
from game.rules.titans.models import codex, passengers, profile_of, survivors, words
from game.rules.titans.movement.speeds import NOMINAL_SLOW
from game.rules.titans.profiles import CardProfile, Field, Profile, SquadProfile, TitanProfile, VehicleProfile, Weapon


def weapon_summary(weapon: Weapon) -> str:
    """Short enough for a button."""
    reach = "melee" if weapon.melee else f'{weapon.flame[0]:g}" flame' if weapon.flame else inches(weapon.ranges[1])
    traits = {
        f"{inches(weapon.blast)} blast": weapon.blast,
        f"sustained {weapon.sustained}": weapon.sustained,
        f"linked {weapon.linked}": weapon.linked > 1,
    }
    strength = f"S{weapon.strength}" if weapon.strength else "own Strength"
    return ", ".join([reach, strength, str(weapon.dice), *(trait for trait, holds in traits.items() if holds)])


def _weapon_profile(weapon: Weapon, on_foot: bool) -> str:
    short, long = weapon.to_hit
    traits = {
        f"save {weapon.save}": weapon.save,
        f"{short:+} within {inches(weapon.ranges[0])}": short,
        f"{long:+} beyond {inches(weapon.ranges[0])}": long,
        "move or fire": weapon.heavy and on_foot,
        "recharges": weapon.recharges,
        "parries": weapon.parries,
        "+1 attack": weapon.paired,
    }
    return ", ".join([weapon_summary(weapon), *(trait for trait, holds in traits.items() if holds)])


def card(world: World, group: str) -> Card:
    profile, titan = profile_of(world, group), world.find(group, Titan)
    kind = f"Class {titan.titan_class} {profile.name}" if titan else profile.name
    return Card(
        title=name_of(world, group),
        subtitle=f"{kind}, {world.get(group, Worth).points:,} points",
        side=side_of(world, group),
        original=profile.origin == "original",
        stats=tuple(_stats(world, group, profile)),
        gauges=(*_shield_gauge(world, group), *_gauges(world, group, profile)),
        weapons=tuple(_weapons(world, group)),
        notes=tuple(_notes(world, group, profile)),
    )


def _stats(world: World, group: str, profile: Profile) -> Iterator[Line]:
    """A machine's are as its damage has left them."""
    piece = world.get(group, Group).pieces[0]
    fighter, mounts = world.find(piece, Fighter), world.get(piece, Arms).mounts
    on_foot, targeter = isinstance(profile, SquadProfile), isinstance(profile, CardProfile) and profile.targeter
    if profile.move:
        yield Line("M", inches(profile.move))
    if fighter:
        yield Line("WS", str(fighter.ws if on_foot else weapon_skill(world, piece)))
    yield Line("BS", f"{halved(world, piece, mounts[0].bs if mounts else profile.bs)}{'+T' * targeter}")
    if isinstance(profile, TitanProfile):
        yield Line("S/T", str(profile.toughness), "titans.stats.locations")
        yield Line("D/L", str(world.get(group, Titan).location_points), "titans.stats.locations")
    elif fighter:
        yield Line("S", str(halved(world, piece, fighter.strength)))
    if isinstance(profile, CardProfile):
        yield Line("T", "/".join(map(str, dict.fromkeys(profile.toughness))), "dreadnoughts.facing")
    if isinstance(profile, SquadProfile):
        yield Line("T", str(profile.toughness))
    if fighter:
        yield Line("I", str(initiative(world, piece)))
    if fighter and not isinstance(profile, TitanProfile):
        yield Line("A", str(fighter.attacks if on_foot else attack_dice(world, piece)))
    if isinstance(profile, SquadProfile):
        yield Line("Ld", str(profile.leadership), "titans.base.morale")


def _shield_gauge(world: World, group: str) -> Iterator[Gauge]:
    shields = world.find(group, Shields)
    if shields and shields.points:
        field, off = codex(world).fields[shields.kind], is_off(codex(world), Health(world.get(group, Damage)))
        fills = tuple(0 if off else points / field.points for points in reversed(shields.points))
        yield Gauge(f"{field.name}s", fills, "off" if off else str(sum(shields.points)), mood="shield")


def _gauges(world: World, group: str, profile: Profile) -> Iterator[Gauge]:
    if isinstance(profile, SquadProfile):
        left = survivors(world, group)
        yield Gauge("Models", pips(left, profile.models), str(left))
        return
    damage, book, rule = world.get(group, Damage), codex(world).effects, damage_rule(world, group)

    def faults(location: str | None) -> tuple[Line, ...]:
        here = Counter(fault for fault in damage.faults if location in (None, fault.location))
        where = {fault: "" if location else f"{words(fault.location).capitalize()}: " for fault in here}
        return tuple(Line(where[fault] + book[fault.effect].name, book[fault.effect].text, rule) for fault in here)

    if isinstance(profile, TitanProfile):
        for location, points in location_points(world, group).items():
            lost = any(book[fault.effect].weapons == "lost" for fault in damage.faults if fault.location == location)
            left = 0 if lost else points - damage.taken(location)
            yield Gauge(words(location).capitalize(), (left / points,), str(left), faults(location))
    elif isinstance(profile, CardProfile):
        left = profile.damage - damage.taken(WHOLE)
        yield Gauge("Damage points", (left / profile.damage,), str(left), faults(None))
    elif isinstance(profile, VehicleProfile):
        for part in profile.armour:
            fill = 0 if damage.fate else 0.5 if faults(part.id) else 1
            yield Gauge(words(part.id).capitalize(), (fill,), f"{part.front}/{part.rear}", faults(part.id))


def _weapons(world: World, group: str) -> Iterator[Line]:
    pieces = world.get(group, Group).pieces
    held: Counter[tuple[str, str]] = Counter()
    for piece in [piece for piece in pieces if world.has(piece, Member)] or pieces:
        for armed in world.get(piece, Arms).mounts:
            waiting = "recharging" if codex(world).weapons[armed.weapons[0]].recharges else "jammed"
            state = out_of_action(world, piece, armed) or waiting * bool(armed.wait)
            held.update((name, state) for name in armed.weapons)
    profile = profile_of(world, group)
    on_foot = isinstance(profile, SquadProfile) and not profile.terminator
    for (name, state), count in held.items():
        weapon = codex(world).weapons[name]
        rule = "titans.army.weapons" if weapon.origin == "original" else "titans.base.weapons"
        yield Line(f"{count} x " * (count > 1) + weapon.name, state or _weapon_profile(weapon, on_foot), rule)


def _field_note(world: World, group: str, field: Field) -> Line:
    if is_off(codex(world), Health(world.get(group, Damage))):
        return Line(field.name, "off", field.rule)
    if not field.points:
        return Line(field.name, "harder to hit the farther it moves", field.rule)
    flicker = f", flicker {need_text(field.flicker)}" * (field.flicker <= 6)
    return Line(field.name, f"T{field.toughness}, {field.points} points{flicker}", field.rule)


def _notes(world: World, group: str, profile: Profile) -> Iterator[Line]:
    if speeds := profile.speeds:
        slow = inches(speeds.slow) if speeds.slow else f"nominal {inches(NOMINAL_SLOW)}"
        bands = " / ".join((slow, *(inches(cap) if cap else "-" for cap in (speeds.combat, speeds.fast))))
        yield Line("Slow / Combat / Fast", bands, "titans.move.speeds")
        if world.has(group, Member) and world.has(group, Placement):
            motion = world.get(group, Motion)
            speed = f"{motion.band.name.title()}, last moved {inches(motion.distance)}"
            yield Line("Speed now", speed, "titans.move.speeds")
    if shields := world.find(group, Shields):
        yield _field_note(world, group, codex(world).fields[shields.kind])
    if isinstance(profile, CardProfile) and world.has(group, Fighter):
        yield Line("Close combat save modifier", str(world.get(group, Fighter).save_modifier), "dreadnoughts.card")
    if isinstance(profile, SquadProfile):
        save = "none" if profile.save > 6 else f"{profile.save}+" + " on 2D6" * profile.terminator
        yield Line("Save", save, "titans.base.infantry-shooting")
    if isinstance(profile, VehicleProfile):
        yield Line("Crew", str(profile.crew - world.get(group, Damage).crew_lost), "titans.base.vehicles")
    for squad in passengers(world, group):
        yield Line("Carrying", name_of(world, squad), "titans.base.transports")
    if aboard := world.find(group, Aboard):
        yield Line("Aboard", name_of(world, aboard.transport), "titans.base.transports")
