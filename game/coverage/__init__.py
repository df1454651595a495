"""The analysis behind the coverage table, for any rule set and with no display.

Results are plain values. A function that returns `Work` is slow: step it between frames, or `finish` it.
"""

from game.coverage.files import is_table, list_tables, read_table, tables_dir, write_table
from game.coverage.fire import SpotReport, who_can_shoot
from game.coverage.maps import HeatMap, damage_map, weapons_map
from game.coverage.movement import Reach, reach
from game.coverage.odds import BestAim, Stage, VolleyOdds, best_aim, best_order, compare, volley_odds
from game.coverage.svg import arcs_svg, templates_svg
from game.coverage.table import FreeTable, TableError
from game.coverage.templates import Laid, Scatter, lay, scatter
from game.coverage.wording import length_text
from game.coverage.work import Work, finish

__all__ = [
    "BestAim",
    "FreeTable",
    "HeatMap",
    "Laid",
    "Reach",
    "Scatter",
    "SpotReport",
    "Stage",
    "TableError",
    "VolleyOdds",
    "Work",
    "arcs_svg",
    "best_aim",
    "best_order",
    "compare",
    "damage_map",
    "finish",
    "is_table",
    "lay",
    "length_text",
    "list_tables",
    "reach",
    "read_table",
    "scatter",
    "tables_dir",
    "templates_svg",
    "volley_odds",
    "weapons_map",
    "who_can_shoot",
    "write_table",
]
