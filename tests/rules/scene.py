"""What every rule set's test table has: scripted dice, a pause at the end of each phase, and ways to read the log."""

import re
from collections import deque
from functools import cache

import pytest
from msgspec.structs import replace

from game import catalog
from game.dice.streams import SeededDice
from game.engine.answers import Pick
from game.engine.battle import Battle, RefusedError
from game.engine.components import Clock, Objective, Placement, Terrain
from game.engine.decisions import Choose, Option
from game.engine.setup import Feature
from game.engine.turns import EachOnce
from game.engine.world import World
from game.geometry.shapes import Shape

BLUE, ORANGE = 0, 1
GO_ON = "end"
shipped = cache(catalog.load_setup)


class Script:
    """Dice. A roll takes faces from the longest key whose words are in its label, or else from the unlabelled ones."""

    def __init__(self):
        self.faces = {}
        self.otherwise = None

    def add(self, key, faces):
        self.faces.setdefault(key, deque()).extend([faces] if isinstance(faces, int) else faces)

    def unused(self):
        return {key: list(faces) for key, faces in self.faces.items() if faces}

    def throw(self, roll, number, rewinds):
        sides, label = roll.sides(), "_{}_".format(re.sub(r"\W+", "_", roll.label.lower()))
        keys = [key for key, faces in self.faces.items() if faces and (not key or f"_{key}_" in label)]
        if not keys and self.otherwise is not None:
            return self.otherwise(roll, number)
        queue = self.faces[max(keys, key=len)] if keys else ()
        if len(queue) < len(sides):
            pytest.fail(f"no dice are scripted for '{roll.label}' [{roll.rule}], with sides {sides}: {self.unused()}")
        faces = tuple(queue.popleft() for _ in sides)
        if not all(1 <= face <= most for face, most in zip(faces, sides, strict=True)):
            pytest.fail(f"'{roll.label}' has dice with sides {sides}, which cannot show {faces}")
        return faces


class Pause(Choose):
    def __init__(self, world):
        super().__init__(world.the(Clock).side, "go on", [Option(GO_ON, "Go on")], rule="game.answers")

    def forced(self):
        return None


class PhaseOver(Pause):
    pass


class _Pausing(EachOnce):
    name = "pause"

    def run(self, world, entity):
        yield from PhaseOver(world)


def pausing(turns):
    """The same turn, waiting on PhaseOver at the end of each phase."""

    def paused(phases):
        return tuple(replace(phase, systems=(*phase.systems, _Pausing())) for phase in phases)

    return replace(turns, opening=paused(turns.opening), phases=paused(turns.phases))


class Scene:
    """A subclass names its `ruleset`. The battle starts at the first action, and resumes after every edit."""

    def __init__(self, world):
        self._world = world
        self.script = Script()
        self.battle = None
        self._earlier = []

    def scenario(self, name, **options):
        """Start from a shipped scenario as it is set up. Find its units with `unit`."""
        self._world = self.ruleset.opening(catalog.with_options(shipped(name), _hyphenated(options)))

    def options(self, **options):
        self.agree(options=self.world.setup.scenario.options | _hyphenated(options))

    def objective(self, at, radius=6, name="the objective"):
        entity = f"objective.{len(self.world.having(Objective)):02}"
        self.set(entity, Objective(name, Shape(at, radius)))
        return entity

    def set(self, entity, *components):
        self._editable().set(entity, *components)

    def dice(self, *in_order, **by_label):
        """`dice(4, 4, to_wound=[6, 1])`: faces for whatever is rolled, and for rolls with those words in the label."""
        self.script.add("", in_order)
        for key, faces in by_label.items():
            self.script.add(key, faces)

    def other_dice(self, face=None, seed=1):
        """Rolls that the test does not care about all show this face, or are seeded, instead of failing."""
        seeded = SeededDice(seed)
        self.script.otherwise = lambda roll, number: (
            seeded.throw(roll, number, 0) if face is None else tuple(min(face, sides) for sides in roll.sides())
        )

    def terrain(self, kind, at=None, height=None, name="", **shape):
        """With a `size` and perhaps a `facing`, a `radius` or an `outline`."""
        world = self._editable()
        entity = f"terrain.{len(world.having(Terrain)):03}"
        height = self.ruleset.terrain_heights[kind] if height is None else height
        world.set(entity, Terrain(kind, name or kind, Feature(kind=kind, at=at, **shape).shape(), height))
        return entity

    def answer(self, answer):
        """Raises RefusedError if it is illegal."""
        self._resume()
        self.battle.answer(answer)

    def pick(self, option):
        self.answer(Pick(option))

    def refusal(self, action, *args, **keys):
        """`refusal(table.move, reaver, (90, 24))`: why that is refused. Fails if it is allowed."""
        with pytest.raises(RefusedError) as refused:
            action(*args, **keys)
        return refused.value.refusal

    @property
    def world(self):
        return self.battle.world if self.battle else self._world

    @property
    def codex(self):
        return self.world.setup.profiles

    @property
    def clock(self):
        return self.world.the(Clock)

    @property
    def decision(self):
        self._resume()
        return self.battle.decision

    @property
    def events(self):
        return [e for e in (*self._earlier, *(self.battle.history.events if self.battle else ())) if e.text]

    @property
    def text(self):
        """The log, a line for each event."""
        return "\n".join(event.text for event in self.events)

    @property
    def cited(self):
        return {rule for event in self.events for rule in event.rules()}

    def rolls(self, words):
        """The logged rolls whose text has these words, such as "To hit 4+", oldest first."""
        return [event for event in self.events if event.dice and words.lower() in event.text.lower()]

    def get(self, entity, kind):
        """The component, or None."""
        return self.world.find(entity, kind)

    def facing(self, piece):
        return self.get(piece, Placement).facing

    def _editable(self):
        """Stop the battle, so that the next action resumes from the world as the test has changed it."""
        if self.battle:
            self._earlier += self.battle.history.events
            self._world, self.battle = self.battle.world, None
        return self._world

    def _reset(self, **changes):
        world = self._editable()
        self._world = World(replace(world.setup, **changes), world.snapshot())

    def _resume(self):
        if self.battle is None:
            self.battle = Battle(self.ruleset, self._world.setup, 1, world=self._world, dice=self.script)


def _hyphenated(options):
    return {name.replace("_", "-"): value for name, value in options.items()}
