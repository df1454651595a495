"""What the window shows, as plain values. A rule set makes them, and the window knows no more than this."""

from collections.abc import Callable, Hashable, Iterator
from typing import Literal

from msgspec import Struct

from game.engine.components import Footprint
from game.engine.overlays import Overlay
from game.geometry.plane import Point

Mood = Literal["plain", "shield", "damage", "kill"]
# What is drawn under a piece: a solid base, a thin ring and no shadow (in space), or nothing (a structure).
Stand = Literal["base", "ring", "none"]
Storey = Literal["ground", "inside", "top"]  # inside a structure, or on top of it


class Sprite(Struct, frozen=True):
    """assets/art/NAME.svg, drawn so that half its box is `size` long on the table, `at` (ahead, right) of the centre.

    One that `twists` turns about the piece's centre with the piece's twist.
    """

    art: str
    size: float
    at: Point = (0, 0)
    twists: bool = False


class PieceView(Struct, frozen=True, kw_only=True):
    id: str
    group: str  # empty for a wreck
    side: int
    label: str  # shown under large pieces; empty for the rank and file
    at: Point
    facing: float
    footprint: Footprint
    sprites: tuple[Sprite, ...]  # bottom first
    twist: float = 0
    shields: tuple[float, ...] = ()  # a ring in segments, each from 0 (down) to 1 (whole)
    shimmer: bool = False  # a field that blurs rather than blocks
    scorch: float = 0  # 0 to 1
    burning: bool = False
    wreck: bool = False
    stand: Stand = "base"
    storey: Storey = "ground"
    badges: tuple[str, ...] = ()  # a word or two each: "Overwatch", "Broken"


class Line(Struct, frozen=True):
    """A row of a panel. A click on it opens its rule."""

    label: str
    value: str = ""
    rule: str = ""


def pips(left: int, whole: int) -> tuple[float, ...]:
    """The fills of a row of which so many are left."""
    return tuple(float(pip < left) for pip in range(whole))


class Gauge(Struct, frozen=True):
    """A bar, or with several `fills` a row of pips. Each fill runs from 0 to 1."""

    label: str
    fills: tuple[float, ...]
    value: str = ""
    notes: tuple[Line, ...] = ()  # what is wrong there
    mood: Mood = "plain"


class Card(Struct, frozen=True, kw_only=True):
    """A live data sheet. `original` marks a profile that is ours and not published."""

    title: str
    subtitle: str
    side: int
    original: bool = False
    stats: tuple[Line, ...] = ()  # short pairs for one strip: ("WS", "4")
    gauges: tuple[Gauge, ...] = ()
    weapons: tuple[Line, ...] = ()  # a name and a one-line profile
    notes: tuple[Line, ...] = ()


class RosterEntry(Struct, frozen=True):
    group: str
    name: str
    status: str
    strength: float  # 0 (gone) to 1
    points: int = 0  # what it costs in the army list; 0 for what is not bought, such as a wall


class Bar(Struct, frozen=True):
    label: str
    chance: float
    mood: Mood = "plain"


class Chart(Struct, frozen=True):
    """Outcomes whose chances sum to one. If it is not `exact`, its figures are shown with "about"."""

    bars: tuple[Bar, ...]
    exact: bool
    final: bool = True
    footer: tuple[Line, ...] = ()


class Forecast(Struct, frozen=True):
    """Odds that take a while. `work()` yields None every few milliseconds, and ever better charts until the final one.

    Forecasts with equal keys give equal charts.
    """

    key: Hashable
    work: Callable[[], Iterator[Chart | None]]


class Preview(Struct, frozen=True, kw_only=True):
    """What an answer would do. A `warning` means that it would ruin its maker, so the window asks first."""

    title: str = ""
    lines: tuple[Line, ...] = ()
    total: Line | None = None
    forecast: Forecast | None = None
    target: str = ""  # the piece whose card to show
    overlays: tuple[Overlay, ...] = ()
    warning: str = ""
