"""A list says nothing of size or shape, so both are chosen by a model's name, type and stats."""

import re
from typing import Any, NamedTuple

from game.rules.siege.profiles import Model, Weapon


class Look(NamedTuple):
    art: str
    width: float
    height: float
    length: float = 0

    def facts(self) -> dict[str, Any]:
        return self._asdict()


_ORK = (
    r"\b(ork|boy[sz]?|nobz?|warboss|mek|grot|gretchin|loota|burna|kommando|stormboy|tankbusta|meganob|deff|killa)s?\b"
)
_ELDAR = r"eldar|guardian|avenger|banshee|scorpion|dragon|reaper|farseer|warlock|autarch|kabalite|wych|wraith|harlequin"
# For each kind, the first pattern that its name matches.
_MACHINES: dict[str, tuple[tuple[str, Look], ...]] = {
    "vehicle": (
        ("shadowsword|stormsword|falchion|glaive", Look("shadowsword", 5.5, 3.5, 9)),
        ("super.?heavy|baneblade|fellblade", Look("baneblade", 5.5, 3.5, 9)),
        ("drop pod|dreadclaw", Look("drop-pod", 3.6, 4)),
        ("land raider|spartan", Look("land-raider", 4, 2.6, 6.5)),
        ("speeder|javelin|vyper|piranha|venom", Look("land-speeder", 2.4, 1.8, 3.6)),
        ("vindicator", Look("vindicator", 3, 2, 4.5)),
        ("basilisk|medusa", Look("basilisk", 3.2, 2.6, 5)),
        ("manticore|whirlwind|wyvern", Look("manticore", 3.2, 2.6, 4.8)),
        ("hydra", Look("hydra", 3.2, 2.6, 4.8)),
        ("chimera|hellhound|taurox", Look("chimera", 3.2, 2.2, 4.8)),
        ("trukk", Look("trukk", 2.8, 2, 5)),
        ("wagon", Look("battlewagon", 3.8, 3, 6.5)),
        ("bugg|trakk|skorcha", Look("buggy", 2, 1.5, 3.2)),
        ("skimmer", Look("falcon", 4, 2.4, 6)),
        ("rhino|razorback|predator|immolator", Look("rhino", 3, 2, 4.5)),
        ("", Look("leman-russ", 3.2, 2.6, 4.8)),
    ),
    "walker": (
        ("sentinel", Look("sentinel", 2.36, 3)),
        ("war walker", Look("war-walker", 2.36, 3)),
        (_ORK, Look("dreadnought-ork", 2.36, 2.8)),
        ("helbrute|defiler|fiend|chaos|grinder", Look("dreadnought-chaos", 2.36, 2.8)),
        ("leviathan|deredeo", Look("dreadnought-marine", 3.15, 3.8)),
        ("", Look("dreadnought-marine", 2.36, 2.8)),
    ),
    "titan": (
        ("warlord", Look("warlord", 10, 22)),
        ("reaver", Look("reaver", 8, 16)),
        ("warhound", Look("warhound", 6, 10)),
        ("phantom", Look("phantom", 8, 20)),
        ("revenant", Look("revenant", 6, 12)),
        ("stompa|gargant", Look("stomper", 7, 10)),
        ("", Look("knight", 4.5, 7)),
    ),
    "flyer": (
        ("valkyrie|vendetta|vulture", Look("valkyrie", 5, 3, 6)),
        ("bomm|dakkajet", Look("fighta-bomma", 5, 2, 5.5)),
        ("storm|raptor|thunderhawk|transport", Look("stormraven", 5, 3, 6)),
        ("", Look("thunderbolt", 5, 2, 5.5)),
    ),
    "building": (("bunker", Look("bastion", 5, 3, 5)), ("", Look("bastion", 5, 5, 5))),
}
_WITH_HEAVY_ART = ("marine", "guardsman", "guardian", "ork", "terminator")


def look_of(model: Model, unit_type: str) -> Look:
    words = f"{model.name} {unit_type}".lower()
    if model.kind != "infantry":
        return next(look for pattern, look in _MACHINES[model.kind] if re.search(pattern, words))
    rules, leads = model.rules, "character" in unit_type.lower()
    if "monstrous" in rules:
        art = "dreadnought-eldar" if re.search(_ELDAR, words) else "dreadnought-chaos"
        return Look(art, 4.5, 7) if "gargantuan" in words else Look(art, 2.36, 3)
    if "jetbike" in rules or "bike" in unit_type.lower():
        return Look("jetbike" if "jetbike" in rules else "bike", 1.8, 1.5)
    if "artillery" in unit_type.lower() and model.toughness > 5:
        return Look("artillery-light", 2.36, 1.5)
    if "immobile" in rules:
        return Look("emplacement-quad-gun", 2.36, 2)
    if "terminator" in words or (model.places > 1 and "jump" not in rules):
        return Look("terminator-leader" if leads else "terminator", 1.57, 1.7)
    if re.search(_ORK, words):
        family, chief = "ork", "ork-warboss"
    elif re.search(_ELDAR, words):
        family, chief = "guardian", "guardian-leader"
    elif model.toughness >= 4 and model.save <= 4:
        family, chief = "marine", "marine-captain"
    else:
        family, chief = "guardsman", "guard-officer"
    if "jump" in rules and family in ("marine", "ork"):
        return Look(f"{family}-jump", 1, 1.3)
    return Look(chief if "character" in rules else f"{family}-leader" if leads else family, 1, 1.3)


def carrying(model: Model, weapons: list[Weapon]) -> str:
    """The art that picks a heavy weapon out of its squad, if there is any."""
    is_heavy = any(weapon.type == "heavy" for weapon in weapons)
    return f"{model.art}-heavy" if is_heavy and model.art in _WITH_HEAVY_ART else ""


def arm_art(weapon: Weapon) -> str:
    """For a super-heavy walker, whose weapons are drawn on it."""
    if weapon.type == "melee":
        return "weapon-chainfist"
    if weapon.range < 24 or (weapon.strength < 6 and not weapon.blast):
        return ""
    name = weapon.name.lower()
    named = next((art for art in ("melta", "plasma", "laser", "gatling", "launcher") if art in name), "")
    return f"weapon-{named or ('launcher' if re.search('rocket|missile', name) else 'cannon')}"
