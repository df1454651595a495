"""All that can be recruited, as tiles with pictures and prices."""

from collections.abc import Callable
from functools import partial

from pygame import FRect

from game.content import forces
from game.engine.hooks.recruiting import Offer
from game.ui.armies.bench import Bench
from game.ui.armies.poses import Poses
from game.ui.kit.forms import CONTROL, Item, segments
from game.ui.kit.painter import Painter
from game.ui.kit.type import Style
from game.ui.kit.widgets import Scroll, plate, two_lines
from game.ui.theme import GOLD

_NARROWEST, _TILE, _PICTURE, _GAP = 118, 132, 72, 8
_NAME, _PRICE = Style(12.5, bold=True), Style(12, GOLD)


class Catalogue:
    def __init__(self, bench: Bench, poses: Poses, take: Callable[[Offer], object]) -> None:
        self._bench, self._poses, self._take = bench, poses, take
        self._factions = list(dict.fromkeys(name for offer in bench.offers for name in offer.factions))
        self.faction = forces.faction_of(bench.ruleset, bench.yard, bench.units)
        self.pointed: Offer | None = None
        self._scroll = Scroll()

    def _show(self, faction: str) -> None:
        self.faction, self._scroll.offset = faction, 0

    def draw(self, ui: Painter, box: FRect) -> None:
        tabs = [Item("", "All"), *(Item(name, name) for name in self._factions)]
        segments(ui, FRect(box.left + 16, box.top, box.width - 32, CONTROL), tabs, self.faction, self._show)
        shelves: dict[str, list[Offer]] = {}
        for offer in self._bench.offers:
            if not self.faction or self.faction in (offer.factions or [self.faction]):
                shelves.setdefault(offer.category, []).append(offer)
        self.pointed = None
        with self._scroll.pane(
            ui, FRect(box.left, box.top + CONTROL + 6, box.width, box.height - CONTROL - 6)
        ) as column:
            across = int((column.width + _GAP) // _NARROWEST)
            pitch = (column.width + _GAP) / across
            for category, offers in shelves.items():
                column.gap(4)
                column.caption(category)
                for start in range(0, len(offers), across):
                    row = column.take(_TILE + _GAP)
                    for place, offer in enumerate(offers[start : start + across]):
                        self._tile(ui, FRect(row.left + place * pitch, row.top, pitch - _GAP, _TILE), offer)

    def _tile(self, ui: Painter, tile: FRect, offer: Offer) -> None:
        if not ui.shows(tile):
            return
        over = ui.hot(tile, f"Add {offer.unit.name}", partial(self._take, offer))
        self.pointed = offer if over else self.pointed
        plate(ui, tile, False, over)
        self._poses.picture(ui, FRect(tile.left, tile.top + 6, tile.width, _PICTURE), offer.unit)
        two_lines(
            ui, offer.unit.name, FRect(tile.left + 3, tile.top + _PICTURE + 7, tile.width - 6, 30), _NAME, "centre"
        )
        ui.text(
            f"{self._bench.cost(offer.unit):,}", FRect(tile.left, tile.bottom - 22, tile.width, 16), _PRICE, "centre"
        )
        if owned := sum(unit.profile == offer.unit.profile for unit in self._bench.units):
            badge = FRect(tile.right - 28, tile.top + 6, 22, 18)
            plate(ui, badge, True, False)
            ui.text(str(owned), badge, _PRICE, "centre")
