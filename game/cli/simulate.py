"""The `simulate` command."""

import os
import secrets
import signal
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Annotated

import typer

from game import catalog
from game.bots.players import HUMAN, USUAL_BOT
from game.cli import arguments, reports
from game.cli.common import Agreed, Army, Json, Source, mention_resuming, mention_those_that_apply, warn, with_armies
from game.content.errors import ContentError
from game.content.formats.text import write_atomically
from game.engine.setup import Setup
from game.lab import simulation
from game.lab.cluster import Cluster
from game.lab.crews import Crew, CrewError, local_crew
from game.lab.experiment import Experiment, Findings
from game.lab.findings import spreadsheets
from game.lab.sweeps import Sweep, sweep_from
from game.saves import Game, Players, write_save

INTERRUPTED = 130
Stop = KeyboardInterrupt | CrewError | None  # what ended the games early
_BAR_SECONDS = 0.25
_SWEEP_HELP = "Play N games at each value: orange=50%..150%, blue=2000..4000:500, rounds=6,8, or a switch's id."


def simulate(
    source: Source,
    games: Annotated[int, typer.Option(metavar="N", min=1, max=1_000_000, help="How many to play.")] = 1,
    seed: Annotated[int | None, typer.Option(metavar="S", help="Game i uses S+i. Default: 0.")] = None,
    players: Annotated[str | None, typer.Option(metavar="A,B", help="Default: a save's own, or normal,normal.")] = None,
    blue: Army = None,
    orange: Army = None,
    agreed: Agreed = False,
    sweep: Annotated[str | None, typer.Option(metavar="SETTING=VALUES", help=_SWEEP_HELP)] = None,
    jobs: Annotated[int | None, typer.Option(metavar="J", min=1, help="Local processes. Default: all cores.")] = None,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Play on this Dask cluster.")] = None,
    csv: Annotated[Path | None, typer.Option(metavar="FILE", help="Write a row for each game.")] = None,
    units_csv: Annotated[Path | None, typer.Option(metavar="FILE", help="Write a row for each unit.")] = None,
    chart: Annotated[Path | None, typer.Option(metavar="FILE.png", help="Draw the results.")] = None,
    save: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the one game here.")] = None,
    stop_after: Annotated[int | None, typer.Option(metavar="K", min=0, help="Stop after K decisions.")] = None,
    trace: Annotated[bool, typer.Option("--trace", help="Print the traceback of each error.")] = False,
    json: Json = False,
) -> None:
    """Play bot against bot. Ctrl-C keeps the games so far."""
    loaded = with_armies(catalog.load(source), blue, orange, agreed)
    setup = loaded if isinstance(loaded, Setup) else loaded.battle.setup
    seats = _bots_of(loaded) if players is None else arguments.players_from(players)
    catalog.check_players(catalog.rulesets()[setup.scenario.ruleset], seats, humans=False)
    findings = Findings(Experiment(setup, seats, games, seed or 0, _sweep(sweep, setup)))
    in_hand = isinstance(loaded, Game) or save is not None or stop_after is not None
    if in_hand and findings.experiment.total > 1:
        flag = "--games" if games > 1 else "--sweep"
        raise ContentError("a save, --save and --stop-after each go with one game only", flag)
    if scheduler is not None and not scheduler.strip():
        raise ContentError("expected an address, such as tcp://127.0.0.1:8786", "--scheduler")
    if in_hand and scheduler is not None:
        raise ContentError("a save, --save and --stop-after are played here, not on a cluster", "--scheduler")
    if isinstance(loaded, Game) and sweep is not None:
        raise ContentError("a save is under way, so its settings cannot change", "--sweep")
    _check_outputs(source, loaded, {"--save": save, "--csv": csv, "--units-csv": units_csv, "--chart": chart})
    if isinstance(loaded, Setup):  # a save keeps the rules that it began with
        mention_those_that_apply(setup)

    with _one_interrupt():
        if in_hand:
            stop = _play_one(_game(source, loaded, findings.experiment, seed), findings, stop_after, save)
        else:
            stop = _play_all(findings, lambda: _crew(findings.experiment, jobs, scheduler))
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        if isinstance(stop, CrewError) and not findings.results:
            raise ContentError(str(stop), "--jobs" if scheduler is None else "--scheduler")
        print(reports.simulation_json(findings) if json else reports.simulation_summary(findings), flush=True)
        _write(findings, csv, units_csv, chart)
    for result in findings.failed:
        warn(f"seed {result.seed}, after {result.decisions} decisions: {(trace and result.trace) or result.error}")
    if stop:
        why = f": {stop}" if isinstance(stop, CrewError) else ""
        warn(f"stopped with {len(findings.results):,} of {findings.experiment.total:,} games played{why}")
    raise typer.Exit(INTERRUPTED if isinstance(stop, KeyboardInterrupt) else 1 if stop or findings.failed else 0)


def _bots_of(loaded: Setup | Game) -> Players:
    """A save's own bots, so that it ends as it would have, with the usual one in any human's seat."""
    saved = loaded.players if isinstance(loaded, Game) else None
    first, second = (USUAL_BOT if player == HUMAN else player for player in saved or (HUMAN, HUMAN))
    return first, second


def _sweep(text: str | None, setup: Setup) -> Sweep | None:
    try:
        return None if text is None else sweep_from(text, setup)
    except ContentError as error:
        raise ContentError(error.cause, "--sweep") from None


def _check_outputs(source: str, loaded: Setup | Game, outputs: dict[str, Path | None]) -> None:
    """Before the games, which may take hours."""
    taken = {os.path.realpath(source): "the scenario itself" if isinstance(loaded, Setup) else "the save"}
    for flag, path in outputs.items():
        if path is None:
            continue
        if flag == "--chart" and path.suffix.lower() != ".png":
            raise ContentError("the chart's name must end in .png", path)
        target = os.path.realpath(path)
        if target in taken and not (flag == "--save" and isinstance(loaded, Game)):
            raise ContentError(f"this would overwrite {taken[target]}", flag)
        taken[target] = f"the file of {flag}"
        if os.path.isdir(target):  # noqa: PTH112  it never raises
            raise ContentError("cannot be written: it is a folder", path)
        probe = Path(target).with_name(f".titanfield-{secrets.token_hex(6)}.tmp")
        try:
            write_atomically(probe, b"")
        except ContentError as error:
            raise ContentError(error.cause, path) from None
        probe.unlink()


@contextmanager
def _one_interrupt() -> Iterator[None]:
    """A second Ctrl-C must not cut short the keeping of the games. The handler is put back afterwards."""

    def interrupt(*_: object) -> None:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        raise KeyboardInterrupt

    before = signal.signal(signal.SIGINT, interrupt)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)


def _game(source: str, loaded: Setup | Game, experiment: Experiment, seed: int | None) -> Game:
    if isinstance(loaded, Game):
        mention_resuming(loaded, seed)
        return loaded
    step = experiment.step(experiment.seed)
    return catalog.begun(step.applied(loaded, experiment.seed) if step else loaded, experiment.seed, source)


def _play_one(game: Game, findings: Findings, stop_after: int | None, save: Path | None) -> Stop:
    players, stop = findings.experiment.players, None
    try:
        result = simulation.play(game.battle, players, stop_after, with_units=True)
    except KeyboardInterrupt as interrupt:
        if game.battle.outcome is None:
            game.battle.retry()  # it may have come in the middle of a rule
        result, stop = simulation.play(game.battle, players, 0, with_units=True), interrupt
    findings.add(result)
    if save is not None:
        write_save(save, game.battle, players)
    return stop


def _crew(experiment: Experiment, processes: int | None, scheduler: str | None) -> Crew:
    if scheduler is None:
        return local_crew(experiment.jobs(), experiment.total, processes)
    return Cluster(experiment.jobs(), scheduler, experiment.setup.scenario.ruleset)


def _play_all(findings: Findings, hire: Callable[[], Crew]) -> Stop:
    try:
        with closing(hire()) as crew, reports.progress_bar(findings.experiment.total) as show:
            while crew.busy:
                for _, result in crew.collect(_BAR_SECONDS):
                    findings.add(result)
                show(len(findings.results))
    except (KeyboardInterrupt, CrewError) as stop:
        return stop
    return None


def _write(findings: Findings, csv: Path | None, units_csv: Path | None, chart: Path | None) -> None:
    if not findings.results:
        return  # an earlier run's files are worth more than empty ones
    if csv:
        spreadsheets.write_games(csv, findings)
    if units_csv:
        spreadsheets.write_units(units_csv, findings)
    if chart:
        from game.ui.lab.picture import write_chart

        write_chart(chart, findings)
