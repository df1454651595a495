"""Plays sounds by name, and never complains: with no device it is silent.

A sound is made when it is first wanted, a little in each frame. The device is open only while there is something to
play, since mixing silence costs processor time.
"""

import math
import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from random import Random

import numpy as np
import pygame

from game.slices import Job
from game.ui.sound.recipes import RECIPES, make
from game.ui.sound.synth import RATE, Samples

VOICES = 8
LINGER = 8.0  # seconds of silence before the device is closed
RETRY = 60.0  # seconds before a missing device is looked for again
_BUFFER = 512
_SLICE = 0.003
_TOO_LATE = 0.5  # a sound that takes longer to make has missed its picture
_SOONEST_AGAIN = 0.09
_MOST_ALIKE = 3
_CEILING = 0.95
_FAINTEST = 0.3  # a sound with less room than this share of itself is left out
_BLOCK = RATE // 50
_LAG = 0.06  # how far the device may be behind the clock
_HUSH_MS = 90


@dataclass(frozen=True)
class _Take:
    samples: Samples
    peaks: Samples  # for each block, the loudest from there to the end

    @classmethod
    def of(cls, samples: Samples) -> "_Take":
        blocks = np.maximum.reduceat(abs(samples), np.arange(0, len(samples), _BLOCK))
        return cls(samples, np.maximum.accumulate(blocks[::-1])[::-1])


@dataclass
class _Voice:
    name: str
    sound: pygame.mixer.Sound
    peaks: Samples
    start: float
    end: float

    def peak(self, now: float) -> float:
        return float(self.peaks[min(int(max(now - self.start - _LAG, 0) * RATE / _BLOCK), len(self.peaks) - 1)])


class Speaker:
    """It is mute until it is switched `on`, so that only a real window makes a noise."""

    def __init__(self, volume: int, clock: Callable[[], float] = time.monotonic) -> None:
        self.on = False
        self._volume = volume
        self._clock = clock
        self._chance = Random()
        self._takes: dict[str, list[_Take]] = {}
        self._making: dict[str, Job[Samples]] = {}
        self._waiting: dict[str, tuple[float, float, float]] = {}  # since when, pan and gain
        self._voices: list[_Voice] = []
        self._open = False
        self._used_at = self._failed_at = -math.inf

    def play(self, name: str, pan: float = 0, gain: float = 1) -> None:
        """`pan` runs from -1, left, to 1."""
        if not (self.on and self._volume and self._opened()):
            return
        takes = self._takes.setdefault(name, [])
        if len(takes) < RECIPES[name].takes and name not in self._making:
            self._making[name] = Job(make(name, len(takes)))
        if takes:
            self._start(name, pan, gain)
        else:
            self._waiting[name] = self._clock(), pan, gain

    def hush(self) -> None:
        self._waiting.clear()
        for voice in self._voices:
            voice.sound.fadeout(_HUSH_MS)
            voice.end = min(voice.end, self._clock() + _HUSH_MS / 1000 + _LAG)

    def update(self, volume: int) -> None:
        """Call it in every frame. A new volume holds at once, and is sampled."""
        if volume != self._volume:
            self._volume = volume
            for voice in self._voices:
                voice.sound.set_volume(self._loudness)
            self.play("sample")
        if self._making:
            self._work()
        elif self._open and self._clock() > self._used_at + LINGER:
            self.close()

    def notice(self, event: pygame.Event) -> None:
        """When a device goes, the next sound opens whichever is left."""
        if event.type == pygame.AUDIODEVICEREMOVED and not event.iscapture:
            self.close()

    def close(self) -> None:
        self._voices, self._waiting = [], {}
        if self._open:
            self._open = False
            with _no_complaints():
                pygame.mixer.quit()

    @property
    def _loudness(self) -> float:
        """The ear hears ratios. The mixer has 128 steps."""
        return max(math.pow(self._volume / 100, 1.7), 1 / 128) if self._volume else 0

    def _opened(self) -> bool:
        if not self._open and self._clock() > self._failed_at + RETRY:
            with _no_complaints():
                pygame.mixer.init(RATE, -16, 2, _BUFFER, allowedchanges=0)
                pygame.mixer.set_num_channels(VOICES)
                self._open = True
            if not self._open:
                self._failed_at = self._clock()
        self._used_at = self._clock()
        return self._open

    def _work(self) -> None:
        name = next(iter(self._waiting or self._making))
        job = self._making[name]
        job.work(_SLICE)
        if job.result is not None:
            del self._making[name]
            self._takes[name].append(_Take.of(job.result))
            if (wish := self._waiting.pop(name, None)) and self._clock() - wish[0] < _TOO_LATE:
                self._start(name, *wish[1:])

    def _start(self, name: str, pan: float, gain: float) -> None:
        """Only as loud as leaves room for all that is still sounding, so that the sum can never clip."""
        now, take = self._clock(), self._chance.choice(self._takes[name])
        self._voices = voices = [voice for voice in self._voices if voice.end > now]
        alike = [voice.start for voice in voices if voice.name == name]
        if len(voices) >= VOICES or len(alike) >= _MOST_ALIKE or any(now - at < _SOONEST_AGAIN for at in alike):
            return
        gain *= self._chance.uniform(0.85, 1) if RECIPES[name].takes > 1 else 1
        room = (_CEILING - sum(voice.peak(now) for voice in voices)) / float(take.peaks[0])
        if room < _FAINTEST * gain:
            return
        gain, angle = min(gain, room), (min(max(pan, -1), 1) + 1) * math.pi / 4
        stereo = np.empty((len(take.samples), 2), np.int16)
        for ear, share in enumerate((math.cos(angle), math.sin(angle))):
            stereo[:, ear] = take.samples * (32767 * gain * min(math.sqrt(2) * share, 1))
        try:
            sound = pygame.mixer.Sound(buffer=stereo.tobytes())
            sound.set_volume(self._loudness)
            sound.play()
        except pygame.error:
            self.close()
            return
        voices.append(_Voice(name, sound, take.peaks * gain, now, now + len(stereo) / RATE + _LAG))


@contextmanager
def _no_complaints() -> Iterator[None]:
    """Audio libraries write their troubles straight to the process's standard error."""
    kept = None
    with suppress(OSError), Path(os.devnull).open("wb") as nowhere:
        kept = os.dup(2)
        os.dup2(nowhere.fileno(), 2)
    try:
        with suppress(pygame.error):
            yield
    finally:
        if kept is not None:
            os.dup2(kept, 2)
            os.close(kept)
