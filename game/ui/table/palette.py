"""The pieces and terrain that can be put on the free table, each with its picture."""

from functools import partial
from typing import TYPE_CHECKING

from pygame import FRect, Rect, Surface

from game.coverage import FreeTable
from game.engine.components import Terrain
from game.engine.decisions import Option
from game.engine.setup import SIDE_NAMES, Table
from game.ui.board.ground import LANDS, bare_ground
from game.ui.board.renderer import portrait
from game.ui.board.sketch import paint
from game.ui.board.terrain import sketch_of
from game.ui.coverage.controls import chips, chooser, named_row
from game.ui.kit.painter import Action, Hotspot, Painter
from game.ui.kit.type import Style
from game.ui.kit.widgets import Column, Scroll, plate, two_lines
from game.ui.table.hand import Hand, Item

if TYPE_CHECKING:
    from game.ui.app import App

TERRAIN = "Terrain and walls"
ACROSS, TILE, PICTURE = 3, 92, 56
_NAME = Style(11)


class Palette:
    def __init__(self, table: FreeTable) -> None:
        self._yard = FreeTable.from_setup(table.ruleset, table.setup, empty=True)  # where the pictures are posed
        self.shelves: dict[str, list[Item]] = {}
        for stock in table.stock():
            self.shelves.setdefault(stock.category, []).append(Item(stock.id, stock.unit.name, False))
        self.shelves[TERRAIN] = [
            Item(kind, kind.replace("-", " ").capitalize(), True) for kind in table.terrain_kinds()
        ]
        self.shelf = self._pieces_shelf = next(iter(self.shelves))
        self._pictures: dict[tuple[Item, int, int], Surface] = {}
        self._scroll = Scroll()
        self._may_paint = True

    def _show(self, shelf: str) -> None:
        self.shelf, self._scroll.offset = shelf, 0
        self._pieces_shelf = self._pieces_shelf if shelf == TERRAIN else shelf

    def draw(self, app: "App", box: FRect, hand: Hand) -> None:
        ui = app.ui
        head = Column(ui, FRect(box.left + 12, box.top + 12, box.width - 24, 0))
        if self.shelves[TERRAIN]:
            chips(
                ui, named_row(head, ""), ((self._pieces_shelf, "Pieces"), (TERRAIN, "Terrain")), self.shelf, self._show
            )
        if self.shelf != TERRAIN:
            row = named_row(head, "")
            kinds, sides = FRect(row.topleft, (row.width - 124, row.height)), row.copy()
            sides.width, sides.left = 120, kinds.right + 4
            options = [Option(name, name, str(len(items))) for name, items in self.shelves.items() if name != TERRAIN]
            chooser(app, kinds, "Kind of piece", lambda: options, self.shelf, self._show)
            chips(ui, sides, list(enumerate(SIDE_NAMES)), hand.side, partial(setattr, hand, "side"))
        items, self._may_paint = self.shelves[self.shelf], True
        with self._scroll.pane(ui, FRect(box.left, head.y + 2, box.width, box.bottom - head.y - 2), 12) as column:
            pitch = (column.width + 4) / ACROSS
            for start in range(0, len(items), ACROSS):
                row = column.take(TILE + 4)
                for place, item in enumerate(items[start : start + ACROSS]):
                    self._tile(ui, FRect(row.left + place * pitch, row.top, pitch - 4, TILE), item, hand)

    def _tile(self, ui: Painter, tile: FRect, item: Item, hand: Hand) -> None:
        if not ui.shows(tile):
            return
        key = item, 0 if item.is_terrain else hand.side, ui.px(PICTURE)
        # A picture takes a while to compose, so each frame adds one.
        if key not in self._pictures and self._may_paint:
            self._pictures[key], self._may_paint = self._picture(*key), False
        draw_tile(ui, tile, item.label, self._pictures.get(key), item == hand.item, partial(hand.take, item))

    def _picture(self, item: Item, side: int, pixels: int) -> Surface:
        yard, table = self._yard, self._yard.setup.scenario.table
        middle = table.width / 2, table.depth / 2
        entity = yard.place_terrain(item.id, middle) if item.is_terrain else yard.place(item.id, side, middle)
        if item.is_terrain:
            picture = terrain_picture(yard.world.get(entity, Terrain), table, pixels)
        else:
            picture = portrait(next(view for view in yard.ruleset.pieces(yard.world) if view.id == entity), pixels)
        yard.undo()
        return picture


def draw_tile(ui: Painter, tile: FRect, label: str, picture: Surface | None, on: bool, take: Action) -> None:
    """A press takes it, so that it can be dragged to the table. Without its picture, it asks for another frame."""
    over = ui.hot(tile, label, take)
    ui.hotspots[-1] = Hotspot(ui.hotspots[-1].box, label, drag=take, depth=ui.hotspots[-1].depth)
    plate(ui, tile, on, over)
    if picture:
        ui.image(picture, FRect(tile.left, tile.top + 4, tile.width, PICTURE))
    else:
        ui.unsettled = True
    two_lines(ui, label, FRect(tile.left + 2, tile.bottom - 30, tile.width - 4, 26), _NAME, "centre")


def terrain_picture(terrain: Terrain, table: Table, pixels: int) -> Surface:
    left, top, right, bottom = terrain.shape.bounds()
    land, scale = LANDS[table.theme], pixels / (1.2 * max(right - left, bottom - top))
    window = Rect(0, 0, pixels, pixels)
    window.center = round(terrain.shape.at[0] * scale), round(terrain.shape.at[1] * scale)
    picture = bare_ground(land, scale, window)
    picture.blit(paint([sketch_of(terrain, land, table.size)], scale, window))
    return picture
