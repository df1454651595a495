"""Words on the board: names, badges, tags and the scale bar. Pills stay in view and off each other."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

import pygame
from pygame import Rect, Surface

from game.engine.components import Objective
from game.engine.overlays import Tag
from game.engine.setup import SIDE_NAMES
from game.engine.views import PieceView
from game.geometry.plane import Point, step
from game.ui import fonts, lengths, theme
from game.ui.board.camera import Camera
from game.ui.board.inks import STYLES
from game.ui.board.tokens import shown_radius
from game.ui.theme import Colour

Placed = list[tuple[Surface, Rect]]

_PILL = (14, 17, 22, 222)
_HANDLE_GAP = 24  # about how far beyond a ghost its handle lies
_BAR_LENGTHS = (1, 2, 3, 6, 12, 24, 48, 96)
_METRIC_BAR_LENGTHS = (1, 2, 5, 10, 20, 50, 100)
# Where a pill may go when its own spot is taken, in half pill widths and in pill heights, nearest first.
_DETOURS = sorted(((x, y) for x in range(-4, 5) for y in range(-7, 8)), key=lambda to: (2 * to[0]) ** 2 + to[1] ** 2)


@lru_cache(maxsize=512)
def pill(words: str, size_px: int, colour: Colour) -> Surface:
    lettering = fonts.text(words, size_px, colour, bold=True)
    width, height = lettering.width + size_px, lettering.height + size_px // 4
    large = Surface((2 * width, 2 * height), pygame.SRCALPHA)
    pygame.draw.rect(large, _PILL, large.get_rect(), border_radius=size_px)
    pygame.draw.rect(large, (*colour, 90), large.get_rect(), 2, border_radius=size_px)
    picture = pygame.transform.smoothscale(large, (width, height))
    picture.blit(lettering, lettering.get_rect(center=picture.get_rect().center))
    return picture


def scale_bar(camera: Camera, length_unit: str, ui_scale: float) -> Placed:
    unit, scale = lengths.unit_for(length_unit), camera.scale / lengths.ratio(length_unit)
    round_ones = _BAR_LENGTHS if unit == "in" else _METRIC_BAR_LENGTHS
    length = max((n for n in round_ones if n * scale <= 170 * ui_scale), default=1)
    words = f"{length}{lengths.SUFFIXES[unit]}"
    lettering = fonts.text(words, round(12 * ui_scale), theme.TEXT, bold=True)
    span, pad = round(length * scale), round(8 * ui_scale)
    picture = Surface((span + lettering.width + 3 * pad, lettering.height + pad), pygame.SRCALPHA)
    pygame.draw.rect(picture, (*_PILL[:3], 180), picture.get_rect(), border_radius=pad // 2)
    bar = Rect(pad, picture.height // 2 - pad // 4, span, pad // 2 + 1)
    pygame.draw.rect(picture, theme.TEXT, bar, 1)
    picture.fill(theme.TEXT, (bar.topleft, (span // 2, bar.height)))
    picture.blit(lettering, (span + 2 * pad, pad // 2))
    corner = camera.viewport.clip(camera.table_rect).inflate(-2 * pad, -2 * pad).bottomright
    return [(picture, picture.get_rect(bottomright=corner).clamp(camera.viewport))]


def place_names(
    camera: Camera, pieces: Sequence[PieceView], objectives: Sequence[Objective], ui_scale: float, placed: Placed
) -> Placed:
    """Adds to what is `placed`. A name goes under its piece if it can, and a squad shows each badge once."""
    placed = list(placed)
    seen = [piece for piece in pieces if camera.viewport.collidepoint(camera.to_screen(piece.at))]
    bodies = [_square(camera.to_screen(piece.at), 0.85 * shown_radius(piece, camera.scale)) for piece in seen]

    def put(picture: Surface, around: Rect, above: bool = False) -> None:
        spots = _beside(picture, around, above)
        _place(placed, picture, spots, camera.viewport, bodies)

    badged: dict[tuple[str, str], Rect] = {}
    for piece in seen:
        if piece.label or piece.badges:
            around = _square(camera.to_screen(piece.at), shown_radius(piece, camera.scale) + 3)
            if piece.label:
                colour = theme.MUTED if piece.wreck else theme.SIDE_TEXT[piece.side]
                put(pill(piece.label, round(12 * ui_scale), colour), around)
            for badge in piece.badges:
                key = piece.group or piece.id, badge
                badged[key] = around.union(badged.get(key, around))
    for (_, badge), around in badged.items():
        put(pill(lengths.shown(badge), round(10 * ui_scale), theme.GOLD), around, above=True)
    for objective in objectives:
        at = camera.to_screen(objective.area.at)
        if camera.viewport.collidepoint(at):
            holder = objective.holder
            words = objective.name if holder is None else f"{objective.name} · {SIDE_NAMES[holder]}"
            colour = theme.TEXT if holder is None else theme.SIDE_TEXT[holder]
            put(pill(words, round(10 * ui_scale), colour), _square(at, marker_radius(camera.scale) + 2))
    return placed


def place_tags(
    camera: Camera, tags: Iterable[Tag], ui_scale: float, placed: Placed, ghost: PieceView | None = None
) -> Placed:
    """Adds to what is `placed`, and keeps clear of a ghost and the handle that turns it."""
    placed, clear = list(placed), []
    if ghost:
        at, radius = camera.to_screen(ghost.at), shown_radius(ghost, camera.scale)
        knob = step(at, ghost.facing, radius + _HANDLE_GAP * ui_scale)
        clear = [_square(at, radius + 3), _square(knob, _HANDLE_GAP / 2 * ui_scale)]
    for tag in tags:
        picture = pill(lengths.shown(tag.text), round(13 * ui_scale), STYLES[tag.ink].line)
        _place(placed, picture, [picture.get_rect(center=camera.to_screen(tag.at))], camera.viewport, [], clear)
    return placed


def marker_radius(scale: float) -> int:
    """Of an objective's marker, in pixels."""
    return max(round(1.3 * scale), 5)


def _square(centre: Point, half: float) -> Rect:
    return Rect(centre[0] - half, centre[1] - half, 2 * half, 2 * half)


def _beside(picture: Surface, around: Rect, above: bool) -> list[Rect]:
    under, over = picture.get_rect(midtop=around.midbottom), picture.get_rect(midbottom=around.midtop)
    flanks = picture.get_rect(midleft=around.midright), picture.get_rect(midright=around.midleft)
    return [over, under, *flanks] if above else [under, over, *flanks]


def _place(
    placed: Placed, picture: Surface, spots: list[Rect], view: Rect, bodies: list[Rect], clear: Sequence[Rect] = ()
) -> None:
    """At the free spot that hides fewest pieces, or else nearby. With no room anywhere near, it is left out."""
    taken = [*(rect.inflate(2, 2) for _, rect in placed), *clear]
    view = view.inflate(-6, -6)

    def choices() -> Iterator[Rect]:
        yield from sorted((spot.clamp(view) for spot in spots), key=lambda spot: len(spot.collidelistall(bodies)))
        first = spots[0].clamp(view)
        for x, y in _DETOURS:
            yield first.move(x * (first.width // 2 + 2), y * (first.height + 2)).clamp(view)

    if spot := next((spot for spot in choices() if spot.collidelist(taken) < 0), None):
        placed.append((picture, spot))
