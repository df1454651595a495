"""What the player does to the free table with the mouse: placing, dragging, turning, twisting and resizing."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from game.coverage import FreeTable
from game.coverage.units import unit_of
from game.engine.components import Objective, Placement, Terrain
from game.engine.views import PieceView
from game.geometry.plane import Point, bearing, distance, offset, step, turn
from game.ui.viewing.pointing import Drag, Pointer

Grip = Literal["turn", "twist", "size"]
_GAPS: dict[Grip, float] = {"turn": 4.5, "twist": 9}  # in slacks, so that they are the same on screen at any zoom
_SNAP_STEP, _SNAP_WITHIN = 15, 2


@dataclass(frozen=True)
class Item:
    """An entry of the palette: a kind of terrain, or the id of a piece in stock."""

    id: str
    label: str
    is_terrain: bool


def snapped(angle: float) -> float:
    near = round(angle / _SNAP_STEP) * _SNAP_STEP
    return near if abs(angle - near) <= _SNAP_WITHIN else round(angle)


class Hand:
    def __init__(self, table: FreeTable, view_of: Callable[[str], PieceView | None]) -> None:
        self.table = table
        self.side = 0  # of the pieces that it places
        self.item: Item | None = None  # taken from the palette, and not yet put down
        self.holding = False  # the selected thing is following the cursor
        self.alone = False  # and without the rest of its unit
        self.sliding = False  # pieces are being carried, and nothing changes but where they stand
        self._view_of = view_of
        self._selected = ""
        self._waist: tuple[str, bool] = "", False
        self._merge = False

    @property
    def selected(self) -> str:
        """Empty once it has left the table."""
        return self._selected if self.finds(self._selected) else ""

    def finds(self, entity: str) -> bool:
        return any(self.table.world.has(entity, kind) for kind in (Placement, Terrain, Objective))

    def select(self, entity: str | None) -> None:
        self._selected = entity or ""

    @property
    def terrain(self) -> Terrain | None:
        return self.table.world.find(self._selected, Terrain)

    @property
    def pieces(self) -> frozenset[str]:
        """Those that move with the selected one."""
        world, selected = self.table.world, self._selected
        if not world.has(selected, Placement):
            return frozenset()
        return frozenset([selected] if self.holding and self.alone else unit_of(world, selected))

    @property
    def twist(self) -> float | None:
        """None if the selected thing has no waist."""
        view = self._view_of(self._selected)
        if view is None or view.wreck:
            return None
        if self._waist[0] != view.id:
            self._waist = view.id, self.table.ruleset.coverage.twist(self.table.world.copy(), view.id, 0)
        return view.twist if self._waist[1] else None

    def grips(self, slack: float) -> dict[Grip, Point]:
        """The selected thing's handles."""
        if not (entity := self.selected) or self.item:
            return {}
        table = self.table
        at, facing, (length, width) = table.shape(entity).at, table.facing(entity), table.size(entity)
        if not (self.terrain or table.world.has(entity, Placement)):
            return {}
        grips: dict[Grip, Point] = {"turn": step(at, facing, length / 2 + _GAPS["turn"] * slack)}
        if self.terrain:
            grips["size"] = offset(at, facing, (length / 2 + slack, width / 2 + slack))
        elif (twist := self.twist) is not None:
            grips["twist"] = step(at, facing + twist, length / 2 + _GAPS["twist"] * slack)
        return grips

    def grip_at(self, pointer: Pointer) -> Grip | None:
        grips = self.grips(pointer.slack).items()
        return next((grip for grip, at in grips if distance(at, pointer.at) <= 2.2 * pointer.slack), None)

    def swing(self, grip: Grip, slack: float) -> Drag:
        table, entity = self.table, self.selected
        self._take_hold(alone=False)

        def follow(pointer: Pointer) -> None:
            at, facing = table.shape(entity).at, table.facing(entity)
            if grip == "turn":
                table.turn(entity, snapped(bearing(at, pointer.at)), merge=self._merging())
            elif grip == "twist":
                table.twist(entity, snapped(turn(facing, bearing(at, pointer.at))), merge=self._merging())
            else:
                corner = offset((0, 0), -facing, (pointer.at[0] - at[0], pointer.at[1] - at[1]))
                length, width = (max(0.5, round(4 * (half - slack)) / 2) for half in corner)
                table.resize(entity, (length, width), merge=self._merging())

        return follow

    def carry(self, entity: str, start: Pointer) -> Drag:
        """What is dragged keeps its place under the cursor."""
        self.select(entity)
        self._take_hold(alone=start.shift)
        self.sliding = bool(self.pieces)
        (x, y), (from_x, from_y) = self.table.shape(entity).at, start.at
        return lambda now: self.table.move(
            entity, (x + now.at[0] - from_x, y + now.at[1] - from_y), alone=self.alone, merge=self._merging()
        )

    def let_go(self) -> None:
        self.item, self.holding, self.sliding = None, False, False

    def take(self, item: Item) -> None:
        if item != self.item:
            self.withdraw()
            self.item = item

    def offer(self, at: Point) -> None:
        """The item in hand is on the table while the cursor is, so that the tools show it before it is put down."""
        item, table = self.item, self.table
        assert item is not None
        if self.holding:
            table.move(self._selected, at, merge=True)
            return
        if item.is_terrain:
            self.select(table.place_terrain(item.id, at))
        else:
            width, depth = table.setup.scenario.table.size
            facing = 90 * round(bearing(at, (width / 2, depth / 2)) / 90)
            self.select(table.place(item.id, self.side, at, facing))
        self.holding, self.alone, self._merge = True, False, True

    def withdraw(self) -> None:
        """Take the item that is on offer off the table again."""
        if self.item and self.holding:
            self.table.undo()
            self.holding, self._selected = False, ""

    def turn_by(self, angle: float) -> None:
        if entity := self.selected:
            facing = round(self.table.facing(entity) + angle)
            self.table.turn(entity, facing, alone=self.holding and self.alone, merge=self.holding and self._merging())

    def twist_by(self, angle: float) -> None:
        if (twist := self.twist) is not None:
            self.sliding = False
            self.table.twist(self._selected, round(twist + angle), merge=self.holding and self._merging())

    def remove(self, alone: bool = False) -> None:
        if self.selected and not self.holding:
            self.table.remove(self._selected, alone=alone)
            self._selected = ""

    def _take_hold(self, alone: bool) -> None:
        self.holding, self.alone, self._merge = True, alone, False

    def _merging(self) -> bool:
        """All of a drag is one step of undo."""
        merge, self._merge = self._merge, True
        return merge
