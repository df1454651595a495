"""Converting plain data to a msgspec schema, with errors that a player can act on."""

import re
from collections.abc import Callable
from typing import Any, TypeVar

import msgspec
from msgspec import inspect

from game.content.errors import ContentError, KeyPath, unknown

T = TypeVar("T")
Blame = Callable[[KeyPath, str], ContentError]

_STEP = re.compile(r"\.([^.\[]+)|\[(\d+)\]|\[\.\.\.\]")
_PLAIN_WORDS = {
    " | null`": "`",
    "`int`": "a whole number",
    "`float`": "a number",
    "`str`": "text",
    "`bool`": "true or false",
    "`array`": "a list",
    "`object`": "a table",
    "`null`": "nothing",
    "Object missing required field": "missing key",
    "Expected": "expected",
}


def convert(data: Any, schema: type[T], blame: Blame) -> T:
    try:
        return msgspec.convert(data, schema, str_keys=True)
    except msgspec.ValidationError as error:
        message = str(error)
    cause, _, path = message.partition(" - at `")
    place = _place(data, schema, message, path.rpartition("$")[2].removesuffix("`"))
    expected = _types_at(schema, place)
    if key := re.fullmatch(r"Object contains unknown field `(.*)`", cause, re.DOTALL):
        keys = [field.encode_name for kind in expected for field in getattr(kind, "fields", ())]
        raise blame((*place, key[1]), unknown("key", key[1], keys))
    if value := re.fullmatch(r"Invalid enum value '?(.*?)'?", cause, re.DOTALL):
        values = [each for kind in expected for each in getattr(kind, "values", ())]
        raise blame(place, unknown("value", value[1], values))
    for jargon, plain in _PLAIN_WORDS.items():
        cause = cause.replace(jargon, plain)
    raise blame(place, cause)


def _place(data: Any, schema: type[Any], message: str, path: str) -> KeyPath:
    """msgspec hides a table's keys as `[...]`, so each is tried alone until one gives the same error."""
    place: KeyPath = ()
    value = data
    for name, index in _STEP.findall(path):
        key: Any = name or (int(index) if index else None)
        if key is None:
            key = next((key for key in value if _error(_only(data, place, key), schema) == message), None)
        try:
            value, place = value[key], (*place, key)
        except (LookupError, TypeError):
            break
    return place


def _only(data: Any, place: KeyPath, key: str) -> Any:
    """A copy in which the table at `place` holds only this key."""
    if not place:
        return {key: data[key]}
    copy = data.copy()
    copy[place[0]] = _only(data[place[0]], place[1:], key)
    return copy


def _error(data: Any, schema: type[Any]) -> str:
    try:
        msgspec.convert(data, schema, str_keys=True)
    except msgspec.ValidationError as error:
        return str(error)
    return ""


def _types_at(schema: type[Any], place: KeyPath) -> list[inspect.Type]:
    kinds = _alternatives(inspect.type_info(schema))
    for key in place:
        kinds = [each for kind in kinds for inner in _inside(kind, key) for each in _alternatives(inner)]
    return kinds


def _alternatives(kind: inspect.Type) -> list[inspect.Type]:
    if isinstance(kind, inspect.Metadata):
        return _alternatives(kind.type)
    if isinstance(kind, inspect.UnionType):
        return [each for option in kind.types for each in _alternatives(option)]
    return [kind]


def _inside(kind: inspect.Type, key: str | int) -> list[inspect.Type]:
    if isinstance(kind, inspect.StructType):
        return [field.type for field in kind.fields if field.encode_name == key]
    if isinstance(kind, inspect.DictType):
        return [kind.value_type]
    if isinstance(kind, inspect.TupleType) and isinstance(key, int):
        return list(kind.item_types[key : key + 1])
    return [kind.item_type] if isinstance(kind, inspect.CollectionType) else []
