"""Live data sheets for the window's side panel."""

from collections import Counter
from collections.abc import Iterator

from game.engine.components import Group, Member, Placement, name_of, side_of
from game.engine.views import Card, Gauge, Line
from game.engine.world import World
from game.rules.titans.components import Aboard, Arms, Damage, Fighter, Motion, Shields, Titan, Worth
from game.rules.titans.damage.cards import WHOLE
from game.rules.titans.damage.hits import Health
from game.rules.titans.damage.locations import location_points
from game.rules.titans.damage.shields import is_off
from game.rules.titans.impairments import out_of_action
from game.rules.titans.models import codex, inches, passengers, profile_of, survivors, words
from game.rules.titans.profiles import CardProfile, Profile, SquadProfile, TitanProfile, VehicleProfile, Weapon

_EFFECTS = "titans.damage.effects"


def weapon_summary(weapon: Weapon) -> str:
    reach = "melee" if weapon.melee else f'{weapon.flame[0]:g}" flame' if weapon.flame else inches(weapon.ranges[1])
    parts = [reach, f"S{weapon.strength}" if weapon.strength else "own Strength", str(weapon.dice)]
    parts += [f'{weapon.blast:g}" blast'] * bool(weapon.blast) + [f"sustained {weapon.sustained}"] * bool(
        weapon.sustained
    )
    parts += [f"linked {weapon.linked}"] * (weapon.linked > 1) + ["recharges"] * weapon.recharges
    return ", ".join(parts + ["parries"] * weapon.parries)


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
    piece = world.get(group, Group).pieces[0]
    fighter, mounts = world.find(piece, Fighter), world.get(piece, Arms).mounts
    if profile.move:
        yield Line("M", f"{profile.move:g}")
    if fighter:
        yield Line("WS", str(fighter.ws))
    yield Line(
        "BS",
        f"{mounts[0].bs if mounts else profile.bs}" + "+T" * (isinstance(profile, CardProfile) and profile.targeter),
    )
    if isinstance(profile, TitanProfile):
        yield Line("S/T", str(profile.toughness), "titans.stats.locations")
        yield Line("D/L", str(world.get(group, Titan).location_points), "titans.stats.locations")
    elif fighter:
        yield Line("S", str(fighter.strength))
    if isinstance(profile, CardProfile):
        yield Line("T", "/".join(map(str, dict.fromkeys(profile.toughness))), "dreadnoughts.facing")
    if isinstance(profile, SquadProfile):
        yield Line("T", str(profile.toughness))
    if fighter:
        yield Line("I", str(fighter.initiative))
    if fighter and not isinstance(profile, TitanProfile):
        yield Line("A", str(fighter.attacks))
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
        yield Gauge("Models", tuple(float(place < left) for place in range(profile.models)), str(left))
        return
    damage, book = world.get(group, Damage), codex(world).effects

    def faults(location: str | None) -> tuple[Line, ...]:
        here = Counter(fault for fault in damage.faults if location in (None, fault.location))
        where = {fault: "" if location else f"{words(fault.location).capitalize()}: " for fault in here}
        return tuple(Line(where[fault] + book[fault.effect].name, book[fault.effect].text, _EFFECTS) for fault in here)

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
            state = out_of_action(world, piece, armed) or "not ready" * bool(armed.wait)
            held.update((name, state) for name in armed.weapons)
    for (name, state), count in held.items():
        weapon = codex(world).weapons[name]
        rule = "titans.army.weapons" if weapon.origin == "original" else "titans.base.weapons"
        yield Line(f"{count} x " * (count > 1) + weapon.name, state or weapon_summary(weapon), rule)


def _notes(world: World, group: str, profile: Profile) -> Iterator[Line]:
    if speeds := profile.speeds:
        bands = " / ".join(f"{cap:g}" if cap else "-" for cap in (speeds.slow, speeds.combat, speeds.fast))
        yield Line("Slow / Combat / Fast", bands, "titans.move.speeds")
        if world.has(group, Member) and world.has(group, Placement):
            motion = world.get(group, Motion)
            yield Line("Speed now", f"{motion.band.name.title()}, {inches(motion.distance)}", "titans.move.speeds")
    shields = world.find(group, Shields)
    if shields and not shields.points:
        yield Line("Holofield", "harder to hit the farther it moves", "titans.holofield")
    if isinstance(profile, SquadProfile):
        save = "none" if profile.save > 6 else f"{profile.save}+" + " on 2D6" * profile.terminator
        yield Line("Save", save, "titans.base.infantry-shooting")
    if isinstance(profile, VehicleProfile):
        yield Line("Crew", str(profile.crew - world.get(group, Damage).crew_lost), "titans.base.vehicles")
    for squad in passengers(world, group):
        yield Line("Carrying", name_of(world, squad), "titans.base.transports")
    if aboard := world.find(group, Aboard):
        yield Line("Aboard", name_of(world, aboard.transport), "titans.base.transports")
