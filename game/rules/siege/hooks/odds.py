"""The `odds siege` command: one weapon's shots at one target."""

from collections.abc import Callable, Mapping
from typing import get_args

from msgspec.structs import replace

from game.content.errors import unknown
from game.dice.odds import work_out
from game.dice.rolls import Rolls
from game.engine.hooks.odds import OddsQuery, OddsReport
from game.geometry.shapes import Shape
from game.rules.common.queries import check_keys
from game.rules.siege.components import Damage
from game.rules.siege.damage.armour import FRONT, strike
from game.rules.siege.damage.toll import SHOOTING, Cover, Toll, Victim, hit_by
from game.rules.siege.profiles import NONE, Codex, Kind, Model, Weapon, WeaponRule
from game.rules.siege.shooting.salvos import need_to_hit, roll_to_hit

_LIMITS = {
    "bs": (1, 10), "strength": (1, 10), "ap": (1, NONE), "shots": (1, 100), "range": (0, 1000), "toughness": (1, 10),
    "save": (2, NONE), "invulnerable": (2, NONE), "cover": (2, NONE), "models": (1, 100), "wounds": (1, 50),
    "armour": (1, 16), "hull_points": (1, 50), "void_shields": (0, 10),
}  # fmt: skip
_WEAPON_KEYS = ("id", "bs", "strength", "ap", "shots", "range", "rules")
_TROOP_KEYS = ("toughness", "save", "invulnerable", "wounds", "models")
_ARMOUR_KEYS = ("armour", "hull_points", "void_shields")
_BRANCHES = 400_000


def odds(codex: Codex, query: OddsQuery) -> OddsReport:
    """A blast or a template counts as one shot that rolls to hit, since there is no table for it to scatter on."""
    check_keys("weapon", query.weapon, _WEAPON_KEYS)
    weapon, victims = _weapon(codex, query.weapon), _victims(codex, query.target)
    gap = _number(query.weapon, "range", int(weapon.range))
    if "id" in query.weapon and not weapon.template and gap > weapon.range:
        raise ValueError(f"`range` is {gap}, which is beyond the weapon's reach")
    close = "range" in query.weapon and gap <= weapon.range / 2
    shots = _number(query.weapon, "shots", weapon.shots * (1 + (close and weapon.type == "rapid-fire")))
    need = max(2, need_to_hit(_number(query.weapon, "bs", 4)) - query.modifier)
    hit = replace(hit_by(weapon, (0, 0), close), face=FRONT)

    def fire(toll: Toll) -> Rolls[Toll]:
        linked = "twin-linked" in weapon.rules
        hits = 1 if weapon.template else (yield from roll_to_hit(weapon.name, SHOOTING, need, 1, (), linked))
        return Toll((yield from strike(toll, victims, hit, hits)).damage)

    result = work_out(Toll(), [fire] * shots, _BRANCHES)
    spreads = {name: result.of(measure) for name, measure in _measures(victims).items()}
    return OddsReport.of(result.exact, spreads)


def _number(given: Mapping[str, str], key: str, default: int) -> int:
    if key not in given:
        return default
    (least, most), text = _LIMITS[key], given[key].rstrip("+")
    if most == NONE and text in ("-", "0", "none"):
        return NONE
    if not (text.isascii() and text.isdecimal() and len(text) < 6 and least <= int(text) <= most):
        raise ValueError(f"`{key}` must be a whole number from {least} to {most}, not '{given[key]}'")
    return int(text)


def _weapon(codex: Codex, given: Mapping[str, str]) -> Weapon:
    weapon = Weapon(name="Weapon", type="heavy", range=48)
    if "id" in given:
        if given["id"] not in codex.weapons:
            raise ValueError(unknown("weapon", given["id"], codex.weapons))
        weapon = codex.weapons[given["id"]]
    elif "strength" not in given:
        raise ValueError("give a weapon's id, or at least its `strength`")
    if weapon.type == "melee":
        raise ValueError(f"{weapon.name} is a close combat weapon, and cannot shoot")
    rules = [*weapon.rules, *filter(None, given.get("rules", "").split(","))]
    if given.get("strength", "").upper() == "D":
        rules, given = [*rules, "destroyer"], {**given, "strength": "10"}
    if stray := [rule for rule in rules if rule not in get_args(WeaponRule)]:
        raise ValueError(unknown("rule", stray[0], get_args(WeaponRule)))
    strength, ap = (
        _number(given, "strength", weapon.centre_strength or weapon.strength),
        _number(given, "ap", weapon.ap),
    )
    return replace(weapon, strength=strength, ap=ap, rules=tuple(rules))


def _victims(codex: Codex, given: Mapping[str, str]) -> list[Victim]:
    if "id" in given:
        if given["id"] not in codex.models and given["id"] not in codex.squads:
            raise ValueError(unknown("target", given["id"], [*codex.squads, *codex.models]))
        members = codex.squad(given["id"]).members
        model, count = codex.models[members[0].model], sum(each.count for each in members)
    elif "toughness" in given or "armour" in given:
        kind: Kind = "vehicle" if "armour" in given else "infantry"
        model, count = Model(name="Target", art="", kind=kind, wounds=1 if kind == "infantry" else 3), 1
    else:
        raise ValueError("give a target's id, such as `wall`, or at least its `toughness` or `armour`")
    check_keys("target", given, ("id", "cover", *(_TROOP_KEYS if model.kind == "infantry" else _ARMOUR_KEYS)))
    armour = _number(given, "armour", model.armour[FRONT])
    model = replace(
        model,
        toughness=_number(given, "toughness", model.toughness),
        save=_number(given, "save", model.save),
        invulnerable=_number(given, "invulnerable", model.invulnerable),
        wounds=_number(given, "wounds", _number(given, "hull_points", model.wounds)),
        armour=(armour, armour, armour),
    )
    victim = Victim(
        "",
        model.name,
        model,
        Damage(),
        Shape((10, 0), 1),
        cover=Cover(_number(given, "cover", NONE), "Cover"),
        shields=_number(given, "void_shields", model.void_shields),
        guns=len(model.weapons),
        table=codex.section_damage if model.kind == "section" else (),
        is_gate=given.get("id") == "gate",
    )
    return [replace(victim, piece=f"{number:03}") for number in range(_number(given, "models", count))]


def _measures(victims: list[Victim]) -> dict[str, Callable[[Toll], int]]:
    first = victims[0]
    if first.model.kind == "infantry":
        return {"casualties": lambda toll: len(victims) - len(toll.living(victims))}
    measures: dict[str, Callable[[Toll], int]] = {"hull_points_lost": lambda toll: toll.taken(first)}
    if first.shields:
        measures["shields_down"] = lambda toll: toll.of(first).shields_down
    return measures
