"""What the `svg` command draws."""

import math

from game.content.errors import ContentError, unknown
from game.coverage import FreeTable, arcs_svg, templates_svg
from game.engine.components import name_of


def drawing(table: FreeTable, arcs_of: str | None, out_to: float | None) -> str:
    ruleset, world, rules = table.ruleset, table.world, table.ruleset.coverage
    if out_to is not None and (arcs_of is None or not 0 < out_to < math.inf):
        raise ContentError("expected a length above 0, together with --arcs", "--out-to")
    if arcs_of is None:
        if not (templates := rules.templates(world)):
            raise ContentError(f"{ruleset.title} has no templates; --arcs draws a piece's arcs")
        return templates_svg(ruleset, templates)
    armed = {name_of(world, piece): piece for piece in reversed(rules.models(world)) if rules.guns(world, piece)}
    for name, piece in armed.items():
        if name.casefold() == arcs_of.casefold():
            return arcs_svg(ruleset, world, piece, out_to=out_to)
    raise ContentError(unknown("armed piece", arcs_of, armed), "--arcs")
