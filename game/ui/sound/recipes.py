"""Every sound, as layers that each start at a given second. A sound for an effect keeps time with its picture."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from game.slices import Sliced
from game.ui.sound.synth import RATE, Samples, Synth, fade, laid, swell

Layers = Iterator[tuple[float, Samples]]

_PLATE = (1, 1.59, 2.14, 2.65, 3.5, 4.9)
_BELL = (1, 2, 2.76, 4.07)
_WOOD = (1, 1.47, 2.3)
_INAUDIBLE = 0.002  # of a sound's peak


@dataclass(frozen=True)
class Recipe:
    layers: Callable[[Synth], Layers]
    peak: float  # of full scale
    echo: float  # seconds
    takes: int  # a tune has one, and keeps its pitch


RECIPES: dict[str, Recipe] = {}


def _sound(peak: float, echo: float = 0, takes: int = 3) -> Callable[[Callable[[Synth], Layers]], Recipe]:
    def register(layers: Callable[[Synth], Layers]) -> Recipe:
        return RECIPES.setdefault(layers.__name__.strip("_").replace("_", "-"), Recipe(layers, peak, echo, takes))

    return register


def make(name: str, take: int) -> Sliced[Samples]:
    recipe, layers = RECIPES[name], []
    synth = Synth(100 * sum(name.encode()) + take, loose=recipe.takes > 1)
    for layer in recipe.layers(synth):
        layers.append(layer)
        yield None
    samples = laid(layers)
    if recipe.echo:
        samples = synth.echo(samples, recipe.echo, 0.22)
        yield None
    samples /= abs(samples).max()
    samples = samples[: np.flatnonzero(abs(samples) > _INAUDIBLE)[-1] + RATE // 500]
    samples *= recipe.peak
    return samples


def _boom(synth: Synth, at: float, seconds: float, gain: float = 1) -> Layers:
    """The higher a band, the sooner it dies. A longer boom is a deeper one."""
    yield at, gain * 0.7 * synth.thump(0.6 * seconds, 130, 34 + 12 / seconds)
    yield at, gain * 0.6 * synth.burst(0.2 * seconds, 900, 5000)
    yield at, gain * 0.9 * synth.burst(0.55 * seconds, 200, 1100)
    yield at, gain * synth.flutter(synth.burst(seconds, 45, 280, attack=0.02), 22, 0.5)


def _round(synth: Synth, hertz: float) -> Samples:
    return laid([(0, synth.burst(0.07, 700, 5200, 0.0005)), (0, 0.7 * synth.thump(0.1, 2.4 * hertz, hertz))])


@_sound(0.3, echo=0.35)
def _beam(synth: Synth) -> Layers:
    yield 0, fade(synth.tone(0.4, 3200, 380, bright=0.8), 0.003)
    yield 0, 0.35 * swell(synth.tone(0.4, 190, 150, bright=3), 0.15)
    yield 0, 0.5 * synth.burst(0.09, 3000, 9000)


@_sound(0.36, echo=0.6)
def _lance(synth: Synth) -> Layers:
    yield 0, 0.35 * swell(synth.tone(0.2, 300, 1900), 0.85)
    for hertz in (110, 111.7, 165):
        yield 0.13, 0.45 * swell(synth.tone(0.62, 1.15 * hertz, hertz, bright=4), 0.12)
    yield 0.13, 0.3 * synth.flutter(swell(synth.noise(0.6, 2500, 6000), 0.1), 60)


@_sound(0.38, echo=0.5)
def _plasma(synth: Synth) -> Layers:
    yield 0, 0.45 * swell(synth.tone(0.2, 160, 900, bright=1.5, warble=45), 0.9)
    yield 0.17, fade(synth.tone(0.6, 820, 95, bright=2.2, warble=31), 0.004)
    yield 0.17, 0.6 * synth.thump(0.3, 170, 55)
    yield 0.17, 0.35 * synth.flutter(synth.burst(0.6, 2200, 7000), 90, 0.95)


@_sound(0.3, echo=0.3)
def _melta(synth: Synth) -> Layers:
    yield 0, 0.8 * swell(synth.noise(0.45, 3500, 9000), 0.4)
    yield 0.1, swell(synth.noise(0.55, 500, 1500), 0.5)
    yield 0.05, 0.35 * swell(synth.tone(0.6, 70, 130, bright=2), 0.6)


@_sound(0.34, echo=0.35)
def _bullets(synth: Synth) -> Layers:
    for shot in range(4):
        yield 0.085 * shot + synth.chance.uniform(0, 0.02), (1 - 0.08 * shot) * _round(synth, 130)


@_sound(0.36, echo=0.4)
def _gatling(synth: Synth) -> Layers:
    yield 0, 0.16 * swell(synth.tone(0.7, 250, 950, bright=1.5), 0.5)
    rounds = [_round(synth, 85) for _ in range(3)]
    yield 0.05, laid([(shot / 34, rounds[shot % 3]) for shot in range(17)])


@_sound(0.46, echo=0.7)
def _shell(synth: Synth) -> Layers:
    yield 0, synth.burst(0.05, 1200, 7000, 0.0005)
    yield 0, synth.thump(0.4, 210, 52)
    yield 0, 0.9 * synth.burst(0.35, 160, 900)
    yield 0.1, 0.06 * swell(synth.tone(0.4, 2100, 1100), 0.4)


@_sound(0.32, echo=0.4)
def _missile(synth: Synth) -> Layers:
    for rocket in range(3):
        yield 0.09 * rocket, 0.45 * synth.thump(0.09, 260, 110)
        yield 0.09 * rocket, 0.6 * swell(synth.noise(0.3, 1800, 5200), 0.15)
    yield 0.08, synth.flutter(swell(synth.noise(0.7, 450, 1700), 0.3), 70, 0.5)


@_sound(0.34, echo=0.3)
def _flame(synth: Synth) -> Layers:
    yield 0, 0.4 * synth.thump(0.2, 70, 120)
    yield 0, synth.flutter(swell(synth.noise(0.8, 90, 650), 0.2), 28)
    yield 0.05, 0.2 * swell(synth.noise(0.6, 1200, 4000), 0.2)
    yield 0.15, 0.3 * synth.patter(0.6, 16, 2000, 5000)


@_sound(0.44, echo=0.8)
def _broadside(synth: Synth) -> Layers:
    for gun in range(6):
        at = 0.07 * gun + synth.chance.uniform(0, 0.025)
        yield at, 0.7 * synth.thump(0.3, synth.chance.uniform(130, 190), 50)
        yield at, synth.burst(0.22, 180, 1500)


@_sound(0.24, echo=0.7)
def _torpedo(synth: Synth) -> Layers:
    yield 0, swell(synth.noise(0.8, 140, 480), 0.35)
    yield 0, 0.3 * swell(synth.tone(0.8, 75, 120, bright=2), 0.4)
    yield 0.05, 0.35 * fade(synth.tone(0.6, 1240), 0.004)


@_sound(0.14)
def _scatter(synth: Synth) -> Layers:
    yield 0, swell(synth.tone(0.55, 2300, 900), 0.6)
    yield 0, 0.3 * swell(synth.noise(0.55, 1000, 2200), 0.7)


@_sound(0.5, echo=0.6)
def _blast(synth: Synth) -> Layers:
    yield from _boom(synth, 0, 0.8)
    yield 0.15, 0.15 * synth.patter(0.5, 14, 900, 3500)


@_sound(0.26, echo=0.45)
def _shield(synth: Synth) -> Layers:
    for hertz in (520, 527, 784, 1310):
        yield 0, 0.4 * fade(synth.tone(0.6, 1.25 * hertz, hertz, warble=19), 0.012)
    yield 0, 0.4 * synth.flutter(synth.burst(0.3, 3500, 8000), 120, 1)


@_sound(0.36, echo=0.6)
def _shield_fall(synth: Synth) -> Layers:
    yield 0, 0.7 * synth.burst(0.12, 2000, 9000)
    yield 0, 0.7 * swell(synth.tone(0.8, 1100, 60, bright=1.8, warble=14), 0.05)
    for shard in range(7):
        yield 0.08 + 0.05 * shard, (0.4 - 0.04 * shard) * synth.ring(0.25, synth.chance.uniform(1900, 3600), _WOOD)


@_sound(0.32, echo=0.25)
def _hit(synth: Synth) -> Layers:
    yield 0, synth.burst(0.07, 900, 6000, 0.0005)
    yield 0, 0.7 * synth.thump(0.14, 240, 90)
    yield 0, 0.7 * synth.ring(0.25, synth.chance.uniform(560, 760), _PLATE)


@_sound(0.36, echo=0.35)
def _strike(synth: Synth) -> Layers:
    for at, hertz in ((0, 410), (0.13, 305)):
        yield at, 0.3 * swell(synth.noise(0.08, 1200, 4200), 0.8)
        yield at + 0.06, synth.ring(0.6, hertz, _PLATE)
        yield at + 0.06, 0.6 * synth.burst(0.05, 1500, 8000, 0.0005)


@_sound(0.52, echo=0.5)
def _stomp(synth: Synth) -> Layers:
    yield 0, synth.thump(0.6, 105, 36)
    yield 0, 0.8 * synth.burst(0.3, 90, 520)
    yield 0.02, 0.4 * synth.patter(0.25, 16, 500, 2200)


@_sound(0.56, echo=0.9)
def _explode(synth: Synth) -> Layers:
    yield from _boom(synth, 0, 1.4)
    yield from _boom(synth, 0.2, 0.6, 0.45)
    yield 0.3, 0.2 * synth.patter(0.9, 26, 700, 4000)


@_sound(0.58, echo=0.9, takes=2)
def _topple(synth: Synth) -> Layers:
    yield 0, 0.35 * synth.flutter(swell(synth.tone(0.95, 150, 62, bright=6, warble=7), 0.45), 35)
    yield 0, 0.3 * synth.ring(0.5, 230, _PLATE)
    yield from _boom(synth, 0.88, 1.3)
    yield 0.88, 0.8 * synth.ring(1.1, 124, _PLATE)
    yield 1.0, 0.3 * synth.patter(0.8, 24, 400, 2400)


@_sound(0.66, echo=1.1, takes=2)
def _meltdown(synth: Synth) -> Layers:
    yield 0, 0.35 * swell(synth.tone(0.58, 90, 1500, bright=1.4, warble=24), 0.92)
    yield from _boom(synth, 0.57, 2.4)
    yield from _boom(synth, 0.85, 0.9, 0.4)
    yield 0.9, 0.15 * synth.patter(1.3, 30, 600, 3600)


@_sound(0.52, echo=1.0, takes=2)
def _break_up(synth: Synth) -> Layers:
    for burst in range(3):
        yield from _boom(synth, 0.13 * burst, 0.3, 0.35)
    yield from _boom(synth, 0.45, 1.3, 0.9)
    yield 0.5, 0.35 * synth.flutter(swell(synth.tone(1.2, 210, 70, bright=5, warble=5), 0.3), 26)


@_sound(0.54, echo=0.8, takes=2)
def _collapse(synth: Synth) -> Layers:
    yield 0, 0.7 * synth.burst(0.12, 500, 3200)
    yield 0, synth.flutter(swell(synth.noise(1.8, 40, 240), 0.25), 16)
    yield 0.1, 0.6 * synth.patter(1.4, 70, 220, 1700)
    for at in (0.25, 0.48, 0.8):
        yield at, 0.45 * synth.thump(0.3, 110, 48)


@_sound(0.3, echo=0.3)
def _footfall(synth: Synth) -> Layers:
    yield 0, synth.thump(0.3, 92, 44)
    yield 0, 0.35 * synth.ring(0.2, 190, _PLATE)
    yield 0.07, 0.08 * swell(synth.noise(0.16, 2500, 6000), 0.3)


@_sound(0.12)
def _march(synth: Synth) -> Layers:
    for step in range(6):
        yield 0.075 * step + synth.chance.uniform(0, 0.025), (1 - 0.35 * (step % 2)) * synth.burst(0.07, 220, 1300)


@_sound(0.13)
def _engine(synth: Synth) -> Layers:
    yield 0, swell(synth.tone(0.6, 46, 74, bright=5), 0.35)
    yield 0, 0.6 * synth.flutter(swell(synth.noise(0.6, 300, 1400), 0.4), 50, 1)


@_sound(0.14)
def _thrust(synth: Synth) -> Layers:
    yield 0, swell(synth.noise(0.8, 70, 330), 0.35)
    yield 0, 0.25 * swell(synth.tone(0.8, 98, 124, bright=1), 0.4)


@_sound(0.17, takes=5)
def _dice(synth: Synth) -> Layers:
    for _ in range(2):
        at, hertz = synth.chance.uniform(0, 0.03), synth.chance.uniform(1500, 2300)
        for bounce in range(4):
            knock = laid([(0, synth.ring(0.035, hertz, _WOOD)), (0, 0.6 * synth.burst(0.025, 500, 4500, 0.0005))])
            yield at, 0.68**bounce * knock
            at += synth.chance.uniform(0.055, 0.085) * 0.7**bounce


@_sound(0.28, echo=0.8, takes=1)
def _turn(synth: Synth) -> Layers:
    yield 0, 0.7 * synth.thump(0.4, 110, 73)
    yield 0, 0.6 * synth.horn(0.2, 146.83)
    yield 0.18, 0.6 * synth.horn(0.6, 220)


@_sound(0.1, takes=1)
def _phase(synth: Synth) -> Layers:
    yield 0, synth.ring(0.5, 440, _BELL)


@_sound(0.1)
def _click(synth: Synth) -> Layers:
    yield 0, synth.ring(0.04, 1150, _WOOD)
    yield 0, 0.4 * synth.burst(0.02, 2500, 7000, 0.0005)


@_sound(0.15, takes=1)
def _refusal(synth: Synth) -> Layers:
    yield 0, swell(synth.tone(0.1, 196, bright=1.6), 0.12)
    yield 0.11, swell(synth.tone(0.16, 147, bright=1.6), 0.1)


@_sound(0.3, takes=1)
def _sample(synth: Synth) -> Layers:
    """As loud as most of a battle, for setting the volume by."""
    yield 0, synth.ring(0.3, 587.33, _BELL)


def _tune(synth: Synth, *chords: tuple[float, tuple[int, ...]]) -> Layers:
    """Each chord is its seconds and its semitones above the D below middle C. A long one has a drum."""
    at = 0.0
    for seconds, notes in chords:
        for note in notes:
            yield at, synth.horn(1.1 * seconds, 146.83 * 2 ** (note / 12)) / len(notes) ** 0.5
        if seconds > 0.3:
            yield at, 0.6 * synth.thump(0.6, 105, 73)
        at += seconds


@_sound(0.42, echo=1.1, takes=1)
def _victory(synth: Synth) -> Layers:
    rise = (0.14, (7,)), (0.14, (12,)), (0.14, (16,))
    yield from _tune(synth, *rise, (0.42, (8, 15, 20)), (0.42, (10, 17, 22)), (1.3, (0, 12, 16, 19, 24)))


@_sound(0.36, echo=1.1, takes=1)
def _defeat(synth: Synth) -> Layers:
    yield from _tune(synth, (0.55, (0, 7, 15)), (0.55, (-4, 5, 12)), (0.55, (-5, 2, 11)), (1.4, (-12, 0, 3, 7)))


@_sound(0.34, echo=1.1, takes=1)
def _draw(synth: Synth) -> Layers:
    yield from _tune(synth, (0.45, (0, 7, 12)), (1.2, (-5, 2, 7, 12)))
