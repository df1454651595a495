"""Time the board at 1920x1080, in full-screen blits measured in the same run: `python tools/benchmark_frames.py`.

The overlays' geometry is worked out beforehand, so this is the cost of drawing alone. Exits 1 if a budget is missed.
"""

import statistics
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import pygame
from msgspec.structs import replace

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from game.engine.events import Cue
from game.engine.overlays import Area
from game.geometry.shapes import Shape
from game.ui.board.animation import Animation
from game.ui.board.camera import Camera
from game.ui.board.renderer import BoardRenderer, Scene
from tests.ui.board import showcase

SCREEN = (1920, 1080)
FRAMES = 120
BATCH = 24


def seconds(action: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    action(*arguments)
    return time.perf_counter() - start


def quietest(times: Sequence[float]) -> float:
    """The median of the batch that other programs disturbed least."""
    return min(statistics.median(times[start : start + BATCH]) for start in range(0, len(times), BATCH))


class Bench:
    def __init__(self) -> None:
        self.screen = pygame.Surface(SCREEN, depth=32)
        self.camera = Camera(showcase.SIZE, self.screen.get_rect())
        self.missed = False
        start = time.perf_counter()
        self.renderer = BoardRenderer(showcase.bare_setup(), "in")
        self.renderer.draw(self.screen, self.camera, showcase.scene())
        print(f"First frame, with nothing cached: {1000 * (time.perf_counter() - start):.0f} ms")
        print(f"{'':46}{'median':>9}{'worst':>10}{'blit':>10}{'blits':>7}{'budget':>8}")
        self.picture = self.screen.copy()

    def run(
        self, name: str, scenes: Sequence[Scene], budget: int | None = None, move: Callable[[int], None] | None = None
    ) -> None:
        self.renderer.draw(self.screen, self.camera, scenes[-1])
        frames = []
        for number, scene in enumerate(scenes):
            if move:
                move(number)
            frames.append(seconds(self.renderer.draw, self.screen, self.camera, scene))
        # Back to back, so that the yardstick is a blit at its quickest.
        blits = [seconds(self.screen.blit, self.picture, (0, 0)) for _ in scenes]
        frame, blit = quietest(frames), quietest(blits)
        over = budget is not None and frame / blit > budget
        self.missed |= over
        times = f"{1000 * frame:6.2f} ms{1000 * max(frames):7.1f} ms{1000 * blit:7.2f} ms"
        print(f"{name:46}{times}{frame / blit:7.1f}{budget or '':>8}{'  MISSED' if over else ''}")


def run_table(bench: Bench, scene: Scene) -> None:
    camera, steps, models = bench.camera, range(FRAMES), f"{len(scene.pieces)} models"
    titan = next(piece for piece in scene.pieces if piece.id == "Iron Psalm")
    arc = showcase.arc(titan.at, 0)
    aiming = [replace(scene, overlays=arc + showcase.aim(titan.at, (70 + n / 10, 32), scene.pieces)) for n in steps]
    reach = Area("reach", Shape(titan.at, 18).polygon)
    dragging = [replace(scene, overlays=(reach, *showcase.drag(titan, (26 + n / 20, 30), n - 60))) for n in steps]
    switching = [replace(aiming[n], overlays=showcase.arc(titan.at, n / 10) + aiming[n].overlays[2:]) for n in steps]
    cues = Cue("glide", (titan.at, (30, 31), (36, 40)), piece=titan.id), Cue("explode", ((72, 26),), 5)
    animation = Animation(cues, scene.pieces, 0)
    camera.fit()
    bench.run(f"{models}: arc and template, at rest", [aiming[0]] * FRAMES, 15)
    bench.run(f"{models}: template follows the pointer", aiming, 15)
    bench.run(f"{models}: arc and template both change", switching)
    bench.run(f"{models}: dragging a Titan with four arcs", dragging, 25)
    bench.run(
        f"{models}: a glide and an explosion", [replace(scene, animation=animation.at(n / FRAMES)) for n in steps]
    )
    bench.run(f"{models}: zooming in", [aiming[0]] * 24, move=lambda _: camera.zoom_at((900, 500), 0.25))
    bench.run(f"{models}: panning, zoomed in", [aiming[0]] * FRAMES, move=lambda _: camera.pan(-14, -4))
    camera.reveal((28, 33))
    walk = [replace(scene, animation=animation.at(n / FRAMES)) for n in steps]
    bench.run(f"{models}: a glide, zoomed in", walk)


def main() -> int:
    bench = Bench()
    run_table(bench, showcase.scene())
    run_table(bench, showcase.scene(extra_squads=32))
    return int(bench.missed)


if __name__ == "__main__":
    sys.exit(main())
