"""The list of keys that F1 opens."""

from typing import TYPE_CHECKING

from pygame import FRect

from game.ui.input.bindings import PICKS, WAYS, with_keys
from game.ui.kit.dialogs import Choice, Dialog
from game.ui.kit.painter import Painter
from game.ui.kit.type import Style
from game.ui.kit.widgets import Column
from game.ui.layer import Keys
from game.ui.menus.rebinding import Rebinding
from game.ui.theme import GOLD

if TYPE_CHECKING:
    from game.ui.app import App

# Names of actions in braces stand for their keys.
STEER, NUMBERS, TURN = f"{{{' '.join(WAYS)}}}", f"{{{' '.join(PICKS)}}}", "{turn-left turn-right}"
_PLAYING = (
    ("Click", "Pick a piece, a spot or a target; skip an animation"),
    ("Drag a piece", "Plot its move. Shift-click adds a waypoint"),
    ("{confirm}", "Commit what is in hand; otherwise the gold button"),
    ("{back}, right-click", "Clear the ghost, back out, or skip an animation"),
    ("{next}", "Next setting, or else the next ready unit"),
    ("{next-unit}", "Next ready unit. Shift goes backward"),
    ("{next-target}", "Next target, choice or suggested spot"),
    (STEER, "Steer the ghost or the aim; with Shift, finely"),
    (TURN, "Turn by 15°, or with Shift by 1°"),
    ("{add}", "Add a waypoint, tick a choice, or add to a share"),
    ("{remove}", "Take back a waypoint, or one of a share"),
    ("{next-model}", "Steer the next model of a squad alone"),
    (NUMBERS, "Pick from the numbered row of choices"),
    ("{next-row}", "Move the numbers to the next row"),
    ("{next-exit}", "Next of the buttons that end or skip a step"),
    ("{hint}", "A hint: what the hard bot would do here, and why"),
    ("{undo rewind}", "Undo as far as the last roll; rewind past dice"),
    ("{save}", "Save"),
)
CAMERA = (
    ("Wheel, {zoom-in zoom-out}", "Zoom"),
    ("Drag, {pan-left pan-right pan-up pan-down}", "Pan"),
    ("{fit}", "Fit the table in the window"),
)
_HEAT = ("{threat coverage}", "Heat maps of the enemy's fire, and of yours")
LOOKING = (
    *CAMERA,
    ("{next-sheet}", "Read the next unit's data sheet"),
    ("{arcs scatter}", "Arcs and dead ground; scatter"),
    _HEAT,
    ("{ruler}", "Ruler"),
    ("{tools pin}", "All the coverage tools, by number; pin one"),
    ("{speed}", "Animation speed"),
    ("{rulebook}", "The rulebook"),
)
BATTLE_KEYS: Keys = (
    ("Playing", _PLAYING),
    (
        "Looking",
        (
            *LOOKING,
            ("{rule}", "The rule behind this refusal or decision"),
            ("{sheet-up sheet-down}", "Scroll the sheet"),
            ("{referee}", "Referee mode: move any piece, set any damage"),
        ),
    ),
)
TABLE_KEYS: Keys = (
    (
        "Arranging",
        (
            ("Drag", "Move a piece or terrain, or bring one from the palette"),
            ("Shift-drag", "Move one model of a squad"),
            (TURN, "Turn by 15°, or with Shift by 1°"),
            ("{twist-left twist-right}", "Twist the body likewise"),
            ("{remove}", "Remove the unit, or with Shift one model"),
            ("{back}, right-click", "Put back what is in hand"),
            ("{undo redo}", "Undo and redo"),
            ("{save open}", "Save and open"),
            ("{export}", "Export a picture, or templates to print"),
            ("{earlier later}", "An earlier or later moment of the battle"),
        ),
    ),
    (
        "Looking",
        (
            *CAMERA,
            (NUMBERS, "Pick a tool, or put it away"),
            ("{pin}", "Pin what the tool shows"),
            ("{arcs ruler}", "Arcs; the ruler"),
            _HEAT,
            ("{rulebook}", "The rulebook"),
        ),
    ),
)
_ANYWHERE = (
    ("{focus}", "A ring that arrows and Tab move to any control"),
    ("{pointer}", "Move the pointer with the arrows"),
    ("{keys settings full-screen}", "This list; settings; full screen"),
)
_KEY_WIDTH = 150


class KeyList(Dialog):
    width = 1080

    def __init__(self, app: "App") -> None:
        change = Choice("Change keys", lambda: app.open(Rebinding(app)), closes=False)
        super().__init__(app, "Keys", (Choice("Close"), change))

    def body(self, ui: Painter, column: Column) -> None:
        half = column.width / 2
        halves = [Column(ui, FRect(column.x + index * (half + 10), column.y, half - 20, 0)) for index in (0, 1)]
        for index, (heading, keys) in enumerate(
            (*(self.app.screen.keys or BATTLE_KEYS), ("On every screen", _ANYWHERE))
        ):
            side = halves[min(index, 1)]
            side.caption(heading)
            meanings = Column(ui, FRect(side.x + _KEY_WIDTH, side.y + 6, side.width - _KEY_WIDTH, 0))
            for key, meaning in keys:
                ui.text(with_keys(key), FRect(side.x, meanings.y, _KEY_WIDTH - 6, 20), Style(14, GOLD, bold=True))
                meanings.paragraph(meaning, Style(14))
                meanings.gap(7)
            side.y = meanings.y + 10
        column.y = max(side.y for side in halves) - 10
