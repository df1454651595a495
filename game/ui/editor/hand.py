"""What the player does to the draft with the mouse: the tool in hand, the selected thing and its handles."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

import shapely

from game.drafts import edits
from game.drafts.draft import Draft
from game.drafts.layout import Kind, Thing, kind_of, zone_thing
from game.engine.hooks.drafting import DraftError
from game.engine.setup import Feature
from game.geometry.plane import Point, bearing, distance, offset, step, turn
from game.ui.table.hand import snapped
from game.ui.viewing.pointing import Drag, Pointer

Style = Literal["stamp", "outline", "line"]  # of laying terrain
Grip = Literal["turn", "size"] | int  # or the number of a corner
_MOST_CORNERS_SHOWN, _MOST_CORNERS = 48, 200
_TURN_GAP, _REACH = 4.5, 2.2  # in slacks


@dataclass(frozen=True)
class Tool:
    kind: Literal["terrain", "objective", "zone", "fortress"]
    terrain: str = ""
    side: int = 0


class Hand:
    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.tool: Tool | None = None
        self.style: Style = "stamp"
        self.corners: list[Point] = []  # of the terrain that is being drawn
        self._selected: Thing | None = None

    @property
    def selected(self) -> Thing | None:
        return self._selected if self._selected in self.draft.layout.shapes else None

    @property
    def kind(self) -> Kind | None:
        return kind_of(self.selected) if self.selected else None

    @property
    def feature(self) -> Feature | None:
        return edits.value_at(self.draft.scenario, self.selected) if self.selected and self.kind == "terrain" else None

    @property
    def is_drawing(self) -> bool:
        return self.tool is not None and self.tool.kind == "terrain" and self.style != "stamp"

    @property
    def stride(self) -> float:
        return 0.5 if self.draft.ruleset.length_unit == "in" else 1.0

    def select(self, thing: Thing | None) -> None:
        self._selected = thing

    def take(self, tool: Tool | None) -> None:
        self.tool, self.corners = tool, []
        self._selected = None if tool else self._selected

    def snap(self, at: Point, fine: bool = False) -> Point:
        stride = self.stride / 5 if fine else self.stride
        return edits.tidy((round(at[0] / stride) * stride, round(at[1] / stride) * stride))

    def ghost(self, at: Point) -> Feature | None:
        """The terrain that a click here would put down."""
        if self.tool is None or self.tool.kind != "terrain" or self.is_drawing:
            return None
        spot = edits.on_table(self.draft.scenario, self.snap(at))
        return edits.usual_feature(self.tool.terrain, spot, self.draft.drafting.scale)

    def put_down(self, pointer: Pointer) -> None:
        """With Shift the tool stays in hand."""
        feature = self.ghost(pointer.at)
        self.select(self.draft.add_terrain(feature) if feature else self.draft.add_objective(self.snap(pointer.at)))
        self.tool = self.tool if pointer.shift else None

    def add_corner(self, pointer: Pointer) -> None:
        """A second click on the last corner ends the shape, and so does one on an outline's first."""
        ends = self.corners[-1:] + self.corners[:1] * (self.style == "outline")
        if any(distance(end, pointer.at) <= 1.5 * pointer.slack for end in ends):
            self.finish()
        else:
            self.corners.append(self.snap(pointer.at, pointer.shift))

    def finish(self, smoothing: float = 0) -> None:
        assert self.tool is not None
        kind, corners, is_line = self.tool.terrain, self.corners, self.style == "line"
        if len(corners) < (2 if is_line else 3):
            raise DraftError("A line needs two points." if is_line else "An outline needs three corners.")
        line = shapely.LineString(corners).simplify(smoothing)
        if is_line:
            usual = edits.usual_feature(kind, (0, 0), self.draft.drafting.scale)
            line = line.buffer(edits.size_of(usual)[1] / 2, 2, cap_style="flat")
        elif smoothing:
            line = shapely.make_valid(shapely.Polygon(corners).simplify(smoothing), method="structure")
        if is_line or smoothing:  # a hand that draws freely crosses its own line, so the largest part is meant
            parts = [part for part in shapely.get_parts(line) if part.area]
            rim = max(parts, key=lambda part: part.area).exterior.coords[:-1] if parts else ()
            corners = [(x, y) for x, y in rim]
        if smoothing:
            self.corners = []
        if len(corners) > _MOST_CORNERS:
            raise DraftError(f"An outline has at most {_MOST_CORNERS} corners.")
        if len(corners) < 3:
            raise DraftError("That is too thin to be terrain.")
        self.select(self.draft.add_terrain(edits.outlined(kind, corners)))
        self.take(None)

    def sweep(self, start: Pointer, tracing: bool) -> Drag:
        """Draw a zone from a corner, or a fortress along a line. While `tracing`, every point passed counts."""
        draft, tool, path = self.draft, self.tool, [self.snap(start.at)]
        assert tool is not None
        draft.grab()

        def follow(pointer: Pointer) -> None:
            at = self.snap(pointer.at)
            path[len(path) if tracing and tool.kind == "fortress" else 1 :] = [at]
            if tool.kind == "fortress":
                draft.draw_fortress(path)
            else:
                (left, right), (top, bottom) = (sorted(pair) for pair in zip(path[0], at, strict=True))
                draft.set_zone(tool.side, (left, top, right, bottom))
                self.select(zone_thing(tool.side))

        return follow

    def grips(self, slack: float) -> dict[Grip, Point]:
        thing, draft = self.selected, self.draft
        if thing is None or self.tool or not draft.layout.shapes[thing]:
            return {}
        shapes, at, found = draft.layout.shapes[thing], draft.place(thing), dict[Grip, Point]()
        if feature := self.feature:
            length, width = edits.size_of(feature)
            facing = feature.facing if feature.size else 0
            found["size"] = offset(at, facing, (length / 2 + 2.5 * slack, width / 2 + 2.5 * slack))
            if not feature.radius:
                found["turn"] = step(at, facing, length / 2 + _TURN_GAP * slack)
            found |= enumerate(feature.outline if len(feature.outline) <= _MOST_CORNERS_SHOWN else ())
        elif self.kind == "zone":
            found |= enumerate(shapes[0].corners)
        elif self.kind == "objective":
            found["size"] = step(at, 45, shapes[0].radius)
        elif self.kind == "unit" and (unit := edits.value_at(draft.scenario, thing)).at:
            reach = max(distance(at, shape.at) + shape.radius for shape in shapes)
            found["turn"] = step(at, unit.facing, reach + _TURN_GAP * slack)
        return found

    def grip_at(self, pointer: Pointer) -> Grip | None:
        near = [(distance(at, pointer.at), grip) for grip, at in self.grips(pointer.slack).items()]
        gap, grip = min(near, key=lambda each: each[0], default=(0, None))
        return grip if gap <= (_REACH if isinstance(grip, str) else 1.5) * pointer.slack else None

    def pull(self, grip: Grip, slack: float) -> Drag:
        """Each step starts from the thing as it was at first, so that rounding never adds up."""
        draft, thing, feature = self.draft, self.selected, self.feature
        assert thing is not None
        at, old = draft.place(thing), edits.value_at(draft.scenario, thing)
        draft.grab()

        def follow(pointer: Pointer) -> None:
            to, heading = self.snap(pointer.at, pointer.shift), snapped(bearing(at, pointer.at))
            if feature:
                with suppress(DraftError):  # an outline waits where it was while the corner would make it cross itself
                    draft.set(thing, self._reshaped(feature, grip, pointer, slack))
            elif isinstance(grip, int):
                fixed = old[0 if grip in (1, 2) else 2], old[1 if grip > 1 else 3]
                (left, right), (top, bottom) = (sorted(pair) for pair in zip(fixed, to, strict=True))
                draft.set_zone(int(thing[1]), (left, top, right, bottom))
            elif grip == "size":
                draft.set((*thing, "radius"), max(self.stride, self.snap((distance(at, pointer.at), 0))[0]))
            else:
                draft.turn(thing, turn(edits.value_at(draft.scenario, thing).facing, heading))

        return follow

    def _reshaped(self, feature: Feature, grip: Grip, pointer: Pointer, slack: float) -> Feature:
        at, facing = edits.centre_of(feature), feature.facing if feature.size else 0
        if isinstance(grip, int):
            changed: Feature = edits.with_value(feature, ("outline", grip), self.snap(pointer.at, pointer.shift))
            return changed
        if grip == "turn":
            return edits.turned(feature, snapped(bearing(at, pointer.at)) - facing)
        ahead, right = offset((0, 0), -facing, (pointer.at[0] - at[0], pointer.at[1] - at[1]))
        return edits.resized(feature, self.snap((2 * ahead - 5 * slack, 2 * right - 5 * slack), pointer.shift))

    def carry(self, thing: Thing, start: Pointer) -> Drag:
        """What is dragged keeps its place under the cursor. A unit out of a section is taken by its middle."""
        draft = self.draft
        self.select(thing)
        posted = kind_of(thing) == "unit" and edits.value_at(draft.scenario, thing).at is None
        (x, y), (from_x, from_y) = start.at if posted else draft.place(thing), start.at
        draft.grab()
        return lambda now: draft.move(thing, self.snap((x + now.at[0] - from_x, y + now.at[1] - from_y), now.shift))

    def on_selected(self, act: Callable[[Thing], object]) -> None:
        if self.selected and not self.draft.is_held:
            act(self.selected)

    def remove(self) -> None:
        if self.corners:
            self.corners.pop()
        elif self.selected and not self.draft.is_held:
            self.draft.remove(self.selected)
            self.select(None)

    def copy(self, opposite: bool = False) -> None:
        self.on_selected(lambda thing: self.select(self.draft.copy(thing, opposite)))
