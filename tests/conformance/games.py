"""Seeded games of every scenario, played once in each process and then revisited."""

from dataclasses import dataclass
from functools import cache

from game import catalog
from game.bots.players import decide, levels
from game.content.rulebook import read_rulebook, rulebook
from game.engine.answers import Spot
from game.engine.battle import Battle
from game.engine.components import Footprint
from tests import toy

RULESETS = catalog.rulesets() | toy.RULESETS
SETUPS = {setup.scenario.id: setup for setup in (toy.setup(), *catalog.shipped())}
RULES = rulebook() | read_rulebook(toy.FOLDER / "assets" / "rulebook")

BIG = 100  # models: such a scenario gets one whole random game, and only the start of a bot's
BIG_GAME_ANSWERS = 250
NEVER_ENDS = 20_000  # answers
SPREAD = 2  # decisions sampled evenly from each game, besides one of each type
BIG_SAMPLE, BIG_SHOTS = 4, 3  # from a big game, where each takes long to restore: any decisions, and shots


@dataclass(frozen=True)
class Played:
    battle: Battle
    level: str
    sample: tuple[int, ...]  # indexes into `history.moments()`
    cited: frozenset[str]  # by its decisions

    def at(self, index):
        """A copy of the battle as it waited on this decision."""
        history = self.battle.history
        copy = self.battle.fork(self.battle.dice)
        copy.go_to(history.moments()[index])
        return copy

    def answer(self, index):
        history = self.battle.history
        return history.tape[history.moments()[index]].answer


def start(scenario, seed):
    setup = SETUPS[scenario]
    return Battle(RULESETS[setup.scenario.ruleset], setup, seed)


@cache
def is_big(scenario):
    return len(start(scenario, 0).world.having(Footprint)) >= BIG


@cache
def games(scenario):
    opening = start(scenario, 0)
    bot = "normal" if "normal" in levels(opening.ruleset) else levels(opening.ruleset)[-1]
    if is_big(scenario):
        return play(scenario, 1, "random", NEVER_ENDS), play(scenario, 2, bot, BIG_GAME_ANSWERS)
    return tuple(play(scenario, seed, level, NEVER_ENDS) for seed, level in enumerate(("random", bot), 1))


def positions(scenario):
    """Each sampled decision: its game, its index, and a battle of its own that waits on it."""
    return ((game, index, game.at(index)) for game in games(scenario) for index in game.sample)


def play(scenario, seed, level, most):
    battle, by_type, cited, shots = start(scenario, seed), {}, set(), []
    while battle.decision and battle.answers < most:
        decision, answer = battle.decision, decide(battle, level)
        # Taking an exit may mean that nothing else was legal, so exits are a type of their own.
        by_type.setdefault((type(decision), decision.rule, type(answer)), []).append(battle.answers)
        cited.add(decision.rule)
        shots += [battle.answers] * (isinstance(answer, Spot) and answer.piece is not None)
        battle.answer(answer)
    spread = {battle.answers * part // SPREAD for part in range(SPREAD)}
    typical = {indexes[len(indexes) // 2] for indexes in by_type.values()}
    sample = sorted(spread | typical)
    if is_big(scenario):
        sample = sorted({*some(sample, BIG_SAMPLE), *some(shots, BIG_SHOTS)})
    return Played(battle, level, tuple(sample), frozenset(cited))


def some(items, count):
    """Up to `count` of them, evenly spread."""
    return items if len(items) <= count else [items[len(items) * part // count] for part in range(count)]


def where(battle):
    return f"seed {battle.seed}, decision {battle.answers}: {battle.decision and battle.decision.prompt}"
