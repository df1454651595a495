"""The dialog that writes a picture of the board, or templates and arcs to print."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from game import coverage
from game.content.paths import user_dir
from game.content.text import write_atomically
from game.coverage.work import inch
from game.ui.board.export import write_png
from game.ui.board.scene import scene_of
from game.ui.coverage.blasts import Templates
from game.ui.coverage.fire import Arcs
from game.ui.coverage.toolbox import Toolbox
from game.ui.screens.dialogs import Choice, ListMenu
from game.ui.screens.saves import NameDialog

if TYPE_CHECKING:
    from game.ui.app import App

PICTURE = (2400, 1600)
_GAUGE = 3  # inches of an arc that fit a sheet with the base


def export_menu(app: "App", toolbox: Toolbox) -> ListMenu:
    study, arcs, templates = toolbox.study, toolbox.tools[Arcs], toolbox.tools[Templates]
    assert isinstance(arcs, Arcs) and isinstance(templates, Templates)
    ruleset, world, title = study.ruleset, study.world, study.world.setup.scenario.title

    def picture(path: Path) -> None:
        write_png(path, toolbox.over(scene_of(ruleset, world)), study, toolbox.legends, PICTURE)

    def drawing(svg: Callable[[], str]) -> Callable[[Path], None]:
        return lambda path: write_atomically(path, svg().encode())

    def choice(label: str, name: str, suffix: str, write: Callable[[Path], None]) -> Choice:
        return Choice(label, lambda: app.open(NameDialog(app, label, name, user_dir() / "exports", write, suffix)))

    choices = [choice("Picture with legend (PNG)", title, ".png", picture)]
    if shapes := list(templates.choices.values()):
        sheet = drawing(partial(coverage.templates_svg, ruleset, shapes))
        choices.append(choice("Templates at true size (SVG)", f"{ruleset.title} templates", ".svg", sheet))
    if arcs.unit_guns():
        name, svg = arcs.name_of(arcs.piece), partial(coverage.arcs_svg, ruleset, world, arcs.piece, arcs.gun)
        gauges = drawing(partial(svg, out_to=_GAUGE * inch(ruleset)))
        choices.append(choice(f"{name}: arc gauges (SVG)", f"{name} arc gauges", ".svg", gauges))
        choices.append(choice(f"{name}: whole arcs (SVG)", f"{name} arcs", ".svg", drawing(svg)))
    menu = ListMenu(app, "Export", [*choices, Choice("Cancel")])
    menu.width = 420
    return menu
