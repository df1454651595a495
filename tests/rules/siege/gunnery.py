"""Shots with a known result, for the tests of what follows from them."""

from msgspec.structs import replace

from game.rules.siege.components import Figure
from tests.rules.siege.table import WALL

ON_TARGET, ARROW = 6, 1  # faces of the scatter die
RIGHT, DOWN, LEFT, UP = 360, 90, 180, 270


def gunner(table, weapon, at=(60, 18), side=0, **changes):
    """A lone Marine, BS 4, with one weapon, and with `changes` to its profile."""
    if changes:
        table.define("test-gun", like=weapon, **changes)
    return table.place("marine", at, side, weapons=["test-gun" if changes else weapon], name="Gunner")


def penetrate(table, result, section=WALL, at=(60, 18), **dice):
    """A lascannon penetrates a section, and rolls `result` on the table. A 7 is reached with AP1."""
    firer = gunner(table, "lascannon", at, ap=1 if result == 7 else 2)
    table.dice(to_hit=6, against=6, damage_to=min(6, result), **dice)
    table.shoot(firer, section)
    return firer


def need(table, words):
    """The roll that the last such dice needed."""
    return int(table.rolls(words)[-1].text.rstrip("+")[-1])


def dice_rolled(table, words):
    return sum(len(event.dice) for event in table.rolls(words))


def shield(table, section):
    table.set(section, replace(table.get(section, Figure), shields=1))
