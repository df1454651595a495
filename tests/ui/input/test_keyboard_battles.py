"""From the menu to the result, with key events alone."""

import re

import pygame
import pytest
from pygame import K_DELETE, K_DOWN, K_ESCAPE, K_RETURN, K_RIGHT, K_TAB, K_UP, KMOD_LSHIFT

from game import catalog
from game.engine.answers import Picks, Shares, Spot
from game.engine.components import Placement
from game.engine.decisions import Allocate, Choose, Option, Place, Refusal, Select
from game.ui.battle.bars import verdict
from game.ui.battle.board_tools import AimTool, GhostTool
from game.ui.battle.option_tools import ChooseTool
from tests.ui.conftest import HOT_SEAT
from tests.ui.player import Player


def keys(player, *codes, mod=0):
    for code in codes:
        player.press(code, mod)


def start(monkeypatch, scenario):
    monkeypatch.setattr(catalog, "new_seed", lambda: 4)
    player, chosen = Player(size=(640, 360)), catalog.load_setup(scenario).scenario
    while player.app.screen.focus.label != "New battle":
        keys(player, K_DOWN)
    keys(player, K_RETURN)
    picker = player.app.screen
    while picker.ruleset.id != chosen.ruleset:
        keys(player, K_RIGHT)
    while picker.setups[picker.index].scenario.id != scenario:
        keys(player, K_DOWN)
    player.press(K_RETURN, wait=False)
    player.skip()
    return player


def answer(player):
    """Take the first suggestion or target if it is allowed, and otherwise the first way out that is."""
    tool, before = player.control.tool, player.battle.answers
    player.press(pygame.K_n, wait=False)
    tool.refresh()
    if tool.draft is None or tool.refusal or tool.preview.warning:
        for option in tool.decision.exits:
            player.press(pygame.K_x, wait=False)
            if option.refusal is None:
                break
    player.press(K_RETURN, wait=False)
    if player.app.dialogs:
        keys(player, pygame.K_LEFT)
        player.press(K_RETURN, wait=False)
    assert player.battle.answers > before, (tool.decision.prompt, tool.refusal)
    player.skip()
    return type(tool)


@pytest.mark.parametrize("scenario", ["titans-duel", "epic-mirror", "siege-outpost", "fleet-patrol"])
def test_a_whole_battle(monkeypatch, scenario):
    player, tools = start(monkeypatch, scenario), set()
    while player.battle.decision:
        tools.add(answer(player))

    assert player.sees(verdict(player.battle.outcome.winner))
    scores = [words.split()[1] for words in player.words() if re.fullmatch(r"[\d,]+ (point|goal)s?", words)]
    assert [word.rstrip("s") for word in scores[-2:]] == ["goal" if scenario == "epic-mirror" else "point"] * 2
    assert {ChooseTool, AimTool} <= tools and any(issubclass(tool, GhostTool) for tool in tools)


def test_a_route_is_steered_through_a_waypoint_and_turned(moving):
    keys(moving, K_TAB, K_RIGHT, K_RIGHT, pygame.K_w, K_UP, pygame.K_w, K_UP, K_DELETE)
    keys(moving, K_RIGHT, mod=KMOD_LSHIFT)
    assert moving.control.tool.points == [(10, 18), (10.1, 17)]
    assert moving.sees("W: waypoint") and moving.layout_faults() == []
    piece, facing = moving.control.pieces_of(moving.control.subject)[0], moving.control.tool.ghosts()[0].facing

    keys(moving, pygame.K_e, K_RETURN)

    placed = moving.battle.world.get(piece, Placement)
    assert placed.at == pytest.approx((10.1, 17)) and placed.facing == pytest.approx((facing + 15) % 360, abs=0.1)


def test_a_held_arrow_keeps_steering(moving):
    keys(moving, K_TAB)
    moving.send(pygame.KEYDOWN, key=K_RIGHT, mod=0, unicode="")
    for _ in range(5):
        moving.app.frame(0.1)
    moving.send(pygame.KEYUP, key=K_RIGHT, mod=0)
    moving.wait()

    assert moving.control.tool.points[-1][0] > 11


def test_one_model_is_nudged_and_a_second_dial_is_set():
    player = Player(catalog.open_battle("siege-outpost", seed=1), HOT_SEAT)
    while not (getattr(player.battle.decision, "nudgeable", False) and len(player.battle.decision.dials) > 1):
        answer(player)
    tool = player.control.tool
    dial = tool.decision.dials[1]

    keys(player, pygame.K_d, pygame.K_2, pygame.K_n, pygame.K_m)
    first, *others = tool.ghosts()
    keys(player, K_RIGHT, mod=KMOD_LSHIFT)

    assert tool.settings == {dial.id: dial.options[1].id}
    assert tool.nudges == {first.piece: pytest.approx((first.at[0] + 0.1, first.at[1]))}
    assert [ghost.at for ghost in tool.ghosts()[1:]] == [ghost.at for ghost in others]


def test_the_arrows_aim_at_bare_ground(staged):
    given = []

    class Anywhere(Place):
        def candidates(self):
            return [Spot((5, 5)), Spot((9, 9))]

        def refuse(self, answer):
            return None

        def aim(self, cursor, piece, facing, settings):
            return Spot(cursor)

    def ask(world):
        given.append((yield from Anywhere(0, "aim", rule="toy.turns")))

    player = staged(ask)
    keys(player, K_RIGHT)
    x, y = player.control.tool.draft.at
    keys(player, K_RIGHT, K_RIGHT, K_UP)
    keys(player, K_DOWN, mod=KMOD_LSHIFT)
    keys(player, K_RETURN)

    assert given[0].at == pytest.approx((x + 2, y - 0.9))


OPTIONS = [Option(name, name.title()) for name in ("fore", "mid", "aft")]


@pytest.mark.parametrize(
    ("decision", "pressed", "expected"),
    [
        (Select(0, "pick", OPTIONS, 1, 2, rule="toy.turns"), "nnnw", Picks(("fore", "aft"))),
        (Allocate(0, "share", OPTIONS, 3, {}, rule="toy.turns"), "nnwwnw", Shares({"fore": 1, "mid": 1, "aft": 1})),
    ],
)
def test_selecting_and_sharing(staged, decision, pressed, expected):
    given = []

    def ask(world):
        given.append((yield from decision))

    player = staged(ask)
    keys(player, *map(ord, pressed), K_RETURN)

    assert given[0] == expected


@pytest.mark.parametrize("refusal", [None, Refusal("toy.turns", "One of them must go.")])
def test_the_prompt_offers_enter_only_for_a_button_that_works(staged, refusal):
    def ask(world):
        yield from Choose(0, "pick", OPTIONS, rule="toy.turns", exits=[Option("end", "Finish", refusal=refusal)])

    player = staged(ask)
    player.app.by_keys = True
    keys(player, pygame.K_f)

    assert player.sees("N: next choice") and player.sees("Enter: Finish") == (refusal is None)


def test_a_sheet_is_read_and_a_rule_is_opened(moving):
    read = set()
    for _ in range(8):
        keys(moving, pygame.K_i)
        read.add(moving.control.inspected)
    assert read == {piece.group for piece in moving.control.playback.scene.pieces}

    keys(moving, K_ESCAPE, pygame.K_F3)

    assert type(moving.app.top).__name__ == "RuleCard"
