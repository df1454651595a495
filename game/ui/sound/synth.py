"""The instruments: tones, bands of noise and struck metal, as mono samples that peak near 1."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Samples = NDArray[np.float32]

RATE = 32_000
_SILENT = 6.0  # time constants in a sound's length: it ends 52 dB down
_TAIL = 0.012  # seconds in which the last of a sound is faded, so that it cannot click


class Synth:
    """One take. Its seed gives it its own noise and, if it is `loose`, a slightly different pitch."""

    def __init__(self, seed: int, loose: bool = True) -> None:
        self.chance = np.random.default_rng(seed)
        self._pitch = self.chance.uniform(0.93, 1.07) if loose else 1.0

    def tone(self, seconds: float, start: float, end: float = 0, *, bright: float = 0, warble: float = 0) -> Samples:
        """It slides from `start` to `end` hertz, quickly at first. `bright` adds harmonics; `warble` is a rate."""
        time = _time(seconds)
        hertz = (end or start) + (start - (end or start)) * np.exp(-4 / seconds * time)
        if warble:
            hertz *= 1 + 0.06 * np.sin(2 * np.pi * warble * time)
        phase = (np.cumsum(hertz, dtype=float) * (self._pitch / RATE) % 1 * 2 * np.pi).astype(np.float32)
        return _samples(np.sin(phase + bright * np.sin(phase)))

    def noise(self, seconds: float, low: float, high: float) -> Samples:
        count = round(seconds * RATE)
        size = _quick_size(count)
        hertz = np.fft.rfftfreq(size, 1 / RATE).astype(np.float32)[1:] / self._pitch
        band = 1 / np.sqrt((1 + np.square(np.square(low / hertz))) * (1 + np.square(np.square(hertz / high))))
        spectrum = np.zeros(len(band) + 1, np.complex64)
        spectrum[1:] = self.chance.standard_normal(2 * len(band), np.float32).view(np.complex64) * band
        wave = np.fft.irfft(spectrum)[:count]
        return _samples(wave / (3 * wave.std()))

    def flutter(self, samples: Samples, rate: float, depth: float = 0.7) -> Samples:
        """Louder and softer at random, about `rate` times a second."""
        knots = self.chance.uniform(1 - depth, 1, round(len(samples) / RATE * rate) + 2)
        return _samples(samples * np.interp(np.linspace(0, len(knots) - 1, len(samples)), range(len(knots)), knots))

    def ring(self, seconds: float, hertz: float, modes: Sequence[float]) -> Samples:
        """Something struck. Its higher modes are weaker, and die sooner."""
        struck = [(0.0, fade(self.tone(seconds / mode**0.6, hertz * mode), 0.001) / mode) for mode in modes]
        return _samples(laid(struck) / sum(1 / mode for mode in modes))

    def thump(self, seconds: float, start: float, end: float) -> Samples:
        """Overdriven, so that a speaker too small for the note still plays its harmonics."""
        return _samples(np.tanh(2.5 * fade(self.tone(seconds, start, end), 0.003)))

    def burst(self, seconds: float, low: float, high: float, attack: float = 0.002) -> Samples:
        return fade(self.noise(seconds, low, high), attack)

    def patter(self, seconds: float, count: int, low: float, high: float) -> Samples:
        """Debris: small knocks that thin out."""
        grains = [self.burst(0.05, hertz, 1.6 * hertz) for hertz in np.geomspace(low, high, 4).tolist()]
        times = (seconds * self.chance.random(count) ** 1.6).tolist()
        weights = self.chance.uniform(0.3, 1, count).tolist()
        return laid([(at, grains[n % 4] * weights[n] * (1 - 0.85 * at / seconds)) for n, at in enumerate(times)])

    def horn(self, seconds: float, hertz: float) -> Samples:
        """Brass is brighter the louder it is. Two players, not quite in tune."""
        time = _time(seconds)
        breath = np.minimum(time / 0.035, 1) * np.minimum((seconds - time) / (0.45 * seconds), 1)
        phases = (2 * np.pi * hertz * tuning * time for tuning in (1, 1.004))
        first, second = (np.sin(phase + 2.1 * breath * np.sin(phase)) for phase in phases)
        return _samples(breath * (0.78 * first + 0.22 * second))

    def echo(self, samples: Samples, seconds: float, share: float) -> Samples:
        """As heard across open ground."""
        answer = self.burst(seconds, 120, 2600, attack=0.03)
        count = len(samples) + len(answer)
        size = _quick_size(count)
        wet = np.fft.irfft(np.fft.rfft(samples, size) * np.fft.rfft(answer, size))[:count]
        return laid([(0, samples), (0, _samples(wet * (share * abs(samples).max() / abs(wet).max())))])


def fade(samples: Samples, attack: float) -> Samples:
    """Up in `attack` seconds, and then dying away."""
    time = _time(len(samples) / RATE)
    left = time[::-1]
    dying = np.exp(-_SILENT * np.maximum(time - attack, 0) / (time[-1] - attack))
    return _samples(samples * np.minimum(time / attack, 1) * dying * np.minimum(left / _TAIL, 1))


def swell(samples: Samples, peak: float) -> Samples:
    """Loudest at this share of its length."""
    shape = np.interp(np.linspace(0, 1, len(samples)), (0, peak, 1), (0, 1, 0))
    return _samples(samples * shape * shape * (3 - 2 * shape))


def laid(layers: Sequence[tuple[float, Samples]]) -> Samples:
    """Their sum, each from its own second."""
    starts = [round(at * RATE) for at, _ in layers]
    whole = np.zeros(max(start + len(layer) for start, (_, layer) in zip(starts, layers, strict=True)), np.float32)
    for start, (_, layer) in zip(starts, layers, strict=True):
        whole[start : start + len(layer)] += layer
    return whole


def _time(seconds: float) -> Samples:
    return _samples(np.arange(round(seconds * RATE), dtype=np.float32) / RATE)


def _quick_size(count: int) -> int:
    """For a Fourier transform."""
    size = 1 << (count - 1).bit_length()
    return next(each for each in (size * 5 // 8, size * 3 // 4, size) if each >= count)


def _samples(values: object) -> Samples:
    return np.asarray(values, np.float32)
