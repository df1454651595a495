"""The rule set as the engine sees it: the turn, in the rulebook's order, and the way to everything else."""

from collections.abc import Iterable

from game.engine.ruleset import RuleSet
from game.engine.setup import Problem, Setup
from game.engine.turns import Phase, Turns
from game.rules.common.doors import Doors
from game.rules.common.initiative import FirstTurn
from game.rules.titans import sheets, terrain, views
from game.rules.titans.army.entries import Entry, Mission
from game.rules.titans.army.limits import army_problems
from game.rules.titans.army.muster import muster
from game.rules.titans.combat.phase import FollowUps, HandToHand, Momentum
from game.rules.titans.combat.specials import Crushing
from game.rules.titans.combat.titan_system import TitanCombat
from game.rules.titans.damage.casualties import Casualties, Criticals
from game.rules.titans.deployment import ClearTable, Deployment, position_problems
from game.rules.titans.hooks.coverage import TitansCoverage
from game.rules.titans.hooks.drafting import TitansDrafting
from game.rules.titans.hooks.lesson import LESSON
from game.rules.titans.hooks.odds import odds
from game.rules.titans.hooks.puzzles import PUZZLES
from game.rules.titans.hooks.recruiting import TitansRecruiting
from game.rules.titans.hooks.refereeing import TitansReferee
from game.rules.titans.morale import BreakTests, Flight, Terror
from game.rules.titans.movement.phase import Halt, Movement, PileIn, StartOfTurn
from game.rules.titans.movement.runaways import Runaways
from game.rules.titans.movement.waist import Falls
from game.rules.titans.profiles import Codex
from game.rules.titans.rally import Rallying, Repairs
from game.rules.titans.shooting.phase import ClearJams, GunsReady, Shooting
from game.rules.titans.switches import SWITCHES
from game.rules.titans.tactics import TACTICS
from game.rules.titans.tactics.appraisal import appraise
from game.rules.titans.victory import EndOfTurn, Kills

_COMPULSORY = (StartOfTurn(), Falls(), Runaways(), Terror(), Flight(), PileIn())
_AFTERMATH = (Criticals(), BreakTests())

TURNS = Turns(
    rule="titans.base.turn",
    opening=(Phase("deployment", "Deployment", (ClearTable(), Deployment(), FirstTurn("titans.base.turn"))),),
    phases=(
        Phase("movement", "Movement", (*_COMPULSORY, Movement(), Halt(), *_AFTERMATH)),
        Phase("shooting", "Shooting", (GunsReady(), Shooting(), ClearJams(), *_AFTERMATH)),
        Phase(
            "combat", "Close combat", (Crushing(), TitanCombat(), HandToHand(), *_AFTERMATH, Momentum(), FollowUps())
        ),
        Phase("rally", "Rally", (Repairs(), Rallying(), *_AFTERMATH)),
    ),
    closing=(Phase("end", "End of turn", (EndOfTurn(),)),),
    interrupts=(Casualties(), Kills(), Doors(reach=1)),
)


class Titans(RuleSet):
    id = "titans"
    title = "Titans and Dreadnoughts"
    length_unit = "in"
    turns = TURNS
    unit_schema = Entry
    mission_schema = Mission
    profiles_schema = Codex
    terrain_heights = terrain.HEIGHTS
    switches = SWITCHES
    coverage = TitansCoverage()
    drafting = TitansDrafting()
    recruiting = TitansRecruiting()
    referee = TitansReferee
    tactics = TACTICS
    puzzles = PUZZLES
    lesson = LESSON
    muster = staticmethod(muster)
    pieces = staticmethod(views.pieces)
    roster = staticmethod(views.roster)
    card = staticmethod(sheets.card)
    appraise = staticmethod(appraise)
    odds = staticmethod(odds)

    def problems(self, setup: Setup) -> Iterable[Problem]:
        return list(army_problems(setup)) or position_problems(self.opening(setup))
