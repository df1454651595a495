"""What a shot or a blow does where it lands."""

import numpy as np
import pygame

from game.geometry.plane import bearing, between, distance, step
from game.ui import theme
from game.ui.board.colours import WHITE
from game.ui.board.effects.stage import DUST, FIRE, HOT, SMOKE, Stage, during, out, pulse
from game.ui.board.strokes import circle, stroke
from game.ui.theme import mix


def scatter(stage: Stage, progress: float) -> None:
    at = between(stage.start, stage.end, out(min(progress * 1.3, 1)))
    stroke(stage.surface, [circle(stage.start, stage.radius)], theme.MUTED, 1, (4, 4))
    stroke(stage.surface, [np.array([stage.start, at])], HOT, 2, (6, 4))
    stage.glow(at, 1.5 * stage.radius, FIRE, 0.45)
    stroke(stage.surface, [circle(at, stage.radius)], HOT, 2.2)
    if distance(stage.start, at) > 8:
        for barb in (-150, 150):
            stage.line(at, step(at, bearing(stage.start, at) + barb, 9), HOT, 2)


def blast(stage: Stage, progress: float) -> None:
    stage.fireball(stage.start, 1.1 * stage.radius, progress, 12)
    stage.ring(stage.start, stage.radius * out(min(2.5 * progress, 1)), HOT, 2.5, 1 - progress)
    stage.sparks(stage.start, 1.5 * stage.radius, 12, progress)


def shield(stage: Stage, progress: float) -> None:
    radius, power = 1.14 * stage.radius, pulse(progress)
    stage.puff(stage.start, 1.25 * radius, theme.SHIELD, 0.5 * power)
    stage.ring(stage.start, radius, theme.SHIELD, 2 + 0.25 * stage.unit * power, power)
    stage.ring(stage.start, radius * (1 + 0.3 * out(progress)), theme.SHIELD, 2, 0.8 - progress)
    for _ in range(6):
        heading = stage.chance.uniform(0, 360) + 50 * progress
        bolt = [step(stage.start, heading + 6 * n, radius * stage.chance.uniform(0.88, 1.08)) for n in range(7)]
        if power > 0.3:
            stroke(stage.surface, [np.array(bolt)], mix(theme.SHIELD, WHITE, power), 1.4)
        stage.glow(bolt[3], 0.5 * radius, theme.SHIELD, 0.5 * power)


def hit(stage: Stage, progress: float) -> None:
    radius = min(stage.radius, 2 * stage.unit)
    stage.glow(stage.start, 2.2 * radius, FIRE, 1 - progress)
    stage.glow(stage.start, radius, WHITE, 1.2 - 2 * progress)
    stage.sparks(stage.start, 2.2 * radius, 14, progress)


def strike(stage: Stage, progress: float) -> None:
    """Two crossing slashes."""
    radius, lean = max(min(stage.radius, 3 * stage.unit), stage.unit), stage.chance.uniform(20, 60)
    stage.glow(stage.start, 1.8 * radius, FIRE, 0.8 * pulse(progress))
    for slash, heading in enumerate((lean, lean + 85)):
        if 0 < (age := (progress - 0.25 * slash) / 0.75) < 1:
            tail, head = (step(stage.start, heading, radius * (2.6 * end - 1.3)) for end in (age**3, min(3 * age, 1)))
            belly = between(tail, head, 0.6)
            blade = [tail, step(belly, heading + 90, 0.2 * radius), head, step(belly, heading + 90, 0.03 * radius)]
            pygame.draw.polygon(stage.surface, WHITE, blade)
            pygame.draw.aalines(stage.surface, HOT, True, blade)
    stage.sparks(stage.start, 1.6 * radius, 9, progress)


def explode(stage: Stage, progress: float) -> None:
    radius = 1.25 * stage.radius
    stage.glow(stage.start, 3 * radius, HOT, 0.8 - 3 * progress)
    stage.ring(stage.start, 1.9 * radius * out(progress), HOT, 4, 0.9 - 1.3 * progress)
    stage.fireball(stage.start, radius, progress, 20)
    for burst in range(3):
        at = step(stage.start, stage.chance.uniform(0, 360), 0.6 * radius)
        stage.fireball(at, 0.5 * radius, min(max((progress - 0.12 * (burst + 1)) / 0.6, 0), 1) or 1, 5)
    stage.debris(stage.start, 2 * radius, 12, progress, (96, 92, 90))
    stage.sparks(stage.start, 2.1 * radius, 28, progress)


def shield_fall(stage: Stage, progress: float) -> None:
    """It flares white, and flies apart in shards."""
    radius, burst = 1.14 * stage.radius, during(progress, 0.2, 1)
    stage.puff(stage.start, 1.3 * radius, mix(theme.SHIELD, WHITE, 0.6), 0.8 * pulse(during(progress, 0, 0.45)))
    stage.ring(stage.start, radius, WHITE, 3 + 0.3 * stage.unit, 1 - 5 * burst)
    shards = []
    for shard in range(18):
        far, spin = 1 + stage.chance.uniform(0.2, 0.9) * out(burst), stage.chance.uniform(-140, 140) * burst
        at, half = step(stage.start, 20 * shard, far * radius), 0.17 * radius * (1 - burst)
        shards.append(np.array([step(at, 20 * shard + 90 + spin, end) for end in (-half, half)]))
        stage.glow(at, 0.35 * radius, theme.SHIELD, 0.8 * (1 - burst))
    stroke(stage.surface, shards, mix(WHITE, theme.SHIELD, burst), 2.6)


def stomp(stage: Stage, progress: float) -> None:
    """The ground cracks, and throws up a ring of dust."""
    radius = max(stage.radius, stage.unit)
    stage.puff(stage.start, 1.2 * radius, SMOKE, 1.3 * (1 - progress))
    cracks = []
    for crack in range(7):
        reach = radius * stage.chance.uniform(0.3, 0.5) * min(0.2 + 6 * progress, 1)
        bends = [step(stage.start, 51 * crack + stage.chance.uniform(-14, 14), reach * n) for n in range(1, 5)]
        cracks.append(np.array(bends))
    stroke(stage.surface, cracks, SMOKE, 2.2 * (1 - progress))
    stage.ring(stage.start, 2.4 * radius * out(progress), DUST, 3, 0.8 - progress)
    stage.dust(stage.start, 0.6 * radius, 2.2 * radius, progress, 12)
    stage.debris(stage.start, 2 * radius, 5, progress, DUST)
