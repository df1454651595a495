"""Opening a file from another program. What it is follows from what is in it, never from its name."""

import io
import zipfile
import zlib
from pathlib import Path
from typing import Any, TypeVar
from xml.parsers import expat

import msgspec

from game.content.errors import ContentError
from game.content.formats.text import decoded, read_bytes
from game.limits import DEEPEST_NESTING, LARGEST_UNZIPPED, MEGABYTE, MOST_ELEMENTS

T = TypeVar("T")
Tree = dict[str, Any]
TEXT = "$text"
TOO_DEEP = f"nested too deeply: a file may have {DEEPEST_NESTING} levels"
_NOT_LISTS = {"catalogue": "catalogue", "gameSystem": "game system"}
_ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, RuntimeError)


def text_of(path: Path) -> str:
    """Unzipped, in whichever encoding it was saved."""
    raw = read_bytes(path)
    text = decoded(_unzipped(raw, path) if raw.startswith(b"PK") else raw).lstrip("\ufeff \t\r\n").rstrip("\x1a\0")
    if not text:
        raise ContentError("the file is empty", path)
    return text


def tree_of(text: str, path: Path) -> Tree:
    """JSON as it is, and XML in the shape that New Recruit gives the same list. Empty if it is neither."""
    if text.startswith("<"):
        return _Xml(path).parsed(text)
    if not text.startswith("{"):
        return {}
    try:
        return msgspec.json.decode(text, type=Tree)
    except RecursionError:
        raise ContentError(TOO_DEEP, path) from None
    except (msgspec.DecodeError, UnicodeError) as error:
        raise ContentError(f"not valid JSON: {str(error).removeprefix('JSON is malformed: ')}", path) from None


def shaped(tree: Any, schema: type[T], path: Path) -> T:
    try:
        return msgspec.convert(tree, schema, strict=False)
    except RecursionError:
        raise ContentError(TOO_DEEP, path) from None
    except msgspec.ValidationError as error:
        cause, _, place = str(error).partition(" - at `$")
        keys = (place.strip(".`"),) if place else ()
        raise ContentError(cause[:1].lower() + cause[1:], path, keys) from None


def _unzipped(raw: bytes, path: Path) -> bytes:
    """It is read in memory, so a member's name is only ever compared."""
    try:
        with zipfile.ZipFile(io.BytesIO(raw)) as archive:
            files = [it for it in archive.infolist() if it.file_size and "__MACOSX" not in it.filename]
            files = [it for it in files if it.filename.lower().endswith(".ros")] or files
            if len(files) != 1:
                raise ContentError(f"a zipped list holds one file, and this holds {len(files)}", path)
            if files[0].flag_bits & 1:
                raise ContentError("the zip file is locked with a password", path)
            if files[0].compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise ContentError("the zip file is packed in an unusual way: unzip it first", path)
            if files[0].file_size > LARGEST_UNZIPPED:
                raise ContentError(f"too large: unzipped, it may have {LARGEST_UNZIPPED // MEGABYTE} MB", path)
            with archive.open(files[0]) as member:
                return member.read(files[0].file_size)  # and no more, even if that size is untrue
    except _ZIP_FAULTS:
        raise ContentError("the zip file is damaged, or cut short", path) from None


class _Xml:
    """Elements alternate between a thing, which becomes a table, and a list of things."""

    def __init__(self, path: Path) -> None:
        self._path, self._elements = path, 0
        self._root: Tree = {}
        self._open: list[Any] = []
        self._parser = expat.ParserCreate()
        self._parser.buffer_text = True
        self._parser.StartDoctypeDeclHandler = self._doctype
        self._parser.StartElementHandler = self._start
        self._parser.EndElementHandler = lambda _: self._open.pop()
        self._parser.CharacterDataHandler = self._text

    def parsed(self, text: str) -> Tree:
        try:
            self._parser.Parse(text, True)
        except expat.ExpatError as error:
            cause = f"not valid XML: {expat.ErrorString(error.code)}"
            raise ContentError(cause, self._path, line=error.lineno) from None
        return self._root

    def _refusal(self, cause: str) -> ContentError:
        return ContentError(cause, self._path, line=self._parser.CurrentLineNumber)

    def _doctype(self, *_: object) -> None:
        raise self._refusal("it has a DOCTYPE, which no army list has; its entities are not expanded")

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        tag = tag.rpartition(":")[2]
        self._elements += 1
        if len(self._open) >= DEEPEST_NESTING:
            raise self._refusal(TOO_DEEP)
        if self._elements > MOST_ELEMENTS:
            raise self._refusal(f"too large: a list may have {MOST_ELEMENTS:,} elements")
        node: Any = attributes
        if not self._open:
            if tag in _NOT_LISTS:
                cause = f"this is a BattleScribe {_NOT_LISTS[tag]}, not an army list: import a .ros or .rosz file"
                raise ContentError(cause, self._path)
            self._root[tag] = node
        elif isinstance(parent := self._open[-1], list):
            parent.append(node)
        else:
            node = parent[tag] = []
        self._open.append(node)

    def _text(self, text: str) -> None:
        if self._open and isinstance(node := self._open[-1], dict) and not text.isspace():
            node[TEXT] = node.get(TEXT, "") + text
