"""Bots against bots. A game depends on its setup, seed and players alone, so it may be played in any process."""

import time
import traceback
from collections import Counter
from collections.abc import Sequence

from msgspec import Struct

from game import catalog
from game.bots.players import for_the_log, think
from game.engine.battle import Battle
from game.engine.components import Clock
from game.engine.setup import Setup
from game.lab.timings import Timings, binned
from game.lab.worth import Service, services
from game.saves import Players
from game.slices import finished

# Beyond either of these a battle is going round in circles.
MOST_DECISIONS_A_PHASE = 5_000
MOST_EXTRA_ROUNDS = 50


class StallError(RuntimeError):
    pass


class Watch:
    """Told of every decision of one battle, it raises StallError if the battle goes round in circles."""

    def __init__(self) -> None:
        self._clock: Clock | None = None
        self._phase_began = 0

    def check(self, battle: Battle) -> None:
        clock = battle.world.the(Clock)
        if clock != self._clock:
            self._clock, self._phase_began = clock, battle.answers
        if battle.answers - self._phase_began > MOST_DECISIONS_A_PHASE:
            raise StallError(f"the phase '{clock.phase}' has taken over {MOST_DECISIONS_A_PHASE} decisions")
        if clock.round > battle.setup.scenario.rounds + MOST_EXTRA_ROUNDS:
            raise StallError(f"a battle of {battle.setup.scenario.rounds} rounds has reached round {clock.round}")


class Result(Struct, frozen=True, kw_only=True):
    """Of a resumed battle, the times cover the rest of it and the counts cover all of it."""

    seed: int
    finished: bool = False
    winner: int | None = None
    rounds: int = 0
    decisions: int = 0
    seconds: float = 0
    cpu_seconds: float = 0
    slowest_decision_s: float = 0
    errors: int = 0
    digest: str = ""
    error: str = ""
    trace: str = ""
    rules_fired: dict[str, int] = {}
    thinking: tuple[Timings, Timings] = ({}, {})  # each side's decisions, in processor time
    points: tuple[int, int] = (0, 0)  # what each army cost; this and `units` only if they were asked for
    units: tuple[Service, ...] = ()


def play(battle: Battle, players: Players, stop_after: int | None = None, with_units: bool = False) -> Result:
    """Play on to the end, to the first error, or for `stop_after` more decisions."""
    started, cpu_started, slowest = time.perf_counter(), time.process_time(), 0.0
    stop = None if stop_after is None else battle.answers + stop_after
    watch, error, trace = Watch(), "", ""
    thinking: tuple[list[float], list[float]] = [], []
    units: tuple[Service, ...] = ()
    try:
        while battle.decision is not None and battle.answers != stop:
            watch.check(battle)
            side, asked, cpu_asked = battle.decision.player, time.perf_counter(), time.process_time()
            thought = finished(think(battle, players[side]))
            thinking[side].append(time.process_time() - cpu_asked)
            slowest = max(slowest, time.perf_counter() - asked)
            battle.answer(thought.answer, for_the_log(battle, thought))
        units = services(battle) if with_units else ()
    except Exception as fault:
        error, trace = _described(fault), traceback.format_exc()
    outcome = None if error else battle.outcome
    return Result(
        seed=battle.seed,
        finished=outcome is not None,
        winner=outcome.winner if outcome else None,
        rounds=battle.world.the(Clock).round,
        decisions=battle.answers,
        seconds=time.perf_counter() - started,
        cpu_seconds=time.process_time() - cpu_started,
        slowest_decision_s=slowest,
        errors=1 if error else 0,
        digest=battle.digest(),
        error=error,
        trace=trace,
        rules_fired=dict(Counter(rule for event in battle.history.events for rule in sorted(event.rules()))),
        thinking=(binned(thinking[0]), binned(thinking[1])),
        points=(_cost(units, 0), _cost(units, 1)),
        units=units,
    )


def play_seed(setup: Setup, players: Players, seed: int, with_units: bool = False) -> Result:
    try:
        battle = catalog.new_battle(setup, seed)
    except Exception as fault:
        return failure(seed, fault)
    return play(battle, players, with_units=with_units)


def failure(seed: int, fault: Exception) -> Result:
    """A game that could not start."""
    return Result(seed=seed, errors=1, error=_described(fault), trace="".join(traceback.format_exception(fault)))


def _cost(units: Sequence[Service], side: int) -> int:
    return sum(unit.cost for unit in units if unit.side == side)


def _described(fault: Exception) -> str:
    return f"{type(fault).__name__}: {fault}"
