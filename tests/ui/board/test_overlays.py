from itertools import combinations
from random import Random
from typing import get_args

import numpy as np
import pygame
import pytest
import shapely
from msgspec.structs import replace

from game.engine.components import Footprint, Objective
from game.engine.overlays import Area, Ink, Outline, Tag, Trail
from game.geometry.shapes import Shape
from game.ui.board import labels
from game.ui.board.heat import Heat
from game.ui.board.renderer import Scene
from game.ui.board.strokes import stroke
from game.ui.board.wash import Coat, wash
from tests.ui.board import showcase

FRAME = shapely.box(5, 5, 30, 25).difference(shapely.box(12, 10, 22, 20))


@pytest.mark.parametrize("ink", get_args(Ink))
def test_every_ink_draws_every_mark_where_it_belongs(board, ink):
    bare, disc = board.show(), Shape((20, 15), 4)
    for mark, where in (
        (Area(ink, FRAME), FRAME),
        (Outline(ink, disc), disc.polygon),
        (Trail(ink, ((3, 3), (20, 9), (21, 25))), shapely.LineString([(3, 3), (20, 9), (21, 25)])),
        (Tag(ink, (20, 15), "Here"), shapely.box(18, 14, 22, 16)),
    ):
        changed = board.changed(bare, board.show(overlays=(mark,)))
        assert len(changed) > 200
        assert shapely.contains_xy(where.buffer(0.5), changed).all()


def test_an_area_tints_the_ground_but_not_its_hole(board):
    bare, shown = board.show(), board.show(overlays=(Area("arc", FRAME),))
    expected = board.at(bare, (8, 15)) + (np.array((255, 204, 96)) - board.at(bare, (8, 15))) * 44 / 255
    assert board.at(shown, (8, 15)) == pytest.approx(expected, abs=2)
    assert (board.at(shown, (17, 15)) == board.at(bare, (17, 15))).all()


def test_ground_is_dead_only_where_no_arc_reaches(board):
    overlays = Area("arc", FRAME), Area("dead", shapely.box(2, 2, 35, 28)), Area("arc", shapely.box(18, 12, 28, 18))
    gain = (board.show(overlays=overlays) - board.show()).sum(axis=2)
    hidden, through_the_hole, one_arc, two_arcs = (board.at(gain, (x, 15)) for x in (14, 20, 8, 25))
    assert hidden < 0 < min(through_the_hole, one_arc)
    assert two_arcs > one_arc


def test_dead_ground_is_hatched(board):
    bare, shown = board.show(), board.show(overlays=(Area("dead", shapely.box(2, 2, 38, 28)),))
    dark = shown[..., 0] / bare[..., 0].clip(1) < 0.55
    assert 0.15 < dark[100:500, 100:400].mean() < 0.45
    assert (dark[100:500, 100:400] == dark[101:501, 99:399]).mean() > 0.99


def test_marks_stop_at_the_tables_edge_and_nothing_leaves_the_viewport(board):
    overlays = Area("threat", shapely.box(-500, -500, 500, 500)), Trail("sight", ((-90, -80), (200, 190)))
    changed = board.changed(board.show(), shown := board.show(overlays=overlays))
    assert (changed > 0).all() and (changed < (40.1, 30.1)).all()
    outside = (shown == board.OUTSIDE).all(axis=2)
    assert outside.sum() == 700 * 540 - 640 * 500


def test_empty_and_flat_marks_draw_nothing(board):
    flat = (
        shapely.Polygon(),
        shapely.GeometryCollection(),
        shapely.LineString([(1, 1), (9, 9)]),
        shapely.box(1, 1, 1, 9),
    )
    overlays = (*(Area("arc", geometry) for geometry in flat), Trail("route", ()), Outline("hit", Shape((-90, 5), 1)))
    assert (board.show() == board.show(overlays=overlays)).all()


@pytest.mark.parametrize("seed", range(12))
def test_a_wash_covers_the_pixels_whose_centres_shapely_finds_inside(seed):
    chance = Random(seed)

    def disc():
        return shapely.Point(chance.uniform(-20, 220), chance.uniform(-20, 320)).buffer(chance.uniform(5, 90), 3)

    areas = [disc().union(disc()).difference(disc().buffer(-30).union(disc().boundary.buffer(3))) for _ in range(4)]
    parts = [part if seed % 2 else part.reverse() for part in shapely.get_parts(areas)]
    surface = pygame.Surface((200, 300), depth=32)
    polygons = [[shapely.get_coordinates(ring) for ring in shapely.get_rings(part)] for part in parts]
    wash(surface, [Coat(polygons, (255, 255, 255, 80))])
    inside = shapely.contains_xy(shapely.union_all(areas), *(np.indices((200, 300)) + 0.5))
    assert ((pygame.surfarray.array_red(surface) > 0) == inside).all()


@pytest.mark.parametrize("end", [(150, 20), (150, 90), (60, 140), (20, 150)])
@pytest.mark.parametrize(("width", "dash", "share"), [(1, None, 1), (3.5, None, 1), (2, (6, 4), 0.6)])
def test_a_stroke_lays_down_its_own_area_of_ink(end, width, dash, share):
    surface = pygame.Surface((170, 170), depth=32)
    stroke(surface, [np.array([(20.0, 20.0), end])], (255, 0, 0), width, dash)
    line, red = shapely.LineString([(20, 20), end]), pygame.surfarray.array_red(surface)
    assert red.sum() / 255 == pytest.approx(line.length * width * share, rel=0.1 if dash else 0.03)
    assert shapely.contains_xy(line.buffer(width / 2 + 1), np.argwhere(red) + 0.5).all()


def test_a_shallow_display_gets_the_same_picture(new_board):
    deep, shallow = new_board(), new_board()
    shallow.surface = pygame.Surface(deep.surface.size, depth=24)
    shallow.surface.fill(deep.OUTSIDE)
    overlays = showcase.aim((5, 5), (20, 15))
    assert (deep.show(overlays=overlays) == shallow.show(overlays=overlays)).all()


def test_pills_stay_in_view_and_apart(board):
    crowd = [showcase.titan(f"Titan {n}", n % 2, (1 + n / 2, 29), badges=("Limping",)) for n in range(5)]
    tags = [Tag("sight", at, "A few words") for at in [(20, 15)] * 6 + [(-40, 90), (500, 3)]]
    placed = labels.place_tags(board.camera, tags, 1, labels.place_names(board.camera, crowd, (), 1, []))
    rects = [rect for _, rect in placed if rect]
    assert len(rects) == 18
    assert all(board.camera.viewport.contains(rect) for rect in rects)
    assert not any(a.colliderect(b) for a, b in combinations(rects, 2))


def test_pills_hide_no_piece_in_a_crowd(board):
    places = [(20 + 2.2 * x, 15 + 2.2 * y) for x in (-1, 0, 1) for y in (-1, 0, 1)]
    crowd = [showcase.titan(f"Titan {n}", 0, at, radius=1, badges=("Slow", "Hot")) for n, at in enumerate(places)]
    bodies = labels.bodies_of(board.camera, crowd)
    placed = labels.place_names(board.camera, crowd, (), 1, [], bodies)
    placed = labels.place_tags(board.camera, [Tag("sight", (20, 15), "Hidden")], 1, placed, None, bodies)
    pills = [rect for _, rect in placed if rect]
    assert len(pills) == 19 < len(placed)  # the rest are threads
    assert not any(pill.collidepoint(body.center) for pill in pills for body in bodies)


def test_arcs_leave_a_heat_map_its_colours_and_are_edged_in_dark_and_light(board):
    heat = Heat(np.ones((30, 40)), 1, "enemy", (1,))
    bare = board.show(heats=(heat,))
    shown = board.show(
        heats=(heat,), overlays=(Area("arc", shapely.box(10, 10, 30, 20)), Area("dead", shapely.box(15, 13, 25, 17)))
    )
    assert (board.at(shown, (20, 15)) == board.at(bare, (20, 15))).all()
    across = [board.at(shown, (20, 10 + pixels / board.camera.scale)).mean() for pixels in range(-3, 4)]
    assert max(across) - min(across) > 130


def test_a_tag_keeps_off_a_ghost(board):
    ghost = showcase.titan("Ghost", 0, (20, 15))
    ((_, rect),) = labels.place_tags(board.camera, [Tag("route", (20, 15), "A few words")], 1, [], ghost)
    assert not rect.collidepoint(board.camera.to_screen((20, 15)))


def test_a_squad_shows_its_badge_once(board):
    squad = showcase.squad("First", 0, (20, 15), "marine", badges=("Broken",))
    assert len(labels.place_names(board.camera, squad, (), 1, [])) == 1


@pytest.mark.parametrize("facing", [0, 90])
def test_a_walls_badge_stays_beside_it(board, facing):
    wall = replace(showcase.titan("", 1, (20, 15)), footprint=Footprint(14, 4, 2), facing=facing, badges=("1 of 4",))
    ((_, rect),) = labels.place_names(board.camera, [wall], (), 1, [])
    assert board.camera.to_table(rect.midbottom) == pytest.approx((20, 15), abs=1.5)


def test_the_scale_bar_steps_aside_for_a_piece(board):
    ((_, usual),) = labels.scale_bar(board.camera, "in", 1)
    piece = pygame.Rect(usual.center, (10, 10))
    ((_, moved),) = labels.scale_bar(board.camera, "in", 1, [piece])
    assert moved.bottom == usual.bottom and 0 <= piece.left - moved.right < usual.height


def test_an_objective_takes_its_holders_colour(board):
    blue, orange = (
        board.at(board.show(objectives=(Objective("Relay", Shape((20, 15), 6), side),)), (20, 11)) for side in (0, 1)
    )
    assert blue[2] > orange[2] and orange[0] > blue[0]


def test_kept_layers_never_change_the_picture(new_board):
    used, chance = new_board(), Random(1)
    pieces = showcase.titan("A", 0, (10, 10)), showcase.titan("B", 1, (28, 18))
    choices = {
        "pieces": [pieces, pieces[:1], (pieces[0], replace(pieces[1], at=(25, 9)))],
        "overlays": [(), showcase.aim((10, 10), (20, 20)), showcase.drag(pieces[0], (15, 20), 30)],
        "selected": [frozenset(), frozenset("A")],
        "hovered": [frozenset(), frozenset("A"), frozenset("B")],
        "ready": [frozenset(), frozenset("AB")],
    }
    scene = Scene(pieces=pieces)
    for _ in range(20):
        field = chance.choice(list(choices))
        scene = replace(scene, **{field: chance.choice(choices[field])})
        shown = [used.show(scene) for _ in range(chance.randint(1, 3))][-1]
        assert (shown == new_board().show(scene)).all()
