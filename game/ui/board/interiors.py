"""Thin walls and doors. They are plain, so that they read well on top of a map's own picture."""

from game.ui.board.colours import BLACK, shade
from game.ui.board.site import Site
from game.ui.board.sketch import Sketch
from game.ui.theme import Colour

_PLASTER: Colour = (196, 192, 182)
_TIMBER: Colour = (214, 140, 52)


def partition(sketch: Sketch, site: Site) -> None:
    sketch.fill(site.plan, shade(_PLASTER, -0.78))
    sketch.fill(site.inset(min(0.06, site.width / 4)), _PLASTER)


def door(sketch: Sketch, site: Site) -> None:
    sketch.fill(site.plan, _TIMBER)
    sketch.outline(site.plan, BLACK, 0.05, 0.85)


def doorway(sketch: Sketch, site: Site) -> None:
    sketch.fill(site.plan, BLACK, 0.25)
    sketch.outline(site.plan, _TIMBER, 0.04, 0.9, dash=(0.12, 0.1))
