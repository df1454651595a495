"""Time bot games and decisions in one process. It resumes, and exits 1 if a target is missed."""

from statistics import fmean

from bench import DECISION_SECONDS, Bench, parser_for, positive, run

from game.cli.arguments import players_from
from game.cli.reports import columns
from game.engine.setup import SIDES
from game.lab.jobs import Job
from game.lab.timings import Timings, percentile

GAME_SECONDS = {"titans-duel": 0.5, "fleet-patrol": 0.5, "siege-fortress": 15}  # between normal bots


def measure(bench: Bench) -> None:
    options = bench.options
    players = players_from(options.players)
    bench.require([players])
    timings: dict[str, list[Timings]] = {level: [] for level in players}
    rows = [("SCENARIO", "MEAN", "WORST", "DECISIONS", *(f"{level.upper()} 99%" for level in timings), "TARGET")]
    for setup in bench.setups:
        jobs = [Job(setup, players, options.seed + game) for game in range(options.games)]
        results = [result for _, result in bench.play(jobs, 1)]
        seconds, slow = [result.cpu_seconds for result in results], []
        for level, pooled in timings.items():
            own = [result.thinking[side] for result in results for side in SIDES if players[side] == level]
            pooled += own
            slow.append(f"{percentile(own, 0.99):.3f}")
        target = GAME_SECONDS.get(setup.scenario.id) if set(players) == {"normal"} else None
        verdict = f"{target:g} a game {bench.verdict(fmean(seconds) <= target)}" if target else ""
        decisions = f"{fmean(result.decisions for result in results):.0f}"
        rows.append((setup.scenario.id, f"{fmean(seconds):.2f}", f"{max(seconds):.2f}", decisions, *slow, verdict))
    print(f"{options.games} games each of {options.players}, in processor seconds\n{columns(rows)}")
    for level, pooled in timings.items():
        within, target = percentile(pooled, 0.99), DECISION_SECONDS.get(level)
        verdict = f"; target {target:g} s {bench.verdict(within < target)}" if target else ""
        print(f"{level} makes 99% of all these decisions in {within:.3f} s{verdict}")


def main() -> int:
    parser = parser_for(__doc__)
    parser.add_argument("--games", type=positive, default=10, help="of each scenario (default: 10)")
    parser.add_argument("--players", default="normal,normal", metavar="A,B", help="default: normal,normal")
    return run(parser, measure)


if __name__ == "__main__":
    raise SystemExit(main())
