"""This rule set in the scenario editor and the table generator."""

from collections.abc import Iterable

from game.engine.hooks.drafting import Drafting, Term
from game.engine.setup import Problem
from game.engine.world import World
from game.geometry.plane import Point
from game.rules.titans.army.entries import Mission
from game.rules.titans.deployment import position_problems

_ALLOWANCE, _ANY = "titans.army.allowance", "No limit"


class TitansDrafting(Drafting):
    totals = (1500, 3000, 5000, 8000)
    settings = (
        Term("points", "Points a side", "number", _ALLOWANCE, span=(250, 100_000), step=250, unset=_ANY),
        Term("titan_points", "Points of Titans", "number", _ALLOWANCE, step=250, unset=_ANY),
        Term("top_class", "Top class", "number", _ALLOWANCE, span=(1, 5)),
        *(
            Term(f"per_class.{rank}", f"Class {rank} Titans", "number", _ALLOWANCE, span=(0, 20), unset=_ANY)
            for rank in "2345"
        ),
        Term("objective_points", "Points for an objective", "number", "titans.victory", span=(0, 100)),
    )
    lane = 12.0
    harmless = frozenset({"road", "hill", "crater", "broken-ground"})

    def table_for(self, points: int) -> Point:
        return (72, 48) if points <= 2000 else (96, 72) if points <= 5000 else (120, 84)

    def mission_for(self, points: int) -> Mission:
        return Mission(points=points)

    def position_problems(self, world: World) -> Iterable[Problem]:
        return position_problems(world)
