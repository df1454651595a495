"""Giving orders by keyboard: what the keys do in place of pointing and clicking."""

from collections.abc import Sequence
from functools import partial
from typing import Any, TypeVar

import pygame
from pygame import Vector2

from game.engine.answers import Pick, Route, Spot
from game.engine.components import Placement
from game.engine.decisions import Option
from game.engine.views import PieceView
from game.geometry.plane import Point, bearing, distance, middle, step
from game.ui.battle.board_tools import AimTool, GhostTool, PathTool
from game.ui.battle.control import Control
from game.ui.battle.option_tools import AllocateTool, ChooseTool, SelectTool
from game.ui.battle.tools import Tool
from game.ui.battle.tray import shelves
from game.ui.input.bindings import PICKS, WAYS, key_of, keys_of, shifted
from game.ui.input.focus import draw_ring
from game.ui.input.held import Held
from game.ui.input.key_pointer import draw_cross
from game.ui.kit.painter import Painter
from game.ui.viewing.pointing import Pointer
from game.ui.viewing.viewer import Viewer

T = TypeVar("T")
_STEP, _FINE_STEP, _STEPS_A_SECOND = 1, 0.1, 14  # inches
_MOST_FOES = 6  # that are suggested as goals
_TURN, _FINE_TURN = 15, 1
_AIM_REACH = 6  # inches from a piece to the point that it is turned to face


def _after(items: Sequence[T], current: object, way: int) -> list[T]:
    """All the items in turn, from the one that follows `current`."""
    ordered = list(items if way > 0 else reversed(items))
    start = next((place + 1 for place, item in enumerate(ordered) if item == current), 0)
    return ordered[start:] + ordered[:start]


class Pilot:
    """All that it holds belongs to one decision, and gives way as soon as the mouse moves."""

    def __init__(self, control: Control, viewer: Viewer) -> None:
        self.control, self.viewer = control, viewer
        self.held = Held()
        self._tool: Tool[Any] | None = None
        self.rest()

    def rest(self) -> None:
        self.lit: Option | None = None  # an option or an exit
        self.aim: Pointer | None = None
        self.reading = ""  # the group whose data sheet was asked for
        self._model = ""  # that is steered alone
        self._suggested: Spot | None = None
        self._candidates: list[Route | Spot] | None = None

    def follow_tool(self) -> None:
        if self._tool is not self.control.tool:
            self._tool = self.control.tool
            self.held.ways.clear()
            self.rest()

    def notice(self, event: pygame.Event) -> None:
        self.held.notice(event)
        if event.type in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN):
            self.rest()

    def update(self, dt: float) -> None:
        self.follow_tool()
        if travel := self.held.travel(dt):
            self._steer(travel * _STEPS_A_SECOND, bool(self.control.app.modifiers & pygame.KMOD_SHIFT))

    def key(self, action: str, event: pygame.Event) -> bool:
        """Whether the action was one for the decision in hand."""
        self.follow_tool()
        control, tool, way = self.control, self._tool, -1 if shifted(event) else 1
        if tool is None:
            return False
        complaint, control.complaint = control.complaint, None
        if action in WAYS and isinstance(tool, GhostTool | AimTool):
            self.held.press(event.key, WAYS[action])
            self._steer(Vector2(WAYS[action]), way < 0)
        elif action in ("turn-left", "turn-right"):
            self._turn(tool, (_FINE_TURN if way < 0 else _TURN) * (1 if action == "turn-right" else -1))
            return True
        elif action in PICKS:
            self._pick(key_of(action))
            return True
        elif action == "next" and tool.decision.dials:
            self._cycle_dial(tool, way)
        elif action == "next-unit" or (action == "next" and control.selectable()):
            self._next_unit(way)
        elif action in ("next", "next-target"):
            self._next_target(tool, way)
        elif action == "next-row":
            tool.row = (tool.row + way) % max(1, len(shelves(control)))
        elif action == "next-exit" and tool.decision.exits:
            self._light(tool, _after(tool.decision.exits, self.lit, way)[0])
        elif action == "add":
            self._add(tool, way)
        elif action == "remove":
            self._remove(tool)
        elif action == "next-model" and isinstance(tool, PathTool) and tool.decision.nudgeable:
            self._model = _after(["", *(ghost.piece for ghost in tool.ghosts())], self._model, way)[0]
        else:
            control.complaint = complaint
            return False
        self.reading, control.app.by_keys = "", control.app.by_keys or action != "next"
        return True

    def confirm(self) -> bool:
        """Take what is lit or aimed at. False if there is nothing of the kind."""
        self.follow_tool()
        tool, lit = self._tool, self.lit
        if tool and lit and (isinstance(tool, ChooseTool) or lit in tool.decision.exits):
            tool.take(lit)
        elif tool and self.aim:
            tool.click(self.aim)
        else:
            return False
        return True

    def back(self) -> bool:
        """Let go of what the keys have pointed at. False if there was nothing."""
        self.follow_tool()
        had = bool(self.lit or self.aim or self._model or self.reading)
        if had and isinstance(self._tool, AimTool | ChooseTool):
            self._tool.look_away()
        self.rest()
        return had

    def read_next(self, way: int) -> None:
        control = self.control
        self.follow_tool()
        pieces = sorted(control.playback.scene.pieces, key=lambda piece: piece.side != control.viewer)
        places = {piece.group: piece.at for piece in pieces if piece.group}
        if places:
            control.inspected = self.reading = _after(list(places), self.reading, way)[0]
            self.viewer.camera.reveal(places[self.reading])

    @property
    def instructions(self) -> str:
        """In place of the tool's, which are for the mouse."""
        tool, lit, enter, onward = self.control.tool, self.lit, key_of("confirm"), key_of("next-target")
        if tool is None:
            return ""
        arrows, turns, add = keys_of(*WAYS), keys_of("turn-left", "turn-right"), key_of("add")
        if lit and (isinstance(tool, ChooseTool) or lit in tool.decision.exits):
            return f"{enter}: {lit.label} · {key_of('back')}: let go"
        if isinstance(tool, PathTool):
            model = [f"{key_of('next-model')}: one model"] * (tool.decision.nudgeable and tool.draft is not None)
            parts = [f"{arrows}: steer", f"{turns}: turn", f"{add}: waypoint", *model, f"{onward}: suggest"]
        elif isinstance(tool, GhostTool):
            parts = [f"{onward}: suggest a spot", f"{arrows}: steer", f"{turns}: turn"]
        elif isinstance(tool, AimTool):
            parts = [f"{onward}: next target", f"{turns}: turn" if tool.decision.mode == "facing" else f"{arrows}: aim"]
        elif isinstance(tool, ChooseTool):
            parts = [f"{key_of('next')}: next unit"] * bool(self.control.selectable()) + [f"{onward}: next choice"]
        else:
            how = "tick it" if isinstance(tool, SelectTool) else f"one more · {key_of('remove')}: one fewer"
            parts = [f"{onward}: next choice", f"{add}: {how}"]
        parts += [f"{key_of('next-row')}: next row"] * (len(shelves(self.control)) > 1)
        parts += [f"{key_of('next-exit')}: other buttons"] * (len(tool.decision.exits) > 1)
        if self.aim or (tool.commit_label and tool.draft is not None):
            parts.append(f"{enter}: {tool.commit_label.lower() or 'commit'}")
        elif tool.decision.exits and tool.decision.exits[0].refusal is None:
            parts.append(f"{enter}: {tool.decision.exits[0].label}")
        return " · ".join(parts)

    @property
    def looked_at(self) -> str:
        """The group that the keys point at, as the cursor would."""
        piece = self.aim.piece if self.aim else self.lit.pieces[0] if self.lit and self.lit.pieces else None
        return self.reading or self.control.group_of(piece)

    def draw_cursor(self, ui: Painter) -> None:
        tool, at = self._tool, self.aim.at if self.aim else None
        if isinstance(tool, GhostTool) and self.control.app.by_keys and tool.points and not self._model:
            # A ghost stops at the limit of its move, and the spot that it is steered to does not.
            ghosts = [ghost.at for ghost in tool.ghosts()]
            at = None if ghosts and distance(middle(ghosts), tool.points[-1]) < tool.slack else tool.points[-1]
        elif isinstance(tool, GhostTool) and self._model:
            at = next((ghost.at for ghost in tool.ghosts() if ghost.piece == self._model), None)
        if at:
            draw_cross(ui, Vector2(self.viewer.camera.to_screen(at)))

    def draw_lit(self, ui: Painter) -> None:
        if self.lit and (spots := [spot for spot in ui.hotspots if spot.name == self.lit.label and spot.action]):
            draw_ring(ui, spots[-1].box)

    def _home(self) -> Point:
        """Where the decision's subject stands, or failing that somewhere that the decision allows."""
        control = self.control
        if own := control.pieces_of(control.subject):
            return middle([control.playback.world.get(piece, Placement).at for piece in own])
        width, depth = self.viewer.camera.table_size
        return next(filter(None, map(_goal, self._ideas())), (width / 2, depth / 2))

    def _ideas(self) -> list[Route | Spot]:
        if self._candidates is None and self._tool:
            self._candidates = [each for each in self._tool.decision.candidates() if isinstance(each, Route | Spot)]
        return self._candidates or []

    def _steer(self, steps: Vector2, fine: bool) -> None:
        tool, (width, depth) = self._tool, self.viewer.camera.table_size
        by = steps * (_FINE_STEP if fine else _STEP) * self.viewer.ruleset.inch

        def moved(start: Point) -> Point:
            # A little beyond the edge, since some pieces may leave the table.
            spare = 2 * self.viewer.ruleset.inch
            at = min(max(start[0] + by.x, -spare), width + spare), min(max(start[1] + by.y, -spare), depth + spare)
            self.viewer.camera.reveal(at)
            return at

        self.lit = None
        if isinstance(tool, AimTool):
            at = moved(self.aim.at if self.aim else self._home())
            self._aim_at(tool, Pointer(at, self._piece_at(at)))
        elif isinstance(tool, GhostTool):
            ghost = next((ghost for ghost in tool.ghosts() if ghost.piece == self._model), None)
            if ghost and isinstance(tool, PathTool):
                tool.nudge(ghost.piece, moved(tool.nudges.get(ghost.piece, ghost.at)))
            else:
                proposed = _goal(tool.proposal) if isinstance(tool.proposal, Route | Spot) else None
                tool.steer(moved(proposed or (tool.points[-1] if tool.points else self._home())))
            tool.propose(None)

    def _piece_at(self, at: Point) -> str | None:
        pieces = reversed(self.control.playback.scene.pieces)
        under = (it for it in pieces if not it.wreck and it.footprint.placed(it.at, it.facing).distance_to(at) <= 0)
        return next((piece.id for piece in under), None)

    def _aim_at(self, tool: AimTool, pointer: Pointer) -> None:
        self.aim, self.lit = pointer, None
        tool.propose(None)
        tool.hover(pointer)
        self.viewer.camera.reveal(pointer.at)

    def _turn(self, tool: Tool[Any], angle: float) -> None:
        if isinstance(tool, GhostTool):
            self.lit = None
            tool.turn(angle)
        elif isinstance(tool, AimTool):
            home, own = self._home(), self.control.pieces_of(self.control.subject)
            facing = self.control.playback.world.get(own[0], Placement).facing if own else 0
            reach = distance(home, self.aim.at) if self.aim else _AIM_REACH * self.viewer.ruleset.inch
            at = step(home, (bearing(home, self.aim.at) if self.aim else facing) + angle, reach)
            self._aim_at(tool, Pointer(at))

    def _pick(self, key: str) -> None:
        for chip in (chip for _, chips in shelves(self.control) for chip in chips if chip.key == key):
            if not (chip.answers and self.control.app.hasty):
                chip.action()

    def _cycle_dial(self, tool: Tool[Any], way: int) -> None:
        """The dial whose row has the number keys, or else the first."""
        caption, dials = shelves(self.control)[tool.row][0], tool.decision.dials
        tool.cycle_dial(next((dial for dial in dials if dial.label == caption), dials[0]), way)

    def _next_unit(self, way: int) -> None:
        control = self.control
        if ready := sorted({control.group_of(piece) for piece in control.selectable()}, reverse=way < 0):
            later = (group for group in ready if (group > control.subject) == (way > 0))
            group = next(later, ready[0])
            if pieces := control.pieces_of(group):
                self.viewer.camera.reveal(control.playback.world.get(pieces[0], Placement).at)
            control.select(group)

    def _next_target(self, tool: Tool[Any], way: int) -> None:
        if isinstance(tool, AimTool):
            self._next_aim(tool, way)
        elif isinstance(tool, GhostTool):
            self._suggest(tool, way)
        elif options := [option for option in tool.decision.options if option.refusal is None]:
            self._light(tool, _after(options, self.lit, way)[0])

    def _light(self, tool: Tool[Any], option: Option) -> None:
        self.lit = option
        if option in tool.decision.exits:
            tool.consider_exit(option)
            self.control.complaint = tool.decision.check(Pick(option.id))
        elif isinstance(tool, ChooseTool):
            tool.consider(option)
        if place := option.pieces and self.control.playback.world.find(option.pieces[0], Placement):
            self.viewer.camera.reveal(place.at)

    def _next_aim(self, tool: AimTool, way: int) -> None:
        """Enemies from the nearest, a unit at a time, and then what else the rules suggest. Legal ones come first."""
        control, decision, home = self.control, tool.decision, self._home()
        pointers = [Pointer(foe.at, foe.id) for foe in self._foes(tool)]
        for idea in (idea for idea in self._ideas() if isinstance(idea, Spot)):
            place = control.playback.world.find(idea.piece or "", Placement)
            ahead = step(home, idea.facing or 0, _AIM_REACH * self.viewer.ruleset.inch)
            pointers.append(Pointer(place.at if place else idea.at or ahead, idea.piece))
        units: dict[object, list[Pointer]] = {}
        for pointer in pointers:
            units.setdefault(control.group_of(pointer.piece) or pointer.piece or pointer.at, []).append(pointer)
        now = self.aim and (control.group_of(self.aim.piece) or self.aim.piece or self.aim.at)
        turn = [pointer for unit in _after(list(units), now, way) for pointer in units[unit]]

        def legal(pointer: Pointer) -> bool:
            spot = decision.aim(pointer.at, pointer.piece, None, dict(tool.settings))
            return spot is not None and decision.check(spot) is None

        if turn:
            self._aim_at(tool, next(filter(legal, turn), turn[0]))

    def _suggest(self, tool: GhostTool[Any], way: int) -> None:
        """The next of the rules' own ideas, or of the nearest enemies to head for, that is legal as the dials stand."""
        self.lit, self._model = None, ""
        tool.propose(None)
        ideas = [Spot(at=_goal(idea), facing=idea.facing if isinstance(idea, Spot) else None) for idea in self._ideas()]
        if isinstance(tool, PathTool):
            nearest = {foe.group: foe.at for foe in reversed(self._foes(tool))}
            ideas += [Spot(at=at) for at in sorted(nearest.values(), key=partial(distance, self._home()))[:_MOST_FOES]]
        distinct = {(idea.at, idea.facing): idea for idea in ideas}
        for idea in _after(list(distinct.values()), self._suggested, way):
            if idea.at:
                tool.reset()
                tool.points, tool.facing = [idea.at], idea.facing
                tool.refresh()
                if tool.draft is not None and tool.refusal is None:
                    self._suggested = idea
                    self.viewer.camera.reveal(middle([ghost.at for ghost in tool.ghosts()] or [idea.at]))
                    return
        tool.reset()
        self.control.app.toast("There is nothing to suggest with these settings. Steer the ghost yourself.")

    def _foes(self, tool: Tool[Any]) -> list[PieceView]:
        """From the nearest."""
        home, pieces = self._home(), self.control.playback.scene.pieces
        foes = (piece for piece in pieces if piece.side != tool.decision.player and not piece.wreck)
        return sorted(foes, key=lambda foe: distance(home, foe.at))

    def _add(self, tool: Tool[Any], way: int) -> None:
        lit = self.lit if self.lit not in tool.decision.exits else None
        if isinstance(tool, PathTool):
            self._model = ""
            tool.keep_waypoint()
        elif isinstance(tool, SelectTool) and lit:
            tool.flip(lit)
        elif isinstance(tool, AllocateTool) and lit:
            tool.add(lit, way)

    def _remove(self, tool: Tool[Any]) -> None:
        if isinstance(tool, PathTool):
            self._model = ""
            tool.drop_waypoint()
        elif isinstance(tool, AllocateTool):
            self._add(tool, -1)


def _goal(answer: Route | Spot) -> Point | None:
    return answer.at if isinstance(answer, Spot) else answer.points[-1] if answer.points else None
