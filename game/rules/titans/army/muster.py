"""Turns army entries into entities."""

from collections.abc import Sequence

from game.engine.components import Footprint, Group, Member, Name, Placement, Side, Solid, groups_of
from game.engine.world import World
from game.geometry.formations import ranks
from game.geometry.plane import Point
from game.rules.titans.army.entries import Entry
from game.rules.titans.army.loadouts import class_of, fitted, missiles, price
from game.rules.titans.components import (
    Aboard,
    Armed,
    Arms,
    Band,
    Damage,
    Fighter,
    Model,
    Morale,
    Motion,
    Shields,
    Titan,
    Trooper,
    Waist,
    Worth,
)
from game.rules.titans.models import codex
from game.rules.titans.profiles import CardProfile, Mount, Profile, SquadProfile, TitanProfile
from game.rules.titans.switches import POWERCLAW

FILE_GAP = 0.6  # between the bases of a squad that is set down in ranks


def muster(world: World, side: int, entries: Sequence[Entry]) -> list[str]:
    """Returns the new groups' ids."""
    first = len(groups_of(world, side)) + 1
    groups = [f"{('blue', 'orange')[side]}.{number:03}" for number in range(first, first + len(entries))]
    for group, entry in zip(groups, entries, strict=True):
        profile = codex(world).model(entry.profile)
        world.set(group, Name(entry.name), Side(side), Model(entry.profile), Worth(price(codex(world), entry)))
        if isinstance(profile, SquadProfile):
            _muster_squad(world, group, entry, profile)
        else:
            _muster_machine(world, group, entry, profile)
        if entry.aboard:
            transport = groups[[other.name for other in entries].index(entry.aboard)]
            world.set(group, Aboard(transport, world.get(group, Group).pieces))
        elif entry.at is not None:
            for piece, placement in arrangement(world, group, entry.at, entry.facing).items():
                world.set(piece, placement)
    return groups


def arrangement(world: World, group: str, at: Point, facing: float) -> dict[str, Placement]:
    """Where each of a group's models stands when it is set down around a point."""
    pieces = [piece for piece in world.get(group, Group).pieces if world.has(piece, Member)]
    spots = ranks(at, facing, len(pieces), world.get(pieces[0], Footprint).width + FILE_GAP)
    return {piece: Placement(spot, facing) for piece, spot in zip(pieces, spots, strict=True)}


def _give_body(world: World, piece: str, group: str, profile: Profile) -> None:
    world.set(piece, Member(group), world.get(group, Side), world.get(group, Model), Solid())
    world.set(piece, Footprint(profile.width, profile.height, profile.length))
    world.set(piece, Motion(Band.SLOW if profile.speeds else Band.HALTED))


def _muster_squad(world: World, group: str, entry: Entry, profile: SquadProfile) -> None:
    pieces = tuple(f"{group}.{number:02}" for number in range(1, profile.models + 1))
    world.set(group, Group(pieces), Morale())
    for place, piece in enumerate(reversed(pieces)):
        special = entry.specials[place] if place < len(entry.specials) else ""
        leader = piece == pieces[0] and not special
        gun = special or profile.weapon
        blade = (leader and profile.leader_weapon) or profile.melee_weapon
        arms = [Armed(Mount(id="gun", height=0.85), codex(world).weapons[gun].ammo[:2] or (gun,), profile.bs)]
        arms += [Armed(Mount(id="blade"), (blade,), profile.bs)] if blade else []
        art = profile.art + ("-heavy" if special else "-leader" if leader else "")
        _give_body(world, piece, group, profile)
        world.set(piece, Name(entry.name), Trooper(art), Arms(tuple(arms)))
        world.set(piece, Fighter(profile.ws, profile.strength, profile.initiative, profile.attacks))


def _muster_machine(world: World, piece: str, entry: Entry, profile: Profile) -> None:
    book = codex(world)
    arms = []
    for mount in fitted(profile, entry):
        weapon = "heavy-powerclaw" if mount.weapon == "powerclaw" and POWERCLAW.on(world.setup) else mount.weapon
        kinds = missiles(book, entry, weapon) if book.weapons[weapon].ammo else (weapon,)
        arms.append(Armed(mount, kinds, entry.bs or profile.bs))
    _give_body(world, piece, piece, profile)
    world.set(piece, Group((piece,)), Arms(tuple(arms)), Damage())
    fighter = Fighter(entry.ws or profile.ws, profile.strength, profile.initiative, profile.attacks)
    if isinstance(profile, TitanProfile):
        name, titan_class = class_of(profile, entry)
        shields = (book.fields[profile.field_kind].points,) * titan_class.shields
        world.set(piece, Titan(name, titan_class.damage), Shields(profile.field_kind, shields))
        world.set(piece, *([Waist()] if profile.waist else []))
        fighter = Fighter(fighter.ws, profile.toughness, profile.initiative, 1)
    elif isinstance(profile, CardProfile):
        if profile.speeds is None and not any(book.weapons[armed.weapons[0]].melee for armed in arms):
            fighter = Fighter(max(1, profile.ws - 3), profile.strength, max(1, profile.initiative - 2), 1, 0)
        else:
            fighter = Fighter(profile.ws, profile.strength, profile.initiative, profile.attacks, profile.save_modifier)
        if entry.field_kind:
            points = book.fields[entry.field_kind].points
            world.set(piece, Shields(entry.field_kind, (points,) if points else ()))
    if fighter.ws:
        world.set(piece, fighter)
