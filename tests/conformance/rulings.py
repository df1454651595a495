"""A referee who changes things at random."""

from contextlib import suppress

from game.bots.players import decide
from game.coverage import TableError
from game.coverage.ruling import Ruling
from game.engine.components import Group, Placement, base_of, solid_bases
from game.engine.world import BATTLE


def play_until_open(battle, level, at_least=0):
    """False if the battle ends first."""
    stop = battle.answers + at_least
    while battle.decision and (battle.answers < stop or battle.cannot_referee()):
        battle.answer(decide(battle, level))
    return battle.decision is not None


def meddle(battle, chance, edits):
    """Gives the words of what was ruled."""
    ruling = Ruling(battle)
    for _ in range(edits):
        with suppress(TableError):
            (_shift if chance.random() < 0.3 else _set)(ruling, chance)
        if ruling.can_undo and chance.random() < 0.05:
            ruling.undo()
    for side in (0, 1):
        for entry in battle.ruleset.roster(ruling.world, side):
            assert 0 <= entry.strength <= 1
            battle.ruleset.card(ruling.world, entry.group)
    battle.ruleset.pieces(ruling.world)
    words = [step.words for step in ruling.steps]
    ruling.hand_down()
    return words


def overlapping(world):
    bases = list(solid_bases(world).items())
    return {(one, other) for at, (one, base) in enumerate(bases) for other, shape in bases[:at] if base.overlaps(shape)}


def _shift(ruling, chance):
    world = ruling.world
    if not (pieces := world.having(Placement)):
        return
    piece, (width, depth), way = chance.choice(pieces), ruling.setup.scenario.table.size, chance.random()
    if way < 0.2:
        ruling.turn(piece, chance.uniform(0, 360))
    elif way < 0.5:
        other, own = base_of(world, chance.choice(pieces)), base_of(world, piece)
        gap = chance.choice((0, other.radius + own.radius + 0.01))
        ruling.move(piece, (other.at[0] + gap, other.at[1]), alone=chance.random() < 0.5)
    else:
        ruling.move(piece, (chance.uniform(0, width), chance.uniform(0, depth)), alone=chance.random() < 0.2)
    ruling.put_down()


def _set(ruling, chance):
    world = ruling.world
    subjects = sorted({ruling.referee.subject_of(each) for each in (*world.having(Group), *world.having(Placement))})
    subject = chance.choice([BATTLE, *subjects])
    for _ in range(chance.choice((1, 1, 3, 12))):
        if settings := ruling.settings(subject):
            setting = chance.choice([*settings, *(each for each in settings if each.piece)])
            value = chance.choice((0, chance.randint(0, min(setting.most, 20))))
            if value != setting.value:
                ruling.set(subject, setting, value)
