import numpy as np
import pygame
import pytest
from msgspec.structs import replace

from game.engine.overlays import Ghost
from game.engine.views import Sprite
from game.ui import theme
from game.ui.board.cache import Pictures
from game.ui.board.renderer import art, portrait
from game.ui.board.tokens import token
from tests.ui.board.showcase import model, titan

TITAN = titan("Titan", 0, (20, 15), radius=5, label="")


def test_art_is_tinted_by_side():
    blue, orange = (
        pygame.transform.average_color(art("reaver-torso", 64, side), consider_alpha=True) for side in (0, 1)
    )
    assert blue[2] > orange[2] and orange[0] > blue[0]


@pytest.mark.parametrize(
    "state",
    [{"twist": 45}, {"facing": 90}, {"shields": (1, 1)}, {"shimmer": True}, {"scorch": 0.1}, {"burning": True}],
    ids=str,
)
def test_every_state_shows_on_the_piece(board, state):
    changed = board.changed(board.show(pieces=(TITAN,)), board.show(pieces=(replace(TITAN, **state),)))
    assert len(changed) > 100
    assert np.hypot(*(changed - TITAN.at).T).max() < 10


def test_shield_segments_go_dark_as_they_fall(board):
    shown = board.show(pieces=(replace(TITAN, shields=(1, 0)),))
    whole, fallen = board.at(shown, (20, 15 + 5.7)), board.at(shown, (20, 15 - 5.7))
    assert whole[2] > 220 and fallen[2] < 130


def test_the_facing_mark_turns_clockwise(board):
    bare = replace(TITAN, sprites=(), facing=90)
    shown = board.show(pieces=(bare,))
    assert board.at(shown, (20, 20.2))[2] > 200
    assert board.at(shown, (20, 9.7))[2] < 120


def test_the_sides_rims_differ_without_colour(board):
    def unevenness(side):
        shown = board.show(pieces=(replace(TITAN, sprites=(), side=side),))
        rim = [(20 + 4.89 * np.cos(angle), 15 + 4.89 * np.sin(angle)) for angle in np.linspace(0.5, 5.8, 200)]
        return np.std([board.at(shown, point).mean() for point in rim])

    assert unevenness(1) > 2 * unevenness(0)


@pytest.mark.parametrize("side", [0, 1])
def test_infantry_are_legible_on_the_largest_table(side):
    picture = token(model("man", side, (0, 0)), scale=7)
    assert picture.get_bounding_rect(128).width >= 10
    red, _, blue, _ = pygame.transform.average_color(picture, consider_alpha=True)
    assert (red > blue) == (theme.SIDES[side][0] > theme.SIDES[side][2])


def test_ready_hovered_and_selected_look_different(board):
    marks = [{}, *({mark: frozenset({"Titan"})} for mark in ("ready", "hovered", "selected"))]
    assert len({board.show(pieces=(TITAN,), **mark).tobytes() for mark in marks}) == 4


def test_a_ghost_lets_the_ground_show_through(new_board):
    seen = []
    for land in ("ash", "tundra"):
        board = new_board(land)
        changed = board.changed(
            board.show(pieces=(TITAN,)), shown := board.show(pieces=(TITAN,), overlays=(Ghost("Titan", (7, 8), 90),))
        )
        assert changed.mean(axis=0) == pytest.approx((7, 8), abs=0.5)
        seen.append(board.at(shown, (7, 8)).sum())
    assert seen[1] > seen[0] + 20


def test_a_portrait_faces_up_whatever_the_facing():
    picture = portrait(replace(TITAN, sprites=(), facing=200), 120)
    used = picture.get_bounding_rect(128)
    assert picture.size == (120, 120)
    assert used.top < 120 - used.bottom


def test_the_cache_forgets_what_was_used_longest_ago():
    pictures = Pictures(megapixels=0.025)
    for key in "abac":
        pictures.get(key, lambda: pygame.Surface((100, 100)))
    assert [key in pictures for key in "abc"] == [True, False, True]


def test_a_token_is_stretched_while_zooming_and_sharp_afterwards(new_board):
    used, fresh, piece = new_board(), new_board(), titan("Titan", 1, (20, 15), 33, "warlord", 2.9, label="")
    used.show(pieces=(piece,))
    for board in (used, fresh):
        board.camera.zoom_at((350, 270), 6)
    rough, sharp = used.frame(pieces=(piece,)), used.show(pieces=(piece,))
    assert (rough[330:370, 250:290] != sharp[330:370, 250:290]).any()
    assert (sharp == fresh.show(pieces=(piece,))).all()


@pytest.mark.parametrize("wreck", [False, True])
def test_the_stars_show_through_a_ships_base(new_board, wreck):
    board = new_board("space")
    ship = titan("", 0, (20, 15), radius=8, sprites=(Sprite("ship-cobra", 8),), wreck=wreck, stand="ring")
    empty, shown = board.show(), board.show(pieces=(ship,))
    for beside_the_hull in ((20, 10), (20, 20), (23, 18.5)):
        assert (board.at(shown, beside_the_hull) == board.at(empty, beside_the_hull)).all()
    assert board.at(shown, (20, 22.8)).sum() > board.at(empty, (20, 22.8)).sum() + 100


def test_a_distant_ship_is_drawn_larger_than_life_and_a_near_one_true():
    ship = replace(model("ship", 0, (0, 0)), sprites=(Sprite("ship-lunar", 1.5),), stand="ring")
    far, near = (token(ship, scale).get_bounding_rect(128).width / scale for scale in (14, 60))
    assert near == pytest.approx(2 * 0.9 * 1.5, rel=0.08)
    assert far > 1.3 * near
