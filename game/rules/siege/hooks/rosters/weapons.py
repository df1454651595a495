"""A weapon's line in a list, as one of our weapons."""

import re
from collections.abc import Iterable
from typing import Any, get_args

from game.engine.hooks.rosters import Statline
from game.rules.siege.hooks.rosters.remarks import Remarks
from game.rules.siege.hooks.rosters.values import count_in, is_blank, key_of, roll_in
from game.rules.siege.profiles import Weapon, WeaponRule

_CLASS = re.compile(
    r"(assault|pistol|rapid[ -]?fire|heavy|ord[i]?nance|primary(?: weapon)?|salvo|melee|close combat)\b"
    r" ?((?:\d{0,2}d[36](?: ?\+ ?\d)?|\d{1,3}(?: ?/ ?\d{1,3})?)?)"
)
_TYPES = {"rap": "rapid-fire", "ord": "ordnance", "pri": "ordnance", "sal": "heavy", "clo": "melee"}
_BLASTS = {"apocalyptic-mega": 15, "apocalyptic": 10, "massive": 7, "large": 5, "": 3}
_BLAST = re.compile(r"(?:(\d{1,2})-)?(?:(apocalyptic-mega|apocalyptic|massive|large)-)?(blast|barrage)(?:-(\d{1,2}))?")
_FLAGS = set(get_args(WeaponRule)) - {"specialist", "grenade", "bombard", "free-aim", "siege-drill"}
_SPELLINGS = {"twinlinked": "twin-linked", "ignore-cover": "ignores-cover", "armorbane": "armourbane"}
_ENERGY = re.compile(r"\blas|laser|plasma|melta")
_LONGEST_RANGE = 1000
_READ = ("range", "strength", "s", "str", "ap", "type", "special rules")


def is_weapon(line: Statline) -> bool:
    return "range" in line.values and "ap" in line.values


def weapon_from(line: Statline, granted: Iterable[str], remarks: Remarks) -> Weapon | None:
    """`granted` are the rules that the list gives beside the line. None for one that our rules cannot use."""
    name, reach, ap = line.name, line.value("range"), line.value("ap")
    kind = ", ".join(filter(None, (line.value("type"), line.value("special rules"))))
    remarks.unread(line, _READ)
    if _CLASS.match(ap.lower()):
        remarks.guess(f"{name} has its type in the AP column, so the two are swapped")
        kind, ap = ap, kind if len(kind) < 3 else ""
    facts: dict[str, Any] = {"ap": roll_in(ap)}
    terms = [term for term in map(str.strip, re.split(r"[,;]", kind)) if not is_blank(term)]
    rules = _read_terms(name, terms, facts, remarks) | {flag for rule in granted if (flag := _flag(rule))}
    rules |= {"twin-linked"} if "twin-linked" in key_of(name) else set()
    _read_range(name, reach, facts, remarks)
    shoots = bool(facts.get("range") or facts.get("template"))
    if "type" not in facts and shoots:
        remarks.guess(f"{name} has no type, so it is an Assault weapon")
    facts.setdefault("type", "assault" if shoots else "melee")
    melee = facts["type"] == "melee"
    if re.search(r"grenade(?!s? (launcher|harness))|(melta|tankbusta) ?bomb", name.lower()):
        if not melee:
            remarks.unplayed("Thrown grenade", name)
            return None
        rules.add("grenade")
    if not (melee or shoots):
        remarks.guess(f"{name} has the range '{reach}', so it is left out")
        return None
    if not _read_strength(name, line.value("strength", "s", "str"), melee, facts, rules, remarks):
        return None
    if not (is_blank(ap) or ap.isdecimal()):
        remarks.guess(f"{name} has AP '{ap}', which is played as {facts['ap'] if facts['ap'] < 7 else 'none'}")
    if not melee and _ENERGY.search(name.lower()):
        rules.add("specialist")
    if melee:
        facts = {key: facts[key] for key in ("type", "ap", "strength", "multiplier") if key in facts}
    return Weapon(name=name, rules=tuple(sorted(rules)), **facts)  # type: ignore[arg-type]


def fires_once(line: Statline) -> bool:
    return bool(re.search("one.(shot|use)", line.value("type").lower()))


def bonus_of(line: Statline) -> int:
    """What a melee weapon adds to its wielder's Strength."""
    found = re.fullmatch(r"(?:(?:as )?user|s)? ?\+ ?(\d)\*?|(\d)\+", line.value("strength", "s", "str").lower())
    return int(found[1] or found[2]) if found else 0


def is_weapon_rule(name: str) -> bool:
    return bool(_flag(name) or _BLAST.fullmatch(key_of(name)))


def _flag(name: str) -> str:
    key = _SPELLINGS.get(key_of(name), key_of(name))
    return key if key in _FLAGS else ""


def _read_terms(name: str, terms: list[str], facts: dict[str, Any], remarks: Remarks) -> set[str]:
    rules = set()
    for term in terms:
        if "type" not in facts and (found := _CLASS.match(term.lower())):
            facts["type"] = _TYPES.get(found[1][:3], found[1])
            facts["shots"] = _shots(found[2])
            if found[1].startswith(("sal", "pri")) or "d" in found[2]:
                remarks.guess(f"{name} is {found[0].title()}, played as {facts['type'].title()} {facts['shots']}")
            term = term[found.end() :].strip()
        if blast := _BLAST.fullmatch(key_of(term)):
            size = min(15, int(blast[1] or blast[4] or 0)) or _BLASTS[blast[2] or ""]
            facts["blast"] = max(size, facts.get("blast", 0))
            rules |= {"barrage"} & {blast[3]}
        elif flag := _flag(term):
            rules.add(flag)
        elif term:
            remarks.unplayed("Special rule", term)
    return rules


def _shots(written: str) -> int:
    """The larger of a salvo's two, and the mean of dice, rounded down."""
    if dice := re.fullmatch(r"(\d*)d(\d)(?: ?\+ ?(\d))?", written):
        shots = int(dice[1] or 1) * (int(dice[2]) + 1) // 2 + int(dice[3] or 0)
    else:
        shots = int(written.split("/")[-1] or 1)
    return max(1, min(shots, 100))


def _read_range(name: str, written: str, facts: dict[str, Any], remarks: Remarks) -> None:
    numbers = [min(int(number), _LONGEST_RANGE) for number in re.findall(r"\d{1,6}", written)]
    if re.search("templ|hellstorm|flame", written.lower()):
        facts["template"] = True
        facts.pop("blast", None)
        if key_of(written) != "template":
            remarks.guess(f"{name} has the range '{written}', which is played as the flamer's template")
    elif "unlimited" in written.lower():
        facts["range"] = _LONGEST_RANGE
    elif numbers:
        facts["range"] = max(numbers)
        if len(numbers) == 2 and numbers[0] < numbers[1] and "/" not in written:
            facts["minimum"] = numbers[0]
        elif len(numbers) > 1:
            remarks.guess(f"{name} has the range '{written}', which is played as {max(numbers)}\"")


def _read_strength(
    name: str, written: str, melee: bool, facts: dict[str, Any], rules: set[str], remarks: Remarks
) -> bool:
    value = written.lower().replace(" ", "").replace("\u00d7", "x")
    if value == "d" or value.startswith("d/"):
        facts["strength"] = 10
        rules.add("destroyer")
        understood = value == "d"
    elif melee and re.fullmatch(r"(user|s)?(x2|2x)\*?", value):
        facts["multiplier"], understood = 2, True
    elif melee and (re.fullmatch(r"((as)?user|s)?(\+\d\*?)?|\d\+", value) or is_blank(value)):
        understood = True
    elif number := count_in(value) if value[:1].isdecimal() else None:
        facts["strength"], understood = min(number, 10), value.isdecimal() and number <= 10
    elif melee:
        understood = False
    else:
        remarks.guess(f"{name} has Strength '{written}', which our rules cannot use, so it is left out")
        return False
    if not understood:
        played = facts.get("strength", "its wielder's")
        remarks.guess(f"{name} has Strength '{written}', which is played as {played}")
    return True
