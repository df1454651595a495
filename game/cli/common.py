"""What several commands share."""

import sys
from typing import Annotated

import typer

from game.saves import Game

USUAL_BOT = "normal"

Source = Annotated[str, typer.Argument(metavar="BATTLE", help="A shipped scenario's id, a scenario file or a save.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON, and nothing else.")]


def mention_resuming(game: Game, seed: int | None) -> None:
    if game.battle.notice:
        warn(game.battle.notice)
    if seed is not None and seed != game.battle.seed:
        warn(f"--seed is not used: a save resumes with its own dice, from seed {game.battle.seed}")


def warn(message: str) -> None:
    print(f"titanfield: {message}", file=sys.stderr)
