"""The commands. Their names, flags and JSON keys are a promise to scripts."""

import os
from enum import StrEnum
from importlib.metadata import version
from pathlib import Path
from typing import Annotated

import typer

from game import catalog
from game.bots.players import HUMAN, USUAL_BOT
from game.cli import arguments, checking, printing, reports
from game.cli.common import Agreed, Army, Json, Source, mention_resuming, with_armies
from game.cli.importing import import_file
from game.cli.simulate import simulate
from game.content.errors import ContentError, unknown
from game.content.formats.text import read_text, write_atomically
from game.content.names import plain_text
from game.content.profiles import load_profiles
from game.content.rulebook import rulebook
from game.coverage import FreeTable, is_table
from game.engine.hooks.odds import OddsQuery
from game.saves import Game, Players
from game.saves.files import is_json

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)


class Overlay(StrEnum):
    ARCS = "arcs"
    THREAT = "threat"
    COVERAGE = "coverage"


@app.callback(invoke_without_command=True)
def menu(
    context: typer.Context,
    show_version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """A tabletop battle simulator. With no command, it opens the menu."""
    if show_version:
        print(f"titanfield {version('titanfield')}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        _open_window(None, None)


@app.command()
def play(
    source: Source,
    players: Annotated[str | None, typer.Option(metavar="A,B", help="Default: a save's own, or human,normal.")] = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="Fixes the dice of a new battle.")] = None,
    blue: Army = None,
    orange: Army = None,
    agreed: Agreed = False,
) -> None:
    """Play a scenario, or resume a save."""
    game = catalog.begun(with_armies(catalog.load(source), blue, orange, agreed), seed, source)
    seats = (game.players or (HUMAN, USUAL_BOT)) if players is None else arguments.players_from(players)
    catalog.check_players(game.battle.ruleset, seats)
    mention_resuming(game, seed)
    _open_window(game, seats)


@app.command()
def table(
    source: Annotated[
        str | None, typer.Argument(metavar="[BATTLE]", help="A scenario, a save or a saved table.")
    ] = None,
) -> None:
    """Open the coverage table."""
    opened = None if source is None else _position(source)

    from game.ui.app import run

    run(opening=lambda window: window.open_table(opened))


@app.command()
def replay(source: Annotated[str, typer.Argument(metavar="SAVE", help="A save or an autosave.")]) -> None:
    """Watch a battle again."""
    game = catalog.load(source)
    if not isinstance(game, Game):
        raise ContentError("this is a scenario, and only a saved battle can be watched again", source)

    from game.ui.app import run

    run(opening=lambda window: window.watch(game))


@app.command("list")
def list_scenarios(json: Json = False) -> None:
    """List the shipped scenarios."""
    keys = ("id", "ruleset", "title", "models")
    rows = [(it.scenario.id, it.scenario.ruleset, it.scenario.title, checking.models(it)) for it in catalog.shipped()]
    records = [dict(zip(keys, row, strict=True)) for row in rows]
    print(reports.as_json(records) if json else reports.columns([("ID", "RULE SET", "TITLE", "MODELS"), *rows]))


@app.command()
def rules(
    rule: Annotated[str | None, typer.Argument(metavar="[ID]", help="A rule's id, or the start of several.")] = None,
    json: Json = False,
) -> None:
    """List the rulebook, or print some of it."""
    book = rulebook()
    found = [book[rule]] if rule in book else [entry for entry in book.values() if entry.id.startswith(rule or "")]
    if not found:
        raise ContentError(unknown("rule", rule, book))
    if json:
        print(reports.as_json(found))
    elif rule:
        print("\n\n".join(map(reports.rule_in_full, found)))
    else:
        print(reports.columns([("ID", "ORIGIN", "TITLE"), *((it.id, it.origin, it.title) for it in found)]))


@app.command()
def check(file: Annotated[str, typer.Argument(metavar="FILE")]) -> None:
    """Check a scenario, an army, a file of profiles or rules, or a save."""
    print(plain_text(f"{file}: {checking.describe(file)}"))


@app.command()
def render(
    source: Source,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE.png", help="The picture to write.")],
    overlay: Annotated[Overlay | None, typer.Option(help="What to draw over the board.")] = None,
    size: Annotated[str, typer.Option(metavar="WxH", help="In pixels.")] = "1920x1080",
) -> None:
    """Draw the board as a picture. It needs no display."""
    pixels = arguments.size_from(size)
    if output.suffix.lower() != ".png":
        raise ContentError("the picture's name must end in .png", output)
    position = _position(source)
    board = position.battle if isinstance(position, Game) else position

    from game.ui.board.export import render_png

    render_png(board.ruleset, board.world, output, pixels, overlay.value if overlay else None)


@app.command()
def svg(
    source: Source,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE.svg", help="The drawing to write.")],
    arcs: Annotated[str | None, typer.Option(metavar="NAME", help="This piece's arcs, not the templates.")] = None,
    out_to: Annotated[float | None, typer.Option(metavar="LENGTH", help="Cut the arcs short, to fit a page.")] = None,
) -> None:
    """Draw the rule set's templates, or a piece's arcs, at true size for printing."""
    if output.suffix.lower() != ".svg":
        raise ContentError("the drawing's name must end in .svg", output)
    write_atomically(output, printing.drawing(catalog.open_table(source), arcs, out_to).encode())


app.command()(simulate)
app.command("import")(import_file)


@app.command()
def odds(
    ruleset: Annotated[str, typer.Argument(metavar="RULESET", help="Such as titans.")],
    weapon: Annotated[str, typer.Option(metavar="PROFILE", help="An id, key=value pairs, or an id and then pairs.")],
    target: Annotated[str, typer.Option(metavar="PROFILE", help="As for the weapon.")],
    modifier: Annotated[int, typer.Option(metavar="N", min=-20, max=20, help="Added to the hit roll.")] = 0,
    json: Json = False,
) -> None:
    """Work out the odds of an attack."""
    known = catalog.rulesets()
    ruleset = ruleset.lower()
    if ruleset not in known:
        raise ContentError(unknown("rule set", ruleset, known))
    query = OddsQuery(arguments.profile_from(weapon, "--weapon"), arguments.profile_from(target, "--target"), modifier)
    try:
        report = known[ruleset].odds(load_profiles(known[ruleset]), query)
    except ValueError as error:
        raise ContentError(str(error)) from None
    print(reports.as_json(report) if json else reports.odds_chart(report))


def _position(source: str) -> FreeTable | Game:
    """A save comes with its history. Anything else is only a position."""
    if _is_save(source):
        game = catalog.open_battle(source)
        mention_resuming(game, None)
        return game
    return catalog.open_table(source)


def _is_save(source: str) -> bool:
    text = read_text(Path(source)) if os.path.isfile(source) else ""  # noqa: PTH113  it never raises
    return is_json(text) and not is_table(text)


def _open_window(game: Game | None, players: Players | None) -> None:
    from game.ui.app import run

    run(game, players)
