"""Values as people type them, brought to the one spelling that a schema expects. The schema's marks guide it."""

import re
from collections.abc import Collection, Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from msgspec import inspect

from game.content.errors import KeyPath, unknown
from game.content.formats.fields import inside, keys_of, type_of, unwrapped
from game.content.formats.lengths import length_from
from game.content.formats.schemas import Blame
from game.content.names import likeness, plain_lines, plain_text, word
from game.content.paths import assets_dir
from game.content.rulebook import rulebook
from game.dice.expressions import parse

_NUMBER = re.compile(r"([+-]?\d{1,12}(?:\.\d{1,20})?) ?(?:\+|\u00b0|deg|degrees)?")
_TRUTHS = {"true": True, "yes": True, "false": False, "no": False}


def respelt(data: Any, schema: Any, unit: str, blame: Blame) -> Any:
    """A copy. What cannot be made out is left as it is, for `convert` to refuse."""
    return _Speller(data, unit, blame).value(data, type_of(schema), ())


class _Speller:
    def __init__(self, data: Any, unit: str, blame: Blame) -> None:
        self.unit, self.blame = unit, blame
        self.labels = set(_labels(data))

    def value(self, value: Any, kind: inspect.Type, place: KeyPath, optional: bool = False) -> Any:
        kind, marks = unwrapped(kind)
        if isinstance(kind, inspect.AnyType):
            return value
        if isinstance(value, dict):
            return self._table(value, kind, place)
        if isinstance(value, list):
            return [self.value(item, inside(kind, index), (*place, index)) for index, item in enumerate(value)]
        if isinstance(value, bool) or not isinstance(value, str | int | float):
            return value
        try:
            if isinstance(kind, inspect.StrType):
                return self._text(str(value), marks, optional)
            if isinstance(kind, inspect.LiteralType):
                return _choice(value, kind.values)
            if isinstance(kind, inspect.BoolType):
                return _TRUTHS.get(word(str(value)), value)
            if isinstance(kind, inspect.FloatType | inspect.IntType):
                return length_from(value, self.unit) if isinstance(value, str) and "length" in marks else _number(value)
        except ValueError as error:
            raise self.blame(place, str(error)) from None
        return value

    def _table(self, table: dict[str, Any], kind: inspect.Type, place: KeyPath) -> dict[str, Any]:
        keys = keys_of(kind)
        optional = [it.encode_name for it in getattr(kind, "fields", ()) if it.default == ""]
        copy: dict[str, Any] = {}
        for written, item in table.items():
            key = word(written) if written in keys or not keys else _choice(written, keys)
            if key in copy:
                raise self.blame((*place, written), f"'{key}' is given twice, in different spellings")
            copy[key] = self.value(item, inside(kind, key), (*place, key), key in optional or not keys)
        return copy

    def _text(self, text: str, marks: Mapping[str, Any], optional: bool) -> str:
        """Only an `optional` value may be an empty id."""
        if "prose" in marks:
            return plain_lines(text)
        text = word(text) if "word" in marks else plain_text(text)
        if not text and optional:
            return text
        if "dice" in marks:
            return _dice(text, marks["dice"])
        if not text and "word" in marks:
            raise ValueError("expected an id, got empty text")
        if "art" in marks and text not in (pictures := _pictures(assets_dir())):
            raise ValueError(unknown("picture", text, pictures))
        if "rule" in marks and text not in rulebook():
            raise ValueError(unknown("rule", text, rulebook()))
        if "namesake" in marks and text not in self.labels:
            alike = [label for label in self.labels if word(label) == word(text)]
            return alike[0] if len(alike) == 1 else text
        return text


def _dice(text: str, most: int) -> str:
    dice = parse(text)
    if dice.constant + len(dice.dice) < 0 or dice.highest > most:
        raise ValueError(f"'{text}' must always come to between 0 and {most:,}")
    return "".join(text.upper().split())


def _choice(value: Any, choices: Collection[Any]) -> Any:
    wanted = likeness(str(_number(value)))
    return next((choice for choice in choices if likeness(str(choice)) == wanted), value)


def _number(value: str | float) -> str | float:
    """Also a roll such as 3+, and an angle with its degree sign."""
    if isinstance(value, str) and (found := _NUMBER.fullmatch(word(value).replace("\u2212", "-"))):
        value = float(found[1])
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _labels(value: Any) -> Iterator[str]:
    """Every name in the file."""
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            if isinstance(item, str) and str(key).lower() == "name":
                yield plain_text(item)
            yield from _labels(item)


@cache
def _pictures(assets: Path) -> list[str]:
    """A Titan's is in two files, and is named without their endings."""
    stems = {path.stem for path in (assets / "art").glob("*.svg")}
    return sorted(stems | {stem.removesuffix("-legs") for stem in stems})
