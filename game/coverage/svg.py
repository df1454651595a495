"""Templates and arcs as SVG at true size, to print and cut out."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, tostring

import shapely
from msgspec import Struct
from shapely.affinity import rotate, translate
from shapely.geometry.base import BaseGeometry

from game.content.names import plain_text
from game.coverage.wording import length_text
from game.engine.components import Placement, base_of, name_of
from game.engine.ruleset import RuleSet
from game.engine.world import World
from game.geometry.plane import Point
from game.geometry.templates import Template

# Sizes on paper, in millimetres, which are also the drawing's units.
_MARGIN, _GAP, _TYPE, _RULER = 10, 8, 4, 16
_PAGE = 190  # what both A4 and Letter can print across


class _Figure(Struct, frozen=True):
    """In the rule set's unit. `cut` is drawn solid and `guides` dashed."""

    caption: str
    cut: Sequence[BaseGeometry]
    guides: Sequence[BaseGeometry] = ()
    crosses: Sequence[Point] = ()


def templates_svg(ruleset: RuleSet, templates: Sequence[Template]) -> str:
    figures = []
    for template in templates:
        shapes = template.cluster((0, 0), 90)
        holes = [shape.at for shape in shapes if not shape.corners]
        figures.append(_Figure(template.name, [shape.polygon for shape in shapes], crosses=holes))
    return _sheet(ruleset, f"{ruleset.title}: templates", figures)


def arcs_svg(ruleset: RuleSet, world: World, piece: str, gun: str = "", out_to: float | None = None) -> str:
    """Each weapon's arc from the piece's base, with its range bands, facing up the page.

    An arc is as long as its range, and so may need many sheets; `out_to` cuts it down to a gauge that fits on one.
    """
    place, figures = world.get(piece, Placement), []

    def upright(shape: BaseGeometry) -> BaseGeometry:
        return rotate(translate(shape, -place.at[0], -place.at[1]), -90 - place.facing, origin=(0, 0))

    for each in ruleset.coverage.guns(world, piece):
        if gun in ("", each.id):
            zone = each.zone
            limit = min(zone.long, max(out_to, zone.minimum + ruleset.inch) if out_to else zone.long)
            bands = [zone.area(band) for band in (zone.short, *each.bands) if zone.minimum < band < limit]
            ranges = (zone.minimum, zone.long) if zone.minimum else (zone.long,)
            caption = f"{each.name}: {zone.width:g}°, {' to '.join(length_text(ruleset, it) for it in ranges)}"
            guides = [upright(shape) for shape in (base_of(world, piece).polygon, *bands)]
            x, y = shapely.get_coordinates(upright(shapely.Point(zone.pivot)))[0].tolist()
            figures.append(_Figure(caption, [upright(zone.area(limit))], guides, [(x, y)]))
    return _sheet(ruleset, f"{name_of(world, piece)}: arcs of fire", figures)


def _sheet(ruleset: RuleSet, title: str, figures: Sequence[_Figure]) -> str:
    scale = 25.4 / ruleset.inch
    svg = Element("svg", xmlns="http://www.w3.org/2000/svg")
    SubElement(svg, "title").text = plain_text(title)
    _text(svg, (_MARGIN, _MARGIN + _TYPE), title)
    _ruler(svg, ruleset, scale, _MARGIN + 2 * _TYPE)
    x, y, row, width = 0.0, float(2 * _TYPE + _RULER + _GAP), 0.0, float(_PAGE)
    for figure in figures:
        left, top, right, bottom = (scale * shapely.total_bounds([*figure.cut, *figure.guides])).tolist()
        wide = max(right - left, 0.6 * _TYPE * len(figure.caption))
        if x and x + wide > _PAGE:
            x, y, row = 0, y + row + _GAP, 0
        _text(svg, (_MARGIN + x, _MARGIN + y), figure.caption)
        _draw(svg, figure, scale, (_MARGIN + x - left, _MARGIN + y + _TYPE / 2 - top))
        x, row, width = x + wide + _GAP, max(row, bottom - top + _TYPE), max(width, x + wide)
    size = f"{width + 2 * _MARGIN:.2f}", f"{y + row + 2 * _MARGIN:.2f}"
    svg.attrib |= {"width": f"{size[0]}mm", "height": f"{size[1]}mm", "viewBox": f"0 0 {size[0]} {size[1]}"}
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + tostring(svg, encoding="unicode") + "\n"


def _draw(svg: Element, figure: _Figure, scale: float, origin: Point) -> None:
    for role, shapes in (("cut", figure.cut), ("guide", figure.guides)):
        for shape in shapes:
            rings = (
                shapely.get_coordinates(ring) * scale + origin for ring in shapely.get_rings(shapely.get_parts(shape))
            )
            outline = " ".join("M " + " L ".join(f"{x:.3f} {y:.3f}" for x, y in ring[:-1]) + " Z" for ring in rings)
            _path(svg, role, outline)
    for x, y in figure.crosses:
        _path(svg, "centre", f"M {origin[0] + x * scale - 2:.3f} {origin[1] + y * scale:.3f} h 4 m -2 -2 v 4")


def _ruler(svg: Element, ruleset: RuleSet, scale: float, top: float) -> None:
    units = round(100 / scale)
    ticks = " ".join(f"M {_MARGIN + tick * scale:.3f} {top} v 4" for tick in range(units + 1))
    _path(svg, "ruler", f"M {_MARGIN} {top + 4} h {units * scale:.3f} {ticks}")
    _text(svg, (_MARGIN, top + 5 + _TYPE), f"Print at 100%: this ruler must measure {length_text(ruleset, units)}.")


def _path(svg: Element, role: str, outline: str) -> None:
    dashes = {"stroke-dasharray": "2 1.5"} if role == "guide" else {}
    SubElement(
        svg, "path", {"class": role, "d": outline, "fill": "none", "stroke": "black", "stroke-width": "0.25"} | dashes
    )


def _text(svg: Element, at: Point, text: str) -> None:
    style = {"x": f"{at[0]:.2f}", "y": f"{at[1]:.2f}", "font-family": "sans-serif", "font-size": str(_TYPE)}
    SubElement(svg, "text", style).text = plain_text(text)
