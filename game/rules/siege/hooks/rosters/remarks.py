"""All that a conversion did not understand, or had to guess."""

from collections.abc import Iterator

_MOST_NAMED = 6


class Remarks:
    """Each is said once, with the units that it concerns."""

    def __init__(self) -> None:
        self.unit = ""  # the one that is being read
        self._units: dict[tuple[int, str], dict[str, None]] = {}

    def guess(self, words: str) -> None:
        self._add(0, words)

    def unplayed(self, what: str, name: str) -> None:
        self._add(1, f"{what} not played: {name}")

    def _add(self, rank: int, words: str) -> None:
        self._units.setdefault((rank, words), {})[self.unit] = None

    def lines(self) -> Iterator[str]:
        """Guesses come first, because they change how a unit fights."""
        for rank, words in sorted(self._units, key=lambda key: (key[0], key[1].lower() * key[0])):
            units = [unit for unit in self._units[rank, words] if unit]
            more = [f"{len(units) - _MOST_NAMED} more"] * (len(units) > _MOST_NAMED)
            yield f"{words} [{'; '.join(units[:_MOST_NAMED] + more)}]" if units else words
