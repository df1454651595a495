"""A scenario laid out on its table: where each thing is, and what is wrong with it.

A thing is named by its place in the scenario, such as ("terrain", 3), just as a problem names it.
"""

from functools import cached_property
from typing import Literal

from msgspec import Struct

from game.content.errors import KeyPath, unknown
from game.content.names import capitalised
from game.content.scenarios import problems_of
from game.drafts.edits import sentence, value_at
from game.engine.components import base_of, pieces_of
from game.engine.hooks.drafting import DraftError, Stretch
from game.engine.ruleset import RuleSet
from game.engine.setup import SIDE_NAMES, SIDES, Problem, Setup
from game.engine.world import World
from game.geometry.plane import Point
from game.geometry.shapes import Shape, polygon

Thing = KeyPath
Kind = Literal["terrain", "objective", "zone", "unit", "section", "marker"]


class Fault(Struct, frozen=True):
    """A problem in words for the player, with the thing to blame if there is just one."""

    text: str
    rule: str
    thing: Thing | None


def kind_of(thing: Thing) -> Kind:
    if thing[0] == "armies":
        return "zone" if thing[2] == "zone" else "unit"
    if thing[0] == "mission":
        return "section" if thing[2:] else "marker"
    return "terrain" if thing[0] == "terrain" else "objective"


def zone_thing(side: int) -> Thing:
    return "armies", side, "zone"


def unit_thing(side: int, number: int) -> Thing:
    return "armies", side, "units", number


class Layout:
    """It never changes, and works out each answer when first asked."""

    def __init__(self, ruleset: RuleSet, setup: Setup) -> None:
        self.ruleset, self.setup, self.scenario = ruleset, setup, setup.scenario

    @cached_property
    def world(self) -> World:
        known = self.ruleset.terrain_heights
        if strange := next((it.kind for it in self.scenario.terrain if it.kind not in known), None):
            raise DraftError(sentence(unknown("terrain", strange, known)))
        try:
            return self.ruleset.opening(self.setup)
        except Exception:
            # A rule set musters only what it knows, and its own check says what it does not.
            if problems := problems_of(self.ruleset, self.setup):
                raise DraftError(sentence(problems[0].cause)) from None
            raise

    @cached_property
    def groups(self) -> dict[Thing, str]:
        sides = (self.ruleset.drafting.groups(self.world, side) for side in SIDES)
        return {unit_thing(side, n): group for side, groups in enumerate(sides) for n, group in enumerate(groups)}

    @cached_property
    def sections(self) -> dict[Thing, Stretch]:
        walls = self.ruleset.drafting.fortress
        return {("mission", walls.key, n): it for n, it in enumerate(walls.sections(self.setup))} if walls else {}

    def pieces(self, thing: Thing | None) -> tuple[str, ...]:
        return pieces_of(self.world, self.groups[thing]) if thing in self.groups and thing else ()

    @cached_property
    def shapes(self) -> dict[Thing, tuple[Shape, ...]]:
        """Of every thing. A unit that is off the table has none."""
        scenario = self.scenario
        found: dict[Thing, tuple[Shape, ...]] = {}
        for side, army in enumerate(scenario.armies):
            left, top, right, bottom = army.zone
            found[zone_thing(side)] = (polygon(((left, top), (right, top), (right, bottom), (left, bottom))),)
        found |= {("terrain", n): (feature.shape(),) for n, feature in enumerate(scenario.terrain)}
        found |= {("objectives", n): (Shape(goal.at, goal.radius),) for n, goal in enumerate(scenario.objectives)}
        found |= {thing: (section.shape,) for thing, section in self.sections.items()}
        for setting in self.ruleset.drafting.settings if scenario.mission else ():
            if setting.kind == "spot" and (at := value_at(scenario.mission, (setting.key,))):
                found["mission", setting.key] = (Shape(at, setting.step),)
        return found | {unit: tuple(base_of(self.world, it) for it in self.pieces(unit)) for unit in self.groups}

    def name(self, thing: Thing) -> str:
        kind = kind_of(thing)
        if kind == "zone":
            return f"{SIDE_NAMES[int(thing[1])]}'s zone"
        named = value_at(self.scenario, thing)
        words: str = str(thing[1]) if kind == "marker" else named.name or named.kind.replace("-", " ")
        return capitalised(words)

    def under(self, point: Point, slack: float) -> list[Thing]:
        """The likeliest meant first: an objective's marker, a model, the smallest thing, and a zone by its edge."""
        found = []
        for thing, shapes in self.shapes.items():
            kind = kind_of(thing)
            for shape in shapes:
                if abs(shape.at[0] - point[0]) > shape.radius + 2 * slack:
                    continue
                gap = shape.distance_to(point)
                if kind == "objective" and gap + shape.radius <= 2 * slack:
                    found.append((0, 0.0, thing))
                elif kind in ("unit", "marker") and gap <= slack / 2:
                    found.append((1, gap, thing))
                elif kind in ("terrain", "section") and gap <= slack / 2:
                    found.append((2 if kind == "section" else 3, shape.polygon.area, thing))
                elif kind in ("zone", "objective") and abs(gap) <= slack:
                    found.append((4, abs(gap), thing))
        return list(dict.fromkeys(thing for *_, thing in sorted(found, key=lambda each: each[:2])))

    def at(self, point: Point, slack: float, selected: Thing | None = None) -> Thing | None:
        """What a drag takes: the selected thing if it is there, even under something else."""
        things = self.under(point, slack)
        return selected if selected and selected in things and kind_of(selected) != "zone" else next(iter(things), None)

    @cached_property
    def faults(self) -> list[Fault]:
        """Every problem. A file's reader stops at the first kind that it meets, so the later kinds are asked too."""
        problems = problems_of(self.ruleset, self.setup)
        if problems and problems != self._position_problems:
            problems += [*self.ruleset.problems(self.setup), *self._position_problems]
        return list(dict.fromkeys(map(self._fault, problems)))

    @property
    def misplaced(self) -> set[int]:
        """The sides that have a unit where it may not stand."""
        return {int(it.place[1]) for it in self._position_problems if it.place[:1] == ("armies",)}

    @cached_property
    def _position_problems(self) -> list[Problem]:
        try:
            return list(self.ruleset.drafting.position_problems(self.world))
        except LookupError:
            if problems_of(self.ruleset, self.setup):  # they wait until what the scenario names exists
                return []
            raise

    def _fault(self, problem: Problem) -> Fault:
        place, cause = problem.place, problem.cause
        thing = next((place[:depth] for depth in range(len(place), 0, -1) if place[:depth] in self.shapes), None)
        if place == ("objectives",) and len(self.scenario.objectives) == 1:
            thing = "objectives", 0
        blamed = self.name(thing) if thing else SIDE_NAMES[int(place[1])] if place[:1] == ("armies",) else ""
        named = blamed.lower() in cause.lower()
        return Fault(sentence(cause if named else f"{blamed}: {cause}"), problem.rule, thing)
