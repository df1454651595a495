"""The choices that lie along the bottom of the board: a decision's dials and options."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import Any

from pygame import FRect

from game.engine.answers import Pick
from game.engine.decisions import Option, Refusal
from game.ui.battle.control import Control
from game.ui.battle.option_tools import AllocateTool, ChooseTool, SelectTool
from game.ui.battle.tools import Tool
from game.ui.input.bindings import PICKS, in_use
from game.ui.kit.painter import Action, Painter
from game.ui.kit.panels import Kept
from game.ui.kit.type import STRONG, Style
from game.ui.kit.widgets import FADED, Scroll, button, plate
from game.ui.theme import EDGE, GOLD, MUTED, PANEL, TEXT

_LABEL, _DETAIL, _KEY = Style(13.5, bold=True), Style(12, MUTED), Style(11.5, GOLD, bold=True)
_GAP, _PAD, _KEY_WIDTH, _STEPPER = 5, 9, 14, 92
_SHELF, _SHELF_LINE, _CAPTION_WIDTH = Style(11, MUTED, bold=True), 13, 96
_DETAIL_WIDTHS = ((420, 420), (330, 220), (260, 150), (200, 100), (150, 100), (120, 80))  # open, and refused
_TALLEST = 0.36  # of the board


@dataclass
class Chip:
    option: Option
    action: Action
    on: bool = False
    hover: Action | None = None
    answers: bool = False
    key: str = ""

    @property
    def detail(self) -> str:
        return self.option.refusal.text if self.option.refusal else self.option.detail


def shelves(control: Control) -> list[tuple[str, list[Chip]]]:
    """Each captioned row of chips. The tool's `row` has the number keys."""
    tool = control.tool
    if tool is None:
        return []

    def chip(option: Option, act: Callable[[Option], None], on: bool = False, **rest: Any) -> Chip:
        return Chip(option, partial(_try, control, option.refusal, partial(act, option)), on, **rest)

    rows: list[tuple[str, list[Chip]]] = []
    if isinstance(tool, ChooseTool):
        listed = _needing_buttons(control, tool)
        rows.append(
            (
                "",
                [
                    chip(
                        each,
                        tool.take,
                        Pick(each.id) == tool.proposal,
                        hover=partial(tool.consider, each),
                        answers=True,
                    )
                    for each in listed
                ],
            )
        )
        if tool.decision.question:
            always = Option("always", "Always answer this way", "Undo it in Menu")
            rows[0][1].append(Chip(always, lambda: setattr(tool, "always", not tool.always), tool.always))
    elif isinstance(tool, SelectTool):
        rows.append(("", [chip(each, tool.flip, each.id in tool.picked) for each in tool.decision.options]))
    elif isinstance(tool, AllocateTool):
        add = partial(tool.add, step=1)
        rows.append(("", [chip(each, add, bool(tool.amounts.get(each.id))) for each in tool.decision.options]))
    for dial in tool.decision.dials:
        turn, now = partial(tool.turn_dial, dial), tool.setting(dial)
        rows.append((dial.label, [chip(each, turn, each.id == now) for each in dial.options]))
    rows = [row for row in rows if row[1]]
    if others := tool.decision.exits[len(tool.main_exits) :]:
        exits = [
            chip(each, tool.take, Pick(each.id) == tool.proposal, hover=partial(tool.consider_exit, each), answers=True)
            for each in others
        ]
        rows.append(("Or", exits))
    for each, action in zip(rows[tool.row][1] if rows else (), PICKS, strict=False):
        each.key = "".join(in_use().keys[action][:1])
    return rows


def _try(control: Control, refusal: Refusal | None, action: Action) -> None:
    control.complaint = refusal
    if refusal is None:
        action()


def _needing_buttons(control: Control, tool: ChooseTool) -> list[Option]:
    """All but those that already have a row of their own among the player's forces."""
    options = tool.decision.options
    groups = [{control.group_of(piece) for piece in option.pieces} for option in options]
    claims = Counter(group for held in groups for group in held)
    yours = {control.group_of(piece) for piece in control.own_options()}
    return [
        option
        for option, held in zip(options, groups, strict=True)
        if len(held) != 1 or not held <= yours or claims[min(held)] > 1
    ]


class Tray:
    def __init__(self, control: Control) -> None:
        self.control = control
        self._scroll = Scroll()
        self._kept = Kept()
        self._layout: tuple[object, tuple[FRect, Action] | None] = None, None

    def draw(self, ui: Painter, board: FRect) -> float:
        """Gives its top."""
        key = self.control.tool, self.control.hints.advice, tuple(board), ui.scale, ui.inputs
        if self._layout[0] != key:
            self._layout = key, self._laid_out(ui, board)
        if self._layout[1] is None:
            return board.bottom
        box, paint = self._layout[1]
        ui.fill(box, PANEL, 10, EDGE)
        ui.hot(box, "tray")
        self._kept.draw(ui, box.inflate(0, -14), key, paint, floats=True)
        return box.top

    def _laid_out(self, ui: Painter, board: FRect) -> tuple[FRect, Action] | None:
        tool, rows = self.control.tool, shelves(self.control)
        if tool is None or not rows:
            return None
        room = board.width - 16 - 2 * _PAD
        placed: list[tuple[Chip, FRect]] = []
        captions = []
        ends: list[FRect] = []
        for caption, chips in rows:
            lines = ui.wrap(caption.upper(), _SHELF, _CAPTION_WIDTH) if caption else ()
            indent = max((ui.measure(line, _SHELF) + 8 for line in lines), default=0)
            boxes = _flow(ui, chips, room - indent, _STEPPER if isinstance(tool, AllocateTool) and not caption else 0)
            # A short shelf goes at the end of an earlier line, if one has room.
            width = 16 + indent + boxes[-1].right
            fitting = (end for end in ends if end.right + width <= room and boxes[0].height <= end.height)
            if (before := None if boxes[-1].top else next(fitting, None)) is not None:
                ends.remove(before)
                x, y = before.right + 16, before.centery - boxes[0].height / 2
            else:
                x, y = 0, max((box.bottom for _, box in placed), default=-_GAP) + _GAP
            top = y + (boxes[0].height - _SHELF_LINE * len(lines)) / 2
            captions += [(line, FRect(x, top + n * _SHELF_LINE, indent, _SHELF_LINE)) for n, line in enumerate(lines)]
            placed += [(chip, box.move(x + indent, y)) for chip, box in zip(chips, boxes, strict=True)]
            ends.append(placed[-1][1])
        content = ends[0].unionall([box for _, box in placed])
        box = FRect(0, 0, content.right + 2 * _PAD, min(content.bottom + 14, board.height * _TALLEST))
        box.bottomleft = board.left + 8, board.bottom - 6

        def paint() -> None:
            with self._scroll.pane(ui, box.inflate(0, -14), _PAD) as column:
                origin = column.take(content.bottom).topleft
                for caption, place in captions:
                    ui.text(caption, place.move(origin), _SHELF)
                for chip, place in placed:
                    _draw_chip(ui, chip, place.move(origin), tool)

        return box, paint


def _flow(ui: Painter, chips: Sequence[Chip], room: float, extra: float) -> list[FRect]:
    """Long details give way, so that one row holds the chips, or failing that two."""
    height = 40 if any(chip.detail for chip in chips) or extra else 28
    boxes: list[FRect] = []
    tries = list(product((1, 2), _DETAIL_WIDTHS))
    if any(chip.answers for chip in chips):
        # A click on one of these is final, so a second row is better than half an explanation.
        whole = _DETAIL_WIDTHS[0][0]
        tries[:0] = [(rows, (whole, refused)) for rows in (1, 2) for _, refused in _DETAIL_WIDTHS[:3]]
    for rows, (longest, longest_refusal) in tries:
        boxes, x, y = [], 0.0, 0.0
        for chip in chips:
            label = ui.measure(chip.option.label, _LABEL) + _key_width(ui, chip)
            detail = min(ui.measure(chip.detail, _DETAIL), longest_refusal if chip.option.refusal else longest)
            width = min(room, max(label, detail) + 2 * _PAD + extra)
            if x and x + width > room:
                x, y = 0, y + height + _GAP
            boxes.append(FRect(x, y, width, height))
            x += width + _GAP
        if y < rows * (height + _GAP):
            break
    return boxes


def _key_width(ui: Painter, chip: Chip) -> float:
    return max(_KEY_WIDTH, ui.measure(chip.key, _KEY) + 5) if chip.key else 0


def _draw_chip(ui: Painter, chip: Chip, box: FRect, tool: Tool[Any]) -> None:
    option = chip.option
    tip = chip.detail if ui.measure(chip.detail, _DETAIL) > box.width - 2 * _PAD + 1 else ""
    over = ui.hot(box, option.label, chip.action, tip, hover=chip.hover, answers=chip.answers)
    plate(ui, box, chip.on, over and not option.refusal)
    words = box.inflate(-2 * _PAD, 0)
    if isinstance(tool, AllocateTool) and option in tool.decision.options:
        words.width -= _STEPPER
        _stepper(ui, FRect(words.right + 6, box.centery - 14, _STEPPER - 4, 28), tool, option)
    first = FRect(words.left, box.top + (2 if chip.detail else 0), words.width, 20 if chip.detail else box.height)
    indent = _key_width(ui, chip)
    ui.text(chip.key, first, _KEY.tinted(FADED) if option.refusal else _KEY)
    label = FRect(first.left + indent, first.top, first.width - indent, first.height)
    ui.text(option.label, label, _LABEL.tinted(FADED if option.refusal else TEXT))
    detail = FRect(words.left, first.bottom - 1, words.width, 17)
    ui.text(chip.detail, detail, _DETAIL.tinted(FADED) if option.refusal else _DETAIL)


def _stepper(ui: Painter, box: FRect, tool: AllocateTool, option: Option) -> None:
    for sign, step, left in (("\N{EN DASH}", -1, box.left), ("+", 1, box.right - 28)):
        action = partial(tool.add, option, step) if tool.can_add(option, step) else None
        button(ui, FRect(left, box.top, 28, 28), sign, action)
    ui.text(str(tool.amounts.get(option.id, 0)), box, STRONG, "centre")
