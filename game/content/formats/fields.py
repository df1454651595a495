"""What a schema says of its fields: their types, which are lengths, and which name an entry of the profiles."""

from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import Any

import msgspec
from msgspec import inspect

from game.content.errors import KeyPath

Tables = tuple[str, ...]  # where an id may be defined; none for any table
Reference = tuple[KeyPath, Tables, str]


@cache
def type_of(schema: Any) -> inspect.Type:
    return inspect.type_info(schema)


def unwrapped(kind: inspect.Type) -> tuple[inspect.Type, Mapping[str, Any]]:
    """The type without its `| None`, and the marks that game.engine.setup put on it."""
    if isinstance(kind, inspect.Metadata):
        inner, marks = unwrapped(kind.type)
        return inner, {**marks, **(kind.extra or {})}
    if isinstance(kind, inspect.UnionType):
        options = [option for option in kind.types if not isinstance(option, inspect.NoneType)]
        if len(options) == 1:
            return unwrapped(options[0])
    return kind, {}


def inside(kind: inspect.Type, key: str | int) -> inspect.Type:
    """The type of the value under this key, which is `Any` if the schema has no such key."""
    kind, _ = unwrapped(kind)
    if isinstance(kind, inspect.StructType):
        return next((field.type for field in kind.fields if field.encode_name == key), inspect.AnyType())
    if isinstance(kind, inspect.DictType):
        return kind.value_type
    if isinstance(kind, inspect.TupleType) and isinstance(key, int) and key < len(kind.item_types):
        return kind.item_types[key]
    return kind.item_type if isinstance(kind, inspect.CollectionType) else inspect.AnyType()


def keys_of(kind: inspect.Type) -> list[str]:
    kind, _ = unwrapped(kind)
    return [field.encode_name for field in kind.fields] if isinstance(kind, inspect.StructType) else []


def tables_named(kind: inspect.Type) -> Iterator[Tables]:
    """Where the references anywhere in this type may lead."""
    kind, marks = unwrapped(kind)
    if "names" in marks:
        yield marks["names"]
    if isinstance(kind, inspect.DictType):
        yield from tables_named(kind.key_type)
    if isinstance(kind, inspect.StructType | inspect.DictType | inspect.TupleType | inspect.CollectionType):
        for key in keys_of(kind) or range(len(getattr(kind, "item_types", (None,)))):
            yield from tables_named(inside(kind, key))


def plain(value: Any) -> Any:
    """As a file holds it: tables, lists and simple values."""
    return msgspec.json.decode(msgspec.json.encode(value))


def references(value: Any, kind: inspect.Type, place: KeyPath = ()) -> Iterator[Reference]:
    """Every id in plain data that names an entry of the profiles."""
    found: list[Reference] = []

    def note(reference: Reference) -> str:
        found.append(reference)
        return reference[2]

    with_references(value, kind, note, place)
    return iter(found)


def with_references(value: Any, kind: inspect.Type, change: Callable[[Reference], str], place: KeyPath = ()) -> Any:
    """A copy of plain data, with each of its references changed."""
    kind, marks = unwrapped(kind)
    if isinstance(value, dict):
        copy = {}
        for key, item in value.items():
            here = (*place, key)
            name = with_references(key, kind.key_type, change, here) if isinstance(kind, inspect.DictType) else key
            copy[name] = with_references(item, inside(kind, key), change, here)
        return copy
    if isinstance(value, list):
        return [with_references(item, inside(kind, at), change, (*place, at)) for at, item in enumerate(value)]
    if isinstance(value, str) and value and "names" in marks:
        return change((place, marks["names"], value))
    return value
