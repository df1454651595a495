"""The `simulate` command."""

import os
from pathlib import Path
from typing import Annotated

import typer

from game import catalog
from game.bots.players import HUMAN
from game.cli import arguments, reports
from game.cli.common import USUAL_BOT, Army, Json, Source, mention_resuming, warn, with_armies
from game.content.errors import ContentError
from game.engine.setup import Setup
from game.lab import simulation
from game.saves import Game, Players, write_save


def simulate(
    source: Source,
    games: Annotated[int, typer.Option(metavar="N", min=1, max=1_000_000, help="How many to play.")] = 1,
    seed: Annotated[int | None, typer.Option(metavar="S", help="Game i uses S+i. Default: 0.")] = None,
    players: Annotated[str | None, typer.Option(metavar="A,B", help="Default: a save's own, or normal,normal.")] = None,
    blue: Army = None,
    orange: Army = None,
    jobs: Annotated[int | None, typer.Option(metavar="J", min=1, help="Processes. Default: all cores.")] = None,
    save: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the one game here.")] = None,
    stop_after: Annotated[int | None, typer.Option(metavar="K", min=0, help="Stop after K decisions.")] = None,
    trace: Annotated[bool, typer.Option("--trace", help="Print the traceback of each error.")] = False,
    json: Json = False,
) -> None:
    """Play bot against bot."""
    loaded = with_armies(catalog.load(source), blue, orange)
    setup = loaded if isinstance(loaded, Setup) else loaded.battle.setup
    seats = _bots_of(loaded) if players is None else arguments.players_from(players)
    catalog.check_players(catalog.rulesets()[setup.scenario.ruleset], seats, humans=False)
    if isinstance(loaded, Setup) and save is None and stop_after is None:
        seeds = range(seed or 0, (seed or 0) + games)
        results = list(reports.with_progress(simulation.play_seeds(setup, seats, seeds, jobs), games))
    elif games > 1:
        raise ContentError("a save, --save and --stop-after each go with one game only", "--games")
    else:
        if isinstance(loaded, Setup) and save and os.path.realpath(save) == os.path.realpath(source):
            raise ContentError("this would overwrite the scenario itself", "--save")
        game = catalog.begun(loaded, seed or 0, source)
        mention_resuming(game, seed)
        results = [simulation.play(game.battle, seats, stop_after)]
        if save is not None:
            write_save(save, game.battle, seats)
    print(reports.simulation_json(results) if json else reports.simulation_summary(setup, seats, results))
    failed = [result for result in results if result.errors]
    for result in failed:
        warn(f"seed {result.seed}, after {result.decisions} decisions: {result.trace if trace else result.error}")
    raise typer.Exit(1 if failed else 0)


def _bots_of(loaded: Setup | Game) -> Players:
    """A save's own bots, so that it ends as it would have, with the usual one in any human's seat."""
    saved = loaded.players if isinstance(loaded, Game) else None
    first, second = (USUAL_BOT if player == HUMAN else player for player in saved or (HUMAN, HUMAN))
    return first, second
