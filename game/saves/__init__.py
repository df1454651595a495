"""Saved battles and the autosave journal."""

from game.saves.document import Game, Players, SaveInfo
from game.saves.files import list_saves, read_save, saves_dir, write_save
from game.saves.journal import Autosave, autosaves, latest_autosave

__all__ = [
    "Autosave",
    "Game",
    "Players",
    "SaveInfo",
    "autosaves",
    "latest_autosave",
    "list_saves",
    "read_save",
    "saves_dir",
    "write_save",
]
