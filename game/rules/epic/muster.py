"""Turning army lists into formations on the table, and checking them."""

import math
from collections.abc import Iterator, Sequence

from game.content.errors import unknown
from game.engine.components import Footprint, Group, Member, Name, Placement, Side, Solid, groups_of, name_of
from game.engine.setup import SIDES, Problem, Setup
from game.engine.world import World
from game.geometry.formations import ranks
from game.rules.epic.components import Aboard, Formation, Health, Magazine, Morale, Section, Sheet
from game.rules.epic.movement.room import in_the_way
from game.rules.epic.movement.transports import room_in
from game.rules.epic.profiles import SECTIONS, Codex, Entry, Mission, Profile
from game.rules.epic.units import base, codex, first_unit, is_limb, profile_of, sections_of, standing

_HOLDS = {"chassis": 0, "carapace": 1}
_SPACING = 1.2


def muster(world: World, side: int, entries: Sequence[Entry]) -> None:
    first = sum(not is_limb(world, each) for each in groups_of(world, side))
    ids = {entry.name: f"{side}.{number:02}" for number, entry in enumerate(entries, first)}
    for entry in entries:
        listing = codex(world).formations[entry.profile]
        (_emperor if listing.sections else _formation)(world, side, ids[entry.name], entry)
    for entry in entries:
        units = world.get(ids[entry.name], Formation).units
        if entry.aboard:
            for unit in units:
                hold = 1 if "spotter" in profile_of(world, unit).abilities else _HOLDS[entry.hold]
                world.set(unit, Aboard(first_unit(world, sections_of(world, ids[entry.aboard])[hold])))
        for unit in units if entry.mounted else ():
            carrier = next((each for each in units if room_in(world, each)), None)
            if carrier and profile_of(world, unit).kind == "infantry":
                world.set(unit, Aboard(carrier))
        afoot = [unit for unit in units if not world.has(unit, Aboard) and profile_of(world, unit).kind != "aircraft"]
        if entry.at and afoot:
            spacing = max(profile_of(world, unit).width for unit in afoot) + _SPACING
            width = len(afoot) if len(afoot) < 5 else math.ceil(len(afoot) / (2 if len(afoot) < 13 else 3))
            for unit, at in zip(afoot, ranks(entry.at, entry.facing, len(afoot), spacing, width), strict=True):
                world.set(unit, Placement(at, entry.facing))


def _piece(world: World, unit: str, formation: str, profile: Profile) -> None:
    world.set(unit, Member(formation), Footprint(profile.width, profile.height))
    if profile.kind != "aircraft":
        world.set(unit, Solid())


def _formation(world: World, side: int, formation: str, entry: Entry) -> None:
    listed = codex(world).formations[entry.profile].units
    kinds = [(kind, number) for kind, count in listed.items() for number in range(1, count + 1)]
    units = tuple(f"{formation}.{index:02}" for index in range(len(kinds)))
    world.set(formation, Name(entry.name), Side(side), Group(units), Formation(entry.profile, units), Morale())
    for unit, (kind, number) in zip(units, kinds, strict=True):
        profile = codex(world).units[kind]
        name = entry.name if len(units) == 1 else f"{profile.name} {number}" if listed[kind] > 1 else profile.name
        world.set(unit, Name(name), Side(side), Sheet(kind, formation, unit), Health(shields=profile.void_shields))
        _piece(world, unit, formation, profile)


def _emperor(world: World, side: int, chassis: str, entry: Entry) -> None:
    kinds = codex(world).formations[entry.profile].sections or ()
    titan, body = (chassis, *(f"{chassis}{letter}" for letter in "clr")), f"{chassis}.00"
    shields = sum(codex(world).units[kind].void_shields for kind in kinds)
    for formation, kind, section in zip(titan, kinds, SECTIONS, strict=True):
        unit, name = f"{formation}.00", Name(entry.name if formation == chassis else f"{entry.name}'s {section}")
        world.set(
            formation, name, Side(side), Group((body,)), Formation(entry.profile, (unit,)), Section(titan), Morale()
        )
        world.set(unit, name, Side(side), Sheet(kind, formation, body), Health(shields=shields * (unit == body)))
        if codex(world).units[kind].launcher and entry.missiles:
            world.set(unit, Magazine(entry.missiles))
    _piece(world, body, chassis, profile_of(world, body))


def army_problems(setup: Setup) -> Iterator[Problem]:
    book: Codex = setup.profiles
    for side, army in enumerate(setup.scenario.armies):
        strange = [number for number, entry in enumerate(army.units) if entry.profile not in book.formations]
        for number in strange:
            cause = unknown("formation", army.units[number].profile, book.formations)
            yield Problem(("armies", side, "units", number, "profile"), cause)
        for number, entry in enumerate(() if strange else army.units):
            for key, cause, rule in _entry_problems(book, entry, army.units[:number], army.units):
                yield Problem(("armies", side, "units", number, key), cause, rule)
        limit = (setup.scenario.mission or Mission()).points
        if (
            not strange
            and limit
            and (cost := sum(book.formations[entry.profile].points for entry in army.units)) > limit
        ):
            yield Problem(("armies", side, "units"), f"the army costs {cost:,} points, and the limit is {limit:,}")


def members_of(book: Codex, entry: Entry) -> list[Profile]:
    listing = book.formations[entry.profile]
    return [
        book.units[kind] for kind in listing.sections or [k for k, count in listing.units.items() for _ in range(count)]
    ]


def _entry_problems(
    book: Codex, entry: Entry, earlier: Sequence[Entry], army: Sequence[Entry]
) -> Iterator[tuple[str, str, str]]:
    members = members_of(book, entry)
    spotter, lysander = "spotter" in members[0].abilities, "epic.warmonger.lysander"
    if any(other.name == entry.name for other in earlier):
        yield "name", f"two formations are called '{entry.name}'", ""
    if (entry.at is None) != bool(entry.aboard or members[0].kind == "aircraft"):
        yield "at", "a formation needs `at`, unless it is aircraft or `aboard` a Titan, when it takes none", ""
    if entry.mounted and not any(member.transport for member in members if not member.engine):
        yield "mounted", f"{entry.name} has no transports of its own", "epic.base.movement"
    launcher = next((member.launcher for member in members if member.launcher), None)
    if entry.missiles and not (
        launcher and len(entry.missiles) == launcher.load and set(entry.missiles) <= set(launcher.missiles)
    ):
        cause = f"it takes {launcher.load} of {', '.join(launcher.missiles)}" if launcher else "it has no launcher"
        yield "missiles", cause, "epic.warmonger.doomstrike"
    titans = {other.name: members_of(book, other) for other in army if book.formations[other.profile].sections}
    company = [other for other in earlier if other.aboard == entry.aboard]
    if spotter:
        if not any("launch-pad" in section.abilities for section in titans.get(entry.aboard, ())):
            yield "aboard", "a Lysander must start `aboard` a Warmonger", lysander
        elif any("spotter" in members_of(book, other)[0].abilities for other in company):
            yield "aboard", f"{entry.aboard} has only one launch pad", lysander
    elif entry.aboard and entry.aboard not in titans:
        yield "aboard", unknown("Emperor Titan", entry.aboard, titans), "epic.passengers.fire"
    elif entry.aboard:
        load = [
            m
            for other in (*company, entry)
            if other.hold == entry.hold
            for m in members_of(book, other)
            if m.kind == "infantry"
        ]
        if any(member.kind != "infantry" for member in members):
            yield "aboard", "only formations that are all infantry can ride in a Titan", "epic.passengers.fire"
        elif len(load) > (room := titans[entry.aboard][_HOLDS[entry.hold]].transport):
            yield "aboard", f"the {entry.hold} holds {room} units, and this makes {len(load)}", "epic.passengers.fire"


def position_problems(world: World) -> Iterator[Problem]:
    """A ready-made position may lie outside the zone, so that a scenario can start in mid-battle."""
    for side in SIDES:
        for number, formation in enumerate(each for each in groups_of(world, side) if not is_limb(world, each)):
            blocks = (in_the_way(world, unit, base(world, unit), [unit]) for unit in standing(world, formation))
            if barrier := next(filter(None, blocks), None):
                cause = f"{name_of(world, formation)} cannot stand on {barrier.name}"
                yield Problem(("armies", side, "units", number, "at"), cause, "epic.base.movement")
