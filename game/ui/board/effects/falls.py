"""The ends of large things. The piece is not on the board meanwhile: these draw it, and take it apart."""

import math
from itertools import pairwise, product

import pygame
from msgspec.structs import replace
from pygame import Surface

from game.engine.views import PieceView, Sprite
from game.geometry.plane import Point, between, distance, offset, step
from game.ui.board.animation import TURNING_POINTS
from game.ui.board.colours import WHITE
from game.ui.board.effects.bursts import explode
from game.ui.board.effects.stage import DUST, FIRE, HOT, SMOKE, Stage, during, out, pulse
from game.ui.board.tokens import token
from game.ui.theme import Colour, mix

_METAL: Colour = (110, 112, 120)
_STONE: Colour = (160, 156, 146)
_CORE: Colour = (150, 210, 255)


def topple(stage: Stage, progress: float) -> None:
    """It sways, leans ever faster off its legs, and lands in a wave of dust."""
    fall, landed = during(progress, 0, TURNING_POINTS["topple"]), during(progress, TURNING_POINTS["topple"], 1)
    heading, spin = stage.chance.uniform(0, 360), stage.chance.choice((-40, 40))
    lean = fall**3 + 0.05 * math.sin(11 * fall) * (1 - fall)
    at = step(stage.start, heading, stage.radius * lean)
    if piece := stage.piece:
        opacity = during(landed, 0.55, 0.2)
        legs, rest = _picture(stage, piece, piece.sprites[:1]), _picture(stage, piece, piece.sprites[1:])
        stage.part(legs, between(stage.start, at, 0.2), piece.facing + 0.3 * spin * lean, 1, opacity)
        stage.part(rest, at, piece.facing + spin * lean, 1 - 0.12 * lean, opacity)
    stage.sparks(between(stage.start, at, 0.3), stage.radius, 12, 3 * fall % 1)
    stage.fireball(between(stage.start, at, 0.4), 0.4 * stage.radius, during(fall, 0, 0.8), 5)
    if landed:
        stage.ring(at, 2.2 * stage.radius * out(landed), DUST, 4, 0.8 - landed)
        stage.dust(between(stage.start, at, 0.6), 0.6 * stage.radius, 2.1 * stage.radius, landed, 20)
        stage.fireball(between(stage.start, at, 0.5), 0.8 * stage.radius, landed, 9)
        stage.debris(at, 2 * stage.radius, 16, landed, _METAL)


def meltdown(stage: Stage, progress: float) -> None:
    """Light breaks out through the armour, and then there is nothing but light."""
    strain, burst = during(progress, 0, TURNING_POINTS["meltdown"]), during(progress, TURNING_POINTS["meltdown"], 1)
    if burst:
        if not (stage.piece and stage.piece.stand == "ring"):  # there is none in space
            stage.dust(stage.start, stage.radius, 2.9 * stage.radius, burst, 18)
        explode(stage, burst)
        stage.ring(stage.start, 3.2 * stage.radius * out(min(1.5 * burst, 1)), _CORE, 7, 1 - 1.5 * burst)
        stage.flash(stage.start, 4 * stage.radius, _CORE, 1.2 - 3.5 * burst)
        stage.puff(stage.start, 2 * stage.radius, WHITE, 1.2 - 5 * burst)
        return
    if piece := stage.piece:
        shaken = step(stage.start, 9000 * strain, 0.05 * stage.radius * strain)
        stage.part(_picture(stage, piece, piece.sprites), shaken, piece.facing)
    for ray in range(9):
        heading, grown = 40 * ray + stage.chance.uniform(0, 30), during(strain, stage.chance.uniform(0, 0.6), 1)
        stage.ray(stage.start, step(stage.start, heading, 2 * stage.radius * out(grown)), _CORE, 0.25, grown)
    stage.flash(stage.start, stage.radius * (0.5 + 1.5 * strain), _CORE, 0.3 + 0.7 * strain)


def break_up(stage: Stage, progress: float) -> None:
    """Fires run down the hull, and it parts into sections that drift away."""
    parted = during(progress, TURNING_POINTS["break-up"], 1)
    facing, radius = stage.piece.facing if stage.piece else 0, stage.radius
    if piece := stage.piece:
        hull = _picture(stage, piece, piece.sprites)
        radius = max(radius, 0.4 * hull.width)
        for section, (along, _) in _cut(hull, 4, 1):
            drift, spin = stage.chance.uniform(-0.6, 0.6) * radius, stage.chance.uniform(-70, 70)
            at = offset(stage.start, facing, (along * (1 + 1.1 * out(parted)), drift * out(parted)))
            stage.part(section, at, facing + spin * parted, 1, during(parted, 1, 0.6))
            stage.glow(between(at, stage.start, 0.25), 0.5 * radius, FIRE, pulse(parted))
    for fire in range(4):
        at = step(stage.start, facing, radius * (0.4 * fire - 0.6))
        stage.fireball(at, 0.35 * radius, during(progress, 0.07 * fire, 0.07 * fire + 0.3) or 1, 4)
    if parted:
        stage.flash(stage.start, 2.2 * radius, FIRE, 1 - 3 * parted)
        stage.ring(stage.start, 2 * radius * out(parted), HOT, 2.5, 0.9 - 1.2 * parted)
        stage.debris(stage.start, 2 * radius, 14, parted, _METAL)
        stage.sparks(stage.start, 2.2 * radius, 22, parted)


def collapse(stage: Stage, progress: float) -> None:
    """Blocks drop away, from the middle outward, and dust rolls out from where they land."""
    places = [step(stage.start, 137.5 * n, stage.radius * math.sqrt(n / 14)) for n in range(14)]
    if (piece := stage.piece) and piece.sprites:
        whole = _picture(stage, piece, piece.sprites)
        used = whole.get_bounding_rect(200)
        side = max(math.sqrt(used.width * used.height / 18), 1)
        places = []
        for block, within in _cut(whole, max(round(used.width / side), 1), max(round(used.height / side), 1), 200):
            begins = 0.22 * min(math.hypot(*within) / stage.radius, 1) + stage.chance.uniform(0, 0.08)
            fall, at = during(progress, begins, begins + 0.3), offset(stage.start, piece.facing, within)
            places.append(at)
            slid = step(at, stage.chance.uniform(0, 360), 0.5 * side * fall)
            turn = piece.facing + stage.chance.uniform(-60, 60) * fall
            stage.part(block, slid, turn, 1 - 0.45 * fall, during(progress, 0.8, 0.6))
    size = max(0.45 * stage.radius, stage.unit)
    for index, at in enumerate(places):
        begins = 0.18 + 0.25 * min(distance(at, stage.start) / stage.radius, 1)
        age = during(progress, begins, 1)
        stage.debris(at, 1.3 * size, 2, during(progress, begins - 0.15, begins + 0.3), _STONE)
        cloud = step(at, stage.chance.uniform(0, 360), 0.9 * size * out(age))
        stage.puff(cloud, size * (0.4 + 0.9 * out(age)), mix(DUST, SMOKE, 0.15 * (index % 3)), 0.7 * pulse(age))


def _picture(stage: Stage, piece: PieceView, sprites: tuple[Sprite, ...]) -> Surface:
    """Facing right, without base or shields."""
    return token(replace(piece, facing=0, sprites=sprites, shields=(), shimmer=False), stage.scale, bare=True)


def _cut(picture: Surface, columns: int, rows: int, solid: int = 1) -> list[tuple[Surface, Point]]:
    """Each part, and where its middle lies from the picture's. What is fainter than `solid` is trimmed off first."""
    used, parts = picture.get_bounding_rect(solid), []
    xs = [used.left + used.width * n // columns for n in range(columns + 1)]
    ys = [used.top + used.height * n // rows for n in range(rows + 1)]
    for (left, right), (top, bottom) in product(pairwise(xs), pairwise(ys)):
        if box := pygame.Rect(left, top, right - left, bottom - top):
            middle = (left + right - picture.width) / 2, (top + bottom - picture.height) / 2
            parts.append((picture.subsurface(box), middle))
    return parts
