"""An event's cues as a function of progress, so that they can be skipped or scrubbed."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import get_args

from msgspec import Struct
from msgspec.structs import replace

from game.engine.events import Cue, Effect, Fall
from game.engine.views import PieceView
from game.geometry.plane import TOLERANCE, Point, bearing, distance, path_length, shortened, turn

_SECONDS: dict[Effect, float] = {
    "glide": 0.3,
    "beam": 0.45,
    "shell": 0.45,
    "bullets": 0.5,
    "flame": 0.7,
    "scatter": 0.6,
    "blast": 0.65,
    "shield": 0.45,
    "hit": 0.35,
    "strike": 0.4,
    "explode": 1.2,
    "lance": 0.75,
    "plasma": 0.7,
    "melta": 0.65,
    "gatling": 0.75,
    "missile": 0.85,
    "broadside": 0.85,
    "shield-fall": 0.7,
    "stomp": 0.6,
    "topple": 1.6,
    "meltdown": 1.9,
    "break-up": 1.5,
    "collapse": 1.6,
}
# The progress at which an effect hides its piece well enough for what is left of it to take its place.
TURNING_POINTS: dict[Effect, float] = {
    "topple": 0.55,
    "meltdown": 0.3,
    "break-up": 0.3,
    "collapse": 0.35,
    "explode": 0.25,
}
_SECONDS_A_UNIT = 0.035
_LONGEST_GLIDE = 1.2
_TURNING = 0.2  # the share of a glide that a turn takes


class Moment(Struct, frozen=True):
    """One instant: the gliding pieces where they now are, and each other cue with its own progress."""

    moved: tuple[PieceView, ...]
    effects: tuple[tuple[Cue, float], ...]
    side: int
    falling: tuple[PieceView, ...] = ()  # their effects draw them, so the board does not


class Animation:
    """`pieces` are as they stood before the event. Given those `after` it, a glide ends on the true facing,
    and a fall uncovers its wreck.
    """

    def __init__(
        self, cues: Iterable[Cue], pieces: Sequence[PieceView], side: int, after: Sequence[PieceView] = ()
    ) -> None:
        self.cues = tuple(cue for cue in cues if cue.points)
        self.side = side
        self.duration = max(map(_seconds, self.cues), default=0.0)
        self._before = {piece.id: piece for piece in pieces}
        self._after = {piece.id: piece for piece in after}

    def at(self, progress: float) -> Moment:
        """Progress runs from 0 to 1."""
        progress = min(max(progress, 0.0), 1.0)
        moved, effects, falling = [], [], []
        for cue in self.cues:
            if cue.effect != "glide":
                if (own := progress * self.duration / _seconds(cue)) < 1:
                    effects.append((cue, own))
                gone = own > TURNING_POINTS.get(cue.effect, 1)
                if cue.piece in self._before and (gone or cue.effect in get_args(Fall)):
                    falling.append(self._before[cue.piece])
                    moved += self._remains(cue.piece) if gone else []
            elif piece := self._before.get(cue.piece):  # one that is only now arriving has nothing to show yet
                moved.append(_glided(piece, cue.points, self._after.get(cue.piece), progress))
        return Moment(tuple(moved), tuple(effects), self.side, tuple(falling))

    def _remains(self, piece: str) -> list[PieceView]:
        return [it for it in self._after.values() if it.wreck and (it.id == piece or it.id not in self._before)]


def _seconds(cue: Cue) -> float:
    if cue.effect in ("glide", "torpedo"):
        return min(_SECONDS["glide"] + _SECONDS_A_UNIT * path_length(cue.points), _LONGEST_GLIDE)
    return _SECONDS[cue.effect]


def eased(share: float) -> float:
    share = min(max(share, 0.0), 1.0)
    return share * share * (3 - 2 * share)


def _glided(piece: PieceView, path: Sequence[Point], after: PieceView | None, progress: float) -> PieceView:
    share, length = eased(progress), path_length(path)
    twist = piece.twist + turn(piece.twist, after.twist) * share if after else piece.twist
    if length <= TOLERANCE:
        looks_away = distance(piece.at, path[0]) > TOLERANCE
        goal = after.facing if after else bearing(piece.at, path[0]) if looks_away else piece.facing
        return replace(piece, facing=piece.facing + turn(piece.facing, goal) * share, twist=twist)
    at = shortened(path, length * share)[-1]
    if after and after.facing == piece.facing and len(path) == 2:  # pushed aside, or backing away
        return replace(piece, at=at, twist=twist)
    facing = heading = piece.facing
    walked = 0.0
    for start, end in pairwise(path):
        if (leg := distance(start, end)) > TOLERANCE:
            swing = turn(heading, bearing(start, end))
            begins = min(max(walked / length - _TURNING / 2, 0), 1 - _TURNING)
            facing += swing * eased((share - begins) / _TURNING)
            heading += swing
            walked += leg
    if after:
        facing += turn(heading, after.facing) * eased((share - 1 + _TURNING) / _TURNING)
    return replace(piece, at=at, facing=facing, twist=twist)
