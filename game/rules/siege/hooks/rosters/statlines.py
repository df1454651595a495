"""A model's line in a list, with its rules and wargear, as one of our models."""

import re
from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from game.engine.hooks.rosters import Statline
from game.rules.siege.hooks.rosters.looks import look_of
from game.rules.siege.hooks.rosters.remarks import Remarks
from game.rules.siege.hooks.rosters.values import count_in, is_blank, key_of, roll_in
from game.rules.siege.profiles import NONE, Kind, Model, ModelRule

_JUMP: tuple[ModelRule, ...] = ("jump", "bulky", "deep-strike")
_RULES: dict[str, tuple[ModelRule, ...]] = {
    "armoured-ceramite": ("ceramite",), "ceramite-plating": ("ceramite",), "assault-vehicle": ("assault-vehicle",),
    "assault-ramp": ("assault-vehicle",), "bulky": ("bulky",), "very-bulky": ("very-bulky",),
    "deep-strike": ("deep-strike",), "drop-pod-assault": ("deep-strike",), "fearless": ("fearless",),
    "furious-charge": ("furious-charge",), "immobile": ("immobile",), "independent-character": ("character",),
    "inertial-guidance-system": ("guided",), "infiltrate": ("infiltrate",), "jump-unit": _JUMP, "jump-pack": _JUMP,
    "jump-packs": _JUMP, "rage": ("rage",), "relentless": ("relentless",), "open-topped": ("open-topped",),
    "terminator-armour": ("bulky", "relentless"),
}  # fmt: skip
# The words of a unit type. Those with no rules are told by the kind of model.
_TYPES: dict[str, tuple[ModelRule, ...]] = {
    "independent-character": ("character",), "monstrous-creature": ("monstrous", "relentless"), "jump": _JUMP,
    "jetbikes?": ("jetbike", "relentless", "very-bulky"), "open-topped": ("open-topped",), "tank": ("tank",),
    "fast": ("fast",), "skimmer": ("skimmer",), "hover": ("hover",), "immobile": ("immobile",),
    "gun-emplacement": ("immobile",), "super-heavy(?=.*walker)": (), "(?<!super-)heavy": ("heavy",),
    "infantr?y|character|unique|vehicle|walker|transport|flyer|unit|ch|(small|medium|large)?-?building|with": (),
}  # fmt: skip
_TROOPER = {
    "ws": 3,
    "bs": 3,
    "strength": 3,
    "toughness": 3,
    "wounds": 1,
    "initiative": 3,
    "attacks": 1,
    "leadership": 7,
}
_COLUMNS = dict(zip(_TROOPER, ("ws", "bs", "s", "t", "w", "i", "a", "ld"), strict=True))
_ARMOUR = ("armour value", "av", "armor value")
_SEATS = ("capacity", "transport capacity", "fire points")
_READ = {*_COLUMNS.values(), *_ARMOUR, *_SEATS, "unit type", "type", "building type", "save", "sv"}
_READ |= {"front", "side", "rear", "hp", "hull points", "structure points"}
_INVULNERABLE = re.compile(r"\b([2-6])\+{1,2} inv|\+([2-6]) inv|invulnerable sav\w+ of ([2-6])\+|\b([2-6])\+\+")
_ARMOUR_SAVE = re.compile(r"(?:\b([2-6])\+|\+([2-6])) armou?r|armou?r save of ([2-6])\+")
_CONDITION = re.compile(r"\b(if|when|against|within|once|may|from|unless|while|but|additionally|also)\b")
_SHIELDS = re.compile(r"(\w+) void shields|void shields? \(?x?(\d+)")
_HULL_POINTS_IN_STRUCTURE = 3


def is_model(line: Statline) -> bool:
    columns = line.values.keys()
    return {"t", "w"} <= columns or {"front", "rear"} <= columns or not columns.isdisjoint(_ARMOUR)


def is_machine(line: Statline) -> bool:
    return "t" not in line.values


def stand_in(name: str) -> Statline:
    values = {_COLUMNS[stat]: str(value) for stat, value in _TROOPER.items()}
    return Statline(name, "Unit", values | {"save": "5+"})


def model_from(line: Statline, rules: Sequence[str], gear: Sequence[Statline], remarks: Remarks) -> Model:
    """`gear` are its other lines, but for weapons: wargear, a transport's capacity, psychic powers."""
    unit_type = " ".join(filter(None, (line.value("unit type", "type", "building type"), line.type)))
    kind = _kind(line, key_of(unit_type))
    flags = _type_rules(unit_type, remarks)
    facts = _hull(line, kind, remarks) if is_machine(line) else _trooper(line, remarks)
    remarks.unread(line, _READ)
    for name in rules:
        flags += _RULES.get(key_of(name), ())
        if not (_protects(name, "", kind, facts) or key_of(name) in _RULES):
            remarks.unplayed("Special rule", name)
    for item in (line, *gear):
        if {"capacity", "transport capacity"} & item.values.keys() and is_machine(line):
            facts |= _seats(item, "open-topped" in flags, remarks)
            remarks.unread(item, _READ)
        elif item is not line:
            flags += _RULES.get(key_of(item.name), ())
            text = " ".join(item.values.values()).lower()
            if _protects(item.name, text, kind, facts):
                if _CONDITION.search(text):
                    remarks.guess(f"Of {item.name}, only the save or shields are played, and always")
            elif key_of(item.name) not in _RULES:
                remarks.unplayed("Wargear" if "wargear" in item.type.lower() else item.type or "Wargear", item.name)
    if kind != "infantry":  # a squad's own rules do not pass to its machines
        flags = [flag for flag in flags if flag not in ("character", "bulky", "very-bulky", "jump", "relentless")]
    model = Model(name=line.name, kind=kind, art="marine", rules=tuple(sorted(set(flags))), **facts)
    return replace(model, **look_of(model, unit_type).facts())


def _kind(line: Statline, unit_type: str) -> Kind:
    if not is_machine(line):
        return "infantry"
    if "front" not in line.values or "building" in unit_type:
        return "building"
    if "walker" in unit_type or line.value("ws").isdecimal():
        return "titan" if "super-heavy" in unit_type or line.value("structure points").isdecimal() else "walker"
    return "flyer" if "flyer" in unit_type else "vehicle"


def _type_rules(unit_type: str, remarks: Remarks) -> list[ModelRule]:
    left, flags = key_of(unit_type), list[ModelRule]()
    for pattern, rules in _TYPES.items():
        left, found = re.subn(rf"\b(?:{pattern})\b", "", left)
        flags += rules * bool(found)
    if left := " ".join(dict.fromkeys(filter(None, left.split("-")))):
        remarks.unplayed("Unit type", left.capitalize())
    if re.search("bike|jet pack", left):
        flags += ("relentless", "very-bulky" if "bike" in left else "bulky")
    return flags


def _stat(line: Statline, columns: tuple[str, ...], usual: int, span: tuple[int, int], remarks: Remarks) -> int:
    written = line.value(*columns)
    if written and is_blank(written) and not span[0]:
        return 0
    number = count_in(written)
    played = max(span[0], min(usual if number is None else number, span[1]))
    if written != str(played):
        label = columns[0].upper() if len(columns[0]) < 3 else columns[0].title()
        has = f"{label} '{written}'" if written else f"no {label}"
        remarks.guess(f"{line.name} has {has}, which is played as {played}")
    return played


def _trooper(line: Statline, remarks: Remarks) -> dict[str, Any]:
    spans = {"toughness": (1, 10), "wounds": (1, 50), "leadership": (1, 10)}
    facts: dict[str, Any] = {
        stat: _stat(line, (_COLUMNS[stat],), usual, spans.get(stat, (0, 10)), remarks)
        for stat, usual in _TROOPER.items()
    }
    written = line.value("save", "sv")
    first, *others = re.split(r"[/(]", written)
    if "++" in first:
        first, others = "", [first]
    facts["save"], facts["invulnerable"] = roll_in(first), min(map(roll_in, others), default=NONE)
    if not written or not (is_blank(written) or re.search("[1-6]", written)):
        remarks.guess(f"{line.name} has the save '{written}', which is played as none")
    return facts


def _hull(line: Statline, kind: Kind, remarks: Remarks) -> dict[str, Any]:
    faces = [(face, *_ARMOUR) if face in line.values else _ARMOUR for face in ("front", "side", "rear")]
    facts: dict[str, Any] = {"armour": tuple(_stat(line, face, 10, (1, 16), remarks) for face in faces), "bs": 2}
    structure = count_in(line.value("structure points"))
    usual = _HULL_POINTS_IN_STRUCTURE * (structure or 1)
    facts["wounds"] = _stat(line, ("hp", "hull points"), usual, (1, 50), remarks)
    fights = ("ws", "strength", "initiative", "attacks") if kind in ("walker", "titan") else ()
    for stat in (*fights, *["bs"] * ("bs" in line.values)):
        facts[stat] = _stat(line, (_COLUMNS[stat],), _TROOPER[stat], (0, 10), remarks)
    return facts


def _seats(line: Statline, open_topped: bool, remarks: Remarks) -> dict[str, int]:
    capacity = _stat(line, ("capacity", "transport capacity"), 0, (0, 100), Remarks())
    written, ports = line.value("capacity", "transport capacity"), line.value("fire points")
    fire_points = capacity if open_topped else 0 if ports.lower().startswith("no") else count_in(ports) or 0
    if count_in(written) is None and not is_blank(written):
        capacity = 20 if "armour value" in line.values else 10
        remarks.guess(f"{line.name} has the capacity '{written}', which is played as {capacity}")
    if not (fire_points or is_blank(ports) or ports.lower().startswith(("no", "0"))):
        fire_points = 2
        remarks.guess(f"{line.name} has the fire points '{ports[:60]}', which are played as {fire_points}")
    return {"capacity": capacity, "fire_points": min(fire_points, 100)}


def _protects(name: str, text: str, kind: Kind, facts: dict[str, Any]) -> bool:
    """Takes a save or void shields from a piece of wargear, if it gives any."""
    words = f"{name.lower()} {text}"
    if kind != "infantry":
        counts = (count_in(found[1] or found[2]) for found in _SHIELDS.finditer(words))
        shields = next(filter(None, counts), 0)
        facts["void_shields"] = min(10, max(shields, facts.get("void_shields", 0)))
        return bool(shields)
    saves = {"invulnerable": _INVULNERABLE.search(words), "save": "armo" in name.lower() and _ARMOUR_SAVE.search(text)}
    for stat, found in saves.items():
        if found:
            facts[stat] = min(facts[stat], int(next(filter(None, found.groups()))))
    return any(saves.values())
