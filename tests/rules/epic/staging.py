"""Small helps for setting a scene."""

from game.dice.streams import SeededDice


def file_of(count, x, y=60, spacing=4):
    return [(x, y + spacing * (number - (count - 1) / 2)) for number in range(count)]


def everyone_misses(table):
    """Unscripted dice show 1, except in an assault's result, where that would be a tie for ever."""
    seeded = SeededDice(1)
    table.script.otherwise = lambda roll, number: (
        seeded.throw(roll, number, 0) if "result" in roll.label else (1,) * len(roll.sides())
    )
