from functools import cache
from itertools import combinations
from typing import get_args

import numpy as np
import pytest

from game.engine.events import Effect
from game.slices import finished
from game.ui.sound.recipes import RECIPES, make
from game.ui.sound.synth import RATE


@cache
def made(name, take=0):
    return finished(make(name, take))


def fingerprint(samples):
    """Loudness by twelfth of a second and by band, over the first two seconds."""
    frames = np.resize(np.pad(samples, (0, 2 * RATE)), (24, RATE // 12))
    bands = np.add.reduceat(abs(np.fft.rfft(frames)) ** 2, np.geomspace(4, 1000, 20).astype(int), axis=1)
    return np.sqrt(bands / bands.sum()).ravel()


def test_every_effect_has_a_sound():
    assert set(get_args(Effect)) - set(RECIPES) == {"glide"}  # which sounds like its piece


@pytest.mark.parametrize("name", RECIPES)
def test_a_sound_is_audible_and_begins_and_ends_without_a_click(name):
    samples = made(name)
    assert 0.05 < abs(samples).max() < 0.7
    assert abs(samples[0]) < 0.002 and abs(samples[-1]) < 0.002 and abs(samples.mean()) < 0.005
    assert 0.02 < len(samples) / RATE < 4


def test_no_two_sounds_are_alike():
    prints = {name: fingerprint(made(name)) for name in RECIPES}
    assert [(a, b) for a, b in combinations(prints, 2) if prints[a] @ prints[b] > 0.95] == []


def test_takes_differ_but_are_the_same_sound():
    first, second = made("shell"), made("shell", 1)
    assert not np.array_equal(first[:2000], second[:2000])
    assert fingerprint(first) @ fingerprint(second) > 0.85
