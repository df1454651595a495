"""What the window remembers between runs."""

from typing import Annotated, Any

import msgspec
import tomli_w
from msgspec import Meta
from msgspec.structs import replace

from game.content.documents import Document
from game.content.errors import ContentError
from game.content.paths import user_dir
from game.content.schemas import convert
from game.content.text import write_atomically
from game.engine.setup import Record

SETTINGS_FORMAT = "titanfield-settings"
SETTINGS_VERSION = 1


class Settings(Record, frozen=True, kw_only=True):
    reasons: bool = False  # whether the log shows why a bot acted
    real_dice: bool = False
    volume: Annotated[int, Meta(ge=0, le=100)] = 70
    completed: tuple[str, ...] = ()  # puzzles and guided battles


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
        write_atomically(self.path, tomli_w.dumps(head | body).encode())
        self._unwritten = {}

    def _read(self) -> Settings:
        if not self.path.exists():
            return Settings()
        document = Document(self.path)
        document.expect(SETTINGS_FORMAT, SETTINGS_VERSION)
        return convert(document.body(), Settings, document.blame)

    def _keep_aside(self) -> None:
        try:
            self.path.replace(self.path.with_suffix(".unreadable.toml"))
        except OSError as error:
            raise ContentError(f"cannot be read, nor moved aside ({error.strerror})", self.path) from None
