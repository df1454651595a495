"""The rule set as the engine sees it: the turn, in the rulebook's order, and the way to everything else."""

from collections.abc import Sequence
from types import MappingProxyType

from game.engine.overlays import Overlay
from game.engine.ruleset import RuleSet
from game.engine.turns import Phase, Turns
from game.engine.world import World
from game.rules.common.initiative import FirstTurn
from game.rules.fleet import deployment, sheets, ships, views
from game.rules.fleet.boarding import BoardingActions
from game.rules.fleet.deployment import DEPLOY, ClearTable, Deployment
from game.rules.fleet.hooks.coverage import FleetCoverage
from game.rules.fleet.hooks.drafting import FleetDrafting
from game.rules.fleet.hooks.lesson import LESSON
from game.rules.fleet.hooks.odds import odds
from game.rules.fleet.hooks.puzzles import PUZZLES
from game.rules.fleet.hooks.recruiting import FleetRecruiting
from game.rules.fleet.hooks.refereeing import FleetReferee
from game.rules.fleet.movement.krakens import Jaws
from game.rules.fleet.movement.phase import Drift, Momentum, Movement
from game.rules.fleet.orders import Captains, OrdersLapse
from game.rules.fleet.profiles import Entry, Mission, Register
from game.rules.fleet.repairs import DamageControl, MarkersFade
from game.rules.fleet.shooting.phase import Shooting
from game.rules.fleet.tactics import TACTICS
from game.rules.fleet.tactics.hard import appraise
from game.rules.fleet.torpedoes import Ordnance
from game.rules.fleet.victory import FleetGone, LastTurn

RULE = "fleet.turn"
TURNS = Turns(
    rule=RULE,
    opening=(Phase("deployment", "Deployment", (Captains(), ClearTable(), Deployment(), FirstTurn(RULE))),),
    phases=(
        Phase("movement", "Movement", (OrdersLapse(bracing=False), Drift(), Movement(), Momentum())),
        Phase("shooting", "Shooting", (Jaws(), Shooting())),
        Phase("ordnance", "Ordnance", (Ordnance(),)),
        Phase("end", "End", (BoardingActions(), DamageControl(), MarkersFade(), OrdersLapse(bracing=True))),
    ),
    closing=(Phase("close", "End of turn", (LastTurn(),)),),
    interrupts=(FleetGone(),),
)


class Fleet(RuleSet):
    id = "fleet"
    title = "Voidships"
    length_unit = "in"
    turns = TURNS
    unit_schema = Entry
    mission_schema = Mission
    profiles_schema = Register
    terrain_heights = MappingProxyType({})
    switches = (DEPLOY,)
    coverage = FleetCoverage()
    drafting = FleetDrafting()
    recruiting = FleetRecruiting()
    referee = FleetReferee
    tactics = TACTICS
    puzzles = PUZZLES
    lesson = LESSON
    muster = staticmethod(ships.muster)
    pieces = staticmethod(views.pieces)
    roster = staticmethod(views.roster)
    card = staticmethod(sheets.card)
    appraise = staticmethod(appraise)
    odds = staticmethod(odds)
    problems = staticmethod(deployment.problems)

    def marks(self, world: World) -> Sequence[Overlay]:
        return tuple(views.marks(world))
