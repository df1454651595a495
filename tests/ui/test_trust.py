"""A real game process that is killed, or whose disk fills."""

import subprocess
import sys

import pygame
import pytest

from tests.ui.player import Player

PLAYING = """
import sys
from game import catalog
from game.bots.players import decide
from tests.ui.player import Player

player = Player(catalog.open_battle("fleet-patrol", int(sys.argv[1])), ("human", "human"))
def play(answers):
    for _ in range(answers):
        player.control.session.answer(decide(player.battle, "baseline"))
    player.skip()
"""
UNTIL_KILLED = """
play(int(sys.argv[2]))
print(player.battle.digest(), flush=True)
sys.stdin.read()
"""
ON_A_FULL_DISK = """
import resource, signal
signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
play(3)
room = resource.getrlimit(resource.RLIMIT_FSIZE)
size = player.control.session._autosave.path.stat().st_size
resource.setrlimit(resource.RLIMIT_FSIZE, (size + 100, room[1]))
play(6)
assert player.sees("The autosave failed, and the battle goes on") and player.battle.answers == 9
resource.setrlimit(resource.RLIMIT_FSIZE, room)
play(int(sys.argv[2]))
print(player.battle.digest(), flush=True)
"""


@pytest.fixture
def launch(pytestconfig):
    def start(script, *arguments):
        command = [sys.executable, "-c", PLAYING + script, *map(str, arguments)]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        return subprocess.Popen(command, cwd=pytestconfig.rootpath, text=True, **pipes)

    return start


def continued():
    player = Player()
    player.click("Continue")
    return player.battle


def test_two_copies_are_killed_and_each_battle_is_there_at_its_last_decision(launch):
    with launch(UNTIL_KILLED, 1, 5) as first, launch(UNTIL_KILLED, 2, 12) as second:
        digests = {copy.stdout.readline().strip() for copy in (first, second)}
        first.kill()
        second.kill()
    assert len(digests) == 2
    found = set()
    for row in range(2):
        player = Player()
        player.click("Load")
        player.click("Watch", nth=row)
        found.add(player.battle.digest())
    assert found == digests
    assert continued().digest() in digests


@pytest.mark.skipif(sys.platform == "win32", reason="it fills the disk by a POSIX limit on file size")
@pytest.mark.parametrize(("answers_with_room_again", "resumes_at"), [(0, range(3, 9)), (1, [10])])
def test_a_disk_that_fills_in_mid_line_spoils_neither_the_battle_nor_its_autosave(
    launch, answers_with_room_again, resumes_at
):
    with launch(ON_A_FULL_DISK, 1, answers_with_room_again) as game:
        assert game.stdout.readline()
    assert continued().answers in resumes_at


@pytest.fixture
def blocked(home):
    """Each folder that a screen writes to is a file."""
    home.mkdir(parents=True, exist_ok=True)
    for folder in ("saves", "tables", "armies", "scenarios"):
        (home / folder).touch()
    return Player(size=(640, 360))


@pytest.mark.parametrize(
    "clicks",
    [
        ("Coverage table", "Save", "Save"),
        ("Armies", "New army"),
        ("Scenario editor", "Ashfall Crossing", "Save"),
    ],
)
def test_a_folder_that_cannot_be_written_is_named_and_the_screen_stays(blocked, clicks):
    for name in clicks[:-1]:
        blocked.click(name)
    screen = blocked.app.screen
    blocked.click(clicks[-1])
    assert blocked.sees("cannot be written") and blocked.app.screen is screen


def test_closing_on_a_draft_that_cannot_be_kept_warns_once(blocked):
    blocked.click("Scenario editor")
    blocked.click("Ashfall Crossing")
    blocked.press(pygame.K_g)
    blocked.send(pygame.QUIT)
    blocked.wait()
    assert blocked.app.running and blocked.sees("If you leave again, it is lost.")
    blocked.send(pygame.QUIT)
    assert not blocked.app.running
