"""Lengths in the unit that the player has chosen.

Rules write lengths into their text in their own unit, and saves and digests hold that text. So it is converted only as
it is drawn: by the painter, and by the board's labels.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal

from msgspec import Struct

Units = Literal["own", "in", "cm"]
CENTIMETRES = 2.54  # to an inch
SUFFIXES = {"in": '"', "cm": " cm"}

_NUMBER = r"(?:\d{1,3}(?:,\d{3})+|\d{1,9})(?:\.\d+)?"
_LENGTH = (
    rf"(?<![\w.])(?:(?P<dice>\d*D\d+(?:[+-]\d+)?)|(?:(?P<first>{_NUMBER})(?P<joint>[-\u2013]| ?\u00d7 ?))?"
    rf"(?P<number>{_NUMBER}))(?:(?P<inches>[\"\u2033]| inch(?:es)?\b)| ?(?:cm|CM)\b| centimetres?\b)"
)
_QUOTATION = r'(?<![^\s(])"[^"\s][^"]{0,60}"'  # whose closing mark is no inch mark
_NAMING = ("name", "title")


class Verbatim(str):
    """Text that is drawn as it is."""

    __slots__ = ()


# A process has one window, and the board's labels know nothing else about it.
_wanted: Units = "own"
_names: frozenset[str] = frozenset()


def use(units: Units) -> None:
    global _wanted
    _wanted = units


def wanted() -> Units:
    return _wanted


def unit_for(own: str) -> str:
    """The unit that is shown for a rule set whose own is this."""
    return own if _wanted == "own" else _wanted


def ratio(own: str) -> float:
    """How many of the shown unit make one of a rule set's own."""
    return 1 if unit_for(own) == own else CENTIMETRES if own == "in" else 1 / CENTIMETRES


def by(size: tuple[float, float], own: str) -> str:
    """A table's size, with each side marked as a length."""
    return " by ".join(f"{side:g}{SUFFIXES[own]}" for side in size)


def spare(named: object) -> None:
    """Never convert this name, or the names and titles anywhere in this record: the 16" Guns stay the 16" Guns."""
    global _names
    found = {name for name in ([named] if isinstance(named, str) else _names_in(named)) if re.search(_LENGTH, name)}
    if not found <= _names:
        _names |= found


def shown(words: str) -> str:
    return words if _wanted == "own" or isinstance(words, Verbatim) else _converted(words, _wanted, _names)


def _names_in(value: object) -> Iterator[str]:
    if isinstance(value, Struct):
        value = {field: getattr(value, field) for field in value.__struct_fields__}
    if isinstance(value, dict):
        yield from (value[key] for key in _NAMING if isinstance(value.get(key), str))
        value = list(value.values())
    if isinstance(value, list | tuple):
        for each in value:
            yield from _names_in(each)


@lru_cache(maxsize=4)
def _pattern(names: frozenset[str]) -> re.Pattern[str]:
    # A name that is nothing but a length cannot be told from one inside a sentence.
    worded = sorted((name for name in names if not re.fullmatch(_LENGTH, name)), key=len, reverse=True)
    return re.compile("|".join([*(rf"(?<![\w.])(?i:{re.escape(name)})" for name in worded), _QUOTATION, _LENGTH]))


@lru_cache(maxsize=4096)
def _converted(words: str, unit: str, names: frozenset[str]) -> str:
    factor, decimals = (CENTIMETRES, 1) if unit == "cm" else (1 / CENTIMETRES, 2)

    def number(text: str) -> str:
        # Two decimals of an inch keep 15 cm apart from 15.1 cm, as a refusal must.
        return f"{round(float(text.replace(',', '')) * factor, decimals):.10g}"

    def convert(found: re.Match[str]) -> str:
        if not (found["dice"] or found["number"]) or bool(found["inches"]) == (unit == "in"):
            return found[0]
        if dice := found["dice"]:
            return f"{dice if dice.isalnum() else f'({dice})'}\u00d7{factor:.1f}{SUFFIXES[unit]}"
        first = number(found["first"]) + found["joint"] if found["first"] else ""
        return first + number(found["number"]) + SUFFIXES[unit]

    return _pattern(names).sub(convert, words)
