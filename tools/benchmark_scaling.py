"""Time a round with ten times the models on the same table. It resumes, and exits 1 above fifteen times the time."""

import math
from statistics import fmean

from bench import Bench, parser_for, positive, run
from msgspec.structs import replace

from game import catalog
from game.cli.arguments import players_from
from game.cli.checking import models
from game.engine.setup import SIDES, Setup
from game.lab.jobs import Job
from game.lab.resizing import army_points, resized

SCENARIOS = ("titans-host", "epic-imperator", "siege-fortress", "fleet-patrol")
TIMES, TARGET = 10, 15
LARGE_ALREADY = 300  # models: such a scenario is cut to a tenth instead
ROOM = 2  # the table is this much longer each way, and each zone grows into the new ground


def scaled(setup: Setup, share: float, seed: int) -> Setup:
    ruleset = catalog.rulesets()[setup.scenario.ruleset]
    for side in SIDES:
        setup = resized(ruleset, setup, side, round(share * army_points(ruleset, setup, side)), seed)
    return setup


def roomy(setup: Setup) -> Setup:
    """The battle keeps its distances, in the middle of a larger table."""
    scenario, table = setup.scenario, setup.scenario.table
    dx, dy = (side * (ROOM - 1) / 2 for side in table.size)

    def moved(it):
        outline = {"outline": tuple((x + dx, y + dy) for x, y in it.outline)} if hasattr(it, "outline") else {}
        return replace(it, at=it.at and (it.at[0] + dx, it.at[1] + dy), **outline)

    def grown(left, top, right, bottom):
        starts = (edge and edge + shift for edge, shift in ((left, dx), (top, dy)))
        ends = ((right, table.width, dx), (bottom, table.depth, dy))
        return *starts, *(edge + shift * (1 + (edge == limit)) for edge, limit, shift in ends)

    armies = tuple(replace(it, zone=grown(*it.zone), units=tuple(map(moved, it.units))) for it in scenario.armies)
    features = {key: tuple(map(moved, getattr(scenario, key))) for key in ("terrain", "objectives")}
    table = replace(table, width=table.width * ROOM, depth=table.depth * ROOM)
    return replace(setup, scenario=replace(scenario, table=table, armies=armies, **features))


def small_and_large(setup: Setup, games: int) -> tuple[list[Setup], list[Setup]]:
    """A setup for each game. Tenths differ severalfold by the units that they keep, so each game draws its own."""
    if (count := models(setup)) < LARGE_ALREADY:
        return [roomy(setup)] * games * 3, [scaled(roomy(setup), TIMES, 0)] * games
    tenths = (scaled(setup, 1 / TIMES, seed) for seed in range(games * 15))
    return sorted(tenths, key=lambda it: abs(models(it) - count / TIMES))[: games * 3], [setup] * games


def measure(bench: Bench) -> None:
    options = bench.options
    players = players_from(options.players)
    bench.require([players])
    for setup in bench.setups:
        counts, seconds = [], []
        for size in small_and_large(setup, options.games):
            played = bench.play([Job(each, players, options.seed + game) for game, each in enumerate(size)], 1)
            counts.append(round(fmean(map(models, size))))
            seconds.append(fmean(result.cpu_seconds / max(1, result.rounds) for _, result in played))
        sizes = ", ".join(f"{count} models {each:.3f} s" for count, each in zip(counts, seconds, strict=True))
        if counts[1] < counts[0] * TIMES / 2:
            print(f"{setup.scenario.id}: {sizes}; its rules or its table allow too few, {bench.verdict(False)}")
            continue
        # Units come whole, so the ratio of models is seldom exactly ten.
        growth = (seconds[1] / seconds[0]) ** math.log(TIMES, counts[1] / counts[0])
        verdict = f"{growth:.1f} times for {TIMES} times the models; target {TARGET} {bench.verdict(growth <= TARGET)}"
        print(f"{setup.scenario.id}: processor time a round: {sizes}; {verdict}", flush=True)


def main() -> int:
    parser = parser_for(__doc__, SCENARIOS)
    parser.add_argument("--games", type=positive, default=3, help="large ones, and thrice as many small (default: 3)")
    parser.add_argument("--players", default="normal,normal", metavar="A,B", help="default: normal,normal")
    return run(parser, measure)


if __name__ == "__main__":
    raise SystemExit(main())
