"""From a scenario's entries to pieces on the table."""

from collections.abc import Sequence

from game.engine.components import Footprint, Group, Member, Name, Placement, Side, Solid, name_of
from game.engine.world import World
from game.geometry.formations import ranks
from game.geometry.shapes import Shape, rectangle
from game.rules.siege.army.entries import Entry, Work, mission_of
from game.rules.siege.components import DEFENDER, Aboard, Company, Figure, Generator, Reserve, Section
from game.rules.siege.fortress.garrisons import cannot_hold, take_post
from game.rules.siege.models import codex, lead_model
from game.rules.siege.switches import GENERATOR

GENERATOR_RADIUS = 1.5


def build_fortress(world: World) -> None:
    mission = mission_of(world.setup)
    for number, work in enumerate(mission.fortress):
        raise_section(world, f"section.{number:02}", work)
    if mission.generator and GENERATOR.on(world.setup):
        world.set("generator", Generator(Shape(mission.generator, GENERATOR_RADIUS)))


def raise_section(world: World, key: str, work: Work) -> None:
    model = codex(world).models[work.kind]
    length = work.length or model.width
    thickness = length if work.kind == "tower" else model.length
    section = Section(
        work.kind,
        rectangle(work.at, thickness, length, work.facing),
        work.facing,
        length,
        thickness,
        model.height,
        work.keyholes,
        battlement=work.kind != "gate" and not work.roofed,
        open=work.open and work.kind == "gate",
    )
    world.set(key, section, Name(work.name), Side(DEFENDER), Group((key,)), Member(key))
    world.set(key, Figure(work.kind, (), model.art, int(work.void_shield)))
    world.set(key, Footprint(length, model.height, thickness), Placement(work.at, work.facing))


def section_named(world: World, name: str) -> str:
    return next((key for key in world.having(Section) if name_of(world, key) == name), "")


def muster(world: World, side: int, entries: Sequence[Entry]) -> list[str]:
    """Returns the new groups. One that its section cannot hold is left in reserve, for `limits` to report."""
    taken = [int(group.split(".")[1]) for group in world.having(Company) if group.startswith(f"{side}.")]
    groups = [f"{side}.{number:03}" for number in range(max(taken, default=-1) + 1, 1000)][: len(entries)]
    named = {entry.name: group for entry, group in zip(entries, groups, strict=True)}
    for entry, group in zip(entries, groups, strict=True):
        _enlist(world, side, group, entry)
    for entry, group in zip(entries, groups, strict=True):
        section = section_named(world, entry.section)
        if entry.aboard:
            carrier = named[entry.aboard]
            world.set(
                group, Reserve(drill=carrier) if lead_model(world, carrier).kind == "tunneller" else Aboard(carrier)
            )
        elif section and not cannot_hold(world, group, section, entry.level):
            take_post(world, group, section, entry.level)
        elif entry.at is None:
            world.set(group, Reserve())
    return groups


def _enlist(world: World, side: int, group: str, entry: Entry) -> None:
    book = codex(world)
    members = [each for each in entry.models(book) for _ in range(each.count)]
    pieces = [group] if len(members) == 1 else [f"{group}.{number:02}" for number in range(len(members))]
    spacing = max(book.models[each.model].width for each in members) + 0.3
    spots = ranks(entry.at, entry.facing, len(members), spacing) if entry.at else []
    for number, (piece, each) in enumerate(zip(pieces, members, strict=True)):
        model = book.models[each.model]
        weapons = model.weapons if each.weapons is None else each.weapons
        world.set(piece, Figure(each.model, weapons, each.art or model.art, model.void_shields + entry.void_shield))
        world.set(piece, Name(model.name), Side(side), Member(group), Solid())
        world.set(piece, Footprint(model.width, model.height, model.length))
        if spots:
            world.set(piece, Placement(spots[number], entry.facing))
    company = Company(entry.profile, entry.cost(book), book.squad(entry.profile).troops, pieces[-1] * entry.warlord)
    world.set(group, Name(entry.name), Side(side), Group(tuple(pieces)), company)
