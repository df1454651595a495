"""The `odds epic` command: one weapon against one formation, standing in the open."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, get_args

import msgspec

from game.content.errors import unknown
from game.dice.expressions import parse
from game.dice.odds import Step, work_out
from game.dice.rolls import Modifier, Rolls
from game.engine.hooks.odds import OddsQuery, OddsReport
from game.geometry.formations import ranks
from game.geometry.shapes import Shape
from game.rules.common.queries import check_keys, converted
from game.rules.epic.components import Health
from game.rules.epic.damage.hits import SHOOTING, Hit, Part, Tally, Target, hit_by
from game.rules.epic.profiles import Codex, Kind, Profile, Weapon
from game.rules.epic.shooting import barrages
from game.rules.epic.shooting.salvos import Barrage, Fire, Salvo

_WEAPON_KEYS = ("id", "shots", "ap", "at", "aa", "mw", "barrage", "killer")
_TARGET_KEYS = ("id", "type", "armour", "units", "capacity", "void_shields", "reinforced")
_BRANCHES = 60_000
_MEASURES = ("casualties", "damage", "shields_down", "blast_markers")
Counts = tuple[int, int, int, int]


def odds(codex: Codex, query: OddsQuery) -> OddsReport:
    check_keys("weapon", query.weapon, _WEAPON_KEYS)
    check_keys("target", query.target, _TARGET_KEYS)
    targets = _targets(codex, query.target)
    fire = _fire(codex, _weapon(codex, query.weapon), targets, query.modifier)
    parts = [part for target in targets for part in target.parts]

    def shoot(_: Counts) -> Rolls[Counts]:
        tally = Tally()
        outcome = yield from fire.resolve(tally)
        return (
            sum(not tally.alive(target) for target in targets),
            sum(tally.health(part).damage for part in parts),
            sum(part.start.shields - tally.health(part).shields for part in parts),
            tally.markers.total() + sum(count for _, count in outcome.under_fire),
        )

    def measure(index: int) -> Callable[[Counts], int]:
        return lambda counts: counts[index]

    start: Counts = 0, 0, 0, 0
    by_unit = fire.barrage is None and not parts[0].profile.engine and not parts[0].start.shields
    result = work_out(start, _unit_by_unit(fire.salvos[0]) if by_unit else [shoot], _BRANCHES)
    shown = (True, parts[0].profile.engine, bool(parts[0].start.shields), True)
    found = {name: result.of(measure(index)) for index, name in enumerate(_MEASURES) if shown[index]}
    return OddsReport.of(result.exact, found)


def _unit_by_unit(salvo: Salvo) -> list[Step[Counts]]:
    """Hits spread evenly over like units, so taking them one at a time keeps a large volley exact.

    Until the last step, the second count is the hits still to be taken.
    """

    def throw(_: Counts) -> Rolls[Counts]:
        return 0, (yield from salvo.throw())[1], 0, 1

    def take(units_left: int, counts: Counts) -> Rolls[Counts]:
        dead, hits, _, markers = counts
        tally, share, target = Tally(), -(-hits // units_left), salvo.targets[0]
        yield from tally.strike(target, [salvo.hit] * share)
        return dead + (not tally.alive(target)), hits - share, 0, markers + tally.markers.total()

    return [throw, *(partial(take, left) for left in range(len(salvo.targets), 0, -1))]


def _weapon(codex: Codex, given: Mapping[str, str]) -> Weapon:
    fields: dict[str, Any] = {"name": "Weapon", "range": 30}
    if "id" in given:
        if given["id"] not in codex.weapons:
            raise ValueError(unknown("weapon", given["id"], codex.weapons))
        fields = msgspec.to_builtins(codex.weapons[given["id"]])
    fields |= {key: value.removesuffix("+") for key, value in given.items() if key != "id"}
    weapon = converted("weapon", fields, Weapon)
    if parse(weapon.shots).highest > 100:
        raise ValueError("`shots` must be 100 or fewer")
    return weapon


def _targets(codex: Codex, given: Mapping[str, str]) -> list[Target]:
    for key, known in (("type", get_args(Kind)), ("reinforced", ("true", "false"))):
        if given.get(key, known[0]) not in known:
            raise ValueError(unknown(f"`{key}`", given[key], known))
    name, sheets = given.get("id"), list[dict[str, Any]]()
    if name is None:
        sheets = [{"name": "Target", "kind": "infantry"}]
    elif name in codex.units:
        sheets = [msgspec.to_builtins(codex.units[name])]
    elif name in codex.formations and (sections := codex.formations[name].sections):
        sheets = [msgspec.to_builtins(codex.units[each]) for each in sections]
    else:
        raise ValueError(
            unknown("target", name, [*codex.units, *(k for k, v in codex.formations.items() if v.sections)])
        )
    shields = given.get("void_shields", sum(sheet.get("void_shields", 0) for sheet in sheets))
    changes = {
        "kind" if key == "type" else key: given[key].removesuffix("+")
        for key in ("type", "armour", "capacity")
        if key in given
    }
    profiles: list[Profile] = []
    for sheet in sheets:
        abilities = [each for each in sheet.get("abilities", ()) if each != "reinforced" or "reinforced" not in given]
        abilities += ["reinforced"] * (given.get("reinforced") == "true")
        profiles.append(
            converted("target", sheet | changes | {"void_shields": shields, "abilities": abilities}, Profile)
        )
    count = given.get("units", "1")
    if not (count.isdecimal() and 1 <= int(count) <= 100):
        raise ValueError(f"`units` must be a whole number from 1 to 100, not '{count}'")
    up = profiles[0].void_shields or round(parse(profiles[0].power_fields or "0").mean) * ("void_shields" not in given)
    return [
        Target(
            tuple(Part(f"{n}.{i}", p.name, "target", p, Health(shields=up * (i == 0))) for i, p in enumerate(profiles)),
            Shape(at, profiles[0].width / 2),
        )
        for n, at in enumerate(ranks((0, 0), 0, int(count), profiles[0].width + 1.2))
    ]


def _fire(codex: Codex, weapon: Weapon, targets: list[Target], modifier: int) -> Fire:
    modifiers, kind = (Modifier("Given", modifier, SHOOTING),), targets[0].body.profile.kind
    if weapon.barrage and kind != "aircraft":
        points, bases = parse(weapon.barrage), {each.base: each.capacity for each in targets}
        centres = barrages.lay(bases, list(bases), (), (0, 0), barrages.row_for(codex, points.highest).templates)
        barrage = Barrage(
            weapon.name, SHOOTING, points, codex.barrage, modifiers, hit_by(weapon), centres, tuple(targets), "target"
        )
        return Fire("target", (), barrage)
    values = {
        "aircraft": [weapon.aa],
        "infantry": [weapon.mw, weapon.ap],
        "light-vehicle": [weapon.mw, weapon.ap, weapon.at],
    }
    need = min(filter(None, values.get(kind, [weapon.mw, weapon.at])), default=0)
    if not need:
        raise ValueError(f"the weapon cannot harm a target of type {kind}: give it `ap`, `at`, `aa`, `mw` or `barrage`")
    hit = Hit() if kind == "aircraft" else hit_by(weapon)
    return Fire(
        "target", (Salvo(weapon.name, SHOOTING, "", need, parse(weapon.shots), modifiers, hit, tuple(targets)),)
    )
