"""Time the menu's first frame against importing its libraries, and measure a battle that waits for its player.

It opens real windows, so it needs a display; SDL_VIDEODRIVER=dummy does without one.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from statistics import median

from bench import positive

START_TARGET, IDLE_TARGET = 3, 0.05
LIBRARIES = "import pygame, shapely, numpy; print('ready', flush=True)"
MENU = """
import os, pygame
show = pygame.display.flip
def shown():
    show()
    print("ready", flush=True)
    os._exit(0)
pygame.display.flip = shown
from game.cli.main import main
main([])
"""
IDLE = """
import os, sys, time
from game.cli.main import main
from game.ui.app import App
frame, since = App.frame, []
def watched(app, dt):
    if not since and app.idle and app.now > 3:
        since.extend((time.perf_counter(), time.process_time()))
    if since and (waited := time.perf_counter() - since[0]) > float(sys.argv[2]):
        print((time.process_time() - since[1]) / waited, flush=True)
        os._exit(0)
    return frame(app, dt)
App.frame = watched
main(["play", sys.argv[1], "--players", "human,human", "--seed", "1"])
"""


def first_line(home: str, *arguments: str) -> tuple[str, float]:
    """What a Python program prints first, and how many seconds after it was started."""
    # An installed game has its bytecode, as its libraries do.
    usual = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    environment = usual | {"TITANFIELD_HOME": home, "PYGAME_HIDE_SUPPORT_PROMPT": "1"}
    started = time.perf_counter()
    with subprocess.Popen([sys.executable, "-c", *arguments], stdout=subprocess.PIPE, env=environment) as program:
        line = program.stdout.readline().decode()
        seconds = time.perf_counter() - started
    if not line:
        raise SystemExit("The game did not start.")
    return line, seconds


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenario", nargs="?", default="siege-fortress", help="to idle in (default: siege-fortress)")
    parser.add_argument("--repeats", type=positive, default=9, help="of each start (default: 9)")
    parser.add_argument("--seconds", type=positive, default=10, help="of idling (default: 10)")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        first_line(home, MENU)
        pairs = [[first_line(home, code)[1] for code in (LIBRARIES, MENU)] for _ in range(options.repeats)]
        idle = float(first_line(home, IDLE, options.scenario, str(options.seconds))[0])
    libraries, menu = map(median, zip(*pairs, strict=True))
    quick, quiet = menu <= START_TARGET * libraries, idle < IDLE_TARGET
    print(f"The libraries import in {libraries:.2f} s and the menu shows in {menu:.2f} s: {menu / libraries:.2f} times")
    print(f"  target {START_TARGET} {'met' if quick else 'MISSED'}")
    print(f"An idle battle uses {idle:.1%} of a core\n  target {IDLE_TARGET:.0%} {'met' if quiet else 'MISSED'}")
    return 0 if quick and quiet else 1


if __name__ == "__main__":
    raise SystemExit(main())
