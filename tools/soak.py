"""Seeded games spread over the scenarios and every pairing of bots. It resumes, and exits 1 on any error or stall."""

from itertools import cycle, islice, product

from bench import Bench, count, parser_for, positive, run

from game import catalog
from game.bots.players import levels
from game.cli.arguments import players_from
from game.cli.reports import rounds_spread
from game.engine.setup import SIDE_NAMES, SIDES, Setup
from game.lab.findings.statistics import win_rate
from game.lab.jobs import Job
from game.saves import Players

HARD = "hard"


def pairings(setup: Setup, with_hard: bool) -> list[Players]:
    """The strongest first, and each in both seatings, so that even a few games put every bot in each seat."""
    bots = levels(catalog.rulesets()[setup.scenario.ruleset])[::-1]
    pairs = [pair for pair in product(bots, bots) if (HARD in pair) == with_hard]
    return sorted(pairs, key=lambda pair: (pair[0] == pair[1] and with_hard, sorted(map(bots.index, pair))))


def dealt(bench: Bench, games: int, with_hard: bool, chosen: list[Players]) -> list[Job]:
    """A game to each scenario in turn."""
    seatings = [cycle(chosen or pairings(setup, with_hard)) for setup in bench.setups]
    turns = islice(cycle(zip(bench.setups, seatings, strict=True)), games)
    return [Job(setup, next(seats), seed) for seed, (setup, seats) in enumerate(turns, bench.options.seed)]


def soak(bench: Bench) -> None:
    options = bench.options
    chosen = [players_from(text) for text in options.players or ()]
    hard_games = (0 if chosen else 40) if options.hard_games is None else options.hard_games
    bench.require([*chosen, *[(HARD, HARD)] * bool(hard_games)])
    jobs = [*dealt(bench, options.games, False, chosen), *dealt(bench, hard_games, True, [])]
    for setup in bench.setups:
        if batch := [job for job in jobs if job.setup is setup]:
            results = [result for _, result in bench.play(batch, options.jobs)]
            wins = ", ".join(f"{SIDE_NAMES[side]} {win_rate(results, side).count}" for side in SIDES)
            errors, seconds = sum(it.errors for it in results), sum(it.cpu_seconds for it in results)
            print(f"{setup.scenario.id}: {len(batch)} games, {errors} errors, {seconds:.0f} s; {wins}")
            print(f"  final round {rounds_spread(results)}", flush=True)
    print(f"{options.games} games, and {hard_games} more with {HARD}: {bench.missed} errors or stalls")


def main() -> int:
    parser = parser_for(__doc__)
    parser.add_argument("--games", type=count, default=1000, help="in all, without hard (default: 1000)")
    parser.add_argument("--hard-games", type=count, help="in all, with hard (default: 40, or 0 with --players)")
    parser.add_argument("--players", action="append", metavar="A,B", help="only this seating; repeatable")
    parser.add_argument("--jobs", type=positive, help="default: all cores")
    return run(parser, soak)


if __name__ == "__main__":
    raise SystemExit(main())
