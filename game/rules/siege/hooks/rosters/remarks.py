"""All that a conversion did not understand, or had to guess."""

from collections.abc import Collection, Iterator

from game.engine.hooks.rosters import Statline
from game.rules.siege.hooks.rosters.values import is_blank

_MOST_NAMED = 6
_PAGE_COLUMNS = ("pg", "page")


class Remarks:
    """Each is said once, with the units that it concerns."""

    def __init__(self) -> None:
        self.unit = ""  # the one that is being read
        self._units: dict[tuple[int, str], dict[str, None]] = {}
        self._spellings: dict[str, str] = {}

    def guess(self, words: str) -> None:
        self._add(0, words)

    def unplayed(self, what: str, name: str) -> None:
        self._add(1, f"{what} not played: {name}")

    def unread(self, line: Statline, read: Collection[str]) -> None:
        """Names each other characteristic that has a value."""
        for column, value in line.values.items():
            if column not in read and column not in _PAGE_COLUMNS and not is_blank(value):
                self.unplayed("Characteristic", column.title())

    def _add(self, rank: int, words: str) -> None:
        words = self._spellings.setdefault(words.lower(), words)
        self._units.setdefault((rank, words), {})[self.unit] = None

    def lines(self) -> Iterator[str]:
        """Guesses come first, because they change how a unit fights."""
        for rank, words in sorted(self._units, key=lambda key: (key[0], key[1].lower() * key[0])):
            units = [unit for unit in self._units[rank, words] if unit]
            more = [f"{len(units) - _MOST_NAMED} more"] * (len(units) > _MOST_NAMED)
            yield f"{words} [{'; '.join(units[:_MOST_NAMED] + more)}]" if units else words
