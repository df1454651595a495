"""Files as text, however an editor saved them, and writes that a crash cannot tear."""

import codecs
import contextlib
import os
import secrets
import stat
from pathlib import Path

from game.content.errors import ContentError, disk_error
from game.limits import LARGEST_FILE, MEGABYTE

_WIDE: dict[
    tuple[bool, ...], str
] = {  # by which of the first four bytes are zero, in a file that starts with plain letters
    (False, True, False, True): "utf-16-le",
    (True, False, True, False): "utf-16-be",
    (False, True, True, True): "utf-32-le",
    (True, True, True, False): "utf-32-be",
}


def read_bytes(path: Path, largest: int = LARGEST_FILE) -> bytes:
    """Only of an ordinary file: a pipe or a device might never end."""
    try:
        facts = path.stat()
        if stat.S_ISDIR(facts.st_mode):
            raise ContentError("this is a folder, not a file", path)
        if not stat.S_ISREG(facts.st_mode):
            raise ContentError("this is a device or a pipe, not an ordinary file", path)
        check_size(facts.st_size, largest, path)
        with path.open("rb") as file:
            return file.read(facts.st_size)
    except OSError as error:
        raise disk_error("read", path, error) from None
    except ValueError:
        raise ContentError("cannot be read: no file can have this name", path) from None


def check_size(size: int, largest: int, path: Path) -> None:
    if size > largest:
        raise ContentError(f"the file is too large: one of its kind may have {largest // MEGABYTE} MB", path)


def read_text(path: Path, largest: int = LARGEST_FILE) -> str:
    """UTF-8, UTF-16, UTF-32 or Windows-1252, with any line ends."""
    text = decoded(read_bytes(path, largest)).lstrip("\ufeff").removesuffix("\x1a")
    if not text.strip():
        raise ContentError("the file is empty", path)
    # A power cut may leave zeros at a journal's end, so only the start is judged.
    if "\0" in text[:200]:
        raise ContentError("this is not a text file, so it is no Titanfield scenario or save", path)
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def write_atomically(path: Path, data: bytes) -> None:
    """Either the whole of the new file is there afterwards, or the whole of the old one."""
    # Renaming onto a link or a device would replace the link or the device itself.
    target = Path(os.path.realpath(path))
    draft = target.parent / f".titanfield-{secrets.token_hex(6)}.tmp"
    try:
        if target.exists() and not target.is_file():
            raise ContentError("cannot be written: it is not an ordinary file", path)
        with contextlib.suppress(FileExistsError):  # a file in the folder's place: opening the draft says so better
            target.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise disk_error("written", path, error) from None
    finally:
        with contextlib.suppress(OSError):
            draft.unlink(missing_ok=True)


def decoded(raw: bytes) -> str:
    if raw.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return raw.decode("utf-32", errors="replace")
    if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return raw.decode("utf-16", errors="replace")
    if wide := _WIDE.get(tuple(byte == 0 for byte in raw[:4])):
        return raw.decode(wide, errors="replace")
    try:
        # Not final: a file that is cut off inside a character is still UTF-8.
        return codecs.getincrementaldecoder("utf-8-sig")().decode(raw, final=False)
    except UnicodeDecodeError:
        return raw.removeprefix(codecs.BOM_UTF8).decode("cp1252", errors="replace")
