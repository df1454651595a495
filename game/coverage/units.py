"""Copying, moving and removing whole units, with no knowledge of what their components mean."""

from collections.abc import Collection, Iterator, Mapping
from itertools import count
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict, astuple, replace

from game.engine.components import Group, Member, Name, Placement, Side, name_of, pieces_of
from game.engine.world import Component, World, derived


def unit_of(world: World, piece: str) -> list[str]:
    """The piece, every group that it is in, and their other pieces."""
    groups = _groups_of(world, piece)
    return list(dict.fromkeys((piece, *groups, *(model for group in groups.values() for model in group.pieces))))


@derived(Group)
def _groups_of(world: World, piece: str) -> dict[str, Group]:
    return {name: group for name, group in world.each(Group) if piece in group.pieces}


def with_dependants(world: World, entities: Collection[str]) -> set[str]:
    """These, and all that is nothing without them: their groups, and any passengers and parts off the table."""
    found, sides = set(entities), {world.find(entity, Side) for entity in entities}
    own = [entity for entity, side in world.each(Side) if side in sides]
    while more := [entity for entity in own if entity not in found and _depends(world, entity, found)]:
        found.update(more, *(_pieces(world, entity) for entity in more))
    return found


def _pieces(world: World, entity: str) -> tuple[str, ...]:
    group = world.find(entity, Group)
    return group.pieces if group else ()


def _depends(world: World, entity: str, others: Collection[str]) -> bool:
    pieces = _pieces(world, entity)
    if pieces and all(piece in others for piece in pieces):
        return True
    if any(world.has(each, Placement) for each in (entity, *pieces)):
        return False
    return any(it.lasts == "battle" and names(_without(it, others), others) for it in world.components(entity))


def delete(world: World, entities: Collection[str]) -> None:
    """They are struck from every list of ids, and any other component that names one is dropped."""
    for entity in entities:
        world.delete(entity)
    for (holder, _), component in world.snapshot().items():
        if names(component, entities):
            world.set(holder, shorter := _without(component, entities))
            world.drop(holder, *[type(component)] * names(shorter, entities))


def _without(component: Component, entities: Collection[str]) -> Component:
    lists = {name: value for name, value in asdict(component).items() if isinstance(value, tuple)}
    kept = {name: tuple(it for it in value if not names(it, entities)) for name, value in lists.items()}
    return replace(component, **kept)


def names(value: Any, entities: Collection[str]) -> bool:
    """Whether a component holds the id of any of these."""
    return any(text in entities for text in _texts(value))


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, Struct | tuple | list | frozenset | dict) and not isinstance(value, Name):
        items = astuple(value) if isinstance(value, Struct) else value.items() if isinstance(value, dict) else value
        for item in items:
            yield from _texts(item)


def transplant(source: World, entities: Collection[str], world: World, side: int) -> dict[str, str]:
    """Copy entities into a world under new ids, which are returned by the old."""
    used = {entity.split("/")[0] for entity in world.having(Side)}
    prefix = next(name for number in count(1) if (name := f"placed.{number:03}") not in used)
    ids = {entity: f"{prefix}/{number:02}" for number, entity in enumerate(sorted(entities))}
    for old, new in ids.items():
        world.set(new, *(_renamed(component, ids) for component in source.components(old)), Side(side))
    return ids


def _renamed(value: Any, ids: Mapping[str, str]) -> Any:
    if isinstance(value, str):
        return ids.get(value, value)
    if isinstance(value, Struct) and names(value, ids):
        return replace(value, **{field: _renamed(getattr(value, field), ids) for field in value.__struct_fields__})
    if isinstance(value, tuple | list | frozenset):
        return type(value)(_renamed(item, ids) for item in value)
    if isinstance(value, dict):
        return {_renamed(key, ids): _renamed(item, ids) for key, item in value.items()}
    return value


def unit_name(world: World, piece: str) -> str:
    """One of the rank and file goes by its unit's name."""
    member = world.find(piece, Member)
    return name_of(world, member.group if member and len(pieces_of(world, member.group)) > 1 else piece)
