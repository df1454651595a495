"""One game to play, with all that it needs, so that it may be played in any process on any machine."""

from msgspec import Struct

from game.engine.setup import Setup
from game.lab.simulation import Result, failure, play_seed
from game.lab.sweeps import Step
from game.saves import Players


class Job(Struct, frozen=True):
    setup: Setup
    players: Players
    seed: int
    step: Step | None = None
    with_units: bool = False  # their worth takes time to work out


Played = tuple[Job, Result]


def run(job: Job) -> Result:
    try:
        setup = job.step.applied(job.setup, job.seed) if job.step else job.setup
    except Exception as fault:
        return failure(job.seed, fault)
    return play_seed(setup, job.players, job.seed, job.with_units)
