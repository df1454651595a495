"""Time whole frames of the window at 1920x1080, in full-screen blits measured in the same run.

Each frame is one move of the mouse, and includes the rules' work, the board and every panel. The figures are process
time. Exits 1 if a budget is missed.
"""

import argparse
import cProfile
import math
import os
import pstats
import statistics
import sys
import time
from collections.abc import Callable
from tempfile import TemporaryDirectory

import pygame

from game import catalog
from game.bots.players import HUMAN, RANDOM, decide
from game.engine.components import Footprint, Placement, Terrain, pieces_of
from game.engine.decisions import Path, Place
from game.engine.world import World
from game.geometry.plane import Point, step
from game.ui.app import App
from game.ui.battle.screen import BattleScreen
from game.ui.table.screen import TableScreen

SCREEN = (1920, 1080)
FRAMES, BATCH, PASSES = 120, 24, 3
SEEDS_TRIED = 10
DRAG_BUDGET, BATTLE_BUDGET = 25, 15


def seconds(action: Callable[..., object], *arguments: object) -> float:
    start = time.process_time()
    action(*arguments)
    return time.process_time() - start


def typical(times: list[float]) -> float:
    """The median over the frames, each at its quickest pass: other programs only ever slow one down."""
    return statistics.median(min(times[number::FRAMES]) for number in range(FRAMES))


class Bench:
    def __init__(self, profiled: str) -> None:
        self.surface = pygame.display.set_mode(SCREEN)
        self.app = App()
        self.missed = False
        self._profiled = profiled

    def pixel(self, at: Point) -> tuple[int, int]:
        screen = self.app.screen
        assert isinstance(screen, BattleScreen | TableScreen)
        x, y = screen.viewer.camera.to_screen(at)
        return round(x), round(y)

    def settle(self) -> None:
        while not self.app.idle:
            self.app.frame(0.1)
        self.app.frame(1)

    def move(self, at: Point) -> None:
        self.app.handle(pygame.Event(pygame.MOUSEMOTION, pos=self.pixel(at)))
        self.app.frame(1 / 60)

    def button(self, kind: int, at: Point) -> None:
        self.move(at)
        self.app.handle(pygame.Event(kind, pos=self.pixel(at), button=pygame.BUTTON_LEFT))

    def press(self, key: int, mod: int = 0) -> None:
        self.app.handle(pygame.Event(pygame.KEYDOWN, key=key, mod=mod))
        self.app.handle(pygame.Event(pygame.KEYUP, key=key, mod=0))
        self.settle()

    def run(self, name: str, frame: Callable[[int], None], budget: int | None = None) -> None:
        """Frames and blits take turns in batches, so that both meet the same load from other programs."""
        self.settle()
        picture, frames, blits = self.surface.copy(), [], []
        for start in [*range(0, FRAMES, BATCH)] * PASSES:
            frames += [seconds(frame, number) for number in range(start, start + BATCH)]
            blits += [seconds(picture.blit, self.surface) for _ in range(BATCH)]
        if self.app.dialogs:
            raise SystemExit(f"{name}: the window met a fault")
        median, blit = typical(frames), typical(blits)
        over = budget is not None and median / blit > budget
        self.missed |= over
        times = f"{1000 * median:6.2f} ms{1000 * max(frames):7.1f} ms{1000 * blit:7.2f} ms"
        print(f"  {name:50}{times}{median / blit:7.1f}{budget or '':>8}{'  MISSED' if over else ''}")
        if self._profiled and self._profiled in name:
            with cProfile.Profile() as profile:
                for number in range(FRAMES):
                    frame(number)
            pstats.Stats(profile).sort_stats("cumulative").print_stats("game", 50)

    def drag(self, name: str, start: Placement, length: float, budget: int | None = None) -> None:
        """Along a curve ahead, so that no two frames are alike."""

        def spot(number: int) -> Point:
            return step(start.at, start.facing + 30 * math.sin(number / 20), length * (0.4 + 0.6 * number / FRAMES))

        self.button(pygame.MOUSEBUTTONDOWN, start.at)
        self.move(spot(-1))
        self.run(name, lambda number: self.move(spot(number)), budget)
        self.button(pygame.MOUSEBUTTONUP, spot(FRAMES))


def tallest(world: World) -> str:
    return max(world.having(Footprint, Placement), key=lambda piece: world.get(piece, Footprint).height)


def on_the_table(bench: Bench, scenario: str) -> None:
    table = catalog.open_table(scenario)
    world, far = table.world, table.setup.scenario.table.depth / 4
    start = world.get(tallest(world), Placement)
    bench.app.open_table(table)
    bench.settle()
    bench.drag("Table: dragging a Titan with its arcs", start, far, DRAG_BUDGET)
    bench.press(pygame.K_z, pygame.KMOD_CTRL)
    if features := [terrain for _, terrain in world.each(Terrain)]:
        block = max(features, key=lambda terrain: terrain.height)
        bench.drag("Table: dragging terrain through those arcs", Placement(block.shape.at), far)
    bench.press(pygame.K_c)
    bench.drag("Table: dragging it with the coverage map on too", start, far)


def in_a_battle(bench: Bench, scenario: str, kind: type[Path | Place]) -> Placement:
    """Play on to a move, or a shot, of a piece as tall as any. Gives its place."""
    for seed in range(SEEDS_TRIED):
        game = catalog.open_battle(scenario, seed)
        battle = game.battle
        while decision := battle.decision:
            world = battle.world
            aimed = not isinstance(decision, Place) or decision.mode == "target"
            if isinstance(decision, kind) and aimed and decision.subject and pieces_of(world, decision.subject):
                piece = pieces_of(world, decision.subject)[0]
                if world.get(piece, Footprint).height == world.get(tallest(world), Footprint).height:
                    bench.app.play(game, (HUMAN, HUMAN))
                    bench.settle()
                    return world.get(piece, Placement)
            battle.answer(decide(battle, RANDOM))
    raise SystemExit(f"No Titan comes to a {kind.__name__} decision in {scenario}.")


def measure(bench: Bench, scenario: str) -> None:
    on_the_table(bench, scenario)
    start = in_a_battle(bench, scenario, Path)
    screen = bench.app.screen
    assert isinstance(screen, BattleScreen)
    width, depth = screen.viewer.camera.table_size
    bench.drag("Battle: dragging a Titan's ghost with its arcs", start, depth / 8, DRAG_BUDGET)

    def wander(number: int) -> None:
        bench.move((width * (0.3 + 0.4 * number / FRAMES), depth * (0.5 + 0.3 * math.sin(number / 9))))

    bench.press(pygame.K_t)
    bench.run("Battle: ghost, reach and threat map; pointing", wander, BATTLE_BUDGET)
    in_a_battle(bench, scenario, Place)
    bench.press(pygame.K_t)
    bench.run("Battle: arcs and threat map; aiming", wander, BATTLE_BUDGET)

    def zoom(number: int) -> None:
        bench.app.handle(pygame.Event(pygame.MOUSEWHEEL, precise_x=0, precise_y=0.25 if number % 48 < 24 else -0.25))
        bench.app.frame(1 / 60)

    bench.run("Battle: arcs and threat map; zooming", zoom)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenarios", nargs="*", default=["titans-duel", "titans-host"], metavar="SCENARIO")
    parser.add_argument("--profile", default="", metavar="WORDS", help="also profile the rows that hold these words")
    arguments = parser.parse_args()
    os.environ["SDL_VIDEODRIVER"] = "dummy"
    pygame.display.init()
    with TemporaryDirectory() as home:
        os.environ["TITANFIELD_HOME"] = home  # the autosaves must not become the player's
        bench = Bench(arguments.profile)
        for scenario in arguments.scenarios:
            print(f"{scenario:52}{'median':>9}{'worst':>10}{'blit':>10}{'blits':>7}{'budget':>8}")
            measure(bench, scenario)
    return int(bench.missed)


if __name__ == "__main__":
    sys.exit(main())
