"""Each family of weapon, from its muzzle to its target."""

import math
from random import Random

import numpy as np

from game.geometry.plane import Point, bearing, between, distance, step
from game.ui.board.animation import eased
from game.ui.board.colours import WHITE
from game.ui.board.effects.stage import FIRE, HOT, Stage, burning, during, out, pulse
from game.ui.board.strokes import stroke
from game.ui.theme import Colour, mix

_BEAMS: tuple[Colour, Colour] = ((80, 160, 255), (255, 110, 40))
_PLASMA: Colour = (110, 220, 255)
_LANCE: Colour = (190, 120, 255)
_TRAIL: Colour = (206, 200, 192)


def beam(stage: Stage, progress: float) -> None:
    colour, power = _BEAMS[stage.side], pulse(progress)
    tip = between(stage.start, stage.end, min(progress * 6, 1))
    stage.ray(stage.start, tip, colour, 0.3, power)
    for end in (stage.start, tip):
        stage.flash(end, 2.4 * stage.unit, colour, power)


def lance(stage: Stage, progress: float) -> None:
    """It gathers, and then rakes across its target."""
    burn, heading = during(progress, 0.18, 1), bearing(stage.start, stage.end)
    stage.flash(stage.start, stage.unit * (1 + 2 * during(progress, 0, 0.18)), _LANCE, min(1, 3 - 3 * progress))
    if burn:
        tip, power = step(stage.end, heading + 90, stage.unit * (burn - 0.5)), min(8 * burn, 4 - 4 * burn, 1)
        stage.ray(stage.start, tip, _LANCE, 0.58 + 0.06 * math.sin(60 * burn), power)
        stage.flash(tip, 3.2 * stage.unit, _LANCE, power)
        stage.sparks(tip, 2.5 * stage.unit, 12, 3 * burn % 1)


def plasma(stage: Stage, progress: float) -> None:
    """A small sun, which swells at the muzzle and crackles as it flies."""
    charge, flown, splash = during(progress, 0, 0.25), during(progress, 0.25, 0.8), during(progress, 0.8, 1)
    at = between(stage.start, stage.end, flown)
    for back in range(12):
        if (share := flown + 0.25 * splash - 0.02 * back) > 0:
            behind = between(stage.start, stage.end, min(share, 1))
            stage.glow(behind, stage.unit * (1.5 - 0.09 * back), (50, 110, 255), (0.7 - 0.05 * back) * (1 - splash))
    stage.flash(at, stage.unit * (0.5 + 2 * charge + 2 * splash), _PLASMA, 1 - splash)
    stage.puff(at, 0.7 * stage.unit * charge, WHITE, 1 - splash)
    if splash:
        stage.ring(at, 2.4 * stage.unit * out(splash), _PLASMA, 3, 1 - splash)
        return
    crackle = Random(round(30 * progress))
    forks = [crackle.uniform(0, 360) for _ in range(4)]
    bolts = [[step(at, fork + crackle.uniform(-25, 25), 0.4 * n * stage.unit) for n in range(1, 5)] for fork in forks]
    stroke(stage.surface, [np.array(bolt) for bolt in bolts], mix(_PLASMA, WHITE, 0.5), 1.3)


def melta(stage: Stage, progress: float) -> None:
    """A widening shaft of heat, with ripples running down it. The target glows white."""
    power, heading = pulse(progress), bearing(stage.start, stage.end)
    tip = between(stage.start, stage.end, during(progress, 0, 0.3))
    count = min(round(distance(stage.start, tip) / (0.6 * stage.unit)) + 1, 90)
    for index in range(count):
        share = index / count
        at, width = between(stage.start, tip, share), stage.unit * (0.6 + 1.3 * share)
        stage.glow(at, 1.3 * width, (255, 70, 16), 0.42 * power)
        stage.glow(at, 0.55 * width, HOT, 0.4 * power)
    ripples = []
    for ripple in range(6):
        share = (ripple / 6 + 1.2 * progress) % 1
        at, width = between(stage.start, tip, share), stage.unit * (0.4 + 0.7 * share) * power
        ripples.append(np.array([step(at, heading + turn, width) for turn in range(-80, 81, 20)]))
    stroke(stage.surface, ripples, (255, 196, 110), 1.4 * power)
    stage.flash(tip, 3 * stage.unit, FIRE, power * during(progress, 0.2, 0.5))


def gatling(stage: Stage, progress: float) -> None:
    """A hose of tracer that sweeps over the target, and a spray of spent cases."""
    heading, tracers, cases = bearing(stage.start, stage.end), [], []
    streak = min(1.5 * stage.unit / max(distance(stage.start, stage.end), 1), 0.3)
    for shot in range(30):
        sweep = math.sin(0.35 * shot) + stage.chance.uniform(-0.4, 0.4)
        goal, thrown = step(stage.end, heading + 90, sweep * stage.unit), stage.chance.uniform(80, 130)
        flown = (progress - 0.022 * shot) / 0.26
        if 0 <= flown <= 1:
            tracers.append(np.array([between(stage.start, goal, share) for share in (max(flown - streak, 0), flown)]))
            stage.glow(between(stage.start, goal, flown), 0.7 * stage.unit, FIRE, 0.7)
            case = step(stage.start, heading + thrown, 2 * stage.unit * out(flown))
            cases.append(np.array([case, step(case, 700 * flown, 0.2 * stage.unit)]))
        elif 1 < flown < 1.35:
            stage.flash(goal, 1.2 * stage.unit, FIRE, (1.35 - flown) / 0.35)
    stroke(stage.surface, tracers, HOT, 1.9)
    stroke(stage.surface, cases, (226, 180, 80), 1.6)
    if progress < 0.68:
        muzzle = step(stage.start, heading, 0.6 * stage.unit)
        stage.flash(muzzle, stage.unit * (2 + 0.5 * math.cos(130 * progress)), FIRE, 1)


def missile(stage: Stage, progress: float) -> None:
    """Three rockets, which fan out and close in again on trails of smoke."""
    heading, bow = bearing(stage.start, stage.end), min(0.12 * distance(stage.start, stage.end), 3 * stage.unit)

    def flight(share: float, side: float) -> Point:
        return step(between(stage.start, stage.end, share**1.4), heading + 90, side * bow * math.sin(math.pi * share))

    for rocket, side in enumerate((-1, 0.9, -0.2)):
        flown = (progress - 0.11 * rocket) / 0.62
        for puff in range(44):
            if 0 < (age := flown - puff / 43) < 0.55:
                opacity = (0.6 - age) * during(progress, 1, 0.85)
                stage.puff(flight(puff / 43, side), stage.unit * (0.35 + 0.9 * age), _TRAIL, opacity)
        if 0 < flown < 1:
            at, ahead = flight(flown, side), bearing(flight(flown, side), flight(flown + 0.01, side))
            stage.flash(at, 1.2 * stage.unit, FIRE, 1)
            stage.line(at, step(at, ahead, 0.8 * stage.unit), (232, 232, 226), 0.26 * stage.unit)
        elif flown >= 1:
            stage.flash(stage.end, 2.4 * stage.unit, FIRE, 1 - 4 * (flown - 1))


def broadside(stage: Stage, progress: float) -> None:
    """Gun after gun along the hull, and a wall of shot."""
    across = bearing(stage.start, stage.end) + 90
    streak = min(0.9 * stage.unit / max(distance(stage.start, stage.end), 1), 0.3)
    for gun in range(12):
        place = ((2, 5, 0, 3, 1, 4)[gun % 6] - 2.5) * 0.45 * stage.unit
        port = step(step(stage.start, across - 90, 0.4 * stage.unit), across, place)
        goal = step(step(stage.end, across, place), stage.chance.uniform(0, 360), 0.6 * stage.unit)
        flown = (progress - 0.018 * gun - 0.2 * (gun // 6)) / 0.42
        if flown >= 0:
            stage.flash(port, 1.3 * stage.unit, FIRE, 1 - 3.5 * flown)
        if 0 <= flown <= 1:
            head = between(port, goal, flown)
            stage.flash(head, stage.unit, FIRE, 1)
            stage.line(between(port, goal, max(flown - streak, 0)), head, HOT, 0.16 * stage.unit)
        elif flown > 1:
            stage.flash(goal, stage.unit * (1 + 2 * (flown - 1)), FIRE, 1 - 3 * (flown - 1))


def torpedo(stage: Stage, progress: float) -> None:
    """The wakes of a salvo, which itself glides along the same points."""
    across, flown = bearing(stage.start, stage.end) + 90, eased(progress)
    length = max(distance(stage.start, stage.end), 1)
    stage.flash(stage.start, 1.5 * stage.unit, _PLASMA, 0.8 - 1.6 * progress)
    for lane in (-0.6, -0.2, 0.2, 0.6):
        start, end = (step(point, across, lane * stage.radius) for point in (stage.start, stage.end))
        for back in range(20):
            if (share := flown - (0.5 * stage.radius + 0.22 * stage.unit * back) / length) >= 0:
                strength = 0.5 * (1 - back / 20) * during(progress, 1, 0.8)
                stage.glow(between(start, end, share), 0.4 * stage.unit, mix(HOT, _PLASMA, min(back / 5, 1)), strength)


def shell(stage: Stage, progress: float) -> None:
    for back in range(18, 0, -1):
        if (share := progress - back * 0.016) > 0:
            at = between(stage.start, stage.end, share)
            stage.puff(at, stage.unit * (0.3 + 0.035 * back), _TRAIL, 0.5 - 0.025 * back)
    at = between(stage.start, stage.end, progress)
    stage.line(between(stage.start, stage.end, max(progress - 0.04, 0)), at, HOT, 0.24 * stage.unit)
    stage.glow(at, 1.4 * stage.unit, FIRE)
    stage.glow(at, 0.6 * stage.unit, WHITE)
    stage.glow(stage.start, 3 * stage.unit, FIRE, 1 - 3 * progress)
    stage.glow(stage.start, 1.5 * stage.unit, HOT, 1 - 4 * progress)


def bullets(stage: Stage, progress: float) -> None:
    streak = min(1.6 * stage.unit / max(distance(stage.start, stage.end), 1), 0.4)
    for shot in range(7):
        goal = step(stage.end, stage.chance.uniform(0, 360), stage.chance.uniform(0, 0.6) * stage.unit)
        flown = (progress - 0.08 * shot) / 0.4
        if 0 <= flown <= 1:
            head = between(stage.start, goal, flown)
            stage.line(between(stage.start, goal, max(flown - streak, 0)), head, HOT, 1.6)
            stage.glow(head, 0.55 * stage.unit, FIRE, 0.8)
        elif 1 < flown < 1.3:
            stage.glow(goal, 0.8 * stage.unit, HOT, (1.3 - flown) / 0.3)
    if progress < 0.55:
        stage.glow(stage.start, stage.unit, HOT, 0.65 + 0.35 * math.cos(progress * 78))


def flame(stage: Stage, progress: float) -> None:
    """Tongues stream from the template's point, which comes first, to all over its far end."""
    tip = max(stage.points, key=lambda point: distance(stage.start, point))
    length = max(distance(stage.start, tip), stage.unit)
    breadth = min(length, 9 * stage.unit) if len(stage.points) == 2 else length
    for tongue in range(56):
        goal = between(
            stage.chance.choice(stage.points), between(stage.start, tip, 0.75), stage.chance.uniform(0.2, 0.7)
        )
        goal = between(goal, tip, 0.9) if len(stage.points) == 2 else goal  # a jet, with no template
        age = (progress - 0.55 * tongue / 56) / 0.45
        if 0 <= age < 1:
            at, radius = between(stage.start, goal, out(age)), breadth * (0.025 + 0.13 * out(age))
            stage.puff(at, radius, burning(age), 2 * (1 - age))
            stage.glow(at, 1.6 * radius, FIRE, 0.2 * (1 - age))
