"""The settings of whatever is selected on the free table."""

from functools import partial
from typing import TYPE_CHECKING

from pygame import FRect

from game.content.names import capitalised
from game.engine.components import Objective, Placement, Side, Terrain, group_of
from game.engine.hooks.coverage import Knob
from game.engine.setup import SIDE_NAMES
from game.engine.views import PieceView
from game.ui.coverage.controls import chips, chooser, named_row, stepper
from game.ui.coverage.lens import Study
from game.ui.coverage.toolbox import TURN_STEP
from game.ui.input.bindings import with_keys
from game.ui.kit.type import QUIET, Style
from game.ui.kit.widgets import Column, Scroll, button
from game.ui.table.hand import Hand
from game.ui.theme import SIDE_TEXT, TEXT
from game.ui.viewing.sheets import draw_card

if TYPE_CHECKING:
    from game.ui.app import App

_NAME = Style(16, bold=True)


def draw_selection(app: "App", box: FRect, scroll: Scroll, hand: Hand, study: Study, view: PieceView | None) -> None:
    ui, table, entity = app.ui, hand.table, hand.selected
    world = table.world
    head = FRect(box.left + 12, box.top + 8, box.width - 24, 30)
    if not entity or hand.item:
        Column(ui, head.move(0, 9)).paragraph("Click a piece or terrain to set it up here.", QUIET)
        return
    side, named = world.find(entity, Side), world.find(entity, Terrain) or world.find(entity, Objective)
    is_model = entity in study.models
    card = table.ruleset.card(world, group_of(world, entity)) if is_model else None
    name = card.title if card else named.name if named else (view and view.label) or "Wreck"
    style = _NAME.tinted(SIDE_TEXT[side.index] if side else TEXT)
    ui.text(capitalised(name), FRect(head.topleft, (head.width - 84, head.height)), style)
    tip = with_keys("Take it off the table ({remove}). Shift+{remove} takes one model of a squad")
    button(ui, FRect(head.right - 78, head.top + 1, 78, 28), "Remove", hand.remove, tip=tip)
    with scroll.pane(ui, FRect(box.left, head.bottom + 6, box.width, box.bottom - head.bottom - 6), 12) as column:
        if side and is_model:
            sides = list(enumerate(SIDE_NAMES))
            chips(ui, named_row(column, "Side"), sides, side.index, partial(table.set_side, entity))
        if hand.terrain or world.has(entity, Placement):
            facing = f"{round(table.facing(entity)) % 360}°"
            stepper(ui, named_row(column, "Facing"), "Facing", facing, lambda way: hand.turn_by(way * TURN_STEP))
        if (twist := hand.twist) is not None:
            words = f"{abs(twist):.0f}° {'right' if twist > 0 else 'left'}" if round(twist) else "None"
            stepper(ui, named_row(column, "Twist"), "Twist", words, lambda way: hand.twist_by(way * TURN_STEP))
        if terrain := hand.terrain:
            _terrain_rows(column, hand, terrain, study)
        for knob in table.knobs(entity):
            _knob_row(app, column, knob, hand)
        if card:
            column.divider(8)
            draw_card(column, card, view, app.show_rule)
        column.gap(8)


def _knob_row(app: "App", column: Column, knob: Knob, hand: Hand) -> None:
    pick = partial(hand.table.adjust, hand.selected, knob.id)
    shown = next((option.label for option in knob.options if option.id == knob.value), knob.value)
    chooser(app, named_row(column, knob.label), knob.label, lambda: knob.options, shown, pick)


def _terrain_rows(column: Column, hand: Hand, terrain: Terrain, study: Study) -> None:
    table, entity = hand.table, hand.selected
    size, stride = table.size(entity), 0.5 if table.ruleset.length_unit == "in" else 1

    def stepped(value: float, way: int) -> float:
        return (round(value / stride) + way) * stride

    def resize(axis: int, way: int) -> None:
        changed = max(stride, stepped(size[axis], way))
        table.resize(entity, (size[0], changed) if axis else (changed, size[1]))

    def raise_by(way: int) -> None:
        table.set_height(entity, stepped(terrain.height, way))

    stepper(column.ui, named_row(column, "Height"), "Height", study.length(terrain.height), raise_by)
    for axis, name in enumerate(("Length", "Width")):
        stepper(column.ui, named_row(column, name), name, study.length(size[axis]), partial(resize, axis))
