"""A TOML file that knows which line each of its values is on."""

import math
import re
import tomllib
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

from game.content.errors import ContentError, KeyPath
from game.content.formats.syntax import has_endless_key, lines_of, with_quotes
from game.content.formats.text import check_size, read_text
from game.content.names import likeness, word
from game.limits import DEEPEST_NESTING, LARGEST_TOML

_EXCERPT = 60
_TOO_DEEP = f"nested too deeply: a file may have {DEEPEST_NESTING} levels"


class Document:
    def __init__(self, path: Path, text: str | None = None) -> None:
        self.path = path
        self.text = read_text(path, LARGEST_TOML) if text is None else text
        check_size(len(self.text), LARGEST_TOML, path)
        written = self._parsed()
        for place, cause in _unusable(written, ()):
            raise self.blame(place, cause) if place else ContentError(cause, path)
        self.data: dict[str, Any] = {}
        for key, value in written.items():
            if word(key) in self.data:
                raise self.blame((key,), f"'{word(key)}' is given twice, in different spellings")
            self.data[word(key)] = value

    def _parsed(self) -> dict[str, Any]:
        if has_endless_key(self.text):
            raise ContentError(_TOO_DEEP, self.path)
        try:
            try:
                self._valid = self.text
                return tomllib.loads(self._valid)
            except tomllib.TOMLDecodeError:
                self._valid = with_quotes(self.text)
                return tomllib.loads(self._valid)
        except tomllib.TOMLDecodeError as error:
            raise self._syntax_error(str(error)) from None
        except RecursionError:
            raise ContentError(_TOO_DEEP, self.path) from None
        except ValueError:
            raise ContentError("not valid TOML: a number is too long", self.path) from None

    @property
    def format(self) -> str:
        return word(str(self.data.get("format", "")))

    def expect(self, format_name: str, newest: int) -> None:
        if self.format != format_name:
            kind = format_name.removeprefix("titanfield-")
            raise self.blame(("format",), f'this is not a Titanfield {kind} file, which has format = "{format_name}"')
        version = self.data.get("version")
        if cause := version_fault(int(str(version)) if re.fullmatch("[0-9]{1,9}", str(version)) else version, newest):
            raise self.blame(("version",), cause)

    def body(self) -> dict[str, Any]:
        return {key: value for key, value in self.data.items() if key not in ("format", "version")}

    def depth(self, place: KeyPath) -> int:
        """How much of the path is in this file."""
        return len(self._nearest(place))

    def blame(self, place: KeyPath, cause: str) -> ContentError:
        return ContentError(cause, self.path, place, self._lines.get(self._nearest(place)))

    @cached_property
    def _lines(self) -> dict[KeyPath, int]:
        try:
            return lines_of(self._valid)
        except RecursionError:
            raise ContentError(_TOO_DEEP, self.path) from None

    def _nearest(self, place: KeyPath) -> KeyPath:
        keys = tuple(likeness(key) if isinstance(key, str) else key for key in place)
        while keys and keys not in self._lines:
            keys = keys[:-1]
        return keys

    def _syntax_error(self, message: str) -> ContentError:
        cause, _, where = message.rpartition(" (at ")
        lines = self.text.rstrip().split("\n")
        line = min(int(found[1]), len(lines)) if (found := re.match(r"line (\d+)", where)) else len(lines)
        cause = f"not valid TOML: {cause[:1].lower()}{cause[1:]}"
        if re.search("[\u201c\u201d\u2018\u2019]", lines[line - 1]):
            cause += "; quotes around text must be straight, not curly"
        elif cause.endswith("invalid value") and re.search(r"=\s*[^\W\d]", lines[line - 1]):
            cause += "; text needs quotes around it"
        column = int(found[1]) if (found := re.search(r"column (\d+)", where)) else 0
        start = max(0, min(column, len(lines[line - 1])) - _EXCERPT * 2 // 3) if len(lines[line - 1]) > _EXCERPT else 0
        excerpt = "..." * bool(start) + lines[line - 1][start:].strip()[:_EXCERPT]
        return ContentError(f"{cause}: {excerpt!r}", self.path, line=line)


def version_fault(version: object, newest: int) -> str:
    """Why a file of this format version cannot be read; empty if it can."""
    if type(version) is not int or version < 1:
        return f"expected a format version, such as {newest}"
    if version > newest:
        return f"made by a newer Titanfield (format version {version}; this one reads up to {newest}): update the game"
    return ""


def _unusable(value: Any, place: KeyPath) -> Iterator[tuple[KeyPath, str]]:
    """TOML allows nan, inf, huge integers and dates, none of which a save can hold."""
    if len(place) > DEEPEST_NESTING:
        yield (), _TOO_DEEP
    elif isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _unusable(item, (*place, key))
    elif isinstance(value, int | float):
        if abs(value) >= 2**63 or math.isnan(value):
            yield place, "expected an ordinary number"
    elif not isinstance(value, str):
        yield place, "no key takes a date or a time; put it in quotes if it is text"
