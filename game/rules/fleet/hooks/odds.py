"""The `odds fleet` command: one weapon against one ship that is under way."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar, get_args

import msgspec
from msgspec.structs import replace

from game.content.errors import unknown
from game.dice.odds import work_out
from game.dice.rolls import Modifier, Rolls
from game.engine.hooks.odds import OddsQuery, OddsReport
from game.geometry.shapes import Shape
from game.rules.common.queries import check_keys
from game.rules.fleet.components import Hull
from game.rules.fleet.damage.scenes import Condition, Scene, Victim
from game.rules.fleet.fields import Veil
from game.rules.fleet.profiles import Register, ShipProfile, Weapon
from game.rules.fleet.ships import Aspect
from game.rules.fleet.shooting.gunnery import roll_hits
from game.rules.fleet.shooting.guns import LONG_RANGE, Gun
from game.rules.fleet.shooting.shots import Shot
from game.rules.fleet.shooting.sightings import Sighting

T = TypeVar("T", bound=str)
_WEAPON_KEYS = ("id", "firepower", "lances", "range", "order")
_TARGET_KEYS = ("id", "class", "aspect", "armour", "field", "order", "markers")
_PLAIN = ShipProfile(
    name="Target", fleet="None", ship_class="cruiser", points=0, hits=8, speed=8, turn=45, armour=5, art=""
)


def odds(tables: Register, query: OddsQuery) -> OddsReport:
    check_keys("weapon", query.weapon, _WEAPON_KEYS)
    check_keys("target", query.target, _TARGET_KEYS)
    weapon = _weapon(tables, query.weapon)
    length = _number(query.weapon, "range", min(LONG_RANGE, weapon.range), 0, weapon.range, whole=False)
    locked_on = _word(query.weapon, "order", ("none", "lock-on")) == "lock-on"
    shot = Shot(Gun("", "", weapon.name, weapon, (), locked_on), "", (0, 0), _target(tables, query.target, length))
    solution = shot.solution(Scene())
    need = max(2, solution.need - query.modifier)

    def hits(_: int) -> Rolls[int]:
        return roll_hits("", solution.dice, need, again=Modifier("Lock On", 0, "") if locked_on else None)

    result = work_out(0, [hits])
    return OddsReport.of(result.exact, {"hits": result.stages[-1]})


def named_weapons(tables: Register) -> dict[str, Weapon]:
    """As SHIP.WEAPON, such as lunar.port-lances. A ship's own id means its first gun."""
    weapons: dict[str, Weapon] = {}
    for ship, profile in tables.ships.items():
        for weapon in profile.weapons:
            if weapon.kind != "torpedoes":
                weapons.setdefault(ship, weapon)
                weapons[f"{ship}.{weapon.name.lower().replace(' ', '-')}"] = weapon
    return weapons


def _weapon(tables: Register, given: Mapping[str, str]) -> Weapon:
    weapon = Weapon(name="Weapon", mount="prow", arc="front", strength=1, range=1000)
    if "id" in given:
        if given["id"] not in (known := named_weapons(tables)):
            raise ValueError(unknown("weapon", given["id"], known))
        weapon = known[given["id"]]
    if "firepower" in given and "lances" in given:
        raise ValueError("give `firepower` or `lances`, not both")
    if "lances" in given:
        return Weapon(
            name="Lances",
            kind="lance",
            mount="prow",
            arc="front",
            strength=int(_number(given, "lances", 1, 1, 60)),
            range=weapon.range,
        )
    if "firepower" in given:
        kind = "battery" if weapon.kind == "lance" else weapon.kind
        return replace(weapon, kind=kind, strength=int(_number(given, "firepower", 1, 1, 60)))
    if "id" not in given:
        raise ValueError("give a weapon's id, or its `firepower` or `lances`")
    return weapon


def _target(tables: Register, given: Mapping[str, str], length: float) -> Sighting:
    if "id" in given and given["id"] not in tables.ships:
        raise ValueError(unknown("target", given["id"], tables.ships))
    fields: dict[str, Any] = msgspec.to_builtins(tables.ships[given["id"]] if "id" in given else _PLAIN)
    if "class" in given:
        fields["class"] = "escort" if _word(given, "class", ("capital", "escort")) == "escort" else "cruiser"
    if "armour" in given:
        fields |= {
            "armour": int(_number({"armour": given["armour"].rstrip("+")}, "armour", 5, 2, 6)),
            "prow_armour": None,
        }
    if "field" in given:
        field = _word(given, "field", ("none", "holofield", "blind-field"))
        fields |= {"field": "" if field == "none" else field, "shields": 0}
    profile = msgspec.convert(fields, ShipProfile)
    fast = _word(given, "order", ("none", "all-ahead-full")) == "all-ahead-full"
    start = Condition(Hull(profile.hits), order="all-ahead-full" if fast else "")
    victim = Victim("target", profile.name, 1, profile, Shape((length, 0), profile.radius), 0, start, tables)
    aspect: Aspect = _word(given, "aspect", get_args(Aspect))
    clouded = bool(_number(given, "markers", 0, 0, 20))
    return Sighting(victim, length, aspect, False, clouded, Veil(inside=profile.field == "blind-field"))


def _word(given: Mapping[str, str], key: str, known: Sequence[T]) -> T:
    """The first is the default."""
    word = given.get(key, known[0])
    if word not in known:
        raise ValueError(unknown(f"`{key}`", word, known))
    return next(each for each in known if each == word)


def _number(given: Mapping[str, str], key: str, default: float, least: float, most: float, whole: bool = True) -> float:
    text = given.get(key, f"{default:g}")
    if not ((text if whole else text.replace(".", "", 1)).isdecimal() and least <= float(text) <= most):
        raise ValueError(f"`{key}` must be a {'whole ' * whole}number from {least:g} to {most:g}, not '{text}'")
    return float(text)
