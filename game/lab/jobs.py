"""One game to play, with all that it needs, so that it may be played in any process on any machine."""

from msgspec import Struct

from game.engine.setup import Setup
from game.lab.simulation import Result, play_seed
from game.saves import Players


class Job(Struct, frozen=True):
    setup: Setup
    players: Players
    seed: int


Played = tuple[Job, Result]


def run(job: Job) -> Result:
    return play_seed(job.setup, job.players, job.seed)
