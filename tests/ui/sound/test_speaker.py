import os
import subprocess
import sys

import numpy as np
import pygame
import pytest

from game.ui.sound.recipes import RECIPES
from game.ui.sound.speaker import LINGER, RETRY, VOICES, Speaker
from game.ui.sound.synth import RATE


class Rig:
    """A speaker on a clock of its own, with all that it sends to the mixer."""

    def __init__(self, monkeypatch):
        self.now, self.volume, self.played = 0.0, 100, []
        rig = self

        class Sound(pygame.mixer.Sound):
            def play(self):
                rig.played.append((rig.now, self))

        monkeypatch.setattr(pygame.mixer, "Sound", Sound)
        self.speaker = Speaker(self.volume, lambda: self.now)
        self.speaker.on = True

    def play(self, name, **how):
        self.speaker.play(name, **how)
        self.wait(0)

    def wait(self, seconds):
        self.now += seconds
        for _ in range(60):
            self.speaker.update(self.volume)

    def mix(self):
        whole = np.zeros((round((self.now + 5) * RATE), 2))
        for at, sound in self.played:
            samples = pygame.sndarray.array(sound) / 32767
            whole[round(at * RATE) :][: len(samples)] += samples
        return whole


@pytest.fixture
def rig(monkeypatch):
    pygame.mixer.quit()
    rig = Rig(monkeypatch)
    yield rig
    rig.speaker.close()


def test_the_device_is_open_only_while_it_is_needed(rig):
    rig.wait(1)
    assert not pygame.mixer.get_init()
    rig.play("click")
    assert pygame.mixer.get_init() and len(rig.played) == 1
    rig.wait(LINGER + 1)
    assert not pygame.mixer.get_init()


def test_a_storm_of_sounds_neither_clips_nor_piles_up(rig):
    for name in ["meltdown", "explode", "blast", "stomp", "shell"] * 12:
        rig.play(name)
        rig.wait(1 / 60)
    assert 0.5 < abs(rig.mix()).max() < 1
    assert 2 < len(rig.played) <= 2 * VOICES


def test_a_sound_on_the_left_is_louder_there(rig):
    rig.play("beam", pan=-0.7)
    left, right = abs(rig.mix()).max(axis=0)
    assert left > 2 * right > 0


def test_a_new_volume_holds_at_once_and_is_sampled(rig):
    rig.play("explode")
    rig.volume = 50
    rig.wait(0.2)
    assert [0.2 < sound.get_volume() < 0.5 for _, sound in rig.played] == [True, True]
    rig.volume = 0
    rig.wait(0.2)
    rig.play("click")
    assert [sound.get_volume() for _, sound in rig.played] == [0, 0]


def test_with_no_device_it_is_silent_and_seldom_looks_again(rig, monkeypatch, capfd):
    tries = []

    def fail(*_, **__):
        tries.append(os.write(2, b"no card\n"))
        raise pygame.error("no device")

    monkeypatch.setattr(pygame.mixer, "init", fail)
    for pause in (1, 1, RETRY, 1):
        rig.play("click")
        rig.wait(pause)
    assert (len(tries), rig.played, capfd.readouterr().err) == (2, [], "")


@pytest.mark.parametrize("announced", [True, False])
def test_it_recovers_when_the_device_goes_away(rig, announced):
    rig.play("click")
    if announced:
        rig.speaker.notice(pygame.Event(pygame.AUDIODEVICEREMOVED, which=1, iscapture=0))
    else:
        pygame.mixer.quit()
    for _ in range(2):
        rig.wait(1)
        rig.play("click")
    assert len(rig.played) == (3 if announced else 2)


def test_sound_reaches_the_device(tmp_path):
    script = """
import time, pygame
from game.ui.sound.speaker import Speaker
speaker = Speaker(100, lambda: 0)
speaker.on = True
speaker.play("refusal")
while not pygame.mixer.get_busy():
    speaker.update(100)
while pygame.mixer.get_busy():
    time.sleep(0.02)
speaker.close()
"""
    disk = {"SDL_AUDIODRIVER": "disk", "SDL_DISKAUDIOFILE": str(tmp_path / "out.raw")}
    subprocess.run([sys.executable, "-c", script], env=os.environ | disk, check=True, timeout=60)
    heard = np.fromfile(tmp_path / "out.raw", np.int16) / 32767
    assert abs(heard).max() == pytest.approx(RECIPES["refusal"].peak, rel=0.05)
