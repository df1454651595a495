"""A scenario's picture on a page or in a dialog."""

from pygame import FRect, Surface

from game.engine.ruleset import RuleSet
from game.engine.setup import Setup
from game.engine.world import World
from game.ui.board.renderer import thumbnail
from game.ui.kit.painter import Painter


class Thumbnail:
    """It is painted afresh only for another size, setup or world."""

    def __init__(self) -> None:
        self._setup: Setup | None = None
        self._world: World | None = None
        self._picture = Surface((0, 0))

    def draw(self, ui: Painter, box: FRect, ruleset: RuleSet, setup: Setup, world: World | None = None) -> None:
        size = ui.pixels(box).size
        if setup is not self._setup or world is not self._world or size != self._picture.size:
            self._setup, self._world, self._picture = setup, world, thumbnail(ruleset, setup, size, world)
        ui.image(self._picture, box)
