"""The `import` command."""

import os
from pathlib import Path
from typing import Annotated

import typer

from game.cli import reports
from game.cli.common import Json
from game.content.errors import ContentError
from game.content.names import plain_lines
from game.slices import finished


def import_file(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="An army list or a Universal VTT map.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="OUT.toml", help="The army or scenario to write.")],
    cell_size: Annotated[str, typer.Option(metavar="LENGTH", help="The side of one of a map's cells.")] = "1in",
    ruleset: Annotated[str, typer.Option(metavar="ID", help="The rules that a map is played under.")] = "",
    json: Json = False,
) -> None:
    """Make an army from a BattleScribe or New Recruit list, or a scenario from a Universal VTT map."""
    from game.importing.imports import ImportedArmy, imported

    if os.path.realpath(file) == os.path.realpath(output):
        raise ContentError("this is the file to import, and it would be lost: give another name", output)
    result = finished(imported(file, ruleset, cell_size))
    result.store(output)
    facts = result.summary()
    if json:
        print(reports.as_json(facts))
        return
    if isinstance(result, ImportedArmy):
        made = (
            f"a {result.army.ruleset} army, '{result.army.name}'. Points: {facts['points']}. Models: {facts['models']}"
        )
    else:
        scenario, (wide, deep) = result.setup.scenario, facts["cells"]
        made = (
            f"a scenario for {scenario.ruleset}, '{scenario.title}'. "
            f"Cells: {wide} by {deep}. Walls: {facts['walls']}. Doors: {facts['doors']}.\n{scenario.blurb.rstrip('.')}"
        )
    print(plain_lines("\n".join((f"{output}: {made}.", *(f"- {warning}" for warning in result.warnings)))))


def advice_to_import(error: ContentError) -> str:
    """In place of a complaint about the syntax of a list or a map, which only `import` reads."""
    from game.importing.imports import SUFFIXES

    suffix = Path(error.file).suffix.lower()
    if suffix not in SUFFIXES or suffix == ".json" or error.place or not os.path.isfile(error.file):  # noqa: PTH113
        return ""
    return f"{error.file}: this is another program's file: convert it first, with `titanfield import FILE -o OUT.toml`"
