"""Text styles, and fitting words into a width in pixels."""

from dataclasses import dataclass
from functools import lru_cache

from game.content.names import plain_text
from game.ui.kit import fonts
from game.ui.theme import MUTED, TEXT, Colour

ELLIPSIS = "…"


@dataclass(frozen=True, slots=True)
class Style:
    size: float
    colour: Colour = TEXT
    bold: bool = False

    @property
    def line(self) -> float:
        return self.size * 1.42

    def tinted(self, colour: Colour) -> "Style":
        return Style(self.size, colour, self.bold)


TITLE = Style(28, bold=True)
HEADING = Style(18, bold=True)
STRONG = Style(14.5, bold=True)
BODY = Style(14.5)
QUIET = Style(14, MUTED)
SMALL = Style(13, MUTED)
CAPTION = Style(11.5, MUTED, bold=True)


@lru_cache(maxsize=8192)
def width_of(words: str, size: int, bold: bool) -> int:
    return fonts.font(size, bold).size(plain_text(words))[0]


@lru_cache(maxsize=2048)
def ellipsised(words: str, size: int, bold: bool, width: int) -> str:
    words = plain_text(words)
    if width_of(words, size, bold) <= width:
        return words
    return words[: _fitting(words, ELLIPSIS, size, bold, width)].rstrip(" ,") + ELLIPSIS


@lru_cache(maxsize=2048)
def wrapped(words: str, size: int, bold: bool, width: int) -> tuple[str, ...]:
    lines: list[str] = []
    font = fonts.font(size, bold)
    for paragraph in map(plain_text, words.split("\n")):
        line = ""
        for word in paragraph.split():
            if line and font.size(f"{line} {word}")[0] <= width:
                line += f" {word}"
                continue
            lines += [line] if line else []
            line = word
            # A path can be wider than a whole line.
            while len(line) > 1 and font.size(line)[0] > width:
                cut = max(1, _fitting(line, "", size, bold, width))
                lines.append(line[:cut])
                line = line[cut:]
        lines.append(line)
    return tuple(lines)


def _fitting(words: str, suffix: str, size: int, bold: bool, width: int) -> int:
    """How many characters fit before the suffix."""
    font = fonts.font(size, bold)
    low, high = 0, len(words)
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if font.size(words[:middle] + suffix)[0] <= width else (low, middle - 1)
    return low
