"""Makes quick battles of every usual size, has bots fight some of them, and exits with 1 if any fails."""

import argparse
import sys
import time
import traceback

from game import catalog
from game.bots.players import USUAL_BOT, decide
from game.content.forces import cost
from game.drafts.quick import quick_battle
from game.slices import finished


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rulesets", nargs="*", default=list(catalog.rulesets()))
    parser.add_argument("--seeds", type=int, default=24, help="how many battles to make in each rule set")
    parser.add_argument("--fight", type=int, default=4, help="how many of those to fight")
    parser.add_argument("--bot", default=USUAL_BOT)
    options, failures = parser.parse_args(), 0
    for name in options.rulesets:
        ruleset, seconds, spent, fought = catalog.rulesets()[name], [], [], 0
        for seed in range(options.seeds):
            points, began = ruleset.drafting.totals[seed % len(ruleset.drafting.totals)], time.process_time()
            try:
                setup = finished(quick_battle(ruleset, points, seed))
                seconds.append(time.process_time() - began)
                spent.append(cost(ruleset, setup, setup.scenario.armies[0].units) / points)
                if seed < options.fight:
                    battle = catalog.new_battle(setup, seed)
                    while battle.decision:
                        battle.answer(decide(battle, options.bot))
                    fought += battle.outcome is not None
            except Exception:
                failures += 1
                print(f"{name}, {points} points, seed {seed}:\n{traceback.format_exc()}", flush=True)
        if seconds:
            print(
                f"{name}: {len(seconds)} of {options.seeds} legal, {fought} fought to the end; "
                f"Blue spends {min(spent):.0%} or more; made in {sorted(seconds)[len(seconds) // 2]:.2f} s, "
                f"at worst {max(seconds):.2f} s",
                flush=True,
            )
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
