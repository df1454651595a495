"""A table for little scenes: set formations down, script the dice, act as a player would, and read what happened.

    titan = table.blue("imperator", at=(40, 60))
    boyz = table.orange({"boyz": 3}, spots=[(70, 56), (70, 60), (70, 64)])
    table.declare(titan, "sustained")
    table.dice(hits_on=[4, 4, 1, 1], saves=[1, 1])
    table.order(titan)
    table.fire(boyz)

Play waits between one action and the next, and at the end of each phase. Units are `table.units(formation)`.
"""

import msgspec
from msgspec.structs import replace

from game.engine.answers import Pick, Picks, Route, Spot
from game.engine.components import Clock, Placement, Score, groups_of, name_of, side_of
from game.engine.setup import Table as Size
from game.engine.turns import Handled
from game.engine.world import BATTLE, World
from game.geometry.plane import distance
from game.rules.epic.activation import Activations, ChooseFormation, ChooseOrder, yet_to_act
from game.rules.epic.components import Aboard, Declared, Formation, Health, Morale, PowerFields, Retaining, Section
from game.rules.epic.muster import muster
from game.rules.epic.profiles import Entry, FormationProfile
from game.rules.epic.ruleset import TURNS, Epic
from game.rules.epic.strategy import StayOut
from game.rules.epic.units import bodies, centre_of, first_unit, is_limb, living, profile_of, sections_of, whole
from tests.rules.scene import BLUE, GO_ON, ORANGE, Pause, PhaseOver, Scene, pausing, shipped


class BetweenActions(Pause):
    pass


class _PausingActivations(Activations):
    def process(self, world):
        procedure = super().process(world)
        return self._after_a_pause(world, procedure) if yet_to_act(world, world.the(Clock).side) else procedure

    def _after_a_pause(self, world, procedure):
        yield from BetweenActions(world)
        yield from procedure


def _waiting(phase):
    systems = (_PausingActivations() if isinstance(each, Activations) else each for each in phase.systems)
    return replace(phase, systems=tuple(systems))


class _PausingEpic(Epic):
    turns = pausing(replace(TURNS, phases=tuple(map(_waiting, TURNS.phases))))


RULESET = _PausingEpic()


class Table(Scene):
    """Blue's edge is the left and Orange's the right. `always` holds standing answers, by question."""

    ruleset = RULESET

    def __init__(self):
        mirror = shipped("epic-mirror")
        zones = (0, 0, 15, 120), (165, 0, 180, 120)
        armies = tuple(replace(army, zone=zone) for army, zone in zip(mirror.scenario.armies, zones, strict=True))
        bare = replace(mirror.scenario, terrain=(), objectives=(), mission=None, options={}, armies=armies, rounds=8)
        super().__init__(World(replace(mirror, scenario=replace(bare, table=Size(width=180, depth=120)))))
        self._world.set(BATTLE, Clock(1, "action", BLUE, BLUE), Score((0, 0)))
        self.always = {"epic.markers": "safest"}

    # Setting the scene. Once play has begun, change it only between one action and the next.

    def agree(self, **changes):
        """Change the scenario's own keys, such as `rounds`."""
        self._reset(scenario=replace(self.world.setup.scenario, **changes))

    def define(self, name, /, like=None, **changes):
        """A unit, weapon or force with the test's own numbers, keyed as in the TOML. Call it before placing any."""
        book = self.codex
        shelf = next(shelf for shelf in ("units", "weapons", "forces") if (like or name) in getattr(book, shelf))
        old = getattr(book, shelf)[like or name]
        new = msgspec.convert(msgspec.to_builtins(old) | changes, type(old))
        self._reset(profiles=replace(book, **{shelf: getattr(book, shelf) | {name: new}}))
        return new

    def place(self, profile, at=None, side=BLUE, *, spots=(), force="guard", aboard=None, **keys):
        """A listed formation, or units by count in a `force`. Returns its id: for an Emperor, its Chassis's.

        `spots` place the units one by one. `aboard` is a section. Other keys are an army entry's, or `adjust`'s.
        """
        state = {key: keys.pop(key) for key in ("markers", "broken", "damage", "shields", "faults") if key in keys}
        if not isinstance(profile, str):
            name = self.codex.units[next(iter(profile))].name
            listing = FormationProfile(name=name, force=force, points=keys.pop("points", 100), units=profile)
            profile = f"listing-{len(self.codex.formations)}"
            self._reset(profiles=replace(self.codex, formations=self.codex.formations | {profile: listing}))
        world = self._editable()
        keys = {"name": self.codex.formations[profile].name, "at": at, "facing": 180 * side} | keys
        before = groups_of(world, side)
        muster(world, side, [Entry(profile=profile, **keys)])
        formation = min(set(groups_of(world, side)) - set(before))
        for unit, spot in zip(self.units(formation), spots, strict=False):
            world.set(unit, Placement(spot, keys["facing"]))
        for unit in self.units(formation) if aboard else ():
            world.set(unit, Aboard(first_unit(world, aboard)))
        self.adjust(formation, **state)
        return formation

    def blue(self, profile, at=None, **keys):
        """It faces right, unless told."""
        return self.place(profile, at, BLUE, **keys)

    def orange(self, profile, at=None, **keys):
        """It faces left, unless told."""
        return self.place(profile, at, ORANGE, **keys)

    def adjust(self, formation, markers=None, broken=False, **health):
        """`damage`, `shields` and `faults` are its first unit's. An Emperor's shields are on its Chassis."""
        world, unit = self._editable(), self.units(formation)[0]
        if markers is not None or broken:
            world.set(formation, Morale(markers or 0, broken))
        if "shields" in health and profile_of(world, unit).power_fields:
            world.set(unit, PowerFields(health["shields"]))
        health |= {"faults": tuple(health["faults"])} if "faults" in health else {}
        world.set(unit, replace(world.get(unit, Health), **health))

    # Playing.

    def start(self, phase="action", side=BLUE, turn=None, skip=()):
        """Jump to a phase, and play it up to its first decision, without the systems named in `skip`.

        A side with no formation gets a Rhino in its corner, since the battle would otherwise be over.
        """
        for each in (BLUE, ORANGE):
            if not groups_of(self.world, each):
                self.place({"rhino": 1}, (3 + 174 * each, 3), each, name="Bystander")
        world = self._editable()
        for entity in world.having(Handled):
            world.drop(entity, Handled)
        world.drop(BATTLE, Retaining)
        turn = 0 if phase == "arming" else turn or max(1, self.clock.round)
        world.set(BATTLE, Clock(turn, phase, side, BLUE), Handled(tuple(skip)))

    def end_phase(self, skip=("victory",)):
        """Jump to the end phase, whoever has yet to act, and play it. It stops early at any decision."""
        self.start("end", skip=skip)
        self._settle()

    def next_turn(self):
        """Through the end phase if need be, to the next turn's action phase, with no strategy roll."""
        if self.clock.phase != "end":
            self.end_phase()
        assert isinstance(self.decision, PhaseOver), f"the turn cannot end: {self.decision and self.decision.prompt}"
        world = self._editable()
        list(TURNS.advance(world))
        self.start()

    def declare(self, titan, order, test=6, stay_out=()):
        """The Chassis's order. A "hold-" order is reached by failing, which leaves the Chassis with its old markers.

        With no `order`, it stops at the menu.
        """
        markers, holds = self.markers(titan), order and order.startswith("hold")
        self.start("strategy", skip=("strategy",))
        for other in self.world.having(Section):
            self.set(other, Handled(("declarations",) * (other != titan)))
        if holds:
            self.adjust(titan, markers=1)
            self.dice(action_test=1)
            for option in ("advance", "no", order):
                self.pick(option)
            self.adjust(titan, markers=markers)
        elif order:
            self.dice(action_test=test or [])
            self.pick(order)
            if isinstance(self.decision, StayOut):
                self.answer(Picks(tuple(stay_out)))

    def activate(self, formation, retain=False):
        """Choose it to act, whoever's go it is. With `retain`, straight after its side's last action instead."""
        if not retain:
            self.start("action", side_of(self.world, formation))
        assert isinstance(self.decision, BetweenActions), f"play is at: {self.decision and self.decision.prompt}"
        alone = yet_to_act(self.world, self.clock.side) == [formation]
        self.pick(GO_ON)
        if not alone or isinstance(self.decision, ChooseFormation):
            self.pick(formation)
        return self.decision

    def order(self, formation, order=None, test=6, retain=False):
        """Activate it, give the order and roll `test`. A Chassis declares first if need be. Returns the decision."""
        chassis = sections_of(self.world, formation) and not is_limb(self.world, formation)
        if chassis and not self.get(formation, Declared):
            self.declare(formation, order, test)
        self.activate(formation, retain)
        if not chassis:
            assert isinstance(self.decision, ChooseOrder)
            assert self.decision.formation == formation
            self.dice(action_test=[] if self.decision.check(Pick(order)) else test or [])
            self.pick(order)
        return self.decision

    def answer(self, answer):
        """Raises RefusedError if it is illegal."""
        super().answer(answer)
        self._settle()

    def move(self, *points, facing=None, nudges=None, **dials):
        """The lead unit goes exactly along these points."""
        self.answer(Route(points, facing, dials, nudges or {}))

    def drag(self, *waypoints, facing=None, **dials):
        """Move by mouse: the program plots the route, which is returned."""
        route = self.decision.plot(waypoints, facing, dials)
        self.answer(route)
        return route

    def charge(self, target, **dials):
        """After an Engage order. Dials: `style` (suited, close, firefight), `mingled`, `troops`."""
        return self.drag(self.at(self._nearest(target)), **dials)

    def shot(self, target, at=None, **dials):
        """The answer that fires at a unit, or at a formation's nearest."""
        return Spot(at=at, piece=self._nearest(target), settings=dials)

    def fire(self, target, at=None, **dials):
        self.answer(self.shot(target, at, **dials))

    # Reading the results.

    def formation(self, name):
        """A scenario's formation, by name."""
        return next(each for each in self.world.having(Formation) if name_of(self.world, each) == name)

    def sections(self, titan):
        """Chassis, Carapace, Left Arm, Right Arm."""
        return sections_of(self.world, titan)

    def units(self, formation):
        """All that it began with."""
        return self.get(formation, Formation).units

    def living(self, formation):
        return living(self.world, formation)

    def at(self, entity):
        place = self.get(entity, Placement)
        return place.at if place else centre_of(self.world, entity)

    def markers(self, formation):
        return self.get(formation, Morale).markers

    def broken(self, formation):
        return self.get(formation, Morale).broken

    def damage(self, formation):
        return sum(self.get(unit, Health).damage for unit in self.units(formation))

    def faults(self, formation):
        return list(self.get(self.units(formation)[0], Health).faults)

    def shields(self, formation):
        return self.get(self.units(whole(self.world, formation))[0], Health).shields

    def _nearest(self, target):
        if self.get(target, Placement):
            return target
        here = self.at(self.decision.subject)
        return min(bodies(self.world, target), key=lambda unit: distance(here, self.at(unit)))

    def _settle(self):
        while (question := getattr(self.decision, "question", "")) in self.always:
            super().answer(Pick(self.always[question]))
