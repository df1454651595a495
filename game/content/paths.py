"""Where the game's own files are, and where the player's go."""

import os
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries the data inside the package; a checkout has it alongside.
_DATA = _PACKAGE / "_data" if (_PACKAGE / "_data").is_dir() else _PACKAGE.parent
SETTINGS_FORMAT = "titanfield-settings"


def assets_dir() -> Path:
    return _DATA / "assets"


def maps_dir() -> Path:
    return _DATA / "maps"


def user_dir() -> Path:
    """It may not exist yet: whoever writes there makes it."""
    home = os.environ.get("TITANFIELD_HOME")
    return Path(home).expanduser() if home else platformdirs.user_data_path("titanfield", appauthor=False)
