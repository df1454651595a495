"""Each kind of decision, answered with the mouse and the keys."""

import pygame
import pytest

from game.engine.answers import Pick, Picks, Route, Shares, Spot
from game.engine.components import Clock, Placement
from game.engine.decisions import Allocate, Choose, Dial, Option, Path, Place, Refusal, Select
from game.engine.overlays import Ghost
from game.engine.views import Preview
from game.geometry.plane import bearing
from tests.toy.decisions import Fire, Walk
from tests.toy.robots import Charged

ANVIL, SPROCKET, MANGLE = "robot.0.0", "robot.0.1", "robot.1.0"
A_PIXEL = 0.1


def near(point):
    return pytest.approx(point, abs=A_PIXEL)


def place(player, piece):
    return player.battle.world.get(piece, Placement)


def answers(player):
    return [player.battle.history.tape[moment].answer for moment in player.battle.history.moments()]


def asking(make):
    def procedure(world):
        yield from make(world)

    return procedure


def test_a_position_is_a_ghost_until_it_is_clicked(scrap):
    scrap.click((6, 6))
    scrap.press(pygame.K_e)
    assert not scrap.battle.world.has(SPROCKET, Placement)
    assert [view.at for view in scrap.control.tool.arrivals(scrap.battle.ruleset)] == [near((6, 6))]

    scrap.click((6, 6))

    assert place(scrap, SPROCKET).at == near((6, 6))
    assert place(scrap, SPROCKET).facing == 15


def test_a_refusal_is_said_and_drawn_and_opens_its_rule(scrap):
    scrap.click((20, 20))
    scrap.press(pygame.K_RETURN)

    assert scrap.battle.answers == 0
    assert scrap.sees("It must stand wholly in its zone.")
    assert "fault" in {getattr(overlay, "ink", "") for overlay in scrap.control.tool.overlays()}
    scrap.click("refusal")
    assert scrap.sees("toy.deploy")


def test_the_prompt_names_whoever_decides(scrap):
    assert scrap.sees("Blue: Deploy Sprocket")
    scrap.enact(Spot((6, 6)))
    assert scrap.sees("Orange: Deploy Rivet")


def test_one_drag_selects_a_piece_and_plots_its_move(moving):
    moving.drag(ANVIL, (14, 18))
    assert place(moving, ANVIL).at == (8, 18)

    moving.click("Move")

    assert place(moving, ANVIL).at == near((14, 18))


def test_waypoints_bend_the_route(moving):
    moving.click("Anvil")
    moving.shift_click((11, 18))
    moving.click((11, 22))
    moving.press(pygame.K_RETURN)

    first, second = answers(moving)[-1].points
    assert (first, second) == (near((11, 18)), near((11, 22)))


def test_the_handle_sets_the_final_facing(moving):
    moving.drag(ANVIL, (14, 18))
    moving.drag(moving.control.tool.handle()[1], (14, 28))
    moving.press(pygame.K_RETURN)

    assert place(moving, ANVIL).facing == pytest.approx(90, abs=1)
    assert place(moving, ANVIL).at == near((14, 18))


def test_turning_with_no_goal_turns_on_the_spot(moving):
    moving.click(ANVIL)
    moving.press(pygame.K_q)
    moving.press(pygame.K_q)
    moving.press(pygame.K_RETURN)

    assert place(moving, ANVIL) == Placement((8, 18), 330)


def test_switching_units_is_one_click_and_leaves_no_trace(moving):
    moving.click(ANVIL)
    moving.click(SPROCKET)

    assert moving.sees("Blue: Move Sprocket")
    assert answers(moving)[3:] == [Pick(SPROCKET)]


def test_escape_clears_the_ghost_then_backs_out_then_pauses(moving):
    moving.drag(ANVIL, (14, 18))
    moving.press(pygame.K_ESCAPE)
    assert moving.sees("Move Anvil") and moving.control.tool.draft is None
    moving.click((30, 30), button=pygame.BUTTON_RIGHT)
    assert moving.sees("Choose a robot to move")
    moving.press(pygame.K_ESCAPE)
    assert moving.sees("Paused")


def test_undo_takes_back_a_move_on_the_board_too(moving):
    moving.drag(ANVIL, (14, 18))
    moving.press(pygame.K_RETURN)
    moving.press(pygame.K_z, pygame.KMOD_LCTRL)

    shown = next(piece for piece in moving.control.playback.scene.pieces if piece.id == ANVIL)
    assert shown.at == place(moving, ANVIL).at == (8, 18)
    assert not moving.sees("Anvil walks")


def test_a_double_click_does_not_fall_through_to_the_end_of_the_phase(moving):
    moving.click(ANVIL)
    spot = moving.pixel_of("Stand still")
    for _ in range(2):
        moving.tap(spot)
        moving.app.frame(0.1)
    moving.wait()

    assert moving.battle.world.the(Clock).phase == "move"
    moving.tap(spot)
    assert moving.battle.world.the(Clock).phase == "fire"


def test_nor_does_a_double_enter(moving):
    moving.click(ANVIL)
    for _ in range(2):
        moving.press(pygame.K_RETURN, wait=False)
        moving.app.frame(0.1)

    assert moving.battle.world.the(Clock).phase == "move"


def test_a_key_that_ends_the_phase_never_skips_animation(moving):
    moving.drag(ANVIL, (14, 18))
    moving.press(pygame.K_RETURN, wait=False)
    moving.press(pygame.K_SPACE, wait=False)
    assert moving.control.playback.backlog

    moving.press(pygame.K_ESCAPE, wait=False)
    assert not moving.control.playback.backlog and not moving.app.dialogs


def test_the_picture_trails_the_engine_until_a_click_skips(moving):
    moving.drag(ANVIL, (14, 18))
    moving.press(pygame.K_RETURN, wait=False)
    moving.app.frame(0.1)
    assert 8 < moving.control.playback.moment.moved[0].at[0] < 13

    moving.click((30, 30), wait=False)

    assert moving.control.playback.world.snapshot() == moving.battle.world.snapshot()


@pytest.fixture
def firing(staged):
    def fire(world):
        world.set(MANGLE, Placement((30, 18), 180))
        world.set(ANVIL, Charged(1))
        yield from Fire(world, ANVIL)

    return staged(fire)


def test_a_shot_shows_its_modifiers_and_odds_before_the_click(firing):
    firing.hover(MANGLE)
    assert firing.sees("To hit") and firing.sees("50%")

    firing.press(pygame.K_2)
    assert firing.sees("3+") and firing.sees("67%")

    firing.click(MANGLE)
    assert answers(firing) == [Spot(piece=MANGLE, settings={"mode": "aimed"})]


def test_the_preview_waits_while_the_cursor_travels_to_a_modifier(firing):
    firing.hover(MANGLE)
    firing.hover((44, 10))
    firing.hover("inspector")
    firing.click("Base")

    assert firing.sees("toy.fire")


def test_the_arc_toggle_hides_the_arc(firing):
    guides = firing.control.tool.overlays()
    assert {overlay.ink for overlay in guides} == {"arc", "dead"}
    firing.press(pygame.K_a)
    assert firing.app.screen.viewer.visible(guides) == ()


def test_a_facing_follows_the_cursor_and_a_click_commits_it(staged):
    class Face(Place):
        mode = "facing"

        def aim(self, cursor, piece, facing, settings):
            return Spot(facing=round(bearing((8, 18), cursor)))

    player = staged(asking(lambda world: Face(0, "Face", rule="toy.move", subject=ANVIL)))
    player.click((8, 30))

    assert answers(player) == [Spot(facing=90)]


def test_ten_weapons_fit_and_tab_passes_over_a_refused_one(staged):
    guns = [Option(f"g{n}", f"Turbo-laser destructor {n}", '60", Strength 13, 30+5D6, 2" blast') for n in range(10)]
    guns[1] = Option("g1", "Melta", refusal=Refusal("toy.fire", "Its arm has been shot away."))
    player = staged(asking(lambda world: Place(0, "Fire", rule="toy.fire", dials=[Dial("gun", "Weapon", tuple(guns))])))
    assert player.layout_faults() == []

    player.press(pygame.K_TAB)
    assert player.control.tool.settings == {"gun": "g2"}
    player.press(pygame.K_0)
    player.press(pygame.K_2)
    assert player.control.tool.settings == {"gun": "g9"}
    assert player.spots("refusal")


def test_a_model_of_a_squad_can_be_nudged(staged):
    class March(Path):
        nudgeable = True

        def plot(self, waypoints, facing, settings):
            return Route(tuple(waypoints))

        def foresee(self, answer):
            x, y = answer.points[-1]
            spots = {ANVIL: (x, y), SPROCKET: (x, y + 6)} | answer.nudges
            return Preview(overlays=tuple(Ghost(piece, at, 0) for piece, at in spots.items()))

    player = staged(asking(lambda world: March(0, "March", rule="toy.move", subject=ANVIL)))
    player.click((16, 16))
    player.drag((16, 22), (14, 26))
    player.press(pygame.K_RETURN)

    assert answers(player)[0].nudges == {SPROCKET: near((14, 26))}


def test_a_selection_starts_from_the_default_and_a_click_swaps_it(staged):
    options = [Option(ANVIL, "First", pieces=(ANVIL,)), Option(MANGLE, "Second", pieces=(MANGLE,))]
    player = staged(asking(lambda world: Select(0, "Remove one", options, 1, 1, rule="toy.mend")))
    player.press(pygame.K_RETURN)
    player.click(MANGLE)
    player.click("Confirm")

    assert answers(player) == [Picks((ANVIL,)), Picks((MANGLE,))]


def test_steppers_share_out_a_total(staged):
    options = [Option("a", "Shields"), Option("b", "Guns")]
    player = staged(asking(lambda world: Allocate(0, "Share", options, 3, {}, rule="toy.power")))
    player.click("+", nth=1)
    player.click("\N{EN DASH}")
    assert player.sees("The shares must add up to 3.")
    player.click("+", nth=1)
    player.press(pygame.K_RETURN)

    assert answers(player) == [Shares({"a": 1, "b": 2})]


def test_a_greyed_piece_explains_itself(staged):
    stuck = Option(ANVIL, "Anvil", pieces=(ANVIL,), refusal=Refusal("toy.move", "Its legs are gone."))
    options = [stuck, Option("a", "Wait"), Option("b", "Shout")]
    player = staged(asking(lambda world: Choose(0, "Choose", options, rule="toy.move")))
    player.click(ANVIL)

    assert player.sees("Its legs are gone.")
    assert answers(player) == []


def test_only_a_warning_asks_first(staged):
    options = [Option("safe", "Stay"), Option("rash", "Twist", warning="It will topple.")]
    player = staged(asking(lambda world: Choose(0, "Choose", options, rule="toy.move")))
    player.click("Stay")
    player.click("Twist")
    assert player.sees("It will topple.")
    player.press(pygame.K_ESCAPE)
    assert answers(player) == [Pick("safe")]

    player.click("Twist")
    player.click("Do it anyway")
    assert answers(player) == [Pick("safe"), Pick("rash")]


def test_a_standing_answer_holds_until_it_is_cleared(staged):
    def parry_and_move(world):
        yield from Choose(0, "Parry?", [Option("yes", "Parry"), Option("no", "Take it")], "parry", rule="toy.move")
        yield from Walk(world, ANVIL)

    player = staged(parry_and_move)
    player.click("Always answer this way")
    player.click("Take it")
    player.click("Stand still")
    assert answers(player) == [Pick("no"), Pick("stay"), Pick("no")]

    player.click("Menu")
    player.click("Clear standing answers (1)")
    player.click("Stand still")
    assert player.sees("Blue: Parry?")
