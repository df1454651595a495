"""The SVG files of assets/art, tinted by side."""

import io
from functools import cache, lru_cache
from pathlib import Path

import pygame

from game.content.paths import assets_dir
from game.ui import theme
from game.ui.board.colours import code, shade
from game.ui.board.sketch import as_native


@cache
def _files(assets: Path) -> dict[str, Path]:
    return {path.stem: path for path in (assets / "art").glob("*.svg")}


def _file(name: str) -> Path:
    """A name comes from a player's file, so it only ever picks among these. It may lack a pose, such as -leader."""
    files = _files(assets_dir())
    for stem in (name, f"{name}-torso", name.rpartition("-")[0], f"{name.rpartition('-')[0]}-torso"):
        if stem in files:
            return files[stem]
    return files["emblem"]


@lru_cache(maxsize=256)
def _source(name: str, side: int | None) -> bytes:
    source = _file(name).read_text(encoding="utf-8")
    colour = theme.MUTED if side is None else theme.SIDES[side]
    for placeholder, amount in (("#ff00ff", 0), ("#ff88ff", 0.4), ("#880088", -0.45), ("#440044", -0.7)):
        source = source.replace(placeholder, code(shade(colour, amount)))
    return source.encode()


@lru_cache(maxsize=256)
def art(name: str, size_px: int, side: int | None = None) -> pygame.Surface:
    """A square, facing right, grey if it has no side. The surface is shared: copy it before changing it."""
    size_px = max(1, size_px)
    return as_native(pygame.image.load_sized_svg(io.BytesIO(_source(name, side)), (size_px, size_px)))
