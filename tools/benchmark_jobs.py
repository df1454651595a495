"""Time `simulate` with two jobs against one, by the clock, start-up included. It needs two idle cores."""

import argparse
import json
import subprocess
import sys
import time
from statistics import median

from bench import positive

TARGET = 1.7


def timed(scenario: str, games: int, jobs: int) -> tuple[float, list[str]]:
    command = [sys.executable, "-m", "game", "simulate", scenario, "--json", f"--games={games}", f"--jobs={jobs}"]
    started = time.perf_counter()
    done = subprocess.run(command, stdout=subprocess.PIPE, check=False)
    if done.returncode:
        raise SystemExit(done.returncode)
    return time.perf_counter() - started, [game["digest"] for game in json.loads(done.stdout)["games"]]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenario", nargs="?", default="titans-duel", help="an id or a file (default: titans-duel)")
    parser.add_argument("--games", type=positive, default=100, help="default: 100")
    parser.add_argument("--repeats", type=positive, default=3, help="default: 3")
    options = parser.parse_args()
    gains = []
    for _ in range(options.repeats):
        (alone, digests), (shared, others) = (timed(options.scenario, options.games, jobs) for jobs in (1, 2))
        if digests != others:
            raise SystemExit("The two runs played different games.")
        gains.append(alone / shared)
        print(f"{options.games} games: one job {alone:.1f} s, two {shared:.1f} s, {gains[-1]:.2f} times", flush=True)
    met = median(gains) >= TARGET
    print(f"Two jobs are {median(gains):.2f} times as fast; target {TARGET} {'met' if met else 'MISSED'}")
    return 0 if met else 1


if __name__ == "__main__":
    raise SystemExit(main())
