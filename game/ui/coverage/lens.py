"""What every coverage tool has in common."""

import copy
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeVar

from game.coverage.units import unit_name
from game.engine.components import Footprint, group_of, pieces_of, side_of
from game.engine.decisions import Option, Refusal
from game.engine.hooks.coverage import Gun
from game.engine.overlays import Overlay
from game.engine.ruleset import RuleSet
from game.engine.setup import SIDE_NAMES
from game.engine.views import Line
from game.engine.world import World
from game.geometry.plane import Point, distance
from game.ui import lengths
from game.ui.board.camera import Camera
from game.ui.board.fields import Fields
from game.ui.board.heat import Heat
from game.ui.coverage.controls import FIGURE, LABEL, chooser, named_row, stepper
from game.ui.coverage.inquiries import Inquiry
from game.ui.coverage.legend import Legend
from game.ui.kit.type import SMALL, Style
from game.ui.kit.widgets import Column
from game.ui.viewing.pointing import Drag, Pointer

if TYPE_CHECKING:
    from game.ui.app import App

T = TypeVar("T")
_REFUSAL = Style(13.5, (255, 150, 140))
_TALLEST = 100
_FITTED_ZOOM = 10.0


@dataclass(frozen=True)
class Focus:
    """What the player is asking about. An empty `piece` or `target` stands for the likeliest one."""

    side: int = 0
    piece: str = ""
    target: str = ""
    height: float | None = None  # of a target; None is a man's


class Study:
    """The table that the tools look at."""

    def __init__(self, ruleset: RuleSet, world: World) -> None:
        self.ruleset, self.world = ruleset, world
        self.focus = Focus()
        self._unit = "", ""  # that the ruler was set to, and the setting at the time
        self._camera: Camera | None = None
        self.zoom = _FITTED_ZOOM  # layout units to a length of 1, which decides how many labels there is room for
        self.hurried = False  # something is being dragged, so finishing touches can wait
        self._models: tuple[Hashable, frozenset[str]] = None, frozenset()

    @property
    def models(self) -> frozenset[str]:
        # A drag only moves things.
        state = self.world, None if self.hurried else self.world.version
        if self._models[0] != state:
            self._models = state, frozenset(self.ruleset.coverage.models(self.world))
        return self._models[1]

    def watch(self, camera: Camera | None, ui_scale: float = 1) -> None:
        """With no camera, all the table is in view."""
        self._camera, self.zoom = camera, camera.scale / ui_scale if camera else _FITTED_ZOOM

    def in_view(self, at: Point) -> bool:
        return self._camera is None or self._camera.viewport.collidepoint(self._camera.to_screen(at))

    def look(self, **changes: Any) -> None:
        self.focus = replace(self.focus, **changes)

    @property
    def unit(self) -> str:
        """That the ruler reads in: the player's usual one, unless it has been switched since that was chosen."""
        unit, setting = self._unit
        return unit if setting == lengths.wanted() else lengths.unit_for(self.ruleset.length_unit)

    @unit.setter
    def unit(self, unit: str) -> None:
        self._unit = unit, lengths.wanted()

    def length(self, value: float, unit: str = "") -> str:
        """In the player's usual unit, unless another is named."""
        unit = unit or lengths.unit_for(self.ruleset.length_unit)
        if unit != self.ruleset.length_unit:
            value = value / self.ruleset.inch * (1 if unit == "in" else lengths.CENTIMETRES)
        return lengths.Verbatim(f"{round(value, 1):g}{lengths.SUFFIXES[unit]}")

    def name_of(self, piece: str) -> str:
        return unit_name(self.world, piece)

    def largest(self, side: int) -> str:
        """Of those that are armed, if any are."""
        own = [piece for piece in sorted(self.models) if side_of(self.world, piece) == side]
        own.sort(key=lambda piece: -self.world.get(piece, Footprint).height)
        return next((piece for piece in own if self.ruleset.coverage.guns(self.world, piece)), own[0] if own else "")

    def units(self, side: int | None = None) -> list[Option]:
        """One model of each unit."""
        world = self.world
        firsts = {group_of(world, piece): piece for piece in sorted(self.models, reverse=True)}.values()
        listed = sorted(firsts, key=lambda piece: (side_of(world, piece), piece))
        sides = ((piece, side_of(world, piece)) for piece in listed)
        return [Option(piece, self.name_of(piece), SIDE_NAMES[own]) for piece, own in sides if side in (None, own)]


class Lens:
    """One tool. `refresh` renews its `marks`, `heat`, `fields` and `legend`, and leaves slow work to its `inquiries`.

    It follows the study's focus until it is pinned, and from then on keeps its own.
    """

    name: ClassVar[str]
    icon: ClassVar[str]
    purpose: ClassVar[str]
    hint: ClassVar[str]  # which click or key does what
    single: ClassVar[bool] = False  # two of it at once could not be told apart, so pinning only keeps it on

    def __init__(self, study: Study) -> None:
        self.study = study
        self.marks: tuple[Overlay, ...] = ()
        self.heat: Heat | None = None
        self.fields: Fields | None = None
        self.legend: Legend | None = None
        self._kept: Focus | None = None
        self._start()

    def _start(self) -> None:
        self.inquiries: dict[str, Inquiry[Any]] = {}
        self._memos: dict[str, tuple[Hashable, Any]] = {}

    def pinned(self) -> Self:
        twin = copy.copy(self)
        twin._start()
        twin._kept = replace(self.focus, piece=self.piece, target=self.target)
        return twin

    @property
    def focus(self) -> Focus:
        return self._kept or self.study.focus

    @property
    def piece(self) -> str:
        """Empty only if there is none to be had."""
        focus, study = self.focus, self.study
        if focus.piece in study.models:
            return focus.piece
        return "" if self._kept else self.remembered("piece", focus.side, self._likeliest_piece)

    @property
    def target(self) -> str:
        """An enemy of `piece`."""
        study, piece, target = self.study, self.piece, self.focus.target
        if not piece:
            return ""
        enemy = 1 - side_of(study.world, piece)
        if target in study.models and side_of(study.world, target) == enemy:
            return target
        return "" if self._kept else self.remembered("target", enemy, partial(study.largest, enemy))

    @property
    def height(self) -> float:
        return self.study.ruleset.coverage.man_height if self.focus.height is None else self.focus.height

    @property
    def at_height(self) -> str:
        """For a title. Empty under rules with no terrain, where height cannot matter."""
        return f", for a target {self.study.length(self.height)} high" if self.study.ruleset.terrain_heights else ""

    @property
    def title(self) -> str:
        """What it shows, for the list of pins. Empty while that is nothing."""
        raise NotImplementedError

    @property
    def identity(self) -> Hashable:
        """Equal for two that show the same."""
        return self.name, self.title, self.piece

    @property
    def busy(self) -> bool:
        return any(inquiry.busy for inquiry in self.inquiries.values())

    @property
    def working(self) -> bool:
        """Whether what it shows is yet to be trusted."""
        return self.busy

    @property
    def state(self) -> Hashable:
        """All that can change its panel with no click or key."""
        inquiries = tuple((inquiry.results, inquiry.busy) for inquiry in self.inquiries.values())
        return self.study.world, self.study.world.version, self.focus, self.identity, self.working, inquiries

    def refresh(self) -> None:
        raise NotImplementedError

    def panel(self, app: "App", column: Column) -> None:
        raise NotImplementedError

    def pick(self, piece: str) -> None:
        """The player has clicked this model, or taken hold of it."""
        self.study.look(piece=piece)

    def hover(self, pointer: Pointer) -> None:
        """The cursor has moved over the board."""

    def click(self, pointer: Pointer) -> bool:
        """False leaves the click to pick a piece."""
        return False

    def grab(self, pointer: Pointer) -> Drag | None:
        """What a drag from here would do; None leaves it to the board."""
        return None

    def let_go(self) -> None:
        """Its drag has ended."""

    def turn(self, angle: float) -> bool:
        return False

    def release(self) -> bool:
        """Take back what a click put down. False if there was nothing."""
        return False

    def inquiry(self, name: str) -> Inquiry[Any]:
        return self.inquiries.setdefault(name, Inquiry())

    def remembered(self, name: str, question: Hashable, answer: Callable[[], T]) -> T:
        key = self.study.world, self.study.world.version, question
        if name not in self._memos or self._memos[name][0] != key:
            self._memos[name] = key, answer()
        found: T = self._memos[name][1]
        return found

    def unit_guns(self) -> list[Gun]:
        """The piece's own, and then one of each other kind in its unit."""
        coverage, world, piece = self.study.ruleset.coverage, self.study.world, self.piece

        def listed() -> list[Gun]:
            own = list(coverage.guns(world, piece))
            mates = (mate for mate in pieces_of(world, group_of(world, piece)) if mate in self.study.models)
            others = {gun.name: gun for mate in mates for gun in coverage.guns(world, mate)}
            return own + [gun for name, gun in others.items() if all(name != each.name for each in own)]

        return self.remembered("guns", piece, listed) if piece else []

    def name_of(self, piece: str) -> str:
        return self.study.name_of(piece) if piece else "nothing"

    def piece_row(self, app: "App", column: Column, label: str = "Piece") -> None:
        study = self.study
        chooser(app, named_row(column, label), label, study.units, self.name_of(self.piece), partial(Lens.pick, self))

    def height_rows(self, app: "App", column: Column) -> None:
        study, coverage = self.study, self.study.ruleset.coverage
        if not self.at_height:
            return
        stride = 0.5 if study.ruleset.length_unit == "in" else 1

        def change(way: int) -> None:
            study.look(height=min(_TALLEST, max(0, (round(self.height / stride) + way) * stride)))

        def heights() -> list[Option]:
            like = {study.world.get(it.id, Footprint).height: it.label for it in reversed(study.units())}
            like |= {0.0: "The ground", coverage.man_height: "A man"}
            return [Option(repr(height), like[height], study.length(height)) for height in sorted(like)]

        stepper(app.ui, named_row(column, "Target height"), "Target height", study.length(self.height), change)
        like = self.remembered("like", self.height, lambda: [it for it in heights() if float(it.id) == self.height])
        shown = like[0].label if like else "Choose…"
        box = named_row(column, "As tall as")
        chooser(app, box, "As tall as", heights, shown, lambda height: study.look(height=float(height)))

    def _likeliest_piece(self) -> str:
        return self.study.largest(self.focus.side) or self.study.largest(1 - self.focus.side)


class SpotLens(Lens):
    """A tool that follows the cursor until a click puts it down."""

    at: Point | None = None
    fixed = False

    def hover(self, pointer: Pointer) -> None:
        if not self.fixed:
            self.put(pointer)

    def put(self, pointer: Pointer) -> None:
        width, depth = self.study.world.setup.scenario.table.size
        self.at = min(max(pointer.at[0], 0), width), min(max(pointer.at[1], 0), depth)

    def click(self, pointer: Pointer) -> bool:
        self.put(pointer)
        self.fixed = True
        return True

    def grab(self, pointer: Pointer) -> Drag | None:
        return self.put if self.fixed and self.at and distance(self.at, pointer.at) <= 2.5 * pointer.slack else None

    def release(self) -> bool:
        was, self.fixed = self.fixed, False
        return was

    @property
    def identity(self) -> Hashable:
        return self.name, self.title, self.at


def draw_lines(app: "App", column: Column, lines: Sequence[Line]) -> None:
    for line in dict.fromkeys(lines):
        opener = partial(app.show_rule, line.rule) if line.rule else None
        figures = any(map(str.isdigit, line.value))
        column.pair(line.label, line.value, LABEL if line.value else SMALL, FIGURE if figures else SMALL, opener)
        column.gap(3)


def draw_refusal(app: "App", column: Column, refusal: Refusal) -> None:
    column.paragraph(refusal.text, _REFUSAL, partial(app.show_rule, refusal.rule) if refusal.rule else None)
