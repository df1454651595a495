"""What happened: each event cites a rule, and carries the changes that it made and how to show them."""

from typing import Any, Literal

from msgspec import Struct

from game.dice.rolls import Against, Check, Faces, Lookup, Modifier, Pool, Request, Roll, Total
from game.engine.world import Change
from game.geometry.plane import Point

REAL_DICE_RULE = "game.real-dice"
REFEREE_RULE = "game.referee"
Tone = Literal["phase", "action", "roll", "plain", "shield", "damage", "kill", "repair", "reason"]
# Saves and profiles hold these names, so none may change.
Shot = Literal["beam", "lance", "plasma", "melta", "bullets", "gatling", "shell", "missile", "flame", "broadside"]
Burst = Literal["blast", "shield", "shield-fall", "hit", "strike", "stomp", "explode"]
Fall = Literal["topple", "meltdown", "break-up", "collapse"]
Effect = Literal["glide", "torpedo", "scatter", Shot, Burst, Fall]


class Cue(Struct, frozen=True, array_like=True, omit_defaults=True):
    """An animation. An event's cues play together, and then its changes show.

    glide: `piece` walks along the points, and a torpedo's wake follows it. A shot flies from the first point to the
    last, but a flame's may be its template's outline. scatter: a marker of `radius` slides from the first to the last.
    A burst or a fall is at the first point, `radius` wide. A fall takes its `piece` apart, so it belongs on the event
    that removes or wrecks that piece; so does an explosion that names one.
    """

    effect: Effect
    points: tuple[Point, ...]
    radius: float = 0
    piece: str = ""


class Note(Request[None], frozen=True):
    """A rule's line for the log: `yield Note(...)`. The side defaults to the one whose turn it is."""

    rule: str
    text: str
    tone: Tone = "plain"
    cues: tuple[Cue, ...] = ()
    modifiers: tuple[Modifier, ...] = ()
    side: int | None = None
    by: tuple[str, ...] = ()  # on an attack: the pieces or groups that deal the harm which follows


class Die(Struct, frozen=True, array_like=True, omit_defaults=True):
    """`shows` is a special die's face. A die of 360 sides is a scatter arrow, and its face is a bearing."""

    face: int
    sides: int = 6
    failed: bool = False
    shows: str = ""


class Event(Struct, frozen=True, omit_defaults=True):
    """One with no text only carries changes, and has no line in the log."""

    rule: str = ""
    text: str = ""
    tone: Tone = "plain"
    side: int = 0
    dice: tuple[Die, ...] = ()
    modifiers: tuple[Modifier, ...] = ()
    cues: tuple[Cue, ...] = ()
    changes: tuple[Change, ...] = ()
    by: tuple[str, ...] = ()

    def rules(self) -> set[str]:
        return {rule for rule in (self.rule, *(modifier.rule for modifier in self.modifiers)) if rule}


def wanted(roll: Roll[Any]) -> str:
    """A roll's label, with what it needs."""
    if isinstance(roll, Check):
        return f"{roll.label} {roll.need}{'+' if roll.need < 6 else ''}"
    if isinstance(roll, Against):
        dice = f" on {roll.dice}" if roll.dice.constant else ""
        return f"{roll.label} {roll.need}{' or less' if roll.at_most else '+'}{dice}"
    return roll.label


def roll_event(roll: Roll[Any], faces: Faces, side: int, changes: tuple[Change, ...], real: bool = False) -> Event:
    text, modifiers = wanted(roll), getattr(roll, "modifiers", ())
    dice = tuple(map(Die, faces, roll.sides()))
    if real:
        modifiers = (*modifiers, Modifier("Real dice", 0, REAL_DICE_RULE))
    if isinstance(roll, Check):
        dice = tuple(Die(face, failed=face < roll.need) for face in faces)
    elif isinstance(roll, Against):
        dice = tuple(Die(die.face, die.sides, not roll.read(faces)) for die in dice)
    elif isinstance(roll, Total) and (len(faces) > 1 or roll.dice.constant):
        text += f" {roll.dice} = {roll.read(faces)}"
    elif isinstance(roll, Lookup | Pool) and roll.names:
        dice = tuple(Die(face, len(roll.entries), shows=roll.names[face - 1]) for face in faces)
    return Event(roll.rule, text, "roll", side, dice, modifiers, changes=changes)
