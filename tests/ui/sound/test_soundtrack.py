import pytest
from msgspec.structs import replace

from game import catalog
from game.engine.decisions import Refusal
from game.engine.events import Cue, Die, Event
from game.engine.views import Sprite
from game.ui.sound.recipes import RECIPES
from game.ui.sound.soundtrack import gait_of
from game.ui.sound.speaker import Speaker
from tests.ui.board.showcase import model, titan
from tests.ui.coach.test_lessons import Pupil
from tests.ui.player import Player


@pytest.fixture
def heard(monkeypatch):
    sounds = []

    def play(_, name, pan=0, gain=1):
        assert name in RECIPES
        sounds.append((name, pan))

    monkeypatch.setattr(Speaker, "play", play)
    return sounds


def names(heard):
    return [name for name, _ in heard]


def test_a_battle_is_heard_from_its_first_turn_to_its_result(with_toy, heard):
    app = Player(catalog.open_battle("toy-scrap", seed=1), ("human", "human")).app
    app.play(catalog.open_battle("toy-scrap", seed=1), ("random", "random"))
    while not app.dialogs:
        app.top.update(0.05)
    assert {"turn", "phase", "footfall"} <= set(names(heard))
    assert names(heard)[-1] == ("draw" if app.screen.control.battle.outcome.winner is None else "victory")


def test_a_click_and_a_refusal_are_each_heard_once(moving, heard):
    moving.control.complaint = Refusal("game.undo", "No.")
    for _ in range(3):
        moving.app.top.update(0.05)
    moving.click("Menu")
    assert names(heard) == ["refusal", "click"]


@pytest.mark.parametrize(("skipped", "expected"), [(False, ["plasma", "dice", "explode"]), (True, ["plasma"])])
def test_events_sound_where_they_show_unless_they_are_skipped(moving, heard, skipped, expected):
    control, events = moving.control, moving.battle.history.events
    events += [
        Event(cues=(Cue("plasma", ((1, 1), (9, 9))),) * 5),
        Event(text="Hit", tone="roll", dice=(Die(3),)),
        Event(cues=(Cue("explode", ((moving.camera.table_size[0] - 1, 9),), 2),)),
    ]
    moving.app.top.update(0.05)
    if skipped:
        control.skip_animation()
    for _ in range(60):
        moving.app.top.update(0.05)
    assert names(heard) == expected
    assert heard[0][1] < 0 and (skipped or heard[-1][1] > 0)


def test_a_piece_sounds_as_it_is_drawn():
    man = model("man", 0, (0, 0))
    tank = replace(man, sprites=(Sprite("rhino", 2),))
    pieces = titan("Titan", 0, (0, 0)), man, tank, replace(tank, stand="ring")
    assert list(map(gait_of, pieces)) == ["footfall", "march", "engine", "thrust"]


def test_a_guided_battle_ends_with_a_tune(heard):
    pupil = Pupil("fleet")
    pupil.obey_until(lambda: pupil.won)
    assert names(heard).count("victory") == 1
