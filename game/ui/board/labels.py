"""Words on the board: names, badges, tags and the scale bar. Pills stay in view, off each other and off the pieces."""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

import pygame
from pygame import Rect, Surface

from game.engine.components import Objective
from game.engine.overlays import Tag
from game.engine.setup import SIDE_NAMES
from game.engine.views import PieceView
from game.geometry.plane import Point, bearing, step
from game.ui import lengths, theme
from game.ui.board.camera import Camera
from game.ui.board.inks import STYLES
from game.ui.board.tokens import shown_radius
from game.ui.kit import fonts
from game.ui.theme import Colour

Placed = list[tuple[Surface, Rect]]

_PILL = (14, 17, 22, 222)
_HANDLE_GAP = 24  # about how far beyond a ghost its handle lies
_BAR_LENGTHS = (1, 2, 3, 6, 12, 24, 48, 96)
_METRIC_BAR_LENGTHS = (1, 2, 5, 10, 20, 50, 100)
# Where a pill may go when its own spot is taken, in half pill widths and in pill heights, nearest first.
_DETOURS = sorted(((x, y) for x in range(-4, 5) for y in range(-7, 8)), key=lambda to: (2 * to[0]) ** 2 + to[1] ** 2)
_ABOUT = ((0, 1), (0, -1), (1, 0), (-1, 0), *((x * far, y) for far in (0.45, 0.9) for y in (1, -1) for x in (1, -1)))
_RINGS = 5
_SLENDER = 2.5  # length to width: more than any hull's
_HIDING = 12  # how many of its heights a pill moves to uncover a square of that side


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


def scale_bar(camera: Camera, length_unit: str, ui_scale: float, bodies: Sequence[Rect] = ()) -> Placed:
    """At the bottom right, or as little to the left of that as will leave the pieces in view."""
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
    room = camera.viewport.clip(camera.table_rect).inflate(-2 * pad, -2 * pad)
    corner = picture.get_rect(bottomright=room.bottomright).clamp(camera.viewport)
    spots = (corner.move(-shift, 0) for shift in range(0, corner.left - room.left, corner.height))
    return [(picture, next((spot for spot in spots if spot.collidelist(bodies) < 0), corner))]


def bodies_of(camera: Camera, pieces: Iterable[PieceView]) -> list[Rect]:
    """What a pill should not hide. It may lie on a wall or a wreck."""
    halves: dict[object, float] = {}  # most pieces are alike
    squares = []
    for piece in pieces:
        if not piece.wreck and (piece.stand != "none" or piece.label):
            kind = piece.id if piece.label or piece.stand == "ring" else piece.footprint
            half = halves.get(kind) or halves.setdefault(kind, 0.9 * shown_radius(piece, camera.scale))
            squares.append(_square(camera.to_screen(piece.at), half))
    return squares


def place_names(
    camera: Camera,
    pieces: Sequence[PieceView],
    objectives: Sequence[Objective],
    ui_scale: float,
    placed: Placed,
    bodies: Sequence[Rect] = (),
) -> Placed:
    """Adds to what is `placed`. A name goes under its piece if it can, and a squad shows its badges once."""
    placed = list(placed)
    named = (piece for piece in pieces if piece.label or piece.badges)

    def put(words: str, size: int, colour: Colour, around: Rect, above: bool = False) -> None:
        picture = pill(words, round(size * ui_scale), colour)
        if spot := _clearest(placed, _round_about(picture, around, above), camera.viewport, bodies):
            if not spot.colliderect(around.inflate(spot.height // 2, spot.height // 2)):
                placed.insert(0, _leader(spot, around, colour))
            placed.append((picture, spot))

    badged: dict[tuple[str, str], Rect] = {}
    for piece in named:
        if camera.viewport.collidepoint(camera.to_screen(piece.at)):
            around = _square(camera.to_screen(piece.at), _margin(piece, camera.scale) + 3)
            if piece.label:
                put(piece.label, 12, theme.MUTED if piece.wreck else theme.SIDE_TEXT[piece.side], around)
            for badge in piece.badges:
                key = piece.group or piece.id, badge
                badged[key] = around.union(badged.get(key, around))
    joined: dict[tuple[str, tuple[int, ...]], list[str]] = {}
    for (group, badge), around in badged.items():
        joined.setdefault((group, tuple(around)), []).append(lengths.shown(badge))
    for (_, box), badges in joined.items():
        put(" · ".join(badges), 10, theme.GOLD, Rect(box), above=True)
    for objective in objectives:
        at = camera.to_screen(objective.area.at)
        if camera.viewport.collidepoint(at):
            holder = objective.holder
            words = objective.name if holder is None else f"{objective.name} · {SIDE_NAMES[holder]}"
            colour = theme.TEXT if holder is None else theme.SIDE_TEXT[holder]
            put(words, 10, colour, _square(at, marker_radius(camera.scale) + 2))
    return placed


def place_tags(
    camera: Camera,
    tags: Iterable[Tag],
    ui_scale: float,
    placed: Placed,
    ghost: PieceView | None = None,
    bodies: Sequence[Rect] = (),
) -> Placed:
    """Adds to what is `placed`, and keeps clear of a ghost and the handle that turns it."""
    placed, clear = list(placed), []
    if ghost:
        at, radius = camera.to_screen(ghost.at), shown_radius(ghost, camera.scale)
        knob = step(at, ghost.facing, radius + _HANDLE_GAP * ui_scale)
        clear = [_square(at, radius + 3), _square(knob, _HANDLE_GAP / 2 * ui_scale)]
    for tag in tags:
        picture = pill(lengths.shown(tag.text), round(13 * ui_scale), STYLES[tag.ink].line)
        own = picture.get_rect(center=camera.to_screen(tag.at)).clamp(camera.viewport)
        spots = ((math.hypot(2 * x, y), own.move(x * (own.width // 2 + 2), y * (own.height + 2))) for x, y in _DETOURS)
        if spot := _clearest(placed, spots, camera.viewport, bodies, clear):
            placed.append((picture, spot))
    return placed


def marker_radius(scale: float) -> int:
    """Of an objective's marker, in pixels."""
    return max(round(1.3 * scale), 5)


def _margin(piece: PieceView, scale: float) -> float:
    """How far from its centre a piece's pills begin. Half the length of a wall would leave them far from it."""
    short, long = sorted((piece.footprint.width, piece.footprint.length))
    return short / 2 * scale if short and long > _SLENDER * short else shown_radius(piece, scale)


def _square(centre: Point, half: float) -> Rect:
    return Rect(centre[0] - half, centre[1] - half, 2 * half, 2 * half)


def _round_about(picture: Surface, around: Rect, above: bool) -> Iterator[tuple[float, Rect]]:
    """Spots on rings ever further out, each with its cost in pill heights, cheapest first."""
    width, height = picture.size
    for ring in range(_RINGS):
        across, down = (around.width + width) / 2 + ring * height, (around.height + height) / 2 + ring * height
        for order, (x, y) in enumerate(_ABOUT):
            centre = around.centerx + x * across, around.centery + (-y if above else y) * down
            yield ring + order / len(_ABOUT), picture.get_rect(center=centre)


def _clearest(
    placed: Placed, spots: Iterable[tuple[float, Rect]], view: Rect, bodies: Sequence[Rect], clear: Sequence[Rect] = ()
) -> Rect | None:
    """The free spot that best trades distance against hiding pieces. With no room anywhere near, there is none."""
    taken = [*(rect.inflate(2, 2) for _, rect in placed if rect), *clear]
    view, least, best = view.inflate(-6, -6), math.inf, None
    for cost, wanted in spots:
        if cost >= least:
            break
        if (spot := wanted.clamp(view)).collidelist(taken) < 0:
            hidden = sum(math.prod(spot.clip(bodies[index]).size) for index in spot.collidelistall(bodies))
            if (total := cost + _HIDING * hidden / spot.height**2) < least:
                least, best = total, spot
    return best


def _leader(spot: Rect, around: Rect, colour: Colour) -> tuple[Surface, Rect]:
    """A thread from a pill to what it names. Its rectangle is empty, since it takes no room."""
    start = Rect(around.center, (0, 0)).clamp(spot).topleft
    end = step(around.center, bearing(around.center, start), max(min(around.size) / 2 - 3, 0))
    box = Rect(start, (0, 0)).union(Rect(end, (0, 0))).inflate(6, 6)
    thread = Surface(box.size, pygame.SRCALPHA)
    thread.fill((*colour, 0))
    ends = [(x - box.x, y - box.y) for x, y in (start, end)]
    pygame.draw.aaline(thread, colour, ends[0], ends[1])
    pygame.draw.aacircle(thread, colour, ends[1], 2)
    return thread, Rect(box.topleft, (0, 0))
