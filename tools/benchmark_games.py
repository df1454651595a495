"""Time bot games of the shipped scenarios, in one process. Run it with .venv's Python."""

import argparse
import platform
from statistics import fmean, median

from game import catalog
from game.cli.arguments import players_from
from game.cli.reports import columns
from game.content.errors import ContentError
from game.lab.simulation import cores, play_seeds


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenarios", nargs="*", help="ids or files (default: all that are shipped)")
    parser.add_argument("--games", type=int, default=10, help="seeds 0 to N-1 (default: 10)")
    parser.add_argument("--players", default="normal,normal")
    options = parser.parse_args()
    if options.games < 1:
        parser.error("--games must be 1 or more")
    try:
        players = players_from(options.players)
        setups = [catalog.load_setup(source) for source in options.scenarios] or catalog.shipped()
        for setup in setups:
            catalog.check_players(catalog.rulesets()[setup.scenario.ruleset], players, humans=False)
    except ContentError as error:
        parser.error(str(error))

    rows = [("scenario", "CPU s a game", "median", "worst", "decisions", "slowest decision s", "errors")]
    errors = 0
    for setup in setups:
        results = list(play_seeds(setup, players, range(options.games), jobs=1))
        seconds = [result.cpu_seconds for result in results]
        failed = sum(result.errors for result in results)
        errors += failed
        times = (f"{measure(seconds):.2f}" for measure in (fmean, median, max))
        decisions = f"{fmean(result.decisions for result in results):.0f}"
        slowest = f"{max(result.slowest_decision_s for result in results):.3f}"
        rows.append((setup.scenario.id, *times, decisions, slowest, str(failed)))
    machine = f"Python {platform.python_version()}, {platform.system()} {platform.machine()}, {cores()} cores"
    print(f"{options.games} games each of {options.players}; {machine}\n{columns(rows)}")
    return 1 if errors else 0


if __name__ == "__main__":
    raise SystemExit(main())
