"""What the window remembers between runs."""

import os
import stat
from typing import Annotated, Any, Literal

import msgspec
import tomli_w
from msgspec import Meta
from msgspec.structs import asdict, replace

from game.content.errors import ContentError
from game.content.formats.documents import Document
from game.content.formats.schemas import convert
from game.content.formats.text import write_atomically
from game.content.paths import SETTINGS_FORMAT, user_dir
from game.content.spelling import respelt
from game.engine.setup import Record
from game.ui.input.bindings import BindingError, Bindings
from game.ui.lengths import Units

SETTINGS_VERSION = 1
SPEEDS = {"slow": 0.5, "normal": 1.0, "fast": 2.0, "fastest": 4.0}  # of animation
SMALLEST_WINDOW, LARGEST_WINDOW = 320, 32_000  # pixels a side

_Pixels = Annotated[int, Meta(ge=SMALLEST_WINDOW, le=LARGEST_WINDOW)]


class Settings(Record, frozen=True, kw_only=True):
    scale: Annotated[int, Meta(ge=50, le=200)] = 100  # per cent of what suits the window
    full_screen: bool = False
    window: tuple[_Pixels, _Pixels] | None = None  # its last size
    speed: Literal["slow", "normal", "fast", "fastest"] = "normal"
    volume: Annotated[int, Meta(ge=0, le=100)] = 70
    units: Units = "own"
    reasons: bool = False  # whether the log shows why a bot acted
    real_dice: bool = False
    completed: tuple[str, ...] = ()  # puzzles and guided battles
    keys: dict[str, tuple[str, ...]] = msgspec.field(default_factory=dict)  # only those that differ from the usual


def defaults() -> dict[str, Any]:
    """What a reset changes: the player's choices, and not what the game has recorded."""
    return {name: value for name, value in asdict(Settings()).items() if name not in ("completed", "window")}


def settings_from(document: Document) -> Settings:
    document.expect(SETTINGS_FORMAT, SETTINGS_VERSION)
    settings = convert(respelt(document.body(), Settings, "in", document.blame), Settings, document.blame)
    try:
        Bindings(settings.keys)
    except BindingError as error:
        raise document.blame(("keys", error.action), str(error)) from None
    return settings


class Preferences:
    """The settings `now`. If their file cannot be read, `fault` says why, and it is kept aside at the next change."""

    def __init__(self) -> None:
        self.path = user_dir() / "settings.toml"
        self.now = Settings()
        self.fault = ""
        self._unwritten: dict[str, Any] = {}
        try:
            self.now = self._read()
        except ContentError as error:
            self.fault = str(error)

    def change(self, **changes: Any) -> None:
        """They hold for this run even if this raises ContentError because they cannot be written."""
        self.now = replace(self.now, **changes)
        self._unwritten |= changes
        try:
            stored = self._read()  # another copy of the game may have changed other settings
        except ContentError:
            stored = self.now
            self._keep_aside()
        head = {"format": SETTINGS_FORMAT, "version": SETTINGS_VERSION}
        body = msgspec.to_builtins(replace(stored, **self._unwritten))
        if os.path.isfile(self.path) and not self.path.stat().st_mode & stat.S_IWUSR:  # noqa: PTH113  (it never raises)
            raise ContentError("is read-only", self.path)  # renaming a new file onto it would overrule that
        written = {name: value for name, value in body.items() if value is not None}
        write_atomically(self.path, tomli_w.dumps(head | written).encode())
        self._unwritten = {}

    def _read(self) -> Settings:
        return settings_from(Document(self.path)) if os.path.lexists(self.path) else Settings()

    def _keep_aside(self) -> None:
        try:
            self.path.replace(self.path.with_suffix(".unreadable.toml"))
        except OSError as error:
            raise ContentError(f"cannot be read, nor moved aside ({error.strerror})", self.path) from None
