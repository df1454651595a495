"""The rule set as the engine sees it: the turn, in the rulebook's order, and the way to everything else."""

from collections.abc import Iterable, Sequence
from typing import Any, get_args

from game.engine.components import Clock
from game.engine.ruleset import RuleSet
from game.engine.setup import Problem, Setup
from game.engine.turns import Phase, Turns
from game.engine.world import BATTLE, World
from game.rules.common.doors import Doors
from game.rules.siege import sheets, terrain, views
from game.rules.siege.army.entries import Entry, Mission, Work
from game.rules.siege.army.limits import army_problems
from game.rules.siege.army.muster import build_fortress, muster, raise_section
from game.rules.siege.army.positions import position_problems
from game.rules.siege.assault.charges import Charges
from game.rules.siege.assault.fights import Consolidation, Fights
from game.rules.siege.components import ATTACKER, DEFENDER, Section, SectionKind
from game.rules.siege.damage.casualties import Casualties
from game.rules.siege.deployment import AttackerDeploys, DefenderDeploys, FirstTurn
from game.rules.siege.fortress.gates import ForceGates, GateDefence
from game.rules.siege.hooks.coverage import SiegeCoverage
from game.rules.siege.hooks.drafting import SiegeDrafting
from game.rules.siege.hooks.lesson import LESSON
from game.rules.siege.hooks.odds import odds
from game.rules.siege.hooks.puzzles import PUZZLES
from game.rules.siege.hooks.recruiting import SiegeRecruiting
from game.rules.siege.hooks.refereeing import SiegeReferee
from game.rules.siege.hooks.rosters.reader import SiegeRosterReader
from game.rules.siege.morale import MoraleTests, Regroup
from game.rules.siege.movement.phase import HoldCourse, Movement
from game.rules.siege.movement.ramming import Grind
from game.rules.siege.movement.reserves import Reserves
from game.rules.siege.profiles import Codex
from game.rules.siege.scoring import EndOfRound, Warlords
from game.rules.siege.shooting.phase import Interceptors, Shooting, Silenced
from game.rules.siege.switches import SWITCHES
from game.rules.siege.tactics import TACTICS
from game.rules.siege.tactics.hard import appraise
from game.rules.siege.upkeep import MendGenerator, RestoreShields, Sabotage

TURNS = Turns(
    rule="siege.length",
    opening=(Phase("deployment", "Deployment", (DefenderDeploys(DEFENDER), AttackerDeploys(ATTACKER), FirstTurn())),),
    phases=(
        Phase("start", "Start of turn", (Sabotage(), Grind(), Regroup(), Reserves(), MoraleTests())),
        Phase(
            "movement",
            "Movement",
            (Movement(), HoldCourse(), GateDefence(), ForceGates(), MendGenerator(), Interceptors(), MoraleTests()),
        ),
        Phase("shooting", "Shooting", (Silenced(), Shooting(), MoraleTests())),
        Phase("assault", "Assault", (Charges(), Fights(), Consolidation(), RestoreShields())),
    ),
    closing=(Phase("end", "End of turn", (EndOfRound(),)),),
    interrupts=(Warlords(), Casualties(), Doors(reach=1)),
)


class Siege(RuleSet):
    id = "siege"
    title = "The Siege"
    length_unit = "in"
    turns = TURNS
    unit_schema = Entry
    mission_schema = Mission
    profiles_schema = Codex
    terrain_heights = terrain.HEIGHTS
    switches = SWITCHES
    coverage = SiegeCoverage()
    drafting = SiegeDrafting()
    recruiting = SiegeRecruiting()
    referee = SiegeReferee
    roster_reader = SiegeRosterReader()
    tactics = TACTICS
    puzzles = PUZZLES
    lesson = LESSON
    pieces = staticmethod(views.pieces)
    roster = staticmethod(views.roster)
    card = staticmethod(sheets.card)
    appraise = staticmethod(appraise)
    odds = staticmethod(odds)

    def muster(self, world: World, side: int, units: Sequence[Any]) -> None:
        # A world with no clock is not a battle, but the free table's yard for one new piece.
        if world.has(BATTLE, Clock) and not world.having(Section):
            build_fortress(world)
        for entry in (entry for entry in units if entry.profile in get_args(SectionKind)):
            raise_section(
                world, entry.name, Work(kind=entry.profile, name=entry.name, at=entry.at, facing=entry.facing)
            )
        muster(world, side, [entry for entry in units if entry.profile not in get_args(SectionKind)])

    def problems(self, setup: Setup) -> Iterable[Problem]:
        return army_problems(setup) or list(position_problems(self.opening(setup)))
