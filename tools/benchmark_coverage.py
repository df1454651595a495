"""Time the coverage table's analyses, and check them against slower, independent methods.

Run it with .venv's Python. Times are of the processor, not the clock. It exits 1 if an agreement check fails.
"""

import argparse
import math
import platform
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
import shapely
from icepool import d6

sys.path.insert(0, str(Path(__file__).parent.parent))

from game import catalog, coverage
from game.coverage import FreeTable, finish
from game.dice.odds import VOLLEY_SAMPLES, sampled
from game.engine.hooks.coverage import Aim, Gun
from game.geometry.grids import Floats, Grid
from game.geometry.plane import TOLERANCE
from game.ui.board.fields import Battery
from tests.coverage.scenes import TITANS, bare, gun_on
from tests.coverage.shots import blast_scene, fire_for_real

HEIGHT = 1.3
SHOTS = 100_000


def timed(work: Callable[[], Any], repeats: int = 1) -> tuple[float, Any]:
    """The median time, and the result."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        result = work()
        times.append(time.process_time() - start)
    return median(times), result


def stepped(work: Iterator[Any]) -> tuple[float, float, float]:
    """The time to the first result and to the last, and the longest slice."""
    start = last = time.process_time()
    first, longest = 0.0, 0.0
    for result in work:
        now = time.process_time()
        first, longest, last = first or (now - start) * (result is not None), max(longest, now - last), now
    return first, last - start, longest


def by_rays(table: FreeTable, gun: Gun, xs: Floats, ys: Floats) -> Any:
    """A shapely line from the gun to each cell in arc and range, cut to the part that is lower than each obstacle."""
    zone, cells = gun.zone, shapely.points(xs, ys)
    off = (np.degrees(np.arctan2(ys - zone.pivot[1], xs - zone.pivot[0])) - zone.facing + 180) % 360 - 180
    ranges = np.hypot(xs - zone.base.at[0], ys - zone.base.at[1]) - zone.base.radius
    seen = (abs(off) <= zone.width / 2 + TOLERANCE) & (ranges <= zone.long + TOLERANCE)
    for obstacle in TITANS.coverage.obstacles(table.world, gun.piece):
        outline = obstacle.shape.polygon
        if obstacle.height > HEIGHT and not outline.intersects(shapely.Point(zone.pivot)):
            shapely.prepare(outline)
            ends = np.column_stack((xs[seen], ys[seen]))
            low = max(0, (zone.height - obstacle.height) / (zone.height - HEIGHT))
            rays = shapely.linestrings(np.stack((zone.pivot + low * (ends - zone.pivot), ends), axis=1))
            seen[seen] = ~shapely.intersects(outline, rays) | shapely.intersects(outline, cells[seen])
    return seen


def forty_weapons() -> bool:
    table = FreeTable.from_setup(TITANS, catalog.load_setup("titans-host"))
    width, depth = table.setup.scenario.table.size
    firers = [table.place("warlord", 0, (12 + 12 * (n % 2), depth * (n + 1) / 9), 8 * (4 - n)) for n in range(8)]
    guns = [gun for piece in firers for gun in TITANS.coverage.guns(table.world, piece)]
    _, xs, ys = Grid.over((width, depth), 0.5).around((0, 0), width + depth)
    ours, heat = timed(lambda: finish(coverage.weapons_map(TITANS, table.world, 0, HEIGHT, pieces=firers)), 5)
    theirs, counts = timed(lambda: sum(by_rays(table, gun, xs, ys).astype(int) for gun in guns))
    same, blocks = (heat.values == counts).mean(), len(TITANS.coverage.obstacles(table.world, firers[0]))
    print(f"Map of {len(guns)} weapons, {xs.size:,} half-inch cells, {blocks} obstacles: {ours:.3f} s")
    print(f"  a shapely ray per cell, in array calls: {theirs:.2f} s, {theirs / ours:.0f} times as long")
    print(f"  cells the same: {same:.3%}")
    return bool(same >= 0.999)


def whole_volley() -> bool:
    worst = 0.0
    for stock in ("warlord", "reaver", "great-gargant"):
        table = bare()
        firer, target = table.place("warlord", 0, (20, 36)), table.place(stock, 1, (50, 36), 180)
        runs = [stepped(coverage.volley_odds(TITANS, table.world, firer, Aim(target))) for _ in range(3)]
        first, final, longest = map(median, zip(*runs, strict=True))
        attack = TITANS.coverage.attack(table.world, TITANS.coverage.volley(table.world, firer, target), Aim(target))
        steps, bars = [shot.fire for shot in attack.shots], range(len(attack.outcomes))
        charts = []
        for seed in range(20):
            odds = sampled(attack.start, steps, VOLLEY_SAMPLES, seed)
            stages = [odds.of(attack.outcome, stage) for stage in range(len(steps))]
            charts.append([stage.get(bar, 0) for stage in stages for bar in bars])
        error = 1.96 * np.std(charts, axis=0, ddof=1).max()
        worst = max(worst, error)
        print(f"A Warlord's {len(steps)} guns at a {stock}: first odds {first:.3f} s, final {final:.2f} s,", end=" ")
        print(f"longest slice {longest * 1000:.0f} ms; worst bar within {error * 100:.2f} points, 19 times in 20")
    return worst <= 0.0125


def against_icepool() -> bool:
    table = bare()
    firer, target = table.place("warlord", 0, (20, 36)), table.place("warlord", 1, (55, 36), 180)
    guns = [gun_on(table, firer, "right-arm")]
    odds = finish(coverage.volley_odds(TITANS, table.world, firer, Aim(target), guns))
    # BS 4 hits a large target on 2+, and Strength 13 wounds Toughness 11 on 2+. Each shield holds 15 points.
    down = ((d6 >= 2) & (d6 >= 2)).if_else(30 + 5 @ d6, 0) // 15
    miss = max(abs(odds.stages[0].shields_down[count] - float(down.probability(count))) for count in down)
    print(f"Exact odds against icepool: largest difference {miss:.1e}")
    return odds.exact and miss < 1e-9


def against_shots() -> bool:
    table, gun, target = blast_scene()
    found = finish(coverage.scatter(TITANS, table.world, gun, Aim(target)))
    hits, events, landings = fire_for_real(table, gun, target, SHOTS)
    pairs = [(found.hits.get(piece, 0), hits[piece]) for piece in found.hits.keys() | hits.keys()]
    pairs += [(chance, events[event]) for event, chance in found.events.items()]
    grid, landed = found.density.grid, found.density.grid.zeros()
    for index in filter(None, map(grid.index, landings)):
        landed[index] += 1
    blocks = (it.reshape(grid.rows // 16, 16, -1, 16).sum(axis=(1, 3)).ravel() for it in (found.density.values, landed))
    pairs += [pair for pair in zip(*blocks, strict=True) if any(pair)]
    miss = max(abs(seen / SHOTS - chance) for chance, seen in pairs)
    sigmas = max(abs(seen / SHOTS - p) / math.sqrt(max(p * (1 - p), 1e-9) / SHOTS) for p, seen in pairs)
    print(f"Scatter against {SHOTS:,} of the referee's shots, {len(pairs)} chances (models, events, 4\" squares):")
    print(f"  largest difference {miss * 100:.2f} points; worst {sigmas:.1f} standard errors")
    return sigmas < 4.5


def the_rest() -> bool:
    table = FreeTable.from_setup(TITANS, catalog.load_setup("titans-host"))
    firer, target = table.place("warlord", 0, (20, 22)), table.place("reaver", 1, (52, 24), 180)
    tank, world, cannon = table.place("leman-russ", 1, (50, 33), 180), table.world, gun_on(table, firer, "left-arm")
    xs = iter(np.linspace(10, 20, 30).tolist())

    def drag() -> None:
        table.move(firer, (next(xs), 22), merge=True)
        Battery.of(TITANS, world, firer, TITANS.coverage.man_height).outline()

    print(f"Among {len(TITANS.coverage.models(world))} models, moving a Warlord and finding its arcs:", end=" ")
    print(f"{timed(drag, 30)[0] * 1000:.1f} ms\n{'':32}first s  final s  longest slice ms")
    works = {
        "a Titan's reach": coverage.reach(TITANS, world, target),
        "a tank's reach": coverage.reach(TITANS, world, tank),
        "an army's weapons": coverage.weapons_map(TITANS, world, 0),
        "the same after its next move": coverage.weapons_map(TITANS, world, 0, after_move=True),
        "an army's damage to a Reaver": coverage.damage_map(TITANS, world, 0, target),
        "scatter": coverage.scatter(TITANS, world, cannon, Aim(target)),
        "best aim": coverage.best_aim(TITANS, world, cannon),
        "best order": coverage.best_order(TITANS, world, firer, Aim(target)),
    }
    for name, work in works.items():
        first, final, longest = stepped(work)
        print(f"  {name:30}{first:7.2f}{final:9.2f}{longest * 1000:10.0f}")
    return True


def main() -> int:
    parts = {"map": forty_weapons, "volley": whole_volley, "icepool": against_icepool, "scatter": against_shots}
    parts["rest"] = the_rest
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=list(parts), default=list(parts))
    chosen = parser.parse_args().only
    print(f"Python {platform.python_version()}, {platform.system()} {platform.machine()}")
    failed = [name for name in chosen if not parts[name]()]
    if failed:
        print(f"Disagreement in: {', '.join(failed)}", file=sys.stderr)
    return 1 if failed else 0


if __name__ == "__main__":
    raise SystemExit(main())
