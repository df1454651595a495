"""Each bot against those below it, in seat-swapped pairs. It resumes, and exits 1 if a target is missed."""

from bench import DECISION_SECONDS, Bench, parser_for, positive, run, seat_swapped

from game.cli.arguments import players_from
from game.engine.setup import SIDES, Setup
from game.lab.findings.statistics import Rate
from game.lab.jobs import Played
from game.lab.timings import percentile
from game.saves import Players

SCENARIOS = ("titans-duel", "epic-mirror", "siege-outpost", "fleet-mirror")
# The share of the decided games that the first must win.
TARGETS = {("normal", "random"): 0.95, ("normal", "baseline"): 0.7, ("normal", "easy"): 0.7, ("hard", "normal"): 0.65}


def wins(played: list[Played], level: str) -> Rate:
    winners = [job.players[result.winner] for job, result in played if result.winner is not None]
    return Rate(winners.count(level), len(winners))


def rung(bench: Bench, setup: Setup, players: Players) -> list[Played]:
    options, (upper, lower) = bench.options, players
    played = bench.play(seat_swapped(setup, players, options.games, options.seed), options.jobs)
    rate, target = wins(played, upper), TARGETS.get(players)
    verdict = f"; target {target:.0%} {bench.verdict(rate.share >= target)}" if target else ""
    seats = [wins([each for each in played if each[0].players[side] == upper], upper) for side in SIDES]
    draws = sum(result.finished and result.winner is None for _, result in played)
    seconds = sum(result.cpu_seconds for _, result in played) / len(played)
    print(f"  {upper} beats {lower} in {rate}{verdict}")
    as_each = "as Blue {0.count} of {0.out_of}, as Orange {1.count} of {1.out_of}".format(*seats)
    print(f"    {as_each}; {draws} drawn; {seconds:.2f} s a game", flush=True)
    return played


def climb(bench: Bench) -> None:
    pairings = [players_from(text) for text in bench.options.players or ()] or list(TARGETS)
    bench.require(pairings)
    for setup in bench.setups:
        print(f"{setup.scenario.id}: decided games, with 95% intervals, and processor time", flush=True)
        played = [each for players in pairings for each in rung(bench, setup, players)]
        for level in dict.fromkeys(level for players in pairings for level in players):
            timings = (result.thinking[side] for job, result in played for side in SIDES if job.players[side] == level)
            seconds, target = percentile(timings, 0.99), DECISION_SECONDS.get(level)
            verdict = f"; target {target:g} s {bench.verdict(seconds < target)}" if target else ""
            print(f"  {level} makes 99% of its decisions in {seconds:.4f} s{verdict}", flush=True)


def main() -> int:
    parser = parser_for(__doc__, SCENARIOS)
    parser.add_argument("--players", action="append", metavar="A,B", help="a pairing; repeatable (default: all four)")
    parser.add_argument("--games", type=positive, default=100, help="of each pairing (default: 100)")
    parser.add_argument("--jobs", type=positive, help="default: all cores")
    return run(parser, climb)


if __name__ == "__main__":
    raise SystemExit(main())
