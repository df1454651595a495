"""Characteristics and the names of rules, as lists print them."""

import re

from game.rules.siege.profiles import NONE

BLANKS = ("", "-", "--", "\u2013", "\u2014", "n/a", "none")
_SPELT = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_COUNT = re.compile(rf"\d{{1,4}}|\b(?:{'|'.join(_SPELT)}|twenty|thirty|forty)\b")
_NUMBERS = dict(zip((*_SPELT, "twenty", "thirty", "forty"), (*range(1, 13), 20, 30, 40), strict=True))


def key_of(name: str) -> str:
    """The same for `Twin-Linked` and `twin linked`."""
    return "-".join(re.findall(r"[^\W_]+", name.lower()))


def stems(name: str) -> set[str]:
    """Its words, without their plural endings."""
    return {word.rstrip("sz") for word in key_of(name).split("-")} - {""}


def is_blank(value: str) -> bool:
    return value.lower() in BLANKS


def count_in(value: str) -> int | None:
    """The first number, in digits or in words."""
    found = _COUNT.search(value.lower())
    return (_NUMBERS.get(found[0]) or int(found[0])) if found else None


def roll_in(value: str) -> int:
    """A save or an AP."""
    number = count_in(value)
    return number if number and number < NONE else NONE
