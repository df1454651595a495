"""A unit by itself, as the battle would show it: its card, its picture and its guns."""

from functools import cached_property

import msgspec
from pygame import FRect

from game.content.forces import pose
from game.engine.components import groups_of
from game.engine.hooks.coverage import Gun
from game.engine.hooks.recruiting import Entry
from game.engine.ruleset import RuleSet
from game.engine.setup import Setup
from game.ui.board.renderer import portrait
from game.ui.kit.painter import Painter

_MOST_KEPT = 400
_PICTURES_A_FRAME = 3


class Pose:
    def __init__(self, ruleset: RuleSet, setup: Setup, unit: Entry) -> None:
        self._ruleset, self._world = ruleset, pose(ruleset, setup, unit)
        self.pieces = ruleset.pieces(self._world)
        self.figure = max(self.pieces, key=lambda piece: piece.footprint.width + piece.footprint.length)
        self.card = ruleset.card(self._world, groups_of(self._world, 0)[0])
        self.painted: set[int] = set()

    @cached_property
    def guns(self) -> list[Gun]:
        """All of a lone model's, and one of each kind for a squad."""
        guns = [gun for piece in self.pieces for gun in self._ruleset.coverage.guns(self._world, piece.id)]
        return guns if len(self.pieces) == 1 else list({gun.name: gun for gun in guns}.values())


class Poses:
    def __init__(self, ruleset: RuleSet, setup: Setup) -> None:
        self._ruleset, self._setup = ruleset, setup
        self._kept: dict[bytes, Pose] = {}
        self._allowance = 0

    def of(self, unit: Entry) -> Pose:
        if (key := msgspec.json.encode(unit)) not in self._kept:
            if len(self._kept) >= _MOST_KEPT:
                del self._kept[next(iter(self._kept))]
            self._kept[key] = Pose(self._ruleset, self._setup, unit)
        return self._kept[key]

    def new_frame(self) -> None:
        self._allowance = _PICTURES_A_FRAME

    def picture(self, ui: Painter, box: FRect, unit: Entry) -> None:
        """A picture takes a while to compose, so each frame adds only a few."""
        known, pixels = self._kept.get(msgspec.json.encode(unit)), ui.px(box.height)
        if known is None or pixels not in known.painted:
            self._allowance -= 1
            if self._allowance < 0:
                ui.unsettled = True
                return
            known = self.of(unit)
            known.painted.add(pixels)
        ui.image(portrait(known.figure, pixels), box)
