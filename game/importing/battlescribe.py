"""BattleScribe's schemas 1.15 to 2.03 and New Recruit's JSON, read as one `Roster`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct, field

from game.content.errors import ContentError
from game.content.names import plain_text
from game.engine.hooks.rosters import Roster, Selection, Statline
from game.importing.sources import TEXT, TOO_DEEP, Tree, shaped
from game.limits import DEEPEST_NESTING, LONGEST_NAME, MOST_MODELS, MOST_SELECTIONS

Text = str | int | float | None  # New Recruit writes whatever looks like a number as one
Points = Annotated[float, Meta(ge=-1e6, le=1e6)]
_POINTS = ("pts", "points", "pt")
_LONGEST_VALUE = 2000


class _Named(Struct, rename="camel"):
    name: Text = ""


class _Cost(_Named):
    value: Points = 0


class _Characteristic(_Named):
    value: Text = ""
    text: Text = field(default="", name=TEXT)


class _Profile(_Named):
    type: Text = ""
    profile_type_name: Text = ""
    type_name: Text = ""
    characteristics: tuple[_Characteristic, ...] = ()


class _Node(_Named):
    """A force, a category or a selection."""

    custom_name: Text = ""
    type: Text = ""
    number: Annotated[int, Meta(ge=0, le=MOST_MODELS)] = 1
    points: Points | None = None
    primary: bool = False
    costs: tuple[_Cost, ...] = ()
    rules: tuple[_Named, ...] = ()
    profiles: tuple[_Profile, ...] = ()
    categories: tuple["_Node", ...] = ()
    selections: tuple["_Node", ...] = ()
    forces: tuple["_Node", ...] = ()


class _Roster(_Node):
    game_system_id: Text = ""
    game_system_name: Text = ""


class _File(Struct):
    roster: _Roster


def is_roster(tree: Tree) -> bool:
    return "roster" in tree


def roster_from(tree: Tree, path: Path) -> Roster:
    roster = shaped(tree, _File, path).roster
    _check_size(roster, path)
    forces = list(_forces(roster))
    return Roster(
        name=_label(roster.name) or _label(path.stem) or "Imported army",
        game=_label(roster.game_system_name),
        game_id=_label(roster.game_system_id),
        selections=tuple(selection for force in forces for selection in _units(force)),
        rules=tuple(_label(rule.name) for force in forces for rule in force.rules),
        stated_points=_points(roster),
    )


def _check_size(roster: _Roster, path: Path) -> None:
    level: list[_Node] = [roster]
    selections = 0
    for _ in range(DEEPEST_NESTING // 2):  # each is a list and a table
        selections += sum(len(node.selections) for node in level)
        level = [child for node in level for child in (*node.forces, *node.categories, *node.selections)]
    if level:
        raise ContentError(TOO_DEEP, path)
    if selections > MOST_SELECTIONS:
        raise ContentError(f"too large: a list may have {MOST_SELECTIONS:,} selections", path)


def _forces(node: _Node) -> Iterator[_Node]:
    yield node
    for force in node.forces:
        yield from _forces(force)


def _units(force: _Node) -> Iterator[Selection]:
    """The oldest schema keeps them under their categories."""
    yield from (_selection(node, "") for node in force.selections if node.number)
    for category in force.categories:
        yield from (_selection(node, _label(category.name)) for node in category.selections if node.number)


def _selection(node: _Node, category: str) -> Selection:
    return Selection(
        name=_label(node.custom_name) or _label(node.name) or "Unnamed",
        type=_label(node.type).lower(),
        number=node.number,
        points=_points(node) or 0,
        category=next((_label(it.name) for it in node.categories if it.primary), category),
        statlines=tuple(map(_statline, node.profiles)),
        rules=tuple(filter(None, (_label(rule.name) for rule in node.rules))),
        children=tuple(_selection(child, "") for child in node.selections if child.number),
    )


def _statline(profile: _Profile) -> Statline:
    values = {_label(it.name).lower(): _plain(it.text) or _plain(it.value) for it in profile.characteristics}
    kind = _label(profile.type_name or profile.profile_type_name or profile.type)
    return Statline(_label(profile.name) or "Unnamed", kind, values)


def _points(node: _Node) -> float | None:
    costs = [cost.value for cost in node.costs if _label(cost.name).lower() in _POINTS]
    return sum(costs) if costs else node.points


def _plain(text: Text) -> str:
    written = "" if text is None else f"{text:g}" if isinstance(text, float) else str(text)
    return " ".join(plain_text(written[:_LONGEST_VALUE]).split())


def _label(text: Text) -> str:
    return _plain(text).replace(" ,", ",")[:LONGEST_NAME].strip()
