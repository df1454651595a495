"""A starfield for little scenes: set ships down, script the dice, act as a player would, and read what happened.

    lunar = table.blue("lunar", (10, 24), facing=90)
    murder = table.orange("murder", (20, 24))
    table.dice(to_hit=[5, 5, 1, 1])
    table.fire(lunar, murder, "Port battery")

Blue faces right and Orange left, unless told, and every captain has Leadership 8. Nobody braces unless `table.asks` is
set, and no hull hit is a critical unless `criticals` dice are scripted.
"""

from msgspec.structs import replace

from game.engine.answers import Route, Spot
from game.engine.components import Clock, Name, Placement, Score, player_turn, side_of
from game.engine.setup import Table as Size
from game.engine.turns import Handled
from game.engine.world import BATTLE, World
from game.rules.common.activation import END, ChooseUnit
from game.rules.common.components import Acted
from game.rules.fleet import markers
from game.rules.fleet.components import Hull, Orders, Torpedoes, Way
from game.rules.fleet.orders import CARRY_ON, AskBrace
from game.rules.fleet.profiles import Entry
from game.rules.fleet.ruleset import TURNS, Fleet
from game.rules.fleet.ships import afloat, muster
from game.rules.fleet.shooting.guns import guns_of
from tests.rules.scene import BLUE, GO_ON, ORANGE, PhaseOver, Scene, pausing, shipped

HIT, ARROW, MISFIRE = 1, 3, 6  # faces of the scatter and artillery dice; the latter's others are half its inches


class _PausingFleet(Fleet):
    turns = pausing(TURNS)


class Table(Scene):
    ruleset = _PausingFleet()

    def __init__(self):
        patrol = shipped("fleet-patrol")
        bare = replace(patrol.scenario, table=Size(width=72, depth=48), rounds=12)
        super().__init__(World(replace(patrol, scenario=bare)))
        self._world.set(BATTLE, Clock(1, "movement", BLUE, BLUE), Score((0, 0)))
        self.script.otherwise = self._no_criticals
        self.asks = False

    def _no_criticals(self, roll, number):
        assert roll.label.startswith(("Criticals on", "Blast markers to remove")), f"no dice for {roll}\n{self.text}"
        return (1,) * len(roll.sides())

    def agree(self, **changes):
        self._reset(scenario=replace(self.world.setup.scenario, **changes))

    def define(self, name, like, **changes):
        ships = self.codex.ships | {name: replace(self.codex.ships[like], **changes)}
        self._reset(profiles=replace(self.codex, ships=ships))

    def place(self, profile, at, side, facing=None, leadership=8, marines=False, **state):
        facing = 180 * side if facing is None else facing
        name = self.codex.ships[profile].name
        entry = Entry(profile=profile, name=name, at=at, facing=facing, leadership=leadership, marines=marines)
        (ship,) = muster(self._editable(), side, [entry])
        self.adjust(ship, **state)
        return ship

    def blue(self, profile, at, **keys):
        return self.place(profile, at, BLUE, **keys)

    def orange(self, profile, at, **keys):
        return self.place(profile, at, ORANGE, **keys)

    def adjust(self, ship, hits=None, faults=None, order=None, moved=None):
        hull = self.get(ship, Hull)
        self.set(ship, Hull(hits or hull.hits, hull.faults if faults is None else tuple(faults)))
        if order:
            self.set(ship, Orders(order, player_turn(self.world)))
        if moved is not None:
            self.set(ship, Way(moved))

    def marker(self, *spots):
        for at in spots:
            markers.drop(self._editable(), at)

    def start(self, phase="movement", side=BLUE, turn=1):
        """Jump to a phase, with nothing left over from the last, and play it up to its first decision."""
        world = self._editable()
        for (entity, _), component in world.snapshot().items():
            if component.lasts == "phase":
                world.drop(entity, type(component))
        world.set(BATTLE, Clock(turn, phase, side, BLUE))
        self._decline_braces()

    def answer(self, answer):
        super().answer(answer)
        self._decline_braces()

    def _decline_braces(self):
        while isinstance(self.decision, AskBrace) and not self.asks:
            self.pick(CARRY_ON)

    def _editable(self):
        """An edit at the end of a phase leaves the battle there."""
        paused = self.battle is not None and isinstance(self.battle.decision, PhaseOver)
        world = super()._editable()
        if paused:
            world.set(BATTLE, Handled(tuple(name for name in world.the(Handled).by if name != "pause")))
        return world

    def next_phase(self, still=True):
        """Ships that have not moved stay where they are, unless `still` is false."""
        if self.decision.subject:
            self.battle.undo(self.decision.player) if self.battle.selections else self.pick("done")
        if still and self.clock.phase == "movement":
            for ship in afloat(self.world, self.clock.side):
                self.set(ship, Acted())
        if isinstance(self.decision, ChooseUnit):
            self.pick(END)
        assert isinstance(self.decision, PhaseOver), self.decision.prompt
        self.pick(GO_ON)

    def reach(self, phase, side=BLUE):
        """Play on to the next such phase."""
        self.next_phase()
        while (self.clock.phase, self.clock.side) != (phase, side):
            self.next_phase()

    def select(self, ship, phase="movement"):
        side = side_of(self.world, ship)
        if (self.clock.phase, self.clock.side) != (phase, side):
            self.reach(phase, side) if self.battle else self.start(phase, side)
        if self.decision.subject != ship:
            if self.decision.subject:
                self.battle.undo(side) if self.battle.selections else self.pick("later")
            self.pick(ship)
        return self.decision

    def order(self, ship, order):
        self.select(ship)
        self.pick(order)

    def move(self, ship, *points, facing=None):
        self.select(ship)
        self.answer(Route(points, facing))

    def settings(self, ship, weapon):
        return {"weapon": next(gun.id for gun in guns_of(self.world, ship) if gun.name == weapon)} if weapon else {}

    def fire(self, ship, target, weapon=None):
        self.select(ship, "shooting")
        self.answer(Spot(piece=target, settings=self.settings(ship, weapon)))

    def preview(self, ship, target, weapon=None):
        """The lines of its preview, by label."""
        preview = self.select(ship, "shooting").preview(Spot(piece=target, settings=self.settings(ship, weapon)))
        return {line.label.removeprefix("· "): line.value for line in preview.lines}

    def launch(self, ship, towards):
        self.select(ship, "shooting")
        self.answer(Spot(towards, settings=self.settings(ship, "Torpedoes")))
        return self.salvoes[-1]

    @property
    def salvoes(self):
        return self.world.having(Torpedoes)

    @property
    def markers(self):
        return markers.markers(self.world)

    @property
    def score(self):
        return self.world.the(Score).points

    def named(self, name):
        return next(ship for ship, it in self.world.each(Name) if it.text == name)

    def at(self, piece):
        return self.get(piece, Placement).at

    def hits(self, ship):
        return self.get(ship, Hull).hits

    def faults(self, ship):
        return self.get(ship, Hull).faults

    def thrown(self, words="To hit"):
        """How many dice each such roll had."""
        return [len(event.dice) for event in self.rolls(words)]
