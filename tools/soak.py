"""Play many seeded games of each scenario, half in each seating. Exits 1 on any error. Run it with .venv's Python."""

import argparse

from game import catalog
from game.cli.arguments import players_from
from game.cli.reports import columns, rounds_spread
from game.content.errors import ContentError
from game.engine.setup import SIDE_NAMES, SIDES, Setup
from game.lab.simulation import play_seeds
from game.lab.statistics import Rate, win_rate
from game.saves import Players


def soak(setup: Setup, players: Players, seeds: range, jobs: int | None) -> int:
    """Prints a report, and returns the number of errors."""
    seatings = players, (players[1], players[0])
    halves = [list(play_seeds(setup, seats, seeds[half::2], jobs)) for half, seats in enumerate(seatings)]
    results = [*halves[0], *halves[1]]
    rows = [(f"{SIDE_NAMES[side]} wins", str(win_rate(results, side))) for side in SIDES]
    for seat in SIDES if players[0] != players[1] else ():
        here, there = win_rate(halves[0], seat), win_rate(halves[1], 1 - seat)
        rows.append((f"{players[seat]} wins", str(Rate(here.count + there.count, here.out_of + there.out_of))))
    errors = sum(result.errors for result in results)
    rows += [("Draws", str(win_rate(results, None))), ("Final round", rounds_spread(results)), ("Errors", str(errors))]
    print(f"{setup.scenario.id}: {players[0]} against {players[1]}, with 95% intervals\n{columns(rows)}")
    for seats, half in zip(seatings, halves, strict=True):
        for result in half:
            if result.errors:
                print(f"  {result.error}: see it with --seed {result.seed} --players {','.join(seats)} --trace")
    print(flush=True)
    return errors


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenarios", nargs="*", help="ids or files (default: all that are shipped)")
    parser.add_argument("--games", type=int, default=200, help="of each scenario and pairing (default: 200)")
    parser.add_argument("--seed", type=int, default=0, help="the first game's (default: 0)")
    parser.add_argument("--players", action="append", help="repeatable (default: normal,normal and normal,random)")
    parser.add_argument("--jobs", type=int, help="default: all cores")
    options = parser.parse_args()
    if options.games < 1:
        parser.error("--games must be 1 or more")
    try:
        pairings = [players_from(text) for text in options.players or ("normal,normal", "normal,random")]
        setups = [catalog.load_setup(source) for source in options.scenarios] or catalog.shipped()
        runs = [(setup, players) for setup in setups for players in pairings]
        for setup, players in runs:
            catalog.check_players(catalog.rulesets()[setup.scenario.ruleset], players, humans=False)
    except ContentError as error:
        parser.error(str(error))
    seeds = range(options.seed, options.seed + options.games)
    return 1 if sum(soak(setup, players, seeds, options.jobs) for setup, players in runs) else 0


if __name__ == "__main__":
    raise SystemExit(main())
