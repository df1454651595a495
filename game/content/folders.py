"""The player's own folders: names that are safe on any disk, and lists that one bad file cannot break."""

import contextlib
import re
import unicodedata
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import Generic, TypeVar

from msgspec import Struct

from game.content.errors import ContentError, disk_error
from game.content.paths import user_dir
from game.limits import MOST_FILES

T = TypeVar("T")
Stamp = tuple[tuple[str, int, int], ...]
_LONGEST_STEM = 50  # letters, which may take four bytes each
_WINDOWS_DEVICES = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE)
_UNSAFE = re.compile(r'[<>:"/\\|?*\x00-\x1f]')


class Listing(Struct, Generic[T], frozen=True):
    good: dict[Path, T]
    faults: list[ContentError]


def armies_dir() -> Path:
    return user_dir() / "armies"


def scenarios_dir() -> Path:
    return user_dir() / "scenarios"


def house_rules_dir() -> Path:
    return user_dir() / "house-rules"


def slug(name: str) -> str:
    """Any name as an id or a file's stem: lower-case letters, digits and dashes."""
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFC", name.lower()))
    stem = "-".join(words)[:_LONGEST_STEM].rstrip("-") or "unnamed"
    return f"{stem}-file" if _WINDOWS_DEVICES.fullmatch(stem) else stem


def file_for(folder: Path, name: str, suffix: str = ".toml") -> Path:
    """Always directly in the folder, whatever the name."""
    return folder / f"{slug(name)}{suffix}"


def file_as_typed(folder: Path, name: str, suffix: str) -> Path | None:
    """For a file that is listed by its own name, so only what some disk forbids is changed. None if nothing is left."""
    stem = _UNSAFE.sub("-", name).strip(" .")
    if _WINDOWS_DEVICES.fullmatch(stem):
        stem += "-"
    return folder / f"{stem}{suffix}" if stem else None


def unused_file(folder: Path, name: str, suffix: str = ".toml") -> Path:
    stems = (slug(name) if number == 1 else f"{slug(name)}-{number}" for number in count(1))
    paths = (folder / f"{stem}{suffix}" for stem in stems)
    return next(path for path in paths if not path.is_symlink() and not path.exists())


def listing(folder: Path, read: Callable[[Path], T]) -> Listing[T]:
    """Reads each TOML file, in order of name. The folder need not exist."""
    found: Listing[T] = Listing({}, [])
    try:
        paths = sorted(folder.iterdir(), key=lambda path: (path.stem.casefold(), path.name))
    except FileNotFoundError:
        return found
    except OSError as error:
        return Listing({}, [disk_error("read", folder, error)])
    if len(paths) > MOST_FILES:
        found.faults.append(ContentError(f"only the first {MOST_FILES:,} files of a folder are read", folder))
    for path in paths[:MOST_FILES]:
        try:
            if _is_wanted(path, folder):
                found.good[path] = read(path)
        except ContentError as error:
            found.faults.append(error if error.file else ContentError(error.cause, path, error.place))
    return found


def confine(path: Path, folder: Path) -> None:
    """Raises ContentError if the path is in the folder, but is a link that leads out of it."""
    if path.parent == folder and not _is_within(path, folder):
        raise ContentError("this is a link that leads out of its folder; put the file itself there", path)


def stamp_of(folder: Path) -> Stamp:
    """It changes when a file in the folder does."""
    stamp = []
    with contextlib.suppress(OSError):  # `listing` reports a folder that cannot be read
        for path in folder.iterdir():
            facts = path.stat() if path.is_file() else path.lstat()
            stamp.append((path.name, facts.st_mtime_ns, facts.st_size))
    return tuple(sorted(stamp))


def _is_wanted(path: Path, folder: Path) -> bool:
    name = path.name.lower()
    if name.startswith((".", "~")):
        return False
    if name.endswith(".toml.txt"):
        raise ContentError("its name must end in .toml, and the editor has added .txt", path)
    if name.endswith(".toml"):
        confine(path, folder)
    return name.endswith(".toml")


def _is_within(path: Path, folder: Path) -> bool:
    try:
        return path.resolve().is_relative_to(folder.resolve())
    except (OSError, RuntimeError, ValueError):  # a loop of links, or a name that no disk allows
        return False
