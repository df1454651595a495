"""A guided battle, as a script of both sides' answers, their dice, and what the pupil is told and shown."""

from collections.abc import Callable, Mapping, Sequence
from typing import Literal

from msgspec import Struct, field

from game.dice.rolls import Faces
from game.engine.hooks.deeds import Deed
from game.engine.world import World

RULE = "game.lessons"
Loaded = Mapping[str, Faces]  # by the start of a roll's label: the faces that it shows, over and over
Feature = Literal["undo", "hint", "log", "threat"]


class Do(Struct, frozen=True):
    """The pupil gives an answer. `dice` fall between it and the next one."""

    say: str
    deed: Deed
    dice: Loaded = field(default_factory=dict)


class Reply(Struct, frozen=True):
    """The enemy gives an answer."""

    deed: Deed
    dice: Loaded = field(default_factory=dict)


class Probe(Struct, frozen=True):
    """The pupil points at an answer without giving it, and `then` reads its odds, or why the rules refuse it."""

    say: str
    deed: Deed
    then: str


class Use(Struct, frozen=True):
    """The pupil tries a part of the window. `undo` takes back the `Do` before it, and `log` opens a line's `rule`."""

    say: str
    feature: Feature
    rule: str = ""
    then: str = ""  # while an overlay is on


Beat = Do | Reply | Probe | Use


class Lesson(Struct, frozen=True, kw_only=True):
    """Its table and forces are the scenario assets/tutorials/ID.toml, and `arrange` sets the opening position."""

    id: str
    arrange: Callable[[World], None]
    beats: Sequence[Beat]
    ending: str
    sequel: str  # the scenario to play first, with no guide
