"""This rule set in the scenario editor and the table generator. Space is empty, so only the approach varies."""

from random import Random

from msgspec.structs import replace

from game.engine.hooks.drafting import Drafting, Plan, Term, with_zones
from game.engine.setup import Setup
from game.geometry.plane import Point
from game.rules.fleet.victory import RULE

_EDGES = ((None, "No convoy"), *((edge, f"{edge.capitalize()} edge") for edge in ("left", "right", "top", "bottom")))


class FleetDrafting(Drafting):
    themes = ("space",)
    rounds = 8
    totals = (500, 750, 1000, 1500)
    settings = (
        Term("convoy_edge", "Convoy leaves by", "choice", RULE, _EDGES),
        Term("convoy_points", "Points for a cargo ship", "number", RULE, span=(0, 5000), step=25),
    )
    objective_radius = 0

    def table_for(self, points: int) -> Point:
        return (48, 36) if points <= 500 else (60, 44) if points <= 1000 else (64, 48)

    def ground_plan(self, setup: Setup, chance: Random) -> Plan:
        """The fleets meet head on, from opposite corners, or across the table's depth."""
        width, depth = size = setup.scenario.table.size
        shares = chance.choice(
            (
                (0.04, 0.14, 0.24, 0.86),
                (0.04, 0.05, 0.28, 0.55),
                (0.04, 0.45, 0.28, 0.95),
                (0.08, 0.76, 0.58, 0.96),
                (0.08, 0.04, 0.58, 0.24),
            )
        )
        left, top, right, bottom = (round(share * side) for share, side in zip(shares, (width, depth) * 2, strict=True))
        opposite = *self.twin((right, bottom), size), *self.twin((left, top), size)
        return replace(with_zones(setup.scenario, (left, top, right, bottom), opposite), objectives=())
