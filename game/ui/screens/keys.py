"""The list of keys that F1 opens."""

from typing import TYPE_CHECKING

import pygame
from pygame import FRect

from game.ui.kit.painter import Painter
from game.ui.kit.type import Style
from game.ui.kit.widgets import Column
from game.ui.layer import Keys
from game.ui.screens.dialogs import Dialog
from game.ui.theme import GOLD

if TYPE_CHECKING:
    from game.ui.app import App

_PLAYING = (
    ("Click", "Pick a piece, a spot or a target; skip an animation"),
    ("Drag a piece", "Plot its move as a ghost"),
    ("Shift-click", "Add a waypoint"),
    ("Q, E", "Turn the ghost by 15°, or with Shift by 1°"),
    ("Enter, Space", "Commit the ghost or the selection; otherwise the gold button"),
    ("1 to 9, 0", "Pick from the first row of choices"),
    ("Tab", "Next setting, or else the next ready unit"),
    ("Esc, right-click", "Clear the ghost, or back out of a selection. Esc also skips an animation"),
    ("H", "A hint: what the hard bot would do here, and why"),
    ("Ctrl+Z", "Undo, as far as the last roll"),
    ("Ctrl+R", "Rewind past dice, in a solo game"),
    ("Ctrl+S", "Save"),
)
LOOKING = (
    ("Wheel, + and -", "Zoom"),
    ("Drag, arrows", "Pan"),
    ("F", "Fit the table in the window"),
    ("A", "Arcs and dead ground"),
    ("S", "Scatter"),
    ("T", "Heat map of the enemy's fire"),
    ("C", "Heat map of your army's fire"),
    ("R", "Ruler"),
    ("L", "All the coverage tools; then 1 to 0 pick one, and P pins it"),
    ("V", "Animation speed"),
    ("F1", "This list"),
    ("F2", "The rulebook. A click on a log line, a modifier or a refusal opens its rule"),
)
BATTLE_KEYS: Keys = (("Playing", _PLAYING), ("Looking", LOOKING))
TABLE_KEYS: Keys = (
    (
        "Arranging",
        (
            ("Drag", "Move a piece or terrain, or bring one from the palette"),
            ("Shift-drag", "Move one model of a squad"),
            ("Q, E", "Turn by 15°, or with Shift by 1°"),
            ("Z, X", "Twist the body likewise"),
            ("Delete", "Remove the unit, or with Shift one model"),
            ("Esc, right-click", "Put back what is in hand"),
            ("Ctrl+Z, Ctrl+Y", "Undo and redo"),
            ("Ctrl+S, Ctrl+O", "Save and open"),
            ("Ctrl+E", "Export a picture, or templates to print"),
            ("Page Up, Down", "An earlier or later moment of the battle"),
        ),
    ),
    (
        "Looking",
        (
            *LOOKING[:3],
            ("1 to 9, 0", "Pick a tool, or put it away"),
            ("P", "Pin what the tool shows"),
            ("A, R", "Arcs; the ruler"),
            *LOOKING[5:7],
            ("F1, F2", "This list; the rulebook"),
        ),
    ),
)
_KEY_WIDTH = 130


class KeyList(Dialog):
    width = 960

    def __init__(self, app: "App") -> None:
        super().__init__(app, "Keys")

    def key(self, event: pygame.Event) -> None:
        if event.key == pygame.K_F1:
            self.dismiss()
        else:
            super().key(event)

    def body(self, ui: Painter, column: Column) -> None:
        half, bottom = column.width / 2, column.y
        for index, (heading, keys) in enumerate(self.app.screen.keys or BATTLE_KEYS):
            left = column.x + index * (half + 10)
            Column(ui, FRect(left, column.y, half, 0)).caption(heading)
            meanings = Column(ui, FRect(left + _KEY_WIDTH, column.y + 28, half - _KEY_WIDTH - 20, 0))
            for key, meaning in keys:
                ui.text(key, FRect(left, meanings.y, _KEY_WIDTH, 20), Style(14, GOLD, bold=True))
                meanings.paragraph(meaning, Style(14))
                meanings.gap(8)
            bottom = max(bottom, meanings.y)
        column.y = bottom
