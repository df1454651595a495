"""The opponents' data sheets, against the published figures."""

import pytest

from tests.rules.scene import shipped

TITAN = "fearless reinforced walker"
SHEETS = {  # speed/armour/CC/FF, capacity, shields, abilities, weapons
    "warlord": ("15/4/2/3", 8, 6, f"{TITAN} thick-rear", "90 MW2 TK(D3) Fw; 60 4xAP4/AT4 Fw; two 60 4xAP5/AT3 Fx"),
    "reaver": ("20/4/3/3", 6, 4, TITAN, "two 60 4xAP5/AT3 Fw; 60 3BP Fx"),
    "warhound": ("30/5/4/4", 3, 2, TITAN, "45 2xMW2 slow Fw; 45 4xAP3/AT5 Fw"),
    "great-gargant": (
        "15/4/3/3",
        12,
        "D6+6",
        TITAN,
        "30 MW4 TK(1); two 45 AP5/AT5; 60 2BP macro Fx; two 60 3BP macro Fx",
    ),
    "shadowsword": ("15/4/6/5", 3, 0, "reinforced", "90 MW2 TK(D3) Fx; two 30 AP5"),
    "leman-russ": ("20/4/6/4", 1, 0, "reinforced", "75 AP4/AT4; 45 AT5; two 30 AP5"),
    "land-raider": ("25/4/6/4", 1, 0, "reinforced thick-rear", "two 45 AT4; 30 AP4"),
    "tactical": ("15/4/4/4", 1, 0, "", "45 AP5/AT6"),
    "boyz": ("15/6/4/6", 1, 0, "", "30 AP6/AT6"),
    "thunderbolt": ("0/6/0/0", 1, 0, "", "30 AP5/AT6/AA5 Fx; 30 AT4 Fx; 15 AP4/AA5 Fx"),
}
COSTS = {
    "warlord": (825, {"warlord": 1}),
    "reaver": (650, {"reaver": 1}),
    "warhound": (275, {"warhound": 1}),
    "great-gargant": (850, {"great-gargant": 1}),
    "shadowswords": (500, {"shadowsword": 3}),
    "tank-company": (650, {"leman-russ": 10}),
    "land-raiders": (325, {"land-raider": 4}),
    "tacticals": (275, {"tactical": 6, "rhino": 3}),
    "thunderbolts": (150, {"thunderbolt": 2}),
}


@pytest.fixture
def codex():
    return shipped("epic-mirror").profiles


def written(mount, weapon):
    values = "/".join(f"{kind.upper()}{need}" for kind in ("ap", "at", "aa", "mw") if (need := getattr(weapon, kind)))
    words = (
        {1: "", 2: "two"}[mount.count],
        f"{weapon.range:g}",
        f"{weapon.shots}x" * (weapon.shots != "1") + (values or f"{weapon.barrage}BP"),
        weapon.killer and f"TK({weapon.killer})",
        *weapon.traits,
        {"all": "", "forward": "Fw", "fixed-forward": "Fx"}[mount.arc],
    )
    return " ".join(filter(None, words))


@pytest.mark.parametrize("name", SHEETS)
def test_a_data_sheet(codex, name):
    unit, (values, capacity, shields, abilities, weapons) = codex.units[name], SHEETS[name]
    assert f"{unit.speed:g}/{unit.armour}/{unit.cc}/{unit.ff}" == values
    assert (unit.capacity, unit.power_fields or unit.void_shields) == (capacity, shields)
    assert set(unit.abilities) == set(abilities.split())
    assert "; ".join(written(mount, codex.weapons[mount.weapon]) for mount in unit.weapons) == weapons


def test_only_published_sheets_claim_to_be(codex):
    assert {name for name, unit in codex.units.items() if unit.origin == "base"} == set(SHEETS)


def test_costs_and_numbers(codex):
    assert {name: (codex.formations[name].points, codex.formations[name].units) for name in COSTS} == COSTS


def test_strategy_and_initiative(codex):
    ratings = {name: (force.strategy, force.initiative) for name, force in codex.forces.items()}
    assert ratings == {"legion": (3, 1), "guard": (2, 2), "marines": (5, 1), "orks": (3, 3)}
