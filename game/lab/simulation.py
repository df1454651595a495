"""Bots against bots. A game depends on its setup, seed and players alone, so it may be played in any process."""

import os
import signal
import time
import traceback
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from msgspec import Struct

from game import catalog
from game.bots.players import think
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


class StallError(Exception):
    pass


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
    clock, phase_began, error, trace = None, 0, "", ""
    thinking: tuple[list[float], list[float]] = [], []
    units: tuple[Service, ...] = ()
    try:
        while battle.decision is not None and battle.answers != stop:
            if battle.world.the(Clock) != clock:
                clock, phase_began = battle.world.the(Clock), battle.answers
            _guard(battle, battle.answers - phase_began)
            side, asked, cpu_asked = battle.decision.player, time.perf_counter(), time.process_time()
            thought = finished(think(battle, players[side]))
            thinking[side].append(time.process_time() - cpu_asked)
            slowest = max(slowest, time.perf_counter() - asked)
            battle.answer(thought.answer, thought.reason)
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


def play_seeds(setup: Setup, players: Players, seeds: Sequence[int], jobs: int | None = None) -> Iterator[Result]:
    """The results in the seeds' order. `jobs` defaults to all cores."""
    game = partial(play_seed, setup, players)
    jobs = min(jobs or cores(), len(seeds), 61)  # Windows allows no more
    if jobs <= 1:
        yield from map(game, seeds)
        return
    pool = ProcessPoolExecutor(jobs, initializer=_die_quietly_on_interrupt)
    try:
        yield from pool.map(game, seeds)
    finally:
        pool.shutdown(cancel_futures=True)


def cores() -> int:
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


def _guard(battle: Battle, decisions_this_phase: int) -> None:
    clock = battle.world.the(Clock)
    if decisions_this_phase > MOST_DECISIONS_A_PHASE:
        raise StallError(f"the phase '{clock.phase}' has taken over {MOST_DECISIONS_A_PHASE} decisions")
    if clock.round > battle.setup.scenario.rounds + MOST_EXTRA_ROUNDS:
        raise StallError(f"a battle of {battle.setup.scenario.rounds} rounds has reached round {clock.round}")


def _cost(units: Sequence[Service], side: int) -> int:
    return sum(unit.cost for unit in units if unit.side == side)


def _described(fault: Exception) -> str:
    return f"{type(fault).__name__}: {fault}"


def _die_quietly_on_interrupt() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
