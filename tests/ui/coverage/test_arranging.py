import pygame
import pytest

from game import catalog
from game.catalog import Game
from game.engine.components import Placement, Terrain, side_of
from game.engine.world import World
from tests import toy
from tests.ui.player import Player


def near(point):
    return pytest.approx(point, abs=0.1)


def test_the_menu_leads_to_the_table_and_back_to_it_as_it_was_left(with_toy):
    player = Player()
    player.click("Coverage table")
    player.click("New")
    player.click(toy.TOY.title)
    player.click("An empty table")
    assert player.sees("There is no piece on the table yet")

    player.drag("Brute", (20, 20))
    player.click("Main menu")
    player.click("Coverage table")
    assert player.sees("Arcs of Brute")


def test_a_drag_moves_a_piece_and_is_one_step_of_undo(table):
    table.drag((8.5, 18), (14.5, 22))
    assert table.place("Anvil").at == near((14, 22))

    table.undo()
    assert table.place("Anvil").at == (8, 18)
    table.click("Redo")
    assert table.place("Anvil").at == near((14, 22))


def test_arcs_follow_a_piece_before_it_is_let_go(table):
    table.move(table.pixel_of((8, 18)))
    table.button(pygame.MOUSEBUTTONDOWN, table.pixel_of((8, 18)))
    table.hover((15, 25))

    ((zone, _),) = table.toolbox.active.fields.battery.firing
    assert zone.pivot == near((15, 25))


def test_a_piece_from_the_palette_takes_the_chosen_side(table):
    table.click("Orange")
    table.click("Scout")
    table.click((34, 30))

    assert table.place("Scout").at == near((34, 30))
    assert side_of(table.world, table.piece("Scout")) == 1


@pytest.mark.parametrize("back_out", [lambda it: it.press(pygame.K_ESCAPE), lambda it: it.hover("Start battle")])
def test_a_piece_that_is_not_put_down_leaves_no_trace(table, back_out):
    before = table.world.snapshot()
    table.click("Brute")
    table.hover((20, 20))
    assert table.sees("Arcs of Brute")

    back_out(table)
    assert table.world.snapshot() == before


def test_the_handle_the_keys_and_the_buttons_all_turn(table):
    table.click((8, 18))
    table.drag(table.grip("turn"), (8, 30))
    table.press(pygame.K_e)
    table.press(pygame.K_q, pygame.KMOD_LSHIFT)
    table.click("Facing: more")
    assert table.place("Anvil").facing == pytest.approx(90 + 15 - 1 + 15)


def test_terrain_is_placed_resized_raised_and_removed(table):
    table.click("Terrain")
    table.drag("Building", (14, 28))
    entity = table.app.screen.hand.selected
    height, slack = table.world.get(entity, Terrain).height, table.app.screen.gestures.slack
    table.drag(table.grip("size"), (14 + 5 + slack, 28 + 1 + slack))
    table.click("Height: more")

    terrain = table.world.get(entity, Terrain)
    assert terrain.shape.bounds() == near((9, 27, 19, 29))
    assert terrain.height == height + 0.5
    table.press(pygame.K_DELETE)
    assert not table.world.has(entity, Terrain)


def test_a_titan_twists_and_changes_weapons_and_sides(arranger):
    table = arranger("titans-duel")
    titan = table.toolbox.active.piece
    place = table.world.get(titan, Placement)
    table.click(place.at)
    table.drag(table.grip("twist"), tuple(pygame.Vector2(place.at) + pygame.Vector2(15, 0).rotate(place.facing + 30)))
    table.press(pygame.K_x)
    assert table.sees("45° right")
    assert table.world.get(titan, Placement) == place

    table.choose("Left arm", "Gatling blaster")
    assert table.sees("Gatling blaster (left arm)")
    table.click("Orange", nth=1)
    assert side_of(table.world, titan) == 1


def test_a_saved_table_opens_again(table):
    table.drag((8, 18), (15, 25))
    table.click("Save")
    table.name_it("Ambush")
    table.undo()
    table.click("Open")
    table.click("Ambush")
    assert table.place("Anvil").at == near((15, 25))


def test_closing_the_window_keeps_an_arranged_table(table, home):
    table.drag((8, 18), (15, 25))
    table.send(pygame.QUIT)

    kept = catalog.open_table(home / "tables" / "Last table.json")
    assert kept.world.snapshot() == table.world.snapshot()
    assert not table.app.running


def test_a_table_that_cannot_be_kept_says_so_and_then_lets_the_player_leave(table, home):
    home.mkdir(exist_ok=True)
    (home / "tables").touch()
    table.drag((8, 18), (15, 25))
    table.send(pygame.QUIT)
    table.wait()
    assert table.app.running and table.sees("cannot be written")

    table.send(pygame.QUIT)
    assert not table.app.running


def test_a_battle_starts_only_from_a_legal_table(table):
    table.drag((8, 18), (39, 18))
    table.click("Start battle")
    assert table.sees("Anvil overlaps Mangle")

    table.click("OK")
    table.undo()
    table.drag((8, 18), (15, 25))
    anvil = table.piece("Anvil")
    table.click("Start battle")
    table.click("Human", nth=1)
    table.click("Start")
    assert table.battle.world.get(anvil, Placement).at == near((15, 25))


def test_a_battle_opens_on_the_table_at_any_moment_and_is_untouched(with_toy):
    battle = toy.play(toy.battle(), answers=12)
    player, now = Player(Game(battle), ("human", "human")), battle.world.snapshot()
    player.click("Menu")
    player.click("Open on the coverage table")
    screen = player.app.screen
    assert screen.table.world.snapshot() == now

    player.click("Earlier")
    assert not player.sees(": Now")
    while screen.moments.index:
        player.press(pygame.K_PAGEUP)
    opening = World(battle.setup, battle.ruleset.opening(battle.setup).snapshot())
    assert screen.table.world.each(Placement) == opening.each(Placement)
    player.drag((8, 18), (15, 25))
    player.click("Back to battle")
    assert player.battle is battle and battle.world.snapshot() == now
