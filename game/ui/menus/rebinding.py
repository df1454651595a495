"""Changing the keys: every named action, and the dialog that waits for a new key."""

from functools import partial
from itertools import groupby
from typing import TYPE_CHECKING

import pygame
from pygame import FRect

from game.ui.input.bindings import COMMANDS, MOST_KEYS, Command, chord_of, in_use, unfit
from game.ui.kit.dialogs import Choice, Dialog, Message
from game.ui.kit.painter import Painter
from game.ui.kit.type import BODY, SMALL, Style
from game.ui.kit.widgets import FADED, Column, plate
from game.ui.theme import DANGER, GOLD, TEXT

if TYPE_CHECKING:
    from game.ui.app import App

_ROW, _KEY, _SCOPES = 34, 112, 150


class Rebinding(Dialog):
    width = 860

    def __init__(self, app: "App") -> None:
        usual = Choice("Restore the usual keys", lambda: app.change_settings(keys={}), closes=False)
        super().__init__(app, "Change keys", (Choice("Done"), usual))

    def body(self, ui: Painter, column: Column) -> None:
        column.paragraph(
            "Choose a key to change it. Shift is never bound: it makes an action finer, or backward.", SMALL
        )
        for group, commands in groupby(COMMANDS.values(), lambda command: command.group):
            column.gap(10)
            column.caption(group)
            for command in commands:
                self._row(ui, column.take(_ROW), command)

    def _row(self, ui: Painter, row: FRect, command: Command) -> None:
        keys, left = in_use().keys[command.id], row.right - MOST_KEYS * (_KEY + 6)
        ui.text(
            command.meaning,
            FRect(row.topleft, (left - _SCOPES - row.left, _ROW)),
            BODY.tinted(TEXT if keys else DANGER),
        )
        if len(command.scopes) < 4:
            ui.text(", ".join(command.scopes), FRect(left - _SCOPES, row.top, _SCOPES - 8, _ROW), SMALL, "right")
        for slot in range(MOST_KEYS):
            box = FRect(left + 6 + slot * (_KEY + 6), row.top + 3, _KEY, _ROW - 6)
            chord = keys[slot] if slot < len(keys) else ""
            ask = partial(self._ask, command, slot)
            plate(ui, box, bool(chord) and chord not in command.keys, ui.hot(box, f"{command.id} key {slot + 1}", ask))
            ui.text(chord or "none", box, Style(13.5, GOLD if chord else FADED, bold=bool(chord)), "centre")

    def _ask(self, command: Command, slot: int) -> None:
        self.app.open(NewKey(self.app, command, slot))


class NewKey(Dialog):
    """Esc cancels, unless it is one of the action's usual keys."""

    takes_every_key = True

    def __init__(self, app: "App", command: Command, slot: int) -> None:
        super().__init__(app, command.meaning, (Choice("Cancel"), Choice("No key", partial(self._bind, ""))))
        self._command, self._slot, self._objection = command, slot, ""

    def body(self, ui: Painter, column: Column) -> None:
        column.paragraph("Press the new key, alone or with Ctrl or Alt. Pressing the key that it has now clears it.")
        column.paragraph(self._objection, BODY.tinted(DANGER))

    def key(self, event: pygame.Event) -> None:
        action, chord = self._command.id, chord_of(event)
        if chord == "Esc" and chord not in self._command.keys:
            self.dismiss()
        elif chord:
            self._objection = unfit(action, chord)
            if not self._objection:
                self.dismiss()
                self._take(chord)

    def _take(self, chord: str) -> None:
        action = self._command.id
        if in_use().keys[action][self._slot : self._slot + 1] == (chord,):
            self._bind("")
        elif rivals := in_use().rivals(action, chord):
            uses = "\n".join(f"{COMMANDS[rival].meaning} ({', '.join(COMMANDS[rival].scopes)})" for rival in rivals)
            choices = Choice("Leave it"), Choice("Move it here", partial(self._bind, chord))
            self.app.open(Message(self.app, f"{chord} is already in use", uses, choices))
        else:
            self._bind(chord)

    def _bind(self, chord: str) -> None:
        self.app.change_settings(keys=in_use().with_key(self._command.id, self._slot, chord))
