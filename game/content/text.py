"""Files as text, however an editor saved them, and writes that a crash cannot tear."""

import codecs
import contextlib
import os
import secrets
from pathlib import Path

from game.content.errors import ContentError, disk_error

_LARGEST = 256 * 2**20


def read_text(path: Path) -> str:
    """UTF-8, UTF-16 or Windows-1252, with any line ends."""
    try:
        if path.is_dir():
            raise ContentError("this is a folder, not a file", path)
        with path.open("rb") as file:
            raw = file.read(_LARGEST + 1)
    except OSError as error:
        raise disk_error("read", path, error) from None
    if len(raw) > _LARGEST:
        raise ContentError("the file is too large to be one of Titanfield's", path)
    text = _decode(raw)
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


def _decode(raw: bytes) -> str:
    if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return raw.decode("utf-16", errors="replace")
    try:
        # Not final: a file that is cut off inside a character is still UTF-8.
        return codecs.getincrementaldecoder("utf-8-sig")().decode(raw, final=False)
    except UnicodeDecodeError:
        return raw.removeprefix(codecs.BOM_UTF8).decode("cp1252", errors="replace")
