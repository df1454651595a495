"""The dialog that writes a picture of the board, or templates and arcs to print."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from game import coverage
from game.content.formats.text import write_atomically
from game.content.paths import user_dir
from game.slices import Job, Sliced
from game.ui.board.export import writing_png
from game.ui.board.scene import scene_of
from game.ui.coverage.blasts import Templates
from game.ui.coverage.fire import Arcs
from game.ui.coverage.toolbox import Toolbox
from game.ui.kit.dialogs import Choice, ListMenu, Message
from game.ui.kit.naming import NameDialog

if TYPE_CHECKING:
    from game.ui.app import App

PICTURE = (2400, 1600)
_SLICE = 0.04  # seconds
_GAUGE = 3  # inches of an arc that fit a sheet with the base


class _Drawing(Message):
    """It stays up while slow tools finish and the picture is painted."""

    def __init__(self, app: "App", toolbox: Toolbox, path: Path) -> None:
        super().__init__(app, "Drawing the picture…", str(path), (Choice("Cancel"),))
        self._job = Job(self._drawn(toolbox, path))

    @property
    def busy(self) -> bool:
        return True

    def update(self, dt: float) -> None:
        self.app.toast("")
        try:
            self._job.work(_SLICE)
        finally:
            if self._job.done:
                self.app.close(self)
        if self._job.done:
            self.app.toast(f"Saved as {self.words}")

    @staticmethod
    def _drawn(toolbox: Toolbox, path: Path) -> Sliced[None]:
        while toolbox.busy:
            toolbox.work(_SLICE)
            toolbox.refresh()
            yield
        study = toolbox.study
        study.watch(None)
        scene = toolbox.over(scene_of(study.ruleset, study.world))
        yield from writing_png(path, scene, study, toolbox.legends, PICTURE)


def export_menu(app: "App", toolbox: Toolbox) -> ListMenu:
    study, arcs, templates = toolbox.study, toolbox.tools[Arcs], toolbox.tools[Templates]
    assert isinstance(arcs, Arcs) and isinstance(templates, Templates)
    ruleset, world, title = study.ruleset, study.world, study.world.setup.scenario.title

    def picture(path: Path) -> None:
        app.open(_Drawing(app, toolbox, path))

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
        gauges = drawing(partial(svg, out_to=_GAUGE * ruleset.inch))
        choices.append(choice(f"{name}: arc gauges (SVG)", f"{name} arc gauges", ".svg", gauges))
        choices.append(choice(f"{name}: whole arcs (SVG)", f"{name} arcs", ".svg", drawing(svg)))
    menu = ListMenu(app, "Export", [*choices, Choice("Cancel")])
    menu.width = 420
    return menu
