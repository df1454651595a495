"""A TOML file that knows which line each of its values is on."""

import math
import re
import tomllib
from bisect import bisect_left
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from game.content.errors import ContentError, KeyPath
from game.content.text import read_text

# What may be needed to make the first lines of a file into a whole document.
_CLOSERS = ("", "]", '"""', "]]", "]}", "]}]")


class Document:
    def __init__(self, path: Path, text: str | None = None) -> None:
        self.path = path
        self.text = read_text(path) if text is None else text
        try:
            self.data = tomllib.loads(self.text)
        except tomllib.TOMLDecodeError as error:
            raise self._syntax_error(str(error)) from None
        except (RecursionError, ValueError):
            raise ContentError("not valid TOML: a value is too long, or nested too deeply", path) from None
        if place := next(_unusable_numbers(self.data, ()), None):
            raise self.blame(place, "expected an ordinary number")

    def expect(self, format_name: str, newest: int) -> None:
        if self.data.get("format") != format_name:
            kind = format_name.removeprefix("titanfield-")
            raise self.blame(("format",), f'this is not a Titanfield {kind} file, which has format = "{format_name}"')
        if cause := version_fault(self.data.get("version"), newest):
            raise self.blame(("version",), cause)

    def body(self) -> dict[str, Any]:
        return {key: value for key, value in self.data.items() if key not in ("format", "version")}

    def depth(self, place: KeyPath) -> int:
        """How much of the path is in this file."""
        return _depth(self.data, place)

    def blame(self, place: KeyPath, cause: str) -> ContentError:
        return ContentError(cause, self.path, place, self._line_of(place[: self.depth(place)]))

    def _line_of(self, place: KeyPath) -> int | None:
        """tomllib keeps no positions, so this finds the shortest start of the file that holds the value."""
        lines = self.text.split("\n")

        def holds(count: int) -> bool:
            for end in range(count, 0, -1):
                for closer in _CLOSERS:
                    try:
                        return _depth(tomllib.loads("\n".join([*lines[:end], closer])), place) == len(place)
                    except tomllib.TOMLDecodeError:
                        continue
            return False

        return bisect_left(range(len(lines)), True, key=holds) if place else None

    def _syntax_error(self, message: str) -> ContentError:
        cause, _, where = message.rpartition(" (at ")
        lines = self.text.rstrip().split("\n")
        line = min(int(found[1]), len(lines)) if (found := re.match(r"line (\d+)", where)) else len(lines)
        cause = f"not valid TOML: {cause[:1].lower()}{cause[1:]}"
        if re.search("[\u201c\u201d\u2018\u2019]", lines[line - 1]):
            cause += "; quotes around text must be straight, not curly"
        elif "\u00a0" in lines[line - 1]:
            cause += "; the line has a no-break space, which must be an ordinary one"
        return ContentError(f"{cause}: {lines[line - 1].strip()[:60]!r}", self.path, line=line)


def version_fault(version: object, newest: int) -> str:
    """Why a file of this format version cannot be read; empty if it can."""
    if type(version) is not int or version < 1:
        return f"expected a format version, such as {newest}"
    if version > newest:
        return f"made by a newer Titanfield (format version {version}; this one reads up to {newest}): update the game"
    return ""


def _depth(value: Any, place: KeyPath) -> int:
    for depth, key in enumerate(place):
        try:
            value = value[key]
        except (LookupError, TypeError):
            return depth
    return len(place)


def _unusable_numbers(value: Any, place: KeyPath) -> Iterator[KeyPath]:
    """TOML allows nan, inf and huge integers, none of which a save can hold."""
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _unusable_numbers(item, (*place, key))
    elif isinstance(value, int | float) and (abs(value) >= 2**63 or math.isnan(value)):
        yield place
