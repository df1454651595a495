"""The autosave: a whole save on the first line, then a line for each change to the history."""

import contextlib
import secrets
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from game.content.errors import ContentError, disk_error
from game.content.formats.text import write_atomically
from game.content.paths import user_dir
from game.engine.battle import Battle
from game.engine.history import History
from game.saves.document import JOURNAL_FORMAT, Players, SaveInfo, Summary, check_head, encode, is_intact, sealed
from game.saves.migrations import Plain

JOURNALS_KEPT = 10
_MAYBE_IN_USE = 24 * 60 * 60  # seconds: a younger journal may be that of another copy of the game
_LISTS = ("tape", "events", "marks")


class _Update(Struct, frozen=True):
    """Cut each of the history's lists to the length in `keep`, and then extend it."""

    summary: Summary
    keep: tuple[int, ...]
    history: History


class _Dice(Struct, frozen=True):
    rewinds: int = 0


class _Glance(Struct, frozen=True):
    summary: Summary
    history: _Dice
    seed: int = 0  # on the first line only


class Autosave:
    """Each has a file of its own, so that two copies of the game never clash. The first `update` makes it."""

    def __init__(self, battle: Battle, players: Players | None) -> None:
        self.battle = battle
        self.players = players
        self.path = autosaves_dir() / f"{secrets.token_hex(6)}.jsonl"
        self._written: History | None = None
        self._written_players = players

    def update(self) -> None:
        """Call it after every answer, undo or rewind. Raises ContentError on disk trouble; the next call catches up."""
        # A failed write may leave half a line, so it is forgotten first and the next one starts the file afresh.
        written, self._written = self._written, None
        try:
            if written is None or self.players != self._written_players or not self.path.exists():
                write_atomically(self.path, encode(self.battle, self.players, JOURNAL_FORMAT))
                _prune()
            elif written != self.battle.history:
                with self.path.open("ab") as file:
                    file.write(sealed(self._changes_since(written)))
        except OSError as error:
            raise disk_error("written", self.path, error) from None
        self._written, self._written_players = self.battle.history.copy(), self.players

    def _changes_since(self, written: History) -> _Update:
        now = self.battle.history
        tape, events, marks = keep = tuple(_shared(getattr(written, name), getattr(now, name)) for name in _LISTS)
        added = History(now.tape[tape:], now.events[events:], now.marks[marks:], now.rewinds)
        return _Update(Summary.of(self.battle), keep, added)


def autosaves_dir() -> Path:
    return user_dir() / "autosaves"


def latest_autosave() -> SaveInfo | None:
    """The newest unfinished battle."""
    return next((save for save in autosaves() if not save.finished), None)


def autosaves() -> Iterator[SaveInfo]:
    """Newest first. Resuming a battle starts a new journal, so one that another goes on from is left out."""
    resumed = set()
    for modified, path in newest_first(autosaves_dir(), "*.jsonl"):
        try:
            lines = path.read_bytes().split(b"\n")[:-1]
            first, last = (msgspec.json.decode(line, type=_Glance) for line in (lines[0], lines[-1]))
        except (OSError, IndexError, ValueError):
            # Offered all the same: opening it will say what is wrong.
            yield Summary(path.name, 0, False).info(path, modified)
            continue
        # Playing on from an earlier moment takes new dice, which makes it another battle.
        if (first.summary.title, first.seed, last.history.rewinds) not in resumed:
            yield last.summary.info(path, modified)
        resumed.add((first.summary.title, first.seed, first.history.rewinds))


def newest_first(folder: Path, pattern: str) -> list[tuple[float, Path]]:
    found = []
    # The folder may be missing, and another copy of the game may delete a file at any moment.
    with contextlib.suppress(OSError):
        for path in folder.glob(pattern):
            with contextlib.suppress(OSError):
                if path.is_file():
                    found.append((path.stat().st_mtime, path))
    return sorted(found, reverse=True)


def folded(head: Plain, lines: Sequence[str], path: Path) -> Plain:
    """The save that a journal adds up to, given its first record and its other lines."""
    check_head(head, path)
    for number, line in enumerate(lines, start=2):
        update = _intact(line)
        if update is None:
            if number == len(lines) + 1:
                break  # torn by a crash
            raise ContentError("the autosave is damaged", path, line=number)
        try:
            _apply(update, head)
        except IndexError:
            raise ContentError(
                "the autosave is damaged: a line before this one is missing", path, line=number
            ) from None
        except (KeyError, TypeError, ValueError):
            raise ContentError("the autosave is damaged", path, line=number) from None
    return head


def _apply(update: Plain, save: Plain) -> None:
    history = save["history"]
    for name, keep in zip(_LISTS, update["keep"], strict=True):
        if not 0 <= keep <= len(history[name]):
            raise IndexError(keep)
        history[name][keep:] = update["history"][name]
    history["rewinds"], save["summary"] = update["history"]["rewinds"], update["summary"]


def _intact(line: str) -> Plain | None:
    try:
        record: Plain = msgspec.json.decode(line)
    except (ValueError, RecursionError):
        return None
    return record if is_intact(record) and "keep" in record else None


def _shared(old: Sequence[Any], new: Sequence[Any]) -> int:
    """How long a start two lists have in common."""
    length = min(len(old), len(new))
    if old[:length] == new[:length]:
        return length
    return next(index for index in range(length) if old[index] != new[index])


def _prune() -> None:
    for modified, path in newest_first(autosaves_dir(), "*.jsonl")[JOURNALS_KEPT:]:
        if modified < time.time() - _MAYBE_IN_USE:
            with contextlib.suppress(OSError):
                path.unlink()
