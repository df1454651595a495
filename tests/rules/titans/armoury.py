"""Numbers of the tests' own in place of the original ones, so that tuning those cannot move an expected value."""

from msgspec.structs import replace

from game.rules.titans.models import profile_of
from game.rules.titans.profiles import LevelRow
from tests.rules.titans.table import PhaseOver

_TITANS = {  # class, Toughness, points per location, shields
    "knight": ("2", 10, 20, 2),
    "eldar-knight": ("2", 9, 20, 0),
    "warhound": ("3", 10, 40, 2),
    "revenant": ("3", 10, 40, 0),
    "stomper": ("3", 10, 30, 2),
    "reaver": ("4a", 11, 60, 4),
    "warlord": ("5a", 11, 80, 6),
    "phantom": ("5a", 11, 60, 0),
    "gargant": ("5a", 12, 60, 2),
    "great-gargant": ("5c", 12, 60, 2),
}
_PLAIN = {"ranges": (24, 60), "to_hit": (0, 0), "sustained": 0, "blast": 0, "linked": 1, "recharges": False}


def pin(table):
    """Titans have BS 4, WS 5 and Initiative 3, and Marine Dreadnoughts Toughness 8/7 and 15 points."""
    for name, (rank, toughness, damage, shields) in _TITANS.items():
        classes = {rank: {"points": 1000, "damage": damage, "shields": shields, "extra_weapons": True}}
        table.define(name, toughness=toughness, classes=classes, bs=4, ws=5, initiative=3)
    card = {"toughness": (8, 7), "damage": 15, "ws": 5, "bs": 4, "strength": 6, "initiative": 4, "attacks": 2}
    table.define("marine-dreadnought", targeter=False, **card)
    levels = (LevelRow(damage=1, rolls=(4, 6, 8)), LevelRow(damage=30, rolls=(2, 4, 6)))
    table._reset(
        profiles=replace(table.codex, tables=replace(table.codex.tables, levels=levels, size_modifiers=(2, 1, 0, -1)))
    )
    return table


def gunner(table, profile="reaver", at=(10, 24), bs=None, facing=None, **weapon):
    """A blue machine whose right arm holds a gun of Strength 13 and 5 damage, unless told otherwise."""
    table.define("gun", like="class-5-laser", **{"name": "Gun", "strength": 13, "damage": "5"} | _PLAIN | weapon)
    return table.blue(profile, at, weapons={"right-arm": "gun"}, name="Gunner", bs=bs, facing=facing)


def shoot(table, unit, at, **dials):
    table.fire(unit, at, weapon="right-arm", **dials)


def preview(table, unit, at, **dials):
    answer = table.shot(unit, at, **{"weapon": "right-arm"} | dials)
    assert table.decision.check(answer) is None
    return table.decision.preview(answer)


def chances(shown):
    *_, chart = (chart for chart in shown.forecast.work() if chart)
    return {bar.label: bar.chance for bar in chart.bars}


def beside(table, unit, profile, gap=0.0):
    """The spot straight ahead of a blue model where this profile's base touches it."""
    own, other = profile_of(table.world, unit), table.codex.model(profile)
    x, y = table.at(unit)
    return x + (own.length or own.width) / 2 + (other.length or other.width) / 2 + gap, y


def fight(table, *picks):
    """Play the Close combat phase. Each pick answers the first decision to offer it; others get their first option."""
    table.reach("combat")
    picks = list(picks)
    while table.decision and not isinstance(table.decision, PhaseOver):
        offered = [answer.option for answer in table.decision.candidates()]
        table.pick(picks.pop(0) if picks and picks[0] in offered else offered[0])
    assert not picks, f"never offered: {picks}"
