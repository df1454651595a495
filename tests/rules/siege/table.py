"""A table for little scenes: set units down, script the dice, act as a player would, and read what happened.

    marines = table.blue("marine", spots=[(60, 17), (60, 19)])
    guard = table.orange("guard-squad", section=WALL)
    table.dice(hit=[4, 4], wound=[6, 1])
    table.shoot(marines, guard)

Blue attacks from the left. The fortress's outer face is at x = 72 and its inner face at 75; towers span 69 to 75.
From the top: FAR_WALL (y 0-12), WALL (12-24), TOWER (24-30), GATE (30-42, doorway 33-39), a tower and two walls.
Play waits at the end of each phase, on PhaseOver.
"""

import msgspec
from msgspec.structs import replace

from game.engine.answers import Route, Spot
from game.engine.components import Clock, Group, Placement, Score, name_of, side_of
from game.engine.setup import Table as Size
from game.engine.turns import Handled
from game.engine.world import BATTLE, World, component_types
from game.rules.common.activation import END, ChooseUnit
from game.rules.siege.army.entries import Entry, Mission, Work
from game.rules.siege.army.muster import build_fortress, muster
from game.rules.siege.components import Aboard, Reserve, Section
from game.rules.siege.models import bodies, damage_of, lead_model, living, statuses
from game.rules.siege.profiles import Members
from game.rules.siege.ruleset import TURNS, Siege
from tests.rules.scene import BLUE, GO_ON, ORANGE, PhaseOver, Scene, pausing, shipped

FORTRESS = (
    Work(kind="wall", name="Far Wall", at=(73.5, 6)),
    Work(kind="wall", name="North Wall", at=(73.5, 18)),
    Work(kind="tower", name="North Tower", at=(72, 27)),
    Work(kind="gate", name="Main Gate", at=(73.5, 36)),
    Work(kind="tower", name="South Tower", at=(72, 45)),
    Work(kind="wall", name="South Wall", at=(73.5, 54)),
    Work(kind="wall", name="Last Wall", at=(73.5, 66)),
)
FAR_WALL, WALL, TOWER, GATE, SOUTH_TOWER, SOUTH_WALL, LAST_WALL = (f"section.{n:02}" for n in range(len(FORTRESS)))


class _PausingSiege(Siege):
    turns = pausing(TURNS)


class Table(Scene):
    """Walls have armour 14 and the gate 13, until `options(escalation=True)`."""

    ruleset = _PausingSiege()

    def __init__(self):
        outpost = shipped("siege-outpost")
        zones = (0, 0, 33, 72), (72, 0, 96, 72)
        armies = tuple(replace(army, zone=zone) for army, zone in zip(outpost.scenario.armies, zones, strict=True))
        mission = Mission(points=4000, fortress=FORTRESS, night="never")
        bare = replace(
            outpost.scenario, terrain=(), objectives=(), mission=mission, options={}, armies=armies, rounds=8
        )
        super().__init__(World(replace(outpost, scenario=replace(bare, table=Size(width=96, depth=72)))))
        self._world.set(BATTLE, Clock(1, "movement", BLUE, BLUE), Score((0, 0)))
        build_fortress(self._world)
        self.objective((90, 36), 3, "Relay")

    # Setting the scene. Once play has begun, change it only between one unit's action and the next.

    def agree(self, **changes):
        """Change the scenario's own keys, such as `rounds`."""
        self._reset(scenario=replace(self.world.setup.scenario, **changes))

    def mission(self, **changes):
        """Change the mission's keys. Call it before placing any unit, since it builds the fortress afresh."""
        self.agree(mission=replace(self.world.setup.scenario.mission, **changes))
        build_fortress(self._editable())

    def define(self, name, /, like=None, **changes):
        """A model, weapon or squad with the test's own numbers, keyed as in the TOML. Call it before placing any."""
        book = self.codex
        shelf = next(shelf for shelf in ("models", "weapons", "squads") if (like or name) in getattr(book, shelf))
        old = getattr(book, shelf)[like or name]
        new = msgspec.convert(msgspec.to_builtins(old) | changes, type(old))
        self._reset(profiles=replace(book, **{shelf: getattr(book, shelf) | {name: new}}))
        return new

    def place(self, profile, at=None, side=BLUE, *, spots=(), count=None, weapons=None, aboard=None, **keys):
        """A squad, or `count` of one model (by default one for each of `spots`), with `weapons` instead of its own.

        `section` and `aboard` are ids. Other keys are an army entry's. With no place, it is in reserve. Returns its id.
        """
        world = self._editable()
        keys = {"name": self.codex.squad(profile).name, "facing": 180 * side} | keys
        if profile in self.codex.models and (count or spots or weapons is not None):
            carried = None if weapons is None else tuple(weapons)
            keys["members"] = (Members(model=profile, count=count or len(spots) or 1, weapons=carried),)
        if "section" in keys:
            keys["section"] = name_of(world, keys["section"])
        (group,) = muster(world, side, [Entry(profile=profile, at=spots[0] if spots else at, **keys)])
        assert "section" not in keys or group in bodies(world), f"{keys['section']} cannot hold {profile}"
        for piece, spot in zip(self.models(group), spots, strict=False):
            world.set(piece, Placement(spot, keys["facing"]))
        if aboard:
            self._load(group, aboard)
        return group

    def blue(self, profile, at=None, **keys):
        """An attacker. It faces right, unless told."""
        return self.place(profile, at, BLUE, **keys)

    def orange(self, profile, at=None, **keys):
        """A defender. It faces left, unless told."""
        return self.place(profile, at, ORANGE, **keys)

    def adjust(self, entity, **changes):
        """Change a piece's Damage (`lost`, `shields_down`...), or a section's `open` and `forced`."""
        world = self._editable()
        if state := {key: changes.pop(key) for key in ("open", "forced") if key in changes}:
            world.set(entity, replace(world.get(entity, Section), **state))
        if changes:
            world.set(entity, replace(damage_of(world, entity), **changes))

    # Playing.

    def start(self, phase, side=BLUE, turn=None, skip=()):
        """Jump to a phase, without the systems named in `skip`. What lasts a turn is kept only within the same turn."""
        world, before = self._editable(), self.clock
        turn = 0 if phase == "deployment" else turn or max(1, before.round)
        ended = ("phase",) if (turn, side) == (before.round, before.side) else ("phase", "turn")
        for kind in component_types().values():
            for entity in world.having(kind) if kind.lasts in ended else ():
                world.drop(entity, kind)
        world.set(BATTLE, Clock(turn, phase, side, BLUE), Handled(tuple(skip)))

    def end_phase(self):
        """Leave the remaining units idle, and play to the end of the phase. It stops early at any other decision."""
        if isinstance(self.decision, ChooseUnit):
            self.pick(END)
        return self.decision

    def play_to(self, phase, side):
        """Play on, with every unit idle, to the first decision of that side's next such phase."""
        while True:
            assert isinstance(self.end_phase(), PhaseOver), f"play is at: {self.decision and self.decision.prompt}"
            self.pick(GO_ON)
            if (self.clock.phase, self.clock.side) == (phase, side):
                return self.decision

    def activate(self, group, phase):
        """Choose it in its side's phase, jumping there unless play is already in it. Returns its decision."""
        side = side_of(self.world, group)
        if self.battle is None or (self.clock.phase, self.clock.side) != (phase, side):
            self.start(phase, side)
        if getattr(self.decision, "subject", None) != group:
            self.pick(group)
        return self.decision

    def move(self, group, *points, facing=None, nudges=None, **dials):
        """The lead model goes exactly along these points."""
        self.activate(group, "movement")
        self.answer(Route(points, facing, dials, nudges or {}))

    def drag(self, group, *waypoints, facing=None, **dials):
        """Move by mouse: the program plots the route, which is returned."""
        route = self.activate(group, "movement").plot(waypoints, facing, dials)
        self.answer(route)
        return route

    def order(self, group, option):
        """Take one of a unit's exits in the Movement phase, such as f"man {WALL} top"."""
        self.activate(group, "movement")
        self.pick(option)

    def shot(self, target=None, at=None, **dials):
        """The answer that fires at a unit, a section or a piece, or at the ground."""
        body = bodies(self.world).get(target)
        return Spot(at=at, piece=body.first if body else target, settings=dials)

    def shoot(self, group, target=None, at=None, **dials):
        self.activate(group, "shooting")
        self.answer(self.shot(target, at, **dials))

    # Reading the results.

    def unit(self, name):
        """A scenario's unit or section, by name."""
        return next(each for each in self.world.having(Group) if name_of(self.world, each) == name)

    def models(self, group):
        """All that it began with."""
        return self.get(group, Group).pieces

    def living(self, group):
        return living(self.world, group)

    def at(self, entity):
        """Of a piece, or the middle of a unit."""
        place = self.get(entity, Placement)
        return place.at if place else bodies(self.world)[entity].at

    def lost(self, group):
        """Wounds or hull points, over all its models."""
        return sum(damage_of(self.world, piece).lost for piece in self.models(group))

    def statuses(self, group):
        return set(statuses(self.world, group))

    @property
    def score(self):
        return self.world.the(Score).points

    def _load(self, group, carrier):
        drill = lead_model(self.world, carrier).kind == "tunneller"
        self.world.drop(group, Reserve)
        self.world.set(group, Reserve(drill=carrier) if drill else Aboard(carrier))
