"""Where a piece can move, charge and stomp."""

from collections.abc import Iterator

import numpy as np
import shapely
from msgspec import Struct
from shapely.geometry.base import BaseGeometry

from game.coverage.wording import length_text
from game.coverage.work import Work
from game.engine.components import Placement
from game.engine.hooks.coverage import Stance
from game.engine.overlays import Area, Overlay, Tag
from game.engine.ruleset import RuleSet
from game.engine.views import Line
from game.engine.world import World
from game.geometry.plane import turn
from game.geometry.reach import beyond, endings, reachable


class Reach(Struct, frozen=True):
    """By the move's name: `ends` is where the piece's centre can stop, and `touches` what its base can get at."""

    ends: dict[str, BaseGeometry]
    touches: dict[str, BaseGeometry]
    lines: tuple[Line, ...]
    overlays: tuple[Overlay, ...]
    final: bool


def reach(ruleset: RuleSet, world: World, piece: str) -> Work[Reach]:
    """Adds one speed band, or other way to move, at a time."""
    listed = ruleset.coverage.reach(world, piece)
    moves = sorted((move for move in listed if move.gait.most), key=lambda move: move.touch > 0)
    ends: dict[str, BaseGeometry] = {}
    touches: dict[str, BaseGeometry] = {}
    lines = {} if moves else {"": Line("It cannot move", "", listed[0].rule if listed else "")}
    if not moves:
        yield Reach(ends, touches, tuple(lines.values()), (), final=True)
    for move in moves:
        area = yield from reachable(move.mover, move.gait, passing=move.touch > 0)
        found = touches if move.touch else ends
        area = area.buffer(move.touch, 8) if move.touch else area
        found[move.name] = shapely.union_all([area, found.get(move.name)])
        least = f"{length_text(ruleset, move.gait.least)} to" if move.gait.least and not move.touch else "up to"
        lines[move.name] = Line(move.name, f"{least} {length_text(ruleset, move.gait.most)}", move.rule)
        overlays = [*_marks(ends, move.mover.at, filled=True), *_marks(touches, move.mover.at, filled=False)]
        yield Reach(dict(ends), dict(touches), tuple(lines.values()), tuple(overlays), move is moves[-1])


def _marks(areas: dict[str, BaseGeometry], start: tuple[float, float], filled: bool) -> Iterator[Overlay]:
    for number, (name, whole) in enumerate(areas.items()):
        # Where a slower move gets too, only that one is drawn.
        area = beyond(whole, list(areas.values())[:number]) if filled else whole
        if area.area:
            yield Area("reach" if filled else "band", area)
            rim = shapely.get_coordinates(area)
            away = ((rim - start) ** 2).sum(axis=1)
            far = rim[away >= 0.97 * away.max()]
            far = far[np.argsort(np.arctan2(*(far - start).T[::-1]))]
            # Labels take different places along their rims, so that two at one range stay apart.
            x, y = far[len(far) * (number % 3 + (2 if filled else 0)) // 6].tolist()
            yield Tag("reach" if filled else "band", (x, y), name)


def stances(ruleset: RuleSet, world: World, piece: str) -> Iterator[Stance]:
    """A spread of the ways that it could stand to fire after its next move."""
    coverage = ruleset.coverage
    narrowest = min((gun.zone.width for gun in coverage.guns(world, piece)), default=360)
    gap = max(30, min(narrowest, 360))
    for move in coverage.reach(world, piece):
        for end in endings(move.mover, move.gait) if move.fires and not move.touch else ():
            steps = -int(-end.swing // gap) if narrowest < 360 else 0
            swings = dict.fromkeys(turn(0, end.swing * part / max(1, steps)) for part in range(-steps, steps + 1))
            for swing in swings:
                facing = turn(0, end.heading + swing + 180 * move.mover.backwards)
                yield from coverage.stances(world, piece, move, Placement(end.at, facing))
