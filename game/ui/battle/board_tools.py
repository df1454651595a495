"""Tools for the decisions that are answered on the board: Place and Path."""

from collections.abc import Callable
from typing import TypeVar

from msgspec.structs import replace

from game.engine.answers import Answer
from game.engine.components import Footprint, Group, Placement, pieces_of
from game.engine.decisions import Path, Place
from game.engine.overlays import Ghost
from game.engine.ruleset import RuleSet
from game.engine.views import PieceView
from game.engine.world import World
from game.geometry.plane import Point, bearing, distance, middle, step
from game.ui.battle.tools import Tool
from game.ui.input.bindings import with_keys
from game.ui.viewing.pointing import Drag, Pointer

G = TypeVar("G", bound=Path | Place)
_TURNS = "{turn-left} and {turn-right}"
_HANDLE_GAP = 4  # in slacks, so that it is the same on screen at any zoom


class AimTool(Tool[Place]):
    """The answer follows the cursor, and a click gives it."""

    def __init__(self, decision: Place, world: World, submit: Callable[[Answer], None]) -> None:
        super().__init__(decision, world, submit)
        self._pointer: Pointer | None = None
        self._last_target: Pointer | None = None
        self.instructions = (
            "Point to see the odds; click to commit." if decision.mode == "target" else "Point, then click to commit."
        )

    def compose(self) -> Answer | None:
        if self._pointer is None:
            return None
        spot = self.decision.aim(self._pointer.at, self._pointer.piece, None, dict(self.settings))
        if spot and self.decision.mode == "target" and (spot.piece or self._pointer.piece):
            self._last_target = self._pointer
        return spot

    def hover(self, pointer: Pointer | None) -> None:
        # On its way to a panel the cursor crosses empty ground; the aim goes back to the piece that it left.
        self._pointer = pointer or self._last_target or self._pointer
        self.changed()

    def look_away(self) -> None:
        self._pointer = self._last_target = None
        self.changed()

    def holds(self, pointer: Pointer) -> bool:
        """Where pieces may overlap, a target can lie under a friend."""
        spot = self.decision.aim(pointer.at, pointer.piece, None, dict(self.settings))
        return spot is not None and spot.piece not in (None, pointer.piece) and self.decision.check(spot) is None

    def click(self, pointer: Pointer) -> None:
        self.hover(pointer)
        self.commit()


class GhostTool(Tool[G]):
    """The answer is a ghost that can be dragged and turned before it is given."""

    def __init__(self, decision: G, world: World, submit: Callable[[Answer], None]) -> None:
        super().__init__(decision, world, submit)
        self.points: list[Point] = []
        self.facing: float | None = None
        self.slack = 0.25
        self._views: dict[str, PieceView] = {}
        subject = decision.subject
        self._own: tuple[str, ...] = pieces_of(world, subject) if world.has(subject, Group) else ()

    def ghosts(self) -> list[Ghost]:
        self.refresh()
        return [overlay for overlay in self.preview.overlays if isinstance(overlay, Ghost)]

    def arrivals(self, ruleset: RuleSet) -> tuple[PieceView, ...]:
        """Pieces that are not yet on the table, as they would look where their ghosts are."""
        ghosts = [ghost for ghost in self.ghosts() if not self.world.has(ghost.piece, Placement)]
        if any(ghost.piece not in self._views for ghost in ghosts):
            imagined = self.world.copy()
            for ghost in ghosts:
                imagined.set(ghost.piece, Placement(ghost.at, ghost.facing))
            self._views = {view.id: view for view in ruleset.pieces(imagined)}
        return tuple(replace(self._views[ghost.piece], at=ghost.at, facing=ghost.facing) for ghost in ghosts)

    def handle(self) -> tuple[Point, Point] | None:
        ghosts = self.ghosts()
        if not ghosts:
            return None
        centre = middle([ghost.at for ghost in ghosts])
        reach = max(distance(centre, ghost.at) + self._radius(ghost) for ghost in ghosts)
        facing = ghosts[0].facing if self.facing is None else self.facing
        return centre, step(centre, facing, reach + _HANDLE_GAP * self.slack)

    def holds(self, pointer: Pointer) -> bool:
        return pointer.shift or self._on_handle(pointer) or self._ghost_at(pointer) is not None

    def grab(self, pointer: Pointer) -> Drag | None:
        if self._on_handle(pointer):
            return self._swing
        if ghost := self._ghost_at(pointer):
            return self._drag_ghost(ghost, pointer)
        if pointer.piece in self._own:
            self.reset()
            return self._carry(middle([self.world.get(own, Placement).at for own in self._own]), pointer)
        return None

    def click(self, pointer: Pointer) -> None:
        if pointer.shift:
            self.add_waypoint(pointer.at)
        elif self._ghost_at(pointer):
            self.commit()
        elif pointer.piece not in self._own and not self._on_handle(pointer):
            self.set_goal(pointer.at)

    def turn(self, angle: float) -> None:
        self.propose(None)
        self.facing = (self._facing_now() + angle) % 360
        self.changed()

    def steer(self, at: Point) -> None:
        self.set_goal(at)

    def clear(self) -> bool:
        had = bool(self.points) or self.facing is not None
        self.reset()
        return had

    def reset(self) -> None:
        self.points, self.facing = [], None
        self.changed()

    def set_goal(self, at: Point) -> None:
        self.points[-1:] = [at]
        self.changed()

    def add_waypoint(self, at: Point) -> None:
        self.set_goal(at)

    def _drag_ghost(self, ghost: Ghost, start: Pointer) -> Drag:
        return self._carry(middle([each.at for each in self.ghosts()]), start)

    def _carry(self, centre: Point, start: Pointer) -> Drag:
        """What is dragged keeps its place under the cursor."""
        x, y = centre
        return lambda now: self.set_goal((x + now.at[0] - start.at[0], y + now.at[1] - start.at[1]))

    def _swing(self, pointer: Pointer) -> None:
        if handle := self.handle():
            self.facing = round(bearing(handle[0], pointer.at)) % 360
            self.changed()

    def _facing_now(self) -> float:
        if self.facing is not None:
            return self.facing
        if ghosts := self.ghosts():
            return ghosts[0].facing
        return self.world.get(self._own[0], Placement).facing if self._own else 0

    def _on_handle(self, pointer: Pointer) -> bool:
        handle = self.handle()
        return handle is not None and distance(handle[1], pointer.at) <= 2 * pointer.slack

    def _ghost_at(self, pointer: Pointer) -> Ghost | None:
        near = [ghost for ghost in self.ghosts() if distance(ghost.at, pointer.at) <= self._radius(ghost) + self.slack]
        return min(near, key=lambda ghost: distance(ghost.at, pointer.at), default=None)

    def _radius(self, ghost: Ghost) -> float:
        return self.world.get(ghost.piece, Footprint).placed(ghost.at, ghost.facing).radius


class PositionTool(GhostTool[Place]):
    commit_label = "Place"

    @property
    def instructions(self) -> str:  # type: ignore[override]
        if self.points:
            return with_keys(
                "Click the ghost or press {confirm} to place it. Drag it, or turn it by its handle or " + _TURNS + "."
            )
        return "Click a spot for the ghost."

    def compose(self) -> Answer | None:
        if not self.points and (self.facing is None or not self._own):
            return None
        at = self.points[-1] if self.points else middle([self.world.get(own, Placement).at for own in self._own])
        return self.decision.aim(at, None, self.facing, dict(self.settings))


class PathTool(GhostTool[Path]):
    commit_label = "Move"

    def __init__(self, decision: Path, world: World, submit: Callable[[Answer], None]) -> None:
        super().__init__(decision, world, submit)
        self.nudges: dict[str, Point] = {}
        self._open_ended = False  # the last point is a waypoint, so a plain click adds the goal after it

    @property
    def instructions(self) -> str:  # type: ignore[override]
        if self.draft is None:
            return with_keys(f"Drag the piece or click a spot. Shift-click adds a waypoint; {_TURNS} turn.")
        adjust = "Drag a model to nudge it." if self.decision.nudgeable else f"Its handle or {_TURNS} turn it."
        return with_keys(f"Click the ghost or press {{confirm}} to move. {adjust} {{back}} clears.")

    def compose(self) -> Answer | None:
        if not self.points and self.facing is None:
            return None
        route = self.decision.plot(tuple(self.points), self.facing, dict(self.settings))
        return replace(route, nudges={**route.nudges, **self.nudges}) if self.nudges else route

    def reset(self) -> None:
        super().reset()
        self.nudges, self._open_ended = {}, False

    def set_goal(self, at: Point) -> None:
        self.nudges = {}
        super().set_goal(at)

    def click(self, pointer: Pointer) -> None:
        if self._open_ended and not pointer.shift and not self._ghost_at(pointer):
            self.steer(pointer.at)
        else:
            super().click(pointer)

    def steer(self, at: Point) -> None:
        if self._open_ended:
            self.add_waypoint(at)
            self._open_ended = False
        else:
            self.set_goal(at)

    def keep_waypoint(self) -> None:
        """The goal becomes a waypoint, and the next one follows it."""
        self._open_ended = bool(self.points)

    def drop_waypoint(self) -> None:
        del self.points[-1:]
        self.nudges, self._open_ended = {}, False
        self.changed()

    def nudge(self, piece: str, at: Point) -> None:
        self.nudges[piece] = at
        self.changed()

    def add_waypoint(self, at: Point) -> None:
        self.points.append(at)
        self.nudges, self._open_ended = {}, True
        self.changed()

    def _drag_ghost(self, ghost: Ghost, start: Pointer) -> Drag:
        if not self.decision.nudgeable or len(self.ghosts()) == 1:
            return super()._drag_ghost(ghost, start)
        return lambda pointer: self.nudge(ghost.piece, pointer.at)
