"""A table for little scenes: set models down, script the dice, act as a player would, and read what happened.

    warlord = table.blue("warlord", at=(10, 24))
    reaver = table.orange("reaver", at=(40, 24), shields=1)
    table.dice(hit=3, wound=2, damage=[1, 1, 1, 1, 1])
    table.fire(warlord, at=reaver, weapon="right-arm")

The battle starts at the first action, in that action's phase, and never leaves a phase by itself. A later action in
another phase first ends the phases between.
"""

import msgspec
from msgspec.structs import replace

from game.engine.answers import Route, Spot
from game.engine.components import Clock, Placement, Score, group_of, side_of
from game.engine.setup import Table as Size
from game.engine.world import BATTLE, World
from game.geometry.plane import bearing
from game.geometry.shapes import Shape
from game.rules.common.activation import END, ChooseUnit
from game.rules.titans.army.entries import Entry, Mission
from game.rules.titans.army.muster import muster
from game.rules.titans.components import Aboard, Band, Damage, Fault, Motion, Shields, Waist
from game.rules.titans.models import centre_of, standing
from game.rules.titans.ruleset import TURNS, Titans
from tests.rules.scene import BLUE, ORANGE, PhaseOver, Scene, pausing, shipped


class _PausingTitans(Titans):
    turns = pausing(TURNS)


RULESET = _PausingTitans()


class Table(Scene):
    ruleset = RULESET

    def __init__(self):
        duel = shipped("titans-duel")
        bare = replace(duel.scenario, terrain=(), objectives=(), mission=None, options={})
        super().__init__(World(replace(duel, scenario=replace(bare, table=Size(width=96, depth=72), rounds=8))))
        self._world.set(BATTLE, Clock(1, "movement", BLUE, BLUE), Score((0, 0)))

    # Setting the scene. Once play has begun, change it only between one unit's action and the next.

    def agree(self, mission=None, **changes):
        """Change the scenario's own keys, such as `rounds`."""
        changes |= {"mission": Mission(**mission)} if mission else {}
        self._reset(scenario=replace(self.world.setup.scenario, **changes))

    def define(self, name, /, like=None, **changes):
        """A profile or weapon with the test's own numbers, keyed as in the TOML. Call it before placing models."""
        book = self.codex
        shelves = ("titans", "squads", "vehicles", "cards", "weapons", "fields", "effects")
        shelf = next(shelf for shelf in shelves if (like or name) in getattr(book, shelf))
        old = getattr(book, shelf)[like or name]
        new = msgspec.convert(msgspec.to_builtins(old) | changes, type(old))
        self._reset(profiles=replace(book, **{shelf: getattr(book, shelf) | {name: new}}))
        return new

    def place(self, profile, at=None, side=BLUE, facing=None, *, aboard=None, **keys):
        """Returns the group's id. `facing` is a bearing or a unit. Other keys are an army entry's, or `adjust`'s."""
        state = {key: keys.pop(key) for key in ("shields", "speed", "moved", "twist", "faults", "taken") if key in keys}
        facing = bearing(at, self.at(facing)) if isinstance(facing, str) else 180 * side if facing is None else facing
        keys = {"name": self.codex.model(profile).name, "at": at, "facing": facing} | keys
        (group,) = muster(self._editable(), side, [Entry(profile=profile, **keys)])
        if aboard:
            self.set(group, Aboard(aboard, tuple(p for p in self.world.having(Motion) if p.startswith(group))))
        self.adjust(group, **state)
        return group

    def blue(self, profile, at=None, **keys):
        """It faces right, unless told."""
        return self.place(profile, at, BLUE, **keys)

    def orange(self, profile, at=None, **keys):
        """It faces left, unless told."""
        return self.place(profile, at, ORANGE, **keys)

    def adjust(self, unit, at=None, facing=None, shields=None, speed=None, moved=None, twist=None, faults=(), taken=()):
        """`shields`: how many are up, or each one's points. `speed`: a band's name. `faults`: (location, effect)s."""
        world = self._editable()
        centre = centre_of(world, unit) if at else None
        for piece in standing(world, unit):
            old, motion = world.get(piece, Placement), world.get(piece, Motion)
            spot = tuple(old.at[axis] + at[axis] - centre[axis] for axis in (0, 1)) if at else old.at
            world.set(piece, Placement(spot, old.facing if facing is None else facing))
            band = Band[speed.upper()] if speed else motion.band
            world.set(piece, Motion(band, motion.distance if moved is None else moved))
        if shields is not None:
            old = world.get(unit, Shields)
            if isinstance(shields, int):
                shields = (0,) * (len(old.points) - shields) + (self.codex.fields[old.kind].points,) * shields
            world.set(unit, replace(old, points=tuple(shields)))
        if twist is not None:
            world.set(unit, Waist(twist))
        if faults or taken:
            old = world.get(unit, Damage)
            points = tuple(sorted((dict(old.points) | dict(taken)).items()))
            world.set(unit, replace(old, points=points, faults=(*old.faults, *(Fault(*fault) for fault in faults))))

    # Playing.

    def start(self, phase="movement", side=BLUE, turn=1):
        """Jump to a phase, and play it up to its first decision."""
        self.set(BATTLE, Clock(0 if phase == "deployment" else turn, phase, side, BLUE))
        self._resume()

    def reach(self, phase, side=BLUE):
        """Start at this phase or, once play has begun, end phases until it comes."""
        if not self._earlier and self.battle is None:
            self.start(phase, side)
        while (self.clock.phase, self.clock.side) != (phase, side):
            self.next_phase()
        self._resume()

    def end_phase(self):
        """Play out the rest of this phase, and stay in it. It stops early at any other decision."""
        self._leave_unit()
        if isinstance(self.decision, ChooseUnit):
            self.pick(END)

    def next_phase(self):
        self.end_phase()
        assert isinstance(self.decision, PhaseOver), f"the phase cannot end: {self.decision and self.decision.prompt}"
        self.pick(END)

    def next_turn(self, side=BLUE):
        """On to this side's next Movement phase."""
        self.next_phase()
        self.reach("movement", side)

    def select(self, unit, phase="movement"):
        """Choose the unit to act, and return its decision."""
        self.reach(phase, side_of(self.world, unit))
        if self.decision.subject != unit:
            self._leave_unit()
            self.pick(unit)
        return self.decision

    def move(self, unit, *points, facing=None, nudges=None, **dials):
        """Exactly along these points. Dials: `mode` (run, reverse, charge) and `stomp` (all, choose, none)."""
        self.select(unit)
        self.answer(Route(points, facing, dials, nudges or {}))

    def drag(self, unit, *waypoints, facing=None, **dials):
        """Move by mouse: the program plots the route, which is returned."""
        route = self.select(unit).plot(waypoints, facing, dials)
        self.answer(route)
        return route

    def charge(self, unit, target, facing=None):
        return self.drag(unit, self.at(self._nearest(target, unit)), facing=facing, mode="charge")

    def order(self, unit, option):
        """Take an exit instead of moving: stay, twist, overwatch, break-off, board:ID."""
        self.select(unit)
        self.pick(option)

    def twist(self, titan, body_facing):
        """After its move, or standing still if it has not moved."""
        if any(option.id == "twist" for option in self.select(titan).exits):
            self.pick("twist")
        self.answer(Spot(facing=body_facing))

    def shot(self, unit, at, **dials):
        """The answer that fires at a piece, or at a unit's nearest. Dials: `weapon` (a mount), `aim` and `dice`."""
        self.select(unit, "shooting")
        return Spot(piece=self._nearest(at, unit), settings={dial: str(option) for dial, option in dials.items()})

    def fire(self, unit, at, **dials):
        self.answer(self.shot(unit, at, **dials))

    # Reading the results.

    def unit(self, name, side=None):
        """A scenario's first unit with this name or profile."""
        armies = self.world.setup.scenario.armies
        entries = {
            f"{colour}.{number:03}": entry
            for colour, army in zip(("blue", "orange"), armies, strict=True)
            for number, entry in enumerate(army.units, 1)
        }
        named = (group for group, entry in entries.items() if name in (entry.name, entry.profile))
        return next(group for group in named if side in (None, side_of(self.world, group)))

    def models(self, unit):
        """Its living pieces on the table."""
        return standing(self.world, unit)

    def at(self, unit):
        place = self.get(unit, Placement)
        return place.at if place else centre_of(self.world, unit)

    def speed(self, unit):
        return self.get(unit, Motion).band.name.lower()

    def damage(self, unit, location=None):
        """Points taken at a location, or in all."""
        damage = self.get(unit, Damage)
        return damage.taken(location) if location else sum(points for _, points in damage.points)

    def faults(self, unit):
        return [(fault.location, fault.effect) for fault in self.get(unit, Damage).faults]

    def shields(self, unit):
        return self.get(unit, Shields).points

    def _leave_unit(self):
        """Back to the choice of unit, from one that is only selected or that has weapons left."""
        if self.decision is None:
            return
        if any(option.id == "later" for option in self.decision.exits):
            self.pick("later")
        elif self.decision.subject and any(isinstance(made, ChooseUnit) for made in self.battle.selections[-1:]):
            self.battle.undo(self.decision.player)

    def _nearest(self, target, unit):
        if self.get(target, Placement):
            return target
        here = Shape(self.at(group_of(self.world, self.models(unit)[0])), 0)
        return min(self.models(target), key=lambda piece: here.distance_to(self.at(piece)))
