"""What a lesson asks for next: a beat of its script, broken down into the one click that is due."""

from dataclasses import dataclass
from typing import Any

from game.engine.components import Footprint, Placement, base_of
from game.engine.decisions import Option
from game.engine.hooks.deeds import Aim, Deed, Go, Take, leeway
from game.engine.hooks.lessons import Beat, Do, Probe, Use
from game.engine.world import World
from game.geometry.plane import Point, distance, middle, step
from game.ui.battle.board_tools import PathTool
from game.ui.battle.control import Control
from game.ui.battle.tools import Tool
from game.ui.battle.tray import shelves
from game.ui.input.bindings import key_of, with_keys
from game.ui.viewing.pointing import Pointer


@dataclass(frozen=True)
class Ring:
    """A place on the table."""

    at: Point
    radius: float


@dataclass(frozen=True)
class Widget:
    """The first of these that is on the screen. A chip may share its name with a row of a panel."""

    names: tuple[str, ...]
    in_tray: bool = False


Mark = Ring | Widget


@dataclass(frozen=True)
class Prompt:
    story: str
    order: str
    marks: tuple[Mark, ...] = ()  # what to click; or for a drag, from where to where
    aside: Widget | None = None  # what to read meanwhile


NEXT = "Next"


def prompt_for(beat: Beat, reached: bool, control: Control, tool: Tool[Any]) -> Prompt:
    """A probe or an overlay is `reached` once the pupil has brought it up."""
    if isinstance(beat, Use):
        return _use(beat, reached, control)
    if isinstance(beat, Probe) and reached:
        if tool.refusal:
            return Prompt(beat.then, "Click the reason, under the board.", (Widget(("refusal",)),))
        return Prompt(beat.then, f"Click {NEXT} when you have read it.", (Widget((NEXT,)),), Widget(("inspector",)))
    assert isinstance(beat, Do | Probe)
    if control.hints.advice:
        return Prompt(beat.say, "Click Play it, to take the hint.", (Widget(("Play it",)),))
    order, *marks = _deed(beat.deed, "Click" if isinstance(beat, Do) else "Point at", control, tool)
    return Prompt(beat.say, order, tuple(marks))


def _use(beat: Use, reached: bool, control: Control) -> Prompt:
    if beat.feature == "log":
        lines = [event for event in reversed(control.battle.history.events) if event.text and event.rule]
        lines.sort(key=lambda event: event.rule != beat.rule)
        return Prompt(beat.say, "Click the ringed line of the log.", (Widget(tuple(event.text for event in lines)),))
    label = beat.feature.title()
    if reached:
        return Prompt(beat.then, f"Click {label} again, to put it away.", (Widget((label,)),))
    where = " in the top bar" if beat.feature == "hint" else ""
    return Prompt(beat.say, f"Click {label}{where}, or press {key_of(beat.feature)}.", (Widget((label,)),))


def _deed(deed: Deed, verb: str, control: Control, tool: Tool[Any]) -> tuple[str, *tuple[Mark, ...]]:
    world = control.battle.world
    if isinstance(deed, Take):
        return _option(deed.option(tool.decision), verb, control, tool)
    if wrong := deed.wrong_dial(tool.settings, tool.decision):
        label = wrong[1].label
        return f"Click {label}, under the table.", Widget((label,), in_tray=True)
    if isinstance(deed, Go):
        assert isinstance(tool, PathTool)
        return _move(deed, tool)
    assert isinstance(deed, Aim)
    at, piece = deed.where(world)
    return (
        (f"{verb} {deed.target}.", _round(world, (piece,))) if piece else (f"{verb} the ring.", Ring(at, leeway(world)))
    )


def _option(option: Option, verb: str, control: Control, tool: Tool[Any]) -> tuple[str, Mark]:
    order = f"{verb} {option.label.partition(' (')[0]}."
    if any(chip.option == option for _, chips in shelves(control) for chip in chips):
        return order, Widget((option.label,), in_tray=True)
    if option in tool.decision.exits:
        return order, Widget((option.label,))
    return order, _round(tool.world, option.pieces)


def _move(deed: Go, tool: PathTool) -> tuple[str, *tuple[Mark, ...]]:
    goal, handle = Ring(deed.to, leeway(tool.world)), tool.handle()
    placed = tool.points == [deed.to]
    if (placed and handle is None) or (not placed and tool.holds(Pointer(deed.to, slack=tool.slack))):
        return with_keys("Right-click the ring, or press {back}, to clear the ghost."), goal
    if not placed or handle is None:
        return "Click the ring, or drag the piece there.", goal
    centre, knob = handle
    if deed.facing is not None and tool.facing != deed.facing:
        turned = step(centre, deed.facing, distance(centre, knob) + 4 * tool.slack)
        order = with_keys("Drag the ghost's handle to the other ring, or turn it with {turn-left} and {turn-right}.")
        return order, Ring(knob, 0), Ring(turned, 0)
    ghost = min(tool.ghosts(), key=lambda ghost: distance(ghost.at, centre))
    radius = tool.world.get(ghost.piece, Footprint).placed(ghost.at, ghost.facing).radius
    return with_keys("Click the ghost, or press {confirm}, to make the move."), Ring(ghost.at, radius)


def _round(world: World, pieces: tuple[str, ...]) -> Ring:
    """Round the piece in their middle."""
    places = {piece: place.at for piece in pieces if (place := world.find(piece, Placement))}
    centre = middle(list(places.values()))
    piece = min(places, key=lambda piece: distance(places[piece], centre))
    return Ring(places[piece], min(base_of(world, piece).radius, 2 * leeway(world)))
