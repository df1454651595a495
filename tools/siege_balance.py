"""Play seeded sieges between `normal` bots: who wins, and how often attacking infantry get within the walls."""

import argparse
from concurrent.futures import ProcessPoolExecutor
from itertools import repeat

from bench import positive

from game import catalog
from game.bots.players import USUAL_BOT, decide
from game.content.errors import ContentError
from game.engine.components import Clock
from game.engine.setup import Setup
from game.lab.simulation import Watch
from game.rules.siege.components import ATTACKER, DEFENDER
from game.rules.siege.tactics.plans import intruders


def play(setup: Setup, seed: int) -> tuple[int | None, bool]:
    battle, inside, seen = catalog.new_battle(setup, seed), False, None
    watch = Watch()
    while battle.decision:
        watch.check(battle)
        battle.answer(decide(battle, USUAL_BOT))
        if not inside and (clock := battle.world.the(Clock)) != seen:
            inside, seen = any(body.kind == "infantry" for body in intruders(battle.world)), clock
    assert battle.outcome is not None
    return battle.outcome.winner, inside


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenarios", nargs="+", help="ids or files")
    parser.add_argument("--games", type=positive, default=20, help="seeds 0 to N-1 (default: 20)")
    parser.add_argument("--jobs", type=positive, help="default: all cores")
    options = parser.parse_args()
    try:
        setups = [catalog.load_setup(source) for source in options.scenarios]
    except ContentError as error:
        parser.error(str(error))
    if any(setup.scenario.ruleset != "siege" for setup in setups):
        parser.error("every scenario must be a siege")
    with ProcessPoolExecutor(options.jobs) as pool:
        for setup in setups:
            winners, inside = zip(*pool.map(play, repeat(setup), range(options.games)), strict=True)
            wins = (
                f"attacker {winners.count(ATTACKER)}, defender {winners.count(DEFENDER)}, draws {winners.count(None)}"
            )
            print(f"{setup.scenario.id}: {options.games} games, {wins}, troops inside {sum(inside)}", flush=True)


if __name__ == "__main__":
    main()
