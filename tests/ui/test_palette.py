"""Colours that must be told apart, as seen with each of the three kinds of dichromacy.

The simulation is Machado, Oliveira and Fernandes (2009) at full severity, and differences are in CAM02-UCS.
"""

from itertools import combinations, pairwise

import numpy as np
import pytest
from colorspacious import cspace_convert, deltaE
from msgspec.structs import replace
from pygame import surfarray

from game import catalog
from game.ui import theme
from game.ui.board import tokens
from game.ui.board.colours import WHITE
from game.ui.board.heat import _MOST_BANDS, _RAMPS, Heat
from game.ui.board.inks import STYLES
from game.ui.viewing.sheets import _MOODS

SIDES_FLOOR, FLOOR, BAND_FLOOR = 30, 10, 6
VISIONS = {"normal": None, "protanopia": "protanomaly", "deuteranopia": "deuteranomaly", "tritanopia": "tritanomaly"}


def inks(*names):
    return {name: STYLES[name].line for name in names}


GROUPS = {
    "ground": inks("shield", "veil", "track", "reach", "threat", "arc", "template"),
    "lines": inks("route", "sight", "fault"),
    "lines of fire": inks("route", "threat"),
    "rings on models": inks("hit", "partial") | {"ready": tokens._READY, "selected": WHITE},
    "gauges": _MOODS | {"blue": theme.SIDES[0], "orange": theme.SIDES[1], "empty": theme.EDGE},
}


@pytest.fixture(params=VISIONS)
def seen(request):
    def simulate(colour):
        if (kind := VISIONS[request.param]) is None:
            return np.array(colour) / 255
        space = {"name": "sRGB1+CVD", "cvd_type": kind, "severity": 100}
        return cspace_convert(np.array(colour) / 255, space, "sRGB1").clip(0, 1)

    return simulate


def test_the_measure_catches_a_red_and_green_that_are_confused():
    space = {"name": "sRGB1+CVD", "cvd_type": "deuteranomaly", "severity": 100}
    pair = np.array([(200, 80, 60), (110, 140, 50)]) / 255

    assert deltaE(*pair) > SIDES_FLOOR
    assert deltaE(*cspace_convert(pair, space, "sRGB1")) < FLOOR


@pytest.mark.parametrize("pair", [theme.SIDES, theme.SIDE_TEXT])
def test_the_sides_are_far_apart(seen, pair):
    assert deltaE(*map(seen, pair)) >= SIDES_FLOOR


@pytest.mark.parametrize("group", GROUPS)
def test_colours_that_appear_together_are_apart(seen, group):
    colours = {name: seen(colour) for name, colour in GROUPS[group].items()}

    assert [(a, b) for a, b in combinations(colours, 2) if deltaE(colours[a], colours[b]) < FLOOR] == []


@pytest.mark.parametrize("ramp", _RAMPS)
def test_each_band_of_a_heat_map_is_lighter_than_the_last(seen, ramp):
    bands = [seen(colour) for colour in Heat(np.zeros((1, 1)), 1, ramp, tuple(range(_MOST_BANDS))).colours]

    assert min(deltaE(*pair) for pair in pairwise(bands)) >= BAND_FLOOR
    assert (np.diff(cspace_convert(bands, "sRGB1", "CAM02-UCS")[:, 0]) > 0).all()


@pytest.mark.parametrize("scenario", ["titans-duel", "epic-imperator", "siege-outpost", "fleet-patrol"])
def test_the_sides_bases_differ_even_in_one_colour(monkeypatch, scenario):
    monkeypatch.setattr(theme, "SIDES", (theme.MUTED, theme.MUTED))
    monkeypatch.setattr(theme, "SIDE_TEXT", (theme.MUTED, theme.MUTED))
    monkeypatch.setattr(tokens, "_pictures", tokens.Pictures(megapixels=4))
    setup = catalog.load_setup(scenario)
    ruleset = catalog.rulesets()[setup.scenario.ruleset]
    kinds = {(it.stand, it.footprint): it for it in ruleset.pieces(ruleset.opening(setup)) if it.stand != "none"}

    assert kinds
    for piece in kinds.values():
        blue, orange = (tokens._base(tokens.Look.of(replace(piece, side=side)), 16) for side in (0, 1))
        assert not np.array_equal(surfarray.array3d(blue), surfarray.array3d(orange))
