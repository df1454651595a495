"""Every key of the battle, the table, the editor and the replay: one table of named actions, which can be rebound.

Shift is never part of a binding. It varies an action: finer, backward, or one model alone.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Literal

import pygame

Scope = Literal["battle", "table", "editor", "replay"]
Rebound = Mapping[str, Sequence[str]]  # the keys of each action that differs from the table

_ALL: tuple[Scope, ...] = ("battle", "table", "editor", "replay")
_ORDERS: tuple[Scope, ...] = ("battle",)
_WATCHED: tuple[Scope, ...] = ("battle", "replay")
_STUDIED: tuple[Scope, ...] = ("battle", "table", "replay")
_CHANGED: tuple[Scope, ...] = ("battle", "table", "editor")
_ARRANGED: tuple[Scope, ...] = ("table", "editor")
ANYWHERE = "On every screen"
MOST_KEYS = 2  # to an action
PICKS = tuple(f"pick-{number}" for number in range(1, 11))
WAYS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}

_NAMES = {
    pygame.K_RETURN: "Enter",
    pygame.K_ESCAPE: "Esc",
    pygame.K_SPACE: "Space",
    pygame.K_TAB: "Tab",
    pygame.K_BACKSPACE: "Backspace",
    pygame.K_DELETE: "Delete",
    pygame.K_INSERT: "Insert",
    pygame.K_HOME: "Home",
    pygame.K_END: "End",
    pygame.K_PAGEUP: "Page Up",
    pygame.K_PAGEDOWN: "Page Down",
    pygame.K_LEFT: "Left",
    pygame.K_RIGHT: "Right",
    pygame.K_UP: "Up",
    pygame.K_DOWN: "Down",
    pygame.K_COMMA: "Comma",
    pygame.K_PERIOD: "Full stop",
    pygame.K_PLUS: "Plus",
    pygame.K_MINUS: "Minus",
    **{getattr(pygame, f"K_F{number}"): f"F{number}" for number in range(1, 16)},
}
_TWINS = {
    pygame.K_KP_ENTER: pygame.K_RETURN,
    pygame.K_KP_PLUS: pygame.K_PLUS,
    pygame.K_KP_MINUS: pygame.K_MINUS,
    pygame.K_KP_PERIOD: pygame.K_PERIOD,
    **{getattr(pygame, f"K_KP{digit}"): pygame.K_0 + digit for digit in range(10)},
}
_CODES = {name.casefold(): code for code, name in _NAMES.items()} | {"return": pygame.K_RETURN, "escape": 27}
_MODIFIERS = {"ctrl": "Ctrl", "control": "Ctrl", "cmd": "Ctrl", "alt": "Alt"}
_LAST_LETTER = 0xFFFF  # SDL numbers the keys that type nothing far above this


@dataclass(frozen=True)
class Command:
    id: str
    keys: tuple[str, ...]
    meaning: str
    scopes: tuple[Scope, ...]
    group: str


def _group(name: str, *rows: tuple[str, str, str, tuple[Scope, ...]]) -> dict[str, Command]:
    return {id: Command(id, tuple(keys.split(", ")), meaning, scopes, name) for id, keys, meaning, scopes in rows}


COMMANDS = {
    **_group(
        "Giving orders",
        ("confirm", "Enter, Space", "Commit what is in hand, or else take the gold button", ("battle", "editor")),
        ("back", "Esc", "Back out, skip an animation, or open the menu", _ALL),
        ("next", "Tab", "Next setting, or else the next ready unit", _ORDERS),
        ("next-unit", "U", "Next ready unit", _ORDERS),
        ("next-target", "N", "Next target, choice or suggested spot", _ORDERS),
        ("next-row", "D", "Move the number keys to the next row of choices", _ORDERS),
        ("next-exit", "X", "Next of the buttons that end or skip a step", _ORDERS),
        *((way, way.title(), f"Steer a ghost or an aim {way}; else pan", _ALL) for way in WAYS),
        ("turn-left", "Q", "Turn left by 15°, or with Shift by 1°", _ALL),
        ("turn-right", "E", "Turn right by 15°, or with Shift by 1°", _ALL),
        ("add", "W", "Add a waypoint, tick a choice, or add to a share", _ORDERS),
        ("next-model", "M", "Steer the next model of a squad alone", _ORDERS),
        ("remove", "Delete, Backspace", "Remove a waypoint, or what is selected", _CHANGED),
        *((id, id[-1], f"Choice or tool {id[5:]}", _STUDIED) for id in PICKS),
        ("hint", "H", "A hint: what the hard bot would do, and why", _ORDERS),
        ("undo", "Ctrl+Z", "Undo", _CHANGED),
        ("rewind", "Ctrl+R", "Rewind past dice, in a solo game", _ORDERS),
        ("referee", "F4", "Referee mode: move any piece, and set any damage", ("battle", "table")),
        ("save", "Ctrl+S", "Save", _CHANGED),
    ),
    **_group(
        "Looking",
        ("zoom-in", "Plus, =", "Zoom in", _ALL),
        ("zoom-out", "Minus", "Zoom out", _ALL),
        *((f"pan-{way}", f"Ctrl+{way.title()}", f"Pan {way}", _ALL) for way in WAYS),
        ("fit", "F", "Fit the table in the window", _ALL),
        ("next-sheet", "I", "Read the next unit's data sheet", _WATCHED),
        ("sheet-up", "Page Up", "Scroll the data sheet up", _ORDERS),
        ("sheet-down", "Page Down", "Scroll the data sheet down", _ORDERS),
        ("arcs", "A", "Arcs and dead ground", _STUDIED),
        ("scatter", "S", "Scatter", _WATCHED),
        ("threat", "T", "Heat map of the enemy's fire", _STUDIED),
        ("coverage", "C", "Heat map of your army's fire", _STUDIED),
        ("ruler", "R", "Ruler", _STUDIED),
        ("tools", "L", "All the coverage tools", _WATCHED),
        ("pin", "P", "Pin what the tool shows", _STUDIED),
        ("speed", "V", "Animation speed", _WATCHED),
        ("rulebook", "F2", "The rulebook", _ALL),
        ("rule", "F3", "The rule behind this refusal or decision", _ORDERS),
    ),
    **_group(
        "Arranging",
        ("twist-left", "Z", "Twist the body left", ("table",)),
        ("twist-right", "X", "Twist the body right", ("table",)),
        ("redo", "Ctrl+Y", "Redo", _ARRANGED),
        ("open", "Ctrl+O, Ctrl+N", "Open another, or start anew", _ARRANGED),
        ("export", "Ctrl+E", "Export a picture, or templates to print", ("table",)),
        ("copy", "Ctrl+D", "Copy it", ("editor",)),
        ("mirror", "M", "Copy it to the matching spot", ("editor",)),
        ("generate", "G", "A random table", ("editor",)),
        ("try", "F5", "Play the scenario", ("editor",)),
    ),
    **_group(
        "Watching",
        ("play", "Space", "Play or pause", ("replay",)),
        ("step-back", "Comma", "One action back", ("replay",)),
        ("step-on", "Full stop", "One action forward", ("replay",)),
        ("earlier", "Page Up", "An earlier turn or moment", ("table", "replay")),
        ("later", "Page Down", "A later turn or moment", ("table", "replay")),
        ("start", "Home", "The start", ("replay",)),
        ("end", "End", "The end", ("replay",)),
        ("play-on", "Enter", "Play on from here", ("replay",)),
    ),
    **_group(
        ANYWHERE,
        ("keys", "F1", "The list of keys", _ALL),
        ("focus", "F6", "Reach any button or line with the arrows", _ALL),
        ("pointer", "F7", "Move the pointer with the arrows", _ALL),
        ("settings", "F10", "Settings", _ALL),
        ("full-screen", "F11", "Full screen", _ALL),
    ),
}


def _name(code: int) -> str:
    if code in _NAMES or not (0 < code <= _LAST_LETTER and chr(code).isprintable()):
        return _NAMES.get(code, "")
    letter = chr(code)
    return letter.upper() if letter.upper().lower() == letter else letter


def chord_of(event: pygame.Event) -> str:
    """A key as the table spells it, such as "Ctrl+Z". Empty for one that cannot be bound, such as Shift."""
    name = _name(_TWINS.get(event.key, event.key))
    control, alt = event.mod & (pygame.KMOD_CTRL | pygame.KMOD_META), event.mod & pygame.KMOD_LALT
    return name and "Ctrl+" * bool(control) + "Alt+" * bool(alt) + name


def spelled(chord: str) -> str:
    """The table's spelling of a key that someone wrote. Raises ValueError, with a message for the player."""
    text = chord.strip()
    *held, key = (part.strip().casefold() for part in (text[:-1] + "plus" if text.endswith("+") else text).split("+"))
    name = _name(_CODES.get(key, ord(key) if len(key) == 1 else 0))
    if not name or not set(held) <= _MODIFIERS.keys():
        raise ValueError(f"'{chord}' is not a key such as Q, F5, Page Up, Ctrl+Z or Alt+1 (Shift cannot be bound)")
    return "".join(f"{each}+" for each in ("Ctrl", "Alt") if each in map(_MODIFIERS.get, held)) + name


def unfit(action: str, chord: str) -> str:
    """Why an action cannot have a key, whatever the others have."""
    if COMMANDS[action].group == ANYWHERE and not ("+" in chord or (chord[0] == "F" and chord[1:].isdigit())):
        return f"{chord} is needed for typing and menus. This one takes a function key, or a key with Ctrl or Alt."
    return ""


class BindingError(ValueError):
    def __init__(self, action: str, cause: str) -> None:
        super().__init__(cause)
        self.action = action


class Bindings:
    """Raises BindingError at an unknown action or key, or at a clash."""

    def __init__(self, rebound: Rebound) -> None:
        self.keys = {id: command.keys for id, command in COMMANDS.items()}
        self._actions: dict[tuple[Scope, str], str] = {}
        # What the player wrote comes last, so that it gets the blame for a clash.
        for action in (*(id for id in COMMANDS if id not in rebound), *rebound):
            try:
                self._bind(action, rebound.get(action))
            except ValueError as error:
                raise BindingError(action, str(error)) from None

    def _bind(self, action: str, chords: Sequence[str] | None) -> None:
        if action not in COMMANDS:
            nearest = get_close_matches(action, COMMANDS, 1)
            raise ValueError(f"there is no action called '{action}'" + "".join(f"; is it '{id}'?" for id in nearest))
        if chords is not None:
            self.keys[action] = tuple(dict.fromkeys(map(spelled, chords)))
        if len(self.keys[action]) > MOST_KEYS:
            raise ValueError(f"an action can have at most {MOST_KEYS} keys")
        for chord in self.keys[action]:
            if reason := unfit(action, chord):
                raise ValueError(reason)
            for scope in COMMANDS[action].scopes:
                if (rival := self._actions.setdefault((scope, chord), action)) != action:
                    raise ValueError(f"{chord} is the key of both '{rival}' and '{action}'")

    def action(self, chord: str, scope: Scope) -> str:
        return self._actions.get((scope, chord), "")

    def rivals(self, action: str, chord: str) -> list[str]:
        """The other actions that have this key on a screen where this one works."""
        found = dict.fromkeys(self.action(chord, scope) for scope in COMMANDS[action].scopes)
        return [rival for rival in found if rival not in ("", action)]

    def with_key(self, action: str, slot: int, chord: str) -> dict[str, tuple[str, ...]]:
        """What differs from the table once the action has this key, which its rivals lose. No key clears the slot."""
        keys = dict(self.keys)
        for rival in self.rivals(action, chord):
            keys[rival] = tuple(each for each in keys[rival] if each != chord)
        keys[action] = tuple(dict.fromkeys(filter(None, (*keys[action][:slot], chord, *keys[action][slot + 1 :]))))
        return {id: chords for id, chords in keys.items() if chords != COMMANDS[id].keys}


# A process has one window, and hints are worded in many places that know nothing else about it.
_in_use = Bindings({})


def use(rebound: Rebound) -> None:
    global _in_use
    _in_use = Bindings(rebound)


def in_use() -> Bindings:
    return _in_use


def action_of(event: pygame.Event, scope: Scope) -> str:
    """What a key that has gone down means on a screen; empty if nothing."""
    return _in_use.action(chord_of(event), scope)


def key_of(action: str) -> str:
    """For a hint: the action's first key."""
    return next(iter(_in_use.keys[action]), "(no key)")


def keys_of(*actions: str) -> str:
    """For a hint: the first keys of actions that go together, with the usual sets shortened."""
    listed = ", ".join(map(key_of, actions))
    for usual, short in (
        ("Left, Right, Up, Down", "Arrows"),
        ("Ctrl+Left, Ctrl+Right, Ctrl+Up, Ctrl+Down", "Ctrl+arrows"),
        ("1, 2, 3, 4, 5, 6, 7, 8, 9, 0", "1 to 9, 0"),
        ("Page Up, Page Down", "Page Up, Down"),
    ):
        listed = listed.replace(usual, short)
    return listed


def with_keys(words: str) -> str:
    """For a hint that is a constant: names of actions in braces become their keys."""
    return re.sub(r"\{([a-z0-9 -]+)\}", lambda found: keys_of(*found[1].split()), words)


def shifted(event: pygame.Event) -> bool:
    return bool(event.mod & pygame.KMOD_SHIFT)
