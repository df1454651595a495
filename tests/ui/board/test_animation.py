from typing import get_args

import pytest
import shapely
from msgspec.structs import replace

from game.engine.events import Cue, Effect, Fall
from game.engine.views import Sprite
from game.geometry.plane import turn
from game.geometry.templates import Template
from game.ui.board.animation import Animation
from tests.ui.board.showcase import titan

TITAN = titan("Titan", 0, (10, 10), label="")
WALK = Cue("glide", ((10, 10), (20, 10), (20, 20)), piece="Titan")
BURSTS = [effect for effect in get_args(Effect) if effect != "glide"]


def test_a_glide_follows_its_path_and_turns_with_it():
    start, early, middle, end = (Animation([WALK], [TITAN], 0).at(share).moved[0] for share in (0, 0.3, 0.5, 1))
    assert (start.at, start.facing) == ((10, 10), 0)
    assert early.at[1] == 10 and early.facing == 0
    assert middle.at == pytest.approx((20, 10)) and middle.facing == pytest.approx(45)
    assert end.at == pytest.approx((20, 20)) and end.facing == pytest.approx(90)


def test_a_glide_ends_on_the_true_facing():
    after = replace(TITAN, at=(20, 20), facing=135)
    assert Animation([WALK], [TITAN], 0, [after]).at(1).moved[0].facing == pytest.approx(135)


def test_a_one_point_path_turns_on_the_spot_the_short_way():
    cue, after = Cue("glide", ((10, 10),), piece="Titan"), replace(TITAN, facing=300, twist=40)
    half = Animation([cue], [TITAN], 0, [after]).at(0.5).moved[0]
    assert (half.at, turn(0, half.facing), half.twist) == ((10, 10), -30, 20)


def test_a_piece_that_backs_away_keeps_its_facing():
    cue, after = Cue("glide", ((10, 10), (4, 10)), piece="Titan"), replace(TITAN, at=(4, 10))
    assert Animation([cue], [TITAN], 0, [after]).at(0.5).moved[0].facing == 0


def test_a_gliding_piece_is_drawn_only_where_it_now_is(board):
    moment = Animation([WALK], [TITAN], 0).at(1)
    assert (board.show(pieces=(TITAN,), animation=moment) == board.show(pieces=moment.moved)).all()


def test_an_event_without_cues_takes_no_time():
    assert Animation([], [TITAN], 0).duration == 0


@pytest.mark.parametrize("effect", BURSTS)
def test_every_effect_draws_near_its_points_can_be_scrubbed_and_ends(board, effect):
    points = Template("", 2, 9).laid((12, 12), 20).corners if effect == "flame" else ((12, 12), (28, 18))
    animation, bare = Animation([Cue(effect, points, 2)], [], 1), board.show()
    early, late, again, over = (board.show(animation=animation.at(share)) for share in (0.3, 0.7, 0.3, 1))
    changed = board.changed(bare, early)
    assert len(changed) > 100
    assert shapely.contains_xy(shapely.LineString(points).buffer(6), changed).all()
    assert (early != late).any() and (early == again).all() and (over == bare).all()


@pytest.mark.parametrize("effect", BURSTS)
def test_an_effect_of_one_point_and_no_size_still_shows(board, effect):
    animation, bare = Animation([Cue(effect, ((20, 15),)), Cue(effect, ((-300, 900),), 40)], [], 0), board.show()
    shown = [len(board.changed(bare, board.show(animation=animation.at(share)))) for share in (0, 0.01, 0.4, 0.99)]
    assert shown[2] > 0


def test_no_two_effects_look_alike(board):
    frames = (Animation([Cue(effect, ((12, 12), (28, 18)), 2)], [], 1).at(0.4) for effect in BURSTS)
    assert len({board.show(animation=frame).tobytes() for frame in frames}) == len(BURSTS)


@pytest.mark.parametrize("effect", [*get_args(Fall), "explode"])
def test_a_piece_shows_until_its_end_hides_it_and_leaves_its_wreck(board, effect):
    wreck = replace(TITAN, wreck=True, sprites=(Sprite("wreck-titan", 3),))
    animation = Animation([Cue(effect, (TITAN.at,), 3, "Titan")], [TITAN], 0, [wreck])
    first, last = (board.show(pieces=(TITAN,), animation=animation.at(share)) for share in (0, 1))
    assert animation.at(0).moved == () and len(board.changed(board.show(), first)) > 2000
    assert (last == board.show(pieces=(wreck,))).all()


@pytest.mark.parametrize("effect", get_args(Fall))
@pytest.mark.parametrize("sprites", [(), TITAN.sprites[:1], TITAN.sprites])
def test_anything_can_fall_and_be_scrubbed(board, effect, sprites):
    animation = Animation([Cue(effect, (TITAN.at,), 3, "Titan")], [replace(TITAN, sprites=sprites)], 0)
    early, late, again = (board.frame(animation=animation.at(share)) for share in (0.2, 0.7, 0.2))
    assert (early != late).any() and (early == again).all()
