"""The rule set as the engine sees it: the turn, in the rulebook's order, and the way to everything else."""

from collections.abc import Iterable

from game.engine.ruleset import RuleSet
from game.engine.setup import Problem, Setup
from game.engine.turns import Phase, Turns
from game.rules.common.doors import Doors
from game.rules.epic import sheets, terrain, views
from game.rules.epic.actions import Actions
from game.rules.epic.activation import Activations
from game.rules.epic.deployment import DEPLOY, OBJECTIVES, ClearTable, Deployment
from game.rules.epic.end_phase import Criticals, Disengaging, Rallying, Shields
from game.rules.epic.hooks.coverage import EpicCoverage
from game.rules.epic.hooks.drafting import EpicDrafting
from game.rules.epic.hooks.lesson import LESSON
from game.rules.epic.hooks.odds import odds
from game.rules.epic.hooks.puzzles import PUZZLES
from game.rules.epic.hooks.recruiting import EpicRecruiting
from game.rules.epic.hooks.refereeing import EpicReferee
from game.rules.epic.movement.moving import Withdrawals
from game.rules.epic.muster import army_problems, muster, position_problems
from game.rules.epic.profiles import Codex, Entry, Mission
from game.rules.epic.strategy import Arming, Declarations, StrategyRoll
from game.rules.epic.tactics import TACTICS
from game.rules.epic.tactics.appraisal import appraise
from game.rules.epic.victory import Annihilation, Victory

TURNS = Turns(
    rule="epic.base.turn",
    opening=(Phase("arming", "Before the battle", (ClearTable(), Deployment(), Arming())),),
    phases=(
        Phase("strategy", "Strategy", (StrategyRoll(), Declarations())),
        Phase("action", "Action", (Actions(), Activations())),
        Phase("end", "End", (Disengaging(), Criticals(), Shields(), Rallying(), Victory())),
    ),
    interrupts=(Annihilation(), Withdrawals(), Doors(reach=2.5)),
    each_side=False,
)


class Epic(RuleSet):
    id = "epic"
    title = "Emperor Titans"
    length_unit = "cm"
    score_unit = "goal"
    turns = TURNS
    unit_schema = Entry
    mission_schema = Mission
    profiles_schema = Codex
    terrain_heights = terrain.HEIGHTS
    switches = (OBJECTIVES, DEPLOY)
    coverage = EpicCoverage()
    drafting = EpicDrafting()
    recruiting = EpicRecruiting()
    referee = EpicReferee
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
