"""Whether the debrief's luck averages nothing, and how often it lies in the normal range, between `normal` bots."""

import argparse
from statistics import fmean, stdev

from game import catalog
from game.bots.players import USUAL_BOT, decide
from game.debrief.luck import Luck, LuckMeter
from game.slices import finished


def luck_in(scenario: str, seed: int) -> list[Luck]:
    battle = catalog.open_battle(scenario, seed).battle
    while battle.decision:
        battle.answer(decide(battle, USUAL_BOT))
    meter = LuckMeter(battle)
    finished(meter.measure())
    return meter.sides


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenario")
    parser.add_argument("--games", type=int, default=30)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    if arguments.games < 1:
        parser.error("--games must be at least 1")
    seeds = range(arguments.seed, arguments.seed + arguments.games)
    sides = [luck for seed in seeds for luck in luck_in(arguments.scenario, seed)]
    gains = [luck.gain for luck in sides]
    print(f"Mean luck {fmean(gains):+.0f} points, with a standard error of {stdev(gains) / len(gains) ** 0.5:.0f}")
    print(f"{sum(luck.normal for luck in sides)} of {len(sides)} sides lay within the normal range")


if __name__ == "__main__":
    main()
