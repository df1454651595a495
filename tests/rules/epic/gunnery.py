"""A way to land an exact number of hits."""

from game.engine.components import side_of
from game.rules.epic.units import whole


def strike(table, target, hits=1, **weapon):
    """A lone enemy tank, 50cm to the right, hits so many times with an AT weapon or with the `weapon` described."""
    table.define("test-gun", like="battle-cannon", shots=str(hits), **weapon)
    table.define("gun-tank", like="leman-russ", weapons=[{"weapon": "test-gun"}])
    (x, y), enemy = table.at(target), 1 - side_of(table.world, target)
    tank = table.place({"gun-tank": 1}, (x + 50, y + 5 * len(table.rolls("hits on"))), enemy)
    table.order(tank, "sustained")
    table.dice(hits_on=[6] * hits)
    table.fire(whole(table.world, target))


def wound(table, section, critical=None):
    """One point of damage on a section of an Emperor, with this result on the critical table."""
    table.adjust(whole(table.world, section), shields=0)
    table.dice(section_hit=(1, 3, 5, 6)[table.sections(section).index(section)])
    table.dice(critical_hit=6 if critical else 1, critical_effect=critical or [])
    strike(table, section, killer="1")
